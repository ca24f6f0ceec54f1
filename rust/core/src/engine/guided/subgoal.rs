//! The current subgoal. It only orders the search, and no proof rests on it.
//!
//! The goal's pieces are taken one by one, the bulkiest first. Those on which the two ends agree
//! are *settled*, the next is the *focus*, and together they are the *leaders*.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use crate::algorithms::hash;
use crate::model::{Cell, Coordinates, Piece, Puzzle, distance};

/// The places of all pieces, kind by kind, each a row and a column. In two layouts the pieces at
/// one index are partners: each is to go where the other is.
pub type Layout = Vec<Coordinates>;

/// One piece going to `place`, and then changing partners with `swap`, which may be itself.
#[derive(Clone, Copy)]
pub struct Change {
    piece: u16,
    swap: u16,
    place: Coordinates,
}

impl Change {
    pub fn none(layout: &Layout) -> Self {
        Self { piece: 0, swap: 0, place: layout[0] }
    }

    pub fn apply(self, layout: &mut [Coordinates]) {
        layout[usize::from(self.piece)] = self.place;
        layout.swap(self.piece.into(), self.swap.into());
    }
}

pub struct Subgoal<'p> {
    pub puzzle: &'p Puzzle,
    /// For each index of a layout, its kind. The goal's pieces come first.
    pub kinds: Vec<usize>,
    /// For each kind, the indices of those that the goal places, and of the others.
    groups: Vec<[Range<usize>; 2]>,
    pub focus: usize,
}

impl<'p> Subgoal<'p> {
    /// Also returns the layouts of the start and of the goal.
    pub fn new(puzzle: &'p Puzzle) -> (Self, [Layout; 2]) {
        let groups = vec![[0..0, 0..0]; puzzle.kinds().len()];
        let mut subgoal = Self { puzzle, kinds: vec![], groups, focus: 0 };
        let bulk = |kind: usize| {
            let shape = &puzzle.kind(kind).shape;
            (shape.height + 1) * (shape.width + 1)
        };
        let [mut start, mut goal] = [puzzle.start().to_vec(), puzzle.goal().to_vec()];
        start.sort_unstable();
        goal.sort_unstable_by_key(|&piece| (Reverse(bulk(piece.kind)), piece));
        let mut unmatched = puzzle.census(&goal);
        let (mut partners, spare): (Vec<Piece>, Vec<Piece>) = start.iter().partition(|piece| {
            unmatched[piece.kind].checked_sub(1).map(|left| unmatched[piece.kind] = left).is_some()
        });
        partners.sort_unstable_by_key(|&piece| (Reverse(bulk(piece.kind)), piece));
        for (half, pieces) in [&partners, &spare].into_iter().enumerate() {
            for run in pieces.chunk_by(|a, b| a.kind == b.kind) {
                subgoal.groups[run[0].kind][half] =
                    subgoal.kinds.len()..subgoal.kinds.len() + run.len();
                subgoal.kinds.extend(run.iter().map(|piece| piece.kind));
            }
        }
        let frame = puzzle.frame();
        let ends = [[partners, spare].concat(), goal]
            .map(|pieces| pieces.iter().map(|piece| frame.coordinates(piece.place)).collect());
        (subgoal, ends)
    }

    pub fn pieces(&self, layout: &Layout) -> Vec<Piece> {
        let frame = self.puzzle.frame();
        let place = |[row, col]: Coordinates| frame.at(row.into(), col.into());
        layout
            .iter()
            .zip(&self.kinds)
            .map(|(&it, &kind)| Piece { kind, place: place(it) })
            .collect()
    }

    /// Gives the focus the nearest partner, and moves on if the two are in one place.
    /// Returns whether it has.
    pub fn settle(&mut self, [layout, target]: &mut [Layout; 2]) -> bool {
        let focus = self.focus;
        let [placed, spare] = self.groups[self.kinds[focus]].clone();
        let apart = |at: usize| distance(layout[at], target[focus]);
        let mut nearest = focus;
        for other in (focus..placed.end).chain(spare) {
            if apart(nearest) == 0 {
                break;
            } else if apart(other) < apart(nearest) {
                nearest = other;
            }
        }
        layout.swap(focus, nearest);
        let agree = layout[focus] == target[focus] && focus + 1 < target.len();
        self.focus += usize::from(agree);
        agree
    }

    /// The steps by which the settled pieces are out of place.
    pub fn displacement(&self, layout: &Layout, target: &Layout) -> u32 {
        layout[..self.focus].iter().zip(target).map(|(&a, &b)| distance(a, b)).sum()
    }

    /// Takes a piece from one place to another and finds it the best partner.
    pub fn change(&self, layout: &Layout, target: &Layout, from: Cell, to: Cell) -> Change {
        let (from, place) = [from, to].map(|cell| self.puzzle.frame().coordinates(cell)).into();
        let piece = layout.iter().position(|&it| it == from).expect("a step starts at a piece");
        let cost = |at: usize, place| match at.cmp(&self.focus) {
            Ordering::Less => 2 * distance(place, target[at]) as i32,
            Ordering::Equal => distance(place, target[at]) as i32,
            Ordering::Greater => 0,
        };
        let [placed, spare] = self.groups[self.kinds[piece]].clone();
        let (mut swap, mut best) = (piece, cost(piece, place));
        if !placed.is_empty() && placed.start <= self.focus {
            for other in placed.chain(spare).filter(|&other| other != piece) {
                let swapped =
                    cost(other, place) + cost(piece, layout[other]) - cost(other, layout[other]);
                if swapped < best {
                    (swap, best) = (other, swapped);
                }
            }
        }
        Change { piece: piece as u16, swap: swap as u16, place }
    }

    pub fn moves_a_leader(&self, change: Change) -> bool {
        usize::from(change.piece.min(change.swap)) <= self.focus
    }

    /// A hash of the leaders' places. A collision only makes for a poor pair of ends.
    pub fn signature(&self, layout: &Layout) -> u64 {
        let add =
            |mixed, &place: &Coordinates| hash(&[mixed ^ u64::from(u16::from_le_bytes(place))]);
        layout[..=self.focus].iter().fold(0, add)
    }
}
