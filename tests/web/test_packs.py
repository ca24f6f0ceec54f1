"""Packs in the served page, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect
from serving import serving

import slide
from slide.web import packs


def line(start="A...", goal="...A", **more):
    return json.dumps({"start": [start], "goal": [goal], **more}) + "\n"


THREE = line(name="Twin") + line("A....", "....A", name="Twin") + line(".A...", "....A")
PLAY_30_OTHERS = """() => new Promise((resolve) => {
    indexedDB.open("slide-progress-1").onsuccess = ({ target: { result } }) => {
        const transaction = result.transaction("cursors", "readwrite");
        const store = transaction.objectStore("cursors");
        for (let key = 0; key < 30; key++) store.put({ time: Date.now() + 1000 }, key);
        transaction.oncomplete = () => resolve();
    };
})"""


def test_the_library_opens_with_packs_that_start_easy(game):
    game.press("Library")
    first = game.page.locator("#library-dialog .entry").first
    expect(first).to_contain_text("Klotski levels")
    first.click()
    expect(game.page.locator("#levels svg.board")).to_have_count(
        min(len(slide.load_pack("klotski-levels")), 100)
    )
    game.page.keyboard.press("Enter")
    game.shows("level-place", "Level 1 of")
    assert game.page.url.endswith("#pack=klotski-levels&level=1")
    assert len(game.follow_hints()) <= 4
    game.press("Next level")
    game.shows("level-place", "Level 2 of")
    game.page.go_back()
    game.shows("level-best", "Your best")
    expect(game.page.locator("#level-medal .medal")).to_have_accessible_name("won")
    game.shows("win", "Can you match that by hand?")
    game.page.go_back()
    game.shows("title", "Klotski")
    expect(game.page.locator("#level-bar")).to_be_hidden()


def test_the_commands_pack_resumes_where_one_was(visit, tmp_path):
    (tmp_path / "mine.jsonl").write_text(THREE)
    with serving(slide.load_pack(tmp_path / "mine.jsonl")) as site:
        game = visit(at=site)
        game.shows("level-best", "mine")
        game.piece("A").focus()
        for key in "ArrowRight", "ArrowRight", "ArrowRight", "Enter":
            game.page.keyboard.press(key)
        game.shows("level-place", "Level 2 of 3")
        expect(game.piece("A")).to_be_focused()
        game.drag((0, 0), (0, 2))
        pack = game.page.url.removesuffix("&level=2")
        for address in site.address, f"{pack}&level=4":
            game.page.goto("about:blank")
            game.page.goto(address)
            game.shows("level-place", "Level 2 of 3")
            game.counts(1, 2)
        game.press("Skip to the next level")
        game.shows("title", "Level 3")
        game.drag((0, 1), (0, 4))
        expect(game.page.locator("#win button:visible")).to_have_text(
            ["", "Play again", "All levels"]
        )
        game.press("All levels")
        game.shows("levels-won", "2 of 3 levels won")
        game.page.keyboard.press("Escape")
        game.press("Library")
        game.shows("pack-shelf", "mine3 levels2 won")


def test_only_a_win_by_hand_is_the_players_best_and_it_outlasts_the_saved_games(game):
    game.choose("mine.jsonl", THREE)
    game.shows("levels-heading", "mine")
    game.page.keyboard.press("Escape")
    game.press("Next")
    game.shows("win", "Can you do it unaided?")
    game.refresh()
    game.shows("level-best", "mine")
    # The moves by hand are the very moves of the solution that still lies on the board.
    game.press("Play again")
    game.drag((0, 0), (0, 3))
    game.shows("win", "Perfect!")
    game.page.evaluate(PLAY_30_OTHERS)
    game.refresh()
    game.counts(0, 0)
    game.shows("level-best", "Your best: 1 move")
    game.page.keyboard.press("]")
    game.shows("level-place", "Level 2")
    game.shows("level-best", "mine")


def test_a_worse_win_leaves_the_best(game):
    game.reload(line("AB...", "...AB") * 3)
    game.shows("levels-won", "0 of 3")
    game.page.keyboard.press("Escape")
    for stops, words in ([4], "Perfect!"), ([2, 4], "Your best: 2 moves."):
        for turn, stop in enumerate(stops):
            game.drag((0, 1 + turn), (0, stop))
            game.drag((0, turn), (0, stop - 1))
        game.shows("win", words)
        game.press("Play again")
    game.shows("level-best", "Your best: 2 moves")


def test_a_level_is_counted_and_starred_in_its_own_metric(game):
    corner = {"start": ["A..", "..."], "goal": ["..A", "..."]}
    metrics = "moves", "straight", "steps"
    game.reload("".join(json.dumps(corner | {"metric": it, "optimal": 1}) + "\n" for it in metrics))
    game.shows("levels-won", "0 of 3")
    game.page.keyboard.press("Escape")
    game.piece("A").focus()
    for key in "Down", "Right", "Right", "Up":
        game.page.keyboard.press(f"Arrow{key}")
    game.shows("win", "Perfect! 1 move, 4 steps.")
    game.press("Next level")
    game.shows("win", "3 slides, 4 steps. It can be done in 1 slide.")
    expect(game.page.locator(".counter").first).to_have_text("Slides 3 best 1")
    expect(game.page.locator("#level-medal .medal")).to_have_accessible_name("won")
    game.page.keyboard.press("l")
    expect(game.page.locator("#levels .medal")).to_have_class(["medal perfect", "medal", "medal"])


def test_an_opened_pack_outlives_the_servers_memory_of_it(game, site, monkeypatch):
    monkeypatch.setattr(packs, "_MOST_OPENED", 1)
    game.choose("mine.jsonl", THREE + line("A" + "." * 16, "." * 16 + "A", name="Last"))
    game.page.get_by_role("button", name="Last").click()
    game.shows("level-place", "Level 4 of 4")
    for length in range(3, 8):
        site.ask("read", text=line() * length, orPack=True)
    game.refresh()
    game.shows("level-place", "Level 4 of 4")
    game.page.evaluate("location.hash = 'pack=unknown&level=1'")
    game.shows("mistake", "Open its file again")
    game.press("Library")
    game.shows("pack-shelf", "1\u00d717mine4 levels")


def test_a_bad_line_is_named_whether_pasted_or_opened(game):
    faulty = line() * 4 + line("A.A", "....A") + line()
    game.reload(faulty)
    game.shows("mistake", "Line 5")
    game.holds(faulty)
    game.choose("bad.jsonl", line() + faulty)
    game.shows("mistake", re.compile(r"Line 6.*bad\.jsonl"))
    game.shows("title", "Klotski")


def test_over_a_thousand_levels_are_listed_a_page_at_a_time(game):
    with game.waiting_for_the_server():
        game.choose("many.jsonl", line() * 1009 + line("A#..", metric="moves", optimal=7))
        expect(game.page.get_by_text("Reading many.jsonl…")).to_be_visible()
    game.shows("levels-won", "0 of 1,010 levels")
    expect(game.page.locator("#reading")).to_be_empty()
    expect(game.page.locator("#levels .entry")).to_have_count(100)
    game.page.select_option("#levels-page", "1,001 to 1,010")
    game.page.get_by_role("button", name="Level 1,010 7 moves").click()
    # The file's claim is not taken for a proof.
    game.shows("best-moves", "no solution")
    # No press is lost while a level is on its way, nor for the keys that a bracket may need.
    with game.waiting_for_the_server():
        for key in "[", "Alt+[", "Control+Alt+[", "]", "Control+[":
            game.page.keyboard.press(key)
    game.shows("level-place", "Level 1,008 of")


@pytest.mark.parametrize(
    "text",
    [
        "02 ooooooooooooAAoBoooooBoooooooooooooo 14\n" * 3,
        "".join(f'{{"start": ["A{"." * n}"], "goal": ["{"." * n}A"]}}\n' for n in (1, 2, 30)),
    ],
    ids=["Rush Hour", "too large to draw"],
)
def test_every_level_of_a_text_is_the_puzzle_that_the_command_reads(site, tmp_path, text):
    (tmp_path / "pack").write_text(text)
    pack = site.ask("read", text=text, orPack=True)["pack"]["id"]
    previews = site.ask("previews", pack=pack, first=1, count=100)
    for number, puzzle in enumerate(slide.load_pack(tmp_path / "pack"), 1):
        level = site.ask("level", pack=pack, level=number)
        assert slide.parse(level["text"], format=level["format"]) == puzzle
        assert (previews[number - 1] is None) == (puzzle.start.width > 16)
    assert len(previews) == 3
