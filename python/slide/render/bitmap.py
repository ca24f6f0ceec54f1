"""Scenes in pixels: resvg draws the shapes, and Pillow adds the text and joins the tiles.

Each kind of piece is drawn once and pasted. Given a whole scene of many pieces, resvg takes twice
the time and over four times the memory.
"""

import io
from collections.abc import Sequence
from functools import cache
from itertools import product

import resvg_py
from PIL import Image

from slide.model.pieces import Cell, Shape
from slide.render import fonts, svg
from slide.render.scene import Body, Mark, Scene, Sprite, Text

Box = tuple[int, int, int, int]
# An image, and how far right of and below a sprite's place it goes.
Tile = tuple[Image.Image, int, int]

_AROUND = tuple(product((-1, 0, 1), repeat=2))


class Canvas:
    """A scene's `image`, on which more sprites can be put, and taken off again."""

    def __init__(self, scene: Scene) -> None:
        self.tiles = cache(self._make_tiles)
        self._rasterised = cache(rasterised)
        self._cell = cache(_cell_of_body)
        box = 0, 0, scene.width, scene.height
        self.image = rasterised(_shapes_among(scene.marks), box, scene.page).convert("RGB")
        _write(self.image, scene.marks, box)
        for sprite, at in scene.sprites:
            self.put(self.tiles(sprite), at)
        self.backdrop = self.image.copy()

    def put(self, tiles: list[Tile], at: complex) -> None:
        x, y = round(at.real), round(at.imag)
        for tile, right, down in tiles:
            self.image.paste(tile, (x + right, y + down), tile)

    def take(self, tiles: list[Tile], at: complex) -> None:
        """This harms no other sprite, since a tile covers only its own sprite's cells."""
        x, y = round(at.real), round(at.imag)
        for tile, right, down in tiles:
            box = x + right, y + down, x + right + tile.width, y + down + tile.height
            self.image.paste(self.backdrop.crop(box), box)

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
    source = svg.static(scene, complex(left, top))
    png = resvg_py.svg_to_bytes(source, background=background, skip_system_fonts=True)
    return Image.open(io.BytesIO(png))


def encoded(image: Image.Image, format: str) -> bytes:
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()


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
