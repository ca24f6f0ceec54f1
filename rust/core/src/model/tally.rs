//! A goal test that is kept up move by move.

use crate::model::{Cell, Piece, Puzzle};

/// Which goals want which piece.
pub struct GoalIndex {
    /// A goal and a kind for each piece of each goal, in the order of their places.
    wanted: Vec<(u32, u32)>,
    /// For each cell, where its entries in `wanted` begin.
    starts: Vec<u32>,
    sizes: Vec<u32>,
}

impl GoalIndex {
    pub fn new(puzzle: &Puzzle) -> Self {
        let mut starts = vec![0; puzzle.frame().padded_area() + 1];
        puzzle.goals().flatten().for_each(|piece| starts[piece.place] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut wanted = vec![(0, 0); starts[starts.len() - 1] as usize];
        for (goal, pieces) in (0..).zip(puzzle.goals()) {
            for piece in pieces {
                starts[piece.place] -= 1;
                wanted[starts[piece.place] as usize] = (goal, piece.kind as u32);
            }
        }
        Self { wanted, starts, sizes: puzzle.goals().map(|goal| goal.len() as u32).collect() }
    }

    /// The tally of a position.
    pub fn tally(&self, pieces: impl IntoIterator<Item = Piece>) -> GoalTally {
        let mut tally = GoalTally(self.sizes.clone());
        pieces.into_iter().for_each(|piece| tally.add(self, piece));
        tally
    }

    #[inline(always)]
    fn goals_with(&self, Piece { kind, place }: Piece) -> impl Iterator<Item = usize> {
        let here = &self.wanted[self.starts[place] as usize..self.starts[place + 1] as usize];
        here.iter().filter(move |wanted| wanted.1 == kind as u32).map(|wanted| wanted.0 as usize)
    }
}

/// For each goal, how many of its pieces a position lacks.
#[derive(Clone)]
pub struct GoalTally(Vec<u32>);

impl GoalTally {
    #[inline(always)]
    pub fn add(&mut self, index: &GoalIndex, piece: Piece) {
        index.goals_with(piece).for_each(|goal| self.0[goal] -= 1);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: &GoalIndex, piece: Piece) {
        index.goals_with(piece).for_each(|goal| self.0[goal] += 1);
    }

    pub fn shift(&mut self, index: &GoalIndex, piece: Piece, place: Cell) {
        self.remove(index, piece);
        self.add(index, Piece { place, ..piece });
    }

    pub fn reset_to(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    /// How many pieces are out of place for the nearest goal.
    pub fn least_lacking(&self) -> u32 {
        self.0.iter().copied().min().unwrap_or(u32::MAX)
    }

    /// Whether a goal would be met if a piece were at another place.
    #[inline]
    pub fn would_meet_goal(&mut self, index: &GoalIndex, piece: Piece, place: Cell) -> bool {
        let is_wanted = index.goals_with(Piece { place, ..piece }).next().is_some();
        if !is_wanted && !self.0.contains(&0) {
            return false;
        }
        self.shift(index, piece, place);
        let is_met = self.least_lacking() == 0;
        self.shift(index, Piece { place, ..piece }, piece.place);
        is_met
    }
}
