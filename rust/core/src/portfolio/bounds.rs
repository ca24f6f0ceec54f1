//! The best lower bounds that any method has, in all three metrics.

use crate::engine::Task;
use crate::heuristic::{lower_bounds, quick_lower_bounds};
use crate::model::{Length, Metric};
use crate::runtime::{Halt, Stop, Work};

/// They are kept apart from `Task::lower_bound`, by which exact search chooses its thresholds.
#[derive(Default)]
pub struct Bounds {
    proved: Length,
    has_matching: bool,
}

impl Bounds {
    /// A move is one straight slide or more, and a slide one step or more.
    pub fn raise(&mut self, metric: Metric, bound: u64) {
        let [steps, straight, moves] =
            Metric::ALL.map(|it| if it as u8 <= metric as u8 { bound } else { 0 });
        self.proved = self.proved.combined(Length { steps, straight, moves }, u64::max);
    }

    /// Adds the matching bound, unless that is done or takes more than the share.
    pub fn add_matching(&mut self, task: Task, share: u64) -> Result<Length, Stop> {
        if !self.has_matching {
            let bounds = match lower_bounds(task.puzzle, &mut Work::new(task.budget, share)) {
                Ok(bounds) => bounds,
                Err(Halt::Spent) => return Ok(self.proved),
                Err(Halt::Stopped(stop)) => return Err(stop),
            };
            (self.proved, self.has_matching) = (self.proved.combined(bounds, u64::max), true);
        }
        Ok(self.proved)
    }

    /// All that is known when the search ends. It may have been stopped.
    pub fn at_the_end(&mut self, task: Task) -> Length {
        self.raise(task.metric, task.lower_bound.get() as u64);
        match self.has_matching {
            true => self.proved,
            false => self.proved.combined(quick_lower_bounds(task.puzzle, task.budget), u64::max),
        }
    }
}

/// A metric in which a solution meets its bound: the wanted one, or else any.
pub fn metric_met(length: Length, bounds: Length, wanted: Option<Metric>) -> Option<Metric> {
    let mut metrics = [Metric::Moves, Metric::Steps, Metric::Straight].into_iter();
    metrics.find(|&it| wanted.is_none_or(|wanted| wanted == it) && length.get(it) == bounds.get(it))
}
