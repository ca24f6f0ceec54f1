"""Trying each notation on an answer, to find the one that gets furthest."""

import re
from collections.abc import Callable, Iterable, Iterator

from slide.errors import FormatError
from slide.formats.notations.notation import (
    NO_SOLUTION,
    Foreign,
    Given,
    Notation,
    Part,
    Written,
)
from slide.formats.notations.slides import read_slides
from slide.messages import Text
from slide.model.moves import SolutionMove
from slide.model.pieces import Cell
from slide.model.replay import played
from slide.support import budget

# So many legal slides in a row are no accident.
_SURE = 8
# A line of numbers, or JSON: if no notation reads it, the error is that of the plain slides.
_PLAIN = r"""(?:\s*#.*\n)*\s*(?:\{|\[\s*(?:\[|$)|"?[-+]?\d+(?!\d|[.):] )(?!.*[^\W\d]{2}))"""
# Comments, or JSON's other keys, which the plain slides may have without end.
_PREAMBLE = r"\s*(?:#(?![# ]*\n)|\{|$)"


class _More(Exception):
    """A trial has come to the end of the text that is in hand, but not to the text's end."""


class Trial:
    """One notation's reading of a text, or of its head."""

    def __init__(
        self, notation: Notation, given: Given, keep: Callable[[bytes], object] | None = None
    ) -> None:
        self.notation, self._given, self._keep = notation, given, keep
        self.error: FormatError | None = None
        self.says_unsolvable = self.has_parts = self.shows_start = self._is_cut = False
        self.note: Text | None = None
        self._first, self._latest, self._before = b"", NO_SOLUTION, 0
        parts = self._parts()
        self.ending = played(given.puzzle, map(self._watched, parts))
        for _ in parts:
            budget.check()
        index = self.ending.verdict.index
        self.legal = self._before + len(self._latest.slides) // 4 if index is None else index

    def _parts(self) -> Iterator[Part]:
        try:
            for part in self.notation.read(self._given):
                self.shows_start |= not (self.has_parts or part.slides or part.fault)
                self.has_parts, self.note = True, self.note or part.note
                self.says_unsolvable = part is NO_SOLUTION
                yield part
        except _More:
            self._is_cut = True
        except FormatError as error:
            self.error = error

    def _watched(self, part: Part) -> tuple[bytes, str | None]:
        self._before += len(self._latest.slides) // 4
        self._first, self._latest = self._first or part.slides[:4], part
        if self._keep:
            self._keep(part.slides)
        return part.slides, part.fault

    @property
    def is_open(self) -> bool:
        """Whether the rest of the text may yet make it valid."""
        return self._is_cut and self.ending.verdict.index is None

    @property
    def is_right(self) -> bool:
        is_valid = self.ending.verdict.valid and not self._is_cut
        return self.error is None and (is_valid or self.says_unsolvable)

    @property
    def opens_with_a_slide(self) -> bool:
        board = self._given.puzzle.start
        slide = self._first and SolutionMove(*self._first)
        if not slide or not slide.direction:
            return False
        return max(slide[::2]) < board.height and max(slide[1::2]) < board.width

    @property
    def culprit(self) -> tuple[Written, Cell | None] | None:
        """The illegal move, and the place of its piece if that is known."""
        if (index := self.ending.verdict.index) is None:
            return None
        at = index - self._before
        written, slide = self._latest.written(at), self._latest.slides[4 * at : 4 * at + 2]
        return written, (slide[0], slide[1]) if slide else written.place


def tried(rivals: Iterable[Notation], given: Given, head: list[str], is_whole: bool) -> list[Trial]:
    """The trials, up to one that no other could beat."""

    def parts() -> Iterator[str]:
        yield from head
        if not is_whole:
            raise _More

    trials: list[Trial] = []
    for notation in rivals:
        trials.append(trial := Trial(notation, given._replace(parts=parts())))
        if _is_plain_slides(trial):
            if trial.is_right or trial.legal >= _SURE:
                return [trial]
        # If the start is the goal, a reading is right even if it finds no move.
        elif trial.is_right and (trial.legal or trial.says_unsolvable):
            return [trial]
    return trials


def is_decided(trials: list[Trial], opening: str) -> bool:
    """Whether more of the text could not put another notation ahead."""
    still_open = [trial for trial in trials if trial.is_open]
    most = max(trial.legal for trial in trials)
    if not most and trials[0].is_open and re.match(_PREAMBLE, opening):
        return True
    return not still_open or (len(still_open) == 1 and 0 < still_open[0].legal == most)


def _is_plain_slides(trial: Trial) -> bool:
    return trial.notation.read is read_slides


def furthest(trials: list[Trial], opening: str) -> Trial:
    """A reading without an error, and then the one that gets furthest. Of equals, the first."""
    is_plain = re.match(_PLAIN, opening) is not None

    def rank(trial: Trial) -> tuple[int, ...]:
        error, is_slides = trial.error, _is_plain_slides(trial)
        if error is None:
            is_sure = is_slides and trial.opens_with_a_slide
            # To the plain slides, a text whose lines all start with # is empty.
            is_read = trial.has_parts or not any(it.legal for it in trials)
            may_be_right = trial.is_open or trial.is_right
            return may_be_right, trial.shows_start, is_sure, is_read, trial.legal, trial.has_parts
        doubt = (2 if is_plain else 0) if is_slides else 1 if isinstance(error, Foreign) else 3
        return False, trial.shows_start, False, False, trial.legal, doubt, error.line or 0

    best, first = max(trials, key=rank), trials[0]
    if best.error and first.error and is_plain and _is_plain_slides(first):
        return first if (first.error.line or 1) >= (best.error.line or 1) else best
    return best
