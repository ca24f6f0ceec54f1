//! What a maker of levels asks of a table: its clusters, and the shortest solutions of a position.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{replace, take};

use super::layers::LayeredSearch;
use super::{DistanceTable, OwnedSpace};
use crate::model::{Cell, Metric, Puzzle};
use crate::runtime::{Budget, Halt, Stop, Work};

pub struct ShortestSolutions {
    /// Two differ if they pass through different positions. `None` if there are too many to count.
    pub count: Option<u128>,
    /// Every place that a piece leaves in any of them.
    pub left: BTreeSet<Cell>,
}

impl DistanceTable {
    /// The positions that one reaches, itself included. None may be `seen` yet, and all are then.
    pub(crate) fn cluster(
        &self,
        number: usize,
        seen: &mut [bool],
        budget: &Budget,
    ) -> Result<Vec<u32>, Stop> {
        let (space, table) = (self.owned.space(), &self.layers.table);
        // All metrics reach the same positions, and steps do so by the fewest edges.
        let mut expander = space.expander(Metric::Steps);
        let (mut members, mut done, mut keys) = (vec![number as u32], 0, Vec::new());
        seen[number] = true;
        Work::unbounded(budget, |_| {
            while done < members.len() {
                let chunk = members[done..].iter().take(self.owned.chunk());
                done += chunk.len();
                keys.clear();
                keys.extend(chunk.flat_map(|&it| table.key(it as usize)));
                expander.expand(&keys, &mut |batch| {
                    table.warm(batch.keys);
                    let found = batch.keys.chunks(space.key_words()).flat_map(|it| table.find(it));
                    let new = found.filter(|&it| !replace(&mut seen[it], true));
                    members.extend(new.map(|it| it as u32));
                    Ok(budget.check()?)
                })?;
            }
            Ok(members)
        })
    }

    pub(crate) fn shortest_solutions(
        &self,
        number: usize,
        budget: &Budget,
    ) -> Result<ShortestSolutions, Stop> {
        let (space, Some(distance)) = (self.owned.space(), self.distance(number)) else {
            return Ok(ShortestSolutions { count: Some(0), left: BTreeSet::new() });
        };
        let (table, mut expander) = (&self.layers.table, space.expander(self.metric));
        // For each position of a layer, the number of ways to it.
        let (mut ways, mut left) = (BTreeMap::from([(number, 1u128)]), BTreeSet::new());
        Work::unbounded(budget, |_| {
            for &end in self.layers.ends[..distance].iter().rev() {
                let (parents, ways_before): (Vec<_>, Vec<_>) = take(&mut ways).into_iter().unzip();
                let keys = Vec::from_iter(parents.iter().flat_map(|&it| table.key(it)).copied());
                expander.expand(&keys, &mut |batch| {
                    for (index, key) in batch.keys.chunks(space.key_words()).enumerate() {
                        if let Some(nearer) = table.find(key).filter(|&it| it < end) {
                            let (edge, sum) =
                                ((batch.edge)(index), ways.entry(nearer).or_default());
                            *sum = sum.saturating_add(ways_before[edge.parent]);
                            left.insert(edge.from);
                        }
                    }
                    Ok(budget.check()?)
                })?;
            }
            Ok(())
        })?;
        let count = ways.into_values().fold(0, u128::saturating_add);
        Ok(ShortestSolutions { count: (count < u128::MAX).then_some(count), left })
    }
}

/// Whether a solution has at most this length. The start must not meet the goal.
pub fn is_within(
    puzzle: Puzzle,
    length: usize,
    metric: Metric,
    budget: &Budget,
) -> Result<bool, Stop> {
    let owned = OwnedSpace::of(puzzle);
    let mut search = LayeredSearch::new(&owned, budget)?;
    search.seed(&owned.space().key(owned.puzzle().start()))?;
    let until_a_goal =
        |goals: &[usize], _| if goals.is_empty() { Ok(()) } else { Err(Halt::Spent) };
    match search.run(metric, Some(length), until_a_goal) {
        Ok(()) => Ok(false),
        Err(Halt::Spent) => Ok(true),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}
