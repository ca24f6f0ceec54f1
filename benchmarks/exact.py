"""Time the search for the fewest moves beside other solvers, and print a Markdown table."""

import argparse
import shlex
import statistics
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import product
from chart import Bar, ratio_chart
from corpus import Case, berkeley_cases, jam_cases, published_cases
from protocol import BenchmarkError, Reply, Request, ask
from table import duration, markdown, mebibytes

Solver = Callable[[Request], Reply]

PEERS = {"fastcal": "dnomd343/klotski's FastCal", "js2": "Xuth/js2", "rush": "fogleman/rush"}
SOLVE, SEARCH = "slide.solve", "slide.search"
RELEASED = {SOLVE: "release's solve", SEARCH: "release's search"}
LONG_ENOUGH = 20

CLASSIC = "Classic (Heng Dao Li Ma, Red Donkey)"
PANDEMONIUM = "Pandemonium (6x6)"
PELOPONES = "GNOME: Pelopones"
JAMS = "the 40 jams"


@dataclass(frozen=True)
class Job:
    """One solver on one puzzle, or on a set in sum. Rows share the measurements of a job."""

    solver: str
    case: str
    threads: int = 1
    repeats: int = 1
    memory_limit: str | None = None
    has_work_dir: bool = False


@dataclass(frozen=True)
class Row:
    ours: Job
    baseline: Job
    #: The least ratio of the baseline's time to ours.
    target: float
    #: Whether our peak must be no higher than the baseline's.
    spares_memory: bool = False


def against_fastcal(case: str) -> Row:
    return Row(Job(SOLVE, case, repeats=100), Job("fastcal", case, repeats=100), 3)


def against_js2(case: str, threads: int, target: float, memory_limit: str | None = None) -> Row:
    ours = Job(SEARCH, case, threads, memory_limit=memory_limit)
    return Row(ours, Job("js2", case, threads), target)


def against_release(ours: Job, target: float, spares_memory: bool = False) -> Row:
    return Row(ours, replace(ours, solver=RELEASED[ours.solver]), target, spares_memory)


def climb(season: str) -> Row:
    ours = Job(SEARCH, f"GNOME: Climb 15 {season}", threads=2, memory_limit="4G")
    return against_release(ours, 3, spares_memory=True)


ROWS = {
    "classic": against_fastcal(CLASSIC),
    "super-century": against_fastcal("Super Century"),
    "jams": Row(Job(SOLVE, JAMS, repeats=5), Job("rush", JAMS, repeats=5), 20),
    "c53": against_js2("hard/c53 to 53.54.64.goal", threads=1, target=25),
    "c64": against_js2("hard/c64 to 53.54.64.goal", threads=1, target=25),
    "pandemonium": against_js2(PANDEMONIUM, threads=2, target=15, memory_limit="512M"),
    "pandemonium-threads": Row(
        Job(SEARCH, PANDEMONIUM, threads=2, repeats=7), Job(SEARCH, PANDEMONIUM, repeats=7), 1.7
    ),
    "pandemonium-disk": Row(
        Job(SEARCH, PANDEMONIUM, threads=2, memory_limit="128M", has_work_dir=True),
        Job("js2", PANDEMONIUM, threads=2),
        5,
    ),
    "time-machine": against_js2("Layton: The Time Machine", threads=2, target=15),
    "pelopones": against_js2(PELOPONES, threads=2, target=15),
    "classic-release": against_release(Job(SOLVE, CLASSIC, repeats=100), 1.6),
    "pandemonium-release": against_release(Job(SEARCH, PANDEMONIUM, threads=2), 1.5),
    "pelopones-release": against_release(Job(SEARCH, PELOPONES, threads=2), 2),
    "climb-winter": climb("Winter"),
    "climb-fall": climb("Fall"),
    "climb-summer": climb("Summer"),
}
QUICK_ROWS = ["classic", "super-century", "c53", "c64"]

HEADER = (
    "row", "moves", "threads", "Slide", "peak", "baseline", "its time", "its peak",
    "ratio", "of bests", "target",
)  # fmt: skip


@dataclass
class Measurement:
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int | None = None
    #: Why the job has no valid time.
    fault: str | None = None

    def add(self, replies: list[Reply], cases: list[Case]) -> None:
        for reply, case in zip(replies, cases, strict=True):
            if reply.status != "solved":
                self.fault = reply.status
            elif reply.length != case.lengths["moves"]:
                self.fault = f"WRONG: {reply.length} moves"
            if reply.peak_bytes is not None:
                self.peak_bytes = max(self.peak_bytes or 0, reply.peak_bytes)
        self.seconds += map(sum, zip(*(reply.seconds for reply in replies), strict=False))

    def cells(self) -> tuple[str, str]:
        return self.fault or duration(statistics.median(self.seconds)), mebibytes(self.peak_bytes)


def measure(
    jobs: Iterable[Job],
    solvers: dict[str, Solver],
    cases: dict[str, list[Case]],
    rounds: int,
    time_limit: float | None,
) -> dict[Job, Measurement]:
    """Run every job once a round, so that a drift in the machine's speed touches all alike.

    A job that has taken `LONG_ENOUGH` seconds gets no further round.
    """
    measurements = {job: Measurement() for job in jobs}
    for round_number in range(1, rounds + 1):
        for job, measurement in measurements.items():
            if measurement.fault or sum(measurement.seconds) > LONG_ENOUGH:
                continue
            with TemporaryDirectory() as folder:
                limits = (time_limit, job.memory_limit, folder if job.has_work_dir else None)
                puzzles = cases[job.case]
                requests = (Request(it.puzzle, job.threads, job.repeats, *limits) for it in puzzles)
                measurement.add([*map(solvers[job.solver], requests)], puzzles)
            so_far = measurement.cells()[0]
            print(f"{round_number}/{rounds} {job.solver}, {job.case}: {so_far}", file=sys.stderr)
    return measurements


def ratio(row: Row, measurements: dict[Job, Measurement]) -> float | None:
    ours, theirs = measurements[row.ours], measurements[row.baseline]
    if ours.fault or theirs.fault:
        return None
    return statistics.median(theirs.seconds) / statistics.median(ours.seconds)


def is_met(row: Row, measurements: dict[Job, Measurement]) -> bool:
    ours, theirs = (measurements[job].peak_bytes or 0 for job in (row.ours, row.baseline))
    is_small = ours <= theirs or not row.spares_memory
    return (ratio(row, measurements) or 0) >= row.target and is_small


def table_row(
    name: str, cases: dict[str, list[Case]], measurements: dict[Job, Measurement]
) -> list[str]:
    row = ROWS[name]
    ours, theirs = measurements[row.ours], measurements[row.baseline]
    baseline = row.baseline.solver
    if row.baseline.threads != row.ours.threads:
        baseline += f", threads={row.baseline.threads}"
    ratios = ["", ""]
    if usual := ratio(row, measurements):
        ratios = [f"{usual:.2f}", f"{min(theirs.seconds) / min(ours.seconds):.2f}"]
    moves = sum(case.lengths["moves"] for case in cases[row.ours.case])
    return [
        name,
        str(moves),
        str(row.ours.threads),
        *ours.cells(),
        baseline,
        *theirs.cells(),
        *ratios,
        f"{row.target}, {'met' if is_met(row, measurements) else 'MISSED'}",
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the corpus folder")
    for peer, title in PEERS.items():
        parser.add_argument(
            f"--{peer}", type=shlex.split, metavar="COMMAND", help=f"the adapter of {title}"
        )
    parser.add_argument("--release", metavar="PYTHON", help="one in which a release is installed")
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=ROWS,
        default=QUICK_ROWS,
        metavar="ROW",
        help=f"any of {', '.join(ROWS)} (default: {' '.join(QUICK_ROWS)})",
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns for each solver (default: 3)")
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="for each search")
    parser.add_argument(
        "--chart", type=Path, metavar="FILE", help="draw the ratios to peers as SVG"
    )
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for name in arguments.rows:
        baseline = ROWS[name].baseline.solver
        option = "release" if baseline in RELEASED.values() else baseline
        if baseline not in RELEASED and not getattr(arguments, option):
            parser.error(f"the row {name} needs --{option}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    # With -E, it imports its own Slide whatever PYTHONPATH says.
    release = [arguments.release, "-E", product.__file__]
    solvers: dict[str, Solver] = {
        SOLVE: product.time_solve,
        SEARCH: partial(ask, product.COMMAND),
        RELEASED[SOLVE]: partial(ask, [*release, "solve"]),
        RELEASED[SEARCH]: partial(ask, release),
        **{peer: partial(ask, getattr(arguments, peer)) for peer in PEERS},
    }
    corpus = published_cases(arguments.corpus) + berkeley_cases(arguments.corpus)
    cases = {case.name: [case] for case in corpus} | {JAMS: jam_cases(arguments.corpus)}
    jobs = [job for name in arguments.rows for job in (ROWS[name].ours, ROWS[name].baseline)]
    measurements = measure(jobs, solvers, cases, arguments.rounds, arguments.time_limit)
    print(markdown(HEADER, (table_row(name, cases, measurements) for name in arguments.rows)))
    if arguments.chart:
        peered = (name for name in arguments.rows if ROWS[name].baseline.solver in PEERS)
        bars = [Bar(name, ratio(ROWS[name], measurements) or 0) for name in peered]
        arguments.chart.write_text(ratio_chart(bars), encoding="utf-8")
    return int(not all(is_met(ROWS[name], measurements) for name in arguments.rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
