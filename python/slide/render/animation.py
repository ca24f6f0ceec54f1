"""A solution in time: which pieces go where, and when."""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from slide.model.board import Board
from slide.model.walk import move_ends, moved_between, walk
from slide.render.goals import shown_goals
from slide.render.pages import Page, Subject, evenly_spaced
from slide.render.paths import line
from slide.render.scene import Paint, Text
from slide.render.style import Palette

# A browser cannot animate more pieces one by one.
_MAX_ANIMATED_PIECES = 600
_MAX_GLIDES = 400
_MAX_SLIDES_IN_GLIDES = 2000
_MAX_JUMPS = 100
_MIN_JUMPS = 25
# Each jump may have to draw every piece again.
_MAX_REDRAWN = 300_000

# In hundredths of a second, which is how a GIF counts.
OPENING = 100
CLOSING = 250
_SHORTEST_JUMP = 20
_LONGEST_JUMP = 70
_ALL_JUMPS = 1500
_ONE_CELL = 32
_SHORTEST_GLIDE = 12
_ALL_GLIDES = 6000

_BAR = 5


class Transition(NamedTuple):
    """From `start` to `end`, each piece that has a route passes through its points.

    A glide begins where the piece stands. A route of one point is a jump, made at `start`.
    """

    start: int
    end: int
    routes: dict[int, list[complex]]
    caption: Text
    progress: Paint


class Animation:
    """A scene, and `pieces` that move on it. A long solution jumps between some positions."""

    def __init__(self, subject: Subject, palette: Palette) -> None:
        self._start, self._slides = subject.start, subject.slides or b""
        self._ends = move_ends(self._slides)
        self._moves = self._ends.moves
        self.glides = (
            not is_crowded(subject.start)
            and self._moves <= _MAX_GLIDES
            and len(self._slides) // 4 <= _MAX_SLIDES_IN_GLIDES
        )
        self._shown = evenly_spaced(self._moves, self._max_transitions() + 1)
        painter = subject.painter(palette)
        # The exit already shows the goal.
        goals = {} if painter.exit else shown_goals(subject.goals, subject.reached)
        subject = subject.with_sampling_note(len(self._shown), self._moves)
        page = self._page = Page(subject, painter, 1 + len(goals), foot=20)
        page.fill(0, ())
        page.fill_goals(goals)
        page.scene.marks.append(self._bar(1, palette.dot))
        self.scene = page.scene
        middle = int(page.foot.imag)
        self.progress_box = 0, middle - _BAR, page.scene.width, middle + _BAR
        self.pieces = painter.pieces(page.corner(0), subject.start.pieces)
        self._times = list(accumulate(self._durations(), initial=OPENING))
        self.duration = self._times[-1] + CLOSING

    def transitions(self) -> Iterator[Transition]:
        """The opening, in which nothing moves, and then the moves. They are made as they go."""
        page, color = self._page, self._page.painter.palette.goal
        yield Transition(0, OPENING, {}, page.caption(0, "Start"), self._bar(0, color))
        for turn, routes in enumerate(self._routes()):
            move = self._shown[turn + 1]
            caption = page.caption(0, f"Move {move:,} of {self._moves:,}")
            bar = self._bar(move / self._moves, color)
            yield Transition(self._times[turn], self._times[turn + 1], routes, caption, bar)

    def _max_transitions(self) -> int:
        if self.glides:
            return _MAX_GLIDES
        if self._moves <= _MAX_REDRAWN:
            return _MAX_JUMPS
        return max(_MIN_JUMPS, min(_MAX_JUMPS, _MAX_REDRAWN // len(self._start.pieces)))

    def _routes(self) -> Iterator[dict[int, list[complex]]]:
        point, corner = self._page.painter.point, self._page.corner(0)
        if self.glides:
            for piece, slides in walk(list(self._start.pieces), self._slides):
                places = [slides[0][:2], *(slide[2:] for slide in slides)]
                yield {piece: [point(corner, *place) for place in places]}
        else:
            stops = (self._ends[move] for move in self._shown)
            for moved in moved_between(self._start, self._slides, stops):
                yield {piece: [point(corner, *place)] for piece, place in moved.items()}

    def _durations(self) -> list[int]:
        if not self.glides:
            jumps = len(self._shown) - 1
            return [max(_SHORTEST_JUMP, min(_ALL_JUMPS // jumps, _LONGEST_JUMP))] * jumps
        moves = walk(list(self._start.pieces), self._slides)
        natural = [_ONE_CELL * math.sqrt(sum(s.distance for s in move.slides)) for move in moves]
        speedup = max(1, sum(natural) / _ALL_GLIDES)
        return [max(_SHORTEST_GLIDE, round(time / speedup)) for time in natural]

    def _bar(self, share: float, color: str) -> Paint:
        left = self._page.foot + _BAR / 2
        return Paint(line(left, left + share * (self._page.room - _BAR)), color, _BAR)


def is_crowded(board: Board) -> bool:
    return len(board.pieces) > _MAX_ANIMATED_PIECES


def route_shares(route: list[complex]) -> list[float]:
    """The share of the route's length that lies behind each of its points."""
    covered = list(accumulate((abs(b - a) for a, b in pairwise(route)), initial=0.0))
    return [length / covered[-1] for length in covered]


def eased(share: float) -> float:
    """How much of its route a glide has covered after this share of its time."""
    return (1 - math.cos(math.pi * share)) / 2


def time_to_cover(share: float) -> float:
    """The inverse of `eased`."""
    return math.acos(1 - 2 * share) / math.pi
