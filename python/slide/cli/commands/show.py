"""`slide show`, and the board-file reader when it runs on its own."""

import os
import sys
from collections import Counter
from collections.abc import Sequence

import click

from slide import library
from slide.cli import options, paths, pictures, streams, terminal
from slide.cli.running import Status
from slide.formats import LoadOptions, read_board
from slide.model.board import Board
from slide.model.kinds import Kind
from slide.model.moves import in_units
from slide.model.pieces import shape_in_words
from slide.model.puzzle import Puzzle
from slide.render.style import Theme
from slide.render.terminal.boards import TextBoard
from slide.support.text import counted, shortened

_MAX_KINDS_LISTED = 30
_MAX_NAMES_LISTED = 12


@click.command("show")
@options.puzzle
@options.output("Write to FILE: a .svg, .png or .gif, or text.")
@pictures.theme
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    output: str | None,
    theme: Theme | None,
) -> Status:
    """Check a board or a puzzle, and draw it.

    PUZZLE is a file, a bundled name, or the base path of a generated pair.

    \b
    Examples:
      slide show klotski
      slide show klotski --output klotski.svg --theme dark
      slide show tray.txt --format corners
    """
    loaded = options.load_puzzle_or_board(source, goal, reading)
    file = paths.output_file(output, source, goal)
    if picture := pictures.requested(file, theme):
        pictures.write(picture, loaded, theme)
        return Status.SUCCESS
    if isinstance(loaded, Board):
        return _show(loaded, file=file)
    # Another goal or other rules would change the lengths.
    as_bundled = goal is None and not any(reading.values())
    return _show(loaded.start, loaded, _about(source) if as_bundled else (), file)


@click.command()
@click.argument("file", type=options.PUZZLE)
def board_file_command(file: str) -> Status:
    """Check a file of `height width`, then `row col height width` lines, and draw it."""
    return _show(read_board(file))


def _show(
    board: Board, puzzle: Puzzle | None = None, about: Sequence[str] = (), file: str | None = None
) -> Status:
    screen = terminal.screen(None if file else sys.stdout)
    lines = screen.heading(puzzle.name) if puzzle and puzzle.name else []
    for fact in (*about, *_facts(board), *(_goal_facts(puzzle) if puzzle else ())):
        lines += screen.paragraph(fact)
    text_board = TextBoard(board, puzzle and puzzle.goal, screen, compact=screen.width is None)
    *drawing, _ = text_board.overview()
    lines += ["", *drawing]
    if file:
        paths.write(file, (f"{line}\n" for line in lines))
    else:
        streams.out(lines)
    return Status.SUCCESS


def _about(name: str) -> list[str]:
    """What the library knows, unless the name is that of a user's file."""
    if os.path.exists(name) or os.path.exists(f"{name}Initial") or not library.find(name):
        return []
    entry = library.entry(name)
    facts = [f"Title: {entry.title}", f"Source: {entry.source}"]
    if lengths := [in_units(count, metric) for metric, count in entry.shortest.items()]:
        facts.append(f"Shortest, each in its own metric: {', '.join(reversed(lengths))}")
    return facts if entry.solvable else [*facts, "It has no solution."]


def _goal_facts(puzzle: Puzzle) -> list[str]:
    pieces, wanted = puzzle.start.pieces, puzzle.goal.pieces
    extent = "partial" if puzzle.partial else "full"
    facts = [f"Goal: {extent}, with {counted(len(wanted), 'piece')}"]
    kinds = Counter(map(puzzle.start._kind_of, pieces))
    if any(kinds[puzzle.start._kind_of(piece)] > 1 for piece in wanted):
        facts.append("Any piece of the same kind may fill a place of the goal.")
    return facts


def _facts(board: Board) -> list[str]:
    kind_of = board._kind_of
    kinds = Counter(map(kind_of, board.pieces))
    covered = sum(len(kind.shape.cells) * count for kind, count in kinds.items())
    facts = [
        f"Size: {counted(board.height, 'row')} by {counted(board.width, 'column')}",
        f"Open cells: {board.height * board.width - covered - len(board.walls):,}",
    ]
    if board.walls:
        facts.append(f"Walls: {len(board.walls):,}")
    if board.axis_locked:
        facts.append("Wide pieces slide only sideways, and tall ones only up and down.")
    facts.append(f"Pieces: {len(board.pieces):,}, of {counted(len(kinds), 'kind')}")
    commonest = kinds.most_common(_MAX_KINDS_LISTED)
    commonest.sort(key=lambda entry: (entry[0].shape.height, entry[0].shape.width))
    for kind, count in commonest:
        facts.append(f"{count:8,} of {_kind_name(kind)}")
        if count <= _MAX_NAMES_LISTED and kind.label is None:
            names = [shortened(p.name) for p in board.pieces if p.name and kind_of(p) == kind]
            facts[-1] += f": {' '.join(names)}" if names else ""
    if len(kinds) > len(commonest):
        facts.append(f"{'':8} and {counted(len(kinds) - len(commonest), 'other kind')}")
    return facts


def _kind_name(kind: Kind) -> str:
    name = shape_in_words(kind.shape)
    return name if kind.label is None else f"{name}, labelled {kind.label}"
