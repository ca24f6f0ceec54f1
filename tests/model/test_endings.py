"""Stops and reasons are worded for whoever reads them."""

import json
import pickle
import threading
from typing import get_args

import pytest

import slide
from slide.messages import Audience
from slide.model.endings import Advice, Cause, Stop
from strategies import LONG, drawn


def test_each_audience_gets_its_own_advice():
    result = pickle.loads(pickle.dumps(slide.search(LONG, optimal="moves", memory_limit="1M")))
    opening = "the memory limit of 1.0 MiB was reached"
    tried = "(tried: breadth-first, tiles)"
    bound = f"no solution has fewer than {result.lower_bound} moves"
    assert result._reason("page") == f"{opening}; {bound}"
    assert result._reason("command") == (
        f"{opening} {tried}; {bound}; raise --memory-limit; with --work-dir exact "
        "search goes on from disk; any solution may come sooner without --optimal"
    )
    assert result.reason == (
        f"{opening} {tried}; {bound}; raise memory_limit=; with work_dir= exact "
        "search goes on from disk; any solution may come sooner without optimal="
    )
    assert type(result.reason) is str


@pytest.mark.parametrize("audience", get_args(Audience))
@pytest.mark.parametrize("cause", get_args(Cause))
def test_nobody_is_told_of_anothers_options(cause, audience):
    limit = 2.5 if cause.endswith("limit") else None
    words = Stop(cause, limit, "no room", advice=get_args(Advice)).words(audience)
    assert ("--" in words, "=" in words) == (audience == "command", audience == "python")


@pytest.mark.parametrize(("seconds", "text"), [(0, "0"), (0.25, "0.25"), (1234560, "1234560")])
def test_a_time_limit_is_given_as_it_was_typed(seconds, text):
    assert f"limit of {text} s " in str(Stop("time_limit", seconds))


def test_a_goal_that_lacks_pieces_gets_advice_in_each_wording():
    result = slide.search(drawn("ab."), drawn("..a"))
    endings = {
        audience: result._reason(audience).rpartition(", ")[2] for audience in get_args(Audience)
    }
    assert endings == {
        "command": "use --partial",
        "python": "use partial=True",
        "page": "leave out its size line",
    }


@pytest.mark.parametrize(
    "line",
    [
        "solve klotski",
        "solve klotski --json",
        "explore klotski",
        "explore klotski --json",
        "design klotski",
        "check klotski --unsolvable",
        "batch -",
    ],
)
def test_every_command_names_its_flag(run, line):
    puzzle = json.dumps(json.loads(slide.to_text(slide.load("klotski"), "json")))
    status, out, err = run(f"{line} --memory-limit 1K", stdin=puzzle)
    assert status == 3
    assert "raise --memory-limit" in " ".join((out + err).split())
    assert "memory_limit" not in out + err


def test_a_search_that_is_cancelled_already_does_no_work():
    (cancel := threading.Event()).set()
    result = slide.search(slide.load("klotski"), cancel=cancel)
    assert (result.status, result.reason, result.states) == (
        "stopped",
        "the search was cancelled",
        0,
    )


@pytest.mark.parametrize("function", [slide.solve, slide.explore, slide.design])
def test_an_event_cancels_running_work(function):
    cancel = threading.Event()
    options = {"optimal": "moves"} if function is slide.solve else {}
    with pytest.raises(slide.SearchStopped, match=r"^the search was cancelled") as caught:
        function(LONG, **options, cancel=cancel, progress=lambda _: cancel.set())
    assert caught.value.result.states > 0
