//! Where a solid can lie against the locked cells, and how well.

use super::Mover;
use crate::model::{Board, Cell, Direction, Piece};
use crate::runtime::{Halt, Work};

/// More cells than this are no pocket.
const POCKET: usize = 24;

/// A piece of this kind that covers the cell and nothing locked.
pub fn fit(board: &Board, kind: usize, cell: Cell, work: &mut Work) -> Result<Option<Piece>, Halt> {
    fit_within(board, kind, cell, |cell| !board.is_locked(cell), work)
}

/// A piece of this kind that covers the cell, and only cells for which `is_open` holds.
pub fn fit_within(
    board: &Board,
    kind: usize,
    cell: Cell,
    is_open: impl Fn(Cell) -> bool,
    work: &mut Work,
) -> Result<Option<Piece>, Halt> {
    let (frame, shape) = (board.frame, &board.puzzle.kind(kind).shape);
    let ((row, col), points) = (frame.point(cell), shape.points());
    // The cell is in a corner of the unlocked ones, which only a corner of a rectangle can fill.
    let corners;
    let anchors = if shape.is_rectangle() {
        corners =
            [0, shape.width - 1, points.len() - shape.width, points.len() - 1].map(|at| points[at]);
        &corners
    } else {
        points
    };
    for (down, right) in anchors {
        let point = (row - down, col - right);
        let Some(place) = frame.cell(point).filter(|_| shape.fits_frame(frame, point)) else {
            continue;
        };
        let Some(free) = shape.cells(place).position(|cell| !is_open(cell)) else {
            return Ok(Some(Piece { kind, place }));
        };
        // Any other shape tries each of its cells, which is quadratic.
        if !shape.is_rectangle() {
            work.spend(free / 16)?;
        }
    }
    Ok(None)
}

/// How snugly a piece lies: the locked cells beside it, less the narrow gaps that it leaves.
pub fn snugness(board: &Board, piece: Piece) -> isize {
    let side = |direction| {
        let beside = board.puzzle.kind(piece.kind).shape.leading(piece.place, direction);
        let is_gap = move |cell| board.is_locked(board.frame.next(cell, direction));
        beside.map(move |cell| if board.is_locked(cell) { 1 } else { -isize::from(is_gap(cell)) })
    };
    Direction::ALL.into_iter().flat_map(side).sum()
}

impl Mover<'_> {
    /// Whether locking a piece would cut a few unlocked cells off from the others.
    pub fn would_seal_pocket(&mut self, board: &Board, piece: Piece) -> Result<bool, Halt> {
        let shape = &board.puzzle.kind(piece.kind).shape;
        let is_open = |cell: &Cell| !board.is_locked(*cell);
        let beside =
            Direction::ALL.into_iter().flat_map(|direction| shape.leading(piece.place, direction));
        self.work.spend(4 * shape.raggedness)?;
        self.tree.begin(&[]);
        shape.cells(piece.place).for_each(|cell| self.tree.mark(cell, cell, 0));
        let (mut pockets, mut open) = (0, 0);
        for (origin, number) in beside.filter(is_open).zip(1..) {
            if self.tree.cost(origin).is_some() {
                continue;
            }
            self.tree.mark(origin, origin, number);
            self.tree.queue.clear();
            self.tree.queue.push((origin, 0));
            let (mut done, mut joined) = (0, false);
            while let Some(&(cell, _)) =
                self.tree.queue.get(done).filter(|_| done < POCKET && !joined)
            {
                done += 1;
                for next in self.frame.neighbours(cell).into_iter().filter(is_open) {
                    match self.tree.cost(next) {
                        None => {
                            self.tree.mark(next, cell, number);
                            self.tree.queue.push((next, 0));
                        }
                        Some(other) => joined |= other != 0 && other != number,
                    }
                }
            }
            self.work.spend(done)?;
            if joined || done == POCKET { open += 1 } else { pockets += 1 }
        }
        Ok(pockets > 0 && pockets + open > 1)
    }
}
