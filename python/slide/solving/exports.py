"""An exploration as a file, made a part at a time."""

import io
import zipfile
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from slide.solving.exploration import Exploration

# Deflate makes nothing smaller than this part of it.
_BEST_COMPRESSION = 1032
# Twice as fast as zlib's default level, for a quarter more bytes on a small board.
_LEVEL = 3

_LINE = "%d %d\n"
# GraphML as NetworkX lays it out.
_HEAD = b"""\
<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" \
xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xsi:schemaLocation="http://graphml.graphdrawing.org/xmlns \
http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd">
  <key id="d3" for="node" attr.name="position" attr.type="string" />
  <key id="d2" for="node" attr.name="distance" attr.type="long" />
  <key id="d1" for="graph" attr.name="start" attr.type="long" />
  <key id="d0" for="graph" attr.name="metric" attr.type="string" />
  <graph edgedefault="undirected">
"""
_NODE = """\
    <node id="%d">
      <data key="d2">%d</data>
      <data key="d3">%s</data>
    </node>
"""
_EDGE = '    <edge source="%d" target="%d" />\n'
_TAIL = b"""\
    <data key="d0">%s</data>
    <data key="d1">%d</data>
  </graph>
</graphml>
"""


class Export(NamedTuple):
    """The file takes at least `size` bytes."""

    size: int
    chunks: Iterator[bytes]


def edge_list(found: Exploration) -> Export:
    return Export(_size_of_edges(found, _LINE), _edges(found, _LINE))


def graphml(found: Exploration) -> Export:
    node = _NODE % (0, 0, escape(found._drawing(0), quote=False))
    size = found.states * len(node.encode()) + _size_of_edges(found, _EDGE)
    return Export(size, _graphml(found))


def npz(found: Exploration) -> Export:
    start = found.puzzle.start
    size = found.states * start.height * start.width * found._cell_bytes
    return Export(size // _BEST_COMPRESSION, _npz(found))


def _edges(found: Exploration, form: str) -> Iterator[bytes]:
    first = 0
    while first < found.states:
        text, first = found._table.edge_text(first, *form.split("%d"))
        yield text


def _size_of_edges(found: Exploration, form: str) -> int:
    """A position's number is written once for each of its moves, and two moves make an edge."""
    moves = digits = 0
    for length in range(1, len(str(found.states)) + 1):
        count = found._table.count_moves(10 ** (length - 1) if length > 1 else 0, 10**length)
        moves, digits = moves + count, digits + count * length
    return moves // 2 * len(form.replace("%d", "")) + digits


def _graphml(found: Exploration) -> Iterator[bytes]:
    yield _HEAD
    for chunk in found._nodes():
        nodes = (_NODE % (number, far, escape(text, quote=False)) for number, far, text in chunk)
        yield "".join(nodes).encode()
    yield from _edges(found, _EDGE)
    yield _TAIL % (found.metric.encode(), found.number(found.puzzle.start))


def _npz(found: Exploration) -> Iterator[bytes]:
    """`numpy.savez_compressed` would need the whole arrays."""
    from numpy.lib.format import write_array_header_1_0

    start, outlet = found.puzzle.start, _Outlet()
    arrays = [
        ("positions", (found.states, start.height, start.width), found._cell_bytes, found._grids()),
        ("distances", (found.states,), 4, found._distances()),
    ]
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=_LEVEL) as archive:
        for name, shape, size, parts in arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": f"<i{size}", "fortran_order": False, "shape": shape}
                write_array_header_1_0(member, header)
                for part in parts:
                    member.write(part)
                    yield outlet.take()
    yield outlet.take()


class _Outlet(io.RawIOBase):
    """A stream that cannot seek, and holds what is written until that is taken."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)
