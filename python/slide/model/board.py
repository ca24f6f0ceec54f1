"""The board: validated once, and immutable from then on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, final

from slide import _core
from slide.errors import IllegalMove, InvalidPuzzle
from slide.model.engine import engine_puzzle
from slide.model.kinds import NO_DOORS, Kind
from slide.model.moves import SolutionMove, pack, unpack
from slide.model.notebook import Drawn
from slide.model.piece_rules import NO_RULES, Axis, PieceRules
from slide.model.pieces import (
    Cell,
    Piece,
    ProducerPiece,
    Shape,
    cell_set,
    side_length,
    whole_number,
)
from slide.model.plain import picture
from slide.model.producer import BoardProducer, Producer, produce
from slide.model.walk import after
from slide.support import budget
from slide.support.frozen import Frozen
from slide.support.text import counted, quoted


class MisplacedPieces(InvalidPuzzle):
    """Says which pieces are at fault, so that a file's reader can name their lines."""

    def __init__(self, message: str, indices: tuple[int, ...] = (), fault: str = "") -> None:
        super().__init__(message)
        self.indices = indices
        self.fault = fault


@final
class Board(Frozen, Drawn, BoardProducer):
    """Pieces and walls on a grid. Boards are equal when the same kinds stand at the same places.

    With `axis_locked`, wide pieces slide only sideways and tall ones only up and down.

    The other rules go by the pieces' names. `doors` gives the cells that a piece may enter, and
    that are wall to any piece without them. The pieces of one shape in one of `groups` are
    interchangeable only with each other; a distinct piece is in none. `locks` gives the one axis,
    "horizontal" or "vertical", along which a piece slides. Pieces that differ in doors or lock are
    not interchangeable.
    """

    height: int
    width: int
    pieces: tuple[Piece, ...]
    walls: frozenset[Cell]
    axis_locked: bool
    _by_name: PieceRules

    def __init__(
        self,
        height: int,
        width: int,
        pieces: Iterable[Piece | ProducerPiece | tuple[int, int, int, int]],
        *,
        walls: Iterable[Cell] = (),
        axis_locked: bool = False,
        doors: Mapping[str, Iterable[Cell]] | None = None,
        groups: Iterable[Iterable[str]] = (),
        locks: Mapping[str, Axis] | None = None,
    ) -> None:
        height = side_length(height, "the board's height")
        width = side_length(width, "the board's width")
        walls = cell_set(walls, "walls")
        is_plain = doors is None and locks is None and groups == ()
        self.__dict__.update(
            height=height,
            width=width,
            pieces=_lay_out(height, width, pieces, walls),
            walls=walls,
            axis_locked=bool(axis_locked),
            _by_name=NO_RULES if is_plain else PieceRules(doors, groups, locks),
        )
        if names := self._by_name.names:
            if absent := names.difference(piece.name for piece in self.pieces):
                cause = "has a door, a group or a lock, but no piece has that name"
                raise InvalidPuzzle(f"{quoted(min(absent))} {cause}")
            if labels := {piece.label for piece in self.pieces} & names:
                self.__dict__["_by_name"] = self._by_name.without_grouping(labels)
            _check_door_cells(self)
            _check_doorways(self)

    @property
    def doors(self) -> Mapping[str, frozenset[Cell]]:
        """For each name that has doors, their cells."""
        return self._by_name.doors

    @property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """The names in each group, sorted."""
        return self._by_name.groups

    @property
    def locks(self) -> Mapping[str, Axis]:
        """For each name that has a lock of its own, its axis."""
        return self._by_name.locks

    @staticmethod
    def of(producer: Producer) -> Board:
        """The board that a producer describes, validated as a file would be."""
        return producer if isinstance(producer, Board) else Board(*produce(producer))

    def get_board_height(self) -> int:
        return self.height

    def get_board_width(self) -> int:
        return self.width

    def get_pieces(self) -> list[ProducerPiece]:
        """The pieces as rectangles. `pieces` has names and other shapes too."""
        if not all(piece.shape.is_rectangle for piece in self.pieces):
            raise InvalidPuzzle("get_pieces() can describe only rectangles; use the board's pieces")
        return [ProducerPiece(p.row, p.col, p.shape.height, p.shape.width) for p in self.pieces]

    def legal_moves(self) -> list[SolutionMove]:
        """Every straight slide, of any distance, that a piece can make."""
        return sorted(unpack(_core.legal_slides(engine_puzzle(self))))

    def apply(self, move: Sequence[int] | Sequence[Sequence[int]]) -> Board:
        """The board after one slide, or after a list of them. Raises `IllegalMove`."""
        is_one = not isinstance(move, list | tuple) or (move and hasattr(move[0], "__index__"))
        slides, malformed = pack([move] if is_one else move)
        fault = engine_puzzle(self).replay([slides], budget.check).fault
        if fault is not None or malformed is not None:
            index, reason = fault or (len(slides) // 4, malformed)
            raise IllegalMove(reason if is_one else f"slide {index + 1}: {reason}")
        return self._with_pieces(after(self, slides), known_to_fit=True)

    def _kind_of(self, piece: Piece) -> Kind:
        """The rules that the piece would follow on this board. Nothing else works them out."""
        _, _, shape, name, distinct = piece
        free = not self.axis_locked
        horizontal = free or shape.width >= shape.height
        vertical = free or shape.height >= shape.width
        # Quicker than Kind(...), and this runs for every piece of every puzzle.
        fields = shape, name if distinct else None, horizontal, vertical, NO_DOORS, None
        kind = tuple.__new__(Kind, fields)
        return self._by_name.applied(kind, name) if name in self._by_name.names else kind

    def _with_pieces(self, pieces: Iterable[Piece], *, known_to_fit: bool = False) -> Board:
        """This board, under all of its rules, with other pieces."""
        if not known_to_fit:
            pieces = _lay_out(self.height, self.width, pieces, self.walls)
        board = object.__new__(Board)
        board.__dict__.update(
            height=self.height,
            width=self.width,
            pieces=tuple(pieces),
            walls=self.walls,
            axis_locked=self.axis_locked,
            _by_name=self._by_name,
        )
        if not known_to_fit:
            _check_doorways(board)
        return board

    def _with_rules(self, **rules: Any) -> Board:
        """This board, with these of the constructor's keywords changed."""
        return Board(self.height, self.width, self.pieces, **self._rules | rules)

    @property
    def _rules(self) -> dict[str, Any]:
        """The constructor's keywords. Pickles hold them, so a newer one is here only if in use."""
        return {"walls": self.walls, "axis_locked": self.axis_locked, **self._by_name.keywords()}

    def _has_rules_of(self, other: Board) -> bool:
        if self._by_name is not other._by_name:
            return self._rules == other._rules
        same_walls = self.walls is other.walls or self.walls == other.walls
        return same_walls and self.axis_locked == other.axis_locked

    @cached_property
    def _names_and_shapes(self) -> set[tuple[str | None, Shape]]:
        return {(piece.name, piece.shape) for piece in self.pieces}

    @property
    def _unowned_doors(self) -> frozenset[Cell]:
        """The door cells that no piece here may enter, as in a goal that leaves an owner out."""
        owned = {self._kind_of(piece).doors for piece in self.pieces}
        return self._by_name.door_cells.difference(*owned)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        kinds = map(self._kind_of, self.pieces)
        if self.groups:  # Pieces that share a label are a group too.
            kinds = map(Kind.with_group_as_label, kinds)
        placed = frozenset((p.row, p.col, it) for p, it in zip(self.pieces, kinds, strict=True))
        doors = self._by_name.door_cells
        return self.height, self.width, self.walls, self.axis_locked, doors, placed

    def __reduce__(self) -> tuple[Any, ...]:
        build = _restored if self._by_name.names else Board
        return partial(build, **self._rules), (self.height, self.width, self.pieces)

    def __str__(self) -> str:
        return picture(self.height, self.width, self.pieces, self.walls, self.doors)

    def __repr__(self) -> str:
        return f"<Board {self.height}x{self.width} with {counted(len(self.pieces), 'piece')}>"


def _restored(
    height: int, width: int, pieces: Any, *, walls: Any, axis_locked: bool, **by_name: Any
) -> Board:
    """Unpickles a board whose rules may name pieces that it lacks, as those of a goal do."""
    board = Board(height, width, pieces, walls=walls, axis_locked=axis_locked)
    board.__dict__["_by_name"] = PieceRules(**by_name)
    return board


def _check_door_cells(board: Board) -> None:
    for cell in sorted(board._by_name.door_cells):
        if not (0 <= cell[0] < board.height and 0 <= cell[1] < board.width):
            raise InvalidPuzzle(f"the door at {cell} is off the {board.height}x{board.width} board")
        if cell in board.walls:
            raise InvalidPuzzle(f"the door at {cell} is a wall too; a door is drawn as floor")


def _check_doorways(board: Board) -> None:
    doors = board._by_name.door_cells
    for index, piece in enumerate(board.pieces if doors else ()):
        if shut := doors.intersection(piece.cells) - board._kind_of(piece).doors:
            raise _misplaced(piece, index, f"covers the door at {min(shut)}, which is not its own")


def _lay_out(height: int, width: int, items: Any, walls: frozenset[Cell]) -> tuple[Piece, ...]:
    """Check each piece as it comes, so that even an endless supply ends, in an overlap."""
    filled = [0] * height
    for row, col in walls:
        if not (0 <= row < height and 0 <= col < width):
            raise InvalidPuzzle(f"the wall at ({row}, {col}) is off the {height}x{width} board")
        filled[row] |= 1 << col
    try:
        items = iter(items)
    except TypeError:
        raise InvalidPuzzle(f"expected a list of pieces, not {quoted(items)}") from None

    pieces: list[Piece] = []
    for item in items:
        try:
            piece = _as_piece(item)
        except InvalidPuzzle as error:
            index = len(pieces)
            raise MisplacedPieces(
                f"piece {index}: {error}", (index,), f"is impossible: {error}"
            ) from None
        top, col, shape, _, _ = piece
        left = col + shape._left
        if not (0 <= top <= height - shape.height and 0 <= left <= width - shape.width):
            whole_number(max(abs(top), abs(col)), f"the place of piece {len(pieces)}")
            raise _misplaced(piece, len(pieces), f"leaves the {height}x{width} board")
        rows, index = shape._rows, 0
        for mask in shape._masks:  # Quicker than zip, for 65,535 tiles.
            row, mask, index = top + rows[index], mask << left, index + 1
            if filled[row] & mask:
                raise _collision(pieces, piece, (row, (filled[row] & mask).bit_length() - 1))
            filled[row] |= mask
        pieces.append(piece)
    return tuple(pieces)


def _as_piece(item: Any) -> Piece:
    if isinstance(item, Piece):
        row, col, shape, name, distinct = item
        if not isinstance(shape, Shape):
            raise InvalidPuzzle(f"its shape must be a Shape, not {quoted(shape)}")
        if name is not None and not (isinstance(name, str) and name):
            raise InvalidPuzzle(f"its name must be a string, not {quoted(name)}")
        if distinct and name is None:
            raise InvalidPuzzle("a distinct piece needs a name")
        if type(row) is int and type(col) is int:
            return item
    else:
        row, col, height, width = _rectangle_fields(item)
        shape, name, distinct = Shape.rectangle(height, width), None, False
    if type(row) is not int or type(col) is not int:
        row, col = whole_number(row, "its row"), whole_number(col, "its column")
    return Piece(row, col, shape, name, distinct)


def _rectangle_fields(item: Any) -> Any:
    # Attributes come first, since a user's named tuple may hold them in another order.
    if type(item) not in (ProducerPiece, tuple, list):
        try:
            return item.row, item.col, item.height, item.width
        except AttributeError:
            pass
    elif len(item) == 4:
        return item
    raise InvalidPuzzle(f"expected row, col, height and width, not {quoted(item)}")


def _described(piece: Piece) -> str:
    return f"the {piece.height}x{piece.width} piece at ({piece.row}, {piece.col})"


def _misplaced(piece: Piece, index: int, fault: str) -> MisplacedPieces:
    return MisplacedPieces(f"{_described(piece)} {fault}", (index,), fault)


def _collision(earlier: list[Piece], piece: Piece, cell: Cell) -> MisplacedPieces:
    for index, other in enumerate(earlier):
        if (cell[0] - other.row, cell[1] - other.col) in other.shape.cells:
            fault = f"overlap at {cell}"
            message = f"{_described(other)} and {_described(piece)} {fault}"
            return MisplacedPieces(message, (index, len(earlier)), fault)
    return _misplaced(piece, len(earlier), f"covers the wall at {cell}")
