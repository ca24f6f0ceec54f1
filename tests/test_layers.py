"""Imports run one way, in the package and in the engine."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import slide

PACKAGE = Path(slide.__file__).parent
ENGINE = Path(__file__).parent.parent / "rust" / "core" / "src"

# From the bottom up. A part imports only itself and the parts on earlier lines.
LAYERS = [
    ["_core"],
    ["support"],
    ["messages"],
    ["errors"],
    ["model"],
    ["library", "render", "generator", "reference", "testing"],
    ["formats"],
    ["solving"],
    ["batch", "utility"],
    ["marking"],
    ["__init__"],
    ["web"],
    ["cli"],
    ["__main__"],
]
ENGINE_LAYERS = [
    ["model"],
    ["runtime"],
    ["algorithms"],
    ["space"],
    ["frontier"],
    ["heuristic", "invariant"],
    ["engine"],
    ["shorten", "explore"],
    ["packs"],
    ["portfolio"],
]

MODULES = {
    ".".join(("slide", *file.relative_to(PACKAGE).with_suffix("").parts)).removesuffix(
        ".__init__"
    ): file
    for file in PACKAGE.rglob("*.py")
}


def imports_in(node):
    """What the code can import as a library: not for a type checker, nor when run as a script."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        for alias in node.names:
            name = f"{node.module}.{alias.name}"
            yield name if name in MODULES or name == "slide._core" else node.module
    children = ast.iter_child_nodes(node)
    if isinstance(node, ast.If) and ast.unparse(node.test) in (
        "TYPE_CHECKING",
        "__name__ == '__main__'",
    ):
        children = node.orelse
    for child in children:
        yield from imports_in(child)


@pytest.fixture(scope="module")
def imports():
    return {
        module: {
            name
            for name in imports_in(ast.parse(file.read_bytes()))
            if name.partition(".")[0] == "slide"
        }
        for module, file in MODULES.items()
    }


def part_of(module):
    return [*module.split("."), "__init__"][1]


def heights(layers):
    return {part: height for height, layer in enumerate(layers) for part in layer}


def test_every_part_has_a_layer():
    assert {"_core", *map(part_of, MODULES)} == heights(LAYERS).keys()


def test_the_package_imports_downwards(imports):
    height = heights(LAYERS)
    assert not [
        f"{module} imports {name}"
        for module, names in imports.items()
        for name in names
        if part_of(name) != part_of(module) and height[part_of(name)] >= height[part_of(module)]
    ]


def test_no_modules_import_each_other(imports):
    assert set(TopologicalSorter(imports).static_order()) >= MODULES.keys()


def test_the_reference_solver_takes_only_the_types(imports):
    types = {
        f"slide.model.{name}"
        for name in ["board", "moves", "pieces", "producer", "puzzle", "result"]
    }
    assert imports["slide.reference"] <= {"slide.errors", *types}


def test_the_engine_imports_downwards():
    height = heights(ENGINE_LAYERS)
    assert {path.name for path in ENGINE.iterdir()} == {"lib.rs", *height}
    upwards = []
    for file in ENGINE.glob("*/**/*.rs"):
        if file.name == "tests.rs":
            continue
        code = re.split(r"#\[cfg\(test\)\]\s+mod \w+ \{", file.read_text(encoding="utf-8"))[0]
        own = file.relative_to(ENGINE).parts[0]
        used = set(re.findall(r"\bcrate::(\w+|\{)", code)) - {own}
        upwards += [f"{file} uses {part}" for part in used if height[part] >= height[own]]
    assert not upwards


def test_the_engine_names_no_flag():
    files = list(ENGINE.parent.parent.glob("*/src/**/*.rs"))
    assert files
    assert not [file for file in files if re.search(r"--[a-z]|[a-z]=\)", file.read_text("utf-8"))]
