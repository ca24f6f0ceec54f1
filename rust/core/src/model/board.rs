//! A board to build a solution on: it logs its steps, takes them back, and locks finished cells.

use crate::model::{Cell, Direction, Frame, Grid, Piece, Puzzle, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Hole,
    /// A piece of the puzzle's fluid kind.
    Fluid,
    /// Any other piece, by its index.
    Solid(usize),
    /// A wall, a door, or a cell that is finished.
    Locked,
}

impl Content {
    pub fn solid(self) -> Option<usize> {
        if let Self::Solid(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone)]
pub struct Board<'p> {
    pub puzzle: &'p Puzzle,
    pub frame: Frame,
    grid: Grid<'p>,
    /// The solid pieces come first among the grid's.
    solids: usize,
    locked: Vec<bool>,
    log: Vec<Step>,
}

impl<'p> Board<'p> {
    pub fn new(puzzle: &'p Puzzle, pieces: &[Piece]) -> Self {
        let fluid = puzzle.fluid_kind();
        let (mut sorted, fluids): (Vec<Piece>, Vec<Piece>) =
            pieces.iter().partition(|piece| Some(piece.kind) != fluid);
        let solids = sorted.len();
        sorted.extend(fluids);
        let (grid, locked) = (Grid::new(puzzle, &sorted), puzzle.barred().to_vec());
        Self { puzzle, frame: puzzle.frame(), grid, solids, locked, log: Vec::new() }
    }

    pub fn grid(&self) -> &Grid<'p> {
        &self.grid
    }

    pub fn solids(&self) -> &[Piece] {
        &self.grid.pieces()[..self.solids]
    }

    #[inline]
    pub fn content(&self, cell: Cell) -> Content {
        if self.locked[cell] { Content::Locked } else { self.beneath(cell) }
    }

    /// What a cell holds, even if it is locked. A wall counts as a hole.
    #[inline]
    pub fn beneath(&self, cell: Cell) -> Content {
        match self.grid.owner(cell) {
            None => Content::Hole,
            Some(id) if id < self.solids => Content::Solid(id),
            Some(_) => Content::Fluid,
        }
    }

    pub fn is_locked(&self, cell: Cell) -> bool {
        self.locked[cell]
    }

    pub fn is_hole(&self, cell: Cell) -> bool {
        self.content(cell) == Content::Hole
    }

    pub fn set_locked(&mut self, cell: Cell, locked: bool) {
        self.locked[cell] = locked;
    }

    /// Steps the piece whose place is `from`. The cells ahead of it must be holes.
    pub fn step(&mut self, from: Cell, direction: Direction) {
        let step = Step::new(from, direction);
        self.grid.play(step);
        self.log.push(step);
    }

    pub fn log(&self) -> &[Step] {
        &self.log
    }

    /// Takes steps back until the log has this length.
    pub fn undo_to(&mut self, length: usize) {
        for step in self.log.drain(length..).rev() {
            self.grid.play(step.reversed(self.frame));
        }
    }

    /// The steps from this board's start to the other's, once the two boards look the same.
    /// It takes this board's log.
    pub fn meet(&mut self, other: &Self) -> Vec<Step> {
        let mut steps = self.take_log();
        steps.extend(other.log.iter().rev().map(|step| step.reversed(self.frame)));
        steps
    }

    pub fn take_log(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.log)
    }

    pub fn into_log(self) -> Vec<Step> {
        self.log
    }
}
