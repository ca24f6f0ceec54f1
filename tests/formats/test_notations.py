import csv
import json
import random
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rules
import slide
import strategies
from slide import FormatError
from slide.formats.notations import streaming
from slide.formats.notations.answers import read_answer
from slide.formats.notations.streaming import Printed
from slide.formats.registry import notations, writable_notations
from slide.model.moves import pack

NOTATIONS, WRITABLE_NOTATIONS = notations(), writable_notations()
CARS = slide.parse("...B..\n...B.C\n.AAB.C\n......\n.EE...\n......")
CARS_SOLVED = [(1, 5, 0, 5), (4, 1, 4, 0), (0, 3, 3, 3), (2, 1, 2, 4)]
TILES = slide.parse("1 5 2\n7 4 3\n8 6 0")
# The tiles 6, 8, 7, 4, 5, 2, 3 and 6.
TILES_WALK = [
    *[(2, 1, 2, 2), (2, 0, 2, 1), (1, 0, 2, 0), (1, 1, 1, 0)],
    *[(0, 1, 1, 1), (0, 2, 0, 1), (1, 2, 0, 2), (2, 2, 1, 2)],
]
KLOTSKI = slide.load("klotski")


def read(puzzle, text, **options):
    slides = bytearray()
    answer = read_answer(puzzle, Printed("answer", text), keep=slides.extend, **options)
    return answer, bytes(slides[: 4 * answer.legal])


def wandered(board, seed, length):
    """Legal slides, of which none is a piece's second in a row."""
    rng, slides = random.Random(seed), []
    for _ in range(length):
        last = slides[-1][2:] if slides else None
        if moves := [move for move in board.legal_moves() if move[:2] != last]:
            slides.append(rng.choice(moves))
            board = board.apply(slides[-1])
    return slides


def assert_read_back(puzzle, slides, expected):
    suited = [name for name in WRITABLE_NOTATIONS if not NOTATIONS[name].objection(puzzle)]
    assert set(suited) >= {"slides", "json", "words", "from-to", "boards", *expected}
    for name in suited:
        text = slide.format_solution(puzzle, slides, name)
        answer, found = read(puzzle, text, directions=NOTATIONS[name].directions)
        assert (found, answer.verdict.index) == (pack(slides)[0], None), (name, text[:200])


@settings(max_examples=30)
@given(strategies.ruled_puzzles(), st.integers(0, 99))
def test_every_notation_is_read_back_under_every_rule(puzzle, seed):
    assert_read_back(puzzle, wandered(puzzle.start, seed, 6), [])


@pytest.mark.parametrize(
    ("puzzle", "expected"),
    [
        (KLOTSKI, ["compact"]),
        (CARS, ["compact", "signed"]),
        (TILES, ["compact", "blank-directions", "tile-directions", "tiles"]),
        (slide.generate_tiles(4, 4, seed=1), ["tiles"]),
        (slide.generate_tiles(5, 2, seed=1), ["tiles"]),
        (slide.parse("UDL\nRu.\n\nDLU\nRu.", all_distinct=True), ["compact", "tiles"]),
        (slide.parse("####\n#A.#\n####\n\n####\n#.A#\n####"), []),
        (slide.load("random-12"), []),
    ],
    ids=[
        "klotski",
        "cars",
        "eight",
        "fifteen",
        "two wide",
        "named as directions",
        "walled",
        "unnamed",
    ],
)
def test_a_solution_is_read_back_in_each_notation_that_suits_it(puzzle, expected):
    slides = slide.solve(puzzle)
    assert_read_back(puzzle, slides, expected)
    for name in {"words", "boards", *expected}:
        assert slide.grade(puzzle, slide.format_solution(puzzle, slides, name)), name


@pytest.mark.parametrize(
    "names",
    [
        ["up", "left", "down"],
        ["big block", "big", "1. x"],
        ["#1", "-", "(a)"],
        ["move", "Note:", "4 moves"],
        ["A", "AU", "a"],
        ["then", "step", "and"],
        ["1", "12", "D"],
        ["曹操", "兵", "\x1b[2J"],
    ],
)
def test_any_names_are_read_back(names):
    start = [[names[0], 0, names[1]], [0, 0, 0], [names[2], 0, 0]]
    puzzle = slide.parse(json.dumps({"start": start, "goal": start[::-1], "distinct": names}))
    assert_read_back(puzzle, [(0, 0, 1, 0), (1, 0, 1, 2), (0, 2, 0, 0), (2, 0, 1, 0)], [])
    assert_read_back(puzzle, wandered(puzzle.start, 1, 12), [])


@pytest.mark.parametrize(
    "text",
    [
        "C up, E left, B down 3, A right 3",
        "1. C up 2. E left 3. B down 3 4. A right 3",
        "c-1,e-1,b+3,a+3",
        "C\u22121 -> E-1 -> B+3 -> A+3 (4 moves)",
        "CU1EL1BD3AR3",
        "C U 1 E L 1 B D 3 A R 3",
        "C↑ E← B↓3 A→3",
        "C↑1 → E←1 → B↓3 → A→3",
        "#1 C-1\n#2 E-1\n#3 B+3\n#4 A+3",
        "Moves: 4\nC-1 E-1 B+3 A+3",
        "C ^ 1\nE < 1\nB v 3\nA > 3",
        "C up 1 → E left 1 → B down 3 → A right 3",
        "move;car;direction;distance\r\n1;C;up;1\r\n2;E;left;1\r\n3;B;down;3\r\n4;A;right;3\r\n",
        "| Car | Direction | Cells |\n|---|---|---|\n|C|up|1|\n|E|left|1|\n|B|down|3|\n|A|R|3|",
        "[('C', 'up', 1), ('E', 'left', 1), ('B', 'down', 3), ('A', 'right', 3)]",
        '[["C", -1], ["E", -1], ["B", 3], ["A", 3]]',
        '{"moves": ["CU1", "EL1", "BD3", "AR3"]}',
        "Solution:\nStep 1: Move C up.\nStep 2: Move car E to the left.\n"
        "Step 3: Move B 3 cells down.\nStep 4: Slide A right by 3 spaces.\nTotal: 4 moves",
        "```\n- C-1 # first\n- E-1 // second\n- **B**+3\n- A+3\n```",
        "(1,5) -> (0,5)\n4,1 → 4,0\nMove from (0, 3) to (3, 3)\n[2,1] [2,4]",
        "[(1, 5, 0, 5), (4, 1, 4, 0), (0, 3, 3, 3), (2, 1, 2, 4)]",
        "row,col,to_row,to_col\n1,5,0,5\n4,1,4,0\n0,3,3,3\n2,1,2,4",
        "1) 1 5 0 5\n2) 4 1 4 0\n3) 0 3 3 3\n4) 2 1 2 4",
        "2x1 at (1, 5) up 1\n(4,1) left\nB from (0,3) to (3,3)\nA to (2, 4)",
    ],
)
def test_cars_as_people_write_them(text):
    answer, slides = read(CARS, text)
    assert (answer.verdict.valid, slides, answer.notes) == (True, pack(CARS_SOLVED)[0], ())


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("LLURURDD", "blank-directions"),
        ("Moves: l2urur d2", "blank-directions"),
        ("['L', 'L', 'U', 'R', 'U', 'R', 'D', 'D']", "blank-directions"),
        ("←←↑→↑→↓↓", "blank-directions"),
        ("<<^>^>vv", "blank-directions"),
        ("Left → Left → Up → Right → Up → Right → Down → Down", "blank-directions"),
        ("L-L-U-R-U-R-D-D", "blank-directions"),
        ("1. left 2\n2. up\n3. right\n4. up\n5. right\n6. down\n7. down", "blank-directions"),
        ("1. R 2. R 3. D 4. L 5. D 6. L 7. U 8. U", "tile-directions"),
        ("6 8 7 4\n5 2 3 6\n", "tiles"),
        ("68745236", "tiles"),
        ("Moves: 8\n6\n8\n7\n4\n5\n2\n3\n6", "tiles"),
        ("1 L\n2 L\n3 U\n4 R\n5 U\n6 R\n7 D\n8 D", "blank-directions"),
        ("6: R\n8: R\n7: D\n4: L\n5: D\n2: L\n3: U\n6: U", "words"),
        ("step,tile\n1,6\n2,8\n3,7\n4,4\n5,5\n6,2\n7,3\n8,6\n", "tiles"),
        ("\x1b[32mLLURURDD\x1b[0m", "blank-directions"),
        ("[6, 8, 7, 4, 5, 2, 3, 6]", "tiles"),
        ("6 → 8 → 7 → 4 → 5 → 2 → 3 → 6.", "tiles"),
        ("6R8R7D4L5D2L3U6U", "words"),
        ("6R1 8R1 7D1 4L1 5D1 2L1 3U1 6U1", "words"),
        ("6 right 8 right 7 down 4 left 5 down 2 left 3 up 6 up", "words"),
        ("6 R 1 8 R 1 7 D 1 4 L 1 5 D 1 2 L 1 3 U 1 6 U 1", "words"),
    ],
)
def test_tiles_as_people_write_them(text, notation):
    answer, slides = read(TILES, text)
    assert (answer.verdict.valid, slides, answer.notation) == (True, pack(TILES_WALK)[0], notation)
    assert len(answer.notes) == (notation != "words")


@pytest.mark.parametrize(
    "text",
    [
        "152\n743\n86.\n\n152\n743\n8.6\n\n152\n743\n.86",
        "152/743/8.6\n152/743/.86",
        "Minimum number of moves = 2\n3\n1 5 2\n7 4 3\n8 0 6\n\n3\n1 5 2\n7 4 3\n0 8 6\n2 moves",
        "1. 6 right\n152\n743\n8.6\n\n2. 8 right\n152\n743\n.86",
        "152743860 -> 152743806 -> 152743086",
        "[[1, 5, 2, 7, 4, 3, 8, 0, 6], [1, 5, 2, 7, 4, 3, 0, 8, 6]]",
        "Step 1:\n[[1 5 2]\n [7 4 3]\n [8 0 6]]\nStep 2:\n[[1 5 2]\n [7 4 3]\n [0 8 6]]",
        "1 5 2\n7 4 3\n8   6\n\n1 5 2\n7 4 3\n  8 6",
        "1 5 2\n7 4 3\n8 _ 6\n-----\n1 5 2\n7 4 3\n_ 8 6",
        "+-+-+-+\n|1|5|2|\n|7|4|3|\n|8| |6|\n+-+-+-+\n\n"
        "+-+-+-+\n|1|5|2|\n|7|4|3|\n| |8|6|\n+-+-+-+",
    ],
)
def test_boards_of_tiles_with_or_without_the_start(text):
    assert read(TILES, text)[1] == pack(TILES_WALK[:2])[0]


@pytest.mark.parametrize(
    "text",
    [
        "GDR",
        "G down, right",
        "1. G down 1,\n   right 1",
        "(3,1) -> (4,1) -> (4,2)",
        "BAAC\nBAAC\nDEEF\nD.HF\nI.GJ",
        "baac\nbaac\ndEEf\ndghf\ni  j\n\nbaac\nbaac\ndEEf\nd hf\ni gj",
        "2 4 4 2\n2 4 4 2\n2 3 3 2\n2 1 1 2\n1 0 0 1\n\n"
        "2 4 4 2\n2 4 4 2\n2 3 3 2\n2 0 1 2\n1 0 1 1",
        "ABBC\nABBC\nDEEF\nDGHF\nI..J\n\nABBC\nABBC\nDEEF\nD.GF\nH.IJ",
    ],
)
def test_a_move_round_a_corner(text):
    assert read(KLOTSKI, text)[1] == bytes([3, 1, 4, 1, 4, 1, 4, 2])


@pytest.mark.parametrize(
    ("puzzle", "text", "legal", "reason"),
    [
        (CARS, "C-1 E-1\na+3", 2, "move 3 (a+3) on line 2 is illegal: A runs into B at row 0"),
        (CARS, "C-1 Z+1", 1, "move 2 (Z+1) on line 1 is illegal: no piece is named Z"),
        (CARS, "C up 999", 0, "move 1 (C up 999) on line 1 is illegal: the piece would leave"),
        (CARS, "CL1", 0, "cannot slide along that axis"),
        (CARS, "1x2 at (1, 5) up 1", 0, "the piece there is 2x1"),
        (CARS, "C (2,5) -> (0,5)", 0, "the piece is at row 1, column 5"),
        (KLOTSKI, "I+1", 0, "a sign gives no direction"),
        (
            KLOTSKI,
            "G down 1, right 2",
            1,
            "move 1 (G down 1, right 2) on line 1 is illegal",
        ),
        (TILES, "LLLU", 2, "move 3 (L) on line 1 is illegal: the blank, at row 2, column 0"),
        (TILES, "U L3", 3, "move 2 (L3) on line 1 is illegal"),
        (TILES, "6 8\n3", 2, "move 3 (3) on line 2 is illegal: it is not next to the blank"),
        (TILES, "Move the blank right, move the blank right", 0, "the blank, at row 2, column 2"),
        (TILES, "Move tile left", 0, "no tile can go left"),
        (TILES, "5: right\n7: right", 0, "move 1 (5: right) on line 1 is illegal"),
        (TILES, "1 left", 0, "move 1 (1 left) on line 1 is illegal"),
        (TILES, "1. 6 down\n2. 8 right", 0, "move 1 (6 down) on line 1 is illegal"),
        (TILES, "(1,2) -> (2,2)\n(2,0) -> (2,2)", 1, "move 2 ((2,0) -> (2,2)) on line 2"),
        (KLOTSKI, "(4,0)->(4,1)->(3,0)->(4,0)", 1, "would move diagonally"),
        (CARS, "1. C up 1\n\n2. E left 1\n" + "3. E+1\n4. E-1\n" * 2 + "7. A-9\n8. A+1", 6, "A-9"),
        (TILES, "6 8 9", 2, "no tile is named 9"),
        (TILES, "2 1 0 1", 0, "slide 1 (2 1 0 1) is illegal"),
        (TILES, "152743860\n512743806", 0, "board 2 on line 2 is illegal"),
        (TILES, "152743860\n152743086", 0, "board 2 on line 2 is illegal"),
        (KLOTSKI, "BAAC\nBAAC\nDEEF\nDGHF\n..IJ", 1, "the moves are legal"),
        (KLOTSKI, "BAAC\nBAAC\nDEEF\nDG.F\nI.HJ\n\nBAAC\nBAAC\nDEEF\nD.GF\nI.H.", 1, "board 2"),
        (CARS, "...B..\n...B.C\n...B.C\n......\n.EE...\nAA....", 0, "no free way leads"),
    ],
)
def test_an_illegal_move_is_quoted_as_it_was_written(puzzle, text, legal, reason):
    answer, _ = read(puzzle, text)
    assert (answer.verdict.valid, answer.legal) == (False, legal)
    assert reason in answer.verdict.reason


@pytest.mark.parametrize(
    ("puzzle", "text", "line", "cause"),
    [
        (CARS, "C up 1\nE across 1", 2, "'across' is no direction"),
        (CARS, "A+3\nE across 1", 2, "'across' is no direction"),
        (CARS, "Solving...\n1 5 0 5", 1, "'Solving...' is no move"),
        (CARS, "Solving...\n\n1. C up 1", 1, "'Solving...' is no move"),
        (CARS, "C-1\n\ndepth=7", 3, "'depth=7' is no move"),
        (CARS, "unsolvable\nC-1", 1, "is no move"),
        (CARS, "no solution found within the time limit", 1, "is no move"),
        (CARS, "col,row,to_col,to_row\n5,1,5,0", 1, "is no move"),
        (CARS, "LLUR", 1, "directions alone need"),
        (CARS, "1 5 0 5\n4 1 4", 2, "three numbers"),
        (CARS, "[[1, 5, 0, 5],", 1, "not valid JSON"),
        (CARS, "Solution:", None, "no move"),
        (CARS, "1. C up 1\n\n... and 480 more moves. Get them all", 3, "cut short"),
        (TILES, "LLURXRDD", 1, "'X' is no direction"),
        (TILES, "2 1 2 2\n2 0 2", 2, "three numbers"),
        (TILES, "1 2 2 2\n0 2 1", 2, "three numbers"),
        (TILES, "3\n1 2 2 2\n0 2 1 2", 1, "one number"),
        (TILES, "[[1, 2, 2, 2], [3, 2, 1, 2]", 1, "not valid JSON"),
        (TILES, "152\n743\n86.\n\n152\n743", 5, "2 rows"),
        (TILES, "152\n743\n8.6\nStep 2: 8 right", 4, "no board follows"),
        (CARS, "Start\nA+3\n\nC-1", 1, "is no move"),
        (CARS, "C-1\n" + "# x\n" * 3000 + "E-1", 2001, "too many lines of comment"),
    ],
)
def test_what_cannot_be_read_is_an_error_with_its_line(puzzle, text, line, cause):
    with pytest.raises(FormatError) as caught:
        read(puzzle, text)
    assert (type(caught.value), caught.value.line) == (FormatError, line)
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    "text", ["null", "None\n", "UNSOLVABLE\r\n", "No solution.", '"null"', "Answer: no solution"]
)
def test_the_claim_that_there_is_no_solution(text):
    assert read(CARS, text)[0].says_unsolvable
    assert slide.grade(CARS, text).reason.startswith("there is a solution")


@pytest.mark.parametrize("text", ["", "\n \n", "# nothing\n", "[]", "0 moves"])
def test_silence_is_no_claim(text):
    answer, _ = read(CARS, text)
    assert (answer.is_silent, answer.says_unsolvable, answer.verdict.valid) == (True, False, False)


@pytest.mark.parametrize("chunk", [97, 4096])
@pytest.mark.parametrize("notation", WRITABLE_NOTATIONS)
def test_a_long_answer_is_the_same_wherever_it_is_cut(monkeypatch, notation, chunk):
    monkeypatch.setattr(streaming, "_CHUNK", chunk)
    puzzle = CARS if notation == "signed" else TILES
    walk = CARS_SOLVED if notation == "signed" else TILES_WALK
    back = [(*move[2:], *move[:2]) for move in reversed(walk)]
    slides = (walk + back) * (500 if "directions" in notation else 60) + walk
    text = slide.format_solution(puzzle, slides, notation)
    answer, found = read(puzzle, text)
    assert (answer.verdict.valid, found) == (True, pack(slides)[0])
    with pytest.raises(FormatError) as caught:
        read(puzzle, f"{text}\n?!")
    assert caught.value.line == text.count("\n") + 2


def test_unchecked_captions_get_a_note():
    answer, _ = read(TILES, "Step 1: 3 down\n152\n743\n8.6")
    assert (answer.legal, "did not check their captions" in answer.notes[0]) == (1, True)


def test_only_the_goal_may_tell_whose_way_was_meant(monkeypatch):
    """With the blank in the middle, every move is legal in both readings."""
    monkeypatch.setattr(streaming, "_CHUNK", 1024)
    puzzle = slide.parse("1 2 3\n4 0 5\n7 8 6")
    for text, notation in ("RD", "blank-directions"), ("LU", "tile-directions"):
        answer, _ = read(puzzle, "UD" * 20_000 + text)
        assert (answer.verdict.valid, answer.notation) == (True, notation)


def test_a_late_illegal_move_has_its_own_number_and_line(monkeypatch):
    monkeypatch.setattr(streaming, "_CHUNK", 1024)
    reason = read(TILES, "LRUD\n" * 3000 + "LLLR")[0].verdict.reason
    assert reason.startswith("move 12003 (L) on line 3001 is illegal")


@pytest.mark.parametrize("columns", [None, 30, 80])
@pytest.mark.parametrize("options", ["--words", "--words --boards"])
@pytest.mark.parametrize("name", ["dads", "eight", "loyd", "ruled.json", "wide", "done"])
def test_whatever_solve_prints_is_read_back(run, tmp_path, monkeypatch, name, options, columns):
    monkeypatch.chdir(tmp_path)
    ruled = {"start": [["long name", 0, "b"], [0, 0, 0]], "goal": [[0, 0, "long name"], [0, 0, 0]]}
    ruled |= {"doors": {"long name": [[0, 1]]}, "locks": {"b": "vertical"}, "name": "1. A up 2"}
    Path("ruled.json").write_text(json.dumps(ruled))
    Path("wide").write_text("2 40\n0 0 1 1\n0 1 1 2\ngoal\n2 40\n1 39 1 1\n0 0 1 2\n")
    Path("done").write_text("A.\n\nA.")
    if columns:
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.delenv("NO_COLOR")
    if name == "wide" and columns == 30:
        options = "--words"
    printed = run(f"solve {name} {options}", terminal=bool(columns)).out
    puzzle = slide.load(name)
    answer, slides = read(puzzle, printed)
    assert (None if answer.says_unsolvable else slides) == slide.search(puzzle)._slides


def test_solve_writes_a_notation_or_says_which_would_suit(run, tmp_path):
    assert run("solve '1 2 3/4 5 6/0 7 8' --notation tile-directions", terminal=True).out == "LL\n"
    answer = shlex.quote(str(tmp_path / "answer"))
    assert run(f"solve loyd --notation tiles -o {answer}").status == 1
    assert (tmp_path / "answer").read_text() == "null\n"
    assert run("solve klotski --notation words --time-limit 0")[:2] == (3, "")
    status, out, err = run("solve klotski --notation signed")
    assert (status, out) == (2, "")
    assert re.search("some pieces slide along both axes; slides, .*compact.* do", err)
    assert run("solve klotski --notation words --json").status == 2


def test_only_legal_moves_are_formatted():
    assert slide.format_solution(CARS, CARS_SOLVED[:2], "signed") == "C-1\nE-1\n"
    for moves in [(2, 1, 2, 4)], [(1, 5, 0, 5), "x"]:
        with pytest.raises(slide.IllegalMove, match=f"slide {len(moves)}"):
            slide.format_solution(CARS, moves)
    with pytest.raises(ValueError, match="notation must be one of"):
        slide.format_solution(CARS, [], "morse")


@settings(max_examples=150)
@given(st.sampled_from([CARS, TILES, KLOTSKI]), st.sampled_from(WRITABLE_NOTATIONS), st.data())
def test_a_damaged_answer_is_valid_only_if_its_slides_are(puzzle, notation, data):
    notation = "words" if NOTATIONS[notation].objection(puzzle) else notation
    text = slide.format_solution(puzzle, slide.solve(puzzle)[:8], notation)
    at = data.draw(st.integers(0, len(text)))
    text = text[:at] + data.draw(st.text("0129 \n.,-+#()[LDAx→", max_size=3)) + text[at + 1 :]
    try:
        answer, slides = read(puzzle, text)
    except FormatError:
        return
    moves = [tuple(slides[at : at + 4]) for at in range(0, len(slides), 4)]
    assert slide.check(puzzle, moves).index is None
    if answer.verdict:
        assert rules.replay(puzzle, moves) == answer.verdict.length


def test_the_answers_of_the_corpus(corpus, run, monkeypatch):
    monkeypatch.chdir(corpus / "answers")
    said = {
        "signed-blocked": "move 3 (A+4) on line 1 is illegal: A runs into C",
        "misspelt": "line 2: 'sideways' is no direction",
        "null": "not tested",
        "null--unsolvable": "there is a solution",
        "blank-letters": "as the blank's way",
        "tile-directions": "as the tiles' way",
        "blank-letters--directions tile": "move 1 (L) on line 1 is illegal: no tile can go left",
        "letters-short": "every slide is legal",
        "tile-list": "as the tiles that move",
    }
    with open("cases.tsv", encoding="utf-8") as table:
        cases = list(csv.DictReader(table, delimiter="\t"))
    assert cases
    for case in cases:
        status, out, err = run("check {puzzle} --solution {answer} {options}".format(**case))
        assert ["valid", "invalid", "error"][status] == case["expected"], case
        assert said.get(case["answer"] + case["options"], "") in out + err, case
