"""Putting a goal under the walls and rules of its start."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import cast

from slide.errors import InvalidPuzzle
from slide.model.board import Board
from slide.model.kinds import Kind
from slide.model.pieces import Piece, Shape, shape_in_words
from slide.model.producer import Producer


def goal_boards(given: Producer | Sequence[Producer], start: Board) -> tuple[Board, ...]:
    """One goal or several, without repeats."""
    # A user's named tuple may be a producer, so the type must be exact.
    if type(given) not in (list, tuple):
        return (_on_board_of(Board.of(cast(Producer, given)), start),)
    goals = [_on_board_of(Board.of(goal), start) for goal in cast(Sequence[Producer], given)]
    if not goals:
        raise InvalidPuzzle("the list of goals is empty")
    return tuple(dict.fromkeys(goals) if goals[1:] else goals)


def goal_with(pieces: Iterable[Piece], start: Board) -> Board:
    """A goal with these pieces.

    Doors, groups and locks go by name. So where the start has any, a piece without a namesake of
    its shape takes the name of one that it can only mean.
    """
    if not start._by_name.names:
        return start._with_pieces(pieces)
    known, pieces = start._names_and_shapes, list(pieces)
    shown = {(piece.name, piece.shape) for piece in pieces}
    if shown <= known:
        return start._with_pieces(pieces)
    # The names of each kind. Those that the goal does not show come last, and are taken first.
    names: dict[Shape, dict[Kind, list[str | None]]] = defaultdict(dict)
    for piece in sorted(start.pieces, key=lambda piece: (piece.name, piece.shape) not in shown):
        if not piece.distinct:
            names[piece.shape].setdefault(start._kind_of(piece), []).append(piece.name)

    def named(piece: Piece) -> Piece:
        kinds = names[piece.shape]
        if piece.distinct or (piece.name, piece.shape) in known or not kinds:
            return piece
        plain = start._kind_of(piece._replace(name=None))
        if plain not in kinds and len(kinds) > 1:
            raise InvalidPuzzle(
                f"the piece at ({piece.row}, {piece.col}) needs the name of one on the board, "
                f"since those that are {shape_in_words(piece.shape)} are not interchangeable"
            )
        free = kinds.get(plain) or next(iter(kinds.values()))
        return piece._replace(name=free.pop() if free[1:] else free[0])

    return start._with_pieces(map(named, pieces))


def _on_board_of(goal: Board, start: Board) -> Board:
    if (goal.height, goal.width) != (start.height, start.width):
        raise InvalidPuzzle(
            f"the goal is {goal.height}x{goal.width}, but the board is {start.height}x{start.width}"
        )
    if goal._has_rules_of(start):
        return goal
    if extra := goal.walls - start.walls:
        raise InvalidPuzzle(f"the goal has a wall at {min(extra)}, but the board has none there")
    try:
        return goal_with(goal.pieces, start)
    except InvalidPuzzle as error:
        raise InvalidPuzzle(f"in the goal, {error}") from None
