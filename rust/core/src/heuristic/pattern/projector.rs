//! From the puzzle's keys to their patterns.

use super::{PLACE_BITS, Pattern, PatternKey};
use crate::space::Space;
use crate::space::bitboard::{
    BATCH, Bitboards, Bits, COLUMN, Column, Kernel, Pext, PlaceColumns, PositionBatch, update,
};

/// One thread's state.
pub struct Projector<'a> {
    pattern: &'a Pattern<'a>,
    words: usize,
    batch: Batch<'a>,
    holes: Column<u64>,
    patterns: Vec<PatternKey>,
}

enum Batch<'a> {
    Incremental(Box<PlaceColumns<'a>>),
    /// With room for the places of one kind.
    Packed(Box<(PositionBatch<u64>, Column<u64>)>),
}

impl<'a> Projector<'a> {
    pub fn new(pattern: &'a Pattern<'a>) -> Self {
        let (words, batch) = match &pattern.incremental {
            Some(space) => (space.key_words(), Batch::Incremental(Box::new(space.place_columns()))),
            None => {
                let batch = Box::new((PositionBatch::new(), [0; COLUMN]));
                (pattern.board.key_words(), Batch::Packed(batch))
            }
        };
        Self { pattern, words, batch, holes: [0; COLUMN], patterns: Vec::new() }
    }

    pub fn project(&mut self, keys: &[u64]) -> &[PatternKey] {
        self.patterns.clear();
        for keys in keys.chunks(BATCH * self.words) {
            self.pattern.board.cpu.run(ProjectBatch(self, keys));
        }
        &self.patterns
    }
}

impl Batch<'_> {
    #[inline(always)]
    fn decode(
        &mut self,
        board: &Bitboards<u64>,
        keys: &[u64],
        holes: &mut Column<u64>,
        cpu: impl Pext,
    ) {
        let (codec, positions) = match self {
            Self::Incremental(columns) => return columns.decode(keys, holes, cpu),
            Self::Packed(batch) => (&board.codec, &mut batch.0),
        };
        match (codec.words, codec.planes) {
            (1, 3) => codec.decode::<1, 3>(keys, positions, cpu),
            (2, 4) => codec.decode::<2, 4>(keys, positions, cpu),
            _ => codec.decode::<0, 0>(keys, positions, cpu),
        }
        positions.find_holes(holes, keys.len() / codec.words, codec.planes);
    }

    /// The places of one kind's pieces, which the caller may use up.
    #[inline(always)]
    fn places(&mut self, board: &Bitboards<u64>, kind: usize, count: usize) -> &mut Column<u64> {
        match self {
            Self::Incremental(columns) => &mut columns.places[kind],
            Self::Packed(batch) => {
                let (positions, places) = &mut **batch;
                positions.find_pieces(&board.masks.code(kind)[..board.codec.planes], places, count);
                places
            }
        }
    }
}

struct ProjectBatch<'a, 'p>(&'a mut Projector<'p>, &'a [u64]);

impl Kernel for ProjectBatch<'_, '_> {
    #[inline(always)]
    fn run(self, cpu: impl Pext) {
        let Self(Projector { pattern, words, batch, holes, patterns }, keys) = self;
        let Pattern { board, tracked, abstracted, .. } = pattern;
        let (count, floor, mut packed) = (keys.len() / *words, board.codec.floor, [0; COLUMN]);
        batch.decode(board, keys, holes, cpu);
        if abstracted.is_empty() {
            update(holes, count, |_, _| floor);
        }
        for tracked in tracked {
            let places = batch.places(board, tracked.kind, count);
            if abstracted.is_empty() {
                board.kinds[tracked.kind].take_cells(places, holes, count);
            }
            // As `Tracked::pack` does, but a piece at a time, so that the inner loop is the long one.
            for shift in (0..tracked.count).map(|at| tracked.shift + at * PLACE_BITS) {
                for (key, places) in packed[..count].iter_mut().zip(&mut *places) {
                    *key |= u64::from(places.lowest_index()) << shift;
                    *places = places.without_lowest();
                }
            }
        }
        patterns.extend(holes[..count].iter().zip(&packed).map(|(&holes, &key)| [holes, key]));
    }
}
