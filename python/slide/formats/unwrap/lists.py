"""Boards in the lists, tuples and arrays of Python, JSON, MATLAB and NumPy."""

import re
from itertools import groupby, islice
from math import isqrt
from typing import NamedTuple

from slide.formats.source import Source
from slide.formats.unwrap.lines import CAPTION, NOTHING, ONE_LINE, TextLine, check_widths, is_name
from slide.formats.unwrap.records import as_integer
from slide.formats.unwrap.spacing import split_rows
from slide.messages import Text
from slide.model.pieces import MAX_SIDE

FOLDED_NOTE = "Read the flat list as {} rows; nest the rows to choose another size."
_MAX_TEXT = 32 * MAX_SIDE**2
# Enough for the largest board and its goal, with a line for each cell.
_MAX_TOKENS = 5 * MAX_SIDE**2
_MAX_DEPTH = 6
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
# What may stand before a list, such as `start = np.array`.
_LEAD = r"(?:[\w.\[\]<>:, ]{1,60}(?:=|: ) {0,9})?(?:[\w.]{0,12}(?:array|matrix|tensor))?(?=[\[({])"
_REMARK = r"(?:[#%]|//|(?<=\n);) ?[^\W\d]{2}.*"
_BETWEEN = rf"(?:{_REMARK}|[\s,;→]|[-=]{{1,3}}>|^(?:{CAPTION}|[-=]{{3,}})$)*"
_TOKEN = rf"""{_REMARK}|dtype=[^)\n]{{0,30}}|("[^"\n]*"|'[^'\n]*'|[^\s,;\[\](){{}}]+|[^\s,])"""


class Item(NamedTuple):
    """A name, or a list of items."""

    line: int
    name: str = ""
    items: tuple["Item", ...] = ()


def list_lines(source: Source, notes: list[Text]) -> list[TextLine] | None:
    """The boards' rows under the lines before them, if the text ends in lists of cells."""
    text = source.text
    if len(text) > _MAX_TEXT or not 0 < sum(map(text.count, _CLOSERS)) < 4 * MAX_SIDE:
        return None
    first = re.search(rf"(?m)^[ \t]{{0,80}}{_LEAD}", text)
    lists = _lists(source, first.start()) if first else None
    boards = [_boards(item) for item in lists or ()]
    if not first or not lists or not all(boards):
        return None
    title = text[: first.start()].split("\n")[:-1]
    lines = [TextLine(*numbered) for numbered in enumerate(title, 1)]
    for rows in (rows for found in boards for rows in found):
        lines += [*_board_lines(source, rows, notes), TextLine(rows[-1].line)]
    return lines


def _lists(source: Source, at: int) -> list[Item] | None:
    """The lists from here to the end. Bare ones on successive lines are the rows of one."""
    text, line = source.text, source.line_at(at)
    between, lead = re.compile(_BETWEEN, re.MULTILINE), re.compile(_LEAD)
    groups: list[list[Item]] = []
    while (gap := between.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        named = lead.match(text, gap.end())
        found = named and _list(text, named.end(), line)
        if not named or not found:
            return None
        if not groups or named[0] or not re.fullmatch(r"[ \t,]*\n[ \t]*", gap[0]):
            groups.append([])
        item, at, line = found
        groups[-1].append(item)
    return [Item(it[0].line, "", tuple(it)) if it[1:] else it[0] for it in groups]


def _list(text: str, at: int, line: int) -> tuple[Item, int, int] | None:
    """The list that opens here, and the place and the line at which it ends."""
    opened: list[tuple[str, list[Item]]] = []
    for token in islice(re.compile(f"\n|{_TOKEN}").finditer(text, at), _MAX_TOKENS):
        word = token[1]
        if word is None:
            line += token[0] == "\n"
        elif word in _CLOSERS:
            opened.append((_CLOSERS[word], []))
        elif word not in _CLOSERS.values():
            opened[-1][1].append(Item(line, _name(word)))
        else:
            closer, items = opened.pop()
            if word != closer or not items:
                return None
            is_call = word == ")" and len(items) == 1 and items[0].items
            item = items[0] if is_call else Item(items[0].line, "", tuple(items))
            if not opened:
                return item, token.end(), line
            opened[-1][1].append(item)
        if len(opened) > _MAX_DEPTH or (opened and len(opened[-1][1]) > MAX_SIDE**2):
            break
    return None


def _name(word: str) -> str:
    if len(word) > 1 and word[0] == word[-1] in "'\"":
        return word[1:-1]
    return word[:-1] if word[-1] == "." and word[:-1].isdecimal() else as_integer(word)


def _boards(node: Item) -> list[list[Item]]:
    """The rows of each board in the list, or no board if it holds something else."""
    nested = [bool(item.items) for item in node.items]
    if not any(nested):
        return [rows] if (rows := _flat_rows(node)) else []
    if not all(nested):
        return []
    cells = [cell for row in node.items for cell in row.items]
    if all(len(row.items) == 1 for row in node.items) and not any(cell.items for cell in cells):
        return [cells if any(map(_is_row, cells)) else list(node.items)]
    is_pair = len(node.items) == 2 and len(cells) / 2 in ONE_LINE
    if not is_pair and all(not cell.items and is_name(cell.name) for cell in cells):
        return [list(node.items)]
    boards = list(map(_boards, node.items))
    return [rows for found in boards for rows in found] if all(boards) else []


def _flat_rows(node: Item) -> list[Item]:
    """Each row is a list of cells, or else a name that spells them."""
    items = node.items
    names = [item.name for item in items]
    is_folded = len(names) in ONE_LINE and all(map(is_name, names))
    if ";" in names:
        runs = groupby(items, lambda item: item.name == ";")
        rows = [tuple(run) for is_end, run in runs if not is_end]
    else:
        rows = [tuple(run) for _, run in groupby(items, lambda item: item.line)]
        if is_folded or len(rows) == len(items) or len(set(map(len, rows))) > 1:
            rows = [items]
    cells = [item for row in rows for item in row]
    if not is_folded and len(rows) in (1, len(cells)) and all(map(_is_row, cells)):
        return cells
    return [Item(row[0].line, "", row) for row in rows]


def _is_row(item: Item) -> bool:
    return len(item.name) > 1 and item.name not in NOTHING


def _board_lines(source: Source, rows: list[Item], notes: list[Text]) -> list[TextLine]:
    if not rows[0].items:
        table = split_rows([row.name for row in rows], padded=False)
    else:
        table = [[cell.name.strip() for cell in row.items] for row in rows]
    count, side = len(table[0]), isqrt(len(table[0]))
    if len(rows) == 1 and rows[0].items and count == side**2 > 4 and count not in ONE_LINE:
        notes.append(FOLDED_NOTE.format(side))
        table, rows = [table[0][at : at + side] for at in range(0, count, side)], rows * side
    lines = [TextLine(row.line).holding(cells) for row, cells in zip(rows, table, strict=True)]
    check_widths(source, lines)
    return lines
