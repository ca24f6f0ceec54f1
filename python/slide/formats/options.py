"""The options for loading a puzzle, as Python and the command both take them."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from slide.formats.readers import FORMATS, check_format
from slide.support.keywords import Option


def _format(_: str, name: str) -> str:
    check_format(name)
    return name


def _letters(_: str, letters: Iterable[str]) -> str:
    return "".join(letters)


class LoadOptions(TypedDict, total=False):
    format: Annotated[
        str | None,
        Option(
            f"Read this format instead of detecting it: {', '.join(FORMATS)}.",
            _format,
            metavar="FORMAT",
            choices=FORMATS,
        ),
    ]
    distinct: Annotated[
        str,
        Option(
            "These pieces are not interchangeable with others of their shape.",
            _letters,
            default="",
            metavar="LETTERS",
        ),
    ]
    axis_locked: Annotated[
        bool,
        Option("Wide pieces slide only sideways, and tall ones only up and down.", default=False),
    ]
    partial: Annotated[bool, Option("The goal shows only the pieces that matter.", default=False)]
