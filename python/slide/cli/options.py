"""Arguments and options that several commands share."""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from slide import library
from slide.cli import streams
from slide.cli.results import sentence
from slide.cli.running import NO_OPTION
from slide.formats import LoadOptions, load_either
from slide.formats.loading import read_arguments
from slide.formats.shared.boards import puzzle_of
from slide.messages import option
from slide.model.board import Board
from slide.model.moves import METRICS
from slide.model.pack import Pack
from slide.model.puzzle import Puzzle
from slide.solving import options as search_options
from slide.support import budget, collector
from slide.support.budget import Budget
from slide.support.keywords import Option, declared

_Function = TypeVar("_Function", bound=Callable[..., object])


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(value.removeprefix(NO_OPTION), param, ctx)


class _Named(_File):
    """A path or a bundled name. The shell completes both."""

    def __init__(self, bundled: Callable[[], list[str]]) -> None:
        super().__init__(readable=False)
        self.bundled = bundled

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        names = [name for name in self.bundled() if name.startswith(incomplete)]
        if not names:
            return super().shell_complete(ctx, param, incomplete)
        # bash offers either our words or its own files, so matching files are listed here too.
        names += [name for name in os.listdir() if name.startswith(incomplete) and name[0] != "."]
        return [CompletionItem(name) for name in sorted(set(names))]


# The readers and `paths` report a file that cannot be used.
FILE = _File(readable=False)
PUZZLE = _Named(lambda: library.names() + library.packs())
MANY = _Named(library.packs)
METRIC = click.Choice(METRICS)

metric = click.option(
    "--metric", type=METRIC, default="moves", show_default=True, help="What counts as one."
)


def flags(
    options: type, parameter: str, **helps: str | None
) -> Callable[[Callable[..., object]], Callable[..., object]]:
    """Adds a flag for each option of a declared set, and passes them all as one `parameter`.

    `helps` gives an option another help text, or with None leaves it out.
    """
    chosen = {
        name: it._replace(help=text)
        for name, it in declared(options).items()
        if not it.python_only and (text := helps.get(name, it.help))
    }

    def decorate(function: Callable[..., object]) -> Callable[..., object]:
        @wraps(function)
        def gathered(**given: object) -> object:
            values = {name: given.pop(name) for name in chosen}
            return function(**given, **{parameter: values})

        return _decorated(gathered, *(_flag(name, it) for name, it in chosen.items()))

    return decorate


def limited(
    options: type, parameter: str, **helps: str | None
) -> Callable[[Callable[..., object]], Callable[..., object]]:
    """As `flags`, and the time limit and the memory limit hold for the whole command."""

    def decorate(function: Callable[..., object]) -> Callable[..., object]:
        @wraps(function)
        def within_limits(**given: Any) -> object:
            limits = given[parameter] = settled(given[parameter])
            with Budget(limits["time_limit"], limits["memory_limit"]).enforced():
                return function(**given)

        return flags(options, parameter, **helps)(within_limits)

    return decorate


def settled(searching: Mapping[str, Any]) -> Any:
    try:
        return search_options.settled(searching, "command")
    except ValueError as conflict:
        raise click.UsageError(sentence(str(conflict))) from None


def _flag(name: str, it: Option) -> Callable[[_Function], _Function]:
    def value(_context: click.Context, _flag: click.Parameter, text: str | None) -> object:
        try:
            return it.default if text is None else it.check(name, it.parse(text))
        except (TypeError, ValueError) as error:
            raise click.BadParameter(str(error)) from None

    flag = option(name, "command")
    if it.metavar is None:
        return click.option(flag, is_flag=True, help=it.help)
    if it.repeatable:
        return click.option(flag, multiple=True, metavar=it.metavar, help=it.help)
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
    with budget.doing("reading the puzzle"), collector.paused():
        loaded = puzzle_of(read_arguments(source, goal, reading), reading["partial"])
    streams.note(*loaded._notes)
    return loaded


def load_puzzle_or_board(source: str, goal: str | None, reading: LoadOptions) -> Puzzle | Board:
    """For a command that can do without a goal."""
    with budget.doing("reading the puzzle"), collector.paused():
        loaded, notes = load_either(source, goal, **reading)
    streams.note(*notes)
    return loaded


def load_puzzle_or_pack(source: str, goal: str | None, reading: LoadOptions) -> Puzzle | Pack:
    """For a command that also takes a folder, a file of many puzzles or a bundled pack."""
    loaded = load_any(source, goal, reading, needs_goal=True)
    assert not isinstance(loaded, Board)
    return loaded


def load_any(
    source: str, goal: str | None, reading: LoadOptions, *, needs_goal: bool = False
) -> Puzzle | Pack | Board:
    with budget.uncounted():
        from slide.formats.packs import notes_on, read_one_or_many

    with budget.doing("reading the puzzle"), collector.paused():
        found = read_one_or_many(source, goal, reading)
        if isinstance(found, Pack):
            streams.note(*notes_on(found))
            return found
        if found.goal is None and not needs_goal:
            streams.note(*found.notes)
            return found.start
        loaded = puzzle_of(found, reading["partial"])
    streams.note(*loaded._notes)
    return loaded


def _decorated(function: _Function, *decorators: Callable[[_Function], _Function]) -> _Function:
    for decorator in reversed(decorators):
        function = decorator(function)
    return function
