"""The strategies.

Hypothesis draws the features, so that it can shrink them away. A seeded generator lays out the
board, since Hypothesis's own taste for simple values would give mostly trivial puzzles.
"""

from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Any, NamedTuple

from slide.model.board import Board
from slide.model.pieces import Cell, Piece
from slide.model.puzzle import Puzzle
from slide.support.extras import needs
from slide.testing import _layouts as layouts
from slide.testing._layouts import BENT, MAX_POSITIONS, RAGGED, RECTANGLES, SPLIT, Mirror
from slide.testing._piece_rules import another_goal, with_piece_rules
from slide.testing._rules import Pieces, placed, reachable

with needs("testing", "slide.testing"):
    from hypothesis import assume, currently_in_test_context, note
    from hypothesis import strategies as st

_MAX_SIDE = 5
# Height and width. The roomier sizes, which make the deeper puzzles, are drawn more often.
_SIZES = [*product(range(1, 6), range(2, 6)), (5, 1), *list(product(range(3, 6), range(3, 6))) * 6]
_ATTEMPTS = 20


class _Allowed(NamedTuple):
    sizes: list[tuple[int, int]]
    walls: bool
    shapes: bool
    labels: bool
    axis_locks: bool
    doors: bool
    groups: bool
    locks: bool
    symmetric: bool | None


def boards(
    *,
    max_height: int = _MAX_SIDE,
    max_width: int = _MAX_SIDE,
    walls: bool = False,
    shapes: bool = False,
    labels: bool = False,
    axis_locks: bool = False,
    doors: bool = False,
    groups: bool = False,
    locks: bool = False,
    symmetric: bool | None = None,
) -> st.SearchStrategy[Board]:
    """Crowded boards that reach fewer than 400 positions. The options are those of `puzzles`."""
    sizes = _sizes(max_height, max_width)
    return _boards(
        _Allowed(sizes, walls, shapes, labels, axis_locks, doors, groups, locks, symmetric)
    )


def puzzles(
    *,
    max_height: int = _MAX_SIDE,
    max_width: int = _MAX_SIDE,
    walls: bool = False,
    shapes: bool = False,
    labels: bool = False,
    axis_locks: bool = False,
    doors: bool = False,
    groups: bool = False,
    locks: bool = False,
    several_goals: bool = False,
    symmetric: bool | None = None,
    partial: bool | None = False,
    solvable: bool | None = None,
) -> st.SearchStrategy[Puzzle]:
    """Puzzles whose start reaches fewer than 400 positions, so that any solver can decide them.

    By default they hold only rectangles, and have a full goal. For the last three options, None
    gives both sorts.

    Args:
        max_height: From 1 to 5, as is `max_width`.
        walls: Some boards have walls.
        shapes: Some pieces are bent, have windows or teeth, or are in separate patches.
        labels: Some pieces are distinct from others of their shape.
        axis_locks: Some boards are axis-locked.
        doors: Some boards have cells that only certain pieces may enter.
        groups: Some pieces are interchangeable only within a group.
        locks: Some single pieces slide along one axis.
        several_goals: Some puzzles have up to three goals, any of which will do.
        symmetric: The layout is made to be its own mirror image, though its rules may not be.
        partial: The goal shows only some pieces.
        solvable: The puzzle has a solution.
    """
    sizes = _sizes(max_height, max_width)
    allowed = _Allowed(sizes, walls, shapes, labels, axis_locks, doors, groups, locks, symmetric)
    return _puzzles(allowed, partial, solvable, several_goals)


def _sizes(max_height: int, max_width: int) -> list[tuple[int, int]]:
    for name, side in ("max_height", max_height), ("max_width", max_width):
        if side not in range(1, _MAX_SIDE + 1):
            raise ValueError(f"{name} must be from 1 to {_MAX_SIDE}, not {side!r}")
    fitting = [size for size in _SIZES if size[0] <= max_height and size[1] <= max_width]
    return fitting or [(max_height, max_width)]


@st.composite
def _boards(draw: st.DrawFn, allowed: _Allowed) -> Board:
    axis = _axis(draw, allowed)
    features = _features(draw, allowed)
    rng = Random(repr((draw(st.integers(0, 2**32)), axis, features)))
    board, _, _ = _ruled_board(rng, allowed, axis, features, _rule_counts(draw, allowed))
    _show(str(board))
    return board


@st.composite
def _puzzles(
    draw: st.DrawFn,
    allowed: _Allowed,
    partial: bool | None,
    solvable: bool | None,
    several_goals: bool,
) -> Puzzle:
    axis = _axis(draw, allowed)
    partial = draw(st.booleans()) if partial is None else partial
    features = _features(draw, allowed)
    rng = Random(repr((draw(st.integers(0, 2**32)), axis, partial, features)))
    counts = _rule_counts(draw, allowed)
    goal_count = draw(st.sampled_from([1, 2, 2, 3])) if several_goals else 1
    shuffling = {None: 0.35, True: 0.0, False: 1.0}[solvable]
    for _ in range(_ATTEMPTS):
        layout = _ruled_board(rng, allowed, axis, features, counts)
        puzzle, is_solvable = _with_a_goal(rng, *layout, partial, shuffling, goal_count)
        if solvable in (None, is_solvable):
            break
    assume(solvable in (None, is_solvable))
    _show(layouts.described(puzzle))
    return puzzle


def _axis(draw: st.DrawFn, allowed: _Allowed) -> str | None:
    symmetric = draw(st.booleans()) if allowed.symmetric is None else allowed.symmetric
    return draw(st.sampled_from(["left-right", "top-bottom"])) if symmetric else None


def _features(draw: st.DrawFn, allowed: _Allowed) -> dict[str, Any]:
    def one_of(is_allowed: bool, *choices: Any) -> Any:
        return draw(st.sampled_from(choices)) if is_allowed else choices[0]

    return {
        "palette": RECTANGLES + one_of(allowed.shapes, [], BENT, SPLIT, BENT + SPLIT),
        "ragged": one_of(allowed.shapes, (), (), (), RAGGED),
        "labels": one_of(allowed.labels, [None], [None, None, None, "a"], [None, *"ab"]),
        "wall_count": one_of(allowed.walls, 0, 0, 1, 2),
        "axis_locked": one_of(allowed.axis_locks, False, False, False, True),
    }


def _rule_counts(draw: st.DrawFn, allowed: _Allowed) -> dict[str, int]:
    return {
        rule: draw(st.integers(0, 2)) if getattr(allowed, rule) else 0
        for rule in ("doors", "groups", "locks")
    }


def _ruled_board(
    rng: Random,
    allowed: _Allowed,
    axis: str | None,
    features: dict[str, Any],
    counts: dict[str, int],
) -> tuple[Board, list[Pieces], Mirror]:
    """As `_mobile_board`, with so many doors, groups and locks."""
    while True:
        board, positions, mirror = _mobile_board(rng, allowed, axis, features)
        if any(counts.values()):
            candidates = [with_piece_rules(rng, board, mirror, **counts) for _ in range(3)]
            board = max(candidates, key=lambda board: len(reachable(board, 30)))
            positions = reachable(board, MAX_POSITIONS)
        if len(positions) < MAX_POSITIONS:
            return board, positions, mirror


def _mobile_board(
    rng: Random, allowed: _Allowed, axis: str | None, features: dict[str, Any]
) -> tuple[Board, list[Pieces], Mirror]:
    """A board with few positions but not too few; those positions; and its symmetry."""
    while True:
        size = rng.choice(allowed.sizes)
        mirror = _mirror(axis, *size)
        # Most crowded boards are jammed, so take the one of a few that reaches most positions.
        candidates = [
            layouts.laid_out(rng, size, mirror, hole_count=rng.randint(1, 4), **features)
            for _ in range(6)
        ]
        board = max(candidates, key=lambda board: len(reachable(board, 30)))
        if allowed.walls:
            return *layouts.walled_in(rng, board, mirror), mirror
        if len(positions := reachable(board, MAX_POSITIONS)) < MAX_POSITIONS:
            return board, positions, mirror


def _mirror(axis: str | None, height: int, width: int) -> Mirror:
    def mirror(cell: Cell) -> Cell:
        row, col = cell
        if axis is None:
            return cell
        return (row, width - 1 - col) if axis == "left-right" else (height - 1 - row, col)

    return mirror


def _with_a_goal(
    rng: Random,
    board: Board,
    positions: list[Pieces],
    mirror: Mirror,
    partial: bool,
    shuffling: float,
    goal_count: int,
) -> tuple[Puzzle, bool]:
    """A puzzle between the board and another position, and whether it is solvable."""
    far = rng.choice(positions[len(positions) * 3 // 4 :])
    start = layouts.shuffled(rng, board) if rng.random() < shuffling else far
    goal: Sequence[Piece] = board.pieces
    from_start = reachable(board._with_pieces(start), MAX_POSITIONS)
    if len(from_start) == MAX_POSITIONS or rng.random() < 0.2:
        start, goal, from_start = goal, start, positions
    if partial and rng.random() < 0.6:
        goal = layouts.hardest_part(board, goal, from_start, mirror)
    elif partial:
        goal = [piece for piece in goal if rng.random() < 0.7]
    goals = [goal]
    for _ in range(1, goal_count):
        goals.insert(rng.randint(0, 1), another_goal(rng, board, goal, from_start, mirror))
    puzzle = Puzzle(board._with_pieces(start), [*map(board._with_pieces, goals)], partial=partial)
    wanted = [placed(board, goal) for goal in goals]
    return puzzle, any(goal <= placed(board, pieces) for pieces in from_start for goal in wanted)


def _show(text: str) -> None:
    """Have Hypothesis print this beside a failing example."""
    if currently_in_test_context():
        note(text)
