"""JSON that is decoded a stretch at a time, against the library's decoding of the whole."""

import json
import random

import pytest

from slide import FormatError
from slide.formats.source import Source
from slide.formats.unwrap import json_text, scanning

SCALARS = [0, -12, 1.5e-7, 123456, True, None, "", "a, b", '"],\\', "\U0001f600\n" * 9, "x" * 90]


def document(chance, depth=4):
    count = chance.choice([0, 1, 2, 5])
    match chance.randrange(3) if depth else 0:
        case 0:
            return chance.choice(SCALARS)
        case 1:
            return [document(chance, depth - 1) for _ in range(count)]
    return {f"{chance.choice(SCALARS)}": document(chance, depth - 1) for _ in range(count)}


def outcome(text):
    try:
        return json_text.decode_json(Source("file", text))
    except FormatError as error:
        # Python 3.13 has words of its own for a trailing comma, and points elsewhere.
        return "comma" if ",]" in (bare := "".join(text.split())) or ",}" in bare else str(error)


@pytest.mark.parametrize("stretch", [16, 50, 300])
def test_values_and_errors_are_those_of_the_library(monkeypatch, stretch):
    chance, texts = random.Random(stretch), []
    for _ in range(300):
        text = json.dumps([document(chance), document(chance)], indent=chance.choice([None, 1]))
        at, slip = chance.randrange(len(text)), chance.choice(["", *',:"[]{}\\\n1x'])
        texts += text, text[:at] + " ", text[:at] + slip + text[at + 1 :]
    expected = list(map(outcome, texts))
    monkeypatch.setattr(json_text, "_STRETCH", stretch)
    monkeypatch.setattr(scanning, "_PART", 7)
    for text, whole in zip(texts, expected, strict=True):
        streamed = outcome(text)
        if isinstance(whole, str):  # So short a stretch cuts the excerpt.
            streamed, whole = streamed.split("\n")[0], whole.split("\n")[0]
        assert streamed == whole, text


@pytest.mark.parametrize(
    "item", ["[]", "0", '{"a": [1, 2]}', "[" * 90 + "0," * 4000 + "0" + "]" * 90]
)
def test_the_library_gets_short_stretches_and_few_of_them_twice(monkeypatch, item):
    lengths, decode = [], json.JSONDecoder.raw_decode

    def counting(self, text, idx=0):
        lengths.append(0 if idx else len(text))
        return decode(self, text, idx)

    monkeypatch.setattr(json_text, "_STRETCH", 1024)
    monkeypatch.setattr(scanning, "_PART", 1024)
    text = f"[{', '.join([item] * (50_000 // len(item)))}]"
    expected = json.loads(text)
    monkeypatch.setattr(json.JSONDecoder, "raw_decode", counting)
    assert json_text.decode_json(Source("file", text)) == expected
    assert max(lengths) < 4096
    assert sum(lengths) < 20 * len(text)
