"""`slide convert`."""

import os

import click

from slide.cli import options, paths, streams
from slide.cli.running import Failure, Status
from slide.errors import InvalidPuzzle
from slide.formats import FORMATS, LoadOptions
from slide.formats.readers import read
from slide.formats.source import text_source
from slide.formats.writing import to_text, to_texts
from slide.model.board import Board
from slide.model.puzzle import Puzzle
from slide.support.files import write_together
from slide.support.keywords import checked
from slide.support.text import printable


@click.command("convert")
@options.puzzle
@click.option(
    "--to",
    type=click.Choice(FORMATS),
    metavar="FORMAT",
    help="The format to write.  [default: json for a .json or .jsonl FILE, otherwise drawing]",
)
@options.output("Write to FILE.  [default: standard output]")
@click.option("--force", is_flag=True, help="Replace the files if they exist.")
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    to: str | None,
    output: str | None,
    force: bool,
) -> Status:
    """Write a puzzle in another format.

    A format that cannot hold the puzzle is refused, with the reason. The formats of four numbers
    a piece put the goal in FILE.goal or, on standard output, after a line that says `goal`.

    \b
    Examples:
      slide convert klotski --to json
      slide convert tray tray.goal --to drawing
      slide convert level.txt --to slide --output board
    """
    subject = options.load_puzzle_or_board(source, goal, reading)
    to = to or ("json" if (output or "").lower().endswith((".json", ".jsonl")) else "drawing")
    try:
        text, goal_text = to_texts(subject, to)
    except InvalidPuzzle as error:
        hint = ", ".join(other for other in FORMATS if other != to and _can_write(other, subject))
        raise Failure(Status.BAD_INPUT, f"{error}; try {hint}" if hint else str(error)) from None

    if output is None or streams.is_standard_output(output):
        streams.out_bytes([(text if goal_text is None else to_text(subject, to)).encode()])
    else:
        files = {output: text} if goal_text is None else {output: text, f"{output}.goal": goal_text}
        _write(files, force)
    if not _is_detected(text, goal_text, to):
        name = "digits-2-tall" if to == "digits" else to
        streams.note(f"this text can be read in another way too, so read it with --format {name}.")
    return Status.SUCCESS


def _can_write(format: str, subject: Puzzle | Board) -> bool:
    try:
        to_texts(subject, format)
    except InvalidPuzzle:
        return False
    return True


def _write(files: dict[str, str], force: bool) -> None:
    for path in files:
        paths.require_writable(path)
        if os.path.isfile(path) and not force:
            raise Failure(Status.BAD_INPUT, f"{path} exists already; --force replaces it")
    with paths.writing(next(iter(files))):
        write_together({path: [text] for path, text in files.items()})
    streams.err(printable(f"Wrote {' and '.join(files)}."))


def _is_detected(text: str, goal: str | None, format: str) -> bool:
    files = text_source("", text), None if goal is None else text_source("", goal)
    try:
        detected, meant = (
            read(*files, checked(LoadOptions, {"format": given})) for given in (None, format)
        )
    except InvalidPuzzle:
        return False
    return (detected.start, detected.goal) == (meant.start, meant.goal)
