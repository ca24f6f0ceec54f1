import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from batches import (
    CLASSIC,
    ENDLESS,
    JAMMED,
    RUSH_HOUR,
    as_text,
    corridor,
    eventually,
    parsed,
    started,
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals, locks or terminals")
INPUT, OUTPUT = Path("in.jsonl"), Path("out.jsonl")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_line_has_the_fields_of_solve_with_the_name_and_the_other_keys(run):
    puzzle = {**CLASSIC, "name": '横刀 "solution": [', "status": "mine", "rank": float("nan")}
    INPUT.write_text(as_text(puzzle))
    (alone,) = parsed(run(f"solve {INPUT} --json").out)
    status, out, err = run("batch -", as_text(puzzle, "", "# note", JAMMED, f"60 {RUSH_HOUR} 2332"))
    classic, jammed, cars = parsed(out)
    del classic["digest"]
    assert classic == {"name": puzzle["name"], **alone, "input": {"status": "mine", "rank": None}}
    assert (jammed["name"], jammed["status"], jammed["input"]) == (None, "unsolvable", {})
    assert (cars["name"], cars["length"]["straight"]) == (RUSH_HOUR, 60)
    assert cars["input"] == {"moves": 60, "states": 2332}
    assert (status, "3 puzzles: 2 solved, 1 unsolvable" in err) == (0, True)
    assert run(f"check {INPUT}", out.splitlines()[0]).status == 0


def test_bad_lines_get_their_reasons_and_the_run_goes_on(run, monkeypatch):
    monkeypatch.setattr("slide.formats.items.MAX_PUZZLE_BYTES", 1000)
    bad = {
        b'{"start": [': "not valid JSON",
        b"[1, 2]": "must be one object",
        b'{"name": "kept", "start": ["AB", "A"]}': "has 1 cell",
        b'{"start": ["A."]}': 'no "goal"',
        b"[" * 200 + b"]" * 200: "nested too deeply",
        b'{"name": "\xe9"}': "not UTF-8",
        b"hello": "is not a JSON object",
        b"60 " + RUSH_HOUR[1:].encode(): "has 36 characters",
        b"x" * 2500: "longer than the limit",
    }
    INPUT.write_bytes(b"\n".join([*bad, json.dumps(CLASSIC).encode()]))
    status, out, _ = run(f"batch {INPUT} --time-limit 0")
    *errors, last = parsed(out)
    del last["lower_bound"], last["min_length"]
    for number, (line, cause) in enumerate(zip(errors, bad.values(), strict=True), 1):
        assert (line["status"], line.keys()) == ("error", last.keys())
        assert line["reason"].startswith(f"{INPUT}, line {number}: ")
        assert cause in line["reason"]
    assert (errors[2]["name"], last["status"], status) == ("kept", "stopped", 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(run, encoding):
    INPUT.write_bytes(as_text(CLASSIC, JAMMED).replace("\n", "\r\n").encode(encoding))
    statuses = [line["status"] for line in parsed(run(f"batch {INPUT}").out)]
    assert statuses == ["solved", "unsolvable"]


def test_an_index_names_files_from_its_own_folder(run):
    Path("set").mkdir()
    Path("set/a").write_text("1 3\n0 0 1 1\n")
    Path("set/a.goal").write_text("1 3\n0 2 1 1\n")
    Path("set/cases.tsv").write_text("board\tgoal\tsteps\na\ta.goal\t2\nb\ta.goal\n")
    status, out, _ = run("batch set/cases.tsv")
    good, bad = parsed(out)
    assert (good["name"], good["solution"]) == ("a", [[0, 0, 0, 2]])
    assert good["input"] == {"board": "a", "goal": "a.goal", "steps": "2"}
    assert bad["reason"].startswith(
        f"set/cases.tsv, line 3: {os.path.join('set', 'b')}: there is no"
    )
    assert status == 2


def test_the_published_lengths(run, corpus):
    lines = (corpus / "published.jsonl").read_text(encoding="utf-8").splitlines()
    small = [
        p
        for p in map(json.loads, lines)
        if p["metric"] == "moves" and len("".join(p["start"])) <= 20
    ]
    answers = parsed(run("batch - --optimal moves", as_text(*small)).out)
    assert len(answers) == len(small) > 10
    for answer in answers:
        assert (answer["length"] or {}).get("moves") == answer["input"]["optimal"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("batch missing", "missing: there is no such file"),
        ("batch binary", "not a text file"),
        (f"batch {INPUT} -o {INPUT} --force", "into the input file"),
        (f"batch {INPUT} -o nowhere/out", "folder does not exist"),
        (f"batch {INPUT} -o binary", "is not from `slide batch`"),
        (f"batch {INPUT} --force", "--output"),
    ],
)
def test_a_bad_call_changes_nothing(run, line, message):
    files = {INPUT: as_text(CLASSIC).encode(), Path("binary"): b"\x7fELF" + bytes(50)}
    for path, content in files.items():
        path.write_bytes(content)
    status, out, err = run(line)
    assert (status, out, message in err) == (2, "", True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == files


def test_resuming_from_any_cut_gives_the_same_lines_and_status(run):
    INPUT.write_text(as_text(CLASSIC, corridor(1), JAMMED))
    command = f"batch {INPUT} -o {OUTPUT} --memory-limit 100K --threads 1"
    assert run(command)[:2] == (3, "")
    whole = OUTPUT.read_bytes()
    first = whole.index(b"\n") + 1
    for kept in whole[:5], whole[:first], whole[: first + 40] + bytes(9), whole[:-1], whole:
        OUTPUT.write_bytes(kept)
        assert run(command).status == 3
        assert parsed(OUTPUT.read_text()) == parsed(whole.decode())
        assert OUTPUT.read_bytes().startswith(kept[: kept.rfind(b"\n") + 1])


def test_the_answers_to_other_questions_are_not_resumed(run):
    command = f"batch - -o {OUTPUT}"
    run(command, as_text(CLASSIC))
    before = OUTPUT.read_text()
    for options, lines in ("", [JAMMED]), ("", []), ("--optimal steps", [CLASSIC]):
        status, _, err = run(f"{command} {options}", as_text(*lines))
        assert (status, "cannot resume" in err, OUTPUT.read_text()) == (2, True, before)
    assert run(f"{command} --force", as_text(JAMMED)).status == 0
    assert [line["status"] for line in parsed(OUTPUT.read_text())] == ["unsolvable"]


@posix
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_an_interrupted_run_leaves_no_worker_and_resumes(run, how):
    puzzles = [*map(corridor, range(40)), ENDLESS, *map(corridor, range(40, 80))]
    INPUT.write_text(as_text(*puzzles))
    command = f"batch {INPUT} -o {OUTPUT} --optimal steps"
    with started(*command.split(), start_new_session=True) as batch:
        eventually(lambda: OUTPUT.exists() and OUTPUT.read_text().count("\n") == 40)
        assert "another batch is writing" in run(f"{command} --force").err
        workers = psutil.Process(batch.pid).children()
        if how == "kill":
            batch.kill()
            # The only output may be a line of progress.
            assert all(line.startswith("After ") for line in batch.stderr)
        else:
            os.killpg(batch.pid, signal.SIGINT)
            assert batch.wait(60) == 130
            assert batch.stderr.read().endswith("The same command resumes.\nInterrupted.\n")
    assert workers
    eventually(lambda: not any(map(is_alive, workers)))
    assert run(f"{command} --memory-limit 1M").status == 3
    found = [(line["name"], line["status"]) for line in parsed(OUTPUT.read_text())]
    assert found == [(p.get("name"), "stopped" if p is ENDLESS else "solved") for p in puzzles]
    assert sorted(Path().iterdir()) == [INPUT, OUTPUT]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_each_answer_comes_before_the_next_question_and_a_closed_pipe_ends_the_run():
    with started("batch", "-") as batch:
        for number in range(3):
            print(json.dumps(corridor(number)), file=batch.stdin, flush=True)
            assert json.loads(batch.stdout.readline())["name"] == f"#{number}"
        batch.stdout.close()
        print(json.dumps(CLASSIC), file=batch.stdin, flush=True)
        assert (batch.wait(60), batch.stderr.read()) == (0, "")


@posix
def test_a_terminal_gets_a_bar_while_a_search_runs():
    INPUT.write_text(as_text(CLASSIC, ENDLESS))
    screen, terminal = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "COLUMNS": "80"}
    with started("batch", INPUT, "--optimal", "moves", stderr=terminal, env=environment):
        os.close(terminal)
        shown = bytearray()
        eventually(lambda: shown.extend(os.read(screen, 4096)) or b"1 solved" in shown)
    os.close(screen)
    assert b"1/2" in shown
