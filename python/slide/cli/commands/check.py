"""`slide check`."""

import json
import sys
from typing import Any, NamedTuple

import click

from slide.cli import options, results, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.cli.running import Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.formats.notations.answers import Answer, read_answer
from slide.formats.notations.notation import DIRECTIONS, Directions
from slide.formats.notations.streaming import Printed
from slide.formats.picking import is_standard_input
from slide.formats.source import STANDARD_INPUT, TEXT
from slide.messages import Text, worded
from slide.model.endings import Stop
from slide.model.moves import UNIT, Metric
from slide.model.puzzle import Puzzle
from slide.model.replay import Verdict
from slide.render.terminal.words import where_it_fails
from slide.solving.grading import REPLAYING, Grading
from slide.solving.options import BatchOptions
from slide.solving.stops import without_advice
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.text import printable

_OPENINGS = {Status.SUCCESS: "Valid", Status.REFUTED: "Invalid", Status.STOPPED: "Undecided"}


class _Ending(NamedTuple):
    """`words` follow the status. With `is_drawn`, a terminal sees where the moves end."""

    status: Status
    words: str
    verdict: Verdict | None = None
    note: str | None = None
    is_drawn: bool = False


@click.command("check")
@options.puzzle
@options.file("--solution", help="Read the solution from FILE.  [default: standard input]")
@click.option("--unsolvable", is_flag=True, help="Test the claim that there is no solution.")
@click.option(
    "--directions",
    type=click.Choice(DIRECTIONS),
    help="Whose way directions alone give.  [default: the one that gets further]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as one JSON object.")
@options.limited(
    BatchOptions,
    "searching",
    optimal="Fail a solution that is not shortest in this metric.",
    best=None,
)
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    solution: str | None,
    unsolvable: bool,
    directions: Directions | None,
    as_json: bool,
    searching: BatchOptions,
) -> Status:
    """Replay a solution, and say whether it is valid.

    A solution is whatever `slide solve` prints, or moves such as `D up 1`, `DU1`, `D-1`,
    `(1,4) -> (0,4)` or `LLURD`, or the tiles that move, or the boards in turn. Empty input is a
    solution of no slides. `null` or `no solution` counts as valid, but the claim is tested only
    with --unsolvable or --optimal, which search within the limits. With neither --solution nor
    --optimal, --unsolvable is itself the claim, and reads no input.

    \b
    Examples:
      slide check boardInitial boardFinal --solution solution.txt
      slide solve klotski | slide check klotski --optimal moves
      echo LURD | slide check eight --optimal steps --json
      slide check boardInitial boardFinal --unsolvable --time-limit 60

    Exits with 0 if the answer is valid, 1 if it is not, and 3 if a limit was reached first.
    """
    optimal = searching["optimal"]
    if solution is None and (optimal or not unsolvable):
        solution = STANDARD_INPUT
    if solution == STANDARD_INPUT and any(map(is_standard_input, (source, goal))):
        raise click.UsageError("The puzzle comes from standard input, so give --solution FILE.")
    puzzle = answer = ending = None
    distances: tuple[int | None, int | None] = None, None
    try:
        puzzle = options.load_puzzle(source, goal, reading)
        answer = _read(puzzle, solution, directions)
        streams.note(*answer.notes)
        with ProgressDisplay() as display:
            limits = {**searching, "progress": display}
            del limits["optimal"]
            grading = Grading(puzzle, optimal, limits)
            ending = _judged(answer, grading, optimal, unsolvable)
            if as_json and optimal:
                if ending.status is Status.STOPPED:
                    distances = None, 0 if answer.verdict else None
                else:
                    distances = grading.distances(answer.ending)
    except (LimitReached, MemoryError) as reached:
        ending = ending or _Ending(Status.STOPPED, Stop.at(reached).words("command"))
    # So that no stop follows the verdict.
    budget.lift()
    if as_json:
        notes = [*(puzzle._notes if puzzle else ()), *(answer.notes if answer else ())]
        streams.out(json.dumps(_fields(ending, answer, distances if optimal else None, notes)))
    else:
        streams.out(printable(f"{_OPENINGS[ending.status]}: {ending.words}."))
        if puzzle and answer and ending.is_drawn and sys.stdout.isatty():
            pieces, screen = answer.ending.pieces(), terminal.screen(sys.stdout)
            streams.out(where_it_fails(puzzle, pieces, answer.legal, answer.place, screen))
    if ending.note:
        streams.note(ending.note)
    return ending.status


def _read(puzzle: Puzzle, path: str | None, directions: Directions | None) -> Answer:
    if path == STANDARD_INPUT and sys.stdin is not None and sys.stdin.isatty():
        end = "Ctrl-Z" if sys.platform == "win32" else "Ctrl-D"
        streams.err(f"Type the moves, such as `A right 1` or `row col to_row to_col`, then {end}.")
    with budget.doing(REPLAYING):
        given = Printed(TEXT, "null") if path is None else path
        return read_answer(puzzle, given, directions=directions)


def _judged(answer: Answer, grading: Grading, optimal: Metric | None, unsolvable: bool) -> _Ending:
    verdict = answer.verdict
    if answer.says_unsolvable and not (unsolvable or optimal):
        words = "the input claims that there is no solution"
        note = "that claim was not tested; --unsolvable tests it."
        return _Ending(Status.SUCCESS, words, verdict._replace(valid=True, reason=None), note)
    # `slide solve` prints no lines for a puzzle that has no solution.
    if answer.says_unsolvable or (unsolvable and answer.is_silent and not verdict):
        return _searched(grading, None, optimal)
    if verdict:
        return _searched(grading, verdict, optimal)
    if verdict.index is not None:
        return _Ending(Status.REFUTED, str(verdict.reason), verdict, is_drawn=True)
    if answer.legal:
        words = "every slide is legal, but the board does not end at the goal"
        return _Ending(Status.REFUTED, words, verdict, is_drawn=True)
    words = "the input holds no slides, and the start is not the goal"
    note = "`slide solve` prints no slides if it stops, fails or finds no solution."
    return _Ending(Status.REFUTED, words, verdict._replace(reason=words), note)


def _searched(grading: Grading, legal: Verdict | None, optimal: Metric | None) -> _Ending:
    """The ending for a legal solution or, without one, for the claim that there is none."""
    try:
        verdict = grading.of_claim() if legal is None else grading.of_length(legal)
    except SearchStopped as stop:
        known = "the claim" if legal is None else "the solution is legal, but its length"
        cause = without_advice(stop.result, "work_dir", "any_solution")._reason("command")
        return _Ending(Status.STOPPED, f"{known} could not be tested: {cause}")
    if not verdict:
        return _Ending(Status.REFUTED, str(verdict.reason), verdict)
    if legal is None:
        return _Ending(Status.SUCCESS, "there is no solution", verdict)
    proof = "" if optimal is None else f". No solution has fewer {UNIT[optimal]}s"
    length = results.length_in_words(verdict.length)
    return _Ending(Status.SUCCESS, f"reaches the goal in {length}{proof}", verdict)


def _fields(
    ending: _Ending,
    answer: Answer | None,
    distances: tuple[int | None, int | None] | None,
    notes: list[Text],
) -> dict[str, Any]:
    """Without a verdict, `valid` is null, and `reason` says why."""
    verdict = ending.verdict
    return {
        "valid": None if verdict is None else verdict.valid,
        "index": None if verdict is None else verdict.index,
        "reason": ending.words if verdict is None else verdict.reason,
        "length": answer and answer.verdict.length._asdict(),
        **({} if distances is None else {"shortest": distances[0], "remaining": distances[1]}),
        "notes": [worded(note, "command") for note in (*notes, ending.note) if note],
    }
