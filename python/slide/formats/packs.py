"""Reading a folder or a file of many puzzles, whole, as a pack."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import stated
from slide.formats.advice import AboutFiles, Within
from slide.formats.format import Reading
from slide.formats.items import Item, lines_in_data, lines_in_file
from slide.formats.loading import error_in, puzzle_in, read_arguments, read_files
from slide.formats.many import items_in
from slide.formats.options import LoadOptions
from slide.formats.picking import file_and_key, pick
from slide.formats.puzzles.rush_hour import is_record
from slide.formats.several import holds_several, read_one
from slide.formats.shared.boards import puzzle_of
from slide.formats.source import (
    STANDARD_INPUT,
    TEXT,
    Source,
    folder_of,
    is_file,
    is_folder,
    name_of,
    read_source,
)
from slide.messages import Text
from slide.model.pack import Level, Pack
from slide.model.puzzle import Puzzle
from slide.support import budget
from slide.support.files import StrPath
from slide.support.keywords import Unpack, checked, takes
from slide.support.text import listed

MAX_LEVELS = 10_000
MAX_PIECES = 1_000_000
MAX_CHARACTERS = 64 << 20

_MOST_NOTES = 8
_MOST_LEVELS_LISTED = 5
# With one of these, the puzzle may not be the one of which the file speaks.
_RULES = ("distinct", "all_distinct", "group", "axis_locked")
_NO_PUZZLES = AboutFiles("the file holds no puzzles", "the text holds no puzzles")
_INDEX = AboutFiles(
    "this is an index of other files, which a text cannot open; use slide.load_pack",
    "this is an index of other files, which the page cannot open; give it to `slide play`",
)


@takes(LoadOptions)
def load_pack(source: StrPath, **options: Unpack[LoadOptions]) -> Pack:
    """Load a pack: a bundled pack's name, or any file or folder that `solve_many` takes.

    One puzzle is a pack of one. A level has the length and the counts that its file states, which
    are not verified. The first puzzle that cannot be read raises `FormatError`.
    """
    options = checked(LoadOptions, options)
    word = os.fsdecode(source)
    path, key = file_and_key(word)
    if key is not None:
        return _pack([pick(path, key, options)], name_of(path), _named_after(path), options)
    if _is_a_folder_of_puzzles(word):
        from slide.formats.folders import items_in_folder

        return _pack(items_in_folder(path, options), path, _named_after(path), options)
    if not is_file(path):
        puzzle = puzzle_of(read_files(source, None, options), options["partial"])
        return Pack([puzzle], name=puzzle.name)
    with closing(lines_in_file(path, options["encoding"])) as lines:
        items = items_in(lines, folder_of(path), options)
        return _pack(items, name_of(path), _named_after(path), options)


@takes(LoadOptions)
def parse_pack(data: str | bytes, name: str, **options: Unpack[LoadOptions]) -> Pack:
    """The pack in a text, or in the bytes of the file called `name`. No file is opened."""
    options = checked(LoadOptions, options)
    file = name or TEXT
    items = items_in(lines_in_data(file, data, options["encoding"]), os.curdir, options)
    return _pack(map(_self_contained, filter(None, items)), file, _stem(file), options)


def read_one_or_many(source: str, goal: str | None, options: LoadOptions) -> Reading | Pack:
    """What a command's words refer to. It is a pack only if it cannot be one puzzle."""
    path, key = file_and_key(source)
    if goal is not None or key is not None:
        return read_arguments(source, goal, options)
    if _is_a_folder_of_puzzles(source) or (path != source and not is_file(f"{source}Initial")):
        return load_pack(source, **options)
    # A pipe can be read only once.
    is_pipe = is_file(source) and (source == STANDARD_INPUT or not os.path.isfile(source))
    held = read_source(source, options["encoding"]) if is_pipe else None
    try:
        reading = _read_held(held, options) if held else read_arguments(source, None, options)
    except FormatError as error:
        if not (is_file(source) and holds_several(error)):
            raise
    else:
        if not (is_file(source) and reading.goal is None and holds_several(reading.no_goal)):
            return reading
    if held is None:
        return load_pack(source, **options)
    items = items_in(lines_in_data(held.name, held.legacy or held.text, None), os.curdir, options)
    return _pack(items, held.name, None, options)


def notes_on(pack: Pack) -> list[Text]:
    """Each note once, with its levels unless it is about them all."""
    levels: dict[Text, list[int]] = {}
    for number, puzzle in enumerate(pack, 1):
        for note in puzzle._notes:
            levels.setdefault(note, []).append(number)
    notes: list[Text] = []
    for note, numbers in list(levels.items())[:_MOST_NOTES]:
        which = f"Level{'s' * (len(numbers) > 1)} {listed(map(str, numbers), _MOST_LEVELS_LISTED)}"
        notes.append(note if len(numbers) == len(pack) else Within(f"{which}: ", note))
    if more := len(levels) - len(notes):
        notes.append(f"Left out {more:,} more; one level, picked with #, comes with all its notes.")
    return notes


def _is_a_folder_of_puzzles(word: str) -> bool:
    """As for one puzzle, a generated pair or a bundled puzzle comes before a folder."""
    return is_folder(word) and not is_file(f"{word}Initial") and not library.find(word)


def _read_held(held: Source, options: LoadOptions) -> Reading:
    reading = read_one(held, None, options)
    name = None if held.path == STANDARD_INPUT else os.path.basename(held.name)
    return reading._replace(name=reading.name or name)


def _self_contained(item: Item) -> Item:
    if item.names_files:
        raise FormatError(item.file, item.line, _INDEX)
    return item


def _named_after(path: str) -> str | None:
    if is_folder(path):
        return _as_text(os.path.basename(os.path.abspath(path)))
    return _stem(path) if path != STANDARD_INPUT and os.path.isfile(path) else None


def _stem(file: str) -> str | None:
    return None if file == TEXT else _as_text(os.path.splitext(os.path.basename(file))[0])


def _as_text(name: str) -> str | None:
    """A file's name need not be Unicode."""
    return name.encode(errors="replace").decode() or None


def _pack(items: Iterable[Item | None], file: str, name: str | None, options: LoadOptions) -> Pack:
    levels, pieces = [], 0
    # All are listed before any is read, so that too many are refused at once.
    for item in list(_within_limits(filter(None, items), file)):
        budget.check()
        levels.append(_level(item, options))
        if (pieces := pieces + len(levels[-1].puzzle.start.pieces)) > MAX_PIECES:
            raise _too_large(file, f"{MAX_PIECES:,} pieces in all")
    if not levels:
        raise FormatError(file, None, _NO_PUZZLES)
    return Pack(levels, name=name)


def _within_limits(items: Iterable[Item], file: str) -> Iterator[Item]:
    size = 0
    for count, item in enumerate(items, 1):
        if count > MAX_LEVELS:
            raise _too_large(file, f"{MAX_LEVELS:,} levels")
        if (size := size + len(item.text)) > MAX_CHARACTERS:
            raise _too_large(file, f"{MAX_CHARACTERS >> 20} MiB of text")
        yield item


def _too_large(file: str, limit: str) -> FormatError:
    advice = AboutFiles(f"split it, or pick one puzzle, as {file}#1", "split it")
    return FormatError(file, None, Within(f"a pack holds at most {limit}; ", advice))


def _level(item: Item, options: LoadOptions) -> Level:
    try:
        name, data, read = item.label(options)
        puzzle = puzzle_in(item, read, options)
    except InvalidPuzzle as error:
        raise error_in(item, error) from None
    # A batch calls a line of the Rush Hour database by its board, which is no name for a level.
    if name and name != puzzle.name and (item.names_files or not is_record(item.text, name)):
        puzzle = puzzle._named(name)
    return Level(puzzle) if any(map(options.get, _RULES)) else _with_figures(puzzle, data)


def _with_figures(puzzle: Puzzle, data: dict[str, Any]) -> Level:
    metric, length = stated.length(data, puzzle)
    positions = stated.count(data, "positions") or stated.count(data, "states")
    return Level(puzzle, metric, length, positions, stated.count(data, "shortest_solutions"))
