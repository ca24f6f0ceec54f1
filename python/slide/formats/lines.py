"""A file of many puzzles: one on each line, or an index of their files."""

from __future__ import annotations

import csv
import os
import re
from typing import Any, NamedTuple

from slide.errors import InvalidPuzzle
from slide.formats import registry
from slide.formats.format import Line, Reading
from slide.formats.loading import read_files, read_text
from slide.formats.options import LoadOptions
from slide.formats.puzzles import json
from slide.support.text import counted, shortened

SKIPPED = re.compile(r"\s*(?:$|;|//|#+(?:\s|$))")


class Index(NamedTuple):
    """The layout of a table of file pairs, and the folder that its paths start from."""

    folder: str
    columns: tuple[str, ...]
    delimiter: str

    @staticmethod
    def of(heading: str, folder: str) -> Index | None:
        for delimiter in "\t,;" if len(heading) < 10_000 and "{" not in heading else "":
            columns = tuple(
                column.lower() if column.lower() in ("board", "puzzle", "goal", "name") else column
                for column in _cells(heading.replace("\0", ""), delimiter)
            )
            if "goal" in columns and ("board" in columns or "puzzle" in columns):
                return Index(folder, columns, delimiter)
        return None

    def label(self, text: str) -> Line:
        values, count = _cells(text, self.delimiter), len(self.columns)
        # Editors strip the tabs of empty cells at the end of a row.
        row = dict(zip(self.columns, values + [""] * count, strict=False))
        board = row["board" if "board" in row else "puzzle"]

        def read(options: LoadOptions) -> Reading:
            if any(values[count:]):
                raise InvalidPuzzle(f"the row has {counted(len(values), 'cell')}, not {count}")
            if not board:
                raise InvalidPuzzle("the row names no board file")
            goal = os.path.join(self.folder, row["goal"]) if row["goal"] else None
            return read_files(os.path.join(self.folder, board), goal, options)

        return Line(row.pop("name", "") or board or None, row, read)


def label(item: str | dict[str, Any]) -> Line:
    """What a line of text or a decoded object holds, ready to be read."""
    if not isinstance(item, str):
        return json.label_object(item)
    text = item if "\n" in item else item.strip()
    line = registry.detect_line(item)
    if line is None and "\n" not in text:
        *others, last = sorted((reader.what for reader in registry.LINE_READERS), key=len)
        raise InvalidPuzzle(
            f"{shortened(text)!r} is not {', '.join(others)} or {last}; an index of files starts "
            "with a row that names its board and goal columns"
        )
    name, data, read = line or Line(None, {})
    return Line(name, data, read or (lambda options: read_text(text, None, options)))


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    except csv.Error as error:
        raise InvalidPuzzle(f"the row cannot be read: {error}") from None
