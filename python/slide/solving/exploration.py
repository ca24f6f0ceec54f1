"""Every position that a start reaches, and how far each is from the goal."""

from __future__ import annotations

import functools
import io
import operator
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, repeat, starmap
from typing import TYPE_CHECKING, Any, final

from slide import _core
from slide.errors import SearchStopped
from slide.formats.shared.lettering import alphabet, drawn, lettered
from slide.model.board import Board
from slide.model.moves import Metric, SolutionMove, unpack
from slide.model.pieces import Piece
from slide.model.plain import EMPTY, WALL
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle, as_puzzle
from slide.model.result import stopped
from slide.solving.distance_table import boards, build_table, chunks, drawings
from slide.solving.options import ExploreOptions
from slide.solving.stops import within
from slide.support.extras import needs
from slide.support.frozen import Frozen
from slide.support.keywords import Unpack, takes
from slide.support.sizes import size_in_words
from slide.support.text import counted

if TYPE_CHECKING:
    import networkx
    from numpy.typing import NDArray

# One more, on a 3x5 board, would take terabytes.
_MAX_TILES = 13
# What NetworkX takes for a node without its drawing, and for an edge, as measured.
_NODE_BYTES, _EDGE_BYTES = 550, 220
# Asking the system what is free takes longer than making so much.
_ALWAYS_FREE = 16 << 20


@takes(ExploreOptions)
def explore(
    initial: Puzzle | Producer,
    final: Producer | None = None,
    *,
    partial: bool = False,
    metric: Metric = "moves",
    **options: Unpack[ExploreOptions],
) -> Exploration:
    """Visit every position that the start reaches, and measure its distance to the goal.

    The puzzle is given as for `search`. Raises `SearchStopped` at a limit.
    """
    with within(options):
        puzzle, began = as_puzzle(initial, final, partial), time.perf_counter()
        _refuse_too_many_tiles(puzzle)
        build = functools.partial(_core.DistanceTable.explore, puzzle._engine())
        table = build_table(build, metric, options)
        return Exploration(puzzle, metric, time.perf_counter() - began, table)


def _refuse_too_many_tiles(puzzle: Puzzle) -> None:
    """They would fill the memory, and then get the advice to raise its limit."""
    # Loaded here, to keep the generator out of every command's start.
    from slide.solving.tile_walks import is_tile_puzzle

    if (tiles := len(puzzle.start.pieces)) > _MAX_TILES and is_tile_puzzle(puzzle):
        positions = f"half of {tiles + 1:,} factorial positions"
        raise SearchStopped(stopped(f"{tiles:,} tiles reach {positions}, too many for any table"))


@final
class Exploration(Frozen):
    """The positions that a puzzle's start reaches, numbered from 0, nearest to the goal first.

    Mirror images count apart. `histogram[d]` positions are at distance `d`. If the goal cannot be
    reached, it is empty, and `hardest` and every distance are None.
    """

    puzzle: Puzzle
    metric: Metric
    states: int
    goals: int
    histogram: tuple[int, ...]
    max_distance: int | None
    hardest: Board | None
    seconds: float
    _table: _core.DistanceTable
    _examples: _Examples

    def __init__(
        self, puzzle: Puzzle, metric: Metric, seconds: float, table: _core.DistanceTable | bytes
    ) -> None:
        if isinstance(table, bytes):
            _require_memory(len(table), "the exploration")
            engine = puzzle._engine()
            table = _core.DistanceTable.from_bytes(engine, metric, table, memory_limit=sys.maxsize)
        histogram = tuple(end - first for first, end in pairwise([0, *table.layer_ends]))
        self.__dict__.update(
            puzzle=puzzle,
            metric=metric,
            states=table.states,
            goals=histogram[0] if histogram else 0,
            histogram=histogram,
            max_distance=len(histogram) - 1 if histogram else None,
            seconds=seconds,
            _table=table,
            _examples=_Examples(puzzle.start),
        )
        self.__dict__["hardest"] = self.board(self.states - 1) if histogram else None

    def distance(self, board: Producer) -> int | None:
        """The length of a shortest solution from this position, or None if there is none."""
        return self._table.distance(self.number(board))

    def best_moves(self, board: Producer) -> list[tuple[SolutionMove, ...]]:
        """Every first move of a shortest solution, as its slides; those of fewest steps first.

        Only in the metric "moves" can a move have more than one slide. `Board.apply` takes it.
        """
        return [tuple(unpack(slides)) for slides in self._table.best_moves(self.number(board))]

    def number(self, board: Producer) -> int:
        """A position's number. Like `distance`, raises ValueError unless the start reaches it."""
        number = self._find(Board.of(board))
        if number is None:
            raise ValueError("this position cannot be reached from the start that was explored")
        return number

    def board(self, number: int) -> Board:
        """The position with this number. Interchangeable pieces are named in reading order."""
        if not 0 <= operator.index(number) < self.states:
            raise IndexError(f"positions are numbered from 0 to {self.states - 1}, not {number}")
        start = self.puzzle.start
        return next(boards(self._table, [number], start, start.pieces))

    def to_numpy(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The positions, of shape (states, height, width), and their distances, or -1 for none.

        A cell holds 0 if it is empty, -1 for a wall, and i + 1 for `puzzle.start.pieces[i]`.
        Raises MemoryError at once if they would not fit in memory.
        """
        with needs("numpy", "Exporting arrays"):
            import numpy as np

        start, size = self.puzzle.start, self._cell_bytes
        _require_memory(self.states * (start.height * start.width * size + 4), "the arrays")
        positions = np.empty((self.states, start.height, start.width), f"<i{size}")
        distances = np.empty(self.states, "<i4")
        for array, parts in (positions, self._grids()), (distances, self._distances()):
            unfilled = array.data.cast("B")
            for part in parts:
                unfilled[: len(part)] = part
                unfilled = unfilled[len(part) :]
        return positions, distances

    def to_networkx(self) -> networkx.Graph[int]:
        """The positions by their numbers, with an edge for each move.

        A node has a `distance`, or -1 for none, and a `position`: its rows, joined by spaces.
        The graph has its `metric`, and the number of the `start`. Raises MemoryError at once if it
        would not fit in memory.
        """
        with needs("networkx", "Exporting the graph"):
            import networkx

        start = self.puzzle.start
        nodes = self.states * (_NODE_BYTES + start.height * (start.width + 1))
        moves = self._table.count_moves(0, self.states)
        _require_memory(nodes + moves // 2 * _EDGE_BYTES, "the graph")
        graph: networkx.Graph[int] = networkx.Graph(metric=self.metric, start=self.number(start))
        for number, distance, position in chain.from_iterable(self._nodes()):
            graph.add_node(number, distance=distance, position=position)
        first = 0
        while first < self.states:
            edges, first = self._table.edges(first)
            graph.add_edges_from(edges)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """The object that `slide explore --json` prints."""
        return {
            "status": "solved" if self.histogram else "unsolvable",
            "metric": self.metric,
            "states": self.states,
            "goals": self.goals,
            "distance": self.distance(self.puzzle.start),
            "max_distance": self.max_distance,
            "hardest": self._drawing(self.states - 1).split(" ") if self.histogram else None,
            "histogram": list(self.histogram),
            "reason": None if self.histogram else "no position that can be reached meets the goal",
            "seconds": self.seconds,
        }

    @property
    def _cell_bytes(self) -> int:
        """Those of the smallest signed integer that can number the pieces."""
        return next(n for n in (1, 2, 4) if len(self.puzzle.start.pieces) < 1 << 8 * n - 1)

    @property
    def _layers(self) -> Iterator[tuple[int, int]]:
        """Each distance, or -1 for none, with how many positions have it."""
        return enumerate(self.histogram) if self.histogram else iter([(-1, self.states)])

    def _grids(self) -> Iterator[bytes]:
        """The bytes of the array of positions, a part at a time."""
        start, size = self.puzzle.start, self._cell_bytes
        cells = [bytes(size)] * (start.height * start.width)
        for row, col in start.walls:
            cells[row * start.width + col] = b"\xff" * size
        floor = b"".join(cells)
        marks = b"".join(n.to_bytes(size, "little") for n in range(1, len(start.pieces) + 1))
        for chunk in chunks(range(self.states), len(floor)):
            yield self._table.painted(chunk, size, floor, marks)

    def _distances(self) -> Iterator[bytes]:
        """The bytes of the array of distances, a part at a time."""
        for distance, count in self._layers:
            for chunk in chunks(range(count), 4):
                yield distance.to_bytes(4, "little", signed=True) * len(chunk)

    def _nodes(self) -> Iterator[Iterator[tuple[int, int, str]]]:
        """Chunks of positions, each as its number, its distance and its drawing."""
        distances = chain.from_iterable(starmap(repeat, self._layers))
        for numbers, texts in self._drawings(range(self.states)):
            yield zip(numbers, distances, texts, strict=False)

    def _drawing(self, number: int) -> str:
        return next(self._drawings([number]))[1][0]

    def _drawings(self, numbers: Sequence[int]) -> Iterator[tuple[Sequence[int], list[str]]]:
        start = self.puzzle.start
        # Labels too long to draw get letters like any other name.
        plain = start._with_pieces(p._replace(distinct=False) for p in start.pieces)
        at = {p[:2]: p.name or "" for p in lettered([plain], alphabet(), _is_one_character)[0]}
        marks = "".join(at[piece[:2]] for piece in start.pieces)
        return drawings(self._table, numbers, drawn(start, ()), marks, " ")

    def _find(self, board: Board) -> int | None:
        start, examples = self.puzzle.start, self._examples
        if (board.height, board.width, board.walls) != (start.height, start.width, start.walls):
            return None
        try:
            pieces = [(examples[p[2:]], p.row, p.col) for p in board.pieces]
        except KeyError:
            return None
        return self._table.find(pieces)

    def __contains__(self, board: object) -> bool:
        return isinstance(board, Board) and self._find(board) is not None

    def __reduce__(self) -> tuple[Any, ...]:
        _require_memory(self._table.stored_size, "the pickle")
        stored = io.BytesIO()
        self._table.store(stored.write)
        return Exploration, (self.puzzle, self.metric, self.seconds, stored.getvalue())

    def __repr__(self) -> str:
        return (
            f"<Exploration of {counted(self.states, 'state')}: {counted(self.goals, 'goal')}, "
            f"max_distance={self.max_distance} in {self.metric}>"
        )


class _Examples(dict[tuple[Any, ...], int]):
    """For a piece without its place, the index of one of its kind among the start's pieces.

    The start's own are listed, since working out a kind takes longer than finding a position.
    """

    def __init__(self, start: Board) -> None:
        kinds = list(map(start._kind_of, start.pieces))
        self._start, self._by_kind = start, {kind: index for index, kind in enumerate(kinds)}
        for piece, kind in zip(start.pieces, kinds, strict=True):
            self[piece[2:]] = self._by_kind[kind]

    def __missing__(self, unplaced: tuple[Any, ...]) -> int:
        return self._by_kind[self._start._kind_of(Piece(0, 0, *unplaced))]


def _require_memory(size: int, what: str) -> None:
    """The system would grant it, and kill the process once it was used."""
    if size > _ALWAYS_FREE and size > (free := _core.spare_bytes()):
        sizes = f"{size_in_words(size)} of memory, and {size_in_words(free)} is free"
        raise MemoryError(f"{what} would take {sizes}")


def _is_one_character(name: str) -> bool:
    return len(name) == 1 and name.isprintable() and name not in (" ", EMPTY, WALL)
