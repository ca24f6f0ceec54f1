"""A start and a goal."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, final

from slide import _core
from slide.messages import Text, worded
from slide.model.board import Board
from slide.model.engine import engine_puzzle
from slide.model.goals import goal_boards
from slide.model.notebook import Drawn
from slide.model.producer import Producer
from slide.support.frozen import Frozen


@final
class Puzzle(Frozen, Drawn):
    """A start and a goal. A `partial` goal shows only the pieces that matter.

    Give a list of goals if any of them will do. `goals` then has them all, and `goal` the first.
    A goal takes its walls and rules from the start. `notes` are remarks for the user on how the
    puzzle was read; like `name`, they play no part in equality.
    """

    start: Board
    goal: Board
    goals: tuple[Board, ...]
    partial: bool
    name: str | None
    notes: tuple[str, ...]
    _notes: tuple[Text, ...]

    def __init__(
        self,
        start: Producer,
        goal: Producer | Sequence[Producer],
        *,
        partial: bool = False,
        name: str | None = None,
        notes: Iterable[Text] = (),
    ) -> None:
        start, notes = Board.of(start), tuple(notes)
        goals = goal_boards(goal, start)
        self.__dict__.update(
            start=start,
            goal=goals[0],
            goals=goals,
            partial=bool(partial),
            name=name,
            notes=tuple(worded(note, "python") for note in notes),
            _notes=notes,
        )

    def _engine(self) -> _core.Puzzle:
        """The engine's form of this puzzle, built once."""
        engine: _core.Puzzle | None = self.__dict__.get("_built")
        if engine is None:
            engine = self.__dict__["_built"] = engine_puzzle(self.start, self.goals, self.partial)
        return engine

    def _named(self, name: str | None) -> "Puzzle":
        return Puzzle(self.start, self.goals, partial=self.partial, name=name, notes=self._notes)

    @property
    def _identity(self) -> object:
        return self.start, frozenset(self.goals), self.partial

    def __reduce__(self) -> tuple[Any, ...]:
        build = functools.partial(Puzzle, partial=self.partial, name=self.name, notes=self.notes)
        return build, (self.start, self.goals if len(self.goals) > 1 else self.goal)

    def __str__(self) -> str:
        return "\n\n".join(map(str, (self.start, *self.goals)))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        extent = "partial" if self.partial else "full"
        goals = f"{len(self.goals)} {extent} goals" if self.goals[1:] else f"a {extent} goal"
        return f"<Puzzle{name} {self.start.height}x{self.start.width} with {goals}>"


def require_puzzle(puzzle: object) -> None:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a Puzzle, not {type(puzzle).__name__}")


def as_puzzle(initial: Puzzle | Producer, final: Producer | None, partial: bool) -> Puzzle:
    """The puzzle that a solver's arguments describe."""
    if isinstance(initial, Puzzle):
        if final is not None:
            raise TypeError("a Puzzle has its own goal, so it takes no final board")
        if partial and not initial.partial:
            return Puzzle(initial.start, initial.goals, partial=True)
        return initial
    if final is None:
        raise TypeError(
            "expected a Puzzle, as from slide.load(), or an initial and a final board; "
            f"got one {type(initial).__name__}"
        )
    return Puzzle(initial, final, partial=partial)
