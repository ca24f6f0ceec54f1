"""The errors that Slide raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slide.messages import Audience, Message, Text, worded
from slide.support.text import printable

if TYPE_CHECKING:
    from slide.model.result import Result


class SlideError(Exception):
    """The base of Slide's own errors."""

    # The data behind the first argument, where that reads differently to each audience.
    _text: Text | None = None

    def __init__(self, *arguments: object) -> None:
        if arguments and isinstance(arguments[0], Message):
            self._text, arguments = arguments[0], (str(arguments[0]), *arguments[1:])
        super().__init__(*arguments)

    def _words(self, audience: Audience) -> str:
        return str(self) if self._text is None else worded(self._text, audience)


class InvalidPuzzle(SlideError, ValueError):
    """A board or a goal breaks the rules."""


class FormatError(InvalidPuzzle):
    """A file cannot be read. `line` counts from 1, and is None if no one line is at fault.

    `excerpt` shows that line, or the drawing, with marks under the fault.
    """

    file: str
    line: int | None
    cause: str
    excerpt: str | None

    def __init__(
        self, file: str, line: int | None, cause: Text, excerpt: str | None = None
    ) -> None:
        # Pickle rebuilds an exception from its `args`.
        super().__init__(file, line, str(cause), excerpt)
        self.file = file
        self.line = line
        self.cause = str(cause)
        self._text = cause if isinstance(cause, Message) else None
        self.excerpt = excerpt

    def __str__(self) -> str:
        return self._words("python")

    def _cause(self) -> Text:
        return self._text or self.cause

    def _words(self, audience: Audience) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        message = printable(f"{where}: {worded(self._cause(), audience)}")
        return message if self.excerpt is None else f"{message}\n{self.excerpt}"

    def __repr__(self) -> str:
        return f"FormatError({self.file!r}, {self.line!r}, {self.cause!r})"


class IllegalMove(SlideError, ValueError):
    """A board does not allow a move. The message says why."""


class WorkDirError(SlideError, ValueError):
    """A work folder is busy or unwritable, or the search saved in it is foreign or damaged."""


class SearchStopped(SlideError):
    """A limit ended the search, so the puzzle may or may not have a solution."""

    result: Result

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self._words("python")

    def _words(self, audience: Audience) -> str:
        return self.result._reason(audience) or "The search stopped."
