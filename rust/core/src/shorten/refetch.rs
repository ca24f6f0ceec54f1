//! Redoes the fluid, one stretch of the solution at a time.
//!
//! Only the solids' steps are kept, less the round trips that merely let fluid by. Each fetches the
//! nearest holes, and at the stretch's end the holes go where they used to be. Where that is
//! longer, or strands a hole in a pocket, the stretch stays as it was.

use super::Steps;
use crate::algorithms::Excursions;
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
        stamp: work.spent() as u32 % 4,
        queue: vec![(0, 0, 0); seen.len()],
        seen,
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
            excursions.drain(|_, step| solid_steps.push(step));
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
    Ok(refetcher.board.take_log())
}

struct Refetcher<'p> {
    board: Board<'p>,
    seen: Vec<u32>,
    stamp: u32,
    /// A cell, the index of the cell that it was reached from, and its distance.
    queue: Vec<(u32, u32, u32)>,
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
                    let is_spare = |other, is_open, is_hole| {
                        is_open & is_hole && front.binary_search(&other).is_err()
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
        let is_misplaced =
            |cell, is_open: bool, is_hole: bool| is_open & !is_hole & target.is_hole(cell);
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
        is_sought: impl Fn(Cell, bool, bool) -> bool,
    ) -> Option<()> {
        self.stamp += 1;
        self.seen[from] = self.stamp;
        // Ties fall differently each time, which gives later rounds new chances.
        let turn = self.stamp as usize & 3;
        let Self { board, seen, stamp, queue, .. } = self;
        let offsets = [0, 1, 2, 3].map(|way| board.frame.offset(Direction::ALL[way ^ turn]));
        let (mut index, mut queued) = (0, 1);
        queue[0] = (from as u32, 0, 0);
        while index < queued && (queue[index].2 as usize) < reach {
            let (cell, _, distance) = queue[index];
            self.search_left = self.search_left.checked_sub(1)?;
            let detour_left = self.detour_left.checked_sub(distance as usize + 1)?;
            // What a neighbour holds is unpredictable, so this counts instead of branching.
            for offset in offsets {
                let next = (cell as Cell).wrapping_add_signed(offset);
                let is_new = std::mem::replace(&mut seen[next], *stamp) != *stamp;
                let is_open = is_new & !board.is_locked(next) & !board.has_solid(next);
                if is_sought(next, is_open, board.grid().is_hole(next)) {
                    self.detour_left = detour_left;
                    self.route.clear();
                    self.route.push(next);
                    for _ in 0..=distance {
                        self.route.push(queue[index].0 as Cell);
                        index = queue[index].1 as usize;
                    }
                    return Some(());
                }
                queue[queued] = (next as u32, index as u32, distance + 1);
                queued += usize::from(is_open);
            }
            index += 1;
        }
        None
    }
}
