"""`best` in a batch."""

import json
import threading
from pathlib import Path

import pytest

import slide
from batches import CLASSIC, JAMMED, as_text, corridor, parsed
from slide.batch import many
from slide.batch.chunks import Plan, Share, solve_chunk
from slide.batch.sources import jobs_in
from slide.formats import LoadOptions
from slide.support.keywords import checked
from strategies import EVER_LONGER, PATIENCE, UNPROVABLE


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_answer_has_its_lower_bound(run):
    lines = as_text(CLASSIC, JAMMED, json.loads(slide.to_text(UNPROVABLE, "json")), corridor(4))
    tries = (
        run(f"batch - --best steps --threads 1 --time-limit {it}", lines) for it in EVER_LONGER
    )
    answers = (parsed(it.out) for it in tries if it.status == 0)
    classic, jammed, tiles, short = next(it for it in answers if it[0]["optimal"])
    assert (classic["optimal"], classic["lower_bound"], short["lower_bound"]) == ("steps", 116, 5)
    assert (jammed["status"], jammed["lower_bound"]) == ("unsolvable", None)
    assert (tiles["status"], tiles["optimal"], tiles["reason"]) == ("solved", None, None)
    assert 1 < tiles["lower_bound"] < tiles["length"]["steps"]
    assert slide.check(UNPROVABLE, tiles["solution"])


def test_each_puzzle_gets_ten_seconds_by_default(monkeypatch):
    plans = []
    monkeypatch.setattr(many, "Stream", lambda _jobs, _workers, plan, *_, **__: plans.append(plan))
    slide.solve_many([], best="moves")
    slide.solve_many([], best="moves", time_limit=3)
    slide.solve_many([])
    assert [plan.searching["time_limit"] for plan in plans] == [10, 3, None]
    with pytest.raises(ValueError, match="not both"):
        slide.solve_many([], best="moves", optimal="moves")


def test_a_cancelled_batch_is_stopped():
    (cancel := threading.Event()).set()
    (answer,) = slide.solve_many([UNPROVABLE], best="moves", cancel=cancel)
    assert (answer.status, answer.to_dict()["lower_bound"]) == ("stopped", 0)


def test_only_a_search_without_a_solution_asks_for_more_than_its_share():
    def answers(puzzle, memory):
        searching = {"optimal": None, "best": "moves", "time_limit": PATIENCE}
        plan = Plan(checked(LoadOptions, {}), searching, lambda _, answer: answer.status)
        jobs = list(jobs_in([puzzle], partial=False))
        return solve_chunk(jobs, plan, Share(memory, 1, False), PATIENCE).items

    assert (answers(CLASSIC, 20 << 10), answers(CLASSIC, 20 << 20)) == ([], ["solved"])


@pytest.mark.parametrize("other", ["", "--best steps", "--optimal moves"])
def test_a_batch_resumes_only_with_the_same_best(run, other):
    Path("in").write_text(as_text(corridor(1)))
    assert run("batch in -o out --best moves").status == 0
    status, _, err = run(f"batch in -o out {other}")
    assert (status, "another puzzle or options" in err) == (2, True)
    assert "resuming after the 1 line" in run("batch in -o out --best moves").err


def test_it_is_advised_after_a_stop_short_of_a_proof(run):
    _, out, err = run("batch - --optimal steps --memory-limit 20K", as_text(CLASSIC))
    assert ("--best" in out, "Note: --best steps, in place of --optimal" in err) == (False, True)
