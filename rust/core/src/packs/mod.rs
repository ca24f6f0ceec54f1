//! Levels of exact lengths, with pieces of our own choice. See docs/packs.md.
//!
//! The levels depend on the seed and on what is asked for, never on the clock or the threads.

mod climb;
mod klotski;
mod lanes;
mod layout;
mod rush_hour;

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use fastrand::Rng;

use self::layout::Layout;
use crate::model::Metric;
use crate::runtime::{Budget, Stop, lock};

#[derive(Clone, Copy, Debug)]
pub enum Preset {
    Klotski,
    RushHour { walls: usize },
}

/// A start from which no piece or wall can be taken without making the solution shorter.
#[derive(Clone, Debug)]
pub struct Level {
    layout: Layout,
    pub length: usize,
    pub positions: usize,
    pub shortest_solutions: u128,
}

impl Level {
    /// The goal's piece is `A`, and a wall `#`.
    pub fn rows(&self) -> Vec<String> {
        self.layout.rows()
    }
}

/// How `PackMaker::make` ended, short of a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Any length that did not get its levels has no more to be found.
    Done,
    /// No level of this length turned up within the work allowed, and longer ones were not tried.
    GaveUp(usize),
}

/// Levels that may slide into each other, or into each other's mirror image, have one family.
type Family = Layout;

#[derive(Default)]
struct Made {
    /// The levels that are yet to be handed over, and whether each is the first of its family.
    new: Vec<(Level, bool)>,
    starts: HashSet<Layout>,
    families: HashMap<Family, usize>,
    rounds: usize,
}

pub struct PackMaker {
    preset: Preset,
    metric: Metric,
    seed: u64,
    made: Mutex<Made>,
}

impl PackMaker {
    pub fn new(preset: Preset, metric: Metric, seed: u64) -> Self {
        Self { preset, metric, seed, made: Mutex::default() }
    }

    /// Makes a level for each of these lengths, which rise from 1 or more.
    pub fn make(&self, lengths: &[usize], budget: &Budget) -> Result<Ending, Stop> {
        match self.preset {
            Preset::Klotski => klotski::make(self, lengths, budget).map(|()| Ending::Done),
            Preset::RushHour { walls } => rush_hour::make(self, lengths, walls, budget),
        }
    }

    /// The levels made since the last call, and whether each is the first of its family. It may be
    /// called meanwhile, and after a stop.
    pub fn take(&self) -> Vec<(Level, bool)> {
        std::mem::take(&mut lock(&self.made).new)
    }

    fn add(&self, level: Level, family: Family) {
        let mut made = lock(&self.made);
        let members = made.families.entry(family).or_default();
        *members += 1;
        let is_first = *members == 1;
        made.starts.insert(level.layout.canonical());
        made.new.push((level, is_first));
    }

    fn levels_in(&self, family: &Family) -> usize {
        lock(&self.made).families.get(family).copied().unwrap_or(0)
    }

    /// Whether a level has this start, or its mirror image.
    fn has(&self, start: &Layout) -> bool {
        lock(&self.made).starts.contains(&start.canonical())
    }

    /// Random numbers that no earlier round had.
    fn next_round(&self) -> Rng {
        let mut made = lock(&self.made);
        made.rounds += 1;
        let words = [self.seed, made.rounds as u64];
        Rng::with_seed(xxhash_rust::xxh3::xxh3_64(words.map(u64::to_le_bytes).as_flattened()))
    }
}

/// A random index that is the same on any platform, which `Rng::usize` is not.
fn pick(random: &mut Rng, count: usize) -> usize {
    random.u32(..count as u32) as usize
}
