"""The boards of a text that shows one position after another, as flat lists of marks."""

import re
from collections.abc import Container, Iterator
from itertools import chain
from typing import NamedTuple

from slide.errors import FormatError
from slide.formats.notations.between import COUNT
from slide.formats.notations.notation import Given, foreign
from slide.formats.notations.ways import WORD
from slide.formats.source import Source, moved_down
from slide.formats.unwrap.decoding import with_plain_spaces
from slide.formats.unwrap.lines import BLANK, CAPTION, cell_named
from slide.formats.unwrap.wrappers import unwrapped
from slide.model.plain import EMPTY, WALL
from slide.support.text import counted, excerpt

_CAPTION = (
    rf"\s*(?:{CAPTION}|(?i:{COUNT}|(?:after )?(?:step|move|state|board|position) #?\d+\b.*)|\d+[:)]"
    r"|(?:#|//) [^\W\d]{2}.*)\s*"
)
_NUMBERING = r"^\s*\d+[.):] +(?=\S)"
_CELL = r"""[^\s,;/\[\]()"'→]+"""
_MAX_LINES = 2048
_MAX_LINE = 2**22


class Grid(NamedTuple):
    line: int
    marks: list[str]
    # Whether a move is written out above it.
    has_move: bool


def grids(given: Given, known: Container[str]) -> Iterator[Grid]:
    """`known` marks are one cell, however long they are."""
    height, width = given.puzzle.start.height, given.puzzle.start.width
    is_first = True
    for first, lines, has_move in _paragraphs(given, _MAX_LINES // height * height):
        try:
            cells = _bare(lines, height, width, known) or _wrapped(given, lines)
        except FormatError as error:
            if is_first:
                raise foreign(given.name) from None
            raise moved_down(error, first - 1) from None
        is_first = False
        for at in range(0, len(cells), height * width):
            board = cells[at : at + height * width]
            yield Grid(first + board[0][0], [mark for _, mark in board], has_move)


def _paragraphs(given: Given, most: int) -> Iterator[tuple[int, list[str], bool]]:
    """The runs of lines between empty ones and captions.

    Each comes with the number of its first line, and whether its caption is a move.
    """
    is_caption = re.compile(_CAPTION).fullmatch
    lines: list[str] = []
    number, held = 0, ""
    move: tuple[int, str] | None = None
    # Some courses print a square's side above each board.
    board = given.puzzle.start
    side = str(board.width) if board.width == board.height > 1 else None
    for part in chain(map(with_plain_spaces, given.parts), ["\n\n"]):
        *whole, held = (held + part).split("\n")
        for line in whole:
            number += 1
            is_gap = not line.strip(" \t,;") or is_caption(line) or line.strip() == side
            if lines and (is_gap or len(lines) == most):
                yield number - len(lines), lines, move is not None
                lines, move = [], None
            if is_gap and re.match(rf"\s*\w.* {WORD}\b", line):
                move = number, line
            if not is_gap:
                lines.append(line)
        if len(held) > _MAX_LINE or re.match(r"\w{2000}", held):
            raise foreign(given.name)
    if move:
        raise FormatError(given.name, move[0], "no board follows this move", excerpt(move[1]))


def _bare(
    lines: list[str], height: int, width: int, known: Container[str]
) -> list[tuple[int, str]] | None:
    """Each cell's line and mark, if they make whole boards without any wrapper but a list.

    The readers of puzzles must guess the size, and may take a row of tiles for column numbers.
    """
    cells: list[tuple[int, str]] = []
    for at, line in enumerate(lines):
        if len(line) != width and re.fullmatch(r"\s*(?:-{3,}|={3,})\s*", line):
            continue
        line = line.replace("->", " ")
        words = re.findall(_CELL, line)
        if len(words) % width and len(line) > width:
            words = re.findall(_CELL, re.sub(_NUMBERING, "", line))
        is_spelled = all(len(word) % width == 0 and word not in known for word in words)
        marks = list("".join(words)) if is_spelled else list(map(cell_named, words))
        if len(marks) % width:
            return None
        cells += ((at, mark) for mark in marks)
    return None if len(cells) % (height * width) else cells


def _wrapped(given: Given, lines: list[str]) -> list[tuple[int, str]]:
    height, width = given.puzzle.start.height, given.puzzle.start.width
    source = Source(given.name, "\n".join(lines))
    rows = [row for row in unwrapped(source, [], may_be_pair=False).rows if row.extent]
    if len(rows) == height + 2 and rows[0].cells[0] == WALL == rows[-1].cells[0]:
        rows = [row._replace(cells=row.cells[1 : width + 1]) for row in rows[1:-1]]
    cells: list[tuple[int, str]] = []
    is_spaced = any(len(row.cells) > width for row in rows)
    for row in rows:
        marks = list(row.cells)
        if is_spaced and set(marks[1::2]) <= {BLANK}:
            marks = marks[::2]
        if set(marks[width:]) - {BLANK} or (len(marks) < width and EMPTY in marks):
            cause = f"this row has {counted(len(marks), 'cell')}, but the board is {width} wide"
            raise source.error(row.line, cause)
        marks = [*marks, *BLANK * width][:width]
        cells += ((row.line - 1, EMPTY if mark == BLANK else mark) for mark in marks)
    if not rows or len(rows) % height:
        cause = f"this board has {counted(len(rows), 'row')}, but the puzzle has {height}"
        raise source.error(1, cause)
    return cells
