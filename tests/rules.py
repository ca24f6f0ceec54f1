"""A replay apart from the engine and the reference. It holds the model to the rules as well."""

from slide import Length
from slide.testing._rules import holes, neighbours, reachable, stepped

__all__ = ["cost", "holes", "neighbours", "placed", "reachable", "replay"]


def placed(pieces):
    return frozenset((piece.row, piece.col, piece.shape, piece.label) for piece in pieces)


def replay(puzzle, solution):
    """Assert that the solution is legal and reaches the goal, and return its length."""
    board = puzzle.start
    pieces = {(piece.row, piece.col): piece for piece in board.pieces}
    empty = holes(board, board.pieces)
    steps = moves = 0
    last_place = None
    for slide in solution:
        row, col, to_row, to_col = slide
        assert (row == to_row) != (col == to_col), f"{slide} is not straight"
        assert (row, col) in pieces, f"{slide} starts at no piece's place"
        piece = pieces.pop((row, col))
        direction = (to_row > row) - (to_row < row), (to_col > col) - (to_col < col)
        across = piece.width > piece.height if row != to_row else piece.height > piece.width
        assert not (board.axis_locked and across), f"{slide} breaks the axis lock"
        while (piece.row, piece.col) != (to_row, to_col):
            moved = stepped(board, piece, empty, *direction)
            assert moved, f"{slide} is blocked"
            empty = empty.union(piece.cells).difference(moved.cells)
            piece = moved
            steps += 1
        moves += (row, col) != last_place
        last_place = to_row, to_col
        pieces[last_place] = piece
    end, goal = placed(pieces.values()), placed(puzzle.goal.pieces)
    assert goal <= end if puzzle.partial else goal == end, "the goal is not reached"
    return Length(steps, len(solution), moves)


def cost(length, metric):
    """What a shortest solution minimises: the metric, then its tie-break."""
    return getattr(length, metric), length.moves if metric == "steps" else length.steps
