//! Random walks of legal steps, for puzzles that are known to have a solution.

use super::loops::LoopEraser;
use crate::model::{Cell, Direction, Grid, Point, Puzzle, Slide, Step};
use crate::runtime::{Budget, Halt, Stop, Work};

/// The places of the start's pieces after a random walk.
///
/// Each attempt picks a hole and a side of it, and steps the piece there into the hole if it can.
/// Gives `None` if it is stopped.
pub fn scramble(puzzle: &Puzzle, attempts: u64, seed: u64, budget: &Budget) -> Option<Vec<Point>> {
    let end = Work::unbounded(budget, |work| walk(puzzle, attempts, seed, work, |_| Ok(())));
    Some(end.ok()?.pieces().iter().map(|piece| puzzle.frame().point(piece.place)).collect())
}

/// The walk that [`scramble`] takes, without its loops.
pub fn scramble_slides(
    puzzle: &Puzzle,
    attempts: u64,
    seed: u64,
    budget: &Budget,
) -> Option<Vec<Slide>> {
    let mut eraser = LoopEraser::new(puzzle, budget);
    Work::unbounded(budget, |work| walk(puzzle, attempts, seed, work, |step| eraser.push(step)))
        .and_then(|_| eraser.finish())
        .ok()
}

fn walk<'p>(
    puzzle: &'p Puzzle,
    attempts: u64,
    seed: u64,
    work: &mut Work,
    mut record: impl FnMut(Step) -> Result<(), Stop>,
) -> Result<Grid<'p>, Halt> {
    let frame = puzzle.frame();
    let mut grid = Grid::new(puzzle, puzzle.start());
    let mut holes: Vec<Cell> = frame.cells().filter(|&cell| grid.is_hole(cell)).collect();
    let mut index_of_hole = vec![0; frame.padded_area()];
    holes.iter().enumerate().for_each(|(index, &cell)| index_of_hole[cell] = index);
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..if holes.is_empty() { 0 } else { attempts } {
        work.spend(1)?;
        let choice = random.u32(..4 * holes.len() as u32) as usize;
        let direction = Direction::ALL[choice % 4];
        let beside = frame.next(holes[choice / 4], direction.opposite());
        let Some(id) = grid.owner(beside).filter(|&id| grid.can_step(id, direction)) else {
            continue;
        };
        let (shape, from) = (&grid.kind(id).shape, grid.pieces()[id].place);
        let uncovered = shape.leading(frame.next(from, direction), direction.opposite());
        for (filled, opened) in shape.leading(from, direction).zip(uncovered) {
            index_of_hole[opened] = index_of_hole[filled];
            holes[index_of_hole[opened]] = opened;
        }
        grid.step(id, direction);
        record(Step::new(from, direction))?;
    }
    Ok(grid)
}
