"""Batches on a real Dask scheduler and workers, on loopback."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import pytest
from distributed import Client

import slide
from batches import (
    CLASSIC,
    ENDLESS,
    JAMMED,
    as_text,
    corridor,
    eventually,
    parsed,
    started,
    steps_of,
)

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def dask(*arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return started(*arguments, *LOOPBACK, module="dask", **quiet)


@contextmanager
def scheduler_in(folder):
    file = folder / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file) as process:
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        yield process, json.loads(file.read_text())["address"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client, and the processes of its two workers by name."""
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:
        _, address = stack.enter_context(scheduler_in(folder))
        options = (address, "--no-nanny", "--nthreads", 1, "--local-directory", folder)
        workers = {n: stack.enter_context(dask("worker", *options, "--name", n)) for n in "ab"}
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield client, workers


def searching(client):
    """The names of the workers that are running a task."""
    found = client.run(lambda dask_worker: dask_worker.state.executing_count and dask_worker.name)
    return list(filter(None, found.values()))


def test_the_command_gives_the_same_lines_as_on_one_machine(cluster, run, tmp_path, monkeypatch):
    client, _ = cluster
    # The workers have another working folder, so they could not open the index's files.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.json").write_text(as_text(CLASSIC))
    # Its note names a flag, and must not come back worded for Python.
    (tmp_path / "noted").write_bytes("é.\n\n.é\n".encode("cp1252"))
    (tmp_path / "cases.tsv").write_text("board\tgoal\none.json\t\nmissing\t\nnoted\t\n")
    (tmp_path / "in.jsonl").write_text(as_text(*map(corridor, range(50)), "{", JAMMED))
    for file in "cases.tsv", "in.jsonl":
        here = run(f"batch {file}")
        there = run(f"batch {file} --scheduler {client.scheduler.address}")
        assert (there.status, parsed(there.out)) == (here.status, parsed(here.out))
        assert parsed(there.out)[0]["status"] == "solved"


def test_limits_reach_the_workers(cluster):
    (answer,) = slide.solve_many([CLASSIC], client=cluster[0], memory_limit="1K")
    assert "memory limit of 1.0 KiB" in answer.reason


def test_closing_a_batch_ends_its_searches(cluster):
    client, _ = cluster
    with closing(slide.solve_many([CLASSIC, ENDLESS], client=client, optimal="moves")) as answers:
        assert next(answers).length.moves == 81
        eventually(lambda: searching(client))
    eventually(lambda: not searching(client))


def test_cancelling_a_batch_ends_its_searches(cluster):
    client, cancel = cluster[0], threading.Event()
    puzzles = [CLASSIC, *[ENDLESS] * 9]
    answers = slide.solve_many(puzzles, client=client, optimal="moves", cancel=cancel)
    assert next(answers).length.moves == 81
    eventually(lambda: searching(client))
    cancel.set()
    eventually(lambda: not searching(client))
    assert [answer.reason for answer in answers] == ["the search was cancelled"] * 9


@contextmanager
def without_slide(run_there):
    """Makes every import of Slide fail, in the processes in which `run_there` calls a function."""

    def hide():
        ours = [name for name in sys.modules if name.partition(".")[0] == "slide"]
        sys.hidden = {name: sys.modules.pop(name) for name in ours}
        sys.modules["slide"] = None

    def restore():
        del sys.modules["slide"]
        sys.modules.update(sys.hidden)

    run_there(hide)
    try:
        yield
    finally:
        run_there(restore)


def test_a_scheduler_or_any_worker_without_slide_is_named_at_once(cluster, run):
    client, _ = cluster
    worker = max(client.nthreads())
    for machine, run_there in (
        ("the Dask scheduler", client.run_on_scheduler),
        (f"the Dask worker at {worker}", partial(client.run, workers=[worker])),
    ):
        with without_slide(run_there):
            with pytest.raises(ImportError, match=f"{machine} cannot import this version of Slide"):
                slide.solve_many([CLASSIC], client=client)
            status, _, err = run(f"batch - --scheduler {client.scheduler.address}")
        assert (status, err.count("\n"), err.startswith(f"Error: {machine} ")) == (2, 1, True)


def test_a_worker_without_slide_that_comes_after_the_start_is_named_too(cluster):
    client, _ = cluster
    answers = slide.solve_many([CLASSIC], client=client)
    with without_slide(client.run), pytest.raises(ImportError, match="the Dask worker at tcp:"):
        next(answers)


def test_killing_a_worker_midway_loses_nothing_and_work_in_flight_is_bounded(cluster):
    client, workers = cluster

    def hang_on_the_next_chunk():
        import slide.batch.cluster

        slide.batch.cluster.solve_chunk = lambda *_: threading.Event().wait()

    addresses = client.run(lambda dask_worker: dask_worker.name)
    client.run(hang_on_the_next_chunk, workers=[a for a, name in addresses.items() if name == "a"])
    unread = iter(list(map(corridor, range(3000))))
    with ThreadPoolExecutor(1) as pool:
        answers = pool.submit(list, slide.solve_many(unread, client=client, optimal="steps"))
        try:
            eventually(lambda: searching(client) == ["a"])
            assert unread.__length_hint__() > 0
        finally:
            workers["a"].kill()
    assert len(client.nthreads()) == 1
    assert [answer.length.steps for answer in answers.result()] == list(map(steps_of, range(3000)))


def test_losing_the_scheduler_is_a_fault_without_a_traceback(tmp_path):
    with (
        scheduler_in(tmp_path) as (scheduler, address),
        started("batch", "-", "--scheduler", address) as batch,
    ):
        assert "no workers yet" in batch.stderr.readline()
        print(json.dumps(CLASSIC), file=batch.stdin, flush=True)
        with Client(address, set_as_default=False) as client:
            eventually(
                lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
            )
        scheduler.kill()
        _, err = batch.communicate(timeout=60)
    assert (batch.returncode, err.count("\n")) == (4, 1), err
    assert "the connection to the Dask scheduler was lost" in err


def test_a_malformed_address_is_bad_usage(run):
    status, _, err = run("batch - --scheduler no-such-scheme://127.0.0.1")
    assert (status, "is not an address" in err) == (2, True)


def test_a_missing_dask_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "slide.batch.cluster", raising=False)
    status, _, err = run("batch - --scheduler tcp://127.0.0.1:0")
    assert (status, 'pip install ".[dask]"' in err) == (2, True)


def test_a_client_must_be_one():
    with pytest.raises(TypeError, match="must be a synchronous"):
        slide.solve_many([], client="a string")
