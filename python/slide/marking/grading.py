"""`grade_solvers`."""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from slide.batch.sources import jobs_in, jobs_in_file, require_source
from slide.formats import LoadOptions
from slide.marking.cases import read_cases
from slide.marking.marks import Gradebook
from slide.marking.options import GradeOptions
from slide.marking.session import Session
from slide.marking.solvers import solvers_of
from slide.messages import Text, worded
from slide.support.files import StrPath
from slide.support.keywords import Unpack, checked, takes


class _Options(GradeOptions, LoadOptions):
    pass


@takes(_Options)
def grade_solvers(
    cases: StrPath | Iterable[Any],
    run: str | Iterable[str],
    *,
    output: StrPath | None = None,
    **options: Unpack[_Options],
) -> Gradebook:
    """Run programs on cases and mark their answers, as `slide grade` does. It is no sandbox.

    Raises ValueError if a command cannot be run, or if `output` cannot be resumed.

    Args:
        cases: A path or an iterable of puzzles, as `solve_many` takes.
        run: A command such as "./solver {board} {goal}", or several. Each may open with "NAME: ".
        output: A CSV file for the marks. If it holds some already, the run resumes.
    """
    require_source(cases)
    reading, grading = checked(LoadOptions, options), checked(GradeOptions, options)
    notes: list[Text] = []
    solvers = solvers_of([run] if isinstance(run, str) else run, grading, notes.append)
    if isinstance(cases, str | os.PathLike):
        jobs = jobs_in_file(os.fsdecode(cases), reading)
    else:
        jobs = jobs_in(cases, reading["partial"])
    with closing(jobs):
        ready, errors = read_cases(jobs, reading, grading, notes.append)
    session = Session(solvers, ready, grading, notes.append)
    with session.writing(None if output is None else os.fsdecode(output)):
        session.run()
    return Gradebook(session.marks(), errors, [worded(note, "python") for note in notes])
