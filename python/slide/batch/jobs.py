"""One puzzle of a batch, as it was given, and how it is read."""

from __future__ import annotations

import os
import re
from typing import Any, NamedTuple

from slide.errors import FormatError, InvalidPuzzle
from slide.formats import LoadOptions, json_puzzle, load, parse
from slide.formats.json_text import TOO_DEEP, decode_json, is_too_deep
from slide.formats.source import Source
from slide.model.puzzle import Puzzle
from slide.support.text import counted, shortened

_PUZZLE_KEYS = ("start", "goal", "distinct", "axis_locked")
_RECORD = re.compile(r'\W*(?:(\d{1,4})\W+)?([\w.]{36})(?:[ \t,;"]+(\d{1,12}))?(?![\w.])')


class Table(NamedTuple):
    """The layout of an index of file pairs, and the folder that its paths start from."""

    folder: str
    columns: tuple[str, ...]
    delimiter: str


class Entry(NamedTuple):
    """A job that has been read."""

    name: str | None
    input: dict[str, Any]
    puzzle: Puzzle | InvalidPuzzle


class Job(NamedTuple):
    """A line of text, an object or a puzzle, and where it came from.

    It travels unread, so that reading is spread over the workers too.
    """

    file: str
    line: int
    text: str = ""
    table: Table | None = None
    # What stands in for the text, if the job was never text or has been read already.
    given: dict[str, Any] | Entry | None = None

    def read(self, reading: LoadOptions) -> Entry:
        if isinstance(self.given, Entry):
            return self.given
        # The readers fill this in as they go, so that even a bad line keeps its name.
        known: dict[str, Any] = {"name": None, "input": {}}
        try:
            return Entry(puzzle=self._puzzle(reading, known), **known)
        except InvalidPuzzle as error:
            cause, excerpt = str(error), None
            if isinstance(error, FormatError):
                cause = error.cause if error.file in ("", "<text>") else cause.partition("\n")[0]
                excerpt = error.excerpt
            return Entry(puzzle=FormatError(self.file, self.line, cause, excerpt), **known)

    def _puzzle(self, reading: LoadOptions, known: dict[str, Any]) -> Puzzle:
        text = self.text
        if self.given is not None:
            return _from_object(self.given, reading, known)
        if not text.isascii() and re.search("[\ud800-\udfff]", text):
            raise InvalidPuzzle("the line is not UTF-8")
        if self.table is not None:
            return _from_row(text, self.table, reading, known)
        if text.lstrip().startswith(("{", "[")):
            document = decode_json(Source("", text))
            if is_too_deep(document):
                raise InvalidPuzzle(TOO_DEEP)
            return _from_object(document, reading, known)
        return _from_text(text, reading, known)


def cells(line: str, delimiter: str) -> list[str]:
    import csv

    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    except csv.Error as error:
        raise InvalidPuzzle(f"the row cannot be read: {error}") from None


def _from_object(document: object, reading: LoadOptions, known: dict[str, Any]) -> Puzzle:
    if not isinstance(document, dict):
        raise InvalidPuzzle('a line of JSON must be one object, with a "start" and a "goal"')
    known["input"] = {key: value for key, value in document.items() if key not in _PUZZLE_KEYS}
    if isinstance(document.get("name"), str):
        known["name"] = known["input"].pop("name")
    source = Source("", "")
    found = json_puzzle.read_document(document, source, reading)
    return found.puzzle(source, reading["partial"], None)


def _from_row(line: str, table: Table, reading: LoadOptions, known: dict[str, Any]) -> Puzzle:
    values = cells(line, table.delimiter)
    row = known["input"] = dict(zip(table.columns, values, strict=False))
    # Editors strip the tabs of empty cells at the end of a row.
    row.update(dict.fromkeys(table.columns[len(values) :], ""))
    board = row["board" if "board" in row else "puzzle"]
    known["name"] = row.pop("name", "") or board or None
    if any(values[len(table.columns) :]):
        raise InvalidPuzzle(f"the row has {counted(len(values), 'cell')}, not {len(table.columns)}")
    if not board:
        raise InvalidPuzzle("the row names no board file")
    goal = os.path.join(table.folder, row["goal"]) if row["goal"] else None
    return load(os.path.join(table.folder, board), goal, **reading)


def _from_text(text: str, reading: LoadOptions, known: dict[str, Any]) -> Puzzle:
    text = text if "\n" in text else text.strip()
    if "\n" not in text and (record := _RECORD.match(text)):
        moves, known["name"], states = record.groups()
        figures = {"moves": moves, "states": states}
        known["input"] = {key: int(figure) for key, figure in figures.items() if figure}
    elif len(text) == 20 and len(text.split()) == 1:
        known["name"] = text
    elif "\n" not in text and not re.search(r"[\w.]{30}", text):
        raise InvalidPuzzle(
            f"{shortened(text)!r} is not a JSON object, a Rush Hour board or a 5x4 board on one "
            "line; an index of files starts with a row that names its board and goal columns"
        )
    return parse(text, **reading)
