"""Use the Slide that is installed in this Python's environment, as a newcomer would."""

import json
import re
import shutil
import subprocess
import sysconfig
import tempfile
import threading
import urllib.request
from importlib import metadata
from pathlib import Path

SLIDE = shutil.which("slide", path=sysconfig.get_path("scripts"))
PATIENCE = 120


def slide(*arguments, **options):
    return subprocess.check_output([SLIDE, *arguments], text=True, timeout=PATIENCE, **options)


def solve(folder):
    assert slide("--version") == f"slide {metadata.version('slide-solver')}\n"
    solution = slide("solve", "klotski", "--optimal", "straight", cwd=folder)
    assert len(solution.splitlines()) == 90, solution
    slide("check", "klotski", input=solution, cwd=folder)
    (folder / "start").write_text("1 3\n0 0 1 1\n")
    (folder / "goal").write_text("1 3\n0 2 1 1\n")
    assert slide("solve", "start", "goal", cwd=folder) == "0 0 0 2\n"


def use_the_libraries(folder):
    """Each is imported only where it is used, so a plain solve would not miss one."""
    (folder / "legacy").write_bytes("\xe9\xe9b\nc..\n\n...\n.\xe9\xe9\n".encode("cp1252"))
    slide("solve", "legacy", "--output", "solution.gif", cwd=folder)
    assert (folder / "solution.gif").read_bytes().startswith(b"GIF")
    line = json.dumps({"start": ["a."], "goal": [".a"]}) + "\n"
    answers = slide("batch", "-", "--threads", "2", input=line * 2, cwd=folder).splitlines()
    assert [json.loads(answer)["status"] for answer in answers] == ["solved"] * 2


def make_a_game(folder):
    order = ["--preset", "rush-hour", "--length", "4-6", "--count", "3"]
    slide("design", *order, "--output", "pack.jsonl", cwd=folder)
    for pack in "pack.jsonl", "klotski-levels#1":
        assert "importmap" in slide("export", pack, "--output", "-", cwd=folder, encoding="utf-8")


def serve(folder):
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    command = [SLIDE, "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        watchdog = threading.Timer(PATIENCE, server.kill)
        watchdog.start()
        try:
            address = server.stdout.readline().split()[-1]
            page = fetch(address).read().decode()
            parts = re.findall(r'(?:src|href)="/?([^":#]+\.(?:js|css|svg))"', page)
            assert {"js", "css"} <= {part.rpartition(".")[2] for part in parts}, page
            for part in parts:
                assert fetch(address + part).read(), part
        finally:
            watchdog.cancel()
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        solve(Path(folder))
        use_the_libraries(Path(folder))
        make_a_game(Path(folder))
        serve(folder)
    print(f"{SLIDE} solves, checks, draws, designs, exports and serves.")
