"""`slide export` and `slide.export`, as far as no browser is needed."""

import base64
import json
import re
import threading
import zlib
from pathlib import Path

import pytest

import slide
from slide.web import levels
from slide.web.export import game, study
from strategies import LONG, UNPROVABLE

EASY = '{"start": ["A.."], "goal": ["..A"]}\n'
WALLED = '{"start": ["A#."], "goal": ["..A"]}\n'
SOLVED = '{"start": ["..A"], "goal": ["..A"]}\n'


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def levels_in(path):
    data = re.search(r'<script id="game"[^>]*>(.*?)<', Path(path).read_text(encoding="utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(data)))["levels"]


def test_the_classic_layout_has_its_whole_table_in_under_500_kb(run):
    status, out, err = run("export klotski --output game.html")
    assert (status, out, "hints from any position" in err) == (0, "", True)
    assert Path("game.html").stat().st_size < 500_000
    (level,) = levels_in("game.html")
    assert level["positions"]["states"] == 25_955
    assert level["shortest"] == {"steps": 116, "straight": 90, "moves": 81}


def test_a_pack_of_100_is_under_3_mb_and_the_same_on_any_threads():
    bundled = [*slide.load_pack("rush-hour-levels"), *slide.load_pack("klotski-levels")[:10]]
    pack = slide.Pack([*bundled, *slide.design(preset="fifteen", length=(5, 20), count=30, seed=1)])
    assert (len(set(pack)), slide.export(pack, "game.html")) == (100, [])
    assert Path("game.html").stat().st_size < 3_000_000
    has_table = [bool(level["positions"]) for level in levels_in("game.html")]
    assert has_table == [True] * 70 + [False] * 30
    for threads in 1, 3:
        slide.export(pack[::15], f"{threads}.html", threads=threads)
    assert Path("1.html").read_bytes() == Path("3.html").read_bytes()


def test_only_what_the_export_proves_is_called_shortest(run, monkeypatch):
    monkeypatch.setattr(game, "_MOST_WORK", 10**5)
    monkeypatch.setattr(game, "_LEAST_WORK", 10**5)
    claim = {"metric": "steps", "optimal": 1}
    texts = EASY, WALLED, SOLVED, slide.to_text(UNPROVABLE, "json")
    Path("pack.jsonl").write_text("".join(f"{json.dumps(json.loads(t) | claim)}\n" for t in texts))
    status, _, err = run("export pack.jsonl -o game.html")
    assert status == 0
    for note in (
        "2 has no solution",
        "3 has nothing to solve",
        "4 has a solution that is not proved",
    ):
        assert f"Level {note}" in err
    easy, walled, solved, hard = levels_in("game.html")
    assert [level["length"] for level in (easy, walled, solved)] == [2, None, 0]
    assert (hard["shortest"], hard["isUnproved"], hard["positions"]) == ({}, True, None)
    slides = base64.b64decode(hard["solutions"]["moves"]["slides"])
    assert slide.check(UNPROVABLE, slides).length.moves == hard["known"]["moves"]


def test_a_search_that_gives_up_and_a_solution_too_long_are_told_apart(monkeypatch):
    monkeypatch.setattr(study, "MOST_STEPS_STORED", 1)
    assert slide.export(slide.parse(EASY), "a") == [
        "The puzzle has no hints: the solution is too long to keep."
    ]
    monkeypatch.setattr(study, "_SECONDS_FOR_A_LEVEL", 0)
    (note,) = slide.export(slide.load("pandemonium"), "b")
    assert "the search gave up" in note
    (level,) = levels_in("b")
    assert (level["lack"]["status"], "isUnsolvable" in level) == ("lacking", False)


def test_a_stop_leaves_the_file_as_it_was():
    Path("game.html").write_text("old")
    cancel = threading.Event()
    cancel.set()
    stops = {"cancel": cancel}, {"time_limit": 0}, {"memory_limit": 1000}
    for limits, cause in zip(
        stops, ("cancelled", "time limit", "limit of 1000 bytes"), strict=True
    ):
        with pytest.raises(slide.SearchStopped, match=cause):
            slide.export([slide.load("klotski")] + [LONG] * 50, "game.html", **limits)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"game.html": "old"}


@pytest.mark.parametrize(
    "words",
    [
        "pack.jsonl -o pack.jsonl",
        "pack.jsonl#2 -o ./pack.jsonl",
        "cases/a cases/a.goal -o cases/a.goal",
        "cases -o cases/a.goal",
        "index.csv -o cases/a",
    ],
)
@pytest.mark.parametrize("command", ["export", "show"])
def test_no_input_is_overwritten(run, command, words):
    Path("cases").mkdir()
    files = {
        "pack.jsonl": EASY * 3,
        "cases/a": "1 2\n0 0 1 1\n",
        "cases/a.goal": "1 2\n0 1 1 1\n",
        "index.csv": "board,goal\n" + "cases/a,cases/a.goal\n" * 2,
    }
    for name, text in files.items():
        Path(name).write_text(text)
    status, _, err = run(f"{command} {words}")
    assert (status, "would overwrite" in err) == (2, True)
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("klotski", "Missing option"),
        ("klotski -o game.png", "no picture"),
        ("klotski -o nowhere/game.html", "folder does not exist"),
        ("klotski -o game.html --metric fast", "fast"),
        ("- -o game.html", "line 3"),
    ],
)
def test_bad_use_is_refused(run, words, cause):
    status, _, err = run(f"export {words}", stdin=EASY * 2 + '{"start": ["A.A"\n' + EASY)
    assert (status, cause in err, list(Path().iterdir())) == (2, True, [])


def test_python_takes_the_commands_options_and_refuses_what_is_no_pack(run):
    slide.export(slide.load("dads"), "game.html", title="For Dad", metric="steps")
    assert levels_in("game.html")[0]["length"] == 83
    printed = run("export dads --title 'For Dad' --metric steps -o -").out
    assert printed == Path("game.html").read_text(encoding="utf-8")
    for subject, error in ("dads", TypeError), ([1], TypeError), ([], slide.InvalidPuzzle):
        with pytest.raises(error):
            slide.export(subject, "other.html")


def test_the_key_of_a_players_best_is_stable_and_follows_every_rule():
    plain = {"start": ["AB.", "..."], "goal": ["...", "..A"]}
    rules = [
        {},
        {"distinct": "A"},
        {"locks": {"B": "vertical"}},
        {"doors": {"A": [[1, 2]]}},
        {"start": ["AB#", "..."]},
        {"goal": ["...", ".A."]},
    ]
    keys = [levels.key_of(slide.parse(json.dumps(plain | rule))) for rule in rules]
    assert len(set(keys)) == len(rules)
    renamed = {"name": "Other", "start": ["yx.", "..."], "goal": ["...", "..y"]}
    assert levels.key_of(slide.parse(json.dumps(renamed))) == keys[0] == "11056a32de2c720be301"
