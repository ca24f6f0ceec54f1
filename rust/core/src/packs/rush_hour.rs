//! Rush Hour levels. Each has a climb of its own, so that no two are variations of one layout.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::climb::Climb;
use super::lanes::{Cluster, slid};
use super::layout::{Block, Layout};
use super::{Ending, Family, Level, PackMaker};
use crate::model::Metric;
use crate::runtime::{Budget, Pace, Stop};

/// A climb gives up after so many positions.
const MOST_WORK: usize = 600_000_000;
/// So many starts are pruned in search of one that needs every wall.
const TRIES_FOR_WALLS: usize = 300;
/// After so many levels of a length in a row that found no family, a new start will do. After as
/// many again that are not even that, the length has run out.
const PATIENCE: usize = 60;
/// About what the tables of a level with a large cluster take.
const BYTES_OF_A_LEVEL: usize = 24 << 20;

pub fn make(
    maker: &PackMaker,
    lengths: &[usize],
    walls: usize,
    budget: &Budget,
) -> Result<Ending, Stop> {
    let (mut wanted, mut ending) = (lengths.to_vec(), Ending::Done);
    let mut misses = HashMap::<usize, usize>::new();
    // For each length, the most walls that a level has needed. Trying for more again is slow.
    let mut most_walls = HashMap::from([(1, 0)]);
    let pace = Pace { running: budget.memory_left() / BYTES_OF_A_LEVEL, ahead: usize::MAX };
    while !wanted.is_empty() {
        let aims = most_walls.clone();
        let mut random = maker.next_round();
        let seeds = Vec::from_iter(wanted.iter().map(|_| random.u64(..)));
        let (mut again, first_to_give_up) = (Vec::new(), AtomicUsize::new(usize::MAX));
        let job = |index: usize| {
            let walls = aims.get(&wanted[index]).copied().unwrap_or(walls);
            let climb =
                Climb::new(wanted[index], maker.metric, walls, Rng::with_seed(seeds[index]));
            let is_wanted = || index < first_to_give_up.load(Relaxed);
            let level = climbed(climb, is_wanted, budget)?;
            first_to_give_up.fetch_min(if level.is_none() { index } else { usize::MAX }, Relaxed);
            Ok(level)
        };
        budget.in_order(wanted.len(), pace, job, |index, level| {
            let Some(level) = level else {
                ending = Ending::GaveUp(wanted[index]);
                return Ok(ControlFlow::Break(()));
            };
            let most = most_walls.entry(level.length).or_default();
            *most = level.layout.walls().count().max(*most);
            let family = family_of(&level.layout);
            let misses = misses.entry(level.length).or_default();
            if maker.has(&level.layout) || (*misses < PATIENCE && maker.levels_in(&family) > 0) {
                *misses += 1;
                again.push(level.length);
            } else {
                // A length that has run out of families stays so.
                *misses = if *misses < PATIENCE { 0 } else { PATIENCE };
                maker.add(level, family);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        again.retain(|length| misses[length] < 2 * PATIENCE);
        wanted = again;
    }
    Ok(ending)
}

/// No move changes which vehicles a lane has.
fn family_of(layout: &Layout) -> Family {
    let lanes = |mut layout: Layout| {
        let board = layout.board;
        let parked = |it: &mut Block| *it = if board.is_wall(*it) { *it } else { slid(*it, 0) };
        layout.blocks.iter_mut().for_each(parked);
        layout.sorted()
    };
    lanes(layout.clone()).min(lanes(layout.mirrored()))
}

/// The first level that needs all the walls, or else the first that needs the most.
fn climbed(
    mut climb: Climb,
    is_wanted: impl Fn() -> bool,
    budget: &Budget,
) -> Result<Option<Level>, Stop> {
    let _clusters = budget.claim_for(2 * Cluster::BYTES)?;
    let (mut best, mut most_walls, mut work, mut tries) = (None, None, 0, 0);
    while most_walls < Some(climb.walls) && work < MOST_WORK && tries < TRIES_FOR_WALLS {
        budget.check()?;
        if !is_wanted() {
            return Ok(None);
        }
        let (positions, start) = climb.advance();
        budget.count_states(positions);
        work += positions;
        let Some(start) = start else { continue };
        tries += 1;
        let start = pruned(start, climb.metric, budget)?;
        let walls = Some(start.walls().count());
        if walls > most_walls
            && let Some(level) = measured(start, climb.metric, budget)?
        {
            (best, most_walls) = (Some(level), walls);
        }
    }
    Ok(best)
}

/// Without the blocks that its length does not depend on. One look at each is enough, since a block
/// that is needed among many is needed among fewer.
fn pruned(mut layout: Layout, metric: Metric, budget: &Budget) -> Result<Layout, Stop> {
    let table = layout.explored(metric, budget)?;
    let start = layout.number_in(&table);
    let length = table.distance(start).expect("the climb found a solution");
    for block in layout.idle_blocks(&table.shortest_solutions(start, budget)?) {
        layout = layout.without(block, length, metric, budget)?.unwrap_or(layout);
    }
    Ok(layout)
}

fn measured(layout: Layout, metric: Metric, budget: &Budget) -> Result<Option<Level>, Stop> {
    let table = layout.explored(metric, budget)?;
    let (start, positions) = (layout.number_in(&table), table.states());
    let length = table.distance(start).expect("the climb found a solution");
    let count = table.shortest_solutions(start, budget)?.count;
    Ok(count.map(|shortest_solutions| Level { layout, length, positions, shortest_solutions }))
}
