import gc
import io
import os
import shlex
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from slide.cli import main

# A background job ignores Ctrl-C, and nohup a hang-up. The tests' children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if os.name == "posix":
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

# The tests make millions of objects and few cycles, so the usual 700 would mostly search in vain.
gc.set_threshold(20_000)

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("repeatable"), derandomize=False, max_examples=2000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "repeatable"))


@pytest.fixture(scope="session")
def corpus():
    """The folder of third-party puzzles with known answers."""
    folder = os.environ.get("SLIDE_CORPUS")
    if not folder:
        pytest.skip("set SLIDE_CORPUS to the folder of puzzles with known answers")
    if not Path(folder).is_dir():
        pytest.fail(f"SLIDE_CORPUS is not a folder: {folder}")
    return Path(folder)


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the command in this process. A `terminal` is 80 columns wide, and has no colour."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("NO_COLOR", "1")

    def run(line, stdin="", terminal=False):
        monkeypatch.setattr(sys, "argv", ["slide", *shlex.split(line)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        with pytest.raises(SystemExit) as ending:
            main()
        return Run(ending.value.code, *capsys.readouterr())

    return run
