"""Handing a board and a goal to the readers of their formats, which need not be the same."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slide.errors import FormatError
from slide.formats import dialects
from slide.formats.detection import Family, family_of
from slide.formats.reading import KLOTSKI_NOTE, Reading, whole_puzzle_note
from slide.formats.source import Source, other_guesses

if TYPE_CHECKING:
    from slide.formats.options import LoadOptions

FORMATS = (
    *dialects.NAMES,
    "drawing",
    "digits",
    "digits-2-tall",
    "digits-2-wide",
    "json",
    "rush-hour",
)


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")


def read(start: Source, goal: Source | None, options: LoadOptions) -> Reading:
    """What the files hold. A legacy encoding is told by which one makes sense of them."""
    legacy = start if start.legacy else goal if goal and goal.legacy else None
    if legacy is None or (legacy is start and family_of(start) == "numbers"):
        return _read(start, goal, options)
    errors = []
    goal_guesses = dict(other_guesses(goal)) if goal and goal.legacy else {}
    for encoding, guess in other_guesses(legacy):
        try:
            reading = _read(
                guess if legacy is start else start, goal_guesses.get(encoding, goal), options
            )
        except FormatError as error:
            errors.append(error)
            continue
        if not all((piece.name or "").isascii() for piece in reading.start.pieces):
            reading.notes.append(f"{legacy.name} is not UTF-8; read it as {encoding}.")
        return reading
    first = errors[0]
    cause = f"{first.cause} (the file is not UTF-8, so its letters may have been misread)"
    raise FormatError(first.file, first.line, cause, first.excerpt)


def _read(start: Source, goal: Source | None, options: LoadOptions) -> Reading:
    family = _family(start, options["format"], has_goal=goal is not None)
    if family == "numbers":
        start, own_goal = dialects.split_off_goal(start)
        goal = goal or own_goal
    if goal is None:
        return _read_family(family, start, None, options)

    goal_family = family_of(goal)
    if goal_family == "numbers" and (goal_alone := dialects.split_off_goal(goal)[1]):
        reading = _read(start, goal_alone, options)
        return reading._replace(notes=[*reading.notes, whole_puzzle_note(goal.name)])
    if options["format"] is not None and options["format"].startswith("digits"):
        goal_family = "drawing"  # Digits with gaps between them can pass for numbers.
    if family == goal_family and family in ("numbers", "drawing"):
        return _read_family(family, start, goal, options)
    reading = _read_family(family, start, None, options)
    reading = reading._replace(notes=[note for note in reading.notes if note != KLOTSKI_NOTE])
    if goal_family == "numbers":
        return dialects.read_numbered_goal(goal, reading, options["format"])
    if goal_family == "json":
        from slide.formats.json_puzzle import read_json_goal

        return reading._replace(goal=read_json_goal(goal, reading.start, reading.notes))
    from slide.formats.drawing import read_drawn_goal

    return reading._replace(goal=read_drawn_goal(goal, reading.start, reading.notes))


def _family(source: Source, format: str | None, *, has_goal: bool) -> Family:
    if format == "json":
        return "json"
    if format in dialects.NAMES and not has_goal:
        return "numbers"
    found = family_of(source)
    # Beside a board that is not numbers, a dialect can only be meant for the goal.
    if format is None or format in dialects.NAMES:
        return found
    return "record" if (format, found) == ("rush-hour", "record") else "drawing"


def _read_family(
    family: Family, start: Source, goal: Source | None, options: LoadOptions
) -> Reading:
    """Each reader is imported when it is needed, so that the command starts quickly."""
    if family == "numbers":
        return dialects.read_numbers(start, goal, options)
    if family == "json":
        from slide.formats.json_puzzle import read_json

        return read_json(start, options)
    from slide.formats import drawing, rush_hour

    if family == "record":
        return drawing.read_cars(rush_hour.read_record(start), options, [])
    if options["format"] in dialects.NAMES:
        options = options | {"format": None}
    return drawing.read_drawing(start, goal, options)
