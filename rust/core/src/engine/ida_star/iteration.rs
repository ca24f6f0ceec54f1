//! One iteration: a search of all that lies within a threshold, on one thread or many.
//!
//! Every thread walks the top of the tree, and so numbers the subtrees below it alike. It enters only
//! those whose numbers it draws. The solution in the subtree of the lowest number wins.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::descent::Descent;
use crate::heuristic::tiles::{Estimator, HOMELESS};
use crate::model::{Cell, Frame, Step, Tray};
use crate::runtime::{Halt, Stop, Work};

/// Subtrees differ greatly in size, so each thread should get many.
const SUBTREES_PER_THREAD: usize = 128;
/// How many positions are expanded between looks at the budget and at the other threads.
const BATCH: usize = 4096;
/// The work of expanding one.
const EXPANSION: u64 = 7;

#[derive(Clone)]
pub struct Position {
    pub frame: Frame,
    /// The tile on each cell.
    pub tiles: Vec<Cell>,
    pub blank: Cell,
}

impl Position {
    pub fn at_start(tray: &Tray) -> Self {
        let kinds = tray.start.iter().map(|tile| tile.kind + 1).max().unwrap_or(0);
        let (mut homes, mut tiles) =
            (vec![HOMELESS; kinds], vec![HOMELESS; tray.frame.padded_area()]);
        tray.goal.iter().for_each(|tile| homes[tile.kind] = tile.place);
        tray.start.iter().for_each(|tile| tiles[tile.place] = homes[tile.kind]);
        Self { frame: tray.frame, tiles, blank: tray.cells_without(&tray.start)[0] }
    }
}

pub struct Iteration<'i> {
    start: &'i Position,
    threshold: u32,
    work: &'i Work<'i>,
    /// The next subtree to be drawn, and the first that is known to have a solution.
    next: AtomicUsize,
    winner: AtomicUsize,
    /// If solutions are counted, none wins.
    solutions: Option<AtomicUsize>,
}

/// A thread's search, and the solution that it has found, with the number of its subtree.
type Worker<E> = (Descent<E>, Option<(usize, Vec<Step>)>);

impl<'i> Iteration<'i> {
    pub fn new(start: &'i Position, threshold: u32, work: &'i Work) -> Self {
        Self { start, threshold, work, next: 0.into(), winner: usize::MAX.into(), solutions: None }
    }

    /// How many solutions lie within the threshold, and never turn back.
    pub fn count<E: Estimator>(mut self, estimator: E, is_shared: bool) -> Result<usize, Halt> {
        self.solutions = Some(0.into());
        self.run(estimator, is_shared)?;
        Ok(self.solutions.map_or(0, AtomicUsize::into_inner))
    }

    pub fn run<E: Estimator>(
        &self,
        estimator: E,
        is_shared: bool,
    ) -> Result<Option<Vec<Step>>, Halt> {
        let budget = self.work.budget;
        let descent = Descent::new(self.start.clone(), estimator, self.threshold);
        let threads = if is_shared { budget.threads() } else { 1 };
        let top =
            if threads > 1 { self.depth_with(threads * SUBTREES_PER_THREAD, &descent)? } else { 0 };
        let _claim = budget.claim_for(threads * descent.bytes())?;
        let mut workers: Vec<Worker<E>> = vec![(descent, None); threads];
        budget.in_parallel(&mut workers, |worker| self.search(worker, top))?;
        let found = workers.into_iter().filter_map(|(_, found)| found).min_by_key(|it| it.0);
        match found {
            None if self.work.is_spent() => Err(Halt::Spent),
            found => Ok(found.map(|(_, steps)| steps)),
        }
    }

    /// A depth at which the tree has this many subtrees, if it has anywhere.
    fn depth_with<E: Estimator>(&self, subtrees: usize, root: &Descent<E>) -> Result<usize, Stop> {
        let (mut depth, mut most) = (0, (0, 0));
        loop {
            self.work.budget.check()?;
            depth += 1 + depth / 8;
            let (mut descent, mut count) = (root.clone(), 0);
            while count < subtrees && descent.next_at(depth) {
                count += 1;
            }
            most = most.max((count, depth));
            // A solution counts at every depth below it, so the count alone may never end this.
            if count == 0 || count == subtrees || depth > self.threshold as usize {
                return Ok(most.1);
            }
        }
    }

    /// Searches the subtrees that it draws, whose roots are at depth `top`.
    fn search<E: Estimator>(
        &self,
        (descent, found): &mut Worker<E>,
        top: usize,
    ) -> Result<(), Stop> {
        let (mut met, mut claim, unwalked) = (0, self.work.budget.claim(), descent.bytes());
        loop {
            let drawn = self.next.fetch_add(1, Relaxed);
            while met <= drawn {
                if !descent.next_at(top) {
                    return Ok(());
                }
                met += 1;
            }
            let mut is_done = false;
            while !is_done {
                self.work.budget.check()?;
                if self.winner.load(Relaxed) < drawn || self.work.is_spent() {
                    return Ok(());
                }
                let expanded;
                (expanded, is_done) = descent.explore(top, BATCH);
                self.work.charge(expanded as u64 * EXPANSION);
                self.work.budget.count_states(expanded);
                if descent.bytes() > unwalked + claim.bytes() {
                    claim.set(descent.bytes() - unwalked)?;
                }
                let Some(steps) = descent.solution() else { continue };
                let Some(solutions) = &self.solutions else {
                    self.winner.fetch_min(drawn, Relaxed);
                    *found = Some((drawn, steps));
                    return Ok(());
                };
                solutions.fetch_add(1, Relaxed);
                is_done = !descent.pass_over(top);
            }
        }
    }
}
