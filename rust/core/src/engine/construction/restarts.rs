//! Runs numbered attempts one after another, and keeps the unfinished one for the next turn.
//!
//! Other threads work ahead on later attempts. Whether one of those counts depends only on the work
//! of those numbered before it, so the result is the one that a single thread would give.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::engine::{Task, Turn};
use crate::model::{Finding, Puzzle, Step};
use crate::runtime::{Budget, Claim, Halt, Stop, Work, lock};

/// The most attempts in one turn.
const MOST_ATTEMPTS: u64 = 256;
/// After a success, attempts go on up to this much work, since some solutions are half as long.
const WORK_AFTER_SUCCESS: u64 = 1_500_000;
/// An attempt may take the first turn's share besides its work for each cell, up to this much.
const MOST_EXTRA: u64 = 300_000_000;
/// Setting up takes this much, so a failed attempt counts for no less.
const LEAST_WORK_PER_CELL: u64 = 10;
/// A thread does this much work before it looks whether the turn is over.
const SLICE: u64 = 10_000;

/// One try at building a solution. It owns all that it works on, so it can wait between turns.
pub trait Attempt<'a>: Send + Sized {
    /// Past this much work, times its [`patience`], it is taken for hopeless.
    const WORK_PER_CELL: u64 = 20_000;
    /// Two boards and the scratch of their mover,
    const BYTES_PER_CELL: usize = 128;
    /// and their lists of pieces and of kinds.
    const BYTES_PER_PIECE: usize = 192;

    /// Attempt 0 makes the choices that usually work best. Whatever takes long is left to `go_on`.
    fn new(puzzle: &'a Puzzle, number: u64, seed: u64, work: Work<'a>) -> Self;

    /// Does a little more, such as one cell or one piece. `Halt::Spent` ends the attempt.
    fn go_on(&mut self) -> Result<Status, Halt>;

    /// The counter that it was given.
    fn work(&self) -> &Work<'a>;
}

/// Every second attempt has twice the patience, every fourth four times, and so on.
pub fn patience(number: u64) -> u64 {
    1 << (number + 1).trailing_zeros()
}

pub enum Status {
    Unfinished,
    Stuck,
    Solved(Vec<Step>),
}

pub fn with_restarts<'a, A: Attempt<'a> + 'a>(task: Task<'a>) -> Turn<'a> {
    let mut restarts = None;
    Box::new(move |work| {
        let new = || Restarts::<A>::new(task.puzzle, task.budget, work.share());
        let steps = restarts.get_or_insert_with(new).take_turn(work.share())?;
        restarts = None;
        Ok(Finding::Solution { steps, optimal: None })
    })
}

/// An attempt that has begun.
struct Run<'a, A> {
    /// Only while it is unfinished.
    attempt: Option<A>,
    solution: Option<Vec<Step>>,
    spent: u64,
    /// Its work when it could last have paused. Its end counts in the turn that covers this much.
    last_pause: u64,
    memory: Claim<'a>,
}

impl<'a, A: Attempt<'a>> Run<'a, A> {
    fn go_on(&mut self, least_work: u64) -> Result<(), Stop> {
        let slice_end = self.spent + SLICE;
        while let Some(attempt) = self.attempt.as_mut().filter(|_| self.spent < slice_end) {
            let status = attempt.go_on();
            self.spent = attempt.work().spent();
            match status {
                Ok(Status::Unfinished) => self.last_pause = self.spent,
                Ok(Status::Solved(steps)) => {
                    self.attempt = None;
                    self.memory.set(size_of_val(&*steps))?;
                    self.solution = Some(steps);
                }
                Ok(Status::Stuck) | Err(Halt::Spent) => {
                    (self.attempt, self.spent) = (None, self.spent.max(least_work));
                    self.memory.hold(0);
                }
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(())
    }
}

/// The attempts in their order, and the account of their work.
struct Queue<'a, A> {
    /// The first that has not been counted, and the first that has not begun.
    head: u64,
    next: u64,
    /// Those between them that no thread is working on.
    runs: BTreeMap<u64, Run<'a, A>>,
    /// The shares so far, and the work of the attempts before the head.
    given: u64,
    counted: u64,
    /// In this turn: the first attempt that it leaves out, and the work that it has counted.
    end: u64,
    counted_in_turn: u64,
    best: Option<Run<'a, A>>,
    is_turn_over: bool,
}

impl<'a, A> Queue<'a, A> {
    /// Counts the attempts that have ended within the shares, and sees whether the turn is over.
    fn settle(&mut self) {
        while !self.is_turn_over
            && let Some(first) = self.runs.first_entry().filter(|it| *it.key() == self.head)
        {
            // Once there is a solution there is no next turn to wait for.
            let least = if self.best.is_some() { WORK_AFTER_SUCCESS } else { 0 };
            self.is_turn_over =
                first.get().last_pause > self.given.saturating_sub(self.counted).max(least);
            if self.is_turn_over || first.get().attempt.is_some() {
                return;
            }
            let run = first.remove();
            self.head += 1;
            self.counted += run.spent;
            self.counted_in_turn += run.spent;
            let length = |run: &Run<A>| run.solution.as_ref().map_or(usize::MAX, Vec::len);
            if length(&run) < self.best.as_ref().map_or(usize::MAX, length) {
                self.best = Some(run);
            }
            self.is_turn_over = self.head == self.end
                || self.counted >= self.given
                || (self.best.is_some() && self.counted_in_turn >= WORK_AFTER_SUCCESS);
        }
    }

    /// The first attempt that waits for a thread, with its run if it has begun.
    fn take(&mut self) -> Option<(u64, Option<Run<'a, A>>)> {
        let (mut number, mut total, mut is_solved) = (self.next, self.counted_in_turn, false);
        for (&waiting, run) in &self.runs {
            if run.attempt.is_some() {
                number = waiting;
                break;
            }
            (total, is_solved) = (total + run.spent, is_solved || run.solution.is_some());
            if is_solved && total >= WORK_AFTER_SUCCESS {
                return None;
            }
        }
        if self.is_turn_over || number >= self.end {
            return None;
        }
        self.next = self.next.max(number + 1);
        Some((number, self.runs.remove(&number)))
    }
}

pub(super) struct Restarts<'a, A> {
    puzzle: &'a Puzzle,
    budget: &'a Budget,
    first_share: u64,
    queue: Mutex<Queue<'a, A>>,
    /// Ends the attempts under way, wherever they are.
    is_solved: Arc<AtomicBool>,
}

impl<'a, A: Attempt<'a>> Restarts<'a, A> {
    pub fn new(puzzle: &'a Puzzle, budget: &'a Budget, first_share: u64) -> Self {
        let queue = Mutex::new(Queue {
            head: 0,
            next: 0,
            runs: BTreeMap::new(),
            given: 0,
            counted: 0,
            end: 0,
            counted_in_turn: 0,
            best: None,
            is_turn_over: false,
        });
        Self { puzzle, budget, first_share, queue, is_solved: Arc::default() }
    }

    /// The shortest solution of the attempts that count. Without one, more might still succeed.
    pub fn take_turn(&mut self, share: u64) -> Result<Vec<Step>, Halt> {
        let mut queue = lock(&self.queue);
        queue.given = queue.given.saturating_add(share);
        (queue.end, queue.counted_in_turn) = (queue.head + MOST_ATTEMPTS, 0);
        queue.is_turn_over = queue.counted >= queue.given;
        queue.settle();
        drop(queue);
        let affordable = self.budget.memory_left() / (16 * self.bytes());
        let threads = self.budget.threads().min(MOST_ATTEMPTS as usize).min(affordable.max(1));
        self.budget.in_parallel(&mut vec![(); threads], |()| self.work_on_attempts())?;
        lock(&self.queue).best.take().and_then(|run| run.solution).ok_or(Halt::Spent)
    }

    /// The work of all attempts so far.
    #[cfg(test)]
    pub fn spent(&self) -> u64 {
        let queue = lock(&self.queue);
        queue.counted + queue.runs.values().map(|run| run.spent).sum::<u64>()
    }

    fn bytes(&self) -> usize {
        self.puzzle.table_bytes(A::BYTES_PER_CELL, A::BYTES_PER_PIECE)
    }

    fn work_on_attempts(&self) -> Result<(), Stop> {
        let least_work = LEAST_WORK_PER_CELL * self.puzzle.frame().padded_area() as u64;
        let mut job = lock(&self.queue).take();
        while let Some((number, run)) = job {
            self.budget.check()?;
            let mut run = run.map_or_else(|| self.begin(number), Ok)?;
            run.go_on(least_work)?;
            let mut queue = lock(&self.queue);
            queue.runs.insert(number, run);
            queue.settle();
            self.is_solved.store(queue.is_turn_over && queue.best.is_some(), Relaxed);
            job = queue.take();
        }
        Ok(())
    }

    fn begin(&self, number: u64) -> Result<Run<'a, A>, Stop> {
        let memory = self.budget.claim_for(self.bytes())?;
        let cells = self.puzzle.frame().padded_area() as u64;
        let usual = A::WORK_PER_CELL * cells + self.first_share.min(MOST_EXTRA);
        let work = Work::new(self.budget, usual * patience(number));
        let (work, seed) = (work.unless(self.is_solved.clone()), self.first_share ^ number << 48);
        let attempt = Some(A::new(self.puzzle, number, seed, work));
        Ok(Run { attempt, solution: None, spent: 0, last_pause: 0, memory })
    }
}
