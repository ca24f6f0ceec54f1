"""Long searches: limits, progress, and living beside signals, threads and forks."""

import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
import time

import psutil
import pytest

import slide
from strategies import LONG, PATIENCE

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")


def python(code):
    """The command for a fresh interpreter in which `puzzle` is the long one."""
    setup = f"import pickle, slide\npuzzle = pickle.loads({pickle.dumps(LONG)!r})\n"
    return [sys.executable, "-c", setup + textwrap.dedent(code)]


def output(code):
    return subprocess.check_output(python(code), text=True, timeout=PATIENCE).split()


@pytest.mark.parametrize("seconds", [0, 0.05])
def test_a_time_limit_stops_the_search(seconds):
    with pytest.raises(slide.SearchStopped, match="time") as caught:
        slide.solve(LONG, optimal="moves", time_limit=seconds)
    result = pickle.loads(pickle.dumps(caught.value)).result
    assert (result.status, result.solution, result.length) == ("stopped", None, None)
    assert result.seconds >= seconds


def peak_growth(**options):
    """The bytes by which a search that stops raises its process's peak, and why it stopped."""
    # getrusage would report the peak of the parent, which a child inherits.
    growth, status, *reason = output(f"""
        def peak():
            with open("/proc/self/status") as status:
                return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        slide.solve(slide.load("klotski"))
        before = peak()
        result = slide.search(puzzle, optimal="moves", **{options!r})
        print(peak() - before, result.status, result.reason)
    """)
    assert status == "stopped"
    return int(growth) * 1024, " ".join(reason)


@linux_only
@pytest.mark.parametrize(("threads", "mebibytes"), [(1, 8), (2, 20)])
def test_the_process_stays_within_the_memory_limit(threads, mebibytes):
    growth, reason = peak_growth(memory_limit=f"{mebibytes}M", threads=threads)
    assert "memory" in reason
    assert "with work_dir= " in reason
    assert growth <= mebibytes << 20


@linux_only
def test_a_search_goes_on_from_disk_within_the_memory_limit(tmp_path):
    disk = {"work_dir": str(tmp_path), "disk_limit": "100M"}
    growth, reason = peak_growth(memory_limit="12M", threads=2, **disk)
    assert reason.startswith("the disk limit of 100.0 MiB was reached")
    assert growth <= 12 << 20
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
        if progress.depth and progress.states > reports[0].states:
            raise LookupError("seen enough")

    with pytest.raises(LookupError, match="seen enough"):
        slide.search(LONG, optimal="moves", progress=watch, time_limit=PATIENCE)
    first, *_, last = reports
    assert isinstance(last, slide.Progress)
    assert last.method
    assert first.seconds < last.seconds
    assert last.memory > 0


def test_other_threads_run_during_a_search():
    searching, heard = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: searching.wait(PATIENCE) and heard.set())

    def watch(_):
        searching.set()
        if heard.is_set():
            raise LookupError

    # Python now never switches threads by itself, so only the engine can let the other one run.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(2 * PATIENCE)
    try:
        thread.start()
        with pytest.raises(LookupError):
            slide.search(LONG, optimal="moves", threads=1, progress=watch, time_limit=PATIENCE)
    finally:
        sys.setswitchinterval(interval)
        thread.join()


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
            # Only the search can use this much processor time, so the signal cannot come too soon.
            used = psutil.Process(child.pid).cpu_times
            enough = used().user + 0.2
            while used().user < enough:
                assert child.poll() is None
                time.sleep(0.01)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=PATIENCE)[0] == "interrupted [] solved\n"
        finally:
            child.kill()


@posix_only
def test_a_forked_child_can_search_after_a_parallel_search():
    assert output(f"""
        import os, signal
        def solve_in_parallel():
            engine = slide.load("klotski")._engine()
            return engine.search(optimal="moves", threads=2, eager=True).length[2]
        solve_in_parallel()
        if os.fork() == 0:
            signal.alarm({PATIENCE})
            os._exit(solve_in_parallel())
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """) == ["81"]


def test_exact_search_fills_the_memory_only_once():
    alone = LONG._engine().search(optimal="moves", memory_limit=2 << 20, threads=1, insist=True)
    result = slide.search(LONG, optimal="moves", memory_limit="2M", threads=1)
    assert (result.engine, result.states) == ("breadth-first", alone.states)


@pytest.mark.parametrize("puzzle", [LONG, slide.load("random-12")])
def test_a_method_short_of_memory_steps_aside(puzzle):
    limits = {"memory_limit": 400_000, "threads": 1}
    assert puzzle._engine().search(insist=True, **limits).stop == "memory_limit"
    result = slide.search(puzzle, **limits)
    assert slide.check(puzzle, result.slides)
    assert result.optimal is None
