"""A long solution is listed within the memory limit, and until a cancel."""

import random
import struct
import threading
import time
from itertools import count

import pytest

import slide
from slide.model.moves import unpack
from slide.model.packed import PackedSlides
from slide.solving import solver
from tracing import with_peak

TO_AND_FRO = bytes([0, 0, 0, 1, 0, 1, 0, 0])


@pytest.fixture
def solved(monkeypatch):
    """Calls `solve` with a search that finds the given slides."""

    def solve(slides, **options):
        fields = {"reason": None, "engine": "none", "states": 0, "seconds": 0.0}
        result = slide.Result(status="solved", slides=slides, **fields)
        monkeypatch.setattr(solver, "search", lambda *_, **__: result)
        return slide.solve(slide.load("dads"), **options)

    return solve


@pytest.mark.parametrize("length", [0, 1, 8192, 8193, 30_000])
def test_the_list_holds_the_packed_slides(length):
    slides = bytes(random.Random(length).choices([0, 1, 2, 3, 127, 128, 255], k=4 * length))
    moves = unpack(slides)
    assert moves == [*struct.iter_unpack("4B", slides)]
    assert list(PackedSlides(slides)) == moves
    assert {*map(type, moves)} <= {slide.SolutionMove}


def test_equal_slides_take_little_memory():
    slides = TO_AND_FRO * 100_000
    moves, peak = with_peak(lambda: unpack(slides))
    assert peak < 20 * len(moves)


def test_a_list_that_cannot_fit_is_refused_with_its_size(solved):
    with pytest.raises(slide.SearchStopped, match=r"listing the solution would take 24\.0 MiB"):
        solved(TO_AND_FRO * 2**20, memory_limit="16M")


def test_a_cancel_ends_the_listing(solved):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(slide.SearchStopped, match="cancelled while listing the solution"):
        solved(TO_AND_FRO * 10_000, cancel=cancel)


def test_the_clock_does_not_take_a_solution_away(solved, monkeypatch):
    monkeypatch.setattr(time, "monotonic", count().__next__)
    assert len(solved(TO_AND_FRO * 10_000, time_limit=0.1)) == 20_000
