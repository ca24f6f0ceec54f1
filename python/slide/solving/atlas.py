"""What exploring and designing share: running the engine, and turning its positions into boards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from slide.errors import SearchStopped
from slide.model.board import Board
from slide.model.moves import Metric
from slide.model.pieces import Piece
from slide.model.result import Progress, stopped
from slide.solving import options

if TYPE_CHECKING:
    from slide import _core

# The engine is asked about so many positions at a time, which keeps Ctrl-C quick.
CHUNK = 4096


def survey(
    work: Callable[..., _core.Atlas | tuple[str, int, float]],
    metric: Metric,
    time_limit: float | None,
    memory_limit: int | str | None,
    progress: Callable[[Progress], object] | None,
) -> _core.Atlas:
    """Check the options, do the work, and raise `SearchStopped` if it ends at a limit."""
    atlas = work(
        options.metric(metric),
        time_limit=options.seconds(time_limit),
        memory_limit=options.size(memory_limit),
        progress=options.progress(progress),
    )
    if not isinstance(atlas, tuple):
        return atlas
    reason, states, seconds = atlas
    raise SearchStopped(stopped(reason, "breadth-first", states, seconds))


def boards(
    atlas: _core.Atlas, numbers: Sequence[int], like: Board, pieces: Sequence[Piece]
) -> list[Board]:
    """The positions with these numbers: `pieces` are the atlas's, on the walls of `like`."""

    @cache
    def moved(index: int, row: int, col: int) -> Piece:
        return Piece(row, col, *pieces[index][2:])

    made = []
    indices = range(len(pieces))
    for first in range(0, len(numbers), CHUNK):
        chunk = numbers[first : first + CHUNK]
        places = atlas.places(chunk)
        # `map` ends with the indices, so each board takes just its own share of these.
        rows, cols = iter(places[::2]), iter(places[1::2])
        layouts = (map(moved, indices, rows, cols) for _ in chunk)
        made += [like._with_pieces(layout, known_to_fit=True) for layout in layouts]
    return made
