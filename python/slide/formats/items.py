"""One puzzle's share of a file of many, unread, and the lines from which such items are made."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Generator, Iterator
from typing import NamedTuple

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats.format import Line, Reading
from slide.formats.indexes import Index
from slide.formats.lines import label
from slide.formats.options import LoadOptions
from slide.formats.reading import read
from slide.formats.source import (
    MAX_PUZZLE_BYTES,
    NOT_TEXT,
    STANDARD_INPUT,
    Source,
    has_surrogates,
    name_of,
    reading_file,
    require_text,
    text_source,
    undecodable,
)
from slide.formats.unwrap.decoding import encoding_of
from slide.model.tiles import TileOrder


class Files(NamedTuple):
    """A folder's puzzle. With `expects_goal`, one file will do only if it shows the goal."""

    board: str
    goal: str | None
    expects_goal: bool


class Item(NamedTuple):
    """A line, an index's row, a part of several lines, or a folder's puzzle.

    Bytes that did not decode are escaped. For a folder's puzzle, `line` is its number.
    """

    file: str
    line: int
    text: str = ""
    table: Index | None = None
    is_part: bool = False
    name: str | None = None
    # Why there is no text.
    fault: str | None = None
    # As in `Source`.
    tile_order: TileOrder | None = None
    pair: Files | None = None

    @property
    def names_files(self) -> bool:
        """Is the puzzle in other files than its own text?"""
        return bool(self.table or self.pair)

    @property
    def where(self) -> str:
        """What messages about its own text call it."""
        return self.file if self.pair else f"{self.file}, line {self.line}"

    def label(self, options: LoadOptions) -> Line:
        """Its name and other data, and how to read it unless it names files."""
        if self.pair:
            return Line(self.name, {})
        if not self.is_part:
            self._require_text(options)
            line = self.table.label(self.text) if self.table else label(self.text)
            return line._replace(read=self._read) if self.tile_order else line
        is_object = self.name is None and self.text.startswith("{")
        name, others, _ = label(self.text) if is_object else Line(self.name, {})
        return Line(name, others, self._read)

    def refusal(self, error: InvalidPuzzle) -> FormatError:
        """For a fault of the puzzle as a whole."""
        return FormatError(self.file, None if self.pair else self.line, error._text or str(error))

    def files(self) -> tuple[str, str | None]:
        """The board's file and the goal's, if it names files."""
        if self.pair:
            if self.fault:
                raise FormatError(self.file, None, self.fault)
            return self.pair.board, self.pair.goal
        assert self.table is not None
        try:
            return self.table.files(self.text)
        except InvalidPuzzle as error:
            raise FormatError(self.file, self.line, str(error)) from None

    def source(self, options: LoadOptions) -> Source:
        """The text, as a file of its own."""
        self._require_text(options)
        if has_surrogates(self.text):
            return text_source(self.where, self.text.encode(errors="surrogateescape"))
        return text_source(self.where, self.text)._replace(tile_order=self.tile_order)

    def placed(self, error: FormatError) -> FormatError:
        """An error in the item's own text, moved to its place in the file."""
        line = self.line + (error.line or 1) - 1 if self.is_part else self.line
        return FormatError(self.file, line, error._cause(), error.excerpt)

    def _read(self, options: LoadOptions) -> Reading:
        return read(self.source(options), None, options)

    def _require_text(self, options: LoadOptions) -> None:
        encoding = options["encoding"]
        if self.fault:
            raise FormatError(self.where, None, self.fault)
        # A part is long enough to guess its encoding from.
        if has_surrogates(self.text) and (encoding or not self.is_part):
            raise FormatError(self.where, None, undecodable("line", encoding or "utf-8"))


def reading_of(item: Item, options: LoadOptions) -> Reading | None:
    try:
        read = item.label(options).read
        return read and read(options)
    except InvalidPuzzle:
        return None


def lines_in_file(path: str, encoding: str | None) -> Generator[Item, None, None]:
    """Opens the file at once, so that a missing one fails before any work starts."""
    name = name_of(path)
    with reading_file(name):
        stream = _standard_input() if path == STANDARD_INPUT else open(path, "rb")  # noqa: SIM115
    return _lines(name, stream, None if library.pack_in(path) else encoding)


def lines_in_data(name: str, data: str | bytes, encoding: str | None) -> Iterator[Item]:
    """The lines of a string, or of the bytes of a file."""
    if isinstance(data, str):
        require_text(name, data)
        data, encoding = data.encode(), "utf-8"
    return _lines(name, io.BufferedReader(io.BytesIO(data)), encoding)


def lines_in(source: Source) -> Iterator[Item]:
    """Those that are not blank."""
    number, at = 1, 0
    for line in re.finditer(r"(?m)^[^\S\n]*\S.*", source.text):
        number, at = number + source.text.count("\n", at, line.start()), line.start()
        yield Item(source.name, number, line[0])


def _standard_input() -> io.BufferedReader:
    try:
        # Python cannot exit while another thread waits on its own `sys.stdin`.
        return open(sys.stdin.fileno(), "rb", closefd=False)
    except io.UnsupportedOperation:
        return io.BufferedReader(io.BytesIO(sys.stdin.read().encode()))


def _lines(name: str, stream: io.BufferedReader, given: str | None) -> Generator[Item, None, None]:
    """No legacy encoding is guessed: a stream's first lines say nothing of those to come."""
    too_long = f"the line is longer than the limit of {MAX_PUZZLE_BYTES >> 20} MiB"
    with stream, reading_file(name):
        head = stream.peek()
        encoding = encoding_of(head, given)
        wide = encoding.startswith(("utf-16", "utf-32"))
        if b"\0" * 8 in head or (b"\0" in head.partition(b"\n")[0] and not wide):
            raise FormatError(name, None, NOT_TEXT)
        text = io.TextIOWrapper(stream, encoding, "replace" if wide else "surrogateescape")
        try:
            number = 0
            while line := text.readline(MAX_PUZZLE_BYTES + 1):
                number += 1
                if len(line) <= MAX_PUZZLE_BYTES:
                    # Bound again, or a long line would be held twice.
                    line = line.removesuffix("\n").removeprefix("\ufeff")
                    yield Item(name, number, line)
                    continue
                yield Item(name, number, fault=too_long)
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_PUZZLE_BYTES)
        except UnicodeError:
            raise FormatError(name, None, undecodable("file", encoding)) from None
