"""Playing by hand and with the solver, in a real browser."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from serving import ENDLESS, eventually
from visitor import ANIMATED, DESKTOP, PHONE, moves_of

import slide
from slide.web import answers, wire

# What version 0.1 left in the address and in IndexedDB, and what its page then showed.
SAVED_GAMES = Path(__file__).with_name("saved_games.jsonl").read_text().splitlines()


def test_the_classic_layout_is_dragged_to_a_perfect_win(game):
    game.shows("best-moves", "best 81")
    game.shows("best-steps", "best 116")
    expect(game.page.locator("#stage .exit")).to_be_visible()
    *moves, last = moves_of(slide.solve(slide.load("klotski"), optimal="moves"))
    locate = game.locator()
    for move in moves:
        game.drag(*move, locate=locate)
    expect(game.page.locator("#win")).to_be_hidden()
    game.drag(*last)
    game.stands("A", 3, 1)
    game.counts(81, 118)
    expect(game.page.get_by_role("heading", name="Perfect!")).to_be_visible()
    assert game.page.evaluate("document.getAnimations().length") == 0  # Motion is reduced.
    game.press("Play again")
    game.counts(0, 0)


def test_the_counters_stay_right_whatever_a_drag_does(game):
    game.drag((4, 0), (4, 2), (4, 0))  # Back to where it began.
    game.drag((0, 1), (4, 1))  # Blocked.
    game.counts(0, 0)
    game.drag((4, 0), (4, 2), (4, 0), (4, 1))  # Only where it ends counts.
    game.counts(1, 1)
    game.drag((3, 2))  # Another piece is picked up, but not moved.
    game.drag((4, 1), (4, 5.5))  # Let go outside the board.
    game.stands("I", 4, 2)
    game.counts(1, 2)
    game.drag((3, 1), (4, 1), (4, 0))  # Round a corner.
    game.stands("G", 4, 0)
    game.counts(2, 4)
    game.drag((3, 2), (3, 1), release=False)
    game.page.keyboard.press("Escape")
    game.page.mouse.up()
    game.counts(2, 4)

    game.press("Undo")
    game.stands("G", 3, 1)
    game.counts(1, 2)
    game.press("Redo")
    game.counts(2, 4)
    game.press("Reset")
    game.stands("I", 4, 0)
    game.counts(0, 0)


def test_a_piece_follows_the_pointer_stops_at_obstacles_and_snaps(game):
    def offset():
        return game.piece("I").evaluate("piece => new DOMMatrix(piece.style.transform).e")

    locate = game.locator()
    game.drag((4, 0), (4, 0.7), release=False)
    assert offset() == pytest.approx(0.7, abs=0.02)
    game.page.mouse.move(*locate(3.6, 3))
    assert offset() == 2
    game.page.mouse.move(*locate(4, 1.3))
    game.page.mouse.up()
    assert offset() == 1


def test_only_the_piece_at_the_exit_steps_out(visit):
    game = visit(text="A.\nB.\n\n.A\n..")
    game.drag((0, 0), (0, 1))
    expect(game.page.locator(".won .at-exit")).to_have_accessible_name(re.compile(" A, "))


def test_a_locked_piece_keeps_to_its_axis(visit):
    game = visit(text="oooooo" * 2 + "AAoooo" + "oooooo" * 3)
    game.drag((2, 0), (4, 2))
    game.stands("A", 2, 2)


def test_the_page_follows_the_rules_that_it_is_sent(visit, monkeypatch):
    """The server here locks a square piece, which no axis lock would."""
    kind_of = slide.Board._kind_of
    monkeypatch.setattr(slide.Board, "_kind_of", lambda *of: kind_of(*of)._replace(vertical=False))
    game = visit(text="S..\n...\n\n..S\n...")
    game.drag((0, 0), (1, 1))
    game.stands("S", 0, 1)


def test_a_phone_plays_by_touch_in_the_dark(visit):
    game = visit(device=PHONE | {"color_scheme": "dark"})
    assert game.page.evaluate("document.documentElement.scrollWidth") == 360
    expect(game.page.locator("body")).to_have_css("background-color", "rgb(21, 24, 31)")
    locate, touch = game.locator(), game.touch
    touch("touchStart", locate(3, 1))
    touch("touchMove", locate(4, 1))
    touch("touchStart", locate(4, 1), locate(4, 3))  # A second finger, on another piece.
    touch("touchMove", locate(4, 1), locate(4, 2))
    touch("touchEnd")
    game.stands("G", 4, 1)
    game.stands("J", 4, 3)
    game.counts(1, 1)


def test_the_keyboard_plays_with_a_visible_focus(game):
    keys = game.page.keyboard
    game.page.get_by_role("button", name="Help").focus()
    keys.press("Tab")
    expect(
        game.page.get_by_role("button", name="owl B, 2 by 1, at row 0, column 0")
    ).to_be_focused()
    for key in ("Shift+ArrowDown", "Shift+ArrowDown", "ArrowRight", "ArrowRight"):
        keys.press(key)
    expect(game.piece("I")).to_be_focused()
    expect(game.piece("I").locator(".ring")).not_to_have_css("stroke", "none")
    expect(game.piece("B").locator(".ring")).to_have_css("stroke", "none")
    game.shows("announcer", "Chick I right 1. 1 move, 2 steps.")
    keys.press("ArrowRight")
    game.shows("announcer", "cannot go right")
    keys.press("Control+z")
    game.stands("I", 4, 1)
    game.piece("A").focus()
    keys.press("h")
    game.shows("status", "away")
    hinted = game.page.inner_text("#status").split()[1]
    expect(game.piece(hinted)).to_be_focused()


def test_pieces_have_pictures_glide_and_celebrate(visit):
    game = visit(device=ANIMATED, text="A..\n\n..A")
    assert game.piece("A").locator(".emblem").count() > 5
    expect(game.piece("A").locator("path").nth(1)).to_have_css("fill", "rgb(229, 72, 61)")
    game.solve()
    game.page.clock.install(time=0)
    game.page.clock.pause_at(60)
    game.page.dispatch_event("#next", "click")
    assert game.page.locator("#confetti i").count() > 0
    offsets = []
    for _ in range(8):
        game.page.clock.run_for(40)
        offsets.append(game.piece("A").evaluate("piece => new DOMMatrix(piece.style.transform).e"))
    assert offsets == sorted(offsets)
    assert len(set(offsets)) > 4
    assert offsets[-1] == 2


def test_solve_next_previous_start_stop_and_the_scrubber(game):
    game.solve()
    game.shows("status", "81 moves. 118 steps. No solution has fewer moves.")
    game.press("Next", times=3)
    game.press("Previous")
    game.shows("where", "Move 2 of 81")
    game.press("Start")
    expect(game.page.locator("#where")).not_to_have_text("Move 2 of 81")
    game.press("Stop")
    stopped_at = game.page.inner_text("#where")
    game.page.wait_for_timeout(600)
    assert game.page.inner_text("#where") == stopped_at
    game.page.fill("#scrubber", "110")
    game.shows("steps", "110")
    game.page.fill("#speed", "6")
    game.press("Start")
    game.shows("win", "Solved")
    game.stands("A", 3, 1)
    game.counts(81, 118)


def test_quick_presses_of_solve_search_once_and_keep_the_solution(game):
    searches = []
    game.page.on("request", lambda asked: "api/solve" in asked.url and searches.append(asked))
    game.press("Solve", times=8)
    game.shows("where", "Move 0 of 81")
    game.press("Next")
    game.press("Solve", times=3)
    game.shows("where", "Move 1 of 81")
    assert len(searches) == 1


def test_more_presses_of_start_do_not_play_faster(visit):
    game = visit(device=DESKTOP)  # Its clock is changed for good.
    game.solve("steps")
    game.page.clock.install(time=0)
    game.page.clock.pause_at(60)
    reached = []
    for presses in (1, 8):
        game.page.fill("#scrubber", "0")
        for _ in range(presses):
            game.page.dispatch_event("#start", "click")
        game.page.clock.run_for(2000)
        game.page.dispatch_event("#stop", "click")
        game.page.clock.run_for(1000)
        reached.append(int(game.page.inner_text("#steps")))
    assert 3 < reached[0] == reached[1] < 20


def test_a_shortest_solution_keeps_one_pieces_steps_together(visit):
    game = visit(text="bg..\nbhaa\ncfaa\ncfDD\nEEij")
    game.shows("best-steps", "best 131")
    game.solve("steps")
    length = slide.search(slide.parse(game.page.input_value("#text")), optimal="steps").length
    assert length.moves <= 105
    game.press("Next")
    game.shows("where", "Step 1 of 131")
    game.page.fill("#scrubber", "131")
    game.counts(length.moves, 131)


def test_a_move_by_hand_keeps_the_solution_only_if_it_follows_it(visit):
    game = visit(text="A...\nB#..\n\n...A\n....")
    game.solve("steps")
    game.drag((0, 0), (0, 1))
    game.shows("where", "Step 1 of 3")
    game.drag((1, 0), (0, 0))
    expect(game.page.locator("#scrubber")).to_be_disabled()
    expect(game.page.locator("#status")).to_be_empty()
    game.solve()
    game.shows("where", "Step 0 of 2")


def test_hints_lead_towards_the_goal(game):
    for distance in (81, 80, 79):
        game.press("Hint")
        game.shows("status", f"The goal is {distance} moves away.")
        expect(game.page.locator("#stage .hint")).to_be_attached()
        game.press("Make this move")
        expect(game.page.locator("#stage .hint")).not_to_be_attached()
    game.shows("moves", "3")


def test_unsolvable_and_stopped_read_differently(visit, site_with):
    game = visit(library="zou-tou-wu-lu")
    game.press("Solve")
    game.shows("status", re.compile(r"^No solution\. .*goal"))
    game = visit(at=site_with(memory_limit=2**14))
    game.press("Solve")
    game.shows("status", re.compile(r"^Stopped\. .*memory limit.*may still be a solution"))


def test_a_search_shows_progress_and_ends_on_cancel_or_when_the_page_goes(visit, site, monkeypatch):
    monkeypatch.setattr(answers, "_SECONDS_TO_IMPROVE", 60)
    game = visit(device=DESKTOP, text=ENDLESS)
    game.page.select_option("#metric", "moves")
    game.press("Solve")
    game.shows("progress-text", "of at most 60")
    assert game.page.get_by_role("progressbar").evaluate("bar => bar.value") > 0
    game.press("Cancel")
    game.shows("status", "Stopped. You cancelled")
    eventually(lambda: site.running == 0, seconds=10)
    game.press("Solve")
    game.shows("progress-text", "of at most 60")
    assert site.running == 1
    game.page.close()
    eventually(lambda: site.running == 0, seconds=10)


def test_progress_and_the_solution_survive_a_reload(game):
    game.drag((4, 0), (4, 2))
    game.refresh()
    game.stands("I", 4, 2)
    game.counts(1, 2)
    game.solve()
    game.press("Next")
    where = game.page.inner_text("#where")
    game.refresh()
    game.shows("where", where)
    game.press("Reload")
    game.counts(0, 0)
    game.refresh()
    game.stands("I", 4, 0)


@pytest.mark.parametrize("saved", list(map(json.loads, SAVED_GAMES)))
def test_a_game_saved_by_the_first_release_opens_at_its_old_address(visit, site, saved):
    game = visit(text="A.\n\n.A")
    game.page.evaluate(
        """({ key, steps, cursor }) => new Promise((resolve) => {
            indexedDB.open("slide-progress-1").onsuccess = ({ target: { result } }) => {
                const bytes = Uint8Array.from(key.match(/../g), (pair) => parseInt(pair, 16));
                steps.pieces = Uint16Array.from(steps.pieces);
                steps.codes = Uint8Array.from(steps.codes);
                const transaction = result.transaction(["steps", "cursors"], "readwrite");
                transaction.objectStore("steps").put(steps, bytes.buffer);
                transaction.objectStore("cursors").put(cursor, bytes.buffer);
                transaction.oncomplete = () => resolve();
            };
        })""",
        saved,
    )
    game.page.goto(site.address + saved["address"])
    game.shows("where", saved["where"])
    pieces = game.page.locator("#stage .piece")
    assert pieces.evaluate_all("all => all.map((piece) => piece.ariaLabel)") == saved["pieces"]
    assert game.page.url == site.address + saved["address"]


def test_no_pull_takes_a_piece_through_another(game):
    puzzle = slide.parse("AA..B..\nA.#.B..\n..C...D\n.##..DD\n...EE..\n\nC......" + "\n......." * 4)
    places, faults = game.page.evaluate(
        """async (puzzle) => {
            const names = ["position", "pull", "route", "grid"];
            const parts = await Promise.all(names.map((name) => import(`./js/model/${name}.js`)));
            const { Position, pull, route, pointOf, placeOf } = Object.assign({}, ...parts);
            const position = new Position(JSON.parse(puzzle));
            let seed = 1;
            const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
            const [slides, faults] = [[], []];
            for (let drag = 0; drag < 500; drag++) {
                const piece = drag % position.places.length;
                let at = pointOf(position.puzzle, position.places[piece]);
                for (let tug = 0; tug < 4; tug++) {
                    const target = { row: 7 * random() - 1, col: 9 * random() - 1 };
                    at = pull(position, piece, at, target);
                    for (const row of [Math.floor(at.row), Math.ceil(at.row)]) {
                        for (const col of [Math.floor(at.col), Math.ceil(at.col)]) {
                            if (!position.fits(piece, { row, col })) faults.push(at);
                        }
                    }
                }
                const cell = { row: Math.round(at.row), col: Math.round(at.col) };
                const end = placeOf(position.puzzle, cell);
                const path = route(position, piece, end);
                path.slice(1).forEach((place, index) => slides.push([path[index], place]));
                position.places[piece] = end;
                position.changed();
            }
            return [slides, faults];
        }""",
        json.dumps(wire.to_page(puzzle)),
    )
    assert faults == []
    verdict = slide.check(puzzle, [(*divmod(start, 7), *divmod(end, 7)) for start, end in places])
    assert verdict.index is None
    assert verdict.length.steps > 300
