"""Numbered tiles, alone or as Princeton's algs4 and the 42 schools keep them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby, islice, takewhile
from math import isqrt
from string import ascii_uppercase

from slide.errors import FormatError
from slide.formats.advice import GIVE_A_GOAL, Advice, Within, whole_puzzle_note
from slide.formats.format import Format, Line, LineReader, Options, Part, Reading, RecordReader
from slide.formats.shared.boards import board_of, goal_of
from slide.formats.shared.marks import plain_goal
from slide.formats.shared.numbered import (
    Size,
    boards_in,
    grid_of,
    may_be_tiles,
    nearly_counts_up,
    slip_in,
)
from slide.formats.shared.ordering import USUAL_ORDER, numbers_on, with_order, with_tiles
from slide.formats.shared.tile_text import TILES_LINE, rows_text, square_in_order, tiles_text
from slide.formats.source import Source
from slide.formats.unwrap.captions import captions_of
from slide.formats.unwrap.counting import NO_TILE, counts_up, tile_name
from slide.formats.unwrap.grid import Grid
from slide.formats.unwrap.lines import ANY_CELL, is_title
from slide.formats.unwrap.numerals import Numerals, has_size_and_piece
from slide.formats.unwrap.records import Records
from slide.messages import Text
from slide.model.board import Board
from slide.model.plain import EMPTY, WALL
from slide.model.puzzle import Puzzle
from slide.model.tiles import TILE_ORDERS, TileOrder, can_reach, in_order
from slide.support.text import shortened

FEWEST_IN_A_LINE = 9
PAIR = "Read the two boards as a start and its goal."
DOUBTFUL_PAIR = f"{PAIR} If they are two puzzles, put “Puzzle 1:” and “Puzzle 2:” before them."
_HEADER = "# This puzzle is {}solvable\n"
_SNAIL = r"(?im)^[^\S\n]*#\s*This puzzle is (?:un)?solvable"
# A caption or a size is passed over.
_WORD = r"""[a-zA-Z_][\w ]{0,40}[:=]|\d{1,9}x\d{1,9}:?|((?:[^\s,;/|'"()\[\]{}]|/(?=A\b|0!))+)"""
_DISTINCT = Advice(
    "Read the numbers as numbered tiles, each distinct.",
    " With {}, they are interchangeable.",
    "format",
    "drawing",
)


def _detect(records: Records) -> bool:
    if not may_be_tiles(records.source):
        return False
    boards, _ = boards_in(records.source)
    if not boards or not counts_up(names := boards[0].names):
        return False
    if not boards[0].size and has_size_and_piece(boards[0].rows):
        return False
    # Two or three numbers among many zeros are more likely the place of a piece.
    blanks = names.count(EMPTY)
    is_sized = blanks and boards[0].size == (len(boards[0].rows), len(boards[0].rows[0]))
    return bool(is_sized) or len(names) - blanks > 4 or 0 < blanks <= len(names) - blanks


def is_drawing(start: Source, goal: Source | None) -> bool:
    """Are the numbers of a board with a goal only the names of a drawing's pieces?"""
    boards = boards_in(start)[0][: 1 if goal else 2] + (boards_in(goal)[0] if goal else ())
    first, tiles = boards[0], set(boards[0].names) - NO_TILE
    if first.size or len(tiles) > 9 or not (goal or boards[1:]):
        return False
    # Only a drawing keeps empty cells around the numbers, and leaves a row of dots unfolded.
    text = "".join(map(start.line, set(first.lines)))
    is_unmarked = re.fullmatch(r'[1-9\s,;"#]*' if first.rows[1:] else r"[1-9\s,#._-]*", text)
    if is_unmarked and (len(tiles) < 5 or first.names.count(EMPTY) > 1):
        return True
    is_sketched = bool(is_unmarked) and _is_sketch(goal or start)
    # A character to a cell, so that a space at the edge is a cell too, unless all rows have it.
    is_indented = first.rows[1:] and not any(
        re.search(r"(?m)^\d", it.text) for it in (start, goal or start)
    )
    if is_sketched and re.search(r"\d\d", text) and not is_indented:
        return True
    shown = set(boards[-1].names)
    if ANY_CELL in shown or tiles <= shown:
        return False
    return len(tiles) < 4 or (is_sketched and len(first.rows) > 1)


def _is_sketch(source: Source) -> bool:
    """Has the last board only spaces or empty fields beside its numbers?"""
    top = max((board.lines[0] for board in boards_in(source)[0][:2]), default=1)
    return re.fullmatch(r'[1-9\s,;"#]*', source.text.split("\n", top - 1)[-1]) is not None


def read_tiles(
    source: Source, options: Options, order: TileOrder = USUAL_ORDER, why: str | None = ""
) -> Reading:
    """The board and its goal. `order` and `why` are as for `with_order`."""
    boards, notes = _boards(source, options)
    first, second = boards[0], boards[1] if boards[1:] else None
    grid = grid_of(source, first, notes, _size_of(second))
    _require_tiles(grid)
    start = with_tiles(board_of(grid, (), axis_locked=False), chain(*grid.rows))
    if second:
        reading = _with_goal(Reading(start, None, notes), source, second)
        if options["format"] is None:
            notes.append(_DISTINCT)
        if _may_be_puzzle(source, first, second) and not source.text.startswith(TILES_LINE):
            notes.append(DOUBTFUL_PAIR)
    elif start.walls:
        cause = Within(
            "tiles among walls need a goal; draw one after an empty line, or ", GIVE_A_GOAL
        )
        return Reading(start, None, notes, no_goal=source.error(None, cause))
    else:
        reading = with_order(Reading(start, None, notes), options, order, why)
    if not (first.size or options["format"]):
        _doubt_single_line(grid, reading)
        _note_folding(first, grid, reading.notes)
    return reading


def read_goal(records: Records, reading: Reading) -> Reading | None:
    """A goal of numbers for a board of numbered tiles, or None if the file has other marks."""
    source = records.source
    boards, notes = boards_in(source)
    if not boards:
        return None
    reading.notes.extend([*notes, *([whole_puzzle_note(source.name)] if boards[1:] else [])])
    return _with_goal(reading, source, boards[:2][-1])


def diagnosis(source: Source) -> FormatError | None:
    """The slip in a text that could not be read, if it is nearly one of numbered tiles."""
    if not may_be_tiles(source):
        return None
    if _has_letters_for_numbers(source):
        cause = "these tiles seem to count on in letters after 9, as in hexadecimal"
        return source.error(None, f"{cause}; write 10 for A and so on, with spaces between tiles")
    if re.search(rf"{_SNAIL}.*\n\s*\d+ *(?:#.*)?$", Records(source).head):
        return _fault_in(source, is_commented=True)
    strays = [] if boards_in(source)[0] else list(islice(_strays(source), 2))
    mended = source
    if len(strays) == 1:
        lines = source.text.split("\n")
        number, word = strays[0]
        lines[number - 1] = f"{word.string[: word.start()]}0{word.string[word.end() :]}"
        mended = source._replace(text="\n".join(lines))
    boards, _ = boards_in(mended)
    if not boards or len(boards[0].names) < 6 or not nearly_counts_up(boards[0].names):
        return None
    if not boards[0].size and has_size_and_piece(boards[0].rows):
        return None
    return _unreadable(source) if strays else _fault_in(source)


def _has_letters_for_numbers(source: Source) -> bool:
    rows = (line for line in Records(source).head.split("\n") if not is_title(line))
    names = "".join(sorted(re.findall("[1-9A-WYZ]", "".join(rows).upper())))
    return len(names) > 10 and f"123456789{ascii_uppercase}".startswith(names)


def _fault_in(source: Source, *, is_commented: bool = False) -> FormatError | None:
    boards, _ = boards_in(source, True) if is_commented else boards_in(source)
    if not boards or not boards[0].names[1:]:
        return _unreadable(source)
    try:
        _require_tiles(grid_of(source, boards[0], []))
    except FormatError as error:
        return error
    return None


def _boards(source: Source, options: Options) -> tuple[tuple[Numerals, ...], list[Text]]:
    boards, notes = boards_in(source, True) if options["format"] == "snail42" else boards_in(source)
    if not boards:
        raise _unreadable(source)
    if boards[2:]:
        cause = "a third board starts here, but a file holds one board and one goal"
        raise source.error(boards[2].lines[0], cause)
    if boards[1:] and _are_two_puzzles(source, boards):
        cause = "this may be the goal or a second puzzle; put “goal:” before it if it is the goal"
        raise source.error(boards[1].lines[0], cause)
    return boards, list(notes)


def _are_two_puzzles(source: Source, boards: tuple[Numerals, ...]) -> bool:
    """They are if numbered so; or if the second is in no order, and each has its side or a line."""
    first, second = boards[:2]
    if second.lines[0] <= first.lines[-1]:
        return False
    if captions_of(source, first.lines, second.lines).number_puzzles:
        return True
    side = isqrt(len(second.names))
    are_lines = not first.rows[1:] and second.lines[0] == first.lines[0] + 1
    is_square = side > 2 and side * side == len(second.names)
    are_sized = first.size and second.size == (side, side)
    is_listed = (are_sized or (are_lines and is_square)) and not second.is_captioned
    return bool(is_listed) and _may_be_puzzle(source, first, second)


def _may_be_puzzle(source: Source, first: Numerals, second: Numerals) -> bool:
    """Is the second board whole, in none of the orders, and not shown to be the goal?"""
    names = second.names
    if second.lines[0] < first.lines[0] or WALL in names or not counts_up(names):
        return False
    if len(set(names) - NO_TILE) < len(set(first.names) - NO_TILE):
        return False
    side = isqrt(len(names))
    size = _size_of(second) or second.size or _size_of(first) or first.size
    size = size or ((side, side) if side * side == len(names) else (1, len(names)))
    blanks = size[0] * size[1] - len(set(names) - NO_TILE)
    if not 0 < blanks <= len(names):
        return False
    goals = ([str(tile or EMPTY) for tile in in_order(*size, it, blanks)] for it in TILE_ORDERS)
    if any(goal[: len(names)] == names for goal in goals):
        return False
    return not captions_of(source, first.lines, second.lines).name_a_goal


def _strays(source: Source) -> Iterator[tuple[int, re.Match[str]]]:
    """The words that are no tiles, in the lines that have some."""
    for number, line in enumerate(source.text.split("\n", 1000)[:1000], 1):
        line = re.sub(r"(?:^#|#\s.*[^\W\d]).*", "", line[:4096])
        if len(re.findall(r"\b\d+\b", line)) > 1:
            words = re.finditer(_WORD, line, re.ASCII)
            yield from ((number, it) for it in words if it[1] and not tile_name(it[1]))


def _unreadable(source: Source) -> FormatError:
    for number, word in _strays(source):
        cause = f"'{shortened(word[0])}' is neither a tile's number nor a blank"
        return source.error(number, cause, word.span())
    return source.error(None, "expected numbered tiles, in rows such as 1 2 3/4 5 6/7 8 0")


def _size_of(board: Numerals | None) -> Size | None:
    return (len(board.rows), len(board.rows[0])) if board and board.rows[1:] else None


def _require_tiles(grid: Grid) -> None:
    names = [name for row in grid.rows for name in row]
    count = len(names) - names.count(EMPTY) - names.count(WALL)
    if cells := grid.cells_of(ANY_CELL):
        raise grid.error("? stands for any cell, which only a goal may have", cells)
    if not counts_up(names) and (slip := slip_in(grid, count)):
        raise slip
    if EMPTY not in names:
        cause = (
            f"the numbered tiles have no blank; write 0 for it, in place of {count} if that is it"
        )
        raise grid.error(cause, grid.cells_of(str(count)) or [(0, 0)])


def _with_goal(reading: Reading, source: Source, board: Numerals) -> Reading:
    start = reading.start
    size, count = (start.height, start.width), len(start.pieces)
    grid = grid_of(source, board, reading.notes, size, has_walls=bool(start.walls))
    if grid.size != size:
        cause = "the goal is {}x{}, but the board is {}x{}".format(*grid.size, *size)
        raise source.error(grid.lines[0], cause)
    shown = sum(name not in NO_TILE for row in grid.rows for name in row)
    if slip := slip_in(grid, count, is_whole=shown >= count):
        raise FormatError(slip.file, slip.line, f"in the goal, {slip.cause}", slip.excerpt)
    grid = plain_goal(grid, set(), count, reading.notes)
    labels = {piece.name for piece in start.pieces if piece.name and piece.distinct}
    if len(labels) == count and not (start.walls or start._by_name.names or grid.cells_of(WALL)):
        goal = with_tiles(start, chain(*grid.rows))
    else:
        goal = goal_of(grid, grid.pieces(labels), start)
    return reading._replace(goal=goal, is_full=shown == count)


def _doubt_single_line(grid: Grid, reading: Reading) -> None:
    """A list that may be meant as a board is one row only if that has a solution."""
    count = max(grid.size)
    if min(grid.size) > 1 or count == 4 or reading.goal is None:
        return
    line = "row" if grid.size[0] == 1 else "column"
    own = "{}x{}".format(*grid.size)
    height = next((it for it in range(isqrt(count), 1, -1) if count % it == 0), None)
    side = isqrt(count)
    if height:
        other = f"{height}x{count // height}"
        doubt = f"a board such as {other}; put the size, as {own} or {other}, on a line before them"
        note = f"; for {other}, put that on a line before them."
    elif side > 2 and count == side * side + 1:
        doubt = f"{side}x{side} with one too many; if they are a {line}, put {own} before them"
        note = f", since they are one too many for {side}x{side}."
    else:
        return
    is_implied = reading.tile_order is not None
    if is_implied and not can_reach(1, numbers_on(reading.start), numbers_on(reading.goal)):
        raise grid.source.error(grid.lines[0], f"these {count} cells may be one {line} or {doubt}")
    reading.notes.append(f"Read the cells as one {line}{note}")


def _note_folding(board: Numerals, grid: Grid, notes: list[Text]) -> None:
    """Four cells may well be a row, and so may a line that a drawing could have."""
    if board.rows[1:] or not grid.rows[1:]:
        return
    count, side = len(board.names), len(grid.rows)
    if count == 4 or re.fullmatch(r"[1-9\s,._-]+", grid.source.line(board.lines[0])):
        notes.append(f"Read the cells as {side}x{side}; for one row, put 1x{count} before them.")


def _read(records: Records, options: Options) -> Reading:
    if options["format"] is None and re.search(_SNAIL, records.head):
        return read_tiles(records.source, options, "spiral", ", as the 42 schools do")
    return read_tiles(records.source, options)


def _read_as(records: Records, options: Options, order: TileOrder) -> Reading:
    return read_tiles(records.source, options, order, None)


def _split(records: Records) -> Iterator[Part]:
    """Three boards or more, with empty lines between them, are puzzles without goals."""
    source = records.source
    boards = boards_in(source)[0]
    lines = source.text.split("\n")
    # Two bare lists are left to be read a line at a time.
    is_pair = len(boards) == 2 and (boards[0].rows[1:] or boards[0].is_captioned or boards[0].size)
    if is_pair and _are_two_puzzles(source, boards):
        rest_of_frame = takewhile(
            re.compile(r"\s*[^\w\s]\W*").fullmatch, lines[boards[0].lines[-1] :]
        )
        cut = boards[0].lines[-1] + len(list(rest_of_frame))
        cut += len(list(takewhile(lambda line: not line.strip(), lines[cut:])))
        yield Part(None, 1, "\n".join(lines[:cut]) + "\n")
        yield Part(None, cut + 1, "\n".join(lines[cut:]))
    if len(boards) < 3 or not boards[0].rows[1:] or re.search("(?i)goal|target|final", source.text):
        return
    first = 0
    for is_filled, run in groupby(range(len(lines)), lambda at: bool(lines[at].strip())):
        *_, last = rows = list(run)
        # A size or a title that stands apart belongs to the board after it.
        if is_filled and sum(bool(re.search(r"\d", lines[at])) for at in rows) > 1:
            yield Part(None, first + 1, "\n".join(lines[first : last + 1]) + "\n")
            first = last + 1
        elif not is_filled and rows[0] == first:
            first = last + 1
    if rest := "\n".join(lines[first:]):
        yield Part(None, first + 1, rest)


def _label(text: str) -> Line | None:
    """A faulty list counts too, so that its error can name the slip."""
    source = Source("", text)
    if sum(map(str.isdecimal, text[:100])) < FEWEST_IN_A_LINE - 1 and set(text).isdisjoint("/[:"):
        return None
    if "\n" in text.strip() or re.search(r"[^\W\d_x]{2}", text[:100]) or not may_be_tiles(source):
        return None
    boards, _ = boards_in(source)
    if not boards or not (
        boards[0].names[FEWEST_IN_A_LINE - 1 :] or boards[0].rows[1:] or boards[0].size
    ):
        return None
    return (
        Line(None, {}) if counts_up(boards[0].names) or nearly_counts_up(boards[0].names) else None
    )


def _write_square(subject: Puzzle | Board, order: TileOrder) -> list[str]:
    side, numbers = square_in_order(subject, order)
    is_solvable = can_reach(side, numbers, in_order(side, side, order))
    header = _HEADER.format("" if is_solvable else "un") if order == "spiral" else ""
    return [f"{header}{side}\n{rows_text(list(map(str, numbers)), side)}"]


def _collection(name: str, order: TileOrder) -> Format:
    """It is detected as `tiles`."""
    reader = RecordReader(
        lambda _: False, partial(_read_as, order=order), split=_split, never_goal=True
    )
    return Format(name, reader, write=partial(_write_square, order=order))


READER = RecordReader(_detect, _read, split=_split, never_goal=True)
FORMATS = [
    Format(
        "tiles",
        READER,
        line=LineReader("a list of tiles", _label),
        write=lambda subject: [tiles_text(subject)],
    ),
    _collection("algs4", "blank-last"),
    _collection("snail42", "spiral"),
]
