//! Bounds and sides, and what follows from them: constraint propagation.
//!
//! If the bounds of two neighbours leave one side only, each narrows the other's bounds, and so on
//! along chains of pieces. An assumption is refuted if that leaves some two with no side.

use std::collections::VecDeque;
use std::mem::{replace, take};

use super::blocks::{Block, Extents};
use crate::model::Direction;
use crate::runtime::{Halt, Work};

/// A set of directions.
pub type Sides = u8;
const ALL_SIDES: Sides = 15;

/// The work of looking at two neighbours.
const VISIT: usize = 3;

pub fn bit(direction: Direction) -> Sides {
    1 << direction as u8
}

/// The other block always lies wholly beyond this one in one of these directions.
#[derive(Clone, Copy)]
pub struct Link {
    pub other: usize,
    pub sides: Sides,
}

/// A step out of the mover's bounds, or else past the corner of a block that lies on a given side.
#[derive(Clone, Copy)]
pub struct Trial {
    pub mover: usize,
    pub direction: Direction,
    pub past: Option<(usize, Direction)>,
}

#[derive(Clone)]
pub struct Bounds {
    pub links: Vec<Vec<Link>>,
    edges: Vec<Extents>,
    /// How far the place of each block can go.
    furthest: Vec<Extents>,
    /// The blocks that have been narrowed, each with its bounds from before.
    trail: Vec<(usize, Extents)>,
    is_on_trail: Vec<bool>,
    /// The blocks whose neighbours have yet to feel their bounds.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The work that is not yet counted.
    visits: usize,
}

impl Bounds {
    pub fn new(blocks: &[Block]) -> Self {
        Self {
            links: vec![Vec::new(); blocks.len()],
            edges: blocks.iter().map(|block| block.edges).collect(),
            furthest: blocks.iter().map(|block| block.place).collect(),
            trail: Vec::new(),
            is_on_trail: vec![false; blocks.len()],
            queue: VecDeque::new(),
            is_queued: vec![false; blocks.len()],
            visits: 0,
        }
    }

    pub fn furthest(&self, block: usize) -> Extents {
        self.furthest[block]
    }

    pub fn holds(&self, block: usize, place: Extents) -> bool {
        (0..4).all(|way| place[way] <= self.furthest[block][way])
    }

    pub fn widen(&mut self, block: usize, direction: Direction) {
        self.furthest[block][direction as usize] += 1;
    }

    pub fn add_side(&mut self, one: usize, other: usize, side: Direction) {
        for (from, to, side) in [(one, other, side), (other, one, side.opposite())] {
            let links = self.links[from].iter_mut();
            links.filter(|link| link.other == to).for_each(|link| link.sides |= bit(side));
        }
    }

    pub fn unlink(&mut self, block: usize) {
        for link in take(&mut self.links[block]) {
            self.links[link.other].retain(|it| it.other != block);
        }
    }

    /// Where all that `b` can cover lies edge to edge with all that `a` can, if it does.
    pub fn touching_side(&self, a: usize, b: usize) -> Option<Direction> {
        let gaps = self.gaps(a, b);
        let overlap = |way: usize| self.furthest[a][way] + self.furthest[b][way ^ 1] + gaps[way];
        let overlaps = [0, 1, 2, 3].map(overlap);
        let way = overlaps.iter().position(|&it| it <= 0)?;
        let is_alone = overlaps.iter().filter(|&&it| it <= 0).count() == 1;
        (overlaps[way] == 0 && is_alone).then_some(Direction::ALL[way])
    }

    /// Whether `b` lies on one of these sides of `a`, if they have these places.
    pub fn agrees(
        &self,
        (a, at): (usize, Extents),
        (b, to): (usize, Extents),
        sides: Sides,
    ) -> bool {
        let gaps = self.gaps(a, b);
        (0..4).any(|way| sides >> way & 1 == 1 && at[way] + gaps[way] <= to[way])
    }

    /// Whether a step cannot be refuted. It leaves the bounds as they were.
    pub fn allows(&mut self, trial: Trial, work: &mut Work) -> Result<bool, Halt> {
        let (mover, way) = (trial.mover, trial.direction as usize);
        let begun = match trial.past {
            None => self.narrow(mover, way ^ 1, -self.furthest[mover][way]),
            Some((other, side)) => self.meet_at_corner(mover, other, way, side),
        };
        self.enqueue(mover);
        let is_allowed = begun.and_then(|()| self.propagate(Some(trial))).is_some();
        self.queue.drain(..).for_each(|block| self.is_queued[block] = false);
        for (block, bounds) in self.trail.drain(..) {
            (self.furthest[block], self.is_on_trail[block]) = (bounds, false);
        }
        work.spend(8 + take(&mut self.visits))?;
        Ok(is_allowed)
    }

    /// Narrows a block's bounds for good. Says whether they changed, or `None` if that is refuted.
    pub fn confine(
        &mut self,
        block: usize,
        to: Extents,
        work: &mut Work,
    ) -> Result<Option<bool>, Halt> {
        let before = self.furthest[block];
        let begun = (0..4).try_for_each(|way| self.narrow(block, way, to[way]));
        let ended = begun.and_then(|()| self.propagate(None));
        work.spend(take(&mut self.visits))?;
        Ok(ended.map(|()| self.furthest[block] != before))
    }

    /// How far the place of `b` must lie beyond that of `a`, for it to be on each side.
    fn gaps(&self, a: usize, b: usize) -> Extents {
        [0, 1, 2, 3].map(|way| self.edges[a][way] + self.edges[b][way ^ 1])
    }

    fn enqueue(&mut self, block: usize) {
        if !replace(&mut self.is_queued[block], true) {
            self.queue.push_back(block);
        }
    }

    // From here on, `None` is a contradiction.

    fn propagate(&mut self, trial: Option<Trial>) -> Option<()> {
        while let Some(block) = self.queue.pop_front() {
            self.is_queued[block] = false;
            for index in 0..self.links[block].len() {
                let Link { other, sides } = self.links[block][index];
                self.part(block, other, sides, self.gaps(block, other))?;
                if let Some(trial) = trial.filter(|it| it.mover == block || it.mover == other) {
                    self.make_way(trial, block + other - trial.mover)?;
                }
            }
        }
        Some(())
    }

    /// The mover's neighbour must also be clear of the cells that the step enters.
    fn make_way(&mut self, trial: Trial, neighbour: usize) -> Option<()> {
        let (mover, way) = (trial.mover, trial.direction as usize);
        if let Some((_, side)) = trial.past.filter(|&(other, _)| other == neighbour) {
            return self.meet_at_corner(mover, neighbour, way, side);
        }
        let mut gaps = self.gaps(mover, neighbour);
        gaps[way] += 1;
        self.part(mover, neighbour, ALL_SIDES, gaps)
    }

    /// `b` lies on this side of `a`, and begins just where `a` ends along this way.
    fn meet_at_corner(&mut self, a: usize, b: usize, way: usize, side: Direction) -> Option<()> {
        let gaps = self.gaps(a, b);
        self.put_beyond(a, b, side as usize, gaps[side as usize])?;
        self.put_beyond(a, b, way, gaps[way])?;
        self.put_beyond(b, a, way, -gaps[way])
    }

    /// `b` lies on one of these sides of `a`.
    #[inline]
    fn part(&mut self, a: usize, b: usize, sides: Sides, gaps: Extents) -> Option<()> {
        self.visits += VISIT;
        let fits = |way: usize| gaps[way] <= self.furthest[a][way ^ 1] + self.furthest[b][way];
        let open = sides & (0..4).map(|way| Sides::from(fits(way)) << way).sum::<Sides>();
        if !open.is_power_of_two() {
            return (open != 0).then_some(());
        }
        let way = open.trailing_zeros() as usize;
        self.put_beyond(a, b, way, gaps[way])
    }

    fn put_beyond(&mut self, a: usize, b: usize, way: usize, gap: i32) -> Option<()> {
        self.narrow(a, way, self.furthest[b][way] - gap)?;
        self.narrow(b, way ^ 1, self.furthest[a][way ^ 1] - gap)
    }

    #[inline]
    fn narrow(&mut self, block: usize, way: usize, to: i32) -> Option<()> {
        let bounds = self.furthest[block];
        if to < bounds[way] {
            if to + bounds[way ^ 1] < 0 {
                return None;
            }
            if !replace(&mut self.is_on_trail[block], true) {
                self.trail.push((block, bounds));
            }
            self.furthest[block][way] = to;
            self.enqueue(block);
        }
        Some(())
    }
}
