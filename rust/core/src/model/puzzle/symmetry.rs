//! Mirror symmetry.
//!
//! If a reflection maps the kinds, their rules and the set of goals each onto itself, a position and its
//! image are equally far from the goal, and a search needs only one of them.

use std::collections::BTreeSet;

use crate::model::{Cell, Direction, Piece, Point, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flip {
    LeftRight,
    TopBottom,
}

impl Flip {
    /// The image of a point in a box whose last row and column are those of `corner`.
    fn apply(self, (row, col): Point, corner: Point) -> Point {
        match self {
            Self::LeftRight => (row, corner.1 - col),
            Self::TopBottom => (corner.0 - row, col),
        }
    }
}

pub struct Mirror<'p> {
    puzzle: &'p Puzzle,
    pub flip: Flip,
    /// For each kind, the kind of its image.
    pub twins: Vec<usize>,
    /// For each kind, the cell of its shape whose image is the twin's place.
    pub pivots: Vec<Point>,
}

impl Puzzle {
    /// The first reflection that is a symmetry, and moves any cell.
    pub(crate) fn mirror(&self) -> Option<Mirror<'_>> {
        let flips = [(Flip::LeftRight, self.frame.width), (Flip::TopBottom, self.frame.height)];
        flips.into_iter().filter(|&(_, side)| side > 1).find_map(|(it, _)| Mirror::of(self, it))
    }
}

impl<'p> Mirror<'p> {
    /// Is this reflection a symmetry?
    fn of(puzzle: &'p Puzzle, flip: Flip) -> Option<Self> {
        let first_after_flip = |points: &[Point]| {
            points.iter().copied().min_by_key(|&point| flip.apply(point, (0, 0)))
        };
        let pivots = puzzle.kinds().iter().map(|kind| first_after_flip(kind.shape.points()));
        let mut mirror =
            Self { puzzle, flip, twins: vec![], pivots: pivots.collect::<Option<_>>()? };
        let census = puzzle.census(puzzle.start());
        let mut wanted = vec![BTreeSet::new(); census.len()];
        puzzle.goals().flatten().for_each(|piece| _ = wanted[piece.kind].insert(piece.place));
        let mut twins = vec![None; census.len()];
        for kind in 0..census.len() {
            if twins[kind].is_none() {
                let twin = (kind..census.len()).find(|&twin| {
                    twins[twin].is_none()
                        && census[kind] == census[twin]
                        && mirror.maps(kind, twin, &wanted)
                })?;
                (twins[kind], twins[twin]) = (Some(twin), Some(kind));
            }
        }
        mirror.twins = twins.into_iter().collect::<Option<_>>()?;
        (!puzzle.has_several_goals() || mirror.maps_goals()).then_some(mirror)
    }

    /// Whether the image of each goal is a goal.
    fn maps_goals(&self) -> bool {
        let packed = |pieces: &mut dyn Iterator<Item = Piece>| {
            let mut words: Vec<u64> =
                pieces.map(|it| (it.kind as u64) << 32 | it.place as u64).collect();
            words.sort_unstable();
            words
        };
        let goals: BTreeSet<_> =
            self.puzzle.goals().map(|goal| packed(&mut goal.iter().copied())).collect();
        self.puzzle
            .goals()
            .all(|goal| goals.contains(&packed(&mut goal.iter().map(|&it| self.piece(it)))))
    }

    /// Whether one kind's image has the other's shape, axes, goal places and cells to cover.
    /// `wanted` has for each kind its places in any goal.
    fn maps(&self, kind: usize, twin: usize, wanted: &[BTreeSet<Cell>]) -> bool {
        let (this, that) = (self.puzzle.kind(kind), self.puzzle.kind(twin));
        let (top, left) = self.pivots[kind];
        let image = |&(row, col): &Point| self.flip.apply((row - top, col - left), (0, 0));
        let is_wanted = |&place: &Cell| wanted[twin].contains(&self.place(Piece { kind, place }));
        let covers_alike = |cell| {
            self.puzzle.may_cover(kind, cell) == self.puzzle.may_cover(twin, self.cell(cell))
        };
        this.directions().eq(that.directions())
            && this.shape.area() == that.shape.area()
            && this.shape.points().iter().all(|point| that.shape.points().contains(&image(point)))
            && wanted[kind].len() == wanted[twin].len()
            && wanted[kind].iter().all(is_wanted)
            && self.puzzle.frame().cells().all(covers_alike)
    }

    fn cell(&self, cell: Cell) -> Cell {
        let frame = self.puzzle.frame();
        let corner = (frame.height as i32 - 1, frame.width as i32 - 1);
        let (row, col) = self.flip.apply(frame.point(cell), corner);
        frame.at(row as usize, col as usize)
    }

    fn place(&self, piece: Piece) -> Cell {
        let (row, col) = self.pivots[piece.kind];
        let offset = row as isize * self.puzzle.frame().stride() as isize + col as isize;
        self.cell(piece.place.wrapping_add_signed(offset))
    }

    pub fn direction(&self, direction: Direction) -> Direction {
        let reflected = direction.is_sideways() == (self.flip == Flip::LeftRight);
        if reflected { direction.opposite() } else { direction }
    }

    pub fn piece(&self, piece: Piece) -> Piece {
        Piece { kind: self.twins[piece.kind], place: self.place(piece) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::{CLASSIC, drawn};

    #[test]
    fn walls_pieces_and_goal_must_all_be_symmetric() {
        for (start, goal, flip) in [
            (CLASSIC.0, CLASSIC.1, Some(Flip::LeftRight)),
            ("a../.../...", ".../..a/...", Some(Flip::TopBottom)),
            ("a../.../...", ".../.../..a", None),
            ("a.#/.../...", "..#/.../.a.", None),
            ("bb./b.a/...", ".../.../.a.", None),
            ("bb.cc/b.a.c", "..a../.....", Some(Flip::LeftRight)),
        ] {
            assert_eq!(drawn(start, goal).mirror().map(|it| it.flip), flip, "{start}");
        }
    }
}
