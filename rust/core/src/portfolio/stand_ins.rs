//! Simpler puzzles that stand in for one with several goals or with doors.
//!
//! An engine that aims at one goal is given each alone. A solution for any of them solves the
//! puzzle, though another may be nearer. There is none once every goal is ruled out, by whichever
//! engines. One that knows no doors is given the puzzle [`Indoors`].

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

use super::indoors::Indoors;
use super::schedule::Row;
use crate::engine::{OwnBounds, Task, Turn};
use crate::model::{Advice, Finding, Puzzle, Reason};
use crate::runtime::{Budget, Claim, Halt, Stop, Work};

/// An engine works on this many goals at a time in its first turn, and on twice as many in each
/// later one, so that hard goals cannot keep it from an easy one for ever.
const AT_ONCE: usize = 8;
const REASONS_GIVEN: usize = 3;
/// A goal's puzzle, which shares all its parts, and its entries in the lists.
const BYTES_PER_GOAL: usize = size_of::<Puzzle>() + 64;

/// They are made when they are first needed, and shared by all engines.
pub struct StandIns<'b> {
    /// One for each goal.
    puzzles: OnceCell<Vec<Puzzle>>,
    /// For the first of those, since each takes a board of its own.
    indoors: [OnceCell<Option<Indoors>>; AT_ONCE],
    ruled_out: RefCell<RuledOut>,
    claim: Claim<'b>,
    /// A bound for one goal is none for the puzzle, so nothing reads this.
    bounds: OwnBounds,
}

#[derive(Default)]
struct RuledOut {
    goals: BTreeSet<usize>,
    /// Only those that are given, and one that has advice.
    reasons: BTreeMap<usize, Box<dyn Reason>>,
}

impl RuledOut {
    fn add(&mut self, goal: usize, why: Box<dyn Reason>) {
        self.goals.insert(goal);
        let has_advice = self.reasons.values().any(|it| it.advice().is_some());
        if goal < REASONS_GIVEN || (!has_advice && why.advice().is_some()) {
            self.reasons.insert(goal, why);
        }
    }
}

impl<'b> StandIns<'b> {
    pub fn exist_for(puzzle: &Puzzle) -> bool {
        puzzle.has_several_goals() || puzzle.has_doors()
    }

    pub fn new(budget: &'b Budget) -> Self {
        Self {
            puzzles: OnceCell::new(),
            indoors: Default::default(),
            ruled_out: RefCell::default(),
            claim: budget.claim(),
            bounds: OwnBounds::default(),
        }
    }

    fn puzzles(&self, puzzle: &Puzzle) -> Result<&[Puzzle], Stop> {
        if self.puzzles.get().is_none() {
            self.claim.add(puzzle.with_each_goal().len() * BYTES_PER_GOAL)?;
        }
        Ok(self.puzzles.get_or_init(|| puzzle.with_each_goal().collect()))
    }

    pub fn start<'a>(&'a self, engine: Row, task: Task<'a>) -> Turn<'a> {
        let task = self.bounds.task(task.puzzle, task.metric, task.budget, task.switches);
        let mut begun = VecDeque::<(usize, Turn)>::new();
        let (mut first_new, mut at_once) = (0, AT_ONCE);
        Box::new(move |work| {
            let puzzles = self.puzzles(task.puzzle)?;
            let is_open = |goal: &usize| !self.ruled_out.borrow().goals.contains(goal);
            begun.retain(|(goal, _)| is_open(goal));
            let mut new = (first_new..puzzles.len()).filter(is_open);
            let open = begun.len() + new.clone().take(at_once).count();
            let parts = if work.is_unbounded() { 1 } else { open.clamp(1, at_once) };
            let mut unfinished = Vec::new();
            while unfinished.len() < at_once && work.spent() / 2 <= work.share() {
                task.budget.check()?;
                let (goal, mut turn) = if let Some(begun) = begun.pop_front() {
                    begun
                } else {
                    let Some(goal) = new.next() else { break };
                    first_new = goal + 1;
                    let alone = Task { puzzle: &puzzles[goal], ..task };
                    let Some(turn) = self.start_on(goal, engine, alone)? else { continue };
                    (goal, turn)
                };
                let mut part = Work::new(task.budget, work.share() / parts as u64);
                match turn(&mut part) {
                    Ok(Finding::Solution { steps, .. }) => {
                        return Ok(Finding::Solution { steps, optimal: None });
                    }
                    Ok(Finding::Unsolvable(why)) => self.ruled_out.borrow_mut().add(goal, why),
                    Ok(Finding::Nothing) => {}
                    Err(Halt::Spent) => unfinished.push((goal, turn)),
                    Err(stop) => return Err(stop),
                }
                // How far a share is overrun depends on the threads.
                work.charge(part.spent().min(part.share()));
            }
            unfinished.into_iter().rev().for_each(|it| begun.push_front(it));
            at_once = at_once.saturating_mul(2);
            if self.ruled_out.borrow().goals.len() == puzzles.len() {
                let reasons = self.ruled_out.take().reasons.into_values().collect();
                return Ok(NoGoalLeft { goals: puzzles.len(), reasons }.into());
            }
            if begun.is_empty() && new.next().is_none() {
                Ok(Finding::Nothing)
            } else {
                Err(Halt::Spent)
            }
        })
    }

    /// `task` has the puzzle with this goal alone.
    fn start_on<'a>(
        &'a self,
        goal: usize,
        engine: Row,
        task: Task<'a>,
    ) -> Result<Option<Turn<'a>>, Stop> {
        if engine.takes(task.puzzle) {
            return Ok(Some((engine.start)(task)));
        }
        let is_of_use = task.puzzle.has_doors() && !engine.only_proves;
        let Some(indoors) = self.indoors.get(goal).filter(|_| is_of_use) else { return Ok(None) };
        if indoors.get().is_none() {
            let made = Indoors::of(task)?;
            self.claim.add(made.as_ref().map_or(0, Indoors::bytes))?;
            indoors.get_or_init(|| made);
        }
        Ok(indoors.get().and_then(|it| it.as_ref()?.start(engine, task)))
    }
}

/// Why each goal cannot be reached.
#[derive(Debug)]
struct NoGoalLeft {
    goals: usize,
    reasons: Vec<Box<dyn Reason>>,
}

impl Reason for NoGoalLeft {
    fn advice(&self) -> Option<Advice> {
        self.reasons.iter().find_map(|reason| reason.advice())
    }
}

impl fmt::Display for NoGoalLeft {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "none of the {} goals can be reached", self.goals)?;
        let mut reasons = (1..).zip(&self.reasons).take(REASONS_GIVEN);
        reasons.try_for_each(|(number, reason)| write!(f, ". Goal {number}: {reason}"))
    }
}
