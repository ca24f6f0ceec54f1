//! Breadth-first search: a shortest solution, or the proof that there is none.

mod bidirectional;
mod forward;
mod graph;
mod reconstruct;
#[cfg(test)]
mod tests;
mod thresholds;

use std::cell::Cell;
use std::fmt;

use serde::{Deserialize, Serialize};

use self::reconstruct::reconstruct;
use self::thresholds::ThresholdSchedule;
use super::{Engine, Switches, Task, Turn};
use crate::algorithms::{Fixed, Width};
use crate::frontier::{Context, Pool, SavedFrontier};
use crate::model::Rule::*;
use crate::model::{Finding, Grid, Metric, Puzzle, Reason, Rule};
use crate::runtime::{Folder, Halt, Loading, Saving, Stop, Work};
use crate::space::{self, Space, SpaceOptions};

pub struct BreadthFirst;

impl Engine for BreadthFirst {
    fn name(&self) -> &'static str {
        "breadth-first"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks, PartialGoal]
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        Box::new(move |work| search(task, work))
    }
}

/// For tests: how to search from the outset, wherever that is possible. All find the same solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Plain,
    Bounded,
    Bidirectional,
}

impl Strategy {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Bounded, Self::Bidirectional];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Bounded => "bounded",
            Self::Bidirectional => "bidirectional",
        }
    }
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
pub enum SearchState {
    Forward(ThresholdSchedule, SavedFrontier),
    Bidirectional([SavedFrontier; 2]),
}

/// Only a search with no bound on its share saves checkpoints, or resumes one.
fn search(task: Task, work: &Work) -> Result<Finding, Halt> {
    let Task { puzzle, metric, budget, folder, lower_bound, switches } = task;
    let Switches { strategy, portable, eager } = switches;
    if Grid::new(puzzle, puzzle.start()).meets_goal() {
        budget.count_states(1);
        return Ok(Finding::Solution { steps: Vec::new(), optimal: Some(metric) });
    }
    let options = SpaceOptions { canonical: true, portable };
    let space = &*space::for_puzzle(puzzle, options);
    let saved = folder.filter(|_| work.is_unbounded()).map_or(Ok(None), Folder::resume)?;
    let pool = Pool::new(space.key_words(), budget);
    let context = Context { pool: &pool, budget, work, folder, eager };
    macro_rules! search {
        ($width:expr) => {
            Search { puzzle, space, options, metric, strategy, context, lower_bound, width: $width }
                .decide(saved)
        };
    }
    match space.key_words() {
        1 => search!(Fixed::<1>),
        2 => search!(Fixed::<2>),
        words => search!(words),
    }
}

pub struct Search<'a, W> {
    pub puzzle: &'a Puzzle,
    pub space: &'a dyn Space,
    pub options: SpaceOptions,
    pub metric: Metric,
    pub strategy: Option<Strategy>,
    pub context: Context<'a>,
    pub lower_bound: &'a Cell<usize>,
    pub width: W,
}

impl<W: Width> Search<'_, W> {
    fn decide(&self, saved: Option<(SearchState, Loading)>) -> Result<Finding, Halt> {
        let Some((state, loading)) = saved else {
            return match self.puzzle.has_full_goal() && self.strategy.is_none() {
                true => self.search_bidirectional(&self.space.canonical_key(self.puzzle.goal())),
                false => self.search_forward(),
            };
        };
        match state {
            SearchState::Forward(schedule, frontier) => {
                self.resume_forward(schedule, &frontier, loading)
            }
            SearchState::Bidirectional(frontiers) => self.resume_bidirectional(&frontiers, loading),
        }
    }

    /// Records that no solution is shorter than this.
    pub fn raise_lower_bound(&self, length: usize) {
        self.lower_bound.set(self.lower_bound.get().max(length));
        self.context.budget.set_depth(self.lower_bound.get().saturating_sub(1));
    }

    /// To be called between layers.
    pub fn save_if_due(
        &self,
        state: impl FnOnce(&Folder, &mut Saving) -> Result<SearchState, Stop>,
    ) -> Result<(), Stop> {
        let Context { work, folder, eager, .. } = self.context;
        match folder {
            Some(folder) if work.is_unbounded() && (eager || folder.is_save_due()) => {
                folder.save(self.lower_bound.get(), |saving| state(folder, saving))
            }
            _ => Ok(()),
        }
    }

    /// The best solution, given the arguments that `reconstruct` describes.
    pub fn solution<F: FnMut(&[u64]) -> Result<bool, Stop>>(
        &self,
        goals: &[u64],
        length: usize,
        filter: impl Fn(usize) -> F,
    ) -> Result<Finding, Halt> {
        let Self { puzzle, space, metric, context, .. } = *self;
        let steps = reconstruct(puzzle, space, metric, goals, length, filter, context.budget)?;
        Ok(Finding::Solution { steps, optimal: Some(metric) })
    }

    /// The proof, once one side has run out after `seen` positions.
    pub fn exhausted(&self, from_goal: bool, seen: u64) -> Finding {
        Exhausted { from_goal, seen, is_mirrored: self.space.mirror().is_some() }.into()
    }
}

#[derive(Debug)]
struct Exhausted {
    from_goal: bool,
    seen: u64,
    is_mirrored: bool,
}

impl Reason for Exhausted {}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { from_goal, seen, is_mirrored } = *self;
        let count = format!("({seen} searched, mirror images counted once)");
        match (from_goal, seen, is_mirrored) {
            (false, 1, false) => write!(f, "no piece can move"),
            (false, _, false) => {
                write!(f, "none of the {seen} positions that can be reached meets the goal")
            }
            (false, _, true) => write!(f, "no position that can be reached meets the goal {count}"),
            (true, 0, _) => write!(f, "the other pieces do not fit around the goal"),
            (true, 1, false) => write!(f, "at the goal no piece can move"),
            (true, _, false) => {
                write!(f, "the start is not among the {seen} positions that lead to the goal")
            }
            (true, _, true) => {
                write!(f, "the start is not among the positions that lead to the goal {count}")
            }
        }
    }
}
