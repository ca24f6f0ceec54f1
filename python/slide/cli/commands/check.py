"""`slide check`."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from slide.cli import options, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.cli.results import length_in_words
from slide.cli.running import Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.formats.notations.slides import Solution
from slide.formats.picking import is_standard_input
from slide.formats.source import STANDARD_INPUT
from slide.model.endings import Stop
from slide.model.moves import UNIT
from slide.model.puzzle import Puzzle
from slide.model.replay import Verdict, replayed
from slide.render.terminal.words import where_it_fails
from slide.solving.grading import REPLAYING, grade_claim, grade_length
from slide.solving.options import BatchOptions
from slide.solving.stops import without_advice
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.text import printable, shortened

# No board is drawn after more slides than this.
_MAX_BYTES_KEPT = 2**18


class _Ending(NamedTuple):
    status: Status
    line: str
    drawing: Sequence[str] = ()
    note: str | None = None


@click.command("check")
@options.puzzle
@options.file("--solution", help="Read the solution from FILE.  [default: standard input]")
@click.option("--unsolvable", is_flag=True, help="Test the claim that there is no solution.")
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
    searching: BatchOptions,
) -> Status:
    """Replay a solution, and say whether it is valid.

    A solution is one `row col to_row to_col` line for each slide, or the JSON that `slide solve`
    prints. Empty input is a solution of no slides. JSON that says unsolvable counts as valid,
    but the claim is tested only with --unsolvable or --optimal, which search within the limits.
    With neither --solution nor --optimal, --unsolvable is itself the claim, and reads no input.

    \b
    Examples:
      slide check boardInitial boardFinal --solution solution.txt
      slide solve klotski | slide check klotski --optimal moves
      slide check boardInitial boardFinal --unsolvable --time-limit 60

    Exits with 0 if the answer is valid, 1 if it is not, and 3 if a limit was reached first.
    """
    optimal = searching["optimal"]
    if solution is None and (optimal or not unsolvable):
        solution = STANDARD_INPUT
    if solution == STANDARD_INPUT and any(map(is_standard_input, (source, goal))):
        raise click.UsageError("The puzzle comes from standard input, so give --solution FILE.")
    try:
        puzzle = options.load_puzzle(source, goal, reading)
        ending = _judged(puzzle, solution, unsolvable, searching)
    except (LimitReached, MemoryError) as reached:
        ending = _Ending(Status.STOPPED, f"Undecided: {Stop.at(reached).words('command')}.")
    # So that no stop follows the verdict.
    budget.lift()
    streams.out(printable(ending.line))
    if ending.drawing:
        streams.out(ending.drawing)
    if ending.note:
        streams.note(ending.note)
    return ending.status


def _judged(puzzle: Puzzle, path: str | None, unsolvable: bool, searching: BatchOptions) -> _Ending:
    if path is None:
        return _searched(puzzle, None, searching)
    if path == STANDARD_INPUT and sys.stdin is not None and sys.stdin.isatty():
        end = "Ctrl-Z" if sys.platform == "win32" else "Ctrl-D"
        streams.err(f"Type one `row col to_row to_col` line for each slide, then {end}.")
    given = Solution(path)
    with budget.doing(REPLAYING):
        verdict, opening, culprit = _replayed(puzzle, given)

    if given.says_unsolvable and not (unsolvable or searching["optimal"]):
        note = "that claim was not tested; --unsolvable tests it."
        return _Ending(
            Status.SUCCESS, "Valid: the input claims that there is no solution.", note=note
        )
    # `slide solve` prints no lines for a puzzle that has no solution.
    if given.says_unsolvable or (unsolvable and not given.count and not verdict):
        return _searched(puzzle, None, searching)
    if verdict:
        return _searched(puzzle, verdict, searching)
    if verdict.index is not None:
        slide = f"slide {verdict.index + 1} ({shortened(' '.join(map(str, culprit)))})"
        drawing = _drawn(puzzle, opening, verdict.index, culprit[:2])
        return _Ending(Status.REFUTED, f"Invalid: {slide} is illegal: {verdict.reason}.", drawing)
    if given.count:
        line = "Invalid: every slide is legal, but the board does not end at the goal."
        return _Ending(Status.REFUTED, line, _drawn(puzzle, opening, given.count, None))
    return _Ending(
        Status.REFUTED,
        "Invalid: the input holds no slides, and the start is not the goal.",
        note="`slide solve` prints no slides if it stops, fails or finds no solution.",
    )


def _replayed(puzzle: Puzzle, given: Solution) -> tuple[Verdict, bytes, tuple[int, ...]]:
    """The verdict, the first slides, and the numbers of the illegal slide if there is one."""
    opening, latest, before = bytearray(), b"", 0

    def watched() -> Iterator[tuple[bytes, str | None]]:
        nonlocal latest, before
        for part in parts:
            before, latest = before + len(latest), part[0]
            opening.extend(latest[: _MAX_BYTES_KEPT - len(opening)])
            yield part

    parts = given.parts()
    verdict = replayed(puzzle, watched())
    for _ in parts:  # A fault in the file comes before any verdict.
        pass
    at = 4 * (verdict.index or 0) - before
    return verdict, bytes(opening), tuple(latest[at : at + 4] or given.stray or ())


def _searched(puzzle: Puzzle, legal: Verdict | None, searching: BatchOptions) -> _Ending:
    """The ending for a legal solution or, without one, for the claim that there is none."""
    optimal = searching["optimal"]
    try:
        with ProgressDisplay() as display:
            limits = {**searching, "progress": display}
            del limits["optimal"]
            if legal is None:
                verdict = grade_claim(puzzle, limits)
            else:
                verdict = grade_length(puzzle, legal, optimal, limits)
    except SearchStopped as stop:
        known = "the claim" if legal is None else "the solution is legal, but its length"
        cause = without_advice(stop.result, "work_dir", "any_solution")._reason("command")
        return _Ending(Status.STOPPED, f"Undecided: {known} could not be tested: {cause}.")
    if not verdict:
        return _Ending(Status.REFUTED, f"Invalid: {verdict.reason}.")
    if legal is None:
        return _Ending(Status.SUCCESS, "Valid: there is no solution.")
    proof = "" if optimal is None else f" No solution has fewer {UNIT[optimal]}s."
    length = length_in_words(verdict.length)
    return _Ending(Status.SUCCESS, f"Valid: reaches the goal in {length}.{proof}")


def _drawn(puzzle: Puzzle, opening: bytes, legal: int, place: tuple[int, ...] | None) -> list[str]:
    """On a terminal, the board after so many slides, where the solution goes wrong."""
    if not sys.stdout.isatty() or 4 * legal > len(opening):
        return []
    with budget.uncounted():
        return where_it_fails(puzzle, opening[: 4 * legal], place, terminal.screen(sys.stdout))
