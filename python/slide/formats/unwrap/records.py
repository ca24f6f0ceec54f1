"""A text as a list of records: the fields of each line, however they are separated."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from slide.formats.source import Source
from slide.formats.unwrap.scanning import lines_of, matches_in_lines
from slide.model.pieces import MAX_SIDE
from slide.support.text import shortened

COMMENT = "#"
GOAL_LINE = "goal"
_DIVIDER = rf'(?mi)^[ \t"]*{GOAL_LINE}[ \t:,;"]*$'
_HEAD = 2**16
_SPREADSHEET_ERRORS = ("DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!")
_MAX_DIGITS = 9
MAX_LINE = 10_000
_PADDING = ",; \t"
_USUAL_NUMBERS = {str(number): number for number in range(MAX_SIDE + 1)}
_FLOAT = r"[-+]?\d{1,9}(?:\.\d{1,20})?(?:[eE][-+]?\d\d?)?"


class Records(NamedTuple):
    """A file's records, split off as they are needed, since a file may be huge."""

    source: Source

    @property
    def head(self) -> str:
        """As much of the text as a detector should look at."""
        return _head(self.source.text)

    def opening(self) -> Iterator[list[str]]:
        """The fields of each line of the head that has any."""
        lines = filter(str.strip, self.head.split("\n"))
        return (words for line in lines if (words := fields(line[:1000])))

    def numbered(self) -> Iterator[tuple[int, list[str]]]:
        """The number and the fields of each line that has any."""
        lines = enumerate(lines_of(self.source.text), 1)
        return ((number, words) for number, line in lines if line and (words := fields(line)))


def _head(text: str) -> str:
    start = text[: 2 * _HEAD].lstrip()
    return (start if len(start) >= _HEAD else text.lstrip())[:_HEAD]


def split_off_goal(source: Source) -> tuple[Source, Source | None]:
    """The board and the goal of a file that has both, with the word `goal` between them."""
    if "oal" not in source.text and "OAL" not in source.text:
        return source, None
    divider = next(matches_in_lines(_DIVIDER, source.text), None)
    before = source.text[: divider.start()] if divider else ""
    if divider is None or not re.search(r"\d", before):
        return source, None
    after = "\n" * before.count("\n") + source.text[divider.end() :]
    return source._replace(text=before), source._replace(text=after)


def fields(line: str) -> list[str]:
    """The line's fields, without its comment. A spreadsheet's quotes and empty cells vanish."""
    content, _, comment = line.partition(COMMENT)
    if comment.startswith(_SPREADSHEET_ERRORS):
        content = line
    # A spreadsheet's row that opens with an empty cell has more semicolons between its numbers.
    if ";" in content and re.match(r'[\s"]*;(?:[^;]*[;\s]*$|.*[^\W\d_]{2})', content[:1000]):
        return []
    return content.replace(",", " ").replace(";", " ").replace('"', " ").split()


def as_integer(word: str) -> str:
    """`2.0` and `2e+00`, as spreadsheets and NumPy save whole numbers, become `2`."""
    if len(word) > 2 and not word.isdecimal() and re.fullmatch(_FLOAT, word):
        return str(int(value)) if (value := float(word)).is_integer() else word
    return word


def numbers(source: Source, line_number: int, line: str) -> tuple[int, ...]:
    """All the numbers on a line. Anything else there is an error."""
    if len(line) > MAX_LINE:
        line = line.partition(COMMENT)[0].rstrip(_PADDING)
        if len(line) > MAX_LINE:
            raise source.error(line_number, f"the line is longer than {MAX_LINE:,} characters")
    try:
        return tuple(map(_USUAL_NUMBERS.__getitem__, line.split()))
    except KeyError:
        words = fields(line)
    digits = "".join(words)
    if len(digits) <= 12 and digits.isdecimal():  # Such as four numbers and commas.
        return tuple(map(int, words))

    values = []
    end = 0
    for word in words:
        start = line.index(word, end)
        end = start + len(word)
        plain = as_integer(word)
        if not re.fullmatch(r"[-+]?\d+", plain):
            kind = "a whole number" if re.fullmatch(r"-?\d*\.\d+", word) else "a number"
            raise source.error(line_number, f"'{shortened(word)}' is not {kind}", (start, end))
        if len(plain) > _MAX_DIGITS:
            raise source.error(line_number, f"{shortened(word)} is far too large", (start, end))
        values.append(int(plain))
    return tuple(values)


def within_length(opening: str) -> str | None:
    """A short stand-in for the opening of an overlong line, or None if `numbers` must refuse it."""
    content, mark, _ = opening.partition(COMMENT)
    if len(content.rstrip(_PADDING)) > MAX_LINE:
        return None
    return (content[: MAX_LINE + 1] + mark).ljust(MAX_LINE + 1)


def fours(
    source: Source, lines: Iterable[str], first: int, expected: str
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The number of each line that is not blank, counted from `first`, and its four numbers."""
    for number, line in enumerate(lines, first):
        if line and (values := numbers(source, number, line)):
            if len(values) != 4:
                raise source.error(number, wrong_count(len(values), expected))
            yield number, values


def wrong_count(count: int, expected: str) -> str:
    """The cause to give for a line with too few or too many numbers."""
    spelled = {1: "one number", 2: "two numbers", 3: "three numbers", 4: "four numbers"}
    return f"the line has {spelled.get(count, f'{count} numbers')}, but should give {expected}"
