"""Cases of numbered tiles."""

from random import Random

from slide.errors import InvalidPuzzle
from slide.generator.answers import searched
from slide.generator.cases import Case
from slide.generator.tiles import Tiles
from slide.model.tiles import BLANK

_TRIES = 50
_SWAPS_COMPARED = 12


class TileSupply:
    """Unless an unsolvable case is asked for, it gives a solvable one."""

    def __init__(self, tiles: Tiles, random: Random) -> None:
        self._tiles, self._random = tiles, random
        self._homes = {number: cell for cell, number in enumerate(tiles.goal)}

    def __call__(self, solvable: bool | None) -> Case:
        if solvable is not False:
            return self._solvable()
        tiles, is_scrambled = self._tiles, self._tiles.steps is not None
        start = tiles.position(is_scrambled, self._random)
        puzzle = tiles.puzzle(self._near_miss(start) if is_scrambled else start)
        if searched(puzzle, 0).status != "unsolvable":
            raise RuntimeError("tiles of the wrong parity were not proved unsolvable")
        return Case(puzzle, False)

    def _solvable(self) -> Case:
        tiles = self._tiles
        for _ in range(_TRIES):
            trail: list[int] = []
            if (start := tiles.position(True, self._random, trail)) != tiles.goal:
                break
        else:
            raise InvalidPuzzle(
                f"a scramble of {tiles.steps:,} steps ends at the goal; take another number"
            )
        puzzle = tiles.puzzle(start)
        return Case(puzzle, True, (lambda: tiles.walk_back(puzzle, trail)) if trail else None)

    def _near_miss(self, start: list[int]) -> list[int]:
        """Two tiles swapped, so that as many are out of place, and about as far.

        The same two in every case, or any two that were at home, would give the answer away.
        """
        cells = [cell for cell, number in enumerate(start) if number != BLANK]
        moved = [cell for cell in cells if self._homes[start[cell]] != cell]

        def change(pair: list[int]) -> tuple[int, int]:
            before = [self._distance(start[cell], cell) for cell in pair]
            after = [self._distance(start[cell], to) for cell, to in (pair, pair[::-1])]
            return abs(after.count(0) - before.count(0)), abs(sum(after) - sum(before))

        pairs = (
            self._random.sample(moved if moved[1:] else cells, 2) for _ in range(_SWAPS_COMPARED)
        )
        first, second = min(pairs, key=change)
        start[first], start[second] = start[second], start[first]
        return start

    def _distance(self, number: int, cell: int) -> int:
        here, home = (divmod(it, self._tiles.width) for it in (cell, self._homes[number]))
        return abs(here[0] - home[0]) + abs(here[1] - home[1])
