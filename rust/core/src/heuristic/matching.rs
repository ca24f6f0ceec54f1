//! An admissible heuristic by minimum-cost matching. It can prove a solution shortest.
//!
//! Each kind is counted by itself, as if its pieces could pass through all others. A step moves a
//! piece of one kind only, so the counts add up.

use crate::algorithms::{MinCostFlow, Role};
use crate::model::{Cell, Frame, Grid, Metric, Puzzle, Rule, Rule::*};
use crate::runtime::{Halt, Work};

const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors, SeveralGoals];

/// Matching takes a few passes over the board, so only this many kinds get one,
const MOST_MATCHINGS: usize = 6;
/// and only with at most this many places to fill. Other kinds get cruder bounds.
const MOST_MATCHED: usize = 64;
/// Each goal takes those passes again.
const MOST_GOALS: usize = 64;
/// How many of a piece's cells are tested against the walls.
const CELLS_TESTED: usize = 16;

/// No solution is shorter than this.
pub fn lower_bound(puzzle: &Puzzle, metric: Metric, work: &mut Work) -> Result<u64, Halt> {
    if !puzzle.uses_only(RULES) || puzzle.with_each_goal().len() > MOST_GOALS {
        return Ok(0);
    }
    let _claim = work.budget.claim_for(puzzle.table_bytes(16, 224))?;
    let mut least = u64::MAX;
    for alone in puzzle.with_each_goal() {
        least = least.min(bound_for_one_goal(&alone, metric, work)?);
    }
    Ok(least)
}

fn bound_for_one_goal(puzzle: &Puzzle, metric: Metric, work: &mut Work) -> Result<u64, Halt> {
    work.spend(puzzle.frame().area())?;
    let mut assignments: Vec<Assignment> = (0..puzzle.kinds().len()).map(Assignment::new).collect();
    let (start, goal) = (Grid::new(puzzle, puzzle.start()), Grid::new(puzzle, puzzle.goal()));
    for &piece in puzzle.goal().iter().filter(|&&piece| !start.holds(piece)) {
        assignments[piece.kind].vacant.push(piece.place);
    }
    for &piece in puzzle.start() {
        let assignment = &mut assignments[piece.kind];
        if goal.holds(piece) { &mut assignment.settled } else { &mut assignment.spare }
            .push(piece.place);
    }
    assignments.retain(|assignment| !assignment.vacant.is_empty());
    assignments.sort_by_key(|assignment| std::cmp::Reverse(assignment.vacant.len()));

    // The cell of a piece that is foremost on a diagonal passes a hole for each cell that the piece
    // gains in that direction. So no move takes a piece farther than there are holes.
    let longest_move = puzzle.hole_count().max(1) as u64;
    let (mut bound, mut matchings) = (0, 0);
    for assignment in &assignments {
        let mut distance = assignment.distance_to_nearest(puzzle.frame(), work)?;
        if assignment.vacant.len() <= MOST_MATCHED && matchings < MOST_MATCHINGS {
            matchings += 1;
            // A move may wind around walls, so for moves only the direct distance counts.
            distance = distance.max(assignment.matching(puzzle, metric != Metric::Moves, work)?);
        }
        bound += match metric {
            Metric::Steps => distance,
            Metric::Straight => {
                distance.div_ceil(longest_move).max(assignment.slides(puzzle.frame()))
            }
            Metric::Moves => distance.div_ceil(longest_move).max(assignment.vacant.len() as u64),
        };
    }
    Ok(bound)
}

/// The assignment problem of one kind: which piece fills which place of the goal.
struct Assignment {
    kind: usize,
    /// Places of the goal that are yet to be filled.
    vacant: Vec<Cell>,
    /// Places of the start that the goal has too, and those that it has not.
    settled: Vec<Cell>,
    spare: Vec<Cell>,
}

impl Assignment {
    fn new(kind: usize) -> Self {
        Self { kind, vacant: Vec::new(), settled: Vec::new(), spare: Vec::new() }
    }

    /// Each vacant place takes a spare piece, directly or through a chain of settled ones.
    fn distance_to_nearest(&self, frame: Frame, work: &mut Work) -> Result<u64, Halt> {
        if self.vacant.len() > MOST_MATCHED {
            return Ok(self.vacant.len() as u64);
        }
        work.spend(self.vacant.len() * self.spare.len())?;
        let nearest = |&place: &Cell| {
            self.spare.iter().map(|&spare| frame.distance(place, spare) as u64).min().unwrap_or(1)
        };
        Ok(self.vacant.iter().map(nearest).sum())
    }

    /// The least total distance that fills every vacant place, or 0 if that cannot be done.
    fn matching(&self, puzzle: &Puzzle, walled: bool, work: &mut Work) -> Result<u64, Halt> {
        let (frame, kind) = (puzzle.frame(), puzzle.kind(self.kind));
        let mut roles = vec![Role::Open; frame.padded_area()];
        self.vacant.iter().for_each(|&place| roles[place] = Role::Source);
        self.spare.iter().for_each(|&place| roles[place] = Role::Sink);
        let role = |place| {
            let mut tested = kind.shape.cells(place).take(if walled { CELLS_TESTED } else { 0 });
            let fits = kind.shape.fits_frame(frame, frame.point(place))
                && tested.all(|cell| puzzle.may_cover(self.kind, cell));
            if fits { roles[place] } else { Role::Closed }
        };
        let plan = MinCostFlow::plan(frame, kind.directions(), role, work)?;
        Ok(plan.map_or(0, |plan| plan.cost()))
    }

    /// A vacant place takes one slide to fill, or two if no piece starts in line with it.
    fn slides(&self, frame: Frame) -> u64 {
        let (mut rows, mut cols) = (vec![false; frame.height], vec![false; frame.width]);
        for (row, col) in self.spare.iter().chain(&self.settled).map(|&place| frame.point(place)) {
            (rows[row as usize], cols[col as usize]) = (true, true);
        }
        let points = self.vacant.iter().map(|&place| frame.point(place));
        points.map(|(row, col)| if rows[row as usize] || cols[col as usize] { 1 } else { 2 }).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::testing::{drawn, seeded, walked, walked_with_every_rule};
    use crate::runtime::{Budget, Limits};
    use crate::{Options, Verdict, solve};

    fn bounds(puzzle: &Puzzle) -> [u64; 3] {
        let budget = Budget::new(Limits::default(), None);
        Metric::ALL.map(|it| lower_bound(puzzle, it, &mut Work::new(&budget, u64::MAX)).unwrap())
    }

    #[test]
    fn counts_walls_corners_and_the_reach_of_a_move() {
        assert_eq!(bounds(&drawn("a#./...", ".#a/...")), [4, 1, 1]);
        assert_eq!(bounds(&drawn("aa./...", ".../.aa")), [2, 2, 1]);
        assert_eq!(bounds(&drawn("abc.", ".abc")), [3, 3, 3]);
    }

    proptest! {
        #![proptest_config(seeded(900))]
        #[test]
        fn never_exceeds_the_shortest_solution(seed: u64, every_rule: bool) {
            let walked = if every_rule { walked_with_every_rule } else { walked };
            let (puzzle, _) = walked(seed, if seed.is_multiple_of(4) { 4 } else { 3 }, 12);
            for (metric, bound) in Metric::ALL.into_iter().zip(bounds(&puzzle)) {
                let only = Some("breadth-first");
                let options = Options { optimal: Some(metric), only, ..Options::default() };
                let Verdict::Solved { length, .. } = solve(&puzzle, &options, None).unwrap().verdict
                else {
                    panic!("a walk solves it");
                };
                prop_assert!(bound <= length.get(metric), "{metric:?}");
            }
        }
    }
}
