"""Marks as CSV. A row is one line, since the text of a mark holds no control characters."""

import csv
import re
from collections.abc import Iterable, Iterator

from slide.marking.marks import OUTCOMES, Mark

HEADING = ",".join(Mark._fields)
# A spreadsheet would compute these. An apostrophe goes before them, and before any that they have.
_FORMULA = re.compile("'* *[-=+@\uff1d\uff0b\uff0d\uff20]")


def lines_of(marks: Iterable[Mark]) -> Iterator[bytes]:
    yield f"{HEADING}\n".encode()
    yield from map(line_of, marks)


def line_of(mark: Mark) -> bytes:
    return f"{','.join(map(_cell, mark))}\n".encode()


def mark_in(line: bytes) -> Mark:
    """Raises ValueError if the line is no mark."""
    try:
        cells = next(csv.reader([line.decode()], strict=True))
    except csv.Error as error:
        raise ValueError(error) from None
    solver, name, length, shortest, seconds, reason, outcome = map(_text, cells)
    lengths = int(length) if length else None, int(shortest) if shortest else None
    return Mark(solver, name, *lengths, float(seconds), reason, OUTCOMES[OUTCOMES.index(outcome)])


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    # Not `csv.writer`, which leaves a semicolon bare. Some spreadsheets start a cell after one.
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"]', text) else text


def _text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
