//! A puzzle, validated once so that no engine has to.
//!
//! Its fields are private to this folder, so that each rule is written once. Everything else asks
//! the questions in [`rules`] and [`symmetry`].

mod derived;
mod kind;
mod rules;
mod symmetry;

use serde::Serialize;

pub use self::kind::{Kind, KindName, KindSpec, PieceName};
pub use self::rules::Rule;
pub use self::symmetry::{Flip, Mirror};
use crate::model::{Cell, Frame, Point};

/// The longest side of a board: a row or a column then fits a byte.
const MAX_SIDE: usize = 256;

/// A puzzle as a caller describes it. A piece is an index into `kinds`, and a place.
#[derive(Clone, Debug)]
pub struct PuzzleSpec {
    pub height: usize,
    pub width: usize,
    pub walls: Vec<Point>,
    pub kinds: Vec<KindSpec>,
    pub start: Vec<(usize, Point)>,
    pub goal: Vec<(usize, Point)>,
    /// Whether the goal may leave pieces out.
    pub partial: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPuzzle {
    #[error("a board's sides are 1 to {MAX_SIDE}, not {0}x{1}")]
    Size(usize, usize),
    #[error("kind {0} must fit the board and have distinct cells, the first at (0, 0)")]
    Shape(usize),
    #[error("there is no kind {0}")]
    UnknownKind(usize),
    #[error("the piece or wall at row {}, column {} leaves the board", .0.0, .0.1)]
    OffBoard(Point),
    #[error("the piece at row {}, column {} overlaps a piece or a wall", .0.0, .0.1)]
    Overlap(Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub kind: usize,
    pub place: Cell,
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    frame: Frame,
    /// For each cell, whether it is a wall. The padding is.
    walls: Vec<bool>,
    kinds: Vec<Kind>,
    start: Vec<Piece>,
    goal: Vec<Piece>,
    partial: bool,
}

impl Puzzle {
    pub fn new(spec: PuzzleSpec) -> Result<Self, InvalidPuzzle> {
        let PuzzleSpec { height, width, partial, .. } = spec;
        if ![height, width].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(InvalidPuzzle::Size(height, width));
        }
        let frame = Frame { height, width };
        let mut walls = vec![true; frame.padded_area()];
        frame.cells().for_each(|cell| walls[cell] = false);
        for point in spec.walls {
            walls[frame.cell(point).ok_or(InvalidPuzzle::OffBoard(point))?] = true;
        }
        let kinds = (spec.kinds.into_iter().enumerate())
            .map(|(index, kind)| Kind::new(kind, frame).ok_or(InvalidPuzzle::Shape(index)))
            .collect::<Result<_, _>>()?;
        let mut puzzle = Self { frame, walls, kinds, start: vec![], goal: vec![], partial };
        puzzle.start = puzzle.place_all(&spec.start)?;
        puzzle.goal = puzzle.place_all(&spec.goal)?;
        Ok(puzzle)
    }

    pub(crate) fn place_all(&self, pieces: &[(usize, Point)]) -> Result<Vec<Piece>, InvalidPuzzle> {
        let mut taken = self.walls.clone();
        let place_one = |&(kind, point): &(usize, Point)| {
            let shape = &self.kinds.get(kind).ok_or(InvalidPuzzle::UnknownKind(kind))?.shape;
            let place = self.frame.cell(point).filter(|_| shape.fits_frame(self.frame, point));
            let place = place.ok_or(InvalidPuzzle::OffBoard(point))?;
            if shape.cells(place).any(|cell| std::mem::replace(&mut taken[cell], true)) {
                return Err(InvalidPuzzle::Overlap(point));
            }
            Ok(Piece { kind, place })
        };
        pieces.iter().map(place_one).collect()
    }

    pub(crate) fn frame(&self) -> Frame {
        self.frame
    }

    pub(crate) fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    pub(crate) fn kind(&self, kind: usize) -> &Kind {
        &self.kinds[kind]
    }

    pub(crate) fn start(&self) -> &[Piece] {
        &self.start
    }

    /// The pieces that the goal places, for engines to aim at. [`Self::is_goal`] is the test.
    pub(crate) fn goal(&self) -> &[Piece] {
        &self.goal
    }

    pub(crate) fn cells_of(&self, piece: Piece) -> impl Iterator<Item = Cell> + Clone + '_ {
        self.kinds[piece.kind].shape.cells(piece.place)
    }

    /// How many of the pieces are of each kind.
    pub(crate) fn census(&self, pieces: &[Piece]) -> Vec<usize> {
        let mut counts = vec![0; self.kinds.len()];
        pieces.iter().for_each(|piece| counts[piece.kind] += 1);
        counts
    }

    /// The number of cells that are not walls.
    pub(crate) fn floor_area(&self) -> usize {
        self.walls.iter().filter(|&&wall| !wall).count()
    }

    pub(crate) fn hole_count(&self) -> usize {
        let covered: usize = self.start.iter().map(|p| self.kinds[p.kind].shape.area()).sum();
        self.floor_area() - covered
    }

    pub(crate) fn name(&self, piece: Piece) -> PieceName {
        PieceName { kind: self.kinds[piece.kind].name(), place: self.frame.point(piece.place) }
    }

    /// All that a search's layers depend on. Saved searches hold a hash of it, so a new rule may
    /// add to it only for puzzles that use that rule.
    pub(crate) fn identity(&self) -> impl Serialize {
        let sorted = |pieces: &[Piece]| {
            let points = pieces.iter().map(|piece| (piece.kind, self.frame.point(piece.place)));
            let mut points: Vec<_> = points.collect();
            points.sort_unstable();
            points
        };
        (
            self.frame.width,
            self.frame.cells().map(|cell| self.walls[cell]).collect::<Vec<_>>(),
            self.kinds.iter().map(Kind::mobility).collect::<Vec<_>>(),
            sorted(&self.start),
            sorted(&self.goal),
        )
    }
}
