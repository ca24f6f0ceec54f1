//! Who holds each cell, and when.

use crate::model::{Cell, Frame, Grid, Shape, Step};

/// Steps start far apart in time, so that new ones fit between them.
pub type Time = u32;
pub const NEVER: Time = Time::MAX;
pub type TimedPath = Vec<(Time, Step)>;

/// A piece holds a cell from the step that enters it to the step that leaves it, both included.
#[derive(Clone, Copy)]
struct Stay {
    from: Time,
    until: Time,
    piece: u32,
}

pub struct Timeline {
    frame: Frame,
    /// For each cell, in order of time.
    stays: Vec<Vec<Stay>>,
}

impl Timeline {
    /// The timeline of a solution, and the path of each piece.
    pub fn new(start: &Grid, steps: &[Step]) -> (Self, Vec<TimedPath>) {
        let frame = start.puzzle.frame();
        let mut stays = vec![Vec::new(); frame.padded_area()];
        let stay = |from, piece: usize| Stay { from, until: NEVER, piece: piece as u32 };
        let mut grid = start.clone();
        for (cell, stays) in stays.iter_mut().enumerate().filter(|&(cell, _)| !grid.is_hole(cell)) {
            stays.push(stay(0, grid.owner(cell).unwrap_or(start.pieces().len())));
        }
        let mut paths = vec![TimedPath::new(); start.pieces().len()];
        let gap = NEVER / (steps.len() as Time + 2);
        for (index, &step) in (1..).zip(steps) {
            let (id, time, back) = (grid.play(step), index * gap, step.reversed(frame));
            let shape = &grid.kind(id).shape;
            paths[id].push((time, step));
            for cell in shape.entered(step) {
                stays[cell].push(stay(time, id));
            }
            for cell in shape.entered(back) {
                stays[cell].last_mut().expect("it was there").until = time;
            }
        }
        (Self { frame, stays }, paths)
    }

    /// When another piece next enters these cells, which are free at this time.
    #[inline]
    pub fn next_entry(&self, cells: impl Iterator<Item = Cell>, time: Time, piece: usize) -> Time {
        cells.map(|cell| self.next_stay(cell, time, piece).0).fold(NEVER, Time::min)
    }

    /// The same, or if one of them is taken, when that is free again.
    #[inline]
    pub fn free_until(
        &self,
        mut cells: impl Iterator<Item = Cell>,
        time: Time,
        piece: usize,
    ) -> Result<Time, Time> {
        cells.try_fold(NEVER, |closes, cell| match self.next_stay(cell, time, piece) {
            (from, until) if from <= time => Err(until.saturating_add(1)),
            (from, _) => Ok(closes.min(from)),
        })
    }

    /// The first stay of another piece in the cell that is not over at this time.
    #[inline]
    fn next_stay(&self, cell: Cell, time: Time, piece: usize) -> (Time, Time) {
        let stays = &self.stays[cell];
        let later = &stays[stays.partition_point(|stay| stay.until < time)..];
        let stay = later.iter().find(|stay| stay.piece != piece as u32);
        stay.map_or((NEVER, NEVER), |stay| (stay.from, stay.until))
    }

    /// Takes a piece out, from its first place on.
    pub fn remove(&mut self, shape: &Shape, place: Cell, path: &TimedPath) {
        for (time, cell) in entries(shape, place, path) {
            let stays = &mut self.stays[cell];
            stays.remove(stays.partition_point(|stay| stay.from < time));
        }
    }

    /// Puts a piece in, on a path that is free.
    pub fn insert(&mut self, piece: usize, shape: &Shape, place: Cell, path: &TimedPath) {
        for (from, cell) in entries(shape, place, path) {
            let stays = &mut self.stays[cell];
            let index = stays.partition_point(|stay| stay.from < from);
            stays.insert(index, Stay { from, until: NEVER, piece: piece as u32 });
        }
        for &(time, step) in path {
            let back = step.reversed(self.frame);
            for cell in shape.entered(back) {
                let stays = &mut self.stays[cell];
                let index = stays.partition_point(|stay| stay.from < time);
                stays[index - 1].until = time;
            }
        }
    }
}

/// When a piece comes to hold each cell along its path.
fn entries(shape: &Shape, place: Cell, path: &TimedPath) -> impl Iterator<Item = (Time, Cell)> {
    let entered =
        path.iter().flat_map(|&(time, step)| shape.entered(step).map(move |cell| (time, cell)));
    shape.cells(place).map(|cell| (0, cell)).chain(entered)
}
