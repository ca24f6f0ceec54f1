"""Taking the title and the pictures out of what `slide solve` prints for a person."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from slide.formats.notations.between import COLOR
from slide.formats.notations.notation import Given, foreign
from slide.model.board import Board
from slide.model.plain import DOOR_MARKS, EMPTY
from slide.support.text import printable

_PICTURE = r" *(?:Start|Goal(?: [\d,]+(?: of [\d,]+)?)?)(?: {2,}Goal.*)? *"
_LEGEND = (
    r"Here \S+ is |Goal [\d,]+ of |Any of [\d,]+ goals | is a door for | slides? only "
    r"| are interchangeable only | is one of a kind"
)
_NUMBERED = r" *\d+\.(?: |$)"
_LEG = r" (?:up|down|left|right) \d+"
_MOVE = r"(?m)\S (?:up|down|left|right)\b|^ *\d+[.)] \S|^\W*\w+[-+]\d+\W*$|^\W*\w+[UDLR]\d+\W*$"
_VERDICT = r"Solved in [\d,]+ moves? \(|No solution\. |Stopped\. "
# Besides a picture's rows, for the captions above it or the legend.
_MAX_OTHER_LINES = 100
_MAX_CHARACTERS = 2**22
_TAIL = 2000
_LEAST_IN_A_PART = 2**14


def without_pictures(given: Given) -> Iterator[str]:
    """The same lines, but with those that hold no move left empty."""
    # A reader looks over its whole buffer for each part, so the parts must not be tiny.
    held = ""
    for text in _unpictured(given):
        if len(held := held + text) >= _LEAST_IN_A_PART:
            yield held
            held = ""
    yield held


def _unpictured(given: Given) -> Iterator[str]:
    board = given.puzzle.start
    height = board.height
    paragraphs = _paragraphs(_without_colors(given.parts), height + _MAX_OTHER_LINES)
    opening = list(islice(paragraphs, 2))
    title = None
    if len(opening) == 2 and _is_title(given, opening[0][0], opening[1][0]):
        title = opening[0][0]
        opening[0] = _emptied(title), True
        if title.strip() == printable(given.puzzle.name or "") or _is_picture(opening[1][0], board):
            title = None
    follows_picture, tail = False, ""
    for text, is_whole in chain(opening, paragraphs):
        is_legend = follows_picture and re.search(_LEGEND, " ".join(text.split()))
        follows_picture = is_whole and _is_picture(text, board)
        tail = (tail + text[-_TAIL:])[-_TAIL:]
        if is_whole and (follows_picture or is_legend):
            yield _emptied(text)
        else:
            yield _captions(text, board) if is_whole else text
    # Any line could pass for the title of another file, so the rest must be Slide's too.
    if title and not re.search(_VERDICT, tail):
        raise foreign(
            given.name, title.count("\n", 0, title.index(title.strip())) + 1, title.strip()
        )


def _is_picture(text: str, board: Board) -> bool:
    """Whether it is the start and the goal. A narrow terminal gets them in strips of columns."""
    caption, *rows = text.strip("\n").rstrip().split("\n")
    if not re.fullmatch(_PICTURE, caption):
        return False
    if rows and rows[0].startswith("Columns 0 to "):
        return len(rows) % (board.height + 1) == 0
    return _are_rows(rows, board, 1)


def _are_rows(rows: list[str], board: Board, across: int) -> bool:
    """Whether they could draw so many boards side by side, and none could be a move."""
    is_filled = all(len("".join(row.split())) >= across * board.width for row in rows)
    return len(rows) == board.height and is_filled and not re.search(_MOVE, "\n".join(rows))


def _is_title(given: Given, text: str, following: str) -> bool:
    line, board = text.strip(), given.puzzle.start
    if _is_picture(following, board):
        return not _is_picture(text, board)
    if "\n" in line or not re.match(rf"\s*(?:1\. .*{_LEG}|{_VERDICT})", following):
        return False
    return line == given.puzzle.name or not re.search(rf"{_LEG}|[:=]$|^#|^```", line)


def _emptied(text: str) -> str:
    return "\n" * text.count("\n")


def _without_colors(parts: Iterator[str]) -> Iterator[str]:
    held = ""
    for part in parts:
        text, held = held + part, ""
        if "\x1b" in text:
            text = re.sub(COLOR, "", text)
            if (cut := text.find("\x1b", max(0, len(text) - 44))) >= 0:
                text, held = text[:cut], text[cut:]
        yield text
    yield held


def _paragraphs(parts: Iterator[str], most_lines: int) -> Iterator[tuple[str, bool]]:
    """Each with the empty line after it. From one that is too long on, the text comes in parts."""
    held = ""
    for part in parts:
        *whole, held = re.split(r"(?<=\S)([ \t]*\n[ \t]*\n)", held + part)
        for text, gap in zip(whole[::2], whole[1::2], strict=True):
            yield text + gap, True
        lines = held.count("\n")
        if lines > most_lines or len(held) > _MAX_CHARACTERS * (lines + 1) // most_lines:
            yield from ((text, False) for text in chain([held], parts))
            return
    yield held, True


def _captions(text: str, board: Board) -> str:
    """Of boards side by side under their moves, only the moves, on the first line."""
    lines = text.strip("\n").rstrip().split("\n")
    above, rows = lines[: -board.height], lines[-board.height :]
    if not (above and re.match(_NUMBERED, above[0])):
        return text
    moves = re.split(r" {3,}", above[0].strip())
    if not (_are_rows(rows, board, len(moves)) and set("".join(rows)) & {EMPTY, *DOOR_MARKS}):
        return text
    for line in above[1:]:
        unfinished = [at for at, move in enumerate(moves) if not re.search(f"{_LEG}$", move)]
        phrases = re.split(r" {3,}", line.strip())
        if len(phrases) != len(unfinished):
            return text
        for at, phrase in zip(unfinished, phrases, strict=True):
            moves[at] += f" {phrase}"
    margin = text[: len(text) - len(text.lstrip("\n"))]
    return margin + "; ".join(moves) + _emptied(text[len(margin) :])
