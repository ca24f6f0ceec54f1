"""What each solver's marks come to."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from slide.marking.marks import OUTCOMES, Mark
from slide.render.terminal.screen import BOLD, Screen
from slide.support.text import columns, padded, wrapped

_HEADINGS = ("solver", "correct", "seconds", "other marks")
_MOST_FAILURES_SHOWN = 5


def in_words(tally: Counter[str]) -> str:
    return ", ".join(f"{tally[outcome]:,} {outcome}" for outcome in OUTCOMES if tally[outcome])


def table(marks: list[Mark], screen: Screen) -> Iterator[str]:
    """A name too long for its column, as a whole command often is, gets a line of its own."""
    rows = [_HEADINGS, *(_row(screen.safe(name), own) for name, own in _by_solver(marks))]
    names, correct, seconds, _ = (
        [columns(it) for it in cells] for cells in zip(*rows, strict=True)
    )
    widest = max(width for width in names if width <= max(screen.room // 3, names[0]))
    for row in rows:
        name = row[0]
        if columns(name) > widest:
            yield name
            name = ""
        start = f"{padded(name, widest)}  {row[1]:>{max(correct)}}  {row[2]:>{max(seconds)}}  "
        indent = columns(start)
        room = screen.width and max(screen.width - indent, len("1,000 wrongly-unsolvable,"))
        first, *rest = wrapped(row[3].replace(", ", ",\n").split("\n"), room)
        line = (start + first).rstrip()
        yield screen.styled(line, BOLD) if row is _HEADINGS else line
        yield from (" " * indent + more for more in rest)


def first_failures(marks: list[Mark]) -> Iterator[str]:
    """A reason for each solver that gave no answer at all, since its command may be at fault."""
    failed = (
        f"{name} gave no answer that can be read. On {own[0].name}, {own[0].reason.rstrip('.')}."
        for name, own in _by_solver(marks)
        if all(mark.outcome in ("crashed", "unreadable") for mark in own)
    )
    return islice(failed, _MOST_FAILURES_SHOWN)


def _by_solver(marks: list[Mark]) -> Iterator[tuple[str, list[Mark]]]:
    return ((name, list(own)) for name, own in groupby(marks, lambda mark: mark.solver))


def _row(name: str, marks: list[Mark]) -> tuple[str, str, str, str]:
    tally: Counter[str] = Counter(mark.outcome for mark in marks)
    correct = f"{tally.pop('correct', 0):,}/{len(marks):,}"
    return name, correct, f"{sum(mark.seconds for mark in marks):,.1f}", in_words(tally)
