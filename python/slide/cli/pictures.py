"""`--output` to a picture. What draws one is loaded only then."""

from typing import Literal, NamedTuple

import click

from slide.cli import paths
from slide.model.board import Board
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.support.files import picture_format

Theme = Literal["light", "dark"]

theme = click.option(
    "--theme",
    type=click.Choice(["light", "dark"]),
    help="The colours of a picture.  [default: light]",
)


class Picture(NamedTuple):
    path: str
    theme: Theme

    def write(self, subject: Board | Puzzle | Result) -> None:
        from slide.render.images import draw

        with paths.writing(self.path):
            draw(subject, self.path, theme=self.theme)


def requested(
    path: str | None, theme: Theme | None, animated: Board | None = None
) -> Picture | None:
    """The picture that the path's suffix asks for, if any. Raises if a library is missing."""
    if path is None or picture_format(path) is None:
        if theme:
            raise click.UsageError("--theme needs an --output that ends in .svg, .png or .gif.")
        return None
    from slide.render.images import require_libraries

    require_libraries(path, animated)
    return Picture(path, theme or "light")
