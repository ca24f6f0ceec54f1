"""The program of a keeper: it runs one task at a time, and holds it to its limits."""

import contextlib
import errno
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO

from slide.marking.running.family import Family, adopt_orphans
from slide.marking.running.runs import Ending, Run, Task, in_scratch

_SECONDS_BETWEEN_LOOKS = 0.02
# Only a process that could not be found or killed holds a pipe open for longer.
_SECONDS_TO_LET_GO = 5.0
_BYTES_AT_A_TIME = 1 << 16
# Enough for the deepest stack that Java prints.
_BYTES_OF_ERRORS = 1 << 18
# These are no fault of the program that was to be started.
_SHORTAGES = {errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE}
# The program was found before, so the system's own words would mislead.
_SCRIPT_FAULTS: dict[int | None, str] = {
    errno.ENOENT: "it or its interpreter is missing; a #! line must not end in a carriage return",
    errno.ENOEXEC: "it has no #! line, and is no program for this machine",
}


def serve() -> None:
    """Answers each task with its run or an error, and with whether it can take another."""
    tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
    dismissed = threading.Event()

    def listen() -> None:
        # The pipe closes when the parent dies, however it dies.
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        dismissed.set()
        tasks.put(None)

    _prepare()
    threading.Thread(target=listen, daemon=True).start()
    replies = sys.stdout.buffer
    replies.write(b"ready\n")
    replies.flush()
    while task := tasks.get():
        reply: tuple[Run | Exception, bool]
        try:
            with tempfile.TemporaryDirectory(prefix="slide-", ignore_cleanup_errors=True) as folder:
                reply = _run(task, folder, dismissed)
        except Exception as error:
            reply = error, False
        if dismissed.is_set():
            break
        pickle.dump(reply, replies)
        replies.flush()
    os._exit(0)


def _prepare() -> None:
    # These are for the parent to act on. Ignoring them would make every solver ignore them too.
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            signal.signal(number, lambda *_: None)
    adopt_orphans()
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _run(task: Task, folder: str, dismissed: threading.Event) -> tuple[Run, bool]:
    words = _furnish(task, folder)
    began = time.monotonic()
    try:
        child = subprocess.Popen(
            words,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, **task.variables, "PWD": folder, "TMPDIR": folder},
            start_new_session=True,
        )
    except OSError as error:
        if error.errno in _SHORTAGES:
            raise
        cause = _SCRIPT_FAULTS.get(error.errno) or error.strerror or str(error)
        return Run("not_started", errors=cause), True
    assert child.stdout is not None
    assert child.stderr is not None
    family = Family(child)
    waiter = threading.Thread(target=family.wait, daemon=True)
    output, errors = _Reader(child.stdout, task.output_limit), _Reader(child.stderr, None)
    try:
        for thread in waiter, output, errors:
            thread.start()
        ending: Ending = "exited"
        while ending == "exited" and not dismissed.is_set() and not output.is_full:
            waiter.join(_SECONDS_BETWEEN_LOOKS)
            if not waiter.is_alive():
                break
            if time.monotonic() - began > task.time_limit:
                ending = "time_limit"
            elif family.exceeds(task.memory_limit):
                ending = "memory_limit"
        seconds = time.monotonic() - began
    finally:
        family.kill_group()
    waiter.join(_SECONDS_TO_LET_GO)
    status = None if waiter.is_alive() else child.wait()
    is_clean = status is not None and family.kill_the_rest()
    for reader in output, errors:
        reader.join(_SECONDS_TO_LET_GO)
    text = errors.data.decode(errors="replace").replace(folder + os.sep, "")
    if output.is_full:
        ending, output.data = "output_limit", output.data[:_BYTES_AT_A_TIME]
    return Run(ending, seconds, status or 0, bytes(output.data), text), is_clean


def _furnish(task: Task, folder: str) -> list[str]:
    """Fills the scratch folder, and gives the command's words with its paths in them."""
    words = list(task.words)
    for name, text in task.files.items():
        path = os.path.join(folder, name)
        with open(path, "wb") as file:
            file.write(text.encode())
        words = [word.replace(in_scratch(name), path) for word in words]
    for name, target in task.links.items():
        with contextlib.suppress(FileExistsError):
            os.symlink(target, os.path.join(folder, name))
    return words


class _Reader(threading.Thread):
    """Reads a pipe until it has given more than `limit`. With no limit, it keeps only the end."""

    def __init__(self, pipe: IO[bytes], limit: int | None) -> None:
        super().__init__(daemon=True)
        self._pipe, self._limit = pipe, limit
        self.data = bytearray()
        self.is_full = False

    def run(self) -> None:
        with self._pipe:
            while not self.is_full and (chunk := self._pipe.read(_BYTES_AT_A_TIME)):
                self.data += chunk
                if self._limit is None:
                    del self.data[:-_BYTES_OF_ERRORS]
                else:
                    self.is_full = len(self.data) > self._limit
