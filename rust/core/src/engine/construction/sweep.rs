//! The two-board sweep: at the first unlocked cell, make both boards hold the same, and lock it.
//!
//! What they hold is chosen as the sweep goes, so the boards meet at a position that is cheap for
//! both. Where it is stuck it loosens the pieces nearby, and then backtracks by unlocking cells.

use super::{Attempt, Drift, Mover, Pair, Status, SweepOrder, Tuning, fit, snugness};
use crate::engine::regions;
use crate::model::{Cell, Content, Piece, Puzzle};
use crate::runtime::{Halt, Work};

/// How often a cell is retried before backtracking, and how often the sweep backtracks in one spot.
const RETRIES: usize = 2;
const BACKTRACKS: usize = 16;
/// How many solids are tried at one cell.
const CANDIDATES: usize = 8;
/// When packing, the cost of evictions at which a solid is not worth fetching.
const EXTRA_COST: usize = 60;
/// A search tries to finish when no more solids and cells than these are left, with this much work.
const ENDGAME_SOLIDS: usize = 14;
const ENDGAME_CELLS: usize = 600;
const ENDGAME_WORK: u64 = 300_000;

pub struct SweepAttempt<'a> {
    pair: Pair<'a>,
    tuning: Tuning,
    solid_kinds: Vec<usize>,
    /// The length of the front before the turn.
    breadth: usize,
    /// With this many solids left, a search next tries to finish.
    next_endgame: usize,
    /// The annealing of each board that comes before the next cell, the next one last.
    drifts: Vec<(usize, Drift)>,
    /// Failures at the cursor.
    stuck: usize,
    /// The furthest that the cursor got stuck, and the backtracks since it last got well beyond.
    furthest: usize,
    backtracks: usize,
}

impl<'a> Attempt<'a> for SweepAttempt<'a> {
    fn new(puzzle: &'a Puzzle, number: u64, seed: u64, work: Work<'a>) -> Self {
        let (frame, fluid_kind) = (puzzle.frame(), puzzle.fluid_kind());
        let solid_kinds =
            (0..puzzle.kinds().len()).filter(|&kind| Some(kind) != fluid_kind).collect();
        let span = puzzle.span();
        let order = SweepOrder::new(puzzle, 1, 5 * span, number);
        let heading = order.heading;
        let (height, width) = (frame.height, frame.width);
        let (depth, breadth) =
            if heading.is_sideways() { (width, height) } else { (height, width) };
        let lookahead = (10 + 6 * span) * depth.max(breadth);
        let mut pair = Pair::new(puzzle, Mover::new(puzzle, seed, work), order, lookahead);
        let rest = pair.rest;
        let tuning = Tuning::new(rest, span, breadth, pair.mover.eviction_cost > 0, number);
        pair.mover.reach = 400 + 30 * rest.cells / rest.holes.max(1);
        let mut drifts = Vec::new();
        if tuning.packs && tuning.porosity < 0.4 && rest.holes > 12 {
            let lines = (2 * span).min((0.6 * tuning.porosity * depth as f64) as usize + 1);
            let fall = |board| pair.mover.fall_toward(board, heading, lines, tuning.annealing);
            drifts.extend(pair.boards.iter().map(fall).enumerate().rev());
        }
        Self {
            pair,
            tuning,
            solid_kinds,
            breadth,
            next_endgame: 10,
            drifts,
            stuck: 0,
            furthest: 0,
            backtracks: 0,
        }
    }

    fn go_on(&mut self) -> Result<Status, Halt> {
        let pair = &mut self.pair;
        if let Some((side, drift)) = self.drifts.last_mut() {
            if pair.mover.anneal(&mut pair.boards[*side], drift)? {
                self.drifts.pop();
            }
            Ok(Status::Unfinished)
        } else if !self.tuning.packs && !pair.plan_partners()? {
            Ok(Status::Unfinished)
        } else if pair.rest.solids == 0 {
            pair.finish()
        } else {
            self.try_next_cell()
        }
    }

    fn work(&self) -> &Work<'a> {
        &self.pair.mover.work
    }
}

impl SweepAttempt<'_> {
    fn try_next_cell(&mut self) -> Result<Status, Halt> {
        let (Tuning { span, packs, .. }, stuck) = (self.tuning, self.stuck);
        let (cell, cursor) = (self.pair.next_unlocked(), self.pair.cursor);
        let front = if cursor < self.pair.order.turn { self.breadth } else { span };
        if (self.pair.rest.solids <= self.next_endgame || stuck == RETRIES) && self.endgame()? {
            return self.pair.finish();
        }
        self.pair.look_ahead(front)?;
        self.pair.mover.noise = if stuck > 0 { 8 } else { 0 };
        if packs {
            let extra_cost = EXTRA_COST + 5 * self.pair.mover.eviction_cost as usize;
            self.pair.mover.extra_cost = (extra_cost * (1 + stuck + self.backtracks / 4)) as u32;
        }
        if self.agree(cell, stuck)? {
            self.pair.set_locked(cell, true);
            self.stuck = 0;
        } else if stuck < RETRIES {
            self.stuck += 1;
            self.loosen(cell, span + self.stuck, self.stuck)?;
        } else {
            self.backtracks =
                if cursor > self.furthest + 2 * span { 1 } else { self.backtracks + 1 };
            (self.stuck, self.furthest) = (0, self.furthest.max(cursor));
            if self.backtracks > BACKTRACKS {
                return Ok(Status::Stuck);
            }
            self.backtrack(cell, self.pair.order.cells[self.furthest], self.backtracks)?;
        }
        Ok(Status::Unfinished)
    }

    fn backtrack(&mut self, cell: Cell, front: Cell, backtracks: usize) -> Result<(), Halt> {
        let radius = self.tuning.span + backtracks / 2;
        self.pair.unlock_near(cell, radius);
        // The cell may lie behind the front, and must not be left at the bottom of a shaft.
        let behind = self.pair.mover.gaps(cell, front).into_iter().max().unwrap_or(0) as usize;
        if behind <= 6 * radius {
            self.pair.unlock_near(front, radius.max(behind));
        }
        self.loosen(cell, radius, RETRIES + 1 + backtracks)
    }

    fn loosen(&mut self, cell: Cell, radius: usize, force: usize) -> Result<(), Halt> {
        let Tuning { packs, porosity, annealing, .. } = self.tuning;
        // Among much fluid and few holes, a solid hardly ever moves by chance.
        if !packs && porosity < 0.2 {
            return self.pair.walk_near(cell, radius, force.min(6) * radius * radius);
        }
        let (radius, rounds) = (annealing.radius + 3 * force, annealing.rounds * force);
        for (side, board) in self.pair.boards.iter().enumerate().rev() {
            self.drifts.push((side, self.pair.mover.repel_from(board, cell, radius, rounds)?));
        }
        Ok(())
    }

    /// Tries to finish the last few solids by search.
    fn endgame(&mut self) -> Result<bool, Halt> {
        let Pair { boards: [start, goal], mover, rest, .. } = &mut self.pair;
        if rest.solids > ENDGAME_SOLIDS || rest.cells > ENDGAME_CELLS {
            return Ok(false);
        }
        self.next_endgame = rest.solids.saturating_sub(2);
        let mut work = Work::new(mover.work.budget, ENDGAME_WORK);
        let connected = match regions::connect(start, goal, &mut work) {
            Err(Halt::Spent) => false,
            other => other?,
        };
        mover.work.spend(work.spent() as usize)?;
        Ok(connected)
    }

    /// Makes both boards hold the same at a cell.
    fn agree(&mut self, cell: Cell, stuck: usize) -> Result<bool, Halt> {
        let here = [0, 1].map(|side| self.pair.solid_at(side, cell));
        if let Some(piece) = here[0]
            && here[1] == here[0]
            && (stuck > 0 || self.is_safe(piece)?)
        {
            return Ok(true);
        }
        let (marks, rest) = (self.pair.marks(), self.pair.rest);
        let (mut chances, tries) = (CANDIDATES + stuck, if self.tuning.packs { 1 } else { 2 });
        let range = self.tuning.fetch_range(rest, stuck > 0);
        for (piece, harder) in self.candidates(cell, here, range)? {
            if chances > 0 && self.is_safe(piece)? {
                chances -= 1;
                let mut bring = |side| self.pair.bring(side, piece, tries);
                if bring(harder)? && bring(1 - harder)? {
                    return Ok(true);
                }
                self.pair.undo_to(marks);
            }
        }
        // Fluid and holes keep a crowded board moving, so they are not locked where a solid fits.
        if stuck == 0 && self.tuning.is_short_of_room(rest) && self.would_a_block_fit(cell)? {
            return Ok(false);
        }
        let has_hole = self.pair.contents(cell).contains(&Content::Hole);
        for as_hole in self.tuning.fillers(rest, has_hole, stuck == RETRIES) {
            if self.fill(0, cell, as_hole)? && self.fill(1, cell, as_hole)? {
                return Ok(true);
            }
            self.pair.undo_to(marks);
        }
        Ok(false)
    }

    fn would_a_block_fit(&mut self, cell: Cell) -> Result<bool, Halt> {
        let Pair { puzzle, boards, mover, .. } = &mut self.pair;
        for &kind in self.solid_kinds.iter().filter(|&&it| puzzle.kind(it).shape.area() >= 4) {
            if fit(&boards[0], kind, cell, &mut mover.work)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The solids that might cover a cell, best first, each with the board where it is further off.
    fn candidates(
        &mut self,
        cell: Cell,
        here: [Option<Piece>; 2],
        fetch_range: usize,
    ) -> Result<Vec<(Piece, usize)>, Halt> {
        let pair = &mut self.pair;
        let mut pieces: Vec<Piece> = here.into_iter().flatten().collect();
        if fetch_range > 0 {
            for &kind in &self.solid_kinds {
                let other = fit(&pair.boards[0], kind, cell, &mut pair.mover.work)?;
                pieces.extend(other.filter(|_| !here.contains(&other)));
            }
            pair.mover.work.spend(4 * self.solid_kinds.len())?;
        }
        let mut candidates = Vec::new();
        for piece in pieces {
            let nearest = [pair.nearest(0, piece)?[0], pair.nearest(1, piece)?[0]];
            let [Some((a, _)), Some((b, _))] = nearest else { continue };
            let packs = self.tuning.packs;
            if a + b <= fetch_range || (!packs && here.contains(&Some(piece))) {
                let area = pair.puzzle.kind(piece.kind).shape.area() as isize;
                let merit = if packs { area + 4 * snugness(&pair.boards[0], piece) } else { 0 };
                let cost = 2 * (a + b) as isize - merit + pair.mover.random.i32(0..3) as isize;
                candidates.push((cost, piece, usize::from(b > a)));
            }
        }
        candidates.sort_unstable();
        Ok(candidates.into_iter().map(|(_, piece, harder)| (piece, harder)).collect())
    }

    /// Whether the cells that a piece would leave unlocked could still be swept.
    fn is_safe(&mut self, piece: Piece) -> Result<bool, Halt> {
        let Pair { puzzle, order, cursor, boards, mover, .. } = &mut self.pair;
        // What juts out beyond the turn would overhang the strips after it.
        let juts_out = |cell: Cell| order.ranks[cell] as usize >= order.turn;
        if *cursor < order.turn && puzzle.cells_of(piece).any(juts_out) {
            return Ok(false);
        }
        Ok(!mover.would_seal_pocket(&boards[0], piece)?)
    }

    /// Makes a cell of one board a hole, or fluid.
    fn fill(&mut self, side: usize, cell: Cell, as_hole: bool) -> Result<bool, Halt> {
        let Pair { boards, mover, rest, .. } = &mut self.pair;
        let board = &mut boards[side];
        if board.content(cell).solid().is_some() && !mover.vacate(board, &[cell])? {
            return Ok(false);
        }
        if as_hole {
            return mover.fetch_holes(board, &[cell]);
        }
        mover.fetch_fluid(board, cell, if rest.holes * 8 < rest.cells { rest.cells } else { 400 })
    }
}
