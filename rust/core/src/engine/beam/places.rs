//! Each kind at each place, as bitboards with a bit for each cell that is not a wall.
//!
//! Exact search makes the keys of all successors, which shifts do fastest. A beam scores each move
//! first and makes few, so it keeps a list of places, and looks up what a step from each needs.

use crate::algorithms::hash;
use crate::model::{Cell, Direction, Metric, Piece, Puzzle};
use crate::space::bitboard::Bits;

pub const MOST_CELLS: usize = 128;

#[derive(Clone, Copy, Default)]
pub struct Place<B> {
    /// For each direction, the cells that must be holes for a step. All, if there is no such step.
    pub needs: [B; 4],
    /// Empty if the kind cannot stand here.
    pub body: B,
    /// The cells beside the body, and those above or below it.
    pub rims: [B; 2],
    /// Its part of a position's hash.
    pub hash: u64,
    /// For each direction, the place after a step. This one, if there is no such step.
    pub next: [u8; 4],
}

impl<B: Bits> Place<B> {
    #[inline(always)]
    pub fn can_move(&self, holes: B) -> bool {
        self.needs.iter().fold(false, |can, &needed| can | !(needed & !holes).any())
    }

    /// Along how many edges the piece touches a hole.
    #[inline(always)]
    pub fn contacts(&self, holes: B) -> i32 {
        let [sideways, upright] = self.rims;
        ((sideways & holes).into().count_ones() + (upright & holes).into().count_ones()) as i32
    }
}

/// All places of one kind.
pub fn places_of<B: Bits>(puzzle: &Puzzle, kind: usize, floor: &[Cell]) -> Vec<Place<B>> {
    let frame = puzzle.frame();
    let index = |cell| floor.binary_search(&cell).ok();
    let mask = |cells: &mut dyn Iterator<Item = Cell>| {
        cells.filter_map(index).fold(B::NONE, |mask, at| mask | B::bit(at as u32))
    };
    let cells = |place| puzzle.cells_of(Piece { kind, place });
    let body = |&place: &Cell| match puzzle.admits(Piece { kind, place }) {
        true => mask(&mut cells(place)),
        false => B::NONE,
    };
    let bodies: Vec<B> = floor.iter().map(body).collect();
    let describe = |(at, (&place, &body)): (usize, (&Cell, &B))| {
        let hash = hash(&[kind as u64, at as u64, 0]);
        let mut it =
            Place { needs: [!B::NONE; 4], body, rims: [B::NONE; 2], hash, next: [at as u8; 4] };
        for direction in Direction::ALL.into_iter().filter(|_| body.any()) {
            let ahead = mask(&mut cells(place).map(|cell| frame.next(cell, direction))) & !body;
            it.rims[usize::from(!direction.is_sideways())] |= ahead;
            let next = index(frame.next(place, direction)).filter(|&next| bodies[next].any());
            if let Some(next) = next.filter(|_| puzzle.kind(kind).slides(direction)) {
                (it.needs[direction as usize], it.next[direction as usize]) = (ahead, next as u8);
            }
        }
        it
    };
    floor.iter().zip(&bodies).enumerate().map(describe).collect()
}

/// Visits the places that a piece reaches in one unit of the metric. `free` has its own cells too.
#[inline(always)]
pub fn destinations<B: Bits>(
    places: &[Place<B>],
    from: u8,
    free: B,
    metric: Metric,
    mut visit: impl FnMut(u8),
) {
    let (mut reached, mut open) = (B::bit(from.into()), B::bit(from.into()));
    let ways = |at: u8, directions: [bool; 4]| {
        let Place { needs, next, .. } = &places[usize::from(at)];
        let mut ways = B::NONE;
        for way in 0..4 {
            let is_open = directions[way] & !(needs[way] & !free).any();
            ways |= B::bit(next[way].into()) & B::all_if(is_open);
        }
        ways
    };
    if metric == Metric::Steps {
        reached |= ways(from, [true; 4]);
    } else if metric == Metric::Moves {
        while open.any() {
            let new = ways(open.lowest_index() as u8, [true; 4]) & !reached;
            (reached, open) = (reached | new, open.without_lowest() | new);
        }
    } else {
        for is_sideways in [false, true] {
            let axis = Direction::ALL.map(|it| it.is_sideways() == is_sideways);
            open = B::bit(from.into());
            while open.any() {
                let new = ways(open.lowest_index() as u8, axis) & !reached;
                (reached, open) = (reached | new, open.without_lowest() | new);
            }
        }
    }
    reached = reached ^ B::bit(from.into());
    while reached.any() {
        visit(reached.lowest_index() as u8);
        reached = reached.without_lowest();
    }
}

/// For each place of a kind, the fewest steps to one of `targets` on an empty board, or `u8::MAX`.
pub fn distances<B>(places: &[Place<B>], targets: impl Iterator<Item = u8>) -> Vec<u8> {
    let (mut distances, mut queue) = (vec![u8::MAX; places.len()], Vec::new());
    let mut reach = |place: u8, distance: u8, queue: &mut Vec<(u8, u8)>| {
        if distances[usize::from(place)] == u8::MAX {
            distances[usize::from(place)] = distance;
            queue.push((place, distance));
        }
    };
    targets.for_each(|place| reach(place, 0, &mut queue));
    let mut done = 0;
    while let Some(&(place, distance)) = queue.get(done) {
        places[usize::from(place)].next.iter().for_each(|&it| reach(it, distance + 1, &mut queue));
        done += 1;
    }
    distances
}
