"""Writing files so that a failure loses nothing."""

import contextlib
import errno
import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO, TypeVar

from slide.support.sizes import size_in_words

StrPath = str | os.PathLike[str]
_Path = TypeVar("_Path", bound=StrPath)
# Ctrl-C has to wait for a write to a disk, so none is larger than this.
_BYTES_AT_A_TIME = 8 << 20


def picture_format(path: StrPath) -> str | None:
    """The kind of picture that the path's suffix asks for, if any."""
    suffix = os.path.splitext(path)[1][1:].lower()
    return suffix if suffix in ("svg", "png", "gif") else None


def is_stream(path: StrPath) -> bool:
    """Whether it is a pipe or a device, which must be written to and not replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def lock(descriptor: int) -> bool:
    """Locks an open file until it is closed. Returns False if another holds the lock."""
    import filelock

    # A file system without locks is no reason to refuse the work.
    with contextlib.suppress(OSError):
        return filelock.lock_descriptor(descriptor, blocking=False)
    return True


def require_room(sizes: Mapping[str, int]) -> None:
    """Fails as a full disk would, but at once, if files of at least these sizes cannot all fit."""
    from shutil import disk_usage

    wanted: Counter[int] = Counter()
    for path, size in sizes.items():
        if is_stream(path):
            continue
        folder = os.path.dirname(os.path.realpath(path))
        disk, usage = os.stat(folder).st_dev, disk_usage(folder)
        free = usage.free - wanted[disk]
        # A file system that keeps no count gives zeros.
        if usage.total and size > free:
            cause = f"it takes at least {size_in_words(size)}, and {size_in_words(free)} is free"
            raise OSError(errno.ENOSPC, cause, path)
        wanted[disk] += size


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
    if is_stream(path):
        with open(path, "wb") as stream:
            try:
                stream.writelines(map(_encoded, chunks))
                stream.flush()
            finally:
                # After a stop, closing must not wait for a reader to take what is buffered.
                stream.raw.close()
        yield
        return
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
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
            _write_to_disk(stream, chunks)
        yield
        os.replace(temporary, target)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        if isinstance(error, OSError) and error.errno and error.filename in (temporary, None):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def _write_to_disk(stream: BinaryIO, chunks: Iterable[str | bytes]) -> None:
    unsynced = 0
    for chunk in chunks:
        data = _encoded(chunk)
        while unsynced + len(data) > _BYTES_AT_A_TIME:
            view, room = memoryview(data), _BYTES_AT_A_TIME - unsynced
            stream.write(view[:room])
            _sync(stream)
            data, unsynced = view[room:], 0
        unsynced += stream.write(data)
    _sync(stream)


def _sync(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())


def _encoded(chunk: str | bytes) -> bytes | memoryview:
    return chunk.encode() if isinstance(chunk, str) else chunk
