"""Which files of a folder are a board and its goal, judged by their paths alone.

A path without its word for "start" or "goal" is a *key*. A board and a goal are a pair if they
share a key, and neither shares one with any other file.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from slide.support import budget
from slide.support.text import listed

_START = "initial|init|start|begin"
# A whole puzzle may well be called so too.
_BOARD = f"{_START}|board|puzzle"
_GOAL = "goal|final|target"
_SOLUTION = "solution|answer"
# They say nothing of what a file is for.
_TEXT_SUFFIX = re.compile(r"(?i)(?<=.)\.(?:txt|text|dat|in|json|jsonl|csv|tsv)$")
_ANY_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z]{1,5}$")
_SEPARATORS = " ._-"
REMEDY = "rename the files, or pair them in an index"


class Case(NamedTuple):
    """Paths are within the folder, with slashes. A goal without a board stands in its place."""

    name: str
    board: str
    goal: str | None = None
    # Why it is no puzzle.
    fault: str | None = None
    # Its goal is probably in a file that is missing, so the usual one must not be taken.
    expects_goal: bool = False


class _Key(NamedTuple):
    folder: str
    # What stands before the word and after it.
    parts: tuple[str, ...]
    # An unknown one, which both files must have.
    suffix: str

    @property
    def name(self) -> str:
        return posixpath.join(self.folder, "-".join(self.parts)).rstrip("/")


def cases_among(paths: Collection[str], optional: Collection[str]) -> list[Case]:
    """Every path is in a case, but for solutions, and `optional` ones that have no partner."""
    names = _Names(paths)
    boards_for = {path: boards for path in paths if (boards := names.boards_for(path))}
    goals_for = defaultdict(list)
    for goal, boards in boards_for.items():
        for board in boards:
            goals_for[board].append(goal)

    def rivals(path: str) -> set[str]:
        return {*boards_for.get(path, ()), *goals_for.get(path, ())}

    cases = []
    for board, goals in goals_for.items():
        name = boards_for[goals[0]][board].name
        if others := rivals(board).union(*map(rivals, goals)) - {board, goals[0]}:
            files = listed(sorted({board, *goals, *others}), 5)
            cases.append(Case(name, board, fault=f"it is unclear how {files} pair up; {REMEDY}"))
        else:
            cases.append(Case(name, board, goals[0]))

    single = [it for it in paths if not (rivals(it) or it in optional or names.is_solution(it))]
    orphans = {path: keys for path in single if (keys := names.goal_keys(path))}
    # The folders in which boards have their goals in other files.
    apart = {posixpath.dirname(path) for path in (*goals_for, *boards_for, *orphans)}
    apart.update(key.folder for keys in orphans.values() for key in keys)
    paired = {posixpath.basename(board) for board in goals_for if _is_only_a_role(board)}
    for path in single:
        folder, name = posixpath.dirname(path), _TEXT_SUFFIX.sub("", path)
        if path in orphans:
            fault = f"its name makes it a goal, but no board's name goes with it; {REMEDY}"
            cases.append(Case(name, path, fault=fault))
        else:
            is_half = any(_words_in(path, f"{_START}|end", alone=True))
            is_like_others = folder in apart or posixpath.basename(path) in paired
            cases.append(Case(name, path, expects_goal=is_half or is_like_others))
    return cases


def _is_only_a_role(path: str) -> bool:
    """As in `3/board.txt`, where each case has a folder."""
    return re.fullmatch(rf"(?i)(?:{_BOARD})(?:\.\w+)?", posixpath.basename(path)) is not None


class _Names:
    """The paths, by the keys under which each could be a board."""

    def __init__(self, paths: Collection[str]) -> None:
        self._marked: dict[_Key, list[str]] = defaultdict(list)
        self._plain: dict[_Key, list[str]] = defaultdict(list)
        self._above_boards: set[str] = set()
        for path in paths:
            budget.check()
            self._above_boards.update(above for above, _ in _role_folders(path, _BOARD))
            for key in self._keys(path, _BOARD):
                self._marked[key].append(path)
            for key in _plain_keys(path):
                self._plain[key].append(path)

    def goal_keys(self, path: str) -> list[_Key]:
        return list(self._keys(path, _GOAL, alone=True))

    def boards_for(self, path: str) -> dict[str, _Key]:
        """The files whose goal this one could be."""
        budget.check()
        found: dict[str, _Key] = {}
        # In "dead-end" or "semifinal", the word counts only against one for the board.
        sides = (
            (self._marked, self._keys(path, f"{_GOAL}|end")),
            (self._plain, self.goal_keys(path)),
        )
        for boards, keys in sides:
            for key in keys:
                found = dict.fromkeys(boards.get(key, ()), key) | found
        found.pop(path, None)
        return found

    def is_solution(self, path: str) -> bool:
        """Is it named as the answer to another file, as `xSolution` is to `xInitial`?"""
        keys = self._keys(path, _SOLUTION, alone=True)
        return any(key in self._marked or key in self._plain for key in keys)

    def _keys(self, path: str, words: str, *, alone: bool = False) -> Iterator[_Key]:
        """The word is in the file's name, or is a folder's, as in `boards/1` and `goals/1`."""
        paths = [path]
        for above, shorter in _role_folders(path, words):
            # Without a folder of boards beside it, `final/` may well hold an exam.
            if above in self._above_boards or not re.match("(?i)final|end", path[len(above) :]):
                paths.append(shorter)
                yield from _plain_keys(shorter)
        for folder, name in map(posixpath.split, paths):
            for stem, suffix in _stems(name):
                for start, end in _words_in(stem, words, alone=alone):
                    parts = stem[:start].rstrip(_SEPARATORS), stem[end:].lstrip(_SEPARATORS)
                    yield _Key(folder, tuple(filter(None, parts)), suffix)


def _role_folders(path: str, words: str) -> Iterator[tuple[str, str]]:
    """For each folder that has one of these names: what is above it, and the path without it."""
    for folder in re.finditer(f"(?i)(?<![^/])(?:{words})s?/", path):
        yield path[: folder.start()], path[: folder.start()] + path[folder.end() :]


def _plain_keys(path: str) -> Iterator[_Key]:
    folder, name = posixpath.split(path)
    return (_Key(folder, (stem,), suffix) for stem, suffix in _stems(name))


def _stems(name: str) -> Iterator[tuple[str, str]]:
    """Each way to take off a suffix, and the suffix if the other file must have it too."""
    if known := _TEXT_SUFFIX.search(name):
        yield name[: known.start()], ""
    elif unknown := _ANY_SUFFIX.search(name):
        yield name[: unknown.start()], unknown[0]
    yield name, ""


def _words_in(text: str, words: str, *, alone: bool) -> Iterator[tuple[int, int]]:
    """With `alone`, not those within a longer word. A capital starts one, as in `xFinal`."""
    for word in re.finditer(f"(?i)(?:{words})(?:[ _-]?state)?", text):
        before, after = text[word.start() - 1 : word.start()], text[word.end() : word.end() + 1]
        begins = not before.isalpha() or word[0][:2].istitle()
        ends = not after.isalpha() or (after.isupper() and word[0][-1].islower())
        if not alone or (begins and ends):
            yield word.span()
