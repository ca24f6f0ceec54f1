//! The threshold schedule: when forward search tries a pattern database, and how far each iteration
//! goes. It depends on counted work alone, and decides only how soon the search ends.

use serde::{Deserialize, Serialize};

use super::Strategy;
use crate::model::Puzzle;

/// Each iteration is meant to take this many times the work of the last.
const GROWTH: f64 = 3.5;
/// The most strides that a leap to an upper bound covers.
const LONGEST_LEAP: usize = 4;
/// The growth that is expected of each stride in a leap, when ever fewer positions are left to find.
const LATE_GROWTH: u64 = 2;
const LEAST_TRIAL_SHARE: u64 = 30_000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ThresholdSchedule {
    /// How many pattern databases have been built. The last is in use.
    pub patterns: usize,
    /// The longest solution that this iteration can find, unless it is plain.
    pub threshold: Option<usize>,
    pub has_pruned: bool,
    /// The work of this iteration so far.
    pub work: u64,
    /// The work of an iteration that makes another pattern worth a try.
    next_trial: u64,
    /// The threshold and the work of the last iteration with this pattern.
    before: Option<(usize, u64)>,
    /// How far the threshold rises from iteration to iteration.
    stride: usize,
}

impl ThresholdSchedule {
    /// Work that was done in an earlier turn counts in part, so that its patterns are built at once.
    pub fn new(puzzle: &Puzzle, strategy: Option<Strategy>, earlier_work: u64) -> Self {
        let next_trial = match strategy {
            Some(Strategy::Plain) => u64::MAX,
            Some(_) => 0,
            // On Klotski's board a pattern saves next to nothing.
            None if puzzle.frame().area() <= 20 => 1_000_000,
            None => 100_000,
        };
        Self { next_trial, stride: 1, work: earlier_work / 3, ..Self::default() }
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

    pub fn record_failed_trial(&mut self) {
        self.next_trial = 2 * self.trial_share();
    }

    /// Records a pattern that took `work` to visit. The next is at most `factor` times as large,
    /// and likely smaller, since more pieces block each other more.
    pub fn record_pattern(&mut self, work: u64, factor: f64) {
        let likely = work as f64 * 1.5 * factor.sqrt();
        (self.patterns, self.before, self.next_trial) = (self.patterns + 1, None, likely as u64);
    }

    /// Records an iteration that found no solution within its threshold.
    pub fn adapt_stride(&mut self, threshold: usize) {
        if let Some((last_threshold, last_work)) = self.before {
            let last = (threshold - last_threshold) as f64;
            // Plain division and products round alike on every machine, and logarithms may not.
            let rate = 2.0 * (self.work as f64 - last_work as f64) / (self.work + last_work) as f64;
            let wanted = 2.0 * (GROWTH - 1.0) / (GROWTH + 1.0);
            self.stride = (last * wanted / rate.max(0.01)).clamp(1.0, 2.0 * last).round() as usize;
        }
        self.before = Some((threshold, self.work));
    }

    /// Lets the threshold rise this far at once, unless that is many strides. The work that is
    /// skipped counts towards the next pattern.
    pub fn leap(&mut self, distance: usize) {
        let strides = distance.div_ceil(self.stride);
        if strides <= LONGEST_LEAP {
            (self.stride, self.work) = (distance, self.work * LATE_GROWTH.pow(strides as u32 - 1));
        }
    }

    pub fn begin_iteration(&mut self, lower_bound: usize, upper_bound: Option<usize>) {
        let threshold = (lower_bound - 1 + self.stride).min(upper_bound.unwrap_or(usize::MAX));
        (self.threshold, self.has_pruned, self.work) = (Some(threshold), false, 0);
    }
}
