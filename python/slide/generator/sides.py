"""The lengths of the pieces' sides: floor(b^(p/r)), with b, p and r uniform."""

import math
from bisect import bisect_right
from decimal import Context, Decimal, localcontext
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

Size = tuple[int, int]

_LARGEST_ROOT_IN_INTEGERS = 1000
_TRIES_AT_AN_AREA = 8


def side_length(base: int, power: int, root: int, limit: int) -> int | None:
    """Exactly floor(base^(power/root)), or None if that exceeds `limit`."""
    logarithm = math.log(base) * (power / root)
    if logarithm > math.log(limit + 2):
        return None
    estimate = math.exp(logarithm)
    nearest = round(estimate)
    if nearest == 1 or abs(estimate - nearest) > 1e-6:
        side = max(1, math.floor(estimate))
    else:
        side = nearest if _reaches(base, power, root, nearest) else nearest - 1
    return side if side <= limit else None


def _reaches(base: int, power: int, root: int, side: int) -> bool:
    """Whether base^power >= side^root, given that the two are close."""
    common = math.gcd(power, root)
    power, root = power // common, root // common
    if root <= max(_LARGEST_ROOT_IN_INTEGERS, base.bit_length()):
        return bool(base**power >= side**root)
    # Equality would make `base` a perfect root-th power, for which it is too small.
    # So the logarithms differ, and enough digits tell them apart.
    digits = 50
    while True:
        with localcontext(Context(prec=digits)):
            difference = Decimal(base).ln() * power / root - Decimal(side).ln()
            if abs(difference) > Decimal(10) ** (5 - digits):
                return difference > 0
        digits *= 2


class _Box(NamedTuple):
    """Inclusive ranges of base, power and root."""

    bases: tuple[int, int]
    powers: tuple[int, int]
    roots: tuple[int, int]

    @property
    def volume(self) -> int:
        return math.prod(max(0, high - low + 1) for low, high in self)


class SizeDistribution:
    """Draws piece sizes from the formula, on the condition that they fit."""

    def __init__(self, max_base: int, max_power: int, max_root: int, random: Random) -> None:
        self._max_base = max_base
        self._max_power = max_power
        self._max_root = max_root
        self._random = random
        self._boxes = cache(self._make_boxes)

    def side(self, limit: int) -> int:
        """A side of at most `limit`."""
        if limit == 1 or self._max_base == 1:
            return 1
        boxes, ends = self._boxes(limit)
        randint = self._random.randint
        while True:
            bases, powers, roots = boxes[bisect_right(ends, self._random.randrange(ends[-1]))]
            if bases[1] == 1:
                return 1
            side = side_length(randint(*bases), randint(*powers), randint(*roots), limit)
            if side is not None:
                return side

    def size(self, height: int, width: int, area: int) -> Size:
        """A size within `height` by `width` that covers at most `area` cells."""
        height, width = min(height, area), min(width, area)
        for _ in range(_TRIES_AT_AN_AREA):
            tall, wide = self.side(height), self.side(width)
            if tall * wide <= area:
                return tall, wide
        if self._random.getrandbits(1):
            return tall, self.side(min(width, area // tall))
        return self.side(min(height, area // wide)), wide

    def _make_boxes(self, limit: int) -> tuple[list[_Box], list[int]]:
        """Disjoint boxes that hold every (b, p, r) whose side fits, and not many others.

        The second list has the running total of their volumes.
        With a huge base or power nearly every plain draw would be too long and be thrown away.
        """
        boxes = [_Box((1, 1), (1, self._max_power), (1, self._max_root))]
        # A side fits only if p * log2(b) < r * log2(limit + 1); in 1024ths, rounded up.
        bound = math.floor(math.log2(limit + 1) * 1024) + 1
        for bits in range(1, self._max_base.bit_length()):
            bases = 1 << bits, min(self._max_base, (2 << bits) - 1)
            powers = 1, min(self._max_power, self._max_root * bound // (bits * 1024))
            roots = max(1, bits * 1024 // bound), self._max_root
            boxes.append(_Box(bases, powers, roots))
        return boxes, list(accumulate(box.volume for box in boxes))
