import io
import json

import pytest

from slide import FormatError
from slide.formats.notations.slides import read_solution


@pytest.fixture
def read(monkeypatch):
    def read(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return read_solution("-")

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
    assert read(text) == bytes([0, 1, 0, 255, 2, 3, 4, 3])


def test_no_slides_differs_from_no_solution(read):
    assert read("") == b""
    assert read('{"status": "unsolvable", "solution": null}') is None


def test_numbers_beyond_a_byte_are_kept_for_the_checker(read):
    assert read("0 0 0 1\n" * 20_000 + "0 -1 0 256\n") == [(0, 0, 0, 1)] * 20_000 + [
        (0, -1, 0, 256)
    ]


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
