"""Reading the cases, and naming each so that a row of marks says which is meant."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from slide.batch.jobs import Job
from slide.batch.sources import Jobs
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import LoadOptions
from slide.formats.advice import Advice, Within
from slide.formats.puzzles.numbers import SLIDE
from slide.formats.stated import Statement, statements
from slide.marking.handouts import JSON, Handout, handout_of
from slide.marking.options import GradeOptions
from slide.messages import Text
from slide.model.puzzle import Puzzle
from slide.support.text import counted, listed, printable, shortened

_MOST_CASES = 100_000
_LONGEST_NAME = 500
_MOST_NOTES = 5
# With any of these, the puzzle may not be the one of which its case states the answer.
_RULE_OPTIONS = ("distinct", "all_distinct", "group", "axis_locked", "partial", "tile_order")


class Case(NamedTuple):
    name: str
    where: str
    puzzle: Puzzle
    handout: Handout
    stated: tuple[Statement, ...]
    # The solution that it keeps, as it was given.
    solution: Any

    @property
    def digest(self) -> str:
        """It covers what a solver gets. Old marks are judged anew by what the case states."""
        return hashlib.blake2b(ascii(self.handout[:3]).encode(), digest_size=8).hexdigest()


def read_cases(
    jobs: Jobs, reading: LoadOptions, options: GradeOptions, note: Callable[[Text], None]
) -> tuple[list[Case], list[FormatError]]:
    """The cases that can be set, and an error for each of the others."""
    cases, errors = [], []
    uses: Counter[str] = Counter()
    noted: dict[Text, list[str]] = defaultdict(list)
    for number, job in enumerate(filter(None, jobs), 1):
        if number > _MOST_CASES:
            raise FormatError(job.item.file, job.item.line, f"the limit is {_MOST_CASES:,} cases")
        entry = job.read(reading)
        name = _unique(printable(shortened(entry.name or f"#{number}", _LONGEST_NAME)), uses)
        try:
            if isinstance(entry.puzzle, InvalidPuzzle):
                raise entry.puzzle
            assert isinstance(entry.puzzle, Puzzle)
            cases.append(_case(job, name, entry.puzzle, entry.input, reading, options))
        except InvalidPuzzle as error:
            errors.append(_placed(error, job, is_read=isinstance(entry.puzzle, Puzzle)))
        for text in entry.notes:
            noted[text].append(name)
    for text, names in list(noted.items())[:_MOST_NOTES]:
        note(Within(f"{listed(names, 2)}: ", text))
    if len(noted) > _MOST_NOTES:
        note(f"`slide batch` shows {counted(len(noted) - _MOST_NOTES, 'more note')} on the cases.")
    _note_forms(cases, options, note)
    return cases, errors


def _unique(name: str, uses: Counter[str]) -> str:
    """The first case keeps a shared name, so that adding one at the end renames none."""
    uses[name] += 1
    return name if uses[name] == 1 else _unique(f"{name} ({uses[name]})", uses)


def _case(
    job: Job,
    name: str,
    puzzle: Puzzle,
    data: dict[str, Any],
    reading: LoadOptions,
    options: GradeOptions,
) -> Case:
    is_trusted = not (options["recompute"] or any(map(reading.get, _RULE_OPTIONS)))
    stated = tuple(statements(data, puzzle, options["optimal"] or "moves")) if is_trusted else ()
    handout = handout_of(puzzle, options["board_format"])
    return Case(name, job.item.where, puzzle, handout, stated, data.get("solution"))


def _placed(error: InvalidPuzzle, job: Job, *, is_read: bool) -> FormatError:
    if isinstance(error, FormatError) and not is_read:
        return error
    return job.item.refusal(error)


def _note_forms(cases: list[Case], options: GradeOptions, note: Callable[[Text], None]) -> None:
    """Says where the solvers get other files than two plain boards, and what is taken on trust."""
    is_chosen = options["board_format"] is not None
    partial = [it.name for it in cases if it.handout.format == SLIDE.name and it.puzzle.partial]
    as_json = [it.name for it in cases if it.handout.format == JSON and not is_chosen]
    for names, fact in (
        (partial, "the goal is partial, so {goal} has no size line, and only some pieces"),
        (as_json, "board files cannot say what the puzzle is, so {board} and {goal} are JSON"),
    ):
        if names:
            remedy = "; {} chooses another format."
            note(Advice(f"{listed(names, 2)}: {fact}", remedy, "board_format"))
    if keys := dict.fromkeys(f'"{it.key}"' for case in cases for it in case.stated):
        count = counted(sum(bool(case.stated) for case in cases), "case")
        fact = f"taking {listed(keys)} on trust in {count}"
        note(Advice(fact, "; {} searches instead.", "recompute", True))
