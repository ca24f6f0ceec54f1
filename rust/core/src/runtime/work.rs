//! The counter of work. Work is counted and not timed, so results repeat on any machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::runtime::{Budget, Stop};

/// A share that never runs out.
pub const UNBOUNDED: u64 = u64::MAX;
/// How much work is done between looks at the clock.
const CHECK_INTERVAL: u64 = 20_000;

/// Why an engine's turn ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Its share is used up, and the next engine may try.
    Spent,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A share of work, and how much of it is spent. One unit is about ten nanoseconds: a cell visited
/// in a flood fill.
pub struct Work<'b> {
    pub budget: &'b Budget,
    share: u64,
    spent: AtomicU64,
    next_check: u64,
    /// Says when another thread's result has made this work unnecessary.
    obsolete: Option<Arc<AtomicBool>>,
}

impl<'b> Work<'b> {
    pub fn new(budget: &'b Budget, share: u64) -> Self {
        Self { budget, share, spent: 0.into(), next_check: 0, obsolete: None }
    }

    /// Runs a job that only a stop can end.
    pub fn unbounded<T>(
        budget: &'b Budget,
        job: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Stop> {
        job(&mut Self::new(budget, UNBOUNDED)).map_err(|halt| match halt {
            Halt::Stopped(stop) => stop,
            Halt::Spent => unreachable!("the share has no bound"),
        })
    }

    pub fn unless(self, obsolete: Arc<AtomicBool>) -> Self {
        Self { obsolete: Some(obsolete), ..self }
    }

    pub fn share(&self) -> u64 {
        self.share
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn left(&self) -> u64 {
        self.share.saturating_sub(self.spent())
    }

    pub fn is_spent(&self) -> bool {
        self.spent() > self.share
    }

    pub fn is_unbounded(&self) -> bool {
        self.share == UNBOUNDED
    }

    /// Counts work from any thread. The caller asks `is_spent` and checks the budget itself.
    pub fn charge(&self, units: u64) {
        self.spent.fetch_add(units, Relaxed);
    }

    /// Counts work, and now and then checks the share and the budget.
    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<(), Halt> {
        let spent = self.spent.get_mut();
        *spent += units as u64;
        if *spent < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Halt> {
        self.budget.check()?;
        if self.is_spent() || self.obsolete.as_ref().is_some_and(|it| it.load(Relaxed)) {
            return Err(Halt::Spent);
        }
        self.next_check = (self.spent() + CHECK_INTERVAL).min(self.share.saturating_add(1));
        Ok(())
    }
}
