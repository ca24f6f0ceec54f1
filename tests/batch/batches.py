"""Inputs and processes for the tests of batches."""

import itertools
import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

import slide
from slide.batch.sources import jobs_in
from slide.batch.stream import Stream

RUSH_HOUR = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
CLASSIC = {"start": ["BAAC", "BAAC", "DEEF", "DGHF", "I..J"]}
JAMMED = {"start": ["AAB."], "goal": [".BAA"]}
# With `optimal`, this outlasts any test.
ENDLESS = json.loads(slide.to_text(slide.load("random-12"), "json"))


def corridor(number):
    """A puzzle whose solution tells which one it is."""
    gap = "." * steps_of(number)
    return {"name": f"#{number}", "start": [f"A{gap}"], "goal": [f"{gap}A"]}


def steps_of(number):
    return number % 50 + 1


def as_text(*lines):
    return "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)


def parsed(text):
    """The lines of an output, without what differs from run to run."""
    return [{**json.loads(line), "seconds": 0} for line in text.splitlines()]


@contextmanager
def started(*arguments, module="slide", **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, text=True, **{**pipes, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


class Fake:
    """Workers in this process. A subclass submits chunks, and answers them when it is counted."""

    chunk_seconds = 1

    def collect(self, pending):
        return pending.result()

    def close(self):
        pass

    def answers(self, items):
        runs = Stream(jobs_in(items, partial=False), self, plan=None).answers()
        return itertools.chain.from_iterable(runs)


def workers():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "slide.batch" in " ".join(child.cmdline()):
                found.append(child)
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value
