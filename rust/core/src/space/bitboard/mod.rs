//! Boards that fit one or two machine words.
//!
//! Positions are expanded a batch at a time, in stages without unpredictable branches: decode the
//! keys, find the pieces that can move, flood-fill their destinations, encode the results.

mod bits;
mod codec;
mod column;
mod cpu;
mod expander;
mod incremental;
mod moves;
mod rules;

use self::rules::{KindRules, Reflection};
pub use self::{bits::*, codec::*, column::*, cpu::*, incremental::*, moves::*};
use super::{Expander, Space, SpaceOptions, most_successors};
use crate::model::{Cell, Metric, Mirror, Piece, Puzzle};

pub struct Bitboards<'p, B> {
    pub puzzle: &'p Puzzle,
    pub cpu: Cpu,
    /// The cell of each bit.
    pub cells: Vec<Cell>,
    pub kinds: Vec<KindRules<B>>,
    /// For each goal and kind, the places where it wants that kind.
    pub goals: Vec<Vec<B>>,
    pub codec: Codec<B>,
    pub masks: MoveMasks<B>,
    symmetry: Option<Symmetry<'p, B>>,
    /// How many positions make a batch.
    batch: usize,
}

struct Symmetry<'p, B> {
    mirror: Mirror<'p>,
    reflection: Reflection<B>,
    /// The masks of each piece's mirror image.
    masks: MoveMasks<B>,
}

/// The bitboard of some cells.
pub fn mask<B: Bits>(puzzle: &Puzzle, cells: impl Iterator<Item = Cell>) -> B {
    cells.fold(B::NONE, |mask, cell| mask | B::bit(puzzle.frame().rank(cell) as u32))
}

fn expander_bytes<B>(key_words: usize, kinds: usize) -> usize {
    (64 << 10) * (1 + key_words) + 2 * kinds * size_of::<Column<B>>()
}

/// Open boards have many successors to a position, so their batches are smaller.
fn batch_size(puzzle: &Puzzle, most: usize) -> usize {
    (16384 / most_successors(puzzle)).next_power_of_two().clamp(8, most)
}

impl<'p, B: Bits> Bitboards<'p, B> {
    pub fn new(puzzle: &'p Puzzle, options: SpaceOptions) -> Self {
        let mirror = options.canonical.then(|| puzzle.mirror()).flatten();
        let symmetry = mirror.map(|mirror| Symmetry {
            reflection: Reflection::new(puzzle.frame(), &mirror),
            masks: MoveMasks::new(puzzle, |piece| mirror.piece(piece)),
            mirror,
        });
        let kinds: Vec<KindRules<B>> =
            (0..puzzle.kinds().len()).map(|kind| KindRules::new(puzzle, kind)).collect();
        let places = |goal: &[Piece]| {
            let mut places = vec![B::NONE; kinds.len()];
            goal.iter().for_each(|it| places[it.kind] |= mask(puzzle, [it.place].into_iter()));
            places
        };
        Self {
            puzzle,
            cpu: Cpu::best(options.portable),
            cells: puzzle.frame().cells().collect(),
            codec: Codec::new(puzzle, kinds.iter().map(|kind| kind.body)),
            goals: puzzle.goals().map(places).collect(),
            kinds,
            masks: MoveMasks::new(puzzle, |piece| piece),
            symmetry,
            // Guided search goes by the order of the successors, and so by this size.
            batch: batch_size(puzzle, 128),
        }
    }
}

impl<B: Bits> Space for Bitboards<'_, B> {
    fn key_words(&self) -> usize {
        self.codec.words
    }

    fn key(&self, pieces: &[Piece]) -> Vec<u64> {
        self.codec.key_of(self.puzzle, pieces)
    }

    fn pieces(&self, key: &[u64]) -> Vec<Piece> {
        let mut pieces = Vec::with_capacity(self.puzzle.start().len());
        let piece = |(kind, bit)| Piece { kind, place: self.cells[bit] };
        pieces.extend(self.codec.places(key).map(piece));
        pieces
    }

    fn mirror(&self) -> Option<&Mirror<'_>> {
        self.symmetry.as_ref().map(|symmetry| &symmetry.mirror)
    }

    fn expander(&self, metric: Metric) -> Box<dyn Expander + '_> {
        Box::new(expander::BatchExpander::new(self, metric))
    }

    fn expander_bytes(&self) -> usize {
        expander_bytes::<B>(self.codec.words, self.kinds.len())
    }
}
