"""Exported games, opened from disk in a real browser with the network off."""

import json
import re
from itertools import count

import pytest
from hypothesis import given, settings
from playwright.sync_api import expect
from visitor import PHONE, Visitor

import slide
from slide.model.moves import METRICS
from slide.web.export import game as exporting
from slide.web.export import study
from strategies import UNPROVABLE, ruled_puzzles

FIRST = slide.parse(
    '{"name": "First", "start": ["AB..", "C.#."], "goal": ["....", "...A"], "distinct": "A"}'
)
SECOND = slide.parse('{"name": "Second", "start": ["A..."], "goal": ["...A"]}')
TILES = slide.parse("1 2 3 4\n5 6 7 8\n9 0 10 11\n13 14 15 12")
REFUSE_STORAGE = """
for (const name of ["localStorage", "indexedDB"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}
"""
# Wanders from each level's start, and asks for solutions on the way. With `follows`, it goes on to
# the goal a hint at a time, and strays once more after the first.
WANDER = """async ([metrics, follows]) => {
    const names = ["export/backend", "model/game", "model/grid", "model/track", "bytes"];
    const parts = await Promise.all(names.map((name) => import(`js/${name}.js`)));
    const { Guide, Game, Track, DIRECTIONS, placeOf, pointOf, inflate } =
        Object.assign({}, ...parts);
    const { levels } = await new Response(inflate(document.getElementById("game").text)).json();
    let seed = 1;
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    const found = [];
    for (const [number, level] of levels.entries()) {
        const [{ puzzle }, guide, game] = [level, new Guide(level), new Game()];
        game.load(puzzle);
        const { position, track } = game;
        const point = (place) => Object.values(pointOf(puzzle, place));
        const made = () => [...track.stepsBack()].reverse()
            .flatMap(([to, from]) => [...point(from), ...point(to)]);
        const ask = (metric) =>
            guide.solution([...position.places].map(point), metric, () => track.stepsBack());
        function stray() {
            for (let tries = 0; tries < 80 && puzzle.pieces.length; tries++) {
                const piece = random(puzzle.pieces.length);
                const from = position.places[piece];
                const to = position.step(piece, pointOf(puzzle, from), DIRECTIONS[random(4)]);
                if (to) game.play(piece, [from, placeOf(puzzle, to)], "key");
            }
        }
        for (const metric of metrics) {
            stray();
            const { status, slides = [], length, optimal } = await ask(metric);
            const answer = { status, slides: [...slides], length, optimal };
            found.push({ number, metric, made: made(), ...answer });
            for (let hints = 0; follows && status === "solved" && !position.isSolved; hints++) {
                if (hints > 300) throw new Error(`the hints of level ${number} lead in circles`);
                const ahead = Track.ahead(position, (await ask(metric)).slides);
                const { piece, path } = ahead.runTo(ahead.boundary("moves", 1));
                game.play(piece, path, "button");
                if (hints === 1) stray();
            }
        }
    }
    return JSON.stringify(found);
}"""


@pytest.fixture(scope="module")
def offline(browser):
    return Visitor(browser, {"offline": True})


@pytest.fixture
def play(offline, tmp_path):
    """Exports a puzzle or a pack, and opens the file. It must ask for nothing but itself."""
    numbers, requests = count(), []

    def play(subject, visitor=offline, **options):
        path = tmp_path / f"{next(numbers)}.html"
        slide.export(subject, path, **{"title": tmp_path.name} | options)
        visitor.open_file(path)
        return visitor

    def hear(request):
        requests.append(request.url)

    offline.faults.clear()
    offline.page.on("request", hear)
    yield play
    offline.page.remove_listener("request", hear)
    assert offline.faults == []
    assert [url for url in requests if not re.match(r"data:|blob:|file:.*/\d\.html", url)] == []


@pytest.fixture(scope="module")
def drawn():
    """Puzzles with every rule."""
    puzzles = []

    @settings(max_examples=settings().max_examples // 2)
    @given(ruled_puzzles())
    def keep(puzzle):
        puzzles.append(puzzle)

    keep()
    return puzzles


def test_hints_lead_from_off_the_shortest_path_to_a_win_and_the_next_level(play):
    game = play([FIRST, SECOND])
    game.shows("level-place", "Level 1 of 2")
    game.shows("best-moves", "best 2")
    expect(game.page.locator("#text, #library, #edit, #check")).to_have_count(0)
    game.drag((0, 1), (0, 3), (1, 3))
    game.drag((0, 0), (0, 3))
    away = slide.explore(FIRST).distance(
        FIRST.start.apply([(0, 1, 0, 3), (0, 3, 1, 3), (0, 0, 0, 3)])
    )
    assert away > 2
    said = game.follow_hints()
    assert [int(re.fullmatch(r"The goal is (\d+) moves? away\.", it)[1]) for it in said] == [
        *range(away, 0, -1)
    ]
    moves = game.page.inner_text("#moves")
    game.press("Next level")
    game.shows("title", "Second")
    game.drag((0, 0), (0, 1))
    game.page.goto(game.page.url.partition("#")[0])
    game.shows("level-place", "Level 2 of 2")
    game.counts(1, 1)
    game.press("Undo")
    game.page.keyboard.press("l")
    game.shows("levels", f"Your best: {moves}")
    expect(game.page.locator("#levels svg.board")).to_have_count(2)


def test_the_classic_layout_has_hints_off_the_path_and_plays_its_solution(play):
    classic = slide.load("klotski")
    game = play(classic)
    expect(game.page.locator("#level-bar")).to_be_hidden()
    game.drag((3, 1), (4, 1))
    game.drag((3, 2), (4, 2))
    game.page.select_option("#metric", "steps")
    game.press("Hint")
    now = classic.start.apply([(3, 1, 4, 1), (3, 2, 4, 2)])
    game.shows(
        "status", f"The goal is {slide.explore(classic, metric='steps').distance(now)} steps"
    )
    game.press("Reset")
    game.solve("moves")
    game.shows("status", "81 moves. 118 steps. No solution has fewer moves.")
    game.page.fill("#scrubber", "116")
    game.press("Start")
    game.shows("win", "Solved")


def test_without_a_table_hints_lead_back_and_claim_no_distance(play):
    game = play(TILES)
    for key in "Down", "Right", "Down":
        game.page.keyboard.press(f"Arrow{key}")
    assert game.follow_hints() == [
        "This leads back to the stored solution, 3 moves away.",
        "This leads back to the stored solution, 2 moves away.",
        "This leads back to the stored solution, 1 move away.",
        "The goal is 3 moves away.",
        "The goal is 2 moves away.",
        "The goal is 1 move away.",
    ]


def test_what_is_not_proved_or_not_there_is_said(play, monkeypatch):
    monkeypatch.setattr(exporting, "_MOST_WORK", 0)
    monkeypatch.setattr(exporting, "_LEAST_WORK", 0)
    game = play([UNPROVABLE, slide.parse("A#.\n\n..A"), slide.parse("A.\n\nA."), SECOND])
    game.shows("best-moves", "best known")
    game.press("Hint")
    game.shows("status", re.compile(r"This solution has \d+ moves left\. Not proved shortest"))
    game.solve()
    expect(game.page.locator("#status button")).to_have_count(0)
    game.press("Skip to the next level")
    game.shows("best-moves", "no solution")
    game.press("Hint")
    game.shows("status", re.compile(r"^No solution\. "))
    game.press("Skip to the next level")
    game.shows("win", "starts at its goal")
    game.press("Next level")
    game.shows("title", "Second")


@pytest.mark.parametrize("has_tables", [True, False], ids=["tables", "way back"])
def test_solutions_from_any_position_agree_with_the_engine(play, monkeypatch, drawn, has_tables):
    if not has_tables:
        monkeypatch.setattr(study, "MOST_POSITIONS", 0)
    puzzles = [*drawn, slide.load("rush-hour-levels#20")]
    metrics = METRICS if has_tables else ["moves", "moves"]
    found = json.loads(play(puzzles).page.evaluate(WANDER, [metrics, True]))
    assert len(found) == len(puzzles) * len(metrics)
    for answer in found:
        puzzle, metric = puzzles[answer["number"]], answer["metric"]
        made, slides = bytes(answer["made"]), bytes(answer["slides"])
        now = puzzle.start.apply([made[at : at + 4] for at in range(0, len(made), 4)])
        rest = slide.Puzzle(now, puzzle.goals, partial=puzzle.partial)
        shortest = slide.search(rest, optimal=metric)
        assert answer["status"] == shortest.status, puzzle
        if shortest.status == "solved":
            verdict = slide.check(rest, slides)
            assert (verdict.valid, verdict.length._asdict()) == (True, answer["length"]), puzzle
            assert answer["optimal"] or not has_tables, puzzle
            if answer["optimal"]:
                assert answer["length"][metric] == getattr(shortest.length, metric), puzzle
    assert sum(len(answer["slides"]) > 8 for answer in found) > len(found) // 10


def test_a_table_that_disagrees_with_the_engines_count_is_not_trusted(play, monkeypatch):
    monkeypatch.setattr(study, "_size_of_table", lambda *_: {"states": 5, "steps": 9})
    game = play(FIRST)
    game.drag((0, 1), (0, 3), (1, 3))
    assert "leads back" in game.follow_hints()[0]


def test_names_stay_text(play):
    names = [
        "</script><script>alert(1)</script>",
        "<!-- <img src=x>",
        "a\u2028b &amp;",
        "\u202e\u05e9\u05dc",
    ]
    title = "</title></head></body>" + " ".join(names) + "\\1 \ud800"
    start, goal = [[names[0], 0]], [[0, names[0]]]
    puzzles = [slide.parse(json.dumps({"name": it, "start": start, "goal": goal})) for it in names]
    game = play(puzzles, title=title)
    game.page.keyboard.press("l")
    assert game.page.locator("#levels strong").all_text_contents() == names
    assert game.page.text_content("#levels-heading").startswith(title[:-1])
    assert game.page.text_content("#title") == names[0]
    assert (game.page.locator("img").count(), game.page.locator("script").count()) == (1, 3)


def test_the_file_forbids_requests(play, site):
    game = play(SECOND)
    directive = game.page.evaluate(
        """(address) => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (it) => resolve(it.effectiveDirective));
            fetch(address).catch(() => {});
        })""",
        site.address,
    )
    assert directive == "connect-src"
    game.page.wait_for_timeout(0)
    game.faults.clear()


def test_two_games_keep_their_progress_apart(play):
    game = play([SECOND, FIRST])
    game.drag((0, 0), (0, 3))
    game.press("Next level")
    game.shows("title", "First")
    play([SECOND, TILES]).shows("level-place", "Level 1 of 2")
    game.counts(0, 0)
    expect(game.page.locator("#level-medal .medal")).to_have_count(0)
    play([SECOND, FIRST]).shows("level-place", "Level 2 of 2")


def test_a_phone_that_refuses_storage_still_plays(play, browser):
    phone = Visitor(browser, PHONE | {"offline": True})
    phone.page.add_init_script(REFUSE_STORAGE)
    play([SECOND, FIRST], phone)
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
    phone.drag((0, 0), (0, 3))
    phone.press("Next level")
    phone.shows("title", "First")
    phone.page.go_back()
    phone.shows("level-best", "Your best: 1 move")
    for width, height in (320, 568), (740, 360):
        phone.page.set_viewport_size({"width": width, "height": height})
        play([slide.load("klotski-levels#1"), FIRST], phone)
        phone.page.keyboard.press("h")
        for part in phone.page.get_by_text("Make this move"), phone.page.locator("header"):
            expect(part).to_be_in_viewport(ratio=1)
    phone.page.context.close()
    assert phone.faults == []
