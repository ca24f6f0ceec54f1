"""Large and odd files: what reading them takes grows no faster than they do."""

import contextlib
import json
import time

import pytest

import slide
from slide.formats.unwrap import json_text, scanning
from tracing import peak_of, with_peak

PUZZLE = {"start": ["AB.."], "goal": ["..AB"]}
TILES = "8 6 7\n2 5 4\n3 0 1\n"

# Each takes very long if a pattern or a loop starts again at each place.
ODD = {
    "escaped quotes": lambda: json.dumps(PUZZLE | {"note": '"' * 300_000, "distinct": 5}),
    "one long number": lambda: "5 4\n0 0 1 1\n" + "1" * 65_000,
    "empty lines": lambda: "1 2\n3 4" + "\n" * 65_000 + "x y z",
    "comments among tiles": lambda: " " * 1_000_000 + TILES + "# c\n" * 10_000,
    "one wide row": lambda: " ".join(map(str, range(1, 9999))) + "\n1" * 9999,
    "one wide record": lambda: ",".join(map(str, range(1, 9999))) + "\n1" * 9999,
    "rows far apart": lambda: "".join(f"{n} {n + 1}\n\n" for n in range(0, 20_000, 2)),
}


@pytest.mark.parametrize("kind", ODD)
def test_nothing_starts_again_at_each_place(kind):
    text, began = ODD[kind](), time.process_time()
    with contextlib.suppress(slide.FormatError):
        slide.parse(text)
    assert time.process_time() - began < 10


@pytest.mark.parametrize("fault", [{}, {"axis_locked": 5}])
def test_a_long_list_under_another_key_is_not_kept(monkeypatch, fault):
    monkeypatch.setattr(json_text, "_STRETCH", 1024)
    monkeypatch.setattr(scanning, "_PART", 1024)
    text = json.dumps({"log": [[]] * 50_000} | PUZZLE | fault)

    def outcome():
        try:
            return slide.parse(text)
        except slide.FormatError as error:
            return error.cause

    slide.parse(json.dumps(PUZZLE))
    read, peak = with_peak(outcome)
    plain = slide.parse(json.dumps(PUZZLE))
    assert read == ('"axis_locked" must be true or false' if fault else plain)
    assert peak < 8 * len(text)


def test_a_piece_in_distant_patches_takes_no_room_for_the_rows_between():
    near, far = (
        peak_of(lambda it=row: [slide.Shape.of([(0, 0), (it, col)]) for col in range(200)])
        for row in (2, 255)
    )
    assert far < 1.2 * near


@pytest.mark.parametrize("mark", "\x85\u2028\u2029\xa0\u2003\u3000\u200b\u200e\ufeff")
def test_json_is_read_as_written_within_its_strings(mark):
    one, two = f"a{mark}b", f'a{mark}"\\'
    rows = {"start": [[one, two, "a b", "ab", 0]], "goal": [[0, one, two, "a b", "ab"]]}
    document = {"name": f"x{mark}y", **rows, "distinct": [one, two]}
    plain = json.dumps(document, ensure_ascii=False)
    spaced = json.dumps(document, ensure_ascii=False, separators=(",\xa0", f":{mark}"))
    for text in plain, f"\ufeff{spaced}", f'A 5" board\n{spaced}', f"```json\n{spaced}\n```":
        for puzzle in slide.parse(text), slide.parse(slide.to_text(slide.parse(text), "json")):
            assert [piece.name for piece in puzzle.start.pieces] == [one, two, "a b", "ab"]
            assert (puzzle, puzzle.name) == (slide.parse(json.dumps(document)), f"x{mark}y")


@pytest.mark.parametrize("mark", "\u200b\u200e\u200f\u2060\ufeff")
@pytest.mark.parametrize("rows", ['"~A.", "~B."', '"A~.", "B."', '"A.~", "B~~."'])
def test_an_unseen_mark_in_a_pasted_row_is_no_piece(mark, rows):
    text = f'{{"start": [{rows}], "goal": ["~.A", "~B."]}}'
    assert slide.parse(text.replace("~", mark)) == slide.parse(text.replace("~", ""))
