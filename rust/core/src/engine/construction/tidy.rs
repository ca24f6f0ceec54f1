//! Cuts a random walk down to a fraction of its steps, with the same end.
//!
//! Round trips go first. Then some positions of the walk are kept, and the legs between them are found
//! again, directly: every step brings a piece nearer to where the leg leaves it.

use crate::algorithms::Excursions;
use crate::model::{Board, Cell, Direction, Puzzle, Step};
use crate::runtime::{Budget, Claim, Halt, Work};

/// Each pass makes room for the next, which follows if it saved one step in so many.
const PASSES: usize = 3;
const WORTH_A_PASS: usize = 5;
const FIRST_LEG: usize = 64;

pub struct Tidier<'a> {
    /// The steps that are yet to be made again, each after its piece, the first last.
    steps: Vec<(u32, Step)>,
    excursions: Excursions,
    /// The pieces that move in a leg, and for each of them where it ends.
    moving: Vec<usize>,
    ends: Vec<Option<Cell>>,
    memory: Claim<'a>,
}

impl<'a> Tidier<'a> {
    pub fn new(puzzle: &Puzzle, budget: &'a Budget) -> Self {
        let pieces = puzzle.start().len();
        Self {
            steps: Vec::new(),
            excursions: Excursions::new(puzzle.frame(), pieces),
            moving: Vec::new(),
            ends: vec![None; pieces],
            memory: budget.claim(),
        }
    }

    /// Replaces the board's steps from `mark` on.
    pub fn tidy(&mut self, board: &mut Board, mark: usize, work: &mut Work) -> Result<(), Halt> {
        for _ in 0..PASSES {
            let before = board.log().len() - mark;
            self.take_back(board, mark, work)?;
            self.cut_round_trips(board, work)?;
            self.straighten(board, work)?;
            if before - (board.log().len() - mark) <= before / WORTH_A_PASS {
                break;
            }
        }
        Ok(())
    }

    fn take_back(&mut self, board: &mut Board, mark: usize, work: &mut Work) -> Result<(), Halt> {
        let mut entered = 0;
        while let Some(&step) = board.log()[mark..].last() {
            board.undo_to(board.log().len() - 1);
            let id = board.grid().owner(step.from()).expect("it has stepped back");
            let cells = board.grid().kind(id).shape.entered(step).len();
            self.steps.push((id as u32, step));
            entered += cells;
            work.spend(2 + cells / 4)?;
        }
        // A record for each step here and in the excursions, and one for each cell. They double.
        let bytes = 2 * (20 * self.steps.len() + 8 * entered);
        Ok(self.memory.set(bytes.max(self.memory.bytes()))?)
    }

    fn cut_round_trips(&mut self, board: &Board, work: &mut Work) -> Result<(), Halt> {
        while let Some((id, step)) = self.steps.pop() {
            let shape = &board.grid().kind(id as usize).shape;
            self.excursions.push(id as usize, shape, step);
            work.spend(2 + shape.area() / 16 + shape.raggedness)?;
        }
        self.excursions.drain(|id, step| self.steps.push((id, step)));
        self.steps.reverse();
        Ok(())
    }

    /// A leg is twice as long as the last, or half as long as one that failed. One step never fails.
    fn straighten(&mut self, board: &mut Board, work: &mut Work) -> Result<(), Halt> {
        let mut leg = FIRST_LEG;
        while !self.steps.is_empty() {
            leg = leg.min(self.steps.len());
            let (rest, mark) = (self.steps.len() - leg, board.log().len());
            for &(id, step) in self.steps[rest..].iter().rev() {
                if self.ends[id as usize].replace(step.to(board.frame)).is_none() {
                    self.moving.push(id as usize);
                }
            }
            work.spend(4 + leg / 4)?;
            if self.go_directly(board, work)? {
                self.steps.truncate(rest);
                leg *= 2;
            } else {
                self.moving.drain(..).for_each(|id| self.ends[id] = None);
                board.undo_to(mark);
                leg /= 2;
            }
        }
        Ok(())
    }

    /// Steps each piece toward its end while any can, and says whether all have arrived.
    fn go_directly(&mut self, board: &mut Board, work: &mut Work) -> Result<bool, Halt> {
        loop {
            let (mark, mut cost) = (board.log().len(), 0);
            self.moving.retain(|&id| {
                let before = board.log().len();
                self.ends[id].take_if(|&mut end| approach(board, id, end));
                cost +=
                    (1 + board.log().len() - before) * (3 + board.grid().kind(id).shape.raggedness);
                self.ends[id].is_some()
            });
            work.spend(cost)?;
            if self.moving.is_empty() || board.log().len() == mark {
                return Ok(self.moving.is_empty());
            }
        }
    }
}

/// Slides a piece toward a place, on one axis and then the other. Says whether it is there.
fn approach(board: &mut Board, id: usize, end: Cell) -> bool {
    let place = |board: &Board| board.grid().pieces()[id].place;
    let (from, to) = (board.frame.point(place(board)), board.frame.point(end));
    let vertical = if to.0 < from.0 { Direction::Up } else { Direction::Down };
    let sideways = if to.1 < from.1 { Direction::Left } else { Direction::Right };
    for (way, gap) in [(vertical, to.0.abs_diff(from.0)), (sideways, to.1.abs_diff(from.1))] {
        for _ in 0..gap {
            if !board.grid().can_step(id, way) {
                break;
            }
            board.step(place(board), way);
        }
    }
    place(board) == end
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::walked;
    use crate::runtime::{Limits, UNBOUNDED};

    #[test]
    fn a_tidy_walk_is_legal_and_shorter_and_has_the_same_end() {
        let (budget, mut lengths) = (Budget::new(Limits::default(), None), [0, 0]);
        for seed in 0..200 {
            let (puzzle, steps) = walked(seed, 10, 400);
            let mut board = Board::new(&puzzle, puzzle.start());
            steps.iter().for_each(|step| board.step(step.from(), step.direction()));
            let (end, mark) = (board.grid().pieces().to_vec(), steps.len() / 10);
            let work = &mut Work::new(&budget, UNBOUNDED);
            Tidier::new(&puzzle, &budget).tidy(&mut board, mark, work).unwrap();

            let mut replayed = Board::new(&puzzle, puzzle.start()).grid().clone();
            for step in board.log() {
                let id = replayed.owner(step.from()).unwrap();
                assert!(replayed.can_step(id, step.direction()));
                replayed.step(id, step.direction());
            }
            assert_eq!((replayed.pieces(), &board.log()[..mark]), (&end[..], &steps[..mark]));
            assert!(board.log().len() <= steps.len());
            lengths = [lengths[0] + steps.len(), lengths[1] + board.log().len()];
        }
        assert!(2 * lengths[1] < lengths[0], "{lengths:?}");
    }
}
