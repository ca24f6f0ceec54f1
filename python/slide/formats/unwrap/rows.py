"""From the lines of a drawing to rows of cells, however they were typed or saved."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple
from unicodedata import category, normalize

from slide.formats.source import Source
from slide.formats.unwrap.lines import (
    BLANK,
    CAPTION,
    SURE_BLANKS,
    TextLine,
    cell_named,
    is_name,
    is_title,
)
from slide.formats.unwrap.records import as_integer
from slide.formats.unwrap.scanning import replaced
from slide.model.pieces import MAX_SIDE
from slide.support.text import columns, shortened

GAPS_NOTE = "Read the spaces as gaps between cells, and not as empty cells."
MAX_LINES = 10_000
MAX_LINE = 4_096
_MAX_ROWS = 2 * MAX_SIDE + 16
_TOO_MANY_ROWS = f"there are too many rows: a side is at most {MAX_SIDE}"
# A variable's name and the ends of a long string count as captions too.
_CAPTION = rf"\s*({CAPTION}|\w{{1,30}} =|(\w{{1,30}} = )?(\"{{3}}|'{{3}}))[\s,;]*"
_JOINER = "\u200d"
# What keyboards and word processors put for the characters that have a meaning.
_LOOKALIKES = {
    **dict.fromkeys("\uff0e\u3002\xb7\u30fb", "."),
    "\u2026": "...",
    "\uff03": "#",
    "\uff1b": ";",
    "\uff0c": ",",
}


class Row(NamedTuple):
    """An empty line has no cells; a row that was left blank has blank ones."""

    line: int
    cells: Sequence[str]
    indent: int
    extent: int
    # In a spreadsheet, the text of a cell that holds more than one character.
    words: str = ""
    # A wrapper showed its cells, so it is no title.
    is_certain: bool = False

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


def numbered_lines(source: Source) -> list[TextLine]:
    if source.text.count("\n") > MAX_LINES:
        raise source.error(None, f"a drawing's file has at most {MAX_LINES:,} lines")
    text = replaced(source.text, _LOOKALIKES)
    return [TextLine(*line) for line in enumerate(text.removesuffix("\n").split("\n"), 1)]


def drawn_lines(source: Source, lines: list[TextLine], separator: str | None) -> list[TextLine]:
    """The lines but the comments, with an empty one for a caption."""
    kept: list[TextLine] = []
    drawn = named = 0
    has_name = re.compile(r"[^\W_]|\.").search
    for number, text, cells in lines:
        if len(text) > MAX_LINE and len(text := text.partition(" ;")[0].rstrip()) > MAX_LINE:
            if text.startswith(";"):
                continue
            raise source.error(number, f"the line is too long: a side is at most {MAX_SIDE}")
        if _is_comment(text, separator):
            continue
        if re.fullmatch(_CAPTION, text):
            if kept and (kept[-1].text or kept[-1].cells):
                kept.append(TextLine(number))
            continue
        kept.append(TextLine(number, text if separator else _plain_text(text), cells))
        drawn += bool(cells or text.strip(' \t,;"'))
        named += has_name(kept[-1].text) is not None
        # A frame may have a line between any two rows.
        if named > _MAX_ROWS or drawn > 2 * _MAX_ROWS:
            raise source.error(number, _TOO_MANY_ROWS)
    return kept


def rows_of(source: Source, lines: list[TextLine], separator: str | None) -> list[Row]:
    table = [_fields(line.text, separator) if separator else [] for line in lines]
    has_long_names = _has_long_names(table)
    rows: list[Row] = []
    for (number, text, cells), fields in zip(lines, table, strict=True):
        if cells:
            rows.append(Row.of(number, cells)._replace(is_certain=True))
        elif not separator or not text.strip(BLANK):
            rows.append(Row.of(number, () if separator else characters(text)))
        elif has_long_names and (any(fields[1:]) or not is_title(text) or len(rows) > 1):
            names = [cell_named(field) if field else BLANK for field in fields]
            rows.append(Row.of(number, names)._replace(is_certain=True))
        else:
            rows.append(_table_row(number, fields))
    if len(drawn := [row for row in rows if row.extent]) > _MAX_ROWS:
        raise source.error(drawn[_MAX_ROWS].line, _TOO_MANY_ROWS)
    top = next((row for row in drawn if not row.words), None)
    if separator and top and BLANK in top.content:  # Its cells could pass for words.
        rows[rows.index(top)] = top._replace(is_certain=True)
    return _without_remarks(rows)


def _has_long_names(table: list[list[str]]) -> bool:
    """One long name among letters is more likely a slip."""
    rows = [fields for fields in table if any(fields) and all(map(is_name, fields))]
    rows = list(dropwhile(lambda fields: not any(fields[1:]), rows))
    long = {field for fields in rows for field in fields if not _is_cell(field)}
    is_plain = any(field.isdecimal() or cell_named(field) in SURE_BLANKS for field in long)
    return len(rows) > 1 and (len(long) > 1 or is_plain)


def _fields(line: str, separator: str) -> list[str]:
    if separator != ";":
        line = line.partition(";")[0]
    return [as_integer(field.strip().strip('"').strip()) for field in line.split(separator)]


def _is_cell(field: str) -> bool:
    return len(field) < 2 or (len(field) < 16 and len(characters(field)) == 1)


def separator_of(lines: list[TextLine]) -> str | None:
    """What stands between the cells, if a spreadsheet saved the drawing."""
    sample = [line.text[:200] for line in lines if line.text.strip(' \t,;"')][:40]
    for separator in "\t,;":
        tabular = plain = 0
        for line in sample:
            fields = _fields(line, separator)
            if all(map(_is_cell, fields)):
                tabular += len(fields) > 1 and any(fields[:-1])
            elif not line.lstrip().startswith(";"):
                are_names = len(fields) > 2 and all(map(is_name, fields))
                has_cells = sum(bool(it) if are_names else len(it) == 1 for it in fields) > 2
                tabular += has_cells
                plain += not (has_cells or are_names)
        if tabular and tabular >= plain:
            return separator
    return None


def _is_comment(line: str, separator: str | None) -> bool:
    text = line.lstrip(' \t"')
    if separator == ";" and text.startswith(";"):
        return not all(map(_is_cell, _fields(line, separator)))
    return text.startswith((";", "//")) and bool(text.strip(";") or len(text) == 1)


def _table_row(number: int, fields: list[str]) -> Row:
    if words := next((field for field in fields if not _is_cell(field)), ""):
        return Row.of(number, list(" ".join(fields).strip()), words)
    return Row.of(number, [characters(field)[0] if field else BLANK for field in fields])


def _plain_text(line: str) -> str:
    line, comment, _ = line.partition(";")
    margin = len(line) - len(line.lstrip(" \t"))
    line = line[line.rfind("\t", 0, margin) + 1 :]
    # A spreadsheet with a whole row in each cell adds quotes, and separators for unused columns.
    if comment or line.rstrip(" ").endswith(("\t", ",")):
        line = line.rstrip(" \t,")
    if quoted := re.fullmatch(r""" *(["'])(.*)\1 *\+? *""", line):
        line = quoted[2]
    return line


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
    if row.words:
        line = source.line(row.line)
        start = max(line.find(row.words), 0)
        cause = f"the cell '{shortened(row.words)}' holds more than one character"
        raise source.error(row.line, cause, (start, start + len(row.words)))
    from_keyboard = "".join(row.cells).replace(_JOINER, "")
    if not from_keyboard.isprintable():
        for char in from_keyboard:
            if category(char) in ("Cc", "Cf"):
                line = source.line(row.line)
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
    spaced = [row for row in drawn if set(row.cells[indent + 1 :: 2]) <= {BLANK}]
    # The top and bottom of a frame of walls may be drawn solid.
    solid = [row for row in drawn if set(row.cells) <= {"#", BLANK} and row not in spaced]
    if len(spaced) + len(solid) == len(drawn):
        no_piece = (BLANK, "#") if solid else (BLANK,)
        # Only where the spaces cannot be meant as cells: beside empty cells, or inside a piece.
        for marks in (row.cells[indent::2] for row in spaced):
            has_blank = "." in marks or not SURE_BLANKS.isdisjoint(marks)
            if has_blank or any(a == b and a not in no_piece for a, b in pairwise(marks)):
                return [Row.of(row.line, row.cells[indent::2]) for row in rows]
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
