//! The two-board sweep: at the first unlocked cell, make both boards hold the same, and lock it.
//!
//! What they hold is chosen as the sweep goes, so the boards meet at a position that is cheap for
//! both. Where it is stuck it loosens the pieces nearby, and then retreats by unlocking cells.

use super::course::Course;
use super::mover::Mover;
use super::packing::{fit, snugness};
use super::pair::Pair;
use super::restarts::{Attempt, Steps};
use super::tactics::Tactics;
use crate::engine::regions;
use crate::model::{Cell, Content, Piece, Puzzle};
use crate::runtime::{Halt, Work};

/// How often a cell is tried again before a retreat, and how many retreats in one spot end the attempt.
const RETRIES: usize = 2;
const RETREATS: usize = 16;
/// How many solids are tried at one cell.
const OFFERS: usize = 8;
/// When packing, the price of evictions at which a solid is not worth digging out.
const TOLL: usize = 60;
/// A search tries to finish when no more solids and cells than these are left, with this much work.
const ENDGAME_SOLIDS: usize = 14;
const ENDGAME_CELLS: usize = 600;
const ENDGAME_WORK: u64 = 300_000;

struct Sweep<'p, 'e, 'b> {
    pair: Pair<'p, 'e, 'b>,
    tactics: Tactics,
    solid_kinds: Vec<usize>,
    /// The length of the front before the turn.
    breadth: usize,
    /// With this many solids left, a search next tries to finish.
    next_endgame: usize,
}

pub fn attempt(puzzle: &Puzzle, attempt: Attempt, work: &mut Work) -> Steps {
    let (frame, fluid_kind) = (puzzle.frame(), puzzle.fluid_kind());
    let solid_kinds = (0..puzzle.kinds().len()).filter(|&kind| Some(kind) != fluid_kind).collect();
    let span = puzzle
        .kinds()
        .iter()
        .map(|kind| kind.shape.height.max(kind.shape.width))
        .max()
        .unwrap_or(1);
    let course = Course::new(puzzle, 1, 5 * span, attempt.number);
    let heading = course.heading;
    let (depth, breadth) = if heading.is_sideways() {
        (frame.width, frame.height)
    } else {
        (frame.height, frame.width)
    };
    let lookahead = (10 + 6 * span) * depth.max(breadth);
    let mut pair = Pair::new(puzzle, Mover::new(puzzle, attempt.seed, work), course, lookahead);
    let stock = pair.stock;
    let tactics = Tactics::new(stock, span, breadth, pair.mover.surcharge > 0, attempt.number);
    pair.mover.reach = 400 + 30 * stock.cells / stock.holes.max(1);
    if !tactics.packs {
        pair.plan_partners()?;
    } else if tactics.porosity < 0.4 && stock.holes > 12 {
        let lines = (2 * span).min((0.6 * tactics.porosity * depth as f64) as usize + 1);
        for board in &mut pair.boards {
            pair.mover.settle(board, heading, lines, tactics.shaking)?;
        }
    }
    let mut sweep = Sweep { pair, tactics, solid_kinds, breadth, next_endgame: 10 };
    if sweep.run()? { sweep.pair.finish() } else { Ok(None) }
}

impl Sweep<'_, '_, '_> {
    fn run(&mut self) -> Result<bool, Halt> {
        let Tactics { span, packs, .. } = self.tactics;
        // Failures at one cell, and retreats since the sweep last broke new ground.
        let (mut stuck, mut retreats, mut furthest) = (0, 0, 0);
        while self.pair.stock.solids > 0 {
            let (cursor, course) = (self.pair.cursor, &self.pair.course);
            let (cell, front) =
                (course.cells[cursor], if cursor < course.turn { self.breadth } else { span });
            if self.pair.boards[0].content(cell) == Content::Locked {
                self.pair.cursor += 1;
                continue;
            }
            if (self.pair.stock.solids <= self.next_endgame || stuck == RETRIES)
                && self.endgame()?
            {
                return Ok(true);
            }
            self.pair.look_ahead(front)?;
            self.pair.mover.noise = if stuck > 0 { 8 } else { 0 };
            if packs {
                let toll = TOLL + 5 * self.pair.mover.surcharge as usize;
                self.pair.mover.toll = (toll * (1 + stuck + retreats / 4)) as u32;
            }
            if self.agree(cell, stuck)? {
                self.pair.set_locked(cell, true);
                stuck = 0;
            } else if stuck < RETRIES {
                stuck += 1;
                self.loosen(cell, span + stuck, stuck)?;
            } else {
                retreats = if cursor > furthest + 2 * span { 1 } else { retreats + 1 };
                (stuck, furthest) = (0, furthest.max(cursor));
                if retreats > RETREATS {
                    return Ok(false);
                }
                self.retreat(cell, self.pair.course.cells[furthest], retreats)?;
            }
        }
        Ok(true)
    }

    fn retreat(&mut self, cell: Cell, front: Cell, retreats: usize) -> Result<(), Halt> {
        let radius = self.tactics.span + retreats / 2;
        self.pair.unlock_round(cell, radius);
        // The cell may lie behind the front, and must not be left at the bottom of a shaft.
        let behind = self.pair.mover.gaps(cell, front).into_iter().max().unwrap_or(0) as usize;
        if behind <= 6 * radius {
            self.pair.unlock_round(front, radius.max(behind));
        }
        self.loosen(cell, radius, RETRIES + 1 + retreats)
    }

    fn loosen(&mut self, cell: Cell, radius: usize, force: usize) -> Result<(), Halt> {
        let Tactics { packs, porosity, shaking, .. } = self.tactics;
        // Among much fluid and few holes, a solid hardly ever moves by chance.
        if !packs && porosity < 0.2 {
            return self.pair.shake_round(cell, radius, force.min(6) * radius * radius);
        }
        let Pair { boards, mover, .. } = &mut self.pair;
        boards.iter_mut().try_for_each(|board| {
            mover.repel(board, cell, shaking.radius + 3 * force, shaking.rounds * force)
        })
    }

    /// Tries to finish the last few solids by search.
    fn endgame(&mut self) -> Result<bool, Halt> {
        let Pair { boards: [start, goal], mover, stock, .. } = &mut self.pair;
        if stock.solids > ENDGAME_SOLIDS || stock.cells > ENDGAME_CELLS {
            return Ok(false);
        }
        self.next_endgame = stock.solids.saturating_sub(2);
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
        let (marks, stock) = (self.pair.marks(), self.pair.stock);
        let (mut chances, tries) = (OFFERS + stuck, if self.tactics.packs { 1 } else { 2 });
        for (piece, harder) in self.offers(cell, here, self.tactics.pull(stock, stuck > 0))? {
            if chances > 0 && self.is_safe(piece)? {
                chances -= 1;
                if self.pair.bring(harder, piece, tries)?
                    && self.pair.bring(1 - harder, piece, tries)?
                {
                    return Ok(true);
                }
                self.pair.undo_to(marks);
            }
        }
        // Fluid and holes are what keeps a crowded board moving, so they do not go where a solid could.
        let board = &self.pair.boards[0];
        let would_fit = |&kind: &usize| {
            board.puzzle.kind(kind).shape.area() >= 4 && fit(board, kind, cell).is_some()
        };
        if stuck == 0
            && self.tactics.is_short_of_room(stock)
            && self.solid_kinds.iter().any(would_fit)
        {
            return Ok(false);
        }
        let has_hole = self.pair.contents(cell).contains(&Content::Hole);
        for as_hole in self.tactics.fillers(stock, has_hole, stuck == RETRIES) {
            if self.fill(0, cell, as_hole)? && self.fill(1, cell, as_hole)? {
                return Ok(true);
            }
            self.pair.undo_to(marks);
        }
        Ok(false)
    }

    /// The solids that might cover a cell, best first, each with the board that has further to bring it.
    fn offers(
        &mut self,
        cell: Cell,
        here: [Option<Piece>; 2],
        pull: usize,
    ) -> Result<Vec<(Piece, usize)>, Halt> {
        let pair = &mut self.pair;
        let mut pieces: Vec<Piece> = here.into_iter().flatten().collect();
        if pull > 0 {
            let others =
                self.solid_kinds.iter().filter_map(|&kind| fit(&pair.boards[0], kind, cell));
            pieces.extend(others.filter(|&piece| !here.contains(&Some(piece))));
            pair.mover.work.spend(4 * self.solid_kinds.len())?;
        }
        let mut offers = Vec::new();
        for piece in pieces {
            let ([Some((a, _)), _], [Some((b, _)), _]) =
                (pair.nearest(0, piece)?, pair.nearest(1, piece)?)
            else {
                continue;
            };
            let packs = self.tactics.packs;
            if a + b <= pull || (!packs && here.contains(&Some(piece))) {
                let area = pair.puzzle.kind(piece.kind).shape.area() as isize;
                let merit = if packs { area + 4 * snugness(&pair.boards[0], piece) } else { 0 };
                let cost = 2 * (a + b) as isize - merit + pair.mover.random.i32(0..3) as isize;
                offers.push((cost, piece, usize::from(b > a)));
            }
        }
        offers.sort_unstable();
        Ok(offers.into_iter().map(|(_, piece, harder)| (piece, harder)).collect())
    }

    /// Whether the cells that a piece would leave unlocked could still be swept.
    fn is_safe(&mut self, piece: Piece) -> Result<bool, Halt> {
        let Pair { puzzle, course, cursor, boards, mover, .. } = &mut self.pair;
        // What juts out beyond the turn would overhang the strips after it.
        let juts_out = |cell: Cell| course.ranks[cell] as usize >= course.turn;
        if *cursor < course.turn && puzzle.cells_of(piece).any(juts_out) {
            return Ok(false);
        }
        Ok(!mover.would_seal_pocket(&boards[0], piece)?)
    }

    /// Makes a cell of one board a hole, or fluid.
    fn fill(&mut self, side: usize, cell: Cell, as_hole: bool) -> Result<bool, Halt> {
        let Pair { boards, mover, stock, .. } = &mut self.pair;
        let board = &mut boards[side];
        if board.content(cell).solid().is_some() && !mover.vacate(board, &[cell])? {
            return Ok(false);
        }
        if as_hole {
            return mover.fetch_holes(board, &[cell]);
        }
        mover.fetch_fluid(
            board,
            cell,
            if stock.holes * 8 < stock.cells { stock.cells } else { 400 },
        )
    }
}
