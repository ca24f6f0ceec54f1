"""The solvers: one for each command, or for each entry of a folder of submissions."""

import os
import re
import shutil
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, cast

from slide.formats.advice import Advice
from slide.marking.anchoring import anchored, links_for, variables_for
from slide.marking.commands import BOARD, SUBMISSION, BadSolver, Command, parse_command
from slide.marking.journal import SUFFIX
from slide.marking.options import GradeOptions
from slide.messages import Text
from slide.support.text import printable, quoted

_LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
_SCRIPT = re.compile(r"[^\0=*:;]+\.(?:py|jar|java|js|sh|rb|pl)")
# The rest of the limit is for the virtual machine itself.
_SHARE_FOR_JAVAS_HEAP = 0.75


class Solver(NamedTuple):
    name: str
    # What tells it from another solver of that name, wherever the class's folder has been moved.
    identity: tuple[str, ...]
    words: tuple[str, ...]
    links: dict[str, str]
    variables: dict[str, str]
    # Its submission, or the scripts that its command names.
    sources: tuple[str, ...]
    # Why it cannot be started.
    fault: str | None

    def changed_since(self, time: float) -> bool:
        return any(os.path.getmtime(file) > time for it in self.sources for file in _files(it))


def solvers_of(
    commands: Iterable[str], options: GradeOptions, note: Callable[[Text], None]
) -> list[Solver]:
    """Raises BadSolver if a command is at fault, or if none of the programs can be started."""
    parsed = list(map(parse_command, commands))
    if not parsed:
        raise BadSolver("there is no solver to run")
    folder, memory = cast("str | None", options["submissions"]), cast(int, options["memory_limit"])
    solvers = [
        _solver(command, printable(name), submission, memory)
        for command, name, submission in _named(parsed, folder)
    ]
    for name, count in Counter(solver.name for solver in solvers).items():
        if count > 1:
            raise BadSolver(f"two solvers are called {name}; write NAME: COMMAND to name one")
    if all(solver.fault for solver in solvers):
        raise BadSolver(f"cannot run {solvers[0].name}: {solvers[0].fault}")
    for command in parsed:
        if not command.mentions(BOARD):
            note(f"{quoted(command.text, 100)} has no {{board}}, so it is not given the puzzle.")
    for solver in solvers:
        if solver.fault:
            note(f"{solver.name} is marked crashed: {solver.fault}.")
        elif missing := [it for it in solver.sources if not os.path.exists(it)]:
            note(f"{solver.name} may crash: there is no file {_as_typed(missing[0])}.")
    return solvers


def _named(commands: list[Command], folder: str | None) -> Iterator[tuple[Command, str, str]]:
    """Each solver's command and name, and its submission if it has one."""
    if folder is not None and not any(command.mentions(SUBMISSION) for command in commands):
        raise BadSolver(f"no command has {{submission}}, to stand for each entry of {folder}")
    for command in commands:
        if not command.mentions(SUBMISSION):
            yield command, command.label or command.text, ""
        elif folder is None:
            raise BadSolver(
                Advice("{submission} needs a folder", "; name it with {}", "submissions")
            )
        else:
            for entry in _entries(folder):
                name = f"{command.label}/{entry}" if command.label else entry
                yield command, name, os.path.join(folder, entry)


def _entries(folder: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except OSError as error:
        raise BadSolver(f"cannot list the submissions in {folder}: {error.strerror}") from None
    # The marks may lie among the submissions.
    marks = {it for name in names if name.endswith(SUFFIX) for it in (name, name[: -len(SUFFIX)])}
    if entries := sorted(it for it in set(names).difference(_LITTER, marks) if it[0] != "."):
        return entries
    raise BadSolver(f"there are no submissions in {folder}")


def _solver(command: Command, name: str, submission: str, memory_limit: int) -> Solver:
    path = submission and os.path.abspath(submission)
    # A placeholder is a whole path, though people write `./{submission}` or `class/{submission}`.
    folder = re.escape(os.path.dirname(os.path.normpath(submission)) or os.curdir)
    needless = re.compile(rf"(?<![\w./-])(?:\./)?(?:{folder}/(?={SUBMISSION}))?(?=\0)")
    typed = [anchored(needless.sub("", word)) for word in command.words]
    first, *arguments = (word.replace(SUBMISSION, path) for word in typed)
    # Slide itself is often run from an environment that is not on the PATH.
    program = shutil.which(first) or shutil.which(first, path=sysconfig.get_path("scripts"))
    variables = variables_for([first, *arguments])
    # Left alone, Java sizes its heap by the machine, and would pass the limit with mere garbage.
    heap = f"-Xmx{max(int(memory_limit * _SHARE_FOR_JAVAS_HEAP) >> 20, 8)}m"
    if not any(word.startswith("-Xms") for word in arguments):
        variables["JAVA_TOOL_OPTIONS"] = f"{heap} {os.environ.get('JAVA_TOOL_OPTIONS', '')}".strip()
    sources = [path, first if os.path.dirname(first) else "", *filter(_SCRIPT.fullmatch, arguments)]
    return Solver(
        name,
        (*command.words, os.path.normpath(submission)),
        (os.path.abspath(program or first), *arguments),
        links_for(typed[1:]),
        variables,
        tuple(it for it in sources if it and (" " not in it or os.path.isabs(it))),
        None if program else _why_not(first),
    )


def _why_not(program: str) -> str:
    shown = _as_typed(program)
    if os.path.isdir(program):
        return f"{shown} is a folder"
    if not os.path.isfile(program):
        return f"there is no program {shown}"
    if os.access(program, os.X_OK):
        return f"{shown} is not on the PATH; write ./{shown}"
    return f"{shown} is not executable; put its interpreter first, or use chmod +x"


def _as_typed(path: str) -> str:
    return path.removeprefix(os.path.join(os.getcwd(), "")).replace("\0", "")


def _files(path: str) -> Iterator[str]:
    if os.path.isfile(path):
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = [it for it in folders if not it.startswith(".") and it not in _LITTER]
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in names))
