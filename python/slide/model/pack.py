"""Puzzles that are played in order."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, final, overload

from slide.model.moves import METRICS, Metric
from slide.model.notebook import Drawn
from slide.model.puzzle import Puzzle, require_puzzle
from slide.support.frozen import Frozen
from slide.support.text import counted


class Level(NamedTuple):
    """A pack's puzzle, and what its maker states of it. None stands for not stated.

    A shortest solution has `length` in `metric`. `positions` counts those that the start reaches.
    """

    puzzle: Puzzle
    metric: Metric | None = None
    length: int | None = None
    positions: int | None = None
    shortest_solutions: int | None = None


@final
class Pack(Frozen, Drawn, Sequence[Puzzle]):
    """A sequence of puzzles. `levels` has each of them with its figures.

    A designed pack has its `seed`. If it has fewer levels than were asked for, `reason` says why.
    `notes` tell where the preset could not give what a pack should have.
    """

    levels: tuple[Level, ...]
    name: str | None
    seed: int | None
    reason: str | None
    notes: tuple[str, ...]

    def __init__(
        self,
        levels: Iterable[Level | Puzzle],
        *,
        name: str | None = None,
        seed: int | None = None,
        reason: str | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        whole = tuple(it if isinstance(it, Level) else Level(it) for it in levels)
        for level in whole:
            require_puzzle(level.puzzle)
            if level.metric not in (None, *METRICS):
                raise ValueError(f"a level's metric cannot be {level.metric!r}")
        self.__dict__.update(levels=whole, name=name, seed=seed, reason=reason, notes=tuple(notes))

    @property
    def _identity(self) -> object:
        return self.levels

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> Pack: ...
    def __getitem__(self, index: int | slice) -> Puzzle | Pack:
        if isinstance(index, slice):
            return Pack(self.levels[index], name=self.name)
        return self.levels[index].puzzle

    def __len__(self) -> int:
        return len(self.levels)

    def __reduce__(self) -> tuple[Any, ...]:
        facts = dict(self.__dict__)
        levels = facts.pop("levels")
        return functools.partial(Pack, **facts), (levels,)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        reason = f": {self.reason}" if self.reason else ""
        return f"<Pack{name} of {counted(len(self), 'level')}{reason}>"
