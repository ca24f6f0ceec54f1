"""The lines of a file as its puzzles: one to a line, or the rows under an index's heading."""

import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from slide.formats.indexes import LONGEST_HEADING, Index
from slide.formats.items import Item, reading_of
from slide.formats.options import LoadOptions
from slide.formats.source import MAX_PUZZLE_BYTES
from slide.support.keywords import checked

# None stands for "nothing yet": the source is a pipe, and its writer is taking its time.
Items = Iterator[Item | None]

SKIPPED = re.compile(r"\s*(?:$|;|//|#+(?:\s|$)|```\w{0,20}\s*$|\x1a$)")
_GOAL = re.compile("(?i)goal")
_UNNAMED_COLUMN = re.compile(r";\S|#\t")
_TITLE_LINES = 20
# A quote that is still open after so many was not meant to be.
_LINES_IN_A_ROW = 10_000


class _Heading(NamedTuple):
    """Its place among the lines that were taken. A doubtful one needs a row that names a file."""

    table: Index
    start: int
    end: int
    is_doubtful: bool


def by_line(lines: Iterable[Item | None], folder: str) -> Items:
    """Leaves out only what is empty, a comment, or an index's title and heading."""
    lines = iter(lines)
    taken: list[Item] = []
    heading = yield from _find_heading(lines, taken, folder)
    if heading is None:
        # A long line must not stay in the list once it has been passed on.
        for line in chain((taken.pop(0) for _ in range(len(taken))), lines):
            if line is None or line.fault or not SKIPPED.match(line.text):
                yield line
        return
    table = heading.table
    above = [line for line in taken[: heading.start] if not SKIPPED.match(line.text)]
    # Sorting a table moves its heading down, and what then stands above it is no title.
    is_sorted = any(table.names_a_file(line.text) for line in above)
    for line in above:
        if table.names_a_file(line.text):
            yield line._replace(table=table)
        elif _is_puzzle(line):
            yield line
        elif is_sorted and table.delimiter in line.text and table.is_row(line.text):
            yield line._replace(table=table)
    for row in _records(chain(taken[heading.end :], lines), table):
        if row is None or row.fault or table.is_row(row.text):
            yield row and row._replace(table=table)


def _find_heading(
    lines: Items, taken: list[Item], folder: str
) -> Generator[None, None, _Heading | None]:
    """Moves lines into `taken`, until it is clear whether they are the top of an index."""
    doubtful, filled = None, 0
    for line in lines:
        if line is None:
            if filled:
                break
            yield None
            continue
        is_skipped, has_goal = SKIPPED.match(line.text), _GOAL.search(line.text, 0, LONGEST_HEADING)
        if is_skipped and not (taken or has_goal or line.fault):
            continue
        taken.append(line)
        if line.fault or len(line.text) >= LONGEST_HEADING or line.text.lstrip()[:1] == "{":
            break
        if (has_goal or '"' in line.text) and (heading := _heading_at_end(taken, folder)):
            if not heading.is_doubtful:
                return heading
            doubtful = heading
        elif doubtful and doubtful.table.names_a_file(line.text):
            return doubtful
        filled += not is_skipped
        if filled > _TITLE_LINES or len(taken) > 5 * _TITLE_LINES:
            break
    return None


def _heading_at_end(lines: list[Item], folder: str) -> _Heading | None:
    """The heading that ends with the last line. Its cells may hold line breaks."""
    has_title = False
    for start, line in enumerate(lines):
        is_comment = SKIPPED.match(line.text) and not _UNNAMED_COLUMN.match(line.text)
        if start == len(lines) - 1 or ('"' in line.text and not is_comment):
            text = "\n".join(it.text for it in lines[start:])
            table = Index.of(text.lstrip("#/; ") if is_comment else text, folder, lines[0].text)
            if table:
                # A drawing may stand beside its goal, under the same two words.
                may_be_drawn = table.delimiter == "|" or (table.delimiter == "\t" and has_title)
                return _Heading(table, start, len(lines), bool(is_comment) or may_be_drawn)
        has_title = has_title or not is_comment
    return None


def _is_puzzle(line: Item) -> bool:
    reading = reading_of(line, checked(LoadOptions, {}))
    return reading is not None and reading.goal is not None


def _records(lines: Iterable[Item | None], table: Index) -> Items:
    """Joins the lines of a quoted cell. A quote that is not closed spoils only its own line."""
    held: list[Item] = []
    size = 0
    for line in lines:
        if line is None:
            yield None
            continue
        if held:
            size += len(line.text)
            fits = not line.fault and len(held) < _LINES_IN_A_ROW and size <= MAX_PUZZLE_BYTES
            goes_on = table.continues_quote(line.text) if fits else None
            if goes_on is not None:
                held.append(line)
                if not goes_on:
                    yield held[0]._replace(text="\n".join(it.text for it in held))
                    held.clear()
                continue
            yield from held
            held.clear()
        if table.opens_quote(line.text):
            held, size = [line], len(line.text)
        else:
            yield line
    yield from held
