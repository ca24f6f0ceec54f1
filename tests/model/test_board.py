import pickle
from collections import namedtuple
from itertools import repeat
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import slide
from slide import Board, BoardProducer, InvalidPuzzle, Piece, ProducerPiece, Puzzle, Shape

UNIT = Shape.rectangle(1, 1)
HOOK = Shape.of([(0, 1), (1, 0), (1, 1)])


def producer(height, width, pieces):
    return SimpleNamespace(
        getBoardHeight=lambda: height, getBoardWidth=lambda: width, getPieces=lambda: pieces
    )


def test_a_shape_is_relative_to_its_first_cell():
    assert HOOK.cells == ((0, 0), (1, -1), (1, 0))
    assert (HOOK.height, HOOK.width, HOOK.is_rectangle) == (2, 2, False)
    assert Shape.of([(7, 7), (7, 8)]) == Shape.rectangle(1, 2) != Shape.rectangle(2, 1)


@pytest.mark.parametrize("cells", [[], [(0, 0), (0, 10**12)], [(0, 0.5)], [1], None])
def test_nonsense_is_no_shape(cells):
    with pytest.raises(InvalidPuzzle):
        Shape.of(cells)


cells = st.tuples(st.integers(-1, 5), st.integers(-1, 5))
bodies = st.sets(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=4)


@given(st.lists(st.tuples(cells, bodies), max_size=3), st.sets(cells, max_size=1))
def test_a_board_is_valid_exactly_when_all_cells_are_on_it_and_differ(placed, walls):
    pieces = [Piece(*place, Shape.of(body)) for place, body in placed]
    covered = list(walls)
    for (row, col), body in placed:
        first_row, first_col = min(body)
        covered += [(row + r - first_row, col + c - first_col) for r, c in body]
    if len(set(covered)) == len(covered) and all(0 <= r < 6 and 0 <= c < 5 for r, c in covered):
        assert str(Board(6, 5, pieces, walls=walls)).count(".") == 30 - len(covered)
    else:
        with pytest.raises(InvalidPuzzle):
            Board(6, 5, pieces, walls=walls)


def test_equality_ignores_order_and_names_but_not_labels():
    plain = Board(1, 3, [ProducerPiece(0, 0, 1, 1), ProducerPiece(0, 1, 1, 1)])
    named = Board(1, 3, [Piece(0, 1, UNIT, "x"), Piece(0, 0, UNIT, "y")])
    assert plain == named
    assert hash(plain) == hash(named)
    assert plain != Board(1, 3, [Piece(0, 1, UNIT, "x", distinct=True), Piece(0, 0, UNIT)])
    assert plain != Board(1, 3, plain.pieces, walls=[(0, 2)])
    assert plain != Board(1, 3, plain.pieces, axis_locked=True)


def test_the_model_pickles_and_cannot_be_changed():
    board = Board(2, 3, [Piece(0, 1, HOOK, "q", distinct=True)], walls=[(0, 2)], axis_locked=True)
    puzzle = Puzzle(board, Board(2, 3, []), partial=True, name="hook", notes=["A note."])
    copy = pickle.loads(pickle.dumps(puzzle))
    assert (copy, copy.name, copy.notes) == (puzzle, "hook", ("A note.",))
    for thing, field in [(board, "height"), (puzzle, "goal"), (HOOK, "cells")]:
        with pytest.raises(AttributeError):
            setattr(thing, field, None)


@pytest.mark.parametrize("known_to_fit", [False, True])
def test_a_board_with_other_pieces_keeps_every_rule(known_to_fit):
    rules = {"walls": [(0, 2)], "axis_locked": True}
    board, pieces = Board(2, 3, [(0, 0, 1, 2)], **rules), [Piece(1, 0, UNIT)]
    assert board != Board(2, 3, pieces, **rules)  # Comparing fills the board's caches.
    assert board._with_pieces(pieces, known_to_fit=known_to_fit) == Board(2, 3, pieces, **rules)
    with pytest.raises(InvalidPuzzle, match="covers the wall"):
        board._with_pieces([Piece(0, 2, UNIT)])


def test_the_picture_keeps_names_and_lines_up_wide_ones():
    assert str(Board(2, 3, [Piece(0, 1, HOOK, "A"), (1, 2, 1, 1)], walls=[(0, 2)])) == ".A#\nAAB"
    assert str(Board(2, 2, [Piece(0, 0, UNIT, "曹"), Piece(1, 1, UNIT, "\x1b")])) == "曹.\n. A"


def test_neighbours_differ_when_letters_run_out():
    rows = str(Board(3, 52, [(row, col, 1, 1) for row in range(3) for col in range(52)])).split()
    for line in [*rows, *zip(*rows, strict=True)]:
        assert all(line[i] != line[i + 1] for i in range(len(line) - 1))


def test_a_subclass_answers_to_both_spellings():
    class Mixed(BoardProducer):
        def getBoardHeight(self):
            return 2

        def get_board_width(self):
            return 3

        def get_pieces(self):
            return [ProducerPiece(0, 0, 1, 1)]

    class Fuller(Mixed):
        def getPieces(self):
            return [*super().getPieces(), ProducerPiece(1, 1, 1, 2)]

    assert (Mixed().get_board_height(), Mixed().getBoardWidth()) == (2, 3)
    assert Board.of(Fuller()).getPieces() == [(0, 0, 1, 1), (1, 1, 1, 2)]
    with pytest.raises(NotImplementedError, match="get_board_height"):
        Board.of(BoardProducer())


def test_a_users_piece_is_read_by_its_field_names():
    piece = namedtuple("Block", "height width row col")(1, 2, 0, 0)
    assert str(Board.of(producer(1, 3, iter([piece])))) == "AA."


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("a-file", "slide.load"),
        (None, "BoardProducer"),
        (producer(0, 1, []), "at least 1"),
        (producer(1, 257, []), "at most 256"),
        (producer("5", 4, []), "whole number"),
        (producer(True, 4, []), "whole number"),
        (producer(5, 4, None), "list of pieces"),
        (producer(5, 4, [None]), "piece 0"),
        (producer(5, 4, [(0, 0, 1)]), "row, col, height and width"),
        (producer(5, 4, [(0, 0.0, 1, 1)]), "whole number"),
        (producer(5, 4, [(0, 0, [], 1)]), "whole number"),
        (producer(5, 4, [(0, 0, 0, 1)]), "height is 0"),
        (producer(5, 4, [(-1, 0, 1, 1)]), "leaves"),
        (producer(5, 4, repeat((0, 0, 1, 1))), "overlap"),
        (producer(5, 4, [Piece(0, 0, "square")]), "Shape"),
        (producer(5, 4, [Piece(0, 0, UNIT, distinct=True)]), "needs a name"),
    ],
)
def test_a_bad_producer_is_refused_with_the_cause(bad, cause):
    with pytest.raises(InvalidPuzzle, match=cause):
        Board.of(bad)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (Board(3, 1, []), "goal is 3x1"),
        (Board(1, 3, [], walls=[(0, 0)]), "has a wall"),
        (Board(1, 3, [(0, 2, 1, 1)]), "covers the wall"),
    ],
)
def test_the_goal_must_fit_the_board(goal, cause):
    with pytest.raises(InvalidPuzzle, match=cause):
        Puzzle(Board(1, 3, [(0, 0, 1, 1)], walls=[(0, 2)]), goal)


def test_dask_passes_the_models_objects_through_whole():
    import dask

    puzzle = slide.load("dads")
    result = slide.search(puzzle)
    things = [puzzle, puzzle.start, puzzle.start.pieces[0].shape, result, slide.explore(puzzle)]
    things.append(slide.design(puzzle, length=3, seed=1))
    assert dask.compute([*things, dask.delayed(len)([])], scheduler="sync") == ([*things, 0],)
