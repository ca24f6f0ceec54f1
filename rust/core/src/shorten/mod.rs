//! Makes any solution shorter. See docs/shortening.md.
//!
//! Each pass takes legal steps and gives legal steps, never more of them. One pass makes room for
//! another, so they take turns, forwards and backwards, while there is work to spare.

mod excursions;
mod refetch;
mod regroup;
mod reroute;
mod shortcut;
#[cfg(test)]
mod tests;
mod timeline;
mod trim;
mod windows;

use std::time::Duration;

pub use self::windows::Windows;
use self::{excursions::*, refetch::*, regroup::*, reroute::*, shortcut::*, timeline::*, trim::*};
use crate::model::{Grid, Puzzle, Rule, Rule::*, Step, Tray};
use crate::runtime::{Budget, Halt, Stop, Work};

const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors, SeveralGoals];
/// The rounds go through these lengths, so that the cuts fall in other places each time.
const SEGMENTS: [usize; 3] = [10, 15, 20];
const STRETCHES: [usize; 5] = [17, 45, 12, 150, 23];
/// So many rounds in a row may save nothing.
const PATIENCE: usize = 5;
/// About the work of rerouting, for each step. With less than half of it left, it is not begun.
const REROUTE_WORK: u64 = 80;
/// With up to so many holes and more than so many steps, a round must earn the next.
const FEW_HOLES: usize = 12;
const LONG: usize = 400_000;
const MOST_TILE_STEPS: usize = 2_000_000;
/// Ample time to join, replay and write one step. Shortening leaves that much of the time limit.
const NANOS_TO_FINISH: u64 = 100;

/// What a pass gives back.
type Steps = Result<Vec<Step>, Halt>;

/// With one hole and distinct tiles, no pass finds anything to save. On other tiles the passes take
/// far more time and memory than a construction of millions of steps is worth.
pub fn is_worth_shortening(puzzle: &Puzzle, steps: &[Step]) -> bool {
    let is_beyond_help = |tray: Tray| {
        (tray.is_numbered() && puzzle.has_full_goal()) || steps.len() > MOST_TILE_STEPS
    };
    !Tray::of(puzzle).is_some_and(is_beyond_help)
}

/// Leaves a solution of no more steps. At a stop, that is the shortest so far.
pub fn shorten(puzzle: &Puzzle, steps: &mut Vec<Step>, budget: &Budget) -> Result<(), Stop> {
    if steps.is_empty() || !puzzle.uses_only(RULES) {
        return Ok(());
    }
    // The passes keep records for each cell, each step, and each cell that a step enters.
    let claim = budget.claim_for(200 * puzzle.frame().padded_area() + 36 * steps.len())?;
    let entered = Work::unbounded(budget, |work| cells_entered(puzzle, steps, work))?;
    claim.add(entered.saturating_mul(24))?;
    let to_finish = Duration::from_nanos(NANOS_TO_FINISH * (steps.len() + entered / 10) as u64);
    budget.keeping_back(to_finish, || Work::unbounded(budget, |work| improve(puzzle, steps, work)))
}

/// Short solutions get several rounds, long ones about one, and the longest only the cheap passes.
pub fn work_allowed(steps: usize) -> u64 {
    let steps = steps as u64;
    (1000 * steps).min(10_000_000 + 60 * steps).min(40_000_000)
}

/// Whether a round saved too little to go on. Where holes are few, placement has fetched the nearest
/// already, and a long solution takes as long to shorten by a hundredth as it took to build.
fn is_meagre(puzzle: &Puzzle, before: usize, after: usize) -> bool {
    let is_placed = puzzle.hole_count() <= FEW_HOLES && !puzzle.has_only_units();
    is_placed && after > LONG && before - after < before / 50
}

fn cells_entered(puzzle: &Puzzle, steps: &[Step], work: &mut Work) -> Result<usize, Halt> {
    let mut grid = Grid::new(puzzle, puzzle.start());
    for &step in steps {
        let id = grid.play(step);
        work.spend(grid.kind(id).shape.entered(step).len())?;
    }
    Ok(work.spent() as usize)
}

fn improve(puzzle: &Puzzle, best: &mut Vec<Step>, work: &mut Work) -> Result<(), Halt> {
    let (start, limit) = (&Grid::new(puzzle, puzzle.start()), work_allowed(best.len()));
    let original = best.len();
    // Rerouted ways of equal length may take more moves.
    let keep = |steps: &Vec<Step>, best: &mut Vec<Step>| {
        if steps.len() < original {
            best.clone_from(steps);
        }
    };
    let mut steps = cut_excursions(start, best, work)?;
    trim(puzzle, &mut steps);
    keep(&steps, best);
    let (mut round, mut last_gain) = (0, 0);
    while round < last_gain + PATIENCE && work.spent() < limit {
        let before = steps.len();
        let end = (round % 2 == 1).then(|| reverse(start, &mut steps));
        let from = end.as_ref().unwrap_or(start);
        if puzzle.fluid_kind().is_some() && work.spent() < limit {
            steps = refetch(from, &steps, STRETCHES[round % STRETCHES.len()], work, limit)?;
        }
        if work.spent() + REROUTE_WORK / 2 * (steps.len() as u64) < limit {
            steps = reroute(from, &steps, SEGMENTS[round % SEGMENTS.len()], work, limit)?;
            steps = regroup(from, &steps, work)?;
        }
        if let Some(end) = end {
            reverse(&end, &mut steps);
        }
        steps = cut_excursions(start, &steps, work)?;
        trim(puzzle, &mut steps);
        keep(&steps, best);
        round += 1;
        if steps.len() < before {
            last_gain = round;
        }
        if is_meagre(puzzle, before, steps.len()) {
            break;
        }
    }
    *best = regroup(start, best, work)?;
    Ok(())
}

/// Makes the steps lead from their end to their start, and returns that end.
fn reverse<'p>(start: &Grid<'p>, steps: &mut [Step]) -> Grid<'p> {
    let mut grid = start.clone();
    for step in steps.iter_mut() {
        grid.play(*step);
        *step = step.reversed(start.puzzle.frame());
    }
    steps.reverse();
    grid
}
