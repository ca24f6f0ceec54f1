"""A process that stands between Slide and the programs that it runs.

All of its descendants belong to the one run in hand, so it can end them without a doubt about whose
they are. It outlives a Slide that is killed, to clean up. And its clock does not wait while Slide
reads an answer.
"""

import contextlib
import pickle
import subprocess
import sys
import threading
from concurrent.futures import CancelledError
from typing import IO, cast

from slide.marking.running.runs import Run, Task
from slide.support.children import gets_ready, start_python

_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    # It needs nothing else of Slide, so the package is entered without being run. That takes long.
    "from importlib import util; "
    "sys.modules['slide'] = util.module_from_spec(util.find_spec('slide')); "
    "from slide.marking.running.watching import serve; serve()"
)


class Keeper:
    """It starts when first needed, and is replaced if it dies. One thread at a time may use it."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._is_dismissed = False

    def run(self, task: Task) -> Run:
        """Raises CancelledError if it is dismissed before the run ends."""
        child = self._child or self._spawn()
        requests, replies = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
        reply: Run | Exception
        try:
            pickle.dump(task, requests)
            requests.flush()
            reply, is_fit = pickle.load(replies)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            if self._is_dismissed:
                raise CancelledError from None
            reply, is_fit = Run("lost"), False
        if not is_fit:
            self.reap()
        if isinstance(reply, Exception):
            raise reply
        return reply

    def dismiss(self) -> None:
        """Ends the run in hand, from any thread."""
        with self._lock, contextlib.suppress(OSError):
            self._is_dismissed = True
            if child := self._child:
                cast(IO[bytes], child.stdin).close()

    def reap(self) -> None:
        """Waits until its processes and its scratch folder are gone."""
        child, self._child = self._child, None
        if child is not None:
            with contextlib.suppress(OSError), child:
                pass
            child.wait()

    def _spawn(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_dismissed:
                raise CancelledError
            child = self._child = start_python(
                _PROGRAM,
                # Ctrl-C at the terminal must not reach a solver, which would be marked crashed.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        if not gets_ready(child):
            raise OSError(f"cannot watch the solvers: {sys.executable} exited with {child.wait()}")
        return child
