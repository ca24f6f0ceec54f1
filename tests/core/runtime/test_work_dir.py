"""Exact search with a work folder: it resumes, refuses what it cannot trust, and tidies up."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slide
from slide.model.moves import METRICS
from strategies import LONG, PATIENCE, puzzles

KLOTSKI = slide.load("klotski")
STRATEGIES = ["plain", "bounded", "bidirectional"]
# The 8-puzzle, at its furthest and with two tiles swapped.
FAR = slide.parse("HFG\nBED\nC.A\n\nABC\nDEF\nGH.", distinct="ABCDEFGH")
SWAPPED = slide.parse("BAC\nDE.\n\nABC\nDE.", distinct="ABCDE")
SAVED = Path(__file__).parents[2] / "saved"
# Under a limit on the size of files, Python would cache half of a module, and break its import.
PYTHON = sys.executable, "-B", "-c"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def eager(puzzle, folder, **options):
    """Puts every layer on disk and saves after each."""
    options = {"optimal": "moves", "method": "breadth-first", "threads": 2, **options}
    return puzzle._engine().search(work_dir=str(folder), eager=True, **options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def saved(tmp_path):
    """A folder with a search of Klotski that stopped on the way."""
    assert eager(KLOTSKI, tmp_path, disk_limit=12_000).status == "stopped"
    assert (tmp_path / "slide-search.place").exists()
    return tmp_path


@settings(max_examples=settings().max_examples // 2)
@given(puzzles(), st.sampled_from(METRICS), st.sampled_from(STRATEGIES))
def test_the_disk_changes_no_answer(tmp_path_factory, puzzle, metric, strategy):
    folder = tmp_path_factory.mktemp("work")
    on_disk = eager(puzzle, folder, optimal=metric, strategy=strategy)
    in_memory = puzzle._engine().search(method="breadth-first", optimal=metric)
    assert (on_disk.status, on_disk.slides) == (in_memory.status, in_memory.slides)
    assert contents(folder) == {}


@pytest.mark.parametrize(
    ("puzzle", "strategy", "limit"),
    [
        (KLOTSKI, "plain", 2000),
        (KLOTSKI, "bounded", 20_000),
        (FAR, "bidirectional", 2000),
        (SWAPPED, "bidirectional", 500),
        (SWAPPED, "bounded", 500),
    ],
)
def test_a_search_resumes_each_time_that_the_disk_limit_is_raised(
    tmp_path, puzzle, strategy, limit
):
    bounds = []
    while (
        outcome := eager(puzzle, tmp_path, strategy=strategy, disk_limit=limit)
    ).status == "stopped":
        assert outcome.stop == "disk_limit"
        assert sum(map(len, contents(tmp_path).values())) <= limit
        bounds.append(outcome.min_length[2])
        limit = limit * 3 // 2
    assert len(set(bounds)) >= 3
    assert bounds == sorted(bounds)
    whole = puzzle._engine().search(method="breadth-first", optimal="moves", strategy=strategy)
    assert (outcome.status, outcome.slides) == (whole.status, whole.slides)
    assert outcome.states < whole.states
    assert contents(tmp_path) == {}


def killed(arguments, folder, *, new_files, file_size):
    """Kills the command once it has made so many files, or in a write that passes this size."""
    code = f"""if True:
        import resource, signal, slide.cli
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, ({file_size}, {file_size}))
        slide.cli.main()
    """
    old, seen = set(folder.glob("*")), set()
    deadline = time.monotonic() + PATIENCE
    with subprocess.Popen([*PYTHON, code, *arguments], **PIPES) as child:
        try:
            while child.poll() is None and len(seen - old) < new_files:
                assert time.monotonic() < deadline
                seen.update(folder.glob("*.[0-9]*"))
                time.sleep(0.002)
        finally:
            child.kill()
    assert -child.returncode in (signal.SIGKILL, signal.SIGXFSZ)


# Each search needs a file of more than `size` bytes, so it cannot finish before it is killed.
@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize(("name", "size"), [("pandemonium", 1 << 20), ("tiles", 20 << 20)])
def test_a_search_killed_at_random_moments_resumes_to_the_same_answer(tmp_path, name, size):
    if name == "tiles":
        name = tmp_path / "tiles.txt"
        name.write_text(".KJI\nHGFE\nDCAB\n\nABCD\nEFGH\nIJK.\n")
        # With all of them distinct, IDA* would run, which saves nothing.
        puzzle, reading = slide.load(name, distinct="ABCDEFGHI"), ["--distinct", "ABCDEFGHI"]
    else:
        puzzle, reading = slide.load(name), []
    whole = slide.search(puzzle, optimal="moves")
    folder, rng = tmp_path / "work", Random(1)
    arguments = ["solve", name, *reading, "--optimal", "moves", "--json"]
    arguments += ["--threads", "2", "--memory-limit", "12M", "--work-dir", folder]
    for file_size in sorted(rng.sample(range(size), 6)):
        killed(arguments, folder, new_files=rng.randint(1, 20), file_size=file_size)
    assert (folder / "slide-search.place").exists()
    command = [sys.executable, "-m", "slide", *arguments]
    printed = subprocess.run(command, check=True, timeout=PATIENCE, **PIPES).stdout
    assert whole.status == "solved"
    assert json.loads(printed)["solution"] == whole.to_dict()["solution"]
    assert contents(folder) == {}


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_failed_write_stops_the_search_and_it_resumes(tmp_path):
    code = f"""if True:
        import resource, slide
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
        outcome = slide.load("klotski")._engine().search(
            optimal="moves", work_dir={str(tmp_path)!r}, eager=True
        )
        print(outcome.status, outcome.stop, outcome.reason, outcome.advice)
    """
    printed = subprocess.check_output([*PYTHON, code], text=True)
    assert printed.startswith("stopped disk_fault file too large")
    assert "'resume'" in printed
    assert slide.search(KLOTSKI, optimal="moves", work_dir=tmp_path).length.moves == 81


def damages(data):
    yield None
    yield data[: len(data) // 2]
    yield bytes(len(data))
    for at in {0, 13, 20, min(32, len(data) - 1), len(data) // 2, len(data) - 1}:
        yield data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_damage_to_any_file_is_refused_and_nothing_is_removed(saved):
    whole = contents(saved)
    assert len(whole) >= 4
    for name, data in whole.items():
        for damaged in damages(data):
            if damaged is None and name.endswith("place"):
                continue
            (saved / name).unlink() if damaged is None else (saved / name).write_bytes(damaged)
            before = contents(saved)
            with pytest.raises(slide.WorkDirError, match=name):
                slide.search(KLOTSKI, optimal="moves", work_dir=saved)
            assert contents(saved) == before
        (saved / name).write_bytes(data)
    assert slide.search(KLOTSKI, optimal="moves", work_dir=saved).length.moves == 81


@pytest.mark.parametrize("other", ["dads --optimal moves", "klotski --optimal steps"])
def test_the_search_of_another_puzzle_or_metric_is_refused(saved, run, other):
    before = contents(saved)
    status, out, err = run(f"solve {other} --work-dir '{saved}'")
    assert (status, out) == (2, "")
    assert "another puzzle or metric" in err
    assert contents(saved) == before


def test_puzzles_that_differ_in_any_rule_do_not_share_a_saved_search(tmp_path):
    start, goal = KLOTSKI.start, KLOTSKI.goal
    master, single = goal.pieces[0], next(p for p in start.pieces if len(p.cells) == 1)
    aside = start._with_pieces([master._replace(col=0)])
    variants = [
        KLOTSKI,
        slide.Puzzle(start, [goal, aside], partial=True),
        slide.Puzzle(start, [goal, start._with_pieces([master._replace(col=2)])], partial=True),
        *(
            slide.Puzzle(start._with_rules(**rules), goal, partial=True)
            for rules in (
                {"doors": {master.name: [(0, 1)]}},
                {"doors": {master.name: [(0, 2)]}},
                {"locks": {single.name: "vertical"}},
                {"groups": [[single.name]]},
            )
        ),
    ]
    for number, puzzle in enumerate(variants):
        folder = tmp_path / str(number)
        assert eager(puzzle, folder, disk_limit=3000).status == "stopped"
        for other in variants[number + 1 :]:
            assert eager(other, folder).status == "refused"
        assert eager(puzzle, folder).slides == puzzle._engine().search(optimal="moves").slides


def test_a_later_format_is_refused(saved):
    place = saved / "slide-search.place"
    place.write_bytes(place.read_bytes()[:12] + b"\2" + place.read_bytes()[13:])
    with pytest.raises(slide.WorkDirError, match="format 2"):
        slide.search(KLOTSKI, optimal="moves", work_dir=saved)


@pytest.mark.skipif(sys.byteorder != "little", reason="the files are of a little-endian machine")
@pytest.mark.parametrize(
    ("name", "puzzle", "moves"), [("1-bounded", KLOTSKI, 81), ("1-two-ended", FAR, 31)]
)
def test_searches_saved_in_every_format_go_on(tmp_path, name, puzzle, moves):
    folder = shutil.copytree(SAVED / name, tmp_path / "work")
    assert slide.search(puzzle, optimal="moves", work_dir=folder).length.moves == moves
    assert contents(folder) == {}


def test_other_files_are_left_alone(saved):
    theirs = {"notes.txt": b"mine", "slide-search.txt": b"", "slide-search.007": b"", "7": b""}
    for name, data in theirs.items():
        (saved / name).write_bytes(data)
    assert slide.search(KLOTSKI, work_dir=saved).length.moves == 81
    assert contents(saved) == theirs


@pytest.mark.parametrize("suffix", ["0", "place", "lock"])
def test_a_stranger_with_one_of_our_names_is_refused_and_kept(tmp_path, suffix):
    (tmp_path / f"slide-search.{suffix}").write_bytes(b"mine")
    with pytest.raises(slide.WorkDirError, match="not Slide's"):
        slide.search(KLOTSKI, work_dir=tmp_path)
    assert contents(tmp_path) == {f"slide-search.{suffix}": b"mine"}


@pytest.mark.parametrize("lock_is_removed", [False, True])
def test_a_folder_serves_one_search_at_a_time(tmp_path, lock_is_removed):
    if lock_is_removed and os.name != "posix":
        pytest.skip("needs a lock on the folder itself")

    def intrude(_):
        if lock_is_removed:
            (tmp_path / "slide-search.lock").unlink()
        slide.search(KLOTSKI, work_dir=tmp_path)
        pytest.fail("two searches shared a folder")

    with pytest.raises(slide.WorkDirError, match="another search"):
        slide.search(
            LONG, optimal="moves", work_dir=tmp_path, progress=intrude, time_limit=PATIENCE
        )


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_child_that_was_forked_during_a_search_does_not_keep_the_folder(tmp_path):
    code = f"""if True:
        import os, pickle, sys, threading, slide
        long, forked, (wait, end) = pickle.load(sys.stdin.buffer), threading.Event(), os.pipe()
        def fork(_):
            if os.fork() == 0:
                os.close(end)
                os._exit(len(os.read(wait, 1)))
            forked.set()
        options = dict(optimal="moves", work_dir={str(tmp_path)!r}, cancel=forked)
        print(slide.search(long, progress=fork, **options).status)
        print(slide.search(long, **options).status)
    """
    out = subprocess.check_output([*PYTHON, code], input=pickle.dumps(LONG), timeout=PATIENCE)
    assert out.split() == [b"stopped"] * 2


def test_a_file_is_no_folder_and_a_disk_limit_needs_one(tmp_path, run):
    (tmp_path / "file").touch()
    status, _, err = run(f"solve klotski --work-dir '{tmp_path / 'file'}'")
    assert (status, "cannot be used" in err) == (2, True)
    assert run("solve klotski --disk-limit 1G").status == 2
    with pytest.raises(ValueError, match="needs a work_dir"):
        slide.search(KLOTSKI, disk_limit="1G")


def test_an_answer_to_another_question_keeps_the_saved_search(saved):
    before = contents(saved)
    assert slide.search(KLOTSKI.start, KLOTSKI.goal, work_dir=saved).status == "unsolvable"
    assert contents(saved) == before
    not_shortest = KLOTSKI._engine().search(method="guided", work_dir=str(saved))
    assert (not_shortest.status, not_shortest.optimal) == ("solved", None)
    assert contents(saved) == before
