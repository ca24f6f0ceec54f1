import pytest
from playwright.sync_api import expect

import slide

TILES = "1 2 3\n4 5 6\n0 7 8"


def check(visitor, text):
    if not visitor.page.locator("#check-dialog").is_visible():
        visitor.page.click("#check")
    visitor.page.fill("#written", text)
    visitor.press("Check")


def test_a_pasted_solution_is_checked_and_played(visit):
    game = visit(text=TILES)
    check(game, "RR")
    game.shows(
        "verdict", "It reaches the goal.2 moves, 2 steps. Took the directions as the blank's"
    )
    game.page.select_option("[name=directions]", "tile")
    game.press("Check")
    game.shows("verdict", "Move 1 (R) on line 1 is illegal: no tile can go right")
    expect(game.page.locator("#watch")).to_be_hidden()
    check(game, "7 8")
    game.page.click("#watch")
    game.counts(2, 2)
    game.shows("win-heading", "Solved")


def test_a_wrong_answer_shows_where_it_ends_and_is_no_solution(game):
    check(game, "1. G down 1, right 1\n2. A down 1")
    game.shows("verdict", "Move 2 (A down 1) on line 2 is illegal: A runs into E")
    game.page.click("#watch")
    game.stands("G", 4, 2)
    game.counts(1, 2)
    expect(game.page.locator("#scrubber")).to_be_disabled()
    game.press("Undo")
    game.stands("G", 3, 1)


def test_a_claim_is_tested_and_a_mistake_stays_text(game):
    check(game, "null")
    game.shows("verdict", "There is a solution.One takes 81 moves")
    check(game, "G down\n<img src=x>")
    game.shows("verdict", "Line 2: '<img src=x>' is no move")
    assert game.page.locator("#verdict img").count() == 0


@pytest.mark.parametrize("notation", ["words", "from-to", "boards"])
def test_the_server_reads_what_slide_writes(site, notation):
    puzzle = slide.load("klotski")
    solution = slide.format_solution(puzzle, slide.solve(puzzle), notation)
    answer = site.ask("check", text=str(puzzle), solution=solution)
    assert (answer["valid"], answer["length"]["moves"]) == (True, 81)


@pytest.mark.parametrize(("name", "is_beside"), [("klotski", True), ("random-32", False)])
def test_only_a_large_board_puts_a_sliders_label_below_it(visit, name, is_beside):
    page = visit(library=name).page
    slider, label = (page.locator(it).bounding_box() for it in ("#scrubber", "#where"))
    assert (label["y"] < slider["y"] + slider["height"] / 2) == is_beside
