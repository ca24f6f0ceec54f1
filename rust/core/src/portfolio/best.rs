//! The search for the shortest solution that the limits allow. See docs/best.md.

use super::bounds::Bounds;
use super::driver::Driver;
use super::finish::replay_steps;
use crate::engine::{Engine, Task, breadth_first::BreadthFirst};
use crate::model::{Finding, Metric, Step};
use crate::runtime::{Budget, Halt, Limits, Stop, UNBOUNDED, Work};

/// Goes on from where a plain search has ended. Also returns the stop that left a solution unproved.
pub fn improve(
    task: Task,
    driver: &mut Driver,
    plain: Result<Finding, Stop>,
) -> (Result<Finding, Stop>, Option<Stop>) {
    let (steps, optimal) = match plain {
        Ok(Finding::Solution { steps, optimal }) => (steps, optimal),
        Err(stop) => return (driver.fall_back().ok_or(stop), Some(stop)),
        other => return (other, None),
    };
    if optimal == Some(task.metric) {
        return (Ok(Finding::Solution { steps, optimal }), None);
    }
    let length = length_of(task, &steps);
    task.upper_bound.set(length as usize);
    task.budget.set_bounds(length, Bounds::at_the_end(&mut driver.bounds, task).get(task.metric));
    task.budget.begin(BreadthFirst::NAME);
    match BreadthFirst::start(task)(&mut Work::new(task.budget, UNBOUNDED)) {
        Err(Halt::Stopped(stop)) => (Ok(Finding::Solution { steps, optimal: None }), Some(stop)),
        Ok(found @ Finding::Solution { .. }) => (Ok(found), None),
        _ => (Ok(Finding::Solution { steps, optimal: None::<Metric> }), None),
    }
}

fn length_of(task: Task, steps: &[Step]) -> u64 {
    let replay = replay_steps(task.puzzle, steps, &Budget::new(Limits::default(), None));
    replay.map_or(u64::MAX, |it| it.length.get(task.metric))
}
