"""Designs as lines of JSON.

The writer takes as long over one puzzle as the table over hundreds. But the lines of one design
differ little outside their drawings, so each line that it writes serves as a form for others.
"""

import json
import struct
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from slide.formats.shared.lettering import drawn
from slide.formats.writing import to_text
from slide.model.board import Board
from slide.model.plain import EMPTY, WALL
from slide.model.puzzle import Puzzle
from slide.solving.distance_table import CHUNK_BYTES, drawings
from slide.solving.drafting import Draft
from slide.solving.starts import Starts

# Pieces are painted as the characters from this one on, which come after the floor's.
_FIRST_CODE = ord("0")
# Stands for what is filled in later. JSON holds it only as an escape.
_GAP = "\0"
# Forms are forgotten once they take about so much.
_MEMORY_OF_FORMS = 2 << 20

_dumps = json.JSONEncoder(ensure_ascii=False).encode


def json_lines(draft: Draft) -> Iterator[bytes]:
    """Whole lines, a few at a time."""
    puzzles, facts = draft.puzzles, {"metric": draft.metric, "optimal": draft.length}
    name = f"design-{draft.seed}-"
    if isinstance(puzzles, Starts):
        rows = _document(puzzles[0])["start"]
        # An emoji may take several characters of a row, which a form cannot count.
        if all(len(row) == puzzles.pattern.start.width for row in rows):
            return _Forms(puzzles, facts, is_listed=isinstance(rows[0], list)).lines(name)
    lines = ({"name": f"{name}{n}", **_document(it), **facts} for n, it in enumerate(puzzles, 1))
    return (f"{_dumps(line)}\n".encode() for line in lines)


def _document(puzzle: Puzzle) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(to_text(puzzle, "json"))
    return document


class _Form(NamedTuple):
    """The text of each painted character, and the rest of the line, before and after the labels."""

    cells: list[str]
    middle: str
    end: str


class _Forms:
    """Puzzles share a form if the writer would give them the same names, goals and rules.

    It takes the pieces in reading order, to name those that need it and to list their rules. And it
    names a goal's nameless piece after the one that starts there.
    """

    def __init__(self, starts: Starts, facts: dict[str, Any], *, is_listed: bool) -> None:
        self._starts, self._facts, self._is_listed = starts, facts, is_listed
        self._forms: dict[object, _Form] = {}
        self._memory = 0
        pieces, start = starts.pieces, starts.pattern.start
        wanted = [piece for goal in starts.pattern.goals for piece in goal.pieces]
        self._nameless = {piece.row << 8 | piece.col for piece in wanted if not piece.name}

        self._names = names = [piece.name or "" for piece in pieces]
        uses = Counter(names) + Counter({p.label for p in wanted} - {p.label for p in pieces})
        kept = {name for name in names if uses[name] == 1 and name.isascii() and name.isalnum()}
        kept = set() if start._by_name.names else kept
        labels = [index for index, piece in enumerate(pieces) if piece.distinct]
        # Labels are run together as one text, unless that could be taken for a longer name.
        self._glue = '", "' if any(names[index][1:] for index in labels) else ""
        is_clear = self._glue or not any(name[1:] for name in names)
        self._labels = labels if is_clear and all(names[i] in kept for i in labels) else []
        kept -= set() if self._labels else {names[index] for index in labels}
        self._ordered = [index for index, name in enumerate(names) if name not in kept]

    def lines(self, name: str) -> Iterator[bytes]:
        starts, forms, serial = self._starts, self._forms, 0
        start = starts[0].start
        floor = Board(start.height, start.width, (), walls=start.walls | start._unowned_doors)
        codes = "".join(chr(_FIRST_CODE + index) for index in range(len(starts.pieces)))
        # In a list each cell is followed by a comma, which the last of a row must lose.
        opening, row_end, trim = '["', (_GAP, '", "'), None
        if self._is_listed:
            opening, row_end, trim = "[[", (f", {_GAP}", "], ["), -2
        for numbers, texts in drawings(starts.table, starts.numbers, drawn(floor, ()), codes, _GAP):
            lines: list[str] = []
            size = 0
            for number, text, key, labels in zip(
                numbers, texts, *self._keys(numbers), strict=False
            ):
                cells, middle, end = forms.get(key) or self._learn(key, number)
                serial += 1
                rows = text.translate(cells)[:trim]
                line = f'{{"name": "{name}{serial}", "start": {opening}{rows}{middle}{labels}{end}'
                if size > CHUNK_BYTES:
                    yield "".join(lines).replace(*row_end).encode()
                    lines, size = [], 0
                lines.append(line)
                size += len(line)
            yield "".join(lines).replace(*row_end).encode()

    def _keys(self, numbers: Sequence[int]) -> tuple[Iterable[object], Iterable[str]]:
        """For each position, what decides its form, and the labels to fill in."""
        packed = self._starts.table.places(numbers)
        places = list(struct.iter_unpack(f">{len(self._names)}H", packed))
        keys: Iterable[object] = repeat(())
        if self._ordered:
            keys = [tuple(sorted(self._ordered, key=it.__getitem__)) for it in places]
        if nameless := self._nameless:
            met = ([(it.index(at), at) for at in nameless.intersection(it)] for it in places)
            keys = zip(keys, map(frozenset, met), strict=False)
        if not self._labels:
            return keys, repeat("")
        join, name = self._glue.join, self._names.__getitem__
        return keys, [join(map(name, sorted(self._labels, key=it.__getitem__))) for it in places]

    def _learn(self, key: object, number: int) -> _Form:
        (puzzle,) = self._starts.at([number])
        document = _document(puzzle)
        rows, cells = document.pop("start"), list(map(chr, range(_FIRST_CODE)))
        cells[ord(EMPTY)], cells[ord(WALL)] = self._spelled(EMPTY), self._spelled(WALL)
        cells += [self._spelled(rows[piece.row][piece.col]) for piece in puzzle.start.pieces]
        if self._labels:
            document["distinct"] = [_GAP] if self._glue else _GAP
        closing = "]]" if self._is_listed else '"]'
        middle, end = f"{closing}, {_dumps(document | self._facts)[1:]}\n", ""
        if self._labels:
            middle, _, end = middle.rpartition(_dumps(_GAP)[1:-1])

        if self._memory > _MEMORY_OF_FORMS:
            self._forms.clear()
            self._memory = 0
        self._memory += len(middle) + 32 * len(cells)
        form = self._forms[key] = _Form(cells, middle, end)
        return form

    def _spelled(self, cell: str) -> str:
        return f"{_dumps(cell)}, " if self._is_listed else _dumps(cell)[1:-1]
