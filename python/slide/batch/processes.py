"""Workers on this machine: a process for each core, which exchanges pickles over its own pipes.

`multiprocessing` would import the caller's main module again or fork its threads, and its
workers outlive a parent that is killed. loky takes twice the CPU time to start, keeps two tracker
processes, and cannot run inside a worker of `multiprocessing.Pool`. It also prints tracebacks if
Ctrl-C comes while a worker starts, and warns of or leaks semaphores if the parent is killed.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import IO, NamedTuple, cast

from slide import _core
from slide.batch.chunks import Answers, Plan, Share, portable, solve_chunk
from slide.batch.holdings import Holdings
from slide.batch.jobs import Job
from slide.batch.stream import NotStarted, WorkerLost
from slide.support.budget import Budget
from slide.support.children import gets_ready, start_python

_CHUNK_SECONDS = 0.1
# A small limit is split among fewer workers, or most searches would have to run twice.
_MIN_SHARE_BYTES = 8 << 20
# What an idle worker may keep beyond its interpreter, such as tables for numbered tiles.
_IDLE_BYTES = 8 << 20
_WORKER_PROGRAM = (
    "import signal, sys; sys.path[:] = sys.argv[1:]; "
    # These may reach the whole process group, but are for the parent to act on.
    "names = {'SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'}; "
    "[signal.signal(it, signal.SIG_IGN) for it in signal.Signals if it.name in names]; "
    f"from {__name__} import serve; serve()"
)


class _Task(NamedTuple):
    future: Future[Answers]
    jobs: Sequence[Job]
    threads: int
    alone: bool
    # How many searches had outgrown their shares when it was submitted.
    outgrown: int


class Processes:
    """A thread in the parent feeds each worker process. Both start when first needed.

    Searches get equal shares of what the limit leaves beside the room for the parent's holdings.
    """

    chunk_seconds = _CHUNK_SECONDS

    def __init__(self, plan: Plan, memory: int | None, threads: int | None) -> None:
        default_memory, cores = _core.default_limits()
        self._plan = plan
        self._memory = memory or default_memory
        self._threads = threads or cores
        self._count = max(min(self._threads, self._memory // _MIN_SHARE_BYTES), 1)
        self.held = Holdings(self._memory)
        self._tasks = queue.SimpleQueue[_Task | None]()
        self._started: list[tuple[_Process, threading.Thread]] = []
        self._halted = threading.Event()
        self._outgrown = 0

    def count(self) -> int:
        return self._count

    def submit(self, jobs: Sequence[Job], threads: int, *, alone: bool) -> Future[Answers]:
        if len(self._started) < self._count:
            process = _Process(self._halted)
            # A daemon, so that a batch that is dropped half done cannot hold up Python's exit.
            thread = threading.Thread(target=self._run_tasks, args=(process,), daemon=True)
            thread.start()
            self._started.append((process, thread))
        future: Future[Answers] = Future()
        self._tasks.put(_Task(future, jobs, threads, alone, self._outgrown))
        return future

    def collect(self, pending: Future[Answers]) -> Answers:
        return pending.result()

    def halt(self) -> None:
        self._halted.set()
        for process, _ in self._started:
            process.kill()

    def close(self) -> None:
        self.halt()
        for _ in range(self._count):
            self._tasks.put(None)
        if not sys.is_finalizing():
            for _, thread in self._started:
                thread.join()

    def _run_tasks(self, process: _Process) -> None:
        while task := self._tasks.get():
            try:
                task.future.set_result(self._solve(task, process))
            except BaseException as error:
                task.future.set_exception(error)
            del task  # Its jobs may be large.
        process.reap()

    def _solve(self, task: _Task, process: _Process) -> Answers:
        if not task.alone and (self.held.is_over or task.outgrown != self._outgrown):
            raise NotStarted
        if task.alone or self._count == 1:
            for other, _ in self._started:
                if other is not process and other.kept_bytes > _IDLE_BYTES:
                    other.reap()
            # The worker has a copy of the jobs.
            held = self.held.counted(sum(job.size for job in task.jobs))
            share = Share(self._memory, self._threads if task.alone else task.threads, True, held)
        else:
            memory = (self._memory - self.held.reserved) // self._count
            if process.kept_bytes > max(memory, _IDLE_BYTES):
                process.reap()
            share = Share(memory, task.threads, False)
        answers = process.solve(self._plan, task.jobs, share)
        self.held.add(answers.size)
        if answers.is_bloated:
            process.reap()
        if not answers.items:
            # It waits for all others to end, so those that have not started had better not.
            self._outgrown += 1
        return answers


class _Process:
    """A child that solves chunks, and is replaced if it dies."""

    def __init__(self, halted: threading.Event) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._halted = halted
        self._lock = threading.Lock()
        # How much it has grown since it started.
        self.kept_bytes = 0

    def solve(self, plan: Plan, jobs: Sequence[Job], share: Share) -> Answers:
        request = pickle.dumps((jobs, plan, share))
        child = self._child or self._spawn()
        requests, replies = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
        try:
            # Pickled twice, so that the child can tell a bad request from a broken pipe.
            pickle.dump(request, requests)
            requests.flush()
            del request
            reply: Answers | BaseException = pickle.load(replies)
            self.kept_bytes = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.reap()
            raise WorkerLost from None
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def kill(self) -> None:
        with self._lock:
            if child := self._child:
                child.kill()

    def reap(self) -> None:
        child, self._child, self.kept_bytes = self._child, None, 0
        if child is not None:
            with contextlib.suppress(OSError), child:
                child.kill()
            child.wait()

    def _spawn(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._halted.is_set():
                raise WorkerLost
            child = self._child = start_python(_WORKER_PROGRAM)
        if not gets_ready(child):
            self.reap()
            if child.returncode < 0 or self._halted.is_set():
                raise WorkerLost
            raise OSError(f"cannot start a worker: {sys.executable} exited with {child.returncode}")
        return child


def serve() -> None:
    """The main loop of a worker process."""
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        # The pipe closes when the parent dies, however it dies, and that ends a search too.
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    replies = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr
    replies.write(b"ready\n")
    size_at_start = _core.resident_bytes()
    while True:
        replies.flush()
        # Straight into the pipe, so that a long solution is not copied.
        pickle.dump(_reply(requests), replies)
        pickle.dump(_core.resident_bytes() - size_at_start, replies)


def _reply(requests: queue.SimpleQueue[bytes]) -> Answers | Exception:
    try:
        jobs, plan, share = pickle.loads(requests.get())
        return solve_chunk(jobs, plan, share, _CHUNK_SECONDS, keep=Budget.enforced)
    except BaseException as error:
        return portable(error)
