"""`slide solve`."""

import sys
import threading
import time

import click

from slide.cli import options, paths, pictures, results, signals, streams
from slide.cli.answer import Answer
from slide.cli.progress import ProgressDisplay
from slide.cli.running import Failure, Status
from slide.formats import LoadOptions
from slide.formats.notations.results import as_json as result_as_json
from slide.formats.notations.writing import require_suited
from slide.formats.registry import WRITABLE_NOTATIONS
from slide.model.endings import Stop
from slide.model.puzzle import Puzzle
from slide.model.result import Result, stopped
from slide.render.style import Theme
from slide.solving.options import SearchOptions
from slide.solving.solver import search
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.files import picture_format


@click.command("solve")
@options.puzzle
@options.limited(SearchOptions, "searching")
@click.option("--boards", is_flag=True, help="Show the board after each move.")
@click.option("--words", is_flag=True, help="Give every move in words, even into a pipe or a file.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option(
    "--notation",
    type=click.Choice(WRITABLE_NOTATIONS),
    metavar="NOTATION",
    help=f"Print only the moves, or null if there is no solution: {', '.join(WRITABLE_NOTATIONS)}.",
)
@options.output(
    "Write the whole solution to FILE. A .svg or .gif animates it, and a .png draws it."
)
@pictures.theme
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    searching: SearchOptions,
    boards: bool,
    words: bool,
    as_json: bool,
    notation: str | None,
    output: str | None,
    theme: Theme | None,
) -> Status:
    """Solve a puzzle, or prove that it has no solution.

    PUZZLE is a board file, a bundled name such as klotski (see `slide list`), the base path of a
    generated pair, FILE#3 or FILE#name for one puzzle of many, or the puzzle's own text. On a
    terminal, each move is a line of words. Into a pipe or a file, each slide is one
    `row col to_row to_col` line, and all else goes to standard error.

    \b
    Metrics:
      steps     one piece, one cell
      straight  one piece, any distance in one line
      moves     one piece, along any path

    \b
    Examples:
      slide solve klotski --optimal steps
      slide solve random-12 --best moves --time-limit 2
      slide solve dads --boards
      slide solve eight --notation blank-directions
      slide solve BAAC/BAAC/DEEF/DGHF/I..J
      slide solve klotski --output klotski.gif
      slide solve boardInitial boardFinal --output solution.txt
      slide solve board --time-limit 60 --memory-limit 2G --json
      slide solve pandemonium --optimal moves --memory-limit 16M --work-dir work

    Exits with 0 if solved, 1 if proved unsolvable, and 3 if stopped at a limit. With --best,
    the shortest solution so far counts as solved, and Ctrl-C prints it before exiting with 130.
    """
    if words and as_json:
        raise click.UsageError("Give --words or --json, not both.")
    if notation and (words or as_json):
        raise click.UsageError(f"Give --notation or --{'words' if words else 'json'}, not both.")
    if searching["disk_limit"] is not None and searching["work_dir"] is None:
        raise click.UsageError("--disk-limit needs --work-dir.")
    began, interrupted = time.monotonic(), threading.Event()
    file = pictures.output_file(output, source, goal)
    try:
        puzzle = options.load_puzzle(source, goal, reading)
        picture = pictures.requested(file, theme, puzzle.start)
        if notation:
            require_suited(puzzle, notation)
        with ProgressDisplay() as display:
            searching["progress"] = display
            if searching["best"] is None:
                result = search(puzzle, **searching)
            else:
                result = _best(puzzle, searching, interrupted)
    except (LimitReached, MemoryError) as reached:
        if as_json:
            result = stopped(Stop.at(reached), seconds=time.monotonic() - began)
            _write_stop(result._for_best(searching["best"]), file)
        raise
    if result.status != "solved":
        budget.lift()

    answer = Answer(puzzle, result, boards, words, as_json, notation)
    # `--output -` asks for what a file would get.
    is_watched = sys.stdout.isatty() and (output is None or bool(file))
    in_words = words or (is_watched and not (as_json or notation))
    has_claim = notation and result.status == "unsolvable"
    if file is None:
        answer.print(in_words)
    elif result.status != "solved" and (picture or not (as_json or has_claim)):
        if picture:
            answer.print_beside_picture()
        else:
            streams.err(results.summary(result))
        streams.note(f"{file} was not written, as there is no solution to put in it.")
    else:
        try:
            if picture:
                pictures.write(picture, result, theme)
            else:
                paths.write(file, budget.then_lifted(answer.file_content()))
        except (Failure, LimitReached) as error:
            # The search may have taken hours.
            if picture or isinstance(error, Failure):
                budget.allow_an_answer()
                answer.print(in_words)
            raise
        if picture:
            answer.print_beside_picture()
        else:
            answer.print_summary()
    # Freeing a large puzzle takes time, and no stop may follow the answer.
    budget.lift()
    if outlook := results.outlook(result, searching["optimal"]):
        streams.note(outlook)
    if interrupted.is_set():
        raise KeyboardInterrupt
    return answer.status


def _best(puzzle: Puzzle, searching: SearchOptions, interrupted: threading.Event) -> Result:
    """Ctrl-C cancels this search, since an exception would lose its solution."""
    searching["cancel"] = interrupted
    # A large puzzle takes a while to prepare, which no cancel would end.
    puzzle._engine()
    with signals.ctrl_c_setting(interrupted):
        result = search(puzzle, **searching)
    budget.lift_time()
    result = result.best_so_far or result
    if interrupted.is_set() and result.status != "solved":
        raise KeyboardInterrupt
    return result


def _write_stop(result: Result, file: str | None) -> None:
    """A program that asked for JSON gets it, even if no search began."""
    budget.lift()
    if file is None or picture_format(file):
        streams.out_bytes(result_as_json(result, []))
    else:
        paths.write(file, result_as_json(result, []))
