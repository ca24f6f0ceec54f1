//! Like 1x1 pieces as a fluid: within a connected region they can take any arrangement.

use super::{Engine, Task, Turn};
use crate::algorithms::{MinCostFlow, Role};
use crate::model::{
    Board, Cell, Content, Direction, Finding, Grid, Metric, Point, Puzzle, Reason, Rule, Rule::*,
    Step,
};
use crate::runtime::{Halt, Work};

pub struct Fluid;

impl Engine for Fluid {
    const NAME: &str = "fluid";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| {
            let _tables = task.claim_tables(24, 48)?;
            solve(task.puzzle, work)
        })
    }
}

/// Moves only fluid, in the fewest steps, until the unlocked holes are those of `goal`. If that
/// cannot be, says so and leaves the board as it is.
pub fn arrange(board: &mut Board, goal: &Grid, work: &mut Work) -> Result<bool, Halt> {
    let count = |content, wanted| {
        let is_such = |&cell: &Cell| board.content(cell) == content && goal.is_hole(cell) == wanted;
        board.frame.cells().filter(is_such).count()
    };
    if count(Content::Hole, false) != count(Content::Fluid, true) {
        return Ok(false);
    }
    pour(board, |cell| !goal.is_hole(cell), work)
}

/// Moves only fluid, in the fewest steps, until every one of these cells holds some.
/// If that cannot be, says so and leaves the board as it is.
pub fn fill(board: &mut Board, cells: &[Cell], work: &mut Work) -> Result<bool, Halt> {
    let mut wanted = vec![false; board.frame.padded_area()];
    cells.iter().for_each(|&cell| wanted[cell] = true);
    let is_possible = |&cell: &Cell| board.is_hole(cell) || board.beneath(cell) == Content::Fluid;
    Ok(cells.iter().all(is_possible) && pour(board, |cell| wanted[cell], work)?)
}

fn pour(board: &mut Board, wanted: impl Fn(Cell) -> bool, work: &mut Work) -> Result<bool, Halt> {
    let role = |cell| match board.content(cell) {
        Content::Hole if wanted(cell) => Role::Source,
        Content::Fluid if !wanted(cell) => Role::Sink,
        Content::Hole | Content::Fluid => Role::Open,
        Content::Solid(_) | Content::Locked => Role::Closed,
    };
    let Some(plan) = MinCostFlow::plan(board.frame, Direction::ALL, role, work)? else {
        return Ok(false);
    };
    // The log may double as it grows.
    let _claim =
        work.budget.claim_for((plan.cost() as usize).saturating_mul(2 * size_of::<Step>()))?;
    plan.for_each_route(|route| {
        shift(board, route);
        work.spend(2 * route.len())
    })?;
    Ok(true)
}

/// Swaps the hole at the start of a route with the fluid piece at its end, in one step for each
/// link. What lies between looks as it did.
pub fn shift(board: &mut Board, route: &[Cell]) {
    let mut vacant = 0;
    for index in 1..route.len() {
        if board.content(route[index]) == Content::Fluid {
            for link in route[vacant..=index].windows(2).rev() {
                board.step(link[1], Direction::between(link[1], link[0]));
            }
            vacant = index;
        }
    }
}

/// Solves a puzzle in which only fluid needs to move. Without solids or doors, it decides every puzzle.
fn solve(puzzle: &Puzzle, work: &mut Work) -> Result<Finding, Halt> {
    work.spend(puzzle.frame().area())?;
    let fluid = puzzle.fluid_kind();
    let mut board = Board::new(puzzle, puzzle.start());
    let mut cells = Vec::new();
    for &piece in puzzle.goal() {
        if Some(piece.kind) == fluid {
            cells.push(piece.place);
        } else if !board.grid().holds(piece) {
            return Ok(Finding::Nothing);
        }
    }
    let is_all_fluid = board.solids().is_empty() && !puzzle.has_doors();
    if fill(&mut board, &cells, work)? && board.grid().meets_goal() {
        let optimal = is_all_fluid.then_some(Metric::Steps);
        return Ok(Finding::Solution { steps: board.take_log(), optimal });
    }
    let reason = is_all_fluid.then(|| shortage(puzzle, &cells)).flatten();
    Ok(reason.map_or(Finding::Nothing, Finding::from))
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the walled region at row {}, column {} holds {has} piece{}, and the goal has {needs} there",
    first.0,
    first.1,
    if *has == 1 { "" } else { "s" }
)]
struct Shortage {
    first: Point,
    has: usize,
    needs: usize,
}

impl Reason for Shortage {}

/// A walled region that has fewer pieces than the goal wants there.
fn shortage(puzzle: &Puzzle, wanted: &[Cell]) -> Option<Shortage> {
    let mut counts = vec![(0, 0); puzzle.frame().padded_area()];
    puzzle.start().iter().for_each(|piece| counts[piece.place].0 = 1);
    wanted.iter().for_each(|&cell| counts[cell].1 = 1);
    puzzle.walled_regions().find_map(|cells| {
        let has = cells.iter().map(|&cell| counts[cell].0).sum();
        let needs = cells.iter().map(|&cell| counts[cell].1).sum();
        (has < needs).then(|| Shortage { first: puzzle.shown(cells[0]), has, needs })
    })
}
