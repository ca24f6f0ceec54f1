//! Forward search, in iterations of breadth-first heuristic search.
//!
//! The first iteration is plain breadth-first search, and decides small puzzles. As the work grows,
//! a part of it goes to ever larger pattern databases. Once there is one, an iteration prunes every
//! position whose depth plus heuristic exceeds a threshold, and the next one raises the threshold.
//! Once an upper bound is within reach, the threshold goes straight to it, and that iteration is the last.

use std::sync::atomic::Ordering::Relaxed;

use super::graph::{Bound, PositionGraph};
use super::thresholds::ThresholdSchedule;
use super::upper_bound::UpperBound;
use super::{Search, SearchState, Strategy};
use crate::algorithms::Width;
use crate::frontier::{Frontier, SavedFrontier};
use crate::heuristic::{BuildResult, Pattern, PatternDatabase};
use crate::model::Finding;
use crate::runtime::{Halt, Loading, Stop};

/// Exact search does so many units of work for each of the beam's: before the last iteration, and in it.
const BEAM_RATIOS: [u64; 2] = [2, 3];

enum IterationEnd<'a> {
    Decided(Finding),
    /// Another iteration is needed, perhaps with a better heuristic.
    Again(BuildResult<'a>),
    /// A plain iteration was broken off, since these are all the goal positions.
    Listed(Vec<u64>),
}

impl<'a, W: Width> Search<'a, W> {
    pub fn search_forward(
        &self,
        mut schedule: ThresholdSchedule,
        mut saved: Option<(SavedFrontier, Loading)>,
        mut upper: UpperBound,
    ) -> Result<Finding, Halt> {
        // A checkpoint holds no pattern database, so the one that was in use is built again.
        let pattern = schedule.patterns.checked_sub(1).and_then(|level| self.pattern(level));
        let mut database = match pattern.map(|it| self.build_database(it, u64::MAX)).transpose()? {
            None => None,
            Some(BuildResult::Built(database)) => Some(database),
            Some(_) => unreachable!("the pattern database was built before"),
        };
        let Self { puzzle, space, metric, context, width, .. } = *self;
        let start = space.canonical_key(puzzle.start());
        loop {
            let bound = database.as_deref().zip(schedule.threshold).map(|(database, length)| {
                Bound { database, length: length.into(), has_pruned: schedule.has_pruned.into() }
            });
            let graph = PositionGraph { space, metric, seeks_goals: true, bound };
            let seeded = |seeds| Frontier::new(context, &graph, width, seeds);
            let frontier = match saved.take() {
                Some((saved, loading)) => seeded(&[])?.restored(&saved, &loading)?,
                None => seeded(&start)?.archived()?,
            };
            match self.iterate(frontier, &graph, &mut schedule, &mut upper)? {
                IterationEnd::Decided(finding) => return Ok(finding),
                IterationEnd::Listed(goals) => return self.search_bidirectional(&goals),
                IterationEnd::Again(BuildResult::Unsolvable(proof)) => return Ok(proof.into()),
                IterationEnd::Again(BuildResult::TooLarge) => {}
                IterationEnd::Again(BuildResult::Built(better)) => {
                    self.raise_lower_bound(better.reader().look_up(&start)[0].into());
                    database = Some(better);
                }
            }
            self.leap(&mut schedule, &mut upper)?;
            schedule.begin_iteration(self.lower_bound.get(), upper.length);
        }
    }

    fn iterate(
        &self,
        mut frontier: Frontier<W>,
        graph: &PositionGraph,
        schedule: &mut ThresholdSchedule,
        upper: &mut UpperBound,
    ) -> Result<IterationEnd<'a>, Halt> {
        let work = self.context.work;
        while frontier.len() > 0 {
            if let Some(bound) = &graph.bound {
                let is_last = upper.length == schedule.threshold;
                upper.improve(self.context, BEAM_RATIOS[usize::from(is_last)])?;
                bound.length.fetch_min(upper.length.unwrap_or(usize::MAX), Relaxed);
                schedule.threshold = Some(bound.length.load(Relaxed));
            }
            self.raise_lower_bound(frontier.depth + 1);
            if schedule.threshold.is_none() && schedule.is_trial_due() {
                if self.strategy != Some(Strategy::Bounded)
                    && let Some(goals) = self.list_goals()?
                {
                    return Ok(IterationEnd::Listed(goals));
                }
                match self.improve_heuristic(schedule)? {
                    BuildResult::TooLarge => {}
                    result => return Ok(IterationEnd::Again(result)),
                }
            }
            self.save_if_due(|folder, saving| {
                Ok(SearchState::Forward(*schedule, frontier.save(folder, saving)?))
            })?;
            let before = work.spent();
            let goals = frontier.advance()?;
            schedule.work += work.spent() - before;
            schedule.has_pruned |=
                graph.bound.as_ref().is_some_and(|it| it.has_pruned.load(Relaxed));
            if !goals.is_empty() {
                let solution = self.solution(&goals, frontier.depth + 1, |at| frontier.filter(at));
                return solution.map(IterationEnd::Decided);
            }
        }
        let Some(threshold) = schedule.threshold.filter(|_| schedule.has_pruned) else {
            return Ok(IterationEnd::Decided(self.exhausted(false, frontier.seen)));
        };
        // A larger pattern database can use the frontier's memory.
        drop(frontier);
        self.raise_lower_bound(threshold + 1);
        schedule.adapt_stride(threshold);
        self.leap(schedule, upper)?;
        self.improve_heuristic(schedule).map(IterationEnd::Again)
    }

    /// Aims the next iteration at the upper bound, if that is within reach. With a share to keep
    /// to, shorter iterations are better: they at least raise the lower bound.
    fn leap(&self, schedule: &mut ThresholdSchedule, upper: &mut UpperBound) -> Result<(), Stop> {
        upper.improve(self.context, BEAM_RATIOS[0])?;
        if let Some(length) = upper.length.filter(|_| self.context.work.is_unbounded()) {
            let gap = length.checked_sub(self.lower_bound.get()).expect("the bounds cannot cross");
            schedule.leap(gap + 1);
        }
        Ok(())
    }

    /// Builds the largest further pattern database that is now worth its work, or finds a proof.
    fn improve_heuristic(&self, schedule: &mut ThresholdSchedule) -> Result<BuildResult<'a>, Halt> {
        let mut best = BuildResult::TooLarge;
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
                proof @ BuildResult::Unsolvable(_) => return Ok(proof),
                built @ BuildResult::Built(_) => {
                    let next = self.pattern(schedule.patterns + 1);
                    let factor = next.map_or(f64::INFINITY, |next| next.likely_work() / likely);
                    schedule.record_pattern((self.context.work.spent() - before) / 2, factor);
                    best = built;
                }
            }
        }
        Ok(best)
    }

    fn pattern(&self, level: usize) -> Option<Pattern<'a>> {
        Pattern::new(self.puzzle, self.options, self.metric, level)
    }

    fn build_database(&self, pattern: Pattern<'a>, share: u64) -> Result<BuildResult<'a>, Halt> {
        let Self { puzzle, space, .. } = *self;
        // A canonical key may be that of a position which only the start's image reaches.
        let starts =
            [space.key(puzzle.start()), space.mirrored_key(puzzle.start()).unwrap_or_default()];
        PatternDatabase::build(pattern, &starts.concat(), share, self.context)
    }
}
