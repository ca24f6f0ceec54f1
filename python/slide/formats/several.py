"""Reading a text that should hold one puzzle, and saying so if it holds several."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, islice, takewhile

from slide.errors import FormatError
from slide.formats.format import Reading
from slide.formats.items import Item, lines_in, lines_in_file
from slide.formats.many import are_named_pair, is_wide, stands_alone, starts_with
from slide.formats.options import LoadOptions
from slide.formats.parts import parts_of
from slide.formats.puzzles.tiles import DOUBTFUL_PAIR, PAIR
from slide.formats.reading import read
from slide.formats.rows import by_line
from slide.formats.source import STANDARD_INPUT, Source, TooLarge, name_of, read_source
from slide.messages import Audience, Message
from slide.support.files import StrPath
from slide.support.text import counted

_LINES_JUDGED = 10


@dataclass(frozen=True)
class Several(Message):
    """`path` is None for a text that is no file."""

    count: int
    path: str | None
    what: str = "file"

    def words(self, audience: Audience) -> str:
        held = f"the {self.what if self.path else 'text'} holds {counted(self.count, 'puzzle')}"
        if audience == "page":
            return f"{held}; to get them as a pack, press Reload, or open their file by itself"
        how = "give one at a time"
        if self.path:
            how = f"pick one, from {self.path}#1 to {self.path}#{self.count}"
        batch, pack = "slide.solve_many", "slide.load_pack loads them all"
        if audience == "command":
            batch, pack = "`slide batch`", "`slide show` and `slide play` take them all"
        return f"{held}; {how}, or use {batch} for more than one puzzle; {pack}"


def holds_several(error: FormatError | None) -> bool:
    return error is not None and isinstance(error._cause(), Several)


def read_one(start: Source, goal: Source | None, options: LoadOptions) -> Reading:
    """Lines that are each a puzzle may yet be a wide drawing, or a board and its goal."""
    sources = [start] if goal is None else [start, goal]
    try:
        reading = read(start, goal, options)
    except FormatError:
        for source in sources:
            if error := _explanation(source, options):
                raise error from None
        raise
    if reading.goal is None:
        return reading._replace(no_goal=_explanation(start, options) or reading.no_goal)
    for source in () if is_wide(reading) else sources:
        first = list(islice(_items(lines_in(source)), _LINES_JUDGED))
        whole = [item for item in first if len(first) > 1 and stands_alone(item, options)]
        if len(whole) < 2 or (source is start and not goal and are_named_pair(source, whole)):
            continue
        if len(whole) > 2 or (source is start and not starts_with(reading, whole[0], options)):
            count = sum(1 for _ in _items(lines_in(source)))
            raise FormatError(source.name, whole[1].line, Several(count, source.path))
        if goal is None and len(reading.goal.pieces) > 1:
            how = f"pick one, as in {source.path}#1" if source.path else "give one at a time"
            reading.notes[:] = [note for note in reading.notes if note != DOUBTFUL_PAIR]
            reading.notes.append(f"{PAIR} If they are two puzzles, {how}.")
    return reading


def read_file(path: StrPath, encoding: str | None, options: LoadOptions) -> Source:
    """As `read_source`. A file that is too large for one puzzle may well hold many."""
    try:
        return read_source(path, encoding)
    except TooLarge:
        name, error = name_of(path), None
        if path != STANDARD_INPUT and os.path.isfile(path):
            with suppress(FormatError), closing(lines_in_file(name, encoding)) as lines:
                error = _list_error(takewhile(lambda line: not line.fault, lines), name, options)
        if error:
            raise error from None
        raise


def _explanation(source: Source, options: LoadOptions) -> FormatError | None:
    """The error for a text that could not be read, if that is because it holds several puzzles."""
    parts = parts_of(source, options)
    starts = [part.line for part in islice(parts, 2)]
    if starts[1:]:
        return FormatError(source.name, starts[1], Several(2 + sum(1 for _ in parts), source.path))
    return None if starts else _list_error(lines_in(source), source.path, options)


def _list_error(
    lines: Iterator[Item], path: str | None, options: LoadOptions
) -> FormatError | None:
    """The error for an index, or for lines of which half or more are whole puzzles."""
    items = _items(lines)
    first = list(islice(items, _LINES_JUDGED))
    whole = [item for item in first if (first[1:] or item.table) and stands_alone(item, options)]
    if not whole or 2 * len(whole) < len(first) or (len(whole) == 1 and not whole[0].table):
        return None
    count = sum(1 for _ in chain(first, items))
    return FormatError(whole[0].file, whole[:2][-1].line, Several(count, path))


def _items(lines: Iterator[Item]) -> Iterator[Item]:
    return filter(None, by_line(lines, os.curdir))
