"""What exploring and designing share: building a distance table, and reading boards from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from slide._core import DistanceTable, Outcome
from slide.errors import SearchStopped
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.pieces import Piece
from slide.solving.options import ExploreOptions, check_metric, for_core
from slide.solving.solver import result_of
from slide.support import budget

# The engine is asked for about so much at a time, which keeps memory small and Ctrl-C quick.
CHUNK_BYTES = 1 << 18
# Positions are painted as text with so many bytes a character.
_ENCODING, _CHARACTER_BYTES = "utf-32-le", 4
_PIECES_TO_SHARE = 1 << 14

_T = TypeVar("_T")


def build_table(
    build: Callable[..., DistanceTable | Outcome], metric: Metric, options: ExploreOptions
) -> DistanceTable:
    """Check the options, build the table, and raise `SearchStopped` if that ends at a limit."""
    return run_in_core(partial(build, check_metric("metric", metric)), options)


def run_in_core(job: Callable[..., _T | Outcome], options: ExploreOptions) -> _T:
    """What a job of the core gives within the limits."""
    with budget.lent(for_core(options)) as left:
        done = job(**left)
    if isinstance(done, Outcome):
        raise SearchStopped(result_of(done))
    return done


def chunks(numbers: Sequence[int], bytes_of_each: int) -> Iterator[Sequence[int]]:
    # Even the smallest position takes a few objects.
    step = max(1, CHUNK_BYTES // max(bytes_of_each, 64))
    return (numbers[first : first + step] for first in range(0, len(numbers), step))


def boards(
    table: DistanceTable, numbers: Sequence[int], like: Board, pieces: Sequence[Piece]
) -> Iterator[Board]:
    """The positions with these numbers: `pieces` are the table's, on the walls of `like`."""

    @lru_cache(_PIECES_TO_SHARE)
    def moved(index: int, row: int, col: int) -> Piece:
        return Piece(row, col, *pieces[index][2:])

    indices = range(len(pieces))
    for chunk in chunks(numbers, like.height * like.width):
        places = table.places(chunk)
        # `map` ends with the indices, so each board takes just its own share of these.
        rows, cols = iter(places[::2]), iter(places[1::2])
        for _ in chunk:
            yield like._with_pieces(map(moved, indices, rows, cols), known_to_fit=True)


def drawings(
    table: DistanceTable, numbers: Sequence[int], floor: Iterable[str], marks: str, row_end: str
) -> Iterator[tuple[Sequence[int], list[str]]]:
    """Chunks of the numbers, each with its positions as text. A piece shows its one mark.

    `floor` has the rows without pieces, and `row_end` is the character that parts them.
    """
    blank = f"{row_end.join(floor)}\n".encode(_ENCODING)
    # Among tens of thousands of marks, some may be lone surrogates.
    encoded = marks.encode(_ENCODING, "surrogatepass")
    for chunk in chunks(numbers, len(blank)):
        painted = table.painted(chunk, _CHARACTER_BYTES, blank, encoded)
        yield chunk, painted.decode(_ENCODING, "surrogatepass")[:-1].split("\n")
