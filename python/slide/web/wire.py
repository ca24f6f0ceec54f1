"""A puzzle as the page holds it: kinds with their rules and styles, and pieces of those kinds.

The page plays by the kinds. A piece also carries its own doors, lock and group, for the editor.
Saved games are found by a hash of the pieces, so a rule that is not in use has no key.
"""

from collections import defaultdict
from typing import Any

from slide.errors import InvalidPuzzle
from slide.model.board import Board
from slide.model.pieces import Piece, Shape
from slide.model.puzzle import Puzzle
from slide.render import style
from slide.render.tiles import are_tiles
from slide.support import budget


def to_page(puzzle: Puzzle) -> dict[str, Any]:
    start = puzzle.start
    piece_styles = style.piece_styles(start, *puzzle.goals)
    numbers = {kind: number for number, kind in enumerate(piece_styles)}
    opening = style.exit_of(*puzzle.goals)
    rules = _rules_by_name(start)

    def placed(piece: Piece) -> dict[str, Any]:
        budget.check()
        kind = numbers[start._kind_of(piece)]
        return {"kind": kind, "row": piece.row, "col": piece.col, "name": piece.name}

    goal, *other_goals = (list(map(placed, goal.pieces)) for goal in puzzle.goals)
    doors = [door._asdict() for door in style.doors_of(piece_styles)]
    return {
        "name": puzzle.name,
        "height": start.height,
        "width": start.width,
        "walls": sorted(start.walls),
        "axisLocked": start.axis_locked,
        "partial": puzzle.partial,
        "exit": opening and opening._asdict(),
        "kinds": [
            {
                "cells": kind.shape.cells,
                "label": kind.label,
                "slides": {"row": kind.vertical, "col": kind.horizontal},
                "patch": style.emblem_patch(kind.shape)._asdict(),
                **piece_style._asdict(),
                **_in_use(doors=sorted(kind.doors)),
            }
            for kind, piece_style in piece_styles.items()
        ],
        "pieces": [placed(piece) | rules.get(piece.name, {}) for piece in start.pieces],
        "goal": goal,
        **_in_use(otherGoals=other_goals, doors=doors, tiles=are_tiles(start, *puzzle.goals)),
    }


def _rules_by_name(board: Board) -> dict[str | None, dict[str, Any]]:
    groups = {name: number for number, names in enumerate(board.groups, 1) for name in names}
    return {
        name: _in_use(
            doors=sorted(board.doors.get(name, ())),
            lock=board.locks.get(name),
            group=groups.get(name),
        )
        for name in board._by_name.names
    }


def _in_use(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def from_page(described: dict[str, Any]) -> Puzzle:
    """The puzzle that the editor drew. Its goals ask only for the pieces that they show.

    The kinds' rules are not read: an edit may have outdated them, and new kinds lack them.
    """
    try:
        kinds = described["kinds"]
        shapes = [Shape.of(kind["cells"]) for kind in kinds]

        def piece(placed: dict[str, Any]) -> Piece:
            budget.check()
            kind = placed["kind"]
            label = kinds[kind]["label"]
            name = label or placed["name"]
            return Piece(placed["row"], placed["col"], shapes[kind], name, label is not None)

        def by_name(rule: str) -> dict[str, Any]:
            return {each["name"]: each[rule] for each in described["pieces"] if each.get(rule)}

        pieces = list(map(piece, described["pieces"]))
        groups: dict[int, list[Any]] = defaultdict(list)
        for placed, member in zip(described["pieces"], pieces, strict=True):
            if placed.get("group") and not member.distinct:
                groups[placed["group"]].append(member.name)
        start = Board(
            described["height"],
            described["width"],
            pieces,
            walls=described["walls"],
            axis_locked=described["axisLocked"],
            doors=by_name("doors"),
            groups=groups.values(),
            locks=by_name("lock"),
        )
        goals = [
            start._with_pieces(map(piece, goal))
            for goal in (described["goal"], *described.get("otherGoals", ()))
        ]
        name = described["name"]
    except (LookupError, TypeError):
        raise InvalidPuzzle("this is not a puzzle as the page describes one") from None
    return Puzzle(start, goals, partial=True, name=name if isinstance(name, str) else None)


def moved_to(puzzle: Puzzle, places: list[Any]) -> Puzzle:
    """The puzzle from a later position: a `[row, col]` for each piece, in the start's order."""
    start = puzzle.start
    try:
        pieces = [
            piece._replace(row=row, col=col)
            for piece, (row, col) in zip(start.pieces, places, strict=True)
        ]
    except (TypeError, ValueError):
        raise InvalidPuzzle("the position must give a row and a column for each piece") from None
    return Puzzle(start._with_pieces(pieces), puzzle.goals, partial=puzzle.partial)
