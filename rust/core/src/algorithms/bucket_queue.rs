//! A queue that serves the lowest rank first.

use std::collections::VecDeque;

use crate::runtime::{Budget, Claim, Stop};

pub struct Agenda<'b, T> {
    ranks: Vec<VecDeque<T>>,
    /// No rank below this holds an item.
    lowest: usize,
    /// Draws among the items of a rank. Without it, the oldest comes first.
    lots: Option<fastrand::Rng>,
    claim: Claim<'b>,
}

impl<'b, T> Agenda<'b, T> {
    pub fn new(shuffled: bool, budget: &'b Budget) -> Self {
        let lots = shuffled.then(|| fastrand::Rng::with_seed(1));
        Self { ranks: Vec::new(), lowest: 0, lots, claim: budget.claim() }
    }

    pub fn push(&mut self, rank: usize, item: T) -> Result<(), Stop> {
        while self.ranks.len() <= rank {
            self.claim.push(&mut self.ranks, VecDeque::new())?;
        }
        let queue = &mut self.ranks[rank];
        if queue.len() == queue.capacity() {
            let more = queue.len().max(16);
            self.claim.add(more * size_of::<T>())?;
            queue.try_reserve_exact(more).map_err(|_| Stop::OutOfMemory)?;
        }
        queue.push_back(item);
        self.lowest = self.lowest.min(rank);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.lowest += self.ranks[self.lowest..].iter().position(|queue| !queue.is_empty())?;
        let queue = &mut self.ranks[self.lowest];
        match &mut self.lots {
            Some(lots) => queue.swap_remove_back(lots.u32(..queue.len() as u32) as usize),
            None => queue.pop_front(),
        }
    }
}
