"""Cases to grade on, as lines of JSON."""

import json
import math
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from numbers import Real
from random import Random
from typing import Any

from slide.errors import InvalidPuzzle
from slide.formats.notations.results import PackedJson
from slide.formats.source import MAX_PUZZLE_BYTES
from slide.formats.writing import to_text
from slide.generator.answers import kept_solution
from slide.generator.board_cases import BoardSupply
from slide.generator.boards import Recipe, within
from slide.generator.cases import Case, Cases, Supply
from slide.generator.tile_cases import TileSupply
from slide.generator.tiles import Tiles, chosen_seed
from slide.model.tiles import TileOrder
from slide.support.text import quoted

MOST_CASES = 1_000_000
# The least that a slide takes in a line, as `[0, 0, 0, 1], `.
_SLIDE_BYTES = 14


def generate_cases(
    count: int,
    recipe: Sequence[int] | None = None,
    *,
    tiles: tuple[int, int] | None = None,
    solvable_share: float | None = None,
    keep_solution: bool = False,
    tile_order: TileOrder | None = None,
    scramble: int | None = None,
    seed: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Random JSON puzzles to grade on, each with a `name`, and `solvable` where that is known.

    They are the lines of `slide generate --count`, and `solve_many` takes them. It raises
    `InvalidPuzzle` if it finds no case of a sort that is wanted, and warns of poor ones at the end.

    Args:
        recipe: The height, width, open spaces, max base, max power and max root.
        tiles: In place of `recipe`, the height and width of numbered tiles. `tile_order` and
            `scramble` are those of `generate_tiles`.
        solvable_share: Exactly this share, from 0 to 1, has a solution. By default, all tiles have
            one, and boards are rearranged with no regard to that.
        keep_solution: A solvable case gets a `solution`. Without a share, all are then solvable.
        seed: The same seed gives the same cases. By default a new one is chosen.
    """
    if (recipe is None) == (tiles is None):
        raise TypeError("give either a recipe or tiles")
    source: Recipe | Tiles
    if recipe is None:
        height, width = _numbers(tiles, 2, "tiles")
        source = Tiles(height, width, tile_order or "blank-last", scramble)
    elif (tile_order, scramble) == (None, None):
        source = Recipe(*_numbers(recipe, len(Recipe._fields), "recipe"))
    else:
        raise TypeError("tile_order and scramble need tiles")
    share = None if solvable_share is None else _share(solvable_share)
    return _decoded(CaseLines(source, count, share, keep_solution, seed))


class CaseLines:
    """The lines of a file of cases. Each is made when it is asked for."""

    def __init__(
        self,
        source: Recipe | Tiles,
        count: int,
        share: Fraction | None,
        keep_solution: bool,
        seed: int | None,
    ) -> None:
        self.count, self.seed = within(count, "the count", 1, MOST_CASES), chosen_seed(seed)
        if share is None and keep_solution:
            share = Fraction(1)
        solvable = None if share is None else math.floor(share * self.count + Fraction(1, 2))
        random = Random(self.seed)
        supply: Supply
        if isinstance(source, Tiles):
            supply = TileSupply(source, random)
        else:
            is_mixed = solvable not in (None, 0, self.count)
            supply = BoardSupply(source.checked(), random, is_mixed=is_mixed)
        self._cases = Cases(supply, self.count, solvable, random)
        self._keeps_solution, self._too_long = keep_solution, 0

    def __iter__(self) -> Iterator[tuple[bytes, bool | None]]:
        """Each line, and whether its case is solvable."""
        for number, case in enumerate(self._cases, 1):
            yield self._line(f"case-{number:0{len(str(self.count))}}", case), case.solvable

    def warnings(self) -> Iterator[str]:
        yield from self._cases.warnings()
        if self._too_long:
            yield (
                f"Left out {self._too_long:,} of the solutions, since a line may have only "
                f"{MAX_PUZZLE_BYTES >> 20} MiB. A smaller board has shorter ones."
            )

    def _line(self, name: str, case: Case) -> bytes:
        members = to_text(case.puzzle, "json").strip()[1:-1]
        known = "" if case.solvable is None else f', "solvable": {json.dumps(case.solvable)}'
        opening = f'{{"name": "{name}", {members}{known}'.encode()
        if self._keeps_solution and case.solvable:
            slides = kept_solution(case.puzzle, case.walk() if case.walk else None)
            if len(slides) // 4 * _SLIDE_BYTES < MAX_PUZZLE_BYTES:
                line = b"".join(PackedJson(opening + b', "solution": [', slides, b"]}\n").chunks())
                if len(line) <= MAX_PUZZLE_BYTES:
                    return line
            self._too_long += 1
        return opening + b"}\n"


def _decoded(lines: CaseLines) -> Iterator[dict[str, Any]]:
    for line, _ in lines:
        yield json.loads(line)
    for warning in lines.warnings():
        warnings.warn(warning, stacklevel=2)


def _numbers(given: Any, count: int, name: str) -> Sequence[int]:
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) != count:
        raise TypeError(f"{name} must be {count} whole numbers, not {quoted(given)}")
    return given


def _share(value: float) -> Fraction:
    if not isinstance(value, Real):
        raise TypeError(f"solvable_share must be a number, not {quoted(value)}")
    if not 0 <= value <= 1:
        raise InvalidPuzzle(f"solvable_share must be from 0 to 1, not {quoted(value)}")
    # As it was written: 0.15 of ten cases is 1.5, though the float is a little less.
    return Fraction(str(float(value)))
