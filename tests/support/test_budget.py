"""The budget that Python code and the core share."""

import contextvars
import itertools
import subprocess
import sys
import threading
import time

import pytest

import slide
from slide.model.endings import Stop
from slide.support import budget
from slide.support.budget import Budget, LimitReached
from strategies import LONG, PATIENCE

MIB = 1 << 20


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock, which then moves only by so many seconds."""
    now = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return lambda seconds: now.append(now.pop() + seconds)


@pytest.fixture
def take(monkeypatch):
    """Makes the process seem to grow by so many bytes."""
    size = [0]
    monkeypatch.setattr(budget._core, "resident_bytes", lambda: size[0])
    return lambda more: size.append(size.pop() + more)


def words(caught):
    return Stop.at(caught.value).words("command")


def spin():
    end = time.perf_counter() + PATIENCE
    while time.perf_counter() < end:
        pass


def test_the_alarm_interrupts_code_that_never_checks(wait):
    def work():
        with Budget(time_limit=5).enforced(), budget.doing("spinning"):
            wait(6)
            spin()

    with pytest.raises(LimitReached) as caught:
        work()
    assert words(caught) == "the time limit of 5 s ran out while spinning; raise --time-limit"


def test_the_alarm_measures_the_process():
    def hoard():
        with Budget(memory_limit=8 * MIB).enforced():
            kept.extend(time.sleep(0.001) or b"x" * MIB for _ in range(500))

    kept = []
    with pytest.raises(LimitReached, match="memory_limit"):
        hoard()
    assert len(kept) >= 8


def test_what_cannot_fit_is_refused_with_its_size(take):
    with Budget(memory_limit=64 * MIB).enforced():
        take(40 * MIB)
        budget.require(30 * MIB)
        with pytest.raises(LimitReached) as caught, budget.doing("drawing"):
            budget.require(40 * MIB)
    assert words(caught).startswith("drawing would take 40.0 MiB more, and the memory limit is 64")


def test_an_answer_gets_a_little_room_after_a_stop_at_the_memory_limit(take):
    with Budget(memory_limit=16 * MIB).enforced(), budget._current()._silenced():
        take(40 * MIB)
        budget.allow_an_answer()
        take(7 * MIB)
        budget.check()
        take(2 * MIB)
        with pytest.raises(LimitReached, match="memory_limit"):
            budget.check()


@pytest.mark.parametrize(("seconds", "size"), [(500, 0), (0, 40 * MIB - 1)])
def test_a_search_gets_what_is_left_and_names_the_whole_limit(wait, take, seconds, size):
    with Budget(time_limit=499.9, memory_limit=32 * MIB).enforced():
        wait(seconds)
        take(size)
        result = slide.search(LONG, optimal="moves", time_limit=499.9, memory_limit="32M")
    assert ("limit of 499.9 s" if seconds else "limit of 32.0 MiB") in result.reason
    assert seconds or result.states < 1000


def test_a_search_keeps_a_smaller_limit_of_its_own():
    with Budget(time_limit=PATIENCE).kept():
        assert "limit of 0 s" in slide.search(LONG, time_limit=0).reason


def test_what_is_uncounted_takes_nothing_from_the_limits(wait, take):
    with Budget(time_limit=1, memory_limit=MIB).enforced():
        with budget.uncounted():
            wait(100)
            take(100 * MIB)
        budget.check()
        assert slide.search(slide.load("klotski")).status == "solved"


def test_the_token_reaches_python_and_the_core():
    event = threading.Event()
    with Budget(cancel=event).kept():
        budget.check()
        event.set()
        assert "cancelled" in slide.search(LONG).reason
        with pytest.raises(LimitReached, match="cancelled"):
            budget.check()
    budget.check()


def test_running_out_is_a_stop():
    with pytest.raises(LimitReached, match="out_of_memory"), Budget().kept():
        bytes(itertools.repeat(0, 1 << 62))


def test_what_a_callback_leaves_for_later_or_for_another_thread_has_no_budget():
    event, results = threading.Event(), []

    def work():
        budget.check()
        results.append(slide.search(slide.load("dads")).status)

    event.set()
    with Budget(cancel=event).kept():
        later = contextvars.copy_context()
        thread = threading.Thread(target=contextvars.copy_context().run, args=[work])
        thread.start()
        thread.join()
    later.run(work)
    assert results == ["solved", "solved"]


@pytest.mark.parametrize(
    "interrupted",
    ["alarm.__enter__()", "with alarm: quiet = alarm.silenced(); quiet.__enter__()\ndel quiet"],
)
def test_an_alarm_that_ctrl_c_left_half_way_does_not_end_the_process(interrupted):
    script = f"""
import time
from slide.support.alarm import Alarm
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.05)
last, alarm = SlowToGo(), Alarm(int)
{interrupted}
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
