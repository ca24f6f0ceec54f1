"""Animations in pixels: each frame is a patch on the one before, so only two are ever held.

Pillow's `save_all` holds every frame, which takes three to eight times the memory for a usual
solution. So the GIF is streamed here, from frames that Pillow encodes.
"""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

from PIL import GifImagePlugin, Image, ImageChops

from slide.render import fonts
from slide.render.animation import CLOSING, Animation, Transition, eased, route_shares
from slide.render.bitmap import PIXEL_BYTES, Canvas, bands, colors_of, encoded, indexed, rasterised
from slide.render.scene import Box
from slide.support import budget

# In hundredths of a second.
_FRAME = 3
# In all the frames of a GIF together, unless it takes more to show each move once.
_MAX_PIXELS = 400_000_000
# The last colour of a full palette.
_TRANSPARENT = 255
_DO_NOT_DISPOSE = 1
# The backdrop, the canvas, two frames, and patches of a byte for each pixel.
_IMAGES_HELD = 5


class Frame(NamedTuple):
    """The pixels that change at `start`. The others within `box` are transparent."""

    image: Image.Image
    box: Box
    start: int

    def png(self) -> tuple[bytes, Box, int]:
        return encoded(self.image, "PNG"), self.box, self.start

    def gif(self, end: int) -> list[bytes]:
        options = {"transparency": _TRANSPARENT, "disposal": _DO_NOT_DISPOSE}
        time = 10 * (end - self.start)
        return GifImagePlugin.getdata(self.image, self.box[:2], duration=time, **options)


def frames(animation: Animation) -> Iterator[Frame]:
    scene = animation.scene
    budget.require(_IMAGES_HELD * PIXEL_BYTES * scene.width * scene.height)
    canvas = Canvas(scene)
    backdrop = canvas.image.copy()
    images = _full_frames(animation, canvas, backdrop)
    before, start = next(images)
    # The backdrop has the colours that the pieces hide at first.
    colors = colors_of([before, backdrop], _TRANSPARENT)
    yield Frame(indexed(before, colors), (0, 0, *before.size), start)
    for image, start in images:
        if frame := _changes(before, image, colors, start):
            yield frame
        before = image


def gif(animation: Animation) -> Iterator[bytes]:
    patches = frames(animation)
    frame = next(patches)
    yield from GifImagePlugin.getheader(frame.image, info={"loop": 0, "optimize": False})[0]
    for following in patches:
        yield from frame.gif(following.start)
        frame = following
    yield from frame.gif(animation.duration)
    yield b";"


def _full_frames(
    animation: Animation, canvas: Canvas, backdrop: Image.Image
) -> Iterator[tuple[Image.Image, int]]:
    """Whole pictures, each with the time at which it appears."""
    tiles = [canvas.tiles(piece.sprite) for piece in animation.pieces]
    places = [piece.at for piece in animation.pieces]
    for piece, place in enumerate(places):
        canvas.put(tiles[piece], place)
    pixels = animation.scene.width * animation.scene.height
    interval = max(_FRAME, (animation.duration - CLOSING) * pixels / _MAX_PIXELS)
    for transition in animation.transitions():
        bar = rasterised([transition.progress], animation.progress_box)
        for time, moved in _frame_times(transition, interval if animation.glides else None):
            # Where a piece takes the place of its twin, there is nothing to draw.
            old = {(id(tiles[piece]), places[piece]): piece for piece in moved}
            new = {(id(tiles[piece]), place): piece for piece, place in moved.items()}
            for key in old.keys() - new.keys():
                canvas.take(tiles[old[key]], key[1], backdrop)
            for key in new.keys() - old.keys():
                canvas.put(tiles[new[key]], key[1])
            for piece, place in moved.items():
                places[piece] = place
            image = canvas.image.copy()
            image.paste(bar, animation.progress_box, bar)
            fonts.write(image, transition.caption)
            yield image, time


def _frame_times(
    transition: Transition, interval: float | None
) -> Iterator[tuple[int, dict[int, complex]]]:
    start, time, routes = transition.start, transition.end - transition.start, transition.routes
    count = max(1, int(time / interval)) if interval and routes else 1
    for turn in range(1, count):
        moved = {piece: _along(route, eased(turn / count)) for piece, route in routes.items()}
        yield start + time * (turn - 1) // count, moved
    yield start + time * (count - 1) // count, {piece: route[-1] for piece, route in routes.items()}


def _along(route: list[complex], share: float) -> complex:
    shares = route_shares(route)
    leg = bisect.bisect(shares, share) - 1
    part = (share - shares[leg]) / (shares[leg + 1] - shares[leg])
    return route[leg] + (route[leg + 1] - route[leg]) * part


def _changes(
    before: Image.Image, image: Image.Image, colors: Image.Image, start: int
) -> Frame | None:
    patch, boxes = Image.new("P", image.size, _TRANSPARENT), []
    for band in bands(image):
        change = ImageChops.difference(image.crop(band), before.crop(band))
        if within := change.getbbox():
            box = within[0], within[1] + band[1], within[2], within[3] + band[1]
            changed = change.crop(within).point([0, *[255] * 255] * 3).convert("L")
            part = indexed(image.crop(box), colors)
            patch.paste(part, box, changed.point([0, *[255] * 255]))
            boxes.append(box)
    if not boxes:
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    box = min(lefts), min(tops), max(rights), max(bottoms)
    patch = patch.crop(box)
    patch.putpalette(part.getpalette() or ())
    patch.info["transparency"] = _TRANSPARENT
    return Frame(patch, box, start)
