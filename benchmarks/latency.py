"""Time what a user waits for besides the search: a replay, and Ctrl-C."""

import signal
import subprocess
import sys
import time

from table import duration, markdown

import slide

COMMAND = (sys.executable, "-m", "slide")
SLIDES = 1_000_000


def replay() -> float:
    """The check of a million slides, each across a whole 255x255 board."""
    board = slide.Board(255, 255, [(0, 0, 1, 1)])
    solution = [slide.SolutionMove(0, 0, 0, 254), slide.SolutionMove(0, 254, 0, 0)] * (SLIDES // 2)
    began = time.perf_counter()
    if not slide.check(slide.Puzzle(board, board), solution).valid:
        sys.exit("error: the replay failed")
    return time.perf_counter() - began


def interrupt(after: float = 5) -> float:
    """From Ctrl-C to the end of a process that is deep in an exact search."""
    command = [*COMMAND, "solve", "random-12", "--optimal", "moves", "--memory-limit", "4G"]
    # In a background job Ctrl-C is ignored, and the child would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as child:
        time.sleep(after)
        began = time.perf_counter()
        child.send_signal(signal.SIGINT)
        if child.wait() != 130:
            sys.exit("error: the search was not interrupted")
    return time.perf_counter() - began


if __name__ == "__main__":
    rows = [
        ("`slide.check`, a million slides of 254 cells", duration(replay())),
        ("Ctrl-C, five seconds into a search", duration(interrupt())),
    ]
    print(markdown(("wait", "time"), rows))
