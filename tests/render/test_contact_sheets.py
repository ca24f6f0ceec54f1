"""A pack's levels side by side, as text and as a picture."""

import json
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

import slide
from slide import Level, Pack, Puzzle
from slide.render.contact import contact_sheet
from slide.render.scene import Text
from slide.render.style import PALETTES, RED
from slide.render.terminal import contact
from slide.render.terminal.screen import Screen
from slide.support.text import columns

SVG = "{http://www.w3.org/2000/svg}"
LIGHT = PALETTES["light"]
NAMES = ["<script>&", "\x1b[31m\n", "横刀立马" * 9, "🦁" * 30, "x" * 9999 + "1", "x" * 9999 + "2"]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def level(start, goal, name=None, length=None, **keys):
    document = {"start": start.split(), "goal": goal.split(), "name": name, **keys}
    return Level(slide.parse(json.dumps(document)), "moves", length)


TWO = Pack(
    [level("AB. ..#", "..A ...", "First", 2), level("#AB ...", "..A ...", "Second", 12)], name="Two"
)


@pytest.fixture(scope="module")
def mixed():
    puzzles = map(slide.load, ["klotski", "fifteen", "random-255", "mas", "random-12", "dads"])
    named = [
        Puzzle(it.start, it.goals, partial=it.partial, name=name)
        for it, name in zip(puzzles, NAMES, strict=True)
    ]
    return Pack(named, name="".join(NAMES))


def as_text(pack, **screen):
    return "\n".join(contact.contact_sheet(pack, Screen(**screen)))


def texts(pack):
    return [mark.text for mark in contact_sheet(pack, LIGHT).marks if isinstance(mark, Text)]


def test_a_shared_goal_is_given_once_without_any_one_levels_walls():
    assert as_text(TWO).splitlines() == [
        "Two",
        "2 levels of 2 to 12 moves.",
        "",
        "Goal of every level",
        "..A",
        "...",
        "",
        "#1: 2 moves    #2: 12 moves",
        "First          Second",
        "AB.            #AB",
        "..#            ...",
    ]
    assert texts(TWO) == [
        "Two",
        *("2 levels of 2 to 12 moves.", "All have this goal."),
        *("First", "#1 · 2 moves", "Second", "#2 · 12 moves"),
    ]


def test_other_goals_and_rules_stay_with_their_levels():
    locked = level("A.. ...", "..A ...", locks={"A": "horizontal"})
    pack = Pack([locked, level("AB. ...", "... BA.", length=3)])
    assert as_text(pack).splitlines() == [
        "2 levels.",
        "",
        "#1            #2: 3 moves",
        "A.. > ..A     AB. > ...",
        "...   ...     ...   BA.",
        "#1: A slides only sideways.",
    ]
    assert texts(pack)[-3:] == ["#2", "3 moves", "Goal"]


def test_one_of_several_goals_is_not_passed_off_as_the_only_one():
    start, *goals = (slide.parse(f"A..\n\n{goal}").goal for goal in ("A..", ".A.", "..A"))
    pack = Pack([Puzzle(start, goals), Puzzle(start, goals[0])])
    assert "#1: Any of 2 goals will do. The first is shown." in as_text(pack)
    assert "Goal 1 of 2" in texts(pack)
    assert "The first of them is shown." in " ".join(texts(Pack([pack[0]] * 2)))


@pytest.mark.parametrize("width", [12, 20, 47, 80, 200])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_text_fits_the_screen_and_obeys_nothing(mixed, width, encoding):
    shown = as_text(mixed, width=width, encoding=encoding)
    boards = shown[shown.index("#1") :].splitlines()
    assert max(map(columns, boards)) <= width
    assert all(line.isprintable() for line in shown.encode(encoding).decode().splitlines())
    assert re.findall(r"#(\d)", "\n".join(boards))[:3] == ["1", "2", "3"]
    assert "255x255" in shown


def test_colour_moves_nothing(mixed):
    colored = as_text(mixed, width=100, colors=256)
    plain = [line.rstrip() for line in re.sub("\x1b\\[[0-9;]*m", "", colored).splitlines()]
    assert "\x1b" in colored
    assert plain == as_text(mixed, width=100).splitlines()


def test_a_pipe_gets_even_a_huge_board(mixed):
    assert max(map(len, as_text(mixed).splitlines())) > 2 * 255


def test_no_boards_overlap_and_none_leaves_the_page(mixed):
    scene = contact_sheet(mixed, LIGHT)
    frames = []
    for mark in scene.marks:
        if mark.color == LIGHT.frame:
            numbers = list(map(float, re.findall(r"-?[\d.]+", mark.path)))
            frames.append([end(numbers[axis::2]) for end in (min, max) for axis in (0, 1)])
    # Only the goals of the first and the last are exits.
    assert len(frames) == 2 * len(mixed) - 2
    assert all(a > 0 < b and c < scene.width and d < scene.height for a, b, c, d in frames)
    for one, other in combinations(frames, 2):
        assert any(one[at + 2] < other[at] or other[at + 2] < one[at] for at in (0, 1))


def test_names_stay_text_and_stay_apart(mixed):
    slide.draw(mixed, "sheet.svg")
    root = ElementTree.parse("sheet.svg").getroot()
    shown = [text.text for text in root.iter(f"{SVG}text")]
    assert not list(root.iter(f"{SVG}script"))
    assert {"<script>&", "\\x1b[31m\\n"} <= set(shown)
    assert sorted(text[-1] for text in shown if text.startswith("…x")) == ["1", "2"]
    assert max(map(len, shown)) < 200
    assert mixed._repr_svg_() == Path("sheet.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(("count", "shown"), [(0, 0), (1, 1), (100, 100), (120, 120), (500, 120)])
def test_a_sheet_is_one_page(count, shown):
    pack = Pack([slide.load("klotski")] * count)
    scene, words = contact_sheet(pack, LIGHT), texts(pack)
    assert scene.width <= 1800
    assert scene.height <= 2400
    assert [it for it in words if it[0] == "#"] == [f"#{n + 1}" for n in range(shown)]
    assert ("Showing the first 120." in " ".join(words)) == (shown < count)
    assert as_text(pack).count("#") == count


def test_a_page_of_huge_boards_says_what_it_leaves_out():
    pack = Pack([slide.load("random-255")] * 30)
    scene, words = contact_sheet(pack, LIGHT), texts(pack)
    assert (scene.width <= 1800, scene.height <= 2400) == (True, True)
    assert f"Showing the first {sum(it[0] == '#' for it in words)}." in " ".join(words)


def test_a_crowded_svg_holds_a_bitmap():
    svg = Pack([slide.generate_tiles(30, 30, seed=1)] * 12)._repr_svg_()
    assert (svg.count("<image"), svg.count("<use")) == (1, 0)


@pytest.mark.parametrize(("file", "theme"), [("sheet.png", "light"), ("sheet.GIF", "dark")])
def test_the_command_draws_each_level_where_the_scene_has_it(run, file, theme):
    Path("Two.jsonl").write_text(
        "".join(json.dumps({"start": [row], "goal": ["..A"]}) + "\n" for row in ("A..", ".A."))
    )
    assert run(f"show Two.jsonl -o {file} --theme {theme}") == (0, "", "")
    palette = PALETTES[theme]
    scene = contact_sheet(slide.load_pack("Two.jsonl"), palette)
    with Image.open(file) as opened:
        assert getattr(opened, "n_frames", 1) == 1
        image = opened.convert("RGB")
    assert (image.size, len(scene.sprites)) == (scene[:2], 3)
    spots = {
        at + sprite.body.cell * (0.5 + 0.1j): palette.hues[RED].face for sprite, at in scene.sprites
    }
    for at, color in {1 + 1j: palette.page, **spots}.items():
        seen = image.getpixel((int(at.real), int(at.imag)))
        assert seen == pytest.approx(ImageColor.getrgb(color), abs=6)


def test_the_command_writes_text_and_names_the_next_step(run):
    piped = run("show klotski-levels")
    assert piped.out == as_text(slide.load_pack("klotski-levels"))
    assert run("show klotski-levels -o sheet.txt") == (0, "", "")
    assert Path("sheet.txt").read_text(encoding="utf-8") == piped.out
    assert "`slide play klotski-levels`" in run("show klotski-levels", terminal=True).out
