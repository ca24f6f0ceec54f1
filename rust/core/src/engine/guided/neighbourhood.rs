//! Shortens a solution by breadth-first search in its neighbourhood.

use crate::algorithms::KeyIndex;
use crate::model::{Grid, Metric, Puzzle, Step};
use crate::runtime::{Budget, Halt};
use crate::space::{Expander, Space};

/// How many positions are expanded at a time.
const BATCH: usize = 64;
const MAX_PASSES: usize = 6;

/// The effort grows with `work`, which is what the solution took to find.
pub fn shorten_nearby(
    puzzle: &Puzzle,
    space: &dyn Space,
    mut steps: Vec<Step>,
    work: u64,
    budget: &Budget,
) -> Result<Vec<Step>, Halt> {
    let words = space.key_words();
    let room = (work / 150).clamp(8_000, 100_000) as usize / words.div_ceil(4);
    if steps.len() > room || steps.len() * puzzle.start().len() > 10_000_000 {
        return Ok(steps);
    }
    let mut expander = space.expander(Metric::Steps);
    for _ in 0..MAX_PASSES {
        let mut near = KeyIndex::new(words, budget);
        let mut grid = Grid::new(puzzle, puzzle.start());
        near.insert(&space.key(grid.pieces()))?;
        for &step in &steps {
            grid.play(step);
            near.insert(&space.key(grid.pieces()))?;
            budget.check()?;
        }
        widen(&mut near, room, &mut *expander, budget)?;
        let before = steps.len();
        steps = shortest_within(&near, &mut *expander, budget)?;
        if steps.len() >= before - before / 20 {
            break;
        }
    }
    Ok(steps)
}

/// Adds neighbours, nearest first, until there are `room` positions.
fn widen(
    near: &mut KeyIndex,
    room: usize,
    expander: &mut dyn Expander,
    budget: &Budget,
) -> Result<(), Halt> {
    let (words, mut done) = (near.key(0).len(), 0);
    while done < near.len() && near.len() < room {
        let end = near.len().min(done + BATCH);
        let keys = near.keys()[done * words..end * words].to_vec();
        expander.expand(&keys, &mut |batch| {
            for key in batch.keys.chunks_exact(words).take(room.saturating_sub(near.len())) {
                near.insert(key)?;
            }
            Ok(budget.check()?)
        })?;
        done = end;
    }
    Ok(())
}

/// The fewest steps from the first position to a goal, among positions that hold such a way.
fn shortest_within(
    near: &KeyIndex,
    expander: &mut dyn Expander,
    budget: &Budget,
) -> Result<Vec<Step>, Halt> {
    let (words, claim) = (near.key(0).len(), budget.claim());
    claim.add(near.len() * 40)?;
    let mut origins: Vec<Option<(usize, Step)>> = vec![None; near.len()];
    let (mut queue, mut done, mut last) = (vec![0], 0, None);
    let mut layer_end = 0;
    while last.is_none() {
        // Successors do not come in the order of their parents, so a batch stays within one layer.
        layer_end = if done == layer_end { queue.len() } else { layer_end };
        let end = layer_end.min(done + BATCH);
        assert!(done < end, "the old solution lies among the positions");
        let keys: Vec<u64> =
            queue[done..end].iter().flat_map(|&at| near.key(at)).copied().collect();
        expander.expand(&keys, &mut |batch| {
            let origin = |index, queue: &[usize]| {
                let edge = (batch.edge)(index);
                Some((queue[done + edge.parent], edge.step()))
            };
            last = last.or(batch.goals.first().and_then(|&index| origin(index, &queue)));
            for (index, key) in batch.keys.chunks_exact(words).enumerate() {
                if let Some(at) = near.find(key).filter(|&at| at > 0 && origins[at].is_none()) {
                    origins[at] = origin(index, &queue);
                    queue.push(at);
                }
            }
            Ok(budget.check()?)
        })?;
        done = end;
    }
    let way_back = std::iter::successors(last, |&(parent, _)| origins[parent]);
    let mut steps: Vec<Step> = way_back.map(|(_, step)| step).collect();
    steps.reverse();
    Ok(steps)
}
