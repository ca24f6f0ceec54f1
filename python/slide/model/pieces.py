"""Shapes, and pieces that stand somewhere."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import compress
from typing import Any, NamedTuple, final

from slide.errors import InvalidPuzzle
from slide.support.frozen import Frozen
from slide.support.text import quoted

MAX_SIDE = 256
# Python refuses to print a far longer number, so no message could name it.
_MAX_BITS = 2048
Cell = tuple[int, int]


def whole_number(value: Any, what: str) -> int:
    """Accept any integer type, such as NumPy's, but no bool, float or string."""
    if not isinstance(value, bool):
        try:
            number = operator.index(value)
        except TypeError:
            pass
        else:
            if number.bit_length() > _MAX_BITS:
                raise InvalidPuzzle(f"{what} has hundreds of digits")
            return number
    raise InvalidPuzzle(f"{what} must be a whole number, not {quoted(value)}")


def side_length(value: object, what: str) -> int:
    side = whole_number(value, what)
    if not 1 <= side <= MAX_SIDE:
        raise InvalidPuzzle(f"{what} is {side}, but a side is at least 1 and at most {MAX_SIDE}")
    return side


def cell_set(cells: Iterable[Cell], what: str) -> frozenset[Cell]:
    try:
        pairs = [(row, col) for row, col in cells]
    except (TypeError, ValueError):
        raise InvalidPuzzle(f"{what} must be (row, col) pairs") from None
    return frozenset((whole_number(r, "a row"), whole_number(c, "a column")) for r, c in pairs)


@final
class Shape(Frozen):
    """The cells of a piece. Make one with `Shape.rectangle` or `Shape.of`."""

    height: int
    width: int
    is_rectangle: bool
    # The column of the bounding box, relative to the place: negative for a shape like a J.
    _left: int
    # The rows that have cells, and a bit mask for each, with the box's first column as bit 0.
    _rows: bytes
    _masks: tuple[int, ...]
    _hash: int

    def __init__(self, rows: tuple[int, ...], /) -> None:
        self._fill(bytes(compress(range(len(rows)), rows)), tuple(filter(None, rows)))

    def _fill(self, rows: bytes, masks: tuple[int, ...]) -> Shape:
        height, width = rows[-1] + 1, max(masks).bit_length()
        # Not through __dict__, which would be three times as large. A board may have 32,768 shapes.
        put = partial(object.__setattr__, self)
        put("height", height)
        put("width", width)
        put("is_rectangle", masks.count((1 << width) - 1) == height)
        put("_left", 1 - (masks[0] & -masks[0]).bit_length())
        put("_rows", rows)
        put("_masks", masks)
        put("_hash", hash((rows, masks)))
        return self

    @staticmethod
    def rectangle(height: int, width: int) -> Shape:
        """A block of `height` rows by `width` columns, each from 1 to 256."""
        if type(height) is not int or type(width) is not int:
            height = whole_number(height, "a piece's height")
            width = whole_number(width, "a piece's width")
        return _rectangle(height, width)

    @staticmethod
    def of(cells: Iterable[Cell]) -> Shape:
        """The shape of these cells, wherever they lie. They need not touch."""
        body = cell_set(cells, "the cells of a shape")
        if not body:
            raise InvalidPuzzle("a shape needs at least one cell")
        return shape_of(sorted(body))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells in reading order, relative to the first."""
        cells = []
        for row, mask in zip(self._rows, self._masks, strict=True):
            while mask:
                lowest = mask & -mask
                cells.append((row, lowest.bit_length() - 1 + self._left))
                mask ^= lowest
        return tuple(cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shape):
            return NotImplemented
        return self._masks == other._masks and self._rows == other._rows

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        masks = dict(zip(self._rows, self._masks, strict=True))
        return Shape, (tuple(masks.get(row, 0) for row in range(self.height)),)

    def __repr__(self) -> str:
        if self.is_rectangle:
            return f"Shape.rectangle({self.height}, {self.width})"
        return f"Shape.of({list(self.cells)})"


def shape_of(cells: Sequence[Cell]) -> Shape:
    """As `Shape.of`, for cells that are known to be pairs of ints, in reading order."""
    cols = [col for _, col in cells]
    top, left = cells[0][0], min(cols)
    side_length(max(cols) - left + 1, "a piece's width")
    side_length(cells[-1][0] - top + 1, "a piece's height")
    masks: dict[int, int] = {}
    for row, col in cells:
        masks[row - top] = masks.get(row - top, 0) | 1 << (col - left)
    return object.__new__(Shape)._fill(bytes(masks), tuple(masks.values()))


@lru_cache(maxsize=4096)
def _rectangle(height: int, width: int) -> Shape:
    side_length(height, "a piece's height")
    side_length(width, "a piece's width")
    return Shape(((1 << width) - 1,) * height)


class ProducerPiece(NamedTuple):
    """A rectangular piece, by its upper-left corner and its size."""

    row: int
    col: int
    height: int
    width: int


class Piece(NamedTuple):
    """A piece of any shape, at its place: its first cell in reading order.

    `name` is only for display, unless `distinct` makes it a label that sets the piece apart.
    """

    row: int
    col: int
    shape: Shape
    name: str | None = None
    distinct: bool = False

    @property
    def height(self) -> int:
        """How many rows the piece spans."""
        return self.shape.height

    @property
    def width(self) -> int:
        """How many columns the piece spans."""
        return self.shape.width

    @property
    def label(self) -> str | None:
        """The name, if it sets the piece apart from others of its shape."""
        return self.name if self.distinct else None

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells of the board that the piece covers."""
        top, left = self.row, self.col
        return tuple([(top + row, left + col) for row, col in self.shape.cells])


def shape_in_words(shape: Shape) -> str:
    box = f"{shape.height}x{shape.width}"
    return box if shape.is_rectangle else f"{len(shape.cells)} cells within {box}"
