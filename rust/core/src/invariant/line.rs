//! Pieces on a path of cells, along which they slide and cannot pass each other.

use std::iter::successors;

use crate::model::{Cell, Direction, Grid, Piece, Puzzle, Step};
use crate::runtime::{Halt, Work};

/// The pieces on a path, in order. A piece's *lead* is the number of holes before it.
pub struct Line {
    pub pieces: Vec<Piece>,
    /// Pieces of one kind can stand for each other only if these agree too.
    marks: Vec<i32>,
    offsets: Vec<isize>,
    /// For each piece, the cells that the pieces before it cover.
    covered: Vec<isize>,
    holes: isize,
}

impl Line {
    /// Takes the pieces that have a mark. Each of them must cover one run of the path.
    pub fn new(grid: &Grid, path: &[Cell], mark: impl Fn(Piece) -> Option<i32>) -> Self {
        let (mut pieces, mut marks, mut offsets, mut covered) = (vec![], vec![], vec![], vec![]);
        let (mut offset, mut total) = (0, 0);
        for run in path.chunk_by(|&a, &b| grid.owner(a) == grid.owner(b)) {
            if let Some(piece) = grid.owner(run[0]).map(|id| grid.pieces()[id])
                && let Some(mark) = mark(piece)
            {
                pieces.push(piece);
                marks.push(mark);
                offsets.push(offset);
                covered.push(total);
                total += run.len() as isize;
            }
            offset += run.len() as isize;
        }
        Self { pieces, marks, offsets, covered, holes: offset - total }
    }

    fn lead(&self, index: usize) -> isize {
        self.offsets[index] - self.covered[index]
    }

    /// For each piece of the goal, the one that becomes it; or a piece that none can become.
    ///
    /// Leads never fall along a line. Each piece of the goal takes the first candidate not yet
    /// ruled out. A later one has a smaller lead, so a lead that is too large rules its owner out.
    pub fn choose_for(
        &self,
        goal: &Self,
        work: &mut Work,
    ) -> Result<Result<Vec<usize>, Piece>, Halt> {
        let lead_as = |wanted: usize, index: usize| goal.offsets[wanted] - self.covered[index];
        let mut chosen = vec![0; goal.pieces.len()];
        let mut wanted = 0;
        while wanted < chosen.len() {
            work.spend(1)?;
            let before = wanted.checked_sub(1);
            let index = chosen[wanted].max(before.map_or(0, |before| chosen[before] + 1));
            chosen[wanted] = index;
            if index == self.pieces.len() || lead_as(wanted, index) < 0 {
                return Ok(Err(goal.pieces[wanted]));
            }
            if self.pieces[index].kind != goal.pieces[wanted].kind
                || self.marks[index] != goal.marks[wanted]
                || lead_as(wanted, index) > self.holes
            {
                chosen[wanted] += 1;
            } else if before.is_some_and(|b| lead_as(b, chosen[b]) > lead_as(wanted, index)) {
                wanted -= 1;
                chosen[wanted] += 1;
            } else {
                wanted += 1;
            }
        }
        Ok(Ok(chosen))
    }

    /// A lead for each piece. Those that the goal leaves out give way as little as they must.
    pub fn leads_for(&self, goal: &Self, chosen: &[usize]) -> Vec<isize> {
        let mut leads: Vec<_> = (0..self.pieces.len()).map(|index| self.lead(index)).collect();
        for (wanted, &index) in chosen.iter().enumerate() {
            let lead = goal.offsets[wanted] - self.covered[index];
            leads[..=index].iter_mut().for_each(|other| *other = lead.min(*other));
            leads[index..].iter_mut().for_each(|other| *other = lead.max(*other));
        }
        leads
    }

    /// Slides each piece once along a straight path, after those that are in its way.
    pub fn slide_to(
        &self,
        leads: &[isize],
        puzzle: &Puzzle,
        onward: Direction,
        steps: &mut Vec<Step>,
    ) {
        let mut slide = |index: usize, direction, distance: isize| {
            let next = |&place: &usize| Some(puzzle.frame().next(place, direction));
            let places = successors(Some(self.pieces[index].place), next);
            steps.extend(places.take(distance.max(0) as usize).map(|p| Step::new(p, direction)));
        };
        (0..leads.len()).for_each(|i| slide(i, onward.opposite(), self.lead(i) - leads[i]));
        (0..leads.len()).rev().for_each(|i| slide(i, onward, leads[i] - self.lead(i)));
    }
}
