"""One puzzle of a batch, as it was given, and how it is read."""

from __future__ import annotations

import pickle
from typing import Any, NamedTuple

from slide.batch.results import BatchResult
from slide.errors import InvalidPuzzle
from slide.formats import LoadOptions
from slide.formats.items import Item
from slide.formats.lines import label
from slide.formats.loading import error_in, puzzle_in
from slide.messages import Audience, Text, worded
from slide.model.puzzle import Puzzle
from slide.model.result import Result

# Of a job's own objects, and of a piece's.
_JOB_BYTES = 400
_PIECE_BYTES = 150
# A text beyond ASCII is also kept as UTF-8 once it has been sent.
_WIDE_CHARACTER_BYTES = 4


class Entry(NamedTuple):
    """A job that has been read. A result takes the puzzle's place once there is one."""

    name: str | None
    input: dict[str, Any]
    puzzle: Puzzle | InvalidPuzzle | Result
    # Kept apart, since a pickled puzzle has its notes worded for Python.
    notes: tuple[Text, ...] = ()

    def answer(self, audience: Audience) -> BatchResult:
        if isinstance(self.puzzle, InvalidPuzzle):
            return BatchResult(self.name, self.input, error=self.puzzle)
        assert isinstance(self.puzzle, Result)
        notes = tuple(worded(note, audience) for note in self.notes)
        return BatchResult(self.name, self.input, self.puzzle, notes=notes)


class Job(NamedTuple):
    """A file's item, or what an iterable gave in its place.

    It travels unread, so that reading is spread over the workers too.
    """

    item: Item
    # What stands in for the text: a pickled JSON object, or a job that has been read already.
    given: bytes | Entry | None = None

    @property
    def size(self) -> int:
        """Roughly its bytes. Not by `getsizeof`, which grows when a text is pickled."""
        text = self.item.text
        size = _JOB_BYTES + len(text) * (1 if text.isascii() else _WIDE_CHARACTER_BYTES)
        if not isinstance(self.given, Entry):
            return size + len(self.given or b"")
        if not isinstance(puzzle := self.given.puzzle, Puzzle):
            return size
        board = puzzle.start.height * puzzle.start.width + _PIECE_BYTES * len(puzzle.start.pieces)
        return size + board * (1 + len(puzzle.goals))

    def read(self, options: LoadOptions) -> Entry:
        return self._entry(options, None)

    def unread(self, options: LoadOptions, result: Result) -> Entry:
        """Only its name and other data, with this result, unless even those cannot be read."""
        entry = self._entry(options, result)
        return entry._replace(puzzle=result) if isinstance(entry.puzzle, Puzzle) else entry

    def _entry(self, options: LoadOptions, result: Result | None) -> Entry:
        if isinstance(self.given, Entry):
            return self.given
        item, name, others = self.item, None, dict[str, Any]()
        try:
            given = pickle.loads(self.given) if self.given else None
            name, others, read = item.label(options) if given is None else label(given)
            if result is not None:
                return Entry(name, others, result)
            puzzle = puzzle_in(item, read, options)
            return Entry(name or puzzle.name, others, puzzle, puzzle._notes)
        except InvalidPuzzle as error:
            return Entry(name, others, error_in(item, error))
