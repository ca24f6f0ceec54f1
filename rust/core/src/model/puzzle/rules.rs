//! The rules, as questions: may this kind stand here, and may it take this step.

use super::{Kind, Piece, Puzzle};
use crate::model::{Cell, Direction};

/// What a puzzle can have beyond free rectangles on an open board, with a full goal.
///
/// Each engine, heuristic and shortener lists the rules that it honours, and is left out of a
/// puzzle that uses any other. So a new rule is safe before anything knows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Walls,
    /// Pieces that are not rectangles.
    Shapes,
    /// Pieces of one shape that are not interchangeable.
    Labels,
    AxisLocks,
    /// The goal places only some of the pieces.
    PartialGoal,
    /// Cells that only some kinds may enter. An engine that does not list this gets them walled up.
    Doors,
    /// An engine that does not list this is given each goal alone.
    SeveralGoals,
}

impl Puzzle {
    /// The rules that this puzzle uses.
    pub fn rules(&self) -> Vec<Rule> {
        let uses = [
            (Rule::Walls, self.floor_area() < self.frame.area()),
            (Rule::Shapes, self.kinds.iter().any(|kind| !kind.shape.is_rectangle())),
            (Rule::Labels, self.kinds.iter().any(|kind| kind.label.is_some())),
            (Rule::AxisLocks, self.kinds.iter().any(Kind::is_locked)),
            (Rule::PartialGoal, !self.has_full_goal()),
            (Rule::Doors, self.has_doors),
            (Rule::SeveralGoals, self.has_several_goals()),
        ];
        uses.into_iter().filter_map(|(rule, is_used)| is_used.then_some(rule)).collect()
    }

    pub(crate) fn uses_only(&self, rules: &[Rule]) -> bool {
        self.rules().iter().all(|rule| rules.contains(rule))
    }

    /// Whether no piece may ever cover a cell. The padding is wall.
    pub(crate) fn is_wall(&self, cell: Cell) -> bool {
        self.walls[cell]
    }

    /// [`Self::is_wall`] for every cell.
    pub(crate) fn walls(&self) -> &[bool] {
        &self.walls
    }

    pub(crate) fn has_doors(&self) -> bool {
        self.has_doors
    }

    /// For each cell, whether it is a wall or a door.
    pub(crate) fn barred(&self) -> &[bool] {
        &self.barred
    }

    /// May a piece of this kind cover this cell?
    #[inline]
    pub(crate) fn may_cover(&self, kind: usize, cell: Cell) -> bool {
        !self.barred[cell] || self.kinds[kind].doors.binary_search(&cell).is_ok()
    }

    /// Whether walls and doors keep every piece without doors from ever getting to a cell.
    pub(crate) fn is_outside(&self, cell: Cell) -> bool {
        self.outside[cell]
    }

    /// The cells of each part of the floor that walls alone divide it into, its first cell first.
    pub(crate) fn walled_regions(&self) -> impl Iterator<Item = Vec<Cell>> {
        let mut seen = self.walls.to_vec();
        self.frame.cells().filter_map(move |first| {
            let (mut stack, mut cells) = ((!seen[first]).then(|| vec![first])?, Vec::new());
            while let Some(cell) = stack.pop() {
                if !std::mem::replace(&mut seen[cell], true) {
                    cells.push(cell);
                    stack.extend(self.frame.neighbours(cell));
                }
            }
            Some(cells)
        })
    }

    /// For each cell, whether walls and doors part it from all of these.
    pub(crate) fn beyond_rooms_of(&self, cells: Vec<Cell>) -> Vec<bool> {
        let mut stack = cells;
        let mut beyond = vec![true; self.barred.len()];
        while let Some(cell) = stack.pop() {
            if !self.barred[cell] && std::mem::take(&mut beyond[cell]) {
                stack.extend(self.frame.neighbours(cell));
            }
        }
        beyond
    }

    /// May this piece stand here, other pieces aside?
    pub(crate) fn admits(&self, piece: Piece) -> bool {
        self.kinds[piece.kind].shape.fits_frame(self.frame, self.frame.point(piece.place))
            && self.cells_of(piece).all(|cell| self.may_cover(piece.kind, cell))
    }

    /// May this piece take a step from here, if only the cells for which `is_free` holds are free?
    #[inline]
    pub(crate) fn may_step(
        &self,
        piece: Piece,
        direction: Direction,
        is_free: impl Fn(Cell) -> bool,
    ) -> bool {
        self.may_step_into_holes(piece, direction, |cell| is_free(cell) && !self.walls[cell])
    }

    /// The same, and quicker, where `is_hole` holds for no wall.
    #[inline(always)]
    pub(crate) fn may_step_into_holes(
        &self,
        piece: Piece,
        direction: Direction,
        is_hole: impl Fn(Cell) -> bool,
    ) -> bool {
        let kind = &self.kinds[piece.kind];
        kind.slides(direction)
            && kind.shape.leading(piece.place, direction).all(is_hole)
            && (!self.has_doors || self.owns_doors_ahead(piece, direction))
    }

    #[inline(never)]
    fn owns_doors_ahead(&self, Piece { kind, place }: Piece, direction: Direction) -> bool {
        self.kinds[kind].shape.leading(place, direction).all(|cell| self.may_cover(kind, cell))
    }

    /// The longest side of any piece.
    pub(crate) fn span(&self) -> usize {
        self.kinds.iter().map(|kind| kind.shape.height.max(kind.shape.width)).max().unwrap_or(1)
    }

    pub(crate) fn has_only_units(&self) -> bool {
        self.kinds.iter().all(Kind::is_unit)
    }

    /// How many pieces are not of the fluid.
    pub(crate) fn solid_count(&self) -> usize {
        let fluid = self.fluid_kind();
        self.start.iter().filter(|piece| Some(piece.kind) != fluid).count()
    }

    /// The most numerous kind of unit. Within a connected region such pieces can be rearranged at
    /// will, so they can be treated as a fluid.
    pub(crate) fn fluid_kind(&self) -> Option<usize> {
        let counts = self.census(&self.start);
        (0..counts.len())
            .filter(|&kind| self.kinds[kind].is_unit())
            .max_by_key(|&kind| counts[kind])
    }
}
