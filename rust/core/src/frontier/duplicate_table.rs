//! The table that tells new positions from known ones. It compares whole keys.

use std::hint::select_unpredictable;

use crate::algorithms::{Width, hash};
use crate::runtime::{Budget, Claim, Stop};

/// With wide keys a table can take seconds to clear.
const WORDS_BETWEEN_CHECKS: usize = 1 << 18;

/// Open addressing, with all-zero keys for empty slots.
pub struct DuplicateTable<'b, W> {
    width: W,
    slots: Vec<u64>,
    len: usize,
    /// The keys that the last call found new, and those that have yet to find their slot.
    fresh: Vec<u64>,
    waiting: [Vec<u64>; 2],
    claim: Claim<'b>,
    budget: &'b Budget,
}

impl<'b, W: Width> DuplicateTable<'b, W> {
    pub fn new(width: W, budget: &'b Budget) -> Self {
        Self {
            width,
            slots: vec![],
            len: 0,
            fresh: vec![],
            waiting: [vec![], vec![]],
            claim: budget.claim(),
            budget,
        }
    }

    /// Forgets every key, and has no room until it is reset.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.len = 0;
    }

    /// Forgets every key, and makes room for at least this many.
    fn reset(&mut self, keys: usize) -> Result<(), Stop> {
        self.clear();
        let words = (2 * keys).next_power_of_two().max(2) * self.width.words();
        if words > self.slots.capacity() {
            self.slots = Vec::new();
            self.claim.set(words * 8)?;
            self.slots.try_reserve_exact(words).map_err(|_| Stop::OutOfMemory)?;
        }
        while self.slots.len() < words {
            self.slots.resize(words.min(self.slots.len() + WORDS_BETWEEN_CHECKS), 0);
            self.budget.check()?;
        }
        Ok(())
    }

    /// Forgets every key, and takes those that `keys` visits, which are about `words` words. Leaves
    /// room for `more` words.
    pub fn refill(
        &mut self,
        mut words: usize,
        more: usize,
        keys: impl Fn(&mut dyn FnMut(&[u64]) -> Result<(), Stop>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        loop {
            self.reset((words + more) / self.width.words())?;
            words = 0;
            let mut fits = true;
            keys(&mut |keys| {
                words += keys.len();
                fits &= self.has_room_for(keys.len() + more);
                if fits {
                    self.insert_new(keys);
                }
                self.budget.check()
            })?;
            if fits {
                return Ok(());
            }
        }
    }

    pub fn has_room_for(&self, words: usize) -> bool {
        2 * (self.len * self.width.words() + words) <= self.slots.len()
    }

    /// Adds the keys, for which there must be room, and returns those that were new.
    ///
    /// Whether a key is new, known or in another's slot cannot be predicted, so nothing branches on
    /// it: every key tries one slot, and those that met another key try the next in a later round.
    pub fn insert_new(&mut self, keys: &[u64]) -> &[u64] {
        let words = self.width.words();
        let Self { slots, fresh, waiting: [waiting, retrying], .. } = self;
        for buffer in [&mut *fresh, &mut *waiting, &mut *retrying] {
            if buffer.len() < keys.len() {
                buffer.resize(keys.len(), 0);
            }
        }
        let (mut found, mut left) = probe(self.width, slots, keys, 0, fresh, waiting);
        let mut round = 0;
        while left > 0 {
            round += 1;
            std::mem::swap(waiting, retrying);
            let (more, still) =
                probe(self.width, slots, &retrying[..left], round, &mut fresh[found..], waiting);
            (found, left) = (found + more, still);
        }
        self.len += found / words;
        &fresh[..found]
    }
}

/// One round of `insert_new`. Returns how many words it wrote to `fresh` and to `waiting`.
#[inline(always)]
fn probe(
    width: impl Width,
    slots: &mut [u64],
    keys: &[u64],
    round: usize,
    fresh: &mut [u64],
    waiting: &mut [u64],
) -> (usize, usize) {
    let words = width.words();
    let count = slots.len() / words;
    let (shift, skip) = (count.leading_zeros() + 65 - usize::BITS, round * (round + 1) / 2);
    let (mut found, mut left) = (0, 0);
    for key in keys.chunks_exact(words) {
        let at = ((hash(key) >> shift) as usize + skip) & (count - 1);
        let slot = &mut slots[at * words..][..words];
        let (mut occupied, mut differs) = (0, 0);
        for (held, word) in slot.iter().zip(key) {
            occupied |= held;
            differs |= held ^ word;
        }
        let is_new = occupied == 0;
        for (held, &word) in slot.iter_mut().zip(key) {
            *held = select_unpredictable(is_new, word, *held);
        }
        fresh[found..][..words].copy_from_slice(key);
        waiting[left..][..words].copy_from_slice(key);
        found += words * usize::from(is_new);
        left += words * usize::from(!is_new & (differs != 0));
    }
    (found, left)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::runtime::Limits;

    proptest! {
        #![proptest_config(crate::model::testing::seeded(200))]

        #[test]
        fn takes_each_key_once(words in 1..4usize, batches in prop::collection::vec(
            prop::collection::vec(0..6u64, 0..240), 1..5,
        )) {
            let budget = Budget::new(Limits::default(), None);
            let mut table = DuplicateTable::new(words, &budget);
            table.reset(216).unwrap();
            let mut seen = BTreeSet::new();
            for batch in &batches {
                let keys: Vec<&[u64]> =
                    batch.chunks_exact(words).filter(|key| key.iter().any(|&word| word > 0)).collect();
                let mut expected: Vec<&[u64]> = keys.iter().copied().filter(|&key| seen.insert(key)).collect();
                let mut fresh: Vec<&[u64]> = table.insert_new(&keys.concat()).chunks(words).collect();
                expected.sort();
                fresh.sort();
                prop_assert_eq!(fresh, expected);
            }
        }
    }
}
