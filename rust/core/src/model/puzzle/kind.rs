//! Kinds: what interchangeable pieces share.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::MAX_SIDE;
use crate::model::{Cell, Direction, Frame, Point, Shape};

/// A kind as a caller describes it.
#[derive(Clone, Debug)]
pub struct KindSpec {
    /// Relative to the piece's place.
    pub cells: Vec<Point>,
    pub sideways: bool,
    pub up_and_down: bool,
    pub label: Option<String>,
    /// The doors that it may enter. They are wall to every kind that does not list them.
    pub doors: Vec<Point>,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub shape: Shape,
    pub(super) sideways: bool,
    pub(super) up_and_down: bool,
    pub(super) label: Option<Arc<str>>,
    /// Sorted.
    pub(super) doors: Arc<[Cell]>,
}

impl Kind {
    /// It shares the shape of `last` if it can, since a board may have 65,535 kinds of one shape.
    pub(super) fn new(spec: KindSpec, frame: Frame, last: Option<&Self>) -> Option<Self> {
        let KindSpec { mut cells, sideways, up_and_down, label, doors } = spec;
        let mut doors: Vec<Cell> =
            doors.into_iter().map(|it| frame.cell(it)).collect::<Option<_>>()?;
        doors.sort_unstable();
        cells.sort_unstable();
        let near =
            |&(row, col): &Point| row.unsigned_abs().max(col.unsigned_abs()) < MAX_SIDE as u32;
        if cells.first() != Some(&(0, 0))
            || !cells.is_sorted_by(|a, b| a < b)
            || !cells.iter().all(near)
        {
            return None;
        }
        let like = last.map(|it| &it.shape).filter(|it| it.points() == cells);
        let shape = like.cloned().unwrap_or_else(|| Shape::new(cells, frame));
        let fits = shape.height <= frame.height && shape.width <= frame.width;
        fits.then_some(Self {
            shape,
            sideways,
            up_and_down,
            label: label.map(Arc::from),
            doors: doors.into(),
        })
    }

    /// May this kind move along this direction's axis?
    pub fn slides(&self, direction: Direction) -> bool {
        if direction.is_sideways() { self.sideways } else { self.up_and_down }
    }

    /// The directions in which it slides.
    pub fn directions(&self) -> impl Iterator<Item = Direction> + '_ {
        Direction::ALL.into_iter().filter(|&direction| self.slides(direction))
    }

    pub fn is_locked(&self) -> bool {
        !(self.sideways && self.up_and_down)
    }

    /// Whether its axes could take it so many rows and columns away.
    pub fn may_travel(&self, [rows, cols]: [u32; 2]) -> bool {
        (self.up_and_down || rows == 0) && (self.sideways || cols == 0)
    }

    pub fn doors(&self) -> &[Cell] {
        &self.doors
    }

    /// Whether this is a 1x1 piece that may step onto any hole beside it but a door.
    pub fn is_unit(&self) -> bool {
        self.shape.area() == 1 && !self.is_locked() && self.doors.is_empty()
    }

    /// All that decides how it moves, doors aside.
    pub fn mobility(&self) -> impl Ord + Serialize {
        (self.shape.points(), self.sideways, self.up_and_down)
    }

    pub fn name(&self) -> KindName {
        let Shape { height, width, .. } = self.shape;
        match &self.label {
            Some(label) => KindName::Labelled(label.to_string()),
            None if self.shape.is_rectangle() => KindName::Rectangle { height, width },
            None => KindName::Other { area: self.shape.area(), height, width },
        }
    }
}

/// A kind as a message names it, such as "3x4 piece".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KindName {
    Labelled(String),
    Rectangle { height: usize, width: usize },
    Other { area: usize, height: usize, width: usize },
}

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Labelled(label) => write!(f, "piece {}", label.escape_debug()),
            Self::Rectangle { height, width } => write!(f, "{height}x{width} piece"),
            Self::Other { area, height, width } => write!(f, "{area}-cell {height}x{width} piece"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {kind} at row {}, column {}", place.0, place.1)]
pub struct PieceName {
    pub kind: KindName,
    pub place: Point,
}
