"""The options of grading, as Python and the command both take them."""

import os
from typing import Annotated, TypedDict

from slide.formats.notations.notation import DIRECTIONS, Directions, check_directions
from slide.formats.registry import WRITABLE, named
from slide.model.moves import Metric
from slide.solving.options import BatchOptions
from slide.support.files import StrPath
from slide.support.keywords import Option, declared


def _like(name: str, help: str, default: object = None) -> Option:
    return declared(BatchOptions)[name]._replace(help=help, default=default)


class GradeOptions(TypedDict, total=False):
    submissions: Annotated[
        StrPath | None,
        Option(
            "Make a solver of each entry of this folder, which stands for {submission}.",
            lambda _, folder: os.fsdecode(folder),
            metavar="FOLDER",
        ),
    ]
    optimal: Annotated[
        Metric | None, _like("optimal", "A solution must be shortest in this metric.")
    ]
    time_limit: Annotated[
        float, _like("time_limit", "For each run of a solver. By default, 10 s.", 10.0)
    ]
    memory_limit: Annotated[
        int | str,
        _like("memory_limit", "For each run, with all its processes. By default, 2G.", 2 << 30),
    ]
    output_limit: Annotated[
        int | str | None,
        _like("memory_limit", "The most that a run may print. By default, 16M or 4K a cell."),
    ]
    search_limit: Annotated[
        float,
        _like("time_limit", "For Slide's own search of each case. By default, 10 s.", 10.0),
    ]
    threads: Annotated[
        int | None,
        _like("threads", "How many solvers run at once. By default, one for each core."),
    ]
    board_format: Annotated[
        str | None,
        Option(
            "Give the solvers every case in this format. By default it is slide, or else json.",
            lambda _, name: named(name, WRITABLE).name,
            metavar="FORMAT",
            choices=WRITABLE,
        ),
    ]
    directions: Annotated[
        Directions | None,
        Option(
            "Whose way an answer of directions alone gives: the blank's or the tile's.",
            check_directions,
            metavar="blank|tile",
            choices=DIRECTIONS,
        ),
    ]
    recompute: Annotated[
        bool, Option("Search, and take no answer that a case states on trust.", default=False)
    ]
    force: Annotated[bool, Option("Start the output file afresh.", default=False)]
