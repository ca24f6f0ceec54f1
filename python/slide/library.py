"""The bundled puzzles and packs.

A puzzle NAME is the file NAME: a drawing with its goal, numbered tiles, or a board file whose goal
is NAME.goal. It opens with `Field: value` comments, which `entry` reads without parsing the board.
A pack NAME is the file NAME.jsonl, as `slide design --preset` writes it.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from slide.errors import InvalidPuzzle
from slide.model.moves import METRICS, Metric

__all__ = ["Entry", "entries", "entry", "find", "names", "nearest", "path"]

# `find` knows these boards, but they have no goal.
_NOT_PUZZLES = ("utilityTestBoardOne", "utilityTestBoardTwo")
_PACK = ".jsonl"
_IGNORED = str.maketrans("", "", "-_ '\u2019")


class Entry(NamedTuple):
    """A bundled puzzle. `shortest` has only the metrics in which the length is proved."""

    name: str
    title: str
    aliases: tuple[str, ...]
    source: str
    height: int
    width: int
    solvable: bool
    shortest: dict[Metric, int]
    text: str

    def _facts(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if name != "text"}


class PackEntry(NamedTuple):
    """A bundled pack. Its levels' shortest lengths in `metric` run from `easiest` to `hardest`."""

    name: str
    levels: int
    height: int
    width: int
    metric: Metric
    easiest: int
    hardest: int


def names() -> list[str]:
    return [name for name in _boards() if name not in _NOT_PUZZLES]


def entries() -> list[Entry]:
    """Every puzzle, the smallest boards first."""
    return sorted(map(_read, names()), key=lambda known: known.height * known.width)


def entry(name: str) -> Entry:
    file = path(name)
    if file.name in _NOT_PUZZLES:
        raise InvalidPuzzle(f"{file.name} is a board without a goal")
    return _read(file.name)


def find(name: str) -> str | None:
    """The file of a bundled board, or None. Case, `-`, `_`, spaces and apostrophes are ignored."""
    key = _key(name)
    found = next((known for known in _boards() if _key(known) == key), None)
    found = found or next((known for alias, known in _aliases() if _key(alias) == key), None)
    return found and str(_folder() / found)


def path(name: str) -> Path:
    """The file of a bundled board."""
    found = find(name)
    if found is None:
        hint = f"; did you mean {similar}?" if (similar := nearest(name)) else ""
        raise InvalidPuzzle(f"no bundled board is called {name!r}{hint}")
    return Path(found)


def packs() -> list[str]:
    return sorted(file.stem for file in _folder().glob(f"*{_PACK}"))


def pack_entry(name: str) -> PackEntry:
    """`name` is one of `packs()`."""
    import json

    levels = list(map(json.loads, (_folder() / f"{name}{_PACK}").read_bytes().splitlines()))
    rows, metric = levels[0]["start"], levels[0]["metric"]
    lengths = [level["optimal"] for level in levels]
    return PackEntry(name, len(levels), len(rows), len(rows[0]), metric, min(lengths), max(lengths))


def find_pack(name: str) -> str | None:
    """The file of a bundled pack, or None. It is as lenient as `find`."""
    found = next((known for known in packs() if _key(known) == _key(name)), None)
    return found and str(_folder() / f"{found}{_PACK}")


def pack_in(file: str) -> str | None:
    """The pack's name, if `find_pack` gave this file."""
    return Path(file).stem if file.endswith(_PACK) and Path(file).parent == _folder() else None


def nearest(name: str, *, or_pack: bool = False) -> str | None:
    """The puzzle that a mistyped or unfinished name most likely means."""
    own = names() + packs() if or_pack else names()
    known = {_key(alias): meant for alias, meant in _aliases()} | {_key(n): n for n in own}
    return _nearest(name, known)


def nearest_pack(name: str) -> str | None:
    return _nearest(name, {_key(pack): pack for pack in packs()})


def _nearest(name: str, known: Mapping[str, str]) -> str | None:
    from difflib import get_close_matches

    key = _key(name)
    begun = sorted(other for other in known if len(key) >= 3 and other.startswith(key))
    similar = begun or get_close_matches(key, known, n=1, cutoff=0.65)
    return known[similar[0]] if similar else None


def _key(name: str) -> str:
    return name.translate(_IGNORED).casefold()


def _folder() -> Path:
    in_wheel = Path(__file__).with_name("boards")
    return in_wheel if in_wheel.is_dir() else in_wheel.parents[2] / "boards"


def _boards() -> list[str]:
    return sorted(file.name for file in _folder().iterdir() if "." not in file.name)


def _aliases() -> list[tuple[str, str]]:
    return [(alias, known.name) for known in entries() for alias in (known.title, *known.aliases)]


def _read(name: str) -> Entry:
    text = (_folder() / name).read_text(encoding="utf-8")
    fields = dict(re.findall(r"^[;#] (\w+): (.*)", text, re.MULTILINE))
    height, width = map(int, fields["Size"].split("x"))
    shortest = fields.get("Shortest", "")
    lengths = {metric: int(count) for count, metric in re.findall(r"(\d+) (\w+)", shortest)}
    return Entry(
        name=name,
        title=fields["Title"],
        aliases=tuple(fields["Aliases"].split(", ")) if "Aliases" in fields else (),
        source=fields["Source"],
        height=height,
        width=width,
        solvable=shortest != "no solution",
        shortest={metric: lengths[metric] for metric in METRICS if metric in lengths},
        text=text,
    )
