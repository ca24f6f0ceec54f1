"""Solutions that are too long to hold as text, or as an object for each slide."""

import json
from pathlib import Path

import pytest

import slide
from slide.batch.results import BatchResult
from slide.cli.answer import Answer
from slide.cli.commands.batch import output
from slide.model.tiles import in_order, tile_board
from slide.render.terminal.screen import Screen
from slide.render.terminal.words import in_words
from slide.support import budget
from tracing import peak_of

BOARD = tile_board(2, 40, in_order(2, 40, "blank-first"))
PUZZLE = slide.Puzzle(BOARD, BOARD, name="Circles")
# The blank goes round a square three times, which puts every tile back.
CIRCLE = bytes([0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 0, 1, 0]) * 3


def circling(count):
    slides = (CIRCLE * (count // 12 + 1))[: 4 * count]
    length = slide.Length(count, count, count)
    facts = {"reason": None, "engine": "test", "states": 1, "seconds": 0.5}
    return slide.Result(status="solved", slides=slides, length=length, **facts)


def test_the_packed_slides_are_the_solution():
    result = circling(24)
    slides, solution = result.slides, result.solution
    assert (len(slides), list(slides), slides, repr(slides)) == (
        24,
        solution,
        solution,
        "<24 slides>",
    )
    assert (slides[0], slides[-1].direction) == (solution[0], "down")
    for part in slice(3, 9), slice(None, None, -5), slice(30, None):
        assert slides[part] == solution[part]
    assert slides[:0][:] == []
    assert slides[:12] == slides[12:] != slides[1:13]
    with pytest.raises(IndexError):
        slides[24]
    assert slide.check(PUZZLE, slides) == (True, None, None, result.length)
    assert slide.check(PUZZLE, slides[1:]).index == 0


def test_python_checks_and_writes_a_solution_without_unpacking_it():
    result = circling(600_000)
    assert peak_of(lambda: slide.check(PUZZLE, result.slides)) < 2**20
    assert peak_of(lambda: result.write_solution("moves")) < 2**20
    assert Path("moves").read_text() == "0 1 0 0\n1 1 0 1\n1 0 1 1\n0 0 1 0\n" * 150_000


def test_no_solution_has_no_slides_and_writes_no_file():
    result = slide.search(slide.load("start", "never"))
    assert result.slides is None
    with pytest.raises(ValueError, match="no solution to write"):
        result.write_solution("moves")
    assert not Path("moves").exists()


@pytest.mark.parametrize("count", [1, 9999, 10_000, 20_001])
def test_the_words_of_a_long_solution_are_those_of_a_short_one(count):
    result = circling(count)
    lines = "".join(Answer(PUZZLE, result, words=True).file_content()).splitlines()
    assert lines[:-2] == list(in_words(PUZZLE, result._slides, count, Screen()))
    assert lines[2].strip() == "1. 1 left 1"


def test_a_batch_line_stays_packed_until_it_is_written():
    job = type("Job", (), {"item": type("Item", (), {"text": "puzzle"})})
    answers = [BatchResult("a", {"b": 1}, circling(count)) for count in (12, 24_000, 0)]
    lines = [output.LineFormat("").line(job, answer)[1] for answer in answers]
    assert lines[1].result.slides is answers[1].result._slides
    written = list(map(json.loads, b"".join(output.in_chunks(lines)).splitlines()))
    assert written == [{"digest": written[0]["digest"], **it.to_dict()} for it in answers]


def test_a_batch_resumes_from_lines_that_it_reads_in_parts(run, monkeypatch):
    monkeypatch.setattr(output, "_MAX_BYTES_READ", 20)
    Path("two").write_text('{"start": ["A.."], "goal": ["..A"]}\n' * 2)
    assert run("batch two -o out --threads 1").status == 0
    first, second = Path("out").read_text().splitlines(keepends=True)
    Path("out").write_text(first + second[:-50])
    assert "resuming after the 1 line" in run("batch two -o out --threads 1").err
    kept, redone = Path("out").read_text().splitlines(keepends=True)
    assert (kept, json.loads(redone)["solution"]) == (first, [[0, 0, 0, 2]])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("0 1 0 2\n0 0 0 1\n0 1 0 256\n", "slide 3 (0 1 0 256) is illegal: the slide to (0, 256)"),
        ("0 0 0 1\n-1 0 0 0\n", "slide 1 (0 0 0 1) is illegal"),
    ],
)
def test_check_names_the_first_fault_when_a_slide_is_off_every_board(run, text, verdict):
    status, out, _ = run("check start near", stdin=text)
    assert (status, verdict in out) == (1, True)


SHUTTLE = [[0, 0, 0, 1], [0, 1, 0, 0]] * 20_000
LAYOUTS = {
    "lines": lambda: "".join("{} {} {} {}\n".format(*it) for it in SHUTTLE),
    "one comment": lambda: "# " + "x" * 400_000,
    "blank lines": lambda: "\n" * 400_000 + "[]",
    "one line": lambda: json.dumps({"status": "solved", "solution": SHUTTLE}),
    "indented": lambda: json.dumps({"solution": SHUTTLE}).replace(" ", "\n    "),
    "a long string first": lambda: json.dumps({"log": "x" * 400_000, "solution": SHUTTLE}),
    "a long list last": lambda: json.dumps({"solution": [], "log": ["x" * 99] * 4000}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_check_holds_little_of_a_solution(run, monkeypatch, layout):
    for size in "formats.source._CHUNK", "formats.unwrap.json_text._STRETCH":
        monkeypatch.setattr(f"slide.{size}", 2048)
    Path("still").write_text('{"start": ["A."], "goal": ["A."]}')
    Path("moves").write_text(LAYOUTS[layout]())
    run("check still", "so that every notation is loaded")
    ends = []
    assert peak_of(lambda: ends.append(run("check still --solution moves"))) < 150_000
    assert (ends[0].status, ends[0].out[:6]) == (0, "Valid:")


@pytest.mark.parametrize("at", [0, 4680, 4682, 30_000])
def test_check_names_a_late_slide_by_its_place_in_the_whole_file(run, at):
    Path("still").write_text('{"start": ["A.."], "goal": ["A.."]}')
    for bad in [0, 2, 0, 1], [0, 2, 0, 999]:
        moves = [*SHUTTLE[:at], bad, *SHUTTLE[:6000]]
        status, out, _ = run("check still", json.dumps(moves))
        assert (status, f"slide {at + 1} (0 2 0 {bad[3]}) is illegal" in out) == (1, True)
    assert run("check still", json.dumps(moves)[:-1]).status == 2


def test_a_limit_during_the_replay_is_no_verdict(run, monkeypatch):
    Path("still").write_text('{"start": ["A."], "goal": ["A."]}')
    assert run("check still --time-limit 0", "0 0 0 1\n0 1 0 0\n").status == 0
    monkeypatch.setattr(budget, "_FREE_SECONDS", 0)
    status, out, _ = run("check still --time-limit 0", LAYOUTS["lines"]())
    assert (status, out.startswith("Undecided: the time limit of 0 s ran out")) == (3, True)
