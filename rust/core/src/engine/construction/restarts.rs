//! Runs numbered attempts on all threads, with the result that one thread would give.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::model::{Finding, Puzzle, Step};
use crate::runtime::{Halt, Work, lock};

/// The most attempts in one turn.
const MOST_ATTEMPTS: u64 = 256;
/// After a success, attempts go on up to this much work, since some solutions are half as long.
const WORK_AFTER_SUCCESS: u64 = 1_500_000;
/// An attempt is not cut short by the turn's share, or a large board would never be finished.
const WORK_PER_CELL: u64 = 20_000;
/// It may also use the share itself, up to this much.
const MOST_EXTRA: u64 = 300_000_000;
/// Setting up takes this much, so a failed attempt counts for no less.
const LEAST_WORK_PER_CELL: u64 = 10;
/// Two boards and the scratch of their mover,
const BYTES_PER_CELL: usize = 128;
/// and their lists of pieces and of kinds.
const BYTES_PER_PIECE: usize = 192;

#[derive(Clone, Copy)]
pub struct Attempt {
    /// Attempt 0 makes the choices that usually work best.
    pub number: u64,
    pub seed: u64,
}

pub type AttemptResult = Result<Option<Vec<Step>>, Halt>;

/// The finished attempts: the work of each, and its solution if it found one.
type Results = BTreeMap<u64, (u64, Option<Vec<Step>>)>;

/// Returns the shortest solution of the attempts that count. Whether one counts depends only on
/// those numbered before it, never on which thread finishes first.
pub fn with_restarts(
    puzzle: &Puzzle,
    work: &mut Work,
    attempt: impl Fn(&Puzzle, Attempt, &mut Work) -> AttemptResult + Sync,
) -> Result<Finding, Halt> {
    let (budget, share) = (work.budget, work.share());
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(MOST_ATTEMPTS));
    let results = Mutex::new(Results::new());
    let cells = puzzle.frame().padded_area();
    let (bytes, found) = (puzzle.table_bytes(BYTES_PER_CELL, BYTES_PER_PIECE), budget.claim());
    let affordable = budget.memory_left() / (16 * bytes);
    let threads = budget.threads().min(MOST_ATTEMPTS as usize).min(affordable.max(1));
    budget.in_parallel(&mut vec![(); threads], |()| {
        let _claim = budget.claim_for(bytes)?;
        loop {
            budget.check()?;
            let number = next.fetch_add(1, Relaxed);
            let obsolete = || number >= end.load(Relaxed);
            if obsolete() {
                return Ok(());
            }
            let mut own = Work::new(budget, WORK_PER_CELL * cells as u64 + share.min(MOST_EXTRA))
                .unless(&obsolete);
            // A later turn has a larger share, and so other seeds.
            let seed = share ^ number << 48;
            let steps = match attempt(puzzle, Attempt { number, seed }, &mut own) {
                Ok(steps) => steps,
                Err(Halt::Spent) => None,
                Err(Halt::Stopped(stop)) => return Err(stop),
            };
            found.add(steps.as_deref().map_or(0, size_of_val))?;
            let least = if steps.is_some() { 0 } else { LEAST_WORK_PER_CELL * cells as u64 };
            let mut results = lock(&results);
            results.insert(number, (own.spent().max(least), steps));
            end.fetch_min(first_needless(&results, share), Relaxed);
        }
    })?;
    let (results, end) = (std::mem::take(&mut *lock(&results)), end.into_inner());
    let solutions =
        results.into_iter().filter_map(|(number, (_, steps))| steps.filter(|_| number < end));
    // Without one, more attempts might still succeed.
    let steps = solutions.min_by_key(Vec::len).ok_or(Halt::Spent)?;
    Ok(Finding::Solution { steps, optimal: None })
}

/// An attempt that is known not to count. Those still running can only make it an earlier one.
fn first_needless(results: &Results, share: u64) -> u64 {
    let (mut total, mut enough) = (0, share);
    for (number, (spent, steps)) in results {
        total += spent;
        if steps.is_some() {
            enough = enough.min(WORK_AFTER_SUCCESS);
        }
        if total >= enough {
            return number + 1;
        }
    }
    MOST_ATTEMPTS
}
