"""Frame times of the page while it plays and scrubs a long solution on a large board.

Needs Playwright, and chromium on the PATH.
"""

import argparse
import math
import shutil
import statistics
import threading
import time
from itertools import chain

from playwright.sync_api import Page, sync_playwright
from table import duration, markdown

import slide
from slide.web import answers, layouts
from slide.web.searches import Limits
from slide.web.server import Server, address_of, listen

FRAMES = 180
# Gives the time between frames. With `scrub`, each frame jumps to a far part of the solution.
WATCH = """async ([frames, scrub]) => {
    const scrubber = document.getElementById("scrubber");
    const gaps = [];
    let before = await new Promise(requestAnimationFrame);
    for (let frame = 1; frame <= frames; frame++) {
        if (scrub) {
            scrubber.value = Math.floor(((frame * 0.618034) % 1) * scrubber.max);
            scrubber.dispatchEvent(new Event("input"));
        }
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - before);
        before = now;
    }
    return gaps;
}"""


def long_solution(puzzle: slide.Puzzle, least: int) -> dict[str, object]:
    """The solver's solution, played forth and back until it has this many slides."""
    there = slide.solve(puzzle)
    assert there, "a generated puzzle can be solved, and is not solved already"
    back = [(to_row, to_col, row, col) for row, col, to_row, to_col in reversed(there)]
    returns = max(0, math.ceil((least - len(there)) / (2 * len(there))))
    slides = bytes(chain.from_iterable([*there, *back] * returns + there))
    verdict = slide.check(puzzle, slides)
    assert verdict.valid
    return {
        "status": "solved",
        "slides": slides,
        "length": verdict.length._asdict(),
    }


def measure(page: Page, scrub: bool) -> list[str]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(it["value"]) for it in metrics if it["name"] == "TaskDuration")

    page.fill("#scrubber", "0")
    if not scrub:
        page.click("#start")
    before = busy()
    gaps = page.evaluate(WATCH, [FRAMES, scrub])
    work = (busy() - before) / FRAMES
    page.dispatch_event("#stop", "click")
    slow = statistics.quantiles(gaps, n=20)[-1]
    return [f"{1000 / statistics.mean(gaps):.0f}", f"{slow:.0f} ms", f"{1000 * work:.1f} ms"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=255)
    parser.add_argument("--spaces", type=int, default=16000)
    parser.add_argument("--mix", choices=layouts.PIECE_MIXES, default="small")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slides", type=int, default=1_000_000)
    options = parser.parse_args()
    layout = layouts.generated(
        options.side, options.side, options.spaces, options.mix, options.seed
    )
    puzzle = layouts.read(layout)
    answer = long_solution(puzzle, options.slides)
    print(f"{len(puzzle.start.pieces):,} pieces; {answer['length']}")
    # The search is not what is measured here.
    answers.solution = lambda *_: answer

    listener = listen(0)
    server = Server(layout._asdict(), Limits())
    threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(600_000)
        began = time.perf_counter()
        page.goto(address_of(listener))
        page.wait_for_selector("body:not(.loading)")
        print(f"Opened in {duration(time.perf_counter() - began)}.")
        began = time.perf_counter()
        page.click("#solve")
        page.wait_for_selector("#status[data-tone=good]")
        print(f"Took the solution in {duration(time.perf_counter() - began)}.")
        rows = []
        for zoom in (1, 4, 8, 16):
            page.click("#zoom-fit")
            for _ in range(zoom.bit_length() - 1):
                page.click("#zoom-in")
            rows.append([f"{zoom}x", "playing", *measure(page, scrub=False)])
            rows.append([f"{zoom}x", "scrubbing", *measure(page, scrub=True)])
    print(markdown(["zoom", "", "frames a second", "95th percentile", "CPU a frame"], rows))


if __name__ == "__main__":
    main()
