//! Redoes the fluid, one stretch of the solution at a time.
//!
//! Only the solids' steps are kept, less the round trips that merely let fluid by. Each fetches the
//! nearest holes, and at the stretch's end the holes go where they used to be. Where that is
//! longer, or strands a hole in a pocket, the stretch stays as it was.

use super::{Excursions, Steps};
use crate::engine::fluid::shift;
use crate::model::{Board, Cell, Content, Direction, Grid, Step};
use crate::runtime::Work;

/// How many cells may be searched for each step of a stretch.
const SEARCH_PER_STEP: usize = 24;

/// Redoes stretches of this many steps, until the work spent reaches `limit`.
pub fn refetch(start: &Grid, steps: &[Step], size: usize, work: &mut Work, limit: u64) -> Steps {
    let board = Board::new(start.puzzle, start.pieces());
    let solids = board.solids().len();
    let mut ahead = board.grid().clone();
    let mut excursions = Excursions::new(start.puzzle.frame(), solids);
    let seen = vec![0; start.puzzle.frame().padded_area()];
    let mut refetcher = Refetcher {
        board,
        seen,
        stamp: work.spent() as u32 % 4,
        queue: vec![],
        route: vec![],
        vacated: vec![],
        search_left: 0,
        detour_left: 0,
    };
    work.spend(start.puzzle.frame().area())?;
    let mut solid_steps = Vec::new();
    for old in steps.chunks(size) {
        let mark = refetcher.board.log().len();
        if work.spent() < limit {
            refetcher.vacated.clear();
            for &step in old {
                let id = ahead.play(step);
                refetcher.vacated.extend(ahead.kind(id).shape.entered(step));
                if id < solids {
                    excursions.push(id, &ahead.kind(id).shape, step);
                }
            }
            let swept = refetcher.vacated.len();
            solid_steps.clear();
            excursions.drain_into(&mut solid_steps);
            let search = SEARCH_PER_STEP * old.len();
            (refetcher.search_left, refetcher.detour_left) =
                (search, old.len() - solid_steps.len());
            let done =
                refetcher.follow(&solid_steps).and_then(|()| refetcher.restore_holes(&ahead));
            work.spend(4 * old.len() + 2 * swept + 2 * (search - refetcher.search_left))?;
            if done.is_some() {
                continue;
            }
        }
        refetcher.board.undo_to(mark);
        old.iter().for_each(|step| refetcher.board.step(step.from(), step.direction()));
    }
    Ok(refetcher.board.into_log())
}

struct Refetcher<'p> {
    board: Board<'p>,
    seen: Vec<u32>,
    stamp: u32,
    /// A cell, the index of the cell that it was reached from, and its distance.
    queue: Vec<(Cell, u32, u32)>,
    route: Vec<Cell>,
    /// The cells where a hole may be left over.
    vacated: Vec<Cell>,
    search_left: usize,
    /// How many more fluid steps the stretch may take before it is longer than it was.
    detour_left: usize,
}

impl Refetcher<'_> {
    fn follow(&mut self, solid_steps: &[Step]) -> Option<()> {
        let mut front = Vec::new();
        for &step in solid_steps {
            let grid = self.board.grid();
            let shape = &grid.kind(grid.owner(step.from())?).shape;
            front.clear();
            front.extend(shape.entered(step));
            for &cell in &front {
                if self.board.content(cell) == Content::Fluid {
                    let is_spare = |other, content| {
                        content == Content::Hole && front.binary_search(&other).is_err()
                    };
                    self.find(cell, usize::MAX, is_spare)?;
                    shift(&mut self.board, &self.route);
                }
            }
            self.board.step(step.from(), step.direction());
            let back = step.reversed(self.board.frame);
            self.vacated.extend(shape.entered(back));
        }
        Some(())
    }

    /// Makes the holes those of `target`, nearest pairs first.
    fn restore_holes(&mut self, target: &Grid) -> Option<()> {
        let is_misplaced = |cell, content| content == Content::Fluid && target.is_hole(cell);
        let mut misplaced = std::mem::take(&mut self.vacated);
        let mut reach = 1;
        while !misplaced.is_empty() {
            let mut farther = Vec::new();
            for cell in misplaced {
                if !self.board.is_hole(cell) || target.is_hole(cell) {
                    continue;
                }
                if self.find(cell, reach, is_misplaced).is_some() {
                    self.route.reverse();
                    shift(&mut self.board, &self.route);
                } else if reach < self.detour_left && self.search_left > 0 {
                    farther.push(cell);
                } else {
                    return None;
                }
            }
            (misplaced, reach) = (farther, 2 * reach);
        }
        Some(())
    }

    /// Sets `route` from the nearest sought cell back to `from`, within the stretch's limits.
    fn find(
        &mut self,
        from: Cell,
        reach: usize,
        is_sought: impl Fn(Cell, Content) -> bool,
    ) -> Option<()> {
        self.stamp += 1;
        self.seen[from] = self.stamp;
        self.queue.clear();
        self.queue.push((from, 0, 0));
        // Ties fall differently each time, which gives later rounds new chances.
        let turn = self.stamp as usize & 3;
        for mut index in 0.. {
            let &(cell, _, distance) =
                self.queue.get(index).filter(|it| (it.2 as usize) < reach)?;
            self.search_left = self.search_left.checked_sub(1)?;
            let detour_left = self.detour_left.checked_sub(distance as usize + 1)?;
            for way in 0..4 {
                let next = self.board.frame.next(cell, Direction::ALL[way ^ turn]);
                if std::mem::replace(&mut self.seen[next], self.stamp) == self.stamp {
                    continue;
                }
                let content @ (Content::Hole | Content::Fluid) = self.board.content(next) else {
                    continue;
                };
                if is_sought(next, content) {
                    self.detour_left = detour_left;
                    self.route.clear();
                    self.route.push(next);
                    for _ in 0..=distance {
                        self.route.push(self.queue[index].0);
                        index = self.queue[index].1 as usize;
                    }
                    return Some(());
                }
                self.queue.push((next, index as u32, distance + 1));
            }
        }
        None
    }
}
