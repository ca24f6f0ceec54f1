//! Parallel phases, on threads that belong to one budget.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::budget::WATCH_INTERVAL;
use super::memory::STACK;
use crate::runtime::{Budget, Stop, lock};

const SPIN: Duration = Duration::from_micros(500);

impl Budget {
    /// Runs `work` once for each worker, in parallel, and goes on calling the watcher meanwhile.
    ///
    /// The threads end with the budget, so a forked child inherits no pool that it could hang on.
    /// Workers must share their jobs out as they go: if threads cannot start, only the first runs.
    /// So too within another parallel phase, whose threads would wait for each other for good.
    pub fn in_parallel<W: Send>(
        &self,
        workers: &mut [W],
        work: impl Fn(&mut W) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let work = |worker: &mut W| work(worker).map_err(|stop| self.halt(stop));
        let Some((first, others)) = workers.split_first_mut() else { return Ok(()) };
        let phase = (!others.is_empty()).then(|| self.parallel_phase.try_lock().ok()).flatten();
        let Some(pool) = phase.as_ref().and_then(|_| self.pool(others.len())) else {
            return work(first);
        };
        pool.in_place_scope(|scope| {
            let (report, reports) = mpsc::channel();
            for worker in others {
                let (report, work) = (report.clone(), &work);
                scope.spawn(move |_| _ = report.send(work(worker)));
            }
            drop(report);
            let mut result = work(first);
            let waiting = Instant::now();
            loop {
                // The others are about to finish, and waking from a sleep takes longer.
                let patience =
                    if waiting.elapsed() < SPIN { Duration::ZERO } else { WATCH_INTERVAL / 5 };
                match reports.recv_timeout(patience) {
                    Ok(other) => result = result.and(other),
                    Err(RecvTimeoutError::Timeout) => {
                        thread::yield_now();
                        result = result.and(self.check());
                    }
                    Err(RecvTimeoutError::Disconnected) => return result,
                }
            }
        })
    }

    /// A pool of at least this many threads. It grows by doubling, since most searches need few.
    fn pool(&self, threads: usize) -> Option<Arc<ThreadPool>> {
        let mut pool = lock(&self.pool);
        if pool.as_ref().is_none_or(|pool| pool.current_num_threads() < threads) {
            let threads = threads.next_power_of_two().min(self.threads() - 1).max(threads);
            let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK);
            *pool = builder.build().ok().map(Arc::new);
        }
        pool.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Limits;

    #[test]
    fn a_phase_within_another_runs_on_the_thread_that_began_it() {
        for threads in [2, 3, 8] {
            let budget = Budget::new(Limits { threads: Some(threads), ..Limits::default() }, None);
            let mut counts = vec![vec![0; threads]; threads];
            let count = |count: &mut u32| {
                *count += 1;
                Ok(())
            };
            budget.in_parallel(&mut counts, |counts| budget.in_parallel(counts, count)).unwrap();
            assert!(counts.iter().all(|it| it[0] == 1 && it.iter().sum::<u32>() == 1));
            budget.in_parallel(&mut counts[0], count).unwrap();
            assert_eq!(counts[0][threads - 1], 1);
        }
    }

    #[test]
    fn the_watcher_is_heard_while_only_another_thread_works() {
        let limits = Limits::default();
        let cancel = limits.cancel.clone();
        let budget = Budget::new(limits, Some(Box::new(move |_| cancel.cancel())));
        let result = budget.in_parallel(&mut [false, true], |&mut endless| {
            loop {
                budget.check()?;
                if !endless {
                    return Ok(());
                }
            }
        });
        assert_eq!(result, Err(Stop::Cancelled));
    }
}
