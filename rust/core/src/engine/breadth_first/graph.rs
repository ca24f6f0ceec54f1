//! A puzzle's positions as a graph for frontiers, by their canonical keys.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::frontier::{Graph, Pruner};
use crate::heuristic::{PatternDatabase, Reader};
use crate::model::Metric;
use crate::space::{Expander, Space};

pub struct PositionGraph<'a> {
    pub space: &'a dyn Space,
    pub metric: Metric,
    /// Whether a frontier ends at the goals.
    pub seeks_goals: bool,
    pub bound: Option<Bound<'a>>,
}

/// Prunes the positions that cannot be on a solution of up to `length`.
pub struct Bound<'a> {
    pub database: &'a PatternDatabase<'a>,
    /// It may fall between layers.
    pub length: AtomicUsize,
    /// Until this is set, a frontier has seen every position.
    pub has_pruned: AtomicBool,
}

impl Graph for PositionGraph<'_> {
    fn expander(&self) -> Box<dyn Expander + '_> {
        self.space.marking_expander(self.metric)
    }

    fn expander_bytes(&self) -> usize {
        let bytes = self.space.expander_bytes();
        bytes + self.bound.as_ref().map_or(0, |_| bytes / 2)
    }

    fn work_per_successor(&self) -> usize {
        // Keys of more than two words take slower paths.
        let words = self.space.least_key_words();
        if words > 2 { 2 * words } else { words }
    }

    fn seeks_goals(&self) -> bool {
        self.seeks_goals
    }

    /// A step changes the parity of the sum of all rows and columns. But a reflection may do so
    /// too, and goal positions need not agree in it.
    fn is_bipartite(&self) -> bool {
        self.metric == Metric::Steps && self.space.mirror().is_none() && self.seeks_goals
    }

    fn pruner(&self) -> Option<Box<dyn Pruner + '_>> {
        let bound = self.bound.as_ref()?;
        Some(Box::new(BoundPruner { bound, reader: bound.database.reader(), keeps: Vec::new() }))
    }
}

struct BoundPruner<'a> {
    bound: &'a Bound<'a>,
    reader: Reader<'a>,
    keeps: Vec<bool>,
}

impl Pruner for BoundPruner<'_> {
    fn keeps(&mut self, keys: &[u64], depth: usize) -> &[bool] {
        let Bound { length, has_pruned, .. } = self.bound;
        let left = length.load(Relaxed).saturating_sub(depth);
        self.keeps.clear();
        // A goal would have ended the search, so at least one move is left.
        let is_within = |&estimate: &u8| usize::from(estimate.max(1)) <= left;
        self.keeps.extend(self.reader.look_up(keys).iter().map(is_within));
        if !has_pruned.load(Relaxed) && self.keeps.contains(&false) {
            has_pruned.store(true, Relaxed);
        }
        &self.keeps
    }
}
