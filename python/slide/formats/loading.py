"""Finding the files that a user's words refer to, and making a puzzle of what they hold."""

import os

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats.advice import whole_puzzle_note
from slide.formats.format import Reading
from slide.formats.options import LoadOptions
from slide.formats.puzzles import json, numbers
from slide.formats.reading import read
from slide.formats.shared.boards import puzzle_of
from slide.formats.source import STANDARD_INPUT, MissingFile, read_source, text_source
from slide.formats.unwrap.records import Records
from slide.messages import Text
from slide.model.board import Board
from slide.model.puzzle import Puzzle
from slide.support.files import StrPath
from slide.support.keywords import Unpack, checked, takes


def read_board(path: StrPath) -> Board:
    """Read a board file: `height width`, then `row col height width` for each piece."""
    options = checked(LoadOptions, {"format": numbers.SLIDE.name})
    return numbers.read(Records(read_source(path)), options).start


@takes(LoadOptions)
def load(source: StrPath, goal: StrPath | None = None, **options: Unpack[LoadOptions]) -> Puzzle:
    """Load a puzzle: a bundled name, one file or two, or a generator's base path.

    The format is detected unless given. "-" is standard input.
    """
    options = checked(LoadOptions, options)
    return puzzle_of(read_files(source, goal, options), options["partial"])


@takes(LoadOptions)
def load_either(
    source: StrPath, goal: StrPath | None = None, **options: Unpack[LoadOptions]
) -> tuple[Puzzle | Board, list[Text]]:
    """As `load`, but a board without a goal is no error. Also gives the notes."""
    options = checked(LoadOptions, options)
    reading = read_files(source, goal, options)
    if reading.goal is None:
        return reading.start, reading.notes
    puzzle = puzzle_of(reading, options["partial"])
    return puzzle, list(puzzle._notes)


@takes(LoadOptions)
def parse(
    text: str | bytes, goal: str | bytes | None = None, **options: Unpack[LoadOptions]
) -> Puzzle:
    """The puzzle in a string, or in the bytes of a file. The format is detected unless given."""
    options = checked(LoadOptions, options)
    return puzzle_of(read_text(text, goal, options), options["partial"])


def puzzle_from_json(document: object, file: str = "<json>", line: int | None = None) -> Puzzle:
    """The puzzle in an object that is already decoded. Errors name this file and line."""
    try:
        return puzzle_of(json.read_object(document, checked(LoadOptions, {})), False)
    except FormatError as error:
        raise FormatError(file, line, error._cause(), error.excerpt) from None


def read_text(text: str | bytes, goal: str | bytes | None, options: LoadOptions) -> Reading:
    start = text_source("<text>", text, options["encoding"])
    end = None if goal is None else text_source("<goal>", goal, options["encoding"])
    return read(start, end, options)


def read_files(source: StrPath, goal: StrPath | None, options: LoadOptions) -> Reading:
    if source == goal == STANDARD_INPUT:
        raise InvalidPuzzle("the board and the goal cannot both come from standard input")
    start_path, goal_path, bundled = _locate(source)
    encoding = goal_encoding = None if bundled else options["encoding"]
    notes = []
    if goal is not None:
        goal_path, own_goal, is_bundled = _locate(goal, may_be_base=False)
        goal_encoding = None if is_bundled else options["encoding"]
        if own_goal is not None:
            goal_path, notes = own_goal, [whole_puzzle_note(os.fsdecode(goal))]
    elif bundled:
        options = options | {"format": None if goal_path is None else numbers.SLIDE.name}
    start = read_source(start_path, encoding)
    end = None if goal_path is None else read_source(goal_path, goal_encoding)
    if end and goal is not None and goal_path != goal:  # Messages use the name that was given.
        end = end._replace(name=os.fsdecode(goal))
    reading = read(start, end, options)
    name = None if source == STANDARD_INPUT else os.path.basename(start_path if bundled else source)
    return reading._replace(notes=[*reading.notes, *notes], name=reading.name or name)


def _is_file(path: StrPath) -> bool:
    # Not isfile(): pipes count.
    return path == STANDARD_INPUT or (os.path.exists(path) and not os.path.isdir(path))


def _locate(source: StrPath, *, may_be_base: bool = True) -> tuple[StrPath, StrPath | None, bool]:
    """The named file, its goal's if the name implies one, and whether they are bundled."""
    name = os.fsdecode(source)
    if _is_file(source):
        return source, None, False
    if may_be_base and _is_file(name + "Initial"):
        return name + "Initial", name + "Final", False
    if bundled := library.find(name):
        return bundled, bundled + ".goal" if _is_file(bundled + ".goal") else None, True
    if os.path.isdir(name):
        return source, None, False  # Reading it gives the right error.
    hint = f"; did you mean {similar}?" if (similar := library.nearest(name)) else ""
    raise MissingFile(name, None, f"there is no such file or bundled puzzle{hint}")
