"""Files of many puzzles: how they are cut up, and how one puzzle is picked."""

import json
from itertools import chain, repeat
from pathlib import Path

import pytest

import slide
from slide.batch.sources import jobs_in_file
from slide.formats import LoadOptions
from slide.formats.items import Item
from slide.formats.many import items_in
from slide.support.keywords import checked

CLASSIC, OTHER, THIRD = "BAACBAACDEEFDGHFI..J", "BAACBAACGFFHDIJED..E", "BAACBAACDEEFGHI.J..K"
CARS = "ooooBoooooBoAAooBooooooooooooooooooo"
OBJECTS = [
    {"name": name, "start": ["A" + "." * gap], "goal": ["." * gap + "A"], "id": gap}
    for gap, name in enumerate(["one", "no. #2", "three"], 1)
]
JSON_LINES = [json.dumps(it) for it in OBJECTS]
JAMS = [f"jam {row}\n3\n0 {row} h 2\n.\n" for row in range(3)]
WIDE = "AA" + "." * 34 + "\nBB" + "." * 34 + "\n\n" + "." * 34 + "AA\n" + "." * 34 + "BB\n"


def slashed(line):
    return "/".join(line[at : at + 4] for at in range(0, 20, 4))


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


BOARDS = [CLASSIC, OTHER, THIRD]
# Each file, and the text of each of its puzzles.
FILES = {
    "lines": (lines("# a comment", JSON_LINES[0], "", *JSON_LINES[1:]), JSON_LINES),
    "array": (json.dumps(OBJECTS), JSON_LINES),
    "array of lines": ("[\n" + ",\n".join(JSON_LINES) + "\n]", JSON_LINES),
    "pretty array": ("// a comment\n" + json.dumps(OBJECTS, indent=2), JSON_LINES),
    "pretty objects": (lines(*(json.dumps(it, indent=1) for it in OBJECTS)), JSON_LINES),
    "boards": (lines(*BOARDS), BOARDS),
    "boards apart": ("\n\n".join(BOARDS), BOARDS),
    "slashes": (lines(*map(slashed, BOARDS)), BOARDS),
    "lists": (lines(*(slashed(it).split("/") for it in BOARDS)), BOARDS),
    "nested lists": (lines(*(list(map(list, slashed(it).split("/"))) for it in BOARDS)), BOARDS),
    "database": (lines(*[f"2 {CARS} 14"] * 3), [CARS] * 3),
    "mixed": (lines(CLASSIC, CARS, JSON_LINES[0]), [CLASSIC, CARS, JSON_LINES[0]]),
    "jams": ("".join(JAMS), JAMS),
    "index": ("board,goal\nboards#1,\nboards#2,\nboards#3,\n", BOARDS),
}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("boards").write_text(lines(*BOARDS))


def written(text, name="pack"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def entries(text):
    options = checked(LoadOptions, {})
    return [job.read(options) for job in jobs_in_file(written(text), options)]


def refusal(*arguments):
    with pytest.raises(slide.FormatError) as caught:
        slide.load(*arguments)
    return caught.value


@pytest.mark.parametrize("kind", FILES)
def test_a_batch_and_picking_find_the_same_puzzles(kind):
    text, texts = FILES[kind]
    puzzles = list(map(slide.parse, texts))
    assert [entry.puzzle for entry in entries(text)] == puzzles
    assert [slide.load(f"pack#{number}") for number in (1, 2, 3)] == puzzles
    assert "holds 3 puzzles; pick one, from pack#1 to pack#3" in refusal("pack").cause
    assert "holds 3 puzzles; pick one" in refusal("klotski", "pack").cause
    with pytest.raises(slide.FormatError, match="text holds 3 puzzles") as caught:
        slide.parse(text)
    assert "3 puzzles; to get them as a pack, press Reload" in caught.value._words("page")


def test_the_command_batches_an_array_with_its_names_and_keys_and_resumes(run):
    command = f"batch {written(FILES['pretty array'][0])} --threads 1 -o out"
    assert run(command).status == 0
    answers = map(json.loads, Path("out").read_text().splitlines())
    found = [(it["name"], it["input"]["id"], it["length"]["steps"]) for it in answers]
    assert found == [(it["name"], it["id"], it["id"]) for it in OBJECTS]
    assert "resuming after the 3 lines" in run(command).err


@pytest.mark.parametrize(
    "text",
    [
        slashed(CLASSIC).replace("/", "\n"),
        "A title\n\nab.\n\n.ab\n",
        "#####\n#a..#\n#####\n\n#####\n#..a#\n#####\n",
        "1 3\n0 0 1 1\ngoal\n1 3\n0 2 1 1\n",
        json.dumps(OBJECTS[0], indent=2),
        "car,orientation,col,row,length\nX,H,1,3,2\nA,V,6,1,2\n",
        JAMS[0],
        WIDE,
        f"{CLASSIC}\n\nAA..AA..............\n",
        f"{CLASSIC}\n\nGH..................\n",
        "é..\n\n..é\n".encode("cp1252"),
    ],
)
def test_one_puzzle_of_several_lines_is_a_batch_of_one(text):
    assert [entry.puzzle for entry in entries(text)] == [slide.parse(text)]
    assert slide.load("pack#1") == slide.load("pack")


@pytest.mark.parametrize(
    ("text", "bad"),
    [
        *(
            (lines(first, *rest), {0: 1})
            for first in ("{", "[", "[1, 2]", '{"start": [', "Some boards", CARS[1:])
            for rest in ([CARS], JSON_LINES)
        ),
        (lines("{'a': 1}", "{'a': 2}"), {0: 1, 1: 2}),
        (lines("file,target", "a,b", "some/where,else"), {0: 1, 1: 2, 2: 3}),
        (lines(*[CARS[1:]] * 2), {0: 1, 1: 2}),
        ("BAAC\nBAAC\nDEEF\nDGHF\nI..B\n", {0: 5}),
        ('[\n{"start": ["A."]},\n{"start": oops}\n]\n', {0: 3}),
        (f'[\n{JSON_LINES[0]},\n{{\n"start":\n["A.",\n"A"]}},\n{JSON_LINES[1]}]', {1: 6}),
        (JAMS[0] + JAMS[1].replace("h", "q") + JAMS[2], {1: 7}),
    ],
)
def test_a_fault_spoils_only_its_own_puzzle_and_names_its_line(text, bad):
    found = {at: it.puzzle for at, it in enumerate(entries(text))}
    errors = {at: it for at, it in found.items() if isinstance(it, slide.FormatError)}
    assert {at: (it.file, it.line) for at, it in errors.items()} == {
        at: ("pack", line) for at, line in bad.items()
    }
    for at, line in bad.items():
        assert (refusal(f"pack#{at + 1}").file, refusal(f"pack#{at + 1}").line) == ("pack", line)


def test_a_title_does_not_turn_a_list_into_one_wide_puzzle():
    wide = json.dumps({"start": ["A" + "." * 30], "goal": ["." * 30 + "A"]})
    title, puzzle = entries(lines("Some boards", wide))
    assert (title.puzzle.line, puzzle.puzzle) == (1, slide.parse(wide))


@pytest.mark.parametrize("texts", [[CLASSIC], ["{"], ["hello", CARS, CARS], ["board,goal", "a,b"]])
@pytest.mark.parametrize("is_endless", [False, True])
def test_lines_are_not_held_for_ever(monkeypatch, texts, is_endless):
    monkeypatch.setattr("slide.formats.many._SILENCE", -1)
    given = [Item("pipe", number, text) for number, text in enumerate(texts, 1)]
    rest = repeat(Item("pipe", 9, CARS) if is_endless else None)
    first = next(filter(None, items_in(chain(given, rest), ".", checked(LoadOptions, {}))))
    assert first.text == texts["goal" in texts[0]]


def test_what_was_one_puzzle_still_is():
    assert slide.parse(WIDE).start.width == 36
    pattern = slide.parse(f"{CLASSIC}\n\n.............AA..AA.")
    assert (pattern, pattern.notes) == (slide.parse(CLASSIC), ())
    assert slide.parse(f"Start:\n{CLASSIC}\nGoal:\n.............AA..AA.") == pattern
    cars = "....B./....B./AA..B./....../....../......"
    assert not slide.parse(f"{cars}\n{cars}").start.axis_locked
    pair = slide.load(written(f"{CLASSIC}\n\n{OTHER}"))
    assert (pair.start, pair.goal) == (slide.parse(CLASSIC).start, slide.parse(OTHER).start)
    assert len(entries(f"{CLASSIC}\n\n{OTHER}")) == 2
    assert "If they are two puzzles, pick one, as in pack#1." in pair.notes[-1]


@pytest.mark.parametrize("last", [JSON_LINES[0], f"2 {CARS} 14"])
def test_no_puzzle_is_passed_over_as_a_title(last):
    assert "holds 2 puzzles" in refusal(written(lines(CLASSIC, last))).cause


def test_names_and_files_may_hold_anything():
    written(lines(*JSON_LINES), "a#b")
    assert slide.load("a#b#no. #2") == slide.parse(JSON_LINES[1])
    assert slide.load(f"boards#{OTHER}") == slide.parse(OTHER)
    assert slide.load(written(CARS, "boards#1")) == slide.parse(CARS)
    assert slide.load(written("".join(JAMS)) + "#jam 1") == slide.parse(JAMS[1])


def test_a_number_is_a_place_before_it_is_a_name():
    written(lines(*(json.dumps(it | {"name": str(it["id"] + 1)}) for it in OBJECTS)))
    assert [slide.load(f"pack#{number}").name for number in (1, 3, 4)] == ["2", "4", "4"]
    assert "not for a name; the puzzle is called 4" in slide.load("pack#3").notes[0]


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("0", "no puzzle 0; the file holds 4 puzzles, numbered from 1"),
        ("5", "no puzzle 5; the file holds 4 puzzles"),
        ("", "holds 4 puzzles"),
        ("Tree", "no puzzle called 'Tree'; did you mean 'three'?"),
        ("one", "puzzles 1 and 4 are both called 'one'"),
    ],
)
def test_a_key_that_picks_nothing(key, cause):
    assert cause in refusal(written(lines(*JSON_LINES, JSON_LINES[0])) + f"#{key}").cause


def test_a_missing_file_and_an_index_that_names_itself():
    assert isinstance(refusal("nothing#1"), FileNotFoundError)
    assert "cannot name" in refusal(written("board,goal\npack#1,\n") + "#1").cause


def test_a_goal_is_picked_too():
    assert slide.load("boards#1", "boards#2").goal == slide.parse(OTHER).start


def test_only_a_file_of_lines_may_outgrow_the_limit(monkeypatch):
    monkeypatch.setattr("slide.formats.many.MAX_PUZZLE_BYTES", 200)
    assert "larger than the limit" in refusal(written(FILES["pretty array"][0]) + "#1").cause


def test_a_file_past_the_limit_of_one_puzzle_is_counted_and_picked_from():
    padded = (json.dumps(it | {"padding": "x" * 6 * 2**20}) for it in OBJECTS)
    written(lines(*padded))
    assert slide.load("pack#3") == slide.parse(JSON_LINES[2])
    assert "holds 3 puzzles" in refusal("pack").cause


def test_the_command_picks_from_standard_input_and_spares_the_file(run):
    assert json.loads(run("solve -#2 --json", lines(*JSON_LINES)).out)["length"]["steps"] == 2
    assert "-#3, or use `slide batch`" in run("solve -", lines(*JSON_LINES)).err
    assert "give --solution FILE" in run("check -#1").err
    assert "cannot both" in run("solve -#1 -#2").err
    assert "would overwrite" in run("solve boards#1 -o boards").err


def test_a_batch_takes_a_picked_puzzle_and_spares_its_file(run):
    assert json.loads(run("batch boards#2 --threads 1").out)["name"] == OTHER
    assert "no puzzle 4" in run("batch boards#4").err
    assert "into the input file" in run("batch boards#2 -o boards --force").err


def test_a_name_may_open_as_an_object_does():
    assert [entry.name for entry in entries(JAMS[0] + "{" + JAMS[1])] == ["jam 0", "{jam 1"]


def test_the_collections_of_many(corpus):
    for file, count in ("at-sign/boards.txt", 412), ("jams/jams.txt", 40):
        found = entries((corpus / "collections" / file).read_bytes())
        assert [type(entry.puzzle) for entry in found] == [slide.Puzzle] * count
        assert slide.load(f"pack#{found[6].name}") == slide.load("pack#7") == found[6].puzzle
