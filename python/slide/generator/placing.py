"""Two ways to put a bag of large pieces on an empty board: loosely, and tightly."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from slide.generator.geometry import Floor, Rectangle, in_random_order
from slide.generator.sides import Size
from slide.support import budget

_RANDOM_TRIES = 20
# How much likelier a piece is to be picked for each way in which it keeps the skyline flat.
_FLUSH_BONUS = 12
_SUBSTITUTES = 16

# Given the height and width of a gap and the area still to cover, a size that fits.
Substitute = Callable[[int, int, int], Size]


def scatter(height: int, width: int, bag: Counter[Size], random: Random) -> list[Rectangle] | None:
    """Drop each piece on a random free place, largest first. None if one finds no room."""
    floor = Floor(height, width)

    def free_places(tall: int, wide: int) -> Iterator[tuple[int, int]]:
        misses = 0
        while misses < _RANDOM_TRIES:
            place = random.randrange(height - tall + 1), random.randrange(width - wide + 1)
            misses += 1
            if floor.claim(*place, tall, wide):
                misses = 0
                yield place
        for place in in_random_order(floor.places(tall, wide), random):
            if floor.claim(*place, tall, wide):
                yield place

    placed = []
    for size in sorted(bag, key=lambda size: (size[0] * size[1], size), reverse=True):
        budget.check()
        places = list(islice(free_places(*size), bag[size]))
        if len(places) < bag[size]:
            return None
        placed += [place + size for place in places]
    return placed


def pack(
    height: int,
    width: int,
    bag: Counter[Size],
    random: Random,
    *,
    spaces: int = 0,
    substitute: Substitute | None = None,
) -> list[Rectangle] | None:
    """Fill the board from the top, always at the highest gap, wasting as little as possible.

    When the bag will not all fit the answer is None, unless `substitute` may replace what is
    left of it. At least `spaces` cells stay uncovered.
    """
    bag = bag.copy()
    slack = height * width - sum(tall * wide * count for (tall, wide), count in bag.items())
    coverable = height * width - spaces
    skyline = [0] * width
    placed = []
    while bag and coverable > 1 and (row := min(skyline)) < height:
        budget.check()
        start = end = skyline.index(row)
        while end < width and skyline[end] == row:
            end += 1
        gap, depth = end - start, height - row
        left = (skyline[start - 1] if start else height) - row
        right = (skyline[end] if end < width else height) - row
        from_left = bool(random.getrandbits(1))
        near, far = (left, right) if from_left else (right, left)

        fitting = [
            size
            for size in bag
            if size[1] <= gap and size[0] <= depth and size[0] * size[1] <= coverable
        ]
        if fitting:
            weights = [bag[size] * _fit_score(size, gap, depth, near, far) for size in fitting]
            size = tall, wide = random.choices(fitting, weights)[0]
            bag[size] -= 1
            if not bag[size]:
                del bag[size]
        elif slack >= (waste := gap * min(left, right)):
            slack -= waste
            skyline[start:end] = [row + min(left, right)] * gap
            continue
        elif substitute is None:
            return None
        else:
            # The best of several draws: a poor fit would leave slivers that only slivers fill.
            drawn = [substitute(depth, gap, coverable) for _ in range(_SUBSTITUTES)]
            scores = [_fit_score(size, gap, depth, near, far) for size in drawn]
            size = tall, wide = drawn[scores.index(max(scores))]
        col = start if from_left else end - wide
        skyline[col : col + wide] = [row + tall] * wide
        if size != (1, 1):
            coverable -= tall * wide
            placed.append((row, col, tall, wide))
    return None if bag and substitute is None else placed


def _fit_score(size: Size, gap: int, depth: int, near: int, far: int) -> int:
    """Favours flush pieces, and large ones: the small are needed for the last gaps."""
    tall, wide = size
    flush = (tall in (near, depth)) + (wide == gap) + (wide == gap and tall == far)
    return int(tall * wide * wide * _FLUSH_BONUS**flush)
