"""The presets of packs, and the lengths that each can give."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from slide.errors import InvalidPuzzle
from slide.model.moves import Metric, in_units
from slide.model.pieces import whole_number
from slide.support.text import quoted

Preset: TypeAlias = Literal["rush-hour", "klotski", "fifteen"]
Lengths: TypeAlias = int | tuple[int, int] | range

MAX_WALLS = 3


class _Reach(NamedTuple):
    usual: tuple[int, int]
    greatest: Mapping[Metric, int]


PRESETS: dict[Preset, _Reach] = {
    "rush-hour": _Reach((5, 30), {"moves": 51, "straight": 51, "steps": 100}),
    "klotski": _Reach((6, 60), {"moves": 138, "straight": 150, "steps": 179}),
    "fifteen": _Reach((10, 40), {"moves": 80, "straight": 80, "steps": 80}),
}
_WITH_WALLS: Mapping[Metric, int] = {"moves": 60, "straight": 60, "steps": 120}


def parse_lengths(text: str) -> int | tuple[int, int]:
    """`40`, or `20-40` with any dash, two dots or `to`."""
    ends = re.fullmatch(r"\s*(\d+)\s*(?:[-\u2010-\u2015]|\.\.|to)\s*(\d+)\s*", text)
    try:
        return (int(ends[1]), int(ends[2])) if ends else int(text)
    except ValueError:
        cause = f"{quoted(text)} is neither a length, as 40, nor a range, as 20-40"
        raise InvalidPuzzle(cause) from None


def checked_lengths(preset: Preset, given: Lengths | None, metric: Metric, walls: int) -> range:
    lengths = _as_range(PRESETS[preset].usual if given is None else given)
    if not lengths or lengths.step < 0:
        raise InvalidPuzzle("a range of lengths must rise, as from 20 to 40")
    if lengths[0] < 1:
        raise InvalidPuzzle(f"a level takes at least {in_units(1, metric)}, not {lengths[0]}")
    if lengths[-1] > (most := (_WITH_WALLS if walls else PRESETS[preset].greatest)[metric]):
        raise InvalidPuzzle(
            f"the {preset} preset makes levels of at most {in_units(most, metric)}, "
            f"not {lengths[-1]:,}"
        )
    return lengths


def checked_walls(preset: Preset, given: object) -> int:
    walls = whole_number(given, "walls")
    if walls and preset != "rush-hour":
        raise InvalidPuzzle("only the rush-hour preset has walls")
    if not 0 <= walls <= MAX_WALLS:
        raise InvalidPuzzle(f"a level has 0 to {MAX_WALLS} walls, not {walls}")
    return walls


def _as_range(lengths: object) -> range:
    match parse_lengths(lengths) if isinstance(lengths, str) else lengths:
        case range() as given:
            return given
        case [low, high]:
            return range(whole_number(low, "length"), whole_number(high, "length") + 1)
        case length:
            return _as_range((length, length))
