//! Anneals the start's board and the goal's together, each drawn to the other, until they agree.
//!
//! Nothing is locked. That suits a small board which is so tight that no corner can be packed first.

use super::{Attempt, Dice, Mover, Pair, Status, SweepOrder, Tidier};
use crate::model::{Direction, Piece, Puzzle};
use crate::runtime::{Halt, Work};

/// Boards with more solids or cells hardly ever meet.
const MOST_SOLIDS: usize = 40;
const MOST_CELLS: usize = 400;
/// In so many rounds the inverse temperature rises from the first to the second, and starts again.
const ROUNDS: u32 = 1000;
const COLD: [f32; 2] = [0.08, 0.28];
/// The energy of a hole that the other board lacks.
const HOLE_WEIGHT: f32 = 4.0;
/// What is left of a kind's extra weight after a cooling, and what it gains if it is still apart.
const KEPT: f32 = 0.9;
const GAINED: f32 = 0.3;

pub fn supports(puzzle: &Puzzle) -> bool {
    puzzle.frame().area() <= MOST_CELLS && puzzle.solid_count() <= MOST_SOLIDS
}

/// A kind's term of the energy: its gap times its weight.
struct Term {
    /// Its solids on each board.
    ids: [Vec<usize>; 2],
    /// The sum of their distances to the nearest one on the other board.
    gap: usize,
    weight: f32,
    extra: f32,
}

pub struct CouplingAttempt<'a> {
    pair: Pair<'a>,
    tidier: Tidier<'a>,
    terms: Vec<Term>,
    /// The sum of the gaps.
    gap: usize,
    round: u32,
    /// How much of each log is tidy.
    marks: [usize; 2],
}

impl<'a> Attempt<'a> for CouplingAttempt<'a> {
    const WORK_PER_CELL: u64 = 200_000;
    const BYTES_PER_PIECE: usize = 320;

    fn new(puzzle: &'a Puzzle, _: u64, seed: u64, work: Work<'a>) -> Self {
        let tidier = Tidier::new(puzzle, work.budget);
        let order = SweepOrder::new(puzzle, 1, 0, 0);
        let pair = Pair::new(puzzle, Mover::new(puzzle, seed, work), order, 0);
        let term = |kind: usize| {
            let ids = pair.boards.each_ref().map(|board| {
                (0..board.solids().len()).filter(|&id| board.solids()[id].kind == kind).collect()
            });
            let weight = (puzzle.kind(kind).shape.area() as f32).sqrt();
            Term { gap: gap(&pair, &ids), ids, weight, extra: 0.0 }
        };
        let terms: Vec<Term> = (0..puzzle.kinds().len()).map(term).collect();
        let gap = terms.iter().map(|term| term.gap).sum();
        Self { pair, tidier, terms, gap, round: 0, marks: [0; 2] }
    }

    /// Offers each piece four steps on average, until the solids agree.
    fn go_on(&mut self) -> Result<Status, Halt> {
        // The fluid may yet be in other regions on one board than on the other.
        if self.gap == 0
            && let solved @ Status::Solved(_) = self.pair.finish()?
        {
            return Ok(solved);
        }
        if self.round == ROUNDS {
            self.reheat()?;
        }
        self.round += 1;
        let cold = COLD[0] + (COLD[1] - COLD[0]) * self.round as f32 / ROUNDS as f32;
        let (pieces, were_apart) = (self.pair.puzzle.start().len(), self.gap > 0);
        self.pair.mover.work.spend(4 + 8 * pieces)?;
        for _ in 0..8 * pieces {
            let dice = Dice::roll(&mut self.pair.mover.random);
            let (side, id) = (usize::from(dice.coin(0)), dice.index(pieces));
            if self.pair.boards[side].grid().can_step(id, dice.direction()) {
                self.offer_step(side, id, dice, cold)?;
                if were_apart && self.gap == 0 {
                    break;
                }
            }
        }
        Ok(Status::Unfinished)
    }

    fn work(&self) -> &Work<'a> {
        &self.pair.mover.work
    }
}

impl CouplingAttempt<'_> {
    fn reheat(&mut self) -> Result<(), Halt> {
        let Pair { boards, mover, .. } = &mut self.pair;
        for (board, mark) in boards.iter_mut().zip(self.marks) {
            self.tidier.tidy(board, mark, &mut mover.work)?;
        }
        for term in &mut self.terms {
            term.extra = KEPT * term.extra + if term.gap > 0 { GAINED } else { 0.0 };
        }
        (self.marks, self.round) = (self.pair.marks(), 0);
        Ok(())
    }

    fn offer_step(&mut self, side: usize, id: usize, dice: Dice, cold: f32) -> Result<(), Halt> {
        let (pair, way) = (&mut self.pair, dice.direction());
        let piece = pair.boards[side].grid().pieces()[id];
        let term = &mut self.terms[piece.kind];
        pair.mover.claim_log(&pair.boards[side])?;
        pair.mover.work.spend(4 + term.ids[0].len().pow(2) / 2)?;
        // Pieces that have met must move together too, or they would freeze all that they touch.
        let is_joint = dice.coin(1) && can_follow(pair, 1 - side, piece, way);
        if is_joint {
            pair.boards[1 - side].step(piece.place, way);
        }
        pair.boards[side].step(piece.place, way);
        let (new, other) = (gap(pair, &term.ids), &pair.boards[1 - side]);
        let rise = if term.ids[0].is_empty() {
            let is_hole = |cell| f32::from(other.is_hole(cell));
            HOLE_WEIGHT * (is_hole(other.frame.next(piece.place, way)) - is_hole(piece.place))
        } else {
            term.weight * (1.0 + term.extra) * (new as f32 - term.gap as f32)
        };
        if is_joint || cold * rise <= dice.energy() {
            (self.gap, term.gap) = (self.gap + new - term.gap, new);
        } else {
            let board = &mut pair.boards[side];
            board.undo_to(board.log().len() - 1);
        }
        Ok(())
    }
}

/// Whether a board has this piece too, and room for its step.
fn can_follow(pair: &Pair, side: usize, piece: Piece, way: Direction) -> bool {
    let grid = pair.boards[side].grid();
    grid.holds(piece) && grid.owner(piece.place).is_some_and(|id| grid.can_step(id, way))
}

fn gap(pair: &Pair, ids: &[Vec<usize>; 2]) -> usize {
    let places =
        |side: usize| ids[side].iter().map(move |&id| pair.boards[side].solids()[id].place);
    let to_nearest =
        |side: usize, place| places(1 - side).map(|it| pair.mover.distance(place, it)).min();
    (0..2).flat_map(|side| places(side).filter_map(move |place| to_nearest(side, place))).sum()
}
