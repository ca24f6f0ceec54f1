//! Direct placement for a partial goal: each wanted solid is carried to its place and locked, and
//! then the wanted fluid is filled in.

use super::{Attempt, Mover, Status, SweepOrder};
use crate::engine::fluid;
use crate::model::{Board, Cell, Piece, Puzzle};
use crate::runtime::{Halt, Work};

/// How many tries that bring a piece no nearer end the attempt.
const PATIENCE: usize = 60;

pub struct PartialAttempt<'a> {
    board: Board<'a>,
    mover: Mover<'a>,
    /// The wanted solids that are not yet locked, the next one last.
    solids: Vec<Piece>,
    /// The cells in which fluid is wanted.
    wanted: Vec<Cell>,
    /// Whether even a first try takes a random route.
    varies: bool,
    /// How near the next solid has come, and the tries since then.
    least: usize,
    setbacks: usize,
}

impl<'a> Attempt<'a> for PartialAttempt<'a> {
    fn new(puzzle: &'a Puzzle, number: u64, seed: u64, work: Work<'a>) -> Self {
        let board = Board::new(puzzle, puzzle.start());
        let mut mover = Mover::new(puzzle, seed, work);
        let fluid_kind = puzzle.fluid_kind();
        let (fluids, mut solids): (Vec<Piece>, Vec<Piece>) =
            puzzle.goal().iter().partition(|piece| Some(piece.kind) == fluid_kind);
        if number % 16 < 8 {
            let order = SweepOrder::new(puzzle, 1, 0, number);
            solids.sort_by_key(|piece| order.ranks[piece.place]);
        } else {
            mover.random.shuffle(&mut solids);
        }
        solids.reverse();
        let wanted = fluids.iter().map(|piece| piece.place).collect();
        Self { board, mover, solids, wanted, varies: number > 0, least: usize::MAX, setbacks: 0 }
    }

    fn go_on(&mut self) -> Result<Status, Halt> {
        let board = &mut self.board;
        while let Some(piece) = self.solids.pop_if(|piece| board.grid().holds(*piece)) {
            board.puzzle.cells_of(piece).for_each(|cell| board.set_locked(cell, true));
            (self.least, self.setbacks) = (usize::MAX, 0);
        }
        match self.solids.last() {
            Some(&piece) => self.bring_nearer(piece),
            None => self.fill_in(),
        }
    }

    fn work(&self) -> &Work<'a> {
        &self.mover.work
    }
}

impl PartialAttempt<'_> {
    /// Tries to bring a solid of the piece's kind to its place, and keeps the progress.
    fn bring_nearer(&mut self, piece: Piece) -> Result<Status, Halt> {
        let Self { board, mover, least, setbacks, .. } = self;
        let kind = board.puzzle.kind(piece.kind);
        mover.work.spend(board.solids().len() / 4)?;
        let mut candidates: Vec<(usize, usize)> = (board.solids().iter().enumerate())
            .filter(|(_, it)| it.kind == piece.kind && !board.is_locked(it.place))
            .filter(|(_, it)| kind.may_travel(mover.gaps(it.place, piece.place)))
            .map(|(id, it)| (mover.distance(it.place, piece.place), id))
            .collect();
        candidates.sort_unstable();
        if candidates.is_empty() || *setbacks > PATIENCE {
            return Ok(Status::Stuck);
        }
        // The nearest may be walled off, so the others get their turn.
        let (distance, id) = candidates[*setbacks / 8 % candidates.len()];
        *setbacks = if distance < *least { 0 } else { *setbacks + 1 };
        *least = distance.min(*least);
        mover.noise = if self.varies || *setbacks > 0 { 8 } else { 0 };
        if !mover.advance(board, id, piece.place, *setbacks % 2 == 1)? {
            let radius = kind.shape.height.max(kind.shape.width) + 2 + *setbacks / 8;
            mover.random_walk(board, board.solids()[id].place, radius, radius * radius)?;
        }
        Ok(Status::Unfinished)
    }

    /// Tries to clear the wanted cells of solids, and then fills them.
    fn fill_in(&mut self) -> Result<Status, Halt> {
        let Self { board, mover, wanted, setbacks, .. } = self;
        if mover.vacate(board, wanted)? {
            let is_filled = fluid::fill(board, wanted, &mut mover.work)?;
            return Ok(if is_filled { Status::Solved(board.take_log()) } else { Status::Stuck });
        }
        // A try that fails at once has still marked every cell.
        mover.work.spend(wanted.len().saturating_sub(1024) / 4)?;
        *setbacks += 1;
        Ok(if *setbacks < PATIENCE + wanted.len() / 8 { Status::Unfinished } else { Status::Stuck })
    }
}
