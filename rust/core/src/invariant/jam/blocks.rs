//! Pieces and walls as rectangles.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{Direction, Frame, Piece, Point, Puzzle};

/// Only this many of the largest pieces count, and as many rectangles of wall.
const MOST_BLOCKS: usize = 1000;

/// For each direction, how far something lies in it: minus the row, the row, minus the column, and
/// the column. So one line of code serves all four.
pub type Extents = [i32; 4];

pub fn extents((row, col): Point) -> Extents {
    [-row, row, -col, col]
}

pub struct Block {
    /// `None` for a wall.
    pub piece: Option<Piece>,
    pub place: Extents,
    /// How far the edges of its rectangle lie from its place.
    pub edges: Extents,
    /// How far its place could go on an empty board.
    pub limits: Extents,
}

impl Block {
    pub fn slides(&self, direction: Direction) -> bool {
        self.limits[direction as usize] + self.limits[direction.opposite() as usize] > 0
    }
}

/// The largest first.
pub fn of_pieces(puzzle: &Puzzle, pieces: &[Piece]) -> Vec<Block> {
    let mut pieces = pieces.to_vec();
    pieces.sort_by_key(|piece| (Reverse(puzzle.kind(piece.kind).shape.area()), piece.kind));
    let Frame { height, width } = puzzle.frame();
    let block = |&piece: &Piece| {
        let kind = puzzle.kind(piece.kind);
        let (shape, place) = (&kind.shape, extents(puzzle.frame().point(piece.place)));
        let [down, left] = [height - shape.height, shape.overhang].map(|it| it as i32);
        let free = [0, down, -left, left + (width - shape.width) as i32];
        let limit = |it| if kind.slides(it) { free[it as usize] } else { place[it as usize] };
        let edges = rectangles(shape.points().iter().copied())[0];
        Block { piece: Some(piece), place, edges, limits: Direction::ALL.map(limit) }
    };
    pieces.iter().take(MOST_BLOCKS).map(block).collect()
}

pub fn of_walls(puzzle: &Puzzle) -> impl Iterator<Item = Block> {
    let frame = puzzle.frame();
    let walls = frame.cells().filter(|&cell| puzzle.is_wall(cell)).map(|cell| frame.point(cell));
    let block = |edges| Block { piece: None, place: [0; 4], edges, limits: [0; 4] };
    rectangles(walls).into_iter().take(MOST_BLOCKS).map(block)
}

/// Cuts points, in reading order, into rectangles. Gives the edges of each, the largest first.
fn rectangles(points: impl Iterator<Item = Point>) -> Vec<Extents> {
    let (mut points, mut found) = (points.peekable(), Vec::<Extents>::new());
    // For each run of columns, the last rectangle that has it.
    let mut lowest = BTreeMap::new();
    while let Some((row, left)) = points.next() {
        let mut right = left + 1;
        while points.next_if_eq(&(row, right)).is_some() {
            right += 1;
        }
        match lowest.get(&(left, right)).filter(|&&it: &&usize| found[it][1] == row) {
            Some(&above) => found[above][1] += 1,
            None => {
                lowest.insert((left, right), found.len());
                found.push([-row, row + 1, -left, right]);
            }
        }
    }
    found.sort_by_key(|[up, down, left, right]| Reverse((up + down) * (left + right)));
    found
}
