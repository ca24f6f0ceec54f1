"""Shuffles a board however full it is, by re-tiling sub-rectangles.

A *block* is a rectangle whose outline cuts no piece. Mirroring a block, or exchanging two of one
size, keeps the board valid and its pieces the same. Each such change makes new blocks, so pieces
travel across the whole board and part from their neighbours.
"""

from random import Random

from slide.generator.geometry import Floor, Rectangle, in_random_order, runs, set_bits
from slide.generator.sides import Size
from slide.support import budget

_SEAM = ord("1")
# Rounds cost time in proportion to the board's area, so small boards can afford more.
_CELLS_TO_MIX = 200_000
_MIN_ROUNDS, _MAX_ROUNDS = 3, 12

# The seams inside a block, row by row: those left of a cell, and those above one.
_Interior = tuple[list[bytearray], list[bytearray]]


def mix(
    height: int, width: int, pieces: list[Rectangle], random: Random, *, is_quick: bool = False
) -> list[Rectangle]:
    """Another arrangement of the same large pieces; now and then the same one."""
    tiling = _Tiling(height, width, pieces)
    rounds = min(_MAX_ROUNDS, max(_MIN_ROUNDS, _CELLS_TO_MIX // (height * width)))
    for _ in range(1 if is_quick else rounds):
        for size in in_random_order(_block_sizes(height, width, pieces, random), random):
            budget.check()
            tiling.shuffle_blocks(*size, random)
        pieces = tiling.pieces()
    return pieces


def _block_sizes(height: int, width: int, pieces: list[Rectangle], random: Random) -> list[Size]:
    """Sizes worth a try: each piece's, a little more than that, and bands across the board."""
    sizes = {(height, width)}
    at = {(row, col): (tall, wide) for row, col, tall, wide in pieces}
    for row, col, tall, wide in pieces:
        beside = at.get((row, col + wide), (tall, 1))
        below = at.get((row + tall, col), (1, wide))
        sizes.update([(tall, wide), (tall, wide + beside[1]), (tall + below[0], wide)])
    for tall, wide in sorted(sizes):
        sizes.add((random.randint(tall, 2 * tall), random.randint(wide, 2 * wide)))
        sizes.update([(tall, width), (height, wide)])
        sizes.update([(random.randint(1, height), width), (height, random.randint(1, width))])
    return sorted(size for size in sizes if size[0] <= height and size[1] <= width)


class _Tiling:
    """A board as the seams between its pieces: a digit 1 left of a cell, or above it."""

    def __init__(self, height: int, width: int, pieces: list[Rectangle]) -> None:
        self._height, self._width = height, width
        self._stride = stride = width + 1
        self._left = bytearray(b"1" * stride * height)
        self._above = bytearray((b"1" * width + b"0") * (height + 1))
        self._masks: tuple[int, int] | None = None
        for row, col, tall, wide in pieces:
            corner = row * stride + col
            for cell in range(corner, corner + tall * stride, stride):
                self._left[cell + 1 : cell + wide] = b"0" * (wide - 1)
                if cell != corner:
                    self._above[cell : cell + wide] = b"0" * wide

    def pieces(self) -> list[Rectangle]:
        left, above, stride = self._left, self._above, self._stride
        pieces = []
        for corner in set_bits(_as_mask(left) & _as_mask(above)):
            wide = left.index(_SEAM, corner + 1) - corner
            tall = 1
            while above[corner + tall * stride] != _SEAM:
                tall += 1
            if tall * wide > 1:
                pieces.append((corner // stride, corner % stride, tall, wide))
        return pieces

    def shuffle_blocks(self, tall: int, wide: int, random: Random) -> None:
        """Deal disjoint blocks of this size out again, each mirrored at random."""
        stride = self._stride
        left, above = self._masks = self._masks or (_as_mask(self._left), _as_mask(self._above))
        sides, tops = runs(left, tall, stride), runs(above, wide)
        blocks = sides & sides >> wide & tops & tops >> tall * stride
        if not blocks:
            return
        self._masks = None
        floor = Floor(self._height, self._width)
        corners = [
            corner
            for corner in in_random_order(set_bits(blocks), random)
            if floor.claim(corner // stride, corner % stride, tall, wide)
        ]
        interiors = [self._read(corner, tall, wide) for corner in corners]
        for corner, interior in zip(corners, in_random_order(interiors, random), strict=True):
            self._write(corner, interior, random.getrandbits(2))

    def _read(self, corner: int, tall: int, wide: int) -> _Interior:
        rows = range(corner, corner + tall * self._stride, self._stride)
        return (
            [self._left[cell + 1 : cell + wide] for cell in rows],
            [self._above[cell : cell + wide] for cell in rows[1:]],
        )

    def _write(self, corner: int, interior: _Interior, mirrors: int) -> None:
        across, down = (-1 if mirrors & 1 else 1), (-1 if mirrors & 2 else 1)
        for seams, lines, cell in (
            (self._left, interior[0], corner + 1),
            (self._above, interior[1], corner + self._stride),
        ):
            for line in lines[::down]:
                seams[cell : cell + len(line)] = line[::across]
                cell += self._stride


def _as_mask(digits: bytearray) -> int:
    return int(digits[::-1], 2)
