//! On a narrow board, two thick pieces can never pass each other.
//!
//! Sound because two rectangles that are together higher than the board always share a row, so no
//! step changes which of them is on the left; and likewise for columns. It leaves out other
//! shapes, and kinds that the goal places only in part.

use crate::model::{KindName, Piece, PieceName, Puzzle, Reason};
use crate::runtime::{Halt, Work};

#[derive(Debug, thiserror::Error)]
#[error(
    "the board has too few {} for any {kind} to pass {barrier}; \
     the start has {have} {} it, and the goal {want}",
    axis.split(("rows", "columns")).0,
    axis.split(("left of", "above")).0
)]
pub struct CannotPass {
    axis: Axis,
    kind: KindName,
    barrier: PieceName,
    have: usize,
    want: usize,
}

impl Reason for CannotPass {}

pub fn prove(puzzle: &Puzzle, work: &mut Work) -> Result<Option<CannotPass>, Halt> {
    let by_rows = prove_along(puzzle, Axis::Rows, work)?;
    if by_rows.is_some() { Ok(by_rows) } else { prove_along(puzzle, Axis::Columns, work) }
}

/// The lines in which the pieces would have to pass.
#[derive(Clone, Copy, Debug)]
enum Axis {
    Rows,
    Columns,
}

impl Axis {
    /// Orders a row and a column, or a height and a width: across the lines, then along them.
    fn split<T>(self, (vertical, horizontal): (T, T)) -> (T, T) {
        match self {
            Self::Rows => (vertical, horizontal),
            Self::Columns => (horizontal, vertical),
        }
    }
}

fn prove_along(puzzle: &Puzzle, axis: Axis, work: &mut Work) -> Result<Option<CannotPass>, Halt> {
    let frame = puzzle.frame();
    let (room, _) = axis.split((frame.height, frame.width));
    let (have, want) = (puzzle.census(puzzle.start()), puzzle.census(puzzle.goal()));
    let thickness = |kind: usize| {
        let shape = &puzzle.kind(kind).shape;
        let counts = shape.is_rectangle() && have[kind] > 0 && have[kind] == want[kind];
        if counts { axis.split((shape.height, shape.width)).0 } else { 0 }
    };
    let mut claim = work.budget.claim();
    let along = |piece: &Piece| axis.split(frame.point(piece.place)).1;
    for thick in (0..puzzle.kinds().len()).filter(|&kind| 2 * thickness(kind) > room) {
        claim.set(puzzle.table_bytes(0, 64))?;
        work.spend(8 * puzzle.start().len())?;
        // The pieces that cannot pass this kind, each with how many of those lie before it.
        let [start, goal] = [puzzle.start(), puzzle.goal()].map(|pieces| {
            let mut barriers: Vec<_> =
                pieces.iter().filter(|it| it.kind == thick).map(along).collect();
            barriers.sort_unstable();
            let mut held: Vec<_> = (pieces.iter())
                .filter(|piece| thickness(piece.kind) + thickness(thick) > room)
                .map(|piece| (piece.kind, barriers.partition_point(|&at| at < along(piece))))
                .collect();
            held.sort_unstable();
            (barriers, held)
        });
        let Some(difference) = start.1.iter().zip(&goal.1).find(|(a, b)| a != b) else { continue };
        let (kind, index) = *difference.0.min(difference.1);
        let count = |held: &[_]| held.iter().filter(|&&(k, p)| k == kind && p <= index).count();
        let barrier =
            puzzle.start().iter().find(|it| it.kind == thick && along(it) == start.0[index]);
        return Ok(Some(CannotPass {
            axis,
            kind: puzzle.kind(kind).name(),
            barrier: puzzle.name(*barrier.expect("every barrier is a piece")),
            have: count(&start.1),
            want: count(&goal.1),
        }));
    }
    Ok(None)
}
