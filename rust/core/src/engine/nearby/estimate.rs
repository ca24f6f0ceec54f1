//! How far a cluster is from home. It may overestimate, so it proves nothing.

use super::pairs::{Pair, total_distance};
use super::position::Position;
use crate::model::{Coordinates, Direction, distance};
use crate::runtime::{Halt, Work};

/// In half steps: the pairs' distances, two steps for each linear conflict, and half of the longest
/// fetch. Without that, nothing would draw holes to a piece that has none.
pub fn estimate(
    position: &Position,
    pairs: &[Pair],
    holes: &[Coordinates],
    work: &mut Work,
) -> Result<u32, Halt> {
    let (mut conflicts, mut longest_fetch) = (0, 0);
    for (index, pair) in pairs.iter().enumerate() {
        work.spend(3 + index / 4)?;
        conflicts += pairs[..index].iter().filter(|other| are_in_conflict(pair, other)).count();
        longest_fetch = longest_fetch.max(fetch(position, pair, holes, work)?);
    }
    Ok(2 * total_distance(pairs) + 4 * conflicts as u32 + longest_fetch)
}

/// Whether two unlike pieces must pass each other, in a row or a column in which both will stay.
fn are_in_conflict(a: &Pair, b: &Pair) -> bool {
    let meet = |(line, along): (usize, usize)| {
        [a.to, b.from, b.to].iter().all(|it| it[line] == a.from[line])
            && (a.from[along] < b.from[along]) != (a.to[along] < b.to[along])
    };
    a.kind != b.kind && (meet((0, 1)) || meet((1, 0)))
}

/// About how many steps bring a piece the holes for a step towards its place.
fn fetch(
    Position { grid, fluid, .. }: &Position,
    pair: &Pair,
    holes: &[Coordinates],
    work: &mut Work,
) -> Result<u32, Halt> {
    let (frame, kind) = (grid.puzzle.frame(), pair.kind as usize);
    // A hole's way through the fluid is the pair's distance, and counted already.
    if Some(kind) == *fluid && grid.is_hole(frame.cell_at(pair.to)) {
        return Ok(0);
    }
    let (shape, place) = (&grid.puzzle.kind(kind).shape, frame.cell_at(pair.from));
    let mut least = u32::MAX;
    for axis in (0..2).filter(|&axis| pair.from[axis] != pair.to[axis]) {
        let way = Direction::ALL[2 * axis + usize::from(pair.to[axis] > pair.from[axis])];
        let mut steps = 0;
        for cell in shape.leading(place, way).filter(|&cell| !grid.is_hole(cell)) {
            work.spend(1 + holes.len() / 4)?;
            let point = frame.coordinates(cell);
            steps += holes.iter().map(|&hole| distance(hole, point)).min().unwrap_or(0);
        }
        least = least.min(steps);
    }
    Ok(least)
}
