"""Runs the parts of a benchmark of many cases, and reports on them."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from protocol import BenchmarkError
from trial import Trial


class Report:
    """Prints each case as it ends, and the targets at the end."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.summary: list[str] = []
        self.failed = False

    def selects(self, name: str) -> bool:
        pattern = self.arguments.only
        return pattern is None or pattern.search(name) is not None

    def case(self, name: str, trial: Trial, solvable: bool | None, remark: str = "") -> None:
        print(f"{name:<44} {trial!s:<62} {remark}".rstrip(), flush=True)
        wrong = {True: "unsolvable", False: "solved", None: ""}[solvable]
        if trial.status in ("failed", wrong):
            self.target(f"{name} has a WRONG answer: {trial.status}", met=False)

    def target(self, text: str, *, met: bool | None) -> None:
        self.summary.append(f"{ {True: 'met', False: 'MISSED', None: ''}[met]:<7}{text}")
        self.failed |= met is False

    def decided(self, name: str, trials: Iterable[Trial], share: float = 1) -> None:
        """At least this share of the trials must be decided."""
        if verdicts := [trial.decided for trial in trials]:
            text = f"{name}: {sum(verdicts)} of {len(verdicts)} decided"
            self.target(text, met=sum(verdicts) / len(verdicts) >= share)

    def at_most(self, name: str, value: float, limit: float) -> None:
        self.target(f"{name}: {value:.3g} (at most {limit:.3g})", met=value <= limit)


#: Each part gets the report and a scratch folder.
Parts = Mapping[str, Callable[[Report, Path], None]]


def parser_for(parts: Parts, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("corpus", type=Path, help="the corpus folder")
    add("--parts", nargs="+", choices=parts, default=list(parts))
    add("--only", type=re.compile, metavar="REGEX", help="cases with a match in their name")
    return parser


def run_parts(parts: Parts, arguments: argparse.Namespace) -> None:
    """Exits with 1 if a target is missed."""
    report = Report(arguments)
    try:
        with tempfile.TemporaryDirectory() as folder:
            for part in arguments.parts:
                parts[part](report, Path(folder))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
    if not report.summary:
        sys.exit("error: no case is selected")
    print("", *report.summary, sep="\n")
    sys.exit(report.failed)
