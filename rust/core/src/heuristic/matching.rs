//! An admissible heuristic by minimum-cost matching. It can prove a solution shortest.
//!
//! Each kind is counted by itself, as if its pieces could pass through all others. A step moves a
//! piece of one kind only, so the counts add up.

use std::cmp::Reverse;

use crate::algorithms::{MinCostFlow, Role};
use crate::model::{Coordinates, Grid, Length, Piece, Puzzle, Rule, Rule::*, distance};
use crate::runtime::{Budget, Halt, Work};

const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors, SeveralGoals];

/// Matching takes a few passes over the board, so only this many kinds get one,
const MOST_MATCHINGS: usize = 6;
/// and only with at most this many places to fill. Other kinds get cruder bounds.
const MOST_MATCHED: usize = 64;
/// Each goal takes those passes again.
const MOST_GOALS: usize = 64;
/// Quick bounds only count the vacant places if the goals have more cells in all.
const MOST_QUICK_CELLS: usize = 1 << 17;
/// How many of a piece's cells are tested against the walls.
const CELLS_TESTED: usize = 16;

/// No solution is shorter than this, in each metric.
pub fn lower_bounds(puzzle: &Puzzle, work: &mut Work) -> Result<Length, Halt> {
    if !puzzle.uses_only(RULES) || puzzle.goals().count() > MOST_GOALS {
        return Ok(quick_lower_bounds(puzzle, work.budget));
    }
    let _claim = work.budget.claim_for(puzzle.table_bytes(9, 160))?;
    let (start, holes) = (Grid::new(puzzle, puzzle.start()), puzzle.hole_count());
    let is_open = puzzle.floor_area() == puzzle.frame().area() && !puzzle.has_doors();
    let mut bounds = Vec::new();
    for goal in puzzle.goals() {
        work.spend(puzzle.frame().area())?;
        let entries = entries(&start, goal);
        let mut assignments: Vec<_> = Assignment::all(&entries).collect();
        assignments.sort_by_key(|assignment| Reverse(assignment.vacant.len()));
        let (mut bound, mut matchings) = (Length::default(), 0);
        for assignment in assignments {
            let (mut direct, mut walled) = (assignment.distance_across_lines(), 0);
            let (vacant, spare) = (assignment.vacant.len(), assignment.spare.len());
            work.spend(10 + spare)?;
            if vacant <= MOST_MATCHED {
                work.spend(vacant * spare / 4)?;
                direct = direct.max(assignment.distance_to_nearest());
                let is_exact = is_open && vacant == 1 && !puzzle.kind(assignment.kind).is_locked();
                if !is_exact && matchings < MOST_MATCHINGS {
                    matchings += 1;
                    direct = direct.max(assignment.matching(puzzle, false, work)?);
                    walled = if is_open { 0 } else { assignment.matching(puzzle, true, work)? };
                }
            }
            bound = sum(bound, assignment.bound(direct, walled, holes));
        }
        bounds.push(bound);
    }
    Ok(least(bounds))
}

/// Weaker bounds that take a few milliseconds at most, and so can follow a stop. They are 0 if
/// there is no memory for them.
pub fn quick_lower_bounds(puzzle: &Puzzle, budget: &Budget) -> Length {
    let claim = budget.claim();
    if !puzzle.uses_only(RULES) || !claim.try_add(puzzle.table_bytes(4, 16)) {
        return Length::default();
    }
    let (start, holes) = (Grid::new(puzzle, puzzle.start()), puzzle.hole_count());
    let only_counts = puzzle.goals().count() * puzzle.frame().area() > MOST_QUICK_CELLS
        || !claim.try_add(puzzle.table_bytes(4, 48));
    least(puzzle.goals().map(|goal| {
        if only_counts {
            let vacant = goal.iter().filter(|&&piece| !start.holds(piece)).count() as u64;
            return Length { steps: vacant, straight: vacant, moves: vacant };
        }
        let bound = |it: Assignment| it.bound(it.distance_across_lines(), 0, holes);
        Assignment::all(&entries(&start, goal)).map(bound).fold(Length::default(), sum)
    }))
}

fn sum(a: Length, b: Length) -> Length {
    a.combined(b, |a, b| a + b)
}

/// Each metric may have another goal for its nearest.
fn least(bounds: impl IntoIterator<Item = Length>) -> Length {
    bounds.into_iter().reduce(|a, b| a.combined(b, u64::min)).unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// A place of the goal that is yet to be filled.
    Vacant,
    /// A place of the start that the goal has not, and one that it has too.
    Spare,
    Settled,
}

struct Entry {
    kind: u32,
    standing: Standing,
    at: Coordinates,
}

/// The places of the kinds that have to move, by kind and standing.
fn entries(start: &Grid, goal: &[Piece]) -> Vec<Entry> {
    let (puzzle, at_goal) = (start.puzzle, Grid::new(start.puzzle, goal));
    let entry = |piece: &Piece, standing| Entry {
        kind: piece.kind as u32,
        standing,
        at: puzzle.frame().coordinates(piece.place),
    };
    let mut entries = Vec::with_capacity(goal.len() + puzzle.start().len());
    let vacant = goal.iter().filter(|&&piece| !start.holds(piece));
    entries.extend(vacant.map(|piece| entry(piece, Standing::Vacant)));
    let mut has_to_move = vec![false; puzzle.kinds().len()];
    entries.iter().for_each(|it| has_to_move[it.kind as usize] = true);
    entries.extend(puzzle.start().iter().filter(|piece| has_to_move[piece.kind]).map(|piece| {
        entry(piece, if at_goal.holds(*piece) { Standing::Settled } else { Standing::Spare })
    }));
    entries.sort_unstable_by_key(|it| u64::from(it.kind) << 2 | it.standing as u64);
    entries
}

/// The assignment problem of one kind: which piece fills which place of the goal.
struct Assignment<'e> {
    kind: usize,
    vacant: &'e [Entry],
    /// The pieces that are spare, and all of them.
    spare: &'e [Entry],
    pieces: &'e [Entry],
}

impl<'e> Assignment<'e> {
    fn all(entries: &'e [Entry]) -> impl Iterator<Item = Self> {
        entries.chunk_by(|a, b| a.kind == b.kind).map(|entries| {
            let vacant = entries.partition_point(|it| it.standing == Standing::Vacant);
            let (vacant, pieces) = entries.split_at(vacant);
            let spare = &pieces[..pieces.partition_point(|it| it.standing == Standing::Spare)];
            Self { kind: entries[0].kind as usize, vacant, spare, pieces }
        })
    }

    /// The bounds that follow from a least total distance, as the crow flies and around the walls.
    fn bound(&self, direct: u64, walled: u64, holes: usize) -> Length {
        // The cell of a piece that is foremost on a diagonal passes a hole for each cell that the
        // piece gains in that direction. So no move takes a piece farther than there are holes.
        let longest_move = holes.max(1) as u64;
        // A move may wind around walls, so for moves only the direct distance counts.
        let moves = direct.div_ceil(longest_move).max(self.vacant.len() as u64);
        let straight = walled.div_ceil(longest_move).max(self.slides()).max(moves);
        Length { steps: direct.max(walled).max(straight), straight, moves }
    }

    /// Each line between two rows or two columns is crossed by as many pieces as one side lacks.
    fn distance_across_lines(&self) -> u64 {
        if let ([place], [piece]) = (self.vacant, self.spare) {
            return distance(place.at, piece.at).into();
        }
        let surplus = self.spare.len().saturating_sub(self.vacant.len()) as i32;
        let across = |axis: usize| {
            let mut lacking = [0; 256];
            self.vacant.iter().for_each(|it| lacking[usize::from(it.at[axis])] += 1);
            self.spare.iter().for_each(|it| lacking[usize::from(it.at[axis])] -= 1);
            let crossings = lacking.iter().scan(0, |before: &mut i32, here| {
                *before += here;
                Some((*before).max(-*before - surplus).max(0) as u64)
            });
            crossings.sum::<u64>()
        };
        across(0) + across(1)
    }

    /// Each vacant place takes a spare piece, directly or through a chain of settled ones.
    fn distance_to_nearest(&self) -> u64 {
        let nearest = |place: &Entry| self.spare.iter().map(|it| distance(place.at, it.at)).min();
        self.vacant.iter().map(|place| u64::from(nearest(place).unwrap_or(1))).sum()
    }

    /// The least total distance that fills every vacant place, or 0 if that cannot be done.
    fn matching(&self, puzzle: &Puzzle, walled: bool, work: &mut Work) -> Result<u64, Halt> {
        let (frame, kind) = (puzzle.frame(), puzzle.kind(self.kind));
        let mut roles = vec![Role::Open; frame.padded_area()];
        self.vacant.iter().for_each(|it| roles[frame.cell_at(it.at)] = Role::Source);
        self.spare.iter().for_each(|it| roles[frame.cell_at(it.at)] = Role::Sink);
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
    fn slides(&self) -> u64 {
        let (mut rows, mut cols) = ([false; 256], [false; 256]);
        for [row, col] in self.pieces.iter().map(|it| it.at.map(usize::from)) {
            (rows[row], cols[col]) = (true, true);
        }
        let points = self.vacant.iter().map(|it| it.at.map(usize::from));
        points.map(|[row, col]| if rows[row] || cols[col] { 1 } else { 2 }).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::testing::{drawn, seeded, walked, walked_with_every_rule};
    use crate::runtime::Limits;
    use crate::{Metric, Options, Verdict, solve};

    fn bounds(puzzle: &Puzzle) -> [u64; 3] {
        let budget = Budget::new(Limits::default(), None);
        let bounds = lower_bounds(puzzle, &mut Work::new(&budget, u64::MAX)).unwrap();
        let quick = quick_lower_bounds(puzzle, &budget);
        assert_eq!(bounds.combined(quick, u64::max), bounds);
        Metric::ALL.map(|it| bounds.get(it))
    }

    #[test]
    fn counts_walls_corners_and_the_reach_of_a_move() {
        assert_eq!(bounds(&drawn("a#./...", ".#a/...")), [4, 1, 1]);
        assert_eq!(bounds(&drawn("aa./...", ".../.aa")), [2, 2, 1]);
        assert_eq!(bounds(&drawn("abc.", ".abc")), [3, 3, 3]);
    }

    #[test]
    fn lines_are_crossed_only_by_pieces_that_the_goal_needs() {
        let budget = Budget::new(Limits::default(), None);
        let steps = |start, goal| quick_lower_bounds(&drawn(start, goal), &budget).steps;
        assert_eq!(steps("ab..../......", "....../....ab"), 10);
        assert_eq!(steps("abc.../......", "....../....ab"), 8);
        assert_eq!(steps("a....b/......", "....../a....."), 1);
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
