"""A value within a JSON text, and errors that point at it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from slide.errors import FormatError
from slide.formats.source import Source
from slide.formats.unwrap.json_text import Skimmer


class Value(NamedTuple):
    """`path` has the keys and indices that lead to it. The source's text may be lacking."""

    data: Any
    source: Source
    path: tuple[Any, ...] = ()

    def at(self, step: Any) -> Value:
        """A member or an item. A missing member is None."""
        data = self.data.get(step) if isinstance(self.data, dict) else self.data[step]
        return Value(data, self.source, (*self.path, step))

    def items(self) -> Iterator[Value]:
        steps = self.data if isinstance(self.data, dict) else range(len(self.data))
        return map(self.at, steps)

    @property
    def title(self) -> str:
        """What a message calls it: its key, or its number among the goals."""
        if self.path[0] == "goals" and self.path[1:]:
            return f'goal {self.path[1] + 1} of "goals"'
        return f'"{self.path[0]}"'

    def fault(self, predicate: str) -> FormatError:
        return self.error(f"{self.title} {predicate}")

    def error(self, cause: str) -> FormatError:
        """An error that marks the item, or the member's key."""
        text = self.source.text
        if not text:
            return self.source.error(None, cause)
        start, end = _span(text, self.path)
        margin = text.rfind("\n", 0, start) + 1
        end = start + len(text[start:end].partition("\n")[0])
        return self.source.error(self.source.line_at(start), cause, (start - margin, end - margin))


def _span(text: str, path: tuple[Any, ...]) -> tuple[int, int]:
    """Where the path leads, in a text that is known to be valid."""
    end_of, opening = Skimmer(text).end, re.compile(r"[^\s,:]")

    def token(after: int) -> int:
        found = opening.search(text, after)
        assert found is not None
        return found.start()

    start = end = inner = text.index("{")
    for step in path:
        end = inner + 1
        if isinstance(step, int):
            for _ in range(step + 1):
                inner = start = token(end)
                end = end_of(start)
        else:
            while True:
                start = token(end)
                end = end_of(start)
                inner = token(end)
                if json.loads(text[start:end]) == step:
                    break
                end = end_of(inner)
    return start, end
