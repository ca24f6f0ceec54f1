//! Shortens a solution by breadth-first search in its neighbourhood.

use super::Task;
use crate::algorithms::KeyIndex;
use crate::model::{Cell, Direction, Grid, Metric, Puzzle, Step, steps_of_moves};
use crate::runtime::{Budget, Halt, UNBOUNDED, Work};
use crate::space::{self, Expander, Space, SpaceOptions, Successors};

/// How many positions are expanded at a time.
const BATCH: usize = 64;
const MAX_PASSES: usize = 6;
/// On a larger board, the positions around a solution hardly reach beyond its next move.
const MOST_CELLS: usize = 150;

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
    let (mut expander, unshared) = (space.expander(Metric::Steps), Work::new(budget, UNBOUNDED));
    for _ in 0..MAX_PASSES {
        let before = steps.len();
        steps =
            shortest_near(puzzle, space, &mut *expander, Metric::Steps, &steps, room, &unshared)?;
        if steps.len() >= before - before / 20 {
            break;
        }
    }
    Ok(steps)
}

/// The shortest solution in the task's metric among so many positions around this one. `None` if
/// positions are so large that few would fit.
pub fn search(
    task: Task,
    steps: &[Step],
    room: usize,
    work: &Work,
) -> Result<Option<Vec<Step>>, Halt> {
    let Task { puzzle, metric, budget, switches, .. } = task;
    if puzzle.floor_area() > MOST_CELLS || steps.is_empty() {
        return Ok(None);
    }
    let claim = budget.claim_for(space::bytes_for(puzzle) + puzzle.table_bytes(16, 32))?;
    let space = space::for_puzzle(
        puzzle,
        SpaceOptions { portable: switches.portable, ..SpaceOptions::default() },
    );
    claim.add(space.expander_bytes())?;
    shortest_near(puzzle, &*space, &mut *space.expander(metric), metric, steps, room, work)
        .map(Some)
}

fn shortest_near(
    puzzle: &Puzzle,
    space: &dyn Space,
    expander: &mut dyn Expander,
    metric: Metric,
    steps: &[Step],
    room: usize,
    work: &Work,
) -> Result<Vec<Step>, Halt> {
    let budget = work.budget;
    let mut near = KeyIndex::new(space.key_words(), budget);
    let mut grid = Grid::new(puzzle, puzzle.start());
    near.insert(&space.key(grid.pieces()))?;
    for steps in metric.moves_of(puzzle.frame(), steps) {
        steps.iter().for_each(|&step| _ = grid.play(step));
        near.insert(&space.key(grid.pieces()))?;
        budget.check()?;
    }
    widen(&mut near, room, expander, work)?;
    let moves = shortest_within(&near, expander, work)?.into_iter().rev();
    Ok(match metric {
        Metric::Steps => {
            moves.map(|(from, to)| Step::new(from, Direction::between(from, to))).collect()
        }
        _ => steps_of_moves(puzzle, metric, moves),
    })
}

/// Adds neighbours, nearest first, until there are `room` positions.
fn widen(
    near: &mut KeyIndex,
    room: usize,
    expander: &mut dyn Expander,
    work: &Work,
) -> Result<(), Halt> {
    let (words, mut done) = (near.key(0).len(), 0);
    while done < near.len() && near.len() < room {
        let end = near.len().min(done + BATCH);
        let keys = near.keys()[done * words..end * words].to_vec();
        expander.expand(&keys, &mut |batch| {
            near.warm(batch.keys);
            for key in batch.keys.chunks_exact(words).take(room.saturating_sub(near.len())) {
                near.insert(key)?;
            }
            count(batch, work)
        })?;
        done = end;
    }
    Ok(())
}

/// The fewest moves from the first position to a goal, among positions that hold such a way. The
/// last move comes first.
fn shortest_within(
    near: &KeyIndex,
    expander: &mut dyn Expander,
    work: &Work,
) -> Result<Vec<(Cell, Cell)>, Halt> {
    let (words, claim) = (near.key(0).len(), work.budget.claim());
    claim.add(near.len() * 40)?;
    let mut origins: Vec<Option<[u32; 3]>> = vec![None; near.len()];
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
                Some([queue[done + edge.parent], edge.from, edge.to].map(|it| it as u32))
            };
            last = last.or(batch.goals.first().and_then(|&index| origin(index, &queue)));
            near.warm(batch.keys);
            for (index, key) in batch.keys.chunks_exact(words).enumerate() {
                if let Some(at) = near.find(key).filter(|&at| at > 0 && origins[at].is_none()) {
                    origins[at] = origin(index, &queue);
                    queue.push(at);
                }
            }
            count(batch, work)
        })?;
        done = end;
    }
    let way_back = std::iter::successors(last, |&[parent, ..]| origins[parent as usize]);
    Ok(way_back.map(|[_, from, to]| (from as Cell, to as Cell)).collect())
}

fn count(batch: &Successors, work: &Work) -> Result<(), Halt> {
    work.charge((4 * batch.keys.len() + batch.extra_work) as u64);
    Ok(work.budget.check()?)
}
