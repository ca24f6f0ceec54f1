"""Boards of bare numbers, with a size, comments or captions but no other wrapper."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from slide.formats.source import Source
from slide.formats.unwrap.counting import NO_TILE, counts_up, tile_name, tile_rows
from slide.formats.unwrap.lines import BARS, is_title
from slide.formats.unwrap.numbering import column_labels
from slide.formats.unwrap.records import fields
from slide.formats.unwrap.rows import MAX_LINES
from slide.formats.unwrap.spacing import ARROW, in_columns
from slide.model.pieces import MAX_SIDE
from slide.model.plain import EMPTY, WALL

_MOST_BOARDS = 3
# Each cell of the largest boards may have a number, two quotes and a comma.
_MOST_TOKENS = 4 * _MOST_BOARDS * MAX_SIDE**2
_TOKEN = r"\d{1,9}(?:\.\d{1,20}(?:[eE][-+]?\d\d?)?)?|[^ ]| {20}"
_COMMENT = r"(?:#|//|^\s*[;%]|\s;)(?=.*[^\W\d_x]{2}).*|^\s*(?:;|//)[^,;]*$"
_CAPTION = r'[\s"]*([^\W\d_x][\w ]{0,40}?) ?[:=](?!>)'
# Such as `moves: 31` or `solution: RDL`.
_FIGURE = r"(?i) *(?!n\b|.*(?:size|side|dim))[^\W\d][\w ]*[:=] *(?:\d{1,3}|[udlr][udlr ,]*) *"
_DIVIDER = rf"(?:{ARROW}|[↓⇓]|-{{4,}}|={{3,}}|```\w{{0,20}})"
_BOXED = r"\[([^\[\],]{0,6})]"
_GOAL = r"(?i)\b(?:goal|target|final|end)"
_START = r"(?i)\b(?:start|init|board|puzzle)"
_SIZE = r"[\s\"]*(\d{1,9})(?: ?[xX\xd7] ?(\d{1,9})(:?)|:?[\s\",;]*$)"


class Numerals(NamedTuple):
    """A board as it was typed. Its rows may be uneven, or be one list of all the cells."""

    rows: list[list[str]]
    lines: list[int]
    # The height and width that stand before it.
    size: tuple[int, int] | None = None
    # Those were named, or came as Simon Tatham writes them, so which is which is no guess.
    is_size_sure: bool = False
    is_captioned: bool = False
    # The lines that end early, so that only their columns show where the blank is.
    short: tuple[int, ...] = ()
    # The last row is short, and has a gap that stands in no column.
    has_stray_gap: bool = False

    @property
    def names(self) -> list[str]:
        return list(chain(*self.rows))


class _Paragraph:
    def __init__(self, caption: str = "") -> None:
        self.caption = caption
        self.texts: list[str] = []
        self.lines: list[int] = []
        # No row follows straight on another.
        self.is_spaced = True
        self._numbers: set[str] = set()
        self._counted = 0

    def add(self, line: int, text: str) -> None:
        self.is_spaced = self.is_spaced and not (self.lines and line - self.lines[-1] <= 1)
        self.texts.append(text)
        self.lines.append(line)

    def numbers(self) -> set[str]:
        """Those in the rows so far, without a size."""
        for at in range(self._counted, len(self.texts)):
            if at or not re.fullmatch(_SIZE, self.texts[0]):
                self._numbers.update(re.findall(r"[1-9]\d*", self.texts[at]))
        self._counted = len(self.texts)
        return self._numbers


def bare_boards(source: Source, *, is_commented: bool = False) -> list[Numerals] | None:
    """The first boards, in the file's order. If `is_commented`, `#` is never a cell."""
    boards = _boards(source, is_commented)
    if is_commented or WALL not in source.text or (boards and all(map(_is_whole, boards))):
        return boards
    # Where nothing parts the cells, a number alone is a row and `#` a wall.
    first = next((text for _, text in _uncommented(source, False) if text.strip(" \t#")), "")
    is_sized = re.fullmatch(_SIZE, first) and re.search(r"\d[ \t,;]+\d", source.text)
    return _boards(source, True) if is_sized else boards


def _is_whole(board: Numerals) -> bool:
    fits = not board.size or len(board.names) == board.size[0] * board.size[1]
    return fits and len(set(map(len, board.rows))) == 1 and counts_up(board.names)


def _boards(source: Source, is_commented: bool) -> list[Numerals] | None:
    boards: list[Numerals] = []
    for paragraph in _paragraphs(source, is_commented) or ():
        if not (board := _board(paragraph)):
            return None
        boards += _halves(board._replace(is_captioned=bool(paragraph.caption)))
    return boards or None


def _paragraphs(source: Source, is_commented: bool) -> list[_Paragraph] | None:
    found = [_Paragraph()]
    is_after_gap, title, tokens = False, "", 0
    for number, text in _uncommented(source, is_commented):
        last = found[-1]
        if not text.strip(' \t,;"'):
            is_after_gap, title = True, ""
            continue
        if len(source.text) > _MOST_TOKENS:
            tokens += sum(1 for _ in islice(re.finditer(_TOKEN, text), _MOST_TOKENS + 1))
            if tokens > _MOST_TOKENS:
                return None
        if _parts_rows(last, number, text):
            continue
        is_figure = bool(re.fullmatch(_FIGURE, text[:200]))
        caption = None if is_figure else re.match(_CAPTION, text)
        is_words = is_figure or (not caption and _is_words(text) and not _is_blanks(source, text))
        if (
            is_words
            and last.texts[1:]
            and not (is_after_gap or is_figure or re.search(_GOAL, text))
        ):
            return None
        is_next = (is_after_gap and _is_new_board(last, text)) or _is_next_side(last, text)
        if caption or is_words or is_next:
            words = caption[1] if caption else text.expandtabs().strip() if is_words else ""
            if last.texts and not _is_size(last):
                found.append(last := _Paragraph(words))
            elif re.search(r"\w", words):
                last.caption = words
        is_after_gap = False
        if caption:
            text = text[caption.end() :]
        if is_words:
            title = text
        elif text.strip(' \t,;"'):
            if _is_like_a_row(title, text) or _is_no_list(last, text):
                return None
            last.add(number, text)
            title = ""
        if len(found) > _MOST_BOARDS:
            return found[:-1]
    return [paragraph for paragraph in found if paragraph.texts]


def _is_no_list(above: _Paragraph, text: str) -> bool:
    """Past so many rows, only a plain list of the cells can be a board."""
    return len(above.texts) > 4 * MAX_SIDE and not all(map(tile_name, fields(text[:200])[:1]))


def _parts_rows(above: _Paragraph, number: int, text: str) -> bool:
    """Is this a rule between rows with bars, as each before it has?"""
    if not (above.texts and number - above.lines[0] == 2 * len(above.lines) - 1):
        return False
    return " | " in above.texts[-1] and re.fullmatch(r"[-+\s]+", text) is not None


def _uncommented(source: Source, is_commented: bool) -> Iterator[tuple[int, str]]:
    """An arrow between boards that are each on one line becomes a line of its own."""
    lines = source.text.split("\n", 8 * MAX_LINES)
    is_first, length = True, len(source.text.strip())
    for number, line in enumerate(lines, 1):
        text = re.sub(_COMMENT, "", line[:200]) if re.search("[#/;%]", line[:200]) else line[:200]
        text = line if len(text) == 200 else text
        is_first = is_first and not text.strip(" \t#")
        if is_commented or (is_first and text.strip() == WALL):
            text = text.partition("#")[0]
        if text == line or text.strip():
            is_alone = length == len(line.strip()) or "/" in text
            for part in re.split(f"({ARROW})", text, maxsplit=1) if is_alone else [text]:
                yield number, part


def _is_words(text: str) -> bool:
    """Is this a title or a divider?"""
    text = text.strip(' \t,;"')[:200]
    if re.fullmatch(_DIVIDER, text):
        return True
    is_worded = re.search(r"[^\W\d_]{3}", text) and not re.search(r"[\[{]|(?i:nan|none|null)", text)
    if not is_worded or len(re.findall(r"\d+", text)) > 3:
        return False
    return is_title(text) or re.match(rf"{_GOAL}|.*puzzle|\w+ [a-z]{{4}}", text) is not None


def _is_blanks(source: Source, text: str) -> bool:
    """Dashes are a row if the others are as long, a character to a cell, with no other blank."""
    if set(text := text.strip()) != {"-"}:
        return False
    rows = re.findall(rf"(?m)^ *([\d._xX*-]{{{len(text)}}}) *$", source.text[:1000])
    marks = set("".join(rows))
    return "1" in marks and marks.isdisjoint("0._xX*")


def _is_like_a_row(title: str, row: str) -> bool:
    """Might the title be the top row of a board with other pieces too?"""
    if not title or re.search(f"{_GOAL}|{_START[4:]}", title) or re.fullmatch(_DIVIDER, title):
        return False
    cells, others = (re.findall(r"[^\s,;]+", it) for it in (title, row))
    return len(cells) == len(others) and (len(cells) > 1 or len(cells[0]) == len(others[0]))


def _is_size(paragraph: _Paragraph) -> bool:
    text = paragraph.texts[0]
    is_short = len(paragraph.texts) == 1 and len(text) < 100
    return is_short and bool(re.fullmatch(r'[\s"]*\d\d?\d?(?:[ x\xd7,]+\d+)?[\s",;]*', text))


def _is_next_side(last: _Paragraph, text: str) -> bool:
    """Does a number alone follow a side and as many rows, as where two files were joined?"""
    side = len(last.texts) - 1
    if not (1 < side <= 4 * MAX_SIDE and text.strip().isdecimal()):
        return False
    return last.texts[0].strip() == str(side) and " " in last.texts[-1].strip()


def _is_new_board(last: _Paragraph, text: str) -> bool:
    """After an empty line, a row that brings only new numbers goes on with the same board."""
    numbers = set(re.findall(r"[1-9]\d*", text))
    return not last.is_spaced or len(numbers) < 2 or not numbers.isdisjoint(last.numbers())


def _board(paragraph: _Paragraph) -> Numerals | None:
    texts, lines = paragraph.texts, paragraph.lines
    stated = re.match(_SIZE, texts[0])
    if stated and stated[2] and not _has_x_for_blank(paragraph):
        a, b = int(stated[1]), int(stated[2])
        rest = texts[0][stated.end() :]
        is_apart = not rest.strip(' \t,;"')
        board = _rows(texts[1:], lines[1:]) if is_apart else _rows([rest, *texts[1:]], lines)
        return board and board._replace(
            size=(b, a) if stated[3] else (a, b), is_size_sure=bool(stated[3])
        )
    board = _rows(texts, lines)
    is_even = board is not None and len(set(map(len, board.rows))) == 1
    if board and is_even and (counts_up(board.names) or _halves(board)[1:]):
        return board
    if texts[2:] and (labels := column_labels(texts[0])):
        below = _rows(texts[1:], lines[1:])
        names = below.names if below and len(below.rows[0]) == len(labels) else []
        if len(names) > 4 and EMPTY in names and counts_up(names):
            return _sized(paragraph, is_doubtful=True) or below
    return _sized(paragraph, is_doubtful=is_even) or board


def _has_x_for_blank(paragraph: _Paragraph) -> bool:
    """Is `2 x 3` a row's start? As a size, it would bring numbers again, or a second blank."""
    board = _rows(paragraph.texts, paragraph.lines)
    if not board or len(board.names) < 4:
        return False
    tiles = [name for name in _halves(board)[0].names if name not in NO_TILE]
    return len(set(tiles)) == len(tiles) and all(map(str.isdecimal, tiles))


def _sized(paragraph: _Paragraph, *, is_doubtful: bool) -> Numerals | None:
    """The board after its side, or after its height and width. A doubtful size must fit."""
    texts, lines = paragraph.texts, paragraph.lines
    first = re.findall(r'[^\s,;":]+', texts[0][:100])
    if not (first and first[0].isdecimal() and len(first[0]) < 10):
        return None
    if len(first) > 2:
        rest = _rows([re.sub(r'^\D*\d+[\s,;":]*', "", texts[0]), *texts[1:]], lines)
        sides = first[:1]
    else:
        rest, sides = _rows(texts[1:], lines[1:]), first
    if not rest or not all(side.isdecimal() and len(side) < 10 for side in sides):
        return None
    size = int(sides[0]), int(sides[-1])
    names = _halves(rest)[0].names
    if len(first) == 1 and len(rest.rows[0]) > 1 and not is_doubtful:
        return rest._replace(size=size)
    # A size and a piece of four numbers may be the same as a size and two tiles.
    fits = len(names) == size[0] * size[1] and len(set(names) - NO_TILE) > 2
    return rest._replace(size=size) if fits and all(names) else None


def _rows(texts: list[str], lines: list[int]) -> Numerals | None:
    if len(texts) == 1:
        texts = _parted(texts[0])
        lines = lines * len(texts)
    if not texts:
        return None
    texts, lines = _unwalled(texts, lines)
    cells = _fields(texts)
    words = cells or _words(texts)
    short = (
        () if cells else tuple(at for at, row in zip(lines, words, strict=True) if row[-1:] == [""])
    )
    rows = tile_rows(words)
    if not rows or not all(rows):
        return None
    has_stray_gap = len(rows[-1]) < len(rows[0]) and _has_gap(texts[-1], texts[:-1])
    return Numerals(rows, lines, short=short, has_stray_gap=has_stray_gap)


def _has_gap(text: str, above: list[str]) -> bool:
    """Is the row further indented than those above, or are its cells further apart?"""
    (indent, *gaps), *others = (
        [len(gap) for gap in re.findall(r"(\s*)\S+", it)] or [0] for it in (text, *above)
    )
    usual = max(min(it[1:], default=0) for it in others)
    is_indented = indent > max(it[0] for it in others)
    return is_indented or len(set(gaps)) > 1 or any(gap > usual for gap in gaps)


def _parted(text: str) -> list[str]:
    """The rows of a board on one line."""
    if packed := re.fullmatch(r"\s*" + "[ ,;|]+".join([r"([\d._x*-]{3})"] * 3) + r"\s*", text):
        return list(packed.groups())
    parts = re.split("/" if "/" in text else r"(?<=\S[ ,]\S);|(?<=[ ,]\d\d);", text)
    return [part for part in parts if part.strip()]


def _unwalled(texts: list[str], lines: list[int]) -> tuple[list[str], list[int]]:
    """A frame of `#` is often drawn solid, although spaces part the cells in it."""
    top, *rows = (text.strip() for text in texts)
    is_closed = rows[1:] and set(top + rows[-1]) == {WALL}
    if is_closed and all(row[0] == row[-1] == WALL and row[1:-1].strip() for row in rows[:-1]):
        return [row[1:-1] for row in rows[:-1]], lines[1:-1]
    return texts, lines


def _fields(texts: list[str]) -> list[list[str]] | None:
    """A spreadsheet's cells, if some are empty and no mark stands for a blank."""
    separator = next((it for it in ",;\t" if it in texts[0].strip()), None)
    if separator is None:
        return None
    rows = [[field.strip(' \t"') for field in text.split(separator)] for text in texts]
    if any(" " in field for row in rows for field in row):
        return None
    if not any(map(any, rows)):
        return None
    used = [col for row in rows for col, field in enumerate(row) if field]
    is_marked = any(field and tile_name(field) == EMPTY for row in rows for field in row)
    if len(rows) == 1:
        return None if is_marked else rows
    width = max(used) + 1
    if len(rows) * width > _MOST_TOKENS:
        return None
    return [(row + [""] * width)[min(used) : width] for row in rows]


def _words(texts: list[str]) -> list[list[str]]:
    if all(re.fullmatch(rf"(?:\s*{_BOXED}){{2,}}\s*", text) for text in texts):
        return [[cell.strip() for cell in re.findall(_BOXED, text)] for text in texts]
    if all(re.fullmatch(r"\s*\d+(?:-\d+)+\s*", text) for text in texts) and "0" in "".join(texts):
        return [text.strip().split("-") for text in texts]
    apart = rf'[,;"]|{ARROW}|(?<= )[{BARS}](?= )'
    rows = [(re.sub(apart, " ", it) if re.search(r"[^\d ]", it) else it).split() for it in texts]
    if all(len(row) == 1 for row in rows) and len({len(row[0]) for row in rows}) == 1:
        return rows if len(rows) * len(rows[0][0]) > _MOST_TOKENS else [list(it[0]) for it in rows]
    is_ragged = len(set(map(len, rows))) > 1 and not has_size_and_piece(rows)
    if is_ragged and not any(tile_name(word) == EMPTY for word in chain(*rows)):
        return in_columns([re.sub(f"[{BARS}]", " ", text) for text in texts]) or rows
    return rows


def has_size_and_piece(rows: list[list[str]]) -> bool:
    """Do the rows begin as a file of four numbers a piece does?"""
    return list(map(len, rows[:2])) in ([2], [2, 4])


def _halves(board: Numerals) -> list[Numerals]:
    """A start and its goal that stand side by side, or one straight under the other."""
    rows, lines = board.rows, board.lines
    if len(set(map(len, rows))) > 1 or len(set(names := board.names)) > len(names) // 2 + 1:
        return [board]
    middle, centre = len(rows) // 2, len(rows[0]) // 2
    below = Numerals(rows[:middle], lines[:middle]), Numerals(rows[middle:], lines[middle:])
    beside = [
        Numerals([row[cut] for row in rows], lines) for cut in (slice(centre), slice(centre, None))
    ]
    found = [
        [start._replace(size=board.size), goal]
        for start, goal in (below, beside)
        if EMPTY in start.names and counts_up(start.names) and len(set(start.names)) > 3
        if sorted(start.names) == sorted(goal.names)
    ]
    return found[0] if len(found) == 1 else [board]
