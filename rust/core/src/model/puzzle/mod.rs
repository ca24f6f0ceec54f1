//! A puzzle, validated once so that no engine has to.
//!
//! Its fields are private to this folder, so that each rule is written once. Everything else asks
//! the questions in [`rules`], [`goals`] and [`symmetry`].

mod derived;
mod goals;
mod kind;
mod rules;
mod symmetry;

use std::sync::Arc;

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
    /// Any of them will do.
    pub goals: Vec<Vec<(usize, Point)>>,
    /// Whether a goal may leave pieces out.
    pub partial: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPuzzle {
    #[error("a board's sides are 1 to {MAX_SIDE}, not {0}x{1}")]
    Size(usize, usize),
    #[error(
        "kind {0} and its doors must fit the board, and its cells be distinct, the first at (0, 0)"
    )]
    Shape(usize),
    #[error("there is no kind {0}")]
    UnknownKind(usize),
    #[error("the piece or wall at row {}, column {} leaves the board", .0.0, .0.1)]
    OffBoard(Point),
    #[error("the piece at row {}, column {} overlaps a piece, a wall or a door", .0.0, .0.1)]
    Overlap(Point),
    #[error("a door is a wall too")]
    WalledDoor,
    #[error("there is no goal")]
    NoGoal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub kind: usize,
    pub place: Cell,
}

/// A clone shares all its parts, so a puzzle for each of many goals costs little.
#[derive(Clone, Debug)]
pub struct Puzzle {
    frame: Frame,
    /// Where its first cell lies on the board that the user gave.
    origin: Point,
    /// For each cell, whether it is a wall. The padding is.
    walls: Arc<[bool]>,
    /// For each cell, whether it is a wall or a door.
    barred: Arc<[bool]>,
    /// The same, or a cell beyond the doors, to which only the kinds with doors can get.
    outside: Arc<[bool]>,
    has_doors: bool,
    kinds: Arc<[Kind]>,
    start: Arc<[Piece]>,
    goals: Arc<[Arc<[Piece]>]>,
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
        let mut kinds = Vec::with_capacity(spec.kinds.len());
        for (index, kind) in spec.kinds.into_iter().enumerate() {
            kinds.push(Kind::new(kind, frame, kinds.last()).ok_or(InvalidPuzzle::Shape(index))?);
        }
        if kinds.iter().flat_map(Kind::doors).any(|&door| walls[door]) {
            return Err(InvalidPuzzle::WalledDoor);
        }
        if spec.goals.is_empty() {
            return Err(InvalidPuzzle::NoGoal);
        }
        let board = Self::without_pieces(frame, walls.into(), kinds, partial);
        let start = board.place_all(&spec.start)?;
        let goals = spec
            .goals
            .iter()
            .map(|goal| board.place_all(goal).map(Arc::from))
            .collect::<Result<_, _>>()?;
        let shut_in =
            start.iter().filter(|it| board.has_doors && board.kind(it.kind).doors.is_empty());
        let rooms = shut_in.flat_map(|&piece| board.cells_of(piece)).collect();
        Ok(Self { start: start.into(), goals, ..board }.with_rooms(rooms))
    }

    fn without_pieces(frame: Frame, walls: Arc<[bool]>, kinds: Vec<Kind>, partial: bool) -> Self {
        let mut barred = walls.clone();
        kinds.iter().flat_map(Kind::doors).for_each(|&it| Arc::make_mut(&mut barred)[it] = true);
        Self {
            frame,
            origin: (0, 0),
            walls,
            outside: barred.clone(),
            barred,
            has_doors: kinds.iter().any(|kind| !kind.doors.is_empty()),
            kinds: kinds.into(),
            start: Arc::new([]),
            goals: Arc::new([Arc::default()]),
            partial,
        }
    }

    pub(crate) fn place_all(&self, pieces: &[(usize, Point)]) -> Result<Vec<Piece>, InvalidPuzzle> {
        let mut taken = vec![false; self.frame.padded_area()];
        let place_one = |&(kind, point): &(usize, Point)| {
            let shape = &self.kinds.get(kind).ok_or(InvalidPuzzle::UnknownKind(kind))?.shape;
            let place = self.frame.cell(point).filter(|_| shape.fits_frame(self.frame, point));
            let place = place.ok_or(InvalidPuzzle::OffBoard(point))?;
            let mut takes = |cell| !std::mem::replace(&mut taken[cell], true);
            if !shape.cells(place).all(|cell| self.may_cover(kind, cell) && takes(cell)) {
                return Err(InvalidPuzzle::Overlap(point));
            }
            Ok(Piece { kind, place })
        };
        pieces.iter().map(place_one).collect()
    }

    /// About the memory of a table that has so many bytes for each cell, and for each piece or kind.
    pub(crate) fn table_bytes(&self, per_cell: usize, per_piece: usize) -> usize {
        per_cell * self.frame.padded_area() + per_piece * self.start.len().max(self.kinds.len())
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

    /// The cells of the floor and the holes among them, less any doors and what lies beyond.
    /// These decide how many positions there are.
    pub(crate) fn inner_floor_and_holes(&self) -> (usize, usize) {
        if !self.has_doors {
            return (self.floor_area(), self.hole_count());
        }
        let floor = self.outside.iter().filter(|&&outside| !outside).count();
        let covered = self.start.iter().flat_map(|&piece| self.cells_of(piece));
        (floor, floor.saturating_sub(covered.filter(|&cell| !self.outside[cell]).count()))
    }

    pub(crate) fn origin(&self) -> Point {
        self.origin
    }

    /// A cell's row and column on the board that the user gave.
    pub(crate) fn shown(&self, cell: Cell) -> Point {
        let (row, col) = self.frame.point(cell);
        (self.origin.0 + row, self.origin.1 + col)
    }

    pub(crate) fn name(&self, piece: Piece) -> PieceName {
        PieceName { kind: self.kinds[piece.kind].name(), place: self.shown(piece.place) }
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
        let doors = self.kinds.iter().map(Kind::doors).filter(|_| self.has_doors);
        let goals = self.goals().filter(|_| self.has_several_goals()).map(sorted);
        (
            self.frame.width,
            self.frame.cells().map(|cell| self.walls[cell]).collect::<Vec<_>>(),
            self.kinds.iter().map(Kind::mobility).collect::<Vec<_>>(),
            sorted(&self.start),
            sorted(&self.goals[0]),
            NewerRules { doors: doors.collect(), goals: goals.collect() },
        )
    }
}

/// The part of a puzzle's identity that is left out where it is empty.
#[derive(Serialize)]
struct NewerRules<'p> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    doors: Vec<&'p [Cell]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goals: Vec<Vec<(usize, Point)>>,
}
