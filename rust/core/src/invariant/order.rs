//! On a board one cell wide, pieces keep their order.
//!
//! Sound because a piece without gaps can pass neither a wall nor another piece there. Nothing else
//! constrains it, so where the order agrees this gives a solution. Other boards, doors, and pieces
//! with gaps are left to [`passing`], [`lanes`] and [`corridors`].

use super::line::Line;
use super::{corridors, lanes, passing};
use crate::model::{Direction, Finding, Grid, Kind, Metric, Piece, PieceName, Puzzle, Reason};
use crate::runtime::{Halt, Work};

#[derive(Debug, thiserror::Error)]
enum OutOfOrder {
    #[error("the goal has {0}, which axis locks rule out")]
    Locked(PieceName),
    #[error(
        "pieces cannot pass each other on a board one cell wide, \
         and their order leaves no way to have {0} as the goal does"
    )]
    Line(PieceName),
}

impl Reason for OutOfOrder {}

pub fn decide(puzzle: &Puzzle, work: &mut Work) -> Result<Finding, Halt> {
    let frame = puzzle.frame();
    if frame.height.min(frame.width) > 1
        || puzzle.has_doors()
        || !puzzle.kinds().iter().all(|k| k.shape.is_rectangle())
    {
        return prove(puzzle, work);
    }
    let onward = if frame.height == 1 { Direction::Right } else { Direction::Down };
    let [start, goal] = [puzzle.start(), puzzle.goal()].map(|pieces| Grid::new(puzzle, pieces));
    let is_fixed = |cell| {
        puzzle.is_wall(cell) || start.owner(cell).is_some_and(|id| !start.kind(id).slides(onward))
    };
    let is_ruled_out = |piece: &&Piece| {
        let is_bound =
            puzzle.cells_of(**piece).any(is_fixed) || !puzzle.kind(piece.kind).slides(onward);
        is_bound && !start.holds(**piece)
    };
    if let Some(&piece) = puzzle.goal().iter().find(is_ruled_out) {
        return Ok(OutOfOrder::Locked(puzzle.name(piece)).into());
    }

    let mut steps = Vec::new();
    let cells: Vec<_> = frame.cells().collect();
    for stretch in cells.split(|&cell| is_fixed(cell)).filter(|stretch| !stretch.is_empty()) {
        work.spend(frame.area())?;
        let [line, goal] = [&start, &goal].map(|grid| Line::new(grid, stretch, |_| Some(0)));
        match line.choose_for(&goal, work)? {
            Ok(chosen) => {
                line.slide_to(&line.leads_for(&goal, &chosen), puzzle, onward, &mut steps)
            }
            Err(piece) => return Ok(OutOfOrder::Line(puzzle.name(piece)).into()),
        }
    }
    Ok(Finding::Solution { steps, optimal: puzzle.has_full_goal().then_some(Metric::Steps) })
}

fn prove(puzzle: &Puzzle, work: &mut Work) -> Result<Finding, Halt> {
    if let Some(reason) = passing::prove(puzzle, work)? {
        return Ok(reason.into());
    }
    let has_locks = puzzle.kinds().iter().any(Kind::is_locked);
    let has_walls = puzzle.floor_area() < puzzle.frame().area();
    if !has_locks && !has_walls {
        return Ok(Finding::Nothing);
    }
    let _tables = work.budget.claim_for(puzzle.table_bytes(40, 128))?;
    let grids = [puzzle.start(), puzzle.goal()].map(|pieces| Grid::new(puzzle, pieces));
    if has_locks && let Some(reason) = lanes::prove(puzzle, &grids, work)? {
        return Ok(reason.into());
    }
    if has_walls && let Some(reason) = corridors::prove(puzzle, &grids, work)? {
        return Ok(reason.into());
    }
    Ok(Finding::Nothing)
}
