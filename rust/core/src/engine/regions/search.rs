//! Draws the two ends together in rounds.
//!
//! Most rounds are short, and look at one difference between the ends. Now and then one looks at
//! the whole board for twice as long as the last such round, which makes the search complete. The
//! ends move by legal steps alone, so they can be joined just if the start and the goal can.

use std::cmp::Reverse;

use fastrand::Rng;

use super::distance::Distance;
use super::key::{Key, Solid, differences};
use super::round::Taste::{Nearest, RareBulkyLayout, RareLocalLayout, RarePlace};
use super::round::{Event, Plan, Round, Taste};
use super::space::Space;
use super::tiles::Spot;
use crate::runtime::{Halt, Work};

const ALL_TASTES: [Taste; 4] = [Nearest, RarePlace, RareLocalLayout, RareBulkyLayout];
/// The positions that a short round expands in vain before it gives up, and after its last gain.
const SHORT_ROUND: usize = 1000;
const SHORT_PATIENCE: usize = 20;
/// How many times as much work goes to short rounds as to long ones.
const SHORT_SHARE: usize = 16;
/// How many short rounds in a hundred move only the solids near their focus.
const NARROW_PERCENT: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Solution,
    /// Every round looks at the whole board, and never gives up.
    Proof,
}

pub enum Ending {
    /// The keys from the start to the goal.
    Joined(Vec<Vec<u32>>),
    /// All that can be reached from the start (side 0) or the goal (side 1) has been seen.
    Exhausted { side: usize, positions: usize },
}

pub fn find_path(space: &mut Space, aim: Aim, work: &mut Work) -> Result<Ending, Halt> {
    let puzzle = space.puzzle;
    let fluid = puzzle.goal().iter().filter(|piece| Some(piece.kind) == space.fluid);
    let fluid_goal = (!puzzle.has_full_goal()).then(|| space.tiling.set(fluid.map(|p| p.place)));
    let goal = if fluid_goal.is_some() { vec![0] } else { space.key_of(puzzle.goal()) };
    let mut trails = [vec![space.key_of(puzzle.start())], vec![goal]];
    let (mut distance, is_bulky) = (Distance::new(space), bulky_kinds(space));
    let (mut rng, claim) = (Rng::with_seed(0), work.budget.claim());
    let mut long = if aim == Aim::Proof { usize::MAX } else { SHORT_ROUND };
    // The short rounds that are due before the next long one.
    let mut due = 0;
    loop {
        let ends = trails.each_ref().map(|trail| Key(&trail[trail.len() - 1]));
        let spots = differing_spots(ends);
        let first = rng.usize(0..ALL_TASTES.len() - 1);
        let is_long = due == 0;
        let plan = Plan {
            tastes: if is_long { &ALL_TASTES } else { &ALL_TASTES[first..first + 2] },
            focus: rng.choice(&spots).copied().unwrap_or_default(),
            radius: (!is_long && rng.usize(..100) < NARROW_PERCENT).then(|| rng.u32(4..12)),
            length: if is_long { long } else { SHORT_ROUND },
            patience: if is_long { SHORT_ROUND } else { SHORT_PATIENCE },
            is_bulky: &is_bulky,
            fluid_goal: fluid_goal.as_ref(),
        };
        let mut round = Round::new(plan, ends, &mut distance, work);
        let event = round.run(space, work);
        work.budget.count_states(round.count_on(0) + round.count_on(1));
        let (ids, has_met) = match event? {
            Event::Exhausted { side } => {
                return Ok(Ending::Exhausted { side, positions: round.count_on(side) });
            }
            Event::Met(ids) => (ids, true),
            Event::Nearer(id) => (vec![id], false),
            Event::Stuck => {
                drop(round);
                spots.into_iter().for_each(|spot| distance.stress(spot));
                (due, long) = if is_long {
                    (SHORT_SHARE * long / SHORT_ROUND, 2 * long)
                } else {
                    (due - 1, long)
                };
                continue;
            }
        };
        let paths: Vec<_> = ids.into_iter().map(|id| round.path_to(id)).collect();
        drop(round);
        for (side, path) in paths {
            claim.add(path.iter().map(|key| 64 + size_of_val(&key[..])).sum())?;
            trails[side].extend(path);
        }
        if has_met {
            let [mut path, back] = trails;
            path.extend(back.into_iter().rev().filter(|_| fluid_goal.is_none()));
            path.dedup();
            return Ok(Ending::Joined(path));
        }
    }
}

/// Where the solids differ and, if that is in few places, where the holes do.
fn differing_spots([a, b]: [Key; 2]) -> Vec<Spot> {
    let mut spots = Vec::new();
    differences(a.solids(), b.solids(), |solid| spots.push(Solid(solid).place()));
    if spots.len() <= 4 {
        differences(a.region_words(), b.region_words(), |word| spots.push(word >> 16));
    }
    spots
}

/// For each kind, whether it is among the thickest third of the solids.
fn bulky_kinds(space: &Space) -> Vec<bool> {
    let puzzle = space.puzzle;
    let census = puzzle.census(puzzle.start());
    let mut kinds: Vec<_> = (0..census.len()).filter(|&kind| Some(kind) != space.fluid).collect();
    kinds.sort_by_key(|&kind| {
        let shape = &puzzle.kind(kind).shape;
        Reverse((shape.height.min(shape.width), shape.area()))
    });
    let solids: usize = kinds.iter().map(|&kind| census[kind]).sum();
    let (mut is_bulky, mut thicker) = (vec![false; census.len()], 0);
    for kind in kinds {
        is_bulky[kind] = 3 * thicker < solids;
        thicker += census[kind];
    }
    is_bulky
}
