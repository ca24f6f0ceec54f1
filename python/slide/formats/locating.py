"""What a user's word refers to: a file, a bundled puzzle, one of many puzzles, or itself."""

import os
from typing import NamedTuple, TypeAlias

from slide import library
from slide.errors import FormatError
from slide.formats.arguments import is_clearly_a_puzzle, with_line_breaks
from slide.formats.items import Files, Item
from slide.formats.options import LoadOptions
from slide.formats.picking import file_and_key, name_in, pick
from slide.formats.several import Several
from slide.formats.source import STANDARD_INPUT, MissingFile, Source, is_file, text_source
from slide.support.files import StrPath
from slide.support.text import shortened

Place: TypeAlias = StrPath | Item | Source


class Found(NamedTuple):
    """Where a board is, and its goal if the word implies one."""

    board: Place
    goal: Place | None = None
    name: str | None = None
    is_bundled: bool = False
    notes: tuple[str, ...] = ()
    # The word might be a puzzle's text, but is more likely a mistyped path.
    is_doubtful: bool = False
    # Only their names tell what the files are, as in a folder.
    pair: Files | None = None


def locate(
    source: StrPath,
    options: LoadOptions,
    *,
    is_goal: bool = False,
    may_be_text: bool = False,
    in_index: bool = False,
) -> Found:
    word = os.fsdecode(source)
    name = None if source == STANDARD_INPUT else os.path.basename(word)
    if is_file(source):
        return Found(source, name=name)
    if not is_goal and is_file(word + "Initial"):
        return Found(word + "Initial", word + "Final", name)
    if bundled := library.find(word):
        goal = bundled + ".goal" if is_file(bundled + ".goal") else None
        return Found(bundled, goal, os.path.basename(bundled), is_bundled=True)
    if os.path.isdir(word):
        raise FormatError(word, None, f"it is a folder; pick one of its puzzles, as {word}#1")
    path, key = file_and_key(word)
    pack = library.pack_in(path)
    if key is not None:
        base = pack or os.path.basename(os.path.normpath(path))
        name = None if path == STANDARD_INPUT else f"{base}#{key}"
        found = _picked(path, key, options, in_index)._replace(name=name)
        return found._replace(is_bundled=True) if pack else found
    if pack:
        count = library.pack_entry(pack).levels
        raise FormatError(pack, None, Several(count, pack, "pack"))
    if not may_be_text:
        raise missing(word)
    typed = with_line_breaks(word)
    text = text_source(f"the {'goal' if is_goal else 'puzzle'} argument", os.fsencode(typed))
    return Found(text, is_doubtful=not is_clearly_a_puzzle(typed))


def missing(word: str) -> MissingFile:
    name, mark, key = word.partition("#")
    pack = library.nearest_pack(name)
    similar = f"{pack}#{shortened(key)}" if pack and mark else library.nearest(word, or_pack=True)
    hint = f"; did you mean {similar}?" if similar else ""
    return MissingFile(
        shortened(word, 1000), None, f"there is no such file or bundled puzzle{hint}"
    )


def in_folder(item: Item) -> Found:
    return Found(*item.files(), name=item.name, pair=item.pair)


def _picked(path: str, key: str, options: LoadOptions, in_index: bool) -> Found:
    item = pick(path, key, options)
    name = name_in(item, options) or key
    notes: tuple[str, ...] = ()
    if name != key and name.isdecimal() and len(name) < 10:
        notes = (
            f"Took #{key} for a place in the file, not for a name; the puzzle is called {name}.",
        )
    if item.pair:
        return in_folder(item)._replace(notes=notes)
    if item.table is None:
        return Found(item, notes=notes)
    if in_index:
        raise FormatError(item.file, item.line, "an index's row cannot name the row of an index")
    board, goal = item.files()
    found = locate(board, options, in_index=True)._replace(notes=notes)
    if goal is None:
        return found
    return found._replace(goal=locate(goal, options, is_goal=True, in_index=True).board)
