"""`search_async`."""

import asyncio
import inspect
import threading

import pytest

import slide
from strategies import LONG, PATIENCE


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


async def under_way(**options):
    """A task whose search has reported progress, which the loop had to be free to hear."""
    loop, heard = asyncio.get_running_loop(), asyncio.Event()
    report = lambda _: loop.call_soon_threadsafe(heard.set)  # noqa: E731
    task = asyncio.create_task(
        slide.search_async(LONG, optimal="moves", threads=1, progress=report, **options)
    )
    await heard.wait()
    return task


def test_it_is_search_as_a_coroutine():
    assert inspect.iscoroutinefunction(slide.search_async)
    assert inspect.signature(slide.search_async) == inspect.signature(slide.search)
    puzzle = slide.load("klotski")
    result = run(slide.search_async(puzzle.start, puzzle.goal, partial=True, optimal="steps"))
    assert result.solution == slide.solve(puzzle, optimal="steps")


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"optimal": "best"}, ValueError),
        ({"cancel": True}, TypeError),
        ({"timeout": 1}, TypeError),
        ({"optimal": "moves", "progress": lambda _: 1 / 0}, ZeroDivisionError),
    ],
)
def test_errors_reach_the_caller(options, error):
    with pytest.raises(error):
        run(slide.search_async(LONG, **options))


def test_cancelling_the_task_frees_the_folder_and_leaves_the_event_alone(tmp_path):
    event = threading.Event()

    async def cancel_and_resume():
        for _ in range(2):
            task = await under_way(work_dir=tmp_path, cancel=event)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert slide.search(LONG, optimal="moves", work_dir=tmp_path, time_limit=0).reason

    run(cancel_and_resume())
    assert not event.is_set()


@pytest.mark.parametrize("kind", [threading.Event, asyncio.Event])
def test_an_event_stops_it(kind):
    async def stop():
        event = kind()
        task = await under_way(cancel=event)
        event.set()
        return await task

    result = run(stop())
    assert (result.status, result.reason.split(" (")[0]) == ("stopped", "the search was cancelled")
