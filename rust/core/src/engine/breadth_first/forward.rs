//! Forward search, in iterations of breadth-first heuristic search.
//!
//! The first iteration is plain breadth-first search, and decides small puzzles. As the work grows,
//! a part of it goes to ever larger pattern databases. Once there is one, an iteration prunes every
//! position whose depth plus heuristic exceeds a threshold, and the next one raises the threshold.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::graph::{Bound, PositionGraph};
use super::thresholds::ThresholdSchedule;
use super::{Search, SearchState, Strategy};
use crate::algorithms::Width;
use crate::frontier::{Frontier, SavedFrontier};
use crate::heuristic::pattern::Pattern;
use crate::heuristic::pattern_database::{BuildResult, PatternDatabase};
use crate::model::Finding;
use crate::runtime::{Halt, Loading};

enum IterationEnd<'a> {
    Decided(Finding),
    /// There is no solution within this threshold.
    Beyond(usize),
    /// A plain iteration was broken off, since there is now a pattern database.
    NewDatabase(Box<PatternDatabase<'a>>),
    /// A plain iteration was broken off, since these are all the goal positions.
    Listed(Vec<u64>),
}

impl<'a, W: Width> Search<'a, W> {
    pub fn search_forward(&self) -> Result<Finding, Halt> {
        self.run(ThresholdSchedule::new(self.puzzle, self.strategy), None, None)
    }

    pub fn resume_forward(
        &self,
        schedule: ThresholdSchedule,
        frontier: &SavedFrontier,
        loading: Loading,
    ) -> Result<Finding, Halt> {
        let pattern = schedule.patterns.checked_sub(1).and_then(|level| self.pattern(level));
        match pattern.map(|pattern| self.build_database(pattern, u64::MAX)).transpose()? {
            None => self.run(schedule, None, Some((frontier, loading))),
            Some(BuildResult::Built(table)) => {
                self.run(schedule, Some(table), Some((frontier, loading)))
            }
            Some(_) => unreachable!("the pattern was built before"),
        }
    }

    fn run(
        &self,
        mut schedule: ThresholdSchedule,
        mut database: Option<Box<PatternDatabase<'a>>>,
        mut saved: Option<(&SavedFrontier, Loading)>,
    ) -> Result<Finding, Halt> {
        let Self { puzzle, space, metric, context, width, .. } = *self;
        let start = space.canonical_key(puzzle.start());
        loop {
            let bound = database.as_deref().zip(schedule.threshold).map(|(database, length)| {
                Bound { database, length, has_pruned: schedule.has_pruned.into() }
            });
            let graph = PositionGraph { space, metric, seeks_goals: true, bound };
            let frontier = match saved.take() {
                Some((frontier, loading)) => frontier.restore(context, &graph, width, &loading)?,
                None => Frontier::new(context, &graph, width, &start)?.archived()?,
            };
            let end = self.iterate(frontier, &graph, &mut schedule)?;
            let better = match end {
                IterationEnd::Decided(finding) => return Ok(finding),
                IterationEnd::Listed(goals) => return self.search_bidirectional(&goals),
                IterationEnd::NewDatabase(better) => Some(better),
                IterationEnd::Beyond(threshold) => {
                    self.raise_lower_bound(threshold + 1);
                    schedule.adapt_stride(threshold);
                    match self.improve_heuristic(&mut schedule)? {
                        Break(proof) => return Ok(proof),
                        Continue(better) => better,
                    }
                }
            };
            if let Some(better) = better {
                better.look_up(&start, |_, least| self.raise_lower_bound(least));
                database = Some(better);
            }
            schedule.begin_iteration(self.lower_bound.get());
        }
    }

    fn iterate(
        &self,
        mut frontier: Frontier<W>,
        graph: &PositionGraph,
        schedule: &mut ThresholdSchedule,
    ) -> Result<IterationEnd<'a>, Halt> {
        let work = self.context.work;
        while frontier.len() > 0 {
            self.raise_lower_bound(frontier.depth + 1);
            if schedule.threshold.is_none() && schedule.is_trial_due() {
                if self.strategy != Some(Strategy::Bounded)
                    && let Some(goals) = self.list_goals()?
                {
                    return Ok(IterationEnd::Listed(goals));
                }
                match self.improve_heuristic(schedule)? {
                    Break(proof) => return Ok(IterationEnd::Decided(proof)),
                    Continue(Some(better)) => return Ok(IterationEnd::NewDatabase(better)),
                    Continue(None) => {}
                }
            }
            self.save_if_due(|folder, saving| {
                Ok(SearchState::Forward(
                    *schedule,
                    SavedFrontier::of(&mut frontier, folder, saving)?,
                ))
            })?;
            let before = work.spent();
            let goals = frontier.advance()?;
            schedule.work += work.spent() - before;
            schedule.has_pruned |=
                graph.bound.as_ref().is_some_and(|it| it.has_pruned.load(Relaxed));
            if !goals.is_empty() {
                let solution =
                    self.solution(&goals, frontier.depth + 1, |depth| frontier.filter(depth))?;
                return Ok(IterationEnd::Decided(solution));
            }
        }
        Ok(match schedule.threshold {
            Some(threshold) if schedule.has_pruned => IterationEnd::Beyond(threshold),
            _ => IterationEnd::Decided(self.exhausted(false, frontier.seen)),
        })
    }

    /// Builds the largest further pattern database that is worth its work by now, or breaks with a
    /// proof.
    fn improve_heuristic(
        &self,
        schedule: &mut ThresholdSchedule,
    ) -> Result<ControlFlow<Finding, Option<Box<PatternDatabase<'a>>>>, Halt> {
        let mut best = None;
        while schedule.is_trial_due() {
            let Some(pattern) = self.pattern(schedule.patterns) else {
                schedule.put_off_trial(u64::MAX);
                break;
            };
            let likely = pattern.likely_work();
            if self.strategy.is_none() && schedule.patterns == 0 && (schedule.work as f64) < likely
            {
                schedule.put_off_trial(likely.ceil() as u64);
                break;
            }
            let before = self.context.work.spent();
            match self.build_database(pattern, schedule.trial_share())? {
                BuildResult::TooLarge => schedule.record_failed_trial(),
                BuildResult::Unsolvable(reason) => return Ok(Break(reason.into())),
                BuildResult::Built(database) => {
                    let next = self.pattern(schedule.patterns + 1);
                    let factor = next.map_or(f64::INFINITY, |next| next.likely_work() / likely);
                    schedule.record_pattern((self.context.work.spent() - before) / 2, factor);
                    best = Some(database);
                }
            }
        }
        Ok(Continue(best))
    }

    fn pattern(&self, level: usize) -> Option<Pattern<'a>> {
        Pattern::new(self.puzzle, self.options, self.metric, level)
    }

    fn build_database(&self, pattern: Pattern<'a>, share: u64) -> Result<BuildResult<'a>, Halt> {
        let Self { puzzle, space, .. } = *self;
        // A canonical key may be that of a position which only the start's image reaches.
        let image = space.mirrored_key(puzzle.start()).unwrap_or_default();
        PatternDatabase::build(
            pattern,
            &[space.key(puzzle.start()), image].concat(),
            share,
            self.context,
        )
    }
}
