"""A pack in the making: which lengths it wants, and the levels that it has so far."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from slide.errors import InvalidPuzzle, SearchStopped
from slide.formats.packs import MAX_LEVELS
from slide.generator.tiles import chosen_seed
from slide.messages import Audience
from slide.model.moves import Metric
from slide.model.pack import Level, Pack
from slide.model.result import Progress
from slide.solving.drafting import at_least
from slide.solving.level_makers import maker_for
from slide.solving.level_names import level_names
from slide.solving.options import DesignOptions, check_metric
from slide.solving.presets import PRESETS, Lengths, Preset, checked_lengths, checked_walls
from slide.solving.stops import within
from slide.support.keywords import checked
from slide.support.text import counted, quoted


class PackDraft:
    """Whatever ends `fill`, even Ctrl-C, `pack` has the levels that were made."""

    def __init__(
        self,
        preset: Preset,
        length: Lengths | None,
        metric: Metric,
        count: int | None,
        seed: int | None,
        walls: int,
    ) -> None:
        if preset not in PRESETS:
            known = ", ".join(map(repr, PRESETS))
            raise InvalidPuzzle(f"preset must be one of {known}, not {quoted(preset)}")
        if count is None:
            raise InvalidPuzzle("a preset has too many levels to make them all; give a count")
        self.count = at_least(1, count, "count")
        if self.count > MAX_LEVELS:
            raise InvalidPuzzle(f"a pack holds at most {MAX_LEVELS:,} levels, not {self.count:,}")
        self.preset, self.metric = preset, check_metric("metric", metric)
        self._walls = checked_walls(preset, walls)
        self._lengths = checked_lengths(preset, length, self.metric, self._walls)
        self.seed = chosen_seed(seed)
        self.stop: SearchStopped | None = None

        random = Random(self.seed)
        self._wanted = _spread(self._lengths, self.count, random)
        self._names = level_names(preset, Random(random.random()))
        self._maker = maker_for(preset, self.metric, self._walls, random)
        self._levels: list[Level] = []
        self._repeats = 0

    def fill(self, options: DesignOptions) -> None:
        """The depth in a report of progress is the number of levels so far."""
        options = checked(DesignOptions, options)
        try:
            with within(options):
                self._fill(options | {"progress": self._reporter(options["progress"])})
        except SearchStopped as stop:
            self.stop = stop

    def _fill(self, options: DesignOptions) -> None:
        """A length that runs out of levels leaves the rest of its share to the others."""
        wanted, lengths, shares = self._wanted, list(self._lengths), Counter[int | None]()
        while wanted:
            shares.update(wanted)
            self._maker.make(wanted, options)
            self._collect()
            made = Counter(level.length for level in self._levels)
            lengths = [length for length in lengths if made[length] == shares[length]]
            wanted = sorted(_least_filled(lengths, made, self.count - len(self._levels)))

    def _reporter(self, report: Callable[[Progress], object] | None) -> Callable[[Progress], None]:
        began = time.monotonic()

        def collect_and_report(now: Progress) -> None:
            self._collect()
            if report is not None:
                seconds = time.monotonic() - began
                report(Progress(self.preset, len(self._levels), now.states, seconds, now.memory))

        return collect_and_report

    def _collect(self) -> None:
        for level, is_repeat in self._maker.take():
            self._levels.append(level._replace(puzzle=level.puzzle._named(next(self._names))))
            self._repeats += is_repeat

    def pack(self, audience: Audience = "python") -> Pack:
        self._collect()
        levels = sorted(self._levels, key=lambda level: (level.length, level.positions))
        reason = None
        if len(levels) < self.count:
            no_more = "no more levels of these lengths were found"
            reason = self.stop._words(audience) if self.stop else no_more
        return Pack(levels, seed=self.seed, reason=reason, notes=self._notes())

    def _notes(self) -> Iterator[str]:
        if self._repeats:
            yield (
                f"The {self.preset} preset has too few puzzles of these lengths, so the pack has "
                f"{counted(self._repeats, 'level')} with the pieces of another, from a new start."
            )
        if bare := sum(len(level.puzzle.start.walls) < self._walls for level in self._levels):
            yield f"In {counted(bare, 'level')}, walls that made no difference were left out."


def _spread(lengths: range, count: int, random: Random) -> list[int]:
    """Evenly, with both ends. One level alone may have any of the lengths."""
    if count == 1:
        return [lengths[int(random.random() * len(lengths))]]
    if count < len(lengths):
        return [lengths[round(at * (len(lengths) - 1) / (count - 1))] for at in range(count)]
    return [lengths[at * len(lengths) // count] for at in range(count)]


def _least_filled(lengths: Sequence[int], made: Counter[int | None], count: int) -> Iterator[int]:
    for _ in range(count if lengths else 0):
        length = min(lengths, key=made.__getitem__)
        made[length] += 1
        yield length
