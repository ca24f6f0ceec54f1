"""A solution's file as text, a part at a time: it may hold hundreds of megabytes."""

import codecs
import contextlib
import re
from collections.abc import Generator, Iterator
from itertools import chain
from typing import NamedTuple

from slide.errors import FormatError
from slide.formats.source import (
    MAX_PUZZLE_BYTES,
    NOT_TEXT,
    name_of,
    read_chunks,
    require_text,
    text_source,
)
from slide.formats.unwrap.decoding import encoding_of, with_line_feeds
from slide.formats.unwrap.scanning import in_parts
from slide.support.files import StrPath

MAX_SOLUTION_BYTES = 2**30
_CHUNK = 2**16


class Printed(NamedTuple):
    """An answer that is in no file, and what messages call it."""

    name: str
    data: bytes | str


def text_in_parts(given: StrPath | Printed) -> Generator[str, None, None]:
    """The text of a file, or of standard input, with line feeds. A part may end anywhere."""
    if isinstance(given, Printed):
        name, source = given.name, _chunks_of(given)
    else:
        name, source = name_of(given), read_chunks(given, MAX_SOLUTION_BYTES)
    with contextlib.closing(source) as chunks:
        head = next(chunks)
        encoding = encoding_of(head, None)
        # A fence comes off only if it is closed, and what is pasted is not long.
        if re.match(r"[\s\ufeff]*```", head.decode(encoding, "replace")):
            whole = bytearray(head)
            while len(whole) <= MAX_PUZZLE_BYTES and (chunk := next(chunks, b"")):
                whole += chunk
            yield from in_parts(text_source(name, bytes(whole)).text)
            return
        held = ""
        for part in _decoded(name, chain([head], chunks), encoding):
            require_text(name, text := held + part)
            # A line end may be \r\n or \r\r\n, and must be tidied in one piece.
            # DOS's end-of-file mark waits too, since it may be dropped only at the very end.
            cut = max(len(text.rstrip("\r\x1a")), len(text) - 3)
            held = text[cut:]
            yield with_line_feeds(text[:cut])
        yield with_line_feeds(held)


def _chunks_of(given: Printed) -> Generator[bytes, None, None]:
    name, data = given
    if isinstance(data, str):
        require_text(name, data)
        data = data.encode()
    yield from (data[at : at + _CHUNK] for at in range(0, len(data) + 1, _CHUNK))


def _decoded(name: str, chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    """As with a puzzle's file, what turns out not to be UTF-8 is taken for Windows-1252."""
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chain(chunks, [b""]):
        pending = decoder.getstate()[0]
        try:
            text = decoder.decode(chunk, not chunk)
        except UnicodeError:
            if encoding != "utf-8":
                raise FormatError(name, None, NOT_TEXT) from None
            decoder = codecs.getincrementaldecoder("cp1252")("replace")
            text = decoder.decode((pending + chunk).removeprefix(codecs.BOM_UTF8))
        yield text
