//! The order in which the cloud packs the cells.
//!
//! It goes by square blocks, so that the holes stay together, and in each block line by line, so that
//! no piece overhangs a gap. A column of blocks is a *lane*, and no piece may lie in two. The last
//! lines are one more lane, which is packed crosswise and ends in a square. There rows and columns
//! take turns, so that the last pieces still have a square to move in.

use std::ops::Range;

use crate::engine::construction::{Orientation, SweepOrder};
use crate::model::{Cell, Puzzle};

/// The sides of a block and of the last square, in lengths of the longest piece.
const BLOCK: usize = 3;
const SQUARE: usize = 5;

/// For each cell, its lane.
pub struct Lanes(Vec<u8>);

impl Lanes {
    /// `variant` chooses the first corner.
    pub fn plan(puzzle: &Puzzle, variant: u64) -> (Self, SweepOrder) {
        let (board, span) = (Orientation::new(puzzle.frame(), variant), puzzle.span());
        let Orientation { depth, breadth, .. } = board;
        // A narrow board is one lane, to its end.
        let is_broad = 2 * breadth > 3 * SQUARE * span;
        let (square, lane_count) =
            if is_broad { (SQUARE * span, breadth / (BLOCK * span)) } else { (breadth, 1) };
        let lines = depth.saturating_sub(square);
        let rows = lines.div_ceil(BLOCK * span);
        let share = |whole: usize, part, parts| whole * part / parts..whole * (part + 1) / parts;

        let (mut lanes, mut cells) = (vec![0; puzzle.frame().padded_area()], Vec::new());
        for row in 0..rows {
            // The last row of blocks ends where the crosswise lane begins.
            for lane in back_and_forth(0..lane_count, rows - row) {
                for line in share(lines, row, rows) {
                    for at in back_and_forth(share(breadth, lane, lane_count), line) {
                        lanes[board.cell(line, at)] = lane as u8 + u8::from(is_broad);
                        cells.push(board.cell(line, at));
                    }
                }
            }
        }
        let first = breadth - square;
        let mut last: Vec<_> =
            (0..breadth).flat_map(|at| (0..depth - lines).map(move |line| (line, at))).collect();
        last[first * (depth - lines)..]
            .sort_by_key(|&(line, at)| ((2 * line).min(2 * (at - first) + 1), line + at));
        cells.extend(last.into_iter().map(|(line, at)| board.cell(lines + line, at)));
        (Self(lanes), SweepOrder::of(puzzle, &cells, board, 0))
    }

    pub fn are_in_one(&self, a: Cell, b: Cell) -> bool {
        self.0[a] == self.0[b]
    }
}

/// The range, backwards in odd turns.
fn back_and_forth(range: Range<usize>, turn: usize) -> impl Iterator<Item = usize> {
    let sum = range.start + range.end;
    range.map(move |at| if turn.is_multiple_of(2) { at } else { sum - 1 - at })
}
