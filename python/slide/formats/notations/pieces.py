"""A piece and its way: `1. D up 1`, `DU1`, `move 8 right`, `2x1 at (3, 0) down 1` and `D-1`."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from slide.formats.notations.between import ARROW_TO_THE_NEXT
from slide.formats.notations.names import SHARED, Names
from slide.formats.notations.notation import Given, Notation, Part
from slide.formats.notations.printout import without_pictures
from slide.formats.notations.scanner import Scanner
from slide.formats.notations.ways import CELLS, STEPS, VERB, WAY, WAY_OF, WORD
from slide.formats.notations.words import in_lines
from slide.model.moves import SolutionMove
from slide.model.pieces import Cell
from slide.model.puzzle import Puzzle
from slide.model.walk import walk
from slide.support.text import shortened

_GAP = r"""[ \t,;:|"'*`]{0,40}"""
_TOWARDS = r"(?i:(?:- |(?:moves?|slides?|goes|to|the) +){0,3})"
_NUMBER = r"\d{1,9}(?!\d)"
_LEG = rf"{_GAP}{_TOWARDS}(?:(?P<first>{_NUMBER})(?P<unit>{CELLS})? ?{_TOWARDS})?(?P<way>{WAY})"
_DISTANCE = (
    rf"(?P<gap>{_GAP}(?:by |[x\xd7*] ?)?|(?P<open> ?\())(?P<cells>{_NUMBER})"
    rf"(?P<unit>{CELLS})?(?(open)\))"
)
_NEXT_LEG = rf"(?P<gap>(?:,[ \t]*\n[ \t]*|,? {{0,2}})(?:(?:and|then) ){{0,2}})(?P<way>{WAY})"
_SIGNED = rf"{_GAP}(?P<sign>[-+\u2212\u2013])(?P<cells>{_NUMBER})"
_PLACE = (
    r"(?:(?:(?P<height>\d{1,3})x(?P<width>\d{1,3}) (?:piece )?)?at\s+\(?)?"
    r"(?P<row>\d{1,3}),\s*(?P<col>\d{1,3})[)\]]"
)
_UNSIGNED = rf"{_GAP}(?P<cells>{_NUMBER})"
_CELL = r"[(\[](\d{1,3}), ?(\d{1,3})[)\]]"
_TRIP = rf"{_GAP}(?:(?:from |at )?{_CELL} ?)?(?:to|{ARROW_TO_THE_NEXT}) ?{_CELL}"
_OWN_LEG = r"(up|down|left|right) (\d{1,3})"
_OWN = (
    rf"[;\s]{{0,300}}(\d{{1,9}})\. ((.{{1,500}}?) {_OWN_LEG}((?:,\s+{_OWN_LEG})*))(?=\n|; \d+\. )"
)
_MOVES_IN_A_PART = 2**12


class _Move(NamedTuple):
    """`piece` is an index, a place, or a name that no piece has. A leg's way may be a sign."""

    piece: int | Cell | str
    legs: list[tuple[str, int]]
    # The move may also give the piece's size, its place, and a target in place of legs.
    size: tuple[int, int] | None = None
    origin: Cell | None = None
    target: Cell | None = None


class _Pieces(Scanner[_Move]):
    example = "A right 1"

    def __init__(self, given: Given) -> None:
        self._names, self._board = given.names, given.puzzle.start
        odd = "".join({name[0] for name in given.names.pieces if not name[0].isalnum()})
        super().__init__(given, reserved=odd)
        self._places: list[Cell] = [piece[:2] for piece in self._board.pieces]
        self._standing = {place: index for index, place in enumerate(self._places)}
        self._leg, self._distance = re.compile(_LEG).match, re.compile(_DISTANCE).match
        self._next_leg, self._signed = re.compile(_NEXT_LEG).match, re.compile(_SIGNED).match
        self._verb, self._place = re.compile(VERB).match, re.compile(_PLACE).match
        self._trip, self._unsigned = re.compile(_TRIP).match, re.compile(_UNSIGNED).match
        self._own = re.compile(_OWN).match
        self._longest = max(given.names.lengths, default=1)

    def parse_own(self, at: int) -> tuple[_Move, int, int] | None:
        found = self._own(self.text, at)
        piece = self._names.pieces.get(found[3], SHARED) if found else SHARED
        if not found or piece == SHARED:
            return None
        self.number, legs = int(found[1]), [(found[4], int(found[5]))]
        if found[6]:
            legs += ((way, int(cells)) for way, cells in re.findall(_OWN_LEG, found[6]))
        return _Move(piece, legs), *found.span(2)

    def parse(self, at: int) -> tuple[_Move, int] | None:
        if named := self._named(at):
            return named
        text, at = self.text, self._after_verb(at)
        if named := self._named(at):
            return named
        if (place := self._place(text, at + (text[at : at + 1] == "("))) and (
            legs := self._legs(place.end(), is_number=False)
        ):
            size = (int(place["height"]), int(place["width"])) if place["height"] else None
            return _Move((int(place["row"]), int(place["col"])), legs[0], size), legs[1]
        unknown = rf"(\d{{1,9}}|\w{{1,{self._longest}}}?)(?= +{WORD}|[ ,]*[-+UDLR](?![^\W\d]))"
        if (name := re.compile(unknown).match(text, at)) and (legs := self._legs(name.end(), True)):
            return _Move(name[0], legs[0]), legs[1]
        return None

    def _after_verb(self, at: int) -> int:
        verb = self._verb(self.text, at)
        at = verb.end() if verb else at
        return at + (self.text[at : at + 1] in ("'", '"') and bool(verb and verb[0]))

    def _named(self, at: int) -> tuple[_Move, int] | None:
        for piece, end in self._names.opening(self.text, at):
            who = self.text[at:end] if piece == SHARED else piece
            if trip := self._trip(self.text, end):
                origin = (int(trip[1]), int(trip[2])) if trip[1] else None
                return _Move(who, [], None, origin, (int(trip[3]), int(trip[4]))), trip.end()
            is_number = self.text[end - 1].isdigit()
            if legs := self._legs(end, is_number):
                return _Move(who, legs[0]), legs[1]
            # A program that prints a car's signed distance leaves out the plus.
            if not is_number and self._is_car(piece) and (plus := self._unsigned(self.text, end)):
                return _Move(who, [("+", int(plus["cells"]))]), plus.end()
        return None

    def _is_car(self, piece: int) -> bool:
        return piece != SHARED and self._board._kind_of(self._board.pieces[piece]).is_locked

    def _legs(self, at: int, is_number: bool) -> tuple[list[tuple[str, int]], int] | None:
        """The slides of the piece whose name ends here, and their end."""
        text = self.text
        leg = self._leg(text, at)
        # In `1 8 right`, the first number counts the moves.
        if not leg or (leg["first"] and is_number and not leg["unit"]):
            signed = self._signed(text, at)
            return signed and ([(signed["sign"], int(signed["cells"]))], signed.end())
        if leg["first"]:
            return [(WAY_OF[leg["way"][0]], int(leg["first"]))], leg.end()
        legs, is_arrow = [], not leg["way"][0].isalpha()
        while True:
            distance = self._distance(text, leg.end())
            if distance and self._belongs_to_the_next(distance):
                distance = None
            legs.append((WAY_OF[leg["way"][0]], int(distance["cells"]) if distance else 1))
            end = (distance or leg).end()
            leg = self._next_leg(text, end)
            if not leg or not self._goes_on(leg, is_arrow):
                return legs, end

    def _belongs_to_the_next(self, distance: re.Match[str]) -> bool:
        """Whether the number rather counts the next move, or names its piece."""
        text, end, gap = self.text, distance.end(), distance["gap"]
        if distance["unit"] or distance["open"] or text[end : end + 1] == "\n":
            return False
        is_next = gap and int(distance["cells"]) - 1 == self.number
        if is_next and re.compile(r"[.):] *(?!\d+[.):] )[^\s,]").match(text, end):
            return True
        if self._names.find(distance["cells"]) is None:
            return False
        if (leg := self._leg(text, end)) and not leg["first"]:
            after = text[end : leg.start("way")]
            is_close = ("," not in after or "," in gap) and (gap or not after)
            return bool(is_close) and not self._opens_a_move(leg.start("way"))
        return "," in gap and bool(self._signed(text, end))

    def _goes_on(self, leg: re.Match[str], is_arrow: bool) -> bool:
        """Whether the same piece turns a corner here."""
        way, at = leg["way"], leg.start("way")
        if way[0].isalpha() == is_arrow:
            return False
        if way in ("→", "->") and leg["gap"] and self.text[leg.end() : leg.end() + 1] == " ":
            return False  # It leads on to the next move.
        if len(way) == 1 and not is_arrow:
            if self.text[at - 1].isalpha():
                return True
            if leg["gap"] and self.text[at + 1 : at + 2].isalpha():
                return False
        return not self._opens_a_move(at)

    def _opens_a_move(self, at: int) -> bool:
        ends = (end for _, end in self._names.opening(self.text, at))
        return any(
            ((leg := self._leg(self.text, end)) and not leg["first"])
            or self._signed(self.text, end)
            for end in ends
        )

    def complaint(self, at: int) -> tuple[str, int, int] | None:
        for _, end in self._names.opening(self.text, self._after_verb(at)):
            if word := re.compile(r"[ \t,]+([^\W\d_]+)").match(self.text, end):
                cause = f"'{shortened(word[1])}' is no direction; write up, down, left or right"
                return cause, *word.span(1)
        return None

    def play(self, move: _Move) -> None:
        piece = move.piece
        if isinstance(piece, str):
            return self.refuse(self._names.fault(piece, "piece"))
        index = piece if isinstance(piece, int) else self._standing.get(piece)
        row, col = self._places[piece] if isinstance(piece, int) else piece
        if move.size and index is not None:
            found = self._board.pieces[index]
            if move.size != (found.height, found.width):
                return self.refuse(f"the piece there is {found.height}x{found.width}")
        if move.origin not in (None, (row, col)):
            return self.refuse(f"the piece is at row {row}, column {col}")
        self._standing.pop((row, col), None)
        if move.target:
            self.slide(row, col, *move.target)
            row, col = move.target
        for way, cells in move.legs:
            step = STEPS.get(way) or self._along_its_axis(index, 1 if way == "+" else -1)
            if step is None:
                return self.refuse("the piece slides along both axes, so a sign gives no direction")
            to_row, to_col = row + step[0] * cells, col + step[1] * cells
            self.slide(row, col, to_row, to_col)
            if self.is_refused:
                return self.refuse("the piece would leave the board")
            row, col = to_row, to_col
        if index is not None:
            self._places[index], self._standing[row, col] = (row, col), index
        return None

    def _along_its_axis(self, index: int | None, sense: int) -> Cell | None:
        if index is None:
            return 0, sense
        kind = self._board._kind_of(self._board.pieces[index])
        if kind.is_locked:
            return (0, sense) if kind.horizontal else (sense, 0)
        # A car that was not read as locked still has a length.
        if kind.shape.height == kind.shape.width:
            return None
        return (0, sense) if kind.shape.width > kind.shape.height else (sense, 0)


def _read(given: Given) -> Iterator[Part]:
    return _Pieces(given._replace(parts=without_pictures(given))).parts()


def named_slides(puzzle: Puzzle, slides: bytes) -> Iterator[list[tuple[str | None, SolutionMove]]]:
    """Each slide with the name of its piece, some thousands at a time."""
    names = Names(puzzle).unique
    moves = walk(list(puzzle.start.pieces), slides)
    named = ((names[move.piece], slide) for move in moves for slide in move.slides)
    return iter(lambda: list(islice(named, _MOVES_IN_A_PART)), [])


def _write_compact(puzzle: Puzzle, slides: bytes) -> Iterator[bytes]:
    for part in named_slides(puzzle, slides):
        lines = (f"{name}{str(it.direction)[0].upper()}{it.distance}\n" for name, it in part)
        yield "".join(lines).encode()


def _write_signed(puzzle: Puzzle, slides: bytes) -> Iterator[bytes]:
    for part in named_slides(puzzle, slides):
        lines = (f"{name}{it.to_row - it.row + it.to_col - it.col:+}\n" for name, it in part)
        yield "".join(lines).encode()


def _objection_to_compact(puzzle: Puzzle) -> str | None:
    names = Names(puzzle)
    # With pieces A and AU, `AU1` would be two things.
    if any(re.fullmatch(r"(?i).+[udlr]\d*", it) and _has_stem(names, it) for it in names.pieces):
        return "one name is another and a direction"
    return names.objection()


def _has_stem(names: Names, name: str) -> bool:
    return names.find(name.rstrip("0123456789")[:-1]) is not None


def _objection_to_signed(puzzle: Puzzle) -> str | None:
    if not all(puzzle.start._kind_of(piece).is_locked for piece in puzzle.start.pieces):
        return "some pieces slide along both axes"
    return Names(puzzle).objection()


NOTATIONS = [
    Notation("words", _read, in_lines),
    Notation("compact", _read, _write_compact, _objection_to_compact),
    Notation("signed", _read, _write_signed, _objection_to_signed),
]
