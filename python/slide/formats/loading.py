"""Making a puzzle of a text, or of what a user's words refer to."""

import os
from collections.abc import Callable

from slide.errors import FormatError, InvalidPuzzle
from slide.formats.advice import Within, whole_puzzle_note
from slide.formats.arguments import is_convincing
from slide.formats.format import Reading
from slide.formats.items import Files, Item
from slide.formats.locating import Found, in_folder, locate, missing
from slide.formats.options import LoadOptions
from slide.formats.pairing import REMEDY
from slide.formats.picking import is_standard_input
from slide.formats.puzzles import json, numbers
from slide.formats.several import holds_several, read_file, read_one
from slide.formats.shared.boards import KLOTSKI_NOTE, puzzle_of
from slide.formats.shared.ordering import is_about_order
from slide.formats.source import TEXT, Source, read_source, text_source
from slide.formats.unwrap.records import Records
from slide.messages import Text
from slide.model.board import Board
from slide.model.puzzle import Puzzle
from slide.support.files import StrPath
from slide.support.keywords import Unpack, checked, takes
from slide.support.text import printable, shortened


def read_board(path: StrPath) -> Board:
    """Read a board file: `height width`, then `row col height width` for each piece."""
    options = checked(LoadOptions, {"format": numbers.SLIDE.name})
    return numbers.read(Records(read_source(path)), options).start


@takes(LoadOptions)
def load(source: StrPath, goal: StrPath | None = None, **options: Unpack[LoadOptions]) -> Puzzle:
    """Load a puzzle: a bundled name, one file or two, or a generator's base path.

    The format is detected unless given. "-" is standard input. "FILE#3" or "FILE#name" is one
    puzzle of a folder or a file of many.
    """
    options = checked(LoadOptions, options)
    return puzzle_of(read_files(source, goal, options), options["partial"])


@takes(LoadOptions)
def load_either(
    source: StrPath, goal: StrPath | None = None, **options: Unpack[LoadOptions]
) -> tuple[Puzzle | Board, list[Text]]:
    """A command's puzzle and its notes, where a board without a goal is no error."""
    options = checked(LoadOptions, options)
    reading = read_arguments(source, goal, options)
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
    start = text_source(TEXT, text, options["encoding"])
    end = None if goal is None else text_source("<goal>", goal, options["encoding"])
    return read_one(start, end, options)


def read_arguments(source: StrPath, goal: StrPath | None, options: LoadOptions) -> Reading:
    """As `read_files`, but a word that names nothing may be the puzzle or the goal itself."""
    start, end = _locate(source, goal, options, may_be_text=True)
    doubted = source if start.is_doubtful else goal if end and end.is_doubtful else None
    if doubted is None:
        return _read(start, end, options)
    doubted = os.fsdecode(doubted)
    try:
        reading = _read(start, end, options)
    except InvalidPuzzle:
        raise missing(doubted) from None
    if not is_convincing(reading):
        raise missing(doubted)
    reading.notes.append(
        f"There is no file {shortened(doubted)}; read those characters as a board."
    )
    return reading


def read_files(source: StrPath, goal: StrPath | None, options: LoadOptions) -> Reading:
    return _read(*_locate(source, goal, options), options)


def puzzle_in(
    item: Item, read: Callable[[LoadOptions], Reading] | None, options: LoadOptions
) -> Puzzle:
    """One puzzle of many. `read` is that of the item's label."""
    if item.names_files:
        return puzzle_of(_read_named(item, options), options["partial"])
    assert read is not None
    return puzzle_of(read(options), options["partial"])


def error_in(item: Item, error: InvalidPuzzle) -> FormatError:
    """A fault of one puzzle of many, at the item's place in its file."""
    if not isinstance(error, FormatError):
        return item.refusal(error)
    if item.pair:
        return error
    if error.file in ("", TEXT, item.where):
        return item.placed(error)
    # A file that the line names.
    line = "" if error.line is None else f", line {error.line}"
    cause = Within(printable(f"{error.file}{line}: "), error._cause())
    return FormatError(item.file, item.line, cause, error.excerpt)


def _read_named(item: Item, options: LoadOptions) -> Reading:
    """The puzzle in the files that an index's row or a folder's item names."""
    if item.table:
        return read_files(*item.table.files(item.text), options)
    return _read(in_folder(item), None, options)


def _locate(
    source: StrPath, goal: StrPath | None, options: LoadOptions, *, may_be_text: bool = False
) -> tuple[Found, Found | None]:
    if is_standard_input(source) and is_standard_input(goal):
        raise InvalidPuzzle("the board and the goal cannot both come from standard input")
    start = locate(source, options, may_be_text=may_be_text)
    if goal is None:
        return start, None
    end = locate(goal, options, is_goal=True, may_be_text=may_be_text)
    word = os.fsdecode(goal)
    if end.goal is not None:
        end = end._replace(board=end.goal, notes=(*end.notes, whole_puzzle_note(word)))
    return start, end._replace(name=word)


def _read(start: Found, end: Found | None, options: LoadOptions) -> Reading:
    pair = start.pair if end is None else None
    if end is None and start.is_bundled:
        options = options | {"format": None if start.goal is None else numbers.SLIDE.name}
    if end is None and start.goal is not None:
        end = Found(start.goal, is_bundled=start.is_bundled)
    picked = [it.board for it in (start, end) if it and isinstance(it.board, Item)]

    def placed(error: FormatError) -> FormatError:
        return next((item.placed(error) for item in picked if item.where == error.file), error)

    try:
        board, goal = _open(start, options), end and _open(end, options)
        if goal and end and end.is_bundled and end.name:  # Messages use the name that was given.
            goal = goal._replace(name=end.name)
        reading = read_one(board, goal, options)
    except FormatError as error:
        raise placed(error) from error.__cause__
    if pair:
        reading = _as_named(reading, pair, options)
    if start.is_bundled and end is None:  # Nothing in it is a guess.
        is_asked = options["tile_order"] is not None
        reading.notes[:] = [note for note in reading.notes if is_asked and is_about_order(note)]
    return reading._replace(
        notes=[*start.notes, *reading.notes, *(end.notes if end else ())],
        name=reading.name or start.name,
        no_goal=reading.no_goal and placed(reading.no_goal),
    )


def _as_named(reading: Reading, files: Files, options: LoadOptions) -> Reading:
    """Refuses files that hold something else than their names in a folder suggest."""
    if files.goal is not None:
        if whole_puzzle_note(files.goal) in reading.notes:
            cause = f"its name makes it the goal of {files.board}, but it is a whole puzzle"
            raise FormatError(files.goal, None, f"{cause}; {REMEDY}")
        return reading
    is_usual = KLOTSKI_NOTE in reading.notes or (reading.tile_order and not options["tile_order"])
    if files.expects_goal and (
        is_usual or (reading.goal is None and not holds_several(reading.no_goal))
    ):
        cause = f"this board has no goal, and no goal file's name goes with it; {REMEDY}"
        return reading._replace(
            goal=None,
            notes=[it for it in reading.notes if it != KLOTSKI_NOTE and not is_about_order(it)],
            no_goal=FormatError(files.board, None, cause),
        )
    return reading


def _open(found: Found, options: LoadOptions) -> Source:
    if isinstance(found.board, Source):
        return found.board
    if isinstance(found.board, Item):
        return found.board.source(options)
    return read_file(found.board, None if found.is_bundled else options["encoding"], options)
