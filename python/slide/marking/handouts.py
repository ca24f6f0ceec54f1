"""The two files in which a solver gets a case."""

from contextlib import suppress
from typing import NamedTuple

from slide.errors import InvalidPuzzle
from slide.formats import parse
from slide.formats.puzzles.numbers import SLIDE
from slide.formats.writing import to_texts
from slide.model.puzzle import Puzzle

JSON = "json"


class Handout(NamedTuple):
    """In a format that has one file for both, `board` and `goal` are the same text."""

    format: str
    board: str
    goal: str
    # As the files give it, and so with the names that the solver knows.
    puzzle: Puzzle


def handout_of(puzzle: Puzzle, format: str | None) -> Handout:
    """Without a format, Slide's dialect or else JSON. Raises InvalidPuzzle if it cannot be held."""
    # The case's name could give its answer away, and so could the order of its pieces.
    start, *goals = (
        board._with_pieces(sorted(board.pieces, key=lambda it: it[:2]), known_to_fit=True)
        for board in (puzzle.start, *puzzle.goals)
    )
    bare = Puzzle(start, goals, partial=puzzle.partial)
    if format is not None:
        return _written(bare, format)
    with suppress(InvalidPuzzle):
        handout = _written(bare, SLIDE.name)
        # A partial goal has no size line, and without it the numbers may fit another dialect too.
        if not puzzle.partial or parse(handout.board, handout.goal) == handout.puzzle:
            return handout
    return _written(bare, JSON)


def _written(puzzle: Puzzle, format: str) -> Handout:
    texts = to_texts(puzzle, format)
    return Handout(format, texts[0], texts[-1], parse(*texts, format=format))
