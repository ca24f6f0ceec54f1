"""A solver's command, split as a shell would split it, and checked for what only a shell does."""

import difflib
import re
import shlex
import sys
from typing import NamedTuple

from slide.errors import SlideError
from slide.marking.running.runs import in_scratch
from slide.support.text import quoted

BOARD, GOAL, SUBMISSION = map(in_scratch, _PLACEHOLDERS := ("board", "goal", "submission"))

_IS_WINDOWS = sys.platform == "win32"
_LABEL = re.compile(r"\s*([^\s'\"{}]+):(?:\s+|$)")
_QUOTED = re.compile(
    r"'[^']*'|\"[^\"]*\"" if _IS_WINDOWS else r"(?s)\\.|'[^']*'|\"(?:\\.|[^\"])*\""
)
# On Windows, a semicolon parts the folders of a class path.
_FOR_A_SHELL = re.compile(r"[<>|&`$]" if _IS_WINDOWS else r"[<>|&`$;]")


class BadSolver(SlideError, ValueError):
    """The solvers cannot be run as they were given."""


class Command(NamedTuple):
    """`words` hold BOARD, GOAL and SUBMISSION where the text has their placeholders."""

    label: str | None
    text: str
    words: tuple[str, ...]

    def mentions(self, placeholder: str) -> bool:
        return any(placeholder in word for word in self.words)


def parse_command(given: str) -> Command:
    """`given` may open with a name, as in `greedy: ./greedy {board} {goal}`."""
    if not isinstance(given, str):
        raise TypeError(f"expected a command as one string, not {quoted(given)}")
    label = _LABEL.match(given)
    text = given[label.end() if label else 0 :].strip()
    try:
        words = _split(text)
        _refuse_shell_syntax(text, words)
        return Command(label[1] if label else None, text, tuple(map(_marked, words)))
    except ValueError as fault:
        raise BadSolver(f"cannot run {quoted(given, 100)}: {fault}") from None


def _split(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if _IS_WINDOWS else "\\"
    try:
        words = list(lexer)
    except ValueError:
        raise ValueError("a quote is not closed, or a backslash ends it") from None
    if not words or not words[0] or "\0" in text:
        raise ValueError("it names no program")
    return words


def _refuse_shell_syntax(text: str, words: list[str]) -> None:
    if found := _FOR_A_SHELL.search(_QUOTED.sub("", text)):
        raise ValueError(
            f"{found[0]} needs a shell, and solvers run without one; quote it if it is plain text, "
            """or start a shell, as in sh -c "./solver < {board}\""""
        )
    if re.match(r"\w+=", words[0]):
        raise ValueError(
            "only a shell takes NAME=VALUE first; put env before it to set a variable, "
            "or write NAME: COMMAND to name the solver"
        )


def _marked(word: str) -> str:
    # Other braces may belong to a script, as in `python3 -c`, so only likely slips are refused.
    for braces in re.finditer(r"\{\s*(\w*)\s*\}|^\{(\w+)$|^(\w+)\}$", word):
        name = "".join(braces.groups(""))
        is_alone = braces[0] == word and " " not in word
        is_near = difflib.get_close_matches(name.lower(), _PLACEHOLDERS, cutoff=0.75)
        if braces[0] not in (f"{{{it}}}" for it in _PLACEHOLDERS) and (is_alone or is_near):
            raise ValueError(
                f"{braces[0]} is no placeholder; there are {{board}}, {{goal}} and {{submission}}"
            )
    for name in _PLACEHOLDERS:
        word = word.replace(f"{{{name}}}", in_scratch(name))
    return word
