"""`slide explore`."""

import json
import os
import sys
import time
from collections.abc import Iterator
from importlib import import_module

import click

from slide import _core
from slide.cli import options, paths, results, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.cli.running import Failure, Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.model.endings import Stop
from slide.model.moves import Metric, in_units
from slide.render.terminal.boards import TextBoard
from slide.render.terminal.histogram import histogram
from slide.render.terminal.screen import BOLD, FAINT, Screen
from slide.render.terminal.words import is_small
from slide.solving.exploration import Exploration, explore
from slide.solving.options import Limits
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.extras import needs
from slide.support.files import require_room
from slide.support.text import counted

_NUMPY_BYTES = 128 << 20
_COUNTS = "states", "goals", "distance", "max_distance", "hardest", "histogram"


@click.command("explore")
@options.puzzle
@options.metric
@options.limited(Limits, "limits")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@options.file("--numpy", help="Write positions and distances to an .npz file.")
@options.file("--graphml", help="Write the graph of positions as GraphML.")
@options.file("--edge-list", help="Write the graph as one line for each edge.")
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    metric: Metric,
    limits: Limits,
    as_json: bool,
    numpy: str | None,
    graphml: str | None,
    edge_list: str | None,
) -> Status:
    """Count a puzzle's positions by their distance to the goal.

    Visits every position that the start can reach, mirror images counted apart, and shows the
    hardest of them.

    \b
    Examples:
      slide explore klotski
      slide explore dads --metric steps --json
      slide explore dads --graphml dads.graphml --numpy dads.npz

    Exits with 0 once all are visited, even if none is a goal, and with 3 if stopped at a limit.
    """
    began = time.monotonic()
    asked = {"--numpy": numpy, "--graphml": graphml, "--edge-list": edge_list}
    files = {option: path for option, path in asked.items() if path is not None}
    if len(set(map(os.path.realpath, files.values()))) < len(files):
        raise click.UsageError("Give each export a file of its own.")

    answer: dict[str, object] = {"status": None, "metric": metric}
    answer |= dict.fromkeys([*_COUNTS, "reason", "seconds"]) | {"notes": []}
    try:
        puzzle = options.load_puzzle(source, goal, reading)
        answer["notes"] = results.notes(puzzle)
        _prepare(files, source, goal)
        with ProgressDisplay() as display:
            found = explore(puzzle, metric=metric, progress=display, **limits)
        if as_json:
            answer |= found.to_dict()
        else:
            streams.out(_report(found, terminal.screen(sys.stdout)))
        if files:
            _export(found, files)
        budget.lift()
    except SearchStopped as stopped:
        budget.lift()
        ending = {"reason": stopped._words("command"), "seconds": stopped.result.seconds}
        answer |= {"status": "stopped", **ending}
        streams.err(results.stopped_after(stopped.result))
        return Status.STOPPED
    except (LimitReached, MemoryError) as error:
        budget.lift()
        ending = {"reason": Stop.at(error).words("command"), "seconds": time.monotonic() - began}
        answer |= {"status": "stopped", **ending}
        raise
    finally:
        # Even if an export failed, the exploration may have taken hours.
        if as_json and answer["status"]:
            budget.lift()
            streams.out(json.dumps(answer))
    return Status.SUCCESS


def _prepare(files: dict[str, str], source: str, goal: str | None) -> None:
    """Fails before the search if an export could not be written."""
    for option, path in files.items():
        if paths.output_file(path, source, goal, option) is None:
            raise Failure(Status.BAD_INPUT, f"{option} needs a file, not standard output")
    if "--numpy" in files:
        # NumPy's OpenBLAS maps memory for each thread as it loads, and exits with 1 if it cannot.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        if _core.spare_bytes() < _NUMPY_BYTES:
            raise MemoryError
        with needs("numpy", "--numpy"):
            import_module("numpy")


def _export(found: Exploration, files: dict[str, str]) -> None:
    # Loaded here, to keep `zipfile` out of every command's start.
    from slide.solving import exports

    makers = {
        "--numpy": exports.npz,
        "--graphml": exports.graphml,
        "--edge-list": exports.edge_list,
    }
    with paths.writing(", ".join(files.values())):
        made = {path: makers[option](found) for option, path in files.items()}
        require_room({path: export.size for path, export in made.items()})
    for path, export in made.items():
        paths.write(path, export.chunks)


def _report(found: Exploration, screen: Screen) -> Iterator[str]:
    puzzle, metric = found.puzzle, found.metric
    if puzzle.name:
        yield from (*screen.heading(puzzle.name), "")
    summary = f"{counted(found.states, 'state')}, {counted(found.goals, 'goal')}."
    distance = found.distance(puzzle.start)
    if distance is None or found.hardest is None:
        summary += " The puzzle has no solution."
    else:
        yield from (*histogram(found.histogram, (metric, "states"), screen), "")
        if is_small(puzzle.start):
            text_board = TextBoard(puzzle.start, puzzle.goals, screen)
            yield from text_board.overview(
                first=text_board.panel(["Hardest start"], found.hardest.pieces)
            )
        summary += (
            f" The start takes {in_units(distance, metric)}, and the hardest start "
            f"{len(found.histogram) - 1:,}."
        )
    yield from screen.paragraph(summary, BOLD)
    yield from screen.paragraph(f"Explored in {results.duration(found.seconds)}.", FAINT)
