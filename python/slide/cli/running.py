"""Runs a command, and turns every way in which it can end into an exit status."""

import contextlib
import os
import sys
from enum import IntEnum
from typing import Any, NoReturn

import click
from click.shell_completion import shell_complete

from slide.cli import signals, streams
from slide.cli.signals import Terminated
from slide.errors import InvalidPuzzle, WorkDirError
from slide.model.endings import Stop
from slide.support.budget import LimitReached
from slide.support.exhaustion import refusals_as_memory_errors
from slide.support.extras import MissingExtra
from slide.support.text import printable

_COMPLETION = "_SLIDE_COMPLETE"
# Put before `-#3`, which click would take for an option. No argument can hold it.
NO_OPTION = "\0"


class Status(IntEnum):
    """What a command returns."""

    SUCCESS = 0
    REFUTED = 1
    BAD_INPUT = 2
    STOPPED = 3
    FAULT = 4
    INTERRUPTED = 130


class Failure(Exception):
    """Ends a command with one line of explanation."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


def run_command(command: click.Command, name: str) -> NoReturn:
    streams.prepare()
    try:
        with signals.as_interruptions():
            status = _status_of(command, name)
            streams.finish()
    except KeyboardInterrupt as interruption:
        status = interruption.status if isinstance(interruption, Terminated) else Status.INTERRUPTED
        with contextlib.suppress(KeyboardInterrupt):
            streams.finish("Interrupted.")
        signals.pass_on(status)
    sys.exit(int(status))


def _invoke(command: click.Command, name: str) -> int:
    # click's main() is not used, since even outside its standalone mode it exits with 1, which
    # means "unsolvable", on a closed pipe or an unknown shell.
    settings: dict[str, Any] = {"help_option_names": ["-h", "--help"]}
    if request := os.environ.get(_COMPLETION):
        if shell_complete(command, settings, name, _COMPLETION, request):
            known = "bash_source, zsh_source or fish_source"
            raise Failure(Status.BAD_INPUT, f"{_COMPLETION} must be {known}, not {request}")
        return Status.SUCCESS
    words = _expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    words = [NO_OPTION + word if word.startswith("-#") else word for word in words]
    with command.make_context(name, words, **settings) as context:
        return int(command.invoke(context) or Status.SUCCESS)


def _expanded(words: list[str]) -> list[str]:
    """With `~`, `*` and `?` expanded, which a Windows shell leaves to the program."""
    import glob

    expanded = []
    for word in map(os.path.expanduser, words):
        # Brackets are common in names and in a puzzle's own text, and are no pattern on Windows.
        pattern = word.replace("[", "[[]")
        matches = glob.glob(pattern, recursive=True) if {"*", "?"} & {*word} else []
        expanded += sorted(matches) or [word]
    return expanded


def _status_of(command: click.Command, name: str) -> int:
    try:
        with refusals_as_memory_errors():
            return _invoke(command, name)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.ClickException as error:
        with streams.guard_stderr():
            error.show()
        return Status.BAD_INPUT
    except KeyboardInterrupt:
        raise
    except BrokenPipeError:
        return Status.SUCCESS
    except Failure as failure:
        streams.err(f"Error: {printable(str(failure))}")
        return failure.status
    except InvalidPuzzle as error:
        streams.err(f"Error: {error._words('command')}")
        return Status.BAD_INPUT
    except (MissingExtra, WorkDirError) as error:
        streams.err(f"Error: {printable(str(error))}")
        return Status.BAD_INPUT
    except (LimitReached, MemoryError) as error:
        streams.finish(printable(f"Stopped: {Stop.at(error).words('command')}."))
        return Status.STOPPED
    except OSError as error:
        where = "" if error.filename is None else f"{error.filename}: "
        streams.err(printable(f"Error: {where}{error.strerror or error}"))
    except BaseException as error:  # A panic in the engine is not an Exception.
        if os.environ.get("SLIDE_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        streams.err(printable(f"Internal error: {type(error).__name__}: {error}"))
        streams.err("This is a fault in Slide. Set SLIDE_TRACEBACK=1 to see where it happened.")
    return Status.FAULT
