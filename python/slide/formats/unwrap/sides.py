"""A size that is stated in words, as `rows: 2`, `WIDTH = 8` or `2 rows, 8 columns`."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from slide.formats.source import Source
from slide.formats.unwrap.scanning import matches_in_lines

_PREFIX = r"[a-z]{1,9}_|n|num|number of |board |grid "
_NAME = rf"(?:{_PREFIX})?(?:(rows|height|[hr])|cols|columns|width|[wc])"
_SIDE = rf"(?:{_NAME} ?[:= ] {{0,9}}[1-9]\d{{0,8}}|[1-9]\d{{0,8}} (?:(rows)|cols|columns))\b"
_LINE = (
    r"(?im)^(?=.{0,50}[1-9])"  # This only saves time.
    rf"[ \t#/;]{{0,9}}(?:{_SIDE}[ \t,;x]{{0,9}}){{1,2}}(?=$|#|[a-z]\w{{0,30}} ?[:=])"
)


class Side(NamedTuple):
    is_height: bool
    length: int


def without_sides(source: Source) -> tuple[Source, list[tuple[int, Side]]]:
    """The text without such statements, and each with its line."""
    sides: list[tuple[int, Side]] = []
    names, kept, at = [], [], 0
    # No more than a board and its goal can have.
    for found in islice(matches_in_lines(_LINE, source.text), 4):
        for side in re.finditer(_SIDE, found[0], re.IGNORECASE):
            length = int(re.sub(r"\D", "", side[0]))
            sides.append((source.line_at(found.start()), Side(any(side.groups()), length)))
        names.append(found[0])
        kept.append(source.text[at : found.start()])
        at = found.end()
    if not _are_sure([side for _, side in sides], names):
        return source, []
    return source._replace(text="".join([*kept, source.text[at:]])), sides


def _are_sure(sides: list[Side], names: Iterable[object]) -> bool:
    """A letter alone may be another figure, as `h` is a heuristic's value."""
    is_worded = any(re.search("(?i)rows|col|width|height", str(name)) for name in names)
    return is_worded or len(dict(sides)) == 2


def sides_among(members: Iterable[tuple[object, object]]) -> list[Side]:
    """Those that the keys of a JSON object state."""
    sides = {
        key: Side(bool(name[1]), length)
        for key, length in members
        if type(length) is int and length > 0
        if (name := re.fullmatch(_NAME, str(key), re.IGNORECASE))
    }
    return list(sides.values()) if _are_sure(list(sides.values()), sides) else []


def size_from(sides: Iterable[Side], cells: int) -> tuple[int, int]:
    """The height and width by the latest of each. One that is not stated follows from the other."""
    lengths = dict(sides)
    other = -(-cells // max(lengths.values()))
    return lengths.get(True, other), lengths.get(False, other)
