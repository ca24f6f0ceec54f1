"""Text pictures of one puzzle, in which each piece keeps its letter and colour."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from slide.model.board import Board
from slide.model.pieces import Piece
from slide.model.plain import EMPTY, WALL, lettering
from slide.model.walk import counterparts
from slide.render.terminal.colors import WALL_COLOR, Color, piece_colors
from slide.render.terminal.screen import BOLD, FAINT, REVERSED, Panel, Screen
from slide.support.text import columns, padded, shortened, wrapped

_WIDEST_NAME = 4
# What stands before and after a cell's letter, for each number of spare columns.
_AROUND = (("", ""), ("", " "), (" ", " "))
_AROUND_MARKED = (("", ""), ("", "*"), ("[", "]"))


class TextBoard:
    """Draws a board with cells as roomy as the screen allows; `compact` wastes no column."""

    def __init__(
        self, start: Board, goal: Board | None, screen: Screen, *, compact: bool = False
    ) -> None:
        self.start, self.goal, self.screen, self._compact = start, goal, screen, compact
        wanted = goal.pieces if goal else ()
        self._goal_names = {piece.name for piece in wanted if piece.name and self._fits(piece.name)}
        self.marks = lettering(start.pieces, self._fits, self._goal_names)
        self._colors = piece_colors(start, wanted)
        self._letter_width = max(map(columns, {EMPTY, *self.marks, *self._goal_names}))
        spare = screen.room // start.width - self._letter_width
        self._spare = 0 if compact else max(0, min(spare, len(_AROUND) - 1))
        self._cell_width = self._letter_width + self._spare
        self.width = self._cell_width * start.width
        self._cell = cache(self._draw_cell)

    def names(self) -> list[str | None]:
        """What a text beside the picture may call each piece: its mark, unless that is shared."""
        uses = Counter(self.marks)
        letters_ran_out = any(
            uses[mark] > 1 and mark != piece.name
            for piece, mark in zip(self.start.pieces, self.marks, strict=True)
        )
        return [
            mark if uses[mark] == 1 and (mark == piece.name or not letters_ran_out) else None
            for piece, mark in zip(self.start.pieces, self.marks, strict=True)
        ]

    def overview(
        self, end: Sequence[Piece] | None = None, first: Panel | None = None
    ) -> Iterator[str]:
        """The start, or `first`, beside any goal. `end` is where a solution leaves the pieces."""
        first = first or self.panel(["Start"], self.start.pieces)
        if self.goal is None:
            yield from (*first.lines, "")
        else:
            panels = [first, self.goal_panel(self.goal, end or self.start.pieces)]
            width = self.screen.room if self._compact else max(self.width, len(first.caption[0]))
            yield from self.screen.side_by_side(panels, width)
        legend = [
            f"{mark} is {shortened(self.screen.safe(piece.name))},"
            for piece, mark in zip(self.start.pieces, self.names(), strict=True)
            if piece.name and mark and mark != piece.name
        ]
        if legend:
            legend[-1] = legend[-1][:-1] + "."
            yield from (*wrapped(["Here", *legend], self.screen.width), "")

    def panel(
        self, caption: list[str], pieces: Sequence[Piece], marked: int | None = None
    ) -> Panel:
        """The start's pieces, wherever they now stand. `marked` is the index of one to stress."""
        faces = enumerate(zip(self.marks, self._colors, strict=True))
        cells = [self._cell(mark, color, index == marked) for index, (mark, color) in faces]
        return self._panel(caption, pieces, cells)

    def goal_panel(self, goal: Board, pieces: Sequence[Piece]) -> Panel:
        owners = counterparts(pieces, goal)
        names = self.names()
        named = [
            wanted
            if owner is None or wanted.name in self._goal_names
            else wanted._replace(name=names[owner])
            for wanted, owner in zip(goal.pieces, owners, strict=True)
        ]
        marks = lettering(named, self._fits, self.marks if all(names) else ())
        colors = [None if owner is None else self._colors[owner] for owner in owners]
        cells = [self._cell(*face, False) for face in zip(marks, colors, strict=True)]
        return self._panel(["Goal"], goal.pieces, cells)

    def _panel(self, caption: list[str], pieces: Sequence[Piece], cells: list[str]) -> Panel:
        board = self.start
        grid = [[self._cell(EMPTY, None, False)] * board.width for _ in range(board.height)]
        for row, col in board.walls:
            grid[row][col] = self._cell(WALL, WALL_COLOR, False)
        for piece, cell in zip(pieces, cells, strict=True):
            for row, col in piece.shape.cells:
                grid[piece.row + row][piece.col + col] = cell
        if self.screen.width is None or self.width <= self.screen.width:
            return Panel(caption, list(map("".join, grid)), self.width)

        # Left to itself, the terminal would wrap each row into the next.
        lines = []
        across = max(1, self.screen.width // self._cell_width)
        for first in range(0, board.width, across):
            end = min(first + across, board.width)
            lines += self.screen.paragraph(f"Columns {first} to {end - 1}", FAINT)
            lines += ["".join(row[first:end]) for row in grid]
        return Panel(caption, lines, self.width)

    def _draw_cell(self, mark: str, color: Color | None, marked: bool) -> str:
        before, after = (_AROUND_MARKED if marked else _AROUND)[self._spare]
        styles = [] if color is None else [self.screen.black_on(color)]
        if marked:
            styles.append(BOLD if self._spare else REVERSED)
        return self.screen.styled(before + padded(mark, self._letter_width) + after, *styles)

    def _fits(self, name: str) -> bool:
        return columns(name) <= _WIDEST_NAME and self.screen.safe(name) == name
