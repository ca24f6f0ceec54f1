"""Amounts of memory, as people write them."""

import re

from slide.support.text import shortened

_SIZE = r"(?ia)\s*(\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})\s*(?:([kmgt])i?)?b?\s*"
_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def parse_size(text: str) -> int:
    """The bytes in a size such as "512M", "2G" or "1.5GiB". Every unit is a power of 1024."""
    match = re.fullmatch(_SIZE, text)
    if match is None:
        raise ValueError(f"{shortened(text)!r} is not a size; write it like 512M, 2G or 1.5GiB")
    number, unit = match.groups("")
    size = int(float(number) * _UNITS[unit.lower()])
    if size < 1:
        raise ValueError(f"a size must be at least one byte, not {text!r}")
    return size


def size_in_words(size: int) -> str:
    for shift, unit in (30, "GiB"), (20, "MiB"), (10, "KiB"):
        if size >> shift:
            return f"{size / 2**shift:.1f} {unit}"
    return "1 byte" if size == 1 else f"{size} bytes"
