"""Python may end while a daemon thread is in the core, or in code that the core has called."""

import pickle
import subprocess
import sys

import pytest

from strategies import LONG, PATIENCE

PROGRAM = f"""
import itertools, os, pickle, sys, threading, time, types
import slide

long, klotski = pickle.loads({pickle.dumps(LONG)!r}), slide.load("klotski")
ready = threading.Semaphore(0)

def busy(*_):
    ready.release()
    while True:
        time.sleep(0.001)

def endless(job):
    ready.release()
    while True:
        job()

def busy_later():
    return types.SimpleNamespace(is_set=lambda asked=itertools.count(): next(asked) > 1 and busy())

jobs = eval(sys.argv[1])
for job in jobs:
    threading.Thread(target=job, daemon=True).start()
for job in jobs:
    ready.acquire()

class Lingers:
    def __del__(self, sleep=time.sleep, write=os.write):
        sleep(0.15)  # Long enough for each thread to want the interpreter again.
        write(1, b"ended")

sys.modules["lingers"] = Lingers()
"""
IN_THE_CORE = """
    lambda: endless(lambda: slide.search(long, optimal="moves", threads=2)),
    lambda: endless(lambda: slide.explore(long)),
    lambda: endless(lambda: long._engine().scramble(1 << 60, 1)),
    lambda: endless(lambda: slide.search(klotski)),
"""
IN_A_CALLBACK = """
    lambda: slide.search(long, optimal="moves", threads=1, progress=busy),
    lambda: slide.explore(long, cancel=busy_later()),
    lambda: klotski._engine().replay(map(busy, [0]), busy),
"""


@pytest.mark.parametrize("jobs", [IN_THE_CORE, IN_A_CALLBACK], ids=["core", "callback"])
def test_python_ends_quietly_while_daemon_threads_work(jobs):
    command = [sys.executable, "-c", PROGRAM, f"[{jobs}]"]
    child = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (child.returncode, child.stdout, child.stderr) == (0, "ended", "")
