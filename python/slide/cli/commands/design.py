"""`slide design`."""

import re
import sys
from typing import cast

import click

from slide.cli import options, pictures, results, streams, tiles
from slide.cli.design_output import DesignOutput
from slide.cli.pack_output import make_pack
from slide.cli.running import Status
from slide.errors import InvalidPuzzle, SearchStopped
from slide.formats import LoadOptions
from slide.formats.puzzles.json import read_object
from slide.formats.source import Source
from slide.generator.tiles import generate_tiles
from slide.messages import option
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.pieces import MAX_SIDE
from slide.model.puzzle import Puzzle
from slide.render.style import Theme
from slide.solving.designing import in_words
from slide.solving.drafting import draft
from slide.solving.options import DesignOptions, Resources
from slide.solving.pack_draft import PackDraft
from slide.solving.presets import MAX_WALLS, PRESETS, Preset, parse_lengths
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.files import picture_format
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


def _lengths(text: str) -> int | tuple[int, int]:
    try:
        return parse_lengths(text)
    except InvalidPuzzle as error:
        raise click.BadParameter(str(error)) from None


@click.command("design")
@click.argument("source", metavar="[PUZZLE]", required=False, type=options.PUZZLE)
@click.argument("goal", required=False, type=options.FILE)
@click.option(
    "--preset",
    type=click.Choice(PRESETS),
    help="In place of PUZZLE: make a pack of levels, with pieces that Slide chooses.",
)
@click.option(
    "--walls",
    type=click.IntRange(0, MAX_WALLS),
    is_flag=False,
    flag_value=1,
    metavar="[N]",
    help="Give each level of Rush Hour so many walls, or one.",
)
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
    type=_lengths,
    metavar="N[-M]",
    help="The length of the shortest solution, or for a preset a range, as 20-40.  "
    "[default: the greatest there is, or the preset's range]",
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
@options.limited(Resources, "limits")
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines, even on a terminal.")
@options.output("Write the JSON lines to FILE. A .svg, .png or .gif draws one puzzle, or a pack.")
@pictures.theme
def command(
    source: str | None,
    goal: str | None,
    preset: Preset | None,
    walls: int | None,
    rows: str | None,
    size: tuple[int, int] | None,
    pieces: list[tuple[int, int]] | None,
    length: int | tuple[int, int] | None,
    metric: Metric,
    count: int | None,
    every: bool,
    seed: int | None,
    keep_lanes: bool,
    reading: LoadOptions,
    limits: Resources,
    as_json: bool,
    output: str | None,
    theme: Theme | None,
) -> Status:
    """Make puzzles of an exact length, or a pack of levels.

    With --preset, the levels are different puzzles, whose lengths rise evenly over a range.
    Otherwise the board, the pieces and the goal are those of PUZZLE, or of --goal and --pieces.
    On a terminal the puzzles are drawn. Into a pipe or a file, each is one line of JSON, which
    `slide solve`, `slide play` and `slide export` read.

    \b
    Examples:
      slide design --preset rush-hour --length 10-25 --count 20 --output pack.jsonl
      slide design klotski
      slide design klotski --length 40 --count 10 --seed 1
      slide design --goal ..../..../..../.AA./.AA. --pieces 2x2,2x1:3,1x2:2,1x1:4
      slide design --tiles 4x4 --length 40
      slide design klotski --length 60 --output sixty.png
      slide design dads --length 20 | slide solve -

    Exits with 1 if there is no such puzzle, and with 3 if stopped at a limit. A pack
    then keeps the levels that it has.
    """
    if every and count is not None:
        raise click.UsageError("Give --count or --all, not both.")
    if pieces is not None and reading["all_distinct"]:
        raise click.UsageError("--all-distinct goes by names, and those of --pieces have none.")
    file = pictures.output_file(output, source or "", goal)
    is_drawn = sys.stdout.isatty() and not as_json and output is None
    wanted = None if every else count or 1
    if preset is not None:
        others: dict[str, object] = {"PUZZLE": source, "--goal": rows, "--tiles": size}
        others |= {"--pieces": pieces, "--keep-lanes": keep_lanes}
        others |= {option(name, "command"): value for name, value in reading.items()}
        if other := next(filter(others.get, others), None):
            raise click.UsageError(f"--preset has its own board and rules, and takes no {other}.")
        if file and file.lower().endswith((".html", ".htm")):
            raise click.UsageError("Write a pack as .jsonl; `slide export` makes a game of that.")
        levels = PackDraft(preset, length, metric, wanted, seed, walls or 0)
        as_lines = as_json if pictures.requested(file, theme) else not is_drawn
        return make_pack(levels, limits, file, theme, as_lines)
    if walls or isinstance(length, tuple):
        raise click.UsageError(f"{'--walls' if walls else 'A range of lengths'} needs --preset.")
    if file and picture_format(file) and (every or (count or 1) > 1):
        cause = f"A picture holds one puzzle, and {'--all' if every else '--count'} asks for more"
        raise click.UsageError(f"{cause}. For JSON lines, give --output another suffix.")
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
    picture = pictures.requested(file, theme)

    with DesignOutput() as out:
        try:
            with budget.doing("designing"):
                searching = cast(DesignOptions, {**limits, "progress": out.progress})
                found = draft(pattern, pieces, length, metric, wanted, seed, keep_lanes, searching)
            if found.length is None or not found.size:
                budget.lift()
                out.say(f"There is no such puzzle: {found.reason}.")
                return Status.REFUTED
            if picture:
                out.picture(found, picture, theme, as_json)
            elif is_drawn:
                out.drawings(found)
            else:
                out.lines(found, file)
            budget.lift()
        except SearchStopped as stopped:
            budget.lift()
            shortfall = out.shortfall()
            outlook = [] if shortfall else ["There may still be such a puzzle."]
            out.say(results.stopped_after(stopped.result, *outlook), *shortfall)
            return Status.STOPPED
        except (LimitReached, MemoryError):
            budget.lift()
            out.say(*out.shortfall())
            raise
    hardest = ", the hardest there is" if length is None else ""
    made = in_words(found.size, found.total, found.length, found.metric)
    streams.err(f"{made}{hardest}. Seed: {found.seed}")
    if count is not None and count > found.size:
        streams.note(f"{count:,} were asked for, but there are no more.")
    return Status.SUCCESS


def _pattern(
    source: str | None, goal: str | None, rows: str | None, reading: LoadOptions
) -> Puzzle | Board:
    if source is not None and rows is None:
        return options.load_puzzle_or_board(source, goal, reading)
    if source is not None or rows is None:
        raise click.UsageError("Give either a PUZZLE, --goal and --pieces, --tiles or --preset.")
    drawing = rows.split("/")
    return read_object({"start": drawing}, reading, Source("--goal", "")).start
