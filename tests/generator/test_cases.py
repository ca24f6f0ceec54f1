"""Many cases at once, kept solutions, and the warning of a stuck scramble."""

import hashlib
import json
import warnings
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import slide
from slide.generator import answers
from slide.generator.boards import Boards, Recipe
from slide.model.moves import unpack
from slide.utility import BoardComboGenerator
from slide.utility import cases as case_lines

TIGHT = (5, 4, 3, 5, 1, 1)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def mixed():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return list(
            slide.generate_cases(120, TIGHT, solvable_share=0.5, keep_solution=True, seed=1)
        )


def puzzle_of(case):
    return slide.parse(json.dumps(case))


def positions(puzzle, slides):
    """Those before and after each slide. Like pieces are not told apart."""
    pieces = {piece[:2]: (piece.shape, piece.label) for piece in puzzle.start.pieces}
    yield frozenset(pieces.items())
    for row, col, to_row, to_col in slides:
        pieces[to_row, to_col] = pieces.pop((row, col))
        yield frozenset(pieces.items())


def test_the_reference_solver_agrees(mixed):
    for case in mixed[::4]:
        puzzle = puzzle_of(case)
        solution = slide.reference.solve(puzzle.start, puzzle.goal)
        assert case["solvable"] == (solution is not None) == ("solution" in case)
        if case["solvable"]:
            assert len(solution) >= 3
            assert slide.check(puzzle, case["solution"])


def test_cases_are_different_and_shuffled_and_their_names_tell_nothing(mixed):
    assert [case["name"] for case in mixed] == [f"case-{n:03}" for n in range(1, 121)]
    assert len(set(map(puzzle_of, mixed))) == 120
    sorts = [case["solvable"] for case in mixed]
    assert sum(sorts) == 60
    assert 20 < sum(sorts[:60]) < 40
    assert 20 < sum(sorts[::2]) < 40


def lazy_score(cases):
    """What the best threshold on how much is out of place scores, if both sorts count alike."""

    def looks(puzzle):
        start, goal = set(puzzle.start.get_pieces()), set(puzzle.goal.get_pieces())
        ways = [
            min(abs(a[0] - b[0]) + abs(a[1] - b[1]) for b in goal - start if a[2:] == b[2:])
            for a in start - goal
        ]
        return len(ways), sum(ways), max(ways), sum(it[2] * it[3] for it in start - goal)

    yes, no = ([looks(puzzle_of(c)) for c in cases if c["solvable"] is it] for it in (True, False))
    return max(
        0.5
        + abs(sum(x <= top for x in ours) / len(yes) - sum(x <= top for x in theirs) / len(no)) / 2
        for ours, theirs in zip(zip(*yes, strict=True), zip(*no, strict=True), strict=True)
        for top in set(ours)
    )


def test_a_lazy_solver_cannot_tell_the_sorts_apart(mixed):
    as_they_come = list(slide.generate_cases(120, TIGHT, seed=1))
    assert sum(case["solvable"] for case in as_they_come) < 24
    assert lazy_score(mixed) < 0.7 < 0.8 < lazy_score(as_they_come)


@pytest.mark.parametrize(
    ("count", "share", "solvable"), [(10, 0.15, 2), (5, 0.5, 3), (3, 0, 0), (3, 1, 3), (9, 0.01, 0)]
)
@pytest.mark.parametrize("scramble", [None, 7])
def test_tiles_get_exactly_the_share(count, share, solvable, scramble):
    options = {"solvable_share": share, "scramble": scramble, "tile_order": "spiral", "seed": 2}
    cases = list(slide.generate_cases(count, tiles=(2, 4), keep_solution=True, **options))
    assert (len(cases), sum(case["solvable"] for case in cases)) == (count, solvable)
    for case in cases:
        assert case["goal"] == ["1234", ".765"]
        assert slide.grade(puzzle_of(case), case.get("solution"))
        assert scramble is None or len(case.get("solution", "")) <= scramble


def test_a_seed_gives_the_same_cases_with_or_without_their_solutions(mixed):
    again = islice(slide.generate_cases(120, TIGHT, solvable_share=0.5, seed=1), 8)
    assert list(again) == [{k: v for k, v in it.items() if k != "solution"} for it in mixed[:8]]


def test_a_seed_gives_the_pairs_that_it_gave_in_the_first_release():
    digest = hashlib.sha256()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for recipe in TIGHT, (3, 3, 1, 9, 9, 1), (9, 9, 9, 2, 1, 4):
            for seed in range(6):
                puzzle = BoardComboGenerator(*recipe, "x", seed=seed, solvable=seed > 1).generate()
                digest.update(
                    repr(
                        [[*map(tuple, it.get_pieces())] for it in (puzzle.start, puzzle.goal)]
                    ).encode()
                )
    assert digest.hexdigest()[:16] == "1fca5fd131a87a4f"


def test_a_case_that_is_not_decided_has_no_label(monkeypatch):
    monkeypatch.setattr("slide.generator.board_cases._ROUNDS_TO_LABEL", 0)
    (case,) = slide.generate_cases(1, (20, 20, 80, 5, 1, 1), seed=1)
    assert "solvable" not in case


@pytest.mark.parametrize(
    ("recipe", "share", "cause"),
    [
        ((5, 4, 3, 1, 1, 1), 0.5, "1x1 can reach any goal"),
        ((5, 4, 0, 5, 1, 1), 0.5, "nothing can move"),
        ((2, 2, 4, 2, 1, 1), None, "without pieces"),
        ((2, 2, 0, 1, 1, 1), None, "found no other arrangement"),
        ((3, 3, 8, 3, 1, 1), 0.99, "found no case that is proved unsolvable"),
    ],
)
def test_a_recipe_without_such_cases_fails_before_the_first(recipe, share, cause):
    with pytest.raises(slide.InvalidPuzzle, match=cause):
        next(slide.generate_cases(100, recipe, solvable_share=share, seed=1))


def test_a_recipe_with_few_cases_gives_them_all_and_warns():
    with pytest.warns(UserWarning, match="so 8 of them came before"):
        cases = list(slide.generate_cases(20, (2, 2, 1, 1, 1, 1), solvable_share=1, seed=1))
    assert len(set(map(puzzle_of, cases[:12]))) == 12


@pytest.mark.parametrize(
    ("recipe", "share", "warning"),
    [
        ((2, 2, 1, 2, 1, 9), 0.5, "For 3 of the unsolvable cases"),
        ((5, 4, 1, 9, 1, 1), 1, "In [1-6] of the solvable cases, the scramble barely"),
    ],
)
def test_poor_cases_are_counted_in_a_warning(recipe, share, warning):
    with pytest.warns(UserWarning, match=warning):
        list(slide.generate_cases(6, recipe, solvable_share=share, seed=1))


@pytest.mark.parametrize(
    ("arguments", "keywords", "error"),
    [
        ((0, TIGHT), {}, slide.InvalidPuzzle),
        ((1, TIGHT), {"solvable_share": 50}, slide.InvalidPuzzle),
        ((1, TIGHT), {"solvable_share": float("nan")}, slide.InvalidPuzzle),
        ((1, TIGHT), {"solvable_share": "half"}, TypeError),
        ((1, TIGHT), {"scramble": 3}, TypeError),
        ((1, TIGHT), {"tiles": (3, 3)}, TypeError),
        ((1, TIGHT[:3]), {}, TypeError),
        ((1, (0, *TIGHT[1:])), {}, slide.InvalidPuzzle),
        ((1,), {}, TypeError),
    ],
)
def test_bad_arguments_fail_at_the_call(arguments, keywords, error):
    with pytest.raises(error):
        slide.generate_cases(*arguments, **keywords)


@pytest.mark.parametrize(
    "recipe", [TIGHT, (5, 4, 2, 2, 1, 1), (3, 3, 2, 1, 1, 1), (1, 9, 5, 2, 1, 1)]
)
@pytest.mark.parametrize("seed", range(4))
def test_a_walk_reaches_the_goal_and_no_position_twice(recipe, seed):
    scramble = Boards(Recipe(*recipe), Random(seed)).scrambled()
    puzzle, slides = scramble.puzzle(), unpack(scramble.walk())
    verdict = slide.check(puzzle, slides)
    assert verdict.valid
    assert verdict.length.straight == len(slides)
    assert len(set(positions(puzzle, slides))) == len(slides) + 1


def test_a_walk_of_many_windows_shrinks_to_one_without_loops():
    boards = Boards(Recipe(3, 3, 1, 1, 1, 1), Random(1))
    still = boards.unmoved(boards.layout()).still
    engine = still._engine()
    goal = slide.Board(3, 3, [(*place, 1, 1) for place in engine.scramble(3_000_000, 5)])
    slides = unpack(engine.scramble_slides(3_000_000, 5))
    assert slide.check(slide.Puzzle(still.start, goal), slides)
    assert len(slides) < 9


@pytest.mark.parametrize(
    "step", [(0, 0, 0, 2), (0, 1, 0, 2), (0, 0, 1, 0), (0, 0, 0, 0), (9, 9, 9, 8)]
)
def test_the_core_erases_no_loops_of_an_illegal_walk(step):
    engine = slide.parse('{"start": ["A..", "B.."], "goal": ["..A", "..."]}')._engine()
    assert engine.without_loops(bytes([0, 0, 0, 1, 0, 1, 0, 0])) == b""
    assert engine.without_loops(bytes(step)) is None


def test_a_long_walk_gives_way_to_a_search_and_a_wrong_one_is_not_kept():
    scramble = Boards(Recipe(9, 9, 9, 2, 1, 4), Random(1)).scrambled()
    puzzle, walk = scramble.puzzle(), scramble.walk()
    kept = answers.kept_solution(puzzle, walk)
    assert slide.check(puzzle, walk)
    assert slide.check(puzzle, kept)
    assert len(kept) < 4000 < len(walk)
    with pytest.raises(RuntimeError, match="no solution"):
        answers.kept_solution(puzzle, kept[:-4])


def test_a_solution_that_is_too_long_for_a_line_is_left_out(monkeypatch):
    monkeypatch.setattr(case_lines, "MAX_PUZZLE_BYTES", 400)
    with pytest.warns(UserWarning, match="Left out 2 of the solutions"):
        cases = list(slide.generate_cases(2, tiles=(3, 3), scramble=21, keep_solution=True, seed=1))
    assert [(case["solvable"], "solution" in case) for case in cases] == [(True, False)] * 2


@pytest.mark.parametrize(
    ("recipe", "least", "most"),
    [
        (TIGHT, 15, 20),
        ((14, 14, 8, 5, 1, 1), 18, 20),
        ((5, 4, 1, 1, 1, 1), 0, 0),
        ((1, 9, 3, 1, 1, 1), 0, 0),
        ((5, 4, 3, 2, 1, 4), 0, 0),
        ((9, 9, 2, 2, 1, 4), 0, 0),
    ],
)
def test_a_scramble_warns_where_it_is_stuck(recipe, least, most):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for seed in range(20):
            BoardComboGenerator(*recipe, "x", seed=seed, solvable=True).generate()
    assert least <= len(caught) <= most
    assert all("barely moved" in str(it.message) and it.filename == __file__ for it in caught)


def test_the_command_writes_cases_that_a_batch_reads(run):
    command = "generate 5 4 3 5 1 1 cases.jsonl --count 4 --solvable-share 25% --seed 3"
    assert run(command) == (
        0,
        "",
        "Wrote 4 cases to cases.jsonl: 1 solvable, 3 unsolvable.\n"
        'Always answering "no solution" would score 75%.\nSeed: 3\n',
    )
    text = Path("cases.jsonl").read_text()
    assert run(command.replace("cases.jsonl", "-").replace("25%", ".25")).out == text
    for answer in map(json.loads, run("batch cases.jsonl --threads 1").out.splitlines()):
        assert (answer["status"] == "solved", answer["notes"]) == (answer["input"]["solvable"], [])
    assert "exists already" in run(command).err
    assert run("generate 3 3 8 3 1 1 cases.jsonl --count 4 --unsolvable --force").status == 2
    assert [path.read_text() for path in Path().iterdir()] == [text]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("5 4 3 5 1 1 - --count 5 --seed 1", "--solvable-share chooses the mix"),
        ("5 4 3 5 1 1 - --count 2 --keep-solution", "2 solvable, 0 unsolvable"),
        ("5 4 0 5 1 1 - --count 2 --unsolvable --seed 1", "0 solvable, 2 unsolvable"),
        ("--tiles 3x3 --count 3", "3 solvable, 0 unsolvable"),
        ("--tiles 3x3 --count 3 --solvable-share 1/3", "1 solvable, 2 unsolvable"),
        ("--tiles 1x3 --count 3", "Warning: Found too few different cases"),
        ("5 4 3 5 1 1 x --solvable --seed 1", "Warning: The scramble barely moved anything"),
    ],
)
def test_what_the_command_says(run, line, said):
    status, _, err = run(f"generate {line}")
    assert (status, said in err) == (0, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5 4 3 5 1 1 x --count 0", "not in the range"),
        ("5 4 3 5 1 1 x --count 2 --solvable-share 50", "such as 0.5 or 50%"),
        ("5 4 3 5 1 1 x --count 2 --solvable-share 1/0", "is no share"),
        ("5 4 3 5 1 1 x --count 2 --solvable-share 1e999999999", "is no share"),
        ("5 4 3 5 1 1 x --solvable-share 0.5", "needs --count"),
        ("5 4 3 5 1 1 x --count 2 --solvable-share 0.5 --solvable", "takes the place"),
        ("5 4 3 5 1 1 x --count 2 --unsolvable --keep-solution", "no solution to keep"),
        ("5 4 3 5 1 1 x.png --count 2", "no picture"),
        ("5 4 3 5 1 1 . --count 2", "names a folder"),
        ("5 4 3 5 1 1 --cuont --count 2", "is no option"),
        ("5 4 3 5 1 1 -", "is no option"),
        ("--tiles 3x3 --keep-solution", "needs --count, or a text file"),
        ("--tiles 2x2 --scramble 12 --count 1", "ends at the goal"),
    ],
)
def test_a_bad_call_writes_nothing(run, line, cause):
    status, out, err = run(f"generate {line}")
    assert (status, out, cause in err, list(Path().iterdir())) == (2, "", True, [])


def test_a_kept_solution_lies_beside_its_boards(run):
    assert "xSolution" in run("generate 5 4 3 2 1 4 x --keep-solution --seed 1").out
    assert run("check x --solution xSolution").status == 0
    kept = slide.load("x")
    assert (
        "xSolution is from an earlier run"
        in run("generate 5 4 3 2 1 4 x --solvable --seed 1 --force").err
    )
    assert slide.load("x") == kept
    for name, steps in ("walked", "--scramble 40"), ("even", ""):
        assert run(f"generate --tiles 2x3 {steps} --keep-solution --seed 1 -o {name}").status == 0
        assert run(f"check {name} --solution {name}.solution").status == 0
    Path("ySolution").write_text("mine")
    assert "ySolution exists already" in run("generate 5 4 3 2 1 4 y --keep-solution").err
    assert not Path("yInitial").exists()
