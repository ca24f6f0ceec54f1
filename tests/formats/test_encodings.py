"""Tiny boards in every promised encoding, guessed or named."""

import json

import pytest

import slide
from slide import FormatError

# A digit stands for one of the ten letters of a script.
KLOTSKI = "1002\n1002\n3445\n3675\n8..9\n"
BOARDS = [
    KLOTSKI,
    KLOTSKI.replace(".", " "),
    KLOTSKI.replace("8..9", "89"),
    KLOTSKI.replace("\n", ""),
    "1,0,0,2\n1,0,0,2\n3,4,4,5\n3,6,7,5\n8,,,9\n",
    "00.\n1..\n\n...\n.00\n",
    "012\n34.\n\n.01\n234\n",
    '{"start": ["01", "2."], "goal": ["..", ".0"]}',
]
# In a legacy encoding, these are even drawings with a piece for each byte too.
AMBIGUOUS = ["0.\n\n.0\n", "01.\n\n.10\n", '{"start": ["01."], "goal": [".10"]}']
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
LEGACY = {
    "cp1252": "éàçñüößåøî",
    "gb2312": "曹飞云忠羽超兵卒士勇",
    "gbk": "張關趙馬黃飛雲東車將",
    "big5": "曹飛雲忠羽超兵卒士勇",
    "shift_jis": "娘父母祖弟兄番頭丁稚",
    "euc_kr": "가나다라마바사아자차",
}


def lettered(board, letters):
    return board.translate(str.maketrans("0123456789", letters))


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("letters", ["abcdefghij", LEGACY["cp1252"], LEGACY["big5"]])
def test_unicode_needs_no_guess(encoding, letters):
    for text in (lettered(board, letters) for board in BOARDS + AMBIGUOUS):
        puzzle, meant = slide.parse(text.encode(encoding)), slide.parse(text)
        assert (str(puzzle), puzzle.notes) == (str(meant), meant.notes)


@pytest.mark.parametrize("encoding", LEGACY)
def test_a_legacy_encoding_keeps_the_layout(encoding):
    for text in (lettered(board, LEGACY[encoding]) for board in BOARDS):
        assert slide.parse(text.encode(encoding)) == slide.parse(text), text


@pytest.mark.parametrize("encoding", LEGACY)
def test_a_guess_has_a_note_and_can_be_overruled(encoding):
    for text in (lettered(board, LEGACY[encoding]) for board in BOARDS + AMBIGUOUS):
        data, meant = text.encode(encoding), slide.parse(text)
        assert any("Use encoding= to choose" in note for note in slide.parse(data).notes)
        named = slide.parse(data, encoding=encoding)
        assert (str(named), named.notes) == (str(meant), meant.notes)


def test_a_guess_has_a_note_only_if_it_matters():
    board = lettered(KLOTSKI, "abcdefghij")
    assert slide.parse(f"; l'âne rouge\n{board}".encode("cp1252")).notes == slide.parse(board).notes
    # No letter shows the guess, but Windows-1252 has two dots where Big5 has one piece.
    dots = "a··\n\n··a\n".encode("cp1252")
    assert "read it as cp1252" in slide.parse(dots).notes[0]
    assert "<goal> is not UTF-8" in slide.parse("a.\n", ".é\n".encode("cp1252")).notes[-1]


def test_chardet_names_the_letters_of_a_longer_text():
    text = "; 가장 큰 조각을 아래쪽 출구로 옮기는 퍼즐입니다\n" + lettered(
        KLOTSKI, LEGACY["euc_kr"]
    )
    assert str(slide.parse(text.encode("euc_kr"))) == str(slide.parse(text))


def test_the_locales_encoding_comes_first(monkeypatch):
    monkeypatch.setattr("locale.getpreferredencoding", lambda _: "cp1251")
    text = lettered(KLOTSKI, "абвгдежзий")
    assert str(slide.parse(text.encode("cp1251"))) == str(slide.parse(text))


def test_a_byte_order_mark_and_a_bundled_puzzle_overrule_the_option(tmp_path):
    text = lettered(KLOTSKI, LEGACY["gbk"])
    for encoding in "utf-8-sig", "utf-16", "utf-32":
        assert str(slide.parse(text.encode(encoding), encoding="big5")) == str(slide.parse(text))
    (tmp_path / "board").write_bytes(text.encode("utf-32-be"))
    for start in tmp_path / "board", "klotski":
        assert slide.load(start, "klotski", encoding="utf-32-be") == slide.load("klotski")


@pytest.mark.parametrize("name", ["klingon", "hex", "", "utf\0"])
def test_an_unknown_encoding_is_refused(run, name):
    with pytest.raises(ValueError, match="is not a text encoding"):
        slide.load("klotski", encoding=name)
    status, _, err = run(f"solve klotski --encoding '{name}'")
    assert (status, "'--encoding'" in err, "is not a text encoding" in err) == (2, True, True)


def test_bytes_that_the_named_encoding_lacks_are_refused():
    with pytest.raises(FormatError, match=r"^<text>, line 3: the file is not UTF-8; .* encoding="):
        slide.parse("a.\r\n\r\n.é\r\n".encode("cp1252"), encoding="UTF8")


def test_a_batch_takes_the_encoding_for_its_lines_and_for_its_files(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = '{"name": "华容道", "start": ["曹."], "goal": [".曹"]}\n'
    files = {"lines": line, "index": "name,board,goal\n华容道,board,\n", "board": "曹.\n\n.曹\n"}
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode("gbk"))
    for name in "lines", "index":
        reason = json.loads(run(f"batch {name}").out)["reason"]
        assert reason.endswith("the line is not UTF-8; name its encoding with --encoding")
        answer = json.loads(run(f"batch {name} --encoding gbk").out)
        assert (answer["name"], answer["solution"]) == ("华容道", [[0, 0, 0, 1]])
    assert [answer.name for answer in slide.solve_many("lines", encoding="gbk")] == ["华容道"]
    status, _, err = run("batch lines --encoding utf-16")
    assert (status, "lines: the file is not UTF-16" in err) == (2, True)


def test_a_batch_does_not_resume_in_another_encoding(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index").write_text("board,goal\nboard,\n")
    (tmp_path / "board").write_bytes("曹.\n\n.曹\n".encode("gbk"))
    assert run("batch index --encoding gbk -o out").status == 0
    assert "resuming" in run("batch index --encoding CP936 -o out").err
    assert "cannot resume" in run("batch index -o out").err
