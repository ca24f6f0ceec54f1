"""Keeping Python's cycle collector out of the way."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """For a command's work that makes many objects and few cycles.

    A full collection among half a million pieces takes a second, in which no signal is heard.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # Or the next collection would go through all that was made meanwhile.
            gc.freeze()
            gc.enable()
