//! A position that changes step by step.

use std::ops::Range;

use crate::model::{Cell, Direction, Kind, Piece, Puzzle, Step};

const HOLE: u32 = u32::MAX;
const WALL: u32 = u32::MAX - 1;

#[derive(Clone)]
pub struct Grid<'p> {
    pub puzzle: &'p Puzzle,
    /// For each cell: `HOLE`, `WALL`, or an index into `pieces`.
    owners: Vec<u32>,
    pieces: Vec<Piece>,
}

impl<'p> Grid<'p> {
    pub fn new(puzzle: &'p Puzzle, pieces: &[Piece]) -> Self {
        let mut owners: Vec<u32> =
            puzzle.walls().iter().map(|&wall| if wall { WALL } else { HOLE }).collect();
        for (id, &piece) in pieces.iter().enumerate() {
            puzzle.cells_of(piece).for_each(|cell| owners[cell] = id as u32);
        }
        Self { puzzle, owners, pieces: pieces.to_vec() }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn kind(&self, id: usize) -> &'p Kind {
        self.puzzle.kind(self.pieces[id].kind)
    }

    pub fn is_hole(&self, cell: Cell) -> bool {
        self.owners[cell] == HOLE
    }

    /// Whether a cell is a hole, or the piece's own.
    pub fn is_free_for(&self, id: usize, cell: Cell) -> bool {
        self.is_hole(cell) || self.owner(cell) == Some(id)
    }

    /// The piece that covers a cell.
    pub fn owner(&self, cell: Cell) -> Option<usize> {
        let owner = self.owners[cell];
        (owner < WALL).then_some(owner as usize)
    }

    /// The kind of the piece whose place is this cell.
    pub fn kind_placed_at(&self, cell: Cell) -> Option<usize> {
        let piece = self.pieces[self.owner(cell)?];
        (piece.place == cell).then_some(piece.kind)
    }

    /// Whether a piece of this kind has this place.
    pub fn holds(&self, piece: Piece) -> bool {
        self.owner(piece.place).is_some_and(|id| self.pieces[id] == piece)
    }

    pub fn meets_goal(&self) -> bool {
        self.puzzle.is_goal(|piece| self.holds(piece))
    }

    /// Whether a piece may move onto a cell.
    #[inline]
    pub fn may_enter(&self, id: usize, cell: Cell) -> bool {
        self.is_hole(cell) && self.puzzle.may_cover(self.pieces[id].kind, cell)
    }

    #[inline]
    pub fn can_step(&self, id: usize, direction: Direction) -> bool {
        self.puzzle.may_step_into_holes(self.pieces[id], direction, |cell| self.is_hole(cell))
    }

    /// Makes a step that `can_step` allows.
    #[inline]
    pub fn step(&mut self, id: usize, direction: Direction) {
        let shape = &self.kind(id).shape;
        let from = self.pieces[id].place;
        let to = self.puzzle.frame().next(from, direction);
        shape.leading(from, direction).for_each(|cell| self.owners[cell] = id as u32);
        shape.leading(to, direction.opposite()).for_each(|cell| self.owners[cell] = HOLE);
        self.pieces[id].place = to;
    }

    /// Moves a unit from its place to a hole.
    #[inline]
    pub fn move_unit(&mut self, id: usize, from: Cell, to: Cell) {
        (self.owners[from], self.owners[to], self.pieces[id].place) = (HOLE, id as u32, to);
    }

    /// Makes many steps of a rectangle at once, a row of cells at a time. Returns false, and does
    /// nothing, for any other shape or unless it may enter every cell on the way.
    pub fn glide(&mut self, id: usize, direction: Direction, distance: usize) -> bool {
        let (frame, shape, from) =
            (self.puzzle.frame(), &self.kind(id).shape, self.pieces[id].place);
        let to = from.wrapping_add_signed(frame.offset(direction) * distance as isize);
        let ((row, col), [down, right]) =
            (frame.point(from), direction.vector().map(|it| it * distance as i32));
        if !shape.is_rectangle() || !shape.fits_frame(frame, (row + down, col + right)) {
            return false;
        }
        // Counted from the upper or left one of the two places, the piece and its path lie on rows
        // or columns 0 to `length + distance`.
        let (corner, sideways) = (from.min(to), direction.is_sideways());
        let length = if sideways { shape.width } else { shape.height };
        let rows = |first: usize, lines: usize| {
            let (top, left, height, width) = if sideways {
                (0, first, shape.height, lines)
            } else {
                (first, 0, lines, shape.width)
            };
            (top..top + height)
                .map(move |row| corner + row * frame.stride() + left)
                .map(move |start| start..start + width)
        };
        let kind = self.pieces[id].kind;
        let is_clear = |mut cells: Range<Cell>| {
            self.owners[cells.clone()].iter().fold(HOLE, |all, owner| all & owner) == HOLE
                && cells.all(|cell| self.puzzle.may_cover(kind, cell))
        };
        if !rows(if to > from { length } else { 0 }, distance).all(is_clear) {
            return false;
        }
        let (changed, moved) = (length.min(distance), id as u32);
        let (near, far) = if to > from { (HOLE, moved) } else { (moved, HOLE) };
        rows(0, changed).for_each(|cells| self.owners[cells].fill(near));
        rows(length + distance - changed, changed).for_each(|cells| self.owners[cells].fill(far));
        self.pieces[id].place = to;
        true
    }

    /// As `glide`, for any shape. It takes time for the piece's area, and for each cell on the way.
    pub fn sweep(&mut self, id: usize, direction: Direction, distance: usize) -> bool {
        let (shape, from) = (&self.kind(id).shape, self.pieces[id].place);
        let offset = self.puzzle.frame().offset(direction);
        // Where a path meets the piece again, the path of the edge beyond takes over.
        let is_clear = shape.leading(from, direction).all(|first| {
            (0..distance as isize)
                .map(|steps| first.wrapping_add_signed(offset * steps))
                .take_while(|&cell| self.owners[cell] != id as u32)
                .all(|cell| self.may_enter(id, cell))
        });
        if is_clear {
            let to = from.wrapping_add_signed(offset * distance as isize);
            shape.cells(from).for_each(|cell| self.owners[cell] = HOLE);
            shape.cells(to).for_each(|cell| self.owners[cell] = id as u32);
            self.pieces[id].place = to;
        }
        is_clear
    }

    /// Makes a legal step, and returns the piece that made it.
    #[inline]
    pub fn play(&mut self, step: Step) -> usize {
        let id = self.owners[step.from()] as usize;
        debug_assert!(self.pieces[id].place == step.from() && self.can_step(id, step.direction()));
        self.step(id, step.direction());
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::drawn;

    #[test]
    fn a_glide_is_as_many_steps() {
        let start = "aa.......b/aa.......b/....#....b/........../.ccc....../........../......d...";
        compare_with_steps(start, |grid, id, way, distance| grid.glide(id, way, distance));
    }

    #[test]
    fn a_sweep_is_as_many_steps() {
        let start = "a.a.a....b/aaaaa...../.......#.b/........../.c..c...../.c......../......d...";
        compare_with_steps(start, |grid, id, way, distance| grid.sweep(id, way, distance));
    }

    fn compare_with_steps(start: &str, slide: fn(&mut Grid, usize, Direction, usize) -> bool) {
        let puzzle = drawn(start, "");
        let (mut grid, mut random) =
            (Grid::new(&puzzle, puzzle.start()), fastrand::Rng::with_seed(1));
        let mut glides = 0;
        for _ in 0..5000 {
            let (id, direction, distance) =
                (random.usize(..4), Direction::ALL[random.usize(..4)], random.usize(1..12));
            let mut stepped = grid.clone();
            let legal = (0..distance).all(|_| {
                stepped.can_step(id, direction).then(|| stepped.step(id, direction)).is_some()
            });
            let expected = if legal { stepped } else { grid.clone() };
            assert_eq!(slide(&mut grid, id, direction, distance), legal);
            assert_eq!((&grid.owners, &grid.pieces), (&expected.owners, &expected.pieces));
            glides += usize::from(legal);
        }
        assert!(glides > 500);
    }
}
