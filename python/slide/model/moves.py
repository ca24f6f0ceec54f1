"""Slides, and how they are counted."""

import operator
import struct
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any, Literal, NamedTuple

from slide.model.pieces import MAX_SIDE
from slide.support import budget
from slide.support.text import counted, quoted

Metric = Literal["steps", "straight", "moves"]
METRICS: tuple[Metric, ...] = ("steps", "straight", "moves")
UNIT: dict[Metric, str] = {"steps": "step", "straight": "straight slide", "moves": "move"}
_SLIDES_IN_A_PART = 2**13
# Of a slide, packed and in a list; and of one that differs from all before it.
_BYTES_LISTED, _BYTES_KNOWN = 12, 150


class SolutionMove(NamedTuple):
    """One straight slide, from the piece's place at that time."""

    row: int
    col: int
    to_row: int
    to_col: int

    @property
    def direction(self) -> Literal["up", "down", "left", "right"] | None:
        """None if the move is diagonal or goes nowhere, which no solution's move does."""
        if (self.row == self.to_row) == (self.col == self.to_col):
            return None
        if self.row == self.to_row:
            return "left" if self.to_col < self.col else "right"
        return "up" if self.to_row < self.row else "down"

    @property
    def distance(self) -> int:
        """How many cells the piece slides."""
        return abs(self.to_row - self.row) + abs(self.to_col - self.col)


class Length(NamedTuple):
    """A solution's length: in single cells, in straight slides, and in moves along any path."""

    steps: int
    straight: int
    moves: int


def in_units(length: int, metric: Metric) -> str:
    """Such as "90 straight slides"."""
    return counted(length, UNIT[metric])


def fewer_than(least: Length) -> str:
    """Such as "fewer than 12 moves or 40 steps". A figure that adds nothing is left out."""
    if least.moves <= 1:
        return f"fewer than {in_units(least.steps, 'steps')}"
    steps = f" or {in_units(least.steps, 'steps')}" if least.steps > least.moves else ""
    return f"fewer than {in_units(least.moves, 'moves')}{steps}"


def is_short(slides: bytes) -> bool:
    """Whether they are listed in one go, which no limit needs to interrupt."""
    return len(slides) <= 4 * _SLIDES_IN_A_PART


def unpack(slides: bytes) -> list[SolutionMove]:
    """The moves that the engine packed, four bytes each."""
    if is_short(slides):
        return list(each_slide(slides))
    # A long solution repeats its slides, so equal ones share an object.
    known: dict[int, SolutionMove] = {}
    moves: list[SolutionMove] = []
    numbers = memoryview(slides).cast("I")
    for start in range(0, len(numbers), _SLIDES_IN_A_PART):
        budget.check()
        budget.require(len(numbers) * _BYTES_LISTED + len(known) * _BYTES_KNOWN)
        part = numbers[start : start + _SLIDES_IN_A_PART].tolist()
        new = array("I", set(part).difference(known))
        known.update(zip(new, each_slide(new.tobytes()), strict=True))
        moves += map(known.__getitem__, part)
    return moves


def each_slide(slides: bytes) -> Iterator[SolutionMove]:
    # Calling tuple.__new__ directly keeps the whole loop in C.
    return map(tuple.__new__, repeat(SolutionMove), struct.iter_unpack("4B", slides))


def pack(moves: Iterable[Any] | bytes) -> tuple[bytes, str | None]:
    """The moves up to the first that cannot be packed, and what is wrong with that one."""
    if isinstance(moves, bytes | bytearray):
        whole = len(moves) - len(moves) % 4
        return bytes(moves[:whole]), None if whole == len(moves) else "the move is cut short"
    moves = list(_iterator(moves))
    if set(map(type, moves)) <= {SolutionMove, tuple, list} and set(map(len, moves)) <= {4}:
        try:
            return bytes(chain.from_iterable(moves)), None
        except (TypeError, ValueError):
            pass  # The loop below finds the culprit.

    packed = bytearray()
    for move in moves:
        try:
            row, col, to_row, to_col = map(operator.index, _fields(move))
        except (TypeError, ValueError, AttributeError):
            return bytes(packed), f"{quoted(move, 80)} is not four whole numbers"
        if not (0 <= row < MAX_SIDE and 0 <= col < MAX_SIDE):
            return bytes(packed), f"({row}, {col}) is off the board, so no piece is there"
        if not (0 <= to_row < MAX_SIDE and 0 <= to_col < MAX_SIDE):
            return bytes(packed), f"the slide to ({to_row}, {to_col}) leaves the board"
        packed.extend((row, col, to_row, to_col))
    return bytes(packed), None


def pack_in_parts(moves: Iterable[Any] | bytes) -> Iterator[tuple[bytes, str | None]]:
    """As `pack`, for some thousands of moves at a time."""
    if isinstance(moves, bytes | bytearray):
        size = 4 * _SLIDES_IN_A_PART
        return (pack(moves[at : at + size]) for at in range(0, len(moves), size))
    rest = _iterator(moves)
    return map(pack, iter(lambda: list(islice(rest, _SLIDES_IN_A_PART)), []))


def _iterator(moves: Iterable[Any]) -> Iterator[Any]:
    if not isinstance(moves, Iterable) or isinstance(moves, str):
        raise TypeError(f"expected a list of moves, not {quoted(moves)}")
    return iter(moves)


def _fields(move: Any) -> Any:
    if hasattr(move, "to_row"):
        return move.row, move.col, move.to_row, move.to_col
    if hasattr(move, "toRow"):
        return move.row, move.col, move.toRow, move.toCol
    return move
