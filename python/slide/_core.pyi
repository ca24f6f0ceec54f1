"""The Rust engine. Private: `slide.solving` is its public face.

Slides cross the boundary packed, four bytes each: row, col, to_row, to_col.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, Literal, TypeAlias, final

from slide.model.endings import Advice, Cause

__all__ = [
    "DistanceTable",
    "Outcome",
    "PackMaker",
    "Puzzle",
    "Replay",
    "default_limits",
    "engines",
    "format_slides",
    "legal_slides",
    "pack_lines",
    "pack_lists",
    "resident_bytes",
    "spare_bytes",
]

_Metric: TypeAlias = Literal["steps", "straight", "moves"]
_Cell: TypeAlias = tuple[int, int]
# Cells relative to the piece's place, whether it slides sideways and up and down, its label,
# and the doors that it may enter.
_Kind: TypeAlias = tuple[Sequence[_Cell], bool, bool, str | None, Sequence[_Cell]]
# An index into the kinds, then row and column.
_Placed: TypeAlias = tuple[int, int, int]
# Steps, straight slides, moves.
_Length: TypeAlias = tuple[int, int, int]

@final
class Outcome:
    # It is the work folder that can be refused.
    status: Final[Literal["solved", "unsolvable", "stopped", "refused"]]
    slides: Final[bytes | None]
    length: Final[_Length | None]
    optimal: Final[_Metric | None]
    # The proof, why the folder is refused, or how its disk failed.
    reason: Final[str | None]
    # With `best`, also beside an unproved solution, if a limit or a cancel ended the search.
    stop: Final[Cause | None]
    limit: Final[float | None]
    tried: Final[list[str]]
    min_length: Final[_Length | None]
    advice: Final[list[Advice]]
    engine: Final[str]
    states: Final[int]
    seconds: Final[float]

@final
class Replay:
    # The index of the first illegal slide, and why it is illegal.
    fault: Final[tuple[int, str] | None]
    # The place of the piece that blocks it.
    obstacle: Final[_Cell | None]
    reaches_goal: Final[bool]
    length: Final[_Length]
    # The row and the column of each of the start's pieces, after the legal slides.
    places: Final[bytes]

@final
class Puzzle:
    """A validated puzzle. Raises ValueError for an invalid one."""

    def __new__(
        cls,
        height: int,
        width: int,
        *,
        walls: Sequence[_Cell],
        kinds: Sequence[_Kind],
        start: Sequence[_Placed],
        goals: Sequence[Sequence[_Placed]],
        partial: bool,
    ) -> Puzzle: ...
    def search(self, **options: object) -> Outcome:
        """Search with the interpreter released, under `slide.solving.options.SearchOptions`.

        `progress` is called with the method, depth, states, seconds, memory, best length and lower
        bound. `best` cannot be combined with `optimal` or `work_dir`.

        KeyboardInterrupt, and whatever `progress` raises, end the search and propagate.
        docs/contributing.md lists the further switches that tests use.
        """
    def count_shortest(self, length: int, **options: object) -> int | Outcome:
        """For numbered tiles whose shortest solutions have this length, how many there are."""
    def replay(self, parts: Iterable[bytes], pause: Callable[[], object]) -> Replay:
        """Play the parts up to the first illegal slide. `pause` is called now and then."""
    def scramble(self, attempts: int, seed: int, **options: object) -> list[_Cell] | None:
        """The places of the start's pieces after a random walk of legal steps. None at a limit."""
    def scramble_slides(self, attempts: int, seed: int, **options: object) -> bytes | None:
        """The walk that `scramble` takes, without its loops. None at a limit."""
    def without_loops(self, steps: bytes, **options: object) -> bytes | None:
        """A walk of single steps, without its loops. None at a limit, or if a step is illegal."""

def default_limits() -> tuple[int, int]:
    """The bytes and the threads that a search may use if it is given no limits."""

def engines() -> list[str]:
    """The names of the registered engines."""

def format_slides(slides: bytes) -> bytes:
    """One `row col to_row to_col` line for each slide."""

def legal_slides(puzzle: Puzzle) -> bytes:
    """Every straight slide that the puzzle's start allows."""

def pack_lines(text: str) -> tuple[bytes, int]:
    """The slides of the plain lines that the text opens with, and how many characters they take."""

def pack_lists(text: str) -> tuple[bytes, int]:
    """The same for JSON's lists of four numbers, each with a comma after it."""

def spare_bytes() -> int:
    """How many more bytes this process can safely take, whatever limit it was given."""

def resident_bytes() -> int:
    """The bytes of this process that are in RAM."""

@final
class PackMaker:
    """Makes levels that need all their pieces and walls. No two are alike, or mirror images."""

    @staticmethod
    def klotski(metric: _Metric, seed: int) -> PackMaker: ...
    @staticmethod
    def rush_hour(metric: _Metric, seed: int, walls: int) -> PackMaker: ...
    def make(self, lengths: Sequence[int], **options: object) -> int | Outcome | None:
        """A level for each of these rising lengths, if there is one left.

        It gives the length at which it gave up, if it did, or a stopped `Outcome` at a limit.
        """
    def take(self) -> list[tuple[list[str], int, int, int, bool]]:
        """The levels since the last call, even during `make`. Each has its rows, its length, its
        positions, its shortest solutions, and whether it slides into no earlier one.
        """

@final
class DistanceTable:
    """Positions, numbered from 0, nearest to the goal first.

    At a limit, `explore` and `design` give a stopped `Outcome` instead.
    """

    states: Final[int]
    # For each distance, how many positions are at most so far from the goal.
    layer_ends: Final[list[int]]
    stored_size: Final[int]

    @staticmethod
    def explore(puzzle: Puzzle, metric: _Metric, **options: object) -> DistanceTable | Outcome: ...
    @staticmethod
    def design(
        puzzle: Puzzle,
        metric: _Metric,
        *,
        spare: Sequence[int],
        rooms: Sequence[_Cell],
        keep_lanes: bool,
        depth: int | None,
        **options: object,
    ) -> DistanceTable | Outcome:
        """`spare` are the kinds of further pieces, which must fit the start's holes by area.

        If `rooms` has cells, a piece without doors is laid only where it could get from one.
        """
    @staticmethod
    def from_bytes(
        puzzle: Puzzle, metric: _Metric, bytes: bytes, **options: object
    ) -> DistanceTable: ...
    def store(self, write: Callable[[bytes], object]) -> None:
        """Writes the `stored_size` bytes that `from_bytes` reads, a part at a time."""
    def find(self, pieces: Sequence[_Placed]) -> int | None:
        """A position's number. Here a kind is the index of such a piece in the start."""
    def distance(self, number: int) -> int | None: ...
    def best_moves(self, number: int) -> list[bytes]: ...
    def places(self, numbers: Sequence[int]) -> bytes:
        """For each position, the row and the column of each of the start's pieces."""
    def painted(self, numbers: Sequence[int], size: int, floor: bytes, marks: bytes) -> bytes:
        """For each position, the floor with each piece's mark in its cells, of `size` bytes each.

        Each row of the floor may end in as many further cells.
        """
    def count_moves(self, first: int, end: int) -> int:
        """How many moves lead out of the positions in this range."""
    def edges(self, first: int) -> tuple[list[tuple[int, int]], int]:
        """Some edges, in order, with the lower end from `first` on, and where the next begin."""
    def edge_text(self, first: int, before: str, between: str, after: str) -> tuple[bytes, int]:
        """The same, with each edge written as its two numbers among these texts."""
