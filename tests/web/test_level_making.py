"""The editor's verdict, Save, Share and Generate's difficulties, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect
from serving import ENDLESS, eventually
from visitor import PHONE

import slide
from slide.web import making

PLAIN, FAULTY = "A...\n\n...A\n", "A.A.\n\n...A\n"


@pytest.fixture
def editor(visit):
    game = visit(text=PLAIN)
    game.press("Edit")
    game.shows("solvable", "Solvable in 1 move. Proved shortest.")
    return game


def downloaded(game, button, folder):
    with game.page.expect_download() as download:
        game.press(button)
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_the_verdict_follows_the_drawing_and_is_never_stale(editor):
    editor.page.get_by_role("radio", name="Wall").check()
    editor.drag((0, 2))
    editor.shows("solvable", "No solution. ")
    with editor.waiting_for_the_server():
        editor.page.fill("#text", "A.\n\nA.")
        assert editor.page.inner_text("#solvable").strip() == "Checking…"
    editor.shows("solvable", "Solved already")
    editor.page.fill("#text", FAULTY)
    editor.shows("solvable", "The text has a mistake")
    editor.press("Undo edit")
    editor.holds("A.\n\nA.")
    editor.page.route("**/api/read", lambda route: route.abort(), times=1)
    editor.page.fill("#text", PLAIN)
    editor.shows("solvable", "Undecided. The server has stopped.")
    editor.page.fill("#text", '{"start": ["A."], "goal": [".A"]}\n' * 3)
    editor.shows("mistake", "press Reload")
    editor.press("Reload")
    editor.shows("levels-won", "0 of 3")
    editor.page.keyboard.press("Escape")
    editor.press("Clear")
    editor.shows("solvable", "No goal yet")
    editor.shows("title", "Level 1")


def test_the_verdict_owns_up_to_doubt_and_the_next_edit_ends_its_search(editor, site, monkeypatch):
    monkeypatch.setattr(making, "_SECONDS_TO_PROVE", 0)
    monkeypatch.setattr(making, "_SECONDS_TO_IMPROVE", 0)
    editor.page.fill("#text", ENDLESS)
    editor.shows("solvable", re.compile(r"at most \d+ moves\. Not proved shortest\. It takes at"))
    monkeypatch.setattr(making, "_SECONDS_TO_DECIDE", 0)
    editor.page.fill("#text", ENDLESS + "\n")
    editor.shows("solvable", "Undecided")
    monkeypatch.setattr(making, "_SECONDS_TO_PROVE", 60)
    editor.page.fill("#text", ENDLESS)
    eventually(lambda: editor.page.wait_for_timeout(0) or site.running == 1)
    editor.page.fill("#text", PLAIN)
    editor.shows("solvable", "Solvable in 1 move")
    eventually(lambda: site.running == 0, seconds=10)


def test_no_way_out_of_the_editor_takes_the_old_puzzle_for_a_faulty_text(editor):
    for button in "Play it", "Edit", "Save", "Share":
        editor.page.fill("#text", FAULTY + " " * len(button))
        editor.press(button)
        expect(editor.page.locator("#text")).to_be_focused()
        editor.shows("solvable", "The text has a mistake")
        expect(editor.page.locator("#mistake")).to_be_visible()
        expect(editor.page.locator("#tools")).to_be_visible()
    # Nor for a text that was typed a moment ago.
    editor.page.fill("#text", "AB..\n\n..AB")
    editor.press("Play it")
    editor.shows("best-moves", "best 2")
    editor.reload(FAULTY)
    editor.shows("mistake", "two separate patches")
    editor.press("Share…")
    expect(editor.page.locator("#text")).to_be_focused()
    expect(editor.page.locator("#share-dialog")).to_be_hidden()
    editor.press("Edit")
    editor.shows("solvable", "The text has a mistake")
    expect(editor.page.locator("#mistake")).to_be_visible()
    editor.press("Undo edit")
    editor.press("Play it")
    editor.page.fill("#text", "A...\n\n....")
    editor.press("Share…")
    expect(editor.page.get_by_text("The puzzle needs a goal first")).to_be_visible()


def test_on_a_phone_every_new_puzzle_comes_into_sight(visit):
    game = visit(device=PHONE | {"viewport": {"width": 360, "height": 560}})

    def after(action, title):
        game.page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(game.page.locator("#stage")).not_to_be_in_viewport()
        action()
        game.shows("title", title)
        expect(game.page.locator("#stage")).to_be_in_viewport(ratio=0.99)

    def pick(opener, choice):
        game.page.dispatch_event(opener, "click")
        game.page.locator(choice).click()

    after(lambda: game.press("Reload"), "Klotski")
    after(lambda: game.reload(PLAIN), "Your puzzle")
    after(lambda: game.choose("file", PLAIN), "file")
    after(game.page.go_back, "Your puzzle")
    after(lambda: pick("#library", "#shelf [value=dads]"), "Dad")
    after(lambda: pick("#generate", "#generator .primary"), "Klotski in")
    pack = "".join(json.dumps({"start": ["A."], "goal": [".A"], "name": n}) + "\n" for n in "xyz")
    after(lambda: (game.choose("pack", pack), game.page.click("#levels [value='2']")), "y")
    after(lambda: pick("#level-list", "#levels [value='3']"), "z")
    game.press("Edit")
    expect(game.page.locator("#tools")).to_be_visible()
    after(lambda: game.press("Play it"), "z")


def test_save_gives_a_file_that_is_the_same_puzzle(editor, tmp_path):
    ruled = {"start": ["AB."], "goals": [["..A"], [".BA"]], "doors": {"A": [[0, 2]]}}
    for text, format in [
        (json.dumps({"name": "../My level #2", **ruled}), ""),
        ("1 3\n0 0 1 1\n0 1 1 1\ngoal\n1 3\n0 2 1 1", ""),  # A full goal, which JSON cannot hold.
        ("2200\n2200\n0440\n0440\n0000", "digits-2-wide"),
    ]:
        editor.page.fill("#text", text)
        editor.page.select_option("#format", format)
        path = downloaded(editor, "Save", tmp_path)
        assert slide.load(path) == slide.parse(text, format=format or None)
    assert slide.load(tmp_path / "my-level-2.json").name == "../My level #2"


def test_one_name_lasts_through_edits_into_the_file_the_game_and_the_link(visit, tmp_path):
    editor = visit(text='{"name": "Old", "start": ["A..."], "goal": ["...A"]}', title="Linked")
    editor.press("Edit")
    editor.shows("solvable", "Solvable")
    editor.drag((0, 1))
    editor.press("Share")
    expect(editor.page.locator("#share-name")).to_have_value("Linked")
    editor.page.fill("#share-name", "A <gift>")
    editor.page.keyboard.press("Escape")
    editor.page.fill("#text", editor.page.input_value("#text") + " ")
    path = downloaded(editor, "Save", tmp_path)
    assert (path.name, slide.load(path).name) == ("a-gift.json", "A <gift>")
    editor.press("Share")
    expect(editor.page.locator("#share-link")).to_have_value(re.compile("gift"))
    link = editor.page.input_value("#share-link")
    editor.open_file(downloaded(editor, "Download the game", tmp_path))
    for _ in "game", "link":
        editor.shows("title", "A <gift>")
        editor.stands("B", 0, 1)
        editor.page.goto(link)


def test_generate_makes_a_level_of_the_length_that_it_says(game):
    form = game.page.locator("#generator")
    for seed, kind in enumerate(["Klotski", "Rush Hour", "15-puzzle"]):
        game.press("Generate")
        form.get_by_label(kind).check()
        form.get_by_label("Very easy").check()
        low, high = map(int, form.locator("small").first.inner_text().split("\u2013"))
        form.locator("[name=seed]").fill(str(seed))
        form.locator(".primary").click()
        game.shows("title", f"seed {seed}")
        puzzle = slide.parse(game.page.input_value("#text"))
        moves = slide.search(puzzle, optimal="moves").length.moves
        assert low <= moves <= high
        game.shows("title", f"{kind} in {moves} moves")
    game.press("Edit")
    game.press("Clear")
    game.shows("title", "Your puzzle")
