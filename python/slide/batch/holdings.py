"""What the parent holds of a batch: the jobs that were read, and answers that await their turn."""

import sys
import threading
from typing import Any

from slide.batch.results import BatchResult

# So much is not counted, so that even under a small limit the workers have jobs to go on with.
_FREE_BYTES = 2 << 20
_MAX_ROOM = 128 << 20
_RESULT_BYTES = 1000


class Holdings:
    """A count of bytes. `room` is the part of the memory limit that is set aside for them."""

    def __init__(self, memory: int | None) -> None:
        self.room = min(max(memory // 8, _FREE_BYTES), _MAX_ROOM) if memory else _MAX_ROOM
        self._size = 0
        self._lock = threading.Lock()

    def add(self, size: int) -> None:
        with self._lock:
            self._size += size

    @property
    def is_full(self) -> bool:
        """Reading pauses at half of the room, since the jobs in it have yet to be answered."""
        return self._size >= self.room // 2

    @property
    def is_over(self) -> bool:
        """A long line or solution has taken memory from the searches."""
        return self._size > self.room

    @property
    def reserved(self) -> int:
        return self.room - _FREE_BYTES

    def counted(self, more: int) -> int:
        return max(self._size + more - _FREE_BYTES, 0)


def size_of(answer: Any) -> int:
    """Roughly the bytes of an answer, in any of its forms."""
    size, seen, parts = 0, set(), [answer]
    while parts:
        part = parts.pop()
        size += sys.getsizeof(part)
        if isinstance(part, BatchResult):
            size += _RESULT_BYTES
            parts += part.name, part.input, part.result and part.result._slides
        # A caller's own objects may hold themselves.
        elif isinstance(part, tuple | list | dict) and id(part) not in seen:
            seen.add(id(part))
            parts += (*part, *part.values()) if isinstance(part, dict) else part
    return size
