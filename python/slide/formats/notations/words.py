"""A solution in words, such as `7. 12 left 1`: the lines of `render.terminal.words`.

Numbered tiles take tens of millions of moves, each one slide of a named piece. Such lines are made
a column at a time instead of a line at a time.
"""

import struct
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from operator import sub

from slide.model.pieces import MAX_SIDE, Cell
from slide.model.puzzle import Puzzle
from slide.model.walk import move_ends

# The numbers of a block's lines differ only in so many digits.
_DIGITS = 4
_BLOCK = 10**_DIGITS
# Of names, in the lines that are joined at once.
_MAX_CHARACTERS = 2**20


def in_lines(puzzle: Puzzle, slides: bytes) -> Iterator[bytes]:
    """The numbered moves alone, without the puzzle's picture."""
    from slide.render.terminal.screen import Screen
    from slide.render.terminal.words import moves_in_words

    count = move_ends(slides).moves
    if blocks := as_columns(puzzle, slides, count, Screen().safe):
        return (f"{block}\n".encode() for block in blocks)
    lines = (f"{line}\n" for line in moves_in_words(puzzle, slides, count, Screen()))
    return iter(lambda: "".join(islice(lines, _BLOCK)).encode(), b"")


def as_columns(
    puzzle: Puzzle, slides: bytes, moves: int, safe: Callable[[str], str]
) -> Iterator[str] | None:
    """As `as_words`, if these are all the moves, and each is one slide of a named piece."""
    if not 0 < moves == len(slides) // 4:
        return None
    pieces = puzzle.start.pieces
    names = {(it.row, it.col): safe(it.name) for it in pieces if it.name}
    return as_words(names, slides) if len({*names.values()}) == len(pieces) else None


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
