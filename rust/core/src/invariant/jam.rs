//! Pieces hem each other in, and the goal would take one out of its bounds or past a neighbour.
//!
//! Each piece has *bounds*: the rows and columns that it keeps to. Each two neighbours have *sides*:
//! one is always left of, right of, above or below the other, or some choice of those. At first
//! these describe the start alone. They are loosened wherever a step that breaks them cannot be
//! refuted. Once every such step is refuted, induction on the steps played shows that they always
//! hold. Steps can be taken back, so the same holds from a full goal.
//!
//! A piece that roams is taken off the board, a door counts as floor, and a shape is cut down to a
//! rectangle within it. Each of those only allows more steps.

mod blocks;
mod bounds;
mod verdict;

use std::mem::take;

use self::blocks::Block;
use self::bounds::{Bounds, Link, Sides, Trial, bit};
use super::endpoint::Endpoint;
use crate::model::{Direction, Finding, Puzzle};
use crate::runtime::{Claim, Halt, Work};

/// A piece roams if it has more neighbours than this that are walls or at least as large.
const MOST_NEIGHBOURS: usize = 32;

/// The proof from both ends, which goes on where its last turn stopped.
pub struct Jams<'a> {
    puzzle: &'a Puzzle,
    ends: Vec<Jam<'a>>,
}

impl<'a> Jams<'a> {
    pub fn new(puzzle: &'a Puzzle, work: &mut Work<'a>) -> Result<Self, Halt> {
        let ends = [Endpoint::Start, Endpoint::Goal].into_iter();
        let ends = ends.filter(|&end| end == Endpoint::Start || puzzle.has_full_goal());
        let ends = ends.map(|end| Jam::new(puzzle, end, work)).collect::<Result<_, _>>()?;
        Ok(Self { puzzle, ends })
    }

    pub fn prove(&mut self, work: &mut Work) -> Result<Finding, Halt> {
        while let Some(index) = (0..self.ends.len()).min_by_key(|&it| self.ends[it].spent) {
            let jam = &mut self.ends[index];
            let is_final = jam.calm == jam.pieces;
            if is_final || jam.spent >= jam.next_look {
                match verdict::compare(self.puzzle, jam, work)? {
                    Some(reason) if is_final => return Ok(reason.into()),
                    Some(_) => jam.next_look = 2 * jam.spent,
                    // It only gets looser, so the other end will always fit.
                    None => drop(self.ends.remove(index)),
                }
            } else {
                jam.loosen_next(work)?;
            }
        }
        Ok(Finding::Nothing)
    }
}

struct Jam<'a> {
    end: Endpoint,
    /// So many pieces, the largest first, and then the walls.
    blocks: Vec<Block>,
    pieces: usize,
    roams: Vec<bool>,
    bounds: Bounds,
    /// The piece to look at next, and how many in a row have needed no loosening.
    next: usize,
    calm: usize,
    is_loosened: bool,
    /// The work so far, and that at which to see whether the other end fits already.
    spent: u64,
    next_look: u64,
    claim: Claim<'a>,
}

impl<'a> Jam<'a> {
    fn new(puzzle: &Puzzle, end: Endpoint, work: &mut Work<'a>) -> Result<Self, Halt> {
        let mut claim = work.budget.claim_for(puzzle.table_bytes(48, 48))?;
        work.spend(puzzle.frame().area() + 8 * puzzle.start().len())?;
        let mut blocks = blocks::of_pieces(puzzle, end.own_and_other(puzzle).0);
        let pieces = blocks.len();
        blocks.extend(blocks::of_walls(puzzle));
        claim.set(400 * blocks.len())?;
        let (bounds, roams) = (Bounds::new(&blocks), vec![false; blocks.len()]);
        let mut jam = Self {
            end,
            blocks,
            pieces,
            roams,
            bounds,
            next: 0,
            calm: 0,
            is_loosened: false,
            spent: 0,
            next_look: 1000,
            claim,
        };
        for piece in 0..pieces {
            jam.link_neighbours(piece, work)?;
        }
        Ok(jam)
    }

    /// Loosens whatever a step of the next piece might break.
    fn loosen_next(&mut self, work: &mut Work) -> Result<(), Halt> {
        let (mover, before) = (self.next, work.spent());
        work.spend(1 + 2 * self.bounds.links[mover].len())?;
        for direction in Direction::ALL {
            let trial = Trial { mover, direction, past: None };
            while self.has_room(mover, direction) && self.bounds.allows(trial, work)? {
                self.is_loosened = true;
                self.bounds.widen(mover, direction);
                self.link_neighbours(mover, work)?;
            }
            if self.blocks[mover].slides(direction) {
                self.loosen_sides(trial, work)?;
            }
        }
        self.calm = if take(&mut self.is_loosened) { 0 } else { self.calm + 1 };
        self.next = (mover + 1) % self.pieces;
        self.spent += work.spent() - before;
        Ok(())
    }

    /// Whether the board and its lock let a piece step out of its bounds.
    fn has_room(&self, piece: usize, direction: Direction) -> bool {
        let block = &self.blocks[piece];
        !self.roams[piece]
            && self.bounds.furthest(piece)[direction as usize] < block.limits[direction as usize]
    }

    /// A step towards a neighbour can pass its corner, and leave it only on a side across the step.
    fn loosen_sides(&mut self, trial: Trial, work: &mut Work) -> Result<(), Halt> {
        let Trial { mover, direction, .. } = trial;
        let across =
            Direction::ALL.into_iter().filter(|it| it.is_sideways() != direction.is_sideways());
        for side in across {
            for index in 0..self.bounds.links[mover].len() {
                let Link { other, sides } = self.bounds.links[mover][index];
                if sides & (bit(direction) | bit(side)) == bit(direction)
                    && self.bounds.allows(Trial { past: Some((other, side)), ..trial }, work)?
                {
                    self.is_loosened = true;
                    self.bounds.add_side(mover, other, side);
                }
            }
        }
        Ok(())
    }

    /// Links a piece to all whose bounds it has come to touch. Until then, the bounds part them.
    fn link_neighbours(&mut self, piece: usize, work: &mut Work) -> Result<(), Halt> {
        for other in (0..self.blocks.len()).filter(|&other| !self.roams[other]) {
            let Some(side) = self.bounds.touching_side(piece, other) else { continue };
            if self.bounds.links[piece].iter().all(|link| link.other != other) {
                let mut link = |from: usize, other, sides: Sides| {
                    self.claim.push(&mut self.bounds.links[from], Link { other, sides })
                };
                link(piece, other, bit(side))?;
                link(other, piece, bit(side.opposite()))?;
            }
        }
        let is_larger = |link: &&Link| link.other < piece || link.other >= self.pieces;
        if self.bounds.links[piece].iter().filter(is_larger).count() > MOST_NEIGHBOURS {
            self.roams[piece] = true;
            self.bounds.unlink(piece);
        }
        work.spend(self.blocks.len())
    }
}
