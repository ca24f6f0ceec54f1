//! The table that tells new positions from known ones. It compares whole keys, and joins the
//! marks of those that are the same position.

use std::hint::{black_box, select_unpredictable};

use crate::algorithms::Width;
use crate::runtime::{Budget, Claim, Stop};

/// With wide keys a table can take seconds to clear.
const WORDS_BETWEEN_CHECKS: usize = 1 << 18;
/// About how many words of new keys are handed over at a time.
const WORDS_AT_A_TIME: usize = 512;

/// Open addressing, with all-zero keys for empty slots.
pub struct DuplicateTable<'b, W> {
    width: W,
    slots: Vec<u64>,
    len: usize,
    /// The slots of the new keys that have yet to be taken.
    fresh: Vec<u32>,
    taken: Vec<u64>,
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
            taken: vec![],
            claim: budget.claim(),
            budget,
        }
    }

    /// Forgets every key, and has no room until it is reset.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.fresh.clear();
        self.len = 0;
    }

    pub fn words(&self) -> usize {
        self.len * self.width.words()
    }

    /// Forgets every key, and makes room for at least this many.
    fn reset(&mut self, keys: usize) -> Result<(), Stop> {
        self.clear();
        let count = (2 * keys).next_power_of_two().max(2);
        let words = count * self.width.words();
        if words > self.slots.capacity() {
            (self.slots, self.fresh) = (Vec::new(), Vec::new());
            self.claim.set(words * 8 + count * 2)?;
            u32::try_from(count - 1).map_err(|_| Stop::OutOfMemory)?;
            self.slots.try_reserve_exact(words).map_err(|_| Stop::OutOfMemory)?;
            self.fresh.try_reserve_exact(count / 2).map_err(|_| Stop::OutOfMemory)?;
        }
        while self.slots.len() < words {
            self.slots.resize(words.min(self.slots.len() + WORDS_BETWEEN_CHECKS), 0);
            self.budget.check()?;
        }
        Ok(())
    }

    /// Forgets every key, and takes as known those that `keys` visits, which are about `words` words.
    /// Leaves room for `more` words.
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
                    self.insert(keys);
                    self.skip_new();
                }
                self.budget.check()
            })?;
            if fits {
                return Ok(());
            }
        }
    }

    pub fn has_room_for(&self, words: usize) -> bool {
        2 * (self.words() + words) <= self.slots.len()
    }

    /// Adds the keys, for which there must be room, and says how many were new.
    ///
    /// Whether a key is new, known or in another's slot cannot be predicted, so nothing branches on
    /// it: every key tries one slot, and those that met another key try the next in a later round.
    pub fn insert(&mut self, keys: &[u64]) -> usize {
        let (width, before) = (self.width, self.fresh.len());
        let (words, slots) = (width.words(), &mut self.slots[..]);
        let count = slots.len() / words;
        let shift = count.leading_zeros() + 65 - usize::BITS;
        // If the compiler knew that a write can change nothing, it would branch around it.
        let zero = black_box(0);
        let (mut fresh, mut waiting) = ([0; 256], [0; 256]);
        for keys in keys.chunks(usize::from(u8::MAX) * words) {
            let (mut found, mut left, mut round) = (0u8, 0u8, 0);
            for (index, key) in keys.chunks_exact(words).enumerate() {
                let at = (spread(key, width) >> shift) as usize;
                let (is_new, is_taken) = join(width.nth_mut(slots, at), key, width, zero);
                (fresh[usize::from(found)], waiting[usize::from(left)]) = (at as u32, index as u8);
                (found, left) = (found + u8::from(is_new), left + u8::from(is_taken));
            }
            while left > 0 {
                round += 1;
                for turn in 0..std::mem::take(&mut left) {
                    let index = waiting[usize::from(turn)];
                    let key = &keys[usize::from(index) * words..][..words];
                    let home = (spread(key, width) >> shift) as usize;
                    let at = (home + round * (round + 1) / 2) & (count - 1);
                    let (is_new, is_taken) = join(width.nth_mut(slots, at), key, width, zero);
                    (fresh[usize::from(found)], waiting[usize::from(left)]) = (at as u32, index);
                    (found, left) = (found + u8::from(is_new), left + u8::from(is_taken));
                }
            }
            self.fresh.extend_from_slice(&fresh[..found.into()]);
        }
        self.len += self.fresh.len() - before;
        self.fresh.len() - before
    }

    /// Visits the keys that have been new since the last call, with all the marks that they have got.
    pub fn take_new(
        &mut self,
        mut visit: impl FnMut(&mut [u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { slots, fresh, taken, .. } = self;
        let words = self.width.words();
        for fresh in fresh.chunks(WORDS_AT_A_TIME.div_ceil(words)) {
            taken.resize(taken.len().max(fresh.len() * words), 0);
            for (key, &at) in taken.chunks_exact_mut(words).zip(fresh) {
                key.copy_from_slice(self.width.nth_mut(slots, at as usize));
            }
            visit(&mut taken[..fresh.len() * words])?;
        }
        self.skip_new();
        Ok(())
    }

    /// Counts the new keys as known.
    pub fn skip_new(&mut self) {
        self.fresh.clear();
    }
}

/// A hash that is good only in its top bits, and cheap.
#[inline(always)]
fn spread(key: &[u64], width: impl Width) -> u64 {
    let mixed = |word: u64| word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let first = mixed(key[0] & !width.marks());
    key[1..width.words()].iter().fold(first, |hash, word| mixed(hash.rotate_left(32) ^ word))
}

/// Puts a key into a slot, unless that holds another position. Says whether it was empty, and whether it does.
#[inline(always)]
fn join(slot: &mut [u64], key: &[u64], width: impl Width, zero: u64) -> (bool, bool) {
    let (mut occupied, mut differs) = (slot[0], (slot[0] ^ key[0]) & !width.marks());
    for word in 1..width.words() {
        occupied |= slot[word];
        differs |= slot[word] ^ key[word];
    }
    let is_taken = differs.min(occupied) != 0;
    for word in 0..width.words() {
        slot[word] |= select_unpredictable(is_taken, zero, key[word]);
    }
    (occupied == 0, is_taken)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::algorithms::Fixed;
    use crate::runtime::Limits;

    proptest! {
        #![proptest_config(crate::model::testing::seeded(200))]

        #[test]
        fn takes_each_key_once(words in 1..4usize, batches in batches()) {
            check(words, &batches);
        }

        #[test]
        fn joins_the_marks_of_a_position(batches in batches()) {
            check(Fixed::<1> { marks: 3 }, &batches);
            check(Fixed::<2> { marks: 3 }, &batches);
        }
    }

    fn batches() -> impl Strategy<Value = Vec<Vec<u64>>> {
        prop::collection::vec(prop::collection::vec(0..12u64, 0..600), 1..5)
    }

    fn check(width: impl Width, batches: &[Vec<u64>]) {
        let budget = Budget::new(Limits::default(), None);
        let mut table = DuplicateTable::new(width, &budget);
        table.reset(12usize.pow(width.words() as u32)).unwrap();
        let position = |key: &[u64]| [&[key[0] & !width.marks()], &key[1..]].concat();
        let mut expected = BTreeMap::<Vec<u64>, Vec<u64>>::new();
        for batch in batches {
            let mut keys: Vec<_> = batch.chunks_exact(width.words()).collect();
            keys.retain(|key| position(key).iter().any(|&word| word > 0));
            let known = expected.len();
            for key in &keys {
                expected.entry(position(key)).or_insert_with(|| key.to_vec())[0] |= key[0];
            }
            assert_eq!(table.insert(&keys.concat()), expected.len() - known);
        }
        let mut taken = Vec::new();
        let mut take = |keys: &mut [u64]| {
            taken.extend(keys.chunks(width.words()).map(<[u64]>::to_vec));
            Ok(())
        };
        table.take_new(&mut take).and_then(|()| table.take_new(take)).unwrap();
        taken.sort_by_key(|key| position(key));
        assert_eq!(taken, expected.into_values().collect::<Vec<_>>());
    }
}
