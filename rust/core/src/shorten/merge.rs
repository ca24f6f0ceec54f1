//! Makes two moves of a piece one, at the price of any number of steps.
//!
//! If nobody needs the place that a piece leaves until its next move, it may as well stay there, and
//! then go the whole way at once by any path that is open.

use super::reverse;
use crate::model::{Cell, Grid, Metric, Piece, Puzzle, Reach, Step, steps_along};
use crate::runtime::{Halt, Work};

/// The new path may stray so far from the rectangle around the old ones.
const MARGIN: i32 = 8;

/// A solution that is at most as long in the metric. It merges moves with later ones, then with earlier ones.
pub fn merge_moves(
    puzzle: &Puzzle,
    metric: Metric,
    steps: &[Step],
    work: &mut Work,
) -> Result<Vec<Step>, Halt> {
    let _claim = work.budget.claim_for(puzzle.table_bytes(32, 96) + 80 * steps.len())?;
    let start = Grid::new(puzzle, puzzle.start());
    let mut steps = put_off(start.clone(), metric, steps, work)?;
    let end = reverse(&start, &mut steps);
    let mut steps = put_off(end.clone(), metric, &steps, work)?;
    reverse(&end, &mut steps);
    Ok(steps)
}

fn put_off(
    mut grid: Grid,
    metric: Metric,
    steps: &[Step],
    work: &mut Work,
) -> Result<Vec<Step>, Halt> {
    let (puzzle, frame) = (grid.puzzle, grid.puzzle.frame());
    let mut reach = Reach::new(puzzle);
    // A move that is merged into a later one becomes empty.
    let mut moves: Vec<Vec<Step>> = Vec::new();
    let mut moves_of = vec![Vec::<usize>::new(); grid.pieces().len()];
    // For each cell, the last move that entered it.
    let mut entered = vec![0; frame.padded_area()];
    for steps in metric.moves_of(frame, steps) {
        let id = steps.iter().fold(0, |_, &step| grid.play(step));
        let (Piece { kind, place: to }, shape) = (grid.pieces()[id], &grid.kind(id).shape);
        let (mut way, edge) = (steps.to_vec(), shape.height + shape.width + shape.raggedness);
        while let Some(&last) = moves_of[id].last() {
            let from = Piece { kind, place: moves[last][0].from() };
            work.spend(shape.area())?;
            if puzzle.cells_of(from).any(|cell| entered[cell] > last) {
                break;
            }
            let points = moves[last].iter().chain(&way).map(|step| frame.point(step.from()));
            let [top, left, bottom, right] = points
                .fold([i32::MAX, i32::MAX, 0, 0], |it, (row, col)| {
                    [it[0].min(row), it[1].min(col), it[2].max(row), it[3].max(col)]
                });
            let rows = top - MARGIN..bottom + shape.height as i32 + MARGIN;
            let cols = left - shape.width as i32 - MARGIN..right + shape.width as i32 + MARGIN;
            let is_free = |cell: Cell| {
                let (row, col) = frame.point(cell);
                grid.is_free_for(id, cell) && rows.contains(&row) && cols.contains(&col)
            };
            reach.try_search(from, metric, is_free, || work.spend(edge))?;
            if to != from.place && reach.destinations().all(|(place, _)| place != to) {
                break;
            }
            way = steps_along(frame, from.place, reach.way_to(to));
            moves[last].clear();
            moves_of[id].pop();
        }
        work.spend(edge * way.len())?;
        let cells = way.iter().flat_map(|&step| shape.entered(step));
        cells.for_each(|cell| entered[cell] = moves.len());
        if !way.is_empty() {
            moves_of[id].push(moves.len());
            moves.push(way);
        }
    }
    Ok(moves.concat())
}
