"""Puzzles as JSON objects: the format that holds walls, any shape, labels and locks."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from slide.errors import FormatError
from slide.formats.json_text import TOO_DEEP, decode_json, is_too_deep
from slide.formats.reading import (
    Reading,
    board_of,
    goal_of,
    klotski_goal,
    labels,
    reshaped,
    whole_puzzle_note,
)
from slide.formats.rows import characters
from slide.formats.sheet import Sheet, split_piece
from slide.formats.source import Source
from slide.model.board import Board
from slide.model.pieces import MAX_SIDE
from slide.support.text import counted, shortened

if TYPE_CHECKING:
    from slide.formats.options import LoadOptions

NAME = "json"
_KEYS = {"start": "start", "goal": "goal", "distinct": "distinct", "axislocked": "axis_locked"}
_MAX_ROW = 16 * MAX_SIDE


def read_json(source: Source, options: LoadOptions) -> Reading:
    return read_document(_document(source), source, options)


def read_json_goal(source: Source, start: Board, notes: list[str]) -> Board:
    """The goal in a file of its own: its "goal", or its "start" if it has no other."""
    document = _document(source)
    key = "start" if document.get("goal") is None else "goal"
    if key == "goal" and "start" in document:
        notes.append(whole_puzzle_note(source.name))
    return _goal(_sheet(document, key, source), key, start, notes)


def read_document(document: Mapping[str, Any], source: Source, options: LoadOptions) -> Reading:
    """The puzzle in a decoded object. The source's text serves only to find lines for errors."""
    notes = [
        f'Ignored the key "{key}"; did you mean "{meant}"?'
        for key in document
        if key not in _KEYS.values()
        and (meant := _KEYS.get(re.sub(r"[-_ ]", "", str(key).lower())))
    ]
    sheet = _sheet(document, "start", source)
    locked = document.get("axis_locked")
    if locked is not None and not isinstance(locked, bool):
        raise _key_error(source, "axis_locked", "must be true or false")
    names = [*_distinct(document, sheet), *characters(options["distinct"])]
    pieces = sheet.pieces(labels(source, names, sheet))
    if split := split_piece(pieces):
        notes.append(f"{split[0].name} is one piece in separate patches, which move together.")
    start = board_of(sheet, pieces, locked or options["axis_locked"])

    name = document.get("name")
    name = name if isinstance(name, str) else None
    if document.get("goal") is None:
        lack = source.error(None, 'the JSON has no "goal"; add one, or give a goal file')
        return Reading(start, klotski_goal(start, notes), notes, name, lack=lack)
    return Reading(
        start, _goal(_sheet(document, "goal", source), "goal", start, notes), notes, name
    )


def _document(source: Source) -> dict[str, Any]:
    """The object, after any title, and without lines that are comments."""
    text = re.sub(r"(?m)^[ \t]*(?:[#;]|//).*", "", source.text)
    if opening := re.search(r"(?m)^[ \t]*[{\[]", text):
        text = "\n" * text.count("\n", 0, opening.start()) + text[opening.start() :]
    document = decode_json(source._replace(text=text))
    if is_too_deep(document):
        raise source.error(None, TOO_DEEP)
    if isinstance(document, list) and len(document) == 1:
        (document,) = document
    if not isinstance(document, dict):
        raise source.error(None, 'the JSON must be one object, with a "start" and a "goal"')
    return document


def _goal(sheet: Sheet, key: str, start: Board, notes: list[str]) -> Board:
    if sheet.size != (start.height, start.width):
        sizes = "is {}x{}, but the board is {}x{}".format(*sheet.size, start.height, start.width)
        raise _key_error(sheet.source, key, sizes)
    distinct = {piece.name for piece in start.pieces if piece.name and piece.distinct}
    goal = goal_of(sheet, sheet.pieces(distinct), start)
    if fault := reshaped(start, goal):
        notes.append(f"{fault[1]}.")
    return goal


def _distinct(document: Mapping[str, Any], sheet: Sheet) -> Sequence[str]:
    names = document.get("distinct")
    if isinstance(names, str) and len(names) <= 16 * MAX_SIDE**2:
        return names if names.isascii() or sheet.marks().issuperset(names) else characters(names)
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return names
    if names is not None:
        raise _key_error(sheet.source, "distinct", 'must be a string of characters, such as "AB"')
    return ()


def _sheet(document: Mapping[str, Any], key: str, source: Source) -> Sheet:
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
    sheet = Sheet(source, rows, lines)
    if blank := re.search(r"[\s\ud800-\udfff]", "".join(texts)):
        cause = f'"{key}" holds {blank[0]!a}, which is no piece; an empty cell is a dot'
        raise _key_error(source, key, cause.partition(" ")[2])
    return sheet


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
