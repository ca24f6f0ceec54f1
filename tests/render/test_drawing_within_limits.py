"""Long solutions and heavy boards are drawn in little memory, and in calls that soon return."""

import gc
import sys
import threading
from itertools import accumulate, pairwise, product
from pathlib import Path
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import Image, ImageChops

import slide
from slide import Board, Piece, Puzzle, Shape
from slide.formats.notations.words import as_words
from slide.model import walk
from slide.render import bitmap, pages, parts, paths, style
from slide.render.names import short_names
from tracing import peak_of

SQUARE = Shape.rectangle(1, 1)
LIGHT = style.PALETTES["light"]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checkered(height, width, parity=0):
    return [cell for cell in product(range(height), range(width)) if sum(cell) % 2 == parity]


def comb(height, width):
    return [(row, col) for row in range(height) for col in range(width) if not row * (col % 2)]


def with_doors(side, goals=1):
    start = Board(side, side, [Piece(0, 0, SQUARE, "A")], doors={"A": checkered(side, side, 1)})
    return Puzzle(start, [start._with_pieces([Piece(n, n, SQUARE, "A")]) for n in range(goals)])


def with_odd_goal(side, cells):
    start, goal = (Board(side, side, [Piece(row, 0, Shape.of(cells))]) for row in (0, 2))
    return Puzzle(start, goal)


def largest_difference(one, other):
    return max(most for _, most in ImageChops.difference(one, other).getextrema())


@pytest.mark.parametrize("name", ["a.svg", "a.png"])
def test_a_long_solution_is_neither_copied_nor_unpacked(monkeypatch, name):
    monkeypatch.setattr("slide.render.animation._MAX_JUMPS", 2)
    monkeypatch.setattr(pages, "MAX_PANELS", 3)
    start, other = (Board(1, 4, [(0, 0, 1, 1), (0, col, 1, 1)]) for col in (2, 3))

    def result(rounds):
        return slide.Result(
            status="solved",
            slides=bytes([0, 0, 0, 1, 0, 2, 0, 3, 0, 1, 0, 0, 0, 3, 0, 2]) * rounds,
            length=slide.Length(*[4 * rounds] * 3),
            reason=None,
            engine="test",
            states=1,
            seconds=0,
            puzzle=Puzzle(start, [other, start]),
        )

    slide.draw(result(200), name)  # It loads the libraries.
    long = result(100_000)
    assert peak_of(lambda: slide.draw(long, name)) < len(long._slides)


@pytest.mark.parametrize("chunk", [4, 8, 28, 360, 400])
def test_moves_are_followed_across_chunks(monkeypatch, chunk):
    monkeypatch.setattr(walk, "_CHUNK_BYTES", chunk)
    puzzle = slide.load("klotski")
    slides = slide.search(puzzle)._slides
    sizes = [4 * len(move.slides) for move in walk.walk(list(puzzle.start.pieces), slides)]
    assert list(walk.move_ends(slides)) == list(accumulate(sizes, initial=0))
    (moved,) = walk.moved_between(puzzle.start, slides, (0, len(slides)))
    assert moved == {n: piece[:2] for n, piece in enumerate(walk.after(puzzle.start, slides))}


@pytest.mark.parametrize(
    "puzzle",
    [with_doors(9), with_odd_goal(255, comb(12, 255)), slide.load("klotski")],
    ids=["doors", "comb", "klotski"],
)
def test_a_page_looks_the_same_in_parts(monkeypatch, puzzle):
    scene = pages.still(pages.Subject(puzzle.start, puzzle.goals), LIGHT)._replace(sprites=[])
    monkeypatch.setattr(parts, "_MAX_WHOLE", 10**12)
    whole = bitmap.Canvas(scene).image
    monkeypatch.setattr(parts, "_MAX_WHOLE", 0)
    monkeypatch.setattr(parts, "_MAX_PART", 5_000_000)
    # Only the smoothing of an edge may differ.
    assert largest_difference(whole, bitmap.Canvas(scene).image) < 16


@pytest.mark.parametrize(
    "puzzle",
    [with_doors(80), with_odd_goal(80, checkered(78, 80)), slide.generate_tiles(2, 2, seed=1)],
    ids=["doors", "dust", "large"],
)
def test_resvg_is_never_given_much_at_once(monkeypatch, puzzle):
    calls, draw = [], resvg_py.svg_to_bytes

    def counted(source, **options):
        root = ElementTree.fromstring(source)
        calls.append((len(source), int(root.get("width")) * int(root.get("height"))))
        return draw('<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"/>')

    monkeypatch.setattr(resvg_py, "svg_to_bytes", counted)
    monkeypatch.setattr(Image.Image, "paste", lambda *_: None)
    scene = pages.still(pages.Subject(puzzle.start, puzzle.goals), LIGHT)
    bitmap.Canvas(scene._replace(height=scene.height if len(scene.sprites) < 3 else 20_000))
    characters, pixels = map(max, zip(*calls, strict=True))
    assert (characters < 300_000, pixels < 2_000_000) == (True, True)


def test_an_intricate_outline_is_separate_lines_around_every_cell():
    shape = Shape.of(comb(40, 41))
    lines = [
        list(map(float, it.replace("L", " ").split()))
        for it in paths.sides(shape, 1, 0)[1:].split("M")
    ]
    assert all(one[2:] == other[:2] for one, other in pairwise(lines))
    length = sum(abs(x - to_x) + abs(y - to_y) for x, y, to_x, to_y in lines)
    assert length == paths.perimeter(shape) == 2 * 41 + 2 + 21 * 2 * 39


def test_an_svg_holds_heavy_doors_once_for_all_of_its_boards():
    one, seven = (with_doors(110, goals)._repr_svg_() for goals in (1, 7))
    assert len(seven) < 1.5 * len(one)
    assert seven.count("<use") == 4 * one.count("<use")


def test_a_large_image_is_encoded_aside_and_keeps_the_colour_of_its_smallest_piece(monkeypatch):
    savers, sampled = [], []
    save, quantize = Image.Image.save, Image.Image.quantize

    def saved(image, *arguments):
        savers.append(threading.current_thread())
        save(image, *arguments)

    def quantized(image, *arguments, **options):
        sampled.append(image.width * image.height)
        return quantize(image, *arguments, **options)

    monkeypatch.setattr(Image.Image, "save", saved)
    monkeypatch.setattr(Image.Image, "quantize", quantized)
    image = Image.new("RGB", (2001, 1501), "white")
    image.paste("red", (1001, 1001, 1004, 1004))
    Path("a.gif").write_bytes(bitmap.encoded(image, "gif"))
    with Image.open("a.gif") as gif:
        assert largest_difference(gif.convert("RGB"), image) == 0
    assert max(sampled) < 1_000_000
    assert [thread is threading.current_thread() for thread in savers] == [False]


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_a_picture_that_cannot_fit_is_refused_with_its_size(run, name):
    for file, col in ("start", 0), ("goal", 1):
        Path(file).write_text(f"255 255\n9 {col} 1 1\n")
    status, out, err = run(f"solve start goal -o {name} --memory-limit 8M")
    assert (status, out) == (3, "9 0 9 1\n")
    assert f"writing {name} would take" in err
    assert sorted(file.name for file in Path().iterdir()) == ["goal", "start"]


def test_no_collection_holds_up_a_picture(run, monkeypatch):
    collecting = []
    monkeypatch.setattr(slide, "draw", lambda *_, **__: collecting.append(gc.isenabled()))
    assert run("solve klotski -o a.svg").status == 0
    assert (collecting, gc.isenabled()) == ([False], True)


def test_long_names_are_joined_a_few_lines_at_a_time():
    name = "x" * 300_000
    blocks = list(as_words({(0, 0): name}, bytes([0, 0, 0, 1, 0, 1, 0, 0]) * 5))
    ways = ["right", "left"] * 5
    assert "\n".join(blocks).split("\n") == [
        f"{n:2}. {name} {it} 1" for n, it in enumerate(ways, 1)
    ]
    assert max(map(len, blocks)) < 2**20


def test_a_name_of_countless_accents_is_shortened():
    name = "e" + "\u0301" * 10_000
    assert len(short_names({name: 5})[name]) < 50


@pytest.mark.parametrize("command", ["generate --tiles 2x2 --force", "show dads", "solve step"])
@pytest.mark.parametrize("is_standard_output", [False, True])
def test_a_file_that_names_a_picture_gets_no_text(run, monkeypatch, command, is_standard_output):
    Path("step").write_text("A.\n\n.A\n")
    for name, opening in ("a.png", b"\x89PNG"), ("a.svg", b"<svg"):
        with open(name, "w") as file, monkeypatch.context() as patch:
            if is_standard_output:
                patch.setattr(sys, "stdout", file)
            assert run(f"{command} -o {name}").status == 0
        assert Path(name).read_bytes().startswith(opening)
