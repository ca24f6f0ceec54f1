//! The beam's view of numbered tiles in a tray of up to 256 cells.
//!
//! A layout has the tile on each cell. The estimate need not be admissible, so it counts a far tile
//! for more than its distance, and one whose home is near the rim too: those are the hardest to bring.

use super::domain::{ARRIVAL, Aim, Domain, Head, MOST_CELLS, Move, Successor};
use crate::algorithms::hash;
use crate::engine::{Engine, OwnBounds, Switches, Task, tiles};
use crate::model::{Cell, Coordinates, Finding, Metric, Piece, Puzzle, Tray, distance};
use crate::runtime::{Claim, Stop, Work};
use crate::space::bitboard::Cpu;

/// The estimate of a tile that is one step from a home in the middle.
const UNIT: f32 = 32.0;
/// For the rounds in turn: how much more a far tile counts, and what a conflict counts in steps.
const STYLES: [(f32, f32); 3] = [(0.6, 2.5), (0.35, 2.0), (0.9, 3.0)];
/// How much more a tile counts if its home is a corner.
const RIM: f32 = 0.5;
/// Crowding begins to count once the estimate has not fallen for so many layers.
const STALL: usize = 4;
/// The home of the blank, and of a tile that the target leaves out. It lies in no row or column.
const NOWHERE: Coordinates = [u8::MAX; 2];

#[derive(Clone, Copy)]
pub struct Extra {
    blank: u8,
    estimate: i32,
}

/// How many positions had the blank on each cell, and the lowest estimate.
pub struct Tally {
    blanks: [u32; MOST_CELLS],
    lowest: i32,
}

#[derive(Clone, Copy, Default)]
struct Standing {
    /// Its part of a position's hash.
    hash: u64,
    cost: i32,
}

pub struct Numbered<'a> {
    puzzle: &'a Puzzle,
    floor: Vec<Cell>,
    /// For each tile.
    kinds: Vec<usize>,
    width: usize,
    cells: Vec<Coordinates>,
    neighbours: Vec<Vec<u8>>,
    /// A tile goes by the cell on which it starts, and so does the blank.
    start: Vec<u8>,
    blank: u8,
    /// For each tile, its cell in the goal.
    goal: Vec<Coordinates>,
    /// The same in this pass's target.
    homes: Vec<Coordinates>,
    /// For each tile and cell.
    standings: Vec<Standing>,
    /// For two tiles that are in the line of their homes, and in the wrong order.
    conflict: i32,
    /// For each cell, how much of the beam has had its blank there while the estimate did not fall.
    /// That drives the blank off to the tiles that are still out of place.
    crowding: Vec<f32>,
    /// What a layer adds to that in all. A larger tray has deeper dead ends.
    restlessness: f32,
    /// The lowest estimate of this pass, and its depth.
    lowest: (i32, usize),
    _claim: Claim<'a>,
}

impl<'a> Numbered<'a> {
    /// The tray's tiles must be numbered.
    pub fn new(task: Task<'a>, tray: &Tray, floor: &[Cell]) -> Result<Self, Stop> {
        let (frame, area) = (tray.frame, tray.frame.area());
        let claim = task.budget.claim_for(area * (area * size_of::<Standing>() + 128))?;
        let (mut goal, mut kinds) = (vec![NOWHERE; area], vec![0; area]);
        for tile in &tray.start {
            kinds[frame.rank(tile.place)] = tile.kind;
            let home = tray.goal.iter().find(|it| it.kind == tile.kind);
            goal[frame.rank(tile.place)] = home.map_or(NOWHERE, |it| frame.coordinates(it.place));
        }
        let inner: Vec<_> = frame.cells().collect();
        let neighbours = |cell| {
            let inside = frame.neighbours(cell).into_iter().filter(|it| inner.contains(it));
            inside.map(|it| frame.rank(it) as u8).collect()
        };
        let standing = |at| Standing { hash: hash(&[at as u64, 0, 0]), cost: 0 };
        Ok(Self {
            puzzle: task.puzzle,
            floor: floor.to_vec(),
            kinds,
            width: frame.width,
            cells: frame.cells().map(|cell| frame.coordinates(cell)).collect(),
            neighbours: frame.cells().map(neighbours).collect(),
            start: (0..area).map(|cell| cell as u8).collect(),
            blank: frame.rank(tray.cells_without(&tray.start)[0]) as u8,
            homes: goal.clone(),
            goal,
            standings: (0..area * area).map(standing).collect(),
            conflict: 0,
            crowding: vec![0.0; area],
            restlessness: UNIT * area.pow(3) as f32 / 110_000.0,
            lowest: (i32::MAX, 0),
            _claim: claim,
        })
    }

    #[inline(always)]
    fn standing(&self, tile: u8, cell: u8) -> Standing {
        self.standings[usize::from(tile) * self.cells.len() + usize::from(cell)]
    }

    /// With how many others a tile on this cell is in conflict, in its row (axis 0) or its column.
    #[inline(always)]
    fn conflicts(&self, layout: &[u8], tile: u8, cell: u8, axis: usize) -> i32 {
        let (home, here) = (self.homes[usize::from(tile)], self.cells[usize::from(cell)]);
        if home[axis] != here[axis] {
            return 0;
        }
        let line = usize::from(here[axis]);
        let (first, stride, length) = match axis {
            0 => (line * self.width, 1, self.width),
            _ => (line, self.width, layout.len() / self.width),
        };
        let mut count = 0;
        for at in 0..length {
            let other = self.homes[usize::from(layout[first + at * stride])];
            let is_crossed = (at < here[1 - axis].into()) != (other[1 - axis] < home[1 - axis]);
            count += i32::from((other[axis] == home[axis]) & is_crossed);
        }
        count
    }

    /// The hash and the estimate after a tile's step into the blank.
    #[inline(always)]
    fn after(&self, head: &Head<Extra>, layout: &[u8], Move { from, to }: Move) -> (u64, i32) {
        let tile = layout[usize::from(from)];
        let (old, new) = (self.standing(tile, from), self.standing(tile, to));
        // A step changes no order in the line along which it goes.
        let axis = usize::from(self.cells[usize::from(from)][0] == self.cells[usize::from(to)][0]);
        let conflicts =
            self.conflicts(layout, tile, to, axis) - self.conflicts(layout, tile, from, axis);
        let estimate = head.extra.estimate + new.cost - old.cost + self.conflict * conflicts;
        (head.hash ^ old.hash ^ new.hash, estimate)
    }
}

impl Domain for Numbered<'_> {
    type Extra = Extra;
    type Tally = Tally;

    fn work(&self) -> (u64, u64) {
        (8 + self.cells.len() as u64 / 40, 2)
    }

    fn cpu(&self) -> Cpu {
        Cpu::Portable
    }

    fn start(&self) -> &[u8] {
        &self.start
    }

    fn meets_goal(&self, layout: &[u8]) -> bool {
        let homes = layout.iter().map(|&tile| self.goal[usize::from(tile)]);
        homes.zip(&self.cells).all(|(home, &cell)| home == cell || home == NOWHERE)
    }

    fn head(&self, layout: &[u8]) -> Head<Extra> {
        let (mut hash, mut blank, mut costs, mut conflicts) = (0, 0, 0, 0);
        for (cell, &tile) in (0..=u8::MAX).zip(layout) {
            if tile == self.blank {
                blank = cell;
            } else {
                hash ^= self.standing(tile, cell).hash;
                costs += self.standing(tile, cell).cost;
                conflicts +=
                    (0..2).map(|axis| self.conflicts(layout, tile, cell, axis)).sum::<i32>();
            }
        }
        let extra = Extra { blank, estimate: costs + self.conflict * (conflicts / 2) };
        Head { hash, stratum: 0, last: None, extra }
    }

    fn aim(&mut self, Aim { is_backward, round, .. }: Aim) -> u64 {
        let area = self.cells.len();
        self.homes.clone_from(if is_backward { &self.cells } else { &self.goal });
        self.homes[usize::from(self.blank)] = NOWHERE;
        let (growth, conflict) = STYLES[round % STYLES.len()];
        let last = self.cells[area - 1];
        for (standings, &home) in self.standings.chunks_mut(area).zip(&self.homes) {
            let off_centre = [0, 1].map(|it| (2 * i32::from(home[it]) - i32::from(last[it])).abs());
            let outwards = (off_centre[0] + off_centre[1]) as f32 / distance([0, 0], last) as f32;
            for (standing, &cell) in standings.iter_mut().zip(&self.cells) {
                let steps = if home == NOWHERE { 0.0 } else { distance(home, cell) as f32 };
                let cost = steps * (1.0 - growth + growth * steps.sqrt());
                standing.cost = (UNIT * cost * (1.0 + RIM * outwards)) as i32;
            }
        }
        self.conflict = (UNIT * conflict) as i32;
        self.crowding.fill(0.0);
        self.lowest = (i32::MAX, 0);
        (area * area) as u64
    }

    #[inline(always)]
    fn expand(&self, head: &Head<Extra>, layout: &[u8], mut visit: impl FnMut(Successor)) {
        let to = head.extra.blank;
        for &from in &self.neighbours[usize::from(to)] {
            if head.last.is_none_or(|last| last.to != from) {
                let step = Move { from, to };
                let (hash, estimate) = self.after(head, layout, step);
                let score = -(estimate as f32) - self.crowding[usize::from(from)];
                let score = if estimate == 0 { ARRIVAL } else { score };
                visit(Successor { hash, score, stratum: 0, step });
            }
        }
    }

    #[inline(always)]
    fn play(&self, head: &Head<Extra>, layout: &mut [u8], step: Move) -> Head<Extra> {
        let (hash, estimate) = self.after(head, layout, step);
        layout.swap(step.from.into(), step.to.into());
        Head { hash, stratum: 0, last: Some(step), extra: Extra { blank: step.from, estimate } }
    }

    fn finish(&self, layout: &[u8], work: &Work) -> Result<Option<Vec<Move>>, Stop> {
        let placed = layout.iter().zip(&self.floor).filter(|(tile, _)| **tile != self.blank);
        let pieces =
            placed.map(|(&tile, &place)| Piece { kind: self.kinds[usize::from(tile)], place });
        let puzzle = &self.puzzle.with_start(pieces.collect());
        let (bounds, budget) = (OwnBounds::default(), work.budget);
        let task = bounds.task(puzzle, Metric::Steps, budget, Switches::default());
        let (finding, spent) =
            Work::unbounded(budget, |work| Ok((tiles::Tiles::start(task)(work)?, work.spent())))?;
        work.charge(spent);
        let Finding::Solution { steps, .. } = finding else { return Ok(None) };
        Ok(Some(Move::all_of(&steps, Metric::Steps, puzzle.frame(), &self.floor)))
    }

    fn strata(&self) -> usize {
        1
    }

    fn weight(&self, _: usize) -> f32 {
        1.0
    }

    fn new_tally(&self) -> Tally {
        Tally { blanks: [0; MOST_CELLS], lowest: i32::MAX }
    }

    fn tally_bytes(&self) -> usize {
        size_of::<Tally>()
    }

    #[inline(always)]
    fn tally(&self, tally: &mut Tally, head: &Head<Extra>, _: &[u8]) {
        tally.blanks[usize::from(head.extra.blank)] += 1;
        tally.lowest = tally.lowest.min(head.extra.estimate);
    }

    fn learn(&mut self, tallies: &mut [&mut Tally], depth: usize) -> (bool, u64) {
        let mut sum = self.new_tally();
        for tally in tallies {
            let Tally { blanks, lowest } = std::mem::replace(*tally, self.new_tally());
            sum.blanks.iter_mut().zip(blanks).for_each(|(sum, count)| *sum += count);
            sum.lowest = sum.lowest.min(lowest);
        }
        self.lowest = self.lowest.min((sum.lowest, depth));
        let is_stalled = depth > self.lowest.1 + STALL;
        let (kept, added) = match is_stalled {
            true => (0.995, self.restlessness / sum.blanks.iter().sum::<u32>().max(1) as f32),
            false => (0.95, 0.0),
        };
        for (crowding, count) in self.crowding.iter_mut().zip(sum.blanks) {
            *crowding = kept * *crowding + added * count as f32;
        }
        (self.lowest.1 == depth, 20)
    }
}
