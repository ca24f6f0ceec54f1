"""Keyword options that are declared once, however many functions take them.

A set of options is a `TypedDict`, and each of its fields is `Annotated` with an `Option`.
"""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import (
    TYPE_CHECKING,
    Any,
    NamedTuple,
    ParamSpec,
    TypeVar,
    cast,
    get_args,
    get_type_hints,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:
    Unpack = list  # Python 3.10 has none, and `takes` replaces the annotation that uses it.

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Option(NamedTuple):
    """`check` takes the option's name and a value other than None, and returns it normalised.

    On the command line, an option without a `metavar` is a switch, and `parse` reads a value.
    """

    help: str
    check: Callable[[str, Any], object] = lambda _, value: value
    default: object = None
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    parse: Callable[[str], object] = str
    python_only: bool = False
    # The flag may be given several times, and `check` gets all of its values.
    repeatable: bool = False


@functools.cache
def declared(options: type) -> dict[str, Option]:
    hints = get_type_hints(options, include_extras=True)
    return {name: get_args(hint)[1] for name, hint in hints.items()}


def checked(options: type, given: Mapping[str, Any]) -> Any:
    """Every option of the set, with its default or its checked value. Other keys are left out."""
    return {
        name: it.default if given.get(name) is None else it.check(name, given[name])
        for name, it in declared(options).items()
    }


def takes(keywords: type) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """Spells a function's `**options` out in its signature and docstring, and refuses others."""

    def decorate(function: Callable[_P, _R]) -> Callable[_P, _R]:
        options, hints = declared(keywords), get_type_hints(keywords)
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        added = [
            rest.replace(name=name, kind=rest.KEYWORD_ONLY, default=it.default, annotation=hint)
            for (name, it), hint in zip(options.items(), hints.values(), strict=True)
        ]
        known = {parameter.name for parameter in own + added}

        def call(*arguments: Any, **given: Any) -> Any:
            if unknown := given.keys() - known:
                cause = f"got an unexpected keyword argument {min(unknown)!r}"
                raise TypeError(f"{function.__name__}() {cause}")
            return function(*arguments, **given)

        async def call_and_wait(*arguments: Any, **given: Any) -> Any:
            return await call(*arguments, **given)

        is_async = inspect.iscoroutinefunction(function)
        strict = functools.wraps(function)(call_and_wait if is_async else call)
        strict.__dict__["__signature__"] = signature.replace(parameters=own + added)
        strict.__annotations__ = {**function.__annotations__, **hints}
        del strict.__annotations__[rest.name]
        lines = (f"    {name}: {it.help}" for name, it in options.items())
        strict.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Options:", *lines])
        return cast("Callable[_P, _R]", strict)

    return decorate
