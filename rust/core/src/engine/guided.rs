//! Guided search: complete, but drawn to positions that show something new.
//!
//! It goes in legs between two ends, at first the start and the goal, and from both if the goal is
//! full. A leg is over when the two sides have put one more piece in the same place; the positions
//! in which they did become the ends. A leg drops no position, and steps can be taken back, so one
//! that runs out of positions has seen all that its start, or its goal, can reach.

mod aim;
mod leg;
mod rarity;
mod tighten;

use self::aim::{Aim, Layout};
use self::leg::{Leg, News};
use self::tighten::tighten;
use super::{Engine, Task, Turn};
use crate::model::Rule::*;
use crate::model::{Direction, Finding, Grid, Metric, Puzzle, Reason, Rule, Step};
use crate::runtime::{Budget, Halt, Work};
use crate::space::{self, Edge, Features, Space};

pub struct Guided;

impl Engine for Guided {
    fn name(&self) -> &'static str {
        "guided"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks, PartialGoal]
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        let mut search = GuidedSearch::new(task);
        Box::new(move |work| search.resume(work))
    }
}

/// What is kept from turn to turn.
struct GuidedSearch<'a> {
    puzzle: &'a Puzzle,
    budget: &'a Budget,
    space: Box<dyn Space + 'a>,
    aim: Aim<'a>,
    ends: [Layout; 2],
    /// The steps from the start, and from the goal, to the ends.
    trails: [Vec<Step>; 2],
    leg: Option<Leg<'a>>,
    /// The work and the shares of all turns so far. What one turn leaves, the next may use.
    spent: u64,
    allowance: u64,
}

impl<'a> GuidedSearch<'a> {
    fn new(Task { puzzle, budget, switches, .. }: Task<'a>) -> Self {
        let (aim, ends) = Aim::new(puzzle);
        let space =
            space::for_puzzle(puzzle, Features { fold: false, portable: switches.portable });
        let trails = [vec![], vec![]];
        Self { puzzle, budget, space, aim, ends, trails, leg: None, spent: 0, allowance: 0 }
    }

    fn resume(&mut self, work: &Work) -> Result<Finding, Halt> {
        let Self { puzzle, budget, space, aim, ends, trails, .. } = self;
        if Grid::new(puzzle, puzzle.start()).meets_goal() {
            return Ok(Finding::Solution { steps: Vec::new(), optimal: None });
        }
        let claim = budget.claim();
        claim.add(space.expander_bytes())?;
        let mut expander = space.expander(Metric::Steps);
        self.allowance = self.allowance.saturating_add(work.share());
        // On a large, open board even one batch is dear, and must wait until the shares cover it.
        let pieces = puzzle.start().len();
        let batch_work = (4 * leg::BATCH * pieces.min(puzzle.hole_count())) as u64 * pieces as u64;
        while self.spent + work.spent() + batch_work < self.allowance {
            let leg = match &mut self.leg {
                Some(leg) => leg,
                empty => {
                    while aim.settle(ends) {
                        budget.check()?;
                    }
                    work.charge(10 * pieces as u64);
                    // A small puzzle with one piece to place is made to defeat haste.
                    let hasty = puzzle.goal().len() > 1 || puzzle.frame().area() > 128;
                    empty.insert(Leg::new(&**space, aim, ends, hasty, budget)?)
                }
            };
            match leg.advance(&mut *expander, aim, ends, work)? {
                News::None => {}
                News::Stalled => self.leg = Some(Leg::new(&**space, aim, ends, false, budget)?),
                News::Agreed(new_ends) => {
                    self.leg = None;
                    for (side, (steps, layout)) in new_ends.into_iter().enumerate() {
                        ends[side] = layout;
                        trails[side].extend(steps);
                    }
                }
                News::Met(halves) => {
                    drop(expander);
                    return self.join(halves, self.spent + work.spent());
                }
                News::Exhausted { side, positions } => {
                    let reason = match (side, positions) {
                        (0, 1) => Exhausted::StartIsFrozen,
                        (0, _) => Exhausted::FromStart(positions),
                        (_, 1) => Exhausted::GoalIsFrozen,
                        _ => Exhausted::FromGoal(positions),
                    };
                    return Ok(reason.into());
                }
            }
        }
        self.spent += work.spent();
        Err(Halt::Spent)
    }

    /// The solution, given the steps from both ends to where they met.
    fn join(&mut self, halves: [Vec<Step>; 2], spent: u64) -> Result<Finding, Halt> {
        self.leg = None;
        let [mut steps, back] = [0, 1].map(|side| [&*self.trails[side], &halves[side]].concat());
        steps.extend(back.iter().rev().map(|step| step.reversed(self.puzzle.frame())));
        let steps = tighten(self.puzzle, &*self.space, steps, spent, self.budget)?;
        Ok(Finding::Solution { steps, optimal: None })
    }
}

/// The step that an edge of the `Steps` metric makes.
fn step_of(Edge { from, to, .. }: Edge) -> Step {
    let direction = match to as isize - from as isize {
        -1 => Direction::Left,
        1 => Direction::Right,
        ..=0 => Direction::Up,
        _ => Direction::Down,
    };
    Step::new(from, direction)
}

#[derive(Debug, thiserror::Error)]
enum Exhausted {
    #[error("no piece can move")]
    StartIsFrozen,
    #[error("none of the {0} positions that can be reached meets the goal")]
    FromStart(usize),
    #[error("no piece of the goal can move, so no move leads to it")]
    GoalIsFrozen,
    #[error("only {0} positions lead to the goal, and the start is not one of them")]
    FromGoal(usize),
}

impl Reason for Exhausted {}
