"""Text pictures of one puzzle, in which each piece keeps its letter and colour."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from slide.model.board import Board
from slide.model.pieces import Piece
from slide.model.plain import (
    EMPTY,
    WALL,
    can_be_drawn,
    fits_in,
    lettering,
    marked_doors,
    need_spaces,
    widest_name,
)
from slide.model.walk import counterparts
from slide.render.goals import about_goals, shown_goals
from slide.render.names import short_names
from slide.render.terminal.colors import WALL_COLOR, Color, piece_colors, tile_colors
from slide.render.terminal.legend import rules_in_words
from slide.render.terminal.screen import BOLD, FAINT, REVERSED, Panel, Screen
from slide.render.tiles import are_tiles
from slide.support.text import columns, padded, wrapped

_WIDEST_NAME_IN_WORDS = 60
# What stands before and after a cell's letter, for each number of spare columns.
_AROUND = (("", ""), ("", " "), (" ", " "))
_AROUND_MARKED = (("", ""), ("", "*"), ("[", "]"))


class TextBoard:
    """Draws a board with cells as roomy as the screen or `room` allows; `compact` wastes none."""

    def __init__(
        self,
        start: Board,
        goals: Sequence[Board],
        screen: Screen,
        *,
        compact: bool = False,
        room: int | None = None,
    ) -> None:
        room = room or screen.room
        self.start, self.goals, self.screen, self._compact = start, goals, screen, compact
        self._doors = marked_doors(start.doors)
        self._door_marks = {door.mark for door in self._doors}
        self._widest_name = widest_name(room // start.width)
        wanted = [piece for goal in goals for piece in goal.pieces]
        self._goal_names = {piece.name for piece in wanted if piece.name and self._fits(piece.name)}
        self.marks = lettering(start.pieces, self._fits, self._goal_names)
        if tiles := are_tiles(start, *goals):
            self._colors = tile_colors(start, goals[0].pieces if goals else ())
        else:
            self._colors = piece_colors(start, wanted)
        marks = {EMPTY, *self.marks, *self._goal_names}
        self._letter_width = max(map(columns, marks))
        spare = 0 if compact else room // start.width - self._letter_width
        self._are_numbers = tiles and all(map(str.isdecimal, self.marks))
        is_spaced = self._are_numbers or need_spaces(marks)
        self._spare = max(int(is_spaced), min(spare, len(_AROUND) - 1))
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

    def called(self, name: str) -> str:
        """A piece's name as it stands in a sentence."""
        is_long = columns(name) > _WIDEST_NAME_IN_WORDS
        return self.screen.safe(self._short_names[name] if is_long else name)

    def overview(
        self,
        end: Sequence[Piece] | None = None,
        first: Panel | None = None,
        reached: int | None = None,
    ) -> Iterator[str]:
        """The start, or `first`, beside any goals, above a legend.

        `end` is where a solution leaves the pieces, and `reached` which of several goals that is.
        """
        first = first or self.panel(["Start"], self.start.pieces)
        if self.goals:
            panels = [first, *self.goal_panels(end, reached)]
            widest = max(self.width, *(len(panel.caption[0]) for panel in panels))
            width = self.screen.room if self._compact else widest
            yield from self.screen.side_by_side(panels, width)
        else:
            yield from (*first.lines, "")
        yield from self.legend(reached)

    def legend(self, reached: int | None = None) -> list[str]:
        """What the pictures leave unsaid, if anything, and an empty line."""
        lines = wrapped(phrases, self.screen.width) if (phrases := self._stand_ins()) else []
        for sentence in self._rules(reached):
            lines += self.screen.paragraph(sentence)
        return [*lines, ""] if lines else []

    def sentences(self) -> list[str]:
        """The legend, not yet wrapped."""
        return list(filter(None, [" ".join(self._stand_ins()), *self._rules(None)]))

    def goal_panels(
        self, end: Sequence[Piece] | None = None, reached: int | None = None
    ) -> Iterator[Panel]:
        for caption, goal in shown_goals(self.goals, reached).items():
            yield self._goal_panel(caption, goal, end or self.start.pieces)

    def panel(
        self, caption: list[str], pieces: Sequence[Piece], marked: int | None = None
    ) -> Panel:
        """The start's pieces, wherever they now stand. `marked` is the index of one to stress."""
        faces = enumerate(zip(self.marks, self._colors, strict=True))
        cells = [self._cell(mark, color, index == marked) for index, (mark, color) in faces]
        return self._panel(caption, pieces, cells)

    def _rules(self, reached: int | None) -> list[str]:
        sentences = about_goals(self.goals, reached), *rules_in_words(self.start, self.called)
        return list(filter(None, sentences))

    def _stand_ins(self) -> list[str]:
        """A sentence in phrases, or none."""
        phrases = [
            f"{mark} is {self.called(piece.name)},"
            for piece, mark in zip(self.start.pieces, self.names(), strict=True)
            if piece.name and mark and mark != piece.name
        ]
        return ["Here", *phrases[:-1], phrases[-1][:-1] + "."] if phrases else []

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names({p.name: _WIDEST_NAME_IN_WORDS for p in self.start.pieces if p.name})

    def _goal_panel(self, caption: str, goal: Board, pieces: Sequence[Piece]) -> Panel:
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
        return self._panel([caption], goal.pieces, cells)

    def _panel(self, caption: list[str], pieces: Sequence[Piece], cells: list[str]) -> Panel:
        board = self.start
        grid = [row.copy() for row in self._empty_board]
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

    @cached_property
    def _empty_board(self) -> list[list[str]]:
        board, screen = self.start, self.screen
        grid = [[self._cell(EMPTY, None, False)] * board.width for _ in range(board.height)]
        for row, col in board.walls:
            grid[row][col] = self._cell(WALL, WALL_COLOR, False)
        colors = {p.name: color for p, color in zip(board.pieces, self._colors, strict=True)}
        for mark, owners, cells in self._doors:
            style = screen.on_a_wall(colors[owners[0]])
            door = screen.styled(mark * self._cell_width, style)
            for row, col in cells:
                grid[row][col] = door
        return grid

    def _draw_cell(self, mark: str, color: Color | None, marked: bool) -> str:
        before, after = (_AROUND_MARKED if marked else _AROUND)[self._spare]
        styles = [] if color is None else [self.screen.black_on(color)]
        if marked:
            styles.append(BOLD if self._spare else REVERSED)
        if self._are_numbers:
            mark = mark.rjust(self._letter_width)
        return self.screen.styled(before + padded(mark, self._letter_width) + after, *styles)

    def _fits(self, name: str) -> bool:
        if not fits_in(name, self._widest_name) or name in self._door_marks:
            return False
        return can_be_drawn(name) and self.screen.safe(name) == name
