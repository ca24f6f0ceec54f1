//! Generates the successors of a batch of bitboard positions.

use std::ops::Range;

use super::{
    BATCH, Bitboards, Bits, Column, Kernel, LANES, Lanes, MAX_PLANES, Move, Pext, PositionBatch,
    Symmetry, lanes, set_lanes,
};
use crate::model::Metric;
use crate::runtime::Halt;
use crate::space::{Edge, Expander, FEW_GOALS, Sink, Successors};

/// Moves that agree in all but one field, and a mask of that field's values.
#[derive(Clone, Copy, Default)]
struct MoveSet<B> {
    stem: Move,
    choices: B,
}

/// A buffer that only grows, so that the hot loops write to it by index and never test for room.
#[derive(Default)]
struct Buffer<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// Lengthens the buffer, and returns the new items, which hold anything.
    #[inline(always)]
    fn extend(&mut self, count: usize) -> &mut [T] {
        self.len += count;
        if self.items.len() < self.len {
            self.items.resize(self.len.next_power_of_two().max(256), T::default());
        }
        &mut self.items[self.len - count..self.len]
    }

    #[inline(always)]
    fn restart(&mut self, count: usize) -> &mut [T] {
        self.len = 0;
        self.extend(count)
    }

    #[inline(always)]
    fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }
}

/// Appends one move for each choice of each set, none of which may be empty.
///
/// Each round takes one choice from every set and drops the sets that it empties. A loop over each
/// set's own choices would end at an unpredictable time.
#[inline(always)]
fn unfold<B: Bits>(
    mut sets: &mut [MoveSet<B>],
    moves: &mut Buffer<Move>,
    choose: impl Fn(Move, u8) -> Move,
) {
    while !sets.is_empty() {
        let mut kept = 0;
        for (at, slot) in (0..sets.len()).zip(moves.extend(sets.len())) {
            let MoveSet { stem, choices } = sets[at];
            *slot = choose(stem, choices.lowest_index() as u8);
            sets[kept] = MoveSet { stem, choices: choices.without_lowest() };
            kept += usize::from(choices.without_lowest().any());
        }
        sets = &mut sets[..kept];
    }
}

pub struct BatchExpander<'s, B> {
    space: &'s Bitboards<'s, B>,
    metric: Metric,
    /// The index of this batch's first position among all the keys given.
    first: usize,
    positions: PositionBatch<B>,
    images: PositionBatch<B>,
    holes: Column<B>,
    sets: Buffer<MoveSet<B>>,
    movers: Buffer<Move>,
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
            metric,
            first: 0,
            positions: PositionBatch::new(),
            images: PositionBatch::new(),
            holes: [B::NONE; BATCH],
            sets: Buffer::default(),
            movers: Buffer::default(),
            moves: Buffer::default(),
            moves_of: vec![0..0; space.kinds.len()],
            keys: Buffer::default(),
            canonical_keys: Buffer::default(),
            goals: Vec::new(),
        }
    }

    /// The places of one kind's pieces.
    #[inline(always)]
    fn pieces(&self, kind: usize, group: usize, planes: usize) -> Lanes<B> {
        self.positions.pieces(self.space.masks.code(kind), group, planes)
    }

    #[inline(always)]
    fn find_holes(&mut self, count: usize, planes: usize) {
        for group in 0..count.div_ceil(LANES) {
            let mut holes = lanes(&self.positions.anchors, group);
            for plane in &self.positions.planes[..planes] {
                holes = holes & !lanes(plane, group);
            }
            set_lanes(&mut self.holes, group, holes);
        }
    }

    /// Lists the pieces of one kind that can move.
    #[inline(always)]
    fn find_movers(&mut self, kind: usize, count: usize, planes: usize) {
        let mut movable = [B::NONE; BATCH];
        for group in 0..count.div_ceil(LANES) {
            let (pieces, holes) = (self.pieces(kind, group, planes), lanes(&self.holes, group));
            set_lanes(&mut movable, group, self.space.kinds[kind].movable(pieces, holes));
        }
        let (sets, mut kept) = (self.sets.restart(count), 0);
        for (parent, &choices) in movable[..count].iter().enumerate() {
            let stem = Move { parent: parent as u8, kind: kind as u8, from: 0, to: 0 };
            sets[kept] = MoveSet { stem, choices };
            kept += usize::from(choices.any());
        }
        self.movers.restart(0);
        unfold(&mut sets[..kept], &mut self.movers, |stem, from| Move { from, ..stem });
    }

    /// Lists every move of the movers.
    #[inline(always)]
    fn find_moves(&mut self, kind: usize) {
        let rules = &self.space.kinds[kind];
        let count = self.movers.len;
        // Stale movers pad the last group, and their results are dropped.
        self.movers.extend(count.next_multiple_of(LANES) - count);
        let sets = self.sets.restart(self.movers.len);
        let groups = self.movers.as_slice().as_chunks::<LANES>().0;
        for (movers, sets) in groups.iter().zip(sets.as_chunks_mut::<LANES>().0) {
            let (mut from, mut free) = (Lanes::splat(B::NONE), Lanes::splat(B::NONE));
            for (lane, mover) in movers.iter().enumerate() {
                from.0[lane] = B::bit(mover.from.into());
                free.0[lane] =
                    self.holes[usize::from(mover.parent) % BATCH] | rules.body << mover.from.into();
            }
            let destinations = rules.destinations(from, free, self.metric);
            for lane in 0..LANES {
                sets[lane] = MoveSet { stem: movers[lane], choices: destinations.0[lane] };
            }
        }
        let first = self.moves.len;
        unfold(&mut sets[..count], &mut self.moves, |stem, to| Move { to, ..stem });
        self.moves_of[kind] = first..self.moves.len;
    }

    /// Notes the moves that meet a goal, which is given as the places of each kind.
    #[inline(always)]
    fn find_moves_to(&mut self, goal: &[B], count: usize, planes: usize) {
        // The places that lack their piece.
        let mut missing = [B::NONE; BATCH];
        for (kind, &wanted) in goal.iter().enumerate().filter(|(_, wanted)| wanted.any()) {
            for group in 0..count.div_ceil(LANES) {
                let more = lanes(&missing, group) | (!self.pieces(kind, group, planes) & wanted);
                set_lanes(&mut missing, group, more);
            }
        }
        let (is_met, is_near) = missing[..count].iter().fold((false, false), |(met, near), it| {
            (met | !it.any(), near | !it.without_lowest().any())
        });
        // A piece that the goal ignores can make such a move only from a position that meets it.
        for (moves, &wanted) in self.moves_of.iter().zip(goal) {
            if is_met || (is_near && wanted.any()) {
                for (at, step) in moves.clone().zip(&self.moves.as_slice()[moves.clone()]) {
                    let missing = missing[usize::from(step.parent) % BATCH];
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
        for group in 0..count.div_ceil(LANES) {
            let mut anchors = symmetry.reflection.cells(lanes(&self.holes, group));
            let mut image = [Lanes::splat(B::NONE); MAX_PLANES];
            for kind in 0..self.space.kinds.len() {
                let places = symmetry.reflection.places(kind, self.pieces(kind, group, planes));
                anchors = anchors | places;
                for (plane, &marked) in image[..planes].iter_mut().zip(symmetry.masks.code(kind)) {
                    *plane = *plane | (places & marked);
                }
            }
            set_lanes(&mut self.images.anchors, group, anchors);
            for (column, &plane) in self.images.planes.iter_mut().zip(&image[..planes]) {
                set_lanes(column, group, plane);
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
        this.find_holes(count, planes);
        this.moves.restart(0);
        this.goals.clear();
        for kind in 0..kinds.len() {
            this.find_movers(kind, count, planes);
            this.find_moves(kind);
        }
        for goal in goals {
            let known = this.goals.len();
            this.find_moves_to(goal, count, planes);
            if known > 0 && this.goals.len() > known {
                this.goals.sort_unstable();
                this.goals.dedup();
            }
        }
        let keys = this.keys.restart(this.moves.len * words);
        codec.encode::<WORDS, PLANES>(&this.positions, masks, this.moves.as_slice(), keys, cpu);
        if let Some(symmetry) = symmetry {
            this.reflect(symmetry, count, planes);
            let (moves, canonical) =
                (this.moves.as_slice(), this.canonical_keys.restart(this.keys.len));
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
        let step = self.moves.as_slice()[index];
        let (parent, kind) = (usize::from(step.parent), usize::from(step.kind));
        let rules = &self.space.kinds[kind];
        let free = self.holes[parent] | rules.body << step.from.into();
        Edge {
            parent: self.first + parent,
            from: self.space.cells[usize::from(step.from)],
            to: self.space.cells[usize::from(step.to)],
            steps: rules.distance(B::bit(step.from.into()), B::bit(step.to.into()), free),
        }
    }
}
