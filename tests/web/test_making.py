"""Making and choosing puzzles, and large boards, in a real browser."""

import json
import random
import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect
from serving import serving
from visitor import CLASSIC, PHONE

import slide
from slide.web import layouts, wire


def test_reload_takes_every_format_and_loose_layouts(game):
    for text, pieces in [
        ("2442\n2442\n2332\n2002\n1001", 8),
        ("baac\nbaac\ndEEf\ndghf\ni  j", 10),
        ("baacbaacdEEfdg#fi##j", 9),
        ("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", 12),
        ("2 3\n0 0 1 1\n1 0 1 2\ngoal\n0 2 1 1", 2),
        ("AA.\nA#B\n.CB\n\n...\n...\nC..", 3),
        (json.dumps({"start": ["A.A."], "goal": [".A.A"]}), 1),
    ]:
        game.reload(text)
        expect(game.page.locator("#stage .piece")).to_have_count(pieces)
        game.holds(text)


def test_a_mistake_is_pointed_at_and_nothing_is_lost(game, visit):
    faulty = "\n".join([*CLASSIC[:4], "I..B"])
    game.drag((4, 0), (4, 1))
    game.reload(faulty)
    game.shows("mistake", "Line 5: B marks two separate patches")
    game.holds(faulty)
    selected = "area => area.value.slice(area.selectionStart, area.selectionEnd)"
    assert game.page.locator("#text").evaluate(selected) == "I..B"
    game.counts(1, 1)

    linked = visit(text=faulty)
    linked.shows("mistake", "Line 5")
    linked.holds(faulty)
    linked.page.evaluate("location.hash = 'packed=cut'")
    linked.shows("mistake", "damaged")


def test_a_late_answer_keeps_what_was_typed_meanwhile(visit):
    game = visit(text="A.\n\n.A")
    pieces, typed = game.page.locator("#stage .piece"), "ABCD.\n\n....A"
    with game.waiting_for_the_server():
        game.reload("AB.\n\n..A")
        game.page.fill("#text", typed)
    expect(pieces).to_have_count(2)
    game.holds(typed)

    with game.waiting_for_the_server():
        game.reload("A.A\n\n..A")
        game.page.fill("#text", typed)
    game.shows("mistake", "two separate patches")
    game.holds(typed)

    game.press("Edit")
    expect(game.page.locator("#tools")).to_be_visible()
    with game.waiting_for_the_server():
        game.drag((0, 2))
        game.page.fill("#text", typed + "\n")
    expect(pieces).to_have_count(4)
    game.holds(typed + "\n")


def test_markup_in_names_and_letters_stays_text(game):
    name = "<img src=x onerror=alert(1)><b>&amp;"
    game.reload(
        json.dumps(
            {"name": name, "start": ["<>&", "\"'."], "goal": ["...", "..<"], "distinct": "<"}
        )
    )
    expect(game.page.locator("#title")).to_have_text(name)
    assert game.page.title().startswith(name)
    assert game.page.locator("#stage text").all_text_contents() == list("<>&\"'")
    game.stands("<", 0, 0)
    game.press("Hint")
    game.shows("status", re.compile("(Chick|Piece) [<>&\"'] "))
    game.reload("3 3\n0 0 1 1\n0 1 1 <img>\n")
    game.shows("mistake", "<img>")
    assert game.page.locator("img").count() == 1  # The logo.


def test_the_editor_and_the_text_keep_in_step(game):
    def use(tool, *cells):
        game.page.get_by_role("radio", name=tool).check()
        game.drag(*cells)

    def drawn(start, goal="..../..../...."):
        game.holds(f"{start}//{goal}/".replace("/", "\n"))

    game.press("Edit")
    game.press("Clear")
    game.page.fill("#rows", "3")
    game.page.press("#rows", "Enter")
    drawn("..../..../....")
    use("Draw", (0, 0), (0, 1))
    use("Draw", (2, 3))
    drawn("AA../..../...B")
    use("Draw", (0, 0), (1, 0))
    use("Wall", (2, 0), (2, 1))
    drawn("AA../A.../##.B", "..../..../##..")
    use("Move", (2, 3), (1, 3))
    use("Move", (1, 3), (0, 0))  # It does not fit there.
    use("Move", (2, 1), (2, 3))
    use("Erase", (2, 0))
    drawn("AA../A..B/...#", "..../..../...#")
    game.press("Play it")
    game.shows("tool-help", "needs a goal")
    use("Goal", (1, 3), (2, 1))
    drawn("AA../A..B/...#", "..../..../.B.#")
    use("Erase", (1, 3))
    drawn("AA../A.../...#", "..../..../...#")
    game.press("Undo edit")
    drawn("AA../A..B/...#", "..../..../.B.#")

    game.page.fill("#text", "AA.C\nA..B\n...#\n\n....\n....\n.B..")
    expect(game.page.locator("#stage .piece")).to_have_count(3)
    game.page.check("#apart")
    game.holds(re.compile('"distinct": "B"'))
    game.press("Play it")
    game.shows("best-steps", "best 3")
    game.drag((1, 3), (1, 1), (2, 1))
    game.shows("win", "Perfect!")


def test_a_stroke_in_hand_outlives_the_answer_to_the_one_before(visit):
    game = visit(text="A....\n\n....A")
    game.press("Edit")
    expect(game.page.locator("#tools")).to_be_visible()
    with game.waiting_for_the_server():
        game.drag((0, 1))
        game.drag((0, 2), (0, 3), release=False)
    game.holds("AB...\n\n....A\n")
    game.page.mouse.up()
    game.holds("ABCC.\n\n....A\n")


def test_a_piece_that_the_editor_draws_or_reshapes_gets_its_own_axis(visit):
    game = visit(text="A...\n....\n....\n\n...A\n....\n....")
    game.press("Edit")
    game.page.check("#locked")
    game.holds(re.compile('"axis_locked": true'))
    for cells, row in ([(1, 0), (2, 0)], "B..."), ([(1, 1)], "BC.."), ([(1, 1), (1, 2)], "BCC."):
        game.drag(*cells)
        game.holds(re.compile(re.escape(row)))
    game.press("Play it")
    game.stands("C", 1, 1)
    game.drag((1, 1), (2, 2))
    game.stands("C", 1, 2)
    game.drag((1, 0), (1, 1))
    game.drag((0, 0), (0, 1))
    game.drag((1, 0), (0, 0))
    game.stands("B", 0, 0)


def test_the_editor_works_from_the_keyboard(visit):
    game = visit(text="A..\n...\n\n...\n..A")

    def keys(*names):
        for name in names:
            game.page.keyboard.press(name)

    def tool(*arrows):
        keys("Tab", *arrows, "Shift+Tab")

    game.page.press("#edit", "Enter")
    expect(game.page.locator("#tools")).to_be_visible()
    keys("Tab", "Tab", "ArrowUp", "ArrowRight")
    expect(game.page.locator("#stage .cursor")).to_have_count(1)
    game.shows("announcer", "row 0, column 1: empty")
    keys("Space", "ArrowDown", "Escape", "ArrowUp", "Space", "ArrowRight", "ArrowRight", "Enter")
    game.holds("ABB\n...\n\n...\n..A\n")
    tool("ArrowRight")
    keys("Space", "ArrowDown", "Space")
    game.holds("A..\n.BB\n\n...\n..A\n")
    keys("Control+z")
    game.holds("ABB\n...\n\n...\n..A\n")
    expect(game.page.locator("#stage .cursor")).to_have_count(1)


def test_the_editors_cursor_zooms_in_on_a_large_board(visit):
    game = visit(text="99 99\n0 0 1 1\ngoal\n9 9 1 1")
    game.press("Edit")
    expect(game.page.locator("#tools")).to_be_visible()
    game.page.press("#stage", "ArrowDown")
    box = game.page.locator("#stage canvas").bounding_box()
    # Only with cells of 24 pixels is this the third cell of the top row.
    game.page.mouse.click(box["x"] + 72, box["y"] + 24)
    game.holds(re.compile(r"^A\.B\.|^0 2 1 1$", re.MULTILINE))


def test_back_finds_a_puzzle_that_was_edited_or_replaced_in_the_editor(visit):
    original = "A..\n\n..A\n"
    game = visit(text=original)
    game.press("Edit")
    expect(game.page.locator("#tools")).to_be_visible()
    for col, start in (1, "AB."), (2, "ABC"):
        game.drag((0, col))
        game.holds(f"{start}\n\n..A\n")
    game.page.set_input_files("#files", {"name": "a", "mimeType": "", "buffer": b"Z.\n\n.Z\n"})
    game.holds("Z.\n\n.Z\n")
    for text in "ABC\n\n..A\n", original:
        game.page.go_back()
        game.holds(text)


def test_a_saved_solution_is_not_shown_for_a_stricter_goal(visit):
    loose = "2 2\n0 0 1 1\n1 0 1 1\ngoal\n0 1 1 1"
    strict = loose.replace("goal", "goal\n2 2")
    game = visit(text=loose)
    game.solve()
    game.page.evaluate("text => (location.hash = new URLSearchParams({ text }))", strict)
    game.shows("best-moves", "no solution")
    expect(game.page.locator("#status")).to_be_empty()


def test_the_library_and_the_address(game):
    game.drag((4, 0), (4, 1))
    game.press("Library")
    game.page.get_by_role("button", name="Dad's Puzzle").click()
    game.shows("best-moves", "best 59")
    assert game.page.url.endswith("#library=dads")
    game.page.go_back()
    game.shows("title", "Klotski")
    game.counts(1, 1)


def test_files_open_alone_or_as_a_pair(game, tmp_path):
    files = {"aFinal": "1 3\n0 2 1 1\n", "aInitial": "1 3\n0 0 1 1\n", "slip": "1 3\n0 0 1 l\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-16")
    game.page.set_input_files("#files", [tmp_path / "aFinal", tmp_path / "aInitial"])
    game.holds("A..\n\n..A\n")
    game.shows("title", "aInitial")
    game.page.set_input_files("#files", tmp_path / "slip")
    game.shows("mistake", "Line 2")
    game.holds(files["slip"])


def test_the_notes_on_opened_files_last_until_the_text_changes(game):
    files = {"board": b"A..\n", "goal": b'{"start": [".A."], "goal": ["..A"]}'}
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    game.page.set_input_files("#files", chosen)
    game.shows("notes", "is a whole puzzle")
    game.refresh()
    game.shows("notes", "is a whole puzzle")
    game.reload("A.\n\n.A")
    expect(game.page.locator("#notes")).to_be_hidden()

    pack = b'{"start": ["A."], "goal": [".A"]}\n' * 3
    game.page.set_input_files("#files", {"name": "pack", "mimeType": "", "buffer": pack})
    game.shows("levels-won", "0 of 3 levels won")


def test_the_notes_on_the_commands_file_are_shown(visit):
    puzzle = slide.parse('{"start": ["A."], "goal": [".A"], "Axis-Locked": true}')
    with serving(layouts.opening(puzzle)) as site:
        expect(visit(at=site).page.locator("#notes li")).to_have_text(list(puzzle.notes))


def test_a_large_board_is_generated_shared_solved_and_scrubbed(game, visit):
    game.press("Generate")
    form = game.page.locator("#generator")
    form.get_by_role("radio", name="Any size").check()
    for name, value in {"height": 40, "width": 40, "spaces": 1600, "seed": 1}.items():
        form.locator(f"[name={name}]").fill(str(value))
    form.locator("[name=mix]").select_option("tiles")
    form.get_by_role("button", name="Generate").click()
    game.shows("generator-status", "No piece could move")
    form.locator("[name=spaces]").fill("20")
    form.get_by_role("button", name="Generate").click()
    game.shows("title", "Random 40")

    text = game.page.input_value("#text")
    assert "packed=" in game.page.url
    friend = visit(**dict(parse_qsl(urlsplit(game.page.url).fragment)))
    friend.holds(text)
    friend.solve()
    friend.shows("status", re.compile("Not proved shortest|No solution has fewer"))

    def picture():
        friend.page.evaluate("new Promise(requestAnimationFrame)")
        return friend.page.locator("#stage canvas").evaluate("canvas => canvas.toDataURL()")

    pictures = [picture()]
    friend.page.press("#scrubber", "End")
    friend.shows("in-place", "1,580 of 1,580")
    pictures.append(picture())
    friend.press("Zoom in")
    pictures.append(picture())
    friend.press("Show the whole board")
    assert len(set(pictures)) == 3
    assert picture() == pictures[1]


def test_a_large_board_is_played_by_touch_and_keyboard_and_pinched(visit):
    rows = ["." * 21] * 10
    start, goal = ([*rows, row.center(21, "."), *rows] for row in (".....A.....", "..........A"))
    game = visit(device=PHONE, text=json.dumps({"start": start, "goal": goal}))
    box = game.page.locator("#stage canvas").bounding_box()
    x, y, cell = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["height"] / 22
    touch = game.touch
    touch("touchStart", (x - 40, y), (x + 40, y))
    touch("touchMove", (x - 80, y), (x + 80, y))
    touch("touchEnd")
    touch("touchStart", (x, y))
    touch("touchMove", (x + 8 * cell, y))
    touch("touchEnd")
    game.counts(1, 4)  # At twice the size.
    game.page.keyboard.press("ArrowRight")
    game.shows("win", "1 move, 5 steps")


def test_the_track_agrees_with_the_checker_wherever_it_is_sent(game):
    puzzle = layouts.read(layouts.generated(9, 9, 30, "klotski", 1))
    there = slide.solve(puzzle)
    back = [(to_row, to_col, row, col) for row, col, to_row, to_col in reversed(there)]
    # Long enough for several checkpoints.
    slides = [*there, *back] * (100_000 // len(there)) + there
    ends = [*random.Random(1).sample(range(len(slides)), 12), len(slides)]
    packed = bytes(number for move in slides for number in move)
    lengths = [slide.check(puzzle, packed[: 4 * end]).length for end in ends]
    found = game.page.evaluate(
        """async ([puzzle, slides, stops]) => {
            const { Track } = await import("./js/model/track.js");
            const track = new Track(JSON.parse(puzzle));
            track.addSlides(Uint8Array.from(slides, (char) => char.charCodeAt(0)));
            return stops.map((stop) => {
                track.seek(stop);
                const { steps, straight, moves } = track.counts;
                return [steps, straight, moves, track.position.isSolved];
            });
        }""",
        [json.dumps(wire.to_page(puzzle)), packed.decode(), [length.steps for length in lengths]],
    )
    solved = [slide.check(puzzle, packed[: 4 * end]).valid for end in ends]
    assert found == [[*length, valid] for length, valid in zip(lengths, solved, strict=True)]
