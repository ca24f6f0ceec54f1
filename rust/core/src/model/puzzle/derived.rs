//! Puzzles made from another. They are built here so that they inherit every rule.

use std::sync::Arc;

use super::{Kind, Piece, Puzzle};
use crate::model::{Cell, Frame, Grid, Point, Shape};

impl Puzzle {
    /// The most memory that a derived puzzle of one goal takes while it is built, with so many kinds and pieces.
    pub(crate) fn derived_bytes(&self, kinds: usize, pieces: usize) -> usize {
        self.table_bytes(8, 16) + 2 * kinds * size_of::<Kind>() + 4 * pieces * size_of::<Piece>()
    }

    /// The same board, kinds and goals with another start, which is not validated.
    pub(crate) fn with_start(&self, start: Vec<Piece>) -> Self {
        Self { start: start.into(), ..self.clone() }
    }

    /// The same, with the pieces that have no doors shut in the rooms of these cells, if any.
    pub(crate) fn with_rooms(self, cells: Vec<Cell>) -> Self {
        let outside =
            if cells.is_empty() { self.barred.clone() } else { self.beyond_rooms_of(cells).into() };
        Self { outside, ..self }
    }

    /// The same board and kinds with other pieces, which are not validated.
    pub(crate) fn with_pieces(&self, start: Vec<Piece>, goal: Vec<Piece>) -> Self {
        Self { goals: Arc::new([goal.into()]), ..self.with_start(start) }
    }

    /// The same kinds without their doors, among other walls and with no pieces.
    pub(crate) fn walled_up(&self, walls: Vec<bool>) -> Self {
        let kinds = self.kinds.iter().map(|kind| Kind { doors: Arc::default(), ..kind.clone() });
        Self::without_pieces(self.frame, walls.into(), kinds.collect(), self.partial)
    }

    /// The puzzle without its outermost rows and columns, if those are all wall.
    pub(crate) fn unframed(&self) -> Option<Self> {
        let Frame { height, width } = self.frame;
        if height.min(width) < 3 {
            return None;
        }
        let frame = Frame { height: height - 2, width: width - 2 };
        let inner = |cell| {
            let (row, col) = self.frame.point(cell);
            frame.cell((row - 1, col - 1))
        };
        let mut walls = vec![true; frame.padded_area()];
        for cell in self.frame.cells().filter(|&cell| !self.walls[cell]) {
            walls[inner(cell)?] = false;
        }
        let kind = |kind: &Kind| Kind {
            shape: Shape::new(kind.shape.points().to_vec(), frame),
            doors: kind.doors.iter().filter_map(|&door| inner(door)).collect(),
            ..kind.clone()
        };
        let moved = |pieces: &[Piece]| -> Vec<Piece> {
            pieces.iter().filter_map(|it| Some(Piece { place: inner(it.place)?, ..*it })).collect()
        };
        let kinds = self.kinds.iter().map(kind).collect();
        let board = Self::without_pieces(frame, walls.into(), kinds, self.partial);
        let goals = self.goals.iter().map(|goal| moved(goal).into()).collect();
        let indoors = self.frame.cells().filter(|&cell| self.has_doors && !self.outside[cell]);
        let board = Self { goals, ..board }.with_start(moved(&self.start));
        Some(board.with_rooms(indoors.filter_map(inner).collect()))
    }

    /// An easier puzzle that keeps only the `whole` kinds. The other pieces are cut into units if
    /// `cut` is set, and else taken off the board.
    pub(crate) fn relaxed(&self, whole: &[usize], cut: bool) -> Self {
        debug_assert!(!self.has_doors, "the units would need the doors of their pieces");
        let shape = Shape::new(vec![(0, 0)], self.frame);
        let mut kinds: Vec<_> = whole.iter().map(|&kind| self.kinds[kind].clone()).collect();
        kinds.push(Kind {
            shape,
            sideways: true,
            up_and_down: true,
            label: None,
            doors: Arc::new([]),
        });
        let mut new_kinds = vec![None; self.kinds.len()];
        whole.iter().enumerate().for_each(|(new, &old)| new_kinds[old] = Some(new));
        let unit = |place| Piece { kind: whole.len(), place };
        let [start, goal] = [self.start(), self.goal()].map(|pieces| {
            let mut parts = Vec::new();
            for &piece in pieces {
                match new_kinds[piece.kind] {
                    Some(kind) => parts.push(Piece { kind, ..piece }),
                    None if cut => parts.extend(self.cells_of(piece).map(unit)),
                    None => {}
                }
            }
            parts
        });
        Self::without_pieces(self.frame, self.walls.clone(), kinds, self.partial)
            .with_pieces(start, goal)
    }

    /// These cells as a puzzle, with the pieces that the start and the goal have wholly within them.
    pub(crate) fn part(&self, cells: &[Cell], ends: &[Grid; 2]) -> Self {
        let points = || cells.iter().map(|&cell| self.frame.point(cell));
        let (top, left) = points().fold((i32::MAX, i32::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let within = |(row, col): Point| ((row - top) as usize, (col - left) as usize);
        let (bottom, right) =
            points().map(within).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let frame = Frame { height: bottom + 1, width: right + 1 };
        let cells = cells.iter().zip(points().map(within)).map(|(&cell, (row, col))| {
            (frame.at(row, col), ends.each_ref().map(|grid| grid.kind_placed_at(cell)))
        });
        let origin = (self.origin.0 + top, self.origin.1 + left);
        Self { origin, partial: self.partial, ..self.cropped(frame, cells) }
    }

    /// A part of the board as a puzzle with a full goal. `cells` gives each of its cells that is
    /// not wall, with the kind that has its place there at the start and in the goal.
    pub(crate) fn cropped(
        &self,
        frame: Frame,
        cells: impl Iterator<Item = (Cell, [Option<usize>; 2])>,
    ) -> Self {
        debug_assert!(!self.has_doors, "they would have to be moved to the new frame");
        let mut walls = vec![true; frame.padded_area()];
        let (mut kinds, mut new_kinds) = (Vec::new(), vec![None; self.kinds.len()]);
        let mut ends = [Vec::new(), Vec::new()];
        for (place, standing) in cells {
            walls[place] = false;
            for (pieces, old) in ends.iter_mut().zip(standing) {
                let Some(old) = old else { continue };
                let kind = *new_kinds[old].get_or_insert_with(|| {
                    let shape = Shape::new(self.kinds[old].shape.points().to_vec(), frame);
                    kinds.push(Kind { shape, ..self.kinds[old].clone() });
                    kinds.len() - 1
                });
                pieces.push(Piece { kind, place });
            }
        }
        let [start, goal] = ends;
        Self::without_pieces(frame, walls.into(), kinds, false).with_pieces(start, goal)
    }
}
