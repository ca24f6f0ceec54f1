"""Slides that stay packed, four bytes each, since a solution may have tens of millions."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import overload

from slide import _core
from slide.model.moves import SolutionMove, each_slide
from slide.support.text import counted

_CHUNK_BYTES = 4 << 14


class PackedSlides(Sequence[SolutionMove]):
    """A read-only sequence that makes each `SolutionMove` when it is asked for."""

    def __init__(self, slides: bytes) -> None:
        self._bytes = slides

    def __bytes__(self) -> bytes:
        return self._bytes

    @overload
    def __getitem__(self, index: int) -> SolutionMove: ...
    @overload
    def __getitem__(self, index: slice) -> "PackedSlides": ...
    def __getitem__(self, index: int | slice) -> "SolutionMove | PackedSlides":
        if isinstance(index, slice):
            return PackedSlides(memoryview(self._bytes).cast("I")[index].tobytes())
        at = range(0, len(self._bytes), 4)[index]
        return SolutionMove(*self._bytes[at : at + 4])

    def __len__(self) -> int:
        return len(self._bytes) // 4

    def __iter__(self) -> Iterator[SolutionMove]:
        # In parts, between which `list` hears Ctrl-C.
        return chain.from_iterable(map(each_slide, _chunks(self._bytes)))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PackedSlides):
            return self._bytes == other._bytes
        return isinstance(other, list) and len(self) == len(other) and list(self) == other

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'slide')}>"


def as_lines(slides: bytes) -> Iterator[bytes]:
    """`row col to_row to_col` lines, in chunks."""
    return map(_core.format_slides, _chunks(slides))


def _chunks(slides: bytes) -> Iterator[bytes]:
    for start in range(0, len(slides), _CHUNK_BYTES):
        yield slides[start : start + _CHUNK_BYTES]
