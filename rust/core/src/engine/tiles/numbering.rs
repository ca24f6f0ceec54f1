//! Makes any tiles a puzzle of distinct tiles and one blank that has a solution.
//!
//! Like tiles, and those that the goal leaves out, are each given a home. Every hole but one counts
//! as a tile too, whose steps are not written down. If the parity is then wrong, two that nobody
//! can tell apart swap homes.

use crate::algorithms::sorting_swaps;
use crate::model::{Cell, Direction, Piece, Step, Tray};

pub struct Numbering {
    /// For each cell, the home of what stands on it. The padding stays where it is.
    pub homes: Vec<Cell>,
    pub holes: Vec<Cell>,
    /// The hole that does the walking.
    pub blank: Cell,
    /// A step that has been made to get here.
    pub first_step: Option<Step>,
}

impl Numbering {
    /// `None` if the goal cannot be reached.
    pub fn of(tray: &Tray) -> Option<Self> {
        Self::from(tray, &tray.start).or_else(|| {
            // Two holes can fail only while they are an odd distance apart.
            let [hole, _] = tray.cells_without(&tray.start)[..] else { return None };
            let mut start = tray.start.clone();
            let tile = start.iter_mut().find(|it| tray.frame.distance(it.place, hole) == 1)?;
            let from = std::mem::replace(&mut tile.place, hole);
            let first_step = Some(Step::new(from, Direction::between(from, hole)));
            Some(Self { first_step, ..Self::from(tray, &start)? })
        })
    }

    fn from(tray: &Tray, start: &[Piece]) -> Option<Self> {
        let frame = tray.frame;
        let by_kind = |tiles: &[Piece]| {
            let mut tiles = tiles.to_vec();
            tiles.sort_by_key(|it| it.kind);
            tiles
        };
        let (sorted, goal) = (by_kind(start), by_kind(&tray.goal));
        let mut wanted = goal.chunk_by(|a, b| a.kind == b.kind).peekable();
        let (mut homes, holes) =
            (Vec::from_iter(0..frame.padded_area()), tray.cells_without(start));
        let (mut spare, mut twins) = (holes.clone(), Vec::new());
        for alike in sorted.chunk_by(|a, b| a.kind == b.kind) {
            let places = wanted.next_if(|it| it[0].kind == alike[0].kind).unwrap_or_default();
            let [tiles, places] =
                [alike, places].map(|it| Vec::from_iter(it.iter().map(|it| it.place)));
            twins.extend(tiles.last_chunk::<2>());
            spare.extend(pair_off(tiles, places, &mut homes));
        }
        twins.extend(spare.last_chunk::<2>());
        pair_off(spare, tray.cells_without(&tray.goal), &mut homes);

        let swapped = twins.into_iter().rev().map(|[one, other]: [Cell; 2]| {
            let mut homes = homes.clone();
            homes.swap(one, other);
            homes
        });
        [homes.clone()].into_iter().chain(swapped).find_map(|homes| {
            let parity = sorting_swaps(homes.clone()).len() % 2;
            let &blank = holes.iter().find(|&&it| frame.distance(it, homes[it]) % 2 == parity)?;
            Some(Self { homes, holes: holes.clone(), blank, first_step: None })
        })
    }
}

/// Gives the places to the tiles: its own to each that has one, and the rest in reading order.
/// Returns the tiles that are left over.
fn pair_off(mut tiles: Vec<Cell>, mut places: Vec<Cell>, homes: &mut [Cell]) -> Vec<Cell> {
    tiles.sort_unstable();
    places.sort_unstable();
    let lacking = |these: &[Cell], those: &[Cell]| -> Vec<Cell> {
        these.iter().copied().filter(|cell| those.binary_search(cell).is_err()).collect()
    };
    let (mut movers, vacant) = (lacking(&tiles, &places), lacking(&places, &tiles));
    movers.iter().zip(&vacant).for_each(|(&tile, &place)| homes[tile] = place);
    movers.split_off(vacant.len())
}
