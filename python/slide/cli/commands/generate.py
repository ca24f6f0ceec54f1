"""`slide generate`."""

import os
import re
import shlex
import warnings
from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import Any

import click

from slide.cli import options, paths, pictures, streams, tiles
from slide.cli.case_output import write_cases
from slide.cli.running import Failure, Status
from slide.formats.writing import to_text
from slide.generator.answers import kept_solution
from slide.generator.boards import Recipe
from slide.generator.tiles import Tiles, chosen_seed
from slide.model.packed import as_lines
from slide.model.tiles import TILE_ORDERS, TileOrder
from slide.support import collector
from slide.support.files import is_stream, write_together
from slide.support.text import counted, listed, printable, shortened
from slide.utility.board_combo_generator import BoardComboGenerator
from slide.utility.cases import MOST_CASES, CaseLines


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


def _share(text: str) -> Fraction:
    number = re.fullmatch(r"(?a)\s*(\d{1,9}/0*[1-9]\d{0,9}|\d{0,9}\.?\d{1,30})\s*(%?)\s*", text)
    if number is None or (share := Fraction(number[1]) / (100 if number[2] else 1)) > 1:
        raise click.BadParameter(f"{shortened(text)!r} is no share from 0 to 1, such as 0.5 or 50%")
    return share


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
@click.option(
    "--count",
    type=click.IntRange(1, MOST_CASES),
    metavar="N",
    help="Write N cases as lines of JSON, to the file BASE_PATH. - is standard output.",
)
@click.option(
    "--solvable-share",
    "share",
    type=_share,
    metavar="SHARE",
    help="Exactly this share of the cases has a solution, such as 0.5 or 50%.",
)
@click.option(
    "--keep-solution",
    is_flag=True,
    help="Scramble, and keep the moves: in each case, or in a file beside the boards.",
)
@tiles.option("In place of the arguments: make numbered tiles that have a solution.")
@click.option(
    "--tile-order", type=click.Choice(TILE_ORDERS), help="The tiles' goal.  [default: blank-last]"
)
@click.option("--scramble", type=int, metavar="N", help="Easy tiles: N random steps from the goal.")
@click.option("--unsolvable", is_flag=True, help="Tiles, or all the cases, have no solution.")
@options.output(
    "Write the tiles to FILE, or draw them in a .svg, .png or .gif.  [default: standard output]"
)
@collector.paused()
def command(
    base_path: str | None,
    seed: int | None,
    solvable: bool,
    force: bool,
    count: int | None,
    share: Fraction | None,
    keep_solution: bool,
    size: tuple[int, int] | None,
    tile_order: TileOrder | None,
    scramble: int | None,
    unsolvable: bool,
    output: str | None,
    **numbers: int,
) -> Status:
    """Write a random board and a rearrangement of it, numbered tiles, or many cases.

    The files are BASE_PATH + Initial and BASE_PATH + Final, each with SPACES open cells. A piece's
    height and width are each floor(b^(p/r)), with b, p and r uniform from 1 to MAX_BASE, MAX_POWER
    and MAX_ROOT. With --tiles there are no arguments, and the puzzle is printed. With --count there
    is one file of cases, which `slide grade` and `slide batch` read.

    \b
    Examples:
      slide generate 5 4 3 1 1 1 tiles             seventeen 1x1 pieces
      slide generate 20 20 80 5 1 1 mixed          sides of 1 to 5
      slide generate 9 9 9 2 1 4 easy --solvable   sides of 1 or 2, mostly 1
      slide generate --tiles 4x4 | slide solve -   a random 15-puzzle
      slide generate --tiles 3x3 --scramble 10     at most ten steps to solve
      slide generate 5 4 3 5 1 1 cases.jsonl --count 100 --solvable-share 50%
    """
    if solvable and unsolvable:
        raise click.UsageError("Give --solvable or --unsolvable, not both.")
    if share is not None and (solvable or unsolvable or count is None):
        raise click.UsageError(
            "--solvable-share needs --count, and takes the place of --solvable and --unsolvable."
        )
    if keep_solution and unsolvable:
        raise click.UsageError("With --unsolvable there is no solution to keep.")
    source: Recipe | Tiles
    if size is not None:
        source = Tiles(*size, tile_order or "blank-last", scramble)
    elif (unsolvable and count is None) or (tile_order, scramble, output) != (None, None, None):
        raise click.UsageError("--tile-order, --scramble, --unsolvable and --output need --tiles.")
    else:
        source, output = Recipe(**numbers), base_path
        if output and output.startswith("-") and (count is None or output != "-"):
            raise click.UsageError(f"{output!r} is no option; for a path, put ./ before it.")

    if count is not None:
        share = Fraction(solvable) if solvable or unsolvable else share
        cases = CaseLines(source, count, share, keep_solution, seed)
        paths.refuse_picture(output, "a file of cases")
        file = _new(paths.output_file(output, "", None), force)
        write_cases(cases, file, has_share=share is not None)
    elif isinstance(source, Tiles):
        _write_tiles(source, output, chosen_seed(seed), not unsolvable, keep_solution, force)
    else:
        generator = BoardComboGenerator(
            *source, base_path or "", seed=seed, solvable=solvable, keep_solution=keep_solution
        )
        _write_pair(generator, source, solvable or keep_solution, force)
    return Status.SUCCESS


def _new(file: str | None, force: bool) -> str | None:
    if file is not None and os.path.isfile(file) and not force:
        raise Failure(Status.BAD_INPUT, f"{file} exists already; --force replaces it")
    return file


def _write_tiles(
    source: Tiles, output: str | None, seed: int, solvable: bool, keep_solution: bool, force: bool
) -> None:
    file = _new(pictures.output_file(output, "", None), force)
    picture = pictures.requested(file, None)
    if keep_solution and (file is None or picture or is_stream(file)):
        raise click.UsageError("--keep-solution needs --count, or a text file as --output.")
    trail: list[int] = []
    puzzle = source.puzzle(source.position(solvable, Random(seed), trail))
    # The usual order goes without saying.
    shown = puzzle.start if source.order == "blank-last" else puzzle
    files: dict[str, Iterable[str | bytes]] = {}
    if picture:
        pictures.write(picture, puzzle, None)
    elif file:
        files[file] = [to_text(shown, "tiles")]
        if keep_solution and (
            beside := _new(paths.output_file(f"{file}.solution", "", None), force)
        ):
            walk = source.walk_back(puzzle, trail) if trail else None
            files[beside] = as_lines(kept_solution(puzzle, walk))
        with paths.writing(file):
            write_together(files)
    else:
        streams.out_bytes([to_text(shown, "tiles").encode()])
    if file:
        streams.err(printable(f"Wrote {listed(files or [file])}."))
    streams.err(f"Seed: {seed}")


def _write_pair(
    generator: BoardComboGenerator, recipe: Recipe, solvable: bool, force: bool
) -> None:
    boards, solution = [generator.initial_path, generator.final_path], generator.solution_path
    base_path = generator.initial_path.removesuffix("Initial")
    files = [*boards, solution] if solution else boards
    for file in files:
        paths.require_writable(file)
    with paths.writing(base_path), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        puzzle = generator.write_files(force=force)

    pieces = puzzle.start.pieces
    moved = len(set(pieces) - set(puzzle.goal.pieces))
    lines = [
        f"Wrote {listed(files)}.",
        f"{recipe.height}x{recipe.width}, {counted(recipe.spaces, 'open cell')}, "
        f"{counted(len(pieces), 'piece')}; {moved:,} out of place.",
        f"Seed: {generator.seed}",
        f"Solve it with: {_command_line(['slide', 'solve', *boards])}",
    ]
    if solution:
        check = ["slide", "check", *boards, "--solution", solution]
        lines.append(f"Check the solution with: {_command_line(check)}")
    if moved and not solvable:
        lines.append("There may be no solution; --solvable makes a pair that has one.")
    streams.out(map(printable, lines))
    for warning in caught:
        streams.err(f"Warning: {warning.message}")
    if not solution and os.path.isfile(stale := f"{base_path}Solution"):
        streams.err(printable(f"Warning: {stale} is from an earlier run, and was left as it is."))


def _command_line(words: list[str]) -> str:
    if os.name == "nt":
        return " ".join(f'"{word}"' if " " in word else word for word in words)
    return shlex.join(words)
