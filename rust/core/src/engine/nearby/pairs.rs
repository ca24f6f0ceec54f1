//! Which piece is to fill which vacant place of the goal, and which of those pairs lie together.

use super::assignment::Assignment;
use crate::model::{Coordinates, Frame, Grid, Piece, Puzzle, Shape, distance, gaps};
use crate::runtime::{Halt, Work};

/// What it costs to pair a piece with a place that its axis lock keeps it from.
const OUT_OF_REACH: i32 = 1000;
/// A piece with a longer outline stays where it is, since its steps would change too many holes.
const LONGEST_OUTLINE: usize = 128;

pub fn is_handy(shape: &Shape) -> bool {
    shape.height + shape.width + 4 * shape.raggedness <= LONGEST_OUTLINE
}

/// A piece, in a form in which distances are cheap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub kind: u32,
    pub at: Coordinates,
}

impl Spot {
    pub fn of(frame: Frame, piece: Piece) -> Self {
        Self { kind: piece.kind as u32, at: frame.coordinates(piece.place) }
    }
}

#[derive(Clone, Copy)]
pub struct Pair {
    pub kind: u32,
    pub from: Coordinates,
    pub to: Coordinates,
}

impl Pair {
    pub fn distance(&self) -> u32 {
        distance(self.from, self.to)
    }

    /// The rectangle within which the piece would go straight to its place.
    pub fn extent(&self, puzzle: &Puzzle) -> Extent {
        let shape = &puzzle.kind(self.kind as usize).shape;
        Extent::of(shape, self.from).with(Extent::of(shape, self.to))
    }
}

pub fn total_distance(pairs: &[Pair]) -> u32 {
    pairs.iter().map(Pair::distance).sum()
}

/// A rectangle: its first and its last row and column.
#[derive(Clone, Copy)]
pub struct Extent {
    pub first: Coordinates,
    pub last: Coordinates,
}

impl Extent {
    pub fn at(point: Coordinates) -> Self {
        Self { first: point, last: point }
    }

    fn of(shape: &Shape, [row, col]: Coordinates) -> Self {
        let left = col - shape.overhang as u8;
        let last = [row + (shape.height - 1) as u8, left + (shape.width - 1) as u8];
        Self { first: [row, left], last }
    }

    pub fn with(self, other: Self) -> Self {
        let first = [0, 1].map(|axis| self.first[axis].min(other.first[axis]));
        Self { first, last: [0, 1].map(|axis| self.last[axis].max(other.last[axis])) }
    }

    /// The steps between their nearest cells.
    pub fn gap(self, other: Self) -> u32 {
        let along = |axis: usize| {
            let first = self.first[axis].max(other.first[axis]);
            u32::from(first.saturating_sub(self.last[axis].min(other.last[axis])))
        };
        along(0) + along(1)
    }
}

#[derive(Default)]
pub struct Pairing {
    assignment: Assignment,
    pub pairs: Vec<Pair>,
}

impl Pairing {
    /// The pairs of the start, unless a piece is unwieldy or has farther than this to go.
    pub fn within(
        farthest: u32,
        puzzle: &Puzzle,
        vacant: &[Piece],
        work: &mut Work,
    ) -> Result<Option<Vec<Pair>>, Halt> {
        let (goal, lacking) = (Grid::new(puzzle, puzzle.goal()), puzzle.census(vacant));
        let spare = puzzle.start().iter().filter(|&&it| lacking[it.kind] > 0 && !goal.holds(it));
        let spot = |&piece: &Piece| Spot::of(puzzle.frame(), piece);
        let mut spots: [Vec<Spot>; 2] =
            [vacant.iter().map(spot).collect(), spare.map(spot).collect()];
        spots.iter_mut().for_each(|it| it.sort_unstable());
        let mut pairing = Self::default();
        pairing.pair(puzzle, &spots[0], &spots[1], work)?;
        let is_near = |pair: &Pair| {
            pair.distance() <= farthest && is_handy(&puzzle.kind(pair.kind as usize).shape)
        };
        Ok(pairing.pairs.iter().all(is_near).then_some(pairing.pairs))
    }

    /// Gives each vacant place a spare piece, at the least total distance. Both lists are sorted.
    pub fn pair(
        &mut self,
        puzzle: &Puzzle,
        vacant: &[Spot],
        mut spare: &[Spot],
        work: &mut Work,
    ) -> Result<(), Halt> {
        work.spend(vacant.len() + spare.len() / 4)?;
        self.pairs.clear();
        for places in vacant.chunk_by(|a, b| a.kind == b.kind) {
            let kind = places[0].kind;
            spare = &spare[spare.iter().take_while(|it| it.kind < kind).count()..];
            let pieces;
            (pieces, spare) = spare.split_at(spare.iter().take_while(|it| it.kind == kind).count());
            let pair = |(place, piece): (usize, usize)| Pair {
                kind,
                from: pieces[piece].at,
                to: places[place].at,
            };
            if pieces.len() == 1 {
                self.pairs.push(pair((0, 0)));
                continue;
            }
            let mover = puzzle.kind(kind as usize);
            let cost = |place: usize, piece: usize| {
                let gaps = gaps(places[place].at, pieces[piece].at);
                if mover.may_travel(gaps) { (gaps[0] + gaps[1]) as i32 } else { OUT_OF_REACH }
            };
            let found = self.assignment.solve([places.len(), pieces.len()], cost, work)?;
            self.pairs.extend(found.map(pair));
        }
        Ok(())
    }
}

/// Groups the pairs, so that more than `gap` steps lie between any two groups.
pub fn clusters(
    puzzle: &Puzzle,
    pairs: &[Pair],
    gap: u32,
    work: &mut Work,
) -> Result<Vec<Vec<Pair>>, Halt> {
    work.spend(pairs.len().pow(2) / 4)?;
    let mut rest: Vec<_> = pairs.iter().map(|&pair| (pair, pair.extent(puzzle))).collect();
    let mut clusters = Vec::new();
    while let Some(first) = rest.pop() {
        let (mut cluster, mut unvisited) = (Vec::new(), vec![first]);
        while let Some((pair, extent)) = unvisited.pop() {
            cluster.push(pair);
            unvisited.extend(rest.extract_if(.., |(_, other)| extent.gap(*other) <= gap));
        }
        clusters.push(cluster);
    }
    Ok(clusters)
}
