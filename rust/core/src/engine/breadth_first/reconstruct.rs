//! Path reconstruction: finds the best of all shortest solutions from the goals and the finished
//! layers alone.
//!
//! Going back one layer at a time collects the positions on shortest paths, each with the lowest
//! cost, in the metric that breaks ties, of going on from there. Equal costs are settled by the
//! moves themselves, so the order in which threads found the positions leaves no trace.

use crate::algorithms::KeyIndex;
use crate::model::{Cell, Grid, Metric, Puzzle, Reach, Step};
use crate::runtime::{Budget, Halt, Stop};
use crate::space::Space;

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

/// `goals` are the canonical keys of all goals at distance `length`, the least. `filter(depth)`
/// admits at least the canonical keys of the positions at that depth that are on shortest paths.
pub fn reconstruct<F: FnMut(&[u64]) -> Result<bool, Stop>>(
    puzzle: &Puzzle,
    space: &dyn Space,
    metric: Metric,
    goals: &[u64],
    length: usize,
    filter: impl Fn(usize) -> F,
    budget: &Budget,
) -> Result<Vec<Step>, Halt> {
    let words = space.key_words();
    let (mut later, mut earlier) = (KeyIndex::new(words, budget), KeyIndex::new(words, budget));
    goals.chunks_exact(words).try_for_each(|key| later.insert(key).map(drop))?;
    let (mut links, mut claim) = (Links::default(), budget.claim());
    let (mut layer, mut costs) = (Vec::new(), Vec::new());
    let mut expander = space.expander(metric);
    for depth in (0..length).rev() {
        let mut admits = filter(depth);
        let onward = &links.all[links.layer_starts.last().copied().unwrap_or(0)..];
        expander.expand(later.keys(), &mut |batch| {
            let keys =
                batch.keys().chunks_exact(words).zip(batch.canonical_keys().chunks_exact(words));
            for (index, (key, canonical)) in keys.enumerate() {
                if !admits(canonical)? {
                    continue;
                }
                // The solution makes this move the other way round.
                let edge = batch.edge(index);
                let (from, to, next) = (edge.to as u32, edge.from as u32, edge.parent as u32);
                let onward = links_of(onward, next);
                let cost = onward.first().map_or(0, |link| link.cost)
                    + match metric {
                        Metric::Steps => u32::from(onward.iter().all(|link| link.from != to)),
                        Metric::Straight | Metric::Moves => edge.steps,
                    };
                let position = earlier.insert(key)?;
                if position == costs.len() {
                    claim.push(&mut costs, cost)?;
                }
                if cost <= costs[position] {
                    costs[position] = cost;
                    claim.push(
                        &mut layer,
                        Link { position: position as u32, cost, from, to, next },
                    )?;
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
    Ok(spell_out(puzzle, space, metric, &moves, mirrored))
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

/// Turns moves, each a piece's place before and after, into steps. If they are `mirrored`, they
/// begin at the image of the start.
fn spell_out(
    puzzle: &Puzzle,
    space: &dyn Space,
    metric: Metric,
    moves: &[(Cell, Cell)],
    mirrored: bool,
) -> Vec<Step> {
    let mirror = space.mirror().filter(|_| mirrored);
    let image = |piece| mirror.map_or(piece, |mirror| mirror.piece(piece));
    let mut grid =
        Grid::new(puzzle, &puzzle.start().iter().copied().map(image).collect::<Vec<_>>());
    let mut reach = Reach::new(puzzle);
    let mut steps = Vec::new();
    for &(from, to) in moves {
        let id = grid.owner(from).expect("a move starts at a piece");
        reach.search_on(&grid, id, metric);
        for direction in reach.way_to(to) {
            let before = grid.pieces()[id];
            grid.step(id, direction);
            let direction = mirror.map_or(direction, |mirror| mirror.direction(direction));
            steps.push(Step::new(image(before).place, direction));
        }
    }
    steps
}
