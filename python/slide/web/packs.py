"""The packs that the server holds: the bundled ones, the command's, and those opened last.

A pack is too large for the address and for each request, so the page names it by an id.
"""

import threading
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException

from slide import library
from slide.formats.packs import load_pack
from slide.model.pack import Pack
from slide.model.puzzle import Puzzle
from slide.web import layouts, levels, wire

_MOST_OPENED = 4
_MOST_PREVIEWS = 200
_UNKNOWN = "This address is of a pack that is no longer open. Open its file again."


class Held(NamedTuple):
    """`described` is what the page's list shows."""

    pack: Pack
    described: dict[str, Any]

    def level(self, number: int) -> dict[str, Any]:
        self._require(number)
        puzzle, listed = self.pack[number - 1], self.described["levels"][number - 1]
        loaded = layouts.loaded(layouts.written(layouts.unnamed(puzzle)))
        own = {"notes": layouts.notes_of(puzzle), "key": listed["key"], "metric": listed["metric"]}
        return loaded | own

    def previews(self, first: int, count: int) -> list[dict[str, Any] | None]:
        self._require(first)
        count = max(0, min(count, _MOST_PREVIEWS))
        return [_preview(puzzle) for puzzle in self.pack[first - 1 : first - 1 + count]]

    def _require(self, number: int) -> None:
        if not 1 <= number <= len(self.pack):
            raise HTTPException(400, f"The levels are numbered from 1 to {len(self.pack)}.")


class Packs:
    def __init__(self) -> None:
        self._kept: dict[str, Held] = {}
        # The one that was used last comes last.
        self._opened: dict[str, Held] = {}
        self._lock = threading.Lock()

    def keep(self, pack: Pack) -> str:
        """Holds the command's pack for good, and gives its id."""
        if pack.name in library.packs() and self.find(pack.name).pack == pack:
            return pack.name
        held = _held(pack)
        self._kept[held.described["id"]] = held
        return str(held.described["id"])

    def open(self, pack: Pack) -> dict[str, Any]:
        held = _held(pack)
        with self._lock:
            self._opened.pop(held.described["id"], None)
            self._opened[held.described["id"]] = held
            if len(self._opened) > _MOST_OPENED:
                del self._opened[next(iter(self._opened))]
        return {"pack": held.described}

    def find(self, id: str) -> Held:
        with self._lock:
            if held := self._opened.pop(id, None):
                return self._opened.setdefault(id, held)
        # A path is never built from the request: the id only picks among the library's own.
        if id not in self._kept and id in library.packs():
            self._kept[id] = _held(load_pack(str(library.find_pack(id))), id)
        if id not in self._kept:
            raise HTTPException(404, _UNKNOWN)
        return self._kept[id]

    def all(self) -> list[dict[str, Any]]:
        """The bundled ones first, each with the picture of its last level."""
        bundled = {name: self.find(name) for name in library.packs()}
        with self._lock:
            found = bundled | self._kept | self._opened
        return [
            held.described | {"puzzle": _preview(held.pack[-1]), "isBundled": id in bundled}
            for id, held in found.items()
        ]


def _held(pack: Pack, id: str | None = None) -> Held:
    listed = list(map(levels.listing, pack.levels))
    id = id or levels.digest((level["key"], level["name"]) for level in listed)
    return Held(pack, {"id": id, "title": levels.title_of(pack), "levels": listed})


def _preview(puzzle: Puzzle) -> dict[str, Any] | None:
    return wire.to_page(puzzle) if levels.has_preview(puzzle) else None
