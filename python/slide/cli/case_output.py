"""What `slide generate --count` writes, and what it says of that."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext

from slide.cli import paths, streams
from slide.cli.counting import Count, showing_count
from slide.support.text import counted, printable
from slide.utility.cases import CaseLines

_SORTS = {True: "solvable", False: "unsolvable", None: "undecided"}


def write_cases(cases: CaseLines, file: str | None, *, has_share: bool) -> None:
    """A file gets all of the cases or none. None is standard output."""
    tally: Counter[bool | None] = Counter()

    def lines() -> Iterator[bytes]:
        for line, solvable in cases:
            yield line
            tally[solvable] += 1

    def count() -> Count:
        now = tally.copy()
        return Count(now.total(), _in_words(now), f"{now.total():,} of {cases.count:,} cases")

    # Lines that scroll by on a terminal are progress enough, and a bar would garble them.
    is_shown = file is not None or not sys.stdout.isatty()
    with showing_count(count, lambda _: cases.count) if is_shown else nullcontext():
        if file is not None:
            paths.write(file, lines())
        elif not streams.out_bytes(lines()):
            return
    place = "" if file is None else f" to {file}"
    streams.err(printable(f"Wrote {counted(cases.count, 'case')}{place}: {_in_words(tally)}."))
    if tally[False] or tally[None]:
        score = f"{'at least ' if tally[None] else ''}{100 * tally[False] // cases.count}%"
        advice = "" if has_share else "; --solvable-share chooses the mix"
        streams.err(f'Always answering "no solution" would score {score}{advice}.')
    streams.err([f"Seed: {cases.seed}", *(f"Warning: {it}" for it in cases.warnings())])


def _in_words(tally: Counter[bool | None]) -> str:
    sorts = (sort for sort in _SORTS if sort is not None or tally[sort])
    return ", ".join(f"{tally[sort]:,} {_SORTS[sort]}" for sort in sorts)
