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
    /// For a breadth-first search: cells to visit, each with the number of turns that it must wait.
    pub queue: Vec<(Cell, u8)>,
}

impl SearchTree {
    pub fn new(frame: Frame) -> Self {
        Self { marks: vec![TreeNode::default(); frame.padded_area()], generation: 0, queue: vec![] }
    }

    /// Forgets the last search, and queues the roots of a new one.
    #[inline]
    pub fn begin(&mut self, roots: &[Cell]) {
        self.generation += 1;
        self.queue.clear();
        for &root in roots {
            self.mark(root, root, 0);
            self.queue.push((root, 0));
        }
    }

    pub fn mark(&mut self, cell: Cell, parent: Cell, cost: u32) {
        self.marks[cell] = TreeNode { generation: self.generation, parent: parent as u32, cost };
    }

    pub fn cost(&self, cell: Cell) -> Option<u32> {
        let mark = self.marks[cell];
        (mark.generation == self.generation).then_some(mark.cost)
    }

    /// The cells from this one to its root.
    pub fn path_from(&self, end: Cell) -> Vec<Cell> {
        let back = |&cell: &Cell| Some(self.marks[cell].parent as Cell).filter(|&it| it != cell);
        std::iter::successors(Some(end), back).collect()
    }

    pub fn path_to(&self, end: Cell) -> Vec<Cell> {
        let mut path = self.path_from(end);
        path.reverse();
        path
    }
}
