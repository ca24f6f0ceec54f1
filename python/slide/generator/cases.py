"""Many cases to grade on: in which order they are solvable, and that none comes twice."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple, TypeAlias

from slide.model.puzzle import Puzzle

# So many repeats in a row show that a recipe has no more cases, with so many more for each it gave.
_REPEATS, _REPEATS_PER_CASE, _MOST_REPEATS = 30, 10, 2000
_REPEATED = "Found too few different cases, so {} of them came before."


class Case(NamedTuple):
    """`solvable` is None where that is not known. `walk` gives the slides that made the case."""

    puzzle: Puzzle
    solvable: bool | None
    walk: Callable[[], bytes] | None = None
    # A warning, with {} for the number of cases that it is about.
    flaw: str | None = None


# Gives a case that is solvable or not, or with None, of either sort. Its start is not its goal.
# Raises InvalidPuzzle if it finds no such case.
Supply: TypeAlias = Callable[[bool | None], Case]


class Cases:
    """So many cases of a supply. Exactly `solvable` have a solution, or with None, as they come."""

    def __init__(self, supply: Supply, count: int, solvable: int | None, random: Random) -> None:
        self._supply, self._count, self._solvable, self._random = supply, count, solvable, random
        self._seen: dict[bool | None, set[bytes]] = {True: set(), False: set(), None: set()}
        self._used_up: set[bool | None] = set()
        self._flaws: Counter[str | None] = Counter()

    def __iter__(self) -> Iterator[Case]:
        if self._solvable is None:
            yield from (self._new(None) for _ in range(self._count))
            return
        wanted = {False: self._count - self._solvable, True: self._solvable}
        # One of each sort is drawn first, so that a recipe without it fails before any is written.
        first = {sort: self._new(sort) for sort in wanted if wanted[sort]}
        for left in range(self._count, 0, -1):
            sort = self._random.random() * left < wanted[True]
            wanted[sort] -= 1
            yield first.pop(sort) if sort in first else self._new(sort)

    def warnings(self) -> Iterator[str]:
        """In what ways the cases so far fall short."""
        return (flaw.format(f"{count:,}") for flaw, count in self._flaws.items() if flaw)

    def _new(self, sort: bool | None) -> Case:
        seen = self._seen[sort]
        tries = min(_REPEATS + _REPEATS_PER_CASE * len(seen), _MOST_REPEATS)
        for _ in range(1 if sort in self._used_up else tries):
            case = self._supply(sort)
            if (digest := _digest(case.puzzle)) not in seen:
                seen.add(digest)
                break
        else:
            self._used_up.add(sort)
            self._flaws[_REPEATED] += 1
        self._flaws[case.flaw] += 1
        return case


def _digest(puzzle: Puzzle) -> bytes:
    """Of rectangles or tiles, which the supplies list in reading order."""
    boards = [
        [(row, col, shape.height, shape.width, name) for row, col, shape, name, _ in board.pieces]
        for board in (puzzle.start, puzzle.goal)
    ]
    return hashlib.blake2b(repr(boards).encode(), digest_size=12).digest()
