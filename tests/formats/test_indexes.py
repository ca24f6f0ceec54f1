"""An index is read as whole CSV records, and every row gives a puzzle or an error."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import slide
from slide.batch.sources import jobs_in_file
from slide.formats import LoadOptions
from slide.support.keywords import checked

TWO = "A.\n\n.A\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_boards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "two", "# two", ";two":
        Path(name).write_text(TWO)


def entries(text, encoding="utf-8"):
    Path("index").write_bytes(text.encode(encoding))
    options = checked(LoadOptions, {})
    return [job.read(options) for job in jobs_in_file("index", options)]


def outcomes(text):
    """The name of each good row, and the line of each bad one."""
    return [it.name if it.puzzle == slide.parse(TWO) else it.puzzle.line for it in entries(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Rows that open as comments do.
        ("name;board;goal\n;two;\nb;two;\n;two\n;lost;\n;lost\n", ["two", "b", "two", 5, 6]),
        ("name,board,goal\n# 1,two,\n// 2,two\n#,two,\n", ["# 1", "// 2", "#"]),
        ("name,board,goal\n# 4, two\n# 5, lost, x", ["# 4", 3]),
        ("board\tgoal\n# two\t\n# two\n;two\n", ["# two", "# two", ";two"]),
        ("board\tgoal\n# lost\t\n//nowhere/lost\n", [2, 3]),
        # Comments, and rows of nothing.
        ('# all\nboard,goal\n# easy, by hand\n; so\n//\ntwo,\n,\n"",""\n \n\x1a', ["two"]),
        ("name;board;goal\n; a comment\n;;\na;two\n", ["a"]),
        ("# name, board, goal\ngoal,board\n,two\n", ["two"]),
        # What stands above the heading.
        ("Level list\nboard,goal\ntwo,\nlost,\n", ["two", 4]),
        ('"Our\nlevels",,\nby me, 2024\n,,\n\nname,board,goal\na,two,\n', ["a"]),
        ("Level list\t\nboard\tgoal\nlost\t\ntwo\t\n", [3, "two"]),
        ("sep=;\nboard;goal\ntwo;\n", ["two"]),
        ("sep=:\nboard:goal\ntwo:\n", ["two"]),
        ("a,two,\nname,board,goal\nz,two,\n", ["a", "z"]),
        # Headings.
        ("board | goal\ntwo |\n", ["two"]),
        (";board;goal\n0;two;\n;lost;\n", ["two", 3]),
        ("#\tboard\tgoal\n1\ttwo\n", ["two"]),
        ("# board,goal\ntwo,\n", ["two"]),
        ('board,goal,{x},"{a, b}"\ntwo,,1\n', ["two"]),
        ('"level\nnumber",board,goal,"my\nnotes"\n1,two,,x\nlost\n', ["two", 5]),
        ("board,goal,board\ntwo,,two\nlost,,two\n", ["two", 3]),
        # Quotes.
        ('name,board,goal\n"a\n\n# b,"",\n;",two,\nlost\n', ['a\n\n# b,",\n;', 6]),
        ('board,goal,name\ntwo, , "a, b"\ntwo,,5" disk\n', ["a, b", '5" disk']),
        ('name,board,goal\n"a,two,\nb,two,\n', [2, "b"]),
        ('name,board,goal\n"a,two,\nb,two,\n"c\nd",two,\n"e,two,', [2, "b", "c\nd", 6]),
        ("name,board,goal\na\nb,two\nc,two,,,\nd,two,,x\n", [2, "b", "c", 5]),
    ],
)
def test_every_row_gives_a_puzzle_or_an_error(text, expected):
    assert outcomes(text) == expected


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(st.text('#;/,|\t"\n a\u2028\x85', max_size=5), min_size=2, max_size=2)),
    st.sampled_from("\t,;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_a_csv_writer_wrote_comes_back(rows, delimiter, encoding, end):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=end)
    writer.writerows([["x", "board", "goal", "y"], *([x, "two", "", y] for x, y in rows)])
    found = [(it.input, it.puzzle) for it in entries(text.getvalue(), encoding)]
    cells = [{"x": x.strip(), "board": "two", "goal": "", "y": y.strip()} for x, y in rows]
    assert found == [(row, slide.parse(TWO)) for row in cells]


def test_no_cell_is_lost():
    (entry,) = entries(f'board,goal,note,note,,\ntwo,,a,"{"b" * 200_000}",c,\n')
    others = {"note": "b" * 200_000, "note (column 3)": "a", "(column 5)": "c", "": ""}
    assert entry.input == {"board": "two", "goal": "", **others}


def test_quotes_that_never_close_are_each_read_a_few_times(monkeypatch):
    calls, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda *a, **k: calls.append(1) or reader(*a, **k))
    found = entries("board,goal\n" + 'a","b\n' * 300)
    assert [it.puzzle.line for it in found] == list(range(2, 302))
    assert found[0].puzzle.cause == "the quote that opens cell 2 is not closed"
    assert len(calls) < 10 * len(found)


def test_a_number_picks_the_row_that_a_batch_gives_in_that_place():
    Path("three").write_text("A..\n\n..A\n")
    entries('Levels\nname;board;goal\n"a\nb";two;\n;;\n;three;\n')
    assert slide.load("index#2") == slide.load("three")
    assert slide.load("index#a\nb") == slide.load("two")


@pytest.mark.parametrize("text", ["board | goal\nA.. | ..A\n", "Title\nboard\tgoal\nA..\t..A\n"])
def test_a_drawing_beside_its_goal_is_no_index(text):
    text += text.splitlines()[-1].replace("A", ".")
    puzzle = slide.parse("A..\n...\n\n..A\n...")
    assert [slide.parse(text), *(it.puzzle for it in entries(text))] == [puzzle, puzzle]


def test_a_comment_that_names_columns_makes_no_index_of_puzzles():
    assert outcomes('# board, goal\n{"name": "a", "start": ["A."], "goal": [".A"]}\n') == ["a"]


def test_the_release_s_lines_for_empty_rows_do_not_stop_a_resume(run):
    Path("index").write_text("board,goal\ntwo,\n,\n# two,\n,\n")
    assert run("batch index -o out --threads 1").status == 0
    first, second = Path("out").read_text().splitlines()
    empty = {"digest": "0" * 12, "name": None, "status": "error", "solution": None}
    empty |= {"reason": "index, line 3: the row names no board file", "seconds": None}
    empty = json.dumps(empty | {"input": {"board": "", "goal": ""}})
    for old in [first, empty], [first, empty, second, empty]:
        Path("out").write_text("".join(f"{line}\n" for line in old))
        assert "cannot resume" not in run("batch index -o out --threads 1").err
        names = [json.loads(line)["name"] for line in Path("out").read_text().splitlines()]
        assert names == ["two", None, "# two", None][: max(len(old), 3)]


def test_a_faulty_row_that_was_sorted_above_the_heading_is_no_title():
    text = "Sorted\nabsent,\n,\nabsent,two\ntwo,\nboard,goal\ntwo,\n"
    assert outcomes(text) == [2, 4, "two", "two"]
