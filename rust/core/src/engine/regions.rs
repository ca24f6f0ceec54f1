//! Search over positions in which the fluid is reduced to a number of holes for each region.
//!
//! Those positions are exact (see [`space`]), and whole keys are compared, so a side that runs out
//! of positions proves that there is no solution.

mod atlas;
mod crop;
mod heuristic;
mod key;
mod refine;
mod round;
mod search;
mod space;
mod store;
mod tiles;

use self::{
    atlas::*, crop::*, heuristic::*, key::*, round::*, search::*, space::*, store::*, tiles::*,
};
use super::{Engine, Task, Turn};
use crate::engine::fluid;
use crate::invariant::inventory;
use crate::model::{Board, Finding, Grid, Puzzle, Rule, Rule::*};
use crate::runtime::{Halt, Work};

pub struct Regions;

impl Engine for Regions {
    const NAME: &str = "regions";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal];

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| solve(task.puzzle, work))
    }
}

fn solve(puzzle: &Puzzle, work: &mut Work) -> Result<Finding, Halt> {
    let Some(mut space) = RegionSpace::new(puzzle, work)? else { return Ok(Finding::Nothing) };
    let (path_memory, mut log_memory) = (work.budget.claim(), work.budget.claim());
    let path = match search::find_path(&mut space, false, &path_memory, work)? {
        SearchEnd::Joined(path) => path,
        SearchEnd::Exhausted(proof) => return Ok(proof.into()),
    };
    let mut board = Board::new(puzzle, puzzle.start());
    refine::play(&mut space, &path, &mut board, &mut log_memory, work)?;
    let is_finished = if puzzle.has_full_goal() {
        fluid::arrange(&mut board, &Grid::new(puzzle, puzzle.goal()), work)?
    } else {
        let wanted = puzzle.goal().iter().filter(|piece| Some(piece.kind) == space.fluid);
        fluid::fill(&mut board, &wanted.map(|piece| piece.place).collect::<Vec<_>>(), work)?
    };
    debug_assert!(is_finished);
    Ok(Finding::Solution { steps: board.take_log(), optimal: None })
}

/// Decides a puzzle without working out the steps, if this engine applies.
pub fn is_solvable(puzzle: &Puzzle, work: &mut Work) -> Result<Option<bool>, Halt> {
    let Some(mut space) = RegionSpace::new(puzzle, work)? else { return Ok(None) };
    let end = search::find_path(&mut space, true, &work.budget.claim(), work)?;
    Ok(Some(matches!(end, SearchEnd::Joined(_))))
}

/// Steps `a` until its unlocked cells look like those of `b`. Returns false if it never can.
///
/// Locked cells count as walls, and must be the same on both boards. Unless it returns true,
/// nothing has moved.
pub fn connect(a: &mut Board, b: &Board, work: &mut Work) -> Result<bool, Halt> {
    work.spend(a.frame.area() / 8)?;
    let crop = Crop::new(a, b);
    if inventory::prove(&crop.puzzle).is_some() {
        return Ok(false);
    }
    let Finding::Solution { steps, .. } = solve(&crop.puzzle, work)? else { return Ok(false) };
    crop.replay(&steps, a);
    Ok(true)
}
