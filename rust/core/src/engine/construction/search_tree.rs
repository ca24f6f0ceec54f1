//! The tree of a search over cells. A generation counter makes clearing it free.

use crate::model::{Cell, Frame};

#[derive(Clone, Copy, Default)]
struct TreeNode {
    generation: u32,
    parent: u32,
    cost: u32,
}

pub struct SearchTree {
    marks: Vec<TreeNode>,
    generation: u32,
}

impl SearchTree {
    pub fn new(frame: Frame) -> Self {
        Self { marks: vec![TreeNode::default(); frame.padded_area()], generation: 0 }
    }

    pub fn begin(&mut self, origin: Cell) {
        self.generation += 1;
        self.mark(origin, origin, 0);
    }

    pub fn mark(&mut self, cell: Cell, parent: Cell, cost: u32) {
        self.marks[cell] = TreeNode { generation: self.generation, parent: parent as u32, cost };
    }

    pub fn cost(&self, cell: Cell) -> Option<u32> {
        let mark = self.marks[cell];
        (mark.generation == self.generation).then_some(mark.cost)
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
