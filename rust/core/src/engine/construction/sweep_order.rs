//! The sweep order: the order in which cells are finished.

use std::collections::BinaryHeap;

use crate::model::{Cell, Direction, Frame, Puzzle};

pub struct SweepOrder {
    /// Every cell that is not a wall.
    pub cells: Vec<Cell>,
    /// For each cell, its index in `cells`.
    pub ranks: Vec<u32>,
    /// The direction in which the first strips follow each other.
    pub heading: Direction,
    /// How many cells come before the strips turn.
    pub turn: usize,
}

impl SweepOrder {
    /// Walks strips of `thickness` lines back and forth, so that the work stays in one place.
    ///
    /// The `last_lines` are walked crosswise, so that the last pieces have a square to move in.
    pub fn new(puzzle: &Puzzle, thickness: usize, last_lines: usize, variant: u64) -> Self {
        let board = Orientation::new(puzzle.frame(), variant);
        let Orientation { depth, breadth, .. } = board;
        let lines =
            if 2 * breadth > 3 * last_lines { depth.saturating_sub(last_lines) } else { depth };
        let mut cells: Vec<Cell> =
            strips(lines, breadth, thickness).map(|(line, at)| board.cell(line, at)).collect();
        let turn = cells.iter().filter(|&&cell| !puzzle.is_wall(cell)).count();
        let ends_far = lines.div_ceil(thickness) % 2 == 1;
        let crosswise =
            |(at, line)| board.cell(lines + line, if ends_far { breadth - 1 - at } else { at });
        cells.extend(strips(breadth, depth - lines, thickness).map(crosswise));
        Self::of(puzzle, &cells, board, turn)
    }

    /// `cells` are all those of the board.
    pub fn of(puzzle: &Puzzle, cells: &[Cell], board: Orientation, turn: usize) -> Self {
        let cells = dead_ends_first(puzzle, cells);
        Self { ranks: ranks(puzzle.frame(), &cells), cells, heading: board.heading(), turn }
    }
}

/// A board as `depth` lines of `breadth` cells, counted from one of its corners.
#[derive(Clone, Copy)]
pub struct Orientation {
    pub depth: usize,
    pub breadth: usize,
    frame: Frame,
    by_rows: bool,
    variant: u64,
}

impl Orientation {
    /// Three bits of `variant` choose the first corner and, on a squarish board, the axis.
    pub fn new(frame: Frame, variant: u64) -> Self {
        let Frame { height, width } = frame;
        let squarish = height.max(width) < 2 * height.min(width);
        let by_rows = if squarish { variant & 4 == 0 } else { height > width };
        let (depth, breadth) = if by_rows { (height, width) } else { (width, height) };
        Self { depth, breadth, frame, by_rows, variant }
    }

    pub fn cell(self, line: usize, along: usize) -> Cell {
        let flip = |at, side: usize, bit| if self.variant & bit == 0 { at } else { side - 1 - at };
        let (row, col) = if self.by_rows { (line, along) } else { (along, line) };
        self.frame.at(flip(row, self.frame.height, 1), flip(col, self.frame.width, 2))
    }

    fn heading(self) -> Direction {
        let (forward, bit) =
            if self.by_rows { (Direction::Down, 1) } else { (Direction::Right, 2) };
        if self.variant & bit == 0 { forward } else { forward.opposite() }
    }
}

/// The line of each cell of a rectangle, and how far along that it is, in the order of the walk.
fn strips(lines: usize, length: usize, thickness: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..lines).step_by(thickness).enumerate().flat_map(move |(strip, first)| {
        let along = (0..length).map(move |at| if strip % 2 == 0 { at } else { length - 1 - at });
        along.flat_map(move |at| (first..lines.min(first + thickness)).map(move |line| (line, at)))
    })
}

fn ranks(frame: Frame, cells: &[Cell]) -> Vec<u32> {
    let mut ranks = vec![0; frame.padded_area()];
    cells.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell] = rank);
    ranks
}

/// Drops the walls, and brings forward each cell that they would cut off from the rest of the walk.
fn dead_ends_first(puzzle: &Puzzle, cells: &[Cell]) -> Vec<Cell> {
    let (ranks, mut seen) = (ranks(puzzle.frame(), cells), puzzle.walls().to_vec());
    let (mut order, mut frontier) = (Vec::with_capacity(cells.len()), BinaryHeap::new());
    for &last in cells.iter().rev() {
        if !std::mem::replace(&mut seen[last], true) {
            frontier.push(ranks[last]);
        }
        while let Some(rank) = frontier.pop() {
            let cell = cells[rank as usize];
            order.push(cell);
            let beside = puzzle.frame().neighbours(cell);
            let unseen =
                beside.into_iter().filter(|&next| !std::mem::replace(&mut seen[next], true));
            frontier.extend(unseen.map(|next| ranks[next]));
        }
    }
    order.reverse();
    order
}
