//! Pairs each solid of the start with one of the goal, at the least total distance.
//!
//! Always taking the nearest one leaves stragglers, and about doubles the way that solids travel.

use crate::algorithms::{MinCostFlow, Role};
use crate::model::{Board, Cell, Piece};
use crate::runtime::{Halt, Work};

/// A kind with fewer pieces is paired as it comes, and left for exchanges to improve.
const WORTH_PLANNING: usize = 8;

/// For each board and solid, its partner on the other board.
pub struct Partners([Vec<usize>; 2]);

impl Partners {
    pub fn new(boards: &[Board; 2], work: &mut Work) -> Result<Self, Halt> {
        let (puzzle, count) = (boards[0].puzzle, boards[0].solids().len());
        let mut partners = Self([vec![0; count], vec![0; count]]);
        let [starts, goals] = boards.each_ref().map(|board| {
            let mut ids: Vec<usize> = (0..count).collect();
            ids.sort_unstable_by_key(|&id| board.solids()[id]);
            ids
        });
        starts.iter().zip(&goals).for_each(|(&start, &goal)| partners.pair(start, goal));
        let kind_of = |id: usize| boards[0].solids()[id].kind;
        let kinds = starts.chunk_by(|&a, &b| kind_of(a) == kind_of(b));
        for ids in kinds.filter(|ids| ids.len() >= WORTH_PLANNING) {
            let kind = kind_of(ids[0]);
            let standing = |side: usize, place: Cell| {
                let id = boards[side].content(place).solid()?;
                (boards[side].solids()[id] == Piece { kind, place }).then_some(id)
            };
            let role = |cell| match (standing(0, cell), standing(1, cell)) {
                (Some(_), None) => Role::Source,
                (None, Some(_)) => Role::Sink,
                _ if puzzle.may_cover(kind, cell) => Role::Open,
                _ => Role::Closed,
            };
            let directions = puzzle.kind(kind).directions();
            let Some(plan) = MinCostFlow::plan(puzzle.frame(), directions, role, work)? else {
                continue;
            };
            let mut join = |from, to| {
                if let (Some(start), Some(goal)) = (standing(0, from), standing(1, to)) {
                    partners.exchange(start, goal);
                }
            };
            ids.iter().map(|&id| boards[0].solids()[id].place).for_each(|place| join(place, place));
            plan.for_each_route(|route| {
                join(route[0], route[route.len() - 1]);
                // Among walls, routes can be far longer than the flow took to plan.
                work.spend(route.len().saturating_sub(512) / 4)
            })?;
        }
        Ok(partners)
    }

    pub fn of(&self, side: usize, id: usize) -> usize {
        self.0[side][id]
    }

    fn pair(&mut self, start: usize, goal: usize) {
        (self.0[0][start], self.0[1][goal]) = (goal, start);
    }

    /// Makes two solids partners, and their former partners too.
    pub fn exchange(&mut self, start: usize, goal: usize) {
        self.pair(self.of(1, goal), self.of(0, start));
        self.pair(start, goal);
    }
}
