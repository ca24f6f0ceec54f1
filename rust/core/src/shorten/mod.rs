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

use self::excursions::cut_excursions;
use self::{refetch::refetch, regroup::regroup, reroute::reroute, trim::trim};
use crate::model::Rule::*;
use crate::model::{Grid, Piece, Puzzle, Rule, Step};
use crate::runtime::{Budget, Halt, Stop, Work};

const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal];
/// The rounds go through these lengths, so that the cuts fall in other places each time.
const SEGMENTS: [usize; 3] = [10, 15, 20];
const STRETCHES: [usize; 5] = [17, 45, 12, 150, 23];
/// So many rounds in a row may save nothing.
const PATIENCE: usize = 5;
/// About the work of rerouting, for each step. With less than half of it left, it is not begun.
const REROUTE_WORK: u64 = 80;

/// A solution of no more steps.
pub fn shorten(puzzle: &Puzzle, steps: Vec<Step>, budget: &Budget) -> Result<Vec<Step>, Stop> {
    if steps.is_empty() || !puzzle.uses_only(RULES) {
        return Ok(steps);
    }
    // To skip the work for want of memory would let the limit change the solution.
    let claim = budget.claim();
    claim.add(memory_needed(puzzle, &steps))?;
    Work::unbounded(budget, |work| improve(puzzle, &steps, work))
}

/// Short solutions get several rounds, long ones about one, and the longest only the cheap passes.
fn work_allowed(steps: usize) -> u64 {
    let steps = steps as u64;
    (1000 * steps).min(10_000_000 + 60 * steps).min(40_000_000)
}

/// The passes keep records for each cell, each step, and each cell that a step enters.
fn memory_needed(puzzle: &Puzzle, steps: &[Step]) -> usize {
    let mut grid = Grid::new(puzzle, puzzle.start());
    let mut bytes = 200 * puzzle.frame().padded_area();
    for &step in steps {
        let id = grid.play(step);
        bytes += 36 + 24 * grid.kind(id).shape.leading(step.from(), step.direction()).len();
    }
    bytes
}

fn improve(puzzle: &Puzzle, original: &[Step], work: &mut Work) -> Result<Vec<Step>, Halt> {
    let limit = work_allowed(original.len());
    let mut steps = cut_excursions(puzzle, puzzle.start(), original, work)?;
    trim(puzzle, &mut steps);
    let (mut round, mut last_gain) = (0, 0);
    while round < last_gain + PATIENCE && work.spent() < limit {
        let before = steps.len();
        if round % 2 == 0 {
            steps = one_round(puzzle, puzzle.start(), steps, round, (work, limit))?;
        } else {
            let end = reverse(puzzle, puzzle.start(), &mut steps);
            steps = one_round(puzzle, &end, steps, round, (work, limit))?;
            reverse(puzzle, &end, &mut steps);
        }
        steps = cut_excursions(puzzle, puzzle.start(), &steps, work)?;
        trim(puzzle, &mut steps);
        round += 1;
        if steps.len() < before {
            last_gain = round;
        }
    }
    // Ways that are only as short may well take more moves.
    let best = if steps.len() < original.len() { &steps } else { original };
    regroup(puzzle, puzzle.start(), best, work)
}

fn one_round(
    puzzle: &Puzzle,
    start: &[Piece],
    mut steps: Vec<Step>,
    round: usize,
    (work, limit): (&mut Work, u64),
) -> Result<Vec<Step>, Halt> {
    if puzzle.fluid_kind().is_some() && work.spent() < limit {
        steps = refetch(puzzle, start, &steps, STRETCHES[round % STRETCHES.len()], (work, limit))?;
    }
    if work.spent() + REROUTE_WORK / 2 * (steps.len() as u64) < limit {
        steps = reroute(puzzle, start, &steps, SEGMENTS[round % SEGMENTS.len()], (work, limit))?;
        steps = regroup(puzzle, start, &steps, work)?;
    }
    Ok(steps)
}

/// Makes the steps lead from their end to their start, and returns that end.
fn reverse(puzzle: &Puzzle, start: &[Piece], steps: &mut [Step]) -> Vec<Piece> {
    let mut grid = Grid::new(puzzle, start);
    for step in steps.iter_mut() {
        grid.play(*step);
        *step = step.reversed(puzzle.frame());
    }
    steps.reverse();
    grid.pieces().to_vec()
}
