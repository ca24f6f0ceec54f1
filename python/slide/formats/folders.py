"""The puzzles in a folder: the rows of its indexes, then its pairs and its whole puzzles."""

import hashlib
import os
import re
from collections import Counter, deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.items import Files, Item, lines_in_file
from slide.formats.options import LoadOptions
from slide.formats.pairing import Case, cases_among
from slide.formats.rows import by_line
from slide.formats.source import MAX_PUZZLE_BYTES
from slide.support import budget

_HIDDEN = (".", "__pycache__", "__MACOSX")
# Backups; then documents, pictures, programs, archives, logs and answers.
_OTHER_FILE = re.compile(
    r"(?is)#.*#|~\$.*|.*~|Thumbs\.db|.+\.(?:bak|orig|swp|tmp|lock|resume"
    r"|md|rst|tex|pdf|html?|docx?|xlsx?|ods|odt|png|svg|gif|jpe?g"
    r"|pyc?|ipynb|java|class|jar|c|cc|cpp|h|hpp|o|rs|go|js|sh|bat|exe|ini|toml|ya?ml"
    r"|zip|tar|t?gz|xz|bz2|log|err|out|sol)"
)
_DOCUMENT = re.compile(r"(?i)(?:read_?me|licen[cs]e|copying|changelog|notes|makefile)(?:\.\w+)*")
# How the output of `slide batch` opens, and the heading of the marks that `slide grade` writes.
_RESULTS = b'{"digest": "'
_MARKS = re.compile(rb"(?=.*\bsolver\b)(?=.*\boutcome\b)(?:\xef\xbb\xbf)?[\w\",;\t ]+\r?(?:\n|$)")
_HEAD_BYTES = 1 << 14
_NO_PUZZLES = "the folder holds no puzzles"


def items_in_folder(folder: str, options: LoadOptions) -> Generator[Item, None, None]:
    """Lists the folder at once, so that files which the run itself adds play no part."""
    faults: dict[str, str] = {}
    paths, optional, rows = [], set(), []
    for path in sorted(_paths_in(folder, faults), key=_natural):
        budget.check()
        file = os.path.join(folder, path)
        head = None if path in faults else _head(file)
        if head and (_RESULTS.startswith(head[: len(_RESULTS)]) or _MARKS.match(head)):
            continue
        if head and (index := _rows_of_index(file, head, options)):
            rows += index
            continue
        paths.append(path)
        # A shell makes the file for a run's output before the run starts.
        if head == b"" or _DOCUMENT.fullmatch(os.path.basename(path)):
            optional.add(path)

    cases = cases_among(paths, optional)
    if indexed := {os.path.realpath(file) for row in rows for file in _files_named(row)}:
        cases = [
            case
            for case in cases
            if not indexed.issuperset(map(os.path.realpath, _files(folder, case)))
        ]
    if not (rows or cases):
        raise FormatError(folder, None, _NO_PUZZLES)
    return _items(folder, rows, cases, faults)


def with_contents(item: Item) -> Item:
    """The item with a hash of its files in its text, so that no run resumes on other boards."""
    if item.pair is None or item.fault:
        return item
    text = item.text
    for file in filter(None, (item.pair.board, item.pair.goal)):
        # Reading the puzzle reports a file that cannot be read.
        with suppress(OSError), open(file, "rb") as stream:
            text += "\n" + hashlib.blake2b(stream.read(MAX_PUZZLE_BYTES), digest_size=8).hexdigest()
    return item._replace(text=text)


def _items(
    folder: str, rows: list[Item], cases: list[Case], faults: dict[str, str]
) -> Generator[Item, None, None]:
    yield from rows
    uses = Counter(case.name for case in cases)
    cases.sort(key=lambda case: (_natural(case.name), case.board))
    for number, case in enumerate(cases, len(rows) + 1):
        name = case.name if case.name and uses[case.name] == 1 else case.board
        board, *goal = _files(folder, case)
        broken = next((path for path in (case.board, case.goal) if path in faults), None)
        yield Item(
            board if broken is None else os.path.join(folder, broken),
            number,
            "\n".join([name, case.board, case.goal or ""]),
            # A file's name need not be Unicode.
            name=os.fsencode(name).decode(errors="replace"),
            fault=case.fault if broken is None else faults[broken],
            pair=Files(board, goal[0] if goal else None, case.expects_goal),
        )


def _files(folder: str, case: Case) -> list[str]:
    return [os.path.join(folder, path) for path in (case.board, case.goal) if path is not None]


def _paths_in(folder: str, faults: dict[str, str]) -> Iterator[str]:
    """The files below it. Those that must not be opened also go in `faults`, with the cause."""
    # Links wait, so that a folder is listed under its own name. None may lead up, or to one again.
    waiting, seen = deque([""]), set(Path(folder).resolve().parents)
    while waiting:
        budget.check()
        within = waiting.popleft()
        if (real := Path(folder, within).resolve()) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(real) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            cause = f"the folder cannot be read: {error.strerror}"
            if not within:
                raise FormatError(folder, None, cause) from None
            faults[within.rstrip("/")] = cause
            yield within.rstrip("/")
            continue
        for entry in entries:
            path = within + entry.name
            if entry.name.startswith(_HIDDEN):
                continue
            if os.path.isdir(entry):
                (waiting.append if entry.is_symlink() else waiting.appendleft)(f"{path}/")
            elif not _OTHER_FILE.fullmatch(entry.name):
                if not os.path.exists(entry):
                    faults[path] = "it is a link that leads to no file"
                elif not os.path.isfile(entry):
                    faults[path] = "it is a pipe or a device, which is not read in a folder"
                yield path


def _head(file: str) -> bytes | None:
    with suppress(OSError), open(file, "rb", buffering=0) as stream:
        return stream.read(_HEAD_BYTES)
    return None


def _rows_of_index(file: str, head: bytes, options: LoadOptions) -> list[Item]:
    """Empty if it is no index. Zeros are those of UTF-16."""
    if b"goal" not in head.replace(b"\0", b"").lower():
        return []
    with suppress(FormatError), closing(lines_in_file(file, options["encoding"])) as lines:
        rows = filter(None, by_line(lines, os.path.dirname(file)))
        if (first := next(rows, None)) and first.table:
            return [first, *rows]
    return []


def _files_named(row: Item) -> Iterator[str]:
    with suppress(InvalidPuzzle):
        for file in filter(None, row.files()):
            if "\0" not in file:
                yield from (file, file.rpartition("#")[0], f"{file}Initial", f"{file}Final")


def _natural(path: str) -> tuple[list[list[str | int]], str]:
    """So that 2 comes before 10, and a folder's files stay together."""
    names = (re.split(r"([0-9]+)", name) for name in path.casefold().split("/"))
    return [[int(it) if at % 2 else it for at, it in enumerate(name)] for name in names], path
