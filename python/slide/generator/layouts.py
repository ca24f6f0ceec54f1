"""Whole layouts: a random one, and a rearrangement of a given one."""

from collections import Counter
from collections.abc import Callable
from random import Random

from slide.generator.geometry import Floor, Rectangle
from slide.generator.mixing import mix
from slide.generator.placing import pack, scatter
from slide.generator.sides import Size, SizeDistribution
from slide.support import budget

# Small boards can afford many tries, and need them most.
_PIECES_TO_PLACE = 1000
_MAX_PLACINGS, _QUICK_PLACINGS = 20, 3
_CELLS_TO_REARRANGE = 4000
_MAX_REARRANGEMENTS = 30


def random_layout(
    height: int,
    width: int,
    spaces: int,
    sizes: SizeDistribution,
    random: Random,
    *,
    is_quick: bool = False,
) -> list[Rectangle]:
    """Pieces that leave exactly `spaces` cells open.

    All sizes are drawn before any is placed, so that small gaps do not favour small pieces.
    `is_quick` tries less hard to place and to mix them, for a layout that may well be thrown away.
    """
    bag: Counter[Size] = Counter()
    area = height * width - spaces
    while area:
        budget.check()
        tall, wide = sizes.size(height, width, area)
        bag[tall, wide] += 1
        area -= tall * wide
    del bag[1, 1]
    large = _place(height, width, bag, random, is_quick=is_quick)
    if large is None:
        packed = pack(height, width, bag, random, spaces=spaces, substitute=sizes.size)
        assert packed is not None, "packing with substitutes always succeeds"
        large = mix(height, width, packed, random, is_quick=is_quick)
    return _with_small_pieces(height, width, large, spaces, random)


def rearrangement(
    height: int, width: int, layout: list[Rectangle], random: Random
) -> list[Rectangle]:
    """The same pieces elsewhere, or where they were if no other arrangement is found."""
    spaces = height * width - sum(tall * wide for _, _, tall, wide in layout)
    large = [piece for piece in layout if piece[2:] != (1, 1)]
    bag = Counter(piece[2:] for piece in large)

    def attempt() -> list[Rectangle]:
        placed = _place(height, width, bag, random)
        if placed is None:
            placed = mix(height, width, large, random)
        return _with_small_pieces(height, width, placed, spaces, random)

    return most_changed(layout, attempt, max(2, _CELLS_TO_REARRANGE // (height * width)))


def most_changed(
    layout: list[Rectangle], attempt: Callable[[], list[Rectangle]], tries: int
) -> list[Rectangle]:
    """The attempt that differs most from `layout`, stopping at one that is good enough.

    On a small board chance alone often puts most pieces back.
    """
    before = set(layout)
    best, most_moved = layout, 0
    for _ in range(min(tries, _MAX_REARRANGEMENTS)):
        budget.check()
        candidate = attempt()
        moved = sum(piece not in before for piece in candidate)
        if moved > most_moved:
            best, most_moved = candidate, moved
        if moved >= min(len(layout) / 2, 50):
            break
    return best


def _place(
    height: int, width: int, bag: Counter[Size], random: Random, *, is_quick: bool = False
) -> list[Rectangle] | None:
    """Exactly the pieces of the bag, placed afresh."""
    most = _QUICK_PLACINGS if is_quick else _MAX_PLACINGS
    tries = min(most, max(1, _PIECES_TO_PLACE // (1 + bag.total())))
    for _ in range(tries):
        if (placed := scatter(height, width, bag, random)) is not None:
            return placed
    for _ in range(tries):
        if (placed := pack(height, width, bag, random)) is not None:
            return mix(height, width, placed, random, is_quick=is_quick)
    return None


def _with_small_pieces(
    height: int, width: int, large: list[Rectangle], spaces: int, random: Random
) -> list[Rectangle]:
    cells = Floor(height, width, large).places(1, 1)
    small = [(row, col, 1, 1) for row, col in random.sample(cells, len(cells) - spaces)]
    return sorted(large + small)
