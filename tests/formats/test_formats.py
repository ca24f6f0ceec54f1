import contextlib
import csv
import io
import pickle

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import slide
from slide import Board, FormatError, InvalidPuzzle
from slide.formats import board_file_text, load_either
from slide.formats.source import MAX_PUZZLE_BYTES

KLOTSKI = slide.load("klotski")
CLASSIC = board_file_text(KLOTSKI.start)
LINES = {
    "slide": lambda row, col, height, width: f"{row} {col} {height} {width}\n",
    "size-first": lambda row, col, height, width: f"{height} {width} {row} {col}\n",
    "corners": lambda row, col, height, width: (
        f"{row} {col} {row + height - 1} {col + width - 1}\n"
    ),
}


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")

    def save(content, name="board"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def piece_lines(board, dialect):
    return "".join(LINES[dialect](*piece) for piece in board.get_pieces())


@st.composite
def boards(draw):
    height, width = draw(st.integers(1, 6)), draw(st.integers(1, 6))
    pieces = [(0, 0, 1, 1)] if draw(st.booleans()) else [(height - 1, width - 1, 1, 1)]
    places, sides = st.integers(0, 4), st.integers(1, 3)
    for piece in draw(st.lists(st.tuples(places, places, sides, sides))):
        with contextlib.suppress(InvalidPuzzle):
            pieces = Board(height, width, [*pieces, piece]).pieces
    return Board(height, width, pieces)


@given(boards(), st.sampled_from(list(LINES)))
def test_a_dialect_is_read_right_or_refused_as_ambiguous(save, board, dialect):
    assert slide.read_board(save(board_file_text(board))) == board
    lines = piece_lines(board, dialect)
    files = save(f"{board.height} {board.width}\n{lines}"), save(lines, "goal")
    expected = slide.Puzzle(board, board)
    assert slide.load(*files, format=dialect) == expected
    meanings = set()
    for other in LINES:
        with contextlib.suppress(FormatError):
            meanings.add(slide.load(*files, format=other))
    if len(meanings) == 1:
        assert slide.load(*files) == expected
    else:
        with pytest.raises(FormatError, match="format="):
            slide.load(*files)


@pytest.mark.parametrize("dialect", LINES)
def test_the_dialect_is_detected_and_named(save, dialect):
    start = save("5 4\n" + piece_lines(KLOTSKI.start, dialect))
    puzzle = slide.load(start, save(piece_lines(KLOTSKI.goal, dialect), "goal"))
    assert puzzle == KLOTSKI
    assert dialect in puzzle.notes[0]
    assert load_either(start)[0] == KLOTSKI.start


@pytest.mark.parametrize("dialect", LINES)
def test_a_slip_is_reported_in_the_nearest_dialect(save, dialect):
    start = save("5 4\n" + piece_lines(KLOTSKI.start, dialect) + LINES[dialect](4, 3, 1, 1))
    with pytest.raises(FormatError, match=f"lines 11 and 12 overlap.*{dialect}"):
        load_either(start)


def test_a_board_file_is_never_read_as_another_dialect(save):
    corners = save("5 4\n" + piece_lines(KLOTSKI.start, "corners"))
    with pytest.raises(FormatError, match="read as slide"):
        slide.read_board(corners)
    with pytest.raises(FormatError, match="read as slide"):
        slide.load(corners, corners)


def test_a_goal_of_small_numbers_is_not_taken_for_a_drawing():
    lines = "0 0 0 0\n1 1 1 1\n2 2 2 2\n4 0 4 0\n4 3 4 3\n"
    assert "corners" in slide.parse(f"5 4\n{lines}", lines).notes[0]


def test_a_goal_with_a_size_line(save):
    goal = save("5 4\n3 1 2 2\n")
    assert not slide.load("klotski", goal).partial
    assert slide.load("klotski", goal, partial=True) == KLOTSKI
    with pytest.raises(FormatError, match="line 1: the goal is 4x5"):
        slide.load("klotski", save("4 5\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(save, encoding, line_end):
    text = ("L'âne rouge\n" + CLASSIC).replace("\n", line_end)
    assert slide.read_board(save(text.encode(encoding))) == KLOTSKI.start


@pytest.mark.parametrize(
    "text",
    [
        *(CLASSIC.replace(" ", gap) for gap in ["\t", ", ", ";", '","', "\xa0", ".0,"]),
        *(CLASSIC.replace("\n", end) for end in [";;\n;;;\n", " # 1 2\n", "\n\n\t "]),
        *(f"{title}\n{CLASSIC}" for title in ["Level 12", "c53", "华容道", "# 1 2 3 4", "----"]),
        CLASSIC.rstrip(),
        CLASSIC + "\x1a",
    ],
)
def test_files_as_people_save_them(save, text):
    assert slide.read_board(save(text)) == KLOTSKI.start


@pytest.mark.parametrize(
    "slip",
    ["3 l 2 2", "3 1 2 two", "3 1 two two", "3 1 ll", "O O 2 l", "O O l l", "3-1-2-2", "3 1 2"],
)
def test_a_mistyped_first_piece_is_not_taken_for_a_title(save, slip):
    with pytest.raises(FormatError, match="line 1"):
        slide.load("klotski", save(f"{slip}\n0 0 1 1\n"))


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (" \n", None, "empty"),
        ("Only words\n", 1, "no line of numbers"),
        ("0 0 1 1\n", 1, "height and width"),
        ("257 4\n", 1, "at most 256"),
        ("5 4\n\n0 0 1\n", 3, "three numbers"),
        ("5 4\n0 0 1.5 1\n", 2, "not a whole number"),
        ("5 4\n0 0 1_0 1\n", 2, "not a number"),
        ("5 4\n#DIV/0!,0,1,1\n", 2, "not a number"),
        ("5 4\n0 -1 1 1\n", 2, "leaves"),
        ("5 4\n0 0 0 1\n", 2, "height is 0"),
        pytest.param("5 4\n0 0 1 " + "9" * 5000, 2, "too large", id="long number"),
        pytest.param("5 4\n" + "1 " * 10**5, 2, "longer", id="long line"),
        (b"PK\x03\x04\x14\x00\x06\x00", None, "not a text file"),
    ],
)
def test_an_error_names_file_line_and_cause(save, content, line, cause):
    path = save(content)
    with pytest.raises(FormatError, match=cause) as caught:
        slide.read_board(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, str(error)) == (str(path), line, str(caught.value))
    assert len(str(error)) < len(str(path)) + 300


def test_the_fault_is_marked_and_escaped(save):
    with pytest.raises(FormatError) as caught:
        slide.read_board(save("5 4\n0\t0 \x1b[2J 1\n"))
    assert "\x1b" not in str(caught.value)
    assert str(caught.value).splitlines()[1:] == [r"    0 0 \x1b[2J 1", "        ^^^^^^^"]


@given(st.binary() | st.text('0123 -.,;#"\n\rx²٣').map(lambda text: f"3 3\n{text}".encode()))
def test_any_file_gives_a_board_or_a_format_error(save, data):
    path = save(data)
    try:
        loaded = load_either(path)[0]
        board = loaded.start if isinstance(loaded, slide.Puzzle) else loaded
        assume(not board.walls)  # A drawing may have walls, which a board file cannot hold.
        outcome = board_file_text(board)
    except FormatError as error:
        outcome = str(error)
    assert outcome.startswith(str(path)) or slide.read_board(save(outcome)).height >= 1


def test_huge_and_endless_input_is_refused(save, monkeypatch):
    with pytest.raises(FormatError, match="limit"):
        slide.read_board(save(b" " * (MAX_PUZZLE_BYTES + 1)))

    class Endless(io.RawIOBase):
        def read(self, size):
            return b"y" * size

    monkeypatch.setattr("sys.stdin", type("Stdin", (), {"buffer": Endless()}))
    with pytest.raises(FormatError, match=r"standard input.*limit"):
        load_either("-")


def test_names_files_and_base_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "klotski").mkdir()
    assert slide.load("klotski") == slide.load("Klotski") == KLOTSKI
    for name in ["pairInitial", "pairFinal", "utilityTestBoardOne"]:
        (tmp_path / name).write_text(CLASSIC)
    assert slide.load("pair") == slide.Puzzle(KLOTSKI.start, KLOTSKI.start)
    assert load_either("utilityTestBoardOne")[0] == KLOTSKI.start
    with pytest.raises(FormatError, match="no goal"):
        slide.load("pairInitial")
    with pytest.raises(FormatError, match="folder"):
        slide.load(tmp_path)
    with pytest.raises(FileNotFoundError, match="did you mean klotski"):
        slide.load("klotsky")


def test_a_board_file_drops_nothing_in_silence():
    with pytest.raises(InvalidPuzzle, match="walls"):
        board_file_text(Board(1, 2, [], walls=[(0, 0)]))


def test_the_berkeley_cases_are_detected_as_corners(corpus):
    folder = corpus / "berkeley"
    for case in csv.DictReader((folder / "cases.tsv").read_text().splitlines(), delimiter="\t"):
        assert "corners" in slide.load(folder / case["board"], folder / case["goal"]).notes[0]
