"""The boards in turn, with or without the start."""

from collections import Counter, deque
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from slide.formats.notations.grids import Grid, grids
from slide.formats.notations.notation import Given, Notation, Part, Written, foreign
from slide.formats.notations.ways import STEPS
from slide.formats.unwrap.lines import BLANKS
from slide.model.board import Board
from slide.model.moves import each_slide
from slide.model.pieces import Cell
from slide.model.plain import DOOR_MARKS, EMPTY, WALL, lettering
from slide.model.puzzle import Puzzle

_FLOOR = BLANKS | {"o", WALL}
_NOTE = "Took the moves from the boards, and did not check their captions."


class _Illegal(Exception):
    pass


class _Position:
    """The pieces as the latest board shows them, and the mark of each."""

    def __init__(self, board: Board, marks: list[str]) -> None:
        self.board, self.marks, self.pieces = board, marks, list(board.pieces)
        self._used = set(marks)
        self._owners = {cell: index for index, it in enumerate(self.pieces) for cell in it.cells}
        self._cells = [(row, col) for row in range(board.height) for col in range(board.width)]

    def follow(self, grid: Grid) -> bytes:
        """The slides that lead to the next board."""
        shown = {
            cell: mark
            for cell, mark in zip(self._cells, grid.marks, strict=True)
            if cell not in self.board.walls and not self._is_floor(cell, mark)
        }
        left, entered = self._owners.keys() - shown.keys(), shown.keys() - self._owners.keys()
        if len(left) != len(entered):
            raise _Illegal("it does not show the puzzle's pieces")
        movers = {self._owners[cell] for cell in left}
        if not movers:
            self._compare(shown)
            return b""
        index = movers.pop()
        piece = self.pieces[index]
        cells = set(piece.cells) - left | entered
        moved = piece._replace(row=min(cells)[0], col=min(cells)[1])
        if movers or set(moved.cells) != cells:
            raise _Illegal("it does not follow from the board before by one piece's move")
        for cell in piece.cells:
            del self._owners[cell]
        path = self._path(index, moved[:2])
        self._owners.update(dict.fromkeys(cells, index))
        self.pieces[index] = moved
        self._compare(shown)
        return bytes(number for here, there in pairwise(path) for number in (*here, *there))

    def _is_floor(self, cell: Cell, mark: str) -> bool:
        is_door = cell in self.board._by_name.door_cells and mark in DOOR_MARKS
        return mark not in self._used and (mark in _FLOOR or is_door)

    def _compare(self, shown: dict[Cell, str]) -> None:
        if all(self.marks[index] == shown[cell] for cell, index in self._owners.items()):
            return
        # A program may letter each board afresh, which changes only pieces that are distinct.
        marks = [shown[piece[:2]] for piece in self.pieces]
        is_kept = (
            new == old or not piece.distinct
            for piece, old, new in zip(self.pieces, self.marks, marks, strict=True)
        )
        is_whole = all(marks[index] == shown[cell] for cell, index in self._owners.items())
        if not (is_whole and all(is_kept) and len(set(marks)) == len(marks)):
            raise _Illegal("it does not follow from the board before by one piece's move")
        self.marks, self._used = marks, set(marks)

    def _path(self, index: int, end: Cell) -> list[Cell]:
        """The corners of a shortest way there. The replay says what blocks a straight one."""
        piece = self.pieces[index]
        kind, start, board = self.board._kind_of(piece), piece[:2], self.board
        shut = board._by_name.door_cells - kind.doors | board.walls
        steps = [it for it in STEPS.values() if (kind.vertical if it[0] else kind.horizontal)]

        def fits(place: Cell) -> bool:
            cells = ((place[0] + row, place[1] + col) for row, col in piece.shape.cells)
            return all(
                0 <= row < board.height and 0 <= col < board.width
                and (row, col) not in self._owners and (row, col) not in shut
                for row, col in cells
            )  # fmt: skip

        # For each place: its steps and its slides from the start, by the step that leads there.
        best: dict[tuple[Cell, Cell], tuple[int, list[Cell]]] = {(start, (0, 0)): (0, [start])}
        depths, queue = {start: 0}, deque(best)
        while queue and depths[queue[0][0]] < depths.get(end, len(self._cells)):
            here, heading = state = queue.popleft()
            slides, corners = best[state]
            for step in steps:
                there = here[0] + step[0], here[1] + step[1]
                if there not in depths and fits(there):
                    depths[there] = depths[here] + 1
                if depths.get(there) == depths[here] + 1:
                    turns = step != heading
                    way = slides + turns, [*(corners if turns else corners[:-1]), there]
                    if (there, step) not in best:
                        queue.append((there, step))
                    best[there, step] = min(way, best.get((there, step), way))
        if ways := [best[end, step] for step in steps if (end, step) in best]:
            return min(ways)[1]
        if start[0] != end[0] and start[1] != end[1]:
            place = "row {}, column {}"
            raise _Illegal(f"no free way leads from {place.format(*start)} to {place.format(*end)}")
        return [start, end]


def _own_marks(board: Board) -> list[str]:
    return lettering(board.pieces, lambda name: name.isalnum())


def _marks_in(grid: Grid, given: Given) -> list[str] | None:
    """The mark of each piece: as the first board has it if that is the start, or else its name."""
    board = given.puzzle.start
    shown = [{grid.marks[row * board.width + col] for row, col in it.cells} for it in board.pieces]
    marks = [min(found) for found in shown]
    names = [
        piece.name or mark for piece, mark in zip(board.pieces, _own_marks(board), strict=True)
    ]
    counts = Counter[str]()
    for piece, mark in zip(board.pieces, marks, strict=True):
        counts[mark] += len(piece.shape.cells)
    everywhere, all_names = Counter(grid.marks), set(names)
    is_start = (
        all(len(found) == 1 for found in shown)
        and EMPTY not in counts
        and all(everywhere[mark] == count for mark, count in counts.items())
        and all_names.isdisjoint(everywhere.keys() - counts.keys())
        and (board.doors or board.walls or _FLOOR.issuperset(everywhere.keys() - counts.keys()))
        and all(
            not piece.distinct or mark == piece.name or mark not in all_names
            for piece, mark in zip(board.pieces, marks, strict=True)
        )
    )
    if is_start:
        return marks
    return names if all_names <= everywhere.keys() else None


def _read(given: Given) -> Iterator[Part]:
    position, is_over = None, False
    for number, grid in enumerate(grids(given, given.names.pieces), 1):
        if position is None:
            if (marks := _marks_in(grid, given)) is None:
                raise foreign(given.name)
            position = _Position(given.puzzle.start, marks)
        if not is_over:
            written = partial(_written, number, grid.line)
            try:
                yield Part(position.follow(grid), None, written, _NOTE if grid.has_move else None)
            except _Illegal as illegal:
                is_over = True
                yield Part(b"", str(illegal), written)
    if position is None:
        raise foreign(given.name)


def _written(number: int, line: int, _: int) -> Written:
    return Written("board", number, line=line)


def _write(puzzle: Puzzle, slides: bytes) -> Iterator[bytes]:
    """A board for each straight slide, so that the length stays the same in every metric."""
    board, marks = puzzle.start, _own_marks(puzzle.start)
    size = max(map(len, marks), default=1)
    gap, empty = " " * (size > 1), EMPTY.rjust(size)
    rows = [[empty] * board.width for _ in range(board.height)]
    for row, col in board.walls:
        rows[row][col] = WALL.rjust(size)
    standing = {piece[:2]: index for index, piece in enumerate(board.pieces)}

    def paint(index: int, place: Cell, mark: str) -> None:
        for row, col in board.pieces[index].shape.cells:
            rows[place[0] + row][place[1] + col] = mark.rjust(size)

    def picture() -> bytes:
        return "".join(f"{gap.join(row)}\n" for row in rows).encode()

    for place, index in standing.items():
        paint(index, place, marks[index])
    yield picture()
    for slide in each_slide(slides):
        index = standing[slide[2:]] = standing.pop(slide[:2])
        paint(index, slide[:2], empty)
        paint(index, slide[2:], marks[index])
        yield b"\n" + picture()


NOTATIONS = [Notation("boards", _read, _write)]
