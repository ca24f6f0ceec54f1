"""Puzzles that start from positions of a distance table, and are made when they are asked for."""

import random
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from slide._core import DistanceTable
from slide.model.pieces import Piece
from slide.model.puzzle import Puzzle
from slide.solving.distance_table import boards, chunks
from slide.support import budget

# A dictionary takes about so many times the memory of an array, for each number that it holds.
_SPARSE = 32


@dataclass(frozen=True, eq=False)
class Starts(Sequence[Puzzle]):
    """`pieces` are the table's. The pattern gives the board, the rules and the goals."""

    table: DistanceTable
    numbers: Sequence[int]
    pattern: Puzzle
    pieces: Sequence[Piece]

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Puzzle]: ...
    def __getitem__(self, index: int | slice) -> Puzzle | Sequence[Puzzle]:
        if isinstance(index, slice):
            return tuple(self.at(self.numbers[index]))
        return next(self.at([self.numbers[index]]))

    def __iter__(self) -> Iterator[Puzzle]:
        return self.at(self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def at(self, numbers: Sequence[int]) -> Iterator[Puzzle]:
        """The puzzles that start from these positions of the table."""
        pattern = self.pattern
        for board in boards(self.table, numbers, pattern.start, self.pieces):
            yield Puzzle(board, pattern.goals, partial=pattern.partial)


def shuffled(numbers: range, count: int, seed: int) -> Sequence[int]:
    """The first `count` of a shuffle, so that asking for more keeps the first ones.

    It draws only on `random()`, the one method whose results Python keeps across versions.
    """
    draw, first, total = random.Random(seed).random, numbers.start, len(numbers)
    chosen = array("I")
    order: array[int] | _Unmoved = _Unmoved(first)
    if count * _SPARSE > total:
        budget.require((total + count) * chosen.itemsize)
        order = array("I")
        for chunk in chunks(numbers, chosen.itemsize):
            budget.check()
            order.extend(chunk)
    for chunk in chunks(range(count), chosen.itemsize):
        budget.check()
        for at in chunk:
            other = at + int(draw() * (total - at))
            chosen.append(order[other])
            order[other] = order[at]
    return chosen


class _Unmoved(dict[int, int]):
    """The numbers from `first` on, of which only those that were swapped take memory."""

    def __init__(self, first: int) -> None:
        self._first = first

    def __missing__(self, at: int) -> int:
        return self._first + at
