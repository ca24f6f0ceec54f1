"""Where a preset's levels come from: the core for Klotski and Rush Hour, and walks for tiles."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple, Protocol

from slide import _core
from slide.errors import SearchStopped
from slide.formats import puzzle_from_json
from slide.generator.tiles import generate_tiles
from slide.model.moves import Metric, in_units
from slide.model.pack import Level
from slide.model.puzzle import Puzzle
from slide.model.result import Progress, stopped
from slide.solving.distance_table import run_in_core
from slide.solving.drafting import draft
from slide.solving.options import DesignOptions
from slide.solving.presets import Preset
from slide.solving.tile_walks import ENGINE

_RUSH_HOUR = {
    "goal": ["......", "......", "....AA", "......", "......", "......"],
    "distinct": "A",
    "axis_locked": True,
}
_KLOTSKI = {"goal": ["....", "....", "....", ".AA.", ".AA."]}
_SIDE = 4
# Half of all the ways to lay the tiles out have a solution.
_TILE_POSITIONS = math.factorial(_SIDE**2) // 2


class Found(NamedTuple):
    level: Level
    # Whether it rearranges the pieces of an earlier level, as the preset had nothing else.
    is_repeat: bool = False


class Maker(Protocol):
    """Never makes a start twice, nor the mirror image of one."""

    def make(self, lengths: Sequence[int], options: DesignOptions) -> None:
        """A level for each of these rising lengths, if any is left. Raises `SearchStopped`."""

    def take(self) -> Iterator[Found]:
        """The levels since the last call. It may be called by a progress callback."""


def maker_for(preset: Preset, metric: Metric, walls: int, random: Random) -> Maker:
    if preset == "fifteen":
        return _Tiles(metric, random)
    if preset == "klotski":
        return _Blocks(_core.PackMaker.klotski(metric, _seed(random)), _KLOTSKI, metric)
    return _Blocks(_core.PackMaker.rush_hour(metric, _seed(random), walls), _RUSH_HOUR, metric)


def _seed(random: Random) -> int:
    return int(random.random() * 2**53)


class _Blocks:
    def __init__(self, core: _core.PackMaker, rules: Mapping[str, object], metric: Metric) -> None:
        self._core, self._rules, self._metric = core, rules, metric
        self._waiting: deque[tuple[list[str], int, int, int, bool]] = deque()

    def make(self, lengths: Sequence[int], options: DesignOptions) -> None:
        if (hardest := run_in_core(partial(self._core.make, lengths), options)) is not None:
            cause = f"the search gave up on a level of {in_units(hardest, self._metric)}"
            raise SearchStopped(stopped(f"{cause}, since so long a one is rare"))

    def take(self) -> Iterator[Found]:
        self._waiting += self._core.take()
        while self._waiting:
            rows, length, positions, solutions, is_first = self._waiting.popleft()
            puzzle = puzzle_from_json({"start": rows, **self._rules})
            yield Found(Level(puzzle, self._metric, length, positions, solutions), not is_first)


class _Tiles:
    def __init__(self, metric: Metric, random: Random) -> None:
        self._metric, self._random = metric, random
        self._solved = generate_tiles(_SIDE, _SIDE, scramble=0)
        self._homes = {tile.name: (tile.row, tile.col) for tile in self._solved.goal.pieces}
        self._starts: set[frozenset[tuple[int, ...]]] = set()
        self._made: Counter[int] = Counter()
        self._waiting: deque[Found] = deque()

    def make(self, lengths: Sequence[int], options: DesignOptions) -> None:
        for length, count in Counter(lengths).items():
            # Each level rules out two starts, so among twice as many there are enough.
            tried, seed = 2 * (self._made[length] + count), _seed(self._random)
            found = draft(self._solved, None, length, self._metric, tried, seed, False, options)
            for puzzle in islice(filter(self._is_new, found.puzzles), count):
                solutions = run_in_core(partial(puzzle._engine().count_shortest, length), options)
                level = Level(puzzle, self._metric, length, _TILE_POSITIONS, solutions)
                self._waiting.append(Found(level))
                self._made[length] += 1
                if report := options.get("progress"):
                    report(Progress(ENGINE, None, 0, 0, 0))

    def take(self) -> Iterator[Found]:
        while self._waiting:
            yield self._waiting.popleft()

    def _is_new(self, puzzle: Puzzle) -> bool:
        """A mirror along the diagonal keeps the goal, if each tile goes by its home."""
        start = frozenset((it.row, it.col, *self._homes[it.name]) for it in puzzle.start.pieces)
        is_new = start not in self._starts
        self._starts |= {start, frozenset((b, a, d, c) for a, b, c, d in start)}
        return is_new
