"""A puzzle as the page holds it: kinds with their rules and styles, and pieces of those kinds."""

from typing import Any

from slide.errors import InvalidPuzzle
from slide.model.board import Board
from slide.model.pieces import Piece, Shape
from slide.model.puzzle import Puzzle
from slide.render import style


def to_page(puzzle: Puzzle) -> dict[str, Any]:
    start, goal = puzzle.start, puzzle.goal
    piece_styles = style.piece_styles(start, goal)
    numbers = {kind: number for number, kind in enumerate(piece_styles)}
    opening = style.exit_of(goal)

    def placed(board: Board) -> list[dict[str, Any]]:
        return [
            {
                "kind": numbers[start._kind_of(piece)],
                "row": piece.row,
                "col": piece.col,
                "name": piece.name,
            }
            for piece in board.pieces
        ]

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
            }
            for kind, piece_style in piece_styles.items()
        ],
        "pieces": placed(start),
        "goal": placed(goal),
    }


def from_page(described: dict[str, Any]) -> Puzzle:
    """The puzzle that the editor drew. Its goal asks only for the pieces that it shows.

    A kind's `slides` is not read: an edit may have outdated it, and the editor's new kinds lack it.
    """
    try:
        kinds = described["kinds"]
        shapes = [Shape.of(kind["cells"]) for kind in kinds]

        def piece(placed: dict[str, Any]) -> Piece:
            kind = placed["kind"]
            label = kinds[kind]["label"]
            name = label or placed["name"]
            return Piece(placed["row"], placed["col"], shapes[kind], name, label is not None)

        start, goal = (
            Board(
                described["height"],
                described["width"],
                map(piece, described[key]),
                walls=described["walls"],
                axis_locked=described["axisLocked"],
            )
            for key in ("pieces", "goal")
        )
        name = described["name"]
    except (LookupError, TypeError):
        raise InvalidPuzzle("this is not a puzzle as the page describes one") from None
    return Puzzle(start, goal, partial=True, name=name if isinstance(name, str) else None)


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
    return Puzzle(start._with_pieces(pieces), puzzle.goal, partial=puzzle.partial)
