"""One puzzle of a folder or a file of many, as `FILE#3` or `FILE#name`."""

import re
from collections.abc import Iterable
from contextlib import closing

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats.arguments import LONGEST_PATH
from slide.formats.items import Item, lines_in_file
from slide.formats.many import items_in
from slide.formats.options import LoadOptions
from slide.formats.source import STANDARD_INPUT, MissingFile, folder_of, is_file, is_folder, name_of
from slide.support.files import StrPath
from slide.support.text import counted, shortened

_NAMES_COMPARED = 2000


def file_and_key(word: str) -> tuple[str, str | None]:
    """Both may hold `#`, and the file with the longest name comes first.

    Failing any file or folder, the name of a bundled pack gives that pack's file.
    """
    ends = (found.start() for found in re.finditer("#", word[:LONGEST_PATH]))
    end = next((end for end in reversed([*ends, len(word)]) if _is_source(word, end)), None)
    if end is not None:
        return word[:end], word[end + 1 :] if end < len(word) else None
    name, mark, key = word.partition("#")
    pack = library.find_pack(name[:LONGEST_PATH])
    return (pack, key if mark else None) if pack else (word, None)


def _is_source(word: str, end: int) -> bool:
    path, key = word[:end], word[end + 1 :]
    if not is_folder(path):
        return is_file(path)
    # A board that is typed as an argument may open with empty cells and a wall, as `..#A/....`.
    return bool(path.strip("./")) or re.fullmatch(r"[\w+-]+", key) is not None


def require_many(path: str) -> None:
    """For a path from `file_and_key` that is not there, names the pack that may have been meant."""
    name, mark, key = path.partition("#")
    if not (is_file(path) or is_folder(path)) and (pack := library.nearest_pack(name)):
        cause = f"there is no such file or bundled pack; did you mean {pack}{mark}{shortened(key)}?"
        raise MissingFile(shortened(path, 1000), None, cause)


def is_standard_input(word: StrPath | None) -> bool:
    return isinstance(word, str) and file_and_key(word)[0] == STANDARD_INPUT


def pick(path: str, key: str, options: LoadOptions) -> Item:
    """A number is a place, counted from 1. Only if there is no such place is it a name."""
    if is_folder(path):
        from slide.formats.folders import items_in_folder

        return _find(items_in_folder(path, options), key, path, options)
    with closing(lines_in_file(path, options["encoding"])) as lines:
        items = filter(None, items_in(lines, folder_of(path), options))
        return _find(items, key, name_of(path), options)


def name_in(item: Item, options: LoadOptions) -> str | None:
    try:
        return item.label(options).name
    except InvalidPuzzle:
        return None


def _find(items: Iterable[Item], key: str, file: str, options: LoadOptions) -> Item:
    named: list[tuple[int, Item]] = []
    others: list[str] = []
    count = 0
    for count, item in enumerate(items, 1):
        if key == str(count):
            return item
        if key.isdecimal() and key not in item.text:  # Far quicker than finding its name.
            continue
        name = name_in(item, options)
        if name == key and len(named) < 2:
            named.append((count, item))
        elif name and len(others) < _NAMES_COMPARED:
            others.append(name)
    if len(named) == 1:
        return named[0][1]
    if named:
        (first, _), (second, item) = named
        cause = f"puzzles {first} and {second} are both called {shortened(key)!r}; pick by number"
        raise FormatError(file, None if is_folder(file) else item.line, cause)
    asked = shortened(key) if key.isdecimal() else f"called {shortened(key)!r}"
    what = "folder" if is_folder(file) else "pack" if file in library.packs() else "file"
    held = f"the {what} holds {counted(count, 'puzzle')}, numbered from 1"
    raise FormatError(file, None, f"there is no puzzle {asked}; {_nearest(key, others) or held}")


def _nearest(key: str, names: list[str]) -> str | None:
    from difflib import get_close_matches

    known = {shortened(name, 60).casefold(): name for name in reversed(names)}
    wanted = shortened(key, 60).casefold()
    begun = [name for name in reversed(known) if len(wanted) > 2 and name.startswith(wanted)]
    similar = [] if key.isdecimal() else begun or get_close_matches(wanted, known, n=1)
    return f"did you mean {shortened(known[similar[0]], 200)!r}?" if similar else None
