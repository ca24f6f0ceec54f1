"""The cases of Berkeley's CS61BL on boards of up to 36 cells, against their known answers."""

import csv

import pytest

import rules
import slide
from slide.model.moves import METRICS

MAX_CELLS = 36
# Some 80 million states each, so these belong to the benchmarks.
TOO_LARGE = {"hard/pandemonium", "hard/c71"}


def cell_count(path):
    height, width = path.read_text(encoding="utf-8").split()[:2]
    return int(height) * int(width)


@pytest.fixture(scope="module")
def cases(corpus):
    folder = corpus / "berkeley"
    with (folder / "cases.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    cases = [
        (row, slide.load(folder / row["board"], folder / row["goal"], format="corners"))
        for row in rows
        if row["board"] not in TOO_LARGE and cell_count(folder / row["board"]) <= MAX_CELLS
    ]
    assert {row["solvable"] for row, _ in cases} == {"yes", "no"}
    return cases


@pytest.mark.parametrize("metric", METRICS)
def test_verdicts_and_lengths(cases, metric):
    expected, found = {}, {}
    for row, puzzle in cases:
        if row["solvable"] == "yes" and not row[metric]:
            continue
        name = f"{row['board']} to {row['goal']}"
        expected[name] = int(row[metric]) if row["solvable"] == "yes" else None
        solution = slide.solve(puzzle, optimal=metric)
        found[name] = None if solution is None else getattr(rules.replay(puzzle, solution), metric)
    assert found == expected
