"""Long searches: limits, progress, and living beside signals, threads and forks."""

import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
import time

import pytest

import slide
from strategies import LONG

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


def python(code):
    """The command for a fresh interpreter in which `puzzle` is the long one."""
    setup = f"import pickle, slide\npuzzle = pickle.loads({pickle.dumps(LONG)!r})\n"
    return [sys.executable, "-c", setup + textwrap.dedent(code)]


def output(code):
    return subprocess.check_output(python(code), text=True, timeout=60).split()


@pytest.mark.parametrize("seconds", [0, 0.05])
def test_a_time_limit_stops_the_search(seconds):
    with pytest.raises(slide.SearchStopped, match="time") as caught:
        slide.solve(LONG, optimal="moves", time_limit=seconds)
    result = pickle.loads(pickle.dumps(caught.value)).result
    assert (result.status, result.solution, result.length) == ("stopped", None, None)
    assert result.seconds >= seconds


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(("threads", "mebibytes"), [(1, 8), (2, 20)])
def test_the_process_stays_within_the_memory_limit(threads, mebibytes):
    # getrusage would report the peak of the parent, which a child inherits.
    growth, status, *reason = output(f"""
        def peak():
            with open("/proc/self/status") as status:
                return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        slide.solve(slide.load("klotski"))
        before = peak()
        result = slide.search(puzzle, optimal="moves", memory_limit="{mebibytes}M",
                              threads={threads})
        print(peak() - before, result.status, result.reason)
    """)
    assert status == "stopped"
    assert "memory" in reason
    assert "--work-dir" in reason
    assert int(growth) <= mebibytes * 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_search_goes_on_from_disk_within_the_memory_limit(tmp_path):
    growth, *reason = output(f"""
        def peak():
            with open("/proc/self/status") as status:
                return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        slide.solve(slide.load("klotski"))
        before = peak()
        result = slide.search(puzzle, optimal="moves", memory_limit="12M", threads=2,
                              work_dir={str(tmp_path)!r}, disk_limit="100M")
        print(peak() - before, result.reason)
    """)
    assert " ".join(reason).startswith("the disk limit of 100.0 MiB was reached")
    assert int(growth) <= 12 * 1024
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 100 << 20


@pytest.mark.parametrize("metric", ["steps", "straight", "moves"])
def test_a_stopped_search_reports_a_true_lower_bound(metric):
    puzzle = slide.load("pandemonium")
    result = slide.search(puzzle, optimal=metric, memory_limit="2M")
    assert result.status == "stopped"
    assert 10 < result.lower_bound <= {"steps": 107, "straight": 88, "moves": 80}[metric]
    assert f"no solution has fewer than {result.lower_bound} {metric}" in result.reason
    assert result.to_dict()["lower_bound"] == result.lower_bound


def test_progress_is_reported_and_what_it_raises_ends_the_search():
    reports = []

    def watch(progress):
        reports.append(progress)
        if len(reports) == 3:
            raise LookupError("seen enough")

    with pytest.raises(LookupError, match="seen enough"):
        slide.search(LONG, optimal="moves", progress=watch, time_limit=30)
    first, _, last = reports
    assert isinstance(last, slide.Progress)
    assert last.method
    assert first.states < last.states
    assert first.seconds < last.seconds
    assert last.depth > 0
    assert last.memory > 0


def test_other_threads_run_during_a_search():
    ticks = []
    done = threading.Event()

    def tick():
        while not done.wait(0.002):
            ticks.append(time.monotonic())

    thread = threading.Thread(target=tick)
    thread.start()
    began = time.monotonic()
    try:
        slide.search(LONG, optimal="moves", time_limit=0.5, threads=1)
    finally:
        done.set()
        thread.join()
    assert any(began + 0.1 < moment < began + 0.4 for moment in ticks)


@posix_only
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_the_search(threads):
    # No Python runs from the search's start until its outcome is in the list. So a search that
    # missed the signal leaves an outcome there, however fast or slow the machine.
    command = python(f"""
        import functools, itertools, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        search = functools.partial(puzzle._engine().search, optimal="moves", threads={threads})
        outcomes = []
        try:
            print("searching", flush=True)
            outcomes.extend(itertools.starmap(search, [()]))
        except KeyboardInterrupt:
            print("interrupted", outcomes, slide.search(slide.load("klotski")).status)
    """)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "searching\n"
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "interrupted [] solved\n"
        finally:
            child.kill()


@posix_only
def test_a_forked_child_can_search_after_a_parallel_search():
    assert output("""
        import os, signal
        def solve_in_parallel():
            engine = slide.load("klotski")._engine()
            return engine.search(optimal="moves", threads=2, eager=True).length[2]
        solve_in_parallel()
        if os.fork() == 0:
            signal.alarm(30)
            os._exit(solve_in_parallel())
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """) == ["81"]
