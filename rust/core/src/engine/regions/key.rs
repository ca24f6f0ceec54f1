//! A position, written as its difference from the goal.

use super::Spot;

/// A solid piece: its kind and its place. Pieces of one kind sort together.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Solid(pub u32);

impl Solid {
    pub const MAX_KINDS: usize = 1 << 16;

    pub fn new(kind: usize, place: Spot) -> Self {
        Self((kind as u32) << 16 | place)
    }

    pub fn kind(self) -> usize {
        (self.0 >> 16) as usize
    }

    pub fn place(self) -> Spot {
        self.0 & 0xffff
    }
}

/// The number of differing solids; those solids, which are in the position or in the goal but not
/// in both; then each region that has holes. Both lists are sorted, so a position has one key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key<'k>(pub &'k [u32]);

impl<'k> Key<'k> {
    pub fn solids(self) -> &'k [u32] {
        &self.0[1..=self.0[0] as usize]
    }

    pub fn solids_of(self, kind: usize) -> &'k [u32] {
        let solids = self.solids();
        let rest = &solids[solids.partition_point(|&solid| Solid(solid).kind() < kind)..];
        &rest[..rest.iter().take_while(|&&solid| Solid(solid).kind() == kind).count()]
    }

    pub fn region_words(self) -> &'k [u32] {
        &self.0[self.0[0] as usize + 1..]
    }

    /// For each region with holes: its first spot, and their number.
    pub fn regions(self) -> impl Iterator<Item = (Spot, u32)> + 'k {
        self.region_words().iter().map(|word| (word >> 16, (word & 0xffff) + 1))
    }
}

pub fn hash(words: &[u32]) -> u32 {
    let mix = |hash: u64, &word: &u32| {
        (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (mix(words.iter().fold(1, mix), &0) >> 32) as u32
}

/// The word of a key for a region, if it has holes.
pub fn region_word(first: Spot, holes: u32) -> Option<u32> {
    Some(first << 16 | holes.checked_sub(1)?)
}

/// Visits in order what is in just one of two sorted lists.
#[inline]
pub fn differences(a: &[u32], b: &[u32], mut visit: impl FnMut(u32)) {
    let (mut i, mut j) = (0, 0);
    while let (Some(&x), Some(&y)) = (a.get(i), b.get(j)) {
        if x != y {
            visit(x.min(y));
        }
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    a[i..].iter().chain(&b[j..]).for_each(|&word| visit(word));
}
