//! A pattern: an abstraction of the puzzle that tracks the pieces of only a few kinds.
//!
//! Where holes are few, a pattern tracks them too, and the other pieces are *abstracted*: a piece
//! of any other kind may move from wherever it would fit among the cells that are left. Where holes
//! are many, the other kinds are taken off the board. Either way each move of the puzzle is one
//! move of the pattern, or none, so a pattern's distance to the goal is an admissible heuristic.

mod expander;
mod projector;

use std::cmp::Reverse;

pub use self::projector::Projector;
use crate::model::{Cell, KindName, Metric, Piece, Puzzle, Reason, Rule, Rule::*};
use crate::space::bitboard::{Bitboards, Bits, Incremental, mask};
use crate::space::{Space, SpaceOptions};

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
    /// The space of the puzzle's keys, unless those are packed.
    incremental: Option<Incremental<'p>>,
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
    count: usize,
    /// Where its places begin in the key.
    shift: usize,
}

impl Tracked {
    #[inline(always)]
    fn places(self, key: u64) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |at| (key >> (self.shift + at * PLACE_BITS)) as u32 % 64)
    }

    /// Its bits of a key.
    #[inline(always)]
    fn pack(self, mut places: u64) -> u64 {
        let mut key = 0;
        for at in 0..self.count {
            key |= u64::from(places.lowest_index() % 64) << (self.shift + at * PLACE_BITS);
            places = places.without_lowest();
        }
        key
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
                tracked.push(Tracked { kind, count: census[kind], shift: pieces * PLACE_BITS });
                pieces += census[kind];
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
        let incremental = Incremental::new(puzzle, options);
        Some(Self { board, incremental, metric, tracked, abstracted, abstracted_goals })
    }

    /// About the work of visiting every pattern, if all could be reached.
    pub fn likely_work(&self) -> f64 {
        let ((mut cells, holes), mut patterns) = (self.board.puzzle.inner_floor_and_holes(), 1.0);
        for &Tracked { kind, count, .. } in &self.tracked {
            let admits = |&&place: &&Cell| self.board.puzzle.admits(Piece { kind, place });
            patterns *= ways_to_choose(self.board.cells.iter().filter(admits).count(), count);
            cells =
                cells.saturating_sub(count * self.board.puzzle.kind(kind).shape.area()).max(holes);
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

fn ways_to_choose(things: usize, chosen: usize) -> f64 {
    (0..chosen).map(|at| (things - at) as f64 / (at + 1) as f64).product()
}
