"""`design`: puzzles of an exact length, with given pieces or as a pack of levels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, final, overload

from slide.errors import InvalidPuzzle
from slide.model.moves import Metric, in_units
from slide.model.pack import Pack
from slide.model.pieces import Shape
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle
from slide.solving.drafting import all_made, draft
from slide.solving.options import DesignOptions
from slide.solving.presets import Lengths, Preset
from slide.solving.stops import within
from slide.support.frozen import Frozen
from slide.support.keywords import Unpack, takes
from slide.support.text import counted


@overload
def design(
    pattern: Puzzle | Producer,
    pieces: Iterable[Shape | tuple[int, int]] | None = None,
    *,
    length: int | None = None,
    metric: Metric = "moves",
    count: int | None = 1,
    seed: int | None = None,
    keep_lanes: bool = False,
    **options: Unpack[DesignOptions],
) -> Designs: ...
@overload
def design(
    *,
    preset: Preset,
    length: Lengths | None = None,
    metric: Metric = "moves",
    count: int = 1,
    seed: int | None = None,
    walls: int = 0,
    **options: Unpack[DesignOptions],
) -> Pack: ...
@takes(DesignOptions)
def design(
    pattern: Puzzle | Producer | None = None,
    pieces: Iterable[Shape | tuple[int, int]] | None = None,
    *,
    length: Lengths | None = None,
    metric: Metric = "moves",
    count: int | None = 1,
    seed: int | None = None,
    keep_lanes: bool = False,
    preset: Preset | None = None,
    walls: int = 0,
    **options: Unpack[DesignOptions],
) -> Designs | Pack:
    """Distinct puzzles whose shortest solutions have exactly this length, or a preset's `Pack`.

    At a limit, a pack keeps the levels that it has, and its `reason` says so. Without a preset, a
    limit raises `SearchStopped`. Numbered tiles with too many positions to list are found by
    random walks instead, which need a `length` and a `count`, and do not draw evenly.

    Args:
        pattern: A puzzle, whose pieces are rearranged. With `pieces`, its goal alone will do.
        pieces: The whole set, the goal's included, as shapes or (height, width) pairs.
        length: By default, the greatest that there is. A preset spreads its levels over a range,
            such as (20, 40), with both ends.
        count: At most so many, drawn evenly from all such starts. None gives them all.
        seed: The same seed draws the same puzzles. By default a new one is chosen.
        keep_lanes: Axis-locked pieces stay in the row or column that the pattern gives them.
        preset: In place of a pattern: "rush-hour", "klotski" or "fifteen". Slide picks the pieces.
        walls: How many walls a level of Rush Hour has.
    """
    if preset is not None:
        from slide.solving.pack_draft import PackDraft

        if pattern is not None or pieces is not None or keep_lanes:
            raise InvalidPuzzle("a preset takes the place of a pattern, pieces and keep_lanes")
        levels = PackDraft(preset, length, metric, count, seed, walls)
        levels.fill(options)
        return levels.pack()
    if pattern is None:
        raise TypeError("design() needs a pattern, such as slide.load('klotski'), or a preset")
    if walls or isinstance(length, tuple | list | range):
        raise InvalidPuzzle(f"{'walls need' if walls else 'a range of lengths needs'} a preset")
    with within(options):
        found = draft(pattern, pieces, length, metric, count, seed, keep_lanes, options)
        puzzles = found.puzzles
        if not isinstance(puzzles, Sequence):
            puzzles = all_made(puzzles)
    return Designs(puzzles, found.length, found.metric, found.total, found.seed, found.reason)


def in_words(size: int, total: int | None, length: int, metric: Metric) -> str:
    starts = counted(size, "start") if total is None else f"{size:,} of {counted(total, 'start')}"
    return f"{starts} of {in_units(length, metric)}"


@final
class Designs(Frozen, Sequence[Puzzle]):
    """A sequence of puzzles, out of the `total` that take `length`. Mirror images count apart.

    `total` is None where they were not counted, as for numbered tiles found by random walks.
    It is empty only if it is proved that there is no such puzzle, and then `reason` says why.
    Where there are many, each is made when it is asked for.
    """

    length: int | None
    metric: Metric
    total: int | None
    seed: int
    reason: str | None
    _puzzles: Sequence[Puzzle]

    def __init__(
        self,
        puzzles: Sequence[Puzzle],
        length: int | None,
        metric: Metric,
        total: int | None,
        seed: int,
        reason: str | None,
    ) -> None:
        self.__dict__.update(
            _puzzles=puzzles, length=length, metric=metric, total=total, seed=seed, reason=reason
        )

    @property
    def _identity(self) -> object:
        return tuple(self), self.length, self.metric, self.total, self.seed, self.reason

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Puzzle]: ...
    def __getitem__(self, index: int | slice) -> Puzzle | Sequence[Puzzle]:
        return self._puzzles[index]

    def __iter__(self) -> Iterator[Puzzle]:
        return iter(self._puzzles)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_puzzles": tuple(self)}

    def __len__(self) -> int:
        return len(self._puzzles)

    def __repr__(self) -> str:
        if self.length is None or not self:
            return f"<Designs: {self.reason}>"
        return f"<Designs: {in_words(len(self), self.total, self.length, self.metric)}>"
