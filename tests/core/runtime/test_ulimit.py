"""When the system has no more memory to give, that is a stop and never an abort."""

import json
import subprocess
import sys

import pytest

from slide import _core
from slide.support import budget
from slide.support.budget import Budget, LimitReached
from strategies import PATIENCE

MIB = 1 << 20
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's ulimit is heeded")
each_ulimit = pytest.mark.parametrize("resource", ["AS", "DATA"])

# Each job runs in a fork that has so many MiB left, so that Python has to start only once.
PROGRAM = """
import contextlib, io, json, os, resource, shlex, sys
import slide
from slide import _core
from slide.cli import main

def command(line):
    sys.argv = ["slide", *shlex.split(line)]
    said = io.TextIOWrapper(io.BytesIO())
    try:
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            main()
    except SystemExit as ending:
        said.seek(0)
        return ending.code, said.read()

def search_beside_a_hoard(path):
    held = []
    def hoard(_):
        held.append(b"" if held else bytes(_core.spare_bytes()))
    result = slide.search(slide.load(path), optimal="moves", memory_limit="1000G", progress=hoard)
    with open("/proc/self/status") as status:
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmPeak"))
    return result.reason, most - peak * 1024

name, jobs = json.load(sys.stdin)
command("solve klotski")
for mebibytes, job in jobs:
    if os.fork() == 0:
        with open("/proc/self/statm") as statm:
            pages = int(statm.read().split()[0 if name == "AS" else 5])
        most = pages * resource.getpagesize() + int(mebibytes * 2**20)
        resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))
        os.write(1, json.dumps(eval(job)).encode() + b"\\n")
        os._exit(0)
    assert os.wait()[1] == 0, (mebibytes, job)
"""


@pytest.fixture
def long(run, tmp_path):
    """The file of a puzzle that exact search cannot finish."""
    drawing = "ABCD\nEFGH\nIJKL\nMNO.\n\n.ONM\nLKJI\nHGFE\nDCBA\n"
    path = tmp_path / "long.json"
    path.write_text(run("convert - --distinct ABCDEFGHIJKLM --to json", drawing).out)
    return str(path)


def with_room(resource, jobs):
    text = json.dumps([resource, jobs])
    command = [sys.executable, "-c", PROGRAM]
    child = subprocess.run(command, input=text, capture_output=True, text=True, timeout=PATIENCE)
    assert (child.returncode, child.stderr) == (0, "")
    return [json.loads(line) for line in child.stdout.splitlines()]


@linux_only
@each_ulimit
def test_the_default_limit_is_half_of_the_room_under_ulimit(resource):
    limits = with_room(resource, [(size, "_core.default_limits()[0]") for size in (20, 100)])
    assert limits == pytest.approx([10 * MIB, 50 * MIB], abs=MIB)


@linux_only
@each_ulimit
def test_a_command_that_runs_out_stops_and_a_small_puzzle_is_still_solved(resource, long):
    hungry = [
        f"solve {long} --optimal moves --threads 64",
        f"explore {long}",
        "design pandemonium",
        "check random-128 --unsolvable --threads 2",
    ]
    lines = [(size, f"{line} --memory-limit 1000G") for line in hungry for size in (1.5, 4)]
    lines += [(4, "solve klotski --threads 64"), (12, hungry[1])]
    *starved, small, default = with_room(resource, [(n, f"command({it!r})") for n, it in lines])
    for line, (status, said) in zip(lines, starved, strict=False):
        assert (status, "he system" in said, "--memory-limit" in said) == (3, True, False), line
    assert small[0] == 0
    assert (default[0], "--memory-limit" in default[1]) == (3, True)


@linux_only
def test_a_library_that_cannot_be_mapped_is_a_stop(tmp_path):
    [(status, said)] = with_room("AS", [(3, f"command('solve klotski -o {tmp_path}/a.gif')")])
    assert (status, "the system has no more memory" in said) == (3, True)


@linux_only
@each_ulimit
def test_numpy_does_not_end_the_process_as_it_loads(resource, tmp_path):
    job = f"command('explore dads --numpy {tmp_path}/a.npz')[0]"
    assert with_room(resource, [(size, job) for size in (20, 60, 90, 150)]) == [3, 3, 3, 0]


@linux_only
def test_a_thread_that_cannot_start_is_a_stop(long):
    [(status, said)] = with_room("AS", [(3, f"command('batch {long}')")])
    assert (status, "the system has no more memory" in said) == (3, True)


@linux_only
def test_a_search_heeds_memory_that_is_taken_after_it_began(long):
    [(reason, least_room)] = with_room("AS", [(100, f"search_beside_a_hoard({long!r})")])
    assert reason.startswith("the system has no more memory")
    assert least_room > MIB / 2


def test_python_code_is_stopped_before_a_control_group_would_kill_it(monkeypatch):
    size = 100 * MIB
    monkeypatch.setattr(_core, "resident_bytes", lambda: size)
    monkeypatch.setattr(_core, "spare_bytes", lambda: 200 * MIB - size)
    with Budget(memory_limit=1000 * MIB).enforced(), pytest.raises(LimitReached) as refusal:
        budget.require(150 * MIB)
    assert (refusal.value.cause, refusal.value.needed) == ("out_of_memory", 150 * MIB)

    def grow():
        nonlocal size
        while size < 900 * MIB:
            size += MIB
            budget.check()

    with pytest.raises(LimitReached) as stop, Budget(memory_limit=1000 * MIB).enforced():
        grow()
    assert (stop.value.cause, size) == ("out_of_memory", 201 * MIB)
