"""What a puzzle of many says of its own answer, in its other keys or columns."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from slide.model.moves import METRICS, Metric
from slide.model.puzzle import Puzzle

# These give a length in the case's `metric`.
_LENGTHS = ("optimal", "shortest", "expected", "length")
_SOLVABLE = dict.fromkeys(("yes", "true", "solvable"), True)
_SOLVABLE |= dict.fromkeys(("no", "false", "none", "unsolvable"), False)


class Statement(NamedTuple):
    """What one key says. `shortest` is None unless it is a length in the metric that is graded."""

    key: str
    is_solvable: bool
    shortest: int | None = None


def statements(data: Mapping[str, Any], puzzle: Puzzle, graded: Metric) -> Iterator[Statement]:
    """Values of any other form, such as an empty cell, say nothing."""
    given = _by_key(data)
    named = _metric(given)
    alike = _alike(puzzle, graded)
    # Tiles are also counted in ways that Slide lacks, such as a whole row's slide for one move.
    is_foreign = named is None and bool(_word(given.get("metric")))
    is_usable = not is_foreign and _SOLVABLE.get(_word(given.get("optimal"))) is not False
    for key in ("solvable", *_LENGTHS, *METRICS):
        word = _word(given.get(key))
        if key == "solvable":
            if (is_solvable := {**_SOLVABLE, "1": True, "0": False}.get(word)) is not None:
                yield Statement(key, is_solvable)
        elif re.fullmatch(r"[0-9]{1,18}(\.0*)?", word):
            metric = key if key in METRICS else named
            is_clear = key not in METRICS or named is None or named in _alike(puzzle, key)
            # Where all metrics agree, as in Korf's lines, none has to be named.
            applies = is_usable and is_clear and (metric in alike or len(alike) == len(METRICS))
            yield Statement(key, True, int(word.partition(".")[0]) if applies else None)
        elif key == "expected" and word in _SOLVABLE:
            yield Statement(key, _SOLVABLE[word])
    # Elsewhere a null means only that no length is proved.
    is_null = given.get("optimal", 0) is None and given.keys().isdisjoint({"solvable", "solution"})
    if named and is_null and "status" not in given:
        yield Statement("optimal", False)


def length(data: Mapping[str, Any], puzzle: Puzzle) -> tuple[Metric | None, int | None]:
    """The metric that is named, or else one in which a length is stated; and that length."""
    named = _metric(_by_key(data))
    for metric in [named] if named else METRICS[::-1] if data else []:
        for statement in statements(data, puzzle, metric):
            if statement.shortest is not None:
                return metric, statement.shortest
    return named, None


def count(data: Mapping[str, Any], key: str) -> int | None:
    """A whole number from 1. A float is none, as it may have been rounded."""
    word = _word(_by_key(data).get(key))
    return int(word) if re.fullmatch(r"[1-9][0-9]{0,999}", word) else None


def _by_key(data: Mapping[str, Any]) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in data.items()}


def _metric(given: Mapping[str, Any]) -> Metric | None:
    return next((it for it in METRICS if it == _word(given.get("metric"))), None)


def _word(value: object) -> str:
    return str(value).strip().lower() if isinstance(value, str | int | float) else ""


def _alike(puzzle: Puzzle, metric: str) -> set[str]:
    """The metrics in which this puzzle's shortest length is the same as in `metric`."""
    board = puzzle.start
    holes = board.height * board.width - len(board.walls) - len(board.pieces)
    if holes == 1:  # A piece that has just moved can only move back.
        return set(METRICS)
    if metric != "steps" and all(board._kind_of(piece).is_locked for piece in board.pieces):
        return {"straight", "moves"}
    return {metric}
