"""One puzzle's board and pieces as the parts of a scene, at one size."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import cycle
from math import ceil

from slide.model.board import Board
from slide.model.pieces import Piece, Shape
from slide.render import style
from slide.render.emblems import EMBLEMS
from slide.render.names import short_names
from slide.render.paths import box, line, outline, perimeter, sides, stripes
from slide.render.scene import Body, Mark, Paint, PlacedEmblem, PlacedSprite, Sprite, Text
from slide.render.style import PROPORTIONS, RED, TILE, Exit, Hue, Palette
from slide.support.text import columns, printable

# In pixels. On smaller cells, a piece without room for a name is a plain block of colour.
_SMALLEST_DETAILED_CELL = 14
_SMALLEST_NAMED_PATCH = 28
_SMALLEST_LETTER = 9
_THINNEST_FRAME = 9
# What a name needs for each of its columns, at the smallest size that is easily read.
_NAME_COLUMN = 8
_NARROWEST_NAME = 5
_WIDEST_NAME_IN_A_CORNER = 2
# What a tile's number needs for each digit, with its share of the margin.
_DIGIT = 6.5
_MAX_DIGITS = 5
_MAX_GOALS_MARKED = 16
# That of the largest rectangle.
_LONGEST_ROUNDED_OUTLINE = 1024
_OUTWARDS = {"top": -1j, "bottom": 1j, "left": -1 + 0j, "right": 1 + 0j}


class Painter:
    """Draws boards of `size` pixels, frame included, wherever their `corner` is put."""

    def __init__(self, start: Board, goals: Sequence[Board], palette: Palette, cell: int) -> None:
        self.start, self.goals, self.palette, self.cell = start, goals, palette, cell
        self.exit = style.exit_of(*goals)
        self._detailed = cell >= _SMALLEST_DETAILED_CELL
        self._styles = style.piece_styles(start, *goals)
        self._frame, self._rim = _frame_and_rim(cell)
        if start.doors:
            # Floor between the frame and the outer walls would look like another way out.
            self._frame = self._rim
        self._depth = round(PROPORTIONS.depth * cell) if self._detailed else 0
        self.size = board_size(start, cell)
        self._sprite = cache(self._make_sprite)
        self._body = cache(self._make_body)
        self._patch = cache(style.emblem_patch)
        self._dashes = cache(self._make_dashes)
        self._walls = self._build_walls()
        self._doors = list(self._build_doors())

    def point(self, corner: complex, row: float, col: float) -> complex:
        return corner + complex(self._rim + col * self.cell, self._rim + row * self.cell)

    def pieces(self, corner: complex, pieces: Iterable[Piece]) -> list[PlacedSprite]:
        return [
            PlacedSprite(self._sprite(shape, name, distinct), self.point(corner, row, col))
            for row, col, shape, name, distinct in pieces
        ]

    def walls(self, corner: complex) -> list[PlacedSprite]:
        return [PlacedSprite(sprite, corner + at) for sprite, at in self._walls]

    def background(self, corner: complex, goals: Sequence[Board]) -> Iterator[Mark]:
        """The frame and the floor, with the exit, the doors and the places of partial goals."""
        palette, frame = self.palette, self._frame * (1 + 1j)
        radius = max(PROPORTIONS.frame_radius * self.cell, self._frame)
        yield Paint(box(corner + self._depth * 1j, self.size, radius), palette.frame_edge)
        yield Paint(box(corner, self.size, radius), palette.frame)
        yield Paint(box(corner + frame, self.size - 2 * frame, radius - self._frame), palette.floor)
        if self.exit:
            yield from self._exit_gap(corner, self.exit)
        if self._detailed:
            yield Paint(self._dots, palette.dot, 2 * PROPORTIONS.dot * self.cell, at=corner)
        yield from (paint._replace(at=corner) for paint in self._doors)
        for piece in self._places_to_mark(goals):
            hue = self._styles[self.start._kind_of(piece)].hue
            yield self.dashed_outline(
                corner, piece, palette.goal if hue == RED else palette.hues[hue].face
            )

    def dashed_outline(self, corner: complex, piece: Piece, color: str) -> Paint:
        """A dashed outline, which a piece that stands there hides."""
        stroke = max(1, PROPORTIONS.line * self.cell)
        path = self._dashes(piece.shape, PROPORTIONS.gap * self.cell + stroke)
        return Paint(path, color, stroke, True, self.point(corner, piece.row, piece.col))

    def _make_dashes(self, shape: Shape, gap: float) -> str:
        if perimeter(shape) > _LONGEST_ROUNDED_OUTLINE:
            return sides(shape, self.cell, gap)
        return outline(shape, self.cell, gap, PROPORTIONS.radius * self.cell)

    @cached_property
    def _dots(self) -> str:
        rows, cols = range(self.start.height), range(self.start.width)
        centres = (self.point(0, row + 0.5, col + 0.5) for row in rows for col in cols)
        return "".join(line(centre, centre) for centre in centres)

    def _places_to_mark(self, goals: Sequence[Board]) -> list[Piece]:
        """Several goals are marked if each is one place and none overlap, so that each is clear."""
        if sum(len(goal.pieces) for goal in goals) > _MAX_GOALS_MARKED:
            return []
        wanted = [piece for goal in goals for piece in goal.pieces]
        if len(goals) == 1:
            return wanted if len(wanted) == 1 or len(wanted) < len(self.start.pieces) else []
        cells = [cell for piece in wanted for cell in piece.cells]
        return wanted if len(wanted) == len(goals) and len(cells) == len(set(cells)) else []

    def _build_doors(self) -> Iterator[Paint]:
        doors = style.doors_of(self._styles)
        painted = [([self.palette.hues[hue].face for hue in hues], cells) for hues, cells in doors]
        # A goal that is drawn alone may lack a door's owner.
        if rest := self.start._by_name.door_cells.difference(*(door.cells for door in doors)):
            painted.append(([self.palette.muted], sorted(rest)))
        for colors, cells in painted:
            corners = [self.point(0, *cell) for cell in cells]
            for stripe, color in zip(stripes(self.cell, PROPORTIONS.stripe), cycle(colors)):
                path = "".join(line(*(at + point for point in stripe)) + "Z" for at in corners)
                yield Paint(path, color)

    def _exit_gap(self, corner: complex, opening: Exit) -> Iterator[Paint]:
        out, frame = _OUTWARDS[opening.side], self._frame
        along = 1 if out.imag else 1j
        far = complex(self.size.real * (out == 1), self.size.imag * (out == 1j))
        # The gap stays clear of the frame's corners.
        post = self._rim + 0.2 * self.cell
        first = max(post, self._rim + opening.first * self.cell)
        last = min(
            (self.size / along).real - post,
            self._rim + (opening.first + opening.length) * self.cell,
        )
        centre = far - out * frame / 2 + along * (first + last) / 2
        half = along * max(last - first, frame) / 2
        inner = centre - out * (frame / 2 + 1)
        outer = centre + out * (frame / 2 + self._depth * (out == 1j))
        gap = line(inner - half, inner + half, outer + half, outer - half) + "Z"
        yield Paint(gap, self.palette.floor, at=corner)
        middle, wing = (inner + outer) / 2, frame * 0.36
        count = 3 if abs(half) > 2.5 * frame else 1
        tips = (middle + along * (turn - count // 2) * frame * 1.5 for turn in range(count))
        chevrons = "".join(_chevron(tip, out, wing) for tip in tips)
        yield Paint(chevrons, self.palette.goal, max(1.5, frame * 0.18), at=corner)

    def _build_walls(self) -> list[PlacedSprite]:
        if not (walls := self.start.walls):
            return []
        radius = PROPORTIONS.gap * self.cell * self._detailed
        colors = self.palette.wall, self.palette.frame_edge
        body = Body(Shape.of(walls), self.cell, *colors, 0, radius, self._depth)
        if self._frame == self._rim:
            # They join the frame, with no seam.
            body = body._replace(radius=0, depth=0)
        return [PlacedSprite(Sprite(body), self.point(0, *min(walls)))]

    @cached_property
    def _short_names(self) -> dict[str, str]:
        room = {}
        for board in (*self.goals, self.start):
            for _, _, shape, name, _ in board.pieces:
                if name and len(name) > 1:
                    width = self._patch(shape).width * self.cell
                    room[name] = max(_NARROWEST_NAME, width // _NAME_COLUMN)
        return short_names(room, "…")

    @cached_property
    def _shows_numbers(self) -> bool:
        return self.cell >= cell_for_numbers(self.start)

    def _make_body(self, shape: Shape, hue: Hue) -> Sprite:
        """With no marks, so that tens of thousands of small pieces can share it."""
        body = Body(shape, self.cell, hue.face, hue.edge, 0.5, 0, 0)
        if self._detailed:
            gap, radius = max(1, PROPORTIONS.gap * self.cell), PROPORTIONS.radius * self.cell
            body = body._replace(gap=gap, radius=radius, depth=self._depth)
        return Sprite(body)

    def _make_sprite(self, shape: Shape, name: str | None, distinct: bool) -> Sprite:
        kind = self.start._kind_of(Piece(0, 0, shape, name, distinct))
        piece_style = self._styles[kind]
        hue, cell = self.palette.hues[piece_style.hue], self.cell
        plain, patch = self._body(shape, hue), self._patch(shape)
        roomy = min(patch.height, patch.width) * cell >= _SMALLEST_NAMED_PATCH
        if not (self._detailed or roomy):
            return plain
        if piece_style.emblem == TILE and not self._shows_numbers:
            return plain

        body = plain.body
        text = printable(self._short_names.get(name, name)) if name else ""
        if piece_style.emblem == TILE:
            middle, room = complex(cell, cell - self._depth) / 2, PROPORTIONS.number_room * cell
            font_size = max(PROPORTIONS.number * cell, _SMALLEST_LETTER)
            return Sprite(body, patch, (Text(text, middle, font_size, hue.dark, room, "middle"),))
        # A label takes the emblem's place, except on a large red piece, which has room for both.
        has_badge = kind.label and not (piece_style.hue == RED and roomy and patch[2:] != (1, 1))
        letter, inset = max(PROPORTIONS.letter * cell, _SMALLEST_LETTER), max(0.11 * cell, 3)
        corner = complex(patch.col, patch.row) * cell
        size = complex(patch.width, patch.height) * cell - self._depth * 1j
        centre = corner + size / 2
        if roomy and not has_badge and len(name or "") > _WIDEST_NAME_IN_A_CORNER:
            # The name takes a line of its own.
            centre, size = centre + letter * 0.5j, size - letter * 1j
        marks: list[Mark] = []
        if kind.is_locked and self._detailed:
            along = 1 if kind.horizontal else 1j
            reach = (size / along).real / 2 - 0.17 * cell
            arrows = (_chevron(centre + out * reach, out, 0.11 * cell) for out in (along, -along))
            marks.append(Paint("".join(arrows), hue.light, 0.05 * cell))
            size -= along * 0.3 * cell
        if has_badge:
            return Sprite(body, patch, (*marks, *_badge(text, hue, centre, size)))
        marks.append(_placed_emblem(piece_style.emblem, hue, centre, size))
        if text and roomy:
            at = corner + complex(inset, inset + 0.35 * letter)
            marks.append(Text(text, at, letter, hue.dark, patch.width * cell - 2 * inset))
        return Sprite(body, patch, tuple(marks))


def board_size(board: Board, cell: int) -> complex:
    """In pixels, with the frame."""
    return complex(board.width, board.height) * cell + _frame_and_rim(cell)[1] * (2 + 2j)


def _frame_and_rim(cell: int) -> tuple[int, int]:
    frame = max(_THINNEST_FRAME, round(PROPORTIONS.frame * cell))
    return frame, frame + max(1, round(PROPORTIONS.padding * cell))


def cell_for_numbers(tiles: Board) -> int:
    """The smallest cell on which the number of every tile can be read."""
    digits = min(_MAX_DIGITS, max(columns(tile.name or "") for tile in tiles.pieces))
    return max(_SMALLEST_DETAILED_CELL, ceil(digits * _DIGIT))


def _placed_emblem(name: str, hue: Hue, centre: complex, room: complex) -> PlacedEmblem:
    emblem = EMBLEMS[name]
    scale = PROPORTIONS.emblem * min(room.real / emblem.width, room.imag / emblem.height)
    return PlacedEmblem(name, hue, centre - complex(emblem.width, emblem.height) * scale / 2, scale)


def _badge(text: str, hue: Hue, centre: complex, room: complex) -> tuple[Paint, Text]:
    height = 0.68 * min(room.real, room.imag)
    letter = 0.6 * height
    width = min(max(height, 0.62 * letter * (columns(text) + 0.6)), 0.8 * room.real)
    size = complex(width, height)
    return (
        Paint(box(centre - size / 2, size, height / 2 - 0.01), hue.light),
        Text(text, centre, letter, hue.dark, width - 0.2 * letter, "middle"),
    )


def _chevron(centre: complex, out: complex, wing: float) -> str:
    back = centre - out * wing * 0.4
    return line(back + out * 1j * wing, centre + out * wing * 0.4, back - out * 1j * wing)
