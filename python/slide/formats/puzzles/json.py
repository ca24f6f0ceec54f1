"""Puzzles as JSON objects: the format that holds every rule."""

import re
from typing import Any

from slide.errors import InvalidPuzzle
from slide.formats.advice import GIVE_A_GOAL, Within, whole_puzzle_note
from slide.formats.format import Format, Line, LineReader, Options, Reading, RecordReader
from slide.formats.json import keys, rules
from slide.formats.json.rows import ZERO_NOTE, grid_of, locating
from slide.formats.json.values import Value
from slide.formats.json.writing import write
from slide.formats.shared.boards import goal_of, klotski_goal, reshaped
from slide.formats.shared.ordering import is_numbered, with_order
from slide.formats.shared.rules import with_options
from slide.formats.source import Source
from slide.formats.unwrap.counting import counts_up
from slide.formats.unwrap.decoding import tidied
from slide.formats.unwrap.grid import Grid, split_piece
from slide.formats.unwrap.json_text import decode_json, without_comments
from slide.formats.unwrap.records import Records
from slide.formats.unwrap.scanning import matches_in_lines
from slide.formats.unwrap.sides import Side, sides_among
from slide.messages import Text
from slide.model.board import Board, MisplacedPieces
from slide.model.plain import EMPTY, WALL
from slide.support.text import shortened

_OPENING = r"""(?m)^[ \t]{0,80}[{\[][\s{\[]{0,200}(["']|\w+:|}?\s*\Z|^\s*(;|//|# )|\[{99})"""
_ONE_OBJECT = 'must be one object, with a "start" and a "goal"'
_NO_GOAL = Within('the JSON has no "goal"; add one, or ', GIVE_A_GOAL)
_TILES_NOTE = 'Read the numbers as tiles, each distinct; "distinct": "" makes them interchangeable.'
_NO_FILE = Source("", "")


def detect(records: Records) -> bool:
    head = records.head
    # A list without an object is a grid.
    return "{" in head and re.search(_OPENING, head) is not None


def _read(records: Records, options: Options) -> Reading:
    document, source = _document(records.source)
    return read_object(document, options, source)


def _read_goal(records: Records, reading: Reading, _: Options) -> Reading:
    """The goals in a file of their own, or its "start" if it has no other."""
    document, source = _document(records.source)
    ours, ignored = _sorted_out(document, source)
    reading.notes.extend(keys.notes_on(ignored))
    boards = _goals(ours)
    if boards and "start" in ours.data:
        reading.notes.append(whole_puzzle_note(source.name))
    return _with_goals(reading, boards or [_start(ours, ignored)])


def _label(text: str) -> Line | None:
    is_json = re.match(r"\s*(?:\{|\[(?![A-Z@]))", text)  # A board may open with a piece named [.
    return label_object(decode_json(Source("", tidied(text)))) if is_json else None


def label_object(document: object) -> Line:
    if not isinstance(document, dict):
        raise InvalidPuzzle(f"a line of JSON {_ONE_OBJECT}")
    others = {key: data for key, data in document.items() if not keys.is_ours(key, data)}
    name = others.pop("name") if isinstance(others.get("name"), str) else None
    return Line(name, others, lambda options: read_object(document, options))


def read_object(document: object, options: Options, source: Source = _NO_FILE) -> Reading:
    """The puzzle in a decoded object. The source's text serves only to find lines for errors."""
    ours, ignored = _sorted_out(document, source)
    remarks = keys.notes_on(ignored)
    notes: list[Text] = [*remarks]
    start = _board(_start(ours, ignored), sides_among(ignored.items()), ours, options, notes)
    name = ignored.get("name")
    reading = Reading(start, None, notes, name if isinstance(name, str) else None)
    if boards := _goals(ours):
        reading = _with_goals(reading, boards)
    elif _are_tiles(start):
        reading = with_order(reading, options)
    else:
        # An error has no notes, and these may tell what became of the goal.
        cause = Within("", _NO_GOAL, ". " + remarks[0].removesuffix(".") if remarks else "")
        reading = reading._replace(
            goal=klotski_goal(start, notes), no_goal=source.error(None, cause)
        )
    return with_options(reading, options, source)


def _spells_tiles(grid: Grid) -> bool:
    """Do its strings hold more than three numbers from 1, each once, and "0" only for a blank?"""
    marks = grid.marks()
    if "4" not in marks or {"0", EMPTY} <= marks:
        return False
    return counts_up(name for row in grid.rows for name in row if name != "0")


def _are_tiles(board: Board) -> bool:
    """Is it a plain board of distinct numbered tiles, with a blank?"""
    is_plain = not (board.walls or board.doors) and len(board.pieces) < board.height * board.width
    return is_plain and is_numbered(board) and all(piece.distinct for piece in board.pieces)


def _document(source: Source) -> tuple[object, Source]:
    """The object and its text, after any title."""
    text = without_comments(source.text)
    if opening := next(matches_in_lines(r"(?m)^[ \t]*[{\[]", text), None):
        text = "\n" * text.count("\n", 0, opening.start()) + text[opening.start() :]
    source = source._replace(text=text)
    document = decode_json(source, keys.MEANINGFUL)
    return document[0] if isinstance(document, list) and len(document) == 1 else document, source


def _sorted_out(document: object, source: Source) -> tuple[Value, dict[Any, Any]]:
    """The members that make the puzzle, and the others."""
    if not isinstance(document, dict):
        raise source.error(None, f"the JSON {_ONE_OBJECT}")
    ours = {key: data for key, data in document.items() if keys.is_ours(key, data)}
    return Value(ours, source), {key: data for key, data in document.items() if key not in ours}


def _start(document: Value, ignored: dict[Any, Any]) -> Value:
    if document.data.get("start") is None:
        similar = next((key for key in ignored if str(key).lower() == "start"), None)
        hint = f', only "{similar}"' if similar else ""
        raise document.source.error(None, f'the JSON has no "start"{hint}')
    return document.at("start")


def _board(
    start: Value, sides: list[Side], document: Value, options: Options, notes: list[Text]
) -> Board:
    grid, numbers = grid_of(start, notes, sides)
    locked = document.at("axis_locked")
    if not isinstance(locked.data, bool | None):
        raise locked.fault("must be true or false")
    if not (numbers or {"distinct", "groups"} & document.data.keys()) and _spells_tiles(grid):
        grid = grid.replaced({"0": EMPTY})
        numbers = grid.marks() - {EMPTY, WALL}
        notes[:] = [*(note for note in notes if note != ZERO_NOTE), _TILES_NOTE]
    known = grid.marks() - {EMPTY, WALL}
    labels = rules.distinct(document.at("distinct"), known)
    groups = rules.groups(document.at("groups"), known, labels, notes)
    pieces = grid.pieces(labels | numbers.difference(*groups))
    if split := split_piece(pieces):
        name = shortened(split[0].name or "")
        notes.append(f"{name} is one piece in separate patches, which move together.")
    board = Board(
        *grid.size,
        pieces,
        walls=grid.cells_of(WALL),
        axis_locked=bool(locked.data),
        groups=groups or (),
        locks=rules.locks(document.at("locks"), known) or None,
    )
    # The options say which pieces are twins, and twins share their doors.
    board = with_options(Reading(board, None, notes), options, start.source).start
    if doors := rules.doors(document.at("doors"), known, board):
        with locating(start):
            try:
                return board._with_rules(doors=rules.shared_with_twins(doors, board, notes))
            except MisplacedPieces as error:
                piece = board.pieces[error.indices[0]]
                cause = f"{shortened(piece.name or '')} {error.fault}"
                raise grid.error(cause, piece.cells) from None
    return board


def _goals(document: Value) -> list[Value]:
    goal, goals = document.at("goal"), document.at("goals")
    if goal.data is None:
        return list(goals.items()) if goals.data else []
    if goals.data:
        raise goals.fault('stands in place of "goal", but the JSON has both')
    return [goal]


def _with_goals(reading: Reading, boards: list[Value]) -> Reading:
    start = reading.start
    labelled = {piece.name: piece.distinct for piece in start.pieces if piece.name}
    labels = {name for name in labelled if labelled[name]}
    sides = [Side(True, start.height), Side(False, start.width)]
    goals = []
    for board in boards:
        grid, numbers = grid_of(board, reading.notes, sides)
        if _TILES_NOTE in reading.notes:
            grid = grid.replaced({"0": EMPTY})
            reading.notes[:] = [note for note in reading.notes if note != ZERO_NOTE]
        if grid.size != (start.height, start.width):
            sizes = *grid.size, start.height, start.width
            raise board.fault("is {}x{}, but the board is {}x{}".format(*sizes))
        # A number that the board lacks stands for no other piece, unless those have no names.
        strangers = numbers.difference(labelled) if labelled else set()
        with locating(board):
            goals.append(goal_of(grid, grid.pieces(labels | strangers, start.pieces), start))
    if fault := next(filter(None, (reshaped(start, goal) for goal in goals)), None):
        reading.notes.append(f"{fault[1]}.")
    return reading._replace(goal=goals[0], other_goals=tuple(goals[1:]))


FORMATS = [
    Format(
        "json",
        RecordReader(detect, _read, _read_goal),
        line=LineReader("a JSON object", _label),
        write=write,
        suffixes=(".json", ".jsonl"),
    )
]
