//! The length of some solution, past which no threshold needs to go. A beam search beside the exact
//! one finds it. It decides only how soon the search ends.

use crate::engine::beam::{Beam, BeamSearch};
use crate::engine::{Engine, Task};
use crate::frontier::Context;
use crate::runtime::{Stop, Work};

/// The beam waits until it is owed this much work, so a small search never starts one.
const LEAST_SHARE: u64 = 500_000;
/// The beam is given up once it holds more than this part of the memory that is left.
const MOST_OF_ROOM: usize = 4;

pub struct UpperBound<'a> {
    pub length: Option<usize>,
    /// It is gone once the beam has nothing more to try.
    task: Option<Task<'a>>,
    beam: Option<BeamSearch<'a>>,
    beam_bytes: usize,
    /// The exact search's work at the last turn, and the beam's part of it that is still unspent.
    counted: u64,
    owed: i64,
}

impl<'a> UpperBound<'a> {
    /// Only a search that is to run to its end starts a beam, and only if no solution is in hand.
    pub fn new(task: Task<'a>, work: &Work) -> Self {
        let length = Some(task.upper_bound.get()).filter(|&length| length < usize::MAX);
        let task =
            (length.is_none() && work.is_unbounded() && Beam::takes(task.puzzle)).then_some(task);
        Self { length, task, beam: None, beam_bytes: 0, counted: 0, owed: 0 }
    }

    /// Gives the beam one unit of work for every `ratio` that exact search has spent since the last call.
    pub fn improve(&mut self, context: Context, ratio: u64) -> Result<(), Stop> {
        let Context { budget, work, eager, .. } = context;
        let Some(task) = self.task else { return Ok(()) };
        let spent = work.spent() - std::mem::replace(&mut self.counted, work.spent());
        self.owed += if eager { 2000 } else { (spent / ratio) as i64 };
        let mut goes_on = true;
        if self.owed >= if eager { 0 } else { LEAST_SHARE as i64 } {
            let (turn, memory) = (Work::new(budget, self.owed as u64), budget.progress().memory);
            match self.search(task, &turn) {
                Ok(length) => (self.length, goes_on) = (length, turn.is_spent()),
                Err(stop) if stop.is_want_of_memory() => {
                    budget.resume();
                    goes_on = false;
                }
                Err(stop) => return Err(stop),
            }
            self.owed -= turn.spent() as i64;
            self.beam_bytes = (self.beam_bytes + budget.progress().memory).saturating_sub(memory);
        }
        if !goes_on || (self.beam.is_some() && self.beam_bytes > context.room() / MOST_OF_ROOM) {
            (self.task, self.beam) = (None, None);
        }
        Ok(())
    }

    fn search(&mut self, task: Task<'a>, turn: &Work) -> Result<Option<usize>, Stop> {
        match &mut self.beam {
            Some(beam) => beam.shortest_within(turn),
            empty => empty.insert(BeamSearch::new(task)?).shortest_within(turn),
        }
    }
}
