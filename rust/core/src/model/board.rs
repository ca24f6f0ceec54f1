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
    /// Where the holes are, if they are tracked.
    holes: Vec<Cell>,
}

impl<'p> Board<'p> {
    pub fn new(puzzle: &'p Puzzle, pieces: &[Piece]) -> Self {
        let fluid = puzzle.fluid_kind();
        let (mut sorted, fluids): (Vec<Piece>, Vec<Piece>) =
            pieces.iter().partition(|piece| Some(piece.kind) != fluid);
        let solids = sorted.len();
        sorted.extend(fluids);
        let (grid, locked) = (Grid::new(puzzle, &sorted), puzzle.barred().to_vec());
        Self {
            puzzle,
            frame: puzzle.frame(),
            grid,
            solids,
            locked,
            log: Vec::new(),
            holes: Vec::new(),
        }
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

    /// Whether a solid covers a cell, even a locked one. It takes no branch.
    #[inline]
    pub fn has_solid(&self, cell: Cell) -> bool {
        self.grid.owner(cell).unwrap_or(usize::MAX) < self.solids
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
    #[inline]
    pub fn step(&mut self, from: Cell, direction: Direction) {
        let step = Step::new(from, direction);
        self.play(step);
        self.log.push(step);
    }

    #[inline]
    fn play(&mut self, step: Step) {
        let (from, to) = (step.from(), step.to(self.frame));
        let move_hole = |holes: &mut [Cell], old: Cell, new: Cell| {
            holes.iter_mut().for_each(|hole| *hole = if *hole == old { new } else { *hole });
        };
        if let Some(id) = self.grid.owner(from).filter(|&id| id >= self.solids) {
            debug_assert!(self.grid.can_step(id, step.direction()));
            self.grid.move_unit(id, from, to);
            return move_hole(&mut self.holes, to, from);
        }
        let id = self.grid.play(step);
        if self.tracks_holes() {
            let shape = &self.grid.kind(id).shape;
            for (old, new) in shape.entered(step).zip(shape.entered(step.reversed(self.frame))) {
                move_hole(&mut self.holes, old, new);
            }
        }
    }

    /// From now on, knows where the holes are. Each step then takes time for every hole.
    pub fn track_holes(&mut self) {
        self.holes = self.frame.cells().filter(|&cell| self.is_hole(cell)).collect();
    }

    pub fn tracks_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// None, unless they are tracked.
    pub fn tracked_holes(&self) -> &[Cell] {
        &self.holes
    }

    pub fn log(&self) -> &[Step] {
        &self.log
    }

    /// Takes steps back until the log has this length.
    pub fn undo_to(&mut self, length: usize) {
        for index in (length..self.log.len()).rev() {
            self.play(self.log[index].reversed(self.frame));
        }
        self.log.truncate(length);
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
}
