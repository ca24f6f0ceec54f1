"""What the generator's methods share.

They arrange only the *large* pieces, those above 1x1. Every other cell is a 1x1 piece or open,
and which of the two is decided last.
"""

import re
from collections.abc import Iterable, Iterator
from random import Random
from typing import TypeVar

# Row, column, height, width.
Rectangle = tuple[int, int, int, int]

_Item = TypeVar("_Item")


def runs(mask: int, length: int, stride: int = 1) -> int:
    """The bits of `mask` that start a run of `length` set bits, `stride` apart."""
    covered = 1
    while covered < length:
        step = min(covered, length - covered)
        mask &= mask >> step * stride
        covered += step
    return mask


def set_bits(mask: int) -> list[int]:
    """The indices of the set bits, in time linear in the mask's length."""
    return [one.start() for one in re.finditer("1", f"{mask:b}"[::-1])]


def in_random_order(items: list[_Item], random: Random) -> Iterator[_Item]:
    """Consumes `items`; cheaper than a shuffle when only a few are wanted."""
    while items:
        index = int(random.random() * len(items))
        items[index], items[-1] = items[-1], items[index]
        yield items.pop()


class Floor:
    """Which cells of a board are still free, as one bit mask a row."""

    def __init__(self, height: int, width: int, covered: Iterable[Rectangle] = ()) -> None:
        self._free = [(1 << width) - 1] * height
        for rectangle in covered:
            self.claim(*rectangle)

    def claim(self, row: int, col: int, height: int, width: int) -> bool:
        """Cover the rectangle if all of it is free, and say whether it was."""
        mask = (1 << width) - 1 << col
        free = self._free
        for line in free[row : row + height]:
            if line & mask != mask:
                return False
        for index in range(row, row + height):
            free[index] ^= mask
        return True

    def places(self, height: int, width: int) -> list[tuple[int, int]]:
        """Every place where a rectangle of this size would fit."""
        starts = [runs(line, width) for line in self._free]
        places = []
        for row in range(len(starts) - height + 1):
            columns = starts[row]
            for line in starts[row + 1 : row + height]:
                columns &= line
            places += [(row, col) for col in set_bits(columns)]
        return places
