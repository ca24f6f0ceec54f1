"""Decoding JSON, with errors that point at the fault.

`json.loads` cannot be interrupted, and may make objects of 25 times the text's size. So a long
text goes to it a stretch at a time.
"""

import contextlib
import json
import math
import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any

from slide.errors import FormatError
from slide.formats.source import Source, moved_down
from slide.formats.unwrap.scanning import in_parts, replaced_in_lines
from slide.support.text import shortened

MAX_DEPTH = 100
# Stands for a list or an object that is next in a stream.
UNREAD = object()
_TOO_DEEP = f"the JSON is nested too deeply: the limit is {MAX_DEPTH} levels"
_TOO_LARGE = "the JSON holds a number that is far too large"
_STRETCH = 2**16
# More than an excerpt shows before a fault.
_LOOK_BACK = 80
# More than a message shows of a value.
_ENTRIES_SKIMMED = 16
_COMMAS_TRIED = 500
_CLOSERS = {"[": "]", "{": "}"}
_SPACES = r"[ \t\n\r]*"
_WITHIN_STRING = r'(?:[^"\\\x00-\x1f]+|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*'


class _RepeatedKey(Exception):
    pass


_FAULTS = (ValueError, RecursionError, _RepeatedKey)


def without_comments(text: str) -> str:
    """The text with its lines of comment left empty."""
    if "#" not in text and ";" not in text and "//" not in text:
        return text
    return replaced_in_lines(r"(?m)^[ \t]*(?:[#;]|//).*", "", text)


def decode_json(source: Source, wanted: Container[str] | None = None) -> Any:
    """The document. If some of its keys are `wanted`, long lists under others may be cut short.

    The depth is limited, since the document may be pickled or written again, which recurse.
    """
    if len(source.text) > _STRETCH:
        stream = JsonStream(source.name, in_parts(source.text))
        document = stream.value(wanted)
        stream.end()
    else:
        try:
            document = json.loads(source.text, object_pairs_hook=_object)
        except _FAULTS as fault:
            raise _error(source, fault) from None
    if source.text.count("[") + source.text.count("{") > MAX_DEPTH and _is_deep([document], 0):
        raise source.error(None, _TOO_DEEP)
    return document


class Skimmer:
    """Finds where the values of a text end, without holding a long one."""

    def __init__(self, text: str) -> None:
        self._text, self._decode = text, json.JSONDecoder().raw_decode
        self._window, self._start = text[: 2 * _STRETCH], 0

    def end(self, at: int) -> int:
        """Raises FormatError if no valid value starts there."""
        if not 0 <= at - self._start <= _STRETCH:
            self._window, self._start = self._text[at : at + 2 * _STRETCH], at
        with contextlib.suppress(ValueError, RecursionError):
            end: int = self._decode(self._window, at - self._start)[1] + self._start
            if end < self._start + 2 * _STRETCH - 2:
                return end
        stream = JsonStream("", in_parts(self._text, at), skims=True)
        stream.value()
        return at + stream.position


class JsonStream:
    """A JSON text that comes in parts, of which only a stretch or two is held.

    If it `skims`, a long value is checked, but only its beginning is kept.
    """

    def __init__(self, name: str, parts: Iterable[str], *, skims: bool = False) -> None:
        self._name, self._parts, self._skims = name, iter(parts), skims
        self._decode = json.JSONDecoder(object_pairs_hook=_object).raw_decode
        self._spaces = re.compile(_SPACES).match
        self._text, self._is_last = "", False
        self._at = self._dropped = self._lines = self._depth = 0
        # Up to here entries are read singly, so that failed stretches cost only a share.
        self._singly_until = 0

    @property
    def position(self) -> int:
        """How many characters have been read."""
        return self._dropped + self._at

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while True:
            if len(self._text) - self._at < _STRETCH and not self._is_last:
                self._refill()
            if (char := self._text[self._at : self._at + 1]) not in (" ", "\n", "\t", "\r"):
                return char
            self._at = self._spaces(self._text, self._at).end()  # type: ignore[union-attr]

    def value(self, wanted: Container[str] | None = None) -> Any:
        """The next value. `wanted` is as for `decode_json`."""
        kept_until = self.position + _STRETCH if self._skims else math.inf
        return self._value(kept_until, _ENTRIES_SKIMMED, wanted)

    def batches(self, pack: Callable[[str], tuple[bytes, int]] | None = None) -> Iterator[Any]:
        """The entries of the list or object that is next, as several lists or dicts.

        If a batch's only value is UNREAD, the caller must read it. `pack` may make a batch of the
        items that a text opens with, and tells how much it took, up to and with a comma.
        """
        if (opener := self.peek()) not in _CLOSERS:
            raise self._invalid("Expecting value")
        closer = _CLOSERS[opener]
        self._at += 1
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FormatError(self._name, None, _TOO_DEEP)
        has_more = self.peek() != closer
        while has_more:
            self.peek()
            may_leap = self.position >= self._singly_until
            if pack and may_leap and (packed := pack(self._text[self._at :]))[1]:
                self._at += packed[1]
                yield packed[0]
                continue
            yield (may_leap and self._stretch(opener)) or self._entry(opener)
            if has_more := self.peek() != closer:
                self._take(",", "Expecting ',' delimiter")
        self._at += 1
        self._depth -= 1

    def add(self, members: dict[str, Any], key: str, value: Any) -> None:
        """Puts a member that has just been read into an object, unless that has another."""
        if members.setdefault(key, value) is not value and members[key] != value:
            raise self._error(_RepeatedKey(key))

    def end(self) -> None:
        if self.peek():
            raise self._invalid("Extra data")

    def _value(
        self, kept_until: float, fewest: int = 0, wanted: Container[str] | None = None
    ) -> Any:
        """Entries past that position are dropped, but for so many."""
        opener = self.peek()
        if opener not in _CLOSERS:
            return self._scalar()
        kept: Any = [] if opener == "[" else {}
        began = self.position
        for batch in self.batches():
            if opener == "[" and batch[0] is UNREAD:
                batch = [self._value(kept_until)]
            elif opener == "{" and next(iter(batch.values())) is UNREAD:
                (key,) = batch
                is_wanted = wanted is None or key in wanted
                batch = {key: self._value(kept_until if is_wanted else self.position + _STRETCH)}
            if began < kept_until or len(kept) < fewest:
                if opener == "[":
                    kept += batch
                else:
                    for key, value in batch.items():
                        self.add(kept, key, value)
            began = self.position
        return kept

    def _stretch(self, opener: str) -> Any:
        """Many entries in one go, or None. They decode only if they are cut between two."""
        text, at = self._text, self._at
        if self._is_last:
            stretch = opener + text[at:]
        else:
            stretch = opener + text[at : _likely_cut(text, at)] + _CLOSERS[opener]
        with contextlib.suppress(*_FAULTS):
            batch, end = self._decode(stretch)
            if batch:
                self._at += end - 2
                return batch
        self._singly_until = self.position + (len(text) - at) // 16
        return None

    def _entry(self, opener: str) -> Any:
        if opener == "[":
            return [UNREAD if self.peek() in _CLOSERS else self._scalar()]
        if self.peek() != '"':
            raise self._invalid("Expecting property name enclosed in double quotes")
        key = self._scalar()
        self._take(":", "Expecting ':' delimiter")
        return {key: UNREAD if self.peek() in _CLOSERS else self._scalar()}

    def _scalar(self) -> Any:
        if self._text.startswith('"', self._at):
            return self._string()
        try:
            value, self._at = self._decode(self._text, self._at)
        except ValueError as fault:
            raise self._error(fault) from None
        # A number that is cut after "1e+" would pass for 1.
        if len(self._text) - self._at < 3 and not self._is_last:
            raise FormatError(self._name, None, _TOO_LARGE)
        return value

    def _string(self) -> Any:
        with contextlib.suppress(ValueError):
            value, self._at = self._decode(self._text, self._at)
            return value
        unterminated = self._invalid("Unterminated string starting at")
        within, pieces = re.compile(_WITHIN_STRING).match, list[str]()
        self._at += 1
        while piece := within(self._text, self._at)[0]:  # type: ignore[index]
            self._at += len(piece)
            if not (self._skims and pieces):
                pieces.append(piece)
            self._refill()
        try:
            _, end = self._decode(f'"{self._text[self._at :]}')
        except json.JSONDecodeError as fault:
            if fault.msg.startswith("Unterminated"):
                raise unterminated from None
            raise self._invalid(fault.msg, max(fault.pos - 1, 0)) from None
        self._at += end - 1
        return json.loads("".join(['"', *pieces, '"']))

    def _take(self, mark: str, complaint: str) -> None:
        if self.peek() != mark:
            raise self._invalid(complaint)
        self._at += 1

    def _refill(self) -> None:
        cut = max(self._at - _LOOK_BACK, 0)
        self._lines += self._text.count("\n", 0, cut)
        self._dropped, self._at, self._text = self._dropped + cut, self._at - cut, self._text[cut:]
        while len(self._text) - self._at < 2 * _STRETCH and not self._is_last:
            part = next(self._parts, None)
            self._text += part or ""
            self._is_last = part is None

    def _invalid(self, complaint: str, offset: int = 0) -> FormatError:
        return self._error(json.JSONDecodeError(complaint, self._text, self._at + offset))

    def _error(self, fault: Exception) -> FormatError:
        return moved_down(_error(Source(self._name, self._text), fault), self._lines)


def _likely_cut(text: str, start: int) -> int:
    """A late comma before which brackets and quotes are even, as far as counting can tell."""
    depth = quotes = 0
    cut, counted = text.rfind(",", start), start
    for _ in range(_COMMAS_TRIED):
        if cut < 0:
            return start
        sign, span = (1, text[counted:cut]) if counted < cut else (-1, text[cut:counted])
        depth += sign * (span.count("[") + span.count("{") - span.count("]") - span.count("}"))
        quotes += span.count('"') - span.count('\\"')
        if depth < 0 or (depth == 0 and quotes % 2 == 0):
            break
        cut, counted = text.rfind(",", start, cut), cut
    return max(cut, start)


def _error(source: Source, fault: Exception) -> FormatError:
    if isinstance(fault, json.JSONDecodeError):
        cause = f"this is not valid JSON: {fault.msg.removesuffix(' at')}"
        if fault.msg == "Extra data" and source.text[fault.pos] == "{":
            cause = "the file holds more than one JSON object; give one line of it at a time"
        return source.error(fault.lineno, cause, (fault.colno - 1, fault.colno))
    if isinstance(fault, _RepeatedKey):
        key = f'"{fault}"'
        line = source.line_at(source.text.rfind(key)) if key in source.text else None
        return source.error(line, f"the JSON gives {shortened(key)} twice")
    return source.error(None, _TOO_DEEP if isinstance(fault, RecursionError) else _TOO_LARGE)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) is not value and members[key] != value:
            raise _RepeatedKey(key)
    return members


def _is_deep(values: Iterable[Any], depth: int) -> bool:
    for it in values:
        if type(it) is list or type(it) is dict:
            inner = it.values() if isinstance(it, dict) else it
            if depth == MAX_DEPTH or (it and _is_deep(inner, depth + 1)):
                return True
    return False
