//! The methods that work on a solution in hand, and the terms of their turns.

use super::best::{Best, length_of};
use super::driver::Driver;
use super::schedule::{MS, Row, Schedule};
use crate::engine::beam::{Beam, BeamSearch};
use crate::engine::{Engine, Task, Turn, neighbourhood};
use crate::model::{Finding, Metric, Step};
use crate::runtime::{Halt, Stop, Work};
use crate::shorten::{Windows, is_worth_shortening, merge_moves, shorten, work_allowed};

/// The share of a method that can pause anywhere.
const SLICE: u64 = 20 * MS;
/// Exact search begins anew in each turn, with so many times the share.
const EXACT_GROWTH: u64 = 3;
const FIRST_ROOM: usize = 20_000;
const MOST_ROOM: usize = 50_000_000;
/// So many rounds of construction in a row may bring nothing.
const MOST_IDLE_ROUNDS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Exact,
    Beam,
    Construction,
    Windows,
    Neighbourhood,
    Shortening,
}

impl Method {
    pub const ALL: [Self; 6] = [
        Self::Exact,
        Self::Beam,
        Self::Construction,
        Self::Windows,
        Self::Neighbourhood,
        Self::Shortening,
    ];
}

/// A method's work: so far, when it last shortened the solution, and in its last turn.
#[derive(Clone, Copy, Default)]
struct Record {
    spent: u64,
    last_gain: u64,
    last_turn: u64,
    is_retired: bool,
}

impl Record {
    /// Whether it has gained within the last part of its work, or has hardly begun.
    fn is_hopeful(self, patience: u64) -> bool {
        !self.is_retired && self.spent <= patience * self.last_gain + 5 * SLICE
    }
}

pub struct Methods<'a> {
    task: Task<'a>,
    /// The lower bound that was known before exact search began.
    least: usize,
    records: [Record; Method::ALL.len()],
    exact: (Row, u64),
    exact_turn: Option<Turn<'a>>,
    /// How far the last turn of exact search raised its bound.
    last_rise: usize,
    beam: Option<BeamSearch<'a>>,
    /// The next to build a solution comes first.
    builders: Vec<(Row, u64)>,
    idle_builds: u32,
    windows: Windows,
    /// How many positions the next neighbourhood may have.
    room: usize,
    work_per_neighbour: u64,
    /// The length of the solution when it was last shortened.
    shortened: Option<usize>,
}

impl<'a> Methods<'a> {
    pub fn new(task: Task<'a>, least: usize) -> Self {
        let mut methods = Self {
            task,
            least,
            records: Default::default(),
            exact: Schedule::exact_search(task.puzzle),
            exact_turn: None,
            last_rise: usize::MAX,
            beam: None,
            builders: Schedule::builders(task.puzzle),
            idle_builds: 0,
            windows: Windows::default(),
            room: FIRST_ROOM,
            work_per_neighbour: 50 + 5 * task.puzzle.hole_count() as u64,
            shortened: None,
        };
        methods.records[Method::Beam as usize].is_retired = !Beam::takes(task.puzzle);
        methods.records[Method::Construction as usize].is_retired = methods.builders.is_empty();
        methods
    }

    /// About the work of a method's next turn, and its weight. `None` if it has nothing to do now.
    pub fn terms(&self, method: Method, best: &Best) -> Option<(u64, u64)> {
        let record = Some(self.records[method as usize]).filter(|it| !it.is_retired)?;
        let weight = |hopeful, otherwise| if record.is_hopeful(2) { hopeful } else { otherwise };
        // Each round of the beam takes as long as all before it, and not every one gains.
        let beam = self.records[Method::Beam as usize];
        let is_beam_hopeful = beam.is_hopeful(8);
        Some(match method {
            // Its first turn comes first, and decides small puzzles.
            Method::Exact if record.spent == 0 => (0, 4),
            Method::Exact => {
                // A solution that a wide beam cannot shorten is likely the one to prove.
                let is_settled = beam.last_gain > 0 && !is_beam_hopeful;
                let is_hopeful = self.gap(best) / 4 <= self.last_rise || is_settled;
                let weight = if is_hopeful { 6 } else { 1 };
                (self.exact.1, if self.is_proof_near(best) { 24 } else { weight })
            }
            Method::Beam => (SLICE, if is_beam_hopeful { 16 } else { 4 }),
            Method::Construction => (self.builders[0].1, weight(8, 1)),
            Method::Windows => (record.last_turn, weight(8, 1)),
            Method::Neighbourhood => (self.room as u64 * self.work_per_neighbour, weight(2, 1)),
            Method::Shortening if self.shortened == Some(best.length.0) => return None,
            Method::Shortening => (work_allowed(best.steps.len()), weight(2, 1)),
        })
    }

    fn gap(&self, best: &Best) -> usize {
        best.length.0.saturating_sub(self.least.max(self.task.lower_bound.get()))
    }

    /// Whether the bound meets the length if it rises once more as it did. At first it rises fast.
    fn is_proof_near(&self, best: &Best) -> bool {
        self.exact.1 > 10 * SLICE && self.gap(best) <= self.last_rise.max(1)
    }

    /// Returns the work that the turn took. A method that runs short of memory retires.
    pub fn take_turn(
        &mut self,
        method: Method,
        driver: &mut Driver<'a>,
        best: &mut Best,
    ) -> Result<u64, Stop> {
        let (share, before) = (self.terms(method, best).map_or(0, |it| it.0), best.length.0);
        let work = Work::new(self.task.budget, share);
        let ending = match method {
            Method::Exact => self.search_exactly(best, &work),
            Method::Beam => self.search_by_beam(best, &work),
            Method::Construction => self.build(driver, best, &work),
            Method::Windows => self.search_windows(best, &work),
            Method::Neighbourhood => self.search_neighbourhood(best, &work),
            Method::Shortening => self.shorten(best, &work),
        };
        let record = &mut self.records[method as usize];
        record.last_turn = work.spent().max(MS);
        record.spent += record.last_turn;
        if best.length.0 < before {
            record.last_gain = record.spent;
        }
        record.is_retired = !match ending {
            Ok(has_more) => has_more,
            Err(Halt::Spent) => true,
            Err(Halt::Stopped(stop)) if stop.is_want_of_memory() => false,
            Err(Halt::Stopped(stop)) => return Err(stop),
        };
        if record.is_retired {
            self.beam.take_if(|_| method == Method::Beam);
            self.exact_turn.take_if(|_| method == Method::Exact);
            self.task.budget.resume();
        }
        Ok(record.last_turn)
    }

    /// Gives exact search all the memory that the others held, and the rest of the work.
    pub fn finish_exactly(mut self, best: &mut Best, share: u64) -> Result<(), Stop> {
        (self.beam, self.exact_turn, self.exact.1) = (None, None, share);
        match self.search_exactly(best, &Work::new(self.task.budget, share)) {
            Err(Halt::Stopped(stop)) => Err(stop),
            _ => Ok(()),
        }
    }

    // Each of the turns below says whether its method has more to try.

    fn search_exactly(&mut self, best: &mut Best, work: &Work) -> Result<bool, Halt> {
        let (task, (row, share)) = (self.task, self.exact);
        let before = task.lower_bound.get();
        task.budget.begin(row.name);
        self.exact.1 = share.saturating_mul(EXACT_GROWTH);
        let turn = self.exact_turn.get_or_insert_with(|| (row.start)(task));
        let ending = turn(&mut Work::new(task.budget, share));
        // How far a share is overrun depends on the threads.
        work.charge(share);
        self.last_rise = task.lower_bound.get() - before;
        // A turn that falls just short would be all waste.
        if self.is_proof_near(best) {
            self.exact.1 = self.exact.1.saturating_mul(EXACT_GROWTH);
        }
        match ending? {
            Finding::Solution { steps, optimal } => {
                if optimal == Some(task.metric) {
                    task.lower_bound.set(length_of(task.puzzle, &steps, task.metric));
                }
                best.offer(steps, row.name);
            }
            Finding::Unsolvable(_) => task.lower_bound.set(usize::MAX),
            Finding::Nothing => {}
        }
        Ok(false)
    }

    fn search_by_beam(&mut self, best: &mut Best, work: &Work) -> Result<bool, Halt> {
        self.task.budget.begin(Beam::NAME);
        let beam = match &mut self.beam {
            Some(beam) => beam,
            empty => empty.insert(BeamSearch::new(self.task)?),
        };
        beam.adopt(&best.steps);
        let has_found = beam.improve(work)?;
        if let Some(steps) = beam.steps().filter(|_| has_found) {
            best.offer(steps, Beam::NAME);
        }
        Ok(has_found)
    }

    /// One engine builds another solution. Its share is also its seed, so no two turns are alike.
    fn build(
        &mut self,
        driver: &mut Driver<'a>,
        best: &mut Best,
        work: &Work,
    ) -> Result<bool, Halt> {
        let (budget, (row, share)) = (self.task.budget, self.builders.remove(0));
        let before = best.length.0;
        work.charge(share);
        match driver.give_one_turn(row, share) {
            Ok(Finding::Solution { steps, .. }) => {
                self.builders.push((row, share + 1));
                self.offer_shortened(best, steps, row.name, work)?;
            }
            Err(Halt::Spent) => self.builders.push((row, share.saturating_mul(2))),
            Err(Halt::Stopped(stop)) if stop.is_want_of_memory() => budget.resume(),
            Err(stop) => return Err(stop),
            Ok(_) => {}
        }
        self.idle_builds = if best.length.0 < before { 0 } else { self.idle_builds + 1 };
        Ok(self.idle_builds < MOST_IDLE_ROUNDS * self.builders.len() as u32)
    }

    fn search_windows(&mut self, best: &mut Best, work: &Work) -> Result<bool, Halt> {
        const NAME: &str = "windows";
        if !self.task.puzzle.uses_only(Beam::RULES) {
            return Ok(false);
        }
        self.task.budget.begin(NAME);
        let _copy = self.task.budget.claim_for(2 * size_of_val(&*best.steps))?;
        let mut steps = best.steps.clone();
        work.charge(steps.len() as u64 / 2);
        let ending = self.windows.take_turn(self.task, &mut steps, work);
        best.offer(steps, NAME);
        ending?;
        Ok(!self.windows.is_finished())
    }

    fn search_neighbourhood(&mut self, best: &mut Best, work: &Work) -> Result<bool, Halt> {
        const NAME: &str = "neighbourhood";
        self.task.budget.begin(NAME);
        let before = best.length.0;
        let Some(steps) = neighbourhood::search(self.task, &best.steps, self.room, work)? else {
            return Ok(false);
        };
        best.offer(steps, NAME);
        self.work_per_neighbour = self.work_per_neighbour.max(work.spent() / self.room as u64);
        self.room *= if best.length.0 < before { 1 } else { 2 };
        Ok(self.room <= MOST_ROOM)
    }

    fn shorten(&mut self, best: &mut Best, work: &Work) -> Result<bool, Halt> {
        const NAME: &str = "shortening";
        if !is_worth_shortening(self.task.puzzle, &best.steps) {
            return Ok(false);
        }
        self.task.budget.begin(NAME);
        self.shortened = Some(best.length.0);
        let _copy = self.task.budget.claim_for(size_of_val(&*best.steps))?;
        self.offer_merged(best, best.steps.clone(), NAME, work)?;
        self.offer_shortened(best, best.steps.clone(), NAME, work)?;
        Ok(true)
    }

    /// The passes count steps, so what they give may be longer in another metric.
    fn offer_shortened(
        &self,
        best: &mut Best,
        mut steps: Vec<Step>,
        name: &'static str,
        work: &Work,
    ) -> Result<(), Stop> {
        work.charge(work_allowed(steps.len()));
        if let Err(stop) = shorten(self.task.puzzle, &mut steps, work.budget) {
            best.offer(steps, name);
            return Err(stop);
        }
        self.offer_merged(best, steps, name, work)
    }

    fn offer_merged(
        &self,
        best: &mut Best,
        steps: Vec<Step>,
        name: &'static str,
        work: &Work,
    ) -> Result<(), Stop> {
        let Task { puzzle, metric, budget, .. } = self.task;
        let merged = (metric != Metric::Steps).then(|| {
            Work::unbounded(budget, |own| {
                merge_moves(puzzle, metric, &steps, own).inspect(|_| work.charge(own.spent()))
            })
        });
        best.offer(steps, name);
        merged.transpose()?.into_iter().for_each(|steps| best.offer(steps, name));
        Ok(())
    }
}
