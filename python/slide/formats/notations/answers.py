"""Reading an answer in whichever notation it has, and replaying it as it is read."""

import contextlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from slide.errors import FormatError
from slide.formats import registry
from slide.formats.notations.names import Names
from slide.formats.notations.notation import (
    Directions,
    Foreign,
    Given,
)
from slide.formats.notations.streaming import Printed, text_in_parts
from slide.formats.notations.trials import Trial, furthest, is_decided, tried
from slide.formats.source import name_of
from slide.messages import Text
from slide.model.pieces import Cell
from slide.model.puzzle import Puzzle
from slide.model.replay import Ending, Verdict
from slide.support.files import StrPath
from slide.support.text import printable, shortened

_FIRST_PARTS = 3
_GROWTH = 8


class Answer(NamedTuple):
    """An answer and its replay. The reason of an illegal move quotes it as it was written."""

    verdict: Verdict
    notation: str
    notes: tuple[Text, ...]
    says_unsolvable: bool
    # How many slides are legal, and where they leave the start's pieces.
    legal: int
    ending: Ending
    # Of the illegal move's piece, if that is known.
    place: Cell | None

    @property
    def is_silent(self) -> bool:
        """Whether it holds neither a move nor the claim that there is no solution."""
        return not (self.says_unsolvable or self.legal) and self.verdict.index is None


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
    name = given.name if isinstance(given, Printed) else name_of(given)
    rivals = registry.notation_readers()
    if directions:
        rivals = [it for it in rivals if it.directions in (None, directions)]
    names, head = Names(puzzle), list[str]()
    with contextlib.closing(text_in_parts(given)) as text:
        parts = filter(None, text)
        while True:
            wanted = _GROWTH * len(head) or _FIRST_PARTS
            head += islice(parts, wanted - len(head))
            is_whole = len(head) < wanted
            trials = tried(rivals, Given(name, iter(()), puzzle, names), head, is_whole)
            if is_decided(trials, opening := "".join(head[:1])):
                break
        chosen = furthest(trials, opening)
        if chosen.error is None and (keep or not is_whole):
            rest = Given(name, chain(_emptying(head), parts), puzzle, names)
            chosen = Trial(chosen.notation, rest, keep)
    if chosen.error:
        raise _public(chosen.error)
    return _answer(chosen, names, is_told=bool(directions and chosen.notation.directions))


def _answer(trial: Trial, names: Names, *, is_told: bool) -> Answer:
    ending, notation = trial.ending, trial.notation
    verdict, (culprit, place) = ending.verdict, trial.culprit or (None, None)
    if culprit:
        cause = (culprit.line and _collision(ending, place, names)) or verdict.reason
        verdict = verdict._replace(reason=printable(f"{culprit} is illegal: {cause}"))
    guess = None if is_told or not trial.has_parts else notation.note
    notes = tuple(filter(None, (guess, trial.note)))
    return Answer(verdict, notation.name, notes, trial.says_unsolvable, trial.legal, ending, place)


def _collision(ending: Ending, place: Cell | None, names: Names) -> str | None:
    """Which piece runs into which, if both have names."""
    if ending.obstacle is None or place is None:
        return None
    called = {it[:2]: name for it, name in zip(ending.pieces(), names.unique, strict=True)}
    mover, other = called.get(place), called.get(ending.obstacle)
    if not (mover and other):
        return None
    where = "row {}, column {}".format(*ending.obstacle)
    return f"{shortened(mover)} runs into {shortened(other)} at {where}"


def _emptying(head: list[str]) -> Iterator[str]:
    head.reverse()
    while head:
        yield head.pop()


def _public(error: FormatError) -> FormatError:
    if not isinstance(error, Foreign):
        return error
    return FormatError(error.file, error.line, error.cause, error.excerpt)
