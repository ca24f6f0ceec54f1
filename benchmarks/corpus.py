"""Puzzles with known answers, read from a corpus folder."""

import csv
import json
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from protocol import PuzzleSource

import slide

METRICS: Final = ("steps", "straight", "moves")


@dataclass(frozen=True)
class Case:
    name: str
    puzzle: PuzzleSource
    cells: int
    solvable: bool
    #: The shortest length in each metric for which it is known.
    lengths: dict[str, int]


@dataclass(frozen=True, eq=False)
class GeneratedCase:
    name: str
    puzzle: PuzzleSource
    #: None where nobody knows.
    solvable: bool | None
    sketch_status: str
    sketch_steps: int | None
    sketch_seconds: float
    #: Whether release 0.1.0 decides it, where that is listed.
    was_decided: bool


def listed(folder: Path) -> list[dict[str, str]]:
    """The rows of the folder's cases.tsv."""
    with (folder / "cases.tsv").open(encoding="utf-8", newline="") as listing:
        return list(csv.DictReader(listing, delimiter="\t"))


def generated_cases(corpus: Path, folder: Path, name: str = "generated") -> list[GeneratedCase]:
    """The cases of an archive, which is unpacked into `folder`."""
    with tarfile.open(corpus / f"{name}.tar.xz") as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                (folder / Path(member.name).name).write_bytes(file.read())
    return [_generated_case(folder, row) for row in listed(folder)]


def published_cases(corpus: Path) -> list[Case]:
    return [
        _published_case(line)
        for file_name in ("published.jsonl", "published-large.jsonl")
        for line in (corpus / file_name).read_text(encoding="utf-8").splitlines()
    ]


def jam_cases(corpus: Path) -> list[Case]:
    """Rush Hour's 40 cards, on the plain 6x6 board that other solvers and the release read."""
    folder = corpus / "collections" / "jams"
    return [_jam_case(folder, row) for row in listed(folder)]


def berkeley_cases(corpus: Path) -> list[Case]:
    folder = corpus.resolve() / "berkeley"
    return [_berkeley_case(folder, row) for row in listed(folder)]


def _generated_case(folder: Path, row: dict[str, str]) -> GeneratedCase:
    files = [str(folder / row[column]) for column in ("board", "goal")]
    return GeneratedCase(
        name=row["goal"],
        puzzle={"files": files, "format": "slide"},
        solvable={"yes": True, "no": False}.get(row["solvable"]),
        sketch_status=row["sketch"],
        sketch_steps=int(row["sketch_steps"]) if row["sketch_steps"] else None,
        sketch_seconds=float(row["sketch_seconds"] or 0),
        was_decided=row.get("release", "stopped") != "stopped",
    )


def _published_case(line: str) -> Case:
    entry = json.loads(line)
    solvable = entry["optimal"] is not None
    return Case(
        name=entry["name"],
        puzzle={
            key: entry[key] for key in ("start", "goal", "distinct", "axis_locked") if key in entry
        },
        cells=sum(map(len, entry["start"])),
        solvable=solvable,
        lengths={entry["metric"]: entry["optimal"]} if solvable else {},
    )


def _jam_case(folder: Path, row: dict[str, str]) -> Case:
    # The last column holds only the exit, so the red car stops just short of it.
    entry = json.loads(slide.to_text(slide.load(str(folder / row["file"])), format="json"))
    start, goal = [line[:-1] for line in entry["start"]], [line[1:] for line in entry["goal"]]
    goal = [line.replace("#", ".") for line in goal]
    puzzle = {"start": start, "goal": goal, "distinct": entry["distinct"], "axis_locked": True}
    return Case(entry["name"], puzzle, 36, solvable=True, lengths={"moves": int(row["expected"])})


def _berkeley_case(folder: Path, row: dict[str, str]) -> Case:
    board, goal = folder / row["board"], folder / row["goal"]
    height, width = map(int, board.read_text(encoding="utf-8").split(maxsplit=2)[:2])
    return Case(
        # Some boards are listed with several goals.
        name=f"{row['board']} to {goal.name}",
        puzzle={"files": [str(board), str(goal)], "format": "corners"},
        cells=height * width,
        solvable=row["solvable"] == "yes",
        lengths={metric: int(row[metric]) for metric in METRICS if row[metric]},
    )
