"""Scenes and animations as SVG, with no script: CSS moves the pieces, unless motion is off."""

from __future__ import annotations

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from slide.render.animation import Animation, Transition, route_shares, time_to_cover
from slide.render.paths import number, pair
from slide.render.scene import Mark, Paint, PlacedEmblem, PlacedSprite, Scene, Sprite, Text
from slide.support.text import columns

_FONTS = "system-ui,'Segoe UI',Helvetica,Arial,sans-serif"
# The width of an average letter, in font sizes. The viewer's font is not known here.
_LETTER_WIDTH = {False: 0.52, True: 0.64}
_PAGE_RADIUS = 16
# The length of a dash, and of the gap after it, in widths of its line.
_DASH = 3
# Doors or an outline may take megabytes, and are the same on every board of a page.
_LONGEST_REPEATED_PATH = 200_000
# Stands for the prefix of every id, and can be in no printable text.
_ID_PREFIX = "\0"
_EASINGS = {
    (True, True): "cubic-bezier(.37,0,.63,1)",
    (True, False): "cubic-bezier(.12,0,.39,0)",
    (False, True): "cubic-bezier(.61,1,.88,1)",
    (False, False): "linear",
}


def static(scene: Scene, origin: complex = 0) -> Iterator[str]:
    """`origin` is the point of the scene at the picture's upper left."""
    document = _Document(scene)
    document.add_scene()
    return document.lines(origin)


def animated(animation: Animation) -> Iterator[str]:
    document = _Document(animation.scene, animation.duration)
    document.add_scene()
    transitions = list(animation.transitions())
    keyframes: defaultdict[int, list[str]] = defaultdict(list)
    for transition in transitions:
        for piece, route in transition.routes.items():
            keyframes[piece] += _keyframes(document, transition, route, animation.pieces[piece].at)
    for piece, placed in enumerate(animation.pieces):
        motion = ""
        if frames := keyframes.get(piece):
            # Without a last keyframe, it would drift back to where it began.
            motion = document.animate([*frames, "to" + frames[-1].partition("%")[2]])
        document.place(placed, motion)
    ends = [*(transition.start for transition in transitions[1:]), animation.duration]
    for transition, end in zip(transitions, ends, strict=True):
        document.show(_text(transition.caption) + _path(transition.progress), transition.start, end)
    return document.lines()


def slideshow(
    scene: Scene, patches: Iterable[tuple[bytes, Sequence[int], int]], duration: int = 0
) -> Iterator[str]:
    """PNG files, each with its box and the time at which it is laid over the earlier ones."""
    document = _Document(scene, duration)
    for png, (left, top, right, bottom), start in patches:
        image = (
            f'<image x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" '
            f'xlink:href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
        )
        document.show(image, start, duration)
    return document.lines()


def _keyframes(
    document: _Document, transition: Transition, route: list[complex], home: complex
) -> list[str]:
    def keyframe(time: float, point: complex, easing: str = "") -> str:
        shift = point - home
        easing = easing and f";animation-timing-function:{easing}"
        move = f"translate({number(shift.real)}px,{number(shift.imag)}px)"
        return f"{document.percent(time)}{{transform:{move}{easing}}}"

    if len(route) == 1:
        return [keyframe(transition.start, route[0])]
    duration = transition.end - transition.start
    times = [transition.start + duration * time_to_cover(share) for share in route_shares(route)]
    legs = range(len(route) - 1)
    easings = [_EASINGS[leg == legs[0], leg == legs[-1]] for leg in legs]
    return list(map(keyframe, times, route, [*easings, ""]))


class _Document:
    def __init__(self, scene: Scene, duration: int = 0) -> None:
        self._scene, self._duration = scene, duration
        self._body: list[str] = []
        self._rules: list[str] = []
        self._definitions: list[str] = []
        self._ids: dict[object, str] = {}

    def add_scene(self) -> None:
        for mark in self._scene.marks:
            if isinstance(mark, Paint) and len(mark.path) > _LONGEST_REPEATED_PATH:
                shared = mark._replace(at=0)
                self._use(self._ids.get(shared) or self._define(shared, [shared]), mark.at)
            else:
                self._body.append(self._mark(mark))
        for placed in self._scene.sprites:
            self.place(placed)

    def place(self, placed: PlacedSprite, motion: str = "") -> None:
        self._use(self._sprite(placed.sprite), placed.at, motion)

    def show(self, content: str, start: int, end: int) -> None:
        """Add what is seen only for a time. Where nothing moves, the opening is all there is."""
        last = f"{self.percent(end)},to{{opacity:0}}" if end < self._duration else "to{opacity:1}"
        frames = [f"{self.percent(start)}{{opacity:1}}", last]
        motion = self.animate(frames) if start or end < self._duration else ""
        hidden = ' opacity="0"' if start else ""
        self._body.append(f"<g{hidden}{motion}>{content}</g>")

    def animate(self, keyframes: list[str]) -> str:
        """The attribute that gives an element these keyframes."""
        name = f"{_ID_PREFIX}m{len(self._rules)}"
        self._rules.append(
            f".{name}{{animation:{name} {self._duration / 100}s step-end infinite}}"
            f"@keyframes {name}{{{''.join(keyframes)}}}"
        )
        return f' class="{name}"'

    def percent(self, time: float) -> str:
        return f"{round(100 * time / (self._duration or 1), 4):g}%"

    def _use(self, name: str, at: complex, motion: str = "") -> None:
        x, y = pair(at).split()
        self._body.append(f'<use xlink:href="#{name}" x="{x}" y="{y}"{motion}/>')

    def _mark(self, mark: Mark) -> str:
        if isinstance(mark, PlacedEmblem):
            place = f"translate({pair(mark.at)}) scale({mark.scale:.4g})"
            return f'<use xlink:href="#{self._emblem(mark)}" transform="{place}"/>'
        return _text(mark) if isinstance(mark, Text) else _path(mark)

    def lines(self, origin: complex = 0) -> Iterator[str]:
        width, height, page, title, _, _ = self._scene
        motion = [
            "<style>@media (prefers-reduced-motion:no-preference){",
            *self._rules,
            "}</style>",
        ]
        lines = [
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width}" height="{height}" viewBox="{pair(origin)} {width} {height}" '
            f'role="img" font-family="{_FONTS}" stroke-linecap="round" stroke-linejoin="round">',
            f"<title>{escape(title)}</title>",
            *(motion if self._rules else ()),
            "<defs>",
            *self._definitions,
            "</defs>",
            f'<rect width="{width}" height="{height}" rx="{_PAGE_RADIUS}" fill="{page}"/>',
            *self._body,
            "</svg>",
        ]
        digest = hashlib.sha256()
        for line in lines:
            digest.update(f"{line}\n".encode())
        # The pictures of one notebook share a page, and with it their ids and their rules.
        prefix = "s" + digest.hexdigest()[:6]
        return (f"{line}\n".replace(_ID_PREFIX, prefix) for line in lines)

    def _sprite(self, sprite: Sprite) -> str:
        return self._ids.get(sprite) or self._define(sprite, [*sprite.body.paints(), *sprite.marks])

    def _emblem(self, emblem: PlacedEmblem) -> str:
        return self._ids.get(emblem[:2]) or self._define(emblem[:2], emblem.paints())

    def _define(self, key: object, marks: Iterable[Mark]) -> str:
        content = "".join(map(self._mark, marks))
        name = self._ids[key] = f"{_ID_PREFIX}d{len(self._ids)}"
        self._definitions.append(f'<g id="{name}">{content}</g>')
        return name


def _path(paint: Paint) -> str:
    attributes = f'fill="{paint.color}"'
    if paint.stroke:
        attributes = f'fill="none" stroke="{paint.color}" stroke-width="{number(paint.stroke)}"'
    if paint.dashed:
        attributes += f' stroke-dasharray="{number(_DASH * paint.stroke)}"'
    if paint.at:
        attributes += f' transform="translate({pair(paint.at)})"'
    return f'<path d="{paint.path}" {attributes}/>'


def _text(text: Text) -> str:
    size = min(text.size, text.room / _LETTER_WIDTH[text.bold] / max(1, columns(text.text)))
    attributes = f'font-size="{number(size)}" fill="{text.color}"'
    attributes += ' font-weight="bold"' if text.bold else ""
    attributes += ' text-anchor="middle"' if text.anchor == "middle" else ""
    x, y = pair(text.baseline(size)).split()
    return f'<text x="{x}" y="{y}" {attributes}>{escape(text.text)}</text>'
