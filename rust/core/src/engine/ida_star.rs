//! Iterative-deepening A* for numbered tiles: a shortest solution. See docs/tiles.md.
//!
//! Of all shortest solutions it gives the first in the order of the blank's directions. No
//! admissible estimate prunes that one, so it is the same with any tables and any threads.

mod descent;
mod iteration;
mod ladder;
mod shelf;

use self::iteration::{Iteration, Position};
use self::ladder::Ladder;
use super::{Engine, Task, Turn};
use crate::heuristic::tiles::{Additive, Estimator, Homes, Manhattan};
use crate::invariant::parity;
use crate::model::{Finding, Puzzle, Rule, Rule::*, Step, Tray};
use crate::runtime::{Budget, Halt, Stop, Work};

/// An iteration takes about this many times the work of the one before.
const GROWTH: u64 = 6;
/// An iteration that is expected to take less work is not worth sharing between threads.
const WORTH_THREADS: u64 = 100_000;

pub struct IdaStar;

impl Engine for IdaStar {
    const NAME: &str = "ida-star";
    const RULES: &[Rule] = &[Walls, Labels, PartialGoal];

    fn supports(puzzle: &Puzzle) -> bool {
        Tray::numbered(puzzle).is_some()
    }

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| {
            let _tables = task.budget.claim_for(parity::bytes_for(task.puzzle))?;
            // In a tray only parity can rule the goal out, and then the search would never end.
            if parity::prove(task.puzzle).is_some() {
                return Ok(Finding::Nothing);
            }
            let tray = Tray::of(task.puzzle).expect("the puzzle is supported");
            let steps = tray.in_puzzle(search(&tray, task, work)?);
            Ok(Finding::Solution { steps, optimal: Some(task.metric) })
        })
    }
}

/// How many solutions a puzzle of numbered tiles has of this length, which must be its shortest.
pub fn count_shortest(
    puzzle: &Puzzle,
    length: u32,
    budget: &Budget,
) -> Option<Result<usize, Stop>> {
    let tray = Tray::of(puzzle).filter(|_| IdaStar::takes(puzzle))?;
    let start = Position::at_start(&tray);
    Some(Work::unbounded(budget, |work| {
        // The search that proved the length has left the tables that it was worth.
        let mut ladder = Homes::of(&tray).map(|homes| Ladder::new(homes, work));
        let tables = ladder.as_mut().map_or(Ok(None), |it| it.tables_for(0))?;
        let iteration = Iteration::new(&start, length, work);
        match tables {
            Some(it) => {
                iteration.count(Additive::new(it, tray.frame, &start.tiles, start.blank), true)
            }
            None => iteration.count(Manhattan::new(tray.frame, &start.tiles), true),
        }
    }))
}

fn search(tray: &Tray, task: Task, work: &Work) -> Result<Vec<Step>, Halt> {
    let start = Position::at_start(tray);
    let manhattan = Manhattan::new(tray.frame, &start.tiles);
    let mut ladder = Homes::of(tray).map(|homes| Ladder::new(homes, work));
    // A full goal fixes the blank's end, and so whether the length is even or odd.
    let rise = if tray.goal.len() == tray.start.len() { 2 } else { 1 };
    let (mut threshold, mut last_work) = (manhattan.estimate(), 0);
    loop {
        let expected =
            if task.switches.eager { u64::from(threshold).pow(4) } else { GROWTH * last_work };
        let tables = ladder.as_mut().map_or(Ok(None), |it| it.tables_for(expected))?;
        let additive = tables.map(|it| Additive::new(it, tray.frame, &start.tiles, start.blank));
        threshold = threshold.max(additive.as_ref().map_or(0, Estimator::estimate));
        task.budget.set_depth(threshold as usize);
        task.lower_bound.update(|bound| bound.max(threshold as usize));

        // How far threads get within a share is a matter of chance.
        let is_shared = work.is_unbounded() && (expected >= WORTH_THREADS || task.switches.eager);
        let (iteration, spent) = (Iteration::new(&start, threshold, work), work.spent());
        let found = match additive {
            Some(additive) => iteration.run(additive, is_shared),
            None => iteration.run(manhattan.clone(), is_shared),
        };
        last_work = work.spent() - spent;
        ladder.iter_mut().for_each(|it| it.count(last_work));
        match found? {
            Some(steps) => return Ok(steps),
            None => threshold += rise,
        }
    }
}
