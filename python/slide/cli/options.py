"""Arguments and options that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

import click
from click.shell_completion import CompletionItem

from slide import library
from slide.cli import streams
from slide.formats import LoadOptions, load, load_either
from slide.messages import option
from slide.model.board import Board
from slide.model.moves import METRICS
from slide.model.puzzle import Puzzle
from slide.solving.options import MAX_THREADS
from slide.support.keywords import Option, declared
from slide.support.sizes import parse_size

_Function = TypeVar("_Function", bound=Callable[..., object])


class _PuzzleName(click.Path):
    """A path or the name of a bundled puzzle. The shell completes both."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = [name for name in library.names() if name.startswith(incomplete)]
        if not names:
            return super().shell_complete(ctx, param, incomplete)
        # bash offers either our words or its own files, so matching files are listed here too.
        names += [name for name in os.listdir() if name.startswith(incomplete) and name[0] != "."]
        return [CompletionItem(name) for name in sorted(set(names))]


# The readers and `paths` report a file that cannot be used.
FILE = click.Path(readable=False)
PUZZLE = _PuzzleName(readable=False)
METRIC = click.Choice(METRICS)

metric = click.option(
    "--metric", type=METRIC, default="moves", show_default=True, help="What counts as one."
)


def flags(
    options: type, parameter: str
) -> Callable[[Callable[..., object]], Callable[..., object]]:
    """Adds a flag for each option of a declared set, and passes them all as one `parameter`."""

    def decorate(function: Callable[..., object]) -> Callable[..., object]:
        @wraps(function)
        def gathered(**given: object) -> object:
            values = {name: given.pop(name) for name in declared(options)}
            return function(**given, **{parameter: values})

        return _decorated(gathered, *(_flag(name, it) for name, it in declared(options).items()))

    return decorate


def _flag(name: str, it: Option) -> Callable[[_Function], _Function]:
    def value(_context: click.Context, _flag: click.Parameter, text: str | None) -> object:
        try:
            return it.default if text is None else it.check(name, it.parse(text))
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    flag = option(name, "command")
    if it.metavar is None:
        return click.option(flag, is_flag=True, help=it.help)
    kind = click.Choice(it.choices) if it.choices else None
    return click.option(flag, type=kind, metavar=it.metavar, help=it.help, callback=value)


how_to_read = flags(LoadOptions, "reading")


def puzzle(function: Callable[..., object]) -> Callable[..., object]:
    """Adds `source`, `goal` and `reading`: the parameters of `load_puzzle`."""
    return _decorated(
        how_to_read(function),
        click.argument("source", metavar="PUZZLE", type=PUZZLE),
        click.argument("goal", required=False, type=FILE),
    )


def file(*names: str, help: str) -> Callable[[_Function], _Function]:
    return click.option(*names, type=FILE, metavar="FILE", help=help)


def output(help: str) -> Callable[[_Function], _Function]:
    return file("-o", "--output", help=help)


def load_puzzle(source: str, goal: str | None, reading: LoadOptions) -> Puzzle:
    loaded = load(source, goal, **reading)
    streams.note(*loaded._notes)
    return loaded


def load_puzzle_or_board(source: str, goal: str | None, reading: LoadOptions) -> Puzzle | Board:
    """For a command that can do without a goal."""
    loaded, notes = load_either(source, goal, **reading)
    streams.note(*notes)
    return loaded


threads = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="How many threads to use. The solution does not depend on it.",
)


def limits(function: _Function) -> _Function:
    """Adds `time_limit`, `memory_limit` and `threads`."""
    return time_and_memory_limits(threads(function))


def time_and_memory_limits(function: _Function) -> _Function:
    return _decorated(function, time_limit("no limit"), memory_limit("half of what is free"))


def time_limit(default_text: str) -> Callable[[_Function], _Function]:
    """`default_text` is what the help shows as the default."""
    return click.option(
        "--time-limit",
        type=_seconds,
        metavar="SECONDS",
        help=f"Stop after this long.  [default: {default_text}]",
    )


def memory_limit(default_text: str) -> Callable[[_Function], _Function]:
    """`default_text` is as for `time_limit`."""
    return click.option(
        "--memory-limit",
        type=parse_size,
        metavar="SIZE",
        help=f"Stop before using more, such as 512M or 2G.  [default: {default_text}]",
    )


def _seconds(text: str) -> float:
    try:
        if (seconds := float(text)) >= 0:
            return seconds
    except ValueError:
        pass
    raise click.BadParameter(f"{text!r} is not a number of seconds, such as 30 or 0.5")


def _decorated(function: _Function, *decorators: Callable[[_Function], _Function]) -> _Function:
    for decorator in reversed(decorators):
        function = decorator(function)
    return function
