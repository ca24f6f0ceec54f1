//! Breadth-first search: a shortest solution, or the proof that there is none.

mod bidirectional;
mod forward;
mod graph;
mod reconstruct;
#[cfg(test)]
mod tests;
mod thresholds;
mod upper_bound;

use std::mem::replace;

use serde::{Deserialize, Serialize};

use self::thresholds::ThresholdSchedule;
use self::upper_bound::UpperBound;
use super::{Engine, Switches, Task, Turn};
use crate::algorithms::{Fixed, Width};
use crate::frontier::{Context, FilterForm, Pool, SavedFrontier};
use crate::model::{Exhausted, Finding, Grid, Metric, Puzzle, Rule, Rule::*, Step};
use crate::runtime::{Folder, Halt, Loading, Saving, Stop, Work};
use crate::space::{self, Space, SpaceOptions};

pub struct BreadthFirst;

impl Engine for BreadthFirst {
    const NAME: &str = "breadth-first";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors, SeveralGoals];

    fn start(task: Task<'_>) -> Turn<'_> {
        let (puzzle, frame) = (task.puzzle, task.puzzle.frame());
        // Patterns need a board of one word. Saved searches hold the keys of the whole board.
        let inside = frame.height.saturating_sub(2) * frame.width.saturating_sub(2);
        let would_fit = frame.area() > 64 && inside <= 64 && task.folder.is_none();
        let (inner, mut earlier_work) = (would_fit.then(|| puzzle.unframed()).flatten(), 0);
        Box::new(move |work| {
            let task = Task { puzzle: inner.as_ref().unwrap_or(puzzle), ..task };
            let mut finding = search(task, work, replace(&mut earlier_work, work.share()))?;
            if let (Some(inner), Finding::Solution { steps, .. }) = (&inner, &mut finding) {
                for step in steps {
                    let [row, col] = inner.frame().coordinates(step.from()).map(usize::from);
                    *step = Step::new(frame.at(row + 1, col + 1), step.direction());
                }
            }
            Ok(finding)
        })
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
        ["plain", "bounded", "bidirectional"][self as usize]
    }
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
pub enum SearchState {
    Forward(ThresholdSchedule, SavedFrontier),
    Bidirectional([SavedFrontier; 2]),
}

/// Each turn begins anew. `earlier_work` is the share of the last, which did not suffice.
fn search(task: Task, work: &Work, earlier_work: u64) -> Result<Finding, Halt> {
    let Task { puzzle, metric, budget, folder, switches, .. } = task;
    // A board of one word may get patterns, of which up to three exist at once, each with a space.
    let spaces = if puzzle.frame().area() <= 64 { 4 } else { 1 };
    let _tables =
        task.budget.claim_for(spaces * space::bytes_for(puzzle) + puzzle.table_bytes(16, 32))?;
    if Grid::new(puzzle, puzzle.start()).meets_goal() {
        budget.count_states(1);
        return Ok(Finding::Solution { steps: Vec::new(), optimal: Some(metric) });
    }
    let packed = SpaceOptions { canonical: true, portable: switches.portable, quickest_for: None };
    let quickest_for = (folder.is_none() && !switches.packed).then_some(metric);
    let options = SpaceOptions { quickest_for, ..packed };
    let space = space::for_puzzle(puzzle, options);
    let schedule = ThresholdSchedule::new(puzzle, switches.strategy, earlier_work);
    match search_in(&*space, options, task, schedule, work) {
        // The quickest keys are not always the shortest.
        Err(Halt::Stopped(stop))
            if stop.is_want_of_memory()
                && work.is_unbounded()
                && space.least_key_words() < space.key_words() =>
        {
            budget.resume();
            search_in(&*space::for_puzzle(puzzle, packed), packed, task, schedule, work)
        }
        ending => ending,
    }
}

/// Only a search with no bound on its share saves checkpoints, or resumes one.
fn search_in(
    space: &dyn Space,
    options: SpaceOptions,
    task: Task,
    schedule: ThresholdSchedule,
    work: &Work,
) -> Result<Finding, Halt> {
    let Task { puzzle, metric, budget, folder, lower_bound, switches, .. } = task;
    let Switches { strategy, eager, .. } = switches;
    let saved = folder.filter(|_| work.is_unbounded()).map_or(Ok(None), Folder::resume)?;
    let pool = Pool::new(space.key_words(), budget);
    let filter = match folder {
        Some(_) => FilterForm::Fingerprints,
        None => FilterForm::for_successors(space::most_successors(puzzle)),
    };
    let context = Context { pool: &pool, budget, work, folder, filter, eager };
    macro_rules! search {
        ($width:expr) => {
            Search { puzzle, space, options, metric, strategy, context, lower_bound, width: $width }
                .decide(saved, schedule, UpperBound::new(task, work))
        };
    }
    let marks = space.operator_bits();
    match space.key_words() {
        1 => search!(Fixed::<1> { marks }),
        2 => search!(Fixed::<2> { marks }),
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
    pub lower_bound: &'a std::cell::Cell<usize>,
    pub width: W,
}

impl<W: Width> Search<'_, W> {
    fn decide(
        &self,
        saved: Option<(SearchState, Loading)>,
        schedule: ThresholdSchedule,
        upper: UpperBound,
    ) -> Result<Finding, Halt> {
        let Self { puzzle, space, strategy, .. } = *self;
        match saved {
            None if puzzle.has_full_goal() && strategy.is_none() => {
                self.search_bidirectional(&space.canonical_key(puzzle.goal()))
            }
            None => self.search_forward(schedule, None, upper),
            Some((SearchState::Forward(schedule, saved), loading)) => {
                self.search_forward(schedule, Some((saved, loading)), upper)
            }
            Some((SearchState::Bidirectional(saved), loading)) => self.resume(&saved, loading),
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

    /// The proof, once one side has run out after `seen` positions.
    pub fn exhausted(&self, from_goal: bool, seen: u64) -> Finding {
        let merged = self.space.mirror().map(|_| "mirror images");
        Exhausted { from_goal, seen, merged }.into()
    }
}
