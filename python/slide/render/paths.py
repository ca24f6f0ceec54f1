"""SVG paths of M, L, C and Z, and tracing them around cells.

A point is a complex number, x + yj, with y downwards. Multiplying by 1j turns it clockwise.
"""

from collections.abc import Iterator
from itertools import pairwise

from slide.model.pieces import Shape

# How far along its tangents the handles of a cubic must lie to draw a quarter of a circle.
HANDLE = 0.5523
_HEADINGS = (1 + 0j, 1j, -1 + 0j, -1j)


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def pair(point: complex) -> str:
    return f"{number(point.real)} {number(point.imag)}"


def line(*points: complex) -> str:
    return "M" + "L".join(map(pair, points))


def box(corner: complex, size: complex, radius: float = 0) -> str:
    return _rounded([corner + point for point in _corners(size)], radius)


def outline(shape: Shape, cell: int, gap: float, radius: float, lift: float = 0) -> str:
    """The border of a shape whose place is at 0, `gap` inside its cells of `cell` pixels.

    Borders that face down are `lift` higher. Holes run the other way round, so they stay empty.
    """
    return "".join(_rounded(corners, radius) for corners in _borders(shape, cell, gap, lift))


def sides(shape: Shape, cell: int, gap: float) -> str:
    """The same border as separate lines, which can be drawn a few at a time."""
    borders = _borders(shape, cell, gap, 0)
    return "".join(line(*side) for corners in borders for side in pairwise([*corners, corners[0]]))


def perimeter(shape: Shape) -> int:
    """In sides of cells."""
    if shape.is_rectangle:
        return 2 * (shape.height + shape.width)
    cells = set(shape.cells)
    return 2 * sum(((r - 1, c) not in cells) + ((r, c - 1) not in cells) for r, c in cells)


def stripes(cell: int, width: float) -> Iterator[list[complex]]:
    """The corners of each slanting stripe across a cell at 0. They run on in its neighbours."""
    for turn in range(round(1 / width)):
        edges = 2 * turn * width, (2 * turn + 1) * width
        near, far = (complex(min(edge, 1), max(edge - 1, 0)) * cell for edge in edges)
        yield [near, far, complex(far.imag, far.real), complex(near.imag, near.real)]


def _corners(size: complex) -> list[complex]:
    return [0j, complex(size.real, 0), size, complex(0, size.imag)]


def _borders(shape: Shape, cell: int, gap: float, lift: float) -> Iterator[list[complex]]:
    loops = [_corners(complex(shape.width, shape.height))] if shape.is_rectangle else _loops(shape)
    for loop in loops:
        corners = []
        for point, into, out in _turns(loop):
            raised = lift * 1j if -1 in (into, out) else 0
            corners.append(point * cell + (into + out) * 1j * gap - raised)
        yield corners


def _loops(shape: Shape) -> Iterator[list[complex]]:
    """The corners of each border, in the order that keeps the cells on the right."""
    # For each cell's centre, a bit for each heading in which a side of it has been traced.
    traced = dict.fromkeys((complex(col + 0.5, row + 0.5) for row, col in shape.cells), 0)
    for centre in traced:
        for heading in _HEADINGS:
            if centre - heading * 1j in traced:
                continue
            loop, inside = [], centre
            while not traced[inside] & (bit := 1 << _HEADINGS.index(heading)):
                traced[inside] |= bit
                corner = inside + heading * (0.5 - 0.5j)
                # Turning right first keeps apart cells that touch only at a corner.
                if (ahead := inside + heading) not in traced:
                    heading *= 1j
                    loop.append(corner)
                elif (to_the_left := ahead - heading * 1j) in traced:
                    inside, heading = to_the_left, heading * -1j
                    loop.append(corner)
                else:
                    inside = ahead
            if loop:
                yield loop


def _turns(loop: list[complex]) -> Iterator[tuple[complex, complex, complex]]:
    """Each corner, with the headings into it and out of it."""
    for index, point in enumerate(loop):
        into, out = point - loop[index - 1], loop[(index + 1) % len(loop)] - point
        yield point, into / abs(into), out / abs(out)


def _rounded(corners: list[complex], radius: float) -> str:
    if not radius:
        return line(*corners) + "Z"
    near = radius * (1 - HANDLE)
    bends = (
        f"{pair(point - into * radius)}"
        f"C{pair(point - into * near)} {pair(point + out * near)} {pair(point + out * radius)}"
        for point, into, out in _turns(corners)
    )
    return f"M{'L'.join(bends)}Z"
