"""The file of marks: its text, and resuming from it."""

import csv
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import slide
from classroom import NEAR, NEVER, RIGHT, ROUNDABOUT, THERE, graded, lines, outcomes, rows
from slide.marking.rows import line_of, mark_in
from slide.support.text import printable

COUNTED = {"counted": f'echo >> "$3/runs"; {RIGHT}'}
MARKS = Path("marks.csv")


def test_text_stays_text():
    names = [
        "=1+1",
        "+1",
        "-1",
        "@A1",
        "\t=1",
        "\r=1",
        " =1",
        "'=1+1",
        'a;=1,"',
        "华容道",
        "\x1b\n",
    ]
    cases = [{**NEAR, "name": name} for name in names]
    for _ in range(2):
        graded(cases, {"@counted": COUNTED["counted"]}, output=MARKS)
    assert [it["name"] for it in rows()] == [
        *("'=1+1", "'+1", "'-1", "'@A1", r"\t=1", r"\r=1", "' =1", "''=1+1"),
        *('a;=1,"', "华容道", r"\x1b\n"),
    ]
    assert {it["solver"] for it in rows()} == {"'@counted"}
    assert len(lines("runs")) == len(names)


@given(st.text(st.sampled_from("'=-\" ,;\\a\n华")).map(printable))
def test_a_row_reads_back(text):
    mark = slide.Mark(text, text, 0, None, 0.5, text, "correct")
    assert mark_in(line_of(mark)) == mark


def test_only_what_has_no_whole_row_is_run():
    graded([NEAR, NEVER, THERE], COUNTED, output=MARKS)
    heading, near, _, there = MARKS.read_text().splitlines(keepends=True)
    MARKS.write_text(heading + there + near[:-3])
    with open("marks.csv.resume", "a") as journal:
        journal.write('["finding", "')
    cases = [{**NEAR, "name": "added"}, NEAR, NEVER, THERE]
    for _ in range(2):
        graded(cases, {"added": "echo null", **COUNTED}, output=MARKS)
    assert len(lines("runs")) == 3 + 3
    assert MARKS.read_text().endswith(there)
    pairs = [(solver, case["name"]) for solver in ("added", "counted") for case in cases]
    assert [(it["solver"], it["name"]) for it in rows()] == pairs


def test_a_file_resumes_as_a_spreadsheet_saves_it():
    cases = [{**NEAR, "name": "=é"}, NEVER, THERE]
    before = outcomes(graded(cases, COUNTED, output=MARKS))
    heading, near, never, there = csv.reader(MARKS.read_text("utf-8").splitlines())

    def save(encoding):
        with MARKS.open("w", encoding=encoding, newline="") as file:
            cleared = [""] * len(never)
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([heading, there, cleared, near])

    save("cp1252")
    with pytest.raises(slide.FormatError, match=r"line 4: .* not in UTF-8.*keeps the others"):
        graded(cases, COUNTED, output=MARKS)
    save("utf-8-sig")
    assert outcomes(graded(cases, COUNTED, output=MARKS)) == before
    assert len(lines("runs")) == 3 + 1


def test_an_edited_mark_is_neither_believed_nor_overwritten():
    cases, scripts = [NEAR, NEVER], {"fails": "exit 1", "roundabout": ROUNDABOUT}
    graded(cases, scripts, optimal="steps", output=MARKS)
    text = MARKS.read_text()
    for edit in [
        ("crashed", "correct"),
        ("too-long", "correct"),
        ("near,4", "near,1"),
        ("never,,", "never,2,"),
    ]:
        MARKS.write_text(edited := text.replace(*edit))
        with pytest.raises(slide.FormatError, match="length or outcome was edited"):
            graded(cases, scripts, optimal="steps", output=MARKS)
        assert MARKS.read_text() == edited


def test_a_row_that_has_no_record_is_marked_again():
    graded([NEAR, NEVER], COUNTED, output=MARKS)
    Path("marks.csv.resume").write_text("".join(f"{it}\n" for it in lines("marks.csv.resume")[:-1]))
    assert outcomes(graded([NEAR, NEVER], COUNTED, output=MARKS)) == ["correct", "illegal"]
    assert len(lines("runs")) == 2 + 1


def test_marks_of_anything_else_are_not_mixed_in():
    graded([NEAR], COUNTED, output=MARKS)
    before = MARKS.read_bytes()
    for cases, scripts, options, said in [
        ([NEVER], COUNTED, {}, "line 2: this run lacks the case near"),
        ([{**NEVER, "name": "near"}], COUNTED, {}, "the case near had another puzzle"),
        ([NEAR], COUNTED, {"board_format": "json"}, "or format"),
        ([NEAR], {"other": RIGHT}, {}, "lacks the solver counted"),
        ([NEAR], COUNTED, {"optimal": "steps"}, "another optimal="),
        ([NEAR], COUNTED, {"time_limit": 999}, "another time_limit="),
    ]:
        with pytest.raises(slide.FormatError, match=f"{said}.*force=True starts afresh"):
            graded(cases, scripts, output=MARKS, **options)
    with pytest.raises(slide.FormatError, match="counted had another command"):
        slide.grade_solvers([NEAR], "counted: true", output=MARKS, time_limit=120)
    os.remove("marks.csv.resume")
    with pytest.raises(slide.FormatError, match="not known how it was made"):
        graded([NEAR], COUNTED, output=MARKS)
    assert MARKS.read_bytes() == before
    graded([NEVER], COUNTED, output=MARKS, force=True)
    assert [it["name"] for it in rows()] == ["never"]


@pytest.mark.parametrize(
    "text", ["notes", "a,b\n1,2\n", "solver,name,length,shortest,seconds,reason,outcome\na,b\n"]
)
def test_a_file_that_is_not_ours_is_left_alone(text):
    MARKS.write_text(text)
    with pytest.raises(slide.FormatError, match="cannot be resumed"):
        graded([NEAR], COUNTED, output=MARKS)
    assert (MARKS.read_text(), list(Path().glob("marks*"))) == (text, [MARKS])


def test_a_longer_search_decides_old_marks_without_running_their_solver():
    cases, scripts = [slide.load("zou-tou-wu-lu")], {"gives-up": 'echo >> "$3/runs"; echo null'}
    assert outcomes(graded(cases, scripts, output=MARKS, search_limit=0)) == ["undecided"]
    graded(cases, scripts, output=MARKS)
    assert ([it["outcome"] for it in rows()], len(lines("runs"))) == (["correct"], 1)


@pytest.mark.parametrize(("steps", "recompute"), [(2, False), (1, True)])
def test_a_better_key_revises_old_marks_without_running_their_solver(steps, recompute):
    options = {"optimal": "steps", "output": MARKS}
    assert outcomes(graded([{**NEAR, "steps": 1}], COUNTED, **options)) == ["too-long"]
    # What a search has proved stands when the option is left out again.
    for now in recompute, False:
        book = graded([{**NEAR, "steps": steps}], COUNTED, recompute=now, **options)
        assert (outcomes(book), len(lines("runs"))) == (["correct"], 1)


def test_a_solver_that_is_newer_than_its_marks_is_noted():
    graded([NEAR], COUNTED, output=MARKS)
    os.utime(MARKS, (0, 0))
    assert "the files of counted are newer" in graded([NEAR], COUNTED, output=MARKS).notes[-1]
