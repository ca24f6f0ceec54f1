//! The engine that takes each [part](crate::invariant::parts) of a board as a puzzle of its own.
//!
//! Parts cannot affect each other. So there is no solution if one of them has none, their solutions
//! one after another solve the whole, the shortest of each make the shortest, and their lower bounds
//! add up. It lives here since each part gets a schedule of its own.

use std::collections::BTreeMap;

use super::schedule::Schedule;
use crate::engine::invariants::Order;
use crate::engine::{Engine, OwnBounds, Task, Turn};
use crate::invariant::parts::{self, Part};
use crate::model::{Finding, Frame, Grid, Metric, Point, Puzzle, Reason, Rule, Rule::*, Step};
use crate::runtime::{Claim, Halt, UNBOUNDED, Work};

/// A part goes on until it has had this much more work than another, so few are begun at a time.
const STINT: u64 = 400_000;

pub struct Parts;

impl Engine for Parts {
    const NAME: &str = "parts";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal];

    fn start(task: Task<'_>) -> Turn<'_> {
        let mut split = None;
        Box::new(move |work| match &mut split {
            Some(split) => Split::go_on(split, work),
            None => match Split::new(task, work)? {
                Ok(new) => split.insert(new).go_on(work),
                Err(finding) => Ok(finding),
            },
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "nothing can enter or leave a part of rows {} to {} and columns {} to {}, \
     and as a board of its own it has no solution: {why}",
    first.0, last.0, first.1, last.1
)]
struct UnsolvablePart {
    first: Point,
    last: Point,
    why: Box<dyn Reason>,
}

impl Reason for UnsolvablePart {}

struct Split<'a> {
    task: Task<'a>,
    ends: [Grid<'a>; 2],
    parts: Vec<Part>,
    /// The parts that may yet be decided, by the stints that they have had and then by size.
    open: BTreeMap<(u64, usize), Option<Attempt<'a>>>,
    /// `None` once a part is left undecided.
    steps: Option<Vec<Step>>,
    /// The metrics in which the solutions so far are shortest.
    optimal: Vec<Option<Metric>>,
    /// The sum of the parts' bounds.
    lower_bound: usize,
    claim: Claim<'a>,
}

impl<'a> Split<'a> {
    fn new(task: Task<'a>, work: &mut Work) -> Result<Result<Self, Finding>, Halt> {
        let (puzzle, claim) = (task.puzzle, task.claim_tables(64, 200)?);
        work.spend(20 * puzzle.frame().area())?;
        let start = Grid::new(puzzle, puzzle.start());
        let parts = match parts::split(puzzle, &start) {
            Ok(Some(parts)) => parts,
            Ok(None) => return Ok(Err(Finding::Nothing)),
            Err(reason) => return Ok(Err(reason.into())),
        };
        let open = (0..parts.len()).filter(|&it| parts[it].has_task).map(|it| ((0, it), None));
        let (open, ends) = (open.collect(), [start, Grid::new(puzzle, puzzle.goal())]);
        Ok(Ok(Self {
            task,
            ends,
            parts,
            open,
            steps: Some(Vec::new()),
            optimal: Vec::new(),
            lower_bound: 0,
            claim,
        }))
    }

    fn go_on(&mut self, work: &mut Work) -> Result<Finding, Halt> {
        loop {
            work.spend(1)?;
            let Some(((_, index), attempt)) = self.open.pop_first() else { break };
            let mut attempt = attempt.map_or_else(|| self.begin(index, work), Ok)?;
            let (most, before) = (work.share(), attempt.borrow_owner().bounds.lower.get());
            let ending = attempt.with_dependent_mut(|_, turns| turns.take_next(most, work));
            self.lower_bound += attempt.borrow_owner().bounds.lower.get() - before;
            self.task.lower_bound.update(|bound| bound.max(self.lower_bound));
            match ending? {
                None => {
                    let stints = attempt.with_dependent(|_, turns| turns.spent / STINT);
                    self.open.insert((stints, index), Some(attempt));
                }
                Some(Finding::Solution { steps, optimal }) => {
                    self.add(&attempt.borrow_owner().puzzle, &steps, optimal)?;
                }
                Some(Finding::Unsolvable(why)) => {
                    let part = &attempt.borrow_owner().puzzle;
                    let Frame { height, width } = part.frame();
                    let last = part.shown(part.frame().at(height - 1, width - 1));
                    return Ok(UnsolvablePart { first: part.origin(), last, why }.into());
                }
                Some(Finding::Nothing) => self.steps = None,
            }
        }
        let optimal = if let [only] = self.optimal[..] { only } else { None };
        Ok(self.steps.take().map_or(Finding::Nothing, |steps| Finding::Solution { steps, optimal }))
    }

    fn begin(&self, index: usize, work: &Work) -> Result<Attempt<'a>, Halt> {
        let (task, cells) = (self.task, &self.parts[index].cells);
        let most_kinds = task.puzzle.kinds().len().min(cells.len());
        let mut claim =
            task.budget.claim_for(task.puzzle.derived_bytes(most_kinds, cells.len()))?;
        let puzzle = task.puzzle.part(cells, &self.ends);
        claim.set(
            puzzle.derived_bytes(puzzle.kinds().len(), puzzle.start().len()) + 64 * cells.len(),
        )?;
        work.charge((200 + 4 * puzzle.frame().area() + task.puzzle.kinds().len() / 8) as u64);
        // The other engines are no worse at a part that is most of the board. Only its order is new.
        let is_alone = self.parts.len() == 1 && 4 * cells.len() > 3 * task.puzzle.floor_area();
        let owner = Owner { puzzle, whole: task, bounds: OwnBounds::default(), _claim: claim };
        Ok(Attempt::new(owner, |Owner { puzzle, whole, bounds, .. }| Turns {
            task: bounds.task(puzzle, whole.metric, whole.budget, whole.switches),
            schedule: match is_alone {
                true => Schedule::only(puzzle, Order::NAME, UNBOUNDED),
                false => Schedule::new(puzzle, false),
            },
            started: BTreeMap::new(),
            spent: 0,
        }))
    }

    fn add(&mut self, part: &Puzzle, found: &[Step], optimal: Option<Metric>) -> Result<(), Halt> {
        let Some(steps) = &mut self.steps else { return Ok(()) };
        let (whole, (top, left)) = (self.task.puzzle.frame(), self.task.puzzle.origin());
        self.claim.reserve(steps, found.len())?;
        steps.extend(found.iter().map(|step| {
            let (row, col) = part.shown(step.from());
            Step::new(whole.at((row - top) as usize, (col - left) as usize), step.direction())
        }));
        if !self.optimal.contains(&optimal) {
            self.optimal.push(optimal);
        }
        Ok(())
    }
}

struct Owner<'a> {
    puzzle: Puzzle,
    whole: Task<'a>,
    bounds: OwnBounds,
    _claim: Claim<'a>,
}

self_cell::self_cell!(
    /// A part together with the engines that borrow it.
    struct Attempt<'a> {
        owner: Owner<'a>,
        #[not_covariant]
        dependent: Turns,
    }
);

struct Turns<'p> {
    task: Task<'p>,
    schedule: Schedule<'p>,
    started: BTreeMap<&'static str, Turn<'p>>,
    spent: u64,
}

impl Turns<'_> {
    /// Gives one turn, and charges it to `work`. Returns `None` if the part needs more.
    fn take_next(&mut self, most: u64, work: &Work) -> Result<Option<Finding>, Halt> {
        let Some((row, share)) = self.schedule.next_turn() else {
            return Ok(Some(Finding::Nothing));
        };
        // A turn without a bound is one that always ends soon.
        let share = if share == UNBOUNDED { share } else { share.min(most) };
        let mut own = Work::new(self.task.budget, share);
        let ending =
            self.started.entry(row.name).or_insert_with(|| (row.start)(self.task))(&mut own);
        // How far a share is overrun depends on the threads.
        let spent = own.spent().min(share);
        self.spent += spent;
        work.charge(spent);
        match ending {
            Ok(Finding::Nothing) => {
                self.started.remove(row.name);
                self.schedule.retire(row.name);
                Ok(None)
            }
            Ok(finding) => Ok(Some(finding)),
            Err(Halt::Spent) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
