"""Folders and files of many puzzles, read whole."""

import json
import os
import pickle
import threading
from pathlib import Path

import pytest

import slide
from slide import FormatError, Level, Pack
from slide.cli.options import load_puzzle_or_pack
from slide.formats import LoadOptions, packs
from slide.formats.packs import parse_pack
from slide.support.keywords import checked

JAM = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
OTHER_JAM = "BBoKMxDDDKMoIAALooIoJLEEooJFFNoGGoxN"
CLASSIC = "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def line(gap=1, **keys):
    return json.dumps({"start": ["A" + "." * gap], "goal": ["." * gap + "A"], **keys}) + "\n"


def written(text, name="pack.jsonl"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def for_a_command(source, goal=None):
    return load_puzzle_or_pack(source, goal, checked(LoadOptions, {}))


def test_a_level_keeps_its_name_and_figures():
    figures = {"metric": "steps", "optimal": 2, "positions": 3, "shortest_solutions": 2**80 + 1}
    text = line(2, name="Second", **figures) + "\n// a comment\n" + line()
    pack = slide.load_pack(written(text, "First steps.jsonl"))
    assert (pack.name, [puzzle.name for puzzle in pack]) == ("First steps", ["Second", None])
    assert pack.levels == (
        Level(slide.parse(line(2)), "steps", 2, 3, 2**80 + 1),
        Level(slide.parse(line())),
    )
    assert pickle.loads(pickle.dumps(pack)) == pack


@pytest.mark.parametrize(
    ("keys", "figures"),
    [
        ({"metric": "Moves", "optimal": "7", "positions": "12"}, ("moves", 7, 12, None)),
        ({"steps": 7}, ("steps", 7, None, None)),
        ({"optimal": 7}, (None, None, None, None)),
        ({"metric": "pushes", "optimal": 7}, (None, None, None, None)),
        ({"metric": ["moves"], "optimal": 7}, (None, None, None, None)),
        ({"metric": "moves", "optimal": -1, "positions": 0}, ("moves", None, None, None)),
        ({"metric": "moves", "optimal": True, "positions": True}, ("moves", None, None, None)),
        ({"metric": "moves", "optimal": 1.5, "positions": [3]}, ("moves", None, None, None)),
        ({"metric": "moves", "shortest_solutions": 1e30}, ("moves", None, None, None)),
    ],
)
def test_only_well_formed_figures_are_taken(keys, figures):
    assert parse_pack(line(2, **keys), "a").levels[0][1:] == figures


def test_figures_do_not_hold_under_other_rules():
    text = line(metric="moves", optimal=1, positions=2)
    assert parse_pack(text, "a", axis_locked=True).levels[0][1:] == (None,) * 4


def test_lines_of_the_rush_hour_database():
    pack = slide.load_pack(written(f"60 {JAM} 2332\n58 {OTHER_JAM} 9192\n", "rush.txt"))
    assert [level[1:4] for level in pack.levels] == [("moves", 60, 2332), ("moves", 58, 9192)]
    assert list(pack) == [slide.parse(JAM), slide.parse(OTHER_JAM)]
    assert [puzzle.name for puzzle in pack] == [None, None]


def test_a_folder_an_index_and_one_puzzle():
    written(CLASSIC, "easy.v2/classic")
    written(line(), "easy.v2/tiny.json")
    both = [slide.load("klotski"), slide.parse(line())]
    folder = slide.load_pack(Path("easy.v2"))
    assert (folder.name, list(folder), folder[0].name) == ("easy.v2", both, "classic")
    rows = "name,board,goal,moves\nOld,easy.v2/classic,,81\nNew,easy.v2/tiny.json,,\n"
    index = slide.load_pack(written(rows, "index.csv"))
    assert (list(index), index[0].name, index.levels[0].length) == (both, "Old", 81)
    for source in ("klotski", "easy.v2/classic", "easy.v2#classic", "index.csv#1"):
        assert list(slide.load_pack(source)) == both[:1]


@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "utf-16"])
def test_a_text_or_an_upload(encoding):
    text = '{"name": "横", "start": ["A."], "goal": [".A"]}\r\n' + line(2)
    pack = parse_pack(text.encode(encoding) if encoding else text, "mine.jsonl")
    assert (pack.name, len(pack), pack[0].name) == ("mine", 2, "横")


def test_a_text_opens_no_file():
    written(CLASSIC, "classic")
    with pytest.raises(FormatError, match=r"index\.csv, line 2: this is an index"):
        parse_pack("board,goal\nclassic,\n", "index.csv")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"start": ["A."]}', 'the JSON has no "goal"'),
        ('{"start": ["A.", "."], "goal": [".A"]}', "row"),
        ('{"start": ', "JSON"),
        ("hello", "'hello' is not"),
    ],
)
def test_a_bad_line_is_an_error_at_its_place(bad, cause):
    text = line() + "\n" + line(2) + bad + "\n" + line(3)
    for read in (lambda: slide.load_pack(written(text)), lambda: parse_pack(text, "pack.jsonl")):
        with pytest.raises(FormatError) as caught:
            read()
        assert (caught.value.file, caught.value.line) == ("pack.jsonl", 4)
        assert cause in caught.value.cause


def test_nothing_is_no_pack():
    with pytest.raises(FormatError, match="holds no puzzles"):
        slide.load_pack(written("\n// to do\n"))
    with pytest.raises(FileNotFoundError):
        slide.load_pack("missing.jsonl")


def test_too_many_levels_are_refused_before_any_is_read():
    with pytest.raises(FormatError, match=r"at most 10,000 levels; split it, .* pack\.jsonl#1"):
        slide.load_pack(written('{"start": 1}\n' + line() * 10_000))


@pytest.mark.parametrize(
    ("limit", "most"), [("MAX_LEVELS", 3), ("MAX_PIECES", 3), ("MAX_CHARACTERS", 3 * len(line()))]
)
def test_a_pack_may_reach_each_limit(limit, most, monkeypatch):
    monkeypatch.setattr(packs, limit, most)
    assert len(parse_pack(line() * 3, "a")) == 3
    with pytest.raises(FormatError, match="a pack holds at most"):
        parse_pack(line() * 4, "a")


def test_a_command_takes_a_pack_only_for_what_is_not_one_puzzle():
    assert for_a_command(written(line())) == slide.parse(line())
    pair = written("BAACBAACDEEFDGHFI..J\n\n.............AA..AA.\n", "pair")
    assert for_a_command(pair) == slide.load("klotski")
    written(line() + line(2))
    assert for_a_command("pack.jsonl") == slide.load_pack("pack.jsonl")
    assert for_a_command("pack.jsonl#2") == slide.parse(line(2))
    written(line(), "klotski/tiny.json")
    assert for_a_command("klotski") == slide.load("klotski")
    assert for_a_command("klotski/") == Pack([slide.parse(line())])
    with pytest.raises(FormatError, match="holds 2 puzzles"):
        for_a_command("pack.jsonl", "klotski")


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
@pytest.mark.parametrize("count", [1, 3])
def test_a_pipe_is_read_once(count):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[line() * count], daemon=True).start()
    puzzle = slide.parse(line())
    assert for_a_command("pipe") == (puzzle if count == 1 else Pack([puzzle] * 3))


def test_each_note_is_given_once(run):
    text = line(goall=1) + line(goall=1, doors=1) + line(goall=1) + line(goall=1, doors=1)
    assert run("show -", stdin=text).err.splitlines() == [
        'Note: Ignored the key "goall"; did you mean "goal"?',
        'Note: Levels 2 and 4: Ignored the key "doors", since its value is not of the form '
        '{"A": [[0, 1]]}.',
    ]


def test_collections_are_read_as_a_batch_reads_them(corpus):
    for file in ("published.jsonl", "collections/jams/jams.txt"):
        pack = slide.load_pack(corpus / file)
        assert len(pack) >= 40
        for number in (1, 17, len(pack)):
            assert pack[number - 1] == slide.load(f"{corpus / file}#{number}")
