"""Laying out small boards at random."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from slide.model.board import Board
from slide.model.pieces import Cell, Piece, Shape
from slide.model.puzzle import Puzzle
from slide.testing._rules import Pieces, holes, may_stand, placed, reachable

Mirror = Callable[[Cell], Cell]
MAX_POSITIONS = 400


def cells_of(rows: Sequence[str], letter: str) -> list[Cell]:
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == letter]


def shapes(*drawings: str) -> list[Shape]:
    return [Shape.of(cells_of(drawing.split("/"), "x")) for drawing in drawings]


UNIT, WIDE, TALL = shapes("x", "xx", "x/x")
RECTANGLES = [UNIT, UNIT, UNIT, WIDE, WIDE, TALL, TALL, *shapes("xx/xx", "xxx", "x/x/x")]
BENT = shapes("xx/x.", "xx/.x", "x./xx", ".x/xx", ".x./xxx", "x.x/xxx", ".xx/xx.", ".x/.x/xx")
SPLIT = shapes("x.x", "x/./x", "x./.x", ".x/x.", "..x/x..")
WINDOWED = shapes("xxx/x.x/xxx", "xxxx/x..x/xxxx", "xxx/x.x/x.x/xxx", "xxxxx/x.x.x/xxxxx")
COMBS = shapes("xxxxx/x.x.x", "x.x.x/xxxxx", "xx/x./xx/x./xx", "x.x/x.x/xxx", "x.x/xxx/x.x")
PATCHY = shapes("x.x.x", "x.x/.x./x.x", "x.x/.../x.x", ".x./x.x/.x.", "x.x./.x.x", "xx.x/..../x.xx")
# These are so large, and need so many holes, that `laid_out` puts one down first.
RAGGED = WINDOWED + COMBS + PATCHY


def covering(cells: set[Cell], label: str | None) -> Piece:
    return Piece(*min(cells), Shape.of(cells), label, label is not None)


def laid_out(
    rng: Random,
    size: tuple[int, int],
    mirror: Mirror,
    *,
    palette: Sequence[Shape],
    labels: Sequence[str | None],
    wall_count: int,
    hole_count: int,
    axis_locked: bool,
    ragged: Sequence[Shape] = (),
) -> Board:
    """A crowded board whose walls and pieces are symmetric under `mirror`.

    It has one of the `ragged` shapes, if any fits, and mostly the holes that this needs for a step.
    """
    free = set(product(range(size[0]), range(size[1])))
    walls = set(rng.sample(sorted(free), min(wall_count, len(free) // 4)))
    walls |= set(map(mirror, walls))
    free -= walls
    pieces = []
    if options := [*_with_room(ragged, free, mirror)]:
        cells, ahead = rng.choice(options)
        pieces.append(covering(cells, rng.choice(labels)))
        kept = {cell for cell in sorted(ahead) if rng.random() < 0.9}
        free -= cells | kept | set(map(mirror, kept))
        hole_count //= 2
    for attempt in range(60):
        if len(free) <= hole_count:
            break
        shape = rng.choice(palette) if attempt < 30 else UNIT
        cells = set(Piece(*rng.choice(sorted(free)), shape).cells)
        image = set(map(mirror, cells))
        fits = cells <= free and len(free - cells - image) >= hole_count
        if fits and (cells == image or cells.isdisjoint(image)):
            label = rng.choice(labels)
            pieces.append(covering(cells, label))
            if image != cells:
                # Unlike labels make a board that only looks symmetric.
                pieces.append(covering(image, label if rng.random() < 0.8 else rng.choice(labels)))
            free -= cells | image
    return Board(*size, pieces, walls=walls, axis_locked=axis_locked)


def _with_room(
    palette: Sequence[Shape], free: set[Cell], mirror: Mirror
) -> Iterator[tuple[set[Cell], set[Cell]]]:
    """The cells of each symmetric piece that could take a step, and the cells ahead of it."""
    for shape, place in product(palette, sorted(free)):
        cells = set(Piece(*place, shape).cells)
        if cells <= free and cells == set(map(mirror, cells)):
            for down, right in (-1, 0), (1, 0), (0, -1), (0, 1):
                if (ahead := {(row + down, col + right) for row, col in cells} - cells) <= free:
                    yield cells, ahead


def walled_in(rng: Random, board: Board, mirror: Mirror) -> tuple[Board, list[Pieces]]:
    """The board, with cells walled up until it has few positions; and those positions."""
    while len(positions := reachable(board, MAX_POSITIONS)) == MAX_POSITIONS:
        cell = rng.randrange(board.height), rng.randrange(board.width)
        walls = {cell, mirror(cell)}
        kept = [piece for piece in board.pieces if walls.isdisjoint(piece.cells)]
        walls.update(c for piece in board.pieces if piece not in kept for c in piece.cells)
        rules: dict[str, Any] = {**board._rules, "walls": board.walls | walls}
        board = Board(board.height, board.width, kept, **rules)
    return board, positions


def shuffled(rng: Random, board: Board) -> Sequence[Piece]:
    """The board's pieces, lifted and put down at random: often out of reach."""
    for _ in range(20):
        free, pieces = holes(board, []), []
        for piece in sorted(board.pieces, key=lambda piece: -len(piece.cells)):
            options = [piece._replace(row=row, col=col) for row, col in sorted(free)]
            options = [it for it in options if free.issuperset(it.cells) and may_stand(board, it)]
            if not options:
                break
            pieces.append(rng.choice(options))
            free -= set(pieces[-1].cells)
        else:
            return pieces
    return board.pieces


def hardest_part(
    board: Board, goal: Sequence[Piece], positions: list[Pieces], mirror: Mirror
) -> list[Piece]:
    """The piece of the goal that is the last to come into place, and its mirror image."""
    waiting = list(goal)
    for pieces in positions:
        there = placed(board, pieces)
        waiting = [piece for piece in waiting if not placed(board, [piece]) <= there] or waiting[:1]
    marked = {image for piece in waiting[:1] for c in piece.cells for image in (c, mirror(c))}
    return [piece for piece in goal if not marked.isdisjoint(piece.cells)]


def described(puzzle: Puzzle) -> str:
    labels = [
        {(piece.row, piece.col): piece.label for piece in board.pieces if piece.label}
        for board in (puzzle.start, *puzzle.goals)
    ]
    start = puzzle.start
    text = f"{puzzle}\npartial={puzzle.partial} locked={start.axis_locked} labels={labels}"
    if rules := start._by_name.keywords():
        names = [{p[:2]: p.name for p in board.pieces} for board in (start, *puzzle.goals)]
        text += f"\nnames={names}\n" + " ".join(f"{key}={rule}" for key, rule in rules.items())
    return text
