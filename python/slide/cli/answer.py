"""The forms in which `slide solve` prints its result."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from slide.cli import results, streams, terminal
from slide.cli.running import Status
from slide.formats.notations.results import as_json, as_lines
from slide.model.puzzle import Puzzle
from slide.model.result import Result

_STATUSES = {"solved": Status.SUCCESS, "unsolvable": Status.REFUTED, "stopped": Status.STOPPED}


class Answer(NamedTuple):
    """A result, and the form in which it was asked for."""

    puzzle: Puzzle
    result: Result
    boards: bool = False
    words: bool = False
    as_json: bool = False

    @property
    def status(self) -> Status:
        return _STATUSES[self.result.status]

    def print(self, in_words: bool) -> None:
        if in_words:
            streams.out(self._lines(sys.stdout))
        else:
            streams.out_bytes(self._machine_readable())
            self.print_summary()

    def file_content(self) -> Iterable[str | bytes]:
        if self.words:
            return (f"{line}\n" for line in self._lines(None))
        return self._machine_readable()

    def print_beside_picture(self) -> None:
        """A picture holds no words or JSON, so they go to standard output."""
        if self.words or self.as_json:
            self.print(self.words)
        else:
            self.print_summary()

    def print_summary(self) -> None:
        """Put on standard error what a pipe or a file did not get."""
        if self.boards and not self.words:
            streams.err(self._lines(sys.stderr))
        else:
            streams.err(results.summary(self.result))

    def _machine_readable(self) -> Iterator[bytes]:
        result = self.result
        return as_json(result) if self.as_json else as_lines(result._slides or b"")

    def _lines(self, stream: TextIO | None) -> Iterator[str]:
        screen = terminal.screen(stream)
        return results.solution_lines(
            self.puzzle, self.result, screen, boards=self.boards, whole=self.words
        )
