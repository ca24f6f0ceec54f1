import json
import shlex
from pathlib import Path

import pytest

import slide
from slide import library
from slide.support.text import columns

ENTRIES = library.entries()
GENERATED = [entry for entry in ENTRIES if entry.source.startswith("slide generate")]
TRADITIONAL = [entry for entry in ENTRIES if entry not in GENERATED]
TOO_SLOW = ["pandemonium"]


def name_of(entry):
    return entry.name


def test_every_puzzle_is_different_and_as_described():
    puzzles = [slide.load(entry.name) for entry in ENTRIES]
    assert len(set(puzzles)) == len(ENTRIES) >= 30
    for entry, puzzle in zip(ENTRIES, puzzles, strict=True):
        assert (puzzle.start.height, puzzle.start.width) == (entry.height, entry.width)
        assert puzzle.notes == ()
        assert entry.name.isascii()


@pytest.mark.parametrize("entry", [e for e in TRADITIONAL if e.name not in TOO_SLOW], ids=name_of)
def test_the_stated_lengths_are_the_shortest(entry):
    for metric in ("steps", "straight", "moves"):
        result = slide.search(slide.load(entry.name), optimal=metric)
        assert result.status == ("solved" if entry.solvable else "unsolvable")
        assert entry.shortest.get(metric) == (result.length and getattr(result.length, metric))


def test_the_eight_puzzle_is_one_of_the_two_hardest():
    exploration = slide.explore(slide.load("eight"), metric="steps")
    assert exploration.histogram[31:] == (2,)


def test_the_lengths_are_the_published_ones(corpus):
    bundled = {pieces_of(slide.load(entry.name)): entry for entry in TRADITIONAL}
    compared = set()
    for file in ("published.jsonl", "published-large.jsonl"):
        for line in (corpus / file).read_text(encoding="utf-8").splitlines():
            known = json.loads(line)
            if entry := bundled.get((cells_of(known["start"]), cells_of(known["goal"]))):
                assert entry.shortest.get(known["metric"]) == known["optimal"]
                compared.add(entry.name)
    assert compared >= {"klotski", "dads", "mas", "century", "super-century", *TOO_SLOW}


def pieces_of(puzzle):
    return cells_of(str(puzzle.start).split()), cells_of(str(puzzle.goal).split())


def cells_of(rows):
    """A drawing without its lettering."""
    marks = "".join(rows)
    return tuple(mark != "." and 1 + marks.index(mark) for mark in marks)


@pytest.mark.parametrize("entry", GENERATED, ids=name_of)
def test_a_generated_puzzle_comes_from_its_command(entry, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bundled = slide.load(entry.name)
    assert run(shlex.join(entry.source.split()[1:])).status == 0
    assert slide.load(f"{entry.name}Initial", f"{entry.name}Final") == bundled
    assert entry.shortest == {}
    assert slide.search(bundled).status == "solved"


def test_every_name_alias_and_title_means_its_own_puzzle():
    for entry in ENTRIES:
        for name in (entry.name, entry.title, *entry.aliases):
            assert library.entry(name) == entry


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Super Century", "super-century"),
        ("SUPER_CENTURY", "super-century"),
        ("supercentury", "super-century"),
        ("Dad's", "dads"),
        ("ma\u2019s puzzle", "mas"),
        ("横刀立马", "klotski"),
    ],
)
def test_names_are_forgiving(typed, name):
    assert slide.load(typed) == slide.load(name)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Klotsky", "klotski"),
        ("quizzle", "quzzle"),
        ("pand", "pandemonium"),
        ("red_donky", "klotski"),
        ("峰回路", "feng-hui-lu-zhuan"),
        ("mine.txt", None),
        ("", None),
        ("../README.md", None),
    ],
)
def test_a_mistyped_name_gets_the_nearest(run, typed, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (library.find(typed), library.nearest(typed)) == (None, name)
    status, _, err = run(shlex.join(["solve", typed]))
    assert status == 2
    assert f"did you mean {name}?" in err if name else "did you mean" not in err


def test_the_utility_boards_are_found_but_are_no_puzzles():
    assert Path(library.find("utilityTestBoardOne")).is_file()
    assert "utilityTestBoardOne" not in library.names()
    with pytest.raises(slide.InvalidPuzzle, match="without a goal"):
        library.entry("utilityTestBoardOne")


def test_list_into_a_pipe(run):
    lines = run("list").out.splitlines()
    assert [line.split("\t")[0] for line in lines] == [entry.name for entry in ENTRIES]
    assert "klotski\t5x4\t81\t90\t116\tKlotski" in lines
    assert "zou-tou-wu-lu\t5x4\tnone\tnone\tnone\t走投无路" in lines
    assert lines[-1].startswith("random-255\t255x255\t-\t-\t-\t")


def test_list_as_json(run):
    listed = {entry["name"]: entry for entry in json.loads(run("list --json").out)}
    assert listed.keys() == set(library.names())
    assert listed["dads"]["shortest"] == {"steps": 83, "straight": 62, "moves": 59}
    assert listed["random-12"]["shortest"] == {"steps": None, "straight": None, "moves": None}
    assert all(entry["source"] for entry in listed.values())


@pytest.mark.parametrize(
    ("width", "headings"),
    [(80, "name size moves straight steps title"), (40, "name size moves"), (22, "name")],
)
def test_list_fits_the_terminal(run, monkeypatch, width, headings):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = run("list", terminal=True).out.splitlines()
    assert lines[0].split() == headings.split()
    assert max(map(columns, lines)) <= width


def test_show_gives_lengths_only_for_the_puzzle_as_bundled(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "59 moves, 62 straight slides, 83 steps" in run("show dads").out
    assert "It has no solution." in run("show zou-tou-wu-lu").out
    assert "Shortest" not in run("show random-12").out
    Path("dads").write_text("A.\n\n.A\n")
    for line in ("show dads", "show quzzle --axis-locked", "show -"):
        status, out, _ = run(line, stdin="A.\n\n.A\n")
        assert (status, "Goal" in out, "Source" in out) == (0, True, False)


@pytest.mark.parametrize("name", ["klotski-levels", "rush-hour-levels"])
def test_a_pack_is_listed_as_it_is(run, name):
    pack = slide.load_pack(name)
    lengths = [level.length for level in pack.levels]
    (metric,) = {level.metric for level in pack.levels}
    ((height, width),) = {(puzzle.start.height, puzzle.start.width) for puzzle in pack}
    facts = name, len(pack), height, width, metric, min(lengths), max(lengths)
    assert facts in [tuple(it.values()) for it in json.loads(run("list --packs --json").out)]
    fields = name, f"{height}x{width}", len(pack), *facts[4:]
    assert "\t".join(map(str, fields)) in run("list --packs").out.splitlines()
    assert f"{len(pack)}  {min(lengths)} to {max(lengths)} " in run("list", terminal=True).out
    assert (pack.name, name in run("list").out + run("list --json").out) == (name, False)


def test_a_packs_name_stands_for_its_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pack = slide.load_pack("Rush Hour_levels", encoding="utf-16")
    third = slide.load("RushHourLevels#3", format="corners")
    assert (third, third.name, third.notes) == (pack[2], pack[2].name, ())
    assert slide.load(f"rush-hour-levels#{third.name}") == third
    answers = slide.solve_many("rush-hour-levels", threads=1)
    assert next(answers).name == pack[0].name
    answers.close()
    assert json.loads(run("batch rush-hour-levels#2").out)["name"] == pack[1].name
    assert (
        f"from rush-hour-levels#1 to rush-hour-levels#{len(pack)}"
        in run("solve rushhourlevels").err
    )
    assert (
        "Error: rush-hour-levels: there is no puzzle 0; the pack"
        in run("solve rushhourlevels#0").err
    )


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("show rush-hour", "rush-hour-levels"),
        ("solve rush-huor-levels#3", "rush-hour-levels#3"),
        ("batch klotski-level", "klotski-levels"),
        ("grade klotsky-levels --run true", "klotski-levels"),
    ],
)
def test_a_mistyped_pack_gets_the_nearest(run, line, meant):
    status, _, err = run(line)
    assert (status, err.endswith(f"did you mean {meant}?\n")) == (2, True)


def test_a_file_or_a_folder_comes_before_a_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("klotski-levels").mkdir()
    for file in ("rush-hour-levels", "klotski-levels/mine"):
        Path(file).write_text("A.\n\n.A\n")
    for name in library.packs():
        assert list(slide.load_pack(name)) == [slide.load(f"{name}#1")] == [slide.parse("A.\n\n.A")]
