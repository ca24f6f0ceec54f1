//! Columns: one bitboard for each position of a batch.

use super::Bits;

/// The length of a column, which any byte can index.
pub const COLUMN: usize = 256;
/// The most positions in a batch. A byte can count them.
pub const BATCH: usize = COLUMN - STRIDE;
/// Loops over a column go on to a multiple of this, so that they are vector code to the end.
const STRIDE: usize = 16;

pub type Column<B> = [B; COLUMN];

/// Changes the first `count` bitboards, and perhaps a few stale ones after them. `change` gets the
/// index and the old value. It becomes vector code if it has neither a loop nor a branch.
#[inline(always)]
pub fn update<B: Bits>(column: &mut Column<B>, count: usize, change: impl Fn(usize, B) -> B) {
    // With an iterator the compiler keeps a bounds check in `change`, and a scalar end to the loop.
    #[expect(clippy::needless_range_loop)]
    for at in 0..((count + STRIDE - 1) & !(STRIDE - 1)).min(BATCH) {
        column[at] = change(at, column[at]);
    }
}
