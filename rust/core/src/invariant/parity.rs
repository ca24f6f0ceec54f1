//! The parity of the 15-puzzle, in any walled region that has one hole and distinct 1x1 pieces.
//!
//! Sound because no piece enters or leaves the region, and each step there does two things. It
//! swaps the hole with a piece, so the number of swaps that lead to the goal changes between even
//! and odd. It moves the hole by one cell, so the hole's distance from its place does the same. At
//! the goal both are 0. Walls, doors and locks only take steps away.
//!
//! Two holes, two like pieces or two that the goal leaves out could be swapped unseen, so there this
//! proves nothing. If the goal leaves out one piece, that piece and the hole can end in two ways, and
//! both must fail.

use std::collections::BTreeMap;
use std::fmt;

use crate::algorithms::sorting_swaps;
use crate::model::{Cell, Grid, KindName, Piece, Point, Puzzle, Reason};

const SWAPS_NAMED: usize = 3;

#[derive(Debug)]
pub struct WrongParity {
    /// The first cell of the region, if the board has others.
    region: Option<Point>,
    /// The piece that the goal leaves out, and the cell that it is taken to end on.
    left_out: Option<(KindName, Point)>,
    swaps: usize,
    /// What to swap, if there is little. `None` is the hole.
    named: Vec<[Option<KindName>; 2]>,
    distance: usize,
}

impl Reason for WrongParity {}

impl fmt::Display for WrongParity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted = |n: usize, noun| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let parity = |n: usize| ["even", "odd"][n % 2];
        let name =
            |it: &Option<KindName>| it.as_ref().map_or("the hole".into(), |it| it.to_string());
        write!(f, "the parity is wrong")?;
        if let Some((row, col)) = self.region {
            write!(f, " in the walled region at row {row}, column {col}")?;
        }
        write!(f, ": each step swaps the hole with a piece, but ")?;
        write!(f, "the goal takes an {} number of swaps ({}", parity(self.swaps), self.swaps)?;
        for (index, [one, other]) in self.named.iter().enumerate() {
            let lead = if index == 0 { ":" } else { ", then" };
            write!(f, "{lead} {} with {}", name(one), name(other))?;
        }
        let (even, distance) = (parity(self.distance), counted(self.distance, "cell"));
        write!(f, "), and the hole an {even} number of steps (it is {distance} from its place)")?;
        if let Some((kind, (row, col))) = &self.left_out {
            write!(f, ". That is with {kind} at row {row}, column {col}; ")?;
            write!(f, "with the hole there, both numbers change between even and odd")?;
        }
        Ok(())
    }
}

/// Most puzzles have no two 1x1 pieces that differ, and are spared the walk over the board.
fn may_apply(puzzle: &Puzzle) -> bool {
    puzzle.kinds().iter().filter(|kind| kind.shape.area() == 1).nth(1).is_some()
}

/// The memory that [`prove`] takes.
pub fn bytes_for(puzzle: &Puzzle) -> usize {
    if may_apply(puzzle) { puzzle.table_bytes(48, 96) } else { 0 }
}

pub fn prove(puzzle: &Puzzle) -> Option<WrongParity> {
    if !may_apply(puzzle) {
        return None;
    }
    let floor = puzzle.floor_area();
    let (start, goal) = (Grid::new(puzzle, puzzle.start()), Grid::new(puzzle, puzzle.goal()));
    puzzle.walled_regions().find_map(|mut cells| {
        cells.sort_unstable();
        let region = (cells.len() < floor).then(|| puzzle.shown(cells[0]));
        Some(WrongParity { region, ..in_region(&start, &goal, &cells)? })
    })
}

fn in_region(start: &Grid, goal: &Grid, cells: &[Cell]) -> Option<WrongParity> {
    let (puzzle, frame) = (start.puzzle, start.puzzle.frame());
    let kind_at = |grid: &Grid, index: usize| -> Option<usize> {
        grid.owner(cells[index]).map(|id| grid.pieces()[id]).map(|Piece { kind, .. }| kind)
    };
    // Where each kind stands, and as `None` the hole.
    let mut standing = BTreeMap::new();
    for index in 0..cells.len() {
        let kind = kind_at(start, index);
        let is_large = kind.is_some_and(|kind| puzzle.kind(kind).shape.area() > 1);
        if is_large || standing.insert(kind, index).is_some() {
            return None;
        }
    }
    let hole = standing.remove(&None)?;
    let (mut homes, mut open) = (vec![0; cells.len()], Vec::new());
    for index in 0..cells.len() {
        match kind_at(goal, index) {
            None => open.push(index),
            kind => homes[standing.remove(&kind)?] = index,
        }
    }
    let name = |index| Some(puzzle.kind(kind_at(start, index)?).name());
    let left_out = match open[..] {
        [_] => None,
        [one, other] if frame.distance(cells[one], cells[other]) % 2 == 1 => {
            let piece = standing.into_values().next()?;
            homes[piece] = one;
            Some((name(piece)?, puzzle.shown(cells[one])))
        }
        _ => return None,
    };
    homes[hole] = *open.last()?;
    let (swaps, distance) =
        (sorting_swaps(homes.clone()), frame.distance(cells[hole], cells[homes[hole]]));
    if swaps.len() % 2 == distance % 2 {
        return None;
    }
    let owner = |home| name(homes.iter().position(|&it| it == home)?);
    let few = swaps.iter().filter(|_| swaps.len() <= SWAPS_NAMED);
    let named = few.map(|pair| pair.map(owner)).collect();
    Some(WrongParity { region: None, left_out, swaps: swaps.len(), named, distance })
}
