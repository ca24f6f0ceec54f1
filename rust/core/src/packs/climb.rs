//! Simulated annealing over Rush Hour layouts, towards a cluster with a position far from the goal.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::lanes::{Cluster, lane, length, mask};
use super::layout::{Block, Board, Layout};
use super::pick;
use crate::model::Metric;

pub const BOARD: Board = Board {
    size: (6, 6),
    goal: Block { row: 2, col: 4, size: (1, 2) },
    pieces: &[(1, 2), (2, 1), (1, 3), (3, 1)],
    is_axis_locked: true,
};
const LENGTHS: [u8; 5] = [2, 2, 2, 3, 3];
/// The boxed game has so many, so that a level can be set up in it.
const MOST_CARS: usize = 12;
const MOST_TRUCKS: usize = 4;
/// A roomier board has too many positions, and a fuller one is jammed.
const COVERED: RangeInclusive<u8> = 27..=31;
const TRIES_TO_PLACE: usize = 200;
/// How many blocks a change takes away, and how many it adds.
const CHANGES: [(usize, usize); 8] =
    [(0, 1), (0, 1), (0, 1), (0, 1), (1, 1), (1, 1), (1, 1), (2, 1)];
/// A layout that loses this much of its score is still taken, one time in two.
const HALF_LIFE: f64 = 1.75;
/// What a cluster twice the size takes off the score, since it is twice as slow to change.
const COST_OF_DOUBLING: f64 = 1.4;
/// The climb begins afresh after so many changes without a new best.
const PATIENCE: usize = 1500;

pub struct Climb {
    pub metric: Metric,
    pub walls: usize,
    length: usize,
    random: Rng,
    layout: Layout,
    cluster: Cluster,
    /// The cluster of the change that is being tried.
    trial: Cluster,
    score: f64,
    best: usize,
    patience: usize,
}

impl Climb {
    pub fn new(length: usize, metric: Metric, walls: usize, random: Rng) -> Self {
        let (layout, cluster, trial) = (BOARD.solved(), Cluster::new(metric), Cluster::new(metric));
        Self {
            random,
            metric,
            length,
            walls,
            layout,
            cluster,
            trial,
            score: 0.0,
            best: 0,
            patience: 0,
        }
    }

    /// Tries one change. Gives how many positions that took, and any start of the wanted length.
    pub fn advance(&mut self) -> (usize, Option<Layout>) {
        let is_fresh = self.patience == 0;
        self.patience = self.patience.saturating_sub(1);
        let Some(layout) = (if is_fresh { self.fresh() } else { self.changed() }) else {
            return (0, None);
        };
        let greatest = self.trial.measure(&layout);
        let size = self.trial.len();
        let Some(greatest) = greatest else { return (size, None) };
        let start = (greatest >= self.length).then(|| {
            let starts = self.trial.at_distance(self.length);
            self.trial.position(&layout, starts[pick(&mut self.random, starts.len())])
        });

        if is_fresh || greatest > self.best {
            (self.best, self.patience) = (greatest, PATIENCE);
        }
        let steps_per_move = if self.metric == Metric::Steps { 1.7 } else { 1.0 };
        let moves = greatest.min(self.length) as f64 / steps_per_move;
        let score = moves - COST_OF_DOUBLING * rough_log2(size as u32);
        let tolerance = HALF_LIFE * (32.0 - rough_log2(self.random.u32(1..)));
        if is_fresh || score + tolerance >= self.score {
            (self.layout, self.score) = (layout, score);
            std::mem::swap(&mut self.cluster, &mut self.trial);
        }
        (size, start)
    }

    /// The red car begins at the exit, so that there is a solution.
    fn fresh(&mut self) -> Option<Layout> {
        let mut layout = BOARD.solved();
        while !COVERED.contains(&covered(&layout)) {
            self.add(&mut layout)?;
        }
        Some(layout)
    }

    fn changed(&mut self) -> Option<Layout> {
        let position = pick(&mut self.random, self.cluster.len());
        let mut layout = self.cluster.position(&self.layout, position);
        let (fewer, more) = CHANGES[pick(&mut self.random, CHANGES.len())];
        for _ in 0..fewer.min(layout.blocks.len() - 1) {
            layout.blocks.swap_remove(1 + pick(&mut self.random, layout.blocks.len() - 1));
        }
        let mut added = 0;
        while added < more || layout.walls().count() < self.walls {
            self.add(&mut layout)?;
            added += 1;
        }
        COVERED.contains(&covered(&layout)).then_some(layout)
    }

    /// Adds a wall if one is missing, or else a vehicle.
    fn add(&mut self, layout: &mut Layout) -> Option<()> {
        let lacks_wall = layout.walls().count() < self.walls;
        let taken: u128 = layout.blocks.iter().copied().map(mask).sum();
        let draw = |_| {
            let random = &mut self.random;
            let length = if lacks_wall { 1 } else { LENGTHS[pick(random, LENGTHS.len())] };
            let size = if random.bool() { (1, length) } else { (length, 1) };
            let (row, col) =
                (random.u8(..=BOARD.size.0 - size.0), random.u8(..=BOARD.size.1 - size.1));
            Block { row, col, size }
        };
        let suits = |&block: &Block| mask(block) & taken == 0 && belongs(block, layout);
        let block = (0..TRIES_TO_PLACE).map(draw).find(suits)?;
        layout.blocks.push(block);
        Some(())
    }
}

fn covered(layout: &Layout) -> u8 {
    layout.blocks.iter().copied().map(length).sum()
}

/// Only the red car has its row for a lane, and no lane is so full that its vehicles are walls.
fn belongs(block: Block, layout: &Layout) -> bool {
    let blocks = || layout.blocks.iter().copied().chain([block]);
    let in_lane: u8 = blocks().filter(|&it| lane(it) == lane(block)).map(length).sum();
    let alike = blocks().filter(|&it| length(it) == length(block)).count();
    lane(block) != lane(BOARD.goal)
        && in_lane < BOARD.size.0
        && (length(block) == 1 || alike <= if length(block) == 2 { MOST_CARS } else { MOST_TRUCKS })
}

/// Straight between the powers of two. The system's logarithm may differ between platforms.
fn rough_log2(number: u32) -> f64 {
    f64::from(number.ilog2()) + f64::from(number) / f64::from(1u32 << number.ilog2()) - 1.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{Budget, Limits};

    #[test]
    fn a_cluster_agrees_with_the_distance_table() {
        let (budget, mut measured) = (Budget::new(Limits::default(), None), 0);
        for seed in 0..90 {
            let (metric, walls) = (Metric::ALL[seed % 3], seed / 3 % 3);
            let mut climb = Climb::new(99, metric, walls, Rng::with_seed(seed as u64));
            let Some(layout) = climb.fresh() else { continue };
            let Some(greatest) = climb.trial.measure(&layout) else { continue };
            let table = layout.explored(metric, &budget).unwrap();
            assert_eq!(
                (climb.trial.len(), greatest + 1),
                (table.states(), table.layer_ends().len())
            );
            for distance in 0..=greatest {
                let position = climb.trial.position(&layout, climb.trial.at_distance(distance)[0]);
                assert_eq!(table.distance(position.number_in(&table)), Some(distance));
            }
            measured += 1;
        }
        assert!(measured > 40, "{measured}");
    }
}
