"""Notations for tiles with one blank: directions alone, `LLUR2`, and the tiles that move."""

import re
import struct
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, chain, takewhile
from operator import sub
from typing import NamedTuple

from slide.formats.advice import Advice
from slide.formats.notations.between import ARROW_TO_THE_NEXT
from slide.formats.notations.names import SHARED, Names
from slide.formats.notations.notation import DIRECTIONS, Directions, Given, Notation, Part, foreign
from slide.formats.notations.pieces import named_slides
from slide.formats.notations.scanner import Scanner
from slide.formats.notations.ways import (
    ARROW,
    CELLS,
    LETTER,
    OPPOSITE,
    STEPS,
    VERB,
    WAY,
    WAY_OF,
    WORD,
)
from slide.formats.source import Source
from slide.model.board import Board
from slide.model.pieces import MAX_SIDE, Cell
from slide.model.puzzle import Puzzle

# So that a step off the board's side does not land on the next row.
_STRIDE = MAX_SIDE + 1
_MAX_RUN = 1024
_SUBJECTS = {"blank": "(?:blank|empty|space|hole|gap)(?: +(?:tile|space|cell))?", "tile": "tile"}
# Slides and places are numbers too. No tile can move first and third, or second and fourth.
_PLACES = (
    r"\A\s*\[\s*\[|\A.*\d[)\]] *(?:\S{1,3} *)?[(\[]\d"
    r"|(?m:\A\s*(?:.*\n){0,2}?[^\w\n]*(\d+)[^\w\n]+(\d+)[^\w\n]+"
    r"(?:\1[^\w\n]+\d+|\d+[^\w\n]+\2)[^\w\n]*$)"
)
# A table whose first column counts the moves.
_COUNTER = r'\d+[ \t,;|"]+(?=\w)'
_TWO_ROWS = r'1[ \t,;|"]+\w+[ \t,;|"]*\n[ |"]*2[ \t,;|"]+\w+[ \t,;|"]*(?:\n|$)'
_BYTES_IN_A_PART = 2**16


def _blank_of(board: Board) -> Cell | None:
    """The one empty cell, if all pieces are tiles."""
    if board.height * board.width != len(board.pieces) + len(board.walls) + 1:
        return None
    cells = {(row, col) for row in range(board.height) for col in range(board.width)}
    empty = cells.difference(board.walls, (piece[:2] for piece in board.pieces))
    return empty.pop() if all(it.height == it.width == 1 for it in board.pieces) else None


def _objection(puzzle: Puzzle) -> str | None:
    return None if _blank_of(puzzle.start) else "it is not made of 1x1 tiles and one blank"


class _Steps(NamedTuple):
    """A character for each step. In a run, each was written as a move of its own."""

    ways: str
    is_run: bool


class _Directions(Scanner[_Steps]):
    example = "left, L or L2"
    needs_sequence = True

    def __init__(self, given: Given, blank: Cell, whose: Directions, head: str) -> None:
        # Between letters or words, an arrow only leads on to the next move.
        is_spelled = re.search(rf"\b(?:{WORD}|{LETTER}+(?![^\W\d]))", re.sub("#.*", "", head))
        super().__init__(given, links=rf"{ARROW_TO_THE_NEXT}|-(?=\w)" if is_spelled else "")
        single = LETTER if is_spelled else ARROW
        # The last letter is left for `_move`, since a count or the rest of a word may follow it.
        run = rf"{single}{{1,{_MAX_RUN}}}(?={single}{{65}}|{single}{{1,64}}(?![^\W\d_]))"
        self._run = re.compile(run).match
        count = r"(?:(?: ?[x\xd7*^] ?| by | )?(\d{1,9})(?!\d|[.):] +\S)" + f"{CELLS}?)?"
        subject = f"(?i:(?:(?:move|slide) +)?(?:(?:the +|a +)?{_SUBJECTS[whose]} +)?(?:to the +)?)"
        # In `D up`, the letter is a tile.
        self._move = re.compile(f"{subject}(?!{LETTER} +{WORD})({WAY}){count}").match
        sense = 1 if whose == "blank" else -1
        strides = {way: sense * (row * _STRIDE + col) for way, (row, col) in STEPS.items()}
        self._strides = {char: strides[way] for char, way in WAY_OF.items()}
        cells = [blank, *(piece[:2] for piece in given.puzzle.start.pieces)]
        self._floor = {row * _STRIDE + col: bytes((row, col)) for row, col in cells}
        self._blank, self._whose = blank[0] * _STRIDE + blank[1], whose

    def parse(self, at: int) -> tuple[_Steps, int] | None:
        if run := self._run(self.text, at):
            return _Steps(run[0], True), run.end()
        if move := self._move(self.text, at):
            return _Steps(move[1][0] * min(int(move[2] or 1), MAX_SIDE), False), move.end()
        return None

    def is_run(self, move: _Steps) -> bool:
        return move.is_run

    def play(self, move: _Steps) -> None:
        if not move.ways:
            return self.refuse("nothing moves")
        cells = list(accumulate(map(self._strides.__getitem__, move.ways), initial=self._blank))
        places = list(takewhile(bool, map(self._floor.get, cells)))
        # Each tile goes to where the blank was.
        slides = places[1:] * 2
        slides[::2], slides[1::2] = places[1:], places[:-1]
        self.add(b"".join(filter(None, slides)))
        self._blank = cells[len(places) - 1]
        if len(places) < len(cells):
            way = WAY_OF[move.ways[len(places) - 1]]
            where = "row {}, column {}".format(*divmod(self._blank, _STRIDE))
            if self._whose == "blank":
                return self.refuse(f"the blank, at {where}, cannot go {way}")
            return self.refuse(f"no tile can go {way} into the blank at {where}")
        return None

    def complaint(self, at: int) -> tuple[str, int, int] | None:
        other = "tile" if self._whose == "blank" else "blank"
        said = re.compile(rf"(?i)(?:\w+ +){{0,2}}?({_SUBJECTS[other]}) +{WORD}").match(
            self.text, at
        )
        if said:
            return f"this is the {other}'s way, but the {self._whose}'s is wanted", *said.span(1)
        slip = re.compile(rf"{LETTER}{{4,}}([^\W\d_]){LETTER}*\b").match(self.text, at)
        return slip and (f"'{slip[1]}' is no direction; write U, D, L or R", *slip.span(1))


class _Tiles(Scanner[list[int | str]]):
    """A move is the index of a tile, or a word that names none; or several run together."""

    example = "the name of a tile"

    def __init__(self, given: Given, blank: Cell) -> None:
        super().__init__(given)
        self._names, self._blank = given.names, blank
        self._places: list[Cell] = [piece[:2] for piece in given.puzzle.start.pieces]
        self._word = re.compile(rf"{VERB}(\w{{1,{_MAX_RUN}}})(?:-(?=\w))?").match
        self._is_table = False

    def parse(self, at: int) -> tuple[list[int | str], int] | None:
        if not self.count:
            self._is_table = bool(re.compile(_TWO_ROWS).match(self.text, at))
        if self._is_table and (counter := re.compile(_COUNTER).match(self.text, at)):
            at = counter.end()
        if not (found := self._word(self.text, at)):
            return None
        word, names = found[1], self._names
        if (index := names.find(word)) is not None:
            return [word if index == SHARED else index], found.end()
        if names.lengths == [1] and found[0] == word and set(word) <= names.pieces.keys():
            indices = map(names.pieces.__getitem__, word)
            tiles = [it if at == SHARED else at for it, at in zip(word, indices, strict=True)]
            return tiles, found.end()
        return ([word], found.end()) if self.count and word.isdecimal() else None

    def is_run(self, move: list[int | str]) -> bool:
        return len(move) > 1

    def play(self, move: list[int | str]) -> None:
        for tile in move:
            if isinstance(tile, str):
                return self.refuse(self._names.fault(tile, "tile"))
            (row, col), (to_row, to_col) = self._places[tile], self._blank
            if abs(row - to_row) + abs(col - to_col) != 1:
                return self.refuse(f"it is not next to the blank at row {to_row}, column {to_col}")
            self.slide(row, col, to_row, to_col)
            self._places[tile], self._blank = self._blank, (row, col)
        return None


def _read_directions(whose: Directions, given: Given) -> Iterator[Part]:
    head = next(given.parts, "")
    if blank := _blank_of(given.puzzle.start):
        given = given._replace(parts=chain([head], given.parts))
        return _Directions(given, blank, whose, head).parts()
    opening = re.match(r"(\s*)(.{0,40})", head)
    if opening and re.fullmatch(rf"(?:(?:{WAY})[\d, ]*)+", opening[2]):
        cause = "directions alone need 1x1 tiles and one blank; name the piece, as in A right 1"
        raise Source(given.name, head).error(opening[1].count("\n") + 1, cause)
    raise foreign(given.name)


def _read_tiles(given: Given) -> Iterator[Part]:
    head = next(given.parts, "")
    if (blank := _blank_of(given.puzzle.start)) is None or re.match(_PLACES, head[:1000]):
        raise foreign(given.name)
    return _Tiles(given._replace(parts=chain([head], given.parts)), blank).parts()


def _write_directions(whose: Directions, _: Puzzle, slides: bytes) -> Iterator[bytes]:
    letters = {
        row * MAX_SIDE + col: (way if whose == "tile" else OPPOSITE[way])[0].upper()
        for way, (row, col) in STEPS.items()
    }
    for at in range(0, len(slides), _BYTES_IN_A_PART):
        part = slides[at : at + _BYTES_IN_A_PART]
        places = struct.unpack(f">{len(part) // 2}H", part)
        yield "".join(map(letters.__getitem__, map(sub, places[1::2], places[::2]))).encode()
    yield b"\n" * bool(slides)


def _write_tiles(puzzle: Puzzle, slides: bytes) -> Iterator[bytes]:
    for turn, part in enumerate(named_slides(puzzle, slides)):
        yield (" " * bool(turn) + " ".join(str(name) for name, _ in part)).encode()
    yield b"\n" * bool(slides)


def _directions(whose: Directions, other: Directions) -> Notation:
    owner = {"blank": "the blank's", "tile": "the tiles'"}
    fact = f"Took the directions as {owner[whose]} way."
    note = Advice(fact, f" Use {{}} for {owner[other]}.", "directions", other)
    read, write = partial(_read_directions, whose), partial(_write_directions, whose)
    return Notation(f"{whose}-directions", read, write, _objection, note, whose)


NOTATIONS = [
    _directions(*DIRECTIONS),
    _directions(*reversed(DIRECTIONS)),
    Notation(
        "tiles",
        _read_tiles,
        _write_tiles,
        lambda puzzle: _objection(puzzle) or Names(puzzle).objection(),
        "Took the list as the tiles that move, in turn.",
    ),
]
