"""Writing a puzzle or a board in any format that can hold it."""

import json
from collections.abc import Iterator

from slide.errors import InvalidPuzzle
from slide.formats import registry
from slide.formats.advice import Within
from slide.formats.unwrap.records import GOAL_LINE
from slide.model.board import Board
from slide.model.pack import Pack
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle

DEFAULT_FORMAT = "drawing"


def to_text(puzzle: Puzzle | Producer | Pack, format: str = DEFAULT_FORMAT) -> str:
    """The puzzle, or a board alone, as text that `parse` reads back.

    Raises InvalidPuzzle, with the reason, if the format cannot hold it. Only "json" holds a pack:
    a line for each level, which `load_pack` reads back.
    """
    if isinstance(puzzle, Pack):
        if format != "json":
            raise InvalidPuzzle(f"the {format} format cannot hold a pack; use 'json'")
        return "".join(lines_of(puzzle))
    return f"\n{GOAL_LINE}\n".join(to_texts(puzzle, format))


def lines_of(pack: Pack) -> Iterator[str]:
    for level in pack.levels:
        figures = {
            "metric": level.metric,
            "optimal": level.length,
            "positions": level.positions,
            "shortest_solutions": level.shortest_solutions,
        }
        stated = {key: figure for key, figure in figures.items() if figure is not None}
        line = json.loads(to_text(level.puzzle, "json")) | stated
        yield f"{json.dumps(line, ensure_ascii=False)}\n"


def to_texts(puzzle: Puzzle | Producer, format: str) -> list[str]:
    """The text of the puzzle's file, and that of the goal's if the format keeps it in another."""
    write = registry.named(format, registry.WRITABLE).write
    assert write is not None
    subject = puzzle if isinstance(puzzle, Puzzle) else Board.of(puzzle)
    try:
        return write(subject)
    except InvalidPuzzle as error:
        what = "puzzle" if isinstance(subject, Puzzle) else "board"
        refusal = f"the {format} format cannot hold this {what}: "
        raise InvalidPuzzle(Within(refusal, error._text or str(error))) from None
