"""Going through moves as people write them: parted by anything, numbered, and under a caption."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from slide.errors import FormatError
from slide.formats.notations.between import ARROW_TO_THE_NEXT, COMMENT, between_moves
from slide.formats.notations.notation import Given, Part, Written, foreign
from slide.formats.source import Source, moved_down
from slide.formats.unwrap.decoding import with_plain_spaces
from slide.model.moves import pack
from slide.support.text import shortened

_Move = TypeVar("_Move")

# So much text must follow a move before it is taken, since that may change its meaning.
_LOOKAHEAD = 2048
_MAX_MOVE = 2**20
_ENDINGS = {
    r"[\d,]+ more moves": "the list is cut short; `slide solve --words` prints every move",
    r"Stopped\. ": "the search was stopped, so there is no solution to check",
}


class _Mark(NamedTuple):
    """Where a move stands. In a run, each character is a move of one slide."""

    slide: int
    number: int
    start: int
    end: int
    is_run: bool


class Scanner(ABC, Generic[_Move]):
    """Reads one notation. A subclass parses a move, and turns it into slides."""

    # What a message gives as an example of a move.
    example: str
    # If moves name no piece, a number before one that does not count them may well name one.
    needs_sequence = False

    def __init__(self, given: Given, *, reserved: str = "", links: str = ARROW_TO_THE_NEXT) -> None:
        """A move may open with a `reserved` character. `links` may stand between two moves."""
        self.given, self.text = given, ""
        # The last number that stood before a move.
        self.number: int | None = None
        self.count = self._lines = 0
        self._slides, self._marks = bytearray(), list[_Mark]()
        self._fault: str | None = None
        self._says_empty = False
        self._skip = between_moves(reserved, links).match

    @abstractmethod
    def parse(self, at: int) -> tuple[_Move, int] | None:
        """The move that starts here, and its end. This may be asked again, and changes nothing."""

    @abstractmethod
    def play(self, move: _Move) -> None:
        """Calls `slide`, `add` or `refuse`. It is not called after a refusal."""

    def parse_own(self, at: int) -> tuple[_Move, int, int] | None:
        """The next move and its span, if it is as Slide writes it, and so in no doubt."""
        return None

    def is_run(self, move: _Move) -> bool:
        return False

    def complaint(self, at: int) -> tuple[str, int, int] | None:
        """What is wrong here, and its span, if the text does start a move of this notation."""
        return None

    def slide(self, row: int, col: int, to_row: int, to_col: int) -> None:
        try:
            self._slides += bytes((row, col, to_row, to_col))
        except ValueError:
            self._fault = pack([(row, col, to_row, to_col)])[1]

    def add(self, slides: bytes) -> None:
        self._slides += slides

    def refuse(self, fault: str) -> None:
        self._fault = fault

    @property
    def is_refused(self) -> bool:
        return self._fault is not None

    def parts(self) -> Iterator[Part]:
        at, is_last, is_over = 0, False, False
        while not is_last:
            part = next(self.given.parts, None)
            is_last = part is None
            # The start of the line stays, for an error to show.
            cut = max(self.text.rfind("\n", 0, at) + 1, at - _LOOKAHEAD)
            self._lines += self.text.count("\n", 0, cut)
            self.text, at = self.text[cut:] + with_plain_spaces(part or ""), at - cut
            at, is_stuck = self._scan(at, len(self.text) + (1 if is_last else -_LOOKAHEAD))
            if self._marks and not is_over:
                written = partial(_written, self._marks, self.text, self._lines)
                yield Part(bytes(self._slides), self._fault, written)
            self._slides, self._marks, is_over = bytearray(), [], self.is_refused
            if is_stuck:
                raise self._unexpected(at)
            if len(self.text) - at > _MAX_MOVE:
                raise self._error("this move or comment is longer than 1 MiB", at, at + 1)
        if not (self.count or self._says_empty):
            raise foreign(self.given.name)

    def _scan(self, at: int, limit: int) -> tuple[int, bool]:
        """Takes the moves that end before the limit. Gives where it stopped, and if at a fault."""
        while True:
            if own := self.parse_own(at):
                move, start, end = own
            else:
                gap = self._skip(self.text, at)
                if not gap or (start := gap.end()) >= limit:
                    break
                if start == len(self.text):
                    self._notice(gap)
                    break
                start, parsed = self._next_move(gap)
                if not parsed:
                    return start, True
                move, end = parsed
            if end >= limit:
                break
            is_run = self.is_run(move)
            if self._fault is None:
                mark = len(self._slides) // 4, self.count + 1, start, end, is_run
                self._marks.append(tuple.__new__(_Mark, mark))
                self.play(move)
            self.count += end - start if is_run else 1
            at = end
        return at, False

    def _next_move(self, gap: re.Match[str]) -> tuple[int, tuple[_Move, int] | None]:
        start = gap.end()
        if gap.lastindex:
            before, numbered = self.number, max(gap.start("number"), gap.start("said"))
            self._notice(gap)
            if numbered >= 0:
                # A gap is looked at again if its move was cut off.
                is_next = self.number in ((0, 1) if before is None else (before, before + 1))
                if self.needs_sequence and not is_next:
                    return numbered, None
                if parsed := self.parse(start):
                    return start, parsed
                # In `2: up`, the number is the piece.
                if parsed := self.parse(numbered):
                    return numbered, parsed
        if parsed := self.parse(start):
            return start, parsed
        # A table's first column may count the moves, with no dot to show it.
        found = re.compile(r'(\d{1,9})[ \t,;|"]+').match(self.text, start)
        if not found or int(found[1]) not in (self.count, self.count + 1):
            return start, None
        second_row = re.compile(rf'.*\n[ |"]*{int(found[1]) + 1}\b')
        if self.needs_sequence and not self.count and not second_row.match(self.text, start):
            return start, None
        return (found.end(), it) if (it := self.parse(found.end())) else (start, None)

    def _notice(self, gap: re.Match[str]) -> None:
        if number := gap["number"] or gap["said"]:
            self.number = int(number)
        self._says_empty |= "0" in (gap["count"], gap["solved"])

    def _error(self, cause: str, start: int, end: int) -> FormatError:
        source, margin = Source(self.given.name, self.text), self.text.rfind("\n", 0, start) + 1
        error = source.error(source.line_at(start), cause, (start - margin, end - margin))
        return moved_down(error, self._lines)

    def _unexpected(self, at: int) -> FormatError:
        at -= self.text[at - 1 : at] == "("
        rest = self.text[at : at + _LOOKAHEAD].partition("\n")[0]
        for ending, cause in _ENDINGS.items():
            if re.match(ending, rest):
                return self._error(cause, at, at + len(rest))
        if re.compile(rf"\s*{COMMENT}").match(self.text, at):
            return self._error("too many lines of comment stand between two moves", at, at + 1)
        if complaint := self.complaint(at):
            return self._error(*complaint)
        if not self.count:
            line = self.text[self.text.rfind("\n", 0, at) + 1 : at] + rest
            return foreign(self.given.name, self._lines + self.text.count("\n", 0, at) + 1, line)
        cause = (
            f"'{shortened(rest.strip())}' is no move like those before it, such as {self.example}"
        )
        return self._error(cause, at, at + len(rest))


def _written(marks: list[_Mark], text: str, lines: int, slide: int) -> Written:
    first, number, start, end, is_run = marks[bisect_right(marks, slide, key=lambda it: it[0]) - 1]
    if is_run:
        number, start = number + slide - first, start + slide - first
        end = start + 1
    # An opening bracket is skipped as a separator.
    start -= text.count(")", start, end) > text.count("(", start, end)
    words = " ".join(text[start:end].split())
    return Written("move", number, words, lines + text.count("\n", 0, start) + 1)
