//! The marks that a flood fill leaves on cells. Starting afresh costs nothing.

use crate::model::{Cell, Frame};

#[derive(Clone, Copy, Default)]
struct Mark {
    flood: u32,
    parent: u32,
    cost: u32,
}

pub struct Trail {
    marks: Vec<Mark>,
    flood: u32,
}

impl Trail {
    pub fn new(frame: Frame) -> Self {
        Self { marks: vec![Mark::default(); frame.padded_area()], flood: 0 }
    }

    pub fn begin(&mut self, origin: Cell) {
        self.flood += 1;
        self.mark(origin, origin, 0);
    }

    pub fn mark(&mut self, cell: Cell, parent: Cell, cost: u32) {
        self.marks[cell] = Mark { flood: self.flood, parent: parent as u32, cost };
    }

    pub fn cost(&self, cell: Cell) -> Option<u32> {
        let mark = self.marks[cell];
        (mark.flood == self.flood).then_some(mark.cost)
    }

    pub fn parent(&self, cell: Cell) -> Cell {
        self.marks[cell].parent as Cell
    }

    /// The cells from the origin to this one.
    pub fn path_to(&self, end: Cell) -> Vec<Cell> {
        let back = |&cell: &Cell| Some(self.parent(cell)).filter(|&parent| parent != cell);
        let mut path: Vec<Cell> = std::iter::successors(Some(end), back).collect();
        path.reverse();
        path
    }
}
