"""The text in the page's text area, and the ways to get one. No request names a file."""

import json
import warnings
from functools import lru_cache
from typing import Any, NamedTuple

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import load, parse
from slide.formats.source import text_source
from slide.formats.writing import to_text
from slide.model.puzzle import Puzzle
from slide.support.text import shortened
from slide.utility.board_combo_generator import BoardComboGenerator

# A drawing is the easiest to edit, as long as there are Latin letters for its pieces.
_MAX_PIECES_DRAWN = 52
# The generator's max base, max power and max root.
PIECE_MIXES = {"tiles": (1, 1, 1), "small": (2, 1, 4), "klotski": (2, 1, 1), "large": (5, 1, 1)}


class Layout(NamedTuple):
    """A puzzle as text. `format` is None where it is to be detected."""

    text: str
    format: str | None = None


@lru_cache(maxsize=2)
def read(layout: Layout) -> Puzzle:
    return parse(layout.text, format=layout.format)


def written(puzzle: Puzzle) -> Layout:
    """The puzzle in the plainest format that gives it back unchanged."""
    is_small = len(puzzle.start.pieces) <= _MAX_PIECES_DRAWN
    formats = ("drawing", "json", "slide") if is_small else ("slide", "drawing", "json")
    refusal = InvalidPuzzle("no format can hold this puzzle")
    # Only JSON gives a name back.
    for format in ("json", *formats) if puzzle.name else formats:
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


def opening(puzzle: Puzzle) -> dict[str, Any]:
    """What the page starts with: a bundled puzzle by its name, or any other as text."""
    for entry in library.entries():
        if entry.name == puzzle.name and read(bundled(entry)) == puzzle:
            return {"library": entry.name}
    return {**written(unnamed(puzzle))._asdict(), "title": puzzle.name}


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


def of_files(files: list[bytes], format: str | None) -> Layout:
    """One file, or a board and its goal. A faulty file still gives its text, to be mended."""
    if len(files) == 2:
        board, goal = files
        return written(parse(board, goal, format=format))
    source = text_source("the file", files[0])
    if source.legacy is not None:
        try:
            # Only the reader can tell which legacy encoding makes sense of it.
            return written(parse(files[0], format=format))
        except FormatError:
            pass
    return Layout(source.text, format)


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


def unnamed(puzzle: Puzzle) -> Puzzle:
    return Puzzle(puzzle.start, puzzle.goal, partial=puzzle.partial)


def _gives(layout: Layout, puzzle: Puzzle) -> bool:
    try:
        found = read(layout)
    except InvalidPuzzle:
        return False
    # A goal that shows every piece means the same, whether it is called partial or full.
    shows_all = len(puzzle.goal.pieces) >= len(puzzle.start.pieces)
    same_extent = shows_all or found.partial == puzzle.partial
    return same_extent and (found.start, found.goal) == (puzzle.start, puzzle.goal)


def _row_by_row(text: str) -> str:
    return json.dumps(json.loads(text), ensure_ascii=False, indent=1) + "\n"
