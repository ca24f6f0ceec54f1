//! Sets of cells, as one word for each 8x8 tile, so that a flood fill takes 64 cells at a time.

use crate::algorithms::ones;
use crate::model::{Cell, Coordinates, Direction, Frame, distance, gaps};

/// A cell's bit: 64 times its tile, plus its rank there. On the board it fits 16 bits.
pub type Spot = u32;

/// Some cells of one tile.
#[derive(Clone, Copy)]
pub struct Patch {
    pub tile: usize,
    pub bits: u64,
}

impl Patch {
    pub fn of(spot: Spot) -> Self {
        Self { tile: spot as usize / 64, bits: 1 << (spot % 64) }
    }

    pub fn first(self) -> Spot {
        self.tile as Spot * 64 + self.bits.trailing_zeros()
    }

    pub fn spots(self) -> impl Iterator<Item = Spot> {
        ones(self.bits).map(move |bit| self.tile as Spot * 64 + bit)
    }
}

#[derive(Clone)]
pub struct CellSet(Vec<u64>);

impl CellSet {
    pub fn has(&self, spot: Spot) -> bool {
        self.within(Patch::of(spot)) != 0
    }

    pub fn flip(&mut self, spot: Spot) {
        self.flip_all(Patch::of(spot));
    }

    pub fn flip_all(&mut self, patch: Patch) {
        self.0[patch.tile] ^= patch.bits;
    }

    pub fn within(&self, patch: Patch) -> u64 {
        self.0[patch.tile] & patch.bits
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    pub fn count_in(&self, patches: &[Patch]) -> u32 {
        patches.iter().map(|&patch| self.within(patch).count_ones()).sum()
    }
}

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// Each cell's neighbour in each direction, where that is in the same tile.
fn shifted(bits: u64) -> [u64; 4] {
    [bits >> 8, bits << 8, (bits & !LEFT_COLUMN) >> 1, (bits & !RIGHT_COLUMN) << 1]
}

/// Each cell's neighbour in each direction, where that is in the next tile.
fn spilled(bits: u64) -> [u64; 4] {
    [bits << 56, bits >> 56, (bits & LEFT_COLUMN) << 7, (bits & RIGHT_COLUMN) >> 7]
}

/// The tiles of a board. One more, which stays empty, stands for all that is off the board.
pub struct Tiling {
    spots: Vec<Spot>,
    cells: Vec<u32>,
    points: Vec<Coordinates>,
    beside: Vec<[usize; 4]>,
}

impl Tiling {
    pub fn new(frame: Frame) -> Self {
        let (rows, cols) = (frame.height.div_ceil(8), frame.width.div_ceil(8));
        let outside = rows * cols;
        let tile = |row, col| if row < rows && col < cols { row * cols + col } else { outside };
        let beside = (0..outside).map(|index| (index / cols, index % cols)).map(|(r, c)| {
            [tile(r.wrapping_sub(1), c), tile(r + 1, c), tile(r, c.wrapping_sub(1)), tile(r, c + 1)]
        });
        let mut tiling = Self {
            spots: vec![outside as Spot * 64; frame.padded_area()],
            cells: vec![0; outside * 64],
            points: vec![[0; 2]; outside * 64],
            beside: beside.collect(),
        };
        for (row, col) in (0..frame.height).flat_map(|r| (0..frame.width).map(move |c| (r, c))) {
            let spot = tile(row / 8, col / 8) * 64 + row % 8 * 8 + col % 8;
            tiling.spots[frame.at(row, col)] = spot as Spot;
            tiling.cells[spot] = frame.at(row, col) as u32;
            tiling.points[spot] = [row as u8, col as u8];
        }
        tiling
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        self.spots[cell]
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        self.cells[spot as usize] as Cell
    }

    pub fn spot_count(&self) -> usize {
        self.cells.len()
    }

    pub fn steps_between(&self, a: Spot, b: Spot) -> u32 {
        distance(self.points[a as usize], self.points[b as usize])
    }

    pub fn are_within(&self, radius: u32, a: Spot, b: Spot) -> bool {
        gaps(self.points[a as usize], self.points[b as usize]).iter().all(|&gap| gap <= radius)
    }

    pub fn set(&self, cells: impl Iterator<Item = Cell>) -> CellSet {
        let mut set = CellSet(vec![0; self.beside.len() + 1]);
        cells.for_each(|cell| set.flip(self.spot(cell)));
        set
    }

    /// The cells of a patch that a cell of `set` would enter by going in a direction.
    pub fn ahead_of(&self, set: &CellSet, direction: Direction, patch: Patch) -> Patch {
        let behind = self.beside[patch.tile][direction.opposite() as usize];
        let way = direction as usize;
        let entered = shifted(set.0[patch.tile])[way] | spilled(set.0[behind])[way];
        Patch { bits: patch.bits & entered, ..patch }
    }

    /// Takes the cells that are connected to `seed` out of `unfilled`, and appends them to `flooded`.
    pub fn flood(&self, seed: Spot, unfilled: &mut CellSet, flooded: &mut Vec<Patch>) {
        let mut next = flooded.len();
        flood_tile(Patch::of(seed), unfilled, flooded);
        while let Some(&Patch { tile, bits }) = flooded.get(next) {
            next += 1;
            for (tile, bits) in self.beside[tile].into_iter().zip(spilled(bits)) {
                flood_tile(Patch { tile, bits }, unfilled, flooded);
            }
        }
    }
}

/// Floods within one tile.
#[inline]
fn flood_tile(seeds: Patch, unfilled: &mut CellSet, flooded: &mut Vec<Patch>) {
    let open = unfilled.0[seeds.tile];
    let mut bits = seeds.bits & open;
    if bits == 0 {
        return;
    }
    while bits != open {
        let [up, down, left, right] = shifted(bits);
        let grown = if open == u64::MAX { open } else { (bits | up | down | left | right) & open };
        if grown == bits {
            break;
        }
        bits = grown;
    }
    unfilled.0[seeds.tile] ^= bits;
    flooded.push(Patch { bits, ..seeds });
}
