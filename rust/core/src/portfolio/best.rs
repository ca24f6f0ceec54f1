//! The search for the shortest solution that the limits allow. See docs/best.md.
//!
//! It goes on from the solution of a plain search. The methods that can shorten it and exact search
//! then share the work, in parts that follow their success and never a clock.

use std::time::Duration;

use super::driver::Driver;
use super::methods::{Method, Methods};
use crate::engine::Task;
use crate::model::{Finding, Length, Metric, Puzzle, Step};
use crate::runtime::{Claim, Stop};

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

fn length_of(puzzle: &Puzzle, steps: &[Step], metric: Metric) -> usize {
    metric.moves_of(puzzle.frame(), steps).count()
}

/// Goes on from where a plain search has ended, in the task's metric. Beside a solution that is not
/// proved shortest, it returns the stop that ended the search, if one did.
pub fn improve<'a>(
    task: Task<'a>,
    driver: &mut Driver<'a>,
    plain: Result<Finding, Stop>,
) -> (Result<Finding, Stop>, Option<Stop>) {
    let plain = plain.or_else(|stop| driver.fall_back().ok_or(stop));
    let Ok(Finding::Solution { steps, optimal }) = plain else { return (plain, None) };
    let Task { puzzle, metric, budget, .. } = task;
    if let Some(proved) = optimal {
        driver.bounds.raise(proved, length_of(puzzle, &steps, proved) as u64);
    }
    let to_finish = Duration::from_nanos(NANOS_TO_FINISH * steps.len() as u64);
    let mut best = Best::new(task, steps, budget.progress().engine);
    let ending = budget.keeping_back(to_finish, || take_turns(task, driver, &mut best));
    let is_proved = report(task, driver, &best);
    budget.begin(best.engine);
    let optimal = is_proved.then_some(metric);
    (Ok(Finding::Solution { steps: best.steps, optimal }), ending.err().filter(|_| !is_proved))
}

/// Shows how far the search is, and says whether the length has met the bound.
fn report(task: Task, driver: &mut Driver, best: &Best) -> bool {
    driver.bounds.raise(task.metric, task.lower_bound.get() as u64);
    let bound = Length::get(driver.bounds_so_far(), task.metric);
    task.budget.set_bounds(best.length.0 as u64, bound);
    bound >= best.length.0 as u64
}

fn take_turns<'a>(
    task: Task<'a>,
    driver: &mut Driver<'a>,
    best: &mut Best<'a>,
) -> Result<(), Stop> {
    let mut methods = Methods::new(task);
    // For each method, its work so far, each turn's divided by its weight at the time.
    let mut clocks = Method::ALL.map(|method| (method, 0)).to_vec();
    while !report(task, driver, best) {
        task.budget.check()?;
        clocks.retain(|&(method, _)| methods.has_more(method));
        let due = |&(method, clock): &(Method, u64)| {
            let (share, weight) = methods.terms(method, best)?;
            Some(clock + share / weight)
        };
        let next = (0..clocks.len()).filter_map(|at| Some((due(&clocks[at])?, at))).min();
        let Some((now, at)) =
            next.filter(|&(_, at)| clocks.len() > 1 || clocks[at].0 != Method::Exact)
        else {
            return methods.finish_exactly(best);
        };
        let method = clocks[at].0;
        let weight = methods.terms(method, best).map_or(1, |(_, weight)| weight);
        clocks[at].1 += methods.take_turn(method, driver, best)? / weight;
        // A method that has nothing to do for now saves up no work.
        for (_, clock) in clocks.iter_mut().filter(|it| methods.terms(it.0, best).is_none()) {
            *clock = now.max(*clock);
        }
    }
    Ok(())
}
