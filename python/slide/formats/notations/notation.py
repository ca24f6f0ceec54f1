"""What a notation declares to the registry, what its reader is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from slide.errors import FormatError
from slide.formats.notations.names import Names
from slide.messages import Text
from slide.model.pieces import Cell
from slide.model.puzzle import Puzzle
from slide.support.text import excerpt, quoted, shortened

Directions = Literal["blank", "tile"]
DIRECTIONS: tuple[Directions, ...] = get_args(Directions)


def check_directions(name: str, value: object) -> object:
    if value not in (None, *DIRECTIONS):
        raise ValueError(f"{name} must be 'blank' or 'tile', not {quoted(value)}")
    return value


class Given(NamedTuple):
    """An answer's name for messages, and its text, in parts that may end anywhere."""

    name: str
    parts: Iterator[str]
    puzzle: Puzzle
    names: Names


class Written(NamedTuple):
    """A move as it was written. `number` counts from 1."""

    unit: str
    number: int
    text: str = ""
    line: int | None = None
    # Where its piece stands, if the move says so.
    place: Cell | None = None

    def __str__(self) -> str:
        text = f" ({shortened(self.text, 60)})" if self.text else ""
        return f"{self.unit} {self.number}{text}" + (f" on line {self.line}" if self.line else "")


class Part(NamedTuple):
    """Some packed slides, and the `fault` of the move after them if it is no slide at all.

    `written` takes the index of a slide in this part, or their count for the faulty move.
    """

    slides: bytes
    fault: str | None
    written: Callable[[int], Written]
    note: Text | None = None


# What a reader gives in place of moves, if the text claims that there is no solution.
NO_SOLUTION = Part(b"", None, lambda _: Written("claim", 1))


class Foreign(FormatError):
    """The text is not in the reader's notation."""


def foreign(name: str, line: int | None = None, text: str = "") -> Foreign:
    """The error that stands if no notation knows better. `text` is the line at fault."""
    if not text.strip():
        return Foreign(name, line, "there is no move in this text")
    cause = (
        f"'{shortened(text.strip())}' is no move that Slide can read; "
        "a move looks like '0 1 0 2', 'A right 1' or '(0,1) -> (0,2)'"
    )
    return Foreign(name, line, cause, excerpt(text[:1000]))


Reader = Callable[[Given], Iterator[Part]]


class Notation(NamedTuple):
    name: str
    # Raises FormatError. It need not tell whether a move is legal, since every slide is replayed.
    read: Reader
    # Gives the text of legal, packed slides, in parts.
    write: Callable[[Puzzle, bytes], Iterable[bytes]] | None = None
    # Why a solution of this puzzle cannot be written so, if it cannot.
    objection: Callable[[Puzzle], str | None] = lambda _: None
    # What was assumed, if the text was taken for this notation without being asked to.
    note: Text | None = None
    directions: Directions | None = None
