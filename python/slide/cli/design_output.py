"""What `slide design` writes as the puzzles are made, and how far it got."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, Any

from slide.cli import paths, pictures, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.model.puzzle import Puzzle
from slide.model.result import Progress
from slide.render.style import Theme
from slide.render.terminal.boards import TextBoard
from slide.render.terminal.screen import Panel
from slide.solving.design_lines import json_lines
from slide.solving.drafting import Draft
from slide.support import budget
from slide.support.files import is_stream
from slide.support.text import counted, printable

# A pipe takes a write of this size whole or not at all: PIPE_BUF, on Linux.
_WHOLE_WRITE = 4096


class DesignOutput(contextlib.ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._display: ProgressDisplay | None = self.enter_context(ProgressDisplay())
        self._draft: Draft | None = None
        # The file that gets all of the puzzles or none.
        self._unwritten: str | None = None
        self._written = 0

    def progress(self, progress: Progress) -> None:
        if self._display is not None:
            self._display(progress)

    def say(self, *lines: str) -> None:
        self._end_progress()
        streams.err(map(printable, lines))

    def shortfall(self) -> list[str]:
        """After a stop, what became of the puzzles, if the search got as far as that."""
        if self._draft is None:
            return []
        done = f"Wrote {self._written:,} of {counted(self._draft.size, 'puzzle')}"
        if self._unwritten is not None:
            done = f"{self._unwritten} was not written"
        return [f"{done}. Seed: {self._draft.seed}"]

    def lines(self, draft: Draft, file: str | None) -> None:
        self._draft = draft
        if file is None:
            with budget.doing("writing the puzzles"):
                self._send(_in_parts(json_lines(draft), sys.stdout), self._print)
        elif is_stream(file):
            with paths.writing(file), open(file, "wb", buffering=0) as stream:
                self._send(
                    _in_parts(json_lines(draft), stream), lambda part: _write(stream.write, part)
                )
        else:
            self._unwritten = file
            paths.write(file, budget.then_lifted(json_lines(draft)))

    def picture(self, draft: Draft, file: str, theme: Theme | None, as_json: bool) -> None:
        self._draft, self._unwritten = draft, file
        (puzzle,) = draft.puzzles
        pictures.write(file, puzzle, theme)
        budget.lift()
        if as_json:
            self._send(json_lines(draft._replace(puzzles=[puzzle])), self._print)

    def drawings(self, draft: Draft) -> None:
        self._draft, puzzles, drawn = draft, iter(draft.puzzles), 0
        first, screen = next(puzzles), terminal.screen(sys.stdout)
        board = TextBoard(first.start, first.goals, screen)
        self._end_progress()
        if draft.size == 1:
            streams.out(board.overview())
            self._written = 1
            return

        def panel(puzzle: Puzzle) -> Panel:
            nonlocal drawn
            drawn += 1
            return board.panel([f"{drawn}."], puzzle.start.pieces)

        panels = chain(map(panel, chain([first], puzzles)), board.goal_panels())
        with budget.doing("drawing the puzzles"):
            row: list[str] = []
            for line in screen.side_by_side(panels, board.width):
                row.append(line)
                if not line:
                    budget.check_between_parts()
                    streams.out(row)
                    row, self._written = [], drawn
            streams.out(board.legend())

    def _send(self, parts: Iterable[bytes], write: Callable[[bytes], bool]) -> None:
        """Until the reader goes away."""
        for part in parts:
            if not write(part):
                return
            self._written += part.count(b"\n")

    def _print(self, part: bytes) -> bool:
        if not self._written and sys.stdout.isatty():
            self._end_progress()
        return streams.out_bytes([part])

    def _end_progress(self) -> None:
        """Its live line would be mixed up with other text on the terminal."""
        self._display = None
        self.close()


def _in_parts(chunks: Iterable[bytes], stream: IO[Any]) -> Iterable[bytes]:
    """So that a stop comes between two lines, even if a pipe is full. A file is never so."""
    return chunks if stream.seekable() else chain.from_iterable(map(_parts, chunks))


def _parts(lines: bytes) -> Iterator[bytes]:
    """As many whole lines as one write takes, and at least one."""
    first = 0
    while first < len(lines):
        end = lines.rfind(b"\n", first, first + _WHOLE_WRITE) + 1 or lines.index(b"\n", first) + 1
        yield lines[first:end]
        first = end


def _write(write: Callable[[bytes], int | None], part: bytes) -> bool:
    budget.check_between_parts()
    while part:
        part = part[write(part) or 0 :]
    return True
