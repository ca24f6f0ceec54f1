//! Generates the successors of a batch of positions, by their incremental keys.

use std::hint::select_unpredictable;

use super::{Entry, Incremental, Key, PlaceColumns};
use crate::model::Metric;
use crate::runtime::Halt;
use crate::space::bitboard::{Buffer, COLUMN, Column, Kernel, Move, MoveFinder, Pext, update};
use crate::space::{Expander, Sink, Successors};

/// The positions of a batch, or their mirror images.
struct Side<'s> {
    columns: PlaceColumns<'s>,
    /// The places of all pieces, whose order numbers the operators.
    pieces: Column<u64>,
}

impl Side<'_> {
    #[inline(always)]
    fn join_pieces(&mut self, count: usize) {
        update(&mut self.pieces, count, |_, _| 0);
        for places in &self.columns.places {
            update(&mut self.pieces, count, |at, pieces| pieces | places[at]);
        }
    }

    /// The key after a move, and how many pieces then come before the one that moved.
    #[inline(always)]
    fn after<const WORDS: usize>(
        &self,
        parent: u8,
        from: (&Key, u8),
        to: (&Key, u8),
    ) -> ([u64; WORDS], u32) {
        let parent = usize::from(parent);
        let word = |at: usize| self.columns.words[at][parent] ^ from.0[at] ^ to.0[at];
        let earlier = (self.pieces[parent] ^ 1 << (from.1 % 64)) & !(u64::MAX << (to.1 % 64));
        (std::array::from_fn(word), earlier.count_ones())
    }

    #[inline(always)]
    fn moved<const WORDS: usize>(
        &self,
        entries: &[[Entry; 64]],
        step: Move,
    ) -> ([u64; WORDS], u32) {
        let end = |place| (&entry(entries, step, place).key, place);
        self.after(step.parent, end(step.from), end(step.to))
    }

    /// The same, for the images and the image of the move.
    #[inline(always)]
    fn mirrored<const WORDS: usize>(
        &self,
        entries: &[[Entry; 64]],
        step: Move,
    ) -> ([u64; WORDS], u32) {
        let [from, to] = [entry(entries, step, step.from), entry(entries, step, step.to)];
        self.after(step.parent, (&from.image, from.image_place), (&to.image, to.image_place))
    }
}

#[inline(always)]
fn entry(entries: &[[Entry; 64]], step: Move, place: u8) -> &Entry {
    &entries[usize::from(step.kind)][usize::from(place) % 64]
}

pub struct IncrementalExpander<'s> {
    space: &'s Incremental<'s>,
    /// Then it makes only canonical keys, and gives no edges.
    is_marking: bool,
    positions: Side<'s>,
    images: Option<Side<'s>>,
    /// The places of the pieces that are not marked.
    unused: Column<u64>,
    finder: MoveFinder<u64>,
    moves: Buffer<Move>,
    keys: Buffer<u64>,
    canonical_keys: Buffer<u64>,
    goals: Vec<usize>,
}

impl<'s> IncrementalExpander<'s> {
    pub fn new(space: &'s Incremental<'s>, metric: Metric, is_marking: bool) -> Self {
        let side = || Side { columns: space.place_columns(), pieces: [0; COLUMN] };
        Self {
            space,
            is_marking,
            positions: side(),
            images: space.symmetry.is_some().then(side),
            unused: [u64::MAX; COLUMN],
            finder: MoveFinder::new(metric),
            moves: Buffer::default(),
            keys: Buffer::default(),
            canonical_keys: Buffer::default(),
            goals: Vec::new(),
        }
    }

    /// Moves the marks from the keys to `unused`.
    #[inline(always)]
    fn take_marks(&mut self, count: usize, cpu: impl Pext) {
        self.positions.join_pieces(count);
        let Side { columns, pieces } = &mut self.positions;
        let (words, marks) = (&mut columns.words[0], self.space.layout.operator_bits);
        update(&mut self.unused, count, |at, _| cpu.deposit(!words[at], pieces[at]));
        update(words, count, |_, word| word & !marks);
    }

    #[inline(always)]
    fn find_movers(&mut self, count: usize) {
        let Self { space, positions, unused, finder, .. } = self;
        for (kind, (rules, places)) in space.kinds.iter().zip(&positions.columns.places).enumerate()
        {
            finder.add_movers(kind, rules, count, |at| places[at] & unused[at]);
        }
    }

    #[inline(always)]
    fn reflect(&mut self, count: usize, cpu: impl Pext) {
        let (Some((mirror, reflection)), Some(images)) = (&self.space.symmetry, &mut self.images)
        else {
            return;
        };
        for (kind, places) in self.positions.columns.places.iter().enumerate() {
            let image = &mut images.columns.places[mirror.twins[kind]];
            reflection.images(kind, places, image, count);
        }
        images.columns.encode(count, cpu);
        images.join_pieces(count);
    }

    #[inline(always)]
    fn write_marked_keys<const WORDS: usize>(&mut self) {
        let Self { positions, finder, keys, .. } = self;
        let (entries, first_mark) = (&self.space.entries[..], self.space.layout.operator_bits & 1);
        keys.restart(0);
        let Some(images) = &self.images else {
            return finder.take_moves(
                keys,
                #[inline(always)]
                |step| {
                    let (mut key, rank) = positions.moved::<WORDS>(entries, step);
                    key[0] |= first_mark << rank;
                    key
                },
            );
        };
        finder.take_moves(
            keys,
            #[inline(always)]
            |step| {
                let (own, rank) = positions.moved::<WORDS>(entries, step);
                let (image, image_rank) = images.mirrored(entries, step);
                let (mut key, is_own) = least(own, image);
                key[0] |= first_mark << select_unpredictable(is_own, rank, image_rank);
                // A position that is its own image is also reached by the image of the move.
                if own == image {
                    key[0] |= first_mark << image_rank;
                }
                key
            },
        );
    }

    #[inline(always)]
    fn write_keys<const WORDS: usize>(&mut self) {
        self.moves.restart(0);
        self.finder.take_moves(&mut self.moves, |step| [step]);
        let (entries, moves) = (&self.space.entries[..], self.moves.as_slice());
        let keys = self.keys.restart(moves.len() * WORDS).as_chunks_mut::<WORDS>().0;
        for (&step, key) in moves.iter().zip(&mut *keys) {
            *key = self.positions.moved(entries, step).0;
        }
        if let Some(images) = &self.images {
            let canonical = self.canonical_keys.restart(moves.len() * WORDS).as_chunks_mut().0;
            for ((&step, &key), canonical) in moves.iter().zip(&*keys).zip(canonical) {
                *canonical = least(key, images.mirrored(entries, step).0).0;
            }
        }
    }

    #[inline(always)]
    fn finish<const WORDS: usize>(&mut self) {
        if self.is_marking {
            self.write_marked_keys::<WORDS>()
        } else {
            self.write_keys::<WORDS>()
        }
        self.goals.clear();
        let keys = self.keys.as_slice().as_chunks::<WORDS>().0;
        let meets = |key: &[u64; WORDS], (mask, value): &(Key, Key)| {
            (0..WORDS).fold(0, |wrong, word| wrong | (key[word] & mask[word]) ^ value[word]) == 0
        };
        let mut met = 0;
        for goal in &self.space.goals {
            for key in keys {
                met += usize::from(meets(key, goal));
            }
        }
        if met > 0 {
            let is_goal = |&at: &usize| self.space.goals.iter().any(|goal| meets(&keys[at], goal));
            self.goals.extend((0..keys.len()).filter(is_goal));
        }
    }
}

/// The key that sorts first, and whether it is the position's own.
#[inline(always)]
fn least<const WORDS: usize>(own: [u64; WORDS], image: [u64; WORDS]) -> ([u64; WORDS], bool) {
    let number = |key: [u64; WORDS]| key.iter().fold(0, |all, &word| all << 64 | u128::from(word));
    let is_own = number(own) <= number(image);
    (std::array::from_fn(|word| select_unpredictable(is_own, own[word], image[word])), is_own)
}

struct ExpandBatch<'a, 's>(&'a mut IncrementalExpander<'s>, &'a [u64]);

impl Kernel for ExpandBatch<'_, '_> {
    #[inline(always)]
    fn run(self, cpu: impl Pext) {
        let Self(this, parents) = self;
        let count = parents.len() / this.space.layout.words;
        this.positions.columns.decode(parents, &mut this.finder.holes, cpu);
        if this.is_marking && this.space.layout.operator_bits != 0 {
            this.take_marks(count, cpu);
        }
        this.find_movers(count);
        this.reflect(count, cpu);
        if this.space.layout.words == 1 { this.finish::<1>() } else { this.finish::<2>() }
    }
}

impl Expander for IncrementalExpander<'_> {
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt> {
        let Incremental { cpu, batch, layout, kinds, cells, .. } = self.space;
        for (index, parents) in keys.chunks(batch * layout.words).enumerate() {
            cpu.run(ExpandBatch(self, parents));
            let (keys, goals) = (self.keys.as_slice(), &self.goals);
            let canonical_keys = if self.images.is_some() && !self.is_marking {
                self.canonical_keys.as_slice()
            } else {
                keys
            };
            let edge =
                &|at| self.finder.edge(self.moves.as_slice()[at], index * batch, kinds, cells);
            sink(&Successors { keys, canonical_keys, goals, edge, extra_work: 0 })?;
        }
        Ok(())
    }
}
