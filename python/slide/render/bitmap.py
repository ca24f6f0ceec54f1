"""Scenes in pixels: resvg draws the shapes, and Pillow adds the text and joins the tiles.

Each kind of piece is drawn once and pasted. Given a whole scene of many pieces, resvg takes twice
the time and over four times the memory.
"""

import io
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import resvg_py
from PIL import Image

from slide.model.pieces import Cell, Shape
from slide.render import fonts, svg
from slide.render.parts import parts
from slide.render.scene import Body, Box, Mark, Paint, Scene, Sprite, Text
from slide.support import budget, threads

# An image, and how far right of and below a sprite's place it goes.
Tile = tuple[Image.Image, int, int]

_AROUND = tuple(product((-1, 0, 1), repeat=2))
# The bytes that Pillow takes for a pixel, with or without transparency.
PIXEL_BYTES = 4
# In pixels. Choosing colours for so many, or encoding them, takes Pillow a tenth of a second.
_LARGE_IMAGE = 2_000_000
_PIXELS_IN_A_BAND = 250_000
# resvg misdraws a thin line at the very edge, so a part is drawn larger and then trimmed.
_BLEED = 4


class Canvas:
    """A scene's `image`, on which more sprites can be put, and taken off again."""

    def __init__(self, scene: Scene) -> None:
        self.tiles = cache(self._make_tiles)
        self._rasterised = cache(rasterised)
        self._cell = cache(_cell_of_body)
        self.image = _page(scene)
        for sprite, at in scene.sprites:
            self.put(self.tiles(sprite), at)

    def put(self, tiles: list[Tile], at: complex) -> None:
        x, y = round(at.real), round(at.imag)
        for tile, right, down in tiles:
            self.image.paste(tile, (x + right, y + down), tile)

    def take(self, tiles: list[Tile], at: complex, backdrop: Image.Image) -> None:
        """This harms no other sprite, since a tile covers only its own sprite's cells."""
        x, y = round(at.real), round(at.imag)
        for tile, right, down in tiles:
            box = x + right, y + down, x + right + tile.width, y + down + tile.height
            self.image.paste(backdrop.crop(box), box)

    def _tile(self, marks: Sequence[Mark], box: Box) -> Tile:
        image = self._rasterised(_shapes_among(marks), box).copy()
        _write(image, marks, box)
        return image, *box[:2]

    def _make_tiles(self, sprite: Sprite) -> list[Tile]:
        body, patch, marks = sprite
        cell = body.cell
        if body.shape.is_rectangle:
            box = 0, 0, body.shape.width * cell, body.shape.height * cell
            return [self._tile([*body.paints(), *marks], box)]
        # Cell by cell, since a thin shape may span the whole board.
        cells, blank = set(body.shape.cells), body._replace(shape=Shape.rectangle(1, 1))
        tiles = []
        for row, col in body.shape.cells:
            near = tuple((r, c) for r, c in _AROUND if (row + r, col + c) in cells)
            tiles.append((self._cell(blank, near), col * cell, row * cell))
        if marks:
            left, top = patch.col * cell, patch.row * cell
            box = left, top, left + patch.width * cell, top + patch.height * cell
            tiles.append(self._tile(marks, box))
        return tiles


def rasterised(shapes: Sequence[Mark], box: Box, background: str | None = None) -> Image.Image:
    """The part of the shapes that lies within the box."""
    left, top, right, bottom = box
    scene = Scene(right - left, bottom - top, "none", "", list(shapes), [])
    source = "".join(svg.static(scene, complex(left, top)))
    png = resvg_py.svg_to_bytes(source, background=background, skip_system_fonts=True)
    return Image.open(io.BytesIO(png))


def encoded(image: Image.Image, format: str) -> bytes:
    is_large = image.width * image.height > _LARGE_IMAGE
    if format == "gif" and is_large:
        image = indexed(image, colors_of([image], 256))
    elif format == "gif":
        budget.require(2 * PIXEL_BYTES * image.width * image.height)
    file = io.BytesIO()
    if is_large:
        # One call of the encoder may take in most of a plain image.
        threads.aside(lambda: image.save(file, format), "slide-encoder")
    else:
        image.save(file, format)
    return file.getvalue()


def colors_of(images: Sequence[Image.Image], most: int) -> Image.Image:
    """One palette for images of one size. Large ones are sampled."""
    width, height = images[0].size
    stride = math.ceil(math.sqrt(len(images) * width * height / _LARGE_IMAGE))
    width, height = width // stride, height // stride
    budget.require(3 * PIXEL_BYTES * len(images) * width * height)
    sample = Image.new("RGB", (width, len(images) * height))
    for turn, image in enumerate(images):
        sample.paste(image.resize((width, height), Image.Resampling.NEAREST), (0, turn * height))
    return sample.quantize(most)


def indexed(image: Image.Image, colors: Image.Image) -> Image.Image:
    result = Image.new("P", image.size)
    for band in bands(image):
        result.paste(image.crop(band).quantize(palette=colors, dither=Image.Dither.NONE), band)
    result.putpalette(bytes(colors.getpalette() or ()).ljust(3 * 256, b"\0"))
    return result


def bands(image: Image.Image) -> Iterator[Box]:
    """The image, so few rows at a time that a copy of them is small and quick."""
    rows = max(1, _PIXELS_IN_A_BAND // image.width)
    for top in range(0, image.height, rows):
        yield 0, top, image.width, min(top + rows, image.height)


def _page(scene: Scene) -> Image.Image:
    """The scene without its sprites."""
    whole = 0, 0, scene.width, scene.height
    budget.require(PIXEL_BYTES * scene.width * scene.height)
    # With no colour, its memory is not touched until a part is pasted.
    image = Image.new("RGB", whole[2:], None)
    for box, paints in parts([mark for mark in scene.marks if isinstance(mark, Paint)], whole):
        left, top, right, bottom = box
        # resvg copies its pixels to encode them.
        budget.require(2 * PIXEL_BYTES * (right - left) * (bottom - top))
        if box == whole:
            part = rasterised(paints, box, scene.page)
        else:
            wider = left - _BLEED, top - _BLEED, right + _BLEED, bottom + _BLEED
            part = rasterised(paints, wider, scene.page)
            part = part.crop((_BLEED, _BLEED, part.width - _BLEED, part.height - _BLEED))
        image.paste(part, box)
    _write(image, scene.marks, whole)
    return image


def _cell_of_body(body: Body, near: tuple[Cell, ...]) -> Image.Image:
    """The cell at 0, 0, whose look depends only on the cells `near` it."""
    top, left = (-body.cell * offset for offset in near[0])
    paints = body._replace(shape=Shape.of(near)).paints()
    return rasterised(paints, (left, top, left + body.cell, top + body.cell))


def _shapes_among(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    return tuple(mark for mark in marks if not isinstance(mark, Text))


def _write(image: Image.Image, marks: Sequence[Mark], box: Box) -> None:
    for mark in marks:
        if isinstance(mark, Text):
            fonts.write(image, mark._replace(at=mark.at - complex(*box[:2])))
