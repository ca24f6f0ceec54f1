"""The puzzles in a file, in order: one to a line, the rows of an index, or several lines each."""

import time
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, dropwhile, islice

from slide.errors import FormatError, InvalidPuzzle
from slide.formats import registry
from slide.formats.arguments import uneven
from slide.formats.format import Reading
from slide.formats.items import Item, reading_of
from slide.formats.options import LoadOptions
from slide.formats.parts import opens_array, parts_of
from slide.formats.puzzles import korf
from slide.formats.puzzles.tiles import FEWEST_IN_A_LINE
from slide.formats.rows import SKIPPED, Items, by_line
from slide.formats.shared.ordering import is_numbered
from slide.formats.source import MAX_PUZZLE_BYTES, Source
from slide.formats.unwrap.captions import captions_of
from slide.formats.unwrap.decoding import tidied
from slide.formats.unwrap.lines import ONE_LINE
from slide.formats.unwrap.records import Records
from slide.model.pieces import MAX_SIDE

# More lines than a drawing and its goal have.
_LOOK_AHEAD = 3 * MAX_SIDE
# More than a board and its goal take, on a line each.
_LOOK_AHEAD_BYTES = 1 << 20
_LINES_JUDGED = 20
# A writer that stops for so many seconds may be waiting for the answer to a bad line.
_SILENCE = 1.0
_TOO_LARGE = (
    f"the file is larger than the limit of {MAX_PUZZLE_BYTES >> 20} MiB; "
    "there is none if each line is a puzzle"
)


class _Held:
    """The first lines of a file. All but the latest are joined, and take a tenth of the room."""

    def __init__(self) -> None:
        self.latest: list[Item] = []
        self.count = self.size = 0
        self._blocks: list[Item] = []

    def add(self, line: Item) -> None:
        if len(self.latest) == 2 * _LOOK_AHEAD:
            text = "\n".join(it.text for it in self.latest[:_LOOK_AHEAD])
            self._blocks.append(self.latest[0]._replace(text=text))
            del self.latest[:_LOOK_AHEAD]
        self.latest.append(line)
        self.count += 1
        self.size += len(line.text) + 1

    def __iter__(self) -> Iterator[Item]:
        for block in self._blocks:
            for number, text in enumerate(block.text.split("\n"), block.line):
                yield Item(block.file, number, text)
        yield from self.latest

    def text(self) -> str:
        return _text([*self._blocks, *self.latest])


def items_in(lines: Items, folder: str, options: LoadOptions) -> Items:
    """Lines are held back only until it is clear that each is a puzzle of its own."""
    held = _Held()
    is_whole = yield from _hold(lines, held, folder, options)
    if not (items := _parts(held, folder, options) if is_whole else None):
        order = korf.order_of(line.text for line in islice(held, _LINES_JUDGED))
        # A title must not take the place of the first puzzle, as they are known by number.
        body = dropwhile(lambda line: bool(order) and korf.is_heading(line.text), held)
        items = by_line(chain(body, lines), folder)
        if order:
            items = (it and it._replace(tile_order=order) for it in items)
        del body
    del held  # Or it would stay in memory until the last item.
    yield from items


def stands_alone(item: Item, options: LoadOptions) -> bool:
    """Is it meant as a whole puzzle? An object is, and so is an index's row, whatever they hold."""
    if item.table or (_opens_object(item) and (_is_long_object(item) or _is_known(item, options))):
        return True
    reading = reading_of(item, options)
    return reading is not None and reading.goal is not None


def is_wide(reading: Reading) -> bool:
    """Is it a drawing whose rows might each pass for a board on one line?"""
    start = reading.start
    return start.width >= min(ONE_LINE) or (start.width >= FEWEST_IN_A_LINE and is_numbered(start))


def starts_with(reading: Reading, item: Item, options: LoadOptions) -> bool:
    """Is the item's board the start? A reader may have passed over it as a title."""
    own = reading_of(item, options)
    boards = [own.start, reading.start] if own else []
    return len({frozenset(piece[:3] for piece in board.pieces) for board in boards}) == 1


def are_named_pair(source: Source, boards: list[Item]) -> bool:
    """Are there two lines with a board, whose captions make one the goal of the other?"""
    return len(boards) == 2 and captions_of(source, *([it.line] for it in boards)).make_a_pair


def _hold(
    lines: Items, held: _Held, folder: str, options: LoadOptions
) -> Generator[None, None, bool]:
    """Moves lines into `held`, and tells whether they are all the lines that there are."""
    count_at_pause, pause_began, size_to_judge = 0, 0.0, _LOOK_AHEAD_BYTES
    for line in lines:
        if line is not None:
            held.add(line)
            is_large = held.size > size_to_judge and (held.count > 1 or _opens_object(line))
            if is_large or held.count % _LOOK_AHEAD == 0:
                size_to_judge = held.size + _LOOK_AHEAD_BYTES
                if _is_list(held, folder, options):
                    return False
            if line.fault or held.size > MAX_PUZZLE_BYTES:
                head = Source(line.file, _text(islice(held, _LOOK_AHEAD)))
                if opens_array(head.text) or any(parts_of(head, options)):
                    raise FormatError(line.file, None, _TOO_LARGE)
                return False
            continue
        if held.count > count_at_pause:
            count_at_pause, pause_began = held.count, time.monotonic()
            if _is_list(held, folder, options):
                return False
        elif held.count and time.monotonic() - pause_began > _SILENCE:
            return False
        yield None
    return True


def _is_list(held: _Held, folder: str, options: LoadOptions) -> bool:
    """Is it an index, or are the latest two lines whole puzzles?"""
    first = next(by_line(islice(held, _LOOK_AHEAD), folder), None)
    filled = (line for line in held.latest[::-1] if not SKIPPED.match(line.text))
    latest = [first] if first and first.table else list(islice(filled, 2))
    return bool(latest) and all(stands_alone(line, options) for line in latest)


def _parts(held: _Held, folder: str, options: LoadOptions) -> Items | None:
    """The puzzles of a whole file, unless they are one to a line."""
    top = list(filter(None, islice(by_line(held, folder), _LINES_JUDGED + 1)))
    if not top or top[-1].table:
        return None
    file, text = top[0].file, held.text()
    source = Source(file, tidied(text))
    parts = parts_of(source, options)
    if first := next(parts, None):
        parts = chain([first], parts)
        return (Item(file, it.line, it.text, is_part=True, name=it.name) for it in parts)

    whole, lines = Item(file, 1, text, is_part=True), list(filter(None, by_line(held, folder)))
    return iter([whole]) if _is_one_puzzle(whole, source, lines, options) else None


def _is_one_puzzle(whole: Item, source: Source, lines: list[Item], options: LoadOptions) -> bool:
    """A faulty puzzle counts too, if it has the look of one, so that it gets one error."""
    first_closes, last_closes = (lines[at].text.rstrip().endswith("]") for at in (0, -1))
    if opens_array(source.text) and last_closes and not first_closes:
        return True
    objects = [line for line in lines if _opens_object(line)]
    if len(objects) == len(lines) or any(_is_known(line, options) for line in objects):
        return False
    if korf.is_list([line.text for line in lines], lines[-1].line - lines[0].line + 1):
        return False
    known = [line for line in lines if _is_known(line, options)]
    reading = reading_of(whole, options)
    if reading and reading.goal:
        if are_named_pair(source, known):
            return True
        if len(known) == 2 and starts_with(reading, known[0], options):
            # A board and its goal, on a line each. One piece alone is no puzzle.
            second = reading_of(known[1], options)
            return not (second and second.goal and len(second.start.pieces) > 1)
        return is_wide(reading) or not any(stands_alone(line, options) for line in known)
    if len(lines) == 1 or known:
        return False
    is_drawn = 2 * uneven([line.text.strip() for line in lines]) < len(lines)
    return is_drawn or registry.detect_records(Records(source)) is not None


def _opens_object(item: Item) -> bool:
    return item.text.lstrip().startswith("{")


def _is_long_object(item: Item) -> bool:
    """Judged by its braces: decoding it may take twenty times its size, which is for its turn."""
    text = item.text
    is_closed = len(text) > _LOOK_AHEAD_BYTES and text[-100:].rstrip().endswith("}")
    return is_closed and text.count("{") == text.count("}")


def _is_known(item: Item, options: LoadOptions) -> bool:
    try:
        item.label(options)
    except InvalidPuzzle:
        return False
    return True


def _text(lines: Iterable[Item]) -> str:
    return "".join(f"{line.text}\n" for line in lines)
