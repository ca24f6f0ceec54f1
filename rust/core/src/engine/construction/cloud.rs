//! The sweep for tight boards: it packs the largest pieces first, and carries them in a cloud of holes.
//!
//! Packed pieces leave fewer gaps than they had, so the unlocked part grows ever roomier. The numbers
//! in these files are measured, not derived.

mod choice;
mod lanes;
mod walk;

use self::{choice::*, lanes::*, walk::*};
use super::{Attempt, Mover, Pair, Status, Tidier, patience};
use crate::model::{Cell, Puzzle};
use crate::runtime::{Halt, Work};

/// The quick mover goes first, as far as this cost of evictions and so many cells for a hole.
const EXTRA_COST: u32 = 300;
const REACH: usize = 400;
/// How many walks may fail at one cell before its surroundings are unlocked.
const CHANCES: usize = 2;
/// An attempt of the least patience ends if it backtracks once for so many pieces, and gets no further.
const PIECES_PER_BACKTRACK: usize = 6;
/// A long walk is tidied whenever it has made this many steps.
const MOST_UNTIDY: usize = 1 << 17;

pub struct CloudAttempt<'a> {
    pair: Pair<'a>,
    /// The side of a square with a piece's mean area. Distances and forces are scaled by it.
    scale: f32,
    chooser: Chooser,
    tidier: Tidier<'a>,
    /// What may yet be brought to the cursor, the best last, and the walks that have failed there.
    choices: Vec<Choice>,
    failures: usize,
    /// The walk for the last choice, its board, and how much of that board's log is tidy.
    walk: Option<(Walk, usize, usize)>,
    /// The fewest cells that were ever unlocked, and the backtracks since.
    fewest: usize,
    backtracks: usize,
    most_backtracks: usize,
}

impl<'a> Attempt<'a> for CloudAttempt<'a> {
    const WORK_PER_CELL: u64 = 100_000;
    const BYTES_PER_PIECE: usize = 320;

    fn new(puzzle: &'a Puzzle, number: u64, seed: u64, work: Work<'a>) -> Self {
        let covered = puzzle.floor_area() - puzzle.hole_count();
        let (lanes, order) = Lanes::plan(puzzle, number);
        let tidier = Tidier::new(puzzle, work.budget);
        let mut mover = Mover::new(puzzle, seed, work);
        (mover.extra_cost, mover.reach) = (EXTRA_COST, REACH);
        Self {
            pair: Pair::new(puzzle, mover, order, 0),
            scale: (covered as f32 / puzzle.start().len().max(1) as f32).sqrt(),
            chooser: Chooser::new(puzzle, lanes),
            tidier,
            choices: Vec::new(),
            failures: 0,
            walk: None,
            fewest: usize::MAX,
            backtracks: 0,
            most_backtracks: (puzzle.start().len() / PIECES_PER_BACKTRACK + 1)
                * patience(number) as usize,
        }
    }

    fn go_on(&mut self) -> Result<Status, Halt> {
        if self.walk.is_some() {
            self.walk_on()?;
        } else if let Some(&choice) = self.choices.last() {
            self.pursue(choice)?;
        } else if self.pair.rest.solids == 0 {
            return self.pair.finish();
        } else if self.backtracks > self.most_backtracks {
            return Ok(Status::Stuck);
        } else {
            let cell = self.pair.next_unlocked();
            self.choices = self.chooser.choices(&mut self.pair, cell, self.scale)?;
            self.failures = 0;
        }
        Ok(Status::Unfinished)
    }

    fn work(&self) -> &Work<'a> {
        &self.pair.mover.work
    }
}

impl CloudAttempt<'_> {
    /// Brings the choice to a board that does not hold it yet, or else locks it.
    fn pursue(&mut self, choice: Choice) -> Result<(), Halt> {
        let Pair { boards, mover, .. } = &mut self.pair;
        let sides = [choice.harder, 1 - choice.harder];
        let Some(side) = sides.into_iter().find(|&side| !choice.is_met(side, &boards[side])) else {
            self.lock(choice.place);
            return Ok(());
        };
        let (board, carried) = (&mut boards[side], choice.ids.map(|ids| ids[side]));
        if let Some(id) = carried.filter(|&id| id < board.solids().len())
            && mover.carry(board, id, choice.place, 1)?
        {
            return Ok(());
        }
        let walk = Walk::new(board, mover, carried, choice.place, self.scale)?;
        self.walk = walk.map(|walk| (walk, side, board.log().len()));
        if self.walk.is_none() { self.drop_choice(false) } else { Ok(()) }
    }

    fn walk_on(&mut self) -> Result<(), Halt> {
        let Some((walk, side, tidy)) = &mut self.walk else { return Ok(()) };
        let (board, mover) = (&mut self.pair.boards[*side], &mut self.pair.mover);
        let has_arrived = walk.go_on(board, mover)?;
        // A walk that fails is kept too: it has shaken the board loose.
        if has_arrived.is_some() || board.log().len() > *tidy + MOST_UNTIDY {
            self.tidier.tidy(board, *tidy, &mut mover.work)?;
            *tidy = board.log().len();
        }
        if has_arrived.is_some() {
            self.walk = None;
        }
        if has_arrived == Some(false) { self.drop_choice(true) } else { Ok(()) }
    }

    fn lock(&mut self, cell: Cell) {
        self.pair.set_locked(cell, true);
        self.choices.clear();
        if self.pair.rest.cells < self.fewest {
            (self.fewest, self.backtracks) = (self.pair.rest.cells, 0);
        }
    }

    /// Goes on to the next choice. After the last it unlocks the cells around the cursor, and the
    /// more of them the longer it has been stuck.
    fn drop_choice(&mut self, has_walked: bool) -> Result<(), Halt> {
        self.choices.pop();
        if has_walked {
            self.failures += 1;
            // A locked hole is lost for good, so it only fills a cell that no piece can get to.
            self.choices.retain(|choice| choice.ids.is_some() && self.failures < CHANCES);
        }
        if !self.choices.is_empty() {
            return Ok(());
        }
        let frame = self.pair.puzzle.frame();
        let more = self.pair.mover.random.f32() * (1.0 + self.backtracks as f32 / 2.0);
        let radius = (1.2 * self.scale * (1.0 + more)) as usize;
        let (cell, radius) = (self.pair.next_unlocked(), radius.min(frame.height.max(frame.width)));
        self.pair.unlock_near(cell, radius);
        self.chooser.forget();
        self.backtracks += 1;
        self.pair.mover.work.spend(4 * radius * radius)
    }
}
