"""The pictures on the pieces, as paths that both SVG and a canvas can draw."""

import cmath
import re
from typing import Literal, NamedTuple

from slide.render.paths import HANDLE, pair

Tone = Literal["face", "edge", "light", "soft", "dark"]


class Layer(NamedTuple):
    """`path` is SVG path data of absolute M, L, C and Z only; `tone` names a shade of the piece.

    It is filled, unless `stroke` gives the width of a line with round caps and joins.
    """

    path: str
    tone: Tone
    stroke: float = 0


class Emblem(NamedTuple):
    """Layers, from the bottom up, within a box whose corner is at 0, 0."""

    width: int
    height: int
    layers: tuple[Layer, ...]


def _oval(x: float, y: float, across: float, down: float | None = None, turn: float = 0) -> str:
    """An ellipse by its centre and radii, turned clockwise by a fraction of a whole turn."""
    spin = cmath.rect(1, turn * cmath.tau)

    def at(unit: complex) -> str:
        return pair(
            complex(x, y) + complex(unit.real * across, unit.imag * (down or across)) * spin
        )

    arcs = (
        f"C{at(a * (1 + HANDLE * 1j))} {at(a * (HANDLE + 1j))} {at(a * 1j)}"
        for a in (1, 1j, -1, -1j)
    )
    return f"M{at(1)}{''.join(arcs)}Z"


def _petals(count: int, reach: float, length: float, breadth: float, phase: float = 0) -> str:
    """Ovals that point away from 50, 50."""
    turns = [(petal + phase) / count - 0.25 for petal in range(count)]
    centres = [50 + 50j + cmath.rect(reach, turn * cmath.tau) for turn in turns]
    return "".join(
        _oval(centre.real, centre.imag, length, breadth, turn)
        for centre, turn in zip(centres, turns, strict=True)
    )


def _mirrored(path: str) -> str:
    """The path and its mirror image, in a box 100 wide."""
    return path + re.sub(
        r"([\d.]+) ([\d.]+)",
        lambda point: pair(complex(100 - float(point[1]), float(point[2]))),
        path,
    )


def _emblem(width: int, height: int, *layers: Layer) -> Emblem:
    return Emblem(width, height, layers)


EMBLEMS = {
    "lion": _emblem(
        100,
        100,
        Layer(_petals(12, 35, 15, 11, 0.5), "edge"),
        Layer(_petals(12, 31, 15, 10), "soft"),
        Layer(_mirrored(_oval(29, 28, 9)), "light"),
        Layer(_mirrored(_oval(29, 28, 4.8)), "face"),
        Layer(
            "M50 23C68 23 78 35 78 51C78 69 64 81 50 81C36 81 22 69 22 51C22 35 32 23 50 23Z",
            "light",
        ),
        Layer("M39 22C43 19 57 19 61 22C59 28 54 32 50 35C46 32 41 28 39 22Z", "soft"),
        Layer(_mirrored(_oval(31.5, 58, 4.6, 3.2)), "soft"),
        Layer(_mirrored(_oval(38, 47, 3.2, 3.9)), "dark"),
        Layer(_oval(39, 45.6, 1.1) + _oval(63, 45.6, 1.1), "light"),
        Layer("M44 55C47 53.5 53 53.5 56 55C58 57 53 62.5 50 62.5C47 62.5 42 57 44 55Z", "dark"),
        Layer(_mirrored("M50 62L50 64C50 70 42 71 40 66"), "dark", 2),
    ),
    "owl": _emblem(
        100,
        170,
        Layer("M4 156L96 156", "edge", 7),
        Layer(
            "M12 12C24 14 30 20 35 24C44 21 56 21 65 24C70 20 76 14 88 12C90 24 88 32 87 38"
            "C96 56 95 80 94 98C92 132 74 150 50 150C26 150 8 132 6 98C5 80 4 56 13 38"
            "C12 32 10 24 12 12Z",
            "edge",
        ),
        Layer(
            "M50 78C68 78 76 94 76 112C76 134 64 146 50 146C36 146 24 134 24 112"
            "C24 94 32 78 50 78Z",
            "soft",
        ),
        Layer(_mirrored(_oval(32, 55, 20)), "light"),
        Layer(_mirrored(_oval(33, 55, 9)), "dark"),
        Layer(_oval(36, 51.5, 3) + _oval(70, 51.5, 3), "light"),
        Layer("M50 61C54 63 57 66 57 69L50 83L43 69C43 66 46 63 50 61Z", "dark"),
        Layer(
            _mirrored("M35 101C37 107 44 107 46 101M35 127C37 133 44 133 46 127")
            + "M44.5 114C46.5 120 53.5 120 55.5 114",
            "edge",
            3,
        ),
        Layer(_mirrored("M35 150L35 158M42 150L42 158"), "light", 5),
    ),
    "fish": _emblem(
        170,
        100,
        Layer(
            "M56 24C66 8 88 4 108 10C104 18 104 26 108 36Z"
            "M70 76C76 90 88 95 102 92C98 84 98 76 100 66Z",
            "edge",
        ),
        Layer(
            "M120 50C132 32 148 20 167 20C166 34 162 43 155 50C162 57 166 66 167 80"
            "C148 80 132 68 120 50Z",
            "edge",
        ),
        Layer(
            "M16 50C26 28 48 18 68 18C96 18 118 34 134 50C118 66 96 82 68 82C48 82 26 72 16 50Z",
            "light",
        ),
        Layer("M58 18.7C90 14 116 32 134 50C116 68 90 86 58 81.3C70 64 70 36 58 18.7Z", "soft"),
        Layer(
            "M79 31C86 33 86 41 80 43M81 44C88 46 88 54 81 56M80 57C86 59 86 67 79 69"
            "M96 38C103 40 103 48 97 50C103 52 103 60 96 62M111 45C117 47 117 53 111 55",
            "edge",
            2.6,
        ),
        Layer(_oval(42, 43, 5.5), "dark"),
        Layer(_oval(43.8, 41, 1.8) + _oval(8, 32, 3.2) + _oval(14, 17, 5), "light"),
        Layer("M26 58C30 62 36 63 41 61", "dark", 2.6),
    ),
    "chick": _emblem(
        100,
        100,
        Layer(_mirrored("M40 84L40 94L33 94"), "edge", 5),
        Layer(_mirrored(_oval(13, 60, 13, 7.5, -0.14)), "soft"),
        Layer(_oval(46, 13, 10, 4.5, 0.19) + _oval(56, 15, 8, 4, -0.14), "light"),
        Layer(_oval(50, 53, 36, 34), "light"),
        Layer(_mirrored(_oval(28, 58, 6.5, 4.5)), "soft"),
        Layer(_mirrored(_oval(36, 46, 4.4, 5.2)), "dark"),
        Layer("M50 49L59 55L50 64L41 55Z", "edge"),
    ),
    "turtle": _emblem(
        100,
        100,
        Layer(_oval(50, 15, 11, 13) + "M45 84L55 84L50 98Z", "light"),
        Layer(
            _mirrored(_oval(20, 36, 16, 7.5, 0.07)) + _mirrored(_oval(26, 79, 12, 6.5, -0.13)),
            "light",
        ),
        Layer(_mirrored(_oval(45, 12, 1.9)), "dark"),
        Layer(_oval(50, 56, 30, 32), "edge"),
        Layer(_oval(50, 56, 25, 27), "soft"),
        Layer("M50 43L61 49.5L61 62.5L50 69L39 62.5L39 49.5Z", "light"),
        Layer(
            _mirrored("M50 28L50 43L39 49.5L39 62.5L50 69L50 84M39 49.5L27 42M39 62.5L27 70"),
            "edge",
            2.6,
        ),
    ),
    "blossom": _emblem(
        100,
        100,
        Layer(_petals(5, 27, 15, 7, 0.5), "edge"),
        Layer(_petals(5, 25, 20, 15), "light"),
        Layer(_petals(5, 17, 12, 6), "soft"),
        Layer(_oval(50, 50, 10), "edge"),
    ),
}
