"""A long solution in words, such as `7. 12 left 1`, when each move is one slide of a named piece.

That holds for numbered tiles, whose solutions run to tens of millions of moves. These are the
lines of `render.terminal.words`, made a column at a time instead of a line at a time.
"""

import struct
from collections.abc import Iterator, Mapping
from operator import sub

from slide.model.pieces import MAX_SIDE, Cell

# The numbers of a block's lines differ only in so many digits.
_DIGITS = 4
_BLOCK = 10**_DIGITS
# Of names, in the lines that are joined at once.
_MAX_CHARACTERS = 2**20


def as_words(names: Mapping[Cell, str], slides: bytes) -> Iterator[str]:
    """Blocks of lines, each without its last line end. `names` are by the pieces' first places."""
    standing = [""] * MAX_SIDE**2
    for (row, col), name in names.items():
        standing[row * MAX_SIDE + col] = name
    strides = {"right": 1, "left": -1, "down": MAX_SIDE, "up": -MAX_SIDE}
    ways = {it * n: f" {way} {n}" for way, it in strides.items() for n in range(1, MAX_SIDE)}
    count = len(slides) // 4
    width = len(str(count))
    at_once = max(1, _MAX_CHARACTERS // max(map(len, names.values()), default=1))
    endings = [f"{number:0{_DIGITS}}. " for number in range(_BLOCK)]

    for block in range(count // _BLOCK + 1 if count else 0):
        first, end = max(1, block * _BLOCK), min(count + 1, (block + 1) * _BLOCK)
        places = struct.unpack_from(f">{2 * (end - first)}H", slides, 4 * (first - 1))
        heres, theres = places[::2], places[1::2]
        moved = []
        for here, there in zip(heres, theres, strict=True):
            standing[there] = name = standing[here]
            moved.append(name)
        parts = [f"\n{block:{width - _DIGITS}}" if block else "\n"] * (4 * len(moved))
        parts[1::4] = endings[: len(moved)] if block else (f"{n:{width}}. " for n in range(1, end))
        parts[2::4] = moved
        parts[3::4] = map(ways.__getitem__, map(sub, theres, heres))
        for at in range(0, len(parts), 4 * at_once):
            yield "".join(parts[at : at + 4 * at_once])[1:]
