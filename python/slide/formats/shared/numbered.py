"""From numbers as they were typed to a grid of tiles, or to the slip among them."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from math import isqrt

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.source import Source
from slide.formats.unwrap.blocks import Block, read_blocks
from slide.formats.unwrap.captions import GOAL_FIRST_NOTE, captions_of
from slide.formats.unwrap.counting import NO_TILE, counts_up, names_up_to, tile_rows
from slide.formats.unwrap.grid import Grid
from slide.formats.unwrap.lines import BLANK
from slide.formats.unwrap.lists import FOLDED_NOTE
from slide.formats.unwrap.numbering import column_labels
from slide.formats.unwrap.numerals import Numerals, bare_boards, has_size_and_piece
from slide.formats.unwrap.records import Records, fields
from slide.formats.unwrap.rows import GAPS_NOTE
from slide.formats.unwrap.sides import Side, size_from, without_sides
from slide.formats.unwrap.walls import wall_frame
from slide.messages import Text
from slide.model.pieces import side_length
from slide.model.plain import EMPTY, WALL
from slide.support.text import counted, listed

Size = tuple[int, int]
Found = tuple[tuple[Numerals, ...], tuple[Text, ...]]
# A number may stand in a start, a goal, a size, a title and the labels around both boards.
_MOST_REPEATS = 12
_SLIPS_NAMED = 4
_LOOKED_AT = 4096
# More than the largest board and its goal take.
_LONGEST_LETTERED = 2**20
_SHORT = "Line {} is short; took its missing end for the blank."
_BLANK = "Read {} as the blank, since there is no other."
# An x is a blank anyway, or parts the sides of a size.
_LETTER = r"(?<![^\W\d])(?![xX])[A-Za-z](?![^\W\d]|\s*=)"


@lru_cache(maxsize=2)
def boards_in(source: Source, is_commented: bool = False) -> Found:
    """The boards of a text whose cells are all numbers or marks, and notes on its wrappers."""
    source, sides = without_sides(source)
    boards, notes = _with_any_blank(source, is_commented)
    sized = []
    for board in boards:
        # A list's wrapper folds it to a square, for want of a size.
        folded = FOLDED_NOTE.format(len(board.rows))
        flat = board._replace(rows=[board.names], lines=board.lines[:1])
        stated = _with_stated_size(source, flat if folded in notes else board, sides)
        sized.append(stated or board)
    dropped = {FOLDED_NOTE.format(len(it.rows)) for it in boards if it not in sized}
    return tuple(sized), tuple(note for note in notes if note not in dropped)


def _with_stated_size(
    source: Source, board: Numerals, sides: list[tuple[int, Side]]
) -> Numerals | None:
    """The board with the size that words give it, or that a title gives a flat list."""
    top = board.lines[0]
    if board.size:
        return None
    if sides:
        ranked = [side for _, side in sides] + [side for line, side in sides if line <= top]
        return board._replace(size=size_from(ranked, len(board.names)), is_size_sure=True)
    title = "" if board.rows[1:] else " ".join(source.text.split("\n", top)[:top])[:_LOOKED_AT]
    for height, width in re.findall(r"\b(\d{1,3})(?:x|\xd7| x | by )(\d{1,3})\b", title):
        is_own = re.search(r"[^\W\d_xX]{3}", title) and height != width
        if is_own and int(height) * int(width) == len(board.names):
            return board._replace(size=(int(height), int(width)))
    return None


def _with_any_blank(source: Source, is_commented: bool) -> Found:
    """One lone letter may be the blank. A mark that a drawing may have for a piece gets a note."""
    boards, notes = found = _boards_in(source, is_commented)
    if boards and not boards[0].size and EMPTY in boards[0].names:
        rows = source.text.split("\n", boards[0].lines[-1])[boards[0].lines[0] - 1 :]
        text = "\n".join(rows[: boards[0].lines[-1] - boards[0].lines[0] + 1])
        if mark := re.search(r"[xX*@](?<![^\W\d].)(?![^\W\d]|\s*[:=])", text):
            return boards, (*notes, _BLANK.format(mark[0]))
    is_worth_a_try = not boards and len(source.text) <= _LONGEST_LETTERED
    letters = set(re.findall(_LETTER, source.text) if is_worth_a_try else ())
    if len(letters) == 1:
        boards, notes = _boards_in(
            source._replace(text=re.sub(_LETTER, "0", source.text)), is_commented
        )
        names = boards[0].names if boards else []
        is_sole = len(names) > 5 and names.count(EMPTY) == 1 and WALL not in names
        if is_sole and all(counts_up(board.names) for board in boards):
            return boards, (*notes, _BLANK.format(letters.pop()))
    return found


def _boards_in(source: Source, is_commented: bool) -> Found:
    bare = bare_boards(source, is_commented=is_commented) or []
    if bare and _has_lost_a_row(source, bare):
        return (), ()
    if not (bare and _is_whole(bare)):
        notes: list[Text] = []
        with suppress(FormatError):
            boards = [_unwrapped(block) for block in read_blocks(source, notes) if block]
            found = tuple(filter(None, boards))
            if len(found) == len(boards) and (not bare or counts_up(found[0].names)):
                if _has_lost_a_row(source, found):
                    return _start_first(source, bare)
                return found, tuple(note for note in notes if note != GAPS_NOTE)
    return _start_first(source, bare)


def _start_first(source: Source, boards: list[Numerals]) -> Found:
    if len(boards) == 2:
        first, second = boards
        is_full = set(second.names) >= set(first.names) - NO_TILE
        if captions_of(source, first.lines, second.lines).is_goal_first(is_second_full=is_full):
            return (second._replace(size=second.size or first.size), first), (GOAL_FIRST_NOTE,)
    return tuple(boards), ()


def _is_whole(boards: list[Numerals]) -> bool:
    """Is there no wrapper to look for? A top row over a rule may count up by chance."""
    first = boards[0]
    is_a_row = boards[1:] and not first.rows[1:] and not first.rows[0][8:]
    is_sized = bool(first.size or (first.rows[1:] and has_size_and_piece(first.rows)))
    return is_sized or (counts_up(first.names) and not is_a_row)


def _has_lost_a_row(source: Source, boards: Sequence[Numerals]) -> bool:
    """A top row with a word in it passes for a title, and the rest may still count up."""
    board = min(boards, key=lambda it: it.lines[0])
    above = source.line(board.lines[0] - 1) if board.lines[0] > 1 and not board.size else ""
    words = fields(above[:_LOOKED_AT])
    numbers = sum(map(str.isdecimal, words))
    return numbers >= max(len(board.rows[0]) - 1, 2) and not column_labels(above)


def may_be_tiles(source: Source) -> bool:
    """A quick look, which spares most other files the unwrapping."""
    lines = (line.strip() for line in Records(source).head[:_LOOKED_AT].split("\n"))
    lines = (line for line in lines if not line.startswith(("; ", "# ")) or line.endswith("#"))
    rows = [fields(line.replace("#", " ")) for line in lines if any(map(str.isdecimal, line))]
    if not rows:
        return False
    if (
        rows[1:]
        and has_size_and_piece(rows)
        and all(it.isdecimal() and not it[3:] for it in rows[0])
    ):
        # Tiles would fill the board.
        words, cells = list(chain(*rows[1:])), int(rows[0][0]) * int(rows[0][1])
        if cells not in (len(words), len(set(words[:cells]))) and len(source.text) < _LOOKED_AT:
            return False
    text = " ".join(chain(*rows))
    counts = Counter(re.findall(r"(?<![\d+])0*([^\D0]\d*)", text))
    return max(counts.values(), default=0) <= _MOST_REPEATS


def _unwrapped(block: Block) -> Numerals | None:
    left, right = block.indent, block.extent
    cells = [[*row.cells[left:right], *BLANK * (right - len(row.cells))] for row in block.rows]
    # A wrapper hands on a cell that was left empty as a dot.
    unmarked = BLANK if EMPTY in block.source.text else BLANK + EMPTY
    rows = tile_rows([[mark.strip(unmarked) for mark in row] for row in cells])
    # Beside a mark for blanks, a space is rather a gap between cells or the end of a short row.
    if block.gaps or not rows or ("" in chain(*rows) and BLANK in chain(*cells)):
        return None
    return Numerals(rows, [row.line for row in block.rows])


def grid_of(
    source: Source,
    board: Numerals,
    notes: list[Text],
    size: Size | None = None,
    *,
    has_walls: bool = False,
) -> Grid:
    """The board as a rectangle. A flat list is folded to its own size, `size` or a square."""
    names, rows, lines = board.names, board.rows, board.lines
    notes += map(_SHORT.format, board.short[:1])
    if board.size:
        rows, lines = _to_size(source, board, notes)
    elif len(rows) == 1:
        side = isqrt(len(names))
        if size and size[0] * size[1] == len(names):
            rows, lines = _folded(board, size[1])
        elif side * side == len(names):
            rows, lines = _folded(board, side)
    rows = _filled(source, board._replace(rows=rows, lines=lines), notes)
    try:
        side_length(len(rows), "the board's height")
        side_length(len(rows[0]), "the board's width")
    except InvalidPuzzle as error:
        raise source.error(lines[0], str(error)) from None
    grid = Grid(source, rows, lines)
    if WALL not in names:
        return grid
    frame = wall_frame(grid)
    grid = frame.inner if frame and frame.sides > 1 and not frame.gaps else grid
    if EMPTY not in names and WALL in grid.marks() and not has_walls:
        notes.append("Read # as the blank, not as a wall, since the board has no other.")
        return grid.replaced({WALL: EMPTY})
    return grid


def _to_size(
    source: Source, board: Numerals, notes: list[Text]
) -> tuple[list[list[str]], list[int]]:
    assert board.size is not None
    (height, width), count = board.size, len(board.names)
    drawn = len(board.rows), len(board.rows[0])
    if drawn == board.size or (drawn == (width, height) and not board.is_size_sure):
        return board.rows, board.lines
    if board.is_size_sure and min(drawn) > 1 and count == drawn[0] * drawn[1]:
        cause = f"the size asks for {counted(height, 'row')} of {width}, but there are "
        raise source.error(board.lines[0], cause + "{} of {}".format(*drawn))
    if count != height * width:
        cause = f"the size asks for {counted(height * width, 'cell')}, but there are {count:,}"
        raise source.error(board.lines[0], cause)
    if height != width and not board.is_size_sure:
        notes.append(f"Read the size as {counted(height, 'row')} of {width}.")
    return _folded(board, width)


def _folded(board: Numerals, width: int) -> tuple[list[list[str]], list[int]]:
    names = board.names
    lines = [line for row, line in zip(board.rows, board.lines, strict=True) for _ in row]
    return [names[at : at + width] for at in range(0, len(names), width)], lines[::width]


def _filled(source: Source, board: Numerals, notes: list[Text]) -> list[list[str]]:
    """Blanks may be left out at the very end, where their place is plain."""
    rows = board.rows
    lengths = list(map(len, rows))
    width = max(lengths, key=Counter(lengths).__getitem__)
    is_marked = any(EMPTY in row for row in rows)
    for at, length in enumerate(lengths):
        is_plain = at == len(rows) - 1 and not (is_marked or board.has_stray_gap)
        if length > width or (length < width and not is_plain):
            cause = f"this row has {counted(length, 'cell')}, but others have {width}"
            raise source.error(
                board.lines[at], cause + ("" if is_marked else "; write 0 for the blank")
            )
    if lengths[-1] < width:
        notes.append(_SHORT.format(board.lines[-1]))
    return [*rows[:-1], rows[-1] + [EMPTY] * (width - lengths[-1])]


def slip_in(grid: Grid, count: int, *, is_whole: bool = True) -> FormatError | None:
    """The error if the grid's tiles are not those from 1 to `count`, or some of them."""
    found = Counter(name for row in grid.rows for name in row if name not in NO_TILE)
    wanted = names_up_to(count)
    extra = [name for name in found if found[name] > 1 or name not in wanted]
    if not extra:
        return None
    missing = sorted(wanted.difference(found), key=int) if is_whole else []
    faults = [_fault(name, found[name], name in wanted) for name in extra[:_SLIPS_NAMED]]
    if missing:
        more = [f"{len(missing) - _SLIPS_NAMED:,} more"] if missing[_SLIPS_NAMED:] else []
        verb = "are" if missing[1:] else "is"
        faults.append(f"and {listed(missing[:_SLIPS_NAMED] + more)} {verb} missing")
    cause = f"among the numbered tiles 1 to {count}, {', '.join(faults)}"
    cells = [cell for name in extra[:_SLIPS_NAMED] for cell in grid.cells_of(name)[::-1]]
    return grid.error(cause, cells)


def _fault(name: str, times: int, is_wanted: bool) -> str:
    if is_wanted:
        return f"{name} stands {'twice' if times == 2 else f'{times} times'}"
    if not name:
        return "a cell other than the blank is empty"
    return f"{name} is {'too high' if name.isdecimal() and name != '0' else 'no tile'}"


def slip_in_either(start: Grid, goal: Grid) -> FormatError | None:
    """The error if one of a drawing's two boards is numbered tiles, and the other nearly so."""
    tiles = [
        [name for row in it.rows for name in row if name not in NO_TILE] for it in (start, goal)
    ]
    for own, grid, other in (tiles[0], start, tiles[1]), (tiles[1], goal, tiles[0]):
        is_as_full = len(own) == len(other) or (grid is goal and len(own) > len(other))
        if len(other) > 3 and is_as_full and counts_up(other) and nearly_counts_up(own):
            return slip_in(grid, len(other))
    return None


def nearly_counts_up(names: list[str]) -> bool:
    """Are they numbered tiles but for a slip or two?"""
    tiles = [name for name in names if name not in NO_TILE]
    found = set(tiles).intersection(map(str, range(1, len(tiles) + 2)))
    return len(found) > 2 and len(names) - len(tiles) < 3 and 4 * len(found) >= 3 * len(tiles)
