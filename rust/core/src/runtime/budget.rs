//! The one set of limits that every engine works under.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use rayon_core::ThreadPool;

use super::memory::{ALWAYS_FREE, Supply};

/// How often the watcher is called, which bounds the wait for Ctrl-C.
pub(super) const WATCH_INTERVAL: Duration = Duration::from_millis(50);
const UNCOUNTED: usize = 3 << 20;

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// In bytes. By default, half of what this process could still take.
    pub memory: Option<usize>,
    /// By default, one for each core.
    pub threads: Option<usize>,
    /// Bytes in the work folder. By default, half of the space that is free or already ours.
    pub disk: Option<u64>,
    pub cancel: Cancel,
    /// How much of the time limit the caller has used already.
    pub time_spent: Duration,
    /// How much of the memory limit the caller holds.
    pub memory_held: usize,
}

/// Ends a search from outside, from any thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub engine: &'static str,
    pub depth: Option<usize>,
    pub states: u64,
    pub elapsed: Duration,
    pub memory: usize,
    /// In a search for the best solution, its length so far, and a length that none is below.
    pub best: Option<u64>,
    pub lower_bound: Option<u64>,
}

/// Is told of progress, always on the calling thread.
pub type Watcher = Box<dyn FnMut(Progress) + Send>;

/// Why a search ends undecided. The first one to occur ends the work of every thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    TimeLimit(Duration),
    MemoryLimit(usize),
    /// The system has less to give than the limit allows.
    OutOfMemory,
    /// The work folder would hold more than this many bytes.
    DiskLimit(u64),
    DiskFault(io::ErrorKind),
    /// The work folder's file of this number does not hold what was written to it.
    Damaged(u64),
    Cancelled,
}

impl Stop {
    pub fn is_want_of_memory(self) -> bool {
        matches!(self, Self::MemoryLimit(_) | Self::OutOfMemory)
    }
}

#[derive(Clone, Copy)]
struct Ending {
    /// When the time is up, counted from the budget's start.
    due: Duration,
    stop: Option<Stop>,
}

pub struct Budget {
    limits: Limits,
    started: Instant,
    caller: ThreadId,
    supply: Supply,
    threads: OnceLock<usize>,
    pub(super) pool: Mutex<Option<Arc<ThreadPool>>>,
    /// It is held while the pool is at work.
    pub(super) parallel_phase: Mutex<()>,
    memory_used: AtomicUsize,
    ending: Mutex<Ending>,
    progress: Mutex<Progress>,
    /// The watcher, and when it is next due.
    watcher: Mutex<Option<(Watcher, Duration)>>,
}

impl Budget {
    pub fn new(limits: Limits, watcher: Option<Watcher>) -> Self {
        let due = limits.time.map_or(Duration::MAX, |it| it.saturating_sub(limits.time_spent));
        Self {
            ending: Mutex::new(Ending { due, stop: None }),
            limits,
            started: Instant::now(),
            caller: thread::current().id(),
            supply: Supply::new(),
            threads: OnceLock::new(),
            pool: Mutex::default(),
            parallel_phase: Mutex::default(),
            memory_used: AtomicUsize::new(0),
            progress: Mutex::default(),
            watcher: Mutex::new(watcher.map(|watcher| (watcher, WATCH_INTERVAL))),
        }
    }

    /// To be called at least every few milliseconds of work.
    pub fn check(&self) -> Result<(), Stop> {
        let Ending { due, stop } = *lock(&self.ending);
        if let Some(stop) = stop {
            return Err(stop);
        }
        let elapsed = self.started.elapsed();
        if let Some(limit) = self.limits.time.filter(|_| elapsed >= due) {
            return Err(self.halt(Stop::TimeLimit(limit)));
        }
        if elapsed >= WATCH_INTERVAL
            && thread::current().id() == self.caller
            && let Some((watcher, due)) = &mut *lock(&self.watcher)
            && elapsed >= *due
        {
            watcher(self.progress());
            *due = self.started.elapsed() + WATCH_INTERVAL;
        }
        self.check_cancel()
    }

    pub fn check_cancel(&self) -> Result<(), Stop> {
        if self.limits.cancel.0.load(Relaxed) { Err(self.halt(Stop::Cancelled)) } else { Ok(()) }
    }

    /// About how much work one thread can do before the time limit.
    pub fn work_in_time_left(&self) -> u64 {
        let left = lock(&self.ending).due.saturating_sub(self.started.elapsed());
        u64::try_from(left.as_nanos() / 10).unwrap_or(u64::MAX)
    }

    /// Stops every thread at its next check, and returns the first cause.
    pub fn halt(&self, stop: Stop) -> Stop {
        *lock(&self.ending).stop.get_or_insert(stop)
    }

    /// Takes a stop back, once the work that it ended is dropped. The next check finds it again if
    /// its cause still holds.
    pub fn resume(&self) {
        lock(&self.ending).stop = None;
    }

    /// Does a job for which the time is up sooner, to leave some for what must follow.
    pub fn keeping_back<T>(&self, time: Duration, job: impl FnOnce() -> T) -> T {
        let due = lock(&self.ending).due;
        lock(&self.ending).due = due.saturating_sub(time);
        let result = job();
        lock(&self.ending).due = due;
        result
    }

    /// Resumes, and allows at least so much more time.
    pub fn grant(&self, time: Duration) {
        let mut ending = lock(&self.ending);
        *ending = Ending { due: ending.due.max(self.started.elapsed() + time), stop: None };
    }

    pub fn begin(&self, engine: &'static str) {
        let mut progress = lock(&self.progress);
        (progress.engine, progress.depth) = (engine, None);
    }

    pub fn set_depth(&self, depth: usize) {
        lock(&self.progress).depth = Some(depth);
    }

    pub fn set_bounds(&self, best: u64, lower_bound: u64) {
        let mut progress = lock(&self.progress);
        (progress.best, progress.lower_bound) = (Some(best), Some(lower_bound));
    }

    pub fn count_states(&self, states: usize) {
        lock(&self.progress).states += states as u64;
    }

    pub fn progress(&self) -> Progress {
        let (elapsed, memory) = (self.started.elapsed(), self.memory_used.load(Relaxed));
        Progress { elapsed, memory, ..*lock(&self.progress) }
    }

    pub fn threads(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let wanted = || self.limits.threads.unwrap_or_else(cores);
        *self.threads.get_or_init(|| wanted().clamp(1, self.supply.most_threads()))
    }

    pub fn memory_limit(&self) -> usize {
        self.limits.memory.unwrap_or_else(|| self.supply.default_limit())
    }

    /// The limit, less a margin for what no claim counts: code, stacks and the allocator's slack.
    fn claimable(&self) -> usize {
        let limit = self.memory_limit();
        let margin = (limit / 4).min(UNCOUNTED + limit / 50);
        (limit - margin).saturating_sub(self.limits.memory_held)
    }

    pub fn memory_left(&self) -> usize {
        let most = self.claimable().min(self.supply.ceiling(self.threads()));
        most.saturating_sub(self.memory_used.load(Relaxed))
    }

    fn allows(&self, used: usize, total: usize) -> bool {
        ((self.limits.memory.is_none() && total <= ALWAYS_FREE) || total <= self.claimable())
            && self.supply.gives(used, total, || self.threads())
    }

    /// Why so many more bytes were refused. The limit is blamed only if a higher one could help.
    fn shortage(&self, bytes: usize) -> Stop {
        let (total, most) =
            (self.memory_used.load(Relaxed).saturating_add(bytes), self.claimable());
        let is_the_systems = self.supply.ceiling(self.threads()) < most
            || (total <= most && self.supply.has_refused());
        if is_the_systems { Stop::OutOfMemory } else { Stop::MemoryLimit(self.memory_limit()) }
    }

    /// An empty claim on the memory limit.
    pub fn claim(&self) -> Claim<'_> {
        Claim { budget: self, bytes: AtomicUsize::new(0) }
    }

    /// A claim of so many bytes.
    pub fn claim_for(&self, bytes: usize) -> Result<Claim<'_>, Stop> {
        let claim = self.claim();
        claim.add(bytes)?;
        Ok(claim)
    }
}

/// Bytes that count against the memory limit until this is dropped.
pub struct Claim<'b> {
    budget: &'b Budget,
    bytes: AtomicUsize,
}

impl Claim<'_> {
    pub fn add(&self, bytes: usize) -> Result<(), Stop> {
        let (budget, is_granted) = (self.budget, self.try_add(bytes));
        if is_granted { Ok(()) } else { Err(budget.halt(budget.shortage(bytes))) }
    }

    /// For memory that the search can do without: a refusal stops nothing.
    pub fn try_add(&self, bytes: usize) -> bool {
        let budget = self.budget;
        let grow =
            |used: usize| used.checked_add(bytes).filter(|&total| budget.allows(used, total));
        let is_granted = budget.memory_used.fetch_update(Relaxed, Relaxed, grow).is_ok();
        self.bytes.fetch_add(if is_granted { bytes } else { 0 }, Relaxed);
        is_granted
    }

    /// Counts memory that is taken already, whether or not it fits.
    pub fn hold(&mut self, bytes: usize) {
        self.give_back(usize::MAX);
        *self.bytes.get_mut() = bytes;
        self.budget.memory_used.fetch_add(bytes, Relaxed);
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    fn give_back(&mut self, bytes: usize) {
        let bytes = bytes.min(*self.bytes.get_mut());
        *self.bytes.get_mut() -= bytes;
        self.budget.memory_used.fetch_sub(bytes, Relaxed);
    }

    pub fn set(&mut self, bytes: usize) -> Result<(), Stop> {
        self.give_back(usize::MAX);
        self.add(bytes)
    }

    /// Makes room for `more` items, counting the moment when the old and the new buffer both exist.
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= more {
            return Ok(());
        }
        let (old, new) = (items.capacity(), (items.len() + more).max(items.capacity() * 2));
        self.add(new.saturating_mul(size_of::<T>()))?;
        items.try_reserve_exact(new - items.len()).map_err(|_| Stop::OutOfMemory)?;
        self.give_back(old * size_of::<T>());
        Ok(())
    }

    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.give_back(usize::MAX);
    }
}

/// Ignores poison, since a panic elsewhere is passed on when its thread is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_count_until_dropped_and_growth_counts_both_buffers() {
        let budget = Budget::new(Limits { memory: Some(1000), ..Limits::default() }, None);
        let mut items = Vec::<u8>::new();
        let mut claim = budget.claim();
        claim.reserve(&mut items, 400).unwrap();
        assert_eq!(budget.memory_left(), 350);
        assert_eq!(claim.reserve(&mut items, 401), Err(Stop::MemoryLimit(1000)));
        drop(claim);
        assert_eq!(budget.memory_left(), 750);
    }
}
