//! Positions as the places of the solids and the number of holes in each region, and their steps.
//!
//! A *region* is a connected set of cells that hold fluid or holes. The fluid can take any
//! arrangement there, so this loses nothing: a solid can step if the regions ahead of it have
//! enough holes, and the holes left over can be anywhere in those regions at that moment.

use super::{Atlas, CellSet, Key, Patch, Region, Solid, Spot, Tiling, differences, region_word};
use crate::model::{Cell, Direction, Piece, Puzzle};
use crate::runtime::{Claim, Halt, Work};

/// The most memory for the tables here, and for a board to play the path on.
const BYTES_PER_CELL: usize = 128;

/// The same for each region that there can be, with its steps and overlaps.
const BYTES_PER_REGION: usize = 160;

/// A region ahead of a step, and the holes that it has to spare.
struct Supplier {
    region: usize,
    spare: u32,
}

/// The cells that a supplier has in common with a region after the step.
#[derive(Clone, Copy)]
pub struct Overlap {
    supplier: u32,
    after: u32,
    size: u32,
    /// The size of the supplier's later overlaps.
    later: u32,
    pub holes: u32,
}

/// A step from the loaded position, and one position that it can lead to.
#[derive(Default)]
pub struct Successor {
    pub from: Solid,
    pub to: Solid,
    /// In the order of their suppliers, and then of the regions after.
    pub overlaps: Vec<Overlap>,
    key: Vec<u32>,
}

impl Successor {
    pub fn key(&self) -> Key<'_> {
        Key(&self.key)
    }
}

pub struct RegionSpace<'p> {
    pub puzzle: &'p Puzzle,
    pub tiling: Tiling,
    pub fluid: Option<usize>,
    /// The solids of the loaded position, as in a key.
    loaded: Vec<u32>,
    owners: Vec<Option<Solid>>,
    goal_owners: Vec<Option<Solid>>,
    covered: CellSet,
    /// The cells of the regions.
    pub open: CellSet,
    /// The loaded position's regions with holes, then the regions that the current step changes.
    atlas: Atlas,
    suppliers: Vec<Supplier>,
    /// For each of the loaded position's regions, its index among the suppliers.
    supplying: Vec<Option<u32>>,
    /// The regions that the current step leaves alone, as in a key.
    untouched: Vec<u32>,
    steps: Vec<(Solid, Direction, usize)>,
    next: Successor,
    _claim: Claim<'p>,
}

impl<'p> RegionSpace<'p> {
    /// Gives nothing if the puzzle has more kinds than a key can tell apart.
    pub fn new<'b: 'p>(puzzle: &'p Puzzle, work: &mut Work<'b>) -> Result<Option<Self>, Halt> {
        if puzzle.kinds().len() > Solid::MAX_KINDS {
            return Ok(None);
        }
        work.spend(6 * puzzle.frame().padded_area())?;
        let claim = work.budget.claim();
        // Each listed region has a hole, but for those beside the edge of the solid that steps.
        let ragged = puzzle.kinds().iter().map(|kind| kind.shape.raggedness).max().unwrap_or(0);
        let regions = puzzle.hole_count().min(puzzle.frame().area() / 2) + 2 * ragged;
        claim.add(BYTES_PER_CELL * puzzle.frame().padded_area() + BYTES_PER_REGION * regions)?;
        let tiling = Tiling::new(puzzle.frame());
        let mut space = Self {
            puzzle,
            fluid: puzzle.fluid_kind(),
            _claim: claim,
            loaded: Vec::new(),
            owners: vec![None; puzzle.frame().padded_area()],
            goal_owners: Vec::new(),
            covered: tiling.set(std::iter::empty()),
            open: tiling.set(puzzle.frame().cells().filter(|&cell| !puzzle.is_wall(cell))),
            atlas: Atlas::new(&tiling),
            tiling,
            suppliers: Vec::new(),
            supplying: Vec::new(),
            untouched: Vec::new(),
            steps: Vec::new(),
            next: Successor::default(),
        };
        space.solids_among(puzzle.goal()).into_iter().for_each(|solid| space.flip(Solid(solid)));
        space.goal_owners = space.owners.clone();
        Ok(Some(space))
    }

    fn solids_among(&self, pieces: &[Piece]) -> Vec<u32> {
        let solids = pieces.iter().filter(|piece| Some(piece.kind) != self.fluid);
        let mut solids: Vec<_> =
            solids.map(|piece| Solid::new(piece.kind, self.tiling.spot(piece.place)).0).collect();
        solids.sort_unstable();
        solids
    }

    pub fn holes_among(&self, pieces: &[Piece]) -> CellSet {
        let mut taken = self.puzzle.walls().to_vec();
        pieces.iter().flat_map(|&piece| self.puzzle.cells_of(piece)).for_each(|c| taken[c] = true);
        self.tiling.set(self.puzzle.frame().cells().filter(|&cell| !taken[cell]))
    }

    /// Loads a position that has all the pieces, and returns its key.
    pub fn key_of(&mut self, pieces: &[Piece]) -> Vec<u32> {
        let mut key = vec![0];
        let (own, goal) = (self.solids_among(pieces), self.solids_among(self.puzzle.goal()));
        differences(&own, &goal, |solid| key.push(solid));
        key[0] = key.len() as u32 - 1;
        self.load(Key(&key));
        let (holes, mut unfilled) = (self.holes_among(pieces), self.open.clone());
        let (mut regions, mut patches) = (Vec::new(), Vec::new());
        for spot in self.puzzle.frame().cells().map(|cell| self.tiling.spot(cell)) {
            if holes.has(spot) && unfilled.has(spot) {
                patches.clear();
                self.tiling.flood(spot, &mut unfilled, &mut patches);
                regions.extend(region_word(first_of(&patches), holes.count_in(&patches)));
            }
        }
        regions.sort_unstable();
        key.extend(regions);
        key
    }

    pub fn place(&self, solid: Solid) -> Cell {
        self.tiling.cell(solid.place())
    }

    pub fn holds(&self, solid: Solid) -> bool {
        self.owners[self.place(solid)] == Some(solid)
    }

    pub fn goal_holds(&self, solid: Solid) -> bool {
        self.goal_owners[self.place(solid)] == Some(solid)
    }

    /// Lifts a solid that is on the board, or puts down one that is not.
    fn flip(&mut self, solid: Solid) {
        let owner = (!self.holds(solid)).then_some(solid);
        for cell in self.puzzle.kind(solid.kind()).shape.cells(self.place(solid)) {
            self.owners[cell] = owner;
            self.covered.flip(self.tiling.spot(cell));
            self.open.flip(self.tiling.spot(cell));
        }
    }

    /// Sets the board up as a key says, and returns the work that took.
    pub fn load(&mut self, key: Key) -> usize {
        let mut changed = std::mem::take(&mut self.untouched);
        changed.clear();
        differences(&self.loaded, key.solids(), |solid| changed.push(solid));
        let areas = changed.iter().map(|&s| self.puzzle.kind(Solid(s).kind()).shape.area());
        let cost = key.0.len() + areas.sum::<usize>() / 2;
        changed.retain(|&solid| {
            let is_lifted = self.holds(Solid(solid));
            if is_lifted {
                self.flip(Solid(solid));
            }
            !is_lifted
        });
        changed.iter().for_each(|&solid| self.flip(Solid(solid)));
        self.untouched = changed;
        key.solids().clone_into(&mut self.loaded);
        self.atlas.truncate(0);
        key.regions().for_each(|(first, holes)| self.flood(first, holes));
        self.drain(0);
        self.suppliers.clear();
        self.supplying.clear();
        self.supplying.resize(self.atlas.regions.len(), None);
        cost + 2 * self.atlas.cells_from(0).len()
    }

    /// Lists the region at a spot, and takes it out of `open` until `drain` puts it back.
    fn flood(&mut self, seed: Spot, holes: u32) {
        self.atlas.flood(&self.tiling, seed, holes, &mut self.open);
    }

    fn drain(&mut self, first_region: usize) {
        self.atlas.cells_from(first_region).iter().for_each(|&patch| self.open.flip_all(patch));
    }

    /// Whether the loaded solids leave room for fluid on all of these cells.
    pub fn can_fill(&self, cells: &CellSet) -> bool {
        cells.is_subset(&self.open)
            && self.atlas.regions.iter().enumerate().all(|(index, region)| {
                let patches = self.atlas.cells_of(index);
                let size: u32 = patches.iter().map(|patch| patch.bits.count_ones()).sum();
                cells.count_in(patches) + region.holes <= size
            })
    }

    /// Visits each position that one step of a solid leads to, until `visit` says true.
    pub fn any_successor(
        &mut self,
        key: Key,
        may_move: impl Fn(&Self, Solid) -> bool,
        work: &mut Work,
        mut visit: impl FnMut(&Self, &Successor, &mut Work) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        work.spend(self.load(key))?;
        work.spend(self.list_steps())?;
        let regions = self.atlas.regions.len();
        for index in 0..self.steps.len() {
            self.atlas.truncate(regions);
            let (solid, direction, region) = self.steps[index];
            if !may_move(self, solid) {
                continue;
            }
            work.spend(16 * self.puzzle.kind(solid.kind()).shape.raggedness)?;
            if self.find_suppliers(solid, direction, region) {
                self.split_regions(solid, direction);
                work.spend(12 + key.0.len() / 2 + 2 * self.atlas.cells_from(regions).len())?;
                let mut undealt = Some(0);
                while let Some(first) = undealt {
                    work.spend(self.next.overlaps.len() / 8)?;
                    self.deal_fewest(first);
                    self.write_regions(regions);
                    if visit(self, &self.next, work)? {
                        return Ok(true);
                    }
                    undealt = self.deal_another();
                }
            }
        }
        Ok(false)
    }

    /// Lists the steps that no solid or wall blocks, each with the region of its first cell ahead.
    fn list_steps(&mut self) -> usize {
        self.steps.clear();
        let mut cost = 0;
        for index in 0..self.atlas.regions.len() {
            for &patch in self.atlas.cells_of(index) {
                for direction in Direction::ALL {
                    for spot in self.tiling.ahead_of(&self.covered, direction, patch).spots() {
                        cost += 1;
                        let cell = self.tiling.cell(spot);
                        let behind = self.puzzle.frame().next(cell, direction.opposite());
                        let Some(solid) = self.owners[behind] else { continue };
                        let piece = Piece { kind: solid.kind(), place: self.place(solid) };
                        let shape = &self.puzzle.kind(piece.kind).shape;
                        let is_open = |it| it == cell || self.open.has(self.tiling.spot(it));
                        if shape.leading(piece.place, direction).next() == Some(cell)
                            && self.puzzle.may_step(piece, direction, is_open)
                        {
                            self.steps.push((solid, direction, index));
                        }
                    }
                }
            }
        }
        cost
    }

    /// Says whether the regions ahead of a step have the holes for it.
    fn find_suppliers(&mut self, solid: Solid, direction: Direction, first: usize) -> bool {
        let shape = &self.puzzle.kind(solid.kind()).shape;
        self.suppliers.drain(..).for_each(|it| self.supplying[it.region] = None);
        for cell in shape.leading(self.place(solid), direction) {
            let region = match shape.is_rectangle() {
                true => Some(first),
                false => self.atlas.regions_at(self.tiling.spot(cell)).next(),
            };
            let Some(region) = region else { return false };
            let index = *self.supplying[region].get_or_insert_with(|| {
                self.suppliers.push(Supplier { region, spare: self.atlas.regions[region].holes });
                self.suppliers.len() as u32 - 1
            });
            let spare = &mut self.suppliers[index as usize].spare;
            let Some(left) = spare.checked_sub(1) else { return false };
            *spare = left;
        }
        true
    }

    /// Lists the regions that a step changes, with the holes that they are sure to have, and their
    /// overlaps with the suppliers. Writes the solids of the next key.
    fn split_regions(&mut self, solid: Solid, direction: Direction) {
        let (frame, shape) = (self.puzzle.frame(), &self.puzzle.kind(solid.kind()).shape);
        let (from, to) = (self.place(solid), frame.next(self.place(solid), direction));
        let (ahead, behind) =
            (shape.leading(from, direction), shape.leading(to, direction.opposite()));
        let old_regions = self.atlas.regions.len();
        let edges = ahead.clone().chain(behind.clone());
        edges.clone().for_each(|cell| self.open.flip(self.tiling.spot(cell)));

        for cell in behind.clone() {
            self.flood_if_open(cell);
        }
        for cell in ahead {
            frame.neighbours(cell).into_iter().for_each(|next| self.flood_if_open(next));
        }
        self.untouched.clear();
        for old in 0..old_regions {
            let Region { first, holes, .. } = self.atlas.regions[old];
            if self.open.has(first) {
                self.untouched.extend(region_word(first, holes));
            } else if self.supplying[old].is_none() {
                self.credit(first, holes);
            }
        }
        behind.for_each(|cell| self.credit(self.tiling.spot(cell), 1));
        self.drain(old_regions);
        edges.for_each(|cell| self.open.flip(self.tiling.spot(cell)));

        self.list_overlaps(old_regions);

        let moved = Solid::new(solid.kind(), self.tiling.spot(to));
        (self.next.from, self.next.to) = (solid, moved);
        let key = &mut self.next.key;
        key.clear();
        key.push(0);
        differences(&self.loaded, &[solid.min(moved).0, solid.max(moved).0], |word| key.push(word));
        key[0] = key.len() as u32 - 1;
    }

    fn flood_if_open(&mut self, cell: Cell) {
        if self.open.has(self.tiling.spot(cell)) {
            self.flood(self.tiling.spot(cell), 0);
        }
    }

    /// Gives holes to the changed region that has this spot.
    fn credit(&mut self, spot: Spot, holes: u32) {
        let region = self.atlas.regions_at(spot).next().expect("the step has changed its region");
        self.atlas.regions[region].holes += holes;
    }

    /// Lists only the pairs that share cells, since a piece with windows has thousands of each side.
    fn list_overlaps(&mut self, first_changed: usize) {
        let overlaps = &mut self.next.overlaps;
        overlaps.clear();
        for (supplier, index) in self.suppliers.iter().zip(0..) {
            for &patch in self.atlas.cells_of(supplier.region) {
                let changed = self.atlas.meeting(patch).take_while(|it| it.0 >= first_changed);
                for (after, shared) in changed {
                    let (after, size) = (after as u32, shared.bits.count_ones());
                    match overlaps.last_mut() {
                        Some(last) if (last.supplier, last.after) == (index, after) => {
                            last.size += size
                        }
                        _ => overlaps.push(Overlap {
                            supplier: index,
                            after,
                            size,
                            later: 0,
                            holes: 0,
                        }),
                    }
                }
            }
        }
        overlaps.sort_unstable_by_key(|it| (it.supplier, it.after));
        overlaps.dedup_by(|next, kept| {
            let is_same = (next.supplier, next.after) == (kept.supplier, kept.after);
            kept.size += if is_same { next.size } else { 0 };
            is_same
        });
        for run in overlaps.chunk_by_mut(|a, b| a.supplier == b.supplier) {
            let mut later = 0;
            for overlap in run.iter_mut().rev() {
                (overlap.later, later) = (later, later + overlap.size);
            }
        }
    }

    /// The index of the current step's overlap that has a spot.
    pub fn overlap_at(&self, spot: Spot) -> Option<usize> {
        let mut regions = self.atlas.regions_at(spot);
        let (after, before) = (regions.next()?, regions.next()?);
        self.overlap_of(self.supplying[before]?, after)
    }

    fn overlap_of(&self, supplier: u32, after: usize) -> Option<usize> {
        let overlaps = &self.next.overlaps;
        overlaps.binary_search_by_key(&(supplier, after as u32), |it| (it.supplier, it.after)).ok()
    }

    /// Visits the cells of the current step's overlaps, each patch with its overlap's index.
    pub fn visit_overlaps(&self, mut visit: impl FnMut(usize, Patch)) {
        for (supplier, index) in self.suppliers.iter().zip(0..) {
            for &patch in self.atlas.cells_of(supplier.region) {
                for (after, shared) in self.atlas.meeting(patch) {
                    self.overlap_of(index, after).into_iter().for_each(|it| visit(it, shared));
                }
            }
        }
    }

    /// Gives each overlap from `first` on the spare holes that the later ones have no room for.
    fn deal_fewest(&mut self, first: usize) {
        for index in first..self.next.overlaps.len() {
            let Overlap { supplier, later, .. } = self.next.overlaps[index];
            self.deal(index, self.suppliers[supplier as usize].spare.saturating_sub(later));
        }
    }

    /// Turns to the next way of dealing out the spare holes, as an odometer would: the last overlap that
    /// can take one more does, and those after it give theirs back. Returns the first of those.
    fn deal_another(&mut self) -> Option<usize> {
        for index in (0..self.next.overlaps.len()).rev() {
            let Overlap { supplier, size, holes, .. } = self.next.overlaps[index];
            if holes < size && self.suppliers[supplier as usize].spare > 0 {
                self.deal(index, holes + 1);
                return Some(index + 1);
            }
            self.deal(index, 0);
        }
        None
    }

    /// Sets how many of its supplier's spare holes an overlap has.
    fn deal(&mut self, index: usize, holes: u32) {
        let overlap = &mut self.next.overlaps[index];
        let old = std::mem::replace(&mut overlap.holes, holes);
        let spare = &mut self.suppliers[overlap.supplier as usize].spare;
        let held = &mut self.atlas.regions[overlap.after as usize].holes;
        (*spare, *held) = (*spare + old - holes, *held + holes - old);
    }

    /// Writes the regions of the next key.
    fn write_regions(&mut self, first_changed: usize) {
        let key = &mut self.next.key;
        let solids = key[0] as usize + 1;
        key.truncate(solids);
        key.extend(&self.untouched);
        let changed = self.atlas.regions[first_changed..].iter();
        key.extend(changed.filter_map(|region| region_word(region.first, region.holes)));
        key[solids..].sort_unstable();
    }
}

fn first_of(patches: &[Patch]) -> Spot {
    patches.iter().map(|patch| patch.first()).min().unwrap_or_default()
}
