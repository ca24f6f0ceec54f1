//! The cluster of a Rush Hour layout, with its distances.
//!
//! A climb measures thousands of clusters, so this knows nothing but lanes, and avoids branches that
//! cannot be predicted. A `DistanceTable` then measures the one that is chosen.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::layout::{Block, Layout};
use crate::model::Metric;

/// Larger clusters cost more than they bring.
const MOST_POSITIONS: usize = 6000;
/// Room for one position's successors beyond that.
const ROOM: usize = 1 << 13;
const SLOT_BITS: u32 = 15;
const SIDE: u8 = 6;
/// A key has so many bits for each of at most 16 vehicles: how far along its lane it stands.
const BITS: usize = 4;
const UNREACHED: u8 = u8::MAX;

/// A byte for each row, and from the ninth on for each column, with a bit for each covered cell.
pub fn mask(block: Block) -> u128 {
    block.points().map(|(row, col)| 1 << (8 * row + col) | 1 << (64 + 8 * col + row)).sum()
}

/// Which byte of a mask it slides in.
pub fn lane(block: Block) -> u8 {
    if block.size.0 > 1 { 8 + block.col } else { block.row }
}

pub fn length(block: Block) -> u8 {
    block.size.0.max(block.size.1)
}

fn offset(block: Block) -> u8 {
    if block.size.0 > 1 { block.row } else { block.col }
}

/// The block at another offset in its lane.
pub fn slid(block: Block, to: u8) -> Block {
    if block.size.0 > 1 { Block { row: to, ..block } } else { Block { col: to, ..block } }
}

fn offset_in(key: u64, vehicle: usize) -> usize {
    (key >> (BITS * vehicle)) as usize % 8
}

/// For each offset and each way in which a lane is covered, a bit for each offset within one move.
type Reach = [[u8; 1 << SIDE]; 8];

fn reach(length: usize, metric: Metric) -> Reach {
    let furthest = if metric == Metric::Steps { 1 } else { SIDE.into() };
    from_fn(|from| {
        from_fn(|covered| {
            let is_free = |cell: usize| cell < SIDE.into() && covered >> cell & 1 == 0;
            let back = (0..from).rev().take(furthest).take_while(|&to| is_free(to));
            let forth = (from + 1..).take(furthest).take_while(|&to| is_free(to + length - 1));
            back.chain(forth).map(|to| 1 << to).sum()
        })
    })
}

pub struct Cluster {
    /// That of cars, and that of trucks.
    reaches: [Reach; 2],
    /// Positions are numbered from 1, so that 0 marks a free slot.
    keys: Box<[u64; ROOM]>,
    end: usize,
    slots: Box<[u16; 1 << SLOT_BITS]>,
    /// The neighbours of position `n` are those from `bounds[n - 1]` to `bounds[n]`.
    neighbours: Vec<u16>,
    bounds: Vec<u32>,
    distances: Box<[u8; ROOM]>,
    queue: Box<[u16; ROOM]>,
}

impl Cluster {
    /// About the most memory that one takes.
    pub const BYTES: usize = 100 * MOST_POSITIONS;

    pub fn new(metric: Metric) -> Self {
        Self {
            reaches: [2, 3].map(|length| reach(length, metric)),
            keys: zeroed(),
            end: 1,
            slots: zeroed(),
            neighbours: Vec::new(),
            bounds: Vec::new(),
            distances: zeroed(),
            queue: zeroed(),
        }
    }

    /// Takes up a layout's cluster, and gives its greatest distance if it has one and is small.
    pub fn measure(&mut self, layout: &Layout) -> Option<usize> {
        self.list(layout)?;
        let Self { keys, neighbours, bounds, distances, queue, .. } = self;
        let (mut done, mut queued) = (0, 0);
        for number in 1..self.end {
            let is_goal = offset_in(keys[number], 0) == layout.board.goal.col.into();
            (distances[number], queue[queued]) = (UNREACHED * u8::from(!is_goal), number as u16);
            queued += usize::from(is_goal);
        }
        while done < queued {
            let from = usize::from(queue[done]);
            let further = distances[from] + 1;
            for &to in &neighbours[bounds[from - 1] as usize..bounds[from] as usize] {
                let distance = &mut distances[usize::from(to) % ROOM];
                queue[queued % ROOM] = to;
                queued += usize::from(*distance == UNREACHED);
                *distance = further.min(*distance);
            }
            done += 1;
        }
        queue[..queued].last().map(|&last| distances[usize::from(last)].into())
    }

    /// Lists the positions and their neighbours, unless there are too many.
    fn list(&mut self, layout: &Layout) -> Option<()> {
        let Self { reaches, keys, end, slots, neighbours, bounds, .. } = self;
        let walls: u128 = layout.walls().map(mask).sum();
        let vehicles = Vec::from_iter(layout.pieces().map(|it| {
            let masks: [u128; 8] = from_fn(|at| mask(slid(it, (SIDE - length(it)).min(at as u8))));
            (masks, usize::from(lane(it)), &reaches[usize::from(length(it) - 2)])
        }));
        slots.fill(0);
        neighbours.clear();
        bounds.clear();
        bounds.push(0);
        *end = 1;
        let start = layout.pieces().rfold(0, |key, it| key << BITS | u64::from(offset(it)));
        number(start, keys, end, slots);
        while bounds.len() < *end {
            (*end <= MOST_POSITIONS).then_some(())?;
            let (key, vehicles) = (keys[bounds.len()], vehicles.iter().enumerate());
            let masks = vehicles.clone().map(|(index, it)| it.0[offset_in(key, index)]);
            let covered = masks.fold(walls, |all, it| all | it).to_le_bytes();
            // A byte for each vehicle, with the offsets to which it can go.
            let mut moves = vehicles.rfold(0u128, |moves, (index, &(_, lane, reach))| {
                let covered = usize::from(covered[lane % 16]) % (1 << SIDE);
                moves << 8 | u128::from(reach[offset_in(key, index)][covered])
            });
            neighbours.extend((0..moves.count_ones()).map(|_| {
                let bit = moves.trailing_zeros() as usize;
                moves &= moves - 1;
                let (shift, to) = (BITS * (bit / 8), bit as u64 % 8);
                number(key & !(7 << shift) | to << shift, keys, end, slots)
            }));
            bounds.push(neighbours.len() as u32);
        }
        Some(())
    }

    /// How many positions were listed.
    pub fn len(&self) -> usize {
        self.end - 1
    }

    /// Indices for `position`.
    pub fn at_distance(&self, distance: usize) -> Vec<usize> {
        (0..self.len()).filter(|&it| usize::from(self.distances[it + 1]) == distance).collect()
    }

    /// One of the positions of the layout that was measured.
    pub fn position(&self, layout: &Layout, index: usize) -> Layout {
        let placed = |(vehicle, it)| slid(it, offset_in(self.keys[index + 1], vehicle) as u8);
        let blocks = layout.pieces().enumerate().map(placed).chain(layout.walls());
        Layout { blocks: blocks.collect(), ..*layout }
    }
}

/// A key's number in a hash table. A new key gets `end`.
#[inline(always)]
fn number(
    key: u64,
    keys: &mut [u64; ROOM],
    end: &mut usize,
    slots: &mut [u16; 1 << SLOT_BITS],
) -> u16 {
    let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
    // A free slot then matches too, and one test ends the search either way.
    (keys[0], keys[*end % ROOM]) = (key, key);
    while keys[usize::from(slots[slot]) % ROOM] != key {
        slot = (slot + 1) % slots.len();
    }
    let is_new = slots[slot] == 0;
    slots[slot] = select_unpredictable(is_new, *end as u16, slots[slot]);
    *end += usize::from(is_new);
    slots[slot]
}

/// Not by way of the stack, which may be small.
fn zeroed<T: Copy + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!())
}
