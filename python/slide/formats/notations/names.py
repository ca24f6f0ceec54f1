"""What a solution may call the pieces."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from slide.model.plain import can_be_drawn
from slide.model.puzzle import Puzzle
from slide.support.text import printable, shortened

# In place of an index, for a name that several pieces have.
SHARED = -1
_WORDS = (
    r"(?i)then|and|no|number|moves?|steps?|turn|slide|push|shift|the|piece|block|tile|car|truck"
)


class Names:
    """Their own names, and the letters that Slide's pictures give to pieces without one."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle

    @cached_property
    def letters(self) -> list[str | None]:
        from slide.render.terminal.boards import TextBoard
        from slide.render.terminal.screen import Screen

        start = self._puzzle.start
        if all(piece.name and can_be_drawn(piece.name) for piece in start.pieces):
            return [None] * len(start.pieces)
        return TextBoard(start, self._puzzle.goals, Screen()).names()

    @cached_property
    def unique(self) -> list[str | None]:
        """For each piece, the name that singles it out, if there is one."""
        own = [piece.name for piece in self._puzzle.start.pieces]
        uses = Counter(own)
        return [
            name if name and uses[name] == 1 else letter
            for name, letter in zip(own, self.letters, strict=True)
        ]

    @cached_property
    def pieces(self) -> dict[str, int]:
        """For each name, the index of its piece, or SHARED."""
        own: dict[str, int] = {}
        for index, piece in enumerate(self._puzzle.start.pieces):
            if piece.name:
                own[piece.name] = SHARED if piece.name in own else index
        escaped = {printable(name): index for name, index in own.items()}
        return {it: index for index, it in enumerate(self.letters) if it} | escaped | own

    @cached_property
    def lengths(self) -> list[int]:
        return sorted(set(map(len, self.pieces)), reverse=True)

    @cached_property
    def _in_any_case(self) -> dict[str, int]:
        """Case matters only where it tells two pieces apart."""
        lowered = {name.lower(): index for name, index in self.pieces.items()}
        return lowered if len(lowered) == len(self.pieces) else {}

    def find(self, name: str) -> int | None:
        index = self.pieces.get(name)
        return self._in_any_case.get(name.lower()) if index is None else index

    def fault(self, name: str, noun: str) -> str:
        """Why the name singles out no piece."""
        are = f"no {noun} is" if self.find(name) is None else f"several {noun}s are"
        return f"{are} named {shortened(name)}"

    def opening(self, text: str, at: int) -> Iterator[tuple[int, int]]:
        """The piece and the end of each name that starts here, the longest first."""
        for length in self.lengths:
            end = at + length
            if (index := self.find(text[at:end])) is not None and end <= len(text):
                splits_number = text[end - 1].isdigit() and text[end : end + 1].isdigit()
                if not splits_number:
                    yield index, end

    def objection(self) -> str | None:
        """Why a notation that sets names beside other words and signs would not be read back."""
        if not all(self.unique):
            return "not every piece has a name of its own"
        if not all(re.fullmatch(r"\w+", str(name)) for name in self.unique):
            return "a name has other characters than letters and digits"
        is_word = any(re.fullmatch(_WORDS, str(name)) for name in self.unique)
        return "a name is a word that stands between moves" if is_word else None
