"""A heavy page in parts that resvg draws quickly: while it draws, Python hears no signal."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import sub
from typing import NamedTuple

from slide.render.scene import Box, Paint

# resvg's time, in nanoseconds: for a pixel, a character of a path, and a dashed line's width.
_PIXEL = 30
_CHARACTER = 200
_DASHED_WIDTH = 500
# A cut shifts the shade of a few pixels along it, so the largest usual sheet stays whole.
_MAX_WHOLE = 170_000_000
_MAX_PART = 30_000_000
_SMALLEST_CUT_SIDE = 256
# Whole subpaths, of some thousand characters together.
_RUN = re.compile("M.{0,1000}[^M]*")
_NUMBER = re.compile("[^MLCZ ]+")


class _Run(NamedTuple):
    """Some subpaths, by their span in the path. `length` is that of their lines, or more."""

    span: slice
    low: complex
    high: complex
    length: float


class _Placed(NamedTuple):
    paint: Paint
    run: _Run
    cost: float


def parts(paints: Sequence[Paint], box: Box) -> Iterator[tuple[Box, list[Paint]]]:
    """Boxes that make up this one, each with what reaches into it."""
    runs_of, placed = cache(_runs), []
    for paint in paints:
        dashes = _DASHED_WIDTH / paint.stroke if paint.dashed else 0
        for run in runs_of(paint.path):
            cost = _CHARACTER * (run.span.stop - run.span.start) + dashes * run.length
            placed.append(_Placed(paint, run, cost))
    return _parts(placed, box, _MAX_WHOLE)


def _parts(placed: list[_Placed], box: Box, most: int) -> Iterator[tuple[Box, list[Paint]]]:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    placed = [it for it in placed if _reaches(it, box)]
    cost = _PIXEL * width * height + sum(it.cost for it in placed)
    if cost <= most or max(width, height) < _SMALLEST_CUT_SIDE:
        # A paint's runs are joined again, or the holes in an outline would be filled.
        paints = groupby(placed, lambda it: it.paint)
        yield box, [p._replace(path="".join(p.path[it.run.span] for it in g)) for p, g in paints]
    elif width > height:
        yield from _parts(placed, (left, top, left + width // 2, bottom), _MAX_PART)
        yield from _parts(placed, (left + width // 2, top, right, bottom), _MAX_PART)
    else:
        yield from _parts(placed, (left, top, right, top + height // 2), _MAX_PART)
        yield from _parts(placed, (left, top + height // 2, right, bottom), _MAX_PART)


def _reaches(placed: _Placed, box: Box) -> bool:
    paint, run, _ = placed
    margin = (paint.stroke + 1) * (1 + 1j)
    low, high = paint.at + run.low - margin, paint.at + run.high + margin
    return low.real < box[2] and low.imag < box[3] and high.real > box[0] and high.imag > box[1]


def _runs(path: str) -> list[_Run]:
    runs = []
    for found in _RUN.finditer(path):
        numbers = list(map(float, _NUMBER.findall(found[0])))
        xs, ys = numbers[::2], numbers[1::2]
        length = sum(map(abs, map(sub, numbers[2:], numbers)))
        low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
        runs.append(_Run(slice(*found.span()), low, high, length))
    return runs
