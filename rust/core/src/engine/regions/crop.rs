//! The unlocked part of two boards, as a puzzle of its own.

use crate::model::{Board, Frame, Point, Puzzle, Step};

pub struct Crop {
    pub puzzle: Puzzle,
    /// Where its first cell lies on the whole board.
    corner: Point,
}

impl Crop {
    /// Both boards must have the same cells locked, and no piece locked in part.
    pub fn new(start: &Board, goal: &Board) -> Self {
        let whole = start.frame;
        let is_unlocked = |cell| !start.is_locked(cell);
        let (mut top, mut left, mut bottom, mut right) = (whole.height - 1, whole.width - 1, 0, 0);
        for row in 0..whole.height {
            for col in (0..whole.width).filter(|&col| is_unlocked(whole.at(row, col))) {
                (top, left, bottom, right) = (top.min(row), left.min(col), row, right.max(col));
            }
        }
        let frame =
            Frame { height: bottom.saturating_sub(top) + 1, width: right.saturating_sub(left) + 1 };
        let points = (0..frame.height).flat_map(|row| (0..frame.width).map(move |col| (row, col)));
        let cells = points.filter_map(|(row, col)| {
            let cell = whole.at(top + row, left + col);
            let kind_at = |board: &Board| board.grid().kind_placed_at(cell);
            is_unlocked(cell).then(|| (frame.at(row, col), [start, goal].map(kind_at)))
        });
        let puzzle = start.puzzle.cropped(frame, cells);
        Self { puzzle, corner: (top as i32, left as i32) }
    }

    /// Plays steps of the cropped puzzle on the whole board.
    pub fn replay(&self, steps: &[Step], board: &mut Board) {
        for step in steps {
            let (row, col) = self.puzzle.frame().point(step.from());
            let from =
                board.frame.at((row + self.corner.0) as usize, (col + self.corner.1) as usize);
            board.step(from, step.direction());
        }
    }
}
