"""From a file as it was saved to plain text, within its size limit."""

from __future__ import annotations

import codecs
import contextlib
import errno
import os
import re
import sys
from collections.abc import Generator, Iterator
from io import BytesIO
from typing import BinaryIO, NamedTuple

from slide import library
from slide.errors import FormatError
from slide.formats.advice import Advice
from slide.formats.unwrap.decoding import encoding_of, tidied
from slide.formats.unwrap.scanning import line_of
from slide.messages import Text
from slide.model.tiles import TileOrder
from slide.support import budget
from slide.support.files import StrPath
from slide.support.text import excerpt

STANDARD_INPUT = "-"
# What messages call a text that is no file.
TEXT = "<text>"
_MIB = 2**20
_CHUNK = 2**16
MAX_PUZZLE_BYTES = 16 * _MIB

NOT_TEXT = "this is not a text file; save it as plain text or CSV"


class MissingFile(FormatError, FileNotFoundError):
    """Caught both as bad input and in the way usual for a file that is not there."""

    errno = errno.ENOENT

    def __reduce__(self) -> tuple[object, ...]:
        # Dask installs its own way to pickle errors, which cannot rebuild one with two such bases.
        return type(self), (self.file, self.line, self.cause, self.excerpt)


class TooLarge(FormatError):
    pass


class Source(NamedTuple):
    """A file's name for messages, and its text, in which every line end is a line feed."""

    name: str
    text: str
    # The file's bytes if they are not Unicode, so that `text` is only a first guess.
    legacy: bytes | None = None
    # How the user named the file, if it is one.
    path: str | None = None
    # The goal that the other lines of its file suggest, if it is one line of tiles among many.
    tile_order: TileOrder | None = None

    def decoded(self, encoding: str) -> Source:
        """The text under another guess, if it was a guess and the encoding fits."""
        with contextlib.suppress(UnicodeError):
            if self.legacy:
                return Source(self.name, tidied(self.legacy.decode(encoding)))
        return self

    def line(self, number: int) -> str:
        return line_of(self.text, number)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def error(
        self, line: int | None, cause: Text, span: tuple[int, int] | None = None
    ) -> FormatError:
        """An error that shows the line, with a mark under `span` or under all of it."""
        shown = None if line is None else excerpt(self.line(line), span)
        return FormatError(self.name, line, cause, shown)


def moved_down(error: FormatError, lines: int) -> FormatError:
    """An error in a text that follows so many lines of its file."""
    return FormatError(error.file, error.line and error.line + lines, error._cause(), error.excerpt)


def read_source(path: StrPath, encoding: str | None = None) -> Source:
    """Read a file, or standard input if `path` is the string "-"."""
    name, data = name_of(path), bytearray()
    for chunk in read_chunks(path, MAX_PUZZLE_BYTES):
        data += chunk
    return _decode(name, data, encoding)._replace(path=os.fsdecode(path))


def name_of(path: StrPath) -> str:
    if path == STANDARD_INPUT:
        return "standard input"
    return library.pack_in(os.fsdecode(path)) or os.fsdecode(path)


def is_file(path: StrPath) -> bool:
    # Not isfile(): pipes count.
    return path == STANDARD_INPUT or (os.path.exists(path) and not os.path.isdir(path))


def is_folder(path: str) -> bool:
    return path != STANDARD_INPUT and os.path.isdir(path)


def folder_of(path: str) -> str:
    """Where the paths in a file start from. A pipe has no folder of its own."""
    return (os.path.isfile(path) and os.path.dirname(path)) or os.curdir


@contextlib.contextmanager
def reading_file(name: str) -> Iterator[None]:
    """Turns the system's errors into ones that name the file."""
    try:
        yield
    except FileNotFoundError:
        raise MissingFile(name, None, "there is no such file") from None
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(name) else error.strerror or error
        raise FormatError(name, None, f"the file cannot be read: {cause}") from error


def text_source(name: str, text: str | bytes, encoding: str | None = None) -> Source:
    """A string, or the bytes of a file, under the same rules as a file."""
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"expected a string or bytes, not {type(text).__name__}; see slide.load()")
    if len(text) > MAX_PUZZLE_BYTES:
        raise _too_large(name, MAX_PUZZLE_BYTES)
    return _plain(name, text) if isinstance(text, str) else _decode(name, text, encoding)


def read_chunks(path: StrPath, limit: int) -> Generator[bytes, None, None]:
    """The bytes of a file or of standard input, which may be `limit` at most."""
    name, size = name_of(path), 0
    with reading_file(name), _opened(path, limit) as stream:
        waiting = budget.uncounted if stream.isatty() else contextlib.nullcontext
        while True:
            with waiting():
                chunk = stream.read(_CHUNK) or b""
            if (size := size + len(chunk)) > limit:
                raise _too_large(name, limit)
            if b"\0" * 8 in chunk:  # No encoding has that many in a row.
                raise FormatError(name, None, NOT_TEXT)
            yield chunk
            # A person would have to end the input twice.
            if not chunk or (len(chunk) < _CHUNK and stream.isatty()):
                return


@contextlib.contextmanager
def _opened(path: StrPath, limit: int) -> Iterator[BinaryIO]:
    name = name_of(path)
    if "\0" in name:
        raise FileNotFoundError(name)
    if path != STANDARD_INPUT:
        with open(name, "rb") as stream:
            if os.fstat(stream.fileno()).st_size > limit:
                raise _too_large(name, limit)
            yield stream
    elif sys.stdin is None:
        raise FormatError(name, None, "it is closed")
    elif hasattr(sys.stdin, "buffer"):
        yield sys.stdin.buffer
    else:
        yield BytesIO(sys.stdin.read(limit + 1).encode(errors="replace"))


def _too_large(name: str, limit: int) -> FormatError:
    return TooLarge(name, None, f"the file is larger than the limit of {limit // _MIB} MiB")


def has_surrogates(text: str) -> bool:
    return not text.isascii() and re.search("[\ud800-\udfff]", text) is not None


def undecodable(what: str, encoding: str) -> Advice:
    return Advice(
        f"the {what} is not {encoding.upper()}", "; name its encoding with {}", "encoding"
    )


def _decode(name: str, data: bytes | bytearray, given: str | None) -> Source:
    encoding = encoding_of(data, given)
    try:
        return _plain(name, data.decode(encoding))
    except UnicodeError as error:
        if given is not None:
            before = data[: getattr(error, "start", 0)].decode(encoding, "ignore")
            line = tidied(before).count("\n") + 1
            raise FormatError(name, line, undecodable("file", encoding)) from None
        if encoding != "utf-8":
            raise FormatError(name, None, NOT_TEXT) from None
    legacy = bytes(data.removeprefix(codecs.BOM_UTF8))
    return _plain(name, legacy.decode("cp1252", "replace"))._replace(legacy=legacy)


def require_text(name: str, text: str) -> None:
    if has_surrogates(text):
        raise FormatError(name, None, "the text holds half of a surrogate pair")
    if "\0" in text:
        raise FormatError(name, None, NOT_TEXT)


def _plain(name: str, text: str) -> Source:
    require_text(name, text)
    return Source(name, tidied(text))
