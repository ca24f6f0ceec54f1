"""The options of a search. Each is declared here once, for Python and for the command.

`SearchOptions` has them all. Its bases are the parts of it that other functions take.
"""

import math
import operator
import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypedDict

from slide.errors import WorkDirError
from slide.messages import Audience, option
from slide.model.moves import METRICS, Metric
from slide.model.result import Progress
from slide.support.budget import Event
from slide.support.files import StrPath
from slide.support.keywords import Option, checked
from slide.support.sizes import parse_size

_MAX_THREADS = 1024
# Some thirty years. A longer limit is none, and would overflow a clock.
_FOREVER = 1e9
_SECONDS_FOR_BEST = 10.0


def check_metric(name: str, value: Any) -> Metric:
    if value not in METRICS:
        raise ValueError(f"{name} must be 'steps', 'straight' or 'moves', not {value!r}")
    return METRICS[METRICS.index(value)]


def _seconds(name: str, value: Any) -> float:
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}")
    if not value >= 0:
        raise ValueError(f"{name} must be 0 or more, not {value!r}")
    return float(value) if value < _FOREVER else math.inf


def _size(name: str, value: Any) -> int:
    if isinstance(value, str):
        value = parse_size(value)
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be bytes, or a size such as '2G', not {value!r}")
    if not value >= 1:
        raise ValueError(f"{name} must be at least one byte, not {value!r}")
    return int(min(value, sys.maxsize))


def _threads(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not 1 <= value <= _MAX_THREADS:
        raise ValueError(f"{name} must be from 1 to {_MAX_THREADS}, not {value!r}")
    return operator.index(value)


def _function(name: str, value: Any) -> Any:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    return value


def _event(name: str, value: Any) -> Any:
    if not callable(getattr(value, "is_set", None)):
        raise TypeError(f"{name} must be an event, such as a threading.Event, not {value!r}")
    return value


def _folder(_name: str, value: StrPath) -> str:
    path = os.fsdecode(value)
    if not path or "\0" in path:
        raise WorkDirError(f"{path!r} is not the name of a folder")
    # The search must not lose its files if another thread changes the current folder.
    return os.path.abspath(path)


def _parse_seconds(text: str) -> float:
    try:
        if (seconds := float(text)) >= 0:
            return seconds
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a number of seconds, such as 30 or 0.5")


class Limits(TypedDict, total=False):
    time_limit: Annotated[
        float | None,
        Option(
            "Stop after so many seconds. By default there is no limit.",
            _seconds,
            metavar="SECONDS",
            parse=_parse_seconds,
        ),
    ]
    memory_limit: Annotated[
        int | str | None,
        Option(
            "Stop before using more bytes, such as 512M or 2G. By default, half of what is free.",
            _size,
            metavar="SIZE",
        ),
    ]


class _Shortness(TypedDict, total=False):
    optimal: Annotated[
        Metric | None,
        Option(
            "Find a shortest solution, counted in steps, straight slides or moves.",
            check_metric,
            metavar="|".join(METRICS),
            choices=METRICS,
        ),
    ]
    best: Annotated[
        Metric | None,
        Option(
            "Find as short a solution as the time allows, and a lower bound. "
            f"The time limit is then {_SECONDS_FOR_BEST:.0f} s unless one is given.",
            check_metric,
            metavar="|".join(METRICS),
            choices=METRICS,
        ),
    ]


class Resources(Limits, total=False):
    threads: Annotated[
        int | None,
        Option(
            "How many threads to use. The result does not depend on it.",
            _threads,
            metavar="N",
            parse=lambda text: int(text) if re.fullmatch(r"\s*[-+]?\d+\s*", text) else text,
        ),
    ]


class BatchOptions(_Shortness, Resources, total=False):
    pass


class _Watched(TypedDict, total=False):
    progress: Annotated[
        Callable[[Progress], object] | None,
        Option(
            "Called now and then on a long search. What it raises ends the search.",
            _function,
            python_only=True,
        ),
    ]


class Cancellable(TypedDict, total=False):
    cancel: Annotated[
        Event | None,
        Option(
            "A `threading.Event` or the like. Setting it stops the search.",
            _event,
            python_only=True,
        ),
    ]


class ExploreOptions(Limits, _Watched, Cancellable, total=False):
    pass


class DesignOptions(Resources, ExploreOptions, total=False):
    pass


class SearchOptions(BatchOptions, ExploreOptions, total=False):
    work_dir: Annotated[
        str | os.PathLike[str] | None,
        Option(
            "A folder where exact search keeps what does not fit in memory, and saves checkpoints. "
            "The same search resumes from there.",
            _folder,
            metavar="FOLDER",
        ),
    ]
    disk_limit: Annotated[
        int | str | None,
        Option(
            "The most that the work folder may hold. By default, half of the free space.",
            _size,
            metavar="SIZE",
        ),
    ]


def settled(options: Mapping[str, Any], audience: Audience = "python") -> Any:
    """Checked options, with what one implies for another. Raises ValueError if two conflict."""
    if options.get("best") is None:
        return options
    best, optimal, work_dir = (option(name, audience) for name in ("best", "optimal", "work_dir"))
    if options.get("optimal") is not None:
        raise ValueError(
            f"give {optimal} or {best}, not both: the first insists on a shortest solution, "
            "and the second takes the shortest that it finds in time"
        )
    if options.get("work_dir") is not None:
        raise ValueError(f"{best} saves nothing to resume from, so it takes no {work_dir}")
    seconds = options["time_limit"]
    return {**options, "time_limit": _SECONDS_FOR_BEST if seconds is None else seconds}


def for_core(options: ExploreOptions | SearchOptions) -> dict[str, Any]:
    """The options, checked, as the binding takes them."""
    values: dict[str, Any] = settled(checked(SearchOptions, options))
    if values["disk_limit"] is not None and values["work_dir"] is None:
        raise ValueError("disk_limit needs a work_dir")
    if (report := values["progress"]) is not None:
        values["progress"] = lambda *fields: report(Progress(*fields))
    return values
