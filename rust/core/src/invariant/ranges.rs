//! Where each piece and each hole could ever be, overestimated.
//!
//! A *range* is a set of places that pieces of one shape may move among, and a *zone* is a set of
//! cells that holes may move among. At first each piece and each hole has its own. A step is
//! *allowed* if every cell ahead of it is in a zone, and no zone has to supply more holes than it
//! has. An allowed step joins its two places, and joins each cell ahead to the cell that the hole
//! there ends up in.
//!
//! When nothing more is allowed, induction on the steps played shows that every legal step is an
//! allowed one. So no piece ever leaves its range, and no hole its zone.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

use crate::model::{Cell, Direction, Piece, Puzzle};
use crate::runtime::{Claim, Halt, Work};

const NONE: u32 = u32::MAX;
/// Places are recorded in pages of this many cells, so that a confined shape costs little.
const PAGE: usize = 256;
/// To list the jumps of a shape of more cells than this is worth counting.
const LARGE_AREA: usize = 256;

pub struct Ranges<'a> {
    puzzle: &'a Puzzle,
    /// For each kind, its *class*: the first kind that moves alike, whatever its label.
    classes: Vec<usize>,
    /// For each class and direction: the cells ahead, each with the cell that its hole goes to.
    jumps: Vec<[Vec<(isize, isize)>; 4]>,
    /// For each class, where its pages start in `places`.
    pages: Vec<Vec<u32>>,
    places: Vec<PlaceRecord>,
    /// Sets of pieces, weighted by the number of places in their range.
    ranges: UnionFind,
    /// Sets of cells, weighted by their holes. A cell of weight 0 is in no zone.
    zones: UnionFind,
    /// For each zone, the holes that a step asks of it. All are 0 between steps.
    asked: Vec<u32>,
    untried: VecDeque<Pending>,
    /// For each zone, or cell outside the zones, the steps that wait for it to gain holes.
    waiting: Vec<Vec<Pending>>,
    claim: Claim<'a>,
}

#[derive(Clone, Copy)]
struct PlaceRecord {
    /// A piece whose range holds this place.
    piece: u32,
    /// A bit for each direction in which the step is known to be allowed.
    allowed: u8,
}

/// Steps to try from one place.
#[derive(Clone, Copy)]
struct Pending {
    class: u32,
    place: u32,
    directions: u8,
}

impl<'a> Ranges<'a> {
    pub fn new<'b: 'a>(
        puzzle: &'a Puzzle,
        pieces: &[Piece],
        work: &mut Work<'b>,
    ) -> Result<Self, Halt> {
        let area = puzzle.frame().padded_area();
        work.spend(2 * area)?;
        let claim = work.budget.claim_for(200 * (area + puzzle.kinds().len()))?;
        let mut holes: Vec<u32> = puzzle.walls().iter().map(|&wall| u32::from(!wall)).collect();
        pieces.iter().flat_map(|&piece| puzzle.cells_of(piece)).for_each(|cell| holes[cell] = 0);
        let mut firsts = BTreeMap::new();
        let kinds = puzzle.kinds().iter().enumerate();
        let classes = kinds
            .map(|(index, kind)| *firsts.entry((kind.mobility(), kind.doors())).or_insert(index));
        let mut this = Self {
            puzzle,
            classes: classes.collect(),
            jumps: vec![Default::default(); puzzle.kinds().len()],
            pages: vec![Vec::new(); puzzle.kinds().len()],
            places: Vec::new(),
            ranges: UnionFind::new(vec![0; pieces.len()]),
            zones: UnionFind::new(holes),
            asked: vec![0; area],
            untried: VecDeque::new(),
            waiting: vec![Vec::new(); area],
            claim,
        };
        for class in firsts.into_values() {
            let shape = &puzzle.kind(class).shape;
            let edges: usize = Direction::ALL.iter().map(|&it| shape.leading(0, it).len()).sum();
            work.spend(4 * shape.area().saturating_sub(LARGE_AREA))?;
            this.claim.add(
                area.div_ceil(PAGE) * size_of::<u32>() + edges * size_of::<(isize, isize)>(),
            )?;
            this.pages[class] = vec![NONE; area.div_ceil(PAGE)];
            this.jumps[class] = Direction::ALL.map(|direction| jumps(puzzle, class, direction));
        }
        for (id, piece) in pieces.iter().enumerate() {
            this.reach(this.classes[piece.kind], piece.place, id)?;
        }
        Ok(this)
    }

    /// Does about this much work, and says whether the ranges are complete.
    pub fn grow(&mut self, share: usize, work: &mut Work) -> Result<bool, Halt> {
        let until = work.spent() + share as u64;
        while work.spent() < until {
            let Some(pending) = self.untried.pop_front() else { return Ok(true) };
            let (class, place) = (pending.class as usize, pending.place as usize);
            let slot = self.slot(class, place).expect("a place is reached before it is tried");
            let open = pending.directions & !self.places[slot].allowed;
            for direction in self.puzzle.kind(class).directions() {
                if open & bit(direction) != 0 {
                    work.spend(2 + self.jumps[class][direction as usize].len())?;
                    self.try_step(class, place, slot, direction)?;
                }
            }
        }
        Ok(false)
    }

    /// The range that holds a piece's place, if any does.
    pub fn of(&mut self, piece: Piece) -> Option<usize> {
        let owner = self.places[self.slot(self.classes[piece.kind], piece.place)?].piece;
        (owner != NONE).then(|| self.ranges.find(owner as usize))
    }

    /// The number of places in the range that holds a piece's place.
    pub fn size(&mut self, piece: Piece) -> u32 {
        self.of(piece).map_or(0, |range| self.ranges.weights[range])
    }

    fn slot(&self, class: usize, place: Cell) -> Option<usize> {
        let page = self.pages[class][place / PAGE];
        (page != NONE).then(|| page as usize + place % PAGE)
    }

    /// Adds a place to a piece's range, and returns its slot.
    fn reach(&mut self, class: usize, place: Cell, piece: usize) -> Result<usize, Halt> {
        let page = &mut self.pages[class][place / PAGE];
        if *page == NONE {
            *page = self.places.len() as u32;
            self.claim.reserve(&mut self.places, PAGE)?;
            self.places.extend([PlaceRecord { piece: NONE, allowed: 0 }; PAGE]);
        }
        let slot = *page as usize + place % PAGE;
        let range = self.ranges.find(piece);
        if self.places[slot].piece == NONE {
            self.places[slot].piece = range as u32;
            self.ranges.weights[range] += 1;
            if self.untried.len() == self.untried.capacity() {
                self.claim.add(self.untried.len() * size_of::<Pending>())?;
            }
            let (class, place) = (class as u32, place as u32);
            self.untried.push_back(Pending { class, place, directions: 15 });
        } else {
            let other = self.ranges.find(self.places[slot].piece as usize);
            self.ranges.join(range, other);
        }
        Ok(slot)
    }

    fn try_step(
        &mut self,
        class: usize,
        place: Cell,
        slot: usize,
        direction: Direction,
    ) -> Result<(), Halt> {
        let jumps = &self.jumps[class][direction as usize];
        let ahead = || jumps.iter().map(|&(ahead, _)| place.wrapping_add_signed(ahead));
        if !self.puzzle.may_step(Piece { kind: class, place }, direction, |_| true) {
            return Ok(());
        }
        if let Some(lacking) = self.zones.first_overdrawn(ahead(), &mut self.asked) {
            let pending =
                Pending { class: class as u32, place: place as u32, directions: bit(direction) };
            return Ok(self.claim.push(&mut self.waiting[lacking], pending)?);
        }
        for &(ahead, behind) in jumps {
            let [a, b] = [ahead, behind].map(|at| self.zones.find(place.wrapping_add_signed(at)));
            if a != b {
                if self.zones.weights[b] > 0 {
                    self.untried.extend(self.waiting[a].drain(..));
                }
                self.untried.extend(take(&mut self.waiting[b]));
                let zone = self.zones.join(a, b);
                self.waiting.swap(a, zone);
            }
        }
        let to = self.puzzle.frame().next(place, direction);
        let reached = self.reach(class, to, self.places[slot].piece as usize)?;
        self.places[slot].allowed |= bit(direction);
        self.places[reached].allowed |= bit(direction.opposite());
        Ok(())
    }
}

fn bit(direction: Direction) -> u8 {
    1 << direction as u8
}

/// A step carries each hole ahead of a piece to the far end of the run of cells behind that hole.
fn jumps(puzzle: &Puzzle, kind: usize, direction: Direction) -> Vec<(isize, isize)> {
    let (shape, offset) = (&puzzle.kind(kind).shape, puzzle.frame().offset(direction));
    let body: Vec<isize> = shape.cells(0).map(|cell| cell as isize).collect();
    let jump = |ahead: Cell| {
        let mut behind = ahead as isize;
        while body.binary_search(&(behind - offset)).is_ok() {
            behind -= offset;
        }
        (ahead as isize, behind)
    };
    shape.leading(0, direction).map(jump).collect()
}

/// Union-find: disjoint sets, each with a weight that is kept at its root.
struct UnionFind {
    parents: Vec<u32>,
    weights: Vec<u32>,
}

impl UnionFind {
    fn new(weights: Vec<u32>) -> Self {
        Self { parents: (0..weights.len() as u32).collect(), weights }
    }

    fn find(&mut self, mut item: usize) -> usize {
        while self.parents[item] as usize != item {
            self.parents[item] = self.parents[self.parents[item] as usize];
            item = self.parents[item] as usize;
        }
        item
    }

    /// Joins two roots, and returns the new one.
    fn join(&mut self, a: usize, b: usize) -> usize {
        let (root, child) = if self.weights[a] >= self.weights[b] { (a, b) } else { (b, a) };
        if root != child {
            self.parents[child] = root as u32;
            self.weights[root] += self.weights[child];
        }
        root
    }

    /// The first set that holds more of the items than it weighs. `counts` are 0, before and after.
    fn first_overdrawn(
        &mut self,
        items: impl ExactSizeIterator<Item = usize> + Clone,
        counts: &mut [u32],
    ) -> Option<usize> {
        // Mostly the first set is empty, or every set has enough for all the items.
        let needed = items.len() as u32;
        let first_light = items.clone().find_map(|item| {
            let root = self.find(item);
            (self.weights[root] < needed).then_some(root)
        })?;
        if self.weights[first_light] == 0 {
            return Some(first_light);
        }
        items.clone().for_each(|item| counts[self.find(item)] += 1);
        let mut first = None;
        for item in items {
            let root = self.find(item);
            let is_overdrawn = take(&mut counts[root]) > self.weights[root];
            first = first.or(is_overdrawn.then_some(root));
        }
        first
    }
}
