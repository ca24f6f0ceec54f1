"""`slide list`."""

import json
import sys
from collections.abc import Iterator

import click

from slide import library
from slide.cli import streams, terminal
from slide.cli.running import Status
from slide.model.moves import METRICS
from slide.render.terminal.screen import BOLD, FAINT, Screen
from slide.support.text import columns, padded

_METRICS = METRICS[::-1]
_HEADINGS = ("name", "size", *_METRICS, "title")
# A narrow screen loses these, in this order.
_OPTIONAL_COLUMNS = ("title", "straight", "steps", "size", "moves")


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, with sources too.")
def command(as_json: bool) -> Status:
    """List the bundled puzzles, with their shortest lengths.

    Into a pipe, each is one line of tab-separated fields: name, size, moves, straight, steps
    and title. A length is `-` if none is proved, and `none` if there is no solution.

    \b
    Examples:
      slide list
      slide list | cut -f1
    """
    entries = library.entries()
    screen = terminal.screen(sys.stdout)
    if as_json:
        streams.out(json.dumps(list(map(_as_object, entries))))
    elif screen.width is None:
        streams.out("\t".join(_fields(entry)) for entry in entries)
    else:
        streams.out(_table(entries, screen))
    return Status.SUCCESS


def _as_object(entry: library.Entry) -> dict[str, object]:
    return entry._facts() | {"shortest": {metric: entry.shortest.get(metric) for metric in METRICS}}


def _fields(entry: library.Entry) -> list[str]:
    lengths = [str(entry.shortest.get(m, "-")) if entry.solvable else "none" for m in _METRICS]
    return [entry.name, f"{entry.height}x{entry.width}", *lengths, entry.title]


def _table(entries: list[library.Entry], screen: Screen) -> Iterator[str]:
    # A title that the screen cannot show is better left out than spelled in escapes.
    rows = [[text * (screen.safe(text) == text) for text in _fields(entry)] for entry in entries]
    table = {}
    for texts in zip(_HEADINGS, *rows, strict=True):
        width = max(map(columns, texts))
        align = padded if texts[0] in ("name", "title") else str.rjust
        table[texts[0]] = [align(text, width) for text in texts]
    for heading in _OPTIONAL_COLUMNS:
        if sum(len(texts[0]) + 2 for texts in table.values()) - 2 > screen.room:
            del table[heading]
    header, *lines = ("  ".join(row).rstrip() for row in zip(*table.values(), strict=True))
    yield screen.styled(header, BOLD)
    yield from lines
    yield ""
    hint = "Each length is proved shortest in its metric. Try `slide show NAME`."
    yield from screen.paragraph(hint, FAINT)
