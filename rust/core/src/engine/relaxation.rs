//! The puzzle has no solution even without its smaller pieces, or with them cut into 1x1 pieces.
//!
//! Sound because a solution of the puzzle is also one of the easier puzzle: a piece that is gone
//! blocks nothing, and 1x1 pieces can copy any step of the piece that they were cut from. The
//! easier puzzle has far fewer positions for the search over regions.

use std::cmp::Reverse;

use super::breadth_first::BreadthFirst;
use super::{Engine, OwnBounds, Switches, Task, Turn, regions};
use crate::invariant::frozen;
use crate::model::{Finding, KindName, Metric, Puzzle, Reason, Rule, Rule::*};
use crate::runtime::{Halt, UNBOUNDED, Work};

/// On a larger board, even a few pieces have too many positions for exact search.
const MOST_EXACT_CELLS: usize = 150;

pub struct Relaxation;

impl Engine for Relaxation {
    const NAME: &str = "relaxation";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal];
    const ONLY_PROVES: bool = true;

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| prove(task.puzzle, work))
    }
}

/// What becomes of the pieces that are not kept whole.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Rest {
    /// This leaves the fewest positions.
    Gone,
    /// This keeps holes as scarce as they are.
    Cut,
}

/// Keeps more and more kinds whole, the bulkiest first, until the easier puzzle has no solution.
fn prove(puzzle: &Puzzle, work: &mut Work) -> Result<Finding, Halt> {
    if let proof @ Finding::Unsolvable(_) = frozen::prove_within(puzzle, UNBOUNDED, work)? {
        return Ok(proof);
    }
    let census = puzzle.census(puzzle.start());
    let fluid = puzzle.fluid_kind();
    let is_solid = |&kind: &usize| census[kind] > 0 && Some(kind) != fluid;
    let mut kinds: Vec<usize> = (0..census.len()).filter(is_solid).collect();
    kinds.sort_by_key(|&kind| {
        let shape = &puzzle.kind(kind).shape;
        Reverse((shape.area(), shape.height.min(shape.width)))
    });
    // A way of relaxing that has grown too hard must not hold up the other.
    let mut ways = vec![Rest::Gone, Rest::Cut];
    for whole in (1..kinds.len()).map(|count| &kinds[..count]) {
        for rest in ways.clone() {
            work.spend(4 * puzzle.frame().area())?;
            let _claim = work.budget.claim_for(
                puzzle.derived_bytes(whole.len() + 1, puzzle.floor_area() - puzzle.hole_count()),
            )?;
            match is_solvable(&puzzle.relaxed(whole, rest == Rest::Cut), rest, work)? {
                Some(true) => {}
                Some(false) => {
                    let kept = whole.iter().map(|&kind| census[kind]).sum();
                    let largest = puzzle.kind(whole[0]).name();
                    return Ok(StillUnsolvable { kept, largest, rest }.into());
                }
                None => ways.retain(|&way| way != rest),
            }
        }
    }
    if ways.len() == 2 { Ok(Finding::Nothing) } else { Err(Halt::Spent) }
}

/// Decides an easier puzzle, unless that takes more than its part of the share.
fn is_solvable(easier: &Puzzle, rest: Rest, work: &mut Work) -> Result<Option<bool>, Halt> {
    // Regions find a solution sooner. But without fluid, exact search exhausts a board far faster.
    let is_for_exact = rest == Rest::Gone && easier.frame().area() <= MOST_EXACT_CELLS;
    let share = work.share() / 2;
    let mut part = Work::new(work.budget, if is_for_exact { share / 8 } else { share });
    let mut answer = regions::is_solvable(easier, &mut part);
    work.spend(part.spent() as usize)?;
    if is_for_exact && answer == Err(Halt::Spent) {
        let bounds = OwnBounds::default();
        let task = bounds.task(easier, Metric::Steps, work.budget, Switches::default());
        let finding = BreadthFirst::start(task)(&mut Work::new(work.budget, share));
        answer = finding.map(|it| match it {
            Finding::Solution { .. } => Some(true),
            Finding::Unsolvable(_) => Some(false),
            Finding::Nothing => None,
        });
    }
    if answer == Err(Halt::Spent) { Ok(None) } else { answer }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the goal would be out of reach even if all pieces but {} were {}",
    if *kept == 1 { format!("the {largest}") } else { format!("{kept} of the largest") },
    if *rest == Rest::Gone { "taken off the board" } else { "cut into 1x1 pieces" }
)]
struct StillUnsolvable {
    kept: usize,
    largest: KindName,
    rest: Rest,
}

impl Reason for StillUnsolvable {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::drawn;
    use crate::runtime::{Budget, Limits};

    #[test]
    fn exact_search_decides_on_a_share_that_is_too_small_for_the_regions() {
        let budget = Budget::new(Limits::default(), None);
        let start = "aa.......bbb/aa.......bbb/....cc......";
        let goals = [
            ("bbb.......aa/bbb.......aa/....cc......", false),
            ("cc.....aabbb/.......aabbb/............", true),
        ];
        for (goal, expected) in goals {
            let (puzzle, mut by_exact) = (drawn(start, goal), 0);
            for share in (8..26).map(|power| 1 << power) {
                let mut work = Work::new(&budget, share);
                if let Ok(Some(answer)) = is_solvable(&puzzle, Rest::Gone, &mut work) {
                    assert_eq!(answer, expected);
                    by_exact += usize::from(work.spent() > share / 16);
                }
            }
            assert!(expected || by_exact > 0);
        }
    }
}
