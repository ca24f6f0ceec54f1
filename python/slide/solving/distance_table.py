"""What exploring and designing share: building a distance table, and reading boards from it."""

from collections.abc import Callable, Sequence
from functools import cache

from slide._core import DistanceTable, Outcome
from slide.errors import SearchStopped
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.pieces import Piece
from slide.solving.options import ExploreOptions, check_metric, for_core
from slide.solving.solver import result_of
from slide.support import budget

# The engine is asked about so many positions at a time, which keeps Ctrl-C quick.
CHUNK = 4096


def build_table(
    build: Callable[..., DistanceTable | Outcome], metric: Metric, options: ExploreOptions
) -> DistanceTable:
    """Check the options, build the table, and raise `SearchStopped` if that ends at a limit."""
    with budget.lent(for_core(options)) as left:
        table = build(check_metric("metric", metric), **left)
    if isinstance(table, Outcome):
        raise SearchStopped(result_of(table))
    return table


def boards(
    table: DistanceTable, numbers: Sequence[int], like: Board, pieces: Sequence[Piece]
) -> list[Board]:
    """The positions with these numbers: `pieces` are the table's, on the walls of `like`."""

    @cache
    def moved(index: int, row: int, col: int) -> Piece:
        return Piece(row, col, *pieces[index][2:])

    made = []
    indices = range(len(pieces))
    for first in range(0, len(numbers), CHUNK):
        chunk = numbers[first : first + CHUNK]
        places = table.places(chunk)
        # `map` ends with the indices, so each board takes just its own share of these.
        rows, cols = iter(places[::2]), iter(places[1::2])
        made += [
            like._with_pieces(map(moved, indices, rows, cols), known_to_fit=True) for _ in chunk
        ]
    return made
