"""A picture as data, in pixels, for `svg` and `bitmap` to draw alike. Points are as in `paths`."""

from typing import Literal, NamedTuple

from slide.model.pieces import Shape
from slide.render.emblems import EMBLEMS
from slide.render.paths import outline
from slide.render.style import Hue, Patch

# Left, top, right and bottom.
Box = tuple[int, int, int, int]


class Paint(NamedTuple):
    """A filled path, or a line if it has a `stroke`."""

    path: str
    color: str
    stroke: float = 0
    dashed: bool = False
    at: complex = 0


class Text(NamedTuple):
    """Printable text, no wider than `room`. `at` is halfway up its capitals."""

    text: str
    at: complex
    size: float
    color: str
    room: float
    anchor: Literal["start", "middle"] = "start"
    bold: bool = True

    def baseline(self, size: float) -> complex:
        """Where it stands, at the font size that made it fit."""
        return self.at + 0.36j * size


class PlacedEmblem(NamedTuple):
    """An emblem, with its corner `at`."""

    emblem: str
    hue: Hue
    at: complex
    scale: float

    def paints(self) -> list[Paint]:
        """Within the emblem's own box."""
        layers = EMBLEMS[self.emblem].layers
        return [Paint(path, getattr(self.hue, tone), stroke) for path, tone, stroke in layers]


Mark = Paint | Text | PlacedEmblem


class Body(NamedTuple):
    """A piece's outline, or the walls', on cells of `cell` pixels. It stays within them."""

    shape: Shape
    cell: int
    face: str
    edge: str
    gap: float
    radius: float
    depth: float

    def paints(self) -> list[Paint]:
        border = self.shape, self.cell, self.gap, self.radius
        if not self.depth:
            # A gap of half a pixel on each side would blur, so all of it goes to one side.
            return [Paint(outline(*border), self.face, at=-self.gap * (1 + 1j))]
        return [Paint(outline(*border), self.edge), Paint(outline(*border, self.depth), self.face)]


class Sprite(NamedTuple):
    """A piece or the walls, with its place at 0. The marks lie within `patch`."""

    body: Body
    patch: Patch = Patch(0, 0, 1, 1)
    marks: tuple[Mark, ...] = ()


class PlacedSprite(NamedTuple):
    sprite: Sprite
    at: complex


class Scene(NamedTuple):
    """Marks on a page, and sprites on top of them. `title` is for those who cannot see it."""

    width: int
    height: int
    page: str
    title: str
    marks: list[Mark]
    sprites: list[PlacedSprite]
