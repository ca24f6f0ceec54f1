"""`solve_many`, and the parts that it shares with the command."""

import contextlib
import itertools
import json
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from random import Random

import psutil
import pytest

import slide
from batches import (
    CLASSIC,
    ENDLESS,
    JAMMED,
    RUSH_HOUR,
    Fake,
    corridor,
    eventually,
    steps_of,
    workers,
)
from slide.batch.chunks import Answers, Plan, Share, solve_chunk
from slide.batch.holdings import Holdings
from slide.batch.sharing import MemoryShares
from slide.batch.sources import jobs_in
from slide.batch.stream import JOBS_AHEAD_PER_WORKER, MAX_CHUNK
from slide.formats import LoadOptions
from slide.support.extras import MissingExtra
from slide.support.keywords import checked


def test_every_sort_of_item_gets_the_answer_of_a_plain_search():
    dads = slide.load("dads")
    items = [dads, (dads.start, dads.start), {**CLASSIC, "id": 7}, json.dumps(JAMMED), RUSH_HOUR]
    puzzles = [dads, slide.Puzzle(dads.start, dads.start), slide.load("klotski")]
    puzzles += map(slide.parse, items[3:])
    answers = list(slide.solve_many([*items, 42, (1, 2)], optimal="steps"))
    for answer, puzzle in zip(answers[:5], puzzles, strict=True):
        result = slide.search(puzzle, optimal="steps")
        assert (answer.status, answer.solution) == (result.status, result.solution)
    assert [answer.name for answer in answers[:5]] == [dads.name, None, None, None, RUSH_HOUR]
    assert answers[2].input == {"id": 7}
    assert [(answer.status, answer.error.line) for answer in answers[5:]] == [
        ("error", 6),
        ("error", 7),
    ]
    assert answers[5].to_dict().keys() == answers[0].to_dict().keys()
    assert pickle.loads(pickle.dumps(answers[:5])) == answers[:5]
    assert pickle.loads(pickle.dumps(answers[5])).to_dict() == answers[5].to_dict()


class FakeWorkers(Fake):
    """Answers jobs with their line numbers, in a random order and often only part of a chunk.

    With `hold_first`, the first job is answered only once the stream hands out no more work.
    """

    def __init__(self, hold_first=False):
        self.rng, self.hold_first, self.pending, self.idle_polls = Random(0), hold_first, [], 0
        self.held = Holdings(None)

    def count(self):
        self.idle_polls += 1
        held = self.hold_first and self.idle_polls < 100
        if ready := [task for task in self.pending if not (held and task[1][0] == 1)]:
            future, lines = task = self.rng.choice(ready)
            self.pending.remove(task)
            future.set_result(Answers(lines[: self.rng.randint(1, 2 * len(lines))], 0, 0))
        return 2

    def submit(self, jobs, threads, alone):
        self.idle_polls = 0
        self.pending.append((future := Future(), [job.item.line for job in jobs]))
        return future


def test_order_holds_when_chunks_are_split_and_finish_in_any_order():
    assert list(FakeWorkers().answers([""] * 5000)) == list(range(1, 5001))


def test_order_holds_around_searches_that_start_again_alone():
    items = [ENDLESS if number in (150, 400) else corridor(number) for number in range(600)]
    answers = list(slide.solve_many(items, optimal="steps", memory_limit="24M", threads=3))
    found = [answer.length and answer.length.steps for answer in answers]
    assert found == [None if item is ENDLESS else steps_of(n) for n, item in enumerate(items)]
    assert all("memory limit of 24" in answers[number].reason for number in (150, 400))


def test_an_endless_input_is_read_only_so_far_ahead_of_a_slow_puzzle(monkeypatch):
    monkeypatch.setattr("slide.batch.stream._POLL_SECONDS", 0)
    numbers = itertools.count()
    assert next(FakeWorkers(hold_first=True).answers(map(str, numbers))) == 1
    assert 0 <= next(numbers) - 2 * JOBS_AHEAD_PER_WORKER < MAX_CHUNK


def test_closing_a_batch_leaves_no_process():
    before = psutil.Process().children()
    answers = slide.solve_many([corridor(0), ENDLESS, ENDLESS], optimal="steps", threads=2)
    assert next(answers).status == "solved"
    eventually(lambda: len(workers()) == 2)
    answers.close()
    assert set(psutil.Process().children()) <= set(before)


def test_a_search_without_end_holds_back_no_answer_before_it():
    items = [*map(corridor, range(100)), ENDLESS]
    with contextlib.closing(slide.solve_many(items, optimal="steps", threads=1)) as answers:
        assert [next(answers).name for _ in range(100)] == [item["name"] for item in items[:100]]


def test_an_error_of_the_iterable_comes_after_the_answers_before_it():
    def items():
        yield from map(corridor, range(3))
        raise KeyError("mine")

    answers = slide.solve_many(items(), threads=1)
    assert [next(answers).name for _ in range(3)] == ["#0", "#1", "#2"]
    with pytest.raises(KeyError, match="mine"):
        next(answers)


def test_a_puzzle_that_outgrows_its_share_gets_the_whole_memory_limit(monkeypatch):
    monkeypatch.setattr("slide.batch.processes._MIN_SHARE_BYTES", 1)
    puzzle = slide.load("klotski")
    sizes = (1 << power for power in range(10, 30))
    limit = next(n for n in sizes if slide.search(puzzle, memory_limit=n, threads=2).solution)
    assert slide.search(puzzle, memory_limit=limit // 2, threads=1).status == "stopped"
    answers = slide.solve_many(
        [puzzle] * 4 + [ENDLESS], memory_limit=limit, threads=2, optimal="moves"
    )
    assert [answer.status for answer in answers] == ["solved"] * 4 + ["stopped"]


def test_only_a_stop_at_the_memory_limit_asks_for_a_larger_share():
    share = Share(1 << 30, 1, exclusive=False)
    jobs = list(jobs_in([ENDLESS], partial=False))

    def answered(share, **limits):
        plan = Plan(
            checked(LoadOptions, {}),
            {"optimal": "moves", **limits},
            lambda _, answer: answer.status,
        )
        return solve_chunk(jobs, plan, share, max_delay=60).items

    assert answered(share, time_limit=0) == ["stopped"]
    assert answered(share._replace(memory=1 << 16)) == []
    assert answered(share._replace(memory=1 << 16, exclusive=True)) == ["stopped"]


def test_the_shares_in_use_never_add_up_to_more_than_the_limit():
    sharing, lock, in_use, totals = MemoryShares(3), threading.Lock(), [], []

    def solve(jobs, share):
        with lock:
            in_use.append(share.memory)
            totals.append(sum(in_use))
        time.sleep(0.002)
        with lock:
            in_use.remove(share.memory)
        return Answers(jobs if share.memory >= jobs[0] else [], 0, 0)

    def run(need):
        return sharing.run(solve, [need], 900, threads=1, all_threads=3).items

    needs = [10, 10, 800, 10, 300] * 8
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(run, needs)) == [[need] for need in needs]
    assert max(totals) == 900


def test_a_worker_that_dies_is_replaced():
    answers = slide.solve_many(map(corridor, range(1500)), threads=1)
    found = [next(answers).length.steps]
    workers()[0].kill()
    found += [answer.length.steps for answer in answers]
    assert found == list(map(steps_of, range(1500)))


def test_a_puzzle_that_keeps_losing_its_worker_is_stopped_and_the_rest_go_on():
    answers = slide.solve_many([corridor(0), ENDLESS], optimal="steps", threads=1)
    assert next(answers).status == "solved"
    with ThreadPoolExecutor(1) as pool:
        last = pool.submit(next, answers)
        first = workers()[0]
        first.kill()
        eventually(lambda: [worker for worker in workers() if worker != first])[0].kill()
        assert (last.result().status, "died" in last.result().reason) == ("stopped", True)
    assert not list(answers)


def test_a_script_needs_no_main_guard_and_may_leave_a_batch_unfinished(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import slide\nanswers = slide.solve_many({[CLASSIC, ENDLESS]}, optimal='moves')\n"
        "print(next(answers).length.moves)"
    )
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "81\n", "")


def test_a_batch_runs_inside_a_worker_of_multiprocessing(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, slide\n"
        "def moves(puzzle): return next(slide.solve_many([puzzle])).length.moves\n"
        "if __name__ == '__main__':\n"
        f"    with multiprocessing.Pool(1) as pool: print(pool.apply(moves, [{CLASSIC}]))"
    )
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "81\n", "")


@pytest.mark.parametrize(
    ("puzzles", "options", "error"),
    [
        (CLASSIC, {}, TypeError),
        (7, {}, TypeError),
        ("no-such-file.jsonl", {}, FileNotFoundError),
        ([], {"optimal": "fewest"}, ValueError),
        ([], {"time_limit": -1}, ValueError),
        ([], {"memory_limit": "much"}, ValueError),
        ([], {"threads": 0}, ValueError),
        ([], {"format": "png"}, ValueError),
    ],
)
def test_a_bad_call_fails_at_once(puzzles, options, error):
    with pytest.raises(error):
        slide.solve_many(puzzles, **options)


def test_every_error_pickles():
    def raised(function, *arguments, **options):
        with pytest.raises(slide.SlideError) as caught:
            function(*arguments, **options)
        return caught.value

    for error in (
        raised(slide.load, "no-such-file"),
        raised(slide.parse, "{"),
        raised(slide.Board, 1, 2, [(0, 0, 1, 2), (0, 1, 1, 1)]),
        raised(slide.solve, slide.load("klotski"), time_limit=0),
        MissingExtra("Install it.", name="dask"),
    ):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
