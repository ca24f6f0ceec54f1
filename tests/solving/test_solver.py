import json
import pickle

import pytest

import slide
from slide import Board, Piece, Puzzle, Shape, SolutionMove
from slide.support.sizes import parse_size

KLOTSKI = slide.load("klotski")
LEFT, RIGHT = Board(1, 3, [(0, 0, 1, 1)]), Board(1, 3, [(0, 2, 1, 1)])


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("moves", {"moves": 81, "steps": 118}),
        ("steps", {"steps": 116, "moves": 88}),
        ("straight", {"straight": 90}),
    ],
)
def test_the_classic_layout(metric, expected):
    result = slide.search(KLOTSKI, optimal=metric)
    assert (result.status, result.optimal) == ("solved", metric)
    assert expected.items() <= result.length._asdict().items()
    assert slide.check(KLOTSKI, result.solution) == (True, None, None, result.length)


def test_solve_gives_moves_nothing_or_none():
    (move,) = slide.solve(LEFT, RIGHT)
    assert (move, move.direction, move.distance) == (SolutionMove(0, 0, 0, 2), "right", 2)
    assert slide.Solver(LEFT, RIGHT).solve() == [move]
    assert slide.solve(LEFT, LEFT) == []
    assert slide.solve(LEFT, Board(1, 3, [(0, 0, 1, 2)])) is None


def test_a_final_board_is_full_unless_said_to_be_partial():
    start = Board(1, 3, [(0, 0, 1, 1), (0, 1, 1, 1)])
    result = slide.search(start, RIGHT)
    assert result.status == "unsolvable"
    assert "partial" in result.reason
    assert slide.solve(start, RIGHT, partial=True) == [(0, 1, 0, 2)]
    assert slide.solve(Puzzle(start, RIGHT), partial=True) == [(0, 1, 0, 2)]


@pytest.mark.parametrize(
    ("size", "sideways", "down"),
    [((1, 2), True, False), ((2, 1), False, True), ((2, 2), True, True)],
)
def test_axis_locks(size, sideways, down):
    start = Board(3, 3, [(0, 0, *size)], axis_locked=True)
    assert (slide.solve(start, Board(3, 3, [(0, 1, *size)])) is not None) == sideways
    assert (slide.solve(start, Board(3, 3, [(1, 0, *size)])) is not None) == down


def test_walls_shapes_and_labels_reach_the_engine():
    assert slide.solve(Board(1, 3, LEFT.pieces, walls=[(0, 1)]), RIGHT) is None
    hook = Shape.of([(0, 1), (1, 0), (1, 1)])
    assert slide.solve(*(Board(2, 3, [Piece(0, col, hook)]) for col in (2, 1))) == [(0, 2, 0, 1)]

    def row(names, distinct):
        unit = Shape.rectangle(1, 1)
        return Board(1, 3, [Piece(0, col, unit, name, distinct) for col, name in enumerate(names)])

    assert slide.solve(row("ab", False), row("ba", False)) == []
    assert slide.solve(row("ab", True), row("ba", True)) is None


def test_a_result_is_json_and_pickles():
    result = slide.search(LEFT, RIGHT, optimal="moves")
    assert json.loads(json.dumps(result.to_dict())) == {
        "status": "solved",
        "solution": [[0, 0, 0, 2]],
        "length": {"steps": 2, "straight": 1, "moves": 1},
        "optimal": "moves",
        "reason": None,
        "engine": result.engine,
        "states": result.states,
        "seconds": result.seconds,
    }
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, copy.solution) == (result, [(0, 0, 0, 2)])


@pytest.mark.parametrize(
    ("option", "value", "error"),
    [
        ("optimal", "fastest", ValueError),
        ("optimal", True, ValueError),
        ("time_limit", -1, ValueError),
        ("time_limit", float("nan"), ValueError),
        ("time_limit", "5", TypeError),
        ("memory_limit", 0, ValueError),
        ("memory_limit", [], TypeError),
        ("threads", 0, ValueError),
        ("threads", 10**30, ValueError),
        ("threads", 1.5, TypeError),
        ("progress", True, TypeError),
    ],
)
def test_a_bad_option_is_named(option, value, error):
    with pytest.raises(error, match=option):
        slide.solve(KLOTSKI, **{option: value})


@pytest.mark.parametrize("limit", [float("inf"), 10**400])
def test_a_vast_limit_is_no_limit(limit):
    assert slide.solve(LEFT, RIGHT, time_limit=limit, memory_limit=limit) == [(0, 0, 0, 2)]


@pytest.mark.parametrize("arguments", [("klotski",), (LEFT,), (KLOTSKI, RIGHT)])
def test_solve_takes_a_puzzle_or_two_boards(arguments):
    with pytest.raises(TypeError, match="Puzzle"):
        slide.solve(*arguments)


@pytest.mark.parametrize(
    ("text", "size"),
    [("100", 100), ("64k", 2**16), ("512M", 2**29), ("2 GB", 2**31), ("1.5GiB", 3 * 2**29)],
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "G", "-1G", "0", "2X", "1,5G", "nan", "9" * 400])
def test_bad_sizes(text):
    with pytest.raises(ValueError, match="size"):
        parse_size(text)
