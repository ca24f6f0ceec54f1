"""The options for loading a puzzle, as Python and the command both take them."""

import codecs
from typing import Annotated, TypedDict

from slide.formats.registry import FORMATS, named
from slide.support.keywords import Option


def _encoding(_: str, name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not a text encoding, such as utf-8 or gbk") from None
    return codecs.lookup(name).name


class LoadOptions(TypedDict, total=False):
    format: Annotated[
        str | None,
        Option(
            f"Read this format instead of detecting it: {', '.join(FORMATS)}.",
            lambda _, name: named(name).name,
            metavar="FORMAT",
            choices=FORMATS,
        ),
    ]
    distinct: Annotated[
        str,
        Option(
            "These pieces are not interchangeable with others of their shape.",
            lambda _, letters: "".join(letters),
            default="",
            metavar="LETTERS",
        ),
    ]
    axis_locked: Annotated[
        bool,
        Option("Wide pieces slide only sideways, and tall ones only up and down.", default=False),
    ]
    partial: Annotated[bool, Option("The goal shows only the pieces that matter.", default=False)]
    encoding: Annotated[
        str | None,
        Option("Read files in this encoding instead of guessing it.", _encoding, metavar="NAME"),
    ]
