//! Klotski levels. There are only about 200 sets of pieces, so their clusters are listed, not drawn.
//!
//! Each cluster in turn takes the longest level that it can give. One that can give a long level can
//! mostly give any shorter one, so no other choice would bring more clusters into the pack.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fastrand::Rng;

use super::layout::{Block, Board, Layout, stop_of};
use super::{Family, Level, PackMaker, pick};
use crate::explore::{DesignOptions, DistanceTable};
use crate::model::Metric;
use crate::runtime::{Budget, Claim, Pace, Stop};

const BOARD: Board = Board {
    size: (5, 4),
    goal: Block { row: 3, col: 1, size: (2, 2) },
    pieces: &[(1, 1), (1, 2), (2, 1)],
    is_axis_locked: false,
};
/// What the large piece and two holes leave.
const MOST_CELLS: usize = 14;
/// For each metric, and each number of cells that the small pieces cover, the greatest length.
const GREATEST: [[u8; MOST_CELLS + 1]; 3] = [
    [4, 5, 8, 10, 12, 14, 17, 20, 24, 27, 33, 44, 56, 130, 179],
    [2, 3, 5, 6, 7, 8, 10, 12, 15, 17, 21, 31, 43, 99, 150],
    [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 26, 35, 92, 138],
];
/// Shorter levels have no use for a full board, and are sought among the smallest sets first.
const SHORTEST_ON_A_FULL_BOARD: usize = 6;
/// So many of a cluster's starts of one length are tried for one that needs every piece.
const TRIES: usize = 100;
/// About what the largest set's table takes while it is built.
const BYTES_OF_A_SURVEY: usize = 48 << 20;

/// How many there are of each of the board's pieces.
type Set = [usize; 3];
/// For each length, how many levels are still wanted.
type Wanted = BTreeMap<usize, usize>;

fn cells(&[squares, wide, tall]: &Set) -> usize {
    squares + 2 * (wide + tall)
}

fn all_sets() -> Vec<Set> {
    let counts = || 0..=MOST_CELLS;
    let sets = counts().flat_map(|a| counts().flat_map(move |b| counts().map(move |c| [a, b, c])));
    sets.filter(|set| cells(set) <= MOST_CELLS).collect()
}

pub fn make(maker: &PackMaker, lengths: &[usize], budget: &Budget) -> Result<(), Stop> {
    let (mut sets, mut random) = (all_sets(), maker.next_round());
    sets.sort_by_cached_key(|set| (Reverse(cells(set)), random.u32(..)));
    let (short, long) =
        lengths.split_at(lengths.partition_point(|&it| it < SHORTEST_ON_A_FULL_BOARD));
    let pieces = |set: &Set| set.iter().sum::<usize>();
    for same in short.chunk_by(usize::eq) {
        // A piece must move or be in the way, and a short solution has no use for many.
        let mut small =
            Vec::from_iter(sets.iter().copied().filter(|it| pieces(it) < 2 * same[0] - 1));
        small.sort_by_key(pieces);
        fill(maker, same, small, budget)?;
    }
    fill(maker, long, sets, budget)
}

/// Goes through the sets, and then again through those with more to give, while levels are wanted.
fn fill(
    maker: &PackMaker,
    lengths: &[usize],
    mut sets: Vec<Set>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut wanted = Wanted::new();
    lengths.iter().for_each(|&length| *wanted.entry(length).or_default() += 1);
    let running = budget.memory_left() / BYTES_OF_A_SURVEY;
    let pace = Pace { running, ahead: running.min(2 * budget.threads()) };
    // How many levels a family may have.
    let mut quota = 1;
    while let Some(&shortest) = wanted.keys().next().filter(|_| !sets.is_empty()) {
        sets.retain(|set| usize::from(GREATEST[maker.metric as usize][cells(set)]) >= shortest);
        let mut picker = Picker { maker, wanted, quota, random: maker.next_round(), budget };
        // The set of each cluster that only the quota held back, and its greatest distance.
        let mut held_back = Vec::new();
        let job = |index: usize| Survey::of(sets[index], shortest, maker.metric, budget);
        budget.in_order(sets.len(), pace, job, |index, Survey { table, clusters, .. }| {
            for cluster in clusters {
                let greatest = cluster.starts.len() - 1;
                if picker.take_from(cluster, &table)? {
                    held_back.push((sets[index], greatest));
                }
            }
            Ok(if picker.wanted.is_empty() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        wanted = picker.wanted;
        held_back.retain(|&(_, greatest)| wanted.range(..=greatest).next().is_some());
        quota += wanted.values().sum::<usize>().div_ceil(held_back.len().max(1));
        sets = held_back.into_iter().map(|(set, _)| set).collect();
        sets.dedup();
    }
    Ok(())
}

/// Positions that slide into each other, together with their mirror images.
struct Cluster {
    family: Family,
    /// How many positions one of them reaches.
    positions: usize,
    /// For each distance, the numbers of the positions.
    starts: Vec<Vec<u32>>,
}

/// Every solvable position of a set, and the clusters that reach far enough from the goal.
struct Survey<'b> {
    table: DistanceTable,
    clusters: Vec<Cluster>,
    _memory: Claim<'b>,
}

impl<'b> Survey<'b> {
    fn of(set: Set, shortest: usize, metric: Metric, budget: &'b Budget) -> Result<Self, Stop> {
        let spare = (1..).zip(set).flat_map(|(kind, count)| vec![kind; count]).collect();
        let options = DesignOptions { spare, rooms: Vec::new(), keep_lanes: false, depth: None };
        let table = DistanceTable::design(&BOARD.solved().puzzle(), &options, metric, budget);
        let table = table.map_err(stop_of)?;
        let _memory = budget.claim_for(4 * table.stored_size())?;
        let (mut seen, mut clusters) = (vec![false; table.states()], Vec::new());
        let far_enough = table.layer_ends().get(shortest - 1).map_or(usize::MAX, |&end| end);
        // From the far end, so a cluster is known by the same position whatever the shortest is.
        for number in (far_enough..table.states()).rev() {
            if !seen[number] {
                clusters.push(Cluster::of(number, &table, &mut seen, budget)?);
            }
        }
        Ok(Self { table, clusters, _memory })
    }
}

impl Cluster {
    fn of(
        furthest: usize,
        table: &DistanceTable,
        seen: &mut [bool],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let family = Layout::in_table(&BOARD, table, furthest);
        let mut members = table.cluster(furthest, seen, budget)?;
        let (positions, image) = (members.len(), family.mirrored().number_in(table));
        if !seen[image] {
            members.extend(table.cluster(image, seen, budget)?);
        }
        let distance =
            |number| table.distance(number).expect("the table has only solvable positions");
        let mut starts = vec![Vec::new(); distance(furthest) + 1];
        members.into_iter().for_each(|it| starts[distance(it as usize)].push(it));
        Ok(Self { family, positions, starts })
    }
}

struct Picker<'a> {
    maker: &'a PackMaker,
    wanted: Wanted,
    quota: usize,
    random: Rng,
    budget: &'a Budget,
}

impl Picker<'_> {
    /// Makes levels of a cluster, and says if the quota is what ended that.
    fn take_from(&mut self, mut cluster: Cluster, table: &DistanceTable) -> Result<bool, Stop> {
        loop {
            let levels = self.maker.levels_in(&cluster.family);
            if levels >= self.quota {
                return Ok(true);
            }
            let lengths = self.wanted.range(..cluster.starts.len()).map(|(&length, _)| length);
            let lengths = Vec::from_iter(lengths.filter(|&it| !cluster.starts[it].is_empty()));
            let length = match lengths[..] {
                [] => return Ok(false),
                [.., longest] if levels == 0 => longest,
                // A family's levels should not follow each other.
                _ => lengths[pick(&mut self.random, lengths.len())],
            };
            let Some(level) = self.level_of(length, &mut cluster, table)? else {
                cluster.starts[length].clear();
                continue;
            };
            self.maker.add(level, cluster.family.clone());
            self.wanted.entry(length).and_modify(|count| *count -= 1);
            self.wanted.retain(|_, &mut count| count > 0);
        }
    }

    fn level_of(
        &mut self,
        length: usize,
        cluster: &mut Cluster,
        table: &DistanceTable,
    ) -> Result<Option<Level>, Stop> {
        let (Cluster { positions, starts, .. }, mut tries) = (cluster, 0);
        'starts: while !starts[length].is_empty() && tries < TRIES {
            self.budget.check()?;
            let index = pick(&mut self.random, starts[length].len());
            let number = starts[length].swap_remove(index) as usize;
            let layout = Layout::in_table(&BOARD, table, number);
            if self.maker.has(&layout) {
                continue;
            }
            tries += 1;
            let solutions = table.shortest_solutions(number, self.budget)?;
            for block in layout.idle_blocks(&solutions) {
                if layout.without(block, length, self.maker.metric, self.budget)?.is_some() {
                    continue 'starts;
                }
            }
            if let Some(shortest_solutions) = solutions.count {
                return Ok(Some(Level {
                    layout,
                    length,
                    positions: *positions,
                    shortest_solutions,
                }));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Limits;

    fn assert_greatest_lengths(most_cells: usize) {
        let budget = Budget::new(Limits::default(), None);
        for metric in Metric::ALL {
            let mut greatest = vec![0; most_cells + 1];
            for set in all_sets().into_iter().filter(|set| cells(set) <= most_cells) {
                let table = Survey::of(set, usize::MAX, metric, &budget).unwrap().table;
                let length = table.layer_ends().len().saturating_sub(1) as u8;
                greatest[cells(&set)] = length.max(greatest[cells(&set)]);
            }
            assert_eq!(greatest, GREATEST[metric as usize][..=most_cells], "{metric:?}");
        }
    }

    #[test]
    fn the_greatest_lengths_of_small_sets_are_right() {
        assert_greatest_lengths(4);
    }

    #[test]
    #[ignore = "it lists 29 million positions in each metric; .ci/release runs it"]
    fn all_the_greatest_lengths_are_right() {
        assert_greatest_lengths(MOST_CELLS);
    }
}
