"""`slide convert`."""

import os

import click

from slide.cli import options, paths, streams
from slide.cli.running import Failure, Status
from slide.errors import InvalidPuzzle
from slide.formats import LoadOptions
from slide.formats.loading import read_text
from slide.formats.registry import REGISTRY, WRITABLE
from slide.formats.writing import DEFAULT_FORMAT, to_text, to_texts
from slide.model.board import Board
from slide.model.puzzle import Puzzle
from slide.support import collector
from slide.support.files import write_together
from slide.support.keywords import checked
from slide.support.text import printable

_BY_SUFFIX = {format.suffixes: name for name, format in REGISTRY.items() if format.suffixes}
_USUAL = "".join(f"{name} for a {' or '.join(ends)} FILE, " for ends, name in _BY_SUFFIX.items())


@click.command("convert")
@options.puzzle
@click.option(
    "--to",
    type=click.Choice(WRITABLE),
    metavar="FORMAT",
    help=f"The format to write.  [default: {_USUAL}otherwise {DEFAULT_FORMAT}]",
)
@options.output("Write to FILE.  [default: standard output]")
@click.option("--force", is_flag=True, help="Replace the files if they exist.")
@collector.paused()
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
    paths.refuse_picture(output, "a converted puzzle")
    subject = options.load_puzzle_or_board(source, goal, reading)
    implied = (name for ends, name in _BY_SUFFIX.items() if (output or "").lower().endswith(ends))
    to = to or next(implied, DEFAULT_FORMAT)
    try:
        texts = to_texts(subject, to)
    except InvalidPuzzle as error:
        hint = ", ".join(other for other in WRITABLE if _can_write(other, subject))
        refusal = error._words("command") + (f"; try {hint}" if hint else "")
        raise Failure(Status.BAD_INPUT, refusal) from None

    if output is None or streams.is_standard_output(output):
        streams.out_bytes([(texts[0] if len(texts) == 1 else to_text(subject, to)).encode()])
    else:
        _write(dict(zip((output, f"{output}.goal"), texts, strict=False)), force)
    if not _is_detected(to, *texts):
        name = REGISTRY[to].written_as or to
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


def _is_detected(format: str, text: str, goal: str | None = None) -> bool:
    try:
        detected, meant = (
            read_text(text, goal, checked(LoadOptions, {"format": given}))
            for given in (None, format)
        )
    except InvalidPuzzle:
        return False
    return (*detected[:2], detected.other_goals) == (*meant[:2], meant.other_goals)
