"""Standard output and error. A reader that goes away changes no command's exit status."""

import contextlib
import errno
import io
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from slide.messages import Text, worded
from slide.support import budget
from slide.support.alarm import Alarm
from slide.support.text import printable

_MOST_RINGS = 5


def prepare() -> None:
    """Make the streams safe to use, even if they are closed or cannot encode a user's text."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def finish(last_words: str | None = None) -> None:
    """Drop what could not be written, or Python would try again at exit and change the status.

    A command with last words is cut short, and does not wait for a reader that has fallen behind.
    """
    for stream, line in (sys.stdout, None), (sys.stderr, last_words):
        try:
            with Alarm(_impatient()) if last_words else contextlib.nullcontext():
                _print(line or (), stream)
        except OSError:
            _discard(stream)


def _impatient() -> Callable[[], None]:
    """Counts the alarm's rings and not the time, in which the process may not have run at all."""
    rings = itertools.count(1)

    def ring() -> None:
        if next(rings) >= _MOST_RINGS:
            raise TimeoutError

    return ring


def is_standard_output(path: str) -> bool:
    """Replacing the file behind standard output would lose what it holds, as after `>> log`."""
    try:
        return path == "-" or os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):
        return False


def out(lines: str | Iterable[str]) -> None:
    """Print on standard output. Lines are taken one by one, until the reader goes away."""
    with _guard_stdout():
        _print(lines, sys.stdout)


def out_bytes(chunks: Iterable[bytes]) -> bool:
    """Stream bytes to standard output. Returns False if the reader has gone away."""
    with _guard_stdout():
        for chunk in chunks:
            budget.check_between_parts()
            # Under `python -u` the stream is raw, and may take only part of a chunk.
            unsent = memoryview(chunk)
            while unsent:
                unsent = unsent[sys.stdout.buffer.write(unsent) or 0 :]
        sys.stdout.buffer.flush()
        return True
    return False


def err(lines: str | Iterable[str]) -> None:
    """Print on standard error."""
    with guard_stderr():
        _print(lines, sys.stderr)


def note(*texts: Text) -> None:
    err(f"Note: {printable(worded(text, 'command'))}" for text in texts)


@contextlib.contextmanager
def guard_stderr() -> Iterator[None]:
    """Ignores a failure to write: a message that cannot be shown is no reason to lose a result."""
    try:
        yield
    except OSError:
        _discard(sys.stderr)


@contextlib.contextmanager
def _guard_stdout() -> Iterator[None]:
    try:
        with budget.doing("writing to standard output"):
            yield
    except OSError as error:
        _discard(sys.stdout)
        closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or closed_on_windows):
            raise OSError(error.errno, error.strerror, "standard output") from None


def _print(lines: str | Iterable[str], stream: TextIO) -> None:
    stream.writelines(f"{line}\n" for line in ([lines] if isinstance(lines, str) else lines))
    stream.flush()


def _discard(stream: TextIO) -> None:
    with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
