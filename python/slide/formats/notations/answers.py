"""Reading an answer in whichever notation it has, and replaying it as it is read."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from slide.errors import FormatError
from slide.formats import registry
from slide.formats.notations.names import Names
from slide.formats.notations.notation import (
    DIRECTIONS,
    NO_SOLUTION,
    Directions,
    Foreign,
    Given,
    Notation,
    Part,
    Written,
)
from slide.formats.notations.streaming import Printed, text_in_parts
from slide.formats.source import name_of
from slide.messages import Text
from slide.model.moves import SolutionMove
from slide.model.pieces import Cell
from slide.model.puzzle import Puzzle
from slide.model.replay import Ending, Verdict, played
from slide.support import budget
from slide.support.files import StrPath
from slide.support.text import printable, quoted, shortened

_FIRST_PARTS = 3
_GROWTH = 8
# So many legal slides in a row are no accident.
_SURE = 8
# A line of numbers, or JSON: if no notation reads it, the error is that of the plain slides.
_PLAIN = r"""(?:\s*#.*\n)*\s*(?:\{|\[\s*(?:\[|$)|"?[-+]?\d+(?!\d|[.):] )(?!.*[^\W\d]{2}))"""


class Answer(NamedTuple):
    """An answer and its replay. The reason of an illegal move quotes it as it was written."""

    verdict: Verdict
    notation: str
    notes: tuple[Text, ...]
    says_unsolvable: bool
    # How many slides are legal, and where they leave the start's pieces.
    legal: int
    ending: Ending
    # The illegal move, and the place of its piece if that is known.
    culprit: Written | None
    place: Cell | None

    @property
    def is_silent(self) -> bool:
        """Whether it holds neither a move nor the claim that there is no solution."""
        return not (self.says_unsolvable or self.legal or self.culprit)


def read_answer(
    puzzle: Puzzle,
    given: StrPath | Printed,
    *,
    directions: Directions | None = None,
    keep: Callable[[bytes], object] | None = None,
) -> Answer:
    """Raises FormatError if a part of the text cannot be read, even after an illegal move.

    The text is held only for as long as two notations both find its moves legal. `keep` is given
    the slides, of which the first `legal` are legal.
    """
    if directions not in (None, *DIRECTIONS):
        raise ValueError(f"directions must be 'blank' or 'tile', not {quoted(directions)}")
    name = given.name if isinstance(given, Printed) else name_of(given)
    rivals = registry.NOTATION_READERS
    if directions:
        rivals = [it for it in rivals if it.directions in (None, directions)]
    names, head = Names(puzzle), list[str]()
    with contextlib.closing(text_in_parts(given)) as text:
        parts = filter(None, text)
        while True:
            wanted = _GROWTH * len(head) or _FIRST_PARTS
            head += islice(parts, wanted - len(head))
            is_whole = len(head) < wanted
            trials = _tried(rivals, Given(name, iter(()), puzzle, names), head, is_whole)
            if _is_decided(trials):
                break
        chosen = _chosen(trials, "".join(head[:1]))
        if chosen.error is None and (keep or not is_whole):
            rest = Given(name, chain(_emptying(head), parts), puzzle, names)
            chosen = _Trial(chosen.notation, rest, keep)
    if chosen.error:
        raise _public(chosen.error)
    return chosen.answer(is_guess=directions is None or chosen.notation.directions is None)


class _More(Exception):
    """A trial has come to the end of the text that is in hand, but not to the text's end."""


class _Trial:
    """One notation's reading of a text, or of its head."""

    def __init__(
        self, notation: Notation, given: Given, keep: Callable[[bytes], object] | None = None
    ) -> None:
        self.notation, self._given, self._keep = notation, given, keep
        self.error: FormatError | None = None
        self.says_unsolvable = self.has_parts = self._is_cut = False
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
                self.has_parts = True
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
        is_valid = self.ending.verdict.valid and self.has_parts and not self._is_cut
        return self.error is None and (is_valid or self.says_unsolvable)

    @property
    def opens_with_a_slide(self) -> bool:
        board = self._given.puzzle.start
        slide = self._first and SolutionMove(*self._first)
        if not slide or not slide.direction:
            return False
        return max(slide[::2]) < board.height and max(slide[1::2]) < board.width

    def answer(self, *, is_guess: bool) -> Answer:
        verdict, culprit, place = self.ending.verdict, None, None
        if verdict.index is not None:
            at = verdict.index - self._before
            slide = self._latest.slides[4 * at : 4 * at + 2]
            culprit = self._latest.written(at)
            place = (slide[0], slide[1]) if slide else culprit.place
            cause = (culprit.line and self._collision(place)) or verdict.reason
            verdict = verdict._replace(reason=printable(f"{culprit} is illegal: {cause}"))
        note = self.notation.note if is_guess and self.has_parts else None
        notes = (note,) if note else ()
        name, ending = self.notation.name, self.ending
        return Answer(
            verdict, name, notes, self.says_unsolvable, self.legal, ending, culprit, place
        )

    def _collision(self, place: Cell | None) -> str | None:
        """Which piece runs into which, if both have names."""
        if (obstacle := self.ending.obstacle) is None:
            return None
        pieces = self.ending.pieces()
        called = {it[:2]: name for it, name in zip(pieces, self._given.names.unique, strict=True)}
        mover, other = place and called.get(place), called.get(obstacle)
        if not (mover and other):
            return None
        where = "row {}, column {}".format(*obstacle)
        return f"{shortened(mover)} runs into {shortened(other)} at {where}"


def _tried(
    rivals: Iterable[Notation], given: Given, head: list[str], is_whole: bool
) -> list[_Trial]:
    """The trials, up to one that no other could beat."""

    def parts() -> Iterator[str]:
        yield from head
        if not is_whole:
            raise _More

    trials: list[_Trial] = []
    for notation in rivals:
        trials.append(trial := _Trial(notation, given._replace(parts=parts())))
        is_empty = not (trial.has_parts or trial.error or trial.is_open)
        if trial.is_right or (_is_released(trial) and (trial.legal >= _SURE or is_empty)):
            return [trial]
    return trials


def _is_decided(trials: list[_Trial]) -> bool:
    """Whether more of the text could not put another notation ahead."""
    still_open = [trial for trial in trials if trial.is_open]
    furthest = max(trial.legal for trial in trials)
    if not furthest and trials[0].is_open:
        return True  # Only a long comment, or JSON's other keys, keep the first move back so long.
    return not still_open or (len(still_open) == 1 and 0 < still_open[0].legal == furthest)


def _is_released(trial: _Trial) -> bool:
    return trial.notation is registry.NOTATION_READERS[0]


def _chosen(trials: list[_Trial], opening: str) -> _Trial:
    """The reading that gets furthest. Of equals, the one that the registry lists first."""
    is_plain = re.match(_PLAIN, opening) is not None

    def rank(trial: _Trial) -> tuple[int, ...]:
        error, is_released = trial.error, _is_released(trial)
        if error is None:
            return trial.is_open, is_released and trial.opens_with_a_slide, trial.legal, 4
        if is_released:
            return False, False, trial.legal, 2 if is_plain else 0
        if isinstance(error, Foreign):
            return False, False, trial.legal, 1, error.line or 0
        return False, False, trial.legal, 3, error.line or 0

    best, first = max(trials, key=rank), trials[0]
    if best.error and first.error and is_plain and _is_released(first):
        return first if (first.error.line or 1) >= (best.error.line or 1) else best
    return best


def _emptying(head: list[str]) -> Iterator[str]:
    head.reverse()
    while head:
        yield head.pop()


def _public(error: FormatError) -> FormatError:
    if not isinstance(error, Foreign):
        return error
    return FormatError(error.file, error.line, error.cause, error.excerpt)
