"""The file beside the marks, which says what they are marks of, and keeps what searches found."""

import json
import os
from collections import defaultdict
from typing import Any

from slide.errors import FormatError
from slide.support.files import lock

SUFFIX = ".resume"
_OPENING = b'["slide grade", 1]\n'


class Journal:
    """Lines of `[kind, name, value]`, of which the last counts.

    It is never replaced, as the marks are, so it also bears the lock on both.
    """

    def __init__(self, marks: str) -> None:
        self.path = os.path.realpath(marks) + SUFFIX
        self._known: dict[str, dict[str, Any]] = defaultdict(dict)
        self._file = open(self.path, "a+b")  # noqa: SIM115
        try:
            if not lock(self._file.fileno()):
                raise FormatError(marks, None, "another `slide grade` is writing it")
            self._read()
        except BaseException:
            self._file.close()
            raise

    def get(self, kind: str, name: str) -> Any:
        return self._known[kind].get(name)

    def put(self, kind: str, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if self.get(kind, name) != value:
                self._known[kind][name] = value
                self._file.write(f"{json.dumps([kind, name, value])}\n".encode())
        self._file.flush()

    def clear(self) -> None:
        self._known.clear()
        self._file.truncate(0)
        self._file.write(_OPENING)

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _read(self) -> None:
        self._file.seek(0)
        opening = self._file.read(len(_OPENING))
        if not _OPENING.startswith(opening):
            raise FormatError(self.path, None, "it is not from `slide grade`, and is in the way")
        end = len(opening)
        for line in self._file:
            try:
                kind, name, value = json.loads(line if line.endswith(b"\n") else b"")
                self._known[kind][name] = value
            except (ValueError, TypeError):  # A kill can cut the last line short.
                break
            end += len(line)
        self._file.truncate(end)
        self._file.seek(end)
