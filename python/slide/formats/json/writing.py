"""Writing a puzzle as JSON."""

import json
from collections import defaultdict
from itertools import chain

from slide.errors import InvalidPuzzle
from slide.formats.json.rows import can_name_a_piece
from slide.formats.shared.holding import every_board, require_implied_extent
from slide.formats.shared.lettering import (
    alphabet,
    cells,
    drawn,
    in_reading_order,
    is_plain,
    lettered,
)
from slide.formats.shared.rules import names_in
from slide.model.board import Board
from slide.model.pieces import Piece
from slide.model.plain import EMPTY, WALL
from slide.model.puzzle import Puzzle
from slide.support.text import shortened


def write(subject: Puzzle | Board) -> list[str]:
    require_implied_extent(subject)
    boards = every_board(subject)
    start = boards[0]
    needed = start._by_name.names | {piece.label for piece in start.pieces}

    def can_keep(name: str) -> bool:
        is_name = name not in (EMPTY, WALL) and can_name_a_piece(name)
        return _fits_a_string(name) or (is_name and (len(name) > 1 or name in needed))

    pieces = lettered(boards, alphabet(), can_keep)
    long_names = {p.name or "" for it in pieces for p in it if not _fits_a_string(p.name or "")}
    document: dict[str, object] = {}
    if isinstance(subject, Puzzle) and subject.name:
        document["name"] = subject.name
    floor = _floor(start)
    document["start"], *goals = ((cells if long_names else drawn)(floor, it) for it in pieces)
    if goals:
        document |= {"goals": goals} if goals[1:] else {"goal": goals[0]}
    document |= _rules(start, pieces)
    # What a terminal would obey or hide is escaped.
    is_plain_text = all(map(str.isprintable, [str(document.get("name")), *long_names]))
    return [json.dumps(document, ensure_ascii=not is_plain_text) + "\n"]


def _fits_a_string(name: str) -> bool:
    return is_plain(name) or (len(name) == 1 and "!" <= name <= "~" and name not in (EMPTY, WALL))


def _floor(start: Board) -> Board:
    """A goal that serves as a start may lack the piece of a door, which is then a wall to all."""
    shut = start._unowned_doors
    return Board(start.height, start.width, (), walls=start.walls | shut) if shut else start


def _rules(start: Board, pieces: list[list[Piece]]) -> dict[str, object]:
    """The rules that the start's pieces follow, under the names that they are written with."""
    old = dict(zip((p.name or "" for p in pieces[0]), in_reading_order(start), strict=True))
    kinds = {name: start._kind_of(piece) for name, piece in old.items()}
    locks = {name: start.locks.get(piece.name or "") for name, piece in old.items()}

    def spelled(names: list[str]) -> str | list[str]:
        text = "".join(names)
        is_clear = all(map(_fits_a_string, names)) and {*names_in(text, kinds.keys())} == {*names}
        return text if is_clear else names

    # Pieces that share a label are a group in all but name.
    sets = defaultdict(list)
    for name, kind in kinds.items():
        if kind.label or kind.group:
            sets[kind.label, kind.group].append(name)
    distinct = [names[0] for names in sets.values() if not names[1:]]
    shapes = {(piece.name, piece.shape) for piece in pieces[0]}
    strangers = (p for p in chain(*pieces) if (p.name, p.shape) not in shapes)
    if absent := {p.label for p in strangers if p.label}.difference(distinct):
        raise InvalidPuzzle(f"the goal has a label that the board lacks: {shortened(min(absent))}")
    # Without an entry, a piece would get the doors of its twin.
    with_doors = {kind._replace(doors=frozenset()) for kind in kinds.values() if kind.doors}
    newer = {
        "groups": [spelled(names) for names in sets.values() if names[1:]],
        "locks": {name: axis for name, axis in locks.items() if axis},
        "doors": {name: sorted(k.doors) for name, k in kinds.items() if k.doors or k in with_doors},
    }
    always = {"distinct": spelled(distinct), "axis_locked": start.axis_locked}
    return always | {key: rule for key, rule in newer.items() if rule}
