//! One bidirectional best-first search, until the sides meet or a position is nearer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::{CellSet, Heuristic, Key, KeyStore, RegionSpace, Solid, Spot, Successor, hash};
use crate::runtime::{Claim, Halt, Stop, Work};

/// How far from the focus a solid counts as part of the local layout.
const LOCAL_RADIUS: u32 = 4;
/// The novelty counts share this many slots. A collision only changes the order of work.
const COUNTERS: usize = 1 << 15;
/// The open lists are claimed for this many positions at a time.
const CLAIMED_AT_ONCE: usize = 64;

/// How an open list ranks positions: by the heuristic, and in most cases also by novelty.
#[derive(Clone, Copy)]
pub enum Ranking {
    Nearest,
    /// The solid that moved has seldom come to its place.
    NovelPlace,
    /// The holes, with the solids near the focus, have seldom been arranged so.
    NovelLocalLayout,
    /// The bulky solids have seldom been arranged so.
    NovelBulkyLayout,
}

pub struct RoundOptions<'a> {
    /// The open lists, which take turns.
    pub rankings: &'a [Ranking],
    pub focus: Spot,
    /// Only solids this near the focus may move.
    pub radius: Option<u32>,
    /// How many positions to expand before giving up.
    pub length: usize,
    /// How many more to expand after the last gain.
    pub patience: usize,
    pub is_bulky: &'a [bool],
    /// For a partial goal, which only the start's side searches for: where it wants fluid.
    pub fluid_goal: Option<&'a CellSet>,
}

pub enum RoundEnd {
    /// Two positions a step apart, one that meets a partial goal, or none if the ends are the same.
    Met(Vec<usize>),
    Nearer(usize),
    Stuck,
    /// This side has run out of positions.
    Exhausted(usize),
}

#[derive(Clone, Copy, Default)]
struct Node {
    distance: u64,
    parent: u32,
    /// The place of the solid that moved last, and how far the holes have had to go since the root.
    last: Spot,
    travel: u32,
    local_layout: u32,
    bulky_layout: u32,
    side: u8,
    is_expanded: bool,
}

/// A rank, the travel that breaks ties, and a position.
type Entry = Reverse<(u64, u32, u32)>;

pub struct Round<'a> {
    options: RoundOptions<'a>,
    ends: [Key<'a>; 2],
    heuristic: &'a mut Heuristic,
    store: KeyStore<'a>,
    nodes: Vec<Node>,
    /// How many of them each side has.
    sizes: [usize; 2],
    /// For each side and ranking.
    open_lists: [Vec<BinaryHeap<Entry>>; 2],
    counts: Vec<u32>,
    nearest: usize,
    claim: Claim<'a>,
}

impl<'a> Round<'a> {
    pub fn new<'b: 'a>(
        options: RoundOptions<'a>,
        ends: [Key<'a>; 2],
        heuristic: &'a mut Heuristic,
        work: &Work<'b>,
    ) -> Self {
        Self {
            open_lists: [0, 1]
                .map(|side| vec![[Reverse((0, 0, side))].into(); options.rankings.len()]),
            options,
            ends,
            heuristic,
            store: KeyStore::new(work.budget),
            nodes: Vec::new(),
            sizes: [0; 2],
            counts: vec![0; COUNTERS],
            nearest: 0,
            claim: work.budget.claim(),
        }
    }

    pub fn count_on(&self, side: usize) -> usize {
        self.sizes[side]
    }

    /// A position's side, and the keys that lead to it after that side's root.
    pub fn path_to(&self, id: usize, claim: &Claim) -> Result<(usize, Vec<Vec<u32>>), Stop> {
        let ids = std::iter::successors(Some(id), |&id| Some(self.nodes[id].parent as usize));
        let keys = ids
            .take_while(|&id| self.nodes[id].parent as usize != id)
            .map(|id| self.store.key(id).0);
        claim.add(keys.clone().map(|key| 64 + size_of_val(key)).sum())?;
        let mut path: Vec<_> = keys.map(<[u32]>::to_vec).collect();
        path.reverse();
        Ok((self.nodes[id].side.into(), path))
    }

    pub fn run(&mut self, space: &mut RegionSpace, work: &mut Work) -> Result<RoundEnd, Halt> {
        work.spend(COUNTERS / 64)?;
        let sides = if self.options.fluid_goal.is_some() { 1 } else { 2 };
        let distance = self.heuristic.whole(space, self.ends[0], self.ends[1], work)?;
        for side in 0..sides {
            if !self.store.insert(self.ends[side])?.1 {
                return Ok(RoundEnd::Met(Vec::new()));
            }
            let root = Node { distance, parent: side as u32, side: side as u8, ..Node::default() };
            self.nodes.push(root);
            self.sizes[side] += 1;
        }
        let (mut key, mut until, mut turn) = (Vec::new(), self.options.length, 0);
        let mut is_empty = [false, sides == 1];
        while turn < until && is_empty != [true; 2] {
            let (side, ranking) = (turn % sides, turn / sides % self.options.rankings.len());
            turn += 1;
            let Some(id) = self.pop(side, ranking) else {
                if self.options.radius.is_none() {
                    return Ok(RoundEnd::Exhausted(side));
                }
                is_empty[side] = true;
                continue;
            };
            self.store.key(id).0.clone_into(&mut key);
            let nearest = self.nearest;
            if let Some(ids) = self.expand(space, id, Key(&key), work)? {
                return Ok(RoundEnd::Met(ids));
            }
            if self.nearest != nearest {
                until = turn + self.options.patience;
            }
        }
        Ok(if self.nearest == 0 { RoundEnd::Stuck } else { RoundEnd::Nearer(self.nearest) })
    }

    fn pop(&mut self, side: usize, ranking: usize) -> Option<usize> {
        loop {
            let Reverse((_, _, id)) = self.open_lists[side][ranking].pop()?;
            if !std::mem::replace(&mut self.nodes[id as usize].is_expanded, true) {
                return Some(id as usize);
            }
        }
    }

    /// Adds a position's successors, unless it turns out to be where the search ends.
    fn expand(
        &mut self,
        space: &mut RegionSpace,
        id: usize,
        key: Key,
        work: &mut Work,
    ) -> Result<Option<Vec<usize>>, Halt> {
        let RoundOptions { focus, radius, fluid_goal, .. } = self.options;
        let Node { side, distance, .. } = self.nodes[id];
        if let Some(cells) = fluid_goal.filter(|_| distance == 0) {
            work.spend(space.load(key))?;
            if space.can_fill(cells) {
                return Ok(Some(vec![id]));
            }
        }
        work.spend(60)?;
        let may_move = |space: &RegionSpace, solid: Solid| {
            radius.is_none_or(|radius| space.tiling.are_within(radius, focus, solid.place()))
        };
        let (mut met, known) = (None, self.nodes.len());
        space.any_successor(key, may_move, work, |space, next, work| {
            let (child, is_new) = self.store.insert(next.key())?;
            if is_new {
                self.add(space, id, key, next, work)?;
            } else if self.nodes[child].side != side {
                met = Some(vec![id, child]);
            }
            work.spend(16 + next.key().0.len() / 4 + take(&mut self.heuristic.work))?;
            Ok(met.is_some())
        })?;
        work.spend(8 * (self.nodes.len() - known) * self.options.rankings.len())?;
        Ok(met)
    }

    fn add(
        &mut self,
        space: &RegionSpace,
        parent: usize,
        key: Key,
        next: &Successor,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let (id, kind) = (self.nodes.len(), next.to.kind());
        let mut node = Node { parent: parent as u32, is_expanded: false, ..self.nodes[parent] };
        let (side, target) = (usize::from(node.side), self.ends[usize::from(1 - node.side)]);
        let mut share_of = |key| -> Result<u64, Halt> {
            Ok(self.heuristic.in_kind(space, key, target, kind, work)?
                + self.heuristic.in_holes(space, key, target, work)?)
        };
        let (before, after) = (share_of(key)?, share_of(next.key())?);
        node.distance = (node.distance + after).saturating_sub(before);
        node.travel += 1 + space.tiling.steps_between(node.last, next.from.place());
        node.last = next.to.place();
        for solid in [next.from, next.to] {
            if self.options.is_bulky[kind] {
                node.bulky_layout ^= hash(&[solid.0]);
            }
            if space.tiling.are_within(LOCAL_RADIUS, self.options.focus, solid.place()) {
                node.local_layout ^= hash(&[solid.0]);
            }
        }
        if id.is_multiple_of(CLAIMED_AT_ONCE) {
            // A growing heap can take three times the room of its entries.
            self.claim
                .add(3 * CLAIMED_AT_ONCE * self.options.rankings.len() * size_of::<Entry>())?;
        }
        self.claim.push(&mut self.nodes, node)?;
        self.sizes[side] += 1;
        if node.distance < self.nodes[self.nearest].distance {
            self.nearest = id;
        }
        for (&ranking, queue) in self.options.rankings.iter().zip(&mut self.open_lists[side]) {
            let mut observe = |feature: u32| {
                let slot = hash(&[feature, ranking as u32, side as u32]) as usize % COUNTERS;
                self.counts[slot] = self.counts[slot].saturating_add(1);
                u64::from(self.counts[slot])
            };
            let half_doublings = |count: u64| u64::from((count * count).ilog2());
            let rank = match ranking {
                Ranking::Nearest => node.distance,
                Ranking::NovelPlace => observe(next.to.0) << 32 | node.distance,
                Ranking::NovelLocalLayout => {
                    let count = observe(node.local_layout ^ hash(next.key().region_words()));
                    node.distance + 15 * half_doublings(count)
                }
                Ranking::NovelBulkyLayout => {
                    (node.distance + 20) * (10 + half_doublings(observe(node.bulky_layout)))
                }
            };
            queue.push(Reverse((rank, node.travel, id as u32)));
        }
        Ok(())
    }
}
