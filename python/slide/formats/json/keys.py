"""Which keys of a JSON puzzle are Slide's, and notes on those that it ignores."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from slide.formats.json.rows import is_board, is_list, name_of
from slide.model.piece_rules import AXES
from slide.support.text import shortened

_KEYS = ("start", "goal", "distinct", "axis_locked")
_MAX_NOTES = 8
_KEYS_COMPARED = 1000


def _list_of(data: object, is_item: Callable[[Any], object]) -> bool:
    return is_list(data) and all(map(is_item, data))


def _by_name(data: object, is_rule: Callable[[Any], object]) -> bool:
    return isinstance(data, dict) and _is_names(list(data)) and all(map(is_rule, data.values()))


def _is_names(data: object) -> bool:
    return _list_of(data, lambda item: name_of(item) is not None)


def _is_cell(data: Any) -> bool:
    return _is_names(data) and len(data) == 2 and not any(isinstance(n, str) for n in data)


def _is_cells(data: object) -> bool:
    return _list_of(data, _is_cell)


def _is_locks(data: Any) -> bool:
    """One axis shows that they are meant as locks, so that a slip in another is an error."""
    if not _by_name(data, lambda axis: isinstance(axis, str)):
        return False
    return not data or any(axis.lower() in AXES for axis in data.values())


# A file may use these keys for data of its own, so each counts only with a value of this form.
_FORMS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "goals": (lambda it: _list_of(it, is_board) and bool(it), '[["A.."], ["..A"]]'),
    "doors": (lambda it: _by_name(it, _is_cells), '{"A": [[0, 1]]}'),
    "groups": (lambda it: _list_of(it, lambda g: isinstance(g, str) or _is_names(g)), '["ab"]'),
    "locks": (_is_locks, '{"A": "vertical"}'),
}
MEANINGFUL = frozenset([*_KEYS, *_FORMS])
_SPELLINGS = {key.replace("_", ""): key for key in (*_KEYS, *_FORMS, "name")}
_SPELLINGS["alldistinct"] = "distinct"


def is_ours(key: object, data: object) -> bool:
    return key in _KEYS or (key in _FORMS and _FORMS[str(key)][0](data))


def notes_on(ignored: Mapping[Any, Any]) -> list[str]:
    return list(islice(_notes(ignored), _MAX_NOTES))


def _notes(ignored: Mapping[Any, Any]) -> Iterator[str]:
    for index, (key, data) in enumerate(ignored.items()):
        if key in _FORMS and data is not None:
            yield f'Ignored the key "{key}", since its value is not of the form {_FORMS[key][1]}.'
        elif key == "walls" and _is_cells(data) and data:
            yield 'Ignored the key "walls"; draw each wall as # in "start".'
        elif index >= _KEYS_COMPARED or key in _SPELLINGS.values():
            continue
        elif meant := _meant(str(key)[:100]):
            yield f'Ignored the key "{shortened(str(key))}"; did you mean "{meant}"?'


@lru_cache(maxsize=256)
def _meant(key: str) -> str | None:
    word = re.sub(r"[-_ ]", "", key.lower())
    if word in _SPELLINGS:
        return _SPELLINGS[word]
    # A slip rarely hits the first letter, but "blocks" and "rocks" are words of their own.
    # One in "start" leaves the puzzle without a board, so "stars" is none.
    near = [ours for ours in _SPELLINGS if ours[0] == word[:1] and ours != "start"]
    if not near or len(word) > 20:
        return None
    from difflib import get_close_matches

    found = get_close_matches(word, near, 1, 0.75 if len(word) <= 4 else 0.8)
    return _SPELLINGS[found[0]] if found else None
