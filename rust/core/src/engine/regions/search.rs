//! Brings the two ends, at first the start and the goal, nearer to each other in rounds.
//!
//! Most rounds are short, and look at one difference between the ends. Now and then one looks at
//! the whole board for twice as long as the last such round, which makes the search complete. The
//! ends move by legal steps alone, so they can be joined if and only if the start and the goal can.

use std::cmp::Reverse;

use fastrand::Rng;

use super::{
    Heuristic, Key, Ranking, Ranking::*, RegionSpace, Round, RoundEnd, RoundOptions, Solid, Spot,
    differences,
};
use crate::model::Exhausted;
use crate::runtime::{Claim, Halt, Work};

const RANKINGS: [Ranking; 4] = [Nearest, NovelPlace, NovelLocalLayout, NovelBulkyLayout];
/// The positions that a short round expands in vain before it gives up, and after its last gain.
const SHORT_ROUND: usize = 1000;
const SHORT_PATIENCE: usize = 20;
/// How many times as much work goes to short rounds as to long ones.
const SHORT_SHARE: usize = 16;
/// How many short rounds in a hundred move only the solids near their focus.
const NARROW_PERCENT: usize = 70;

pub enum SearchEnd {
    /// The keys from the start to the goal.
    Joined(Vec<Vec<u32>>),
    Exhausted(Exhausted),
}

/// For a `proof`, every round looks at the whole board, and never gives up. `claim` counts the path.
pub fn find_path(
    space: &mut RegionSpace,
    proof: bool,
    claim: &Claim,
    work: &mut Work,
) -> Result<SearchEnd, Halt> {
    let puzzle = space.puzzle;
    let fluid = puzzle.goal().iter().filter(|piece| Some(piece.kind) == space.fluid);
    let fluid_goal = (!puzzle.has_full_goal()).then(|| space.tiling.set(fluid.map(|p| p.place)));
    let goal = if fluid_goal.is_some() { vec![0] } else { space.key_of(puzzle.goal()) };
    let mut walks = [vec![space.key_of(puzzle.start())], vec![goal]];
    let (mut heuristic, is_bulky) = (Heuristic::new(space), bulky_kinds(space));
    let mut rng = Rng::with_seed(0);
    let mut long = if proof { usize::MAX } else { SHORT_ROUND };
    // The short rounds that are due before the next long one.
    let mut due = 0;
    loop {
        let ends = walks.each_ref().map(|walk| Key(&walk[walk.len() - 1]));
        let spots = differing_spots(ends);
        let first = rng.usize(0..RANKINGS.len() - 1);
        let is_long = due == 0;
        let options = RoundOptions {
            rankings: if is_long { &RANKINGS } else { &RANKINGS[first..first + 2] },
            focus: rng.choice(&spots).copied().unwrap_or_default(),
            radius: (!is_long && rng.usize(..100) < NARROW_PERCENT).then(|| rng.u32(4..12)),
            length: if is_long { long } else { SHORT_ROUND },
            patience: if is_long { SHORT_ROUND } else { SHORT_PATIENCE },
            is_bulky: &is_bulky,
            fluid_goal: fluid_goal.as_ref(),
        };
        let mut round = Round::new(options, ends, &mut heuristic, work);
        let end = round.run(space, work);
        work.budget.count_states(round.count_on(0) + round.count_on(1));
        let (ids, has_met) = match end? {
            RoundEnd::Exhausted(side) => {
                let (from_goal, seen) = (side == 1, round.count_on(side) as u64);
                let merged = Some("rearrangements of like 1x1 pieces");
                return Ok(SearchEnd::Exhausted(Exhausted { from_goal, seen, merged }));
            }
            RoundEnd::Met(ids) => (ids, true),
            RoundEnd::Nearer(id) => (vec![id], false),
            RoundEnd::Stuck => {
                drop(round);
                spots.into_iter().for_each(|spot| heuristic.penalise(spot));
                due = if is_long { SHORT_SHARE * long / SHORT_ROUND } else { due - 1 };
                long *= if is_long { 2 } else { 1 };
                continue;
            }
        };
        let paths: Vec<_> =
            ids.into_iter().map(|id| round.path_to(id, claim)).collect::<Result<_, _>>()?;
        drop(round);
        paths.into_iter().for_each(|(side, path)| walks[side].extend(path));
        if has_met {
            let [mut path, back] = walks;
            path.extend(back.into_iter().rev().filter(|_| fluid_goal.is_none()));
            path.dedup();
            return Ok(SearchEnd::Joined(path));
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
fn bulky_kinds(space: &RegionSpace) -> Vec<bool> {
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
