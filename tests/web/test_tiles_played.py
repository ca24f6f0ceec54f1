"""Numbered tiles on the page."""

from playwright.sync_api import expect
from visitor import ANIMATED, PHONE

import slide
from slide.web import answers, layouts


def click(game, row, col):
    game.page.mouse.click(*game.locator()(row, col))


def test_a_click_slides_a_tile_and_those_between_it_and_the_blank(visit):
    game = visit(text="1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12")
    expect(game.page.locator("#stage .piece text")).to_have_count(15)
    click(game, 0, 0)  # Not in line with the blank.
    click(game, 2, 2)
    game.counts(0, 0)
    click(game, 2, 3)
    game.stands("11", 2, 2)
    click(game, 2, 0)
    game.stands("9", 2, 1)
    game.stands("11", 2, 3)
    game.counts(3, 4)  # 11 went there and back in one move.
    game.refresh()
    game.press("Undo")  # The whole run.
    game.counts(1, 1)
    game.shows("announcer", "Tile 11 and 2 others left 1.")
    game.press("Redo")
    game.counts(3, 4)
    click(game, 2, 3)
    click(game, 3, 3)
    game.shows("win-detail", "It can be done in 2 moves.")


def test_a_finger_taps_and_pushes(visit):
    game = visit(device=PHONE | ANIMATED, text="0 1 2/4 5 3/7 8 6")
    locate = game.locator()
    game.touch("touchStart", locate(0, 2))
    game.touch("touchMove", locate(0, 1.5))
    pushed = game.piece("1")
    expect(pushed).to_have_attribute("style", "transform: translate(0.5px, 0px);")
    game.touch("touchMove", locate(0, 2))  # Back where it began: no click.
    game.touch("touchEnd")
    expect(pushed).to_have_attribute("style", "transform: translate(1px, 0px);")
    game.counts(0, 0)
    game.drag((0, 2), (0, 1.6), locate=locate)
    game.counts(2, 2)
    game.page.touchscreen.tap(*locate(2, 2))
    game.shows("win-heading", "Perfect!")


def test_an_arrow_slides_the_tile_that_can_go_that_way(visit):
    game = visit(text="1 2 3/4 5 6/0 7 8")
    keys = game.page.keyboard
    for key in "ArrowUp", "ArrowRight", "ArrowDown":
        keys.press(key)
    game.stands("4", 2, 0)
    game.page.focus("#text")
    keys.press("ArrowLeft")
    game.counts(1, 1)
    game.piece("5").focus()
    keys.press("Shift+ArrowRight")
    keys.press("Enter")
    game.stands("6", 1, 1)
    keys.press("ArrowUp")
    game.stands("8", 1, 2)
    game.counts(4, 4)


def test_among_several_blanks_a_click_goes_to_the_nearest(visit):
    game = visit(text="0 1 2/3 0 4/5 6 7")
    click(game, 0, 1)  # Two are as near.
    game.counts(0, 0)
    click(game, 0, 2)
    game.stands("2", 0, 1)
    game.drag((1, 0), (1, 1))
    game.stands("3", 1, 1)
    game.piece("4").focus()
    game.page.keyboard.press("ArrowUp")
    game.stands("4", 0, 2)
    game.counts(4, 4)


def test_a_push_keeps_the_solution_that_it_follows(visit):
    game = visit(text="0 1 2/4 5 3/7 8 6")
    game.solve()
    click(game, 0, 2)
    game.shows("where", "Move 2 of 4")
    click(game, 0, 0)
    game.shows("where", "Solution")


def test_a_solution_too_long_for_the_page_comes_in_parts(visit, monkeypatch):
    monkeypatch.setattr(answers, "MAX_SLIDES_SENT", 3)
    game = visit(text="0 1 2/4 5 3/7 8 6")
    game.solve()
    game.shows("status", "A solution in 4 moves. The page holds the first 3.")
    for left in "4 moves left", "3 moves left", "2 moves left", "1 move away":
        game.press("Hint")
        game.shows("status", left)
        game.press("Make this move")
    game.shows("in-place", "8 of 8")


def test_a_large_board_is_clicked_and_numbered(visit):
    rows = [range(first, first + 20) for first in (0, 20)]
    game = visit(text="\n".join(" ".join(map(str, row)) for row in rows))
    game.page.evaluate(
        """() => {
            const { prototype } = CanvasRenderingContext2D;
            const { fillText } = prototype;
            window.written = new Set();
            prototype.fillText = function (...given) {
                written.add(given[0]);
                fillText.apply(this, given);
            };
        }"""
    )
    box = game.page.locator("#stage canvas").bounding_box()
    cell = box["width"] / 21
    game.page.mouse.click(box["x"] + 11 * cell, box["y"] + (box["height"] - cell) / 2)
    game.counts(10, 10)
    game.page.wait_for_function("() => written.size === 39")


def test_a_solution_that_is_not_proved_shortest_comes_with_its_bound(game):
    text = " ".join(map(str, [*range(2, 36), 1, 0]))
    result = slide.search(slide.parse(text))
    game.reload(text)
    game.shows("title", "Your puzzle")  # Loading sets the metric anew.
    game.solve("any")
    game.shows(
        "status", f"Not proved shortest. No solution has fewer than {result.lower_bound} moves."
    )


def test_the_bundled_tiles_are_hinted_solved_or_refused(visit, monkeypatch):
    monkeypatch.setattr(answers, "_SECONDS_FOR_EXACT", 60)
    game = visit(library="fifteen")
    game.shows("best-steps", "best 50")
    expect(game.page.locator("#notes")).to_be_empty()
    game.press("Hint")
    game.shows("status", "The goal is 50 moves away.")
    game.press("Make this move")
    game.solve()
    game.shows("status", "A solution in 49 moves. 49 steps. No solution has fewer moves.")
    game.press("Library")
    game.page.get_by_role("button", name="Loyd's 14-15 Puzzle no solution").click()
    game.shows("best-moves", "no solution")
    game.press("Hint")
    game.shows("status", "swap")


def test_tiles_reach_the_text_area_as_a_grid_of_numbers():
    puzzle = slide.parse("1 2 3/0 4 5", tile_order="blank-first")
    assert layouts.opening(puzzle)["text"] == "1 2 3\n0 4 5\n\n0 1 2\n3 4 5\n"


def test_tiles_keep_the_order_of_kinds_by_which_saved_games_are_found(site):
    kinds = site.ask("bundled", name="fifteen")["puzzle"]["kinds"]
    assert [kind["label"] for kind in kinds] == sorted(map(str, range(1, 16)))


def test_generate_shuffles_tiles(game):
    game.press("Generate")
    form = game.page.locator("#generator")
    form.get_by_role("radio", name="Any size").check()
    form.get_by_label("Pieces").select_option("Numbered tiles")
    expect(form.get_by_label("Open cells")).to_be_disabled()
    form.get_by_label("Seed").fill("7")
    form.get_by_label("Seed").press("Enter")
    game.holds(slide.to_text(slide.generate_tiles(5, 4, seed=7), "tiles"))
