"""A batch keeps its memory limit as a whole, and ends when it is cancelled."""

import itertools
import json
import os
import pickle
import signal
import sys
import threading
import tracemalloc
from concurrent.futures import Future
from pathlib import Path

import psutil
import pytest

import slide
from batches import ENDLESS, Fake, as_text, corridor, eventually, started, workers
from slide.batch.chunks import Answers, Plan, Share, solve_chunk
from slide.batch.holdings import Holdings, size_of
from slide.batch.results import BatchResult
from slide.batch.sources import jobs_in, jobs_in_file
from slide.cli.commands.batch.output import LineFormat, OutputFile, in_chunks
from slide.formats import LoadOptions
from slide.support.budget import Budget
from slide.support.keywords import checked

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals and pipes")
MIB = 1 << 20
READING = checked(LoadOptions, {})
CANCELLED = "the search was cancelled"


class Scripted(Fake):
    """Two workers, that take the latest chunk first. A job's `script` gives its answer's size.

    It is None for a job that needs all the memory.
    """

    def __init__(self, script, memory):
        self.script, self.held, self.pending = script, Holdings(memory), []
        self.held_when_alone = []

    def count(self):
        if self.pending:
            future, line, alone = self.pending.pop()
            if alone:
                self.held_when_alone.append((line, len(self.pending), self.held.is_over))
            size = self.script(line)
            self.held.add(size or 0)
            future.set_result(Answers([] if size is None and not alone else [line], 1, size or 0))
        return 2

    def submit(self, jobs, threads, alone):
        self.pending.append((future := Future(), jobs[0].item.line, alone))
        return future


@pytest.mark.parametrize("item", ["x" * 200_000, {"key": "x" * 200_000}], ids=["text", "object"])
def test_reading_pauses_while_long_lines_wait(item):
    unread = iter([item] * 200)
    for given, line in enumerate(Scripted(lambda _: 0, 64 * MIB).answers(unread), 1):
        assert line == given
        assert (200 - unread.__length_hint__() - given) * 200_000 < 5 * MIB


def test_a_search_that_needs_all_the_memory_gets_it_whatever_was_solved_before_its_turn():
    fake = Scripted(lambda line: None if line in (1, 6) else 30 * MIB, 160 * MIB)
    assert list(fake.answers([""] * 9)) == list(range(1, 10))
    assert {1, 6} <= {line for line, *_ in fake.held_when_alone}
    assert all(others == 0 and not is_over for _, others, is_over in fake.held_when_alone)
    assert fake.held.counted(2 * MIB) == 0


def test_a_long_solution_and_a_long_key_are_not_copied_into_a_line():
    slides, key = bytes([0, 0, 0, 1]) * (MIB // 40), "x" * MIB
    result = slide.Result(
        status="solved", slides=slides, reason=None, engine="", states=0, seconds=0
    )
    answer, (job,) = BatchResult("a", {"key": key}, result), jobs_in([""], partial=False)
    _, line = LineFormat("").line(job, answer)
    assert line.result.slides is slides
    assert 0 < size_of(line) - len(slides) - len(key) < 2000
    written = json.loads(b"".join(in_chunks([line])))
    assert (written["input"], len(written["solution"])) == ({"key": key}, MIB // 40)


def test_an_answer_s_size_includes_its_other_keys():
    data = {"rows": [str(number) * 1000 for number in range(10, 60)]}
    data["itself"] = data
    assert 100_000 < size_of(BatchResult(None, data)) < 110_000


@posix
@pytest.mark.parametrize("is_pipe", [False, True])
def test_long_lines_are_not_read_far_ahead(tmp_path, is_pipe):
    path, line = tmp_path / "in", as_text({**corridor(0), "key": "x" * 200_000}).encode()

    def write():
        with path.open("wb") as file:
            file.writelines([line] * 50)

    writer = threading.Thread(target=write)
    if is_pipe:
        os.mkfifo(path)
    writer.start()
    writer.join(0 if is_pipe else None)
    tracemalloc.start()
    try:
        jobs = filter(None, jobs_in_file(str(path), READING))
        next(jobs)
        writer.join(0.1)
        assert sum(1 for _ in jobs) == 49
        assert tracemalloc.get_traced_memory()[1] < 4 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("time_limit", "memory", "limit"), [(0, 1 << 40, "time limit of 0 s"), (None, MIB, "1.0 MiB")]
)
def test_reading_a_puzzle_counts_towards_its_limits(monkeypatch, time_limit, memory, limit):
    def read_without_end(*_):
        hoard = []
        while len(hoard) < 500:
            hoard.append(b"x" * (memory // 4 if time_limit is None else 1))
            threading.Event().wait(0.002)
        raise AssertionError("it was not stopped")

    monkeypatch.setattr("slide.batch.jobs.puzzle_in", read_without_end)
    monkeypatch.setattr("slide.support.budget._FREE_BYTES", 0)
    monkeypatch.setattr("slide.support.budget._FREE_SECONDS", 0)
    large = {**corridor(1), "key": "x" * 5000}
    plan = Plan(READING, {"optimal": None, "time_limit": time_limit}, lambda _, answer: answer)
    jobs, share = list(jobs_in([large], partial=False)), Share(memory, 1, True, held=1000)
    (answer,) = solve_chunk(jobs, plan, share, 60, keep=Budget.enforced).items
    assert (answer.status, answer.name, answer.input) == ("stopped", "#1", {"key": "x" * 5000})
    assert limit in answer.reason
    assert "while reading the puzzle" in answer.reason


@pytest.mark.parametrize("place", [0, 1])
def test_a_line_whose_other_keys_do_not_fit_costs_only_its_own_answer(run, tmp_path, place):
    lines = [corridor(1)]
    lines.insert(place, {**corridor(2), "key": [{}] * 700_000})
    (tmp_path / "in").write_text("".join(f"{json.dumps(it)}\n" for it in lines))
    status, out, _ = run(f"batch '{tmp_path}/in' --memory-limit 16M --threads 1")
    answers = [json.loads(line) for line in out.splitlines()]
    heavy, (light,) = answers.pop(place), answers
    assert (status, heavy["status"], len(heavy["input"]), light["name"]) == (3, "stopped", 0, "#1")


@pytest.mark.parametrize("key", ["", "#1"])
def test_a_file_that_is_read_whole_and_does_not_fit_is_a_stop(run, tmp_path, monkeypatch, key):
    def hoard(*_):
        kept = b"x" * 64 * MIB
        threading.Event().wait(5)
        return iter(kept[:0])

    monkeypatch.setattr("slide.formats.many.parts_of", hoard)
    monkeypatch.chdir(tmp_path)
    Path("in").write_text(json.dumps([corridor(0)]))
    status, out, err = run(f"batch in{key} --memory-limit 1M")
    assert (status, out, "1.0 MiB was reached while reading in" in err) == (3, "", True)


def test_a_process_in_which_reading_took_much_of_the_limit_is_not_used_again():
    heavy = {**corridor(0), "key": [[] for _ in range(200_000)]}
    answers = slide.solve_many([heavy], memory_limit="40M", threads=1)
    assert (next(answers).status, workers()) == ("solved", [])


def test_cancelling_ends_the_searches_though_nobody_asks_for_an_answer():
    cancel = threading.Event()
    items = [corridor(0), {**ENDLESS, "id": 1}, "{", *map(corridor, range(3, 3000))]
    answers = slide.solve_many(items, optimal="steps", threads=1, cancel=cancel)
    assert next(answers).status == "solved"
    assert workers()
    cancel.set()
    eventually(lambda: not workers())
    endless, bad, *rest = answers
    assert (endless.reason, endless.input, bad.status) == (CANCELLED, {"id": 1}, "error")
    assert [(it.name, it.reason) for it in rest] == [(it["name"], CANCELLED) for it in items[3:]]


def test_cancelling_leaves_an_iterator_the_puzzles_that_got_no_answer():
    cancel = threading.Event()

    def puzzle(number):
        if number == 1:
            cancel.set()
        return corridor(number)

    endless = map(puzzle, itertools.count())
    names = [it.name for it in slide.solve_many(endless, cancel=cancel, threads=1)]
    assert names
    assert [*names, next(endless)["name"]] == [f"#{number}" for number in range(len(names) + 1)]


@posix
def test_a_cancelled_file_is_answered_to_its_end_and_a_pipe_says_that_it_was_not(tmp_path):
    (cancel := threading.Event()).set()
    (file := tmp_path / "in").write_text(as_text(*map(corridor, range(3))))
    found = [(it.name, it.reason) for it in slide.solve_many(file, cancel=cancel)]
    assert found == [(f"#{number}", CANCELLED) for number in range(3)]
    reader, writer = os.pipe()
    with open(reader), open(writer, "w"), pytest.raises(slide.SearchStopped, match=CANCELLED):
        list(slide.solve_many(f"/dev/fd/{reader}", cancel=cancel))


def test_an_interruption_leaves_only_whole_lines(tmp_path):
    def chunks():
        yield from (b"one\ntw", b"o\nthr", b"e")
        raise KeyboardInterrupt

    (path := tmp_path / "out").write_bytes(b"old\n")
    with pytest.raises(KeyboardInterrupt), OutputFile(str(path), overwrite=False) as file:
        file.write(chunks())
    assert path.read_bytes() == b"old\none\ntwo\n"


@posix
def test_signals_to_the_whole_group_are_the_parent_s_to_act_on(tmp_path):
    (tmp_path / "in").write_text(as_text(corridor(0), ENDLESS))
    out, arguments = Path(tmp_path, "out"), "batch in -o out --optimal steps --threads 1"
    with started(*arguments.split(), cwd=tmp_path, start_new_session=True) as batch:
        eventually(lambda: out.exists() and out.read_text().endswith("\n"))
        (worker,) = psutil.Process(batch.pid).children()
        worker.send_signal(signal.SIGTERM)
        worker.send_signal(signal.SIGHUP)
        spent = worker.cpu_times().user
        eventually(lambda: worker.cpu_times().user > spent + 0.02)
        os.killpg(batch.pid, signal.SIGHUP)
        assert batch.wait(60) == -signal.SIGHUP
    assert not worker.is_running()
    assert [json.loads(line)["name"] for line in out.read_text().splitlines()] == ["#0"]
    assert sorted(it.name for it in tmp_path.iterdir()) == ["in", "out"]


def test_a_line_ends_only_at_a_line_feed_and_its_keys_come_back_unchanged(run):
    odd = "a\u2028b\u2029c\x85d\xa0e\u3000f\u200bg\ufeffh"
    lines = [json.dumps({**corridor(0), "name": odd, odd: [odd]}, ensure_ascii=False)] * 2
    for text in as_text(*lines), f"[{', '.join(lines)}]":
        found = map(json.loads, run("batch - --threads 1", text).out.split("\n")[:-1])
        assert [(it["name"], it["status"], it["input"]) for it in found] == [
            (odd, "solved", {odd: [odd]})
        ] * 2


@pytest.mark.parametrize("letter", "e\xe9\u7532\U0001f600")
def test_what_is_given_back_is_what_was_counted(letter):
    (job,) = jobs_in([letter * 1000], False)
    counted = job.size
    pickle.dumps(job)
    assert job.size == counted > 1000
