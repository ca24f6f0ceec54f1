//! One thread's depth-first search within a threshold. It can pause, and it does not recurse.

use super::iteration::Position;
use crate::heuristic::tiles::Estimator;
use crate::model::{Cell, Direction, Step};

/// A step of the blank, with a change of the estimator: the one that it makes while the step is
/// pending, and the one that takes it back once it is on the path.
#[derive(Clone, Copy, Default)]
struct Branch<C> {
    change: C,
    /// The length of the path before it.
    depth: u32,
    direction: u32,
}

#[derive(Clone)]
pub struct Descent<E: Estimator> {
    position: Position,
    estimator: E,
    threshold: u32,
    /// For each cell, a bit for each direction that stays on the board.
    exits: Vec<u8>,
    offsets: [isize; 4],
    path: Vec<Branch<E::Change>>,
    /// A stack of the steps still to be tried: the first `waiting` of these.
    pending: Vec<Branch<E::Change>>,
    waiting: usize,
    has_begun: bool,
}

impl<E: Estimator> Descent<E> {
    pub fn new(position: Position, estimator: E, threshold: u32) -> Self {
        let frame = position.frame;
        let mut exits = vec![0; frame.padded_area()];
        for cell in frame.cells() {
            for (direction, neighbour) in frame.neighbours(cell).into_iter().enumerate() {
                exits[neighbour] |= 1 << (direction ^ 1);
            }
        }
        let (offsets, path, pending) = (Direction::ALL.map(|it| frame.offset(it)), vec![], vec![]);
        Self {
            position,
            estimator,
            threshold,
            exits,
            offsets,
            path,
            pending,
            waiting: 0,
            has_begun: false,
        }
    }

    /// Its memory, with room for the path to double.
    pub fn bytes(&self) -> usize {
        self.exits.len() * (1 + size_of::<Cell>())
            + 3 * (size_of_val(&*self.path) + size_of_val(&*self.pending))
    }

    /// Goes on to the next position at this depth, or solution above it, and says if there is one.
    pub fn next_at(&mut self, depth: usize) -> bool {
        if std::mem::replace(&mut self.has_begun, true) && !self.advance(0) {
            return false;
        }
        while self.path.len() < depth && self.estimator.estimate() != 0 {
            self.expand();
            if !self.advance(0) {
                return false;
            }
        }
        true
    }

    /// Searches below the path's position at depth `top`, until it finds a solution or has expanded
    /// so many. Returns how many it expanded, and whether that subtree is done.
    pub fn explore(&mut self, top: usize, most: usize) -> (usize, bool) {
        for expanded in 0..most {
            if self.estimator.estimate() == 0 {
                return (expanded + 1, true);
            }
            self.expand();
            if !self.advance(top) {
                return (expanded + 1, true);
            }
        }
        (most, false)
    }

    /// Goes on from a solution, and says if the subtree at `top` has more to search.
    pub fn pass_over(&mut self, top: usize) -> bool {
        self.advance(top)
    }

    pub fn solution(&self) -> Option<Vec<Step>> {
        let mut blank = self.position.blank;
        let step = |branch: &Branch<E::Change>| {
            let back = Direction::ALL[branch.direction as usize].opposite();
            let step = Step::new(blank, back);
            blank = step.to(self.position.frame);
            step
        };
        let mut steps: Vec<_> =
            (self.estimator.estimate() == 0).then(|| self.path.iter().rev().map(step).collect())?;
        steps.reverse();
        Some(steps)
    }

    /// Stacks the steps from here that stay within the threshold, so that the last direction is tried first.
    #[inline(always)]
    fn expand(&mut self) {
        if self.pending.len() < self.waiting + 4 {
            self.pending.resize(2 * self.waiting + 4, Branch::default());
        }
        let (blank, depth) = (self.position.blank, self.path.len() as u32);
        let back = self.path.last().map_or(0, |last| 1 << (last.direction ^ 1));
        let mut exits = self.exits[blank] & !back;
        while exits != 0 {
            let direction = exits.trailing_zeros() % 4;
            exits &= exits - 1;
            let from = blank.wrapping_add_signed(self.offsets[direction as usize]);
            let way = Direction::ALL[direction as usize].opposite();
            let (estimate, change) = self.estimator.foresee(self.position.tiles[from], from, way);
            // Written whether it is kept or not, since a branch here could not be predicted.
            self.pending[self.waiting] = Branch { change, depth, direction };
            self.waiting += usize::from(depth + estimate < self.threshold);
        }
    }

    /// Backs up to the next pending step and makes it, unless that would leave the subtree at `top`.
    #[inline(always)]
    fn advance(&mut self, top: usize) -> bool {
        let next = self.pending.get(self.waiting.wrapping_sub(1));
        let Some(&branch) = next.filter(|it| it.depth as usize >= top) else { return false };
        self.waiting -= 1;
        while self.path.len() > branch.depth as usize
            && let Some(last) = self.path.pop()
        {
            self.walk(last.direction ^ 1, last.change);
        }
        let change = self.walk(branch.direction, branch.change);
        self.path.push(Branch { change, ..branch });
        true
    }

    #[inline(always)]
    fn walk(&mut self, direction: u32, change: E::Change) -> E::Change {
        let Position { tiles, blank, .. } = &mut self.position;
        let to = blank.wrapping_add_signed(self.offsets[direction as usize % 4]);
        tiles[*blank] = tiles[to];
        *blank = to;
        self.estimator.apply(change)
    }
}
