//! A puzzle's positions as keys, and the moves between them.
//!
//! Boards of up to 128 cells are bitboards; any other is a list of places. The searches see only
//! the traits below, and call them once for a whole batch.

pub mod bitboard;
mod goal_positions;
mod listed;

pub use self::goal_positions::goal_positions;
use crate::model::{Cell, Direction, Metric, Mirror, Piece, Puzzle, Step};
use crate::runtime::Halt;

/// One piece going from one place to another, in one unit of the metric.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The index, among the keys given to `expand`, of the position before.
    pub parent: usize,
    pub from: Cell,
    pub to: Cell,
    pub steps: u32,
}

impl Edge {
    /// The step that an edge of the `Steps` metric makes.
    pub fn step(self) -> Step {
        Step::new(self.from, Direction::between(self.from, self.to))
    }
}

/// A batch of positions, each one move from one of the keys given to `expand`.
pub struct Successors<'b> {
    /// The keys of the positions as they are.
    pub keys: &'b [u64],
    /// The same, but with one key for a position and its mirror image, if the space has a mirror.
    pub canonical_keys: &'b [u64],
    /// The indices of those that meet a goal.
    pub goals: &'b [usize],
    /// Works out the move that leads to the position of this index.
    pub edge: &'b dyn Fn(usize) -> Edge,
    /// Work that the keys do not show, for very large or ragged pieces and for many goals. It does not
    /// depend on how positions are batched.
    pub extra_work: usize,
}

pub type Sink<'s> = &'s mut dyn FnMut(&Successors) -> Result<(), Halt>;

/// One thread's move generator.
pub trait Expander: Send {
    /// Hands every successor of the keys to the sink, in batches.
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt>;
}

pub trait Space: Send + Sync {
    fn key_words(&self) -> usize;
    /// The same, or that of the puzzle's packed keys if they are shorter.
    fn least_key_words(&self) -> usize {
        self.key_words()
    }
    /// The key of a position that has the start's pieces.
    fn key(&self, pieces: &[Piece]) -> Vec<u64>;
    /// The position that a key stands for, in no set order.
    fn pieces(&self, key: &[u64]) -> Vec<Piece>;
    fn mirror(&self) -> Option<&Mirror<'_>>;
    fn expander(&self, metric: Metric) -> Box<dyn Expander + '_>;
    /// About how much memory an expander takes.
    fn expander_bytes(&self) -> usize;

    /// The bits of a key's first word in which a frontier may mark used operators: the pieces whose
    /// moves lead only to positions that it has seen. They are no part of the position.
    fn operator_bits(&self) -> u64 {
        0
    }

    /// An expander that makes no move that is marked, and marks the piece that moved in each canonical key.
    fn marking_expander(&self, metric: Metric) -> Box<dyn Expander + '_> {
        self.expander(metric)
    }

    /// Of a canonical key and its image's, the one that would be canonical as a packed key. Ties
    /// between solutions are settled from there, so that they do not depend on the kind of key.
    fn oriented(&self, canonical: &[u64]) -> Vec<u64> {
        canonical.to_vec()
    }

    fn mirrored_key(&self, pieces: &[Piece]) -> Option<Vec<u64>> {
        let mirror = self.mirror()?;
        Some(self.key(&pieces.iter().map(|&piece| mirror.piece(piece)).collect::<Vec<_>>()))
    }

    fn canonical_key(&self, pieces: &[Piece]) -> Vec<u64> {
        self.mirrored_key(pieces).into_iter().fold(self.key(pieces), Ord::min)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SpaceOptions {
    /// Give mirror images one canonical key, where that is sound.
    pub canonical: bool,
    /// Avoid CPU-specific code.
    pub portable: bool,
    /// Take whichever keys are quickest to search in this metric. Only packed keys may be stored.
    pub quickest_for: Option<Metric>,
}

/// Up to this many goals, testing for them costs little beside making the keys.
const FEW_GOALS: usize = 16;

/// About the most that a position can have.
pub fn most_successors(puzzle: &Puzzle) -> usize {
    puzzle.start().len() * puzzle.inner_floor_and_holes().1.max(1)
}

/// The memory that [`for_puzzle`] takes at most, to be claimed before it.
pub fn bytes_for(puzzle: &Puzzle) -> usize {
    let (area, kinds) = (puzzle.frame().area(), puzzle.kinds().len());
    let goals: usize = puzzle.goals().map(|goal| 8 * goal.len() + 8).sum();
    if area.max(kinds + 1) <= 128 {
        goals + kinds * (80 * area + 3000) + puzzle.goals().count() * (96 + 16 * kinds)
    } else {
        goals + puzzle.table_bytes(16, 64)
    }
}

/// The fastest space that holds the puzzle.
pub fn for_puzzle(puzzle: &Puzzle, options: SpaceOptions) -> Box<dyn Space + '_> {
    if let Some(space) = bitboard::Incremental::new(puzzle, options) {
        return Box::new(space);
    }
    match puzzle.frame().area().max(puzzle.kinds().len() + 1) {
        _ if puzzle.start().is_empty() => Box::new(listed::Listed::new(puzzle)),
        ..=64 => Box::new(bitboard::Bitboards::<u64>::new(puzzle, options)),
        65..=128 => Box::new(bitboard::Bitboards::<u128>::new(puzzle, options)),
        _ => Box::new(listed::Listed::new(puzzle)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::walked;

    #[test]
    fn a_key_gives_its_pieces_back() {
        for seed in 0..200 {
            let (puzzle, _) = walked(seed, 16, 0);
            let mut start = puzzle.start().to_vec();
            start.sort_unstable();
            for quickest_for in [None, Some(Metric::Steps), Some(Metric::Moves)] {
                if !start.is_empty() {
                    let space = for_puzzle(
                        &puzzle,
                        SpaceOptions { quickest_for, ..SpaceOptions::default() },
                    );
                    let mut pieces = space.pieces(&space.key(puzzle.start()));
                    pieces.sort_unstable();
                    assert_eq!(pieces, start, "seed {seed}");
                }
            }
        }
    }
}
