//! The positions that a pass has kept, by their hashes, each with its depth.
//!
//! Two positions may be taken for one. That can cost a solution, but every way that is found here
//! is replayed, and no proof rests on this table.

use std::hint::black_box;

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use crate::runtime::{Budget, Claim, Stop};

/// A slot holds the depth plus one in these bits, and the hash in the others.
const DEPTH: u64 = 0xffff;
pub const MOST_DEPTH: usize = DEPTH as usize - 1;
/// With the slots that stay empty.
pub const BYTES_PER_POSITION: usize = 12;

/// Which of `shards` shards, a power of two, a hash belongs to. No slot holds these bits.
#[inline(always)]
pub fn shard_of(hash: u64, shards: usize) -> usize {
    hash as usize & (shards - 1)
}

/// One shard's table, with open addressing.
pub struct Seen<'b> {
    /// Mapped, so that they go back to the system with the claim. The allocator would keep the
    /// tables of past passes, which are too small to be used again and which no claim counts.
    pages: MmapMut,
    len: usize,
    claim: Claim<'b>,
}

impl<'b> Seen<'b> {
    pub fn with_room(positions: usize, budget: &'b Budget) -> Result<Self, Stop> {
        let bytes = 8 * (16 + positions * BYTES_PER_POSITION / 8);
        let claim = budget.claim_for(bytes)?;
        let pages = MmapMut::map_anon(bytes).map_err(|_| Stop::OutOfMemory)?;
        Ok(Self { pages, len: 0, claim })
    }

    #[inline(always)]
    fn slots(&self) -> &[u64] {
        cast_slice(&self.pages)
    }

    pub fn reserve(&mut self, more: usize, budget: &'b Budget) -> Result<(), Stop> {
        if 4 * (self.len + more) < 3 * self.slots().len() {
            return Ok(());
        }
        let Self { mut pages, claim, .. } = Self::with_room(2 * (self.len + more), budget)?;
        let slots = cast_slice_mut(&mut pages);
        for part in self.slots().chunks(1 << 18) {
            budget.check()?;
            for &entry in part.iter().filter(|&&it| it != 0) {
                let at = find(slots, entry);
                slots[at] = entry;
            }
        }
        (self.pages, self.claim) = (pages, claim);
        Ok(())
    }

    /// Whether the position is new. There must be room for it.
    #[inline(always)]
    pub fn insert(&mut self, hash: u64, depth: usize) -> bool {
        let slots = cast_slice_mut(&mut self.pages);
        let at = find(slots, hash);
        let is_new = slots[at] == 0;
        if is_new {
            slots[at] = hash & !DEPTH | (depth as u64 + 1);
            self.len += 1;
        }
        is_new
    }

    #[inline(always)]
    pub fn depth(&self, hash: u64) -> Option<usize> {
        let slots = self.slots();
        ((slots[find(slots, hash)] & DEPTH) as usize).checked_sub(1)
    }

    /// Reads a hash's first slot. In a loop of nothing else, the cache misses overlap.
    #[inline(always)]
    pub fn warm(&self, hash: u64) {
        let slots = self.slots();
        black_box(slots[home(slots, hash)]);
    }
}

#[inline(always)]
fn home(slots: &[u64], hash: u64) -> usize {
    ((u128::from(hash & !DEPTH) * slots.len() as u128) >> 64) as usize
}

/// The slot that holds a hash, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[u64], hash: u64) -> usize {
    let mut at = home(slots, hash);
    while slots[at] != 0 && (slots[at] ^ hash) & !DEPTH != 0 {
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
    at
}

/// The table that a hash belongs to, among those of all shards.
#[inline(always)]
pub fn table_of<'t, 'b>(tables: &'t [Seen<'b>], hash: u64) -> &'t Seen<'b> {
    &tables[shard_of(hash, tables.len())]
}
