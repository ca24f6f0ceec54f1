//! Positions as the places of the solids and the number of holes in each region, and their steps.
//!
//! A *region* is a connected set of cells that hold fluid or holes. The fluid can take any
//! arrangement there, so this loses nothing: a solid can step if the regions ahead of it have
//! enough holes, and the holes left over can be anywhere in those regions at that moment.

use std::ops::Range;

use super::{CellSet, Key, Patch, Solid, Spot, Tiling, covers, differences, region_word};
use crate::model::{Cell, Direction, Piece, Puzzle};
use crate::runtime::{Claim, Halt, Work};

/// The most memory for the tables here, and for a board to play the path on.
const BYTES_PER_CELL: usize = 128;

struct Region {
    first: Spot,
    holes: u32,
    patches: Range<usize>,
}

/// The cells that a region ahead of a step has in common with a region after it.
pub struct Overlap {
    pub before: usize,
    pub after: usize,
    size: u32,
    pub holes: u32,
}

/// A step from the loaded position, and one position that it can lead to.
#[derive(Default)]
pub struct Successor {
    pub from: Solid,
    pub to: Solid,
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
    regions: Vec<Region>,
    patches: Vec<Patch>,
    /// The regions ahead of the current step, each with the holes that it has to spare.
    suppliers: Vec<(usize, u32)>,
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
        claim.add(BYTES_PER_CELL * puzzle.frame().padded_area())?;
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
            tiling,
            regions: Vec::new(),
            patches: Vec::new(),
            suppliers: Vec::new(),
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
        let mut regions = Vec::new();
        for spot in self.puzzle.frame().cells().map(|cell| self.tiling.spot(cell)) {
            if holes.has(spot) && unfilled.has(spot) {
                self.patches.clear();
                self.tiling.flood(spot, &mut unfilled, &mut self.patches);
                regions.extend(region_word(first_of(&self.patches), holes.count_in(&self.patches)));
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
        self.regions.clear();
        self.patches.clear();
        key.regions().for_each(|(first, holes)| self.flood(first, holes));
        self.drain(0);
        cost + 2 * self.patches.len()
    }

    /// Lists the region at a spot, and takes it out of `open` until `drain` puts it back.
    fn flood(&mut self, seed: Spot, holes: u32) {
        let from = self.patches.len();
        self.tiling.flood(seed, &mut self.open, &mut self.patches);
        let first = first_of(&self.patches[from..]);
        self.regions.push(Region { first, holes, patches: from..self.patches.len() });
    }

    fn drain(&mut self, first_patch: usize) {
        self.patches[first_patch..].iter().for_each(|&patch| self.open.flip_all(patch));
    }

    pub fn cells_of(&self, region: usize) -> &[Patch] {
        &self.patches[self.regions[region].patches.clone()]
    }

    /// Whether the loaded solids leave room for fluid on all of these cells.
    pub fn can_fill(&self, cells: &CellSet) -> bool {
        cells.is_subset(&self.open)
            && (0..self.regions.len()).all(|region| {
                let patches = self.cells_of(region);
                let size: u32 = patches.iter().map(|patch| patch.bits.count_ones()).sum();
                cells.count_in(patches) + self.regions[region].holes <= size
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
        let (regions, patches) = (self.regions.len(), self.patches.len());
        for index in 0..self.steps.len() {
            self.regions.truncate(regions);
            self.patches.truncate(patches);
            let (solid, direction, region) = self.steps[index];
            if may_move(self, solid) && self.find_suppliers(solid, direction, region) {
                self.split_regions(solid, direction);
                work.spend(12 + key.0.len() / 2 + 2 * (self.patches.len() - patches))?;
                if self.distribute(0, regions, &mut |space| visit(space, &space.next, work))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Lists the steps that no solid or wall blocks, each with the region of its first cell ahead.
    fn list_steps(&mut self) -> usize {
        self.steps.clear();
        let mut cost = 0;
        for (index, region) in self.regions.iter().enumerate() {
            for &patch in &self.patches[region.patches.clone()] {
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
        self.suppliers.clear();
        for cell in shape.leading(self.place(solid), direction) {
            let has_cell = |&region: &usize| covers(self.cells_of(region), self.tiling.spot(cell));
            let region = match shape.is_rectangle() {
                true => Some(first),
                false => (0..self.regions.len()).find(has_cell),
            };
            let Some(region) = region else { return false };
            let known = self.suppliers.iter().position(|&(supplier, _)| supplier == region);
            let index = known.unwrap_or_else(|| {
                self.suppliers.push((region, self.regions[region].holes));
                self.suppliers.len() - 1
            });
            let Some(spare) = self.suppliers[index].1.checked_sub(1) else { return false };
            self.suppliers[index].1 = spare;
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
        let (old_regions, old_patches) = (self.regions.len(), self.patches.len());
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
            let Region { first, holes, .. } = self.regions[old];
            if self.open.has(first) {
                self.untouched.extend(region_word(first, holes));
            } else if self.suppliers.iter().all(|&(supplier, _)| supplier != old) {
                self.credit(old_regions, first, holes);
            }
        }
        behind.for_each(|cell| self.credit(old_regions, self.tiling.spot(cell), 1));
        self.drain(old_patches);
        edges.for_each(|cell| self.open.flip(self.tiling.spot(cell)));

        self.next.overlaps.clear();
        for index in 0..self.suppliers.len() {
            let before = self.suppliers[index].0;
            let supplier = &self.patches[self.regions[before].patches.clone()];
            for after in old_regions..self.regions.len() {
                let region = &self.patches[self.regions[after].patches.clone()];
                let whole = self.open.count_in(region);
                supplier.iter().for_each(|&patch| self.open.flip_all(patch));
                let size = whole - self.open.count_in(region);
                supplier.iter().for_each(|&patch| self.open.flip_all(patch));
                self.next.overlaps.push(Overlap { before, after, size, holes: 0 });
            }
        }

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
    fn credit(&mut self, first_changed: usize, spot: Spot, holes: u32) {
        let last = self.regions.len() - 1;
        let region = (first_changed..last).find(|&region| covers(self.cells_of(region), spot));
        self.regions[region.unwrap_or(last)].holes += holes;
    }

    /// Distributes the spare holes over the overlaps from `index` on, in every possible way.
    fn distribute(
        &mut self,
        index: usize,
        first_changed: usize,
        visit: &mut impl FnMut(&Self) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let Some(&Overlap { before, after, size, .. }) = self.next.overlaps.get(index) else {
            let key = &mut self.next.key;
            let solids = key[0] as usize + 1;
            key.truncate(solids);
            key.extend(&self.untouched);
            let changed = self.regions[first_changed..].iter();
            key.extend(changed.filter_map(|region| region_word(region.first, region.holes)));
            key[solids..].sort_unstable();
            return visit(self);
        };
        let supplier = index / (self.regions.len() - first_changed);
        let (spare, sure) = (self.suppliers[supplier].1, self.regions[after].holes);
        let later =
            self.next.overlaps[index + 1..].iter().take_while(|overlap| overlap.before == before);
        let room: u32 = later.map(|overlap| overlap.size).sum();
        for holes in spare.saturating_sub(room)..=spare.min(size) {
            self.next.overlaps[index].holes = holes;
            (self.suppliers[supplier].1, self.regions[after].holes) = (spare - holes, sure + holes);
            if self.distribute(index + 1, first_changed, visit)? {
                return Ok(true);
            }
        }
        (self.suppliers[supplier].1, self.regions[after].holes) = (spare, sure);
        Ok(false)
    }
}

fn first_of(patches: &[Patch]) -> Spot {
    patches.iter().map(|patch| patch.first()).min().unwrap_or_default()
}
