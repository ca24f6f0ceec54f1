"""Fuzz a reader with atheris: `python tests/formats/fuzz_readers.py READER -max_total_time=600`.

What is read must survive being written and read again. Any exception but Slide's own errors ends
the run. Further arguments are libFuzzer's.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris
from collection_samples import SAMPLES

with atheris.instrument_imports(include=["slide"]):
    import slide
    from slide.formats import writing  # noqa: F401
    from slide.formats.notations.answers import read_answer
    from slide.formats.shared.holding import every_board

# The formats in which each reader is tried. None detects the format.
READERS = {
    "numbers": [None, "slide", "size-first", "corners"],
    "drawing": [None, "drawing"],
    "digits": [None, "digits", "digits-2-tall", "digits-2-wide"],
    "json": [None, "json"],
    "rush-hour": [None, "rush-hour"],
    "tiles": [None, "tiles", "algs4", "snail42", "korf100", "korf-felner50"],
    **{format: [None, format] for format in SAMPLES},
    "solution": [],
}
# Parts an input into the board's file and the goal's.
DIVIDER = b"\f"
OPTIONS = {0: {"distinct": "A"}, 4: {"group": "a,c"}, 8: {"all_distinct": True}}
CLASSIC = "baac\nbaac\ndEEf\ndghf\ni  j\n"
SEEDS = [
    CLASSIC,
    "Title\n; comment\n\t#AA.\n\t.A.b\n\nGoal:\n\t#.AA\n\tb.A.\n",
    'A;A;\n"B";;\n;;\n;;\n;A;A\n',
    "A A .\nB . .\f. . .\n. A A\n",
    "张曹曹马\n丙. . 丁\n\n. . . . \n曹曹. . \n",
    "e\u0301e\u0301./AB./...\n",
    CLASSIC.replace("\n", ""),
    "+---+\n|AAb|\n|c.. >\n|d..|\n+-  +\n",
    "+---+\n|AAb|\n|c..|\n+-  +\n\f+---+\n|???|\n|???|\n+-AA+\n",
    "#####\n#AAb#\n#c__#\n##  #\n",
    "|  | 0 | 1 |\n|--|---|---|\n| 0 | K1 | K1 |\n| 1 | S | |\n\n---\n.. ..\nK1 K1\n",
    "start = np.array([['A', 'A'], ['b', None]])\ngoal = [. .; A A]\n",
    "Start  Goal\nrgr -> rr.\nb.g    ggb\n",
    "2442\n2442\n2332\n2112\n1001\n",
    "5 4\n0 1 2 2\n4 0 1 1\f3 1 2 2\n",
    "3 3\n0 0 1 1\ngoal\n3 3\n2 2 1 1\n",
    "3 oooBooxooBooAAoBooooooooCCoooooooooo 12\n",
    "oooBooxooBooAAoBooooooooCCoooooooooo\n",
    '{"start": ["A#B", "A.."], "goal": ["...", "..B"], "distinct": "B", "axis_locked": true}',
    '{"start": ["ab#", "cd."], "goals": [["...", "..a"], ["c..", "..."]], "doors": {"a": [[1, 2]]},'
    ' "groups": ["ab"], "locks": {"d": "vertical"}}',
    '{"start": [[1, 2, "K1"], [3, 0, "K1"]], "groups": [[1, 2]], "distinct": ["K1"]}'
    '\f{"goals": [[[null, 1, ""], [".", 3, 0]]]}',
    '{"status": "solved", "solution": [[4, 0, 4, 1]]}',
    "4 0 4 1\n4 1 4 2\n",
    *(text for text, _, _ in SAMPLES.values()),
    "2113\n2113\n4455\n7667\n7007\n",
    "<>2.\n11^.\n11v.\n\n<>.2\n11^.\n11v.\n",
    "xsize: 2\nysize: 2\npiece: 1 (0,0)\nput: 1 (0,0)\nlockx: 1\nlocky: 1\nxstep: 1 2\n"
    "hwall: 1 (1,0)\nwin: 1 (0,0)\nwin: 0 (1,0)\n",
    "# 6x6\ncar;orientation;row;col;length\nX;H;2;0;2\nA;V;5;3;3\n",
    "3 3\n1\n K\nAA.\n.P.\n.P.\n",
    "1\n3 4 2\n..b.\naab.\n....\n",
    "8 6 7\n2 5 4\n3 0 1\n",
    "Start:\n 4  1  3\n 7  2  5\n     8  6\n\nGoal:\n1 2 3\n? ? ?\n? ? ?\n",
    "5,1,7,3\n9,2,11,4\n13,6,15,8\n,10,14,12\n\f4x4:5,1,7,3,9,2,11,4,13,6,15,8,0,10,14,12",
    "# This puzzle is solvable\n3\n1 7 6 # a\n8 2 4\n0 5 3\n",
    "867/254/3_1 -> 123/456/78_",
    "1 2 #   1 2 #\n3 0 4   0 3 4\n",
    "+-------+\n| 1 2 3 |\n| 5   4 |\n+-------+\n\f[[1, 2, 3], [4, 5, None]]",
    "2 3\n4 1 2 5 0 3\n",
    "7  1 5 2 3 4 0 6 7 8 9 10 11 12 13 14 15\t2\n",
]


def read_puzzle(data, formats):
    text, divided, goal = data.partition(DIVIDER)
    options = OPTIONS.get(len(data) % 16, {})
    for format in formats:
        try:
            puzzle = slide.parse(text, goal if divided else None, format=format, **options)
        except slide.FormatError as error:
            str(error).encode()
        else:
            if format is None and puzzle.start.height * puzzle.start.width < 1000:
                write_and_read(puzzle)


def read_slides(data, scratch):
    scratch.write_bytes(data)
    for name in "klotski", "eight":
        with contextlib.suppress(slide.FormatError):
            read_answer(slide.load(name), scratch)


def write_and_read(puzzle):
    for format in "json", "drawing", *READERS["tiles"][1:]:
        try:
            text = slide.to_text(puzzle, format)
        except slide.InvalidPuzzle:
            continue
        again = slide.parse(text, format=format)
        if format in READERS["tiles"]:
            assert (again.start, again.goal) == (puzzle.start, puzzle.goal)
        for board, same in zip(every_board(puzzle), every_board(again), strict=True):
            assert {piece[:3] for piece in board.pieces} == {piece[:3] for piece in same.pieces}
            assert board.walls == same.walls
            assert set(board.doors.values()) == set(same.doors.values())


def is_for(reader, seed):
    """Does the reader accept this seed, so that the mutations begin inside it?"""
    if reader == "solution":
        return "4 1" in seed or "solution" in seed
    text, divided, goal = seed.partition(DIVIDER.decode())
    try:
        slide.parse(text, goal if divided else None, format=READERS[reader][1])
    except slide.FormatError:
        return reader == "drawing"
    return True


def main():
    program, *arguments = sys.argv
    if not arguments or (reader := arguments.pop(0)) not in READERS:
        sys.exit(f"error: name a reader: {', '.join(READERS)}")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for number, seed in enumerate(seed for seed in SEEDS if is_for(reader, seed)):
            for encoding in "utf-8", "utf-16-le", "gb18030":
                (corpus / f"{number}-{encoding}").write_bytes(seed.encode(encoding))

        def target(data):
            if reader == "solution":
                read_slides(data, Path(folder, "solution"))
            else:
                read_puzzle(data, READERS[reader])

        atheris.Setup([program, "-max_len=600", "-timeout=20", *arguments, str(corpus)], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
