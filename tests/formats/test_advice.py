"""Advice names a flag in the command, a keyword in Python, and a control on the page."""

import json
import pickle

import pytest

import slide
from slide.messages import worded

TWINS = "ab.\n\n..a\n"
DIGITS = "220\n220\n\n022\n022"


@pytest.mark.parametrize(
    ("text", "command", "python", "page"),
    [
        (TWINS, "; --distinct a tells", "; distinct='a' tells", "; to tell them apart, tick"),
        (DIGITS, "use --format to", "use format= to", "use the list of formats to"),
        ("é.\n\n.é".encode("cp1252"), "Use --encoding to", "Use encoding= to", "as cp1252."),
        ("é.é\n...".encode("cp1252"), "; use --encoding)", "; use encoding=)", "misread)"),
        ("", "the file is empty", "the file is empty", "the text is empty"),
        ("; hm", "file holds no", "file holds no", "text holds no"),
        ("a.\n..", "give a goal file.", "give a goal file.", "open two files at once."),
        ("1 2\n0 0 1 1", "goal file as well", "goal file as well", "add a line “goal”"),
        ('{"start": ["a."]}', "give a goal file", "give a goal file", "open two files at once"),
    ],
)
def test_each_audience_gets_its_own_words(run, tmp_path, text, command, python, page):
    file = tmp_path / "board"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    try:
        puzzle = slide.load(file)
        in_python, on_page = puzzle.notes[-1], worded(puzzle._notes[-1], "page")
    except slide.FormatError as error:
        in_python, on_page = error.cause, pickle.loads(pickle.dumps(error))._words("page")
    assert command in run(f"solve '{file}'").err
    assert python in in_python
    assert page in on_page
    assert "--" not in (in_python + on_page).replace(str(file), "")


def test_a_batch_words_the_fault_of_a_file_that_it_names(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "digits").write_text(DIGITS)
    (tmp_path / "index").write_text("board,goal\ndigits,\n")
    assert "digits: the digits tile" in (reason := json.loads(run("batch index").out)["reason"])
    assert "use --format to choose" in reason
    assert "use format= to choose" in next(slide.solve_many("index")).reason


def test_convert_names_the_flag_that_would_help(run):
    err = run("convert - --to json", "1 3\n0 0 1 1\n0 1 1 1\ngoal\n1 3\n0 2 1 1").err
    assert "; --partial makes it partial; try slide" in err
