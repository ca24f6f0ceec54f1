"""`slide check`."""

import sys

import click

from slide.cli import options, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.cli.results import length_in_words
from slide.cli.running import Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.formats.notations.slides import Solution, read_solution
from slide.formats.picking import is_standard_input
from slide.formats.source import STANDARD_INPUT
from slide.model.moves import UNIT, pack
from slide.model.puzzle import Puzzle
from slide.model.replay import check
from slide.render.terminal.words import where_it_fails
from slide.solving.grading import grade
from slide.solving.options import BatchOptions
from slide.solving.stops import without_advice
from slide.support.text import printable, shortened


@click.command("check")
@options.puzzle
@options.file("--solution", help="Read the solution from FILE.  [default: standard input]")
@click.option("--unsolvable", is_flag=True, help="Test the claim that there is no solution.")
@options.limited(
    BatchOptions, "searching", optimal="Fail a solution that is not shortest in this metric."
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

    Exits with 0 if the answer is valid, 1 if it is not, and 3 if a search stopped at a limit.
    """
    optimal = searching["optimal"]
    if solution is None and (optimal or not unsolvable):
        solution = STANDARD_INPUT
    if solution == STANDARD_INPUT and any(map(is_standard_input, (source, goal))):
        raise click.UsageError("The puzzle comes from standard input, so give --solution FILE.")
    puzzle = options.load_puzzle(source, goal, reading)
    if solution == STANDARD_INPUT and sys.stdin.isatty():
        end = "Ctrl-Z" if sys.platform == "win32" else "Ctrl-D"
        streams.err(f"Type one `row col to_row to_col` line for each slide, then {end}.")
    given = None if solution is None else read_solution(solution)
    if given is not None and given.stray is not None:
        _, index, reason, _ = check(puzzle, given.slides)
        if index is None:
            index, reason = len(given.slides) // 4, pack([given.stray])[1]
        _show_illegal(puzzle, given, index, reason)
        return Status.REFUTED
    slides = None if given is None else given.slides
    if unsolvable and not slides and not check(puzzle, b""):
        slides = None  # `slide solve` prints no lines for a puzzle that has no solution.
    if slides is None and not (unsolvable or optimal):
        streams.out("Valid: the input claims that there is no solution.")
        streams.note("that claim was not tested; --unsolvable tests it.")
        return Status.SUCCESS

    try:
        with ProgressDisplay() as display:
            verdict = grade(puzzle, slides, progress=display, **searching)
    except SearchStopped as stop:
        known = "the claim" if slides is None else "the solution is legal, but its length"
        cause = without_advice(stop.result, "work_dir", "any_solution")._reason("command")
        streams.out(printable(f"Undecided: {known} could not be tested: {cause}."))
        return Status.STOPPED
    if verdict.valid:
        proof = "" if optimal is None else f" No solution has fewer {UNIT[optimal]}s."
        reached = f"reaches the goal in {length_in_words(verdict.length)}.{proof}"
        streams.out("Valid: " + ("there is no solution." if slides is None else reached))
        return Status.SUCCESS
    if slides is None or (optimal and check(puzzle, slides)):
        streams.out(f"Invalid: {verdict.reason}.")
    elif verdict.index is not None:
        _show_illegal(puzzle, Solution(slides), verdict.index, verdict.reason)
    elif slides:
        streams.out("Invalid: every slide is legal, but the board does not end at the goal.")
        _draw(puzzle, slides, None)
    else:
        streams.out("Invalid: the input holds no slides, and the start is not the goal.")
        streams.note("`slide solve` prints no slides if it stops, fails or finds no solution.")
    return Status.REFUTED


def _show_illegal(puzzle: Puzzle, given: Solution, index: int, reason: str | None) -> None:
    numbers = tuple(given.slides[4 * index : 4 * index + 4] or given.stray or ())
    slide = f"slide {index + 1} ({shortened(' '.join(map(str, numbers)))})"
    streams.out(printable(f"Invalid: {slide} is illegal: {reason}."))
    _draw(puzzle, given.slides[: 4 * index], numbers[:2])


def _draw(puzzle: Puzzle, legal: bytes, place: tuple[int, ...] | None) -> None:
    """On a terminal, show the board where the solution goes wrong."""
    if sys.stdout.isatty():
        streams.out(where_it_fails(puzzle, legal, place, terminal.screen(sys.stdout)))
