"""Applying the options that set rules, to what any format has read."""

from collections.abc import Iterable, Set

from slide.errors import InvalidPuzzle
from slide.formats.advice import Advice
from slide.formats.format import Options, Reading
from slide.formats.shared.boards import refuse_labels, reshaped
from slide.formats.shared.ordering import is_numbered, without_parity
from slide.formats.source import Source
from slide.formats.unwrap.rows import characters
from slide.model.board import Board
from slide.model.goals import goal_with
from slide.support.text import shortened

_LOOKED_AT = 1000


def with_options(
    reading: Reading, options: Options, source: Source, goal_source: Source | None = None
) -> Reading:
    """The reading under these options, which override its own labels and groups.

    Applying them again changes nothing, so a reader that needs them early may call this too.
    """
    if (order := options["tile_order"]) and reading.goal and not reading.tile_order:
        why = "has a goal of its own" if is_numbered(reading.start) else "is not numbered tiles"
        unused = Advice(f"The puzzle {why}, so ", "{} has no effect.", "tile_order", order)
        reading = reading._replace(notes=[*reading.notes, unused])
    goes_by_name = options["distinct"] or options["group"] or options["all_distinct"]
    if not (goes_by_name or options["axis_locked"]):
        return reading
    start = reading.start
    goals = [reading.goal, *reading.other_goals] if reading.goal else []
    if options["axis_locked"]:
        start = start._with_rules(axis_locked=True)
    if goes_by_name:
        start = _set_apart(start, options, source)
        goals = [_following(it, start, options, goal_source or source) for it in goals]
    if any(len(group) > 1 for group in start.groups):
        reading = without_parity(reading)
    try:
        goals = [goal_with(goal.pieces, start) for goal in goals]
    except InvalidPuzzle as error:
        raise (goal_source or source).error(None, f"in the goal, {error}") from None
    return reading._replace(start=start, goal=next(iter(goals), None), other_goals=tuple(goals[1:]))


def names_in(text: str, known: Set[str]) -> list[str]:
    """The names in a text such as "AB" or "K1,V2". Some of them may be unknown."""
    if text in known:
        return [text]
    names = [","] if "," in known and "," in text else []
    words = dict.fromkeys(text.replace(",", " ").split())
    # Among 1 to 15, "16" is a slip, and not 1 and 6.
    has_numbers = any(map(_is_long_number, words)) and any(map(_is_long_number, known))
    for word in words:
        is_whole = word in known or (has_numbers and _is_long_number(word))
        spellings = () if is_whole else (list(word), characters(word))
        names += next((it for it in spellings if known >= set(it)), [word])
    return names


def _is_long_number(word: str) -> bool:
    return len(word) > 1 and word.isdecimal()


def unknown_name(names: Iterable[str], known: Set[str], role: str) -> str | None:
    """What is wrong, if one of the names is no piece's."""
    for name in names:
        if name not in known:
            strange = [char for char in characters(name[:_LOOKED_AT]) if char not in known]
            nor = f", nor the name {strange[0]}" if strange and not known.isdisjoint(name) else ""
            return f"{shortened(name)} is named {role}, but no piece has that name{nor}"
    return None


def _set_apart(board: Board, options: Options, source: Source) -> Board:
    known = {piece.name for piece in board.pieces if piece.name}
    is_unnamed = (piece.name is None for piece in board.pieces)
    if board.pieces and (any if options["all_distinct"] else all)(is_unnamed):
        raise refuse_labels(source)

    def named(texts: Iterable[object], role: str) -> set[str]:
        names = [name for text in texts for name in names_in(str(text), known)]
        if fault := unknown_name(names, known, role):
            raise source.error(None, fault)
        return set(names)

    given = options["distinct"]
    distinct = named([given] if isinstance(given, str) else given, "as distinct")
    groups = [named(group, "in a group") for group in options["group"]]
    grouped: set[str] = set()
    for group in groups:
        if twice := group & distinct or group & grouped:
            also = "as distinct" if twice <= distinct else "in another"
            raise source.error(None, f"{shortened(min(twice))} is named in a group, and {also} too")
        grouped |= group
    groups += [set(group) - grouped - distinct for group in board.groups]
    if options["all_distinct"]:
        distinct |= known.difference(*groups)
    pieces = (
        it._replace(distinct=it.name in distinct or (it.distinct and it.name not in grouped))
        for it in board.pieces
    )
    return board._with_pieces(pieces, known_to_fit=True)._with_rules(groups=groups)


def _following(goal: Board, start: Board, options: Options, source: Source) -> Board:
    """The goal, with each piece labelled as its namesake now is."""
    if any(piece.name is None for piece in goal.pieces):
        raise refuse_labels(source)
    labelled = {piece.name: piece.distinct for piece in start.pieces}
    pieces = [it._replace(distinct=labelled.get(it.name, it.distinct)) for it in goal.pieces]
    followed = start._with_pieces(pieces, known_to_fit=True)
    if followed != goal and (fault := reshaped(start, followed)):
        raise source.error(None, fault[1])
    for piece in pieces if options["all_distinct"] else ():
        if piece.name not in labelled and not piece.distinct:
            cause = "but distinct pieces go by their names, and the board has none of that name"
            raise source.error(None, f"the goal has {shortened(piece.name or '')}, {cause}")
    return followed
