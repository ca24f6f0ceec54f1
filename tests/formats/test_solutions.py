import io
import json
from typing import NamedTuple

import pytest

from slide import FormatError, _core
from slide.formats import source
from slide.formats.notations import streaming
from slide.formats.notations.notation import NO_SOLUTION, Given
from slide.formats.notations.slides import read_slides
from slide.formats.unwrap import json_text

SLIDES = [[n % 256, n % 7, n % 101, 255 - n % 256] for n in range(300)]
LINES = "".join("{} {} {} {}\n".format(*slide) for slide in SLIDES)
RESULT = {"status": "solved", "solution": SLIDES, "notes": ["[1, 2, 3, 4], ["]}


class Read(NamedTuple):
    slides: bytes
    stray: tuple | None = None


@pytest.fixture
def read(monkeypatch):
    def read(text, encoding="utf-8"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))
        parts = list(read_slides(Given("answer", streaming.text_in_parts("-"), None, None)))
        strays = (it.written(len(it.slides) // 4).text for it in parts if it.fault)
        stray = next((tuple(map(int, text.split())) for text in strays), None)
        return None if NO_SOLUTION in parts else Read(b"".join(it.slides for it in parts), stray)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0 255\n2 3 4 3\n",
        "0 1 0 255\r\n2 3 4 3",
        "# mine\n 0, 1, 0, 255\n\n02\t3\t4\t3\n",
        "[[0, 1, 0, 255], [2, 3, 4, 3]]",
        json.dumps({"status": "solved", "solution": [[0, 1, 0, 255], [2, 3, 4, 3]]}),
    ],
)
def test_lines_and_json(read, text):
    assert read(text) == Read(bytes([0, 1, 0, 255, 2, 3, 4, 3]))


def test_no_slides_differs_from_no_solution(read):
    assert read("") == Read(b"")
    assert read('{"status": "unsolvable", "solution": null}') is None


@pytest.fixture(params=[41, 64, 1000])
def _small_parts(request, monkeypatch):
    """So that a short text is read as one of hundreds of megabytes is."""
    monkeypatch.setattr(source, "_CHUNK", request.param)
    monkeypatch.setattr(json_text, "_STRETCH", request.param)


@pytest.mark.usefixtures("_small_parts")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_long_solution_is_the_same_wherever_it_is_cut(read, encoding):
    texts = [
        *(LINES.replace("\n", end) for end in ("\n", "\r\n", "\r\r\n", "\r", " # \xe9\n\n")),
        "\n" * 99 + LINES.replace(" ", ",").rstrip(),
        *(json.dumps(it, indent=indent) for it in (RESULT, SLIDES) for indent in (None, 1)),
        json.dumps(RESULT, separators=(",", ":")),
        json.dumps({"input": {"solution": [[9, 9, 9, 9]] * 20}, **RESULT}),
    ]
    for text in texts:
        assert read(text, encoding) == Read(b"".join(map(bytes, SLIDES))), text[:50]


@pytest.mark.usefixtures("_small_parts")
@pytest.mark.parametrize("stray", [(0, -1, 0, 1), (0, 0, 0, 256)])
def test_a_number_beyond_a_byte_is_kept_for_the_checker(read, stray):
    expected = Read(b"".join(map(bytes, SLIDES)), stray)
    assert read(LINES + "{} {} {} {}\n".format(*stray) + LINES + "999 0 0 0") == expected
    assert read(json.dumps([*SLIDES, stray, *SLIDES])) == expected


@pytest.mark.usefixtures("_small_parts")
def test_a_late_fault_is_named_by_its_place_in_the_whole_file(read):
    lists = json.dumps(SLIDES)[1:-1]
    one_a_line = lists.replace("], ", "],\n")
    for text, line, cause in [
        (f"{LINES}0 x 0 1\n{LINES}".replace("\n", "\r\n"), 301, "not a number"),
        (f"[{lists}, [1, 2, 3], {lists}]", None, "slide 301 "),
        (f"[{lists}, [1, 2, 3, 400], {lists}, null, {lists}]", None, "slide 602 "),
        (f"[{one_a_line},\n[1 2, 3, 4, 5],\n{lists}]", 301, "not valid JSON"),
        (f"[{lists},]", 1, "not valid JSON"),
        (f"[{lists}, ", 1, "not valid JSON"),
        (json.dumps({**RESULT, "status": "unsolvable"}), None, "yet holds"),
    ]:
        with pytest.raises(FormatError, match=cause) as caught:
            read(text)
        assert caught.value.line == line


@pytest.mark.usefixtures("_small_parts")
def test_the_size_limit_holds_for_a_pipe(read, monkeypatch):
    monkeypatch.setattr(streaming, "MAX_SOLUTION_BYTES", len(LINES))
    assert len(read(LINES).slides) == 4 * len(SLIDES)
    with pytest.raises(FormatError, match="larger than the limit"):
        read(LINES + "\n")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("0 0 1\n0 1 0 1 2\n", 1, "three numbers"),
        ("0 0  1\n7", 1, "three numbers"),
        pytest.param("0 0 0 1\n" * 20_000 + "0 x 0 1\n", 20_001, "not a number", id="late"),
        ('{\n"solution": [[0, 0', 2, "not valid JSON"),
        ('{"status": "stopped", "solution": null}', None, "stopped"),
        ('{"status": "solved", "solution": null}', None, 'no "solution"'),
        ("[[0, 0, 0, 1], [0, 0, 0, true]]", None, "slide 2"),
        pytest.param("[" * 10**6, None, "nested", id="deep"),
    ],
)
def test_errors(read, text, line, cause):
    with pytest.raises(FormatError, match=cause) as caught:
        read(text)
    assert caught.value.line == line


@pytest.mark.usefixtures("_small_parts")
def test_an_endless_line_is_judged_as_a_whole_one(read):
    line, pad = "0 1 0 255", " ," * 6000
    for text in (
        line + pad,
        f"{line} #{'x' * 12_000}\n",
        f"{line}{pad}#N/A{pad}x",
        pad + "\n" + line,
    ):
        assert read(text) == Read(bytes([0, 1, 0, 255]))
    for text in f"{line}{pad}7", "7" * 12_000, " " * 12_000 + line:
        with pytest.raises(FormatError, match="longer than 10,000") as caught:
            read(f"\n{text}\n{line}")
        assert caught.value.line == 2


@pytest.mark.usefixtures("_small_parts")
def test_a_list_that_is_skimmed_never_passes_for_a_slide(read):
    gap = " " * 3000
    assert read(f"[[0,{gap}1,{gap}0,{gap}255]]") == Read(bytes([0, 1, 0, 255]))
    with pytest.raises(FormatError, match=r"slide 1 is \[0, 1, 0, 2, 3\]"):
        read(f'{{"solution": [[0,{gap}1,{gap}0,{gap}2,{gap}3]]}}')
    with pytest.raises(FormatError, match='"solution" twice'):
        read(f'{{"solution": {json.dumps(SLIDES)}, "solution": []}}')


@pytest.mark.usefixtures("_small_parts")
def test_strings_stay_as_written_and_what_is_between_them_is_tidied(read):
    result = RESULT | {"notes": ['\\"\u2028\x85\\', "\u2029"] * 50}
    text = json.dumps(result, ensure_ascii=False, separators=(",\xa0", ":\u2028"), sort_keys=True)
    for saved in text, f"\ufeff{text}", f"```json\n{text}\n```\n":
        assert read(saved) == Read(b"".join(map(bytes, SLIDES)))


@pytest.mark.usefixtures("_small_parts")
def test_a_late_letter_of_windows_1252_is_read(read):
    assert read(LINES + "0\xa01 0 255 # \xe9", "cp1252").slides[-4:] == bytes([0, 1, 0, 255])


@pytest.mark.parametrize(
    "odd", ["01", "256", "1000", "1.0", "1e1", "-1", "", "1 1", "1#N/A", "\u0661"]
)
def test_the_core_packs_only_what_is_plain(odd):
    assert _core.pack_lines(f"\n0,1;\t20 255 # x\n0 0 0 {odd}\n") == (bytes([0, 1, 20, 255]), 17)
    assert _core.pack_lists(f"[ 0,1 ,\n20,255] ,[0,0,0,{odd}],") == (bytes([0, 1, 20, 255]), 17)


@pytest.mark.parametrize("space", "\x0b\x0c\x1c\u1680")
@pytest.mark.parametrize("document", [[], RESULT])
def test_a_space_that_json_lacks_is_bad_input(read, space, document):
    with pytest.raises(FormatError, match="line 2: this is not valid JSON"):
        read(f"\n{space}{json.dumps(document)}")


@pytest.mark.usefixtures("_small_parts")
def test_an_end_of_file_mark_is_dropped_only_at_the_end(read):
    for margin in range(64):
        assert read(" " * margin + "0 0 0 1\r\n\x1a") == Read(bytes([0, 0, 0, 1]))
        with pytest.raises(FormatError):
            read(" " * margin + "0 0 0 1\x1a0\n")
