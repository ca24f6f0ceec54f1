//! Guided search: a complete best-first search by novelty, one subgoal at a time.
//!
//! Each subgoal search runs between two *ends*, at first the start and the goal, and is
//! bidirectional if the goal is full. It is over when the two sides have put one more piece in the
//! same place; the positions in which they did become the ends. It prunes nothing, and steps are
//! reversible, so a side that runs out of positions proves that there is no solution.

mod novelty;
mod search;
mod subgoal;

use self::{novelty::*, search::*, subgoal::*};
use super::neighbourhood::shorten_nearby;
use super::{Engine, Task, Turn};
use crate::model::{Finding, Grid, Metric, Puzzle, Rule, Rule::*, Step};
use crate::runtime::{Budget, Claim, Halt, Stop, Work};
use crate::space::{self, Space, SpaceOptions};

pub struct Guided;

impl Engine for Guided {
    const NAME: &str = "guided";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        let mut search: Option<GuidedSearch> = None;
        Box::new(move |work| match &mut search {
            Some(search) => search.resume(work),
            empty => empty.insert(GuidedSearch::new(task)?).resume(work),
        })
    }
}

/// What is kept from turn to turn.
struct GuidedSearch<'a> {
    puzzle: &'a Puzzle,
    budget: &'a Budget,
    space: Box<dyn Space + 'a>,
    subgoal: Subgoal<'a>,
    ends: [Layout; 2],
    /// The steps from the start, and from the goal, to the ends.
    paths: [Vec<Step>; 2],
    search: Option<SubgoalSearch<'a>>,
    /// The work and the shares of all turns so far. What one turn leaves, the next may use.
    spent: u64,
    allowance: u64,
    claim: Claim<'a>,
}

impl<'a> GuidedSearch<'a> {
    fn new(task: Task<'a>) -> Result<Self, Stop> {
        let Task { puzzle, budget, switches, .. } = task;
        let claim = task.budget.claim_for(space::bytes_for(puzzle) + puzzle.table_bytes(0, 112))?;
        let (subgoal, ends) = Subgoal::new(puzzle);
        let options = SpaceOptions { portable: switches.portable, ..SpaceOptions::default() };
        let space = space::for_puzzle(puzzle, options);
        let paths = [vec![], vec![]];
        Ok(Self {
            puzzle,
            budget,
            space,
            subgoal,
            ends,
            paths,
            search: None,
            spent: 0,
            allowance: 0,
            claim,
        })
    }

    fn resume(&mut self, work: &Work) -> Result<Finding, Halt> {
        let Self { puzzle, budget, space, subgoal, ends, paths, .. } = self;
        if Grid::new(puzzle, puzzle.start()).meets_goal() {
            return Ok(Finding::Solution { steps: Vec::new(), optimal: None });
        }
        let _claim = budget.claim_for(space.expander_bytes())?;
        let mut expander = space.expander(Metric::Steps);
        self.allowance = self.allowance.saturating_add(work.share());
        // On a large, open board even one batch is costly, and must wait until the shares cover it.
        let pieces = puzzle.start().len();
        let batch_work =
            (4 * search::BATCH * pieces.min(puzzle.hole_count())) as u64 * pieces as u64;
        while self.spent + work.spent() + batch_work < self.allowance {
            let search = match &mut self.search {
                Some(search) => search,
                empty => {
                    while subgoal.settle(ends) {
                        budget.check()?;
                    }
                    work.charge(10 * pieces as u64);
                    // Small puzzles with one goal piece are designed so that greedy search fails.
                    let greedy = puzzle.goal().len() > 1 || puzzle.frame().area() > 128;
                    empty.insert(SubgoalSearch::new(&**space, subgoal, ends, greedy, budget)?)
                }
            };
            match search.advance(&mut *expander, subgoal, ends, work)? {
                Status::Running => {}
                Status::Stalled => {
                    self.search = Some(SubgoalSearch::new(&**space, subgoal, ends, false, budget)?)
                }
                Status::Agreed(new_ends) => {
                    self.search = None;
                    for (side, (steps, layout)) in new_ends.into_iter().enumerate() {
                        ends[side] = layout;
                        self.claim.reserve(&mut paths[side], steps.len())?;
                        paths[side].extend(steps);
                    }
                }
                Status::Met(halves) => {
                    drop(expander);
                    return self.join(halves, self.spent + work.spent());
                }
                Status::Exhausted(proof) => return Ok(proof.into()),
            }
        }
        self.spent += work.spent();
        Err(Halt::Spent)
    }

    /// The solution, given the steps from both ends to where they met.
    fn join(&mut self, halves: [Vec<Step>; 2], spent: u64) -> Result<Finding, Halt> {
        self.search = None;
        self.claim.add(
            3 * self.paths.iter().chain(&halves).map(|it| size_of_val(&**it)).sum::<usize>(),
        )?;
        let [mut steps, back] = [0, 1].map(|side| [&*self.paths[side], &halves[side]].concat());
        steps.extend(back.iter().rev().map(|step| step.reversed(self.puzzle.frame())));
        let steps = shorten_nearby(self.puzzle, &*self.space, steps, spent, self.budget)?;
        Ok(Finding::Solution { steps, optimal: None })
    }
}
