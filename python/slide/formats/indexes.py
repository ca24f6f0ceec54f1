"""An index: a table whose rows name the files of puzzles. It is read as whole CSV records."""

from __future__ import annotations

import csv
import os
import re
from typing import Any, NamedTuple

from slide.errors import InvalidPuzzle
from slide.formats.format import Line
from slide.formats.source import is_file
from slide.support.text import counted

LONGEST_HEADING = 10_000
_DELIMITERS = "\t,;|"
_OURS = ("board", "puzzle", "goal", "name")
_JSON_OBJECT = re.compile(r'\{\s*"[^"]*"\s*:')
# A path may open with two slashes.
_COMMENT = re.compile(r"\s*(?:;|//(?!\S*/)|#+(?:\s|$)|```\w{0,20}\s*$)")


class Index(NamedTuple):
    """The layout of a table of file pairs, and the folder that its paths start from."""

    folder: str
    columns: tuple[str, ...]
    delimiter: str

    @staticmethod
    def of(heading: str, folder: str, above: str = "") -> Index | None:
        """`above` is the file's first line, in which Excel takes `sep=;` to name the delimiter."""
        heading = heading.replace("\0", "")
        if len(heading) >= LONGEST_HEADING or "goal" not in heading.lower():
            return None
        if _JSON_OBJECT.search(heading):
            return None
        named = re.match(r'(?i)"?sep=([^"\n])', above)
        for delimiter in (named[1] if named else "") + _DELIMITERS:
            try:
                cells = _cells(heading, delimiter)
            except InvalidPuzzle:
                continue
            columns = tuple(cell.lower() if cell.lower() in _OURS else cell for cell in cells)
            if "goal" in columns and ("board" in columns or "puzzle" in columns):
                return Index(folder, columns, delimiter)
        return None

    def opens_quote(self, line: str) -> bool:
        """Does the row that starts with this line go on in the next?"""
        return '"' in line and bool(_ends_in_quotes(line, self.delimiter, strict=False))

    def continues_quote(self, line: str) -> bool | None:
        """The same for a later line of a row. None if it cannot be one."""
        return '"' not in line or _ends_in_quotes(f'"{line}', self.delimiter, strict=True)

    def is_row(self, text: str) -> bool:
        """Not if all its cells are empty, or if it is a comment."""
        if not re.search(rf'[^\s"\x1a{re.escape(self.delimiter)}]', text):
            return False
        return not self._reads_as_comment(text) or self.names_a_file(text)

    def names_a_file(self, text: str) -> bool:
        try:
            board, _ = self.files(text)
        except InvalidPuzzle:
            return False
        return any(map(is_file, (board, board.rpartition("#")[0], f"{board}Initial")))

    def label(self, text: str) -> Line:
        row, board = self._row(_cells(text, self.delimiter))
        return Line(row.pop("name", "") or board or None, row)

    def files(self, text: str) -> tuple[str, str | None]:
        """The board's file and the goal's."""
        values, count = _cells(text, self.delimiter), len(self.columns)
        row, board = self._row(values)
        if any(values[count:]):
            raise InvalidPuzzle(f"the row has {counted(len(values), 'cell')}, not {count}")
        for column, value in zip(self.columns, values, strict=False):
            if column in ("goal", self.columns[self._board_column]) and value != row[column]:
                raise InvalidPuzzle(f"the row has two cells for its {column}, which differ")
        if not board:
            raise InvalidPuzzle("the row names no board file")
        goal = os.path.join(self.folder, row["goal"]) if row["goal"] else None
        return os.path.join(self.folder, board), goal

    def _reads_as_comment(self, text: str) -> bool:
        """A row may open with the same marks, but a comment has delimiters only as prose does."""
        if not _COMMENT.match(text):
            return False
        if re.search(rf"{re.escape(self.delimiter)}(?! \S)", text):
            return False
        return self._board_column == 0 or text.count(self.delimiter, 1) + 1 < len(self.columns)

    @property
    def _board_column(self) -> int:
        return self.columns.index("board" if "board" in self.columns else "puzzle")

    def _row(self, values: list[str]) -> tuple[dict[str, str], str]:
        # Editors strip the tabs of empty cells at the end of a row.
        row = dict(zip(self.columns, values + [""] * len(self.columns), strict=False))
        # Of columns with one name, the last keeps it.
        for number, (column, value) in enumerate(zip(self.columns, values, strict=False), 1):
            if value and value != row[column]:
                row[f"{column} (column {number})".lstrip()] = value
        return row, row[self.columns[self._board_column]]


def _reader(text: str, delimiter: str, *, strict: bool) -> Any:
    """It takes a second line, a lone quote, only if the text leaves a quote open."""
    # The limit is the whole process's, so it is only ever raised, and only for a row that needs it.
    if len(text) > csv.field_size_limit():
        csv.field_size_limit(len(text))
    return csv.reader([text, '"'], delimiter=delimiter, skipinitialspace=True, strict=strict)


def _ends_in_quotes(line: str, delimiter: str, *, strict: bool) -> bool | None:
    reader = _reader(line, delimiter, strict=strict)
    try:
        next(reader)
    except csv.Error:
        return None
    return bool(reader.line_num > 1)


def _cells(text: str, delimiter: str) -> list[str]:
    reader = _reader(text, delimiter, strict=False)
    try:
        cells = next(reader)
    except csv.Error as error:
        raise InvalidPuzzle(f"the row cannot be read: {error}") from None
    if reader.line_num > 1:
        raise InvalidPuzzle(f"the quote that opens cell {len(cells)} is not closed")
    return [cell.strip() for cell in cells]
