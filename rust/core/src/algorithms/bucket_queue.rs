//! A priority queue for small integer priorities, lowest first.

use std::collections::VecDeque;

use crate::runtime::{Budget, Claim, Stop};

pub struct BucketQueue<'b, T> {
    buckets: Vec<VecDeque<T>>,
    /// No bucket below this holds an item.
    lowest: usize,
    /// Breaks ties at random. Without it, the oldest comes first.
    random: Option<fastrand::Rng>,
    claim: Claim<'b>,
}

impl<'b, T> BucketQueue<'b, T> {
    pub fn new(random_ties: bool, budget: &'b Budget) -> Self {
        let random = random_ties.then(|| fastrand::Rng::with_seed(1));
        Self { buckets: Vec::new(), lowest: 0, random, claim: budget.claim() }
    }

    pub fn push(&mut self, priority: usize, item: T) -> Result<(), Stop> {
        while self.buckets.len() <= priority {
            self.claim.push(&mut self.buckets, VecDeque::new())?;
        }
        let queue = &mut self.buckets[priority];
        if queue.len() == queue.capacity() {
            let more = queue.len().max(16);
            self.claim.add(more * size_of::<T>())?;
            queue.try_reserve_exact(more).map_err(|_| Stop::OutOfMemory)?;
        }
        queue.push_back(item);
        self.lowest = self.lowest.min(priority);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.lowest += self.buckets[self.lowest..].iter().position(|queue| !queue.is_empty())?;
        let queue = &mut self.buckets[self.lowest];
        match &mut self.random {
            Some(random) => queue.swap_remove_back(random.u32(..queue.len() as u32) as usize),
            None => queue.pop_front(),
        }
    }
}
