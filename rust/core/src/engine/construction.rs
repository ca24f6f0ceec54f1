//! Builds solutions piece by piece, for boards of any size.
//!
//! No engine here proves anything: an attempt that gets stuck is dropped, and the next one goes
//! through the cells in another order. One that is unfinished goes on in the next turn.

mod anneal;
mod cloud;
mod coupling;
mod dice;
mod fetch;
mod few_holes;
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
#[cfg(test)]
mod tests;
mod tidy;
mod tuning;

use self::{anneal::*, mover::*, packing::*, pair::*, partners::*, restarts::*};
use self::{dice::*, route::*, sweep_order::*, tidy::*, tuning::*};
use super::{Engine, Task, Turn};
use crate::model::{Puzzle, Rule, Rule::*};

/// Locks only solids, and leaves the fluid to the end. For partial goals, and boards with few holes.
pub struct Placement;

impl Engine for Placement {
    const NAME: &str = "placement";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal];

    fn supports(puzzle: &Puzzle) -> bool {
        !puzzle.has_full_goal()
            || (puzzle.floor_area() > 0 && puzzle.hole_count() <= placement::MOST_HOLES)
    }

    fn start(task: Task<'_>) -> Turn<'_> {
        match task.puzzle.has_full_goal() {
            true => with_restarts::<placement::PlacementAttempt>(task),
            false => with_restarts::<partial::PartialAttempt>(task),
        }
    }
}

/// Locks every cell in turn.
pub struct Sweep;

impl Engine for Sweep {
    const NAME: &str = "sweep";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks];

    fn start(task: Task<'_>) -> Turn<'_> {
        with_restarts::<sweep::SweepAttempt>(task)
    }
}

/// Packs every cell in turn, on boards that are too tight for the sweep.
pub struct Cloud;

impl Engine for Cloud {
    const NAME: &str = "cloud";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks];

    fn start(task: Task<'_>) -> Turn<'_> {
        with_restarts::<cloud::CloudAttempt>(task)
    }
}

/// Anneals both boards until they agree.
pub struct Coupling;

impl Engine for Coupling {
    const NAME: &str = "coupling";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks];

    fn supports(puzzle: &Puzzle) -> bool {
        coupling::supports(puzzle)
    }

    fn start(task: Task<'_>) -> Turn<'_> {
        with_restarts::<coupling::CouplingAttempt>(task)
    }
}
