//! The search for the shortest solution that the limits allow. See docs/best.md.
//!
//! It goes on from the solution of a plain search. The methods that can shorten it and exact search
//! then share the work, in parts that follow their success and never a clock.

use std::time::Duration;

use super::driver::Driver;
use super::methods::{Method, Methods};
use crate::engine::Task;
use crate::model::{Finding, Metric, Puzzle, Step};
use crate::runtime::{Claim, Stop, UNBOUNDED};

/// Ample time to join, replay and hand over one step.
const NANOS_TO_FINISH: u64 = 30;

/// The shortest solution so far.
pub struct Best<'a> {
    task: Task<'a>,
    pub steps: Vec<Step>,
    /// In the task's metric, and in the one that breaks ties.
    pub length: (usize, usize),
    engine: &'static str,
    memory: Claim<'a>,
}

impl<'a> Best<'a> {
    fn new(task: Task<'a>, steps: Vec<Step>, engine: &'static str) -> Self {
        let mut best = Self {
            task,
            steps: Vec::new(),
            length: (usize::MAX, 0),
            engine,
            memory: task.budget.claim(),
        };
        best.offer(steps, engine);
        best
    }

    /// Keeps a solution unless it is longer.
    pub fn offer(&mut self, steps: Vec<Step>, engine: &'static str) {
        let Task { puzzle, metric, upper_bound, .. } = self.task;
        let ties = if metric == Metric::Steps { Metric::Moves } else { Metric::Steps };
        let length = [metric, ties].map(|it| length_of(puzzle, &steps, it));
        if length[0] < self.length.0 {
            self.engine = engine;
        }
        if <(_, _)>::from(length) <= self.length {
            self.memory.hold(size_of_val(&*steps));
            (self.steps, self.length) = (steps, length.into());
            upper_bound.set(length[0]);
        }
    }
}

pub fn length_of(puzzle: &Puzzle, steps: &[Step], metric: Metric) -> usize {
    metric.moves_of(puzzle.frame(), steps).count()
}

/// Goes on from where a plain search has ended, in the task's metric. Beside a solution that is not
/// proved shortest, it returns the stop that ended the search, if one did.
pub fn improve<'a>(
    task: Task<'a>,
    driver: &mut Driver<'a>,
    plain: Result<Finding, Stop>,
    share: u64,
) -> (Result<Finding, Stop>, Option<Stop>) {
    let plain = plain.or_else(|stop| driver.fall_back().ok_or(stop));
    let Ok(Finding::Solution { steps, optimal }) = plain else { return (plain, None) };
    let Task { puzzle, metric, budget, .. } = task;
    if let Some(proved) = optimal {
        driver.bounds.raise(proved, length_of(puzzle, &steps, proved) as u64);
    }
    let to_finish = Duration::from_nanos(NANOS_TO_FINISH * steps.len() as u64);
    let mut best = Best::new(task, steps, budget.progress().engine);
    let least = driver.bounds.at_the_end(driver.task).get(metric) as usize;
    let ending =
        budget.keeping_back(to_finish, || take_turns(task, least, share, driver, &mut best));
    driver.bounds.raise(metric, task.lower_bound.get() as u64);
    // A bound above the length is a fault, which the caller reports.
    let is_proved = report(task, least, &best) == best.length.0;
    budget.begin(best.engine);
    let optimal = is_proved.then_some(metric);
    (Ok(Finding::Solution { steps: best.steps, optimal }), ending.err().filter(|_| !is_proved))
}

/// Shows how far the search is, and returns the lower bound.
fn report(task: Task, least: usize, best: &Best) -> usize {
    let bound = least.max(task.lower_bound.get());
    task.budget.set_bounds(best.length.0 as u64, bound as u64);
    bound
}

/// Ends at the proof, or once no method has more to try, or after a share of work.
fn take_turns<'a>(
    task: Task<'a>,
    least: usize,
    mut share: u64,
    driver: &mut Driver<'a>,
    best: &mut Best<'a>,
) -> Result<(), Stop> {
    let mut methods = Methods::new(task, least);
    // For each method, the sum of its turns' work, each divided by its weight at the time. The
    // next turn goes to the one that will be furthest behind after it.
    let mut clocks = Method::ALL.map(|_| 0);
    while report(task, least, best) < best.length.0 && share > 0 {
        task.budget.check()?;
        let terms = Method::ALL.map(|method| methods.terms(method, best));
        if terms.iter().zip(Method::ALL).all(|(terms, it)| terms.is_none() || it == Method::Exact) {
            return methods.finish_exactly(best, share);
        }
        let due =
            |at: usize| terms[at].map(|(work, weight)| (clocks[at] + work / weight, at, weight));
        let (now, at, weight) = (0..clocks.len()).filter_map(due).min().expect("one has terms");
        let work = methods.take_turn(Method::ALL[at], driver, best)?;
        clocks[at] += work / weight;
        share -= if share == UNBOUNDED { 0 } else { work.min(share) };
        // A method that has nothing to do for now saves up no work.
        for (clock, _) in clocks.iter_mut().zip(terms).filter(|(_, terms)| terms.is_none()) {
            *clock = now.max(*clock);
        }
    }
    Ok(())
}
