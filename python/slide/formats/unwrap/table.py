"""Records of numbers under their headings: a size, and then four numbers on each line."""

import re
from typing import NamedTuple

from slide.errors import InvalidPuzzle
from slide.formats.advice import EMPTY_FILE
from slide.formats.source import Source
from slide.formats.unwrap.records import COMMENT, Records, fields, fours, numbers, wrong_count
from slide.model.pieces import MAX_SIDE, side_length

Size = tuple[int, int]
_MAX_LINES = 16 * MAX_SIDE**2


class Table(NamedTuple):
    """A file's numbers, before a dialect gives them a meaning."""

    source: Source
    size: Size | None
    size_line: int | None
    pieces: list[tuple[int, ...]]
    piece_lines: list[int]


def read_table(source: Source, *, needs_size: bool) -> Table:
    if source.text.count("\n") > _MAX_LINES:
        raise source.error(None, f"the file has more than {_MAX_LINES:,} lines")
    lines = source.text.split("\n")
    first = next((n for n, line in enumerate(lines, 1) if not _is_heading(line)), None)
    if first is None:
        if not source.text.strip():
            raise source.error(None, EMPTY_FILE)
        line = next((number for number, _ in Records(source).numbered()), None)
        raise source.error(line, "the file has no line of numbers, such as a height and width")

    opening = numbers(source, first, lines[first - 1])
    size = None
    if len(opening) == 2:
        size = _size(source, first, *opening)
    elif needs_size:
        raise source.error(first, wrong_count(len(opening), "the board's height and width"))

    table = Table(source, size, first if size else None, [], [])
    if size:
        first += 1
        while first <= len(lines) and _is_caption(lines[first - 1]):
            first += 1
    for number, piece in fours(source, lines[first - 1 :], first, "four for a piece"):
        if len(table.pieces) == MAX_SIDE**2:
            raise source.error(number, "the file has more pieces than any board can hold")
        table.pieces.append(piece)
        table.piece_lines.append(number)
    return table


def _is_heading(line: str) -> bool:
    """Is this blank, a comment or a title? A mistyped line of numbers must not pass for one."""
    words = fields(line[:1000])
    text = " ".join(words)
    if not any(map(str.isdecimal, text)):
        return len(words) != 4 or any(len(word) > 1 for word in words)
    if len(words) >= 2 and words[0].isdecimal() and words[1].isdecimal():
        return False
    if sum(map(str.isdecimal, words)) >= 3 and (len(words) <= 5 or words[0].isdecimal()):
        return False
    has_word = re.search(r"[^\W\d_]{2}", text) is not None
    return has_word or (len(words) == 1 and any(map(str.isalpha, text)))


def _is_caption(line: str) -> bool:
    """Is this blank, or words alone, like `row,col,height,width` above the pieces?"""
    text = " ".join(fields(line[:1000]))
    if not text:
        return len(line) <= 1000
    is_words = not any(map(str.isdecimal, text)) and COMMENT not in text
    return is_words and re.search(r"[^\W\d_]{3}", text) is not None


def _size(source: Source, line: int, height: int, width: int) -> Size:
    try:
        return side_length(height, "the board's height"), side_length(width, "the board's width")
    except InvalidPuzzle as error:
        raise source.error(line, str(error)) from None
