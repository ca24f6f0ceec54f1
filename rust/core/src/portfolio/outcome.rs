//! How a search ends.

use std::time::Duration;

use crate::model::{Advice, Length, Metric, Reason, Slide};
use crate::runtime::{Refusal, Stop};

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    /// No solution is shorter, in any metric. It is there after a stop, and with a solution that
    /// is not proved shortest.
    pub min_length: Option<Length>,
    /// What ended a search for the best solution while it had one that was not proved shortest.
    pub cut_short: Option<Stop>,
    /// The engine that decided, or that was at work when the search stopped.
    pub engine: &'static str,
    pub states: u64,
    pub elapsed: Duration,
}

/// `optimal` is a metric in which the solution is proved shortest.
#[derive(Debug)]
pub enum Verdict {
    Solved { slides: Vec<Slide>, length: Length, optimal: Option<Metric> },
    Unsolvable(Box<dyn Reason>),
    Stopped(Stopped),
}

#[derive(Debug, Default)]
pub struct Stopped {
    /// `None` if no engine has anything more to try.
    pub stop: Option<Stop>,
    /// The engines that have had a turn, and might yet decide.
    pub tried: Vec<&'static str>,
    pub advice: Vec<Advice>,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the {engine} method gave a wrong answer ({cause}); this is a fault in Slide")]
    Bug { engine: &'static str, cause: String },
    #[error(transparent)]
    Folder(#[from] Refusal),
}
