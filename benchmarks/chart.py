"""Ratios, as an SVG bar chart on a logarithmic scale."""

from collections.abc import Sequence
from html import escape
from math import log10
from typing import NamedTuple

LEFT, DECADE, ROW, TOP = 170, 120, 26, 44
TICKS = (1, 10, 100, 1000, 10000)


class Bar(NamedTuple):
    name: str
    ratio: float


def ratio_chart(bars: Sequence[Bar]) -> str:
    bottom = TOP + ROW * len(bars)
    parts = [
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        _text(LEFT, 24, "Times as fast as the baseline", "start"),
    ]
    for tick in TICKS:
        parts.append(f'<path d="M{_x(tick)} {TOP - 6}V{bottom}" stroke="#d5d9de"/>')
        parts.append(_text(_x(tick), bottom + 18, str(tick), "middle"))
    for index, (name, ratio) in enumerate(bars):
        y = TOP + ROW * index
        parts += [
            _text(LEFT - 10, y + 13, name, "end"),
            f'<path d="M{LEFT} {y + 9}H{_x(ratio)}" stroke="#4c86c6" stroke-width="16"/>',
            _text(_x(ratio) + 7, y + 13, f"{ratio:.{0 if ratio > 9.9 else 1}f}", "start"),
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_x(TICKS[-1]) + 60} {bottom + 30}" '
        f'width="{_x(TICKS[-1]) + 60}" font-family="sans-serif" font-size="13" fill="#22272e">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _x(ratio: float) -> int:
    return LEFT + round(DECADE * log10(max(ratio, 1)))


def _text(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
