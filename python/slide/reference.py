"""A plain solver in pure Python: slow, but short enough to read and trust.

It shares no logic with the engine, which is tested against it.

A position is a set of blocks, and a block is a set of cells, so that two positions are equal
whenever they differ only by swapping interchangeable pieces. A turn takes one block somewhere
else. Every metric prices a turn as a pair, its own count first and its tie-break second, and
Dijkstra's algorithm finds the cheapest way to a goal.
"""

from __future__ import annotations

import heapq
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, product
from typing import NamedTuple

from slide.errors import SearchStopped
from slide.model.board import Board
from slide.model.moves import METRICS, Metric, SolutionMove
from slide.model.pieces import Cell
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle, as_puzzle
from slide.model.result import stopped

__all__ = ["solve"]

_Direction = tuple[int, int]
_SIDEWAYS = ((0, -1), (0, 1))
_UP_AND_DOWN = ((-1, 0), (1, 0))


class _Block(NamedTuple):
    cells: frozenset[Cell]
    # A distinct piece is a group of one. Most pieces are in none, which is the empty group.
    group: tuple[str, ...]
    directions: tuple[_Direction, ...]
    doors: frozenset[Cell]

    def stepped(self, direction: _Direction) -> _Block:
        down, right = direction
        cells = frozenset((row + down, col + right) for row, col in self.cells)
        return _Block(cells, self.group, self.directions, self.doors)


_Position = frozenset[_Block]
_Turn = tuple[SolutionMove, ...]


class _Steps(NamedTuple):
    """Where a step each way would take a block. It needs one of the cells `beside` it empty."""

    to: dict[_Direction, tuple[_Block, SolutionMove]]
    beside: frozenset[Cell]


_StepsOf = Callable[[_Block], _Steps]


def solve(
    initial: Puzzle | Producer,
    final: Producer | None = None,
    optimal: Metric = "steps",
    max_states: int = 1_000_000,
    *,
    partial: bool = False,
) -> list[SolutionMove] | None:
    """A shortest solution of a puzzle, or of an initial and a final board; None if there is none.

    Args:
        optimal: "steps", where ties go to the fewest moves; or "straight" or "moves", where they
            go to the fewest steps.
        max_states: Raise `SearchStopped` on meeting more positions than this.
        partial: The final board shows only the pieces that matter.
    """
    if optimal not in METRICS:
        raise ValueError(f"optimal must be 'steps', 'straight' or 'moves', not {optimal!r}")
    puzzle = as_puzzle(initial, final, partial)
    board, start = puzzle.start, _position(puzzle.start)
    goals = [
        goal for goal in map(_position, puzzle.goals) if _can_have(start, goal, puzzle.partial)
    ]
    if not goals:
        return None

    began = time.perf_counter()
    floor = set(product(range(board.height), range(board.width))) - board.walls
    doors = frozenset[Cell]().union(*board.doors.values())
    steps_of = cache(_steps)  # The same few blocks make up every position.
    cheapest = {start: (0, 0)}
    came_from: dict[_Position, tuple[_Position, _Turn]] = {}
    arrival = count()  # Equally cheap positions are served in the order they came.
    queue = [((0, 0), next(arrival), start)]

    while queue:
        cost, _, position = heapq.heappop(queue)
        if cost > cheapest[position]:
            continue
        if any(goal <= position for goal in goals):
            return _walk_back(position, came_from)
        for after, turn in _turns(position, floor, doors, steps_of, corners=optimal != "straight"):
            steps = sum(slide.distance for slide in turn)
            price = (steps, 1) if optimal == "steps" else (1, steps)
            total = (cost[0] + price[0], cost[1] + price[1])
            if after not in cheapest or total < cheapest[after]:
                cheapest[after] = total
                came_from[after] = position, turn
                heapq.heappush(queue, (total, next(arrival), after))
                if len(cheapest) > max_states:
                    reason = f"The search passed its limit of {max_states:,} states."
                    seconds = time.perf_counter() - began
                    raise SearchStopped(stopped(reason, "reference", max_states, seconds))
    return None


def _can_have(start: _Position, goal: _Position, partial: bool) -> bool:
    """Whether the start has the goal's blocks, wherever they stand."""
    present, wanted = (
        Counter(block.stepped((-min(block.cells)[0], -min(block.cells)[1])) for block in position)
        for position in (start, goal)
    )
    return wanted <= present if partial else wanted == present


def _position(board: Board) -> _Position:
    blocks = []
    for piece in board.pieces:
        directions: tuple[_Direction, ...] = _SIDEWAYS + _UP_AND_DOWN
        if board.axis_locked and piece.width != piece.height:
            directions = _SIDEWAYS if piece.width > piece.height else _UP_AND_DOWN
        name = piece.name or ""
        if name in board.locks:
            directions = _SIDEWAYS if board.locks[name] == "horizontal" else _UP_AND_DOWN
        group = (name,) if piece.distinct else next((g for g in board.groups if name in g), ())
        doors = board.doors.get(name, frozenset())
        blocks.append(_Block(frozenset(piece.cells), group, directions, doors))
    return frozenset(blocks)


def _steps(block: _Block) -> _Steps:
    to, covered = {}, set[Cell]()
    for direction in block.directions:
        there = block.stepped(direction)
        to[direction] = there, SolutionMove(*min(block.cells), *min(there.cells))
        covered |= there.cells
    return _Steps(to, frozenset(covered - block.cells))


def _turns(
    position: _Position, floor: set[Cell], doors: frozenset[Cell], steps_of: _StepsOf, corners: bool
) -> Iterator[tuple[_Position, _Turn]]:
    """Every position that one turn leads to, and that turn."""
    empty = floor.difference(*[block.cells for block in position])
    loose = [block for block in position if not empty.isdisjoint(steps_of(block).beside)]
    # Reading order makes the solution the same on every run.
    for block in sorted(loose, key=lambda block: min(block.cells)):
        room = (empty | block.cells) - (doors - block.doors)
        choices = [block.directions] if corners else [(way,) for way in block.directions]
        others = position - {block}
        for directions in choices:
            for moved, turn in _journeys(block, room, directions, steps_of):
                yield others | {moved}, turn


def _journeys(
    block: _Block, room: set[Cell], directions: tuple[_Direction, ...], steps_of: _StepsOf
) -> Iterator[tuple[_Block, _Turn]]:
    """Everywhere that a block can go within `room`, each by a route of the fewest steps."""
    routes: dict[_Block, _Turn] = {block: ()}
    queue = deque([block])
    while queue:
        here = queue.popleft()
        steps = steps_of(here).to
        for direction in directions:
            there, step = steps[direction]
            if there.cells <= room and there not in routes:
                routes[there] = _extended(routes[here], step)
                queue.append(there)
                yield there, routes[there]


def _extended(turn: _Turn, step: SolutionMove) -> _Turn:
    """The turn with one more step, which lengthens its last slide if it goes the same way."""
    if turn and turn[-1].direction == step.direction:
        return (*turn[:-1], SolutionMove(turn[-1].row, turn[-1].col, step.to_row, step.to_col))
    return (*turn, step)


def _walk_back(
    position: _Position, came_from: dict[_Position, tuple[_Position, _Turn]]
) -> list[SolutionMove]:
    turns = []
    while position in came_from:
        position, turn = came_from[position]
        turns.append(turn)
    return [slide for turn in reversed(turns) for slide in turn]
