//! General algorithms and data structures that count their work and claim their memory.

mod bucket_queue;
mod excursions;
mod flow;
mod key;
mod search_tree;
mod swaps;

pub use self::{bucket_queue::*, excursions::*, flow::*, key::*, search_tree::*, swaps::*};

/// The indices of the bits that are set.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    (0..bits.count_ones()).map(move |_| {
        let index = bits.trailing_zeros();
        bits &= bits.wrapping_sub(1);
        index
    })
}
