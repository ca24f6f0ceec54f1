"""A histogram in text. rich's `Bar` has no form in ASCII, and shows nothing for a small count."""

from collections.abc import Iterator, Sequence
from itertools import count

from slide.render.terminal.screen import FAINT, Screen

_MAX_BARS = 30
_LONGEST_BAR = 60
_BLOCKS = "█▏▎▍▌▋▊▉"


def histogram(counts: Sequence[int], headings: tuple[str, str], screen: Screen) -> Iterator[str]:
    """A bar for each of `counts`, or for each round number of them if there are many."""
    sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
    size = next(size for size in sizes if size * _MAX_BARS >= len(counts))
    bins = [range(len(counts))[first : first + size] for first in range(0, len(counts), size)]
    totals = [sum(counts[span.start : span.stop]) for span in bins]
    labels = [f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in bins]
    rows = [headings, *zip(labels, (f"{total:,}" for total in totals), strict=True)]
    left, right = (max(map(len, column)) for column in zip(*rows, strict=True))
    heading, *figures = (f"{label:>{left}}  {figure:>{right}}" for label, figure in rows)
    room = max(0, min(_LONGEST_BAR, screen.room - len(heading) - 2))
    yield screen.styled(heading, FAINT)
    for line, total in zip(figures, totals, strict=True):
        yield f"{line}  {_bar(room * total / max(totals), screen)}".rstrip()


def _bar(columns: float, screen: Screen) -> str:
    if not columns:
        return ""
    if screen.safe(_BLOCKS) != _BLOCKS:
        return "#" * max(1, round(columns))
    whole, eighths = divmod(max(1, round(8 * columns)), 8)
    return _BLOCKS[0] * whole + (_BLOCKS[eighths] if eighths else "")
