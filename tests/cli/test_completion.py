import os
import shutil
import subprocess
import sys

import pytest

# What bash does on Tab. `compopt` works only at a real prompt, so a stand-in reports its use.
PRESS_TAB = """
eval "$(_SLIDE_COMPLETE=bash_source slide)"
compopt() { echo "<$2>"; }
COMP_WORDS=(slide "$@") COMP_CWORD=$#
_slide_completion slide
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("so", ["solve"]),
        ("solve klotski --opt", ["--optimal"]),
        ("solve klotski --optimal st", ["steps", "straight"]),
        ("batch pack --best m", ["moves"]),
        ("solve klo", ["klondike.txt", "klotski", "klotski-levels"]),
        ("batch klo", ["klondike.txt", "klotski-levels"]),
        ("solve ./klo", ["<default>"]),
        ("play klo", ["klondike.txt", "klotski", "klotski-levels"]),
        ("check klotski --solution klo", ["<default>"]),
        ("show klotski --output klo", ["<default>"]),
    ],
)
def test_bash_completes(line, offered, tmp_path):
    (tmp_path / "klondike.txt").touch()
    command = tmp_path / "slide"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m slide\n')
    command.chmod(0o755)
    shown = subprocess.check_output(
        ["bash", "-c", PRESS_TAB, "bash", *line.split()],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"},
        text=True,
    )
    assert sorted(shown.split()) == offered


def test_an_unknown_shell_is_refused(run, monkeypatch):
    monkeypatch.setenv("_SLIDE_COMPLETE", "csh_source")
    status, out, err = run("")
    assert (status, out) == (2, "")
    assert "bash_source" in err
