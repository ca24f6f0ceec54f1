//! Incremental keys, for boards of one word: a move changes a key by an XOR with two table entries.
//!
//! They are longer than packed keys, but need no unpacking, and have room to mark used operators.

mod columns;
mod expander;
mod layout;

pub use self::columns::PlaceColumns;
use self::expander::IncrementalExpander;
use self::layout::{Key, Layout};
use super::rules::{KindRules, Reflection};
use super::{BATCH, Codec, Cpu, batch_size, expander_bytes};
use crate::algorithms::ones;
use crate::model::{Cell, Kind, Metric, Mirror, Piece, Puzzle};
use crate::space::{Expander, FEW_GOALS, Space, SpaceOptions};

pub struct Incremental<'p> {
    puzzle: &'p Puzzle,
    cpu: Cpu,
    /// The cell of each bit.
    cells: Vec<Cell>,
    kinds: Vec<KindRules<u64>>,
    layout: Layout,
    /// For each kind and place.
    entries: Vec<[Entry; 64]>,
    /// For each goal, the bits of a key that matter, and their values.
    goals: Vec<(Key, Key)>,
    symmetry: Option<(Mirror<'p>, Reflection<u64>)>,
    packed: Codec<u64>,
    /// How many positions make a batch.
    batch: usize,
}

/// What one piece adds to a position's key, and to that of its mirror image.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    image: Key,
    image_place: u8,
}

impl<'p> Incremental<'p> {
    /// There is none unless it is asked for, fits two words, and gains.
    pub fn new(puzzle: &'p Puzzle, options: SpaceOptions) -> Option<Self> {
        let (metric, frame) = (options.quickest_for?, puzzle.frame());
        let fits_word = frame.area().max(puzzle.kinds().len() + 1) <= 64;
        if !fits_word || puzzle.start().is_empty() || puzzle.goals().count() > FEW_GOALS {
            return None;
        }
        // Marks are sound if two moves of one piece are never better than one.
        let has_marks = match metric {
            Metric::Moves => true,
            Metric::Straight => puzzle.kinds().iter().all(Kind::is_locked),
            Metric::Steps => false,
        };
        let mirror = options.canonical.then(|| puzzle.mirror()).flatten();
        let kinds: Vec<KindRules<u64>> =
            (0..puzzle.kinds().len()).map(|kind| KindRules::new(puzzle, kind)).collect();
        let layout = Layout::new(puzzle, &kinds, mirror.as_ref(), has_marks)?;
        let packed = Codec::new(puzzle, kinds.iter().map(|kind| kind.body));
        if !has_marks && packed.words < layout.words {
            return None;
        }
        let cells: Vec<Cell> = frame.cells().collect();
        let mut entries = vec![[Entry::default(); 64]; kinds.len()];
        for (kind, entries) in entries.iter_mut().enumerate() {
            for place in ones(layout.places(kind)) {
                let piece = Piece { kind, place: cells[place as usize] };
                let image = mirror.as_ref().map_or(piece, |mirror| mirror.piece(piece));
                let image_place = frame.rank(image.place) as u32;
                entries[place as usize] = Entry {
                    key: layout.bits_of(kind, place),
                    image: layout.bits_of(image.kind, image_place),
                    image_place: image_place as u8,
                };
            }
        }
        let test = |goal: &[Piece]| {
            let (mask, value) = (Layout::bits_for, Layout::bits_of);
            (layout.union(puzzle, goal, mask), layout.union(puzzle, goal, value))
        };
        Some(Self {
            puzzle,
            cpu: Cpu::best(options.portable),
            goals: puzzle.goals().map(test).collect(),
            symmetry: mirror.map(|mirror| {
                let reflection = Reflection::new(frame, &mirror);
                (mirror, reflection)
            }),
            batch: batch_size(puzzle, BATCH),
            cells,
            kinds,
            layout,
            entries,
            packed,
        })
    }

    pub fn place_columns(&self) -> PlaceColumns<'_> {
        PlaceColumns::new(&self.layout, &self.kinds, self.packed.floor)
    }
}

impl Space for Incremental<'_> {
    fn key_words(&self) -> usize {
        self.layout.words
    }

    fn least_key_words(&self) -> usize {
        self.layout.words.min(self.packed.words)
    }

    fn key(&self, pieces: &[Piece]) -> Vec<u64> {
        self.layout.union(self.puzzle, pieces, Layout::bits_of)[..self.layout.words].to_vec()
    }

    fn pieces(&self, key: &[u64]) -> Vec<Piece> {
        let pieces_of = |kind| {
            let places = ones(self.layout.places_in(key, kind));
            places.map(move |place| Piece { kind, place: self.cells[place as usize] })
        };
        (0..self.kinds.len()).flat_map(pieces_of).collect()
    }

    fn mirror(&self) -> Option<&Mirror<'_>> {
        self.symmetry.as_ref().map(|(mirror, _)| mirror)
    }

    fn expander(&self, metric: Metric) -> Box<dyn Expander + '_> {
        Box::new(IncrementalExpander::new(self, metric, false))
    }

    fn expander_bytes(&self) -> usize {
        expander_bytes::<u64>(self.layout.words, self.kinds.len())
    }

    fn operator_bits(&self) -> u64 {
        self.layout.operator_bits
    }

    fn marking_expander(&self, metric: Metric) -> Box<dyn Expander + '_> {
        Box::new(IncrementalExpander::new(self, metric, true))
    }

    fn oriented(&self, canonical: &[u64]) -> Vec<u64> {
        let Some(mirror) = self.mirror() else { return canonical.to_vec() };
        let pieces = self.pieces(canonical);
        let image = pieces.iter().map(|&piece| mirror.piece(piece)).collect();
        let packed = |pieces: &Vec<Piece>| self.packed.key_of(self.puzzle, pieces);
        self.key(&std::cmp::min_by_key(pieces, image, packed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::walked_with_every_rule;
    use crate::space::bitboard::Bitboards;

    /// Each successor's pieces, its edge and whether it is a goal, for the pieces of one position.
    fn successors(
        space: &dyn Space,
        pieces: &[Piece],
        metric: Metric,
    ) -> Vec<(Vec<Piece>, [usize; 4])> {
        let (mut found, words) = (Vec::new(), space.key_words());
        let expansion = space.expander(metric).expand(&space.key(pieces), &mut |batch| {
            for (at, key) in batch.keys.chunks(words).enumerate() {
                let (mut pieces, edge) = (space.pieces(key), (batch.edge)(at));
                assert_eq!(
                    batch.canonical_keys[at * words..][..words],
                    space.canonical_key(&pieces)
                );
                pieces.sort_unstable();
                let is_goal = batch.goals.contains(&at);
                found.push((pieces, [edge.from, edge.to, edge.steps as usize, is_goal.into()]));
            }
            Ok(())
        });
        expansion.unwrap();
        found.sort_unstable();
        found
    }

    #[test]
    fn has_the_moves_and_goals_that_packed_keys_have() {
        let mut counts = [0; 2];
        for seed in 0..600 {
            let (puzzle, _) = walked_with_every_rule(seed, 8, 1);
            let (metric, portable) = (Metric::ALL[seed as usize % 3], seed % 5 == 0);
            let options = SpaceOptions { canonical: true, portable, quickest_for: Some(metric) };
            let Some(space) = Incremental::new(&puzzle, options) else { continue };
            counts[space.key_words() - 1] += 1;
            let (packed, mut pieces) =
                (Bitboards::<u64>::new(&puzzle, options), puzzle.start().to_vec());
            for turn in 0..8 {
                let expected = successors(&packed, &pieces, metric);
                assert_eq!(successors(&space, &pieces, metric), expected, "seed {seed}");
                let Some((next, _)) = expected.into_iter().cycle().nth(7 * turn) else { break };
                pieces = next;
            }
        }
        assert!(counts.iter().all(|&count| count >= 30), "{counts:?}");
    }
}
