//! Breadth-first search from many seeds that keeps every position.

use std::{mem, thread};

use super::OwnedSpace;
use crate::algorithms::{KeyIndex, KeyTable};
use crate::model::Metric;
use crate::runtime::{Budget, Claim, Halt, Stop};
use crate::space::{self, Space};

/// The system takes a tenth of a second to take a gigabyte back.
const WORDS_TO_FREE_ASIDE: usize = 1 << 24;

/// Keys in the order of their distance from the seeds.
pub struct Layers {
    pub table: KeyTable,
    /// The number after the last key of each layer.
    pub ends: Vec<usize>,
}

/// Frees a large table on a thread of its own, so that Ctrl-C need not wait for it.
pub fn discard(table: KeyTable) {
    if table.keys().len() > WORDS_TO_FREE_ASIDE {
        // If there is no thread to be had, this one frees it.
        _ = thread::Builder::new().spawn(move || drop(table));
    }
}

pub struct LayeredSearch<'a> {
    space: &'a dyn Space,
    budget: &'a Budget,
    index: KeyIndex<'a>,
    ends: Vec<usize>,
    claim: Claim<'a>,
    /// Keys are copied out to be expanded, since the index grows meanwhile: so many at a time.
    chunk_keys: usize,
    seeds: usize,
}

impl<'a> LayeredSearch<'a> {
    pub(super) fn new(owned: &'a OwnedSpace, budget: &'a Budget) -> Result<Self, Stop> {
        let space = owned.space();
        let (index, claim) = (KeyIndex::new(space.key_words(), budget), budget.claim());
        claim.add(space::bytes_for(owned.puzzle()) + space.expander_bytes())?;
        Ok(Self {
            space,
            budget,
            index,
            ends: Vec::new(),
            claim,
            chunk_keys: owned.chunk(),
            seeds: 0,
        })
    }

    pub fn seed(&mut self, key: &[u64]) -> Result<(), Stop> {
        self.index.insert(key)?;
        if self.seeds.is_multiple_of(self.chunk_keys) {
            self.budget.check()?;
        }
        self.seeds += 1;
        Ok(())
    }

    pub fn key(&self, number: usize) -> &[u64] {
        self.index.key(number)
    }

    /// Adds layers until none is left or the one at `depth` is whole. After each batch, `found`
    /// hears the numbers of its goal positions, and how many of its positions are new.
    pub fn run(
        &mut self,
        metric: Metric,
        depth: Option<usize>,
        found: impl FnMut(&[usize], usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.add_layers(metric, depth, found).inspect_err(|_| {
            let empty = KeyIndex::new(self.space.key_words(), self.budget);
            discard(mem::replace(&mut self.index, empty).into_table());
        })
    }

    fn add_layers(
        &mut self,
        metric: Metric,
        depth: Option<usize>,
        mut found: impl FnMut(&[usize], usize) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let Self { space, budget, index, ends, claim, chunk_keys, .. } = self;
        let (words, mut expander) = (space.key_words(), space.expander(metric));
        let (mut done, mut chunk, mut numbers, mut goals) = (0, vec![], vec![], vec![]);
        while done < index.len() {
            let end = index.len();
            budget.set_depth(ends.len());
            claim.push(ends, end)?;
            if depth.is_some_and(|depth| ends.len() > depth) {
                break;
            }
            while done < end {
                let next = end.min(done + *chunk_keys);
                chunk.clear();
                chunk.extend_from_slice(&index.keys()[done * words..next * words]);
                done = next;
                expander.expand(&chunk, &mut |batch| {
                    let known = index.len();
                    numbers.clear();
                    index.warm(batch.keys);
                    for key in batch.keys.chunks_exact(words) {
                        numbers.push(index.insert(key)?);
                    }
                    goals.clear();
                    goals.extend(batch.goals.iter().map(|&goal| numbers[goal]));
                    found(&goals, index.len() - known)?;
                    Ok(budget.check()?)
                })?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Layers {
        Layers { table: self.index.into_table(), ends: self.ends }
    }
}
