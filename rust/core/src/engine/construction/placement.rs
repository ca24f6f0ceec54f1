//! Direct placement for a full goal and few holes.
//!
//! The first solid in the sweep order, on either board, is matched on the other and locked. The
//! fluid never is, since that would make notches in which a piece is frozen for lack of holes.
//! Instead the holes are kept together near the cursor, and no lock may cut one off.

use super::{Attempt, Mover, Pair, Status, SweepOrder, fetch, few_holes::Sought};
use crate::engine::fluid;
use crate::model::{Board, Cell, Content, Direction, Frame, Piece, Puzzle};
use crate::runtime::{Halt, Work};

pub const MOST_HOLES: usize = 12;
/// Bounds the search for a route, unless things go badly.
const REACH: usize = 300;
/// With this persistence, a search for a hole covers any board.
const UTMOST: u32 = 11;
/// The work of making the boards and the order.
const SET_UP_PER_CELL: usize = 12;
/// The lines in a strip of the sweep order. With thinner ones the holes would travel further.
const STRIP: usize = 4;
/// How many cells of the sweep order each line of a strip lags behind the one before.
const SLANT: usize = 5;
/// The open board begins this much further in the sweep order, and then this many lines ahead.
const LEAD: usize = 2 * STRIP;
const LINES_AHEAD: i32 = 2;
/// How many failures in a row end the attempt.
const PATIENCE: usize = 40;
/// A hole that lags this far behind is brought up.
const MOST_LAG: usize = 14;
/// With more cells than this for each solid, holes are not brought up: they can always come later.
const SPARSE: usize = 50;

pub struct PlacementAttempt<'a> {
    pair: Pair<'a>,
    /// On each board, how many holes are free to come along.
    free_holes: [usize; 2],
    is_sparse: bool,
    is_set_up: bool,
    /// The fewest solids that have been left, and the failures since then.
    fewest: usize,
    failures: usize,
}

impl<'a> Attempt<'a> for PlacementAttempt<'a> {
    const BYTES_PER_CELL: usize = 224;

    fn new(puzzle: &'a Puzzle, number: u64, seed: u64, work: Work<'a>) -> Self {
        let side = puzzle.frame().height.max(puzzle.frame().width);
        let order = SweepOrder::new(puzzle, STRIP, 4 * STRIP, number);
        let mut pair = Pair::new(puzzle, Mover::new(puzzle, seed, work), order, 20 * side);
        let is_sparse = SPARSE * pair.rest.solids < pair.rest.cells;
        if !is_sparse {
            slant(&mut pair.order, puzzle.frame());
        }
        pair.boards.iter_mut().for_each(Board::track_holes);
        Self {
            pair,
            free_holes: [0; 2],
            is_sparse,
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
            self.pair.mover.work.spend(SET_UP_PER_CELL * self.pair.rest.cells)?;
            self.release_holes(UTMOST)?;
            self.gather(MOST_LAG)?;
            self.is_set_up = true;
        }
        Ok(Status::Unfinished)
    }

    fn work(&self) -> &Work<'a> {
        &self.pair.mover.work
    }
}

/// Lets each line of a strip lag behind the one before, so that few pieces overhang later ones.
fn slant(order: &mut SweepOrder, frame: Frame) {
    let line_of = |cell| frame.lines_behind(cell, order.heading);
    let is_one_strip = |&a: &Cell, &b: &Cell| line_of(a) / STRIP == line_of(b) / STRIP;
    for strip in order.cells[..order.turn].chunk_by_mut(is_one_strip) {
        strip.sort_by_key(|&cell| order.ranks[cell] as usize + SLANT * (line_of(cell) % STRIP));
    }
    order.cells.iter().zip(0..).for_each(|(&cell, rank)| order.ranks[cell] = rank);
}

impl PlacementAttempt<'_> {
    /// Frees the holes that are shut in, as far as random walks can.
    fn release_holes(&mut self, persistence: u32) -> Result<(), Halt> {
        for side in 0..2 {
            for _ in 0..PATIENCE {
                self.pair.mover.persistence = persistence;
                let (_, free) = self.reachable_holes(side, self.pair.rest.holes)?;
                self.free_holes[side] = free.len();
                let pair = &mut self.pair;
                let mut shut_in = pair.boards[side].tracked_holes().to_vec();
                shut_in.retain(|hole| !free.contains(hole));
                if shut_in.is_empty() {
                    break;
                }
                pair.mover.persistence = persistence.min(4);
                for hole in shut_in {
                    pair.unlock_near(hole, 2);
                    pair.mover.random_walk(&mut pair.boards[side], hole, 2, 12)?;
                }
            }
        }
        self.pair.mover.persistence = persistence;
        Ok(())
    }

    /// A fluid cell ahead of the cursor, and the holes that can come to it: `wanted`, if possible.
    fn reachable_holes(&mut self, side: usize, wanted: usize) -> Result<(Cell, Vec<Cell>), Halt> {
        let Pair { boards, mover, order, cursor, .. } = &mut self.pair;
        let (board, last) = (&boards[side], order.cells.len().saturating_sub(4 * LEAD));
        let lead = (*cursor + LEAD).min(last);
        let (row, col) = board.frame.point(order.cells[lead]);
        let around =
            Direction::ALL.into_iter().map(Direction::vector).filter_map(|[down, right]| {
                board.frame.cell((row + LINES_AHEAD * down, col + LINES_AHEAD * right))
            });
        let first = around.map(|cell| order.ranks[cell] as usize).fold(lead, usize::max);
        let ahead = &order.cells[first.min(last)..];
        let mut best = (ahead[0], Vec::new());
        let fluid = ahead.iter().filter(|&&cell| board.content(cell) == Content::Fluid);
        // One cell may be shut in itself.
        for &centre in fluid.step_by(2).take(4) {
            let (mut holes, mut is_open) = (Vec::new(), false);
            let mut nearest = board.tracked_holes().to_vec();
            nearest.sort_by_key(|&hole| mover.distance(hole, centre));
            for hole in nearest {
                if holes.len() == wanted {
                    break;
                }
                // To reach a hole that is free is as good, and they are mostly close together.
                let starts = holes.iter().copied().chain([centre]);
                let from = starts.min_by_key(|&it| mover.distance(it, hole)).unwrap_or(centre);
                match mover.seek_hole(board, from, Some(hole))? {
                    Sought::Found(_) => holes.push(hole),
                    Sought::GaveUp => is_open = true,
                    Sought::ShutIn => {}
                }
            }
            if holes.len() > best.1.len() {
                best = (centre, holes);
            }
            if best.1.len() >= wanted || is_open {
                break;
            }
        }
        Ok(best)
    }

    fn try_next_solid(&mut self) -> Result<Status, Halt> {
        let pair = &mut self.pair;
        let (side, piece) = loop {
            let cell = pair.order.cells[pair.cursor];
            let sides = if pair.mover.random.bool() { [0, 1] } else { [1, 0] };
            let solid = |side| Some((side, pair.solid_at(side, cell)?));
            match sides.into_iter().find_map(solid) {
                Some(first) => break first,
                None => pair.cursor += 1,
            }
        };
        if pair.rest.solids < self.fewest {
            (self.failures, self.fewest) = (0, pair.rest.solids);
        }
        pair.look_ahead(0)?;
        let marks = pair.marks();
        pair.mover.persistence = (self.failures.min(4) + self.failures / 10) as u32;
        pair.mover.reach = REACH << pair.mover.persistence;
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
        let mut placed = self.pair.bring(side, piece, 2)?;
        if placed {
            // A hole that the lock would cut off can often be moved out first.
            placed = self.lock(piece)? || (self.gather(0)? && self.lock(piece)?);
            if !placed {
                self.pair.undo_to(marks);
            }
        }
        Ok(placed)
    }

    /// Locks a piece, unless that would cut a hole off.
    fn lock(&mut self, piece: Piece) -> Result<bool, Halt> {
        if !self.pair.boards.iter().all(|board| board.grid().holds(piece)) {
            return Ok(false);
        }
        let cursor = self.pair.cursor;
        self.pair.set_locked(piece.place, true);
        let Pair { boards: [start, goal], mover, rest, .. } = &mut self.pair;
        // After the last one, the holes need only be in the same regions on both boards.
        let is_safe = match rest.solids {
            0 => fluid::arrange(start, goal.grid(), &mut mover.work)?,
            _ => self.gather(MOST_LAG)?,
        };
        if is_safe {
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
            for hole in holes.into_iter().filter(|_| slack == 0 || !self.is_sparse) {
                if mover.distance(hole, centre) > slack
                    && mover.seek_hole(board, centre, Some(hole))? == Sought::Found(hole)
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
        pair.mover.side = side;
        let cells: Vec<Cell> = pair.puzzle.cells_of(piece).collect();
        if !pair.mover.vacate(&mut pair.boards[side], &cells)? || failures > 3 {
            pair.walk_near(piece.place, 2 + failures / 9, 4 + failures)?;
        }
        if !self.gather(MOST_LAG)? {
            if !failures.is_multiple_of(3) {
                self.pair.undo_to(marks);
                return Ok(());
            }
            self.release_holes(self.pair.mover.persistence.max(3))?;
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
