"""A solver's processes: their memory, and that all of them end with it."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import slide
from classroom import (
    NEAR,
    RIGHT,
    THERE,
    cases_file,
    graded,
    is_alive,
    lines,
    mock,
    outcomes,
    rows,
    wait_for,
)
from strategies import PATIENCE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts orphans")

PYTHON = f"{shlex.quote(sys.executable)} -S -c"
# An orphan in a session of its own, which holds the pipes open.
ESCAPE = """(setsid sh -c 'echo $$ >> "$0/pids"; exec sleep 999' "$3" &)
until [ -s "$3/pids" ]; do sleep 0.01; done
"""


def test_a_child_that_escapes_ends_too_and_no_other_process_does():
    with subprocess.Popen(["sleep", "999"]) as bystander:
        try:
            book = graded([NEAR], {"escapes": f'{ESCAPE}pwd > "$3/folder"; {RIGHT}'})
            assert bystander.poll() is None
        finally:
            bystander.kill()
    assert outcomes(book) == ["correct"]
    assert not is_alive(*lines("pids"))
    assert not os.path.exists(*lines("folder"))


def test_the_memory_limit_is_on_what_all_processes_hold():
    hold = f"""{PYTHON} 'import time; held = b"x" * (40 << 20); time.sleep(999)'"""
    share = 'import os, time; held = b"x" * (30 << 20); os.fork(); os.fork(); time.sleep(0.1)'
    reserve = "import mmap, time; reserved = mmap.mmap(-1, 1 << 30); time.sleep(0.1)"
    scripts = {
        "three-children": f"{hold} & {hold} & setsid {hold}; wait",
        "shares-pages": f"{PYTHON} '{share}'; {RIGHT}",
        "reserves": f"{PYTHON} '{reserve}'; {RIGHT}",
    }
    book = graded([NEAR], scripts, memory_limit="110M")
    assert outcomes(book) == ["crashed", "correct", "correct"]
    assert book.marks[0].reason == "it passed the memory limit of 110.0 MiB"


@pytest.mark.skipif(not shutil.which("javac"), reason="needs Java")
def test_java_makes_garbage_within_a_small_limit():
    Path("Solver.java").write_text("""public class Solver {
        static byte[] garbage;
        public static void main(String[] files) {
            for (int i = 0; i < 10000; i++) garbage = new byte[100000];
            System.out.println("0 0 0 2");
        }
    }""")
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "Solver.java"], check=True)
    options = {"memory_limit": "192M", "time_limit": PATIENCE}
    assert outcomes(slide.grade_solvers([NEAR], "java Solver {board}", **options)) == ["correct"]


def test_the_class_goes_on_if_a_keeper_dies(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # It cannot remove its scratch folder.
    book = graded([NEAR], {"kills-its-parent": "kill -KILL $PPID", "right": RIGHT})
    assert outcomes(book) == ["crashed", "correct"]


def test_solvers_run_at_once():
    meet = 'touch "$3/{}"; until [ -e "$3/{}" ]; do sleep 0.01; done; ' + RIGHT
    scripts = {"first": meet.format("a", "b"), "second": meet.format("b", "a")}
    assert outcomes(graded([NEAR], scripts, threads=2)) == ["correct"] * 2


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_an_interrupted_run_leaves_no_process_and_resumes(run, name):
    cases_file(NEAR, THERE)
    hangs_once = f"""echo >> "$3/runs"; cmp -s "$1" "$2" || exec {RIGHT}
    [ -e "$3/pids" ] && exit
    {ESCAPE}pwd > "$3/folder"; echo $$ >> "$3/pids"; sleep 999"""
    solver = mock("hangs-once", hangs_once)
    line = f"grade cases.jsonl --run '{solver}' --threads 1 --time-limit inf -o marks.csv"
    command = [sys.executable, "-m", "slide", *shlex.split(line)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as grading:
        try:
            wait_for(lambda: len(lines("pids")) == 2)
            second = run(f"{line} --force")
        finally:
            # As a terminal does, to the whole group.
            os.killpg(grading.pid, getattr(signal, name))
        said = grading.communicate(timeout=PATIENCE)[1].decode()
    assert (second.status, "another `slide grade` is writing" in second.err) == (2, True)
    if name == "SIGKILL":
        wait_for(lambda: not os.path.exists(*lines("folder")))
    else:
        assert said.endswith("The same command resumes.\nInterrupted.\n")
    assert not any(map(is_alive, lines("pids")))
    assert not os.path.exists(*lines("folder"))
    (finished,) = rows()
    assert run(line).status == 0
    assert rows()[0] == finished
    assert [it["outcome"] for it in rows()] == ["correct"] * 2
    assert len(lines("runs")) == 3
