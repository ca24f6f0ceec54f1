//! Builds solutions piece by piece, for boards of any size.
//!
//! Neither engine proves anything: an attempt that gets stuck is dropped, and the next one goes
//! through the cells in another order.

mod anneal;
mod fetch;
mod mover;
mod packing;
mod pair;
mod partial;
mod partners;
mod placement;
mod restarts;
mod route;
mod sweep;
mod sweep_order;
mod tuning;

use self::{anneal::*, mover::*, packing::*, pair::*, partners::*, restarts::*};
use self::{route::*, sweep_order::*, tuning::*};
use super::{Engine, Task, Turn};
use crate::model::{Puzzle, Rule, Rule::*};

/// Locks only solids, and leaves the fluid to the end. For partial goals, and boards with few holes.
pub struct Placement;

impl Engine for Placement {
    const NAME: &str = "placement";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal];

    fn supports(puzzle: &Puzzle) -> bool {
        !puzzle.has_full_goal() || puzzle.hole_count() <= placement::MOST_HOLES
    }

    fn start(task: Task<'_>) -> Turn<'_> {
        let attempt =
            if task.puzzle.has_full_goal() { placement::attempt } else { partial::attempt };
        Box::new(move |work| with_restarts(task.puzzle, work, attempt))
    }
}

/// Locks every cell in turn.
pub struct Sweep;

impl Engine for Sweep {
    const NAME: &str = "sweep";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks];

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| with_restarts(task.puzzle, work, sweep::attempt))
    }
}
