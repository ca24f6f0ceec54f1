"""What a text picture cannot show, in words: whose doors, locks and groups there are."""

from collections.abc import Callable, Iterator

from slide.model.board import Board
from slide.model.plain import door_legend, marked_doors
from slide.support.text import counted, listed

WAYS = {"horizontal": "sideways", "vertical": "up and down"}
_AXIS_LOCKED = "Wide pieces slide only sideways, and tall ones only up and down"
_MAX_GROUPS_LISTED = 12


def about_axes(board: Board) -> list[str]:
    """A sentence, if the board is axis-locked."""
    unless = ", unless they have a lock of their own" if board.locks else ""
    return [f"{_AXIS_LOCKED}{unless}."] if board.axis_locked else []


def rules_in_words(board: Board, called: Callable[[str], str]) -> Iterator[str]:
    """`called` gives a name as the reader should see it."""
    yield from door_legend(marked_doors(board.doors), called)
    for axis, way in WAYS.items():
        if names := sorted(name for name, lock in board.locks.items() if lock == axis):
            yield f"{listed(map(called, names))} {'slide' if names[1:] else 'slides'} only {way}."
    for group in board.groups[:_MAX_GROUPS_LISTED]:
        rule = "are interchangeable only with each other" if group[1:] else "is one of a kind"
        yield f"{listed(map(called, group))} {rule}."
    if more := len(board.groups[_MAX_GROUPS_LISTED:]):
        yield f"... and {counted(more, 'more group')}."
