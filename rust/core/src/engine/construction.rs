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
mod search_tree;
mod sweep;
mod sweep_order;
mod tuning;

use self::restarts::with_restarts;
use super::{Engine, Task, Turn};
use crate::model::Rule::*;
use crate::model::{Puzzle, Rule};

/// Locks only solids, and leaves the fluid to the end. For partial goals, and boards with few holes.
pub struct Placement;

impl Engine for Placement {
    fn name(&self) -> &'static str {
        "placement"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks, PartialGoal]
    }

    fn supports(&self, puzzle: &Puzzle) -> bool {
        !puzzle.has_full_goal() || puzzle.hole_count() <= placement::MOST_HOLES
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        let attempt =
            if task.puzzle.has_full_goal() { placement::attempt } else { partial::attempt };
        Box::new(move |work| with_restarts(task.puzzle, work, attempt))
    }
}

/// Locks every cell in turn.
pub struct Sweep;

impl Engine for Sweep {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks]
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        Box::new(move |work| with_restarts(task.puzzle, work, sweep::attempt))
    }
}
