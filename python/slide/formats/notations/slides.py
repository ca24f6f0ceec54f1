"""Solutions: one `row col to_row to_col` line a slide, or the JSON that `solve` prints."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

from slide import _core
from slide.errors import FormatError
from slide.formats.notations.notation import NO_SOLUTION, Given, Notation, Part, Written
from slide.formats.notations.results import PackedJson
from slide.formats.source import Source, moved_down
from slide.formats.unwrap.decoding import tidied_json, with_plain_spaces
from slide.formats.unwrap.json_text import UNREAD, JsonStream
from slide.formats.unwrap.records import MAX_LINE, fours, within_length
from slide.model.moves import pack
from slide.model.packed import as_lines
from slide.support.text import shortened

_Slides: TypeAlias = bytes | Sequence[Sequence[int]]
_KEYS = ("status", "solution")
# So many other keys are remembered, in case they come twice.
_KEYS_KEPT = 16
# Stands for the list of slides, and equals no second one.
_REPLAYED = object()


class _Solution:
    def __init__(self, name: str) -> None:
        self._name = name
        self.count = 0
        self.says_unsolvable = False
        # How many lines of the file have been read and dropped.
        self._lines = 0
        # What is wrong with the first item of the JSON's list that is no slide.
        self._fault: str | None = None

    def parts(self, text: Iterator[str]) -> Iterator[Part]:
        """The slides up to the first with a number that is off every board."""
        fault = None
        for slides in self._read(text):
            before = self.count
            self.count += len(slides) // 4 if isinstance(slides, bytes) else len(slides)
            if fault is None and slides:
                packed, fault = pack(slides)
                yield Part(packed, fault, partial(_written, slides, before))
        if self.says_unsolvable:
            yield NO_SOLUTION

    def _read(self, parts: Iterator[str]) -> Iterator[_Slides]:
        margin = part = plain = ""
        for part in parts:
            if (plain := with_plain_spaces(part)).strip():
                break
            self._lines += plain.count("\n")
            margin, part = (margin + plain).rpartition("\n")[2][: MAX_LINE + 1], ""
        parts = chain([margin + part], parts)
        if not plain.lstrip().startswith(("[", "{")):
            yield from self._read_lines(map(with_plain_spaces, parts))
            return
        try:
            yield from self._read_json(JsonStream(self._name, tidied_json(parts), skims=True))
        except FormatError as error:
            raise moved_down(error, self._lines) if error.line else error from None

    def _read_lines(self, parts: Iterator[str]) -> Iterator[_Slides]:
        for block in _whole_lines(parts):
            packed, taken = _core.pack_lines(block)
            yield packed
            if taken < len(block):
                rest, expected = Source(self._name, block[taken:]), "row col to_row to_col"
                moves: list[tuple[int, ...]] = []
                try:
                    moves.extend(it for _, it in fours(rest, rest.text.split("\n"), 1, expected))
                except FormatError as error:
                    yield moves  # They tell which notation gets furthest.
                    raise moved_down(error, self._lines + block.count("\n", 0, taken)) from None
                yield moves
            self._lines += block.count("\n")

    def _read_json(self, stream: JsonStream) -> Iterator[_Slides]:
        """A fault of syntax comes before any other, and `status` may follow the slides."""
        members: dict[str, Any] = {}
        is_bare = stream.peek() == "["
        for batch in [{"solution": UNREAD}] if is_bare else stream.batches():
            for key, value in batch.items():
                is_list = stream.peek() == "[" if value is UNREAD else isinstance(value, list)
                if key == "solution" and is_list and key not in members:
                    members[key] = _REPLAYED
                    lists = stream.batches(_core.pack_lists) if value is UNREAD else [value]
                    yield from self._checked(stream, filter(None, lists))
                elif key in _KEYS or len(members) < _KEYS_KEPT:
                    stream.add(members, key, stream.value() if value is UNREAD else value)
                elif value is UNREAD:
                    stream.value()
        stream.end()
        if cause := self._refusal(*map(members.get, _KEYS)):
            raise FormatError(self._name, None, cause)
        self.says_unsolvable = members.get("status") == "unsolvable"

    def _checked(self, stream: JsonStream, batches: Iterable[Any]) -> Iterator[_Slides]:
        """The batches of the list, up to the first with an item that is no slide."""
        for batch in batches:
            moves = [stream.value()] if batch[0] is UNREAD else batch
            if self._fault:
                continue
            if isinstance(moves, bytes) or _are_slides(moves):
                yield moves
                continue
            numbered = enumerate(moves, self.count + 1)
            number, move = next(it for it in numbered if not _are_slides([it[1]]))
            shown = shortened(json.dumps(move))
            self._fault = f"slide {number} is {shown}, not [row, col, to_row, to_col]"

    def _refusal(self, status: object, moves: object) -> str | None:
        if status == "unsolvable":
            holds_one = self.count or self._fault if moves is _REPLAYED else moves
            return "the JSON says unsolvable, yet holds a solution" if holds_one else None
        if status == "stopped":
            return "the search was stopped, so there is no solution to check"
        return self._fault if moves is _REPLAYED else 'the JSON has no "solution" list'


def _written(slides: _Slides, before: int, index: int) -> Written:
    numbers = slides[4 * index : 4 * index + 4] if isinstance(slides, bytes) else slides[index]
    text = shortened(" ".join(map(str, numbers)))
    return Written("slide", before + index + 1, text, place=(numbers[0], numbers[1]))


def _whole_lines(parts: Iterator[str]) -> Iterator[str]:
    """The same text, cut only after line ends. An endless line is cut down to what counts."""
    held = ""
    for part in chain(parts, "\n"):
        lines, end, held = (held + part).rpartition("\n")
        if end:
            yield lines + end
        if len(held) > MAX_LINE:
            if (short := within_length(held)) is None:
                yield held
            held = short or ""


def _are_slides(moves: list[list[object]]) -> bool:
    return (
        set(map(type, moves)) <= {list}
        and set(map(len, moves)) <= {4}
        and set(map(type, chain.from_iterable(moves))) <= {int}
    )


def read_slides(given: Given) -> Iterator[Part]:
    return _Solution(given.name).parts(given.parts)


NOTATIONS = [
    Notation("slides", read_slides, lambda _, slides: as_lines(slides)),
    Notation("json", read_slides, lambda _, slides: PackedJson(b"[", slides, b"]\n").chunks()),
]
