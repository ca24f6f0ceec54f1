"""Time the loading of full boards of 1x1 pieces, in each format that can hold them."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import product

from table import duration, markdown

import slide

FORMATS = ("slide", "size-first", "corners", "drawing", "digits", "json")
SIDES = (64, 128, 256)


def full_puzzle(side: int) -> slide.Puzzle:
    """One cell is empty, and the goal shows every piece."""
    pieces = [(row, col, 1, 1) for row, col in product(range(side), repeat=2)]
    return slide.Puzzle(slide.Board(side, side, pieces[1:]), slide.Board(side, side, pieces[:-1]))


def least_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    rows = []
    for format in FORMATS:
        texts = (slide.to_text(full_puzzle(side), format).encode() for side in SIDES)
        rows.append(
            [
                format,
                *(duration(least_seconds(partial(slide.parse, text), rounds)) for text in texts),
            ]
        )
    print(markdown(["format", *(f"{side}x{side}" for side in SIDES)], rows))


if __name__ == "__main__":
    main()
