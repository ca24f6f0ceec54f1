"""Goals that differ from a scramble's in a few pieces, and look just as hard to reach."""

from collections.abc import Iterator
from functools import partial
from heapq import nsmallest
from random import Random

from slide.generator.boards import Recipe
from slide.generator.geometry import Floor, Rectangle

_TRIES = 16
_PIECES_LIFTED = 6


def near_misses(
    recipe: Recipe, start: list[Rectangle], goal: list[Rectangle], random: Random
) -> Iterator[tuple[list[Rectangle], bool]]:
    """Other goals, and whether each has its pieces about as far from the start as `goal` has.

    A few neighbours that are out of place are dropped anew, so that they still are.
    """
    before, tried = set(start), [goal]
    moved, vacated = [it for it in goal if it not in before], before.difference(goal)

    def distances(pieces: list[Rectangle]) -> list[int]:
        return [min(_distance(it, old) for old in vacated if old[2:] == it[2:]) for it in pieces]

    for _ in range(_TRIES):
        centre = random.choice(moved)
        count = random.randint(2, _PIECES_LIFTED)
        lifted = nsmallest(count, moved, partial(_distance, centre))
        rest = [piece for piece in goal if piece not in lifted]
        dropped = _dropped(lifted, Floor(recipe.height, recipe.width, rest), before, random)
        if dropped is not None and (other := sorted(rest + dropped)) not in tried:
            tried.append(other)
            old, new = distances(lifted), distances(dropped)
            yield other, max(new) <= max(old) and abs(sum(new) - sum(old)) <= 1


def _dropped(
    pieces: list[Rectangle], floor: Floor, avoided: set[Rectangle], random: Random
) -> list[Rectangle] | None:
    dropped = []
    for _, _, tall, wide in sorted(pieces, key=lambda piece: -piece[2] * piece[3]):
        places = ((*place, tall, wide) for place in floor.places(tall, wide))
        if not (free := [piece for piece in places if piece not in avoided]):
            return None
        dropped.append(random.choice(free))
        floor.claim(*dropped[-1])
    return dropped


def _distance(piece: Rectangle, other: Rectangle) -> int:
    return abs(piece[0] - other[0]) + abs(piece[1] - other[1])
