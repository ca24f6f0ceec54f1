"""What a line of a file of many holds, unless it is an index's row."""

from __future__ import annotations

from typing import Any

from slide.errors import InvalidPuzzle
from slide.formats import registry
from slide.formats.arguments import has_rows
from slide.formats.format import Line
from slide.formats.puzzles import json
from slide.formats.reading import read
from slide.formats.source import TEXT, text_source
from slide.support.text import shortened


def label(item: str | dict[str, Any]) -> Line:
    """What a line of text or a decoded object holds, ready to be read."""
    if not isinstance(item, str):
        return json.label_object(item)
    text = item if "\n" in item else item.strip()
    line = Line(None, {}) if has_rows(text) else registry.detect_line(item)
    if line is None and "\n" not in text:
        *others, last = sorted(dict.fromkeys(it.what for it in registry.LINE_READERS), key=len)
        raise InvalidPuzzle(
            f"{shortened(text)!r} is not {', '.join(others)} or {last}; an index of files starts "
            "with a row that names its board and goal columns"
        )
    name, data, own = line or Line(None, {})
    return Line(name, data, own or (lambda options: read(text_source(TEXT, text), None, options)))
