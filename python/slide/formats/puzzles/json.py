"""Puzzles as JSON objects: the format that holds walls, any shape, labels and locks."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.advice import GIVE_A_GOAL, Within, whole_puzzle_note
from slide.formats.format import Format, Line, LineReader, Options, Reading, RecordReader
from slide.formats.shared.boards import board_of, goal_of, klotski_goal, labels, reshaped
from slide.formats.shared.holding import drawable
from slide.formats.shared.lettering import alphabet, drawn, is_plain, lettered
from slide.formats.source import Source
from slide.formats.unwrap.grid import Grid, split_piece
from slide.formats.unwrap.json_text import decode_shallow_json
from slide.formats.unwrap.records import Records
from slide.formats.unwrap.rows import characters
from slide.messages import Text
from slide.model.board import Board
from slide.model.pieces import MAX_SIDE
from slide.model.plain import EMPTY, WALL
from slide.model.puzzle import Puzzle
from slide.support.text import counted, printable, shortened

_OPENING = r"""(?m)^[ \t]{0,80}[{\[][\s{\[]{0,200}(["']|\w+:|}?\s*\Z|^\s*(;|//|# )|\[{99})"""
_KEYS = {"start": "start", "goal": "goal", "distinct": "distinct", "axislocked": "axis_locked"}
_ONE_OBJECT = 'must be one object, with a "start" and a "goal"'
_NO_GOAL = Within('the JSON has no "goal"; add one, or ', GIVE_A_GOAL)
_NO_FILE = Source("", "")
_MAX_ROW = 16 * MAX_SIDE


def detect(records: Records) -> bool:
    head = records.head
    return ("{" in head or "[" in head) and re.search(_OPENING, head) is not None


def _read(records: Records, options: Options) -> Reading:
    return read_object(_document(records.source), options, records.source)


def _read_goal(records: Records, reading: Reading, _: Options) -> Reading:
    """The goal in a file of its own: its "goal", or its "start" if it has no other."""
    document, source = _document(records.source), records.source
    key = "start" if document.get("goal") is None else "goal"
    if key == "goal" and "start" in document:
        reading.notes.append(whole_puzzle_note(source.name))
    grid = _grid(document, key, source)
    return reading._replace(goal=_goal(grid, key, reading.start, reading.notes))


def _label(text: str) -> Line | None:
    is_json = text.lstrip().startswith(("{", "["))
    return label_object(decode_shallow_json(Source("", text))) if is_json else None


def label_object(document: object) -> Line:
    if not isinstance(document, dict):
        raise InvalidPuzzle(f"a line of JSON {_ONE_OBJECT}")
    others = {key: value for key, value in document.items() if key not in _KEYS.values()}
    name = others.pop("name") if isinstance(others.get("name"), str) else None
    return Line(name, others, lambda options: read_object(document, options))


def read_object(document: object, options: Options, source: Source = _NO_FILE) -> Reading:
    """The puzzle in a decoded object. The source's text serves only to find lines for errors."""
    document = _one_object(document, source)
    notes: list[Text] = [
        f'Ignored the key "{key}"; did you mean "{meant}"?'
        for key in document
        if key not in _KEYS.values()
        and (meant := _KEYS.get(re.sub(r"[-_ ]", "", str(key).lower())))
    ]
    grid = _grid(document, "start", source)
    locked = document.get("axis_locked")
    if locked is not None and not isinstance(locked, bool):
        raise _key_error(source, "axis_locked", "must be true or false")
    names = [*_distinct(document, grid), *characters(options["distinct"])]
    pieces = grid.pieces(labels(source, names, grid))
    if split := split_piece(pieces):
        notes.append(f"{split[0].name} is one piece in separate patches, which move together.")
    start = board_of(grid, pieces, locked or options["axis_locked"])

    name = document.get("name")
    name = name if isinstance(name, str) else None
    if document.get("goal") is None:
        no_goal = source.error(None, _NO_GOAL)
        return Reading(start, klotski_goal(start, notes), notes, name, no_goal=no_goal)
    return Reading(start, _goal(_grid(document, "goal", source), "goal", start, notes), notes, name)


def _document(source: Source) -> dict[str, Any]:
    """The object, after any title, and without lines that are comments."""
    text = re.sub(r"(?m)^[ \t]*(?:[#;]|//).*", "", source.text)
    if opening := re.search(r"(?m)^[ \t]*[{\[]", text):
        text = "\n" * text.count("\n", 0, opening.start()) + text[opening.start() :]
    document = decode_shallow_json(source._replace(text=text))
    if isinstance(document, list) and len(document) == 1:
        (document,) = document
    return _one_object(document, source)


def _one_object(document: object, source: Source) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise source.error(None, f"the JSON {_ONE_OBJECT}")
    return document


def _goal(grid: Grid, key: str, start: Board, notes: list[Text]) -> Board:
    if grid.size != (start.height, start.width):
        sizes = "is {}x{}, but the board is {}x{}".format(*grid.size, start.height, start.width)
        raise _key_error(grid.source, key, sizes)
    distinct = {piece.name for piece in start.pieces if piece.name and piece.distinct}
    goal = goal_of(grid, grid.pieces(distinct), start)
    if fault := reshaped(start, goal):
        notes.append(f"{fault[1]}.")
    return goal


def _distinct(document: Mapping[str, Any], grid: Grid) -> Sequence[str]:
    names = document.get("distinct")
    if isinstance(names, str) and len(names) <= 16 * MAX_SIDE**2:
        return names if names.isascii() or grid.marks().issuperset(names) else characters(names)
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return names
    if names is not None:
        raise _key_error(grid.source, "distinct", 'must be a string of characters, such as "AB"')
    return ()


def _grid(document: Mapping[str, Any], key: str, source: Source) -> Grid:
    texts = document.get(key)
    if texts is None:
        similar = next((other for other in document if str(other).lower() == key), key)
        hint = "" if similar == key else f', only "{similar}"'
        raise source.error(None, f'the JSON has no "{key}"{hint}')
    if not (isinstance(texts, list | tuple) and texts and all(isinstance(t, str) for t in texts)):
        raise _key_error(
            source, key, 'must be a list of strings, one a row, such as ["AA.", "B.."]'
        )
    too_large = f"is too large: a side is at most {MAX_SIDE}"
    if len(texts) > MAX_SIDE or max(map(len, texts)) > _MAX_ROW:
        raise _key_error(source, key, too_large)

    rows = _cells(texts)
    lengths = list(map(len, rows))
    width = max(lengths[:9], key=lengths.count)
    lines = _lines(source, key, len(rows))
    for index, (text, length) in enumerate(zip(texts, lengths, strict=True)):
        if length != width or not length:
            cause = f'row {index} of "{key}", "{shortened(text)}", has {counted(length, "cell")}'
            raise _error_at(source, lines[index], text, cause + (f", not {width}" if width else ""))
    if width > MAX_SIDE:
        raise _key_error(source, key, too_large)
    grid = Grid(source, rows, lines)
    if blank := re.search(r"[\s\ud800-\udfff]", "".join(texts)):
        fault = f"holds {blank[0]!a}, which is no piece; an empty cell is a dot"
        raise _key_error(source, key, fault)
    return grid


def _cells(texts: Sequence[str]) -> Sequence[Sequence[str]]:
    """Any code point is a piece, unless the rows are also even with accents joined to letters."""
    if all(map(str.isascii, texts)):
        return texts
    joined = [characters(text) for text in texts]
    if len(set(map(len, joined))) == 1 and list(map(len, joined)) != list(map(len, texts)):
        return joined
    return texts


def _key_at(source: Source, key: str) -> re.Match[str] | None:
    return re.search(rf'"{key}"\s*:', source.text) if source.text else None


def _lines(source: Source, key: str, count: int) -> list[int | None]:
    """The line of each row of a drawing."""
    lines: list[int | None] = []
    if found := _key_at(source, key):
        at = found.end()
        line = source.line_at(at)
        for string in re.compile(r'"(?:[^"\\]|\\.){0,30000}"').finditer(source.text, at):
            line += source.text.count("\n", at, string.start())
            at = string.start()
            lines.append(line)
            if len(lines) == count:
                break
    return lines + [None] * (count - len(lines))


def _key_error(source: Source, key: str, fault: str) -> FormatError:
    found = _key_at(source, key)
    return _error_at(source, found and source.line_at(found.start()), key, f'"{key}" {fault}')


def _error_at(source: Source, line: int | None, string: str, cause: str) -> FormatError:
    start = -1 if line is None else source.line(line).find(f'"{string}"')
    return source.error(line, cause, (start, start + len(string) + 2) if start >= 0 else None)


def _write(subject: Puzzle | Board) -> list[str]:
    boards = drawable(subject)
    pieces = lettered(boards, alphabet(), _fits_json)
    on_board = [piece.name or "" for piece in pieces[0] if piece.distinct]
    if absent := {p.name for p in pieces[-1] if p.distinct} - set(on_board):
        raise InvalidPuzzle(f"the goal has a label that the board lacks: {absent.pop()}")
    document: dict[str, object] = {}
    if isinstance(subject, Puzzle) and subject.name:
        document["name"] = printable(subject.name)
    document |= zip(("start", "goal"), map(drawn, boards, pieces), strict=False)
    document |= {"distinct": "".join(on_board), "axis_locked": boards[0].axis_locked}
    return [json.dumps(document, ensure_ascii=False) + "\n"]


def _fits_json(name: str) -> bool:
    return is_plain(name) or (len(name) == 1 and "!" <= name <= "~" and name not in (EMPTY, WALL))


FORMATS = [
    Format(
        "json",
        RecordReader(detect, _read, _read_goal),
        line=LineReader("a JSON object", _label),
        write=_write,
        suffixes=(".json", ".jsonl"),
    )
]
