"""Exports are streamed, hold what the libraries would write, and end cleanly at a limit."""

import io
import json
import os
import pickle
import shutil
import signal
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slide
from slide import Board, Piece, Puzzle, Shape, _core
from slide.cli import options
from slide.model.moves import METRICS
from slide.solving import distance_table, exploration, exports
from slide.support.budget import LimitReached
from strategies import drawn, ruled_puzzles
from tracing import with_peak

MAKERS = [exports.npz, exports.graphml, exports.edge_list]


def one_piece(side, metric="steps"):
    start, goal = (Board(side, side, [(at, at, 1, 1)]) for at in (0, side - 1))
    return slide.explore(start, goal, metric=metric)


def written_by(write, graph, **options):
    write(graph, stream := io.BytesIO(), **options)
    return stream.getvalue()


def assert_files_hold_the_objects(found):
    npz, graphml, edges = made = [b"".join(make(found).chunks) for make in MAKERS]
    graph = found.to_networkx()
    assert edges == written_by(networkx.write_edgelist, graph, data=False)
    read = networkx.read_graphml(io.BytesIO(graphml), int)
    assert (dict(read.nodes), read.edges) == (dict(graph.nodes), graph.edges)
    assert read.graph.items() >= graph.graph.items()
    with np.load(io.BytesIO(npz)) as arrays:
        for name, array in zip(("positions", "distances"), found.to_numpy(), strict=True):
            assert (arrays[name].dtype, arrays[name].tolist()) == (array.dtype, array.tolist())
    sizes = [make(found).size for make in MAKERS]
    assert sizes[0] <= len(npz)
    assert len(graphml) - 1000 - 2 * found.states <= sizes[1] <= len(graphml)
    assert sizes[2] == len(edges)
    return made


@settings(max_examples=10)
@given(puzzle=ruled_puzzles(), metric=st.sampled_from(METRICS))
def test_files_hold_what_the_objects_do(puzzle, metric):
    assert_files_hold_the_objects(slide.explore(puzzle, metric=metric))


def test_names_stay_text_and_chunks_leave_no_seam(monkeypatch):
    found = slide.explore(
        drawn("<&#/é..", distinct="<&é"), drawn("..#/..<", distinct="<"), partial=True
    )
    _, *whole = assert_files_hold_the_objects(found)
    assert found.to_networkx().nodes[found.number(found.puzzle.start)]["position"] == "<&# é.."
    monkeypatch.setattr(distance_table, "CHUNK_BYTES", 130)
    assert assert_files_hold_the_objects(found)[1:] == whole


@pytest.mark.parametrize(("count", "dtype"), [(127, np.int8), (128, np.int16), (32768, np.int32)])
def test_the_cells_can_number_every_piece(count, dtype):
    unit, width = Shape.rectangle(1, 1), min(count + 1, 256)
    height = count // width + 1
    cells = [divmod(at, width) for at in range(height * width)]
    board = Board(height, width, [Piece(*at, unit) for at in cells[:count]], walls=cells[count:])
    positions, _ = slide.explore(board, board).to_numpy()
    assert positions.dtype == dtype
    assert positions.ravel().tolist() == [*range(1, count + 1), *[-1] * (len(cells) - count)]


@pytest.mark.parametrize(
    ("make", "side", "metric"),
    [(exports.npz, 64, "steps"), (exports.graphml, 64, "steps"), (exports.edge_list, 24, "moves")],
)
def test_an_export_takes_little_memory(make, side, metric):
    """The arrays and the graphs would each take more than 16 MiB."""
    found = one_piece(side, metric)
    size, peak = with_peak(lambda: sum(map(len, make(found).chunks)))
    assert size > 0
    assert peak < 3 << 20


def test_the_graph_files_need_no_networkx(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "networkx", None)
    assert run("explore dads --graphml graph --edge-list edges").status == 0
    lines = (tmp_path / "edges").read_text().splitlines()
    assert (tmp_path / "graph").read_text().count("<edge ") == len(lines) > 1398


@pytest.mark.parametrize(
    ("method", "size"), [("to_numpy", r"3\.9 GiB"), ("to_networkx", r"4\.0 GiB")]
)
def test_what_would_not_fit_in_memory_is_refused_with_its_size(monkeypatch, method, size):
    found = one_piece(255)
    monkeypatch.setattr(_core, "spare_bytes", lambda: 1 << 30)
    with pytest.raises(MemoryError, match=rf"would take {size} of memory, and 1\.0 GiB is free"):
        getattr(found, method)()


def test_exports_that_would_not_fit_on_the_disk_are_not_begun(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = slide.explore(slide.load("dads"))
    both = exports.graphml(found).size + exports.edge_list(found).size
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=both, free=both - 1))
    status, out, err = run("explore dads --json --graphml graph --edge-list edges")
    assert (status, json.loads(out)["states"], os.listdir()) == (4, 1398, [])
    assert f"edges: it takes at least {exports.edge_list(found).size / 1024:.1f} KiB" in err
    assert run(f"explore dads --graphml graph --edge-list {os.devnull}").status == 0


@pytest.mark.parametrize("stop", [LimitReached("time_limit", 1), MemoryError()])
@pytest.mark.parametrize(
    ("owner", "phase", "states"),
    [
        (options, "read_arguments", None),
        (exploration, "build_table", None),
        (exports, "_edges", 1398),
    ],
)
def test_a_stop_in_any_phase_gives_one_object(
    run, tmp_path, monkeypatch, stop, owner, phase, states
):
    def stopping(*_):
        raise stop

    monkeypatch.chdir(tmp_path)
    keys = list(json.loads(run("explore dads --json").out))
    monkeypatch.setattr(owner, phase, stopping)
    status, out, _ = run("explore dads --json --graphml graph")
    answer = json.loads(out)
    assert (status, answer["status"], answer["states"]) == (3, "stopped", states)
    assert (list(answer), os.listdir()) == (keys, [])


class Interrupt(Exception):
    pass


@contextmanager
def interrupted():
    """A signal comes after 10 ms of processor time, and its handler raises."""

    def handle(*_):
        raise Interrupt

    before = signal.signal(signal.SIGPROF, handle)
    try:
        signal.setitimer(signal.ITIMER_PROF, 0.01)
        with pytest.raises(Interrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
def test_the_engine_answers_a_signal_while_it_lists_moves():
    """With no goal in reach the table is quick, but its four billion moves take minutes."""
    start = Board(255, 255, [(0, 0, 1, 1)])
    found = slide.explore(Puzzle(start, Board(255, 255, [(0, 0, 1, 2)]), partial=True))
    with interrupted():
        found.to_networkx()
    assert found._table.edges(0) == ([(0, other) for other in range(1, 255**2)], 1)


def test_a_table_is_pickled_in_parts():
    found = slide.explore(drawn("abc" + "." * 77), drawn("." * 77 + "abc"))
    parts = []
    found._table.store(parts.append)
    assert max(map(len, parts)) < sum(map(len, parts)) - len(parts[0])
    assert sum(map(len, parts)) == found._table.stored_size
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()
