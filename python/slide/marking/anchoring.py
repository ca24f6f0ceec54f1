"""Lets a command that was typed in one folder run in another.

A word that is plainly a path is made absolute. A bare word may be a folder, but as well a class or
a subcommand that only shares its name with one. So it stays, and the scratch folder gets a link.
"""

import os
import re
import sys
from collections.abc import Sequence

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "CLASSPATH", "LD_LIBRARY_PATH", "NODE_PATH")
# What follows an option's `=`, and each folder of a class path, is a path of its own.
_PART = re.compile(rf"[^={os.pathsep}]+")
_LOOKS_LIKE_A_PATH = re.compile(r"[./\\]")
_NAME_IN_A_SCRIPT = re.compile(rf"(?:^|[\s'\"=<(@{os.pathsep}])(?:\./)?([\w+-][\w.+-]*)")


def anchored(word: str) -> str:
    """The word, with each relative path in it that exists made absolute."""
    whole = _absolute(word)
    return whole if whole != word else _PART.sub(lambda part: _absolute(part[0]), word)


def links_for(words: Sequence[str]) -> dict[str, str]:
    """The entries of the current folder that anchored words still mention."""
    names = {name for word in words for name in _NAME_IN_A_SCRIPT.findall(word)}
    # Windows keeps links for administrators, so there bare words are made absolute too.
    if sys.platform == "win32":
        names.clear()
    return {name: os.path.abspath(name) for name in names if os.path.exists(name)}


def variables_for(words: Sequence[str]) -> dict[str, str]:
    """Search paths, with the current folder where Java and `python -m` would look in it."""
    paths = {name: os.environ[name] for name in _SEARCH_PATHS if os.environ.get(name)}
    paths.setdefault("CLASSPATH", os.curdir)
    if "-m" in words and any(os.path.basename(word).startswith(("py", "uv")) for word in words):
        paths["PYTHONPATH"] = os.pathsep.join(filter(None, [os.curdir, paths.get("PYTHONPATH")]))
    here = os.getcwd()
    return {
        name: os.pathsep.join(os.path.join(here, folder) for folder in value.split(os.pathsep))
        for name, value in paths.items()
    }


def _absolute(text: str) -> str:
    path = os.path.expanduser(text) if text.startswith("~/") else "./*" if text == "*" else text
    is_plain = _LOOKS_LIKE_A_PATH.search(path) or sys.platform == "win32"
    # A placeholder may follow a folder, and Java takes `lib/*` for the archives in one.
    known = os.path.dirname(re.split(r"[\0*]", path)[0]) if re.search(r"[\0*]", path) else path
    # Not `abspath`, which would drop a final slash, and take `link/..` for the current folder.
    if is_plain and os.path.exists(known):
        return os.path.join(os.getcwd(), path.removeprefix("./") or path)
    return text
