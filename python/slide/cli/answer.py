"""The forms in which `slide solve` prints its result."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TextIO

from slide.cli import results, streams, terminal
from slide.cli.running import Status
from slide.formats.notations.results import as_json
from slide.formats.notations.words import as_columns
from slide.formats.notations.writing import written
from slide.model.packed import as_lines
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.render.terminal.screen import BOLD, FAINT, Screen
from slide.render.terminal.words import in_words, is_small

_MAX_MOVES_LISTED = 500
_MOVES_OF_A_LONG_SOLUTION = 20
_STATUSES = {"solved": Status.SUCCESS, "unsolvable": Status.REFUTED, "stopped": Status.STOPPED}


class Answer(NamedTuple):
    """A result, and the form in which it was asked for."""

    puzzle: Puzzle
    result: Result
    boards: bool = False
    words: bool = False
    as_json: bool = False
    notation: str | None = None

    @property
    def status(self) -> Status:
        return _STATUSES[self.result.status]

    def print(self, for_a_person: bool) -> None:
        if for_a_person:
            streams.out(self._lines(sys.stdout))
        else:
            streams.out_bytes(self._machine_readable())
            self.print_summary()

    def file_content(self) -> Iterable[str | bytes]:
        if self.words:
            return (f"{line}\n" for line in self._lines(None))
        return self._machine_readable()

    def print_beside_picture(self) -> None:
        """A picture holds no words, JSON or notation, so they go to standard output."""
        if self.words or self.as_json or self.notation:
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
        if self.as_json:
            return as_json(self.result, results.notes(self.puzzle))
        if self.notation and self.result.status != "stopped":
            return written(self.puzzle, self.result._slides, self.notation)
        return as_lines(self.result._slides or b"")

    def _lines(self, stream: TextIO | None) -> Iterator[str]:
        """The puzzle, the moves in words and the summary. Without `words`, a long list is cut."""
        result, screen = self.result, terminal.screen(stream)
        total = result.length.moves if result.length else 0
        shown = total if self.words or total <= _MAX_MOVES_LISTED else _MOVES_OF_A_LONG_SOLUTION
        yield from self._moves(shown, screen)
        if shown < total:
            yield from screen.paragraph(
                f"... and {total - shown:,} more moves. Get them all with --output FILE or --words."
            )
            yield ""
        verdict, effort = results.summary(result)
        yield from screen.paragraph(verdict, BOLD)
        yield from screen.paragraph(effort, FAINT)

    def _moves(self, count: int, screen: Screen) -> Iterator[str]:
        start, slides = self.puzzle.start, self.result._slides or b""
        is_bare_list = not (self.boards or is_small(start) or screen.width)
        if is_bare_list and (blocks := as_columns(self.puzzle, slides, count, screen.safe)):
            return chain(in_words(self.puzzle, slides, 0, screen), blocks, [""])
        return in_words(self.puzzle, slides, count, screen, boards=self.boards)
