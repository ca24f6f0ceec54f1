//! Bidirectional search: from the start and from every goal position, until the two frontiers meet.

use std::ops::ControlFlow;

use super::graph::PositionGraph;
use super::{Search, SearchState};
use crate::algorithms::{KeyIndex, Width};
use crate::frontier::{Frontier, SavedFrontier};
use crate::model::Finding;
use crate::runtime::{Halt, Loading, Stop, Work};
use crate::space::goal_positions;

/// With more goal positions than this, the backward frontier is too large to gain much.
const MAX_GOALS: usize = 2048;
const LISTING_SHARE: u64 = 30_000;

impl<W: Width> Search<'_, W> {
    /// The canonical keys of all goal positions, if they are few and quickly listed.
    pub fn list_goals(&self) -> Result<Option<Vec<u64>>, Stop> {
        let Self { puzzle, space, .. } = *self;
        if puzzle.has_full_goal() {
            return Ok(Some(space.canonical_key(puzzle.goal())));
        }
        let (mut keys, mut work) = (Vec::new(), Work::new(self.context.budget, LISTING_SHARE));
        let listing = goal_positions(puzzle, true, &mut work, |pieces| {
            keys.push(space.canonical_key(pieces));
            if keys.len() > MAX_GOALS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        keys.sort_unstable();
        keys.dedup();
        match listing {
            Ok(listing) => Ok(listing.is_continue().then(|| keys.concat())),
            Err(Halt::Spent) => Ok(None),
            Err(Halt::Stopped(stop)) => Err(stop),
        }
    }

    fn both_ways(&self) -> PositionGraph<'_> {
        PositionGraph { space: self.space, metric: self.metric, seeks_goals: false, bound: None }
    }

    pub fn search_bidirectional(&self, goals: &[u64]) -> Result<Finding, Halt> {
        let graph = self.both_ways();
        let frontier = |seeds| Frontier::new(self.context, &graph, self.width, seeds)?.archived();
        self.converge(frontier(&self.space.canonical_key(self.puzzle.start()))?, frontier(goals)?)
    }

    pub fn resume(&self, saved: &[SavedFrontier; 2], loading: Loading) -> Result<Finding, Halt> {
        let graph = self.both_ways();
        let empty = || Frontier::new(self.context, &graph, self.width, &[]);
        let restore = |side: usize| empty()?.restored(&saved[side], &loading);
        let (forward, backward) = (restore(0)?, restore(1)?);
        // It would keep its files on disk.
        drop(loading);
        self.converge(forward, backward)
    }

    /// Advances the smaller frontier each time. As long as the newest layers share no position, no
    /// solution is as short as their depths together.
    fn converge<'w>(
        &self,
        mut forward: Frontier<'w, W>,
        mut backward: Frontier<'w, W>,
    ) -> Result<Finding, Halt> {
        loop {
            let length = forward.depth + backward.depth + 1;
            self.raise_lower_bound(length);
            if backward.len() == 0 {
                return Ok(self.exhausted(true, backward.seen));
            }
            if forward.len() == 0 {
                return Ok(self.exhausted(false, forward.seen));
            }
            self.save_if_due(|folder, saving| {
                let saved = [forward.save(folder, saving)?, backward.save(folder, saving)?];
                Ok(SearchState::Bidirectional(saved))
            })?;
            let (smaller, larger) = match forward.len() <= backward.len() {
                true => (&mut forward, &backward),
                false => (&mut backward, &forward),
            };
            smaller.advance()?;
            let shared = smaller.meet(larger)?;
            if !shared.is_empty() {
                self.raise_lower_bound(length);
                let onward = self.paths_to_goals(&shared, &backward)?;
                let goals = onward.last().expect("the first set is always there").keys();
                return self.solution(goals, length, |depth| {
                    let near = depth.checked_sub(forward.depth).map(|beyond| &onward[beyond]);
                    let mut archived = near.is_none().then(|| forward.filter(depth));
                    move |key: &[u64]| match &mut archived {
                        Some(admits) => admits(key),
                        None => Ok(near.is_some_and(|keys| keys.find(key).is_some())),
                    }
                });
            }
        }
    }

    /// For each further move from where the frontiers met, a set that holds the positions on
    /// shortest paths and few others. The last holds only goals.
    fn paths_to_goals(
        &self,
        shared: &[u64],
        backward: &Frontier<W>,
    ) -> Result<Vec<KeyIndex<'_>>, Halt> {
        let (words, budget) = (self.width.words(), self.context.budget);
        let mut sets = vec![KeyIndex::new(words, budget)];
        shared.chunks_exact(words).try_for_each(|key| sets[0].insert(key).map(drop))?;
        let _claim = budget
            .claim_for(self.space.expander_bytes() + backward.depth * size_of::<KeyIndex>())?;
        sets.reserve_exact(backward.depth);
        let mut expander = self.space.expander(self.metric);
        for depth in (0..backward.depth).rev() {
            let (mut admits, mut nearer) = (backward.filter(depth), KeyIndex::new(words, budget));
            expander.expand(sets[sets.len() - 1].keys(), &mut |batch| {
                for (at, key) in batch.canonical_keys.chunks_exact(words).enumerate() {
                    if admits(key)? && (depth > 0 || batch.goals.contains(&at)) {
                        nearer.insert(key)?;
                    }
                }
                Ok(budget.check()?)
            })?;
            sets.push(nearer);
        }
        Ok(sets)
    }
}
