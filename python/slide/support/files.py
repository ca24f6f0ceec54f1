"""Writing files so that a failure loses nothing."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO, TypeVar

StrPath = str | os.PathLike[str]
_Path = TypeVar("_Path", bound=StrPath)


def picture_format(path: StrPath) -> str | None:
    """The kind of picture that the path's suffix asks for, if any."""
    suffix = os.path.splitext(path)[1][1:].lower()
    return suffix if suffix in ("svg", "png", "gif") else None


def write_atomically(path: StrPath, chunks: Iterable[str | bytes]) -> None:
    """Give the file all of the chunks, or leave it as it was. Text is written as UTF-8."""
    write_together({path: chunks})


def write_together(files: Mapping[_Path, Iterable[str | bytes]]) -> None:
    """Write all files before replacing any, so that a full disk cannot leave half a set."""
    with contextlib.ExitStack() as stack:
        for path, chunks in files.items():
            stack.enter_context(_staged(path, chunks))


@contextlib.contextmanager
def _staged(path: StrPath, chunks: Iterable[str | bytes]) -> Iterator[None]:
    """Writes a temporary file on entry, which replaces the file on leaving without an error."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        # A pipe or a device must be written to, not replaced.
        with open(path, "wb") as stream:
            _write(stream, chunks)
        yield
        return
    if mode is not None and not os.access(path, os.W_OK):
        # `os.replace` needs permission only for the folder, so it would replace a read-only file.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))

    target = os.path.realpath(path)
    # Not `tempfile`: its files and folders are private, and this needs a new file's permissions.
    temporary = os.path.join(os.path.dirname(target), f".slide-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if mode is not None:
                os.chmod(temporary, stat.S_IMODE(mode))
            _write(stream, chunks)
            stream.flush()
            os.fsync(stream.fileno())
        yield
        os.replace(temporary, target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        if isinstance(error, OSError) and error.errno and error.filename in (temporary, None):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def _write(stream: BinaryIO, chunks: Iterable[str | bytes]) -> None:
    stream.writelines(chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
