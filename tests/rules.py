"""A replay apart from the engine and the reference. It holds the model to the rules as well."""

from slide import Length
from slide.testing._rules import holes, neighbours, reachable, stepped

__all__ = ["cost", "holes", "neighbours", "placed", "reachable", "replay"]


def placed(pieces):
    return frozenset((piece.row, piece.col, piece.shape, piece.label) for piece in pieces)


def axes(board, piece):
    """Whether the piece may slide horizontally, and vertically."""
    if piece.name in board.locks:
        return board.locks[piece.name] == "horizontal", board.locks[piece.name] == "vertical"
    free = not board.axis_locked
    return free or piece.width >= piece.height, free or piece.height >= piece.width


def standing(board, pieces):
    """As `placed`, with all else that tells pieces apart on this board."""
    groups = {name: group for group in board.groups for name in group}
    return {
        (
            *p[:3],
            (p.name,) if p.distinct else groups.get(p.name),
            axes(board, p),
            board.doors.get(p.name),
        )
        for p in pieces
    }


def replay(puzzle, solution):
    """Assert that the solution is legal and reaches the goal, and return its length."""
    board = puzzle.start
    pieces = {(piece.row, piece.col): piece for piece in board.pieces}
    empty = holes(board, board.pieces)
    doors = set().union(*board.doors.values())
    steps = moves = 0
    last_place = None
    for slide in solution:
        row, col, to_row, to_col = slide
        assert (row == to_row) != (col == to_col), f"{slide} is not straight"
        assert (row, col) in pieces, f"{slide} starts at no piece's place"
        piece = pieces.pop((row, col))
        direction = (to_row > row) - (to_row < row), (to_col > col) - (to_col < col)
        assert axes(board, piece)[row != to_row], f"{slide} breaks the axis lock"
        shut = doors - board.doors.get(piece.name, set())
        while (piece.row, piece.col) != (to_row, to_col):
            moved = stepped(board, piece, empty, *direction)
            assert moved, f"{slide} is blocked"
            cells = moved.cells
            assert shut.isdisjoint(cells), f"{slide} enters another piece's door"
            empty.update(piece.cells)
            empty.difference_update(cells)
            piece = moved
            steps += 1
        moves += (row, col) != last_place
        last_place = to_row, to_col
        pieces[last_place] = piece
    end = standing(board, pieces.values())
    goals = (standing(board, goal.pieces) for goal in puzzle.goals)
    assert any(goal <= end if puzzle.partial else goal == end for goal in goals), "no goal is met"
    return Length(steps, len(solution), moves)


def cost(length, metric):
    """What a shortest solution minimises: the metric, then its tie-break."""
    return getattr(length, metric), length.moves if metric == "steps" else length.steps
