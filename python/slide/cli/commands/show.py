"""`slide show`, and the board-file reader when it runs on its own."""

import os
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import click

from slide import library
from slide.cli import options, paths, pictures, streams, terminal
from slide.cli.running import Status
from slide.formats import LoadOptions, read_board
from slide.model.board import Board
from slide.model.kinds import Kind
from slide.model.moves import in_units
from slide.model.pack import Pack
from slide.model.pieces import shape_in_words
from slide.model.puzzle import Puzzle
from slide.render.style import Theme
from slide.render.terminal.boards import TextBoard
from slide.render.terminal.contact import contact_sheet
from slide.render.terminal.legend import WAYS, about_axes
from slide.render.terminal.screen import FAINT
from slide.render.tiles import are_tiles
from slide.support import collector
from slide.support.text import counted, wrapped

_MAX_KINDS_LISTED = 30
_MAX_NAMES_LISTED = 12


@click.command("show")
@options.puzzle
@options.output("Write to FILE: a .svg, .png or .gif, or text.")
@pictures.theme
@collector.paused()
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    output: str | None,
    theme: Theme | None,
) -> Status:
    """Check a board, a puzzle or a pack, and draw it.

    PUZZLE is a file, a bundled name, or the base path of a generated pair. A bundled pack,
    a folder or a file of many puzzles is drawn as a contact sheet.

    \b
    Examples:
      slide show klotski
      slide show klotski --output klotski.svg --theme dark
      slide show rush-hour-levels --output sheet.png
      slide show tray.txt --format corners
    """
    loaded = options.load_any(source, goal, reading)
    paths.refuse_to_overwrite_level(output, source, goal, reading)
    file = pictures.output_file(output, source, goal)
    if picture := pictures.requested(file, theme):
        pictures.write(picture, loaded, theme)
        return Status.SUCCESS
    if isinstance(loaded, Pack):
        return _show_pack(loaded, source, file)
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
    goals = puzzle.goals if puzzle else ()
    text_board = TextBoard(board, goals, screen, compact=screen.width is None)
    facts = _facts(board) + _kinds(board, text_board.called)
    for fact in (*about, *facts, *(_goal_facts(puzzle) if puzzle else ())):
        lines += screen.paragraph(fact)
    *drawing, _ = text_board.overview()
    return _write([*lines, "", *drawing], file)


def _show_pack(pack: Pack, source: str, file: str | None) -> Status:
    screen = terminal.screen(None if file else sys.stdout)
    *lines, _ = contact_sheet(pack, screen)
    # A pipe has no name, and cannot be read again.
    if screen.width is not None and pack.name:
        word = shlex.quote(source)
        hints = f"Try `slide play {word}`,", f"or `slide show {word}#1`."
        hint = wrapped(map(screen.safe, hints), screen.width)
        lines += ["", *(screen.styled(line, FAINT) for line in hint)]
    return _write(lines, file)


def _write(lines: list[str], file: str | None) -> Status:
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
    start, goals = puzzle.start, puzzle.goals
    extent = "partial" if puzzle.partial else "full"
    *fewer, most = sorted({len(goal.pieces) for goal in goals})
    size = (f"{fewer[0]:,} to " if fewer else "") + counted(most, "piece")
    several = f"Goals: {len(goals):,}, each" if goals[1:] else "Goal:"
    facts = [f"{several} {extent}, with {size}"]
    kinds = Counter(map(start._kind_of, start.pieces))
    if any(kinds[start._kind_of(piece)] > 1 for goal in goals for piece in goal.pieces):
        facts.append("Any piece of the same kind may fill a place of the goal.")
    return facts


def _facts(board: Board) -> list[str]:
    doors = board._by_name.door_cells
    covered = sum(len(piece.shape.cells) for piece in board.pieces)
    vacant = doors.difference(*(p.cells for p in board.pieces if p.name in board.doors))
    closed = covered + len(board.walls) + len(vacant)
    facts = [
        f"Size: {counted(board.height, 'row')} by {counted(board.width, 'column')}",
        f"Open cells: {board.height * board.width - closed:,}",
    ]
    if board.walls:
        facts.append(f"Walls: {len(board.walls):,}")
    if doors:
        facts.append(f"Doors: {counted(len(doors), 'cell')}")
    return facts + about_axes(board)


def _kinds(board: Board, called: Callable[[str], str]) -> list[str]:
    kinds: dict[Kind, list[str | None]] = defaultdict(list)
    for piece in board.pieces:
        kinds[board._kind_of(piece)].append(piece.name)
    if len(kinds) == len(board.pieces) and are_tiles(board):
        return [f"Tiles: {len(kinds):,}, each distinct"]
    facts = [f"Pieces: {len(board.pieces):,}, of {counted(len(kinds), 'kind')}"]
    commonest = sorted(kinds, key=lambda kind: -len(kinds[kind]))[:_MAX_KINDS_LISTED]
    for kind in sorted(commonest, key=lambda kind: (kind.shape.height, kind.shape.width)):
        names = [name for name in kinds[kind] if name]
        traits = [shape_in_words(kind.shape)]
        if kind.label:
            traits.append(f"labelled {called(kind.label)}")
        if kind.group:
            traits.append("in a group")
        if kind.doors:
            traits.append("with a door")
        if lock := next(filter(None, map(board.locks.get, names)), None):
            traits.append(f"sliding only {WAYS[lock]}")
        facts.append(f"{len(kinds[kind]):8,} of {', '.join(traits)}")
        if names and len(kinds[kind]) <= _MAX_NAMES_LISTED and not kind.label:
            between = ", " if any(" " in name.strip() for name in names) else " "
            facts[-1] += f": {between.join(map(called, names))}"
    if len(kinds) > len(commonest):
        facts.append(f"{'':8} and {counted(len(kinds) - len(commonest), 'other kind')}")
    return facts
