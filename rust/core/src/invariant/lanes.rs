//! Pieces that are locked to a row, or a column, keep their order in it.
//!
//! Sound because two rectangles that cannot leave a row can pass neither each other nor a wall in
//! it. All other pieces are taken off the board, which only allows more steps.

use super::line::Line;
use crate::model::{Direction, Grid, Piece, PieceName, Puzzle, Reason};
use crate::runtime::{Halt, Work};

#[derive(Debug, thiserror::Error)]
#[error(
    "the pieces that are locked to {line} {number} cannot pass each other, \
     and their order leaves no way to have {piece} as the goal does"
)]
pub struct LockedInOrder {
    line: &'static str,
    number: i32,
    piece: PieceName,
}

impl Reason for LockedInOrder {}

pub fn prove(
    puzzle: &Puzzle,
    [start, goal]: &[Grid; 2],
    work: &mut Work,
) -> Result<Option<LockedInOrder>, Halt> {
    let frame = puzzle.frame();
    let axes = [
        ("row", Direction::Down, frame.height, frame.width),
        ("column", Direction::Right, frame.width, frame.height),
    ];
    for (line, across, count, length) in axes {
        let is_row = across == Direction::Down;
        let line_of = |(row, col)| if is_row { row } else { col };
        // Like pieces that are thick can share a lane, yet have other lanes of their own.
        let mark = |piece: Piece| {
            let kind = puzzle.kind(piece.kind);
            (!kind.slides(across) && kind.shape.is_rectangle())
                .then(|| line_of(frame.point(piece.place)))
        };
        for index in 0..count {
            work.spend(length)?;
            let cell = |along| if is_row { frame.at(index, along) } else { frame.at(along, index) };
            let cells: Vec<_> = (0..length).map(cell).collect();
            for lane in cells.split(|&cell| puzzle.is_wall(cell)) {
                let wanted = Line::new(goal, lane, mark);
                if wanted.pieces.is_empty() {
                    continue;
                }
                // A piece that is alone in its lane has no order to keep, and is left to other proofs.
                let held = Line::new(start, lane, mark);
                if held.pieces.len() > 1
                    && let Err(piece) = held.choose_for(&wanted, work)?
                {
                    let number = index as i32 + line_of(puzzle.origin());
                    return Ok(Some(LockedInOrder { line, number, piece: puzzle.name(piece) }));
                }
            }
        }
    }
    Ok(None)
}
