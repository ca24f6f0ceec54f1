//! Boards that fit one or two machine words.
//!
//! Positions are expanded a batch at a time, in stages that are free of unpredictable branches:
//! decode the keys, find the pieces that can move, flood their destinations, encode the results.

pub mod bits;
pub mod codec;
pub mod cpu;
mod expander;
mod rules;

use self::bits::Bits;
use self::codec::{Codec, Marks};
use self::cpu::Cpu;
use self::rules::{KindRules, Reflection};
use super::{Expander, Features, Space};
use crate::model::{Cell, Metric, Mirror, Piece, Puzzle};

pub struct Bitboards<'p, B> {
    pub puzzle: &'p Puzzle,
    pub cpu: Cpu,
    /// The cell of each bit.
    pub cells: Vec<Cell>,
    pub kinds: Vec<KindRules<B>>,
    pub codec: Codec<B>,
    pub marks: Marks<B>,
    folding: Option<Folding<'p, B>>,
    /// How many positions make a batch.
    batch: usize,
}

struct Folding<'p, B> {
    mirror: Mirror<'p>,
    reflection: Reflection<B>,
    /// What each piece's image marks.
    marks: Marks<B>,
}

/// The bitboard of some cells.
pub fn mask<B: Bits>(puzzle: &Puzzle, cells: impl Iterator<Item = Cell>) -> B {
    cells.fold(B::NONE, |mask, cell| mask | B::bit(puzzle.frame().rank(cell) as u32))
}

impl<'p, B: Bits> Bitboards<'p, B> {
    pub fn new(puzzle: &'p Puzzle, features: Features) -> Self {
        let mirror = features.fold.then(|| puzzle.mirror()).flatten();
        let folding = mirror.map(|mirror| Folding {
            reflection: Reflection::new(puzzle.frame(), &mirror),
            marks: Marks::new(puzzle, |piece| mirror.piece(piece)),
            mirror,
        });
        let kinds: Vec<KindRules<B>> =
            (0..puzzle.kinds().len()).map(|kind| KindRules::new(puzzle, kind)).collect();
        // Open boards have many successors to a position, so their batches are smaller.
        let most_successors = puzzle.start().len() * puzzle.hole_count().max(1);
        Self {
            puzzle,
            cpu: if features.portable { Cpu::Portable } else { Cpu::best() },
            cells: puzzle.frame().cells().collect(),
            codec: Codec::new(puzzle, kinds.iter().map(|kind| kind.body)),
            kinds,
            marks: Marks::new(puzzle, |piece| piece),
            folding,
            batch: (16384 / most_successors).next_power_of_two().clamp(8, codec::BATCH),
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
        self.folding.as_ref().map(|folding| &folding.mirror)
    }

    fn expander(&self, metric: Metric) -> Box<dyn Expander + '_> {
        Box::new(expander::BatchExpander::new(self, metric))
    }

    fn expander_bytes(&self) -> usize {
        (64 << 10) * (1 + self.codec.words)
    }
}
