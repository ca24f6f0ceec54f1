"""From one place to another: `(1,4) -> (0,4)`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from slide.formats.notations.between import ARROW_TO_THE_NEXT
from slide.formats.notations.notation import Given, Notation, Part
from slide.formats.notations.scanner import Scanner
from slide.formats.notations.ways import VERB
from slide.model.packed import as_lines
from slide.model.pieces import Cell
from slide.model.puzzle import Puzzle

_PLACE = r"""(-?\d{1,9})(?:"?[ \t]*[,;|][ \t]*"?|[ \t]+)(-?\d{1,9})(?!\d|\.\d)"""
_LINK = rf"{ARROW_TO_THE_NEXT}|(?i:to)|[-\u2013>:]"
_MOVE = (
    rf"{VERB}(?i:from |at )?[(\[]?{_PLACE}"
    rf"""(?:[ \t]*[)\]]?[ \t]*(?:{_LINK})|[ \t]*[)\]]|"?[ \t,;|])[ \t,;|"]*[(\[]?[ \t]*{_PLACE}"""
    r"(?:[ \t]*[)\]])?"
)
_ONWARDS = rf" *(?:{ARROW_TO_THE_NEXT}) *[(\[]{_PLACE}[)\]]"
# JSON's own reader has the last word on these, and on a list that is cut short.
_JSON = r'\s*(?:\{\s*"\w+"\s*:\s*)?\[\s*\[(?:\s*-?\d+\s*,){3}\s*-?\d+\s*\]'


class _FromTo(Scanner[list[Cell]]):
    example = "(0,1) -> (0,2)"

    def __init__(self, given: Given) -> None:
        super().__init__(given)
        self._move, self._onwards = re.compile(_MOVE).match, re.compile(_ONWARDS).match

    def parse(self, at: int) -> tuple[list[Cell], int] | None:
        text = self.text
        if not (found := self._move(text, at)) or (not self.count and re.match(_JSON, text)):
            return None
        row, col, to_row, to_col = map(int, found.groups())
        path = [(row, col), (to_row, to_col)]
        while onwards := self._onwards(text, found.end()):
            found = onwards
            path.append((int(found[1]), int(found[2])))
        return path, found.end()

    def play(self, move: list[Cell]) -> None:
        for here, there in pairwise(move):
            if not self.is_refused:
                self.slide(*here, *there)


def _read(given: Given) -> Iterator[Part]:
    return _FromTo(given).parts()


def _write(_: Puzzle, slides: bytes) -> Iterator[bytes]:
    for lines in as_lines(slides):
        numbers = tuple(lines.split())
        yield b"(%s,%s) -> (%s,%s)\n" * (len(numbers) // 4) % numbers


NOTATIONS = [Notation("from-to", _read, _write)]
