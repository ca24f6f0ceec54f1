//! The cluster of a Rush Hour layout, with its distances. A climb measures thousands of them, and
//! this takes a third of the time of a `DistanceTable`, which then checks the one that is chosen.

use super::layout::{Block, Layout};
use crate::model::Metric;

/// Larger clusters cost more than they bring. Those of the hardest known puzzles are smaller.
const MOST_POSITIONS: usize = 6000;
const SLOT_BITS: u32 = 15;
const SIDE: u8 = 6;
/// A key has so many bits for each block: how far along its lane it stands.
const BITS: usize = 3;
const UNREACHED: u8 = u8::MAX;

pub fn mask(block: Block) -> u64 {
    block.points().map(|(row, col)| 1 << (row * SIDE + col)).sum()
}

pub fn is_upright(block: Block) -> bool {
    block.size.0 > 1
}

fn offset(block: Block) -> u8 {
    if is_upright(block) { block.row } else { block.col }
}

/// The block at another place in its lane.
pub fn slid(block: Block, to: u8) -> Block {
    if is_upright(block) { Block { row: to, ..block } } else { Block { col: to, ..block } }
}

fn offset_in(key: u64, index: usize) -> usize {
    (key >> (BITS * index)) as usize % (1 << BITS)
}

#[derive(Default)]
pub struct Cluster {
    keys: Vec<u64>,
    /// A hash table: for each slot, the number of a key counted from 1.
    slots: Vec<u16>,
    /// The neighbours of position `n` are those from `firsts[n]` to `firsts[n + 1]`.
    neighbours: Vec<u16>,
    firsts: Vec<u32>,
    distances: Vec<u8>,
    /// The positions, nearest to the goal first.
    order: Vec<u16>,
}

impl Cluster {
    /// About the most memory that one takes.
    pub const BYTES: usize = 100 * MOST_POSITIONS;

    /// Takes up a layout's cluster, and gives its greatest distance if it has one and is small.
    pub fn measure(&mut self, layout: &Layout, metric: Metric) -> Option<usize> {
        self.list(layout, if metric == Metric::Steps { 1 } else { SIDE.into() })?;
        let Self { keys, neighbours, firsts, distances, order, .. } = self;
        let goal = usize::from(layout.board.goal.col);
        distances.clear();
        distances
            .extend(keys.iter().map(|&it| if offset_in(it, 0) == goal { 0 } else { UNREACHED }));
        order.clear();
        order.extend((0..keys.len() as u16).filter(|&it| distances[usize::from(it)] == 0));
        let (mut done, mut distance) = (0, None);
        while let Some(from) = order.get(done).map(|&it| usize::from(it)) {
            (done, distance) = (done + 1, Some(distances[from]));
            for &to in &neighbours[firsts[from] as usize..firsts[from + 1] as usize] {
                if distances[usize::from(to)] == UNREACHED {
                    distances[usize::from(to)] = distances[from] + 1;
                    order.push(to);
                }
            }
        }
        distance.map(usize::from)
    }

    /// Lists the positions and their neighbours, unless there are too many.
    fn list(&mut self, layout: &Layout, furthest: usize) -> Option<()> {
        // For each block and offset, its cells. Past the lane's ends, any piece is in the way.
        let masks = Vec::from_iter(layout.blocks.iter().map(|&block| -> [u64; 1 << BITS] {
            let (is_wall, length) = (layout.board.is_wall(block), block.size.0.max(block.size.1));
            let fits = |at: u8| if is_wall { at == offset(block) } else { at + length <= SIDE };
            std::array::from_fn(|at| if fits(at as u8) { mask(slid(block, at as u8)) } else { !0 })
        }));
        self.keys.clear();
        self.neighbours.clear();
        self.firsts.clear();
        self.slots.clear();
        self.slots.resize(1 << SLOT_BITS, 0);
        self.number(layout.blocks.iter().rfold(0, |key, &it| key << BITS | u64::from(offset(it))));
        while let Some(&key) = self.keys.get(self.firsts.len()) {
            (self.keys.len() <= MOST_POSITIONS).then_some(())?;
            self.firsts.push(self.neighbours.len() as u32);
            let covered = masks.iter().enumerate().map(|(index, it)| it[offset_in(key, index)]);
            let covered = covered.fold(1 << 63, |all, it| all | it);
            for (index, masks) in masks.iter().enumerate() {
                let from = offset_in(key, index);
                let others = covered ^ masks[from];
                // The offsets wrap around, so the second stride goes back.
                for stride in [1, masks.len() - 1] {
                    let places = (1..=furthest).map(|steps| (from + steps * stride) % masks.len());
                    for to in places.take_while(|&to| masks[to] & others == 0) {
                        let neighbour = self.number(key ^ ((from ^ to) as u64) << (BITS * index));
                        self.neighbours.push(neighbour);
                    }
                }
            }
        }
        self.firsts.push(self.neighbours.len() as u32);
        Some(())
    }

    #[inline(always)]
    fn number(&mut self, key: u64) -> u16 {
        let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
        while let Some(number) = self.slots[slot].checked_sub(1) {
            if self.keys[usize::from(number)] == key {
                return number;
            }
            slot = (slot + 1) % (1 << SLOT_BITS);
        }
        self.keys.push(key);
        self.slots[slot] = self.keys.len() as u16;
        self.slots[slot] - 1
    }

    /// How many positions were listed.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn at_distance(&self, distance: usize) -> Vec<usize> {
        (0..self.len()).filter(|&it| usize::from(self.distances[it]) == distance).collect()
    }

    /// A position, of the layout that was measured.
    pub fn position(&self, layout: &Layout, number: usize) -> Layout {
        let placed = |(index, &it)| slid(it, offset_in(self.keys[number], index) as u8);
        Layout { blocks: layout.blocks.iter().enumerate().map(placed).collect(), ..*layout }
    }
}
