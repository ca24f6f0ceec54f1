"""Every engine on large puzzles of odd kinds: it does not crash, and it keeps its limits."""

import json
import subprocess
import sys
import textwrap
import time
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import differential
import outsized
from outsized import FAMILIES
from slide import Board, Piece, Puzzle, Shape, _core
from strategies import PATIENCE, UNIT

SIDE = 255
RAGGED = [outsized.windows, outsized.patches, outsized.comb]


@cache
def large(family):
    return FAMILIES[family](SIDE)


def in_a_process(script):
    """What the script prints. A crash there fails one test, and not the whole run."""
    prelude = f"import sys; sys.path.insert(0, {str(Path(outsized.__file__).parent)!r})\n"
    command = [sys.executable, "-c", prelude + textwrap.dedent(script)]
    return json.loads(subprocess.check_output(command, timeout=PATIENCE))


def test_none_contradicts_the_reference_on_windows_combs_and_patches():
    tally = Counter()
    faults = [
        fault
        for number in range(40)
        for fault in differential.faults(number, tally, piece_rules=number % 4 == 0, ragged=True)
    ]
    assert faults == []
    assert min(tally["regions", "solved"], tally["regions", "unsolvable"]) >= 4


def test_every_engine_runs_on_a_small_stack():
    outcomes = in_a_process("""
        import json, threading
        import outsized, slide

        def run(puzzle, **options):
            return puzzle.search(threads=1, share=200_000, time_limit=0.05, **options).status

        def run_all():
            # Bitboards of one word and of two have the largest frames.
            shapes = outsized.windows, outsized.patches, outsized.comb
            odd = [outsized.alone(shape, 32, 29) for shape in shapes]
            for puzzle in *odd, slide.load("klotski")._engine(), outsized.tiles(11, holes=3):
                outcomes.extend(run(puzzle, method=it) for it in slide._core.engines())

        outcomes = []
        threading.stack_size(128 << 10)
        (thread := threading.Thread(target=run_all)).start()
        thread.join()
        print(json.dumps(outcomes))
    """)
    assert len(outcomes) == 5 * len(_core.engines())


@pytest.mark.parametrize("shape", RAGGED)
@pytest.mark.parametrize("swapped", [False, True])
def test_the_regions_decide_a_puzzle_whose_piece_has_thousands_of_them(shape, swapped):
    """The piece has room for one step. Below it, two tiles in a corridor stay or swap."""
    size = 101
    floor = {(row, col) for row in range(size) for col in range(size + 1)}
    floor |= {(size + 1, col) for col in range(3)}
    walls = {(row, col) for row in range(size + 2) for col in range(size + 1)} - floor

    def board(col, names):
        tiles = [Piece(size + 1, at, UNIT, name, True) for at, name in enumerate(names)]
        piece = Piece(0, col, Shape.of(shape(size)))
        return Board(size + 2, size + 1, [piece, *tiles], walls=walls)

    puzzle = Puzzle(board(0, "xy"), board(1, "yx" if swapped else "xy"))
    outcome = puzzle._engine().search(method="regions", memory_limit=32 << 20, time_limit=PATIENCE)
    assert outcome.status == ("unsolvable" if swapped else "solved")


@pytest.mark.parametrize("shape", RAGGED)
def test_one_move_of_a_huge_piece_is_found_in_the_first_turns(shape):
    outcome = outsized.alone(shape, 128, 121).search(threads=1)
    assert (outcome.engine, outcome.optimal) == ("breadth-first", "moves")
    assert outcome.length[2] == 1


@pytest.mark.parametrize(
    ("family", "engines"),
    [
        ("windows", ["cloud", "frozen", "regions", "relaxation", "sweep"]),
        ("patches", ["cloud", "frozen", "regions", "relaxation", "sweep"]),
        ("patches in the open", ["breadth-first", "guided", "placement", "regions"]),
        ("comb", ["breadth-first", "cloud", "frozen", "guided", "regions", "sweep"]),
        ("two colours", ["regions"]),
    ],
)
def test_an_engine_is_never_deaf_to_the_budget_for_long(family, engines):
    puzzle = large(family)
    for engine in engines:
        # Processor time, which a busy machine does not stretch. A turn takes about a tenth of this.
        began = time.thread_time()
        puzzle.search(method=engine, threads=1, time_limit=0.02)
        assert time.thread_time() - began < 0.25, engine


# The beam and coupling take only small boards.
@pytest.mark.parametrize(
    "engine", sorted({*_core.engines()} - {"inventory", "order", "beam", "coupling"})
)
def test_an_engine_claims_its_tables_before_it_makes_them(engine):
    outcome = large("numbered tiles").search(method=engine, memory_limit=1 << 20, share=2_000_000)
    assert (outcome.engine, outcome.stop) == (engine, "memory_limit")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_many_goals_and_doors_stay_within_the_memory_limit():
    limit = 24 << 20
    growths = in_a_process(f"""
        import ctypes, json
        from pathlib import Path
        import outsized

        def size(name):
            return int(Path("/proc/self/status").read_text().split(name + ":")[1].split()[0]) << 10

        def growth(puzzle, engine):
            # Freed memory that the process still holds would hide the growth.
            getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
            Path("/proc/self/clear_refs").write_text("5")
            before = size("VmHWM")
            puzzle.search(method=engine, threads=1, memory_limit={limit}, share=300_000)
            return size("VmHWM") - before

        goal = [(0, row, col) for row in range(0, 250, 5) for col in range(0, 250, 10)]
        goals = ([*goal[1:], (0, 251 + at % 4, at // 4 % 250)] for at in range(2000))
        many = outsized.built(255, [outsized.kind(outsized.DOMINO)], goal, *goals)
        puzzles = many, outsized.doors(255)
        engines = "breadth-first", "guided"
        print(json.dumps([growth(puzzle, engine) for puzzle in puzzles for engine in engines]))
    """)
    assert len(growths) == 4
    assert max(growths) <= limit
