"""Shortening names so that no two look alike."""

from collections import Counter
from collections.abc import Mapping

from slide.support.text import columns

_MAX_CHARACTERS_IN_A_COLUMN = 8


def cut(name: str, room: int) -> str:
    """The name, or as much of its start as fits `room` columns with three dots after it."""
    kept = name[: room * _MAX_CHARACTERS_IN_A_COLUMN]
    if kept == name and columns(name) <= room:
        return name
    from rich.cells import set_cell_size

    return set_cell_size(kept, max(0, room - 3)).rstrip() + "..."[:room]


def short_names(room: Mapping[str, int], dots: str = "...") -> dict[str, str]:
    """A form of each name that is wider than its `room`, which is in columns.

    It is the name's start, or its end, or both: whichever no other has. Failing that, it is the
    start and a number.
    """
    forms = {}
    for name, limit in room.items():
        # Accents take no room, but a great many take long to draw.
        if (width := max(columns(name), len(name) // _MAX_CHARACTERS_IN_A_COLUMN)) > limit:
            kept = max(2, (limit - len(dots)) * len(name) // width)
            ends = name[: kept // 2] + dots + name[kept // 2 - kept :]
            forms[name] = name[:kept] + dots, dots + name[-kept:], ends
    uses = Counter(form for three in forms.values() for form in three) + Counter(room.keys())
    short, number = {}, 0
    for name in sorted(forms):
        form = next((form for form in forms[name] if uses[form] == 1), None)
        while form is None or uses[form] > 1:
            number += 1
            form = f"{forms[name][0][: -len(f'{dots}#{number}')]}{dots}#{number}"
            uses[form] += 1
        short[name] = form
    return short
