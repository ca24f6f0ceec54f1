//! Direct placement for a partial goal: each wanted solid is carried to its place and locked, and
//! then the wanted fluid is filled in.

use super::{Attempt, AttemptResult, Mover, SweepOrder};
use crate::engine::fluid;
use crate::model::{Board, Cell, Piece, Puzzle};
use crate::runtime::{Halt, Work};

/// How many tries that bring a piece no nearer end the attempt.
const PATIENCE: usize = 60;

pub fn attempt(puzzle: &Puzzle, attempt: Attempt, work: &mut Work) -> AttemptResult {
    let mut board = Board::new(puzzle, puzzle.start());
    let mut mover = Mover::new(puzzle, attempt.seed, work);
    let fluid_kind = puzzle.fluid_kind();
    let (fluids, mut solids): (Vec<Piece>, Vec<Piece>) =
        puzzle.goal().iter().partition(|piece| Some(piece.kind) == fluid_kind);
    if attempt.number % 16 < 8 {
        let order = SweepOrder::new(puzzle, 1, 0, attempt.number);
        solids.sort_by_key(|piece| order.ranks[piece.place]);
    } else {
        mover.random.shuffle(&mut solids);
    }

    for piece in solids {
        if !place(&mut mover, &mut board, piece, attempt.number > 0)? {
            return Ok(None);
        }
        puzzle.cells_of(piece).for_each(|cell| board.set_locked(cell, true));
    }
    let wanted: Vec<Cell> = fluids.iter().map(|piece| piece.place).collect();
    let mut is_clear = false;
    for _ in 0..PATIENCE + wanted.len() / 8 {
        is_clear = mover.vacate(&mut board, &wanted)?;
        if is_clear {
            break;
        }
        // A try that fails at once has still marked every cell.
        mover.work.spend(wanted.len().saturating_sub(1024) / 4)?;
    }
    let filled = is_clear && fluid::fill(&mut board, &wanted, mover.work)?;
    Ok(filled.then(|| board.into_log()))
}

/// Brings a solid of the piece's kind to its place, keeping the progress of each try.
fn place(mover: &mut Mover, board: &mut Board, piece: Piece, vary: bool) -> Result<bool, Halt> {
    let kind = board.puzzle.kind(piece.kind);
    let (mut setbacks, mut least) = (0, usize::MAX);
    while !board.grid().holds(piece) {
        mover.work.spend(board.solids().len() / 4)?;
        let mut candidates: Vec<(usize, usize)> = (board.solids().iter().enumerate())
            .filter(|(_, it)| it.kind == piece.kind && !board.is_locked(it.place))
            .filter(|(_, it)| kind.may_travel(mover.gaps(it.place, piece.place)))
            .map(|(id, it)| (mover.distance(it.place, piece.place), id))
            .collect();
        candidates.sort_unstable();
        if candidates.is_empty() || setbacks > PATIENCE {
            return Ok(false);
        }
        // The nearest may be walled off, so the others get their turn.
        let (distance, id) = candidates[setbacks / 8 % candidates.len()];
        setbacks = if distance < least { 0 } else { setbacks + 1 };
        least = least.min(distance);
        mover.noise = if vary || setbacks > 0 { 8 } else { 0 };
        if !mover.advance(board, id, piece.place, setbacks % 2 == 1)? {
            let radius = kind.shape.height.max(kind.shape.width) + 2 + setbacks / 8;
            mover.random_walk(board, board.solids()[id].place, radius, radius * radius)?;
        }
    }
    Ok(true)
}
