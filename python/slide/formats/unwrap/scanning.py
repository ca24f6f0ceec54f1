"""Going through a text of megabytes without an object for each of its lines, or a long pause."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain

_PART = 2**16


def in_parts(text: str, start: int = 0) -> Iterator[str]:
    return (text[at : at + _PART] for at in range(start, len(text), _PART))


def in_blocks(text: str) -> Iterator[str]:
    """Whole lines, which joined by line feeds are the text."""
    return (text[start:end] for start, end in _spans_of_blocks(text))


def _spans_of_blocks(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    while (end := text.find("\n", at + _PART)) >= 0:
        yield at, end
        at = end + 1
    yield at, len(text)


def lines_of(text: str) -> Iterator[str]:
    return chain.from_iterable(block.split("\n") for block in in_blocks(text))


def line_of(text: str, number: int) -> str:
    """Lines count from 1."""
    for block in in_blocks(text):
        if number <= (count := block.count("\n") + 1):
            return block.split("\n")[number - 1]
        number -= count
    raise IndexError(number)


def replaced(text: str, replacements: Mapping[str, str]) -> str:
    """As `str.translate`, but far quicker, for a few characters beyond ASCII."""
    if not text.isascii():
        for old, new in replacements.items():
            text = text.replace(old, new) if old in text else text
    return text


def matches_in_lines(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """As `re.finditer`, for a pattern that matches within a line."""
    find = re.compile(pattern).finditer
    for start, end in _spans_of_blocks(text):
        yield from find(text, start, end)


def replaced_in_lines(pattern: str, replacement: str, text: str) -> str:
    """As `re.sub`, for a pattern that matches within a line."""
    return "\n".join(re.sub(pattern, replacement, block) for block in in_blocks(text))
