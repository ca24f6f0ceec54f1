"""Going through a text of megabytes without an object for each of its lines, or a long pause."""

import re
from collections.abc import Iterator
from itertools import chain

_PART = 2**16


def in_parts(text: str) -> Iterator[str]:
    return (text[at : at + _PART] for at in range(0, len(text), _PART))


def in_blocks(text: str) -> Iterator[str]:
    """Whole lines, which joined by line feeds are the text."""
    at = 0
    while (end := text.find("\n", at + _PART)) >= 0:
        yield text[at:end]
        at = end + 1
    yield text[at:]


def lines_of(text: str) -> Iterator[str]:
    return chain.from_iterable(block.split("\n") for block in in_blocks(text))


def line_of(text: str, number: int) -> str:
    """Lines count from 1."""
    for block in in_blocks(text):
        if number <= (count := block.count("\n") + 1):
            return block.split("\n")[number - 1]
        number -= count
    raise IndexError(number)


def replaced_in_lines(pattern: str, replacement: str, text: str) -> str:
    """As `re.sub`, for a pattern that matches within a line."""
    return "\n".join(re.sub(pattern, replacement, block) for block in in_blocks(text))
