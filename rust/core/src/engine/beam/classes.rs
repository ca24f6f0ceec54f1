//! Classes of positions: which pieces the lead has ahead of it, abreast of it and behind it.
//!
//! The order in which the lead passes the others decides much of a solution's length, and the first
//! to get anywhere is often not the best. So the beam spreads its width over the classes. They go
//! by a hash, and two that share a slot are taken for one.

use super::scores::log;
use crate::runtime::Budget;

/// A class that the opposite pass had this many layers after it entered the stratum is as bad as
/// one that it never had.
const LATE: u8 = 30;
const MOST_SLOT_BITS: usize = 18;
const UNCOUNTED: (u32, u16) = (0, u16::MAX);

/// How often each class was kept in one layer, by one thread.
pub struct ClassTally {
    /// For each slot, the count and the least age of a stratum in which it was kept.
    counts: Vec<(u32, u16)>,
    /// The slots that have any.
    kept: Vec<u32>,
}

impl ClassTally {
    pub const BYTES_PER_SLOT: usize = 12;

    #[inline(always)]
    pub fn count(&mut self, class: u32, age: u16) {
        let slot = class as usize & (self.counts.len() - 1);
        let (count, least) = self.counts[slot];
        if count == 0 {
            self.kept.push(slot as u32);
        }
        self.counts[slot] = (count + 1, least.min(age));
    }
}

#[derive(Clone, Copy)]
struct Record {
    count: u32,
    /// How long this pass and the last had been in the stratum when they first had the class.
    delay: u8,
    last_delay: u8,
}

pub struct Classes {
    records: Vec<Record>,
    penalties: Vec<f32>,
    /// The weights of a class's count and of its last delay.
    spread: f32,
    recall: f32,
}

impl Classes {
    pub const BYTES_PER_SLOT: usize = 12;

    /// Each piece doubles the slots, while they take a small part of the memory limit.
    pub fn slots_for(pieces: usize, budget: &Budget) -> usize {
        let affordable = (budget.memory_limit() / (20 * Self::BYTES_PER_SLOT)).max(1);
        1 << pieces.min(MOST_SLOT_BITS).min(affordable.ilog2() as usize)
    }

    pub fn new(slots: usize) -> Self {
        let records = vec![Record { count: 0, delay: LATE, last_delay: LATE }; slots];
        Self { records, penalties: vec![0.0; slots], spread: 0.0, recall: 0.0 }
    }

    pub fn slots(&self) -> usize {
        self.records.len()
    }

    pub fn new_tally(&self) -> ClassTally {
        ClassTally { counts: vec![UNCOUNTED; self.slots()], kept: Vec::with_capacity(self.slots()) }
    }

    /// Begins a pass.
    pub fn begin(&mut self, spread: f32, recall: f32) {
        (self.spread, self.recall) = (spread, recall / f32::from(LATE));
        for (record, penalty) in self.records.iter_mut().zip(&mut self.penalties) {
            *record = Record { count: 0, delay: LATE, last_delay: record.delay };
            *penalty = self.recall * f32::from(record.last_delay);
        }
    }

    #[inline(always)]
    pub fn penalty(&self, class: u32) -> f32 {
        self.penalties[class as usize & (self.penalties.len() - 1)]
    }

    /// Empties one tally of a layer.
    pub fn learn(&mut self, tally: &mut ClassTally) {
        for slot in tally.kept.drain(..).map(|it| it as usize) {
            let (count, age) = std::mem::replace(&mut tally.counts[slot], UNCOUNTED);
            let record = &mut self.records[slot];
            record.count = record.count.saturating_add(count);
            record.delay = age.min(record.delay.into()) as u8;
            self.penalties[slot] = self.spread * log(1.0 + record.count as f32)
                + self.recall * f32::from(record.last_delay);
        }
    }
}
