"""A pack's contact sheet as a picture: its levels in a grid, each above a caption."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from slide.model.board import Board
from slide.model.pack import Level, Pack
from slide.model.puzzle import Puzzle
from slide.render import style
from slide.render.goals import shown_goals
from slide.render.levels import in_rows, shared_goal, stated_length, summary
from slide.render.names import cut, short_names
from slide.render.pages import MAX_PANELS, SHEET
from slide.render.painter import Painter, board_size, cell_for_numbers
from slide.render.scene import Scene, Text
from slide.render.style import Palette
from slide.render.tiles import are_tiles
from slide.support.text import printable, wrapped

# In pixels.
_MARGIN = 36
_GUTTER = 22
_NARROWEST_PAGE = 560
_NARROWEST_COLUMN = 136
_TITLE = 30
_REMARK = 15
_NAME = 13
_DETAIL = 12
_CAPTIONS = 60
_NAME_COLUMN = 7.5
# The sides of a board's floor that are tried, until all the levels fit the page.
_SIDES = (240, 200, 168, 140, 120, 96)
_GOAL_SIDE = 120
_LARGEST_CELL = 56
_SMALLEST_CELL = 2
# A large board may be this many times as long as the others, for cells of this size.
_LARGEST_SHARE, _CLEAR_CELL = 2, 8

# As a multiple of the median board's width.
_WIDEST_IN_A_COLUMN = 1.6
_MAX_PIECES = 300_000
# The sheet's width over its height, if it is not full.
_ASPECT = 1.3


class _Card(NamedTuple):
    """A level, and its `goal` unless the page or the board's exit shows that."""

    number: int
    level: Level
    cell: int
    size: complex
    goal: tuple[str, Board] | None


class _Grid(NamedTuple):
    """Rows of cards, in `across` columns that are `pitch` apart."""

    rows: list[list[_Card]]
    across: int
    pitch: int

    @property
    def shown(self) -> int:
        return sum(map(len, self.rows))


def contact_sheet(pack: Pack, palette: Palette) -> Scene:
    """All the levels, or the first so many as fit a page."""
    shared = shared_goal(pack)
    top = _top(shared)
    for side in _SIDES:
        grid = _grid(list(_cards(pack, side, shared)), top)
        if grid.shown == min(len(pack), MAX_PANELS):
            break
    # The last gutter is spare, and so is the room around a narrow board.
    inner = grid.across * grid.pitch - _GUTTER
    width = max(_NARROWEST_PAGE, inner + 2 * _MARGIN)
    remarks = [summary(pack)]
    if grid.shown < len(pack):
        remarks.append(f"Showing the first {grid.shown:,}." if grid.shown > 1 else "Showing one.")
    if shared and shared.goals[1:]:
        remarks += [f"Any of {len(shared.goals):,} goals will do.", "The first of them is shown."]
    elif shared:
        remarks.append("All have this goal.")
    elif any(card.goal is None for row in grid.rows for card in row):
        remarks.append("A gap in a frame is the red piece's goal.")
    name = printable(cut(pack.name or "", 200))
    height = top + sum(map(_height, grid.rows)) + _MARGIN - _GUTTER
    scene = Scene(width, height, palette.page, f"{name or 'A pack'}: {' '.join(remarks)}", [], [])
    left = (width - inner) // 2
    _add_heading(scene, palette, name, remarks, shared)
    names = _names(grid)
    for row in grid.rows:
        column, foot = 0, top + _height(row) - _CAPTIONS
        for card in row:
            _add_card(scene, palette, card, complex(left + column * grid.pitch, foot), grid, names)
            column += _span(card, grid.pitch)
        top += _height(row)
    return scene


def _cell(puzzle: Puzzle, side: int) -> int:
    start = puzzle.start
    longest = max(start.height, start.width)
    clear = cell_for_numbers(start) if are_tiles(start, *puzzle.goals) else _CLEAR_CELL
    cell = max(side // longest, min(clear, _LARGEST_SHARE * side // longest))
    return max(_SMALLEST_CELL, min(cell, _LARGEST_CELL))


def _cards(pack: Pack, side: int, shared: Puzzle | None) -> Iterator[_Card]:
    pieces = 0
    for number, level in enumerate(pack.levels[:MAX_PANELS], 1):
        puzzle = level.puzzle
        goal = None if shared or _exit_says_all(puzzle) else _first_goal(puzzle)
        pieces += len(puzzle.start.pieces) + (len(goal[1].pieces) if goal else 0)
        if pieces > _MAX_PIECES:
            return
        cell = _cell(puzzle, side)
        yield _Card(number, level, cell, board_size(puzzle.start, cell), goal)


def _exit_says_all(puzzle: Puzzle) -> bool:
    return puzzle.partial and style.exit_of(*puzzle.goals) is not None


def _first_goal(puzzle: Puzzle) -> tuple[str, Board]:
    return next(iter(shown_goals(puzzle.goals, 0 if puzzle.goals[1:] else None).items()))


def _grid(cards: list[_Card], top: int) -> _Grid:
    """The rows that fit the page. Columns suit the usual board, and a larger one takes several."""
    if not cards:
        return _Grid([], 1, _NARROWEST_COLUMN + _GUTTER)
    widths = sorted(max(int(card.size.real), _NARROWEST_COLUMN) for card in cards)
    median = widths[(len(widths) - 1) // 2]
    pitch = max(width for width in widths if width <= _WIDEST_IN_A_COLUMN * median) + _GUTTER
    spans = [_span(card, pitch) for card in cards]
    area = sum(span * _height([card]) for span, card in zip(spans, cards, strict=True))
    most = min(sum(spans), int(SHEET.real - 2 * _MARGIN + _GUTTER) // pitch)
    across = min(most, math.ceil(math.sqrt(_ASPECT * area / pitch)))
    if len(set(spans)) == 1:
        # The last row is as full as it can be.
        count = math.ceil(len(cards) / max(1, across // spans[0]))
        across = math.ceil(len(cards) / count) * spans[0]
    across = max(across, *spans)
    rows: list[list[_Card]] = []
    for row in in_rows(cards, lambda card: _span(card, pitch), across):
        if (top := top + _height(row)) > SHEET.imag and rows:
            break
        rows.append(row)
    return _Grid(rows, across, pitch)


def _span(card: _Card, pitch: int) -> int:
    return math.ceil((card.size.real + _GUTTER) / pitch) * (2 if card.goal else 1)


def _height(row: list[_Card]) -> int:
    return int(max(card.size.imag for card in row)) + _CAPTIONS


def _top(shared: Puzzle | None) -> int:
    """Where the heading ends."""
    goal = int(board_size(shared.start, _cell(shared, _GOAL_SIDE)).imag) if shared else 0
    return 2 * _MARGIN + max(goal, _TITLE + 3 * _REMARK)


def _add_heading(
    scene: Scene, palette: Palette, name: str, remarks: list[str], shared: Puzzle | None
) -> None:
    left, top = _MARGIN, _top(shared)
    if shared:
        painter = Painter(shared.start, shared.goals, palette, _cell(shared, _GOAL_SIDE))
        _add_board(scene, painter, complex(left, _MARGIN), _first_goal(shared)[1])
        left += int(painter.size.real) + _GUTTER
    room = scene.width - _MARGIN - left
    lines = wrapped(remarks, int(room / _REMARK / 0.54))
    at = complex(left, (top - len(lines) * (_REMARK + 6) - bool(name) * (_TITLE + 8)) / 2)
    if name:
        title = cut(name, room // _TITLE * 2)
        scene.marks.append(Text(title, at + _TITLE / 2 * 1j, _TITLE, palette.text, room))
        at += (_TITLE + 8) * 1j
    for turn, line in enumerate(lines):
        middle = at + (turn + 0.5) * (_REMARK + 6) * 1j
        scene.marks.append(Text(line, middle, _REMARK, palette.muted, room, bold=False))


def _names(grid: _Grid) -> dict[str, str]:
    room = int((grid.pitch - _GUTTER / 2) / _NAME_COLUMN)
    names = (card.level.puzzle.name for row in grid.rows for card in row)
    return short_names({printable(name): room for name in names if name}, "…")


def _add_card(
    scene: Scene, palette: Palette, card: _Card, at: complex, grid: _Grid, names: dict[str, str]
) -> None:
    """`at` is the left end of the line on which the boards stand."""
    puzzle = card.level.puzzle
    painter = Painter(puzzle.start, puzzle.goals, palette, card.cell)
    pitch = _span(card, grid.pitch) * grid.pitch // (2 if card.goal else 1)
    # A goal stands closer to its own board than to the next level's.
    step = min(pitch, int(max(card.size.real, _NARROWEST_COLUMN)) + _GUTTER // 3)
    middle = at + (pitch - _GUTTER + (pitch - step if card.goal else 0)) // 2

    def add(middle: complex, goal: Board | None, first: str, second: str) -> None:
        _add_board(scene, painter, middle - complex(card.size.real // 2, card.size.imag), goal)
        color, room = palette.muted if goal else palette.text, pitch - _GUTTER / 2
        scene.marks.append(Text(first, middle + 17j, _NAME, color, room, "middle", not goal))
        if second:
            scene.marks.append(
                Text(second, middle + 34j, _DETAIL, palette.muted, room, "middle", False)
            )

    number, name = f"#{card.number}", printable(puzzle.name or "")
    details = " · ".join(filter(None, [number if name else None, stated_length(card.level)]))
    add(middle, None, names.get(name, name) or number, details)
    if card.goal:
        add(middle + step, card.goal[1], card.goal[0], "")


def _add_board(scene: Scene, painter: Painter, corner: complex, goal: Board | None) -> None:
    scene.marks.extend(painter.background(corner, [goal] if goal else painter.goals))
    pieces = (goal or painter.start).pieces
    scene.sprites.extend(painter.walls(corner) + painter.pieces(corner, pieces))
