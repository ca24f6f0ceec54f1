//! Jobs that run in parallel, and whose results are used in order, so that threads change nothing.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread::sleep;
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

impl Budget {
    /// Gives `using` the result of each of `count` jobs, until it breaks. At most `ahead` are begun
    /// and not yet used. After a stop it gets those that are done, despite any gaps.
    pub fn in_order<T: Send>(
        &self,
        count: usize,
        ahead: usize,
        job: impl Fn(usize) -> Result<T, Stop> + Sync,
        using: impl FnMut(usize, T) -> Result<ControlFlow<()>, Stop> + Send,
    ) -> Result<(), Stop> {
        let shared = Mutex::new(Queue { begun: 0, used: 0, end: count, ready: BTreeMap::new() });
        let using = Mutex::new(using);
        let ending = self.in_parallel(&mut vec![(); self.threads().min(ahead).min(count)], |()| {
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
                    queue.end = if flow.is_break() { 0 } else { end };
                } else if begun < end && begun - used < ahead {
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
            on(threads).in_order(40, ahead, job, using).unwrap();
            assert_eq!(used, Vec::from_iter((0..20).map(|it| it * it)));
        }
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
        assert_eq!(budget.in_order(9, 9, job, using), Err(Stop::Cancelled));
        assert_eq!(used, [0, 2, 3]);
    }
}
