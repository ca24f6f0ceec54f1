"""Solve and Hint where a shortest solution is out of reach, and the plans that hints follow."""

import math
import random
import re

import pytest
from playwright.sync_api import expect
from serving import ENDLESS

import rules
import slide
from slide.solving.solver import result_of
from slide.web import answers, hints
from strategies import klotski_like, rearranged, roomy


@pytest.fixture
def hasty(monkeypatch):
    """The server takes the first solution that it finds."""
    monkeypatch.setattr(answers, "_SECONDS_FOR_EXACT", 0)
    monkeypatch.setattr(answers, "_SECONDS_TO_IMPROVE", 0)


@pytest.fixture
def searches(regular):
    """The requests for a solution or a hint."""
    found = []

    def hear(request):
        if request.url.endswith(("api/solve", "api/hint")):
            found.append(request)

    regular.page.on("request", hear)
    yield found
    regular.page.remove_listener("request", hear)


def hint(game):
    """Asks for a hint, and gives the moves that it says are left."""
    game.press("Hint")
    game.shows("status", "Make this move")
    return int(re.search(r"(\d+) moves? (left|away)", game.page.inner_text("#status"))[1])


@pytest.mark.usefixtures("hasty")
def test_solve_gives_a_solution_with_its_bound_and_offers_to_go_on(visit):
    game = visit(text=ENDLESS)
    game.solve()
    game.shows("status", re.compile(r"Not proved shortest\. No solution has fewer than \d+ moves"))
    said = game.page.inner_text("#status")
    game.press("Search longer")
    game.shows("progress-text", re.compile(r"^best \d+, at least \d+"))
    game.press("Cancel")
    expect(game.page.locator("#status")).to_have_text(said)


def test_the_best_solution_so_far_can_be_taken(visit, site_with, monkeypatch):
    monkeypatch.setattr(answers, "_SECONDS_FOR_EXACT", 0)
    monkeypatch.setattr(answers, "_SECONDS_TO_IMPROVE", math.inf)
    game = visit(at=site_with(time_limit=math.inf), text=ENDLESS)
    game.press("Solve")
    game.shows("progress-text", "best")
    shown = int(re.search(r"best (\d+)", game.page.inner_text("#progress-text"))[1])
    game.press("Take it")
    game.shows("status", "A solution in")
    assert int(re.search(r"\d+", game.page.inner_text("#status"))[0]) <= shown


@pytest.mark.usefixtures("hasty")
def test_hints_search_again_only_for_a_player_who_leaves_the_plan(visit, searches):
    game = visit(text=ENDLESS)
    first = hint(game)
    game.shows("status", "Not proved shortest. No solution has fewer than")
    hinted = game.page.inner_text("#status").split()[1]
    for made in 1, 2:
        game.press("Make this move")
        assert hint(game) == first - made
    game.press("Reset")
    assert (hint(game), len(searches)) == (first, 1)

    game.piece("X" if hinted == "T" else "T").click()
    game.counts(1, 1)
    hint(game)
    assert len(searches) == 2
    game.press("Undo")
    assert hint(game) <= first
    game.shows("status", "Not proved shortest. No solution has fewer than")
    assert len(searches) == 2


def test_a_shortest_plan_is_followed_to_the_goal_with_one_search(visit, searches, monkeypatch):
    monkeypatch.setattr(hints, "_MEMORY_TO_EXPLORE", 1)
    monkeypatch.setattr(answers, "_SECONDS_FOR_EXACT", 60)
    text = "AAb\nc..\n\n...\n.AA"
    game = visit(text=text)
    for left in range(slide.search(slide.parse(text), optimal="moves").length.moves, 0, -1):
        assert hint(game) == left
        game.shows("status", "away")
        game.press("Make this move")
    game.shows("win", "Can you match that by hand?")
    assert len(searches) == 1


def test_any_solution_is_the_default_only_on_a_large_board(visit):
    expect(visit(text=ENDLESS).page.locator("#metric")).to_have_value("moves")
    game = visit(library="random-12")
    expect(game.page.locator("#metric")).to_have_value("any")
    game.solve()
    game.press("Look for a shorter one")
    expect(game.page.locator("#metric")).to_have_value("moves")


def test_a_further_search_never_makes_the_solution_longer(visit, monkeypatch):
    puzzle = slide.load("random-12")
    short = result_of(puzzle._engine().search(best="moves", share=20_000_000), puzzle)
    long = slide.search(puzzle)
    assert short.length.moves < long.length.moves
    monkeypatch.setattr(answers, "solution", lambda *_: answers.described(short))
    monkeypatch.setattr(answers, "best_solution", lambda *_: answers.described(long))
    game = visit(library="random-12")
    game.solve()
    game.press("Look for a shorter one")
    game.shows("status", "Search longer")
    game.shows("status", f"A solution in {short.length.moves:,} moves.")
    game.shows("status", f"{short.length.steps:,} steps.")


def steps_of(solution):
    for row, col, to_row, to_col in solution:
        down, across = (to_row > row) - (to_row < row), (to_col > col) - (to_col < col)
        while (row, col) != (to_row, to_col):
            yield row, col, (row := row + down), (col := col + across)


@pytest.mark.parametrize("metric", ["moves", "straight", "steps"])
def test_the_rest_of_a_plan_is_legal_and_claims_only_what_is_true(game, metric):
    rng = random.Random(metric)
    for puzzle in klotski_like(rng), roomy(rng), roomy(rng):
        found = slide.search(puzzle, optimal=metric)
        boards = [puzzle.start]
        for step in [*steps_of(found.solution)][:-1]:
            boards.append(boards[-1].apply(step))
        on_the_plan = set(boards)
        boards += (rearranged(puzzle.start, it) for it in rules.reachable(puzzle.start, 10))
        rests = game.page.evaluate(
            """async ([positions, { slides, ...plan }]) => {
                const { Plans } = await import("./js/model/plans.js");
                const { Position } = await import("./js/model/position.js");
                const plans = new Plans();
                const whole = { ...plan, slides: Uint8Array.from(slides) };
                plans.add(new Position(positions[0]), plan.optimal, whole);
                return positions
                    .map((it) => plans.from(new Position(it), plan.optimal))
                    .map((rest) => rest && { ...rest, slides: [...rest.slides] });
            }""",
            [
                [on_the_page(puzzle, board) for board in boards],
                {"slides": [*found._slides], "length": found.length._asdict(), "optimal": metric},
            ],
        )
        for board, rest in zip(boards, rests, strict=True):
            assert (rest is not None) == (board in on_the_plan)
            if rest is not None:
                now = slide.Puzzle(board, puzzle.goal)
                verdict = slide.check(now, bytes(rest["slides"]))
                assert (verdict.valid, verdict.length._asdict()) == (True, rest["length"])
                least, length = rest["least"][metric], rest["length"][metric]
                fewest = getattr(slide.search(now, optimal=metric).length, metric)
                assert length - 1 <= least <= fewest
                assert rest["optimal"] == (metric if least == length else None)


def on_the_page(puzzle, board):
    """As much of a board as a plan looks at."""
    kinds = [*map(puzzle.start._kind_of, puzzle.start.pieces)]
    pieces = [
        {"kind": kinds.index(board._kind_of(it)), "row": it.row, "col": it.col}
        for it in board.pieces
    ]
    return {"height": board.height, "width": board.width, "kinds": [], "pieces": pieces}
