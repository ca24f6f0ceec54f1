"""Boards laid out on a page under a heading: a puzzle, or a solution position by position."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from slide.model.board import Board
from slide.model.pieces import Piece
from slide.model.walk import move_ends, moved_between
from slide.render.goals import about_goals, shown_goals
from slide.render.painter import Painter, cell_for_numbers
from slide.render.scene import Scene, Text
from slide.render.style import Palette
from slide.render.tiles import are_tiles
from slide.support.text import counted, printable, shortened, wrapped

# In pixels.
_MARGIN = 24
_GUTTER = 24
_NARROWEST_PAGE = 360
_NARROWEST_PANEL = 100
_TITLE = 22
_REMARK = 13
_CAPTION = 14
_LARGEST_CELL = 88
_SMALLEST_CELL = 4
_LARGEST_BOARD = 1024
_LARGEST_NUMBERED_BOARD = 1700
_ROW_OF_GOALS = 1300
SHEET = 1800 + 2400j

MAX_PANELS = 120
_LONGEST_REMARK = 400


class Subject(NamedTuple):
    """What a picture shows: a board, with `goals` a puzzle, and with `slides` its solution.

    `reached` is the index of the goal at which the solution ends, if there are several.
    """

    start: Board
    goals: Sequence[Board] = ()
    name: str | None = None
    remark: str = ""
    slides: bytes | None = None
    reached: int | None = None

    def painter(self, palette: Palette, scale: float = 1) -> Painter:
        """Cells shrink more slowly than boards grow, until the board fills a screen.

        Tiles take more room if their numbers can then be read, but not in a solution's frames.
        """
        side = max(self.start.height, self.start.width)
        cell = min(_LARGEST_CELL, 180 / math.sqrt(side)) * scale
        cell = max(_SMALLEST_CELL, min(cell, _LARGEST_BOARD * scale / side))
        if are_tiles(self.start, *self.goals):
            legible = cell_for_numbers(self.start)
            if side * legible <= (_LARGEST_BOARD if self.slides else _LARGEST_NUMBERED_BOARD):
                cell = max(cell, legible)
        return Painter(self.start, self.goals, palette, int(cell))

    def with_sampling_note(self, shown: int, moves: int) -> Subject:
        """Says so, if not every position is shown."""
        if shown > moves:
            return self
        return self._replace(remark=f"{self.remark} Showing {shown} of {moves + 1:,} positions.")


class Page:
    """A grid of `count` boards, each above a caption, to be filled in. `foot` is spare height."""

    def __init__(
        self, subject: Subject, painter: Painter, count: int, across: int = 0, foot: int = 0
    ) -> None:
        self.painter, size, palette = painter, painter.size, painter.palette
        self._goals = subject.goals if subject.reached is None else [subject.goals[subject.reached]]
        self._across = across or (1 if size.real > 2 * size.imag else count)
        self._pitch = pitch(painter)
        grid = self._across * self._pitch.real - _GUTTER
        width = int(max(_NARROWEST_PAGE, grid + 2 * _MARGIN))
        self.room = width - 2 * _MARGIN
        heading, top = [], _MARGIN
        name = printable(shortened(subject.name or "", self.room // _TITLE * 2))
        if name:
            heading.append(Text(name, complex(_MARGIN, top + 10), _TITLE, palette.text, self.room))
            top += _TITLE + 6
        remarks = (
            shortened(subject.remark, _LONGEST_REMARK),
            about_goals(subject.goals, subject.reached),
        )
        remark = printable(" ".join(filter(None, remarks)))
        for words in wrapped([remark], int(self.room / _REMARK / 0.54)) if remark else ():
            at = complex(_MARGIN, top + 8)
            heading.append(Text(words, at, _REMARK, palette.muted, self.room, bold=False))
            top += _REMARK + 5
        top += 12 if heading else 0
        self._first = complex((width - grid + self._pitch.real - _GUTTER - size.real) // 2, top)
        bottom = top + math.ceil(count / self._across) * self._pitch.imag + foot
        self.foot = complex(_MARGIN, bottom - foot - 4)
        board = f"A board of {subject.start.height} by {subject.start.width} cells"
        title = f"{name or board}, with {counted(len(subject.start.pieces), 'piece')}. {remark}"
        self.scene = Scene(width, int(bottom), palette.page, title.strip(), [*heading], [])

    def corner(self, index: int) -> complex:
        row, col = divmod(index, self._across)
        return self._first + complex(col * self._pitch.real, row * self._pitch.imag)

    def caption(self, index: int, text: str) -> Text:
        size = self.painter.size
        at = self.corner(index) + complex(size.real / 2, size.imag + _CAPTION + 9)
        room = self.room if self._across == 1 else self._pitch.real - _GUTTER / 2
        return Text(text, at, _CAPTION, self.painter.palette.text, room, "middle")

    def fill_goals(self, goals: Mapping[str, Board]) -> None:
        """Put the goals, which are given by their captions, after the first board."""
        for index, (caption, goal) in enumerate(goals.items(), 1):
            self.fill(index, goal.pieces, caption, goal)

    def fill(
        self, index: int, pieces: Iterable[Piece], caption: str = "", goal: Board | None = None
    ) -> None:
        """The floor shows the places of `goal`, or else of the subject's goals."""
        corner = self.corner(index)
        self.scene.marks.extend(self.painter.background(corner, [goal] if goal else self._goals))
        self.scene.sprites.extend(self.painter.walls(corner) + self.painter.pieces(corner, pieces))
        if caption:
            self.scene.marks.append(self.caption(index, caption))


def pitch(painter: Painter) -> complex:
    """From one board of a page to the next, across and down."""
    width = max(painter.size.real, _NARROWEST_PANEL)
    return complex(width + _GUTTER, painter.size.imag + _CAPTION + 10 + _GUTTER)


def still(subject: Subject, palette: Palette) -> Scene:
    """The board, beside any goals."""
    start, goals = subject.start, shown_goals(subject.goals, subject.reached)
    count, across = 1 + len(goals), 0
    painter = subject.painter(palette, 0.7 if count > 2 else 1)
    if count > 2:
        rows = math.ceil(count / max(2, int(_ROW_OF_GOALS / pitch(painter).real)))
        across = math.ceil(count / rows)
    page = Page(subject, painter, count, across)
    page.fill(0, start.pieces, "Start" if goals else f"{start.height} x {start.width}")
    page.fill_goals(goals)
    return page.scene


def sheet(subject: Subject, palette: Palette) -> Scene:
    """The position after each move, or all that fit. A dashed outline shows each move's start."""
    slides = subject.slides or b""
    ends = move_ends(slides)
    moves = ends.moves
    painter = subject.painter(palette, 0.4 if moves > 5 else 0.7)
    step = pitch(painter)
    across, down = max(2, int(SHEET.real / step.real)), max(2, int(SHEET.imag / step.imag))
    shown = evenly_spaced(moves, min(across * down, MAX_PANELS))
    across = min(across, len(shown), math.ceil(math.sqrt(1.5 * len(shown) * step.imag / step.real)))
    page = Page(subject.with_sampling_note(len(shown), moves), painter, len(shown), across)
    pieces = list(subject.start.pieces)
    page.fill(0, pieces, "Start")
    stops = (ends[move] for move in shown)
    for index, moved in enumerate(moved_between(subject.start, slides, stops), 1):
        left = [pieces[piece] for piece in moved] if len(shown) > moves else []
        for piece, (row, col) in moved.items():
            pieces[piece] = Piece(row, col, *pieces[piece][2:])
        page.fill(index, pieces, f"Move {shown[index]:,}")
        page.scene.marks.extend(
            painter.dashed_outline(page.corner(index), p, palette.muted) for p in left
        )
    return page.scene


def evenly_spaced(last: int, most: int) -> Sequence[int]:
    """The numbers from 0 to `last`, or `most` of them, evenly apart and with both ends."""
    return range(last + 1) if last < most else [last * turn // (most - 1) for turn in range(most)]
