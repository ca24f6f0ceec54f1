"""A mark, and all the marks of a class."""

from typing import Literal, NamedTuple, get_args

from slide.errors import FormatError

Outcome = Literal[
    "correct",
    "too-long",
    "illegal",
    "unfinished",
    "wrongly-unsolvable",
    "unreadable",
    "crashed",
    "timed-out",
    "undecided",
]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


class Mark(NamedTuple):
    """How one solver did on the case called `name`: a row of `slide grade`.

    `length` is that of its solution, and None if it gave none that reaches the goal. `shortest` is
    None if that is not known. Both count in the metric of `optimal`, or else in moves.
    """

    solver: str
    name: str
    length: int | None
    shortest: int | None
    seconds: float
    reason: str
    outcome: Outcome


class Gradebook(NamedTuple):
    """The marks, by solver and then by case. `errors` has one for each case that was left out."""

    marks: list[Mark]
    errors: list[FormatError]
    notes: list[str]
