"""What a command says when a limit comes just before its answer, or just after it."""

import json

import pytest

from slide.cli import options
from slide.support import budget
from slide.support.alarm import Alarm


@pytest.mark.parametrize(
    "command", ["solve dads", "check start never --unsolvable", "explore dads", "design start near"]
)
def test_no_stop_follows_the_answer(run, monkeypatch, command):
    leave = Alarm.__exit__

    def ring_and_leave(alarm, *ending):
        leave(alarm, *ending)
        monkeypatch.setattr(budget, "_FREE_SECONDS", -1e6)
        alarm._function()

    monkeypatch.setattr(budget, "_SECONDS_TO_ANSWER", 0)
    monkeypatch.setattr(Alarm, "__exit__", ring_and_leave)
    assert run(f"{command} --time-limit 1000").status == 0


def test_a_refusal_of_memory_is_told_as_a_limit_is(run, monkeypatch):
    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr(options, "load_puzzle", refuse)
    for command in "solve", "explore":
        status, out, _ = run(f"{command} dads --json")
        assert (status, json.loads(out)["status"]) == (3, "stopped")
    status, out, _ = run("check dads --unsolvable")
    assert (status, out.partition(":")[0]) == (3, "Undecided")
