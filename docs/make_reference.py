"""Writes reference.md from the installed package, for the names in tests/interface.txt."""

import inspect
import re
import sys
import textwrap
import types
import typing
from importlib import import_module
from pathlib import Path

import slide
from slide.messages import Message
from slide.model.producer import Producer

PAGE = Path(__file__).resolve().with_name("reference.md")
LISTED = (PAGE.parents[1] / "tests" / "interface.txt").read_text(encoding="utf-8")
MODULES = ("slide", "slide.reference", "slide.testing", "slide.utility")
WIDTH = 100
# Private types, by what a user passes for them.
SHOWN_AS = {Message: "str", **dict.fromkeys(typing.get_args(Producer), "BoardProducer")}
INTRODUCTION = """# Python reference

Every public name, with its signature and its docstring. [Python](python.md) shows them in use.
`python docs/make_reference.py` generates this page from the code, so edit the docstrings instead.

Where a signature says `BoardProducer`, any object with its three methods will do."""


def type_text(hint, module):
    """An annotation with its aliases written out. `repr` would differ between Pythons."""
    hint = getattr(hint, "__forward_arg__", hint)
    if isinstance(hint, str):
        try:
            public = {name: getattr(slide, name) for name in slide.__all__}
            return type_text(eval(hint, {**public, **vars(sys.modules[module])}), module)
        except NameError:  # It is imported only for type checkers.
            return hint
    if hint in (None, types.NoneType, ...):
        return "..." if hint is ... else "None"
    if isinstance(hint, list):
        return f"[{', '.join(type_text(each, module) for each in hint)}]"
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is None:
        return SHOWN_AS.get(hint, hint.__name__)
    if origin is typing.Literal:
        return " | ".join(map(repr, arguments))
    parts = [type_text(each, module) for each in arguments]
    if origin in (typing.Union, types.UnionType):
        return " | ".join(dict.fromkeys(parts))
    return f"{origin.__name__}[{', '.join(parts)}]"


class Verbatim(str):
    """`inspect` prints annotations with `repr`."""

    __repr__ = str.__str__


def signature(name, function):
    def shown(hint):
        return hint if hint is full.empty else Verbatim(type_text(hint, function.__module__))

    full = inspect.signature(function)
    own = [p for p in full.parameters.values() if p.name != "self"]
    parameters = [p.replace(annotation=shown(p.annotation)) for p in own]
    parts = list(map(str, parameters))
    kinds = [p.kind for p in parameters]
    if inspect.Parameter.KEYWORD_ONLY in kinds and inspect.Parameter.VAR_POSITIONAL not in kinds:
        parts.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
    returns = not inspect.isclass(function) and full.return_annotation is not full.empty
    end = f") -> {shown(full.return_annotation)}" if returns else ")"
    line = f"{name}({', '.join(parts)}{end}"
    if len(line) > WIDTH:
        line = "\n".join([f"{name}(", *(f"    {part}," for part in parts), end])
    return f"```py\n{line}\n```"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def docstring(thing):
    text = inspect.cleandoc(thing.__doc__ or "")
    # Named tuples and dataclasses make one up if they have none.
    return "" if inspect.isclass(thing) and text.startswith(f"{thing.__name__}(") else text


def prose(thing):
    """The docstring's paragraphs, with its lists of arguments as one table."""
    rows = []
    for paragraph in filter(None, docstring(thing).split("\n\n")):
        heading, _, body = paragraph.partition("\n")
        if heading in ("Args:", "Options:"):
            entries = re.split(r"\n(?=\S)", textwrap.dedent(body))
            rows += [(f"`{name}`", text) for name, text in (e.split(":", 1) for e in entries)]
        else:
            yield f"```pycon\n{paragraph}\n\n```" if paragraph.startswith(">>>") else paragraph
    if rows:
        yield table(["Parameter", "Meaning"], rows)


def attribute_row(cls, name):
    value = inspect.getattr_static(cls, name, None)
    if getter := getattr(value, "fget", None) or getattr(value, "func", None):
        hint, owner, text = inspect.signature(getter).return_annotation, getter, docstring(getter)
    else:
        owner = next(base for base in cls.__mro__ if name in inspect.get_annotations(base))
        hint, text = inspect.get_annotations(owner)[name], ""
    return f"`{name}`", f"`{type_text(hint, owner.__module__)}`", text


def class_section(path, cls):
    bases = re.findall(rf"(?m)^class {path}: (.*)", LISTED)
    if f"\n{path}(" in LISTED:
        yield signature(path, cls)
    yield from prose(cls)
    if bases:
        yield f"A subclass of `{bases[0].replace(', ', '`, `')}`."
    if issubclass(cls, tuple):
        yield "A named tuple."

    members = dict(re.findall(rf"(?m)^{path}\.(\w+)(\(?)", LISTED))
    own = [*getattr(cls, "_fields", ()), *inspect.get_annotations(cls)]
    declared = [name for name in own if name in members]
    attributes = [name for name in dict.fromkeys([*declared, *members]) if not members[name]]
    if rows := [attribute_row(cls, name) for name in attributes]:
        has_notes = any(text for *_, text in rows)
        headings = ["Attribute", "Type", "Meaning"][: 2 + has_notes]
        yield table(headings, [row[: len(headings)] for row in rows])

    for name in filter(members.get, members):
        camel_case = re.sub("_(.)", lambda match: match[1].upper(), name)
        if name.islower():
            yield f"#### {cls.__name__}.{name}"
            is_static = isinstance(inspect.getattr_static(cls, name), staticmethod)
            yield signature(f"{path}.{name}" if is_static else name, getattr(cls, name))
            yield from prose(getattr(cls, name))
            if camel_case != name and camel_case in members:
                yield f"Also spelt `{camel_case}`."


def module_section(module):
    yield f"## The module {module.__name__}"
    yield docstring(module).partition("\n\n")[0]
    # Functions come first.
    names = sorted(module.__all__, key=lambda name: (name[0].isupper(), name))
    paths = {name: f"{module.__name__}.{name}" for name in names}
    if len(names) > 1:
        links = (f"[`{name}`](#{path.replace('.', '').lower()})" for name, path in paths.items())
        yield textwrap.fill(", ".join(links), WIDTH)
    for name, path in paths.items():
        value = getattr(module, name)
        yield f"### {path}"
        if inspect.isclass(value):
            yield from class_section(path, value)
        else:
            yield signature(path, value)
            yield from prose(value)


def page():
    sections = (block for name in MODULES for block in module_section(import_module(name)))
    return "\n\n".join([INTRODUCTION, *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
