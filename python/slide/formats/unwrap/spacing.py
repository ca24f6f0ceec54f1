"""Spaces that part cells of any length, or boards that stand side by side."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from slide.formats.unwrap.counting import NO_TILE, counts_up, tile_name
from slide.formats.unwrap.lines import (
    ANY_CELL,
    BARS,
    BLANK,
    BLANKS,
    LIKELY_BLANKS,
    ONE_LINE,
    TextLine,
    cell_named,
    is_name,
    is_title,
)
from slide.formats.unwrap.rows import characters
from slide.model.pieces import MAX_SIDE
from slide.model.plain import EMPTY

_HEADING = r"(?i)\b(?:start|initial|goal|target|final|before|after)\b"
BACK_ARROW = r"<[-=]{1,3}(?![-=>])|[←⇐⟵]"
ARROW = rf"[-=]{{1,3}}>|[→⇒⟶➔➜]|{BACK_ARROW}"
_TITLE = r" *\w\w+ [^\W\d]{3}[^.]*$"
_REMARK = r" *#+ (?=.*[^\W\d]{3})[^.]*$"
_MOST_BOARDS = 8
_NO_NAME = BLANKS | {ANY_CELL}


def split_rows(texts: Sequence[str], *, padded: bool) -> list[list[str]]:
    """The cells of rows whose ends are known, so that blanks there are cells or padding."""
    if words := _words(texts):
        return words
    rows = list(map(characters, texts))
    inner = [row[1:-1] for row in rows]
    if padded and all(len(row) > 2 and row[0] == row[-1] == BLANK for row in rows):
        # Where empty cells are blanks, those at the sides may be cells too.
        has_marks = any(not BLANKS.isdisjoint(row) for row in inner)
        if has_marks or _is_spaced(inner) or (len(rows), len(inner[0])) in ONE_LINE.values():
            rows = inner
    step = 1 + _is_spaced(rows)
    return [[cell.strip() for cell in row[::step]] for row in rows]


def _is_spaced(rows: list[list[str]]) -> bool:
    has_pair = any(BLANK not in pair for row in rows for pair in pairwise(row[::2]))
    return has_pair and all(set(row[1::2]) == {BLANK} for row in rows)


def in_words(lines: list[TextLine]) -> list[TextLine] | None:
    """The lines with a cell for each word, if spaces cannot be meant as cells."""
    drawn = _without_sentences([line for line in lines if line.text.strip()])
    count = max((len(line.text.split()) for line in drawn[-2:]), default=0)
    if count < 2:
        return None
    has_names = any(word[1:].strip(word[0]) for line in drawn[1:] for word in line.text.split())
    while drawn[1:] and is_title(drawn[0].text) and not _repeats(drawn[0].text):
        is_apart = drawn[1].number > drawn[0].number + 1
        if has_names and not is_apart and len(drawn[0].text.split()) == count:
            break
        del drawn[0]
    words = _words([line.text for line in drawn])
    if not words:
        return None
    filled = {line: line.holding(row) for line, row in zip(drawn, words, strict=True)}
    return [filled.get(line, line) for line in lines]


def _without_sentences(lines: list[TextLine]) -> list[TextLine]:
    """Among rows of single characters, a title or a `# remark` is no row of long names."""
    rows = [
        line
        for at, line in enumerate(lines)
        if not re.match(_REMARK if at else f"{_REMARK}|{_TITLE}", line.text) or _repeats(line.text)
    ]
    is_plain = len(rows) > 1 and all(len(word) == 1 for row in rows for word in row.text.split())
    return rows if is_plain else lines


def _repeats(text: str) -> bool:
    """A name twice over is a wide piece."""
    return any(a == b for a, b in pairwise(text.split()))


def _words(texts: Sequence[str]) -> list[list[str]] | None:
    rows = [text.split() for text in texts]
    if max(map(len, rows)) < 2 or not all(map(is_name, words := set().union(*rows))):
        return None
    if tiles := _tile_cells(texts, rows):
        return tiles
    blanks = set(map(cell_named, words)) & _NO_NAME
    # Read a character at a time, `K1 K1` would be two pieces, each in two patches.
    repeats = any(not set(a).isdisjoint(b) for row in rows for a, b in pairwise(row) if a != "#")
    is_plain = all(len(word) == 1 for word in words)
    if len(set(map(len, rows))) == 1:
        is_clear = len(rows[0]) > 2 and blanks - LIKELY_BLANKS
        return rows if blanks and (is_plain or repeats or is_clear) else None
    if not repeats or not (is_plain or any(len(set(word)) > 1 for word in words)):
        return None
    # Some cells are left blank, and only their columns show which.
    columns = _columns(texts)
    gutters = {after.start - before.stop for before, after in pairwise(columns)}
    table = [[text[column].strip() for column in columns] for text in texts]
    is_aligned = all(list(filter(None, it)) == row for it, row in zip(table, rows, strict=True))
    if len(gutters) != 1 or not is_aligned or (is_plain and gutters == {1}):
        return None
    return rows if blanks - LIKELY_BLANKS else table


def _tile_cells(texts: Sequence[str], rows: list[list[str]]) -> list[list[str]] | None:
    """The cells, if the words are the numbers from 1, in a board and perhaps again in its goal."""
    if not any(word.isdecimal() for word in rows[0] + rows[-1]):
        return None
    counts = Counter(tile_name(word) for row in rows for word in row)
    tiles = counts.keys() - NO_TILE
    if len(tiles) < 3 or not counts_up(tiles) or any(counts[name] > 2 for name in tiles):
        return None
    table = rows if len(set(map(len, rows))) == 1 else in_columns(texts)
    # A few digits among many spaces are rather drawn a character to a cell.
    gaps = sum(row.count("") for row in table or ())
    is_dense = len(tiles) > 4 and gaps == counts["1"]
    return table if is_dense or len(tiles) > 9 or counts[EMPTY] else None


def in_columns(texts: Sequence[str]) -> list[list[str]] | None:
    """The cells of rows whose words stand in columns, some of which are left blank."""
    texts = [text.expandtabs() for text in texts]
    columns = _columns(texts)
    if len(texts) * len(columns) > 4 * MAX_SIDE**2:
        return None
    table = [[text[column].strip() for column in columns] for text in texts]
    is_aligned = [list(filter(None, row)) for row in table] == [text.split() for text in texts]
    return table if is_aligned and any(map(all, table)) else None


def _columns(texts: Sequence[str]) -> list[slice]:
    """The runs of places at which some line is not blank."""
    used = 0
    for text in texts:
        used |= int(re.sub("[^ ]", "1", text)[::-1].replace(BLANK, "0") or "0", 2)
    return [slice(*run.span()) for run in re.finditer("1+", f"{used:b}"[::-1])]


def without_slashes(line: TextLine) -> list[TextLine]:
    """`a a b/c . .` is a whole drawing."""
    if "/" not in line.text:
        return [line]
    boards = [board.split("/") for board in re.split(ARROW, line.text)]
    counts = {len(row.split()) for rows in boards for row in rows}
    if len(counts) > 1 or min(counts) < 2 or (line.text.count("/") < 2 and is_title(line.text)):
        return [line]
    return [TextLine(line.number, row.strip()) for rows in boards for row in (*rows, "")]


def stacked(lines: list[TextLine]) -> list[TextLine]:
    """Boards that stand side by side, one under the other."""
    drawn = [line for line in lines if not line.is_blank]
    if not drawn or any(line.cells for line in drawn):
        return lines
    for titles in range(min(len(drawn), 4)):
        is_heading = re.search(_HEADING, drawn[titles].text)
        if not is_heading and (boards := _side_by_side(drawn[titles:])):
            return [line for board in boards for line in (*board, TextLine(board[-1].number))]
        if not (is_heading or is_title(drawn[titles].text)):
            break
    return lines


def _side_by_side(lines: list[TextLine]) -> list[list[TextLine]] | None:
    texts = [line.text.expandtabs() for line in lines]
    if lines[-1].number - lines[0].number >= len(lines) or BLANK not in texts[0].strip():
        return None
    arrow = rf"(?<= )(?:{ARROW})(?= )(?! (?i:exit))"
    # Before a row, an arrow that points away from it is an exit.
    bare = [
        text
        if re.match(f" *(?:{BACK_ARROW})", text)
        else re.sub(arrow, lambda found: BLANK * len(found[0]), text)
        for text in texts
    ]
    has_arrow = bare != texts
    if all(sum(map(text.count, BARS)) == 1 for text in bare):
        bare = [re.sub(f" [{BARS}] ", 3 * BLANK, text) for text in bare]
    columns = _columns(bare)
    gutters = [after.start - before.stop for before, after in pairwise(columns)]
    if not gutters:
        return None
    widest = max(gutters)
    cuts = [0, *(at for at, gutter in enumerate(gutters, 1) if gutter == widest), len(columns)]
    if len(cuts) > _MOST_BOARDS + 1:
        return None
    places = [slice(columns[first].start, columns[end - 1].stop) for first, end in pairwise(cuts)]
    boards = [[text[place] for text in bare] for place in places]
    if not has_arrow and not _is_start_and_goal(boards):
        return None
    return [
        [TextLine(line.number, text) for line, text in zip(lines, board, strict=True)]
        for board in boards
    ]


def _is_start_and_goal(boards: list[list[str]]) -> bool:
    """As one board, two that share a piece would have it in separate patches."""
    if len(boards) != 2 or len({max(map(len, board)) for board in boards}) > 1:
        return False
    if not boards[0][1:] and len({len(row) for it in boards for row in it[0].split("/")}) > 1:
        return False
    start, goal = (set("".join(board)) - {BLANK, ","} for board in boards)
    shows_cells = not _NO_NAME.union(BARS).isdisjoint(start | goal)
    return shows_cells and len(boards[0][0]) > 1 and bool(start & goal - {".", "#"})
