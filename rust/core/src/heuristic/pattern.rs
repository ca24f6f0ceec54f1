//! A pattern: an abstraction of the puzzle that tracks the pieces of only a few kinds.
//!
//! Where holes are few, a pattern tracks them too, and the other pieces are *abstracted*: a piece
//! of any other kind may move from wherever it would fit among the cells that are left. Where holes
//! are many, the other kinds are taken off the board. Either way each move of the puzzle is one
//! move of the pattern, or none, so a pattern's distance to the goal is an admissible heuristic.

use std::cmp::Reverse;

use crate::algorithms::ones;
use crate::frontier::Graph;
use crate::model::{Cell, KindName, Metric, Piece, Puzzle, Reason, Rule, Rule::*};
use crate::runtime::Halt;
use crate::space::bitboard::{
    BATCH, Bitboards, Bits, Kernel, LANES, Lanes, Pext, PositionBatch, mask,
};
use crate::space::{Expander, Sink, Space, SpaceOptions, Successors};

const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors, SeveralGoals];
const PLACE_BITS: usize = 6;
const MAX_PIECES: usize = 64 / PLACE_BITS;
/// Holes are tracked if they can lie in at most this many ways.
const MAX_HOLE_SETS: f64 = 200_000.0;
/// About the work of expanding one pattern, for each hole.
const WORK_PER_HOLE: f64 = 8.0;

/// The holes, and the tracked pieces' places: kind after kind, each in reading order.
pub type PatternKey = [u64; 2];

pub struct Pattern<'p> {
    board: Bitboards<'p, u64>,
    metric: Metric,
    tracked: Vec<Tracked>,
    /// Empty if the other kinds are off the board.
    abstracted: Vec<usize>,
    /// For each goal, the cells that it covers with abstracted pieces.
    abstracted_goals: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Tracked {
    kind: usize,
    body: u64,
    count: usize,
    /// Where its places begin in the key.
    shift: usize,
}

impl Tracked {
    #[inline(always)]
    fn places(self, key: u64) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |at| (key >> (self.shift + at * PLACE_BITS)) as u32 % 64)
    }

    /// Its bits of a key, and the cells that it covers.
    #[inline(always)]
    fn pack(self, mut places: u64) -> (u64, u64) {
        let (mut key, mut covered) = (0, 0);
        for at in 0..self.count {
            let place = places.lowest_index() % 64;
            key |= u64::from(place) << (self.shift + at * PLACE_BITS);
            covered |= self.body << place;
            places = places.without_lowest();
        }
        (key, covered)
    }
}

impl<'p> Pattern<'p> {
    /// Each level tracks one more kind and its mirror image: first those of the goal, and the
    /// largest first. There are none for boards of over 64 cells.
    pub fn new(
        puzzle: &'p Puzzle,
        options: SpaceOptions,
        metric: Metric,
        level: usize,
    ) -> Option<Self> {
        let census = puzzle.census(puzzle.start());
        let fits_word = puzzle.frame().area().max(census.len() + 1) <= 64;
        if !fits_word || puzzle.hole_count() == 0 || !puzzle.uses_only(RULES) {
            return None;
        }
        let board = Bitboards::<u64>::new(puzzle, options);
        let mut others: Vec<usize> = (0..census.len()).filter(|&kind| census[kind] > 0).collect();
        others.sort_by_key(|&kind| {
            let is_ignored = board.goals.iter().all(|goal| goal[kind] == 0);
            (is_ignored, Reverse(board.kinds[kind].body.count_ones()), census[kind])
        });
        let (mut tracked, mut pieces) = (Vec::new(), 0);
        for _ in 0..=level {
            let first = *others.first()?;
            let twin = board.mirror().map_or(first, |mirror| mirror.twins[first]);
            for kind in others.extract_if(.., |&mut kind| kind == first || kind == twin) {
                let (body, count) = (board.kinds[kind].body, census[kind]);
                tracked.push(Tracked { kind, body, count, shift: pieces * PLACE_BITS });
                pieces += count;
            }
        }
        if pieces > MAX_PIECES || others.is_empty() {
            return None;
        }
        let (cells, holes) = puzzle.inner_floor_and_holes();
        let abstracted =
            if ways_to_choose(cells, holes) <= MAX_HOLE_SETS { others } else { Vec::new() };
        let covered = |goal: &[Piece]| {
            let wanted = goal.iter().filter(|piece| abstracted.contains(&piece.kind));
            mask::<u64>(puzzle, wanted.flat_map(|&piece| puzzle.cells_of(piece)))
        };
        let abstracted_goals = puzzle.goals().map(covered).collect();
        Some(Self { board, metric, tracked, abstracted, abstracted_goals })
    }

    /// About the work of visiting every pattern, if all could be reached.
    pub fn likely_work(&self) -> f64 {
        let ((mut cells, holes), mut patterns) = (self.board.puzzle.inner_floor_and_holes(), 1.0);
        for &Tracked { kind, body, count, .. } in &self.tracked {
            let admits = |&&place: &&Cell| self.board.puzzle.admits(Piece { kind, place });
            patterns *= ways_to_choose(self.board.cells.iter().filter(admits).count(), count);
            cells = cells.saturating_sub(count * body.count_ones() as usize).max(holes);
        }
        let hole_sets = if self.abstracted.is_empty() { 1.0 } else { ways_to_choose(cells, holes) };
        patterns * hole_sets * WORK_PER_HOLE * holes as f64
    }

    /// The proof, if no goal is among all `count` patterns that can be reached.
    pub fn why_unsolvable(&self, count: usize) -> PatternUnsolvable {
        let kinds = self.tracked.iter().map(|it| self.board.puzzle.kind(it.kind).name()).collect();
        PatternUnsolvable { kinds, others_remain: !self.abstracted.is_empty(), count }
    }

    pub fn is_goal(&self, &[holes, key]: &PatternKey) -> bool {
        self.board.goals.iter().zip(&self.abstracted_goals).any(|(goal, covered)| {
            let lacks = |it: &Tracked| {
                it.places(key).fold(goal[it.kind], |wanted, place| wanted & !u64::bit(place)).any()
            };
            !(holes & covered).any() && !self.tracked.iter().any(lacks)
        })
    }

    /// Visits the patterns of the puzzle's keys, in batches, each with the keys that it came from.
    pub fn project(&self, keys: &[u64], visit: impl FnMut(&[u64], &[PatternKey])) {
        self.board.cpu.run(Projection { pattern: self, keys, visit });
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the goal is out of reach even if the pieces of all kinds but some ({}) {} \
     ({count} positions searched)",
    kinds.iter().map(KindName::to_string).collect::<Vec<_>>().join(", "),
    if *others_remain { "may be laid anew at each move" } else { "are taken off" }
)]
pub struct PatternUnsolvable {
    kinds: Vec<KindName>,
    others_remain: bool,
    count: usize,
}

impl Reason for PatternUnsolvable {}

struct Projection<'a, F> {
    pattern: &'a Pattern<'a>,
    keys: &'a [u64],
    visit: F,
}

impl<F: FnMut(&[u64], &[PatternKey])> Kernel for Projection<'_, F> {
    #[inline(always)]
    fn run(mut self, cpu: impl Pext) {
        let Pattern { board: Bitboards { codec, masks, .. }, tracked, abstracted, .. } =
            self.pattern;
        let (mut positions, mut patterns) = (PositionBatch::new(), [[0; 2]; BATCH]);
        for keys in self.keys.chunks(BATCH * codec.words) {
            match (codec.words, codec.planes) {
                (1, 3) => codec.decode::<1, 3>(keys, &mut positions, cpu),
                (2, 4) => codec.decode::<2, 4>(keys, &mut positions, cpu),
                _ => codec.decode::<0, 0>(keys, &mut positions, cpu),
            }
            let (count, planes) = (keys.len() / codec.words, &positions.planes[..codec.planes]);
            let patterns = &mut patterns[..count];
            let mut holes = positions.anchors;
            for plane in planes {
                holes[..count].iter_mut().zip(plane).for_each(|(holes, plane)| *holes &= !plane);
            }
            for (pattern, holes) in patterns.iter_mut().zip(holes) {
                *pattern = [if abstracted.is_empty() { codec.floor } else { holes }, 0];
            }
            for tracked in tracked {
                let mut places = [u64::MAX; BATCH];
                for (plane, &marked) in planes.iter().zip(masks.code(tracked.kind)) {
                    let pairs = places[..count].iter_mut().zip(plane);
                    pairs.for_each(|(places, plane)| *places &= plane ^ !marked);
                }
                for ([holes, key], places) in patterns.iter_mut().zip(places) {
                    let (packed, covered) = tracked.pack(places);
                    (*holes, *key) = (*holes & !covered, *key | packed);
                }
            }
            (self.visit)(keys, patterns);
        }
    }
}

impl Graph for Pattern<'_> {
    fn expander(&self) -> Box<dyn Expander + '_> {
        Box::new(PatternExpander { pattern: self, movers: Vec::new(), successors: Vec::new() })
    }

    fn expander_bytes(&self) -> usize {
        self.board.expander_bytes()
    }
}

struct PatternExpander<'a> {
    pattern: &'a Pattern<'a>,
    /// The index of a pattern in the batch, and the place of a piece that can move in it.
    movers: Vec<(u8, u8)>,
    successors: Vec<PatternKey>,
}

impl Expander for PatternExpander<'_> {
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt> {
        keys.as_chunks().0.chunks(BATCH / 4).try_for_each(|batch| {
            self.successors.clear();
            let cpu = self.pattern.board.cpu;
            cpu.run(ExpandPatterns(self, batch));
            let keys = self.successors.as_flattened();
            let edge = &|_| unreachable!("a frontier asks for no edges");
            sink(&Successors { keys, canonical_keys: keys, goals: &[], edge, extra_work: 0 })
        })
    }
}

struct ExpandPatterns<'a, 'p>(&'a mut PatternExpander<'p>, &'a [PatternKey]);

impl Kernel for ExpandPatterns<'_, '_> {
    #[inline(always)]
    fn run(self, _: impl Pext) {
        let Self(expander, batch) = self;
        let Pattern { board, tracked, abstracted, .. } = expander.pattern;
        let mut abstracted_cells = [0; BATCH];
        for (abstracted_cells, [holes, _]) in abstracted_cells.iter_mut().zip(batch) {
            *abstracted_cells = board.codec.floor & !holes;
        }
        for tracked in tracked {
            let mut places = [0; BATCH];
            for (at, &[_, key]) in batch.iter().enumerate() {
                for place in tracked.places(key) {
                    places[at] |= u64::bit(place);
                    abstracted_cells[at] &= !(tracked.body << place);
                }
            }
            expander.find_movers(tracked.kind, batch, |group| Lanes(places.as_chunks().0[group]));
            expander.add_moves(tracked.kind, batch, |at, from, to| {
                let (old, new) = (places[at], places[at] ^ u64::bit(from) ^ u64::bit(to));
                tracked.pack(old).0 ^ tracked.pack(new).0
            });
        }
        for &kind in abstracted {
            let fits = |group| {
                board.kinds[kind].places_within(Lanes(abstracted_cells.as_chunks().0[group]))
            };
            expander.find_movers(kind, batch, fits);
            expander.add_moves(kind, batch, |_, _, _| 0);
        }
    }
}

impl PatternExpander<'_> {
    #[inline(always)]
    fn find_movers(
        &mut self,
        kind: usize,
        batch: &[PatternKey],
        pieces: impl Fn(usize) -> Lanes<u64>,
    ) {
        self.movers.clear();
        for (group, patterns) in batch.chunks(LANES).enumerate() {
            let mut holes = Lanes::splat(0);
            holes.0.iter_mut().zip(patterns).for_each(|(holes, pattern)| *holes = pattern[0]);
            let movable = self.pattern.board.kinds[kind].movable(pieces(group), holes);
            for (lane, &places) in movable.0.iter().enumerate() {
                let at = (group * LANES + lane) as u8;
                self.movers.extend(ones(places).map(|place| (at, place as u8)));
            }
        }
    }

    /// `change` gives the bits of the places that a move flips.
    #[inline(always)]
    fn add_moves(
        &mut self,
        kind: usize,
        batch: &[PatternKey],
        change: impl Fn(usize, u32, u32) -> u64,
    ) {
        let rules = &self.pattern.board.kinds[kind];
        for movers in self.movers.chunks(LANES) {
            let (mut from, mut free) = (Lanes::splat(0), Lanes::splat(0));
            for (lane, &(at, place)) in movers.iter().enumerate() {
                from.0[lane] = u64::bit(place.into());
                free.0[lane] = batch[usize::from(at)][0] | rules.body << place;
            }
            let destinations = rules.destinations(from, free, self.pattern.metric);
            for (lane, &(at, from)) in movers.iter().enumerate() {
                let (at, free) = (usize::from(at), free.0[lane]);
                let after =
                    |to| [free ^ rules.body << to, batch[at][1] ^ change(at, from.into(), to)];
                self.successors.extend(ones(destinations.0[lane]).map(after));
            }
        }
    }
}

fn ways_to_choose(things: usize, chosen: usize) -> f64 {
    (0..chosen).map(|at| (things - at) as f64 / (at + 1) as f64).product()
}
