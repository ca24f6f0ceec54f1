"""`slide grade`."""

import os
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing

import click

from slide.batch.sources import jobs_in_file
from slide.cli import options, paths, streams, terminal
from slide.cli.commands.grade.totals import first_failures, in_words, table
from slide.cli.counting import Count, showing_count
from slide.cli.running import Failure, Status
from slide.errors import FormatError
from slide.formats import LoadOptions
from slide.formats.source import name_of
from slide.marking.cases import Case, read_cases
from slide.marking.commands import BadSolver
from slide.marking.marks import Mark
from slide.marking.options import GradeOptions
from slide.marking.rows import lines_of
from slide.marking.session import Session
from slide.marking.solvers import solvers_of
from slide.messages import Text
from slide.support.budget import Budget, doing
from slide.support.text import counted, printable

_MOST_ERRORS_SHOWN = 100


@click.command("grade")
@click.argument("source", metavar="CASES", type=options.MANY)
@click.option(
    "--run",
    multiple=True,
    required=True,
    metavar="'[NAME: ]COMMAND'",
    help="A solver, which gets the files {board} and {goal}. It may be repeated.",
)
@options.output("Write the marks to FILE as CSV, and resume if it holds some already.")
@options.flags(GradeOptions, "grading")
@options.how_to_read
def command(
    source: str,
    run: tuple[str, ...],
    output: str | None,
    grading: GradeOptions,
    reading: LoadOptions,
) -> Status:
    """Run solvers on cases, and mark their answers.

    CASES is anything that `slide batch` reads. A solver prints its answer in any notation that
    `slide check` reads. It runs without a shell, in a scratch folder and within limits, but this
    is no sandbox: it can do whatever you can.

    \b
    Examples:
      slide grade cases.jsonl --run './solver {board} {goal}' -o marks.csv
      slide grade cases.jsonl --submissions class -o marks.csv \\
          --run 'java -cp {submission} Solver {board} {goal}' --optimal steps

    Exits with 2 if any case was bad, else with 3 if any mark is undecided, else with 0.
    """
    if grading["force"] and output is None:
        raise click.UsageError("--force applies to the file that --output names.")
    paths.refuse_picture(output, "a table of marks")
    path = paths.output_file(output, source, None)
    began = time.monotonic()
    # A note would garble the bar, so those that come while it is shown wait for the end.
    notes: list[Text] = []
    try:
        solvers = solvers_of(run, grading, streams.note)
    except BadSolver as error:
        raise Failure(Status.BAD_INPUT, error._words("command")) from None
    cases, errors = _read(source, reading, grading)
    session, total = Session(solvers, cases, grading, notes.append), len(solvers) * len(cases)
    with ExitStack() as stack:
        with paths.writing(path or "the marks"):
            stack.enter_context(session.writing(path))
        streams.note(*notes)
        notes.clear()
        stack.push(lambda ending, *_: _conclude(notes, path if ending else None))
        with showing_count(lambda: _count(session.tally.copy(), total), lambda _: total):
            session.run()
    marks = session.marks()
    _report(marks, path, f"{counted(len(solvers), 'solver')} on {counted(len(cases), 'case')}")
    streams.err(f"Took {time.monotonic() - began:,.1f} s.")
    if errors:
        streams.err(f"Error: left out {counted(len(errors), 'bad case')}; see above.")
        return Status.BAD_INPUT
    return Status.STOPPED if any(it.outcome == "undecided" for it in marks) else Status.SUCCESS


def _read(
    source: str, reading: LoadOptions, grading: GradeOptions
) -> tuple[list[Case], list[FormatError]]:
    with (
        Budget().enforced(),
        doing(f"reading {name_of(source)}"),
        closing(jobs_in_file(source, reading)) as jobs,
    ):
        cases, errors = read_cases(jobs, reading, grading, streams.note)
    streams.err(f"Error: {error._words('command')}" for error in errors[:_MOST_ERRORS_SHOWN])
    if not cases:
        raise Failure(Status.BAD_INPUT, f"{name_of(source)} has no case to grade on")
    return cases, errors


def _count(tally: Counter[str], total: int) -> Count:
    done = tally.total()
    marks = f"{done:,} of {counted(total, 'mark')}"
    return Count(done, f"{tally['correct']:,} correct", f"{marks}: {in_words(tally)}".strip(": "))


def _conclude(notes: list[Text], unfinished: str | None) -> None:
    streams.note(*notes)
    if unfinished is not None and os.path.isfile(unfinished):
        streams.err(printable(f"The marks so far are in {unfinished}. The same command resumes."))


def _report(marks: list[Mark], path: str | None, what: str) -> None:
    """The totals go to standard output, unless the marks do."""
    if path is None:
        streams.out_bytes(lines_of(marks))
        streams.err(table(marks, terminal.screen(sys.stderr)))
    else:
        streams.out(table(marks, terminal.screen(sys.stdout)))
    streams.note(*first_failures(marks))
    streams.err(printable(f"Marked {what}{'' if path is None else f', in {path}'}."))
