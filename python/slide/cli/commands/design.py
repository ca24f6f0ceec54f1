"""`slide design`."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import chain

import click

from slide.cli import options, paths, results, streams, terminal, tiles
from slide.cli.progress import ProgressDisplay
from slide.cli.running import Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.formats.puzzles.json import read_object
from slide.formats.source import Source
from slide.formats.writing import to_text
from slide.generator.tiles import generate_tiles
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.pieces import MAX_SIDE
from slide.model.puzzle import Puzzle
from slide.render.terminal.boards import TextBoard
from slide.render.terminal.screen import Screen
from slide.solving.designing import Designs, design
from slide.solving.options import Limits
from slide.support.text import shortened


def _pieces(text: str) -> list[tuple[int, int]]:
    pieces: list[tuple[int, int]] = []
    for item in text.replace(",", " ").split():
        match = re.fullmatch(r"(?a)(\d{1,5})[xX](\d{1,5})(?::(\d{1,5}))?", item)
        if match is None:
            raise click.BadParameter(f"{shortened(item)!r} is not HEIGHTxWIDTH[:COUNT], as 2x1:3")
        height, width, count = map(int, match.groups("1"))
        pieces += [(height, width)] * count
        if len(pieces) > MAX_SIDE**2:
            raise click.BadParameter("no board holds so many pieces")
    return pieces


@click.command("design")
@click.argument("source", metavar="[PUZZLE]", required=False, type=options.PUZZLE)
@click.argument("goal", required=False, type=options.FILE)
@click.option(
    "--goal", "rows", metavar="ROWS", help="In place of PUZZLE: the goal's rows, joined by /."
)
@tiles.option("In place of PUZZLE: numbered tiles, whose goal --tile-order gives.")
@click.option(
    "--pieces",
    type=_pieces,
    metavar="LIST",
    help="The whole set, as HEIGHTxWIDTH[:COUNT] joined by commas.  [default: the puzzle's]",
)
@click.option(
    "--length",
    type=click.IntRange(0),
    metavar="N",
    help="The length of the shortest solution.  [default: the greatest there is]",
)
@options.metric
@click.option("--count", type=click.IntRange(1), metavar="N", help="Make so many.  [default: 1]")
@click.option("--all", "every", is_flag=True, help="Make all that there are.")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Repeat the run that printed this seed."
)
@click.option(
    "--keep-lanes", is_flag=True, help="Axis-locked pieces stay in their rows and columns."
)
@options.how_to_read
@options.limited(Limits, "limits")
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines, even on a terminal.")
@options.output("Write the JSON lines to FILE.")
def command(
    source: str | None,
    goal: str | None,
    rows: str | None,
    size: tuple[int, int] | None,
    pieces: list[tuple[int, int]] | None,
    length: int | None,
    metric: Metric,
    count: int | None,
    every: bool,
    seed: int | None,
    keep_lanes: bool,
    reading: LoadOptions,
    limits: Limits,
    as_json: bool,
    output: str | None,
) -> Status:
    """Make puzzles of an exact length, or the hardest there is.

    The board, its walls, the pieces and the goal are those of PUZZLE, or of --goal and --pieces.
    On a terminal the puzzles are drawn. Into a pipe or a file, each is one line of JSON, which
    `slide solve` and `slide batch` read.

    \b
    Examples:
      slide design klotski
      slide design klotski --length 40 --count 10 --seed 1
      slide design --goal ..../..../..../.AA./.AA. --pieces 2x2,2x1:3,1x2:2,1x1:4
      slide design --tiles 4x4 --length 40
      slide design dads --length 20 | slide solve -

    Exits with 1 if there is no such puzzle, and with 3 if stopped at a limit.
    """
    if every and count is not None:
        raise click.UsageError("Give --count or --all, not both.")
    if pieces is not None and reading["all_distinct"]:
        raise click.UsageError("--all-distinct goes by names, and those of --pieces have none.")
    if size is None:
        pattern = _pattern(source, goal, rows, reading)
    elif (source, rows, pieces) == (None, None, None):
        pattern = generate_tiles(
            *size, tile_order=reading["tile_order"] or "blank-last", scramble=0
        )
    else:
        raise click.UsageError("--tiles takes the place of PUZZLE, --goal and --pieces.")
    if pieces is None and not isinstance(pattern, Puzzle):
        raise click.UsageError("A goal alone needs --pieces, such as 2x2,2x1:4,1x2,1x1:4.")
    file = paths.output_file(output, source or "", goal)
    try:
        with ProgressDisplay() as display:
            designs = design(
                pattern,
                pieces,
                length=length,
                metric=metric,
                count=None if every else count or 1,
                seed=seed,
                keep_lanes=keep_lanes,
                progress=display,
                **limits,
            )
    except SearchStopped as stopped:
        streams.err(results.stopped_after(stopped.result, "There may still be such a puzzle."))
        return Status.STOPPED
    if designs.length is None or not designs:
        streams.err(f"There is no such puzzle: {designs.reason}.")
        return Status.REFUTED

    if file is not None:
        paths.write(file, _as_json(designs))
    elif sys.stdout.isatty() and not as_json and output is None:
        streams.out(_drawn(designs, terminal.screen(sys.stdout)))
    else:
        streams.out_bytes(_as_json(designs))
    hardest = ", the hardest there is" if length is None else ""
    streams.err(f"{designs._in_words()}{hardest}. Seed: {designs.seed}")
    if count is not None and count > len(designs):
        streams.note(f"{count:,} were asked for, but there are no more.")
    return Status.SUCCESS


def _pattern(
    source: str | None, goal: str | None, rows: str | None, reading: LoadOptions
) -> Puzzle | Board:
    if source is not None and rows is None:
        return options.load_puzzle_or_board(source, goal, reading)
    if source is not None or rows is None:
        raise click.UsageError("Give either a PUZZLE, or --goal and --pieces, or --tiles.")
    drawing = rows.split("/")
    return read_object({"start": drawing}, reading, Source("--goal", "")).start


def _as_json(designs: Designs) -> Iterator[bytes]:
    for number, puzzle in enumerate(designs, 1):
        line = {
            "name": f"design-{designs.seed}-{number}",
            **json.loads(to_text(puzzle, "json")),
            "metric": designs.metric,
            "optimal": designs.length,
        }
        yield json.dumps(line, ensure_ascii=False).encode() + b"\n"


def _drawn(designs: Designs, screen: Screen) -> Iterator[str]:
    first = designs[0]
    text_board = TextBoard(first.start, first.goals, screen)
    if len(designs) == 1:
        return text_board.overview()
    starts = (text_board.panel([f"{n}."], it.start.pieces) for n, it in enumerate(designs, 1))
    panels = chain(starts, text_board.goal_panels())
    return chain(screen.side_by_side(panels, text_board.width), text_board.legend())
