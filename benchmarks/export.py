"""The size of exported games, and how long they take to write."""

import argparse
import sys
import time

from table import duration, markdown

import slide
from slide.solving.presets import Preset
from slide.web.export.game import Game

PRESETS: dict[Preset, tuple[int, int]] = {
    "rush-hour": (10, 35),
    "klotski": (3, 100),
    "fifteen": (3, 45),
}
MOST_FOR_THE_CLASSIC, MOST_FOR_A_PACK = 500_000, 3_000_000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, help="by default, all cores")
    threads = parser.parse_args().threads

    packs = {"The classic layout": slide.Pack([slide.load("klotski")])}
    for preset, (low, high) in PRESETS.items():
        pack = slide.design(preset=preset, length=(low, high), count=100, seed=1)
        packs[f"{len(pack)} levels of {preset}, {low} to {high}"] = pack

    rows, too_large = [], []
    for name, pack in packs.items():
        game, began, used = Game(pack, None, None), time.perf_counter(), time.process_time()
        size = sum(len(chunk.encode()) for chunk in game.chunks(threads))
        times = time.perf_counter() - began, time.process_time() - used
        rows.append([name, f"{size / 1000:,.0f} kB", f"{game.with_table}", *map(duration, times)])
        if size >= (MOST_FOR_A_PACK if pack[1:] else MOST_FOR_THE_CLASSIC):
            too_large.append(name)
    print(markdown(["Game", "Size", "Levels with a table", "Time", "Processor time"], rows))
    if too_large:
        sys.exit(f"error: too large: {'; '.join(too_large)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
