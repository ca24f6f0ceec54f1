"""The files that a command writes, and what it says when it cannot."""

import contextlib
import errno
import os
from collections.abc import Iterable, Iterator
from itertools import takewhile

from slide.cli import streams
from slide.cli.running import Failure, Status
from slide.errors import InvalidPuzzle
from slide.formats.items import Item, lines_in_file
from slide.formats.many import items_in
from slide.formats.options import LoadOptions
from slide.formats.picking import file_and_key
from slide.formats.source import folder_of
from slide.support import budget
from slide.support.files import picture_format, write_atomically

# The user named the wrong place. Anything else, such as a full disk, is the system's fault.
_WRONG_PATH = {errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP}


@contextlib.contextmanager
def writing(path: str) -> Iterator[None]:
    try:
        with budget.doing(f"writing {path}"):
            yield
    except FileExistsError as error:
        message = f"{error.filename} exists already; --force replaces it"
        raise Failure(Status.BAD_INPUT, message) from None
    except OSError as error:
        status = Status.BAD_INPUT if error.errno in _WRONG_PATH else Status.FAULT
        message = f"cannot write {error.filename or path}: {error.strerror or error}"
        raise Failure(status, message) from None


def write(path: str, chunks: Iterable[str | bytes]) -> None:
    with writing(path):
        write_atomically(path, chunks)


def output_file(
    output: str | None, source: str, goal: str | None, option: str = "--output"
) -> str | None:
    """The file that --output names, or None for standard output. Raises if it cannot be used."""
    if output is not None and output != "-":
        _refuse_to_overwrite(output, [source, goal] if goal else _puzzle_files(source), option)
    if output is None or streams.is_standard_output(output):
        return None
    require_writable(output)
    return output


def refuse_to_overwrite_level(
    output: str | None, source: str, goal: str | None, reading: LoadOptions
) -> None:
    """Beside `output_file`, for a source that may stand for more files: a folder or an index."""
    if output is not None and goal is None and os.path.isfile(output):
        # A source that cannot be read gets its error when it is loaded.
        with contextlib.suppress(InvalidPuzzle):
            _refuse_to_overwrite(output, _members(file_and_key(source)[0], reading), "--output")


def _members(path: str, reading: LoadOptions) -> list[str]:
    from slide.formats.folders import items_in_folder

    items: Iterable[Item | None] = ()
    with contextlib.ExitStack() as stack:
        if os.path.isdir(path):
            items = items_in_folder(path, reading)
        elif os.path.isfile(path):
            lines = stack.enter_context(
                contextlib.closing(lines_in_file(path, reading["encoding"]))
            )
            items = items_in(lines, folder_of(path), reading)
        naming = takewhile(lambda item: item.names_files, filter(None, items))
        return [file for item in naming for file in item.files() if file]


def refuse_picture(output: str | None, what: str) -> None:
    """For a command that writes only text."""
    if output is not None and picture_format(output):
        cause = f"{what} is text, and no picture; `slide show` draws a puzzle"
        raise Failure(Status.BAD_INPUT, f"cannot write {output}: {cause}")


def require_writable(path: str) -> None:
    """Fail now, rather than after long work whose result would have nowhere to go.

    `click.Path` cannot do this: it does not look at the folder of a file that is yet to be made.
    """
    if os.path.isdir(path) or not os.path.basename(path):
        raise Failure(Status.BAD_INPUT, f"cannot write {path or '.'}: it names a folder")
    if os.path.exists(path):
        if not os.access(path, os.W_OK):
            raise Failure(Status.FAULT, f"cannot write {path}: it is read-only")
        if not os.path.isfile(path):
            return
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise Failure(Status.BAD_INPUT, f"cannot write {path}: its folder does not exist")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise Failure(Status.FAULT, f"cannot write {path}: its folder is read-only")


def _puzzle_files(source: str) -> list[str]:
    return [source] if os.path.isfile(source) else [source, f"{source}Initial", f"{source}Final"]


def _refuse_to_overwrite(output: str, inputs: list[str], option: str) -> None:
    for path, _ in map(file_and_key, inputs):
        if os.path.isfile(path) and os.path.isfile(output) and os.path.samefile(path, output):
            raise Failure(Status.BAD_INPUT, f"{option} would overwrite the puzzle's file {path}")
