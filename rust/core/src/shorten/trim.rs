//! Drops what a partial goal does not need.

use crate::model::{Grid, Puzzle, Step};

/// Stops as soon as the goal is met, and drops the last steps of pieces that are in nobody's way.
pub fn trim(puzzle: &Puzzle, steps: &mut Vec<Step>) {
    if puzzle.has_full_goal() {
        return;
    }
    let frame = puzzle.frame();
    let mut wanted = vec![None; frame.padded_area()];
    puzzle.goal().iter().for_each(|piece| wanted[piece.place] = Some(piece.kind));
    let mut grid = Grid::new(puzzle, puzzle.start());
    let mut missing = puzzle.goal().iter().filter(|&&piece| !grid.holds(piece)).count();
    let mut played = 0;
    while missing > 0 && played < steps.len() {
        let step = steps[played];
        let kind = Some(puzzle.start()[grid.play(step)].kind);
        missing += usize::from(wanted[step.from()] == kind);
        missing -= usize::from(wanted[step.to(frame)] == kind);
        played += 1;
    }
    steps.truncate(played);

    // Going backwards: the pieces that must be where they are, and the cells that must be left.
    let mut is_needed: Vec<bool> =
        grid.pieces().iter().map(|piece| wanted[piece.place] == Some(piece.kind)).collect();
    let mut is_entered = vec![false; frame.padded_area()];
    steps.reverse();
    steps.retain(|&step| {
        let id = grid.play(step.reversed(frame));
        let shape = &grid.kind(id).shape;
        is_needed[id] = is_needed[id] || shape.cells(step.from()).any(|cell| is_entered[cell]);
        if is_needed[id] {
            shape.entered(step).for_each(|cell| is_entered[cell] = true);
        }
        is_needed[id]
    });
    steps.reverse();
}
