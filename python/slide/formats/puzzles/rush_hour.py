"""Rush Hour: 36 characters, alone or in a `moves board states` line of a database."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.format import (
    Format,
    GridReader,
    Line,
    LineReader,
    Options,
    Reading,
    RecordReader,
)
from slide.formats.puzzles import json, numbers
from slide.formats.puzzles.drawing import TRAFFIC_MARKS, read_goal, with_goal
from slide.formats.shared.boards import board_of
from slide.formats.shared.exits import against, breadth
from slide.formats.shared.holding import boards_of
from slide.formats.shared.lettering import drawn, lettered
from slide.formats.shared.marks import with_empty_cells
from slide.formats.unwrap.framing import Drawing, fold
from slide.formats.unwrap.grid import Grid, split_piece, whole_pieces
from slide.formats.unwrap.lines import BLANKS, RIGHT, RUSH_HOUR_SIZE, SURE_BLANKS, Gap
from slide.formats.unwrap.records import Records
from slide.messages import Text
from slide.model.board import Board
from slide.model.pieces import Piece, Shape, shape_in_words
from slide.model.plain import EMPTY, WALL
from slide.model.puzzle import Puzzle

RED_CAR = "A"
# Other names for it, on the game's cards and in other programs.
_RED_CARS = "XRPxrp"
_EXIT = Gap(RIGHT, 2)
_SEVERAL = "the file holds more than one puzzle; give one line of it at a time"
_WHICH = "the red car could be"
_SIDE = RUSH_HOUR_SIZE[0]
_GAP = r'[ \t,;"]'
_RECORD = (
    rf"(?m)^{_GAP}{{0,80}}(?:\d{{1,4}}{_GAP}{{1,80}}|(?=\S{{36}}{_GAP}{{1,80}}\d))"
    rf"(?P<board>(?=[\w.]*[A-Z])[\w.]{{30,42}})"
    rf"(?:{_GAP}{{1,80}}\d{{1,12}}(?:{_GAP}.*)?)?{_GAP}{{0,80}}(?:[#;].*)?$"
)
_LINE = re.compile(r'\W*(?:(\d{1,4})\W+)?([\w.]{36})(?:[ \t,;"]+(\d{1,12}))?(?![\w.])')
_NEARLY_A_BOARD = re.compile(r"[\w.]{30}")


def _detect_record(records: Records) -> bool:
    found = _NEARLY_A_BOARD.search(records.head) and re.search(_RECORD, records.head)
    # JSON and numbers may hold such a line too, as a row or as a title.
    return bool(found) and not json.detect(records) and not numbers.detect(records)


def _detect_grid(drawing: Drawing) -> bool:
    grid, block = drawing.grid, drawing.block
    if grid.size != RUSH_HOUR_SIZE and len(block.gaps) != 1:
        return _is_list_of_boards(drawing)
    if len(block.rows) == 1:
        return True
    if drawing.goal_block is None:
        grid = _emptied(drawing).grid
        return _is_traffic(grid, block.gaps) or _has_red_car_and_exit(grid, block.gaps)
    # With a goal it is an ordinary drawing, unless it has Rush Hour's exit or empty cells.
    has_os = EMPTY not in grid.marks() and split_piece(p for p in grid.pieces() if p.name == "o")
    return bool(has_os or block.gaps) and _is_traffic(grid, block.gaps)


def _emptied(drawing: Drawing) -> Drawing:
    """Beside any other mark for empty cells, x is a wall."""
    marks = drawing.grid.marks()
    if "o" in marks and marks.isdisjoint(SURE_BLANKS):
        return drawing
    has_other = not marks.isdisjoint(BLANKS - {"x"})
    return with_empty_cells(drawing, other_than="x" + WALL if has_other else "")


def _label(text: str) -> Line | None:
    if "\n" in text or text.lstrip().startswith(("{", "[")):
        return None
    if record := _LINE.match(text):
        figures = {"moves": record[1], "states": record[3]}
        return Line(record[2], {key: int(figure) for key, figure in figures.items() if figure})
    return Line(None, {}) if _NEARLY_A_BOARD.search(text) else None


def is_record(text: str, board: str) -> bool:
    """Is the text a line of the database, for this board?"""
    return text.lstrip()[:1] != "{" and (line := _LINE.match(text)) is not None and line[2] == board


def _read_grid(drawing: Drawing, options: Options) -> Reading:
    grid, block, goal, _, notes = _emptied(drawing)
    if _is_list_of_boards(drawing):
        raise grid.source.error(block.rows[1].line, _SEVERAL)
    if options["format"] is None and len(block.rows) > 1:
        notes.append("Read the drawing as Rush Hour: cars slide only along their length.")
    reading = Reading(*_boards(grid, notes, block.gaps), notes)
    return reading if goal is None else with_goal(reading, goal)


def _read_record(text: Records, _: Options) -> Reading:
    """The board in a line of the database."""
    source = text.source
    records = re.finditer(_RECORD, source.text)
    record = next(records)
    if another := next(records, None):
        raise source.error(source.line_at(another.start()), _SEVERAL)
    line, board = source.line_at(record.start()), record["board"]
    if extra := re.compile(r'(?m)^[ \t,"]*[^\s,"#;]').search(source.text, record.end()):
        raise source.error(source.line_at(extra.start()), "this line follows a whole puzzle")
    if len(board) != _SIDE**2:
        start = record.start("board") - record.start()
        cause = f"a Rush Hour board has {_SIDE**2} characters, but this has {len(board)}"
        raise source.error(line, cause, (start, start + len(board)))
    grid = Grid(source, [board[at : at + _SIDE] for at in range(0, 36, _SIDE)], [line] * _SIDE)
    notes: list[Text] = []
    return Reading(*_boards(grid, notes), notes)


def _is_list_of_boards(drawing: Drawing) -> bool:
    """Is each line a Rush Hour board of its own, and the whole no drawing?"""
    block = drawing.block
    if len(block.rows) == 1 or any(len(row.content) != _SIDE**2 for row in block.rows):
        return False
    boards = (fold(block, row.content, _SIDE) for row in block.rows)
    return all(map(_is_traffic, boards)) and split_piece(drawing.grid.pieces()) is not None


def _is_car(shape: Shape) -> bool:
    return shape.is_rectangle and min(shape.height, shape.width) == 1 < len(shape.cells)


def _is_traffic(grid: Grid, gaps: Sequence[Gap] = ()) -> bool:
    """Is this drawing a Rush Hour board, with its line broken into rows?"""
    try:
        _boards(grid, [], gaps)
    except FormatError as error:
        is_unclear = error.cause.startswith(_WHICH)
        return is_unclear or (grid.size == RUSH_HOUR_SIZE and len(grid.cells_of("o")) > 4)
    return True


def _has_red_car_and_exit(grid: Grid, gaps: Sequence[Gap]) -> bool:
    """If so, a piece that is no car is a slip, and no sign of another game."""
    cars = (it for it in grid.pieces() if it.name in (RED_CAR, *_RED_CARS) and _is_car(it.shape))
    is_usual = grid.size == RUSH_HOUR_SIZE and list(gaps) == [_EXIT]
    return is_usual and any(_faces(car, _EXIT) for car in cars)


def _boards(grid: Grid, notes: list[Text], gaps: Sequence[Gap] = ()) -> tuple[Board, Board]:
    """The board, and the goal with the red car at the exit."""
    if gaps[1:]:
        raise grid.source.error(grid.lines[0], "a Rush Hour board has one exit, of one cell")
    if grid.size != RUSH_HOUR_SIZE and not gaps:
        count = grid.size[0] * grid.size[1]
        cause = f"a Rush Hour board is 6x6, or {_SIDE**2} characters, but this has {count}"
        raise grid.source.error(grid.lines[0], cause)
    exit = gaps[0] if gaps else _EXIT
    grid = grid.replaced(_traffic_marks(grid, exit))
    cars = whole_pieces(grid)
    for car in cars:
        if not _is_car(car.shape):
            cause = f"{car.name} is no car: a car is a straight line of two cells or more"
            raise grid.error(cause, car.cells)
    red = _red_car_on(grid, cars, exit, is_drawn=bool(gaps))
    if red.name != RED_CAR or not _faces(red, _EXIT):
        notes.append(f"Took {red.name} for the red car; a > beside another row chooses its car.")
    exit = exit if gaps else Gap(RIGHT, red.row)
    start = board_of(
        grid, [it._replace(distinct=True) if it is red else it for it in cars], axis_locked=True
    )
    at_exit = against(red._replace(distinct=True), exit, grid.size)
    if blocked := sorted(start.walls.intersection(at_exit.cells)):
        raise grid.error("a wall stands where the red car must end", blocked)
    return start, board_of(grid, [at_exit], axis_locked=True)


def _faces(car: Piece, exit: Gap) -> bool:
    lane = car.row if exit.way[1] else car.col
    return breadth(car, exit) == 1 and lane == exit.lane


def _traffic_marks(grid: Grid, exit: Gap) -> dict[str, str]:
    """What o and x mean. They are cars among cars in lower case, and x may be the red car."""
    if EMPTY not in grid.marks() and len(grid.cells_of("x")) < 2:
        return TRAFFIC_MARKS
    cars = {str(piece.name): piece for piece in grid.pieces() if _is_car(piece.shape)}
    facing = {name for name, car in cars.items() if _faces(car, exit)}
    kept = set(cars) if EMPTY in grid.marks() and "".join(cars).islower() else set()
    if facing.isdisjoint(RED_CAR + "XRP"):
        kept |= facing & {"x"}
    return {mark: meaning for mark, meaning in TRAFFIC_MARKS.items() if mark not in kept}


def _red_car_on(grid: Grid, cars: list[Piece], exit: Gap, *, is_drawn: bool) -> Piece:
    """The car of a usual name that faces the exit. Where no exit is drawn, A may lie anywhere."""
    facing = {car.name: car for car in cars if _faces(car, exit)}
    if usual := next((name for name in RED_CAR + _RED_CARS if name in facing), None):
        return facing[usual]
    if not is_drawn and (red := next((car for car in cars if car.name == RED_CAR), None)):
        if red.height > 1:
            raise grid.error(f"the red car, {RED_CAR}, must lie across the board", red.cells)
        return red
    if len(facing) > 1:
        cause = f"{_WHICH} {' or '.join(map(str, facing))}; name it X"
        raise grid.error(cause, [cell for car in facing.values() for cell in car.cells])
    if not facing:
        cause = "this Rush Hour board has no red car: none lies in line with the exit"
        raise grid.source.error(grid.lines[0], cause)
    return facing.popitem()[1]


def _write(subject: Puzzle | Board) -> list[str]:
    start = boards_of(subject)[0]
    if (start.height, start.width) != RUSH_HOUR_SIZE:
        raise InvalidPuzzle(f"the board is {start.height}x{start.width}, not 6x6")
    if not start.axis_locked:
        raise InvalidPuzzle("it has no axis locks")
    if other := next((p for p in start.pieces if not _is_car(p.shape)), None):
        raise InvalidPuzzle(f"a piece of {shape_in_words(other.shape)} is no car")
    red = _red_car(subject)
    cars = [
        car._replace(name=RED_CAR if car == red else car.name, distinct=car == red)
        for car in start.pieces
    ]
    # Off the third row, A is the red car only if nothing on that row could be.
    is_usual = red.row == _EXIT.lane
    letters = [letter for letter in ascii_uppercase if is_usual or letter not in _RED_CARS]
    (cars,) = lettered([start._with_pieces(cars)], letters, set(letters).__contains__)
    text = "".join(drawn(start, cars, empty="o", wall="x"))
    is_clear = "o" in text and (is_usual or "xx" not in text[2 * _SIDE : 3 * _SIDE])
    return [(text if is_clear else text.replace("x", WALL)) + "\n"]


def _red_car(subject: Puzzle | Board) -> Piece:
    """The one car that can meet the goal. Cars never pass, so no other label can matter."""
    if isinstance(subject, Puzzle) and subject.partial and len(subject.goal.pieces) == 1:
        (end,) = subject.goal.pieces
        kind = end.row, end.shape, end.label
        cars = [car for car in subject.start.pieces if (car.row, car.shape, car.label) == kind]
        if cars and end.height == 1 and end.col + end.width == subject.start.width:
            return max(cars, key=lambda car: car.col)
    elif isinstance(subject, Puzzle) and len(subject.start.pieces) == 1 and not subject.partial:
        return _red_car(Puzzle(subject.start, subject.goal, partial=True))
    raise InvalidPuzzle("its goal must be to drive one car to the right edge")


FORMATS = [
    Format(
        "rush-hour",
        RecordReader(_detect_record, _read_record, read_goal),
        GridReader(_detect_grid, _read_grid),
        LineReader("a Rush Hour board", _label),
        _write,
    )
]
