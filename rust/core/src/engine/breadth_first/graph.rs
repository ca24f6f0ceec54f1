//! A puzzle's positions as a graph for frontiers, by their canonical keys.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::frontier::Graph;
use crate::heuristic::PatternDatabase;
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
    pub length: usize,
    /// Until this is set, a frontier has seen every position.
    pub has_pruned: AtomicBool,
}

impl Graph for PositionGraph<'_> {
    fn expander(&self) -> Box<dyn Expander + '_> {
        self.space.expander(self.metric)
    }

    fn expander_bytes(&self) -> usize {
        self.space.expander_bytes()
    }

    fn seeks_goals(&self) -> bool {
        self.seeks_goals
    }

    /// A step changes the parity of the sum of all rows and columns. But a reflection may do so
    /// too, and goal positions need not agree in it.
    fn is_bipartite(&self) -> bool {
        self.metric == Metric::Steps && self.space.mirror().is_none() && self.seeks_goals
    }

    fn prune<'k>(&self, keys: &'k [u64], depth: usize, buffer: &'k mut Vec<u64>) -> &'k [u64] {
        let Some(Bound { database, length, has_pruned }) = &self.bound else { return keys };
        buffer.resize(keys.len().max(buffer.len()), 0);
        let mut kept = 0;
        database.look_up(keys, |key, estimate| {
            match key {
                &[word] => buffer[kept] = word,
                _ => buffer[kept..][..key.len()].copy_from_slice(key),
            }
            // A goal would have ended the search, so at least one move is left.
            kept += key.len() * usize::from(depth + estimate.max(1) <= *length);
        });
        if kept < keys.len() && !has_pruned.load(Relaxed) {
            has_pruned.store(true, Relaxed);
        }
        &buffer[..kept]
    }
}
