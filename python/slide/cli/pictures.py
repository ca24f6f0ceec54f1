"""`--output` to a picture. What draws one is slow to import, and is loaded only then."""

import click

import slide
from slide.cli import paths
from slide.model.board import Board
from slide.model.pack import Pack
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.render.style import PALETTES, Theme
from slide.support import budget, collector
from slide.support.files import picture_format

theme = click.option(
    "--theme", type=click.Choice(PALETTES), help="The colours of a picture.  [default: light]"
)


def requested(path: str | None, theme: Theme | None, animated: Board | None = None) -> str | None:
    """The path, if its suffix asks for a picture. Raises if a library is missing."""
    if path is not None and picture_format(path):
        with budget.uncounted():
            from slide.render.images import require_libraries

        require_libraries(path, animated)
        return path
    if theme:
        raise click.UsageError("--theme needs an --output that ends in .svg, .png or .gif.")
    return None


def output_file(output: str | None, source: str, goal: str | None) -> str | None:
    """As `paths.output_file`, but a picture gets no text even if standard output leads there."""
    file = paths.output_file(output, source, goal)
    return output if output and picture_format(output) else file


def write(path: str, subject: Board | Puzzle | Pack | Result, theme: Theme | None) -> None:
    with paths.writing(path), collector.paused():
        slide.draw(subject, path, theme=theme or "light")
