"""Pairs of boards of rectangles: a recipe, its rearrangements and its scrambles."""

from random import Random
from typing import NamedTuple

from slide.errors import InvalidPuzzle
from slide.generator.answers import from_core
from slide.generator.geometry import Rectangle
from slide.generator.layouts import most_changed, random_layout, rearrangement
from slide.generator.sides import SizeDistribution
from slide.model.board import Board
from slide.model.pieces import MAX_SIDE, whole_number
from slide.model.puzzle import Puzzle

# A random walk crosses the board in about the square of its side, and every piece should.
_ATTEMPTS_PER_CELL_AND_SIDE = 200
_MAX_ATTEMPTS = 25_000_000
# A few pieces have few positions. So many attempts for the cube of their number mix them.
_QUICK_ATTEMPTS = 12
# Tight boards are often frozen, so small ones are drawn again until something can move.
_CELLS_TO_REDRAW = 4000
_MAX_DIGITS = 100
MORE_ROOM = "Give the board more open cells or smaller pieces"


class Recipe(NamedTuple):
    """The numbers that `slide generate` takes."""

    height: int
    width: int
    spaces: int
    max_base: int
    max_power: int
    max_root: int

    def checked(self) -> "Recipe":
        height = within(self.height, "the height", 1, MAX_SIDE)
        width = within(self.width, "the width", 1, MAX_SIDE)
        spaces = f"the number of open spaces on a {height}x{width} board"
        return Recipe(
            height,
            width,
            within(self.spaces, spaces, 0, height * width),
            within(self.max_base, "the max base", 1),
            within(self.max_power, "the max power", 1),
            within(self.max_root, "the max root", 1),
        )

    @property
    def cells(self) -> int:
        return self.height * self.width

    @property
    def can_move(self) -> bool:
        return 0 < self.spaces < self.cells


class Scramble(NamedTuple):
    """A layout, and where a random walk of legal steps takes each of its pieces."""

    # From the layout to itself.
    still: Puzzle
    layout: list[Rectangle]
    ends: list[Rectangle]
    attempts: int = 0
    seed: int = 0

    @property
    def goal(self) -> list[Rectangle]:
        return sorted(self.ends)

    @property
    def moved(self) -> list[Rectangle]:
        """A piece counts even if a like one has taken its place."""
        return [piece for piece, end in zip(self.layout, self.ends, strict=True) if piece != end]

    @property
    def is_stuck(self) -> bool:
        """Is over half of the pieces' area where it was? Pieces of 1x1 are so only by chance."""
        area = _area(self.layout)
        return area > len(self.layout) and 2 * _area(self.moved) < area

    def puzzle(self, goal: list[Rectangle] | None = None) -> Puzzle:
        start = self.still.start
        return Puzzle(start, Board(start.height, start.width, goal or self.goal))

    def walk(self) -> bytes:
        """Its slides. The walk is taken again, since few are kept, and one may be very long."""
        return from_core(self.still._engine().scramble_slides, self.attempts, self.seed)


class Boards:
    """Draws boards by a recipe. `is_quick` is for small ones of which most are thrown away."""

    def __init__(self, recipe: Recipe, random: Random, *, is_quick: bool = False) -> None:
        self._recipe, self._random, self._is_quick = recipe, random, is_quick
        self._sizes = SizeDistribution(*recipe[3:], random)
        attempts = _ATTEMPTS_PER_CELL_AND_SIDE * recipe.cells * max(recipe[:2])
        self._attempts = min(_MAX_ATTEMPTS, attempts)

    def layout(self) -> list[Rectangle]:
        return random_layout(*self._recipe[:3], self._sizes, self._random, is_quick=self._is_quick)

    def rearranged(self) -> Puzzle:
        """A random board, and its pieces placed anew with no regard to the rules of sliding."""
        size, start = self._recipe[:2], self.layout()
        return Puzzle(Board(*size, start), Board(*size, rearrangement(*size, start, self._random)))

    def scrambled(self) -> Scramble:
        """A random board, and the best of a few walks. They may all end where they began."""
        for _ in range(1 + _CELLS_TO_REDRAW // self._recipe.cells):
            best = self.unmoved(self.layout())
            if not self._recipe.can_move or (best := self._best_walk(best)).goal != best.layout:
                break
        return best

    def unmoved(self, layout: list[Rectangle]) -> Scramble:
        start = Board(*self._recipe[:2], layout)
        return Scramble(Puzzle(start, start), layout, layout)

    def walked(self, unmoved: Scramble) -> Scramble:
        seed, attempts = self._random.getrandbits(64), self._attempts
        if self._is_quick:
            attempts = min(attempts, _QUICK_ATTEMPTS * max(len(unmoved.layout), 4) ** 3)
        places = from_core(unmoved.still._engine().scramble, attempts, seed)
        ends = [place + piece[2:] for place, piece in zip(places, unmoved.layout, strict=True)]
        return unmoved._replace(ends=ends, attempts=attempts, seed=seed)

    def _best_walk(self, unmoved: Scramble) -> Scramble:
        walks = [unmoved]

        def attempt() -> list[Rectangle]:
            walks.append(self.walked(unmoved))
            return walks[-1].goal

        tries = max(1, min(8, _MAX_ATTEMPTS // 20 // self._attempts))
        goal = most_changed(unmoved.layout, attempt, tries)
        return next(walk for walk in walks if walk.goal == goal)


def within(value: int, what: str, least: int, most: int | None = None) -> int:
    value = whole_number(value, what)
    if not least <= value <= (10**_MAX_DIGITS if most is None else most):
        given = f", not {value}" if abs(value) < 10**20 else ""
        limit = f"10^{_MAX_DIGITS}" if most is None else most
        raise InvalidPuzzle(f"{what} must be from {least} to {limit}{given}")
    return value


def _area(pieces: list[Rectangle]) -> int:
    return sum(tall * wide for _, _, tall, wide in pieces)
