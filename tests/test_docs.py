"""The examples of the README and the manual run, and their links lead somewhere."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest

import slide

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TYPED_FILE = re.compile(r"^cat > (\S+) <<'EOF'\n(.*?)^EOF$", re.MULTILINE | re.DOTALL)
# These wait for a person or a cluster, so only their options are tried.
ENDLESS = {"play", "--scheduler"}


def text(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", text(page))


def examples(page, language):
    return [code for tag, code in FENCE.findall(text(page)) if tag == language]


def pipelines(page):
    """Each use of `slide` in the shell examples, as the arguments of each of its stages."""
    for line in "".join(examples(page, "sh")).splitlines():
        for command in line.split(" && "):
            if re.match(r"(\.venv/bin/)?slide ", command):
                yield [shlex.split(stage, comments=True)[1:] for stage in command.split(" | ")]


def each_page(has_examples=text):
    pages = list(filter(has_examples, PAGES))
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_docstring_runs_as_shown():
    failed, attempted = doctest.testmod(slide)
    assert (failed, attempted > 0) == (0, True)


@each_page(lambda page: examples(page, "pycon"))
def test_sessions_run_as_shown(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


@each_page(lambda page: examples(page, "python"))
def test_scripts_run(page):
    for script in examples(page, "python"):
        code = compile(script, page.name, "exec")
        if "tcp://" not in script:  # That one needs the reader's cluster.
            exec(code, {})


@each_page(lambda page: list(pipelines(page)))
def test_commands_succeed(page, run):
    for path, content in TYPED_FILE.findall("".join(examples(page, "sh"))):
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(content)
    for pipeline in pipelines(page):
        piped = ""
        for arguments in pipeline:
            expected = 0
            if ENDLESS.intersection(arguments):
                arguments = [*arguments, "--help"]
            elif "--work-dir" in arguments:  # A long search is only begun, and must be saved.
                arguments, expected = [*arguments, "--disk-limit", "100K"], 3
            status, piped, err = run(shlex.join(arguments), stdin=piped)
            assert status == expected, f"slide {shlex.join(arguments)}\n{err}"
            assert expected == 0 or list(Path().glob("*/slide-search.place"))


def anchors(page):
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    for link in re.findall(r'(?:\]\(|src="|srcset=")([^)"]+)', prose(page)):
        if not link.startswith(("https://", "http://")):
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@each_page()
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_reference_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))["page"]()
    assert text(ROOT / "docs" / "reference.md") == generated, "run `python docs/make_reference.py`"


def test_the_readme_links_to_every_page():
    readme, *manual = PAGES
    assert {page.resolve() for page in manual} <= {target for target, _ in links(readme)}
