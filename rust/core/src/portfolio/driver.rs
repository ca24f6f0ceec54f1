//! The driver: runs a schedule, and keeps the best solution so far.

use std::collections::BTreeMap;

use super::Options;
use super::finish::replay_steps;
use super::schedule::{Row, Schedule};
use super::stand_ins::StandIns;
use crate::engine::{Engine, Task, Turn, breadth_first::BreadthFirst};
use crate::heuristic::lower_bound;
use crate::model::{Finding, Metric, Step};
use crate::runtime::{Claim, Halt, Stop, UNBOUNDED, Work};
use crate::shorten::{is_worth_shortening, shorten};

pub struct Driver<'a> {
    task: Task<'a>,
    stand_ins: &'a StandIns<'a>,
    /// The metric in which the solution must be shortest.
    wanted: Option<Metric>,
    shortens: bool,
    insists: bool,
    /// What each engine keeps between its turns.
    started: BTreeMap<&'static str, Turn<'a>>,
    /// The engines that have had a turn, and might yet decide.
    pub tried: Vec<&'static str>,
    /// What made an engine step aside, if one has.
    pub shortage: Option<Stop>,
    best: Option<Candidate>,
    best_memory: Claim<'a>,
}

struct Candidate {
    engine: &'static str,
    steps: Vec<Step>,
    optimal: Option<Metric>,
    /// It is shortened, and still not proved shortest in the wanted metric.
    falls_short: bool,
}

impl Candidate {
    fn is_longer_than(&self, other: &Self) -> bool {
        self.optimal.is_none() && self.steps.len() > other.steps.len()
    }
}

impl<'a> Driver<'a> {
    pub fn new(task: Task<'a>, stand_ins: &'a StandIns<'a>, options: &Options) -> Self {
        Self {
            task,
            stand_ins,
            wanted: options.optimal,
            shortens: options.only.is_none(),
            insists: options.insist,
            started: BTreeMap::new(),
            tried: Vec::new(),
            shortage: None,
            best: None,
            best_memory: task.budget.claim(),
        }
    }

    pub fn has_solution(&self) -> bool {
        self.best.is_some()
    }

    /// Gives the engines their turns until one decides, or none has anything more to try.
    pub fn run(&mut self, schedule: Schedule) -> Result<Finding, Stop> {
        let finding = self.take_turns(schedule);
        self.started.clear();
        let may_fall_back = self.wanted.is_none() && matches!(finding, Err(Stop::TimeLimit(_)));
        let Some(best) = self.best.take_if(|_| may_fall_back) else { return finding };
        self.task.budget.begin(best.engine);
        Ok(Finding::Solution { steps: best.steps, optimal: best.optimal })
    }

    fn take_turns(&mut self, mut schedule: Schedule) -> Result<Finding, Stop> {
        let mut short = Vec::new();
        while let Some((engine, share)) = schedule.next_turn() {
            let name = engine.name;
            match self.give_turn(engine, share) {
                Err(Halt::Stopped(stop)) if self.can_go_on_after(stop) => {
                    self.shortage = Some(stop);
                    short.push(name);
                    schedule.step_aside(name);
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Spent) => {}
                Ok(Finding::Nothing) => {
                    schedule.retire(name);
                    self.tried.retain(|&other| other != name);
                }
                Ok(Finding::Solution { steps, optimal }) if self.shortens => {
                    let found = Candidate { engine: name, steps, optimal, falls_short: false };
                    let best = self.best.take();
                    let best = best.filter(|it| optimal.is_none() && !it.is_longer_than(&found));
                    self.keep(best.unwrap_or(found));
                }
                Ok(decision) => return Ok(decision),
            }
            // Exact search gets a turn before any solution is returned, since only it breaks ties.
            if !schedule.awaits_exact_search()
                && let Some(mut candidate) = self.best.take_if(|best| !best.falls_short)
            {
                self.started.clear();
                // Shortening counts the steps in its own claim.
                self.best_memory.hold(0);
                let stop = self.shorten(&mut candidate).err();
                if let Some(stop) = stop.filter(|&stop| !self.can_go_on_after(stop)) {
                    self.best = Some(candidate);
                    return Err(stop);
                }
                if self.wanted.is_none() || candidate.optimal == self.wanted {
                    let Candidate { steps, optimal, .. } = candidate;
                    return Ok(Finding::Solution { steps, optimal });
                }
                if short.contains(&BreadthFirst::NAME) {
                    break;
                }
                self.task.budget.resume();
                self.keep(Candidate { falls_short: true, ..candidate });
                schedule.leave_to_exact_search();
            }
        }
        if let Some(name) = short.last() {
            self.task.budget.begin(name);
        }
        self.shortage.map_or(Ok(Finding::Nothing), Err)
    }

    fn can_go_on_after(&self, stop: Stop) -> bool {
        stop.is_want_of_memory() && !self.insists
    }

    fn keep(&mut self, best: Candidate) {
        self.best_memory.hold(size_of_val(&*best.steps));
        self.best = Some(best);
    }

    /// An engine that runs short of memory loses what it has kept. If it was crowded out, so do the
    /// others, and it tries again.
    fn give_turn(&mut self, engine: Row, share: u64) -> Result<Finding, Halt> {
        let (task, budget, name) = (self.task, self.task.budget, engine.name);
        budget.begin(name);
        budget.check_cancel()?;
        if !self.tried.contains(&name) {
            self.tried.push(name);
        }
        // It could not try again, since a checkpoint is resumed only once. Nor would any other go on.
        if name == BreadthFirst::NAME && share == UNBOUNDED {
            self.started.clear();
        }
        loop {
            let turn =
                self.started.entry(name).or_insert_with(|| match engine.takes(task.puzzle) {
                    true => (engine.start)(task),
                    false => self.stand_ins.start(engine, task),
                });
            let ending = turn(&mut Work::new(budget, share));
            if !matches!(ending, Err(Halt::Stopped(stop)) if self.can_go_on_after(stop)) {
                return ending;
            }
            self.started.remove(name);
            budget.resume();
            let kept = budget.progress().memory - self.best_memory.bytes();
            if self.started.is_empty() || kept < budget.memory_left() / 3 {
                return ending;
            }
            self.started.clear();
        }
    }

    /// Shortens a solution that is not known to be shortest, and sees whether it now is.
    fn shorten(&self, candidate: &mut Candidate) -> Result<(), Stop> {
        let Task { puzzle, budget, .. } = self.task;
        let is_wanted = |metric: &Metric| self.wanted.is_none_or(|wanted| wanted == *metric);
        budget.begin(candidate.engine);
        candidate.optimal = candidate.optimal.filter(is_wanted);
        if candidate.optimal.is_some() || !is_worth_shortening(puzzle, &candidate.steps) {
            return Ok(());
        }
        shorten(puzzle, &mut candidate.steps, budget)?;
        let length = replay_steps(puzzle, &candidate.steps, budget)?.length;
        let metrics = [Metric::Moves, Metric::Steps, Metric::Straight].into_iter();
        for metric in metrics.filter(is_wanted) {
            let bound = Work::unbounded(budget, |work| lower_bound(puzzle, metric, work))?;
            if bound == length.get(metric) {
                candidate.optimal = Some(metric);
                break;
            }
        }
        Ok(())
    }
}
