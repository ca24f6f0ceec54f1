"""Cutting a text into puzzles that are not one to a line."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence

from slide.errors import FormatError
from slide.formats import registry
from slide.formats.format import Part
from slide.formats.options import LoadOptions
from slide.formats.source import Source
from slide.formats.unwrap.json_text import Skimmer, without_comments
from slide.formats.unwrap.records import Records

_ARRAY = r"\s*\[\s*\{"


def parts_of(source: Source, options: LoadOptions) -> Iterator[Part]:
    """The puzzles of a format that says where each ends, or else nothing."""
    if parts := _json_parts(source.text):
        return parts
    records = Records(source)
    named = registry.REGISTRY.get(options["format"] or "")
    reader = named.records if named else registry.detect_records(records)
    return reader.split(records) if reader and reader.split else iter(())


def opens_array(text: str) -> bool:
    """Does it begin as a JSON array of objects?"""
    return re.match(_ARRAY, without_comments(text)) is not None


def _json_parts(text: str) -> Iterator[Part] | None:
    """The members of an array, or objects in turn if one takes several lines. All must be valid."""
    if "{" not in text:
        return None
    text = without_comments(text).rstrip()
    opening = re.match(_ARRAY, text)
    if opening and text.endswith("]"):
        starts, ends = _values(text[:-1], opening.end() - 1, r"\s*(?:,\s*|\Z)")
    elif first := re.match(r"\s*\{", text):
        starts, ends = _values(text, first.end() - 1, r"\s*(?:,\s*)?(?=\{|\Z)")
        if all(text.find("\n", *span) < 0 for span in zip(starts, ends, strict=True)):
            return None
    else:
        return None
    return _cut(text, zip(starts, ends, strict=True)) if starts else None


def _values(text: str, at: int, between: str) -> tuple[Sequence[int], Sequence[int]]:
    """Where each starts and where each ends, or none if one is faulty."""
    end_of, separator = Skimmer(text).end, re.compile(between)
    starts, ends = array("L"), array("L")
    while at < len(text):
        try:
            end = end_of(at)
        except FormatError:
            return (), ()
        if not (gap := separator.match(text, end)):
            return (), ()
        starts.append(at)
        ends.append(end)
        at = gap.end()
    return starts, ends


def _cut(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Part]:
    line, counted = 1, 0
    for start, end in spans:
        line, counted = line + text.count("\n", counted, start), start
        yield Part(None, line, text[start:end])
