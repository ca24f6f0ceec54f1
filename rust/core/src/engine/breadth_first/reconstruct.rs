//! Path reconstruction: finds the best shortest solution from the goals and the finished layers.
//!
//! Going back one layer at a time collects the positions on shortest paths, each with the lowest
//! cost, in the metric that breaks ties, of going on from there. Equal costs are settled by the
//! moves themselves, so the order in which threads found the positions leaves no trace.

use super::Search;
use crate::algorithms::KeyIndex;
use crate::model::{Cell, Finding, Grid, Metric, Reach, Step};
use crate::runtime::{Halt, Stop, UNBOUNDED, Work};

/// A move from a position on a shortest path to one a layer further. Positions are numbered within
/// their layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    position: u32,
    cost: u32,
    from: u32,
    to: u32,
    next: u32,
}

/// The cheapest links of every position, layer by layer from the goals, sorted within each layer.
#[derive(Default)]
struct Links {
    all: Vec<Link>,
    layer_starts: Vec<usize>,
}

/// The links of one position among those of its layer.
fn links_of(layer: &[Link], position: u32) -> &[Link] {
    let rest = &layer[layer.partition_point(|link| link.position < position)..];
    &rest[..rest.iter().take_while(|link| link.position == position).count()]
}

impl<W> Search<'_, W> {
    /// `goals` are the canonical keys of all goals at distance `length`, the least. `filter(depth)`
    /// admits at least those of the positions at that depth that are on shortest paths.
    pub fn solution<F: FnMut(&[u64]) -> Result<bool, Stop>>(
        &self,
        goals: &[u64],
        length: usize,
        filter: impl Fn(usize) -> F,
    ) -> Result<Finding, Halt> {
        let Self { puzzle, space, metric, .. } = *self;
        let (words, budget) = (space.key_words(), self.context.budget);
        let (mut later, mut earlier) = (KeyIndex::new(words, budget), KeyIndex::new(words, budget));
        goals
            .chunks_exact(words)
            .try_for_each(|key| later.insert(&space.oriented(key)).map(drop))?;
        let (mut links, mut claim) = (Links::default(), budget.claim());
        let (mut layer, mut costs) = (Vec::new(), Vec::new());
        // Each layer adds a link and a move to the path from the start, and to that from its image.
        claim.add(space.expander_bytes() + length * 3 * size_of::<Link>())?;
        let mut expander = space.expander(metric);
        for depth in (0..length).rev() {
            let mut admits = filter(depth);
            let onward = &links.all[links.layer_starts.last().copied().unwrap_or(0)..];
            expander.expand(later.keys(), &mut |batch| {
                for (index, canonical) in batch.canonical_keys.chunks_exact(words).enumerate() {
                    if !admits(canonical)? {
                        continue;
                    }
                    // The solution makes this move the other way round.
                    let edge = (batch.edge)(index);
                    let (from, to, next) = (edge.to as u32, edge.from as u32, edge.parent as u32);
                    let onward = links_of(onward, next);
                    let cost = onward.first().map_or(0, |link| link.cost)
                        + match metric {
                            Metric::Steps => u32::from(onward.iter().all(|link| link.from != to)),
                            Metric::Straight | Metric::Moves => edge.steps,
                        };
                    let position = earlier.insert(&batch.keys[index * words..][..words])?;
                    if position == costs.len() {
                        claim.push(&mut costs, cost)?;
                    }
                    if cost <= costs[position] {
                        costs[position] = cost;
                        let position = position as u32;
                        claim.push(&mut layer, Link { position, cost, from, to, next })?;
                    }
                }
                Ok(budget.check()?)
            })?;
            layer.retain(|link| link.cost == costs[link.position as usize]);
            layer.sort_unstable();
            if metric != Metric::Steps {
                layer.dedup_by_key(|link| link.position);
            }
            claim.push(&mut links.layer_starts, links.all.len())?;
            claim.reserve(&mut links.all, layer.len())?;
            links.all.append(&mut layer);
            costs.clear();
            std::mem::swap(&mut later, &mut earlier);
            earlier.clear();
        }

        // With canonical keys, the best path may begin at the image of the start.
        let starts = [Some(space.key(puzzle.start())), space.mirrored_key(puzzle.start())];
        let paths = starts.iter().zip([false, true]).filter_map(|(key, mirrored)| {
            let (cost, moves) = links.follow(later.find(key.as_ref()?)? as u32);
            Some((cost, mirrored, moves))
        });
        let (_, mirrored, moves) = paths.min().expect("the layers lead back to the start");
        Ok(Finding::Solution { steps: self.steps_of(&moves, mirrored)?, optimal: Some(metric) })
    }

    /// Turns moves, each a piece's place before and after, into steps. If they are `mirrored`, they
    /// begin at the image of the start.
    fn steps_of(&self, moves: &[(Cell, Cell)], mirrored: bool) -> Result<Vec<Step>, Halt> {
        let Self { puzzle, space, metric, .. } = *self;
        let mirror = space.mirror().filter(|_| mirrored);
        let image = |piece| mirror.map_or(piece, |mirror| mirror.piece(piece));
        let start: Vec<_> = puzzle.start().iter().copied().map(image).collect();
        let (mut grid, mut reach) = (Grid::new(puzzle, &start), Reach::new(puzzle));
        let (mut steps, mut claim) = (Vec::new(), self.context.budget.claim());
        let mut work = Work::new(self.context.budget, UNBOUNDED);
        for &(from, to) in moves {
            let id = grid.owner(from).expect("a move starts at a piece");
            let (shape, is_free) = (&grid.kind(id).shape, |cell| grid.is_free_for(id, cell));
            let step_work = (shape.height + shape.width) / 4 + shape.raggedness + 1;
            reach.try_search(grid.pieces()[id], metric, is_free, || work.spend(step_work))?;
            for direction in reach.way_to(to) {
                let before = grid.pieces()[id];
                grid.step(id, direction);
                let direction = mirror.map_or(direction, |mirror| mirror.direction(direction));
                claim.push(&mut steps, Step::new(image(before).place, direction))?;
            }
        }
        Ok(steps)
    }
}

impl Links {
    /// The cost and the moves of the best path from a position of the first layer.
    fn follow(&self, mut position: u32) -> (u32, Vec<(Cell, Cell)>) {
        let (mut path, mut end) = (Vec::<Link>::new(), self.all.len());
        for &start in self.layer_starts.iter().rev() {
            let choices = links_of(&self.all[start..end], position);
            let same_piece = |link: &&Link| path.last().is_some_and(|last| last.to == link.from);
            let link = *choices.iter().find(same_piece).unwrap_or(&choices[0]);
            path.push(link);
            (position, end) = (link.next, start);
        }
        (path[0].cost, path.iter().map(|link| (link.from as Cell, link.to as Cell)).collect())
    }
}
