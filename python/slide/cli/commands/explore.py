"""`slide explore`."""

import io
import json
import os
import sys
from collections.abc import Iterator
from importlib import import_module

import click

from slide.cli import options, paths, results, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.cli.running import Failure, Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.model.moves import Metric, in_units
from slide.render.terminal.boards import TextBoard
from slide.render.terminal.histogram import histogram
from slide.render.terminal.screen import BOLD, FAINT, Screen
from slide.render.terminal.words import is_small
from slide.solving.exploration import Exploration, explore
from slide.solving.options import Limits
from slide.support.extras import needs
from slide.support.text import counted

_LIBRARIES = {"--numpy": "numpy", "--graphml": "networkx", "--edge-list": "networkx"}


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
    puzzle = options.load_puzzle(source, goal, reading)
    asked = {"--numpy": numpy, "--graphml": graphml, "--edge-list": edge_list}
    exports = {option: path for option, path in asked.items() if path is not None}
    if len(set(map(os.path.realpath, exports.values()))) < len(exports):
        raise click.UsageError("Give each export a file of its own.")
    for option, path in exports.items():
        if paths.output_file(path, source, goal, option) is None:
            raise Failure(Status.BAD_INPUT, f"{option} needs a file, not standard output")
        with needs(_LIBRARIES[option], option):
            import_module(_LIBRARIES[option])

    try:
        with ProgressDisplay() as display:
            found = explore(puzzle, metric=metric, progress=display, **limits)
    except SearchStopped as stopped:
        if as_json:
            streams.out(json.dumps(_unfinished(stopped, metric) | {"notes": results.notes(puzzle)}))
        streams.err(results.stopped_after(stopped.result))
        return Status.STOPPED

    if as_json:
        streams.out(json.dumps(found.to_dict() | {"notes": results.notes(puzzle)}))
    else:
        streams.out(_report(found, terminal.screen(sys.stdout)))
    for option, path in exports.items():
        paths.write(path, [_exported(found, option)])
    return Status.SUCCESS


def _exported(found: Exploration, option: str) -> bytes:
    library, stream = import_module(_LIBRARIES[option]), io.BytesIO()
    if option == "--numpy":
        positions, distances = found.to_numpy()
        library.savez_compressed(stream, positions=positions, distances=distances)
    elif option == "--graphml":
        library.write_graphml(found.to_networkx(), stream)
    else:
        library.write_edgelist(found.to_networkx(), stream, data=False)
    return stream.getvalue()


def _unfinished(stopped: SearchStopped, metric: Metric) -> dict[str, object]:
    unknown = ("states", "goals", "distance", "max_distance", "hardest", "histogram")
    ending = {"reason": stopped._words("command"), "seconds": stopped.result.seconds}
    return {"status": "stopped", "metric": metric, **dict.fromkeys(unknown), **ending}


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
