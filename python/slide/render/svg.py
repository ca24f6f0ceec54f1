"""Scenes and films as SVG. There is no script: CSS moves the pieces, unless motion is unwanted."""

from __future__ import annotations

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape

from slide.render.film import Beat, Film, milestones, time_to_cover
from slide.render.paths import number, pair
from slide.render.scene import Figure, Mark, Paint, Placed, Scene, Stamp, Text
from slide.support.text import columns

_FONTS = "system-ui,'Segoe UI',Helvetica,Arial,sans-serif"
# The width of an average letter, in font sizes. The viewer's font is not known here.
_LETTER_WIDTH = {False: 0.52, True: 0.64}
_PAGE_RADIUS = 16
# The length of a dash, and of the gap after it, in widths of its line.
_DASH = 3
# Stands for the prefix of every id, and can be in no printable text.
_OWN = "\0"
_EASINGS = {
    (True, True): "cubic-bezier(.37,0,.63,1)",
    (True, False): "cubic-bezier(.12,0,.39,0)",
    (False, True): "cubic-bezier(.61,1,.88,1)",
    (False, False): "linear",
}


def still(scene: Scene, origin: complex = 0) -> str:
    """`origin` is the point of the scene at the picture's upper left."""
    document = _Document(scene)
    document.set_scene()
    return document.text(origin)


def animation(film: Film) -> str:
    document = _Document(film.scene, film.duration)
    document.set_scene()
    beats = list(film.beats())
    keyframes: defaultdict[int, list[str]] = defaultdict(list)
    for beat in beats:
        for actor, route in beat.routes.items():
            keyframes[actor] += _keyframes(document, beat, route, film.actors[actor].at)
    for actor, placed in enumerate(film.actors):
        motion = ""
        if frames := keyframes.get(actor):
            # Without a last keyframe, it would drift back to where it began.
            motion = document.animate([*frames, "to" + frames[-1].partition("%")[2]])
        document.place(placed, motion)
    ends = [*(beat.start for beat in beats[1:]), film.duration]
    for beat, end in zip(beats, ends, strict=True):
        document.show(document.mark(beat.caption) + document.mark(beat.progress), beat.start, end)
    return document.text()


def slideshow(
    scene: Scene, patches: Iterable[tuple[bytes, Sequence[int], int]], duration: int = 0
) -> str:
    """PNG files, each with its box and the time at which it is laid over the earlier ones."""
    document = _Document(scene, duration)
    for png, (left, top, right, bottom), start in patches:
        image = (
            f'<image x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" '
            f'xlink:href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
        )
        document.show(image, start, duration)
    return document.text()


def _keyframes(document: _Document, beat: Beat, route: list[complex], home: complex) -> list[str]:
    def keyframe(time: float, point: complex, easing: str = "") -> str:
        shift = point - home
        easing = easing and f";animation-timing-function:{easing}"
        move = f"translate({number(shift.real)}px,{number(shift.imag)}px)"
        return f"{document.percent(time)}{{transform:{move}{easing}}}"

    if len(route) == 1:
        return [keyframe(beat.start, route[0])]
    times = [beat.start + (beat.end - beat.start) * time_to_cover(m) for m in milestones(route)]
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

    def set_scene(self) -> None:
        self._body += map(self.mark, self._scene.marks)
        for placed in self._scene.figures:
            self.place(placed)

    def place(self, placed: Placed, motion: str = "") -> None:
        x, y = pair(placed.at).split()
        self._body.append(
            f'<use xlink:href="#{self._figure(placed.figure)}" x="{x}" y="{y}"{motion}/>'
        )

    def show(self, content: str, start: int, end: int) -> None:
        """Add what is seen only for a time. Where nothing moves, the opening is all there is."""
        last = f"{self.percent(end)},to{{opacity:0}}" if end < self._duration else "to{opacity:1}"
        frames = [f"{self.percent(start)}{{opacity:1}}", last]
        motion = self.animate(frames) if start or end < self._duration else ""
        hidden = ' opacity="0"' if start else ""
        self._body.append(f"<g{hidden}{motion}>{content}</g>")

    def animate(self, keyframes: list[str]) -> str:
        """The attribute that gives an element these keyframes."""
        name = f"{_OWN}m{len(self._rules)}"
        self._rules.append(
            f".{name}{{animation:{name} {self._duration / 100}s step-end infinite}}"
            f"@keyframes {name}{{{''.join(keyframes)}}}"
        )
        return f' class="{name}"'

    def percent(self, time: float) -> str:
        return f"{round(100 * time / (self._duration or 1), 4):g}%"

    def mark(self, mark: Mark) -> str:
        if isinstance(mark, Stamp):
            place = f"translate({pair(mark.at)}) scale({mark.scale:.4g})"
            return f'<use xlink:href="#{self._emblem(mark)}" transform="{place}"/>'
        return _text(mark) if isinstance(mark, Text) else _path(mark)

    def text(self, origin: complex = 0) -> str:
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
            "</svg>\n",
        ]
        text = "\n".join(lines)
        # The pictures of one notebook share a page, and with it their ids and their rules.
        return text.replace(_OWN, "s" + hashlib.sha256(text.encode()).hexdigest()[:6])

    def _figure(self, figure: Figure) -> str:
        return self._ids.get(figure) or self._define(figure, [*figure.body.paints(), *figure.marks])

    def _emblem(self, stamp: Stamp) -> str:
        return self._ids.get(stamp[:2]) or self._define(stamp[:2], stamp.paints())

    def _define(self, key: object, marks: Iterable[Mark]) -> str:
        content = "".join(map(self.mark, marks))
        name = self._ids[key] = f"{_OWN}d{len(self._ids)}"
        self._definitions.append(f'<g id="{name}">{content}</g>')
        return name


def _path(paint: Paint) -> str:
    style = f'fill="{paint.color}"'
    if paint.stroke:
        style = f'fill="none" stroke="{paint.color}" stroke-width="{number(paint.stroke)}"'
    if paint.dashed:
        style += f' stroke-dasharray="{number(_DASH * paint.stroke)}"'
    if paint.at:
        style += f' transform="translate({pair(paint.at)})"'
    return f'<path d="{paint.path}" {style}/>'


def _text(text: Text) -> str:
    size = min(text.size, text.room / _LETTER_WIDTH[text.bold] / max(1, columns(text.text)))
    style = f'font-size="{number(size)}" fill="{text.color}"'
    style += ' font-weight="bold"' * text.bold + ' text-anchor="middle"' * (text.anchor == "middle")
    x, y = pair(text.baseline(size)).split()
    return f'<text x="{x}" y="{y}" {style}>{escape(text.text)}</text>'
