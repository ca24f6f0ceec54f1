"""`slide design --preset`: makes a pack, and writes what there is of it however that ends."""

import sys
from typing import cast

from slide.cli import paths, pictures, results, streams, terminal
from slide.cli.progress import ProgressDisplay
from slide.cli.running import Failure, Status
from slide.formats.writing import lines_of
from slide.model.pack import Pack
from slide.model.result import Progress
from slide.render.levels import stated_lengths
from slide.render.style import Theme
from slide.render.terminal.contact import contact_sheet
from slide.solving.options import DesignOptions, Resources
from slide.solving.pack_draft import PackDraft
from slide.support import budget
from slide.support.budget import LimitReached
from slide.support.files import picture_format
from slide.support.text import counted, printable


def make_pack(
    draft: PackDraft, limits: Resources, file: str | None, theme: Theme | None, as_lines: bool
) -> Status:
    def in_words(now: Progress) -> str:
        levels = counted(draft.count, "level")
        return f"{now.method}: {now.depth:,} of {levels}, {now.seconds:.0f} s"

    try:
        with ProgressDisplay(in_words) as display:
            draft.fill(cast(DesignOptions, {**limits, "progress": display}))
    except (KeyboardInterrupt, LimitReached, MemoryError):
        _hand_over(draft, file, theme, as_lines)
        raise
    pack = _hand_over(draft, file, theme, as_lines)
    if pack.reason is None:
        return Status.SUCCESS
    streams.err(printable(f"Stopped. {results.sentence(pack.reason)}"))
    return Status.STOPPED


def _hand_over(draft: PackDraft, file: str | None, theme: Theme | None, as_lines: bool) -> Pack:
    budget.lift()
    pack = draft.pack("command")
    if not pack:
        unwritten = f", so {file} was not written" if file else ""
        streams.err(printable(f"No level was made{unwritten}. Seed: {pack.seed}"))
        return pack
    try:
        if file and picture_format(file):
            pictures.write(file, pack, theme)
        elif file:
            paths.write(file, lines_of(pack))
            as_lines = False
        elif not as_lines:
            streams.out(contact_sheet(pack, terminal.screen(sys.stdout)))
    except (Failure, LimitReached, MemoryError):
        as_lines = True  # The levels may have taken minutes.
        raise
    finally:
        if as_lines:
            streams.out_bytes(line.encode() for line in lines_of(pack))
        streams.err(_summary(pack, draft))
        streams.note(*pack.notes)
    return pack


def _summary(pack: Pack, draft: PackDraft) -> str:
    size = f"{len(pack):,} of " * (len(pack) < draft.count) + counted(draft.count, "level")
    return f"{size}, of {stated_lengths(pack)}. Seed: {pack.seed}"
