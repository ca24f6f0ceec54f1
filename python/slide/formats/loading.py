"""Finding the files that a user's words refer to, and making a puzzle of what they hold."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import dialects
from slide.formats.options import LoadOptions
from slide.formats.readers import read
from slide.formats.reading import Reading, whole_puzzle_note
from slide.formats.source import STANDARD_INPUT, MissingFile, Source, read_source, text_source
from slide.model.board import Board
from slide.model.puzzle import Puzzle
from slide.support.files import StrPath
from slide.support.keywords import checked, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack


def read_board(path: StrPath) -> Board:
    """Read a board file: `height width`, then `row col height width` for each piece."""
    return dialects.read_numbers(
        read_source(path), None, checked(LoadOptions, {"format": "slide"})
    ).start


@takes(LoadOptions)
def load(
    source: StrPath,
    goal: StrPath | None = None,
    **options: Unpack[LoadOptions],
) -> Puzzle:
    """Load a puzzle: a bundled name, one file or two, or a generator's base path.

    The format is detected unless given. "-" is standard input.
    """
    start, reading, name = _load(source, goal, checked(LoadOptions, options))
    return reading.puzzle(start, options.get("partial", False), name)


@takes(LoadOptions)
def load_either(
    source: StrPath,
    goal: StrPath | None = None,
    **options: Unpack[LoadOptions],
) -> tuple[Puzzle | Board, list[str]]:
    """As `load`, but a board without a goal is no error. Also gives the notes."""
    start, reading, name = _load(source, goal, checked(LoadOptions, options))
    if reading.goal is None:
        return reading.start, reading.notes
    puzzle = reading.puzzle(start, options.get("partial", False), name)
    return puzzle, list(puzzle.notes)


@takes(LoadOptions)
def parse(
    text: str | bytes,
    goal: str | bytes | None = None,
    **options: Unpack[LoadOptions],
) -> Puzzle:
    """The puzzle in a string, or in the bytes of a file. The format is detected unless given."""
    options = checked(LoadOptions, options)
    start = text_source("<text>", text)
    reading = read(start, None if goal is None else text_source("<goal>", goal), options)
    return reading.puzzle(start, options.get("partial", False), None)


def puzzle_from_json(document: object, file: str = "<json>", line: int | None = None) -> Puzzle:
    """The puzzle in an object that is already decoded. Errors name this file and line."""
    from slide.formats.json_puzzle import read_document

    source = Source(file, "")
    try:
        if not isinstance(document, dict):
            raise source.error(None, 'the JSON must be one object, with a "start" and a "goal"')
        return read_document(document, source, checked(LoadOptions, {})).puzzle(source, False, None)
    except FormatError as error:
        raise FormatError(file, line, error.cause, error.excerpt) from None


def _load(
    source: StrPath, goal: StrPath | None, options: LoadOptions
) -> tuple[Source, Reading, str | None]:
    if source == goal == STANDARD_INPUT:
        raise InvalidPuzzle("the board and the goal cannot both come from standard input")
    start_path, goal_path, bundled = _locate(source)
    notes: list[str] = []
    if goal is not None:
        goal_path, notes = _locate_goal(goal)
    elif bundled:
        options = options | {"format": None if goal_path is None else "slide"}
    start = read_source(start_path)
    if goal_path is None:
        reading = read(start, None, options)
    else:
        goal_file = read_source(goal_path)
        if goal is not None and goal_path != goal:  # Messages use the name that was given.
            goal_file = goal_file._replace(name=os.fsdecode(goal))
        reading = read(start, goal_file, options)
    reading.notes.extend(notes)
    name = os.path.basename(start_path if bundled else source)
    return start, reading, None if name == STANDARD_INPUT else name


def _is_file(path: StrPath) -> bool:
    # Not isfile(): pipes count.
    return path == STANDARD_INPUT or (os.path.exists(path) and not os.path.isdir(path))


def _locate(source: StrPath) -> tuple[StrPath, StrPath | None, bool]:
    """The board's file, the goal's if the name implies one, and whether they are bundled."""
    name = os.fsdecode(source)
    if _is_file(source):
        return source, None, False
    if _is_file(name + "Initial"):
        return name + "Initial", name + "Final", False
    if bundled := library.find(name):
        return bundled, bundled + ".goal" if _is_file(bundled + ".goal") else None, True
    if os.path.isdir(name):
        return source, None, False  # Reading it gives the right error.
    raise _missing(name)


def _locate_goal(goal: StrPath) -> tuple[StrPath, list[str]]:
    """The goal's file, and any note on the choice."""
    name = os.fsdecode(goal)
    if _is_file(goal):
        return goal, []
    if bundled := library.find(name):
        if _is_file(bundled + ".goal"):
            return bundled + ".goal", [whole_puzzle_note(name)]
        return bundled, []
    if os.path.isdir(name):
        return goal, []
    raise _missing(name)


def _missing(name: str) -> MissingFile:
    cause = "there is no such file or bundled puzzle"
    if similar := library.nearest(name):
        cause += f"; did you mean {similar}?"
    return MissingFile(name, None, cause)
