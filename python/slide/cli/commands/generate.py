"""`slide generate`."""

import os
import shlex
import warnings

import click

from slide.cli import paths, streams
from slide.cli.running import Status
from slide.support.text import counted, printable
from slide.utility.board_combo_generator import BoardComboGenerator


# Unknown options pass as arguments, so that -3 is refused as a number and not as an option.
@click.command("generate", context_settings={"ignore_unknown_options": True})
@click.argument("height", type=int)
@click.argument("width", type=int)
@click.argument("spaces", type=int)
@click.argument("max_base", type=int)
@click.argument("max_power", type=int)
@click.argument("max_root", type=int)
@click.argument("base_path")
@click.option("--seed", type=int, metavar="N", help="Repeat the run that printed this seed.")
@click.option("--solvable", is_flag=True, help="Make the final board by legal moves.")
@click.option("--force", is_flag=True, help="Replace the files if they exist.")
def command(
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
) -> Status:
    """Write a random board and a rearrangement of it.

    The files are BASE_PATH + Initial and BASE_PATH + Final, each with SPACES open cells. A piece's
    height and width are each floor(b^(p/r)), with b, p and r uniform from 1 to MAX_BASE, MAX_POWER
    and MAX_ROOT.

    \b
    Examples:
      slide generate 5 4 3 1 1 1 tiles             seventeen 1x1 pieces
      slide generate 20 20 80 5 1 1 mixed          sides of 1 to 5
      slide generate 9 9 9 2 1 4 easy --solvable   sides of 1 or 2, mostly 1
    """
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
    return Status.SUCCESS


def _command_line(words: list[str]) -> str:
    if os.name == "nt":
        return " ".join(f'"{word}"' if " " in word else word for word in words)
    return shlex.join(words)
