//! Direct placement for a full goal and few holes.
//!
//! The first solid in the sweep order, on either board, is matched on the other and locked. The
//! fluid never is, since that would make notches in which a piece is frozen for lack of holes.
//! Instead the holes are kept together near the cursor, and no lock may cut one off.

use super::{Attempt, Mover, Pair, Status, SweepOrder, fetch};
use crate::model::{Cell, Content, Piece, Puzzle};
use crate::runtime::{Halt, Work};

pub const MOST_HOLES: usize = 12;
/// How many cells the search for a hole visits, unless things go badly.
const REACH: usize = 500;
const CLOSE_REACH: usize = 150;
/// The longest detour of a hole on its way from where the holes were gathered to a solid.
const SLACK: usize = 20;
/// The lines in a strip of the sweep order. With thinner ones the holes would travel further.
const STRIP: usize = 4;
/// A cell this much further in the sweep order is out in the open.
const LEAD: usize = 2 * STRIP;
/// How many failures in a row end the attempt.
const PATIENCE: usize = 40;
/// A hole that lags this far behind is brought up.
const MOST_LAG: usize = 8;
/// A search that visits fewer cells began in a pocket.
const SHUT_IN: usize = 100;

pub struct PlacementAttempt<'a> {
    pair: Pair<'a>,
    /// On each board, how many holes are free to come along.
    free_holes: [usize; 2],
    /// Where they were last gathered.
    gathered_at: Option<Cell>,
    is_set_up: bool,
    /// The fewest solids that have been left, and the failures since then.
    fewest: usize,
    failures: usize,
}

impl<'a> Attempt<'a> for PlacementAttempt<'a> {
    fn new(puzzle: &'a Puzzle, number: u64, seed: u64, work: Work<'a>) -> Self {
        let side = puzzle.frame().height.max(puzzle.frame().width);
        let order = SweepOrder::new(puzzle, STRIP, 4 * STRIP, number);
        let pair = Pair::new(puzzle, Mover::new(puzzle, seed, work), order, 20 * side);
        Self {
            pair,
            free_holes: [0; 2],
            gathered_at: None,
            is_set_up: false,
            fewest: usize::MAX,
            failures: 0,
        }
    }

    fn go_on(&mut self) -> Result<Status, Halt> {
        if self.is_set_up {
            return if self.pair.rest.solids == 0 {
                self.pair.finish()
            } else {
                self.try_next_solid()
            };
        }
        if self.pair.plan_partners()? {
            self.release_holes()?;
            self.is_set_up = true;
        }
        Ok(Status::Unfinished)
    }

    fn work(&self) -> &Work<'a> {
        &self.pair.mover.work
    }
}

impl PlacementAttempt<'_> {
    /// Frees the holes that are shut in, as far as random walks can.
    fn release_holes(&mut self) -> Result<(), Halt> {
        for side in 0..2 {
            for _ in 0..PATIENCE {
                let Pair { boards, mover, order, cursor, .. } = &mut self.pair;
                let is_hole = |&cell: &Cell| boards[side].is_hole(cell);
                let holes: Vec<Cell> = order.cells.iter().copied().filter(is_hole).collect();
                mover.work.spend(order.cells.len() / 8)?;
                let distances = holes.iter().map(|&it| mover.distance(it, order.cells[*cursor]));
                let furthest = distances.max().unwrap_or(0);
                mover.reach = mover.reach.max(REACH + 16 * furthest * furthest);
                let (_, free) = self.reachable_holes(side, holes.len())?;
                self.free_holes[side] = free.len();
                if free.len() == self.pair.rest.holes {
                    break;
                }
                let pair = &mut self.pair;
                for &hole in holes.iter().filter(|hole| !free.contains(hole)) {
                    pair.unlock_near(hole, 2);
                    pair.mover.random_walk(&mut pair.boards[side], hole, 2, 12)?;
                }
            }
        }
        Ok(())
    }

    /// A fluid cell ahead of the cursor, and up to `wanted` holes that can come to it.
    fn reachable_holes(&mut self, side: usize, wanted: usize) -> Result<(Cell, Vec<Cell>), Halt> {
        let Pair { boards, mover, order, cursor, .. } = &mut self.pair;
        let (board, last) = (&boards[side], order.cells.len().saturating_sub(4 * LEAD));
        let ahead = &order.cells[(*cursor + LEAD).min(last)..];
        let mut best = (ahead[0], Vec::new());
        let fluid = ahead.iter().filter(|&&cell| board.content(cell) == Content::Fluid);
        // One cell may be shut in itself.
        for &centre in fluid.step_by(2).take(4) {
            let mut holes = Vec::new();
            mover.find_holes(board, centre, |hole| {
                holes.push(hole);
                holes.len() >= wanted
            })?;
            if holes.len() > best.1.len() {
                best = (centre, holes);
            }
            if best.1.len() >= wanted || mover.tree.queue.len() > SHUT_IN {
                break;
            }
        }
        Ok(best)
    }

    fn try_next_solid(&mut self) -> Result<Status, Halt> {
        let pair = &mut self.pair;
        let (cell, (side, piece)) = loop {
            let cell = pair.order.cells[pair.cursor];
            let sides = if pair.mover.random.bool() { [0, 1] } else { [1, 0] };
            let solid = |side| Some((side, pair.solid_at(side, cell)?));
            match sides.into_iter().find_map(solid) {
                Some(first) => break (cell, first),
                None => pair.cursor += 1,
            }
        };
        if pair.rest.solids < self.fewest {
            (self.failures, self.fewest) = (0, pair.rest.solids);
        }
        pair.look_ahead(0)?;
        let marks = pair.marks();
        let from_holes = self
            .gathered_at
            .map_or(pair.puzzle.frame().area(), |centre| pair.mover.distance(cell, centre).pow(2));
        pair.mover.reach = (REACH + 8 * from_holes) << self.failures.min(3);
        pair.mover.close_reach = CLOSE_REACH << self.failures.min(6);
        pair.mover.noise = if self.failures > 0 { 8 } else { 0 };
        if !self.place(1 - side, piece)? {
            self.failures += 1;
            if self.failures > PATIENCE {
                return Ok(Status::Stuck);
            }
            self.perturb(side, piece, self.failures)?;
        }
        self.rewind_cursor(marks);
        Ok(Status::Unfinished)
    }

    /// Makes one board match a piece of the other, and locks it. On failure nothing has changed.
    fn place(&mut self, side: usize, piece: Piece) -> Result<bool, Halt> {
        let marks = self.pair.marks();
        let reach = self.pair.mover.reach;
        let distance = self.pair.nearest(side, piece)?[0].map_or(0, |(distance, _)| distance);
        self.pair.mover.reach = reach.saturating_add(8 * distance * distance);
        self.pair.mover.hole_source =
            self.gathered_at.map(|centre| (centre, SLACK + 2 * self.pair.mover.noise as usize));
        let mut placed = self.pair.bring(side, piece, 2)?;
        self.pair.mover.hole_source = None;
        if placed {
            // A hole that the lock would cut off can often be moved out first.
            placed = self.lock(piece)? || (self.gather(0)? && self.lock(piece)?);
            if !placed {
                self.pair.undo_to(marks);
            }
        }
        self.pair.mover.reach = reach;
        Ok(placed)
    }

    /// Locks a piece, unless that would cut a hole off.
    fn lock(&mut self, piece: Piece) -> Result<bool, Halt> {
        if !self.pair.boards.iter().all(|board| board.grid().holds(piece)) {
            return Ok(false);
        }
        let cursor = self.pair.cursor;
        self.pair.set_locked(piece.place, true);
        if self.pair.rest.solids == 0 || self.gather(MOST_LAG)? {
            return Ok(true);
        }
        self.pair.set_locked(piece.place, false);
        self.pair.cursor = cursor;
        Ok(false)
    }

    /// Checks that the free holes can get ahead of the cursor, and brings up those beyond `slack`.
    fn gather(&mut self, slack: usize) -> Result<bool, Halt> {
        for side in 0..2 {
            let (centre, holes) = self.reachable_holes(side, self.free_holes[side])?;
            if holes.len() < self.free_holes[side] {
                return Ok(false);
            }
            let (board, mover) = (&mut self.pair.boards[side], &mut self.pair.mover);
            for hole in holes {
                if mover.distance(hole, centre) > slack
                    && mover.find_holes(board, centre, |it| it == hole)?.is_some()
                {
                    let path = mover.tree.path_to(hole);
                    // It stops short of any other hole, in the fluid, where it can come on from.
                    let passed =
                        path[..path.len() - 1].iter().rposition(|&cell| board.is_hole(cell));
                    let stop = (passed.unwrap_or(1)..path.len())
                        .find(|&at| board.content(path[at]) == Content::Fluid);
                    fetch::pull(board, &path[stop.unwrap_or(path.len() - 1)..]);
                }
            }
        }
        self.gathered_at = Some(self.pair.order.cells[self.pair.cursor]);
        Ok(true)
    }

    /// After a failure, moves the piece away. If failures go on, unlocks its surroundings too.
    fn perturb(&mut self, side: usize, piece: Piece, failures: usize) -> Result<(), Halt> {
        let pair = &mut self.pair;
        if failures.is_multiple_of(3) {
            pair.unlock_near(piece.place, 2 + failures / 6);
            // It is placed now, or its surroundings would be locked again first.
            if self.place(1 - side, piece)? {
                return Ok(());
            }
        }
        let pair = &mut self.pair;
        let marks = pair.marks();
        let cells: Vec<Cell> = pair.puzzle.cells_of(piece).collect();
        if !pair.mover.vacate(&mut pair.boards[side], &cells)? || failures > 3 {
            pair.walk_near(piece.place, 2 + failures / 9, 4 + failures)?;
        }
        if !self.gather(MOST_LAG)? {
            if !failures.is_multiple_of(3) {
                self.pair.undo_to(marks);
                return Ok(());
            }
            self.release_holes()?;
            self.gather(MOST_LAG)?;
        }
        Ok(())
    }

    /// Takes the cursor back to any solid that has been moved behind it since the marks.
    fn rewind_cursor(&mut self, marks: [usize; 2]) {
        let Pair { boards, order, cursor, puzzle, .. } = &mut self.pair;
        for (board, mark) in boards.iter().zip(marks) {
            let places = board.log()[mark..].iter().map(|step| step.to(puzzle.frame()));
            let moved = places.filter_map(|place| board.content(place).solid());
            let cells = moved.flat_map(|id| puzzle.cells_of(board.solids()[id]));
            *cursor = cells.map(|cell| order.ranks[cell] as usize).fold(*cursor, usize::min);
        }
    }
}
