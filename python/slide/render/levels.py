"""What a contact sheet says of a pack, and how it fills its rows, in a picture as in text."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from slide.model.moves import in_units
from slide.model.pack import Level, Pack
from slide.model.puzzle import Puzzle
from slide.support.text import counted

_Card = TypeVar("_Card")


def summary(pack: Pack) -> str:
    """Such as "100 levels of 3 to 35 moves.", if all state a length in one metric."""
    count, lengths = counted(len(pack), "level"), stated_lengths(pack)
    return f"{count} of {lengths}." if lengths else f"{count}."


def stated_lengths(pack: Pack) -> str | None:
    metric, *others = {level.metric for level in pack.levels} or {None}
    lengths = [level.length for level in pack.levels if level.length is not None]
    if metric is None or others or len(lengths) < len(pack):
        return None
    low, high = min(lengths), max(lengths)
    return f"{low:,} to " * (low < high) + in_units(high, metric)


def stated_length(level: Level) -> str | None:
    """In a caption, for which "straight slides" is too long."""
    if level.metric is None or level.length is None:
        return None
    is_straight = level.metric == "straight"
    return counted(level.length, "slide") if is_straight else in_units(level.length, level.metric)


def shared_goal(pack: Pack) -> Puzzle | None:
    """If several levels all have the same goals, the first, with only the walls that all have."""
    if len(pack) < 2 or any(_goals(puzzle) != _goals(pack[0]) for puzzle in pack):
        return None
    first, walls = pack[0], frozenset.intersection(*(puzzle.start.walls for puzzle in pack))
    start = first.start._with_rules(walls=walls)
    goals = [start._with_pieces(goal.pieces, known_to_fit=True) for goal in first.goals]
    return Puzzle(start, goals, partial=first.partial)


def in_rows(
    cards: Iterable[_Card], span: Callable[[_Card], int], across: int
) -> Iterator[list[_Card]]:
    """In order, as many to a row as fit `across` columns. A card takes `span` of them."""
    row: list[_Card] = []
    used = 0
    for card in cards:
        if row and used + span(card) > across:
            yield row
            row, used = [], 0
        row.append(card)
        used += span(card)
    if row:
        yield row


def _goals(puzzle: Puzzle) -> object:
    """With the pieces' names, by which a reader matches a goal with a board."""
    start = puzzle.start
    places = [{(piece, start._kind_of(piece)) for piece in goal.pieces} for goal in puzzle.goals]
    return start.height, start.width, dict(start.doors), places
