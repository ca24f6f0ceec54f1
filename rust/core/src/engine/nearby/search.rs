//! Weighted A* for one cluster, in which only the holes beside it are used.
//!
//! There is one board, which is taken from node to node through the tree. A node is a step and a
//! hash, so it costs the same on a board of any size. Hashes that collide lose only a solution.

use super::estimate::estimate;
use super::pairs::{Extent, Pair, Pairing, Spot, is_handy, total_distance};
use super::position::Position;
use crate::algorithms::{BucketQueue, KeyIndex, hash};
use crate::model::{Coordinates, Direction, Piece, Step};
use crate::runtime::{Halt, Work};

/// A search knows of so many holes beyond those beside its cluster.
const FAR_HOLES: usize = 8;
/// The slots in which it counts how often a piece has come to a place.
const COUNTS: usize = 1 << 12;
/// The work of storing a node.
const NODE_WORK: usize = 30;

/// How hard one level tries.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Pairs that are no farther apart belong to one cluster.
    pub gap: u32,
    /// A cluster that is hard from one end is often easy from the other.
    pub is_backwards: bool,
    /// The most steps beyond the distance of the pairs.
    detour: u32,
    /// So many holes are used that are not beside a pair. Each multiplies the positions.
    far_holes: usize,
    /// What the estimate weighs against the steps that have been made.
    weight: u32,
    /// The share of a search, for each pair.
    work: u64,
}

impl Effort {
    pub fn at(level: u32) -> Self {
        Self {
            gap: (1 << (level / 2)) / 2,
            is_backwards: level % 2 == 1,
            detour: 4 + 10 * level,
            far_holes: (level * level / 16) as usize,
            weight: 1 + level,
            work: 30_000 << level,
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    depth: u32,
    step: Step,
}

pub struct Search<'s, 'p> {
    position: &'s mut Position<'p>,
    cluster: &'s [Pair],
    effort: Effort,
    nodes: Vec<Node>,
    /// The nodes whose steps have been made on the board.
    path: Vec<usize>,
    /// Wanted places that are empty, and pieces that could fill them. Both are sorted.
    vacant: Vec<Spot>,
    spare: Vec<Spot>,
    holes: Vec<Coordinates>,
    pairing: Pairing,
}

impl<'s, 'p> Search<'s, 'p> {
    pub fn new(position: &'s mut Position<'p>, cluster: &'s [Pair], effort: Effort) -> Self {
        let sorted = |end: fn(&Pair) -> Coordinates| {
            let mut spots: Vec<_> =
                cluster.iter().map(|pair| Spot { kind: pair.kind, at: end(pair) }).collect();
            spots.sort_unstable();
            spots
        };
        let (mut vacant, spare) = (sorted(|pair| pair.to), sorted(|pair| pair.from));
        // Another cluster may have left a piece there that the goal had no use for.
        let frame = position.puzzle().frame();
        let piece = |it: &Spot| Piece { kind: it.kind as usize, place: frame.cell_at(it.at) };
        vacant.retain(|it| !position.grid.holds(piece(it)));
        let (nodes, path, holes, pairing) = Default::default();
        Self { position, cluster, effort, nodes, path, vacant, spare, holes, pairing }
    }

    /// The steps that bring the cluster home. The board is left as it was.
    pub fn find(mut self, work: &mut Work) -> Result<Option<Vec<Step>>, Halt> {
        let ending = if self.vacant.is_empty() { Ok(true) } else { self.run(work) };
        work.budget.count_states(self.nodes.len());
        let steps = self.path.iter().map(|&node| self.nodes[node].step).collect();
        self.go_to(0, work);
        Ok(ending?.then_some(steps))
    }

    /// Whether it has brought the cluster home.
    fn run(&mut self, work: &mut Work) -> Result<bool, Halt> {
        let (puzzle, cluster, budget) = (self.position.puzzle(), self.cluster, work.budget);
        let longest = total_distance(cluster) + self.effort.detour;
        let end = work.spent() + self.effort.work * (2 + cluster.len() as u64);
        let (mut seen, mut queue) = (KeyIndex::new(1, budget), BucketQueue::new(false, budget));
        let mut claim = budget.claim_for(4 * COUNTS)?;
        let mut counts = vec![0u32; COUNTS];
        self.find_holes(work)?;
        self.nodes.push(Node { parent: 0, depth: 0, step: Step::new(0, Direction::Up) });
        seen.insert(&[1])?;
        queue.push(0, 0)?;
        while let Some(parent) = queue.pop().filter(|_| work.spent() < end) {
            self.go_to(parent as usize, work);
            let (depth, key) = (self.path.len() as u32 + 1, seen.key(parent as usize)[0]);
            for (kind, step) in self.steps_worth_trying(work)? {
                // Units that the goal leaves out are all alike.
                let is_any = self.position.placed[kind] == 0 && puzzle.kind(kind).is_unit();
                let kind = if is_any { u64::MAX } else { kind as u64 };
                let mark = |place| hash(&[kind, place as u64, 0]);
                let arrival = mark(step.to(puzzle.frame()));
                work.spend(NODE_WORK)?;
                let node = seen.insert(&[key ^ mark(step.from()) ^ arrival])?;
                if node < self.nodes.len() {
                    continue;
                }
                claim.push(&mut self.nodes, Node { parent, depth, step })?;
                self.play(step, work);
                self.path.push(node);
                if self.vacant.is_empty() {
                    return Ok(true);
                }
                self.pairing.pair(puzzle, &self.vacant, &self.spare, work)?;
                let left = total_distance(&self.pairing.pairs);
                if depth + left <= longest {
                    // Novelty keeps it from trying one dead end with every place of the other holes.
                    let count = &mut counts[hash(&[arrival, left.into()]) as usize % COUNTS];
                    *count += 1;
                    let halves = estimate(self.position, &self.pairing.pairs, &self.holes, work)?;
                    let priority = 2 * depth + self.effort.weight * (halves + 2 * count.ilog2());
                    queue.push(priority as usize, node as u32)?;
                }
                self.go_back(work);
            }
        }
        Ok(false)
    }

    /// Lists the holes around the cluster, looking farther afield while there are few.
    fn find_holes(&mut self, work: &mut Work) -> Result<(), Halt> {
        let (grid, cluster) = (&self.position.grid, self.cluster);
        let frame = grid.puzzle.frame();
        let extents = cluster.iter().map(|pair| pair.extent(grid.puzzle));
        let Extent { first, last } = extents.reduce(Extent::with).expect("a cluster has a pair");
        let mut margin = 2;
        loop {
            let [rows, cols] = [(0, frame.height), (1, frame.width)].map(|(axis, side)| {
                let (first, last) = (usize::from(first[axis]), usize::from(last[axis]));
                first.saturating_sub(margin)..side.min(last + margin + 1)
            });
            work.spend(rows.len() * cols.len() / 4)?;
            let cells = rows.flat_map(|row| frame.at(row, cols.start)..frame.at(row, cols.end));
            let holes = cells.filter(|&cell| grid.is_hole(cell));
            self.holes = holes.map(|cell| frame.coordinates(cell)).collect();
            if self.holes.len() >= FAR_HOLES || margin >= self.effort.detour as usize {
                break;
            }
            margin *= 2;
        }
        self.holes = self.holes_near(cluster, FAR_HOLES, work)?;
        Ok(())
    }

    /// The holes beside these pairs and so many more, but enough for a step of any of their pieces.
    fn holes_near(
        &self,
        pairs: &[Pair],
        more: usize,
        work: &mut Work,
    ) -> Result<Vec<Coordinates>, Halt> {
        work.spend(40 + (2 + self.holes.len()) * (4 + pairs.len()) / 2)?;
        let mut holes: Vec<_> = self.holes.iter().map(|&hole| (u32::MAX, hole)).collect();
        for extent in pairs.iter().map(|pair| pair.extent(self.position.puzzle())) {
            holes.iter_mut().for_each(|(gap, hole)| *gap = extent.gap(Extent::at(*hole)).min(*gap));
        }
        holes.sort_unstable();
        let beside = holes.partition_point(|&(gap, _)| gap <= 1);
        let shapes = pairs.iter().map(|it| &self.position.puzzle().kind(it.kind as usize).shape);
        let enough = shapes.map(|it| it.height.max(it.width)).fold(beside + more, usize::max);
        Ok(holes.iter().take(enough).map(|&(_, hole)| hole).collect())
    }

    /// The legal steps into the holes that are near the pairs, each with its piece's kind.
    fn steps_worth_trying(&mut self, work: &mut Work) -> Result<Vec<(usize, Step)>, Halt> {
        let grid = &self.position.grid;
        let frame = grid.puzzle.frame();
        self.pairing.pair(grid.puzzle, &self.vacant, &self.spare, work)?;
        let mut steps = Vec::new();
        for hole in self.holes_near(&self.pairing.pairs, self.effort.far_holes, work)? {
            work.spend(8)?;
            for way in Direction::ALL {
                if let Some(id) = grid.owner(frame.next(frame.cell_at(hole), way.opposite()))
                    && is_handy(&grid.kind(id).shape)
                    && grid.can_step(id, way)
                {
                    let Piece { kind, place } = grid.pieces()[id];
                    steps.push((kind, Step::new(place, way)));
                }
            }
        }
        Ok(steps)
    }

    fn go_to(&mut self, mut node: usize, work: &Work) {
        let mut descent = Vec::new();
        while node != 0 && self.path.get(self.nodes[node].depth as usize - 1) != Some(&node) {
            descent.push(node);
            node = self.nodes[node].parent as usize;
        }
        while self.path.last().is_some_and(|&last| last != node) {
            self.go_back(work);
        }
        for &node in descent.iter().rev() {
            self.play(self.nodes[node].step, work);
            self.path.push(node);
        }
    }

    fn go_back(&mut self, work: &Work) {
        let node = self.path.pop().expect("the board is not at the root");
        self.play(self.nodes[node].step.reversed(self.position.puzzle().frame()), work);
    }

    /// Makes a step, and keeps the lists up.
    fn play(&mut self, step: Step, work: &Work) {
        let Position { grid, wanted, placed, .. } = &mut *self.position;
        let (frame, id) = (grid.puzzle.frame(), grid.play(step));
        let (Piece { kind, place }, shape) = (grid.pieces()[id], &grid.kind(id).shape);
        let ends = [(step.from(), false), (place, true)];
        for (place, arrives) in ends.into_iter().filter(|_| placed[kind] > 0) {
            let spot = Spot::of(frame, Piece { kind, place });
            let is_wanted = wanted[place] == spot.kind;
            let spots = if is_wanted { &mut self.vacant } else { &mut self.spare };
            match (spots.binary_search(&spot), is_wanted == arrives) {
                (Ok(index), true) => _ = spots.remove(index),
                (Err(index), false) => spots.insert(index, spot),
                _ => {}
            }
        }
        for (filled, opened) in shape.entered(step).zip(shape.entered(step.reversed(frame))) {
            let [filled, opened] = [filled, opened].map(|cell| frame.coordinates(cell));
            match self.holes.iter_mut().find(|hole| **hole == filled) {
                Some(hole) => *hole = opened,
                None => self.holes.push(opened),
            }
        }
        work.charge((12 + shape.entered(step).len() * (1 + self.holes.len() / 16)) as u64);
    }
}
