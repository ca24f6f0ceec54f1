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
from slide.render.bitmap import Box, Canvas, encoded, rasterised

# In hundredths of a second.
_FRAME = 3
# In all the frames of a GIF together, unless it takes more to show each move once.
_MAX_PIXELS = 400_000_000
_TRANSPARENT = 255
_DO_NOT_DISPOSE = 1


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
    canvas = Canvas(animation.scene)
    images = _full_frames(animation, canvas)
    before, start = next(images)
    colors = _colors(before, canvas.backdrop)
    yield Frame(_indexed(before, colors), (0, 0, *before.size), start)
    for image, start in images:
        change = ImageChops.difference(image, before)
        if box := change.getbbox():
            patch = _indexed(image.crop(box), colors)
            unchanged = change.crop(box).point([0, *[255] * 255] * 3).convert("L")
            patch.paste(_TRANSPARENT, mask=unchanged.point([255, *[0] * 255]))
            patch.info["transparency"] = _TRANSPARENT
            yield Frame(patch, box, start)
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


def _full_frames(animation: Animation, canvas: Canvas) -> Iterator[tuple[Image.Image, int]]:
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
                canvas.take(tiles[old[key]], key[1])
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


def _colors(first: Image.Image, backdrop: Image.Image) -> Image.Image:
    """One palette for all frames. The backdrop has the colours that the pieces hide at first."""
    both = Image.new("RGB", (first.width, 2 * first.height))
    both.paste(first)
    both.paste(backdrop, (0, first.height))
    return both.quantize(_TRANSPARENT)


def _indexed(image: Image.Image, colors: Image.Image) -> Image.Image:
    indexed = image.quantize(palette=colors, dither=Image.Dither.NONE)
    # The transparent colour is the last of a full palette.
    indexed.putpalette(bytes(colors.getpalette() or ()).ljust(3 * 256, b"\0"))
    return indexed
