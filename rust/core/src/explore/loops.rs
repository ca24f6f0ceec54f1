//! Loop erasure: a walk without the stretches that come back to a position, or to a piece's place.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::algorithms::Excursions;
use crate::model::{Cell, Direction, Grid, Puzzle, Slide, Step, join_steps};
use crate::runtime::{Budget, Claim, Stop};

/// A walk is taken in windows whose steps enter so many cells, which bounds the tables.
const WINDOW: usize = 1 << 18;
/// The most that the tables take for each of those cells.
const BYTES_PER_CELL: usize = 96;

/// The same walk without its loops. `None` unless each slide is one legal step, or if it is stopped.
pub fn without_loops(puzzle: &Puzzle, walk: &[Slide], budget: &Budget) -> Option<Vec<Slide>> {
    let (frame, mut eraser) = (puzzle.frame(), LoopEraser::new(puzzle, budget));
    for slide in walk {
        let from = frame.cell((slide.row.into(), slide.col.into()))?;
        let to = frame.cell((slide.to_row.into(), slide.to_col.into()))?;
        let (grid, direction) = (&eraser.grid, Direction::between(from, to));
        let id = grid.owner(from).filter(|&id| grid.pieces()[id].place == from)?;
        (slide.distance() == 1 && grid.can_step(id, direction)).then_some(())?;
        eraser.push(Step::new(from, direction)).ok()?;
    }
    eraser.finish().ok()
}

/// Takes in legal steps one by one, and keeps only those that are needed to end in the same position.
pub struct LoopEraser<'a> {
    grid: Grid<'a>,
    budget: &'a Budget,
    excursions: Excursions,
    entered: usize,
    /// What is left of the earlier windows.
    kept: Vec<Step>,
    windows: usize,
    claim: Claim<'a>,
}

impl<'a> LoopEraser<'a> {
    pub fn new(puzzle: &'a Puzzle, budget: &'a Budget) -> Self {
        let grid = Grid::new(puzzle, puzzle.start());
        let excursions = Excursions::new(puzzle.frame(), puzzle.start().len());
        let claim = budget.claim();
        Self { grid, budget, excursions, entered: 0, kept: Vec::new(), windows: 0, claim }
    }

    pub fn push(&mut self, step: Step) -> Result<(), Stop> {
        let id = self.grid.play(step);
        let shape = &self.grid.kind(id).shape;
        self.excursions.push(id, shape, step);
        self.entered += shape.entered(step).len();
        if self.entered < WINDOW { Ok(()) } else { self.end_window() }
    }

    pub fn finish(mut self) -> Result<Vec<Slide>, Stop> {
        self.end_window()?;
        let puzzle = self.grid.puzzle;
        // A loop may span windows, and shows once they have shrunk.
        if self.windows > 1 && self.kept.len() < self.windows * WINDOW / 8 {
            let mut again = Self::new(puzzle, self.budget);
            self.kept.iter().try_for_each(|&step| again.push(step))?;
            again.end_window()?;
            self = again;
        }
        self.claim.add(size_of_val(&*self.kept))?;
        Ok(join_steps(puzzle.frame(), &self.kept).collect())
    }

    /// A position is known by a Zobrist hash of its kinds' places, so like pieces may change places
    /// in a loop. Whoever uses the walk replays it, which would show a collision.
    fn end_window(&mut self) -> Result<(), Stop> {
        self.budget.check()?;
        let _tables = self.budget.claim_for(BYTES_PER_CELL * self.entered)?;
        let (frame, pieces) = (self.grid.puzzle.frame(), self.grid.pieces());
        let key =
            |kind: usize, place: Cell| xxh3_64(&((kind as u64) << 32 | place as u64).to_le_bytes());
        // Each step with the position after it, and how many steps lead to each position.
        let mut path: Vec<(Step, u64)> = Vec::new();
        let (mut position, mut lengths) = (0, HashMap::from([(0, 0)]));
        self.excursions.drain(|id, step| {
            let kind = pieces[id as usize].kind;
            position ^= key(kind, step.from()) ^ key(kind, step.to(frame));
            path.push((step, position));
            let length = *lengths.entry(position).or_insert(path.len());
            for (_, left) in path.drain(length..).filter(|&(_, it)| it != position) {
                lengths.remove(&left);
            }
        });
        self.claim.reserve(&mut self.kept, path.len())?;
        self.kept.extend(path.iter().map(|&(step, _)| step));
        (self.entered, self.windows) = (0, self.windows + 1);
        Ok(())
    }
}
