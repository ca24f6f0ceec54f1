//! Each kind at each place, as bitboards with a bit for each cell that is not a wall.
//!
//! Exact search makes the keys of all successors, which shifts do fastest. A beam scores each move
//! first and makes few, so it keeps a list of places, and looks up what a step from each needs.

use super::cells::Cells;
use crate::algorithms::hash;
use crate::model::{Cell, Direction, Metric, Piece, Puzzle};

#[derive(Clone, Copy)]
pub struct Place<const W: usize> {
    /// For each direction, the cells that must be holes for a step. All, if there is no such step.
    needs: [Cells<W>; 4],
    /// Empty if the kind cannot stand here.
    pub body: Cells<W>,
    /// The cells beside the body, and those above or below it.
    rims: [Cells<W>; 2],
    /// Its part of a position's hash.
    pub hash: u64,
    /// For each direction, the place after a step. This one, if there is no such step.
    next: [u8; 4],
}

impl<const W: usize> Place<W> {
    #[inline(always)]
    pub fn can_move(&self, holes: Cells<W>) -> bool {
        self.needs.iter().fold(false, |can, &needed| can | !(needed & !holes).has_any())
    }

    /// Along how many edges the piece touches a hole.
    #[inline(always)]
    pub fn contacts(&self, holes: Cells<W>) -> i32 {
        (self.rims[0] & holes).size() + (self.rims[1] & holes).size()
    }

    /// The places that are one step away in these directions.
    #[inline(always)]
    fn steps(&self, free: Cells<W>, directions: [bool; 4]) -> Cells<W> {
        let mut places = Cells::NONE;
        for ((needed, next), is_allowed) in self.needs.into_iter().zip(self.next).zip(directions) {
            places = places | Cells::one_if(is_allowed & !(needed & !free).has_any(), next);
        }
        places
    }
}

/// All places of one kind.
pub fn places_of<const W: usize>(puzzle: &Puzzle, kind: usize, floor: &[Cell]) -> Vec<Place<W>> {
    let frame = puzzle.frame();
    let index = |cell| floor.binary_search(&cell).ok();
    let cells = |place| puzzle.cells_of(Piece { kind, place });
    let body = |&place: &Cell| match puzzle.admits(Piece { kind, place }) {
        true => Cells::of(cells(place).filter_map(index)),
        false => Cells::NONE,
    };
    let bodies: Vec<Cells<W>> = floor.iter().map(body).collect();
    let describe = |(at, (&place, &body)): (usize, (&Cell, &Cells<W>))| {
        let (hash, next) = (hash(&[kind as u64, at as u64, 0]), [at as u8; 4]);
        let mut it = Place { needs: [!Cells::NONE; 4], body, rims: [Cells::NONE; 2], hash, next };
        for direction in Direction::ALL.into_iter().filter(|_| body.has_any()) {
            let ahead = puzzle.kind(kind).shape.leading(place, direction);
            let (ahead, axis) = (Cells::of(ahead.filter_map(index)), direction.is_sideways());
            it.rims[usize::from(axis)] = it.rims[usize::from(axis)] | ahead;
            let next = index(frame.next(place, direction)).filter(|&next| bodies[next].has_any());
            if let Some(next) = next.filter(|_| puzzle.kind(kind).slides(direction)) {
                (it.needs[direction as usize], it.next[direction as usize]) = (ahead, next as u8);
            }
        }
        it
    };
    floor.iter().zip(&bodies).enumerate().map(describe).collect()
}

/// The places that a piece reaches in one unit of the metric. `free` has its own cells too.
#[inline(always)]
pub fn destinations<const W: usize>(
    places: &[Place<W>],
    from: u8,
    free: Cells<W>,
    metric: Metric,
) -> Cells<W> {
    let reached = match metric {
        Metric::Steps => places[usize::from(from)].steps(free, [true; 4]),
        Metric::Straight => {
            let sideways = Direction::ALL.map(Direction::is_sideways);
            flood(places, from, free, sideways) | flood(places, from, free, sideways.map(|it| !it))
        }
        Metric::Moves => flood(places, from, free, [true; 4]),
    };
    reached & !Cells::one(from)
}

#[inline(always)]
fn flood<const W: usize>(
    places: &[Place<W>],
    from: u8,
    free: Cells<W>,
    directions: [bool; 4],
) -> Cells<W> {
    let (mut reached, mut open) = (Cells::one(from), Cells::one(from));
    while let Some(place) = open.next() {
        let new = places[usize::from(place)].steps(free, directions) & !reached;
        (reached, open) = (reached | new, open | new);
    }
    reached
}

/// The places from which a piece can reach one of `targets` on an empty board, the nearest first,
/// each with the number of steps.
pub fn nearest_first<const W: usize>(places: &[Place<W>], targets: Cells<W>) -> Vec<(u8, u8)> {
    let (mut found, mut reached, mut layer) = (Vec::new(), targets, targets);
    for steps in 0..=u8::MAX {
        found.extend(layer.map(|place| (place, steps)));
        layer = Cells::of(layer.flat_map(|it| places[usize::from(it)].next).map(usize::from));
        (reached, layer) = (reached | layer, layer & !reached);
        if !layer.has_any() {
            break;
        }
    }
    found
}
