//! Pieces keep their order in a walled corridor that is one cell wide and has no fork.
//!
//! Sound because a rectangle covers one run of such a corridor, however that bends, and a step
//! moves the run by one cell. If the corridor is a ring, the order can only turn round it.

use super::line::Line;
use crate::model::{Cell, Grid, Piece, PieceName, Point, Puzzle, Reason};
use crate::runtime::{Halt, Work};

/// The work for each piece after which a ring is given up. Only long repeating patterns need more.
const RING_WORK_PER_PIECE: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error(
    "pieces cannot pass each other in the {} at row {}, column {}, \
     and their order leaves no way to have {piece} as the goal does",
    if *is_ring { "ring of cells" } else { "corridor that begins" }, first.0, first.1
)]
pub struct WalledInOrder {
    is_ring: bool,
    first: Point,
    piece: PieceName,
}

impl Reason for WalledInOrder {}

pub fn prove(
    puzzle: &Puzzle,
    grids: &[Grid; 2],
    work: &mut Work,
) -> Result<Option<WalledInOrder>, Halt> {
    work.spend(2 * puzzle.frame().area())?;
    let floor_beside =
        |cell| puzzle.frame().neighbours(cell).into_iter().filter(|&it| !puzzle.is_wall(it));
    let is_plain = |cell| {
        let is_rectangle =
            |grid: &Grid| grid.owner(cell).is_none_or(|id| grid.kind(id).shape.is_rectangle());
        floor_beside(cell).count() <= 2 && grids.iter().all(is_rectangle)
    };
    for cells in puzzle.walled_regions().filter(|cells| cells.iter().copied().all(is_plain)) {
        let end = cells.iter().copied().find(|&cell| floor_beside(cell).count() < 2);
        let mut path: Vec<Cell> = vec![end.unwrap_or(cells[0])];
        while path.len() < cells.len() {
            let (last, before) = (path[path.len() - 1], path[path.len().saturating_sub(2)]);
            path.extend(floor_beside(last).find(|&it| it != before));
        }
        let [start, goal] = grids.each_ref().map(|grid| Line::new(grid, &path, |_| Some(0)));
        let misplaced = match end {
            Some(_) => start.choose_for(&goal, work)?.err(),
            None => out_of_turn(ring(&start), ring(&goal), work)?,
        };
        if let Some(piece) = misplaced.filter(|_| start.pieces.len() > 1) {
            let (first, piece) = (puzzle.shown(path[0]), puzzle.name(piece));
            return Ok(Some(WalledInOrder { is_ring: end.is_none(), first, piece }));
        }
    }
    Ok(None)
}

/// The pieces round a ring. One that lies across the cut is at both ends of the line.
fn ring(line: &Line) -> &[Piece] {
    match &line.pieces[..] {
        [first, rest @ ..] if rest.last() == Some(first) => rest,
        all => all,
    }
}

/// A piece of the goal that is out of order, however the ring is turned.
fn out_of_turn(start: &[Piece], goal: &[Piece], work: &mut Work) -> Result<Option<Piece>, Halt> {
    let Some(spare) = start.len().checked_sub(goal.len()) else { return Ok(goal.last().copied()) };
    let (mut most_met, mut allowance) = (0, RING_WORK_PER_PIECE * start.len());
    for turn in 0..start.len() {
        let (mut met, mut skipped) = (0, 0);
        while met < goal.len() && skipped <= if met == 0 { 0 } else { spare } {
            let is_alike = start[(turn + met + skipped) % start.len()].kind == goal[met].kind;
            *(if is_alike { &mut met } else { &mut skipped }) += 1;
        }
        work.spend(met + skipped)?;
        let Some(left) = allowance.checked_sub(met + skipped) else { return Ok(None) };
        (most_met, allowance) = (most_met.max(met), left);
        if met == goal.len() {
            break;
        }
    }
    Ok(goal.get(most_met).copied())
}
