"""Every command, in each of its phases, and every engine, under each limit and Ctrl-C.

No test reads a clock. The work is endless, or long enough that it can end only by being stopped.
"""

import contextlib
import functools
import json
import os
import pickle
import signal
import subprocess
import sys
from typing import NamedTuple
from urllib.request import Request, urlopen

import pytest

import slide
from slide import Board, Puzzle, _core
from slide.cli.group import _COMMANDS
from strategies import LONG, PATIENCE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")

MIB = 1 << 20
MEMORY = 8 * MIB
# What a command may take beside its limit: see docs/limits.md. The alarm looks every 10 ms.
FREE, OVERSHOOT = 8 * MIB, 8 * MIB
TIME, SIZE, CTRL_C = "--time-limit 0.05", f"--memory-limit {MEMORY}", ""
ALL = TIME, SIZE, CTRL_C


class Row(NamedTuple):
    line: str
    limits: tuple[str, ...] = ALL
    # Whether standard output is full. Standard input never ends.
    is_blocked: bool = False


COMMANDS = {
    "solve, reading": Row("solve ../tiles.txt --json"),
    "solve, waiting for input": Row("solve -", (TIME, CTRL_C)),
    "solve, searching": Row("solve ../long.json --optimal moves -o out"),
    "solve, writing a file": Row("solve ../snake.json --words --boards -o out", (TIME, CTRL_C)),
    "solve, writing to a pipe": Row("solve klotski", (TIME, CTRL_C), is_blocked=True),
    "solve, drawing": Row("solve ../snake.json -o out.gif"),
    "check, waiting for input": Row("check klotski", (TIME, CTRL_C)),
    "check, searching": Row("check ../long.json --solution ../long.txt --optimal moves"),
    "batch": Row("batch ../long.jsonl --optimal moves"),
    "grade, searching": Row("grade ../long.jsonl --run true --optimal moves", (CTRL_C,)),
    "explore, searching": Row("explore ../long.json --json"),
    "explore, exporting": Row("explore ../lone.json --metric steps --graphml out", (TIME, CTRL_C)),
    "design, searching": Row("design ../long.json -o out"),
    "design, a pack": Row("design --preset rush-hour --length 51 -o out", (TIME, CTRL_C)),
    "design, a pack's tables": Row("design --preset klotski --length 26 --count 99"),
    "design, tiles": Row("design --tiles 6x6 --length 200", (TIME, CTRL_C)),
    "design, writing": Row("design klotski --length 9 --all", (TIME, CTRL_C), is_blocked=True),
    "export, solving": Row("export ../hard.jsonl -o out", (TIME, CTRL_C)),
    "export, reading": Row("export ../tiles.txt -o out"),
    "show": Row("show ../tiles.txt -o out.png", (CTRL_C,)),
    "convert": Row("convert - --to json", (CTRL_C,)),
    "generate": Row("generate 255 255 9 2 1 4 out --solvable", (CTRL_C,)),
    "list": Row("list", (CTRL_C,), is_blocked=True),
}

_MEASURE = """
import signal, sys, threading, slide
def memory(field):
    with open("/proc/self/status") as status:
        return 1024 * next(int(line.split()[1]) for line in status if line.startswith(field))
def peak():
    return memory("VmHWM")
def press_ctrl_c(seconds):
    main = threading.main_thread().ident
    threading.Timer(seconds, signal.pthread_kill, [main, signal.SIGINT]).start()
"""
_RUN_COMMAND = f"""{_MEASURE}
from slide.cli.group import load_command
load_command(sys.argv[1])
if "out.gif" in sys.argv:
    import PIL.Image, PIL.ImageDraw, PIL.ImageFont, slide.render.images
if not any(word.endswith("-limit") for word in sys.argv):
    press_ctrl_c(0.15)
before = peak()
try:
    slide.cli.main()
finally:
    print(peak() - before, file=sys.stderr)
"""


@functools.cache
def snake(side):
    """A winding corridor, half full of pieces that must all go to its other end."""
    walls = {(row, col) for row in range(1, side, 2) for col in range(side)}
    walls -= {(row, side - 1 if row % 4 == 1 else 0) for row in range(1, side, 2)}
    start, goal = (
        Board(side, side, [(row, col, 1, 1) for row in rows for col in range(side)], walls=walls)
        for rows in (range(0, side // 2, 2), range(side // 2, side, 2))
    )
    return Puzzle(start, goal)


@pytest.fixture(scope="module")
def huge_tiles():
    return slide.generate_tiles(255, 255, seed=1)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, huge_tiles):
    folder = tmp_path_factory.mktemp("limits")
    lone = Puzzle(Board(255, 255, [(0, 0, 1, 1)]), Board(255, 255, [(254, 254, 1, 1)]))
    for name, puzzle in {"long": LONG, "snake": snake(64), "lone": lone}.items():
        (folder / f"{name}.json").write_text(slide.to_text(puzzle, "json"), encoding="utf-8")
    (folder / "long.jsonl").write_text(json.dumps(json.loads(slide.to_text(LONG, "json"))))
    (folder / "hard.jsonl").write_text(slide.to_text(LONG, "json") * 50)
    (folder / "tiles.txt").write_text(slide.to_text(huge_tiles, "tiles"))
    # A shortest solution, since a shorter one would end the check.
    (folder / "long.txt").write_text("LLLURRULDLURDRULLURRRDDD" + "LLLUUURRRDDD" * 4 + "LLLUUU")
    return folder


@contextlib.contextmanager
def pipe(is_full=False):
    reader, writer = os.pipe()
    with open(reader, "rb") as source, open(writer, "wb", buffering=0) as sink:
        os.set_blocking(writer, False)
        while is_full and sink.write(bytes(4096)):
            pass
        os.set_blocking(writer, True)
        yield source, sink


def test_every_command_has_a_row():
    assert {row.line.split()[0] for row in COMMANDS.values()} | {"play"} == set(_COMMANDS)


@pytest.mark.parametrize(
    ("name", "limit"), [(name, limit) for name, row in COMMANDS.items() for limit in row.limits]
)
def test_a_command_stops(inputs, name, limit):
    row, folder = COMMANDS[name], inputs / f"{name} {limit}"
    folder.mkdir()
    with pipe() as (silence, _), pipe(is_full=True) as (_, full):
        ended = subprocess.run(
            [sys.executable, "-c", _RUN_COMMAND, *row.line.split(), *limit.split()],
            stdin=silence,
            stdout=full if row.is_blocked else subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
    *said, growth = f"{(ended.stdout or '')[:1000]}\n{ended.stderr}".splitlines()
    words = " ".join(said).lower()
    status, cause = {
        TIME: (3, "time limit of 0.05 s"),
        SIZE: (3, "memory limit"),
        CTRL_C: (130, "interrupted"),
    }[limit]
    assert (ended.returncode, cause in words, "traceback" in words) == (status, True, False), words
    assert not list(folder.iterdir())
    if "--json" in row.line and limit != CTRL_C:
        assert json.loads(ended.stdout)["status"] == "stopped"
    if limit == SIZE:
        assert int(growth) <= MEMORY + FREE + OVERSHOOT


@pytest.mark.parametrize(("limit", "cause"), [(TIME, "time limit"), (SIZE, "memory limit")])
def test_the_game_stops_a_search_and_ends_at_ctrl_c(limit, cause):
    command = [sys.executable, "-m", "slide", "play", "--no-browser", "--port", "0", *limit.split()]
    places = [piece[:2] for piece in LONG.start.pieces]
    question = {"text": slide.to_text(LONG, "json"), "optimal": "moves", "places": places}
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **piped) as game:
        try:
            address = game.stdout.readline().split()[-1].rstrip("/")
            headers = {"Content-Type": "application/json"}
            request = Request(f"{address}/api/solve", json.dumps(question).encode(), headers)
            with urlopen(request, timeout=PATIENCE) as response:
                answer = json.loads(response.read().splitlines()[-1])["answer"]
            game.send_signal(signal.SIGINT)
            assert "Traceback" not in game.communicate(timeout=PATIENCE)[1]
        finally:
            game.kill()
    assert (answer["status"], cause in answer["reason"], game.returncode) == ("stopped", True, 0)


def few_tiles():
    return slide.generate_tiles(7, 7, seed=1)


def swapped_tiles():
    """The goal looks near, and is out of reach."""
    return slide.parse(" ".join(map(str, [*range(1, 47), 48, 47, 0])))


# What keeps an engine busy for longer than the 50 ms after which signals are first heard. The
# others take time in proportion to the board, and are given the largest.
ENGINES = {
    "beam": swapped_tiles,
    "breadth-first": lambda: LONG,
    "cloud": swapped_tiles,
    "coupling": lambda: slide.generate_tiles(6, 6, seed=1),
    "fluid": lambda: snake(160),
    "guided": few_tiles,
    "ida-star": few_tiles,
    "nearby": swapped_tiles,
    "jam": lambda: slide.generate_tiles(30, 30, seed=1),
    "placement": swapped_tiles,
    "regions": few_tiles,
    "relaxation": few_tiles,
    "sweep": few_tiles,
    "tiles": lambda: slide.generate_tiles(220, 220, seed=1),
}
_RUN_ENGINE = f"""{_MEASURE}
import pickle
engine, pressed = pickle.load(sys.stdin.buffer)._engine(), threading.Event()
def ending(**limits):
    outcome = engine.search(method=sys.argv[1], threads=2, **limits)
    return outcome.stop or outcome.status
with open("/proc/self/clear_refs", "w") as reset:
    reset.write("5")
before = peak()
print(ending(memory_limit={MEMORY}, time_limit=0.2), peak() - before, ending(time_limit=0.01))
signal.signal(signal.SIGINT, lambda *_: pressed.set())
print(ending(cancel=pressed, progress=lambda *_: signal.raise_signal(signal.SIGINT)))
"""


@pytest.mark.parametrize("engine", _core.engines())
def test_an_engine_stops(engine):
    is_busy = engine in ENGINES
    puzzle = ENGINES[engine]() if is_busy else snake(252)
    command = [sys.executable, "-c", _RUN_ENGINE, engine]
    said = subprocess.check_output(command, input=pickle.dumps(puzzle), timeout=PATIENCE)
    at_memory, growth, at_time, at_ctrl_c = said.decode().split()
    done = set() if is_busy else {"undecided"}
    assert at_memory in {"memory_limit", "time_limit", *done}
    assert int(growth) <= MEMORY
    assert at_time in {"time_limit", *done}
    assert at_ctrl_c in {"cancelled", *done}


_RUN_BEAM = f"""{_MEASURE}
import pickle
engine = pickle.load(sys.stdin.buffer)._engine()
bytes(30 << 20)  # Once glibc has freed so large a block, it keeps the smaller ones.
with open("/proc/self/clear_refs", "w") as reset:
    reset.write("5")
before = peak(), memory("RssAnon")
outcome = engine.search(method="beam", threads=2, memory_limit={2 * MEMORY})
print(outcome.stop or outcome.status, peak() - before[0], memory("RssAnon") - before[1])
"""


def test_the_beam_gives_back_the_tables_of_every_pass():
    """What the allocator keeps of them would come on top of the memory that is counted."""
    command, puzzle = [sys.executable, "-c", _RUN_BEAM], pickle.dumps(swapped_tiles())
    ending, growth, kept = subprocess.check_output(command, input=puzzle, timeout=PATIENCE).split()
    assert ending == b"undecided"
    assert MEMORY < int(growth) <= 2 * MEMORY
    assert int(kept) <= 4 * MIB
