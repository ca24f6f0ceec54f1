"""The processes of one run. For a keeper, all of whose descendants belong to that run."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil

_PR_SET_CHILD_SUBREAPER = 36
# Finding descendants reads the whole table of processes, so it gets only this share of the time.
_SHARE_FOR_FINDING = 0.05
# A process of another user cannot be killed, nor can one that waits for a dead disk.
_SECONDS_TO_DIE = 5.0


def adopt_orphans() -> None:
    """On Linux, a process then stays a descendant through `setsid` and a double fork."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


class Family:
    """A child that leads a session of its own, and its descendants."""

    def __init__(self, leader: subprocess.Popen[bytes]) -> None:
        self._leader = leader
        # psutil knows a process by its start time too, so it signals none that reuses a number.
        self._members: set[psutil.Process] = set()
        self._next_finding = 0.0

    def wait(self) -> None:
        """Until the leader ends. It stays a zombie, so that its number still names its group."""
        if sys.platform == "linux":
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT):
                if ended.si_pid == self._leader.pid:
                    return
                os.waitpid(ended.si_pid, 0)
        else:
            self._leader.wait()

    def exceeds(self, size: int) -> bool:
        """Whether all together hold more memory. What is only reserved does not count."""
        if time.monotonic() >= self._next_finding:
            began = time.thread_time()
            self._find()
            cost = time.thread_time() - began
            self._next_finding = time.monotonic() + cost / _SHARE_FOR_FINDING
        if sum(map(_resident, self._members)) <= size:
            return False
        return sum(map(_proportional, self._members)) > size

    def kill_group(self) -> None:
        if sys.platform == "win32":
            self._find()
            self._leader.kill()
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader.pid, signal.SIGKILL)

    def kill_the_rest(self) -> bool:
        """Those that left the group, once the leader is reaped. Returns whether all are gone."""
        deadline = time.monotonic() + _SECONDS_TO_DIE
        while self._any_left():
            if time.monotonic() > deadline:
                return False
            self._find()
            for member in self._members:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            time.sleep(0.001)
        return True

    def _any_left(self) -> bool:
        if sys.platform == "linux":
            try:
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            except ChildProcessError:
                return False
            return True
        else:  # noqa: RET505
            return any(member.is_running() for member in self._members)

    def _find(self) -> None:
        """Where orphans are not adopted, one is known only from having been seen before."""
        living = {member for member in self._members if member.is_running()}
        self._members = living.union(psutil.Process().children(recursive=True))


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def _proportional(process: psutil.Process) -> int:
    """It is slow to get, but counts only once the pages that forked workers share."""
    try:
        memory = process.memory_full_info()
    except psutil.Error:
        return _resident(process)
    return int(getattr(memory, "pss", memory.rss))
