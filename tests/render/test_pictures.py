"""Pictures are read back, pixel by pixel or keyframe by keyframe, and compared with a replay."""

import base64
import io
import json
import pickle
import re
import subprocess
import sys
from itertools import chain, pairwise, product
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageColor, ImageSequence

import slide
from slide.model.walk import after, move_ends, moved_between, walk
from slide.render import fonts, pages, paths, style
from slide.render.animation import Animation
from slide.render.bitmap import Canvas
from slide.render.emblems import EMBLEMS
from slide.web.assets import shared_style
from strategies import drawn, puzzles

SVG = "{http://www.w3.org/2000/svg}"
LIGHT = style.PALETTES["light"]
SQUARE = slide.Shape.rectangle(1, 1)
SPOTS = list(product((1.2, 4, 6.4), (1.2, 4, 6.8)))
SHAPES = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1).map(slide.Shape.of)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("start").write_text("2 3\n0 0 1 2\n1 0 1 1\n")
    Path("goal").write_text("2 3\n1 1 1 2\n0 0 1 1\n")
    Path("never").write_text("2 3\n0 0 2 2\n")


def stirred(height, width, count, holes=1):
    """A result of `count` random slides, on a board of two kinds of 1x1 pieces."""
    random = Random(count)
    cells = list(product(range(height), range(width)))
    empty, labels = cells[:holes], {cell: random.choice("ab") for cell in cells[holes:]}

    def board():
        pieces = [slide.Piece(*cell, SQUARE, label, True) for cell, label in labels.items()]
        return slide.Board(height, width, pieces)

    start, slides = board(), b""
    while len(slides) < 4 * count:
        row, col = hole = empty[turn := random.randrange(holes)]
        cell = random.choice([(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)])
        if cell in labels and bytes(cell) != slides[-2:]:
            labels[hole], empty[turn] = labels.pop(cell), cell
            slides += bytes((*cell, *hole))
    return slide.Result(
        status="solved",
        slides=slides,
        length=slide.Length(count, count, count),
        optimal=None,
        reason=None,
        engine="test",
        states=1,
        seconds=0,
        puzzle=slide.Puzzle(start, board()),
    )


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def polylines(path):
    """Each part of a path of M, L, C and Z, as points close enough to join with straight lines."""
    for part in path.split("M")[1:]:
        points = []
        for command, text in re.findall("([LCZ])([^LCZ]*)", f"L{part}"):
            values = list(map(float, text.split()))
            given = list(map(complex, values[::2], values[1::2]))
            if command == "C":
                a, b, c, d = points[-1], *given
                given = [
                    (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
                    for t in (step / 12 for step in range(1, 13))
                ]
            points += given or points[:1]
        yield points


def animation_of(result):
    start, goal = result._puzzle.start, result._puzzle.goal
    return Animation(pages.Subject(start, [goal], None, "Remark.", result._slides), LIGHT)


def assert_shows(image, page, index, pieces):
    """Each cell has its owner's colour, at some spot that no emblem or letter reaches."""
    painter = page.painter
    piece_styles = style.piece_styles(painter.start, *painter.goals)
    colors = dict.fromkeys(painter.start.walls, LIGHT.wall)
    for piece in pieces:
        hue = LIGHT.hues[piece_styles[painter.start._kind_of(piece)].hue]
        colors.update(dict.fromkeys(piece.cells, hue.face))
    for row, col in product(range(painter.start.height), range(painter.start.width)):
        wanted = ImageColor.getrgb(colors.get((row, col), LIGHT.floor))
        spots = [painter.point(page.corner(index), row + r / 8, col + c / 8) for r, c in SPOTS]
        seen = [image.getpixel((int(spot.real), int(spot.imag))) for spot in spots]
        assert any(all(abs(a - b) <= 8 for a, b in zip(rgb, wanted, strict=True)) for rgb in seen)


def test_the_style_is_plain_data_that_a_canvas_can_draw():
    data = json.loads(json.dumps(shared_style()))
    assert data["colors"]["light"].keys() == data["colors"]["dark"].keys()
    for emblem in EMBLEMS.values():
        for layer in emblem.layers:
            assert re.fullmatch(r"M[MLCZ\d. -]+", layer.path)
            for point in chain.from_iterable(polylines(layer.path)):
                assert 0 <= point.real <= emblem.width
                assert 0 <= point.imag <= emblem.height


def test_only_the_goal_piece_is_red_even_if_it_is_small():
    start, goal = drawn("AAb/AA."), drawn(".../..b")
    red = [kind for kind, (hue, _) in style.piece_styles(start, goal).items() if hue == style.RED]
    assert [kind.shape for kind in red] == [SQUARE]


@pytest.mark.parametrize(
    ("goal", "locked", "opening"),
    [
        ("..../.AA./.AA.", False, ("bottom", 1, 2)),
        ("..../..../..AA", False, ("right", 2, 1)),
        (".AA./..../....", False, ("top", 1, 2)),
        (".AA./..../....", True, None),
        ("..../.AA./....", False, None),
        ("..../A..B/....", False, None),
    ],
)
def test_the_frame_opens_where_the_one_goal_piece_could_leave(goal, locked, opening):
    assert style.exit_of(drawn(goal, axis_locked=locked)) == opening


@given(SHAPES)
def test_an_emblem_gets_the_roomiest_rectangle_of_its_piece(shape):
    cells = set(shape.cells)
    patches = {
        (row, col, height, width)
        for (row, col), height, width in product(cells, range(1, 6), range(1, 6))
        if cells.issuperset(product(range(row, row + height), range(col, col + width)))
    }
    best = max((min(patch[2:]), patch[2] * patch[3]) for patch in patches)
    patch = style.emblem_patch(shape)
    assert patch in patches
    assert (min(patch[2:]), patch.height * patch.width) == best


@given(SHAPES)
def test_an_outline_winds_once_around_each_cell_and_around_no_hole(shape):
    loops = list(polylines(paths.outline(shape, 100, 4, 15, 6)))
    for row, col in product(range(-1, 6), range(-5, 6)):
        x, y = 100 * col + 50, 100 * row + 50
        crossings = sum(
            (a.imag < y <= b.imag) - (b.imag < y <= a.imag)
            for loop in loops
            for a, b in pairwise(loop)
            if a.real > x
        )
        assert crossings == ((row, col) in shape.cells)


@settings(max_examples=8)
@given(puzzles())
def test_a_still_shows_every_piece_and_wall_in_its_place(puzzle):
    subject = pages.Subject(puzzle.start, puzzle.goals)
    image = Canvas(pages.still(subject, LIGHT)).image
    page = pages.Page(subject, subject.painter(LIGHT), 2)
    assert_shows(image, page, 0, puzzle.start.pieces)
    assert_shows(image, page, 1, puzzle.goal.pieces)


def test_moved_between_agrees_with_walking_move_by_move():
    puzzle = slide.load("klotski")
    slides = slide.search(puzzle)._slides
    pieces = list(puzzle.start.pieces)
    walked = [{move.piece: pieces[move.piece][:2]} for move in walk(pieces, slides)]
    assert list(moved_between(puzzle.start, slides, move_ends(slides))) == walked


@pytest.mark.parametrize(("side", "count"), [(3, 6), (3, 500), (25, 4)])
def test_a_gif_loops_through_real_positions_from_start_to_goal(side, count):
    result = stirred(side, side, count, holes=2)
    slide.draw(result, "a.gif")
    made, start = animation_of(result), result._puzzle.start
    transitions = list(made.transitions())
    assert len(transitions) == min(count, 100) + 1
    assert transitions[-1].caption.text == f"Move {count} of {count}"
    ends = {
        10 * transition.end: turn * count // (len(transitions) - 1)
        for turn, transition in enumerate(transitions)
    }
    ends[10 * made.duration] = ends.pop(10 * transitions[-1].end)
    time = 0
    with Image.open("a.gif") as gif:
        assert gif.info["loop"] == 0
        # The heading's height depends on its words.
        shift = gif.height - made.scene.height
        for frame in ImageSequence.Iterator(gif):
            time += frame.info["duration"]
            assert frame.info["duration"] >= 20
            if time in ends:
                image = frame.convert("RGB").crop((0, shift, *gif.size))
                pieces = after(start, result._slides[: 4 * ends.pop(time)])
                assert_shows(image, made._page, 0, pieces)
    assert not ends


@pytest.mark.parametrize("result", [slide.search(slide.load("klotski")), stirred(4, 4, 3000)])
def test_an_animated_svg_takes_each_piece_to_its_last_place_and_leaves_it_there(result):
    svg, start = result._repr_svg_(), result._puzzle.start
    cell = animation_of(result)._page.painter.cell
    elements = ElementTree.fromstring(svg).findall(f"{SVG}use")[-len(start.pieces) :]
    for element, first, last in zip(
        elements, start.pieces, after(start, result._slides), strict=True
    ):
        rule = re.search(rf"@keyframes {element.get('class')}{{(.*)", svg)[1]
        times = list(map(float, re.findall(r"([\d.]+)%", rule)))
        assert times == sorted(set(times))
        x, y = (last.col - first.col) * cell, (last.row - first.row) * cell
        assert rule.endswith(f"to{{transform:translate({x}px,{y}px)}}}}")
    assert "prefers-reduced-motion" in svg
    assert len(svg) < 150_000


def test_a_crowded_animation_is_the_frames_of_the_gif():
    result = stirred(25, 25, 5, holes=3)
    slide.draw(result, "a.gif")
    with Image.open("a.gif") as gif:
        gif.seek(5)
        last = gif.convert("RGBA")
    stack = Image.new("RGBA", last.size)
    for image in ElementTree.fromstring(result._repr_svg_()).iter(f"{SVG}image"):
        png = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
        patch = Image.open(io.BytesIO(png)).convert("RGBA")
        stack.alpha_composite(patch, (int(image.get("x")), int(image.get("y"))))
    assert ImageChops.difference(stack, last).getbbox(alpha_only=False) is None


def test_thinning_is_announced_and_keeps_both_ends():
    result = stirred(3, 3, 1000)
    shown = texts(result._repr_svg_())
    assert "Showing 101 of 1,001 positions." in " ".join(shown)
    assert {"Start", "Move 10 of 1,000", "Move 1,000 of 1,000"} <= set(shown)
    sheet = pages.sheet(pages.Subject(result._puzzle.start, slides=result._slides), LIGHT)
    captions = [mark.text for mark in sheet.marks if hasattr(mark, "text")]
    assert (captions[1], captions[-1]) == ("Start", "Move 1,000")
    assert max(sheet.width, sheet.height) < 2600


def test_fewest_is_said_only_of_what_was_proved():
    said = " ".join(texts(slide.search(slide.load("klotski"), optimal="steps")._repr_svg_()))
    assert "88 moves, 116 steps (the fewest possible)." in said
    assert "fewest" not in stirred(2, 2, 3)._repr_svg_()


def test_a_notebook_tells_unsolvable_from_stopped():
    assert "No solution:" in slide.search(slide.load("start", "never"))._repr_svg_()
    stopped = slide.search(slide.load("klotski"), memory_limit=1)._repr_svg_()
    assert "Stopped:" in stopped
    assert "No solution" not in stopped


def test_pictures_in_one_notebook_share_no_ids():
    puzzle = slide.load("klotski")
    board, both = (set(re.findall(' id="(.*?)"', x._repr_svg_())) for x in (puzzle.start, puzzle))
    assert board
    assert not board & both


def test_a_crowded_board_is_light_in_a_notebook():
    svg = stirred(100, 100, 1)._puzzle.start._repr_svg_()
    assert len(list(ElementTree.fromstring(svg).iter())) < 10


def test_a_pickled_result_is_equal_but_leaves_its_puzzle_behind():
    result = slide.search(slide.load("start", "goal"))
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert copy._repr_svg_() is None
    with pytest.raises(ValueError, match="does not know its puzzle"):
        slide.draw(copy, "a.svg")


@pytest.mark.parametrize("distinct", [False, True])
def test_users_text_stays_text(distinct):
    names = ["<b>", "]]>&", "曹", "\0\ud800", " ", "e\u0301"]
    pieces = [slide.Piece(0, col, SQUARE, name, distinct) for col, name in enumerate(names)]
    board = slide.Board(1, 6, pieces)
    puzzle = slide.Puzzle(board, board, name='</title><script a="b">')
    svg = puzzle._repr_svg_()
    assert {"<b>", "]]>&", "曹", r"\x00\ud800", puzzle.name} <= set(texts(svg.encode()))
    assert "<script" not in svg
    slide.draw(puzzle, "a.png")


def test_a_character_in_no_font_becomes_an_escape(monkeypatch):
    monkeypatch.setattr(fonts, "_FAMILIES", ())
    text, font = fonts.fitted("A曹", 20, 40, bold=True)
    assert text == r"A\u66f9"
    assert font.getlength(text) <= 44


def test_labels_differ_in_a_bitmap_on_a_machine_with_no_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_FAMILIES", ())
    pictures = set()
    for label in "AB曹关":
        slide.draw(slide.Board(1, 1, [slide.Piece(0, 0, SQUARE, label, True)]), "a.png")
        pictures.add(Path("a.png").read_bytes())
    assert len(pictures) == 4


@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 256), (256, 1), (256, 256)])
def test_the_extreme_sizes_are_drawn(height, width):
    start = slide.Board(height, width, [(0, 0, 1, 1)])
    result = slide.search(slide.Puzzle(start, slide.Board(height, width, [(height - 1, 0, 1, 1)])))
    for name in ("a.svg", "a.png"):
        slide.draw(result, name)
    with Image.open("a.png") as image:
        assert max(image.size) < 2600


def test_draw_refuses_what_it_cannot_do():
    board = slide.read_board("start")
    with pytest.raises(ValueError, match=r"\.svg, \.png or \.gif"):
        slide.draw(board, "a.jpg")
    with pytest.raises(ValueError, match="theme"):
        slide.draw(board, "a.svg", theme="blue")


@pytest.mark.parametrize("command", ["show start", "show start goal", "solve start goal"])
def test_the_suffix_picks_the_format(run, command):
    for name in ("a.png", "a.GIF"):
        assert run(f"{command} -o {name} --theme dark")[:2] == (0, "")
        with Image.open(name) as image:
            assert image.format == name[2:].upper()
            assert getattr(image, "is_animated", False) == (name == "a.GIF" and "solve" in command)
            assert max(image.convert("RGB").getpixel((0, 0))) < 50
    assert run(f"{command} -o a.svg").status == 0
    assert ("@keyframes" in Path("a.svg").read_text()) == ("solve" in command)
    assert run(f"{command} -o a.txt").status == 0
    assert Path("a.txt").read_text() == run(command).out
    assert run(f"{command} -o a.txt --theme dark").status == 2


def test_json_and_words_go_to_standard_output_beside_a_picture(run):
    assert json.loads(run("solve start goal -o a.svg --json").out)["status"] == "solved"
    assert "1. " in run("solve start goal -o a.svg --words").out
    status, out, err = run("solve start never -o b.svg --json")
    assert (status, json.loads(out)["status"]) == (1, "unsolvable")
    assert "not written" in err
    assert not Path("b.svg").exists()


@pytest.mark.parametrize("library", ["PIL", "resvg_py"])
def test_a_missing_library_or_folder_is_reported_before_the_search(run, monkeypatch, library):
    monkeypatch.setattr(
        "slide.cli.commands.solve.search", lambda *_, **__: pytest.fail("it searched")
    )
    status, _, err = run("solve klotski -o nowhere/a.gif")
    assert (status, "its folder does not exist" in err) == (2, True)
    monkeypatch.setitem(sys.modules, library, None)
    Path("crowd").write_text("30 30\n" + "".join(f"{n // 30} {n % 30} 1 1\n" for n in range(800)))
    for line in ("solve klotski -o a.gif", "solve crowd crowd -o a.svg", "show klotski -o a.png"):
        status, _, err = run(line)
        assert (status, "pip install pillow resvg-py" in err) == (2, True)
    assert run("show crowd -o a.svg").status == 0


def test_a_plain_solve_loads_nothing_that_draws_a_picture():
    command = [sys.executable, "-X", "importtime", "-m", "slide", "solve", "klotski"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "slide.solving.solver" in imports
    assert not re.search(r"PIL|resvg|slide\.render\.(images|svg|emblems)", imports)
