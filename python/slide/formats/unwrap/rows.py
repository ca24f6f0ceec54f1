"""From the lines of a drawing to rows of cells, however they were typed or saved."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category, normalize

from slide.formats.source import Source
from slide.formats.unwrap.records import as_integer
from slide.model.pieces import MAX_SIDE
from slide.support.text import columns, shortened

BLANK = " "
MAX_LINES = 10_000
MAX_LINE = 4_096
_MAX_ROWS = 2 * MAX_SIDE + 16
_CAPTION = r"\s*(\w[\w ]{2,30}:|Start|Goal|START|GOAL)[\s,;]*"
_JOINER = "\u200d"
# What keyboards and word processors put for the characters that have a meaning.
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("\uff0e\u3002\xb7\u30fb", "."),
        "\u2026": "...",
        "\uff03": "#",
        "\uff1b": ";",
        "\uff0c": ",",
    }
)


class Row(NamedTuple):
    """An empty line has no cells; a row that was left blank has blank ones."""

    line: int
    cells: Sequence[str]
    indent: int
    extent: int
    # In a spreadsheet, the text of a cell that holds more than one character.
    words: str = ""

    @staticmethod
    def of(line: int, cells: Sequence[str], words: str = "") -> Row:
        outline = "".join([cell[0] for cell in cells])
        extent = len(outline.rstrip(BLANK))
        return Row(line, cells, extent - len(outline.strip(BLANK)), extent, words)

    @property
    def content(self) -> Sequence[str]:
        return self.cells[self.indent : self.extent]


def characters(text: str) -> list[str]:
    """The characters as a reader sees them: an accent or a joined emoji is part of one."""
    if text.isascii():
        return list(text)
    text = normalize("NFC", text)
    if text.replace(".", "").replace("#", "").replace(" ", "").isalnum():
        return list(text)
    found: list[str] = []
    for char in text:
        attaches = category(char)[0] == "M" or char == _JOINER or "🏻" <= char <= "🏿"
        is_joined = found and found[-1][-1] == _JOINER and not (char.isspace() or char in ".#")
        if found and found[-1] not in " .#" and (attaches or is_joined):
            found[-1] += char
        else:
            found.append(char)
    return found


def read_rows(source: Source) -> list[Row]:
    """A row for each line but the comments."""
    text = source.text if source.text.isascii() else source.text.translate(_LOOKALIKES)
    if text.count("\n") > MAX_LINES:
        raise source.error(None, f"a drawing's file has at most {MAX_LINES:,} lines")
    lines = text.removesuffix("\n").split("\n")
    separator = _separator(lines)
    rows: list[Row] = []
    drawn = 0
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE and len(line := line.partition(" ;")[0].rstrip()) > MAX_LINE:
            if line.startswith(";"):
                continue
            raise source.error(number, f"the line is too long: a side is at most {MAX_SIDE}")
        if _is_comment(line, separator):
            continue
        if re.fullmatch(_CAPTION, line):
            if rows and rows[-1].cells:
                rows.append(Row.of(number, ()))
            continue
        row = _table_row(number, line, separator) if separator else _plain_row(number, line)
        drawn += row.extent > 0
        if drawn > _MAX_ROWS:
            raise source.error(number, f"there are too many rows: a side is at most {MAX_SIDE}")
        rows.append(row)
    return _without_remarks(rows)


def _fields(line: str, separator: str) -> list[str]:
    if separator != ";":
        line = line.partition(";")[0]
    return [as_integer(field.strip().strip('"').strip()) for field in line.split(separator)]


def _is_cell(field: str) -> bool:
    return len(field) < 2 or (len(field) < 16 and len(characters(field)) == 1)


def _separator(lines: list[str]) -> str | None:
    """What stands between the cells, if a spreadsheet saved the drawing."""
    sample = [line[:200] for line in lines if line.strip(' \t,;"')][:40]
    for separator in "\t,;":
        tabular = plain = 0
        for line in sample:
            fields = _fields(line, separator)
            if all(map(_is_cell, fields)):
                tabular += len(fields) > 1 and any(fields[:-1])
            elif not line.lstrip().startswith(";"):
                has_cells = sum(len(field) == 1 for field in fields) > 2
                tabular += has_cells
                plain += not has_cells
        if tabular and tabular >= plain:
            return separator
    return None


def _is_comment(line: str, separator: str | None) -> bool:
    text = line.lstrip(' \t"')
    if separator == ";" and text.startswith(";"):
        return not all(map(_is_cell, _fields(line, separator)))
    return text.startswith((";", "//")) and bool(text.strip(";") or len(text) == 1)


def _table_row(number: int, line: str, separator: str) -> Row:
    if not line.strip(" "):
        return Row.of(number, ())
    fields = _fields(line, separator)
    if words := next((field for field in fields if not _is_cell(field)), ""):
        return Row.of(number, list(" ".join(fields).strip()), words)
    return Row.of(number, [characters(field)[0] if field else BLANK for field in fields])


def _plain_row(number: int, line: str) -> Row:
    line, comment, _ = line.partition(";")
    margin = len(line) - len(line.lstrip(" \t"))
    line = line[line.rfind("\t", 0, margin) + 1 :]
    # A spreadsheet with a whole row in each cell adds quotes, and separators for unused columns.
    if comment or line.rstrip(" ").endswith(("\t", ",")):
        line = line.rstrip(" \t,")
    if quoted := re.fullmatch(r""" *(["'])(.*)\1 *""", line):
        line = quoted[2]
    return Row.of(number, characters(line))


def _without_remarks(rows: list[Row]) -> list[Row]:
    """Drop `# words`, which is a comment in other formats, where it cannot be a row with a wall."""
    remarks = {
        row.line
        for row in rows
        if row.extent
        and row.cells[row.indent] == "#"
        and re.fullmatch(r"#+ [^#]*", text := "".join(row.content))
        and re.search(r"[^\W\d_]{2}", text)
    }
    widths = [len(row.content) for row in rows if row.extent and row.line not in remarks]
    uses_dots = any("." in row.cells for row in rows if row.line not in remarks)
    return [
        row
        for row in rows
        if row.line not in remarks
        or not (row.words or uses_dots or len(row.content) > max(widths, default=MAX_LINE))
    ]


def check_cells(source: Source, row: Row) -> None:
    """Refuse what cannot be a cell."""
    line = source.line(row.line)
    if row.words:
        start = max(line.find(row.words), 0)
        cause = f"the cell '{shortened(row.words)}' holds more than one character"
        raise source.error(row.line, cause, (start, start + len(row.words)))
    from_keyboard = "".join(row.cells).replace(_JOINER, "")
    if not from_keyboard.isprintable():
        for char in from_keyboard:
            if category(char) in ("Cc", "Cf"):
                start = line.find(char, len(line) - len(line.lstrip()))
                what = "a tab inside a row" if char == "\t" else f"U+{ord(char):04X}"
                cause = f"{what} is neither a piece nor an empty cell"
                raise source.error(row.line, cause, (start, start + 1))


def unspaced(rows: list[Row]) -> list[Row] | None:
    """The rows without the spaces that only keep cells apart or in line, if they have such."""
    drawn = [row for row in rows if row.extent]
    indent = min(row.indent for row in drawn)
    if not any(BLANK in row.content for row in drawn):
        return None
    if all(set(row.cells[indent + 1 :: 2]) <= {BLANK} for row in drawn):
        closed = [Row.of(row.line, row.cells[indent::2]) for row in rows]
        # Only where the spaces cannot be meant as cells: beside dots, or inside a piece.
        for row in closed:
            if "." in row.cells or any(a == b != BLANK for a, b in pairwise(row.cells)):
                return closed
    if not any(columns(cell) == 2 for row in drawn for cell in row.cells):
        return None
    closed = []
    for row in rows:
        cells = _unpadded(row.cells[indent:])
        if cells is None:
            return None
        closed.append(Row.of(row.line, cells))
    even = len({row.extent for row in closed if row.extent}) == 1 < len({r.extent for r in drawn})
    return closed if even or any("." in row.cells for row in drawn) else None


def _unpadded(cells: Sequence[str]) -> list[str] | None:
    """The cells, if each narrow one has a space after it to match the wide ones."""
    kept = []
    rest = iter(cells)
    for cell in rest:
        if columns(cell) < 2 and next(rest, BLANK) != BLANK:
            return None
        kept.append(cell)
    return kept
