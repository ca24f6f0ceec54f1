"""Tells that the system has refused memory, which Python does not always call a MemoryError."""

import contextlib
import errno
from collections.abc import Iterator

from slide import _core

# No library that Slide loads maps more than this.
_LARGEST_LIBRARY = 64 << 20


@contextlib.contextmanager
def refusals_as_memory_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno != errno.ENOMEM:
            raise
        raise MemoryError from error
    except ImportError as error:
        # The loader gives no cause, and has the same words for a disk that forbids programs.
        is_unmapped = "failed to map" in str(error) or "cannot map" in str(error)
        if not is_unmapped or _core.spare_bytes() > _LARGEST_LIBRARY:
            raise
        raise MemoryError from error
    except RuntimeError as error:
        if "can't start new thread" not in str(error) or _core.spare_bytes() > _LARGEST_LIBRARY:
            raise
        raise MemoryError from error
    except SystemError as error:
        # CPython loses a MemoryError that it has no memory to raise.
        if _core.spare_bytes():
            raise
        raise MemoryError from error
