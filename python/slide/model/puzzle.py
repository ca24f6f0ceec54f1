"""A start and a goal."""

import functools
from collections.abc import Iterable
from typing import Any, final

from slide import _core
from slide.errors import InvalidPuzzle
from slide.messages import Text, worded
from slide.model.board import Board
from slide.model.engine import engine_puzzle
from slide.model.notebook import Drawn
from slide.model.producer import Producer
from slide.support.frozen import Frozen


@final
class Puzzle(Frozen, Drawn):
    """A start and a goal. A `partial` goal shows only the pieces that matter.

    The goal takes its walls and axis lock from the start. `notes` are remarks for the user on
    how the puzzle was read; like `name`, they play no part in equality.
    """

    start: Board
    goal: Board
    partial: bool
    name: str | None
    notes: tuple[str, ...]
    _notes: tuple[Text, ...]

    def __init__(
        self,
        start: Producer,
        goal: Producer,
        *,
        partial: bool = False,
        name: str | None = None,
        notes: Iterable[Text] = (),
    ) -> None:
        start, notes = Board.of(start), tuple(notes)
        self.__dict__.update(
            start=start,
            goal=_on_board_of(Board.of(goal), start),
            partial=bool(partial),
            name=name,
            notes=tuple(worded(note, "python") for note in notes),
            _notes=notes,
        )

    def _engine(self) -> _core.Puzzle:
        """The engine's form of this puzzle, built once."""
        engine: _core.Puzzle | None = self.__dict__.get("_built")
        if engine is None:
            engine = self.__dict__["_built"] = engine_puzzle(self.start, self.goal, self.partial)
        return engine

    @property
    def _identity(self) -> object:
        return self.start, self.goal, self.partial

    def __reduce__(self) -> tuple[Any, ...]:
        build = functools.partial(Puzzle, partial=self.partial, name=self.name, notes=self.notes)
        return build, (self.start, self.goal)

    def __str__(self) -> str:
        return f"{self.start}\n\n{self.goal}"

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        extent = "partial" if self.partial else "full"
        return f"<Puzzle{name} {self.start.height}x{self.start.width} with a {extent} goal>"


def as_puzzle(initial: Puzzle | Producer, final: Producer | None, partial: bool) -> Puzzle:
    """The puzzle that a solver's arguments describe."""
    if isinstance(initial, Puzzle):
        if final is not None:
            raise TypeError("a Puzzle has its own goal, so it takes no final board")
        if partial and not initial.partial:
            return Puzzle(initial.start, initial.goal, partial=True)
        return initial
    if final is None:
        raise TypeError(
            "expected a Puzzle, as from slide.load(), or an initial and a final board; "
            f"got one {type(initial).__name__}"
        )
    return Puzzle(initial, final, partial=partial)


def _on_board_of(goal: Board, start: Board) -> Board:
    """The goal, under the start's walls and rules."""
    if (goal.height, goal.width) != (start.height, start.width):
        raise InvalidPuzzle(
            f"the goal is {goal.height}x{goal.width}, but the board is {start.height}x{start.width}"
        )
    if goal._rules == start._rules:
        return goal
    if extra := goal.walls - start.walls:
        raise InvalidPuzzle(f"the goal has a wall at {min(extra)}, but the board has none there")
    try:
        return start._with_pieces(goal.pieces)
    except InvalidPuzzle as error:
        raise InvalidPuzzle(f"in the goal, {error}") from None
