//! Beam search: breadth-first layers of which only the most promising positions are kept. It finds
//! short solutions, and proves nothing. See docs/best.md.

mod blocks;
mod cells;
mod domain;
mod layers;
mod passes;
mod places;
mod scores;
mod seen;
mod styles;
#[cfg(test)]
mod tests;
mod tiles;

use self::blocks::Blocks;
use self::domain::{MOST_CELLS, Move};
use self::passes::{Plan, Search, passes};
use self::tiles::Numbered;
use super::{Engine, Task, Turn};
use crate::model::{Cell, Finding, Metric, Puzzle, Rule, Rule::*, Step, Tray, steps_of_moves};
use crate::runtime::{Halt, Stop, Work};

pub struct Beam;

impl Engine for Beam {
    const NAME: &str = "beam";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors, SeveralGoals];

    fn supports(puzzle: &Puzzle) -> bool {
        !puzzle.start().is_empty()
            && puzzle.floor_area().max(puzzle.kinds().len() + 1) <= MOST_CELLS
    }

    /// A turn ends at the next solution, which is shorter than the last.
    fn start(task: Task<'_>) -> Turn<'_> {
        let mut search = None;
        Box::new(move |work| {
            let search = match &mut search {
                Some(search) => search,
                empty => empty.insert(BeamSearch::new(task)?),
            };
            let steps = search.improve(work)?.then(|| search.steps()).flatten();
            Ok(steps.map_or(Finding::Nothing, |steps| Finding::Solution { steps, optimal: None }))
        })
    }
}

/// Passes of growing width, and the shortest solution so far in the task's metric.
///
/// The solutions that it goes through depend on neither the threads nor the shares. If memory runs
/// short it narrows the beam, and fails only if even the narrowest does not fit.
pub struct BeamSearch<'a> {
    puzzle: &'a Puzzle,
    metric: Metric,
    /// The cells that are not walls, in reading order. A [`Move`] counts in these.
    floor: Vec<Cell>,
    passes: Box<dyn Search + 'a>,
}

impl<'a> BeamSearch<'a> {
    /// [`Beam`] must support the puzzle.
    pub fn new(task: Task<'a>) -> Result<Self, Stop> {
        // On an open board, each position has hundreds of successors.
        let is_open = task.puzzle.inner_floor_and_holes().1 > 12;
        Self::with(task, Plan::Growing(if is_open { 32 } else { 256 }))
    }

    /// A search that ends after one round of this width, for a solution that it is to adopt.
    pub fn one_round(task: Task<'a>, width: usize) -> Result<Self, Stop> {
        Self::with(task, Plan::OneRound(width))
    }

    fn with(task: Task<'a>, plan: Plan) -> Result<Self, Stop> {
        let Task { puzzle, metric, budget, .. } = task;
        let floor: Vec<_> = puzzle.frame().cells().filter(|&it| !puzzle.is_wall(it)).collect();
        let tray = Tray::numbered(puzzle).filter(Tray::is_mostly_named);
        let passes = match (tray, floor.len()) {
            (Some(tray), _) => passes(Numbered::new(task, &tray, &floor)?, plan, budget),
            (_, ..=64) => passes(Blocks::<1>::new(task, &floor, plan)?, plan, budget),
            (_, ..=128) => passes(Blocks::<2>::new(task, &floor, plan)?, plan, budget),
            _ => passes(Blocks::<4>::new(task, &floor, plan)?, plan, budget),
        };
        Ok(Self { puzzle, metric, floor, passes })
    }

    /// Goes on until it has a shorter solution, and returns `false` if it has nothing more to try.
    /// A share is overrun by at most one layer.
    pub fn improve(&mut self, work: &Work) -> Result<bool, Halt> {
        self.passes.improve(work)
    }

    /// Goes on until the share is spent or there is nothing more to try, and returns the length of
    /// the shortest solution so far.
    pub fn shortest_within(&mut self, work: &Work) -> Result<Option<usize>, Stop> {
        loop {
            match self.improve(work) {
                Ok(true) => {}
                Ok(false) | Err(Halt::Spent) => return Ok(self.passes.best().map(<[_]>::len)),
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
    }

    /// The shortest solution so far.
    pub fn steps(&self) -> Option<Vec<Step>> {
        let cell = |place: u8| self.floor[usize::from(place)];
        let moves = self.passes.best()?.iter().map(|it| (cell(it.from), cell(it.to)));
        Some(steps_of_moves(self.puzzle, self.metric, moves))
    }

    /// Takes over a solution that was found otherwise, if it is shorter.
    pub fn adopt(&mut self, steps: &[Step]) {
        self.passes.adopt(Move::all_of(steps, self.metric, self.puzzle.frame(), &self.floor));
    }
}
