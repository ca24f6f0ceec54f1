//! The parts of a board that cannot affect each other.
//!
//! A piece is *stuck* if in each direction a lock, a wall or a stuck piece stops it, or the step
//! would take more holes than the board has. None of those can be the first to move, so they count
//! as walls. Every other piece keeps to the cells that its own are joined to along its axes. Pieces
//! that can share no cell, even by way of others, are in different parts.

use std::mem::replace;

use crate::model::{Cell, Direction, Grid, Piece, PieceName, Puzzle, Reason};

/// A part's cells, and whether the goal asks for any change among them.
pub struct Part {
    pub cells: Vec<Cell>,
    pub has_task: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the goal has {0}, and walls, locks or stuck pieces keep every such piece from there")]
pub struct ShutOut(PieceName);

impl Reason for ShutOut {}

/// Every part that has a piece, the smallest first; or `None` if the whole board is one.
pub fn split(puzzle: &Puzzle, start: &Grid) -> Result<Option<Vec<Part>>, ShutOut> {
    let frame = puzzle.frame();
    let movers = movers(puzzle, start);
    let is_open = puzzle.floor_area() == frame.area() && !movers.contains(&false);
    if is_open && start.pieces().iter().any(|piece| !puzzle.kind(piece.kind).is_locked()) {
        return Ok(None);
    }
    let crossed = crossed(puzzle, start, &movers);
    let mut part_of = vec![None; frame.padded_area()];
    let (mut parts, mut is_taken) = (Vec::new(), vec![false; start.pieces().len()]);
    for first in (0..movers.len()).filter(|&id| movers[id]) {
        let (mut stack, mut cells) = (vec![start.pieces()[first].place], Vec::new());
        while let Some(cell) = stack.pop() {
            if part_of[cell].is_some() {
                continue;
            }
            part_of[cell] = Some(parts.len() as u32);
            cells.push(cell);
            let is_joined =
                |&way: &Direction| crossed[cell] & crossed[frame.next(cell, way)] & axis(way) != 0;
            let beside =
                Direction::ALL.into_iter().filter(is_joined).map(|way| frame.next(cell, way));
            stack.extend(beside.filter(|&it| part_of[it].is_none()));
            if let Some(id) = start.owner(cell).filter(|&id| !replace(&mut is_taken[id], true)) {
                stack.extend(puzzle.cells_of(start.pieces()[id]));
            }
        }
        parts.extend((!cells.is_empty()).then_some(Part { cells, has_task: false }));
    }
    for &piece in puzzle.goal().iter().filter(|&&piece| !start.holds(piece)) {
        let is_within =
            |&part: &u32| puzzle.cells_of(piece).all(|cell| part_of[cell] == Some(part));
        let part =
            part_of[piece.place].filter(is_within).ok_or_else(|| ShutOut(puzzle.name(piece)))?;
        parts[part as usize].has_task = true;
    }
    parts.sort_by_key(|part| part.cells.len());
    Ok(parts.first().is_none_or(|it| it.cells.len() < frame.area()).then_some(parts))
}

/// For each piece, whether it is not stuck.
fn movers(puzzle: &Puzzle, start: &Grid) -> Vec<bool> {
    let (pieces, holes) = (start.pieces(), puzzle.hole_count());
    // For each step, the cells ahead that are not yet known to come free.
    let blocked = |&Piece { kind, place }: &Piece| {
        Direction::ALL.map(|way| {
            let ahead = puzzle.kind(kind).shape.leading(place, way);
            if !puzzle.kind(kind).slides(way) || ahead.len() > holes {
                return u32::MAX;
            }
            ahead.filter(|&cell| !start.is_hole(cell)).count() as u32
        })
    };
    let mut blocked: Vec<[u32; 4]> = pieces.iter().map(blocked).collect();
    let mut movers: Vec<bool> = blocked.iter().map(|counts| counts.contains(&0)).collect();
    let mut stack: Vec<usize> = (0..pieces.len()).filter(|&id| movers[id]).collect();
    while let Some(id) = stack.pop() {
        for way in Direction::ALL {
            let behind = start.kind(id).shape.leading(pieces[id].place, way.opposite());
            for other in behind.filter_map(|cell| start.owner(cell)) {
                blocked[other][way as usize] -= 1;
                if blocked[other][way as usize] == 0 && !replace(&mut movers[other], true) {
                    stack.push(other);
                }
            }
        }
    }
    movers
}

fn axis(direction: Direction) -> u8 {
    1 << u8::from(direction.is_sideways())
}

/// For each cell, the axes along which some piece may cross it.
fn crossed(puzzle: &Puzzle, start: &Grid, movers: &[bool]) -> Vec<u8> {
    const BOTH: u8 = 3;
    let frame = puzzle.frame();
    let is_open = |cell| start.owner(cell).map_or(!puzzle.is_wall(cell), |id| movers[id]);
    let (mut crossed, mut stack) = (vec![0; frame.padded_area()], Vec::new());
    // Free pieces go first, since they can turn where two lanes cross.
    for axes in [BOTH, 1, 2] {
        let has_axes =
            |&id: &usize| start.kind(id).directions().fold(0, |all, way| all | axis(way)) == axes;
        for id in (0..movers.len()).filter(|&id| movers[id]).filter(has_axes) {
            stack.extend(puzzle.cells_of(start.pieces()[id]));
            while let Some(cell) = stack.pop() {
                if crossed[cell] & axes == 0 && is_open(cell) {
                    crossed[cell] |= axes;
                    let ways = Direction::ALL.into_iter().filter(|&way| axes & axis(way) != 0);
                    stack.extend(
                        ways.map(|way| frame.next(cell, way)).filter(|&it| crossed[it] & axes == 0),
                    );
                }
            }
        }
    }
    crossed
}
