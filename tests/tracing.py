"""How much memory Python takes at most during some work."""

import tracemalloc


def with_peak(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def peak_of(work):
    return with_peak(work)[1]
