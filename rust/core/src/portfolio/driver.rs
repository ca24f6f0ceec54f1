//! The driver: runs a schedule, and keeps the best solution so far.

use std::collections::BTreeMap;

use super::Options;
use super::bounds::{Bounds, metric_met};
use super::finish::replay_steps;
use super::schedule::{Row, Schedule};
use super::stand_ins::StandIns;
use crate::engine::{
    Engine, Task, Turn, breadth_first::BreadthFirst, fluid::Fluid, nearby::Nearby,
};
use crate::model::{Finding, Metric, Step};
use crate::runtime::{Claim, Halt, Stop, UNBOUNDED, Work};
use crate::shorten::{is_worth_shortening, shorten};

/// The most work on the matching bound while there is no solution. Many goals would take seconds.
const EARLY_MATCHING: u64 = 15_000_000;

pub struct Driver<'a> {
    pub task: Task<'a>,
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
    pub bounds: Bounds,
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
    fn new(engine: &'static str, steps: Vec<Step>, optimal: Option<Metric>) -> Self {
        Self { engine, steps, optimal, falls_short: false }
    }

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
            bounds: Bounds::default(),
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
        may_fall_back.then(|| self.fall_back()).flatten().map_or(finding, Ok)
    }

    /// The solution that was in hand at a stop, if there was one.
    pub fn fall_back(&mut self) -> Option<Finding> {
        let best = self.best.take()?;
        self.best_memory.hold(0);
        self.task.budget.begin(best.engine);
        Some(Finding::Solution { steps: best.steps, optimal: best.optimal })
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
                    let found = Candidate::new(name, steps, optimal);
                    let best = self.best.take().filter(|it| !it.falls_short);
                    let best = best.filter(|it| optimal.is_none() && !it.is_longer_than(&found));
                    self.keep(best.unwrap_or(found));
                }
                Ok(decision) => return Ok(decision),
            }
            // Exact search gets a turn before any solution is returned, since only it breaks ties.
            // So does the fluid, if it might bring a proof that the solution lacks.
            let is_proved = self.best.as_ref().and_then(|it| it.optimal).is_some();
            if !schedule.awaits_exact_search()
                && (is_proved || !schedule.awaits(Fluid::NAME))
                && let Some(mut candidate) = self.best.take_if(|best| !best.falls_short)
            {
                self.started.clear();
                // Shortening counts the steps in its own claim.
                self.best_memory.hold(0);
                let ending = self.improve(&mut candidate, &schedule);
                self.task.budget.begin(candidate.engine);
                if let Err(stop) = self.unless_short(ending) {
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
                // A quick look must not cost the others their one try at meeting the bound.
                if candidate.engine != Nearby::NAME {
                    schedule.leave_to_exact_search();
                }
                self.keep(Candidate { falls_short: true, ..candidate });
            }
            // The quick methods are through, and a stop will leave no time for this.
            if name == Fluid::NAME {
                let ending = self.bounds.add_matching(self.task, EARLY_MATCHING);
                self.unless_short(ending)?;
            }
        }
        if let Some(name) = short.last() {
            self.task.budget.begin(name);
        }
        self.shortage.map_or(Ok(Finding::Nothing), Err)
    }

    fn accepts(&self, metric: Metric) -> bool {
        self.wanted.is_none_or(|wanted| wanted == metric)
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

    /// A turn of which the engine keeps nothing.
    pub fn give_one_turn(&mut self, engine: Row, share: u64) -> Result<Finding, Halt> {
        let ending = self.give_turn(engine, share);
        self.started.clear();
        ending
    }

    /// Lets a search go on without what a job had no memory for.
    fn unless_short<T>(&self, ending: Result<T, Stop>) -> Result<(), Stop> {
        match ending {
            Err(stop) if self.can_go_on_after(stop) => self.task.budget.resume(),
            Err(stop) => return Err(stop),
            Ok(_) => {}
        }
        Ok(())
    }

    /// Makes the most of a solution. At a stop, it is as good as it has become by then.
    fn improve(&mut self, candidate: &mut Candidate, schedule: &Schedule) -> Result<(), Stop> {
        self.shorten(candidate)?;
        let may_be_near = candidate.engine != Nearby::NAME
            && (self.tried.contains(&Nearby::NAME) || schedule.awaits(Nearby::NAME));
        if candidate.optimal.is_some() || self.wanted.is_some() || !may_be_near {
            return Ok(());
        }
        let least = self.bounds.at_the_end(self.task).steps;
        let Some((engine, share)) = Schedule::second_look(candidate.steps.len() as u64, least)
        else {
            return Ok(());
        };
        self.best_memory.hold(size_of_val(&*candidate.steps));
        match self.give_one_turn(engine, share) {
            Ok(Finding::Solution { steps, optimal }) => {
                let mut found = Candidate::new(engine.name, steps, optimal);
                let ending = self.shorten(&mut found);
                if candidate.is_longer_than(&found) {
                    *candidate = found;
                }
                ending
            }
            Err(Halt::Stopped(stop)) => Err(stop),
            _ => Ok(()),
        }
    }

    /// Shortens a solution that is not known to be shortest, and sees whether it now is.
    fn shorten(&mut self, candidate: &mut Candidate) -> Result<(), Stop> {
        let Task { puzzle, budget, .. } = self.task;
        budget.begin(candidate.engine);
        if candidate.optimal == Some(Metric::Steps) {
            self.bounds.raise(Metric::Steps, candidate.steps.len() as u64);
        }
        candidate.optimal = candidate.optimal.filter(|&it| self.accepts(it));
        if candidate.optimal.is_some() || !is_worth_shortening(puzzle, &candidate.steps) {
            return Ok(());
        }
        shorten(puzzle, &mut candidate.steps, budget)?;
        let length = replay_steps(puzzle, &candidate.steps, budget)?.length;
        let bounds = self.bounds.add_matching(self.task, UNBOUNDED)?;
        candidate.optimal = metric_met(length, bounds, self.wanted);
        Ok(())
    }
}
