"""`slide list`."""

import json
import sys
from collections.abc import Iterator, Sequence

import click

from slide import library
from slide.cli import streams, terminal
from slide.cli.running import Status
from slide.model.moves import METRICS, in_units
from slide.render.terminal.screen import BOLD, FAINT, Screen
from slide.support.text import columns, padded

_METRICS = METRICS[::-1]
_HEADINGS = ("name", "size", *_METRICS, "title")
_PACK_HEADINGS = ("pack", "size", "levels", "lengths")
_WORDS = ("name", "title", "pack", "lengths")
# A narrow screen loses these, in this order.
_OPTIONAL_COLUMNS = ("title", "straight", "steps", "size", "moves", "lengths", "levels")


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, with sources too.")
@click.option("--packs", "only_packs", is_flag=True, help="List the packs of levels instead.")
def command(as_json: bool, only_packs: bool) -> Status:
    """List the bundled puzzles and packs, with their shortest lengths.

    Into a pipe, each puzzle is one line of tab-separated fields: name, size, moves, straight,
    steps and title. A length is `-` if none is proved, and `none` if there is no solution.

    A pipe gets the packs only with --packs: name, size, levels, metric, and the lengths of the
    easiest and the hardest level.

    \b
    Examples:
      slide list
      slide list | cut -f1
      slide list --packs --json
    """
    screen = terminal.screen(sys.stdout)
    if only_packs:
        streams.out(_packs(screen, as_json=as_json))
        return Status.SUCCESS
    entries = library.entries()
    if as_json:
        streams.out(json.dumps(list(map(_as_object, entries))))
    elif screen.width is None:
        streams.out("\t".join(_fields(entry)) for entry in entries)
    else:
        streams.out([*_table(entries, screen), "", *_packs(screen)])
    return Status.SUCCESS


def _packs(screen: Screen, *, as_json: bool = False) -> Iterator[str]:
    packs = list(map(library.pack_entry, library.packs()))
    if as_json:
        yield json.dumps([pack._asdict() for pack in packs])
        return
    rows = [[pack.name, f"{pack.height}x{pack.width}", str(pack.levels)] for pack in packs]
    for row, pack in zip(rows, packs, strict=True):
        if screen.width is None:
            yield "\t".join([*row, pack.metric, str(pack.easiest), str(pack.hardest)])
        row.append(f"{pack.easiest} to {in_units(pack.hardest, pack.metric)}")
    if screen.width is not None:
        yield from _aligned(_PACK_HEADINGS, rows, screen)
        yield from screen.paragraph("Try `slide play PACK`, or `slide show PACK`.", FAINT)


def _as_object(entry: library.Entry) -> dict[str, object]:
    return entry._facts() | {"shortest": {metric: entry.shortest.get(metric) for metric in METRICS}}


def _fields(entry: library.Entry) -> list[str]:
    lengths = [str(entry.shortest.get(m, "-")) if entry.solvable else "none" for m in _METRICS]
    return [entry.name, f"{entry.height}x{entry.width}", *lengths, entry.title]


def _table(entries: list[library.Entry], screen: Screen) -> Iterator[str]:
    # A title that the screen cannot show is better left out than spelled in escapes.
    rows = [[text * (screen.safe(text) == text) for text in _fields(entry)] for entry in entries]
    yield from _aligned(_HEADINGS, rows, screen)
    hint = "Each length is proved shortest in its metric. Try `slide show NAME`."
    yield from screen.paragraph(hint, FAINT)


def _aligned(headings: Sequence[str], rows: list[list[str]], screen: Screen) -> Iterator[str]:
    table = {}
    for texts in zip(headings, *rows, strict=True):
        width = max(map(columns, texts))
        align = padded if texts[0] in _WORDS else str.rjust
        table[texts[0]] = [align(text, width) for text in texts]
    for heading in _OPTIONAL_COLUMNS:
        if sum(len(texts[0]) + 2 for texts in table.values()) - 2 > screen.room:
            table.pop(heading, None)
    header, *lines = ("  ".join(row).rstrip() for row in zip(*table.values(), strict=True))
    yield screen.styled(header, BOLD)
    yield from lines
    yield ""
