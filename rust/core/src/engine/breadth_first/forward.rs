//! Search from the start alone, in passes.
//!
//! The first pass is plain breadth-first search, and decides small puzzles. As the work grows, a
//! part of it goes to ever larger patterns. Once there is one, a pass leaves out every position that
//! cannot be on a solution of up to some length, and the next pass allows a greater length.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::positions::{Bound, Positions};
use super::thresholds::Course;
use super::{Search, Stage, Strategy};
use crate::algorithms::Width;
use crate::frontier::{SavedWave, Wave};
use crate::heuristic::pattern::Pattern;
use crate::heuristic::pattern_database::{Attempt, Estimates};
use crate::model::Finding;
use crate::runtime::{Halt, Loading};

enum End<'a> {
    Decided(Finding),
    /// There is no solution within this limit.
    Beyond(usize),
    /// A plain pass was broken off, since there is now a pattern.
    Estimated(Box<Estimates<'a>>),
    /// A plain pass was broken off, since these are all the goal positions.
    Listed(Vec<u64>),
}

impl<'a, W: Width> Search<'a, W> {
    pub fn search_one_ended(&self) -> Result<Finding, Halt> {
        self.run(Course::new(self.puzzle, self.strategy), None, None)
    }

    pub fn resume_one_ended(
        &self,
        course: Course,
        wave: &SavedWave,
        loading: Loading,
    ) -> Result<Finding, Halt> {
        let pattern = course.patterns.checked_sub(1).and_then(|level| self.pattern(level));
        match pattern.map(|pattern| self.attempt(pattern, u64::MAX)).transpose()? {
            None => self.run(course, None, Some((wave, loading))),
            Some(Attempt::Built(table)) => self.run(course, Some(table), Some((wave, loading))),
            Some(_) => unreachable!("the pattern was built before"),
        }
    }

    fn run(
        &self,
        mut course: Course,
        mut estimates: Option<Box<Estimates<'a>>>,
        mut saved: Option<(&SavedWave, Loading)>,
    ) -> Result<Finding, Halt> {
        let Self { puzzle, space, metric, crew, width, .. } = *self;
        let start = space.folded_key(puzzle.start());
        loop {
            let bound = estimates.as_deref().zip(course.limit).map(|(estimates, length)| Bound {
                estimates,
                length,
                has_pruned: course.has_pruned.into(),
            });
            let graph = Positions { space, metric, seeks_goals: true, bound };
            let wave = match saved.take() {
                Some((wave, loading)) => wave.restore(crew, &graph, width, &loading)?,
                None => Wave::new(crew, &graph, width, &start)?.archived()?,
            };
            let end = self.pass(wave, &graph, &mut course)?;
            let better = match end {
                End::Decided(finding) => return Ok(finding),
                End::Listed(goals) => return self.search_two_ended(&goals),
                End::Estimated(better) => Some(better),
                End::Beyond(limit) => {
                    self.raise_lower_bound(limit + 1);
                    course.adapt_stride(limit);
                    match self.improve(&mut course)? {
                        Break(proof) => return Ok(proof),
                        Continue(better) => better,
                    }
                }
            };
            if let Some(better) = better {
                better.each(&start, |_, least| self.raise_lower_bound(least));
                estimates = Some(better);
            }
            course.begin_pass(self.lower_bound.get());
        }
    }

    fn pass(
        &self,
        mut wave: Wave<W>,
        graph: &Positions,
        course: &mut Course,
    ) -> Result<End<'a>, Halt> {
        let work = self.crew.work;
        while wave.len() > 0 {
            self.raise_lower_bound(wave.depth + 1);
            if course.limit.is_none() && course.is_trial_due() {
                if self.strategy != Some(Strategy::Bounded)
                    && let Some(goals) = self.list_goals()?
                {
                    return Ok(End::Listed(goals));
                }
                match self.improve(course)? {
                    Break(proof) => return Ok(End::Decided(proof)),
                    Continue(Some(better)) => return Ok(End::Estimated(better)),
                    Continue(None) => {}
                }
            }
            self.save_if_due(|folder, saving| {
                Ok(Stage::OneEnded(*course, SavedWave::of(&mut wave, folder, saving)?))
            })?;
            let before = work.spent();
            let goals = wave.advance()?;
            course.work += work.spent() - before;
            course.has_pruned |= graph.bound.as_ref().is_some_and(|it| it.has_pruned.load(Relaxed));
            if !goals.is_empty() {
                let solution = self.solution(&goals, wave.depth + 1, |depth| wave.filter(depth))?;
                return Ok(End::Decided(solution));
            }
        }
        Ok(match course.limit {
            Some(limit) if course.has_pruned => End::Beyond(limit),
            _ => End::Decided(self.exhausted(false, wave.seen)),
        })
    }

    /// Builds the largest further pattern that is worth its work by now, or breaks with a proof.
    fn improve(
        &self,
        course: &mut Course,
    ) -> Result<ControlFlow<Finding, Option<Box<Estimates<'a>>>>, Halt> {
        let mut best = None;
        while course.is_trial_due() {
            let Some(pattern) = self.pattern(course.patterns) else {
                course.put_off_trial(u64::MAX);
                break;
            };
            let likely = pattern.likely_work();
            if self.strategy.is_none() && course.patterns == 0 && (course.work as f64) < likely {
                course.put_off_trial(likely.ceil() as u64);
                break;
            }
            let before = self.crew.work.spent();
            match self.attempt(pattern, course.trial_share())? {
                Attempt::TooLarge => course.note_failed_trial(),
                Attempt::Unsolvable(reason) => return Ok(Break(reason.into())),
                Attempt::Built(estimates) => {
                    let next = self.pattern(course.patterns + 1);
                    let factor = next.map_or(f64::INFINITY, |next| next.likely_work() / likely);
                    course.note_pattern((self.crew.work.spent() - before) / 2, factor);
                    best = Some(estimates);
                }
            }
        }
        Ok(Continue(best))
    }

    fn pattern(&self, level: usize) -> Option<Pattern<'a>> {
        Pattern::new(self.puzzle, self.features, self.metric, level)
    }

    fn attempt(&self, pattern: Pattern<'a>, share: u64) -> Result<Attempt<'a>, Halt> {
        let Self { puzzle, space, .. } = *self;
        // A folded key may be that of a position which only the start's image reaches.
        let image = space.mirrored_key(puzzle.start()).unwrap_or_default();
        Estimates::build(pattern, &[space.key(puzzle.start()), image].concat(), share, self.crew)
    }
}
