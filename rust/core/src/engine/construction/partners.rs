//! Pairs each solid of the start with one of the goal, at the least total distance.
//!
//! Always taking the nearest one leaves stragglers, and about doubles the way that solids travel.

use crate::algorithms::{MinCostFlow, Role};
use crate::model::{Board, Cell, Piece};
use crate::runtime::{Halt, Work};

/// A kind with fewer pieces is paired as it comes, and left for exchanges to improve.
const WORTH_PLANNING: usize = 8;

pub struct Partners {
    /// For each board and solid, its partner on the other board.
    of: [Vec<usize>; 2],
    /// The start's solids of each kind that is yet to be planned, the next one last.
    unplanned: Vec<Vec<usize>>,
}

impl Partners {
    /// Pairs the solids of each kind as they come.
    pub fn new(boards: &[Board; 2]) -> Self {
        let count = boards[0].solids().len();
        let [starts, goals] = boards.each_ref().map(|board| {
            let mut ids: Vec<usize> = (0..count).collect();
            ids.sort_unstable_by_key(|&id| board.solids()[id]);
            ids
        });
        let kind_of = |id: usize| boards[0].solids()[id].kind;
        let kinds = starts.chunk_by(|&a, &b| kind_of(a) == kind_of(b));
        let unplanned = kinds.filter(|ids| ids.len() >= WORTH_PLANNING).rev().map(Vec::from);
        let mut partners =
            Self { of: [vec![0; count], vec![0; count]], unplanned: unplanned.collect() };
        starts.iter().zip(&goals).for_each(|(&start, &goal)| partners.pair(start, goal));
        partners
    }

    /// Says whether all kinds are planned now. The boards must not move until then.
    pub fn plan_next_kind(&mut self, boards: &[Board; 2], work: &mut Work) -> Result<bool, Halt> {
        if let Some(ids) = self.unplanned.pop() {
            let (puzzle, kind) = (boards[0].puzzle, boards[0].solids()[ids[0]].kind);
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
                return Ok(self.unplanned.is_empty());
            };
            let mut join = |from, to| {
                if let (Some(start), Some(goal)) = (standing(0, from), standing(1, to)) {
                    self.exchange(start, goal);
                }
            };
            ids.iter().map(|&id| boards[0].solids()[id].place).for_each(|place| join(place, place));
            plan.for_each_route(|route| {
                join(route[0], route[route.len() - 1]);
                // Among walls, routes can be far longer than the flow took to plan.
                work.spend(route.len().saturating_sub(512) / 4)
            })?;
        }
        Ok(self.unplanned.is_empty())
    }

    pub fn of(&self, side: usize, id: usize) -> usize {
        self.of[side][id]
    }

    fn pair(&mut self, start: usize, goal: usize) {
        (self.of[0][start], self.of[1][goal]) = (goal, start);
    }

    /// Makes two solids partners, and their former partners too.
    pub fn exchange(&mut self, start: usize, goal: usize) {
        self.pair(self.of(1, goal), self.of(0, start));
        self.pair(start, goal);
    }
}
