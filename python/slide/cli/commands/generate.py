"""`slide generate`."""

import os
import shlex
import warnings
from typing import Any

import click

from slide.cli import options, paths, pictures, streams, tiles
from slide.cli.running import Failure, Status
from slide.formats.writing import to_text
from slide.generator.tiles import chosen_seed, generate_tiles
from slide.model.tiles import TILE_ORDERS, TileOrder
from slide.support import collector
from slide.support.text import counted, printable, shortened
from slide.utility.board_combo_generator import BoardComboGenerator


class _UnlessTiles(click.Argument):
    """An argument that is required without --tiles, and refused with it."""

    def process_value(self, ctx: click.Context, value: Any) -> Any:
        # click handles every option that is given before any argument.
        if not isinstance(ctx.params.get("size"), tuple):
            return super().process_value(ctx, value)
        if isinstance(value, str):
            cause = "is no option" if value.startswith("-") else "is one too many; see --output"
            raise click.UsageError(f"--tiles takes no arguments, and {shortened(value)!r} {cause}.")
        return None


# Unknown options pass as arguments, so that -3 is refused as a number and not as an option.
@click.command("generate", context_settings={"ignore_unknown_options": True})
@click.argument("height", type=int, cls=_UnlessTiles)
@click.argument("width", type=int, cls=_UnlessTiles)
@click.argument("spaces", type=int, cls=_UnlessTiles)
@click.argument("max_base", type=int, cls=_UnlessTiles)
@click.argument("max_power", type=int, cls=_UnlessTiles)
@click.argument("max_root", type=int, cls=_UnlessTiles)
@click.argument("base_path", cls=_UnlessTiles)
@click.option("--seed", type=int, metavar="N", help="Repeat the run that printed this seed.")
@click.option("--solvable", is_flag=True, help="Make the final board by legal moves.")
@click.option("--force", is_flag=True, help="Replace the files if they exist.")
@tiles.option("In place of the arguments: make numbered tiles that have a solution.")
@click.option(
    "--tile-order", type=click.Choice(TILE_ORDERS), help="The tiles' goal.  [default: blank-last]"
)
@click.option("--scramble", type=int, metavar="N", help="Easy tiles: N random steps from the goal.")
@click.option("--unsolvable", is_flag=True, help="Tiles that have no solution.")
@options.output(
    "Write the tiles to FILE, or draw them in a .svg, .png or .gif.  [default: standard output]"
)
@collector.paused()
def command(
    seed: int | None,
    solvable: bool,
    force: bool,
    size: tuple[int, int] | None,
    tile_order: TileOrder | None,
    scramble: int | None,
    unsolvable: bool,
    output: str | None,
    **arguments: Any,
) -> Status:
    """Write a random board and a rearrangement of it, or numbered tiles.

    The files are BASE_PATH + Initial and BASE_PATH + Final, each with SPACES open cells. A piece's
    height and width are each floor(b^(p/r)), with b, p and r uniform from 1 to MAX_BASE, MAX_POWER
    and MAX_ROOT. With --tiles there are no arguments, and the puzzle is printed.

    \b
    Examples:
      slide generate 5 4 3 1 1 1 tiles             seventeen 1x1 pieces
      slide generate 20 20 80 5 1 1 mixed          sides of 1 to 5
      slide generate 9 9 9 2 1 4 easy --solvable   sides of 1 or 2, mostly 1
      slide generate --tiles 4x4 | slide solve -   a random 15-puzzle
      slide generate --tiles 3x3 --scramble 10     at most ten steps to solve
    """
    if size is None:
        if unsolvable or (tile_order, scramble, output) != (None, None, None):
            raise click.UsageError(
                "--tile-order, --scramble, --unsolvable and --output need --tiles."
            )
        _write_pair(**arguments, seed=seed, solvable=solvable, force=force)
        return Status.SUCCESS
    if solvable and unsolvable:
        raise click.UsageError("Give --solvable or --unsolvable, not both.")
    file = pictures.output_file(output, "", None)
    if file is not None and os.path.isfile(file) and not force:
        raise Failure(Status.BAD_INPUT, f"{file} exists already; --force replaces it")
    picture = pictures.requested(file, None)
    seed = chosen_seed(seed)
    puzzle = generate_tiles(
        *size,
        tile_order=tile_order or "blank-last",
        solvable=not unsolvable,
        scramble=scramble,
        seed=seed,
    )
    # The usual order goes without saying.
    shown = puzzle.start if tile_order in (None, "blank-last") else puzzle
    if picture:
        pictures.write(picture, puzzle, None)
    elif file:
        paths.write(file, [to_text(shown, "tiles")])
    else:
        streams.out_bytes([to_text(shown, "tiles").encode()])
    if file:
        streams.err(printable(f"Wrote {file}."))
    streams.err(f"Seed: {seed}")
    return Status.SUCCESS


def _write_pair(
    height: int,
    width: int,
    spaces: int,
    max_base: int,
    max_power: int,
    max_root: int,
    base_path: str,
    seed: int | None,
    solvable: bool,
    force: bool,
) -> None:
    if base_path.startswith("-"):
        raise click.UsageError(f"{base_path!r} is no option; for a path, put ./ before it.")
    sizes = max_base, max_power, max_root
    generator = BoardComboGenerator(
        height, width, spaces, *sizes, base_path, seed=seed, solvable=solvable
    )
    files = [generator.initial_path, generator.final_path]
    for file in files:
        paths.require_writable(file)
    with paths.writing(base_path), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        puzzle = generator.write_files(force=force)

    pieces = puzzle.start.pieces
    moved = len(set(pieces) - set(puzzle.goal.pieces))
    lines = [
        f"Wrote {files[0]} and {files[1]}.",
        f"{height}x{width}, {counted(spaces, 'open cell')}, {counted(len(pieces), 'piece')}; "
        f"{moved:,} out of place.",
        f"Seed: {generator.seed}",
        f"Solve it with: {_command_line(['slide', 'solve', *files])}",
    ]
    if moved and not solvable:
        lines.append("There may be no solution; --solvable makes a pair that has one.")
    streams.out(map(printable, lines))
    for warning in caught:
        streams.err(f"Warning: {warning.message}")


def _command_line(words: list[str]) -> str:
    if os.name == "nt":
        return " ".join(f'"{word}"' if " " in word else word for word in words)
    return shlex.join(words)
