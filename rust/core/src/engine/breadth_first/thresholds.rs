//! When one-ended search tries a pattern, and how far each pass goes. It depends on counted work
//! alone, and decides only how soon the search ends, never what it finds.

use serde::{Deserialize, Serialize};

use super::Strategy;
use crate::model::Puzzle;

/// Each pass is meant to take this many times the work of the last.
const GROWTH: f64 = 3.5;
const LEAST_TRIAL_SHARE: u64 = 30_000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Course {
    /// How many patterns have been built. The last is in use.
    pub patterns: usize,
    /// The longest solution that this pass can find, unless it is plain.
    pub limit: Option<usize>,
    pub has_pruned: bool,
    /// The work of this pass so far.
    pub work: u64,
    /// The work of a pass that makes another pattern worth a try.
    next_trial: u64,
    /// The limit and the work of the last pass with this pattern.
    before: Option<(usize, u64)>,
    /// How far the limit rises from pass to pass.
    stride: usize,
}

impl Course {
    pub fn new(puzzle: &Puzzle, strategy: Option<Strategy>) -> Self {
        let next_trial = match strategy {
            Some(Strategy::Plain) => u64::MAX,
            Some(_) => 0,
            // On Klotski's board a pattern saves next to nothing.
            None if puzzle.frame().area() <= 20 => 1_000_000,
            None => 100_000,
        };
        Self { next_trial, stride: 1, ..Self::default() }
    }

    pub fn is_trial_due(&self) -> bool {
        self.work >= self.next_trial
    }

    pub fn trial_share(&self) -> u64 {
        LEAST_TRIAL_SHARE.max(2 * self.work)
    }

    pub fn put_off_trial(&mut self, work: u64) {
        self.next_trial = work;
    }

    pub fn note_failed_trial(&mut self) {
        self.next_trial = 2 * self.trial_share();
    }

    /// Takes in a pattern that took `work` to visit. If all patterns could be reached, the next
    /// would be `factor` times as large, but the more pieces there are, the more they block each other.
    pub fn note_pattern(&mut self, work: u64, factor: f64) {
        let likely = work as f64 * 1.5 * factor.sqrt();
        (self.patterns, self.before, self.next_trial) = (self.patterns + 1, None, likely as u64);
    }

    /// Takes in a pass that found no solution within its limit.
    pub fn adapt_stride(&mut self, limit: usize) {
        if let Some((last_limit, last_work)) = self.before {
            let last = (limit - last_limit) as f64;
            // Plain division and products round alike on every machine, and logarithms may not.
            let rate = 2.0 * (self.work as f64 - last_work as f64) / (self.work + last_work) as f64;
            let wanted = 2.0 * (GROWTH - 1.0) / (GROWTH + 1.0);
            self.stride = (last * wanted / rate.max(0.01)).clamp(1.0, 2.0 * last).round() as usize;
        }
        self.before = Some((limit, self.work));
    }

    pub fn begin_pass(&mut self, lower_bound: usize) {
        (self.limit, self.has_pruned, self.work) = (Some(lower_bound - 1 + self.stride), false, 0);
    }
}
