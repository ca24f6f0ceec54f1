//! Generates the successors of a batch of bitboard positions, by their packed keys.

use std::ops::Range;

use super::{
    Bitboards, Bits, Buffer, COLUMN, Column, Kernel, Move, MoveFinder, Pext, PositionBatch,
    Symmetry, update,
};
use crate::model::Metric;
use crate::runtime::Halt;
use crate::space::{Edge, Expander, FEW_GOALS, Sink, Successors};

pub struct BatchExpander<'s, B> {
    space: &'s Bitboards<'s, B>,
    /// The index of this batch's first position among all the keys given.
    first: usize,
    positions: PositionBatch<B>,
    images: PositionBatch<B>,
    /// For each kind, its pieces.
    places: Vec<Column<B>>,
    finder: MoveFinder<B>,
    moves: Buffer<Move>,
    /// For each kind, the indices of its moves.
    moves_of: Vec<Range<usize>>,
    keys: Buffer<u64>,
    canonical_keys: Buffer<u64>,
    goals: Vec<usize>,
}

impl<'s, B: Bits> BatchExpander<'s, B> {
    pub fn new(space: &'s Bitboards<'s, B>, metric: Metric) -> Self {
        Self {
            space,
            first: 0,
            positions: PositionBatch::new(),
            images: PositionBatch::new(),
            places: vec![[B::NONE; COLUMN]; space.kinds.len()],
            finder: MoveFinder::new(metric),
            moves: Buffer::default(),
            moves_of: vec![0..0; space.kinds.len()],
            keys: Buffer::default(),
            canonical_keys: Buffer::default(),
            goals: Vec::new(),
        }
    }

    /// Lists every move of one kind.
    #[inline(always)]
    fn find_moves(&mut self, kind: usize, count: usize, planes: usize) {
        let Self { space, positions, places, finder, moves, .. } = self;
        positions.find_pieces(&space.masks.code(kind)[..planes], &mut places[kind], count);
        let (first, places) = (moves.len(), &places[kind]);
        finder.add_movers(kind, &space.kinds[kind], count, |at| places[at]);
        finder.take_moves(moves, |step| [step]);
        self.moves_of[kind] = first..moves.len();
    }

    /// Notes the moves that meet a goal, which is given as the places of each kind.
    #[inline(always)]
    fn find_moves_to(&mut self, goal: &[B], count: usize) {
        // The places that lack their piece.
        let mut missing = [B::NONE; COLUMN];
        for (places, &wanted) in self.places.iter().zip(goal).filter(|(_, wanted)| wanted.any()) {
            update(&mut missing, count, |at, missing| missing | !places[at] & wanted);
        }
        let (is_met, is_near) = missing[..count].iter().fold((false, false), |(met, near), it| {
            (met | !it.any(), near | !it.without_lowest().any())
        });
        // A piece that the goal ignores can make such a move only from a position that meets it.
        for (moves, &wanted) in self.moves_of.iter().zip(goal) {
            if is_met || (is_near && wanted.any()) {
                for (at, step) in moves.clone().zip(&self.moves.as_slice()[moves.clone()]) {
                    let missing = missing[usize::from(step.parent)];
                    let (left, entered) = (B::bit(step.from.into()), B::bit(step.to.into()));
                    if missing | (left & wanted) == entered & wanted {
                        self.goals.push(at);
                    }
                }
            }
        }
    }

    /// Works out the mirror image of each position.
    #[inline(always)]
    fn reflect(&mut self, symmetry: &Symmetry<B>, count: usize, planes: usize) {
        let Self { images, finder, places, .. } = self;
        update(&mut images.anchors, count, |at, _| finder.holes[at]);
        symmetry.reflection.reflect(&mut images.anchors, count);
        for plane in &mut images.planes[..planes] {
            update(plane, count, |_, _| B::NONE);
        }
        let mut image = [B::NONE; COLUMN];
        for (kind, pieces) in places.iter().enumerate() {
            symmetry.reflection.images(kind, pieces, &mut image, count);
            let code = symmetry.masks.code(kind);
            update(&mut images.anchors, count, |at, anchors| anchors | image[at]);
            for (plane, _) in images.planes.iter_mut().zip(code).filter(|(_, bit)| bit.any()) {
                update(plane, count, |at, plane| plane | image[at]);
            }
        }
    }
}

/// The expansion of one batch, compiled for keys of one size; 0 stands for any.
struct ExpandBatch<'a, 's, B, const WORDS: usize, const PLANES: usize>(
    &'a mut BatchExpander<'s, B>,
    &'a [u64],
);

impl<B: Bits, const WORDS: usize, const PLANES: usize> Kernel
    for ExpandBatch<'_, '_, B, WORDS, PLANES>
{
    #[inline(always)]
    fn run(self, cpu: impl Pext) {
        let Self(this, parents) = self;
        let Bitboards { codec, masks, symmetry, kinds, goals, .. } = this.space;
        let (words, planes) = codec.size::<WORDS, PLANES>();
        let count = parents.len() / words;
        codec.decode::<WORDS, PLANES>(parents, &mut this.positions, cpu);
        this.positions.find_holes(&mut this.finder.holes, count, planes);
        this.moves.restart(0);
        this.goals.clear();
        for kind in 0..kinds.len() {
            this.find_moves(kind, count, planes);
        }
        for goal in goals {
            let known = this.goals.len();
            this.find_moves_to(goal, count);
            if known > 0 && this.goals.len() > known {
                this.goals.sort_unstable();
                this.goals.dedup();
            }
        }
        let keys = this.keys.restart(this.moves.len() * words);
        codec.encode::<WORDS, PLANES>(&this.positions, masks, this.moves.as_slice(), keys, cpu);
        if let Some(symmetry) = symmetry {
            this.reflect(symmetry, count, planes);
            let (moves, canonical) =
                (this.moves.as_slice(), this.canonical_keys.restart(this.keys.len()));
            codec.encode::<WORDS, PLANES>(&this.images, &symmetry.masks, moves, canonical, cpu);
            let keys = this.keys.as_slice().chunks_exact(words);
            for (canonical, key) in canonical.chunks_exact_mut(words).zip(keys) {
                keep_smaller(canonical, key);
            }
        }
    }
}

/// Overwrites `kept` if `other` sorts before it, without a branch on which does.
#[inline(always)]
fn keep_smaller(kept: &mut [u64], other: &[u64]) {
    let mut smaller = false;
    for (kept, other) in kept.iter().zip(other).rev() {
        smaller = (other < kept) | ((other == kept) & smaller);
    }
    for (kept, &other) in kept.iter_mut().zip(other) {
        *kept = std::hint::select_unpredictable(smaller, other, *kept);
    }
}

impl<B: Bits> Expander for BatchExpander<'_, B> {
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt> {
        let Bitboards { codec, cpu, batch, symmetry, goals, kinds, .. } = self.space;
        let goal_work = goals.len().saturating_sub(FEW_GOALS) * (8 + kinds.len()) / 32;
        for (index, parents) in keys.chunks(batch * codec.words).enumerate() {
            self.first = index * batch;
            match (codec.words, codec.planes) {
                (1, 3) => cpu.run(ExpandBatch::<B, 1, 3>(self, parents)),
                (1, _) => cpu.run(ExpandBatch::<B, 1, 0>(self, parents)),
                (2, 4) => cpu.run(ExpandBatch::<B, 2, 4>(self, parents)),
                (2, _) => cpu.run(ExpandBatch::<B, 2, 0>(self, parents)),
                _ => cpu.run(ExpandBatch::<B, 0, 0>(self, parents)),
            }
            let (keys, goals, edge) = (self.keys.as_slice(), &self.goals, &|at| self.edge(at));
            let canonical_keys =
                if symmetry.is_some() { self.canonical_keys.as_slice() } else { keys };
            let extra_work = goal_work * (parents.len() / codec.words);
            sink(&Successors { keys, canonical_keys, goals, edge, extra_work })?;
        }
        Ok(())
    }
}

impl<B: Bits> BatchExpander<'_, B> {
    fn edge(&self, index: usize) -> Edge {
        let Bitboards { kinds, cells, .. } = self.space;
        self.finder.edge(self.moves.as_slice()[index], self.first, kinds, cells)
    }
}
