//! Slides, and the three ways to count them.

use bytemuck::{Pod, Zeroable};

use crate::model::{Cell, Direction, Frame};

/// One piece going one cell, packed so that millions are cheap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Step(u32);

impl Step {
    pub fn new(from: Cell, direction: Direction) -> Self {
        Self((from as u32) << 2 | direction as u32)
    }

    /// The piece's place before the step.
    pub fn from(self) -> Cell {
        (self.0 >> 2) as Cell
    }

    pub fn direction(self) -> Direction {
        Direction::ALL[self.0 as usize & 3]
    }

    pub fn to(self, frame: Frame) -> Cell {
        frame.next(self.from(), self.direction())
    }

    /// The step that takes this one back.
    pub fn reversed(self, frame: Frame) -> Self {
        Self::new(self.to(frame), self.direction().opposite())
    }
}

/// One straight slide, from the piece's place at that time.
// Laid out as a step is, so that a solution can be joined where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Slide {
    pub row: u8,
    pub col: u8,
    pub to_row: u8,
    pub to_col: u8,
}

impl Slide {
    pub(crate) fn between(frame: Frame, from: Cell, to: Cell) -> Self {
        let ([row, col], [to_row, to_col]) = (frame.coordinates(from), frame.coordinates(to));
        Self { row, col, to_row, to_col }
    }

    /// How many steps it is, if it is straight.
    pub(crate) fn distance(self) -> u8 {
        self.row.abs_diff(self.to_row) + self.col.abs_diff(self.to_col)
    }

    pub fn from_bytes([row, col, to_row, to_col]: [u8; 4]) -> Self {
        Self { row, col, to_row, to_col }
    }

    pub fn to_bytes(self) -> [u8; 4] {
        [self.row, self.col, self.to_row, self.to_col]
    }
}

/// Joins steps into slides that are as long as can be.
pub fn join_steps(frame: Frame, steps: &[Step]) -> impl Iterator<Item = Slide> {
    let slide =
        move |run: &[Step]| Slide::between(frame, run[0].from(), run[run.len() - 1].to(frame));
    Metric::Straight.moves_of(frame, steps).map(slide)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// One piece, one cell. Ties go to the fewest moves.
    Steps,
    /// One piece, any distance in one line. Ties go to the fewest steps.
    Straight,
    /// One piece, along any path. Ties go to the fewest steps.
    Moves,
}

impl Metric {
    pub const ALL: [Self; 3] = [Self::Steps, Self::Straight, Self::Moves];

    pub fn name(self) -> &'static str {
        ["steps", "straight", "moves"][self as usize]
    }

    /// Splits a solution into the runs of steps that count as one each.
    pub(crate) fn moves_of(self, frame: Frame, steps: &[Step]) -> impl Iterator<Item = &[Step]> {
        steps.chunk_by(move |a, b| match self {
            Self::Steps => false,
            Self::Straight => *b == Step::new(a.to(frame), a.direction()),
            Self::Moves => b.from() == a.to(frame),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    pub steps: u64,
    pub straight: u64,
    pub moves: u64,
}

impl Length {
    pub fn get(self, metric: Metric) -> u64 {
        [self.steps, self.straight, self.moves][metric as usize]
    }

    pub(crate) fn combined(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        let [steps, straight, moves] = Metric::ALL.map(|it| by(self.get(it), other.get(it)));
        Self { steps, straight, moves }
    }
}
