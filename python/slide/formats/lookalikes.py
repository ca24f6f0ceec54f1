"""What a file is, where it only looks like a list of pieces or like a drawing."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from slide.errors import FormatError
from slide.formats.source import Source
from slide.formats.unwrap.framing import unwrap_drawing
from slide.formats.unwrap.lines import ANY_CELL, KLOTSKI_SIZE
from slide.formats.unwrap.records import Records, as_integer
from slide.formats.unwrap.table import read_table
from slide.formats.unwrap.wrappers import unwrapped
from slide.model.pieces import Shape

_TILES = "numbered tiles, but not in rows of the numbers from 1 with 0 for the blank"
# How many numbers the first lines of a board's or a goal's pieces have.
_PIECE_LINES = ([2, 4], [4])
_FEWEST_IN_A_LINE = 8
_PIECES = "a list of pieces, without the board's size; draw the board, or give its size first"
_CODE = r"[^\]}];$|\w\((?!\[).*\)|^[{}]$|\w = (?!np)\w|^(?:import|from|def|class|return|#include)\b"
# Each pattern must match most lines.
_KINDS = {
    "source code": _CODE,
    "prose": r"(?:[a-z]{2,30}[,.]? ){3}",
}


def is_grid_of_numbers(source: Source, *, is_goal: bool = False) -> bool:
    """Are these numbers the cells of a board, although they pass for a piece on each line?"""
    lines = (list(map(as_integer, words)) for words in Records(source).opening())
    first = next((words for words in lines if all(map(str.isdecimal, words))), [])
    if len(first) == 2:  # A board's size.
        return False
    head = Records(source).head
    if "\n" in head.strip() and re.search("[A-Za-z]", head) and not re.search(r"[1-9]", head):
        return True  # Letters, with 0 for the empty cells.
    with suppress(FormatError):
        is_wrapped = unwrapped(source, [], may_be_pair=True).was_wrapped
        if is_wrapped and not (is_goal and _is_table(source)):
            return True
        drawing = unwrap_drawing(source, None)
        if goal := drawing.goal_grid():
            start, end = (
                Counter(chain(*it.replaced({"0": "."}).rows)) for it in (drawing.grid, goal)
            )
            return (end - start).keys() <= {".", ANY_CELL} and len(goal.rows) > 1
        if len(drawing.block.rows) < drawing.grid.size[0]:  # It was folded.
            return True
        pieces = drawing.grid.replaced({"0": "."}).pieces()
        is_whole = all(piece.shape.is_rectangle for piece in pieces)
        has_square = Shape.rectangle(2, 2) in (piece.shape for piece in pieces)
        return drawing.grid.size == KLOTSKI_SIZE and is_whole and has_square
    return False


def _is_table(source: Source) -> bool:
    with suppress(FormatError):
        return bool(read_table(source, needs_size=False))
    return False


def other_format(source: Source) -> str | None:
    """What a file that could not be read looks like, if that is no format of Slide's."""
    head = Records(source).head[:4096]
    lines = [line.strip()[:200] for line in head.split("\n") if line.strip(" \t,;")]
    lines = [line for line in lines if not line.startswith(";")] or lines
    if re.match(r"<[!?]?\w+[^<>]*>", head) and re.search(r"</\w+>|/>", head):
        return "HTML or XML"
    if re.match(r"(?:\w+ ?= ?)?[\[(]", head) and _holds_pieces(head):
        return _PIECES
    if _are_tiles(Records(source).head):
        return _TILES
    is_sokoban = all(mark in head for mark in "#$") and re.search("[@+]", head)
    kinds = {"a Sokoban level, which is another game": r"^#[#@+$*. ]*$"} if is_sokoban else _KINDS
    for kind, pattern in kinds.items():
        if 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines):
            return kind
    return None


def _holds_pieces(text: str) -> bool:
    """Do its items hold pairs of numbers, or four each and more of them than Klotski has rows?"""
    flat = re.sub(r"[\s,]+", " ", text).translate(str.maketrans("()", "[]"))
    pair = r"\[\d+ \d+]"
    if re.search(rf"{pair} \d|\d {pair}|\[{pair} {pair}]", flat):
        return True
    fours = re.findall(r"\[ ?\d+ \d+ \d+ \d+ ?]", flat)
    return len(fours) > KLOTSKI_SIZE[0] and 4 * len(fours) == len(re.findall(r"\d+", flat))


def _are_tiles(text: str) -> bool:
    """Does the first board hold the numbers from 1, each about once? It may be one line of many."""
    board = re.sub(r"(?<!\d)\d+x\d+|[^\W\d]{2,}|(?m:^[#;].*)", "", text).strip().split("\n\n")[0]
    rows = [numbers for line in board.split("\n") if (numbers := re.findall(r"\d{1,9}", line))]
    if not rows or re.search(r"[^\W\d_x]", board) or list(map(len, rows[:2])) in _PIECE_LINES:
        return False
    words = [word for row in rows for word in row]
    if len(words) == len(rows):
        return _count_up("".join(words))
    return _count_up(words) or (len(rows[0]) > _FEWEST_IN_A_LINE and _count_up(rows[0]))


def _count_up(words: Sequence[str]) -> bool:
    """A size, a puzzle's number or a slip may stand among them."""
    tiles = [number for word in words if (number := int(word))]
    found = set(tiles).intersection(range(len(tiles) + 1))
    return len(found) > 2 and len(words) - len(tiles) < 3 and 4 * len(found) >= 3 * len(tiles)
