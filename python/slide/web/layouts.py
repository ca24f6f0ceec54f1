"""The text in the page's text area, and the ways to get one. No request names a file."""

import contextlib
import json
import warnings
from functools import lru_cache
from typing import Any, NamedTuple

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import load, parse
from slide.formats.unwrap.rows import characters
from slide.formats.writing import to_text
from slide.generator.tiles import generate_tiles
from slide.messages import worded
from slide.model.puzzle import Puzzle
from slide.support import budget
from slide.support.text import shortened
from slide.utility.board_combo_generator import BoardComboGenerator
from slide.web import wire

# A drawing is the easiest to edit, as long as there are Latin letters for its pieces.
_MAX_PIECES_DRAWN = 52
# How deep in lists JSON holds the rows of boards.
_ROW_DEPTHS = {"start": 1, "goal": 1, "goals": 2}
# The generator's max base, max power and max root.
PIECE_MIXES = {"tiles": (1, 1, 1), "small": (2, 1, 4), "klotski": (2, 1, 1), "large": (5, 1, 1)}


class Layout(NamedTuple):
    """A puzzle as text. `format` is None where it is to be detected."""

    text: str
    format: str | None = None


@lru_cache(maxsize=2)
def read(layout: Layout) -> Puzzle:
    budget.check()
    return parse(layout.text, format=layout.format)


def loaded(layout: Layout) -> dict[str, Any]:
    """All that the page needs to open a puzzle."""
    puzzle = read(layout)
    return {**layout._asdict(), "puzzle": wire.to_page(puzzle), "notes": notes_of(puzzle)}


def written(puzzle: Puzzle) -> Layout:
    """The puzzle in the plainest format that gives it back unchanged."""
    is_small = len(puzzle.start.pieces) <= _MAX_PIECES_DRAWN
    formats: tuple[str, ...]
    formats = ("drawing", "json", "slide") if is_small else ("slide", "drawing", "json")
    formats = ("json", *formats) if _needs_json(puzzle) else formats
    refusal = InvalidPuzzle("no format can hold this puzzle")
    for format in formats if puzzle.name else ("tiles", *formats):
        budget.check()
        try:
            text = to_text(puzzle, format)
        except InvalidPuzzle as error:
            refusal = error if format == "json" else refusal
            continue
        text = _row_by_row(text) if format == "json" else text
        for layout in Layout(text), Layout(text, format):
            if _gives(layout, puzzle):
                return layout
    raise refusal


def saved(layout: Layout, title: str | None) -> dict[str, str]:
    """The text and suffix of a file that reads as this puzzle, with no option to help."""
    puzzle = read(layout)
    named = puzzle._named(title)
    for format, suffix in ("json", "json"), ("slide", "txt"), ("drawing", "txt"):
        with contextlib.suppress(InvalidPuzzle):
            text = to_text(named, format)
            text = _row_by_row(text) if format == "json" else text
            if _gives(Layout(text), puzzle):
                return {"text": text, "suffix": suffix}
    raise InvalidPuzzle("no format can hold this puzzle")


def rewritten(puzzle: Puzzle) -> dict[str, Any]:
    """A puzzle from elsewhere as text, with any notes on how it was read, which that text hides."""
    layout = written(puzzle)._asdict()
    return layout | {"notes": notes_of(puzzle)} if puzzle.notes else layout


def notes_of(puzzle: Puzzle) -> list[str]:
    return [worded(note, "page") for note in puzzle._notes]


def cause_of(error: InvalidPuzzle) -> str:
    """In the page's words, without a file or a line."""
    if isinstance(error, FormatError):
        return worded(error._cause(), "page")
    return error._words("page")


def opening(puzzle: Puzzle) -> dict[str, Any]:
    """What the page starts with: a bundled puzzle by its name, or any other as text."""
    for entry in library.entries():
        if entry.name == puzzle.name and read(bundled(entry)) == puzzle:
            return {"library": entry.name}
    return {**rewritten(unnamed(puzzle)), "title": puzzle.name}


def entry_called(name: str) -> library.Entry:
    # A path is never built from the request: the name only picks among the library's own.
    entry = next((entry for entry in library.entries() if entry.name == name), None)
    if entry is None:
        raise InvalidPuzzle(f"the library has no puzzle called {shortened(name)!r}")
    return entry


def bundled(entry: library.Entry) -> Layout:
    if entry.text.startswith(";"):
        lines = entry.text.splitlines(keepends=True)
        return Layout("".join(line for line in lines if not line.startswith(";")))
    file = library.path(entry.name)
    return written(unnamed(load(file, f"{file}.goal")))


def generated(height: int, width: int, spaces: int, mix: str, seed: int | None) -> Layout:
    """A random board with a goal that can be reached."""
    generator = BoardComboGenerator(
        height, width, spaces, *PIECE_MIXES[mix], "", seed=seed, solvable=True
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        puzzle = generator.generate()
    if puzzle.start == puzzle.goal:
        raise InvalidPuzzle("no piece could move to a new place; try another number of open cells")
    return written(puzzle)


def shuffled(height: int, width: int, seed: int | None) -> Layout:
    """Numbered tiles, in a random position that has a solution."""
    return written(generate_tiles(height, width, seed=seed))


def unnamed(puzzle: Puzzle) -> Puzzle:
    return puzzle._named(None)


def _needs_json(puzzle: Puzzle) -> bool:
    """Only JSON gives back a title, a long name, like tiles, or a rule that changes nothing."""
    names = (piece.name or "" for piece in puzzle.start.pieces)
    has_long_name = any(name[1:] and characters(name)[1:] for name in names)
    labels = [piece.name for piece in puzzle.start.pieces if piece.distinct]
    has_like_tiles = len(set(labels)) < len(labels)
    return bool(puzzle.name or puzzle.start._by_name.names or has_long_name or has_like_tiles)


def _gives(layout: Layout, puzzle: Puzzle) -> bool:
    try:
        found = read(layout)
    except InvalidPuzzle:
        return False
    # A goal that shows every piece means the same, whether it is called partial or full.
    shows_all = all(len(goal.pieces) >= len(puzzle.start.pieces) for goal in puzzle.goals)
    same_extent = shows_all or found.partial == puzzle.partial
    return same_extent and (found.start, found.goals) == (puzzle.start, puzzle.goals)


def _row_by_row(text: str) -> str:
    """The JSON with a line for each key, and for each row of a board."""

    def spread(value: Any, depth: int, indent: str = " ") -> str:
        if not depth:
            return json.dumps(value, ensure_ascii=False)
        items = (f"\n{indent} {spread(item, depth - 1, indent + ' ')}" for item in value)
        return f"[{','.join(items)}\n{indent}]"

    lines = (f' "{k}": {spread(v, _ROW_DEPTHS.get(k, 0))}' for k, v in json.loads(text).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
