//! Jobs that run in parallel, and whose results are used in order, so that threads change nothing.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread::{panicking, sleep};
use std::time::Duration;

use crate::runtime::{Budget, Stop, lock};

/// A waiting thread must go on checking the budget, so it cannot sleep until it is woken.
const NAP: Duration = Duration::from_millis(1);

struct Queue<T> {
    begun: usize,
    used: usize,
    /// No job from this one on is wanted.
    end: usize,
    ready: BTreeMap<usize, T>,
}

/// How many jobs may run at once, and how many may be begun and not yet used.
#[derive(Clone, Copy)]
pub struct Pace {
    pub running: usize,
    pub ahead: usize,
}

/// Ends the queue if its worker panics, or the others would wait for its job for good.
struct Leaving<'q, T>(&'q Mutex<Queue<T>>);

impl<T> Drop for Leaving<'_, T> {
    fn drop(&mut self) {
        if panicking() {
            lock(self.0).end = 0;
        }
    }
}

impl Budget {
    /// Gives `using` the result of each of `count` jobs, until it breaks. After a stop it gets
    /// those that are done, despite any gaps.
    pub fn in_order<T: Send>(
        &self,
        count: usize,
        Pace { running, ahead }: Pace,
        job: impl Fn(usize) -> Result<T, Stop> + Sync,
        using: impl FnMut(usize, T) -> Result<ControlFlow<()>, Stop> + Send,
    ) -> Result<(), Stop> {
        let shared = Mutex::new(Queue { begun: 0, used: 0, end: count, ready: BTreeMap::new() });
        let using = Mutex::new(using);
        let mut workers = vec![(); self.threads().min(running.max(1)).min(count)];
        let ending = self.in_parallel(&mut workers, |()| {
            let _leaving = Leaving(&shared);
            loop {
                self.check()?;
                let mut queue = lock(&shared);
                let Queue { begun, used, end, .. } = *queue;
                if used >= end {
                    return Ok(());
                } else if let Some(result) = queue.ready.remove(&used) {
                    drop(queue);
                    let flow = lock(&using)(used, result)?;
                    queue = lock(&shared);
                    queue.used += 1;
                    if flow.is_break() {
                        queue.end = 0;
                    }
                } else if begun < end && begun - used < ahead.max(1) {
                    queue.begun += 1;
                    drop(queue);
                    let result = job(begun)?;
                    lock(&shared).ready.insert(begun, result);
                } else {
                    drop(queue);
                    sleep(NAP);
                }
            }
        });
        let Queue { end, ready, .. } = &mut *lock(&shared);
        while let Some((index, result)) = ready.pop_first().filter(|it| it.0 < *end)
            && lock(&using)(index, result)?.is_continue()
        {}
        ending
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Limits;

    const UNLIMITED: Pace = Pace { running: usize::MAX, ahead: usize::MAX };

    fn on(threads: usize) -> Budget {
        Budget::new(Limits { threads: Some(threads), ..Limits::default() }, None)
    }

    #[test]
    fn results_come_in_order_until_a_break() {
        for (threads, ahead) in [(1, 1), (2, 2), (5, 3), (5, usize::MAX)] {
            let mut used = Vec::new();
            let job = |index: usize| {
                sleep(NAP * (index % 3) as u32);
                Ok(index * index)
            };
            let using = |index, square| {
                used.push(square);
                Ok(if index == 19 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            };
            on(threads).in_order(40, Pace { running: threads, ahead }, job, using).unwrap();
            assert_eq!(used, Vec::from_iter((0..20).map(|it| it * it)));
        }
    }

    #[test]
    #[should_panic = "a fault"]
    fn a_panic_is_passed_on() {
        let job = |index| if index == 2 { panic!("a fault") } else { Ok(()) };
        _ = on(3).in_order(9, UNLIMITED, job, |_, ()| Ok(ControlFlow::Continue(())));
    }

    #[test]
    fn a_stop_loses_no_result() {
        let (budget, mut used) = (on(2), Vec::new());
        let job = |index| match index {
            1 => loop {
                budget.check()?;
            },
            4 => Err(Stop::Cancelled),
            _ => Ok(()),
        };
        let using = |index, ()| {
            used.push(index);
            Ok(ControlFlow::Continue(()))
        };
        assert_eq!(budget.in_order(9, UNLIMITED, job, using), Err(Stop::Cancelled));
        assert_eq!(used, [0, 2, 3]);
    }
}
