"""What the page's user opens or pastes: text for its text area, or a pack."""

from typing import Any

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.options import LoadOptions
from slide.formats.packs import parse_pack
from slide.formats.several import holds_several, read_one
from slide.formats.shared.boards import puzzle_of
from slide.formats.source import Source, text_source
from slide.model.pack import Pack
from slide.model.puzzle import Puzzle
from slide.support.keywords import checked
from slide.web import layouts
from slide.web.layouts import Layout

# What notes call the second of two files. It also tells which of them an error is in.
GOAL_FILE = "The goal's file"


def opened(files: list[bytes], name: str, format: str | None) -> dict[str, Any] | Pack:
    """One file, which may be a pack, or a board and its goal.

    `name` is the first one's, and is never opened.
    """
    start = text_source(name, files[0])
    if files[1:]:
        return layouts.rewritten(_puzzle(start, text_source(GOAL_FILE, files[1]), format))
    as_it_is = Layout(start.text, format)
    try:
        meant = _puzzle(start, None, format)
    except InvalidPuzzle as error:
        if _is_about_a_pack(error):
            return parse_pack(files[0], name, format=format)
        # A faulty file still gives its text, to be mended, if that shows the fault.
        if start.legacy or _outcome(as_it_is) == layouts.cause_of(error):
            return as_it_is._asdict()
        raise
    # The text alone may be another puzzle: it lacks the file's name, and its encoding is a guess.
    is_enough = not start.legacy and _outcome(as_it_is) == meant
    return as_it_is._asdict() if is_enough else layouts.rewritten(meant)


def pasted(layout: Layout, name: str | None) -> dict[str, Any] | Pack:
    """A text is a pack only if it cannot be one puzzle."""
    try:
        return layouts.loaded(layout)
    except InvalidPuzzle as error:
        if not _is_about_a_pack(error):
            raise
    return parse_pack(layout.text, name or "", format=layout.format)


def _is_about_a_pack(error: InvalidPuzzle) -> bool:
    return isinstance(error, FormatError) and holds_several(error)


def _puzzle(start: Source, goal: Source | None, format: str | None) -> Puzzle:
    return puzzle_of(read_one(start, goal, checked(LoadOptions, {"format": format})), False)


def _outcome(layout: Layout) -> Puzzle | str:
    try:
        return layouts.read(layout)
    except InvalidPuzzle as error:
        return layouts.cause_of(error)
