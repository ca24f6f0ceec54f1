"""The lines that `slide batch` writes, and the file from which it can resume."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

from slide.batch.jobs import Job
from slide.batch.results import BatchResult
from slide.batch.sources import Jobs
from slide.cli import paths
from slide.cli.running import Failure, Status
from slide.formats import LoadOptions
from slide.formats.notations.results import PackedJson, packed_json
from slide.solving.options import BatchOptions
from slide.support.files import is_stream, lock
from slide.support.keywords import declared

_ALWAYS_DIGESTED = ("format", "distinct", "axis_locked", "partial")
_SECONDS_BETWEEN_SYNCS = 5.0
# Ctrl-C has to wait for a sync, so none may have much to do.
_BYTES_BETWEEN_SYNCS = 16 << 20
# A longer solution leaves its worker packed, and becomes text as it is written.
_MAX_BYTES_JOINED = 4 << 14
_MAX_BYTES_READ = 1 << 20
_OPENING = b'{"digest": "'
_STATUS = re.compile(rb'"status": "(solved|unsolvable|stopped|error)"')
_EMPTY_ROW = re.compile(rb'no board file", .*"input": \{(?:"(?:[^"\\]|\\.)*": ""(?:, )?)*\}\}$')


class LongLine(NamedTuple):
    """A line in parts, so that neither a long solution nor a long key is copied."""

    result: PackedJson
    input: bytes

    def chunks(self) -> Iterator[bytes]:
        yield from self.result.chunks()
        yield from (b', "input": ', self.input, b"}\n")


class LineFormat(NamedTuple):
    """Makes a job's line. `options` spells those that change the right answer, for the digest."""

    options: str

    @staticmethod
    def for_options(searching: BatchOptions, reading: LoadOptions) -> LineFormat:
        """Other options than those always digested count only if set, so old output resumes."""
        given: dict[str, object] = dict(reading)
        always = [given.pop(name) for name in _ALWAYS_DIGESTED]
        others = [(k, v) for k, v in sorted(given.items()) if v != declared(LoadOptions)[k].default]
        if searching["best"] is not None:
            others.append(("best", searching["best"]))
        return LineFormat(repr((searching["optimal"], *always, *others)))

    def line(self, job: Job, answer: BatchResult) -> tuple[str, bytes | LongLine]:
        start = b'%s"name": %s, ' % (self.prefix(job), _json(answer.name))
        if answer.result is None:
            fields = answer.to_dict()
            del fields["name"], fields["input"]
            if answer.error is not None:
                fields["reason"] = answer.error._words("command").partition("\n")[0]
            result = PackedJson(start + _json(fields)[1:-1])
        else:
            before, slides, after = packed_json(answer.result, answer.notes)
            result = PackedJson(start + before[1:], slides, after.removesuffix(b"}\n"))
        line = LongLine(result, _json(answer.input))
        is_long = len(result.slides) + len(line.input) > _MAX_BYTES_JOINED
        return answer.status, line if is_long else b"".join(line.chunks())

    def prefix(self, job: Job) -> bytes:
        """How the job's line starts: with a digest of the options and the input line."""
        digest = hashlib.blake2b(digest_size=6)
        for text in f"{self.options}\n", job.item.text:
            digest.update(text.encode(errors="surrogatepass"))
        return b'{"digest": "%s", ' % digest.hexdigest().encode()


def in_chunks(lines: Iterable[bytes | LongLine]) -> Iterator[bytes]:
    """Short lines are joined, and long ones come in parts."""
    short = []
    for line in lines:
        if isinstance(line, bytes):
            short.append(line)
        else:
            yield b"".join(short)
            short.clear()
            yield from line.chunks()
    yield b"".join(short)


def _lines_in(stream: BinaryIO) -> Iterator[tuple[bytes, bool]]:
    """Each line as far as its status, or further, and whether the line is complete."""
    while last := stream.readline(_MAX_BYTES_READ):
        start = last
        while last and not last.endswith(b"\n"):
            last = stream.readline(_MAX_BYTES_READ)
            if start.startswith(_OPENING) and not _STATUS.search(start):
                start += last
        yield start, bool(last)


def _answers_an_empty_row(line: bytes) -> bool:
    """Version 0.1.0 wrote an error for an index's row of empty cells, which is now no job."""
    return b'"name": null, "status": "error"' in line[:80] and bool(_EMPTY_ROW.search(line))


def _json(value: Any) -> bytes:
    try:
        return json.dumps(value, allow_nan=False).encode()
    except ValueError:
        # Python reads NaN and Infinity, but they are not JSON.
        return _json(json.loads(json.dumps(value), parse_constant=lambda _: None))


class OutputFile:
    """Lines are only appended, in order, so at worst a kill leaves the last one incomplete."""

    def __init__(self, path: str, *, overwrite: bool) -> None:
        self._path = path
        # A pipe or a device holds nothing to resume from.
        self._is_file = not is_stream(path)
        self._next_sync_time = time.monotonic() + _SECONDS_BETWEEN_SYNCS
        self._size = self._synced = 0
        # Where the last complete line ends, once anything is written.
        self._whole_bytes: int | None = None
        with paths.writing(path):
            mode = "a+b" if self._is_file else "ab"
            self._stream = open(path, mode, buffering=0)  # noqa: SIM115
            if self._is_file:
                self._lock()
                if overwrite:
                    self._stream.truncate(0)

    def skip_answered(self, jobs: Jobs, line_format: LineFormat) -> Iterator[str]:
        """Take from `jobs` those that the file answers, and give the status of each."""
        if not self._is_file:
            return
        complete_bytes = 0
        # On Windows, only the descriptor that holds the lock may read the file.
        with paths.writing(self._path), open(self._stream.fileno(), "rb", closefd=False) as old:
            old.seek(0)
            for number, (line, is_complete) in enumerate(_lines_in(old), 1):
                if not is_complete:
                    # After a power cut, a file can end in zeros.
                    opening = line.rstrip(b"\0")[: len(_OPENING)]
                    if not _OPENING.startswith(opening):
                        raise self._cannot_resume(number, "is not from `slide batch`")
                    self._stream.truncate(complete_bytes)
                    return
                status = _STATUS.search(line)
                if not (status and line.startswith(_OPENING)):
                    raise self._cannot_resume(number, "is not from `slide batch`")
                if not _answers_an_empty_row(line):
                    self._take_job(number, line, jobs, line_format)
                complete_bytes = old.tell()
                yield status[1].decode()

    def write(self, chunks: Iterable[bytes]) -> bool:
        """Returns False if the file is a pipe whose reader has gone away."""
        with paths.writing(self._path), contextlib.suppress(BrokenPipeError):
            for chunk in chunks:
                self._append(chunk)
            return True
        return False

    def __enter__(self) -> OutputFile:
        return self

    def __exit__(self, ending: type[BaseException] | None, *_: object) -> None:
        with paths.writing(self._path), self._stream:
            # A full disk or Ctrl-C leaves a part of a line, which would trip up the file's readers.
            if self._is_file and self._whole_bytes is not None and ending is not None:
                self._stream.truncate(self._whole_bytes)
            if ending is None or not issubclass(ending, KeyboardInterrupt):
                self._sync()

    def _take_job(self, number: int, line: bytes, jobs: Jobs, line_format: LineFormat) -> None:
        job = next(filter(None, jobs), None)
        if job is None:
            raise self._cannot_resume(number, "answers more puzzles than the input has")
        if not line.startswith(line_format.prefix(job)):
            fault = f"answers another puzzle or options than {job.item.where}"
            raise self._cannot_resume(number, fault)

    def _append(self, chunk: bytes) -> None:
        if self._whole_bytes is None:
            self._whole_bytes = self._size = self._synced = os.fstat(self._stream.fileno()).st_size
        sent = 0
        while sent < len(chunk):
            first, sent = sent, sent + self._stream.write(memoryview(chunk)[sent:])
            if (line_end := chunk.rfind(b"\n", first, sent)) >= 0:
                self._whole_bytes = self._size + line_end + 1
        self._size += sent
        is_due = time.monotonic() >= self._next_sync_time
        if is_due or self._size - self._synced > _BYTES_BETWEEN_SYNCS:
            self._sync()

    def _sync(self) -> None:
        if self._is_file:
            os.fsync(self._stream.fileno())
        self._next_sync_time = time.monotonic() + _SECONDS_BETWEEN_SYNCS
        self._synced = self._size

    def _lock(self) -> None:
        if not lock(self._stream.fileno()):
            self._stream.close()
            raise Failure(Status.BAD_INPUT, f"another batch is writing {self._path}")

    def _cannot_resume(self, number: int, fault: str) -> Failure:
        message = f"cannot resume: {self._path}, line {number} {fault}; --force starts afresh"
        return Failure(Status.BAD_INPUT, message)
