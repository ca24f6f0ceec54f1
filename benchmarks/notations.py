"""Time the writing and the checking of one long solution in each notation, beside plain slides."""

import argparse
from functools import partial

from loading import least_seconds
from table import markdown

import slide

NOTATIONS = ("slides", "json", "blank-directions", "words", "tiles", "from-to", "compact")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    puzzle = slide.generate_tiles(50, 50, seed=1)
    slides = slide.search(puzzle).slides or ()
    rows, plain = [], None
    for notation in NOTATIONS:
        write = partial(slide.format_solution, puzzle, slides, notation)
        check = partial(slide.grade, puzzle, write())
        if not check():
            raise SystemExit(f"the solution in {notation} was not found valid")
        seconds = [least_seconds(work, rounds) for work in (write, check)]
        plain = plain or seconds[1]
        each = (f"{1e6 * it / len(slides):.2f} µs" for it in seconds)
        rows.append([notation, *each, f"{seconds[1] / plain:.0f}"])
    print(f"{len(slides):,} slides")
    print(markdown(["notation", "to write a slide", "to check one", "beside slides"], rows))


if __name__ == "__main__":
    main()
