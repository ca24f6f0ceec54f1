"""Solutions: one `row col to_row to_col` line a slide, or the JSON that `solve` prints."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from slide.formats.source import MAX_SOLUTION_BYTES, Source, read_source
from slide.formats.unwrap.json_text import decode_json
from slide.formats.unwrap.records import fours
from slide.model.moves import SolutionMove, unpack
from slide.model.pieces import MAX_SIDE
from slide.support.files import StrPath
from slide.support.text import shortened

# Slides packed four bytes each, or a list if some number does not fit a byte.
Slides = bytes | list[SolutionMove]

_BLOCK = 2**16
_BYTE_OF = {b"%d" % number: number for number in range(MAX_SIDE)}


def read_solution(source: StrPath) -> Slides | None:
    """The slides in a file ("-" is standard input), or None for JSON that says unsolvable."""
    file = read_source(source, limit=MAX_SOLUTION_BYTES)
    return _read_json(file) if re.match(r"\s*[{\[]", file.text) else _read_lines(file)


def _read_lines(source: Source) -> Slides:
    parts = []
    line = 1
    for block in _blocks(source.text):
        parts.append(_pack_plain(block) or _parse(source, line, block))
        line += block.count("\n")
    packed = [part for part in parts if isinstance(part, bytes)]
    if len(packed) == len(parts):
        return b"".join(packed)
    return [move for part in parts for move in (unpack(part) if isinstance(part, bytes) else part)]


def _blocks(text: str) -> Iterator[str]:
    """Runs of whole lines, small enough to stay in cache."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end


def _pack_plain(block: str) -> bytes | None:
    """Pack lines that are exactly as `solve` writes them, with no loop in Python."""
    data = block.encode()
    lines = data.count(b"\n")
    if data.translate(None, b"0123456789") != b"   \n" * lines or not data.endswith(b"\n"):
        return None
    try:
        packed = bytes(map(_BYTE_OF.__getitem__, data.split()))
    except KeyError:
        return None
    # Three spaces allow a line at most four numbers, so this total means four on each.
    return packed if len(packed) == 4 * lines else None


def _parse(source: Source, first_line: int, block: str) -> Slides:
    lines = fours(source, block.split("\n"), first_line, "row col to_row to_col")
    return _pack([move for _, move in lines])


def _pack(moves: Sequence[Sequence[int]]) -> Slides:
    try:
        return bytes(chain.from_iterable(moves))
    except ValueError:
        return list(map(SolutionMove._make, moves))


def _read_json(source: Source) -> Slides | None:
    document = decode_json(source)
    moves = document
    if isinstance(document, dict):
        status, moves = document.get("status"), document.get("solution")
        if status == "unsolvable":
            if moves:
                raise source.error(None, "the JSON says unsolvable, yet holds a solution")
            return None
        if status == "stopped":
            raise source.error(None, "the search was stopped, so there is no solution to check")
    if not isinstance(moves, list):
        raise source.error(None, 'the JSON has no "solution" list')
    if not _are_slides(moves):
        number, move = next((n, m) for n, m in enumerate(moves, 1) if not _are_slides([m]))
        cause = f"slide {number} is {shortened(json.dumps(move))}, not [row, col, to_row, to_col]"
        raise source.error(None, cause)
    return _pack(moves)


def _are_slides(moves: list[list[object]]) -> bool:
    return (
        set(map(type, moves)) <= {list}
        and set(map(len, moves)) <= {4}
        and set(map(type, chain.from_iterable(moves))) <= {int}
    )
