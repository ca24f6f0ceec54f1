//! The engines: each algorithm that can decide a puzzle, behind one trait.
//!
//! Every file in this folder is a module. An engine is registered by a row of the schedule.

use std::cell::Cell;

use self::breadth_first::Strategy;
use crate::model::{Finding, Metric, Puzzle, Rule};
use crate::runtime::{Budget, Claim, Folder, Halt, Stop, Work};

automod::dir!(pub "src/engine");

pub trait Engine {
    /// The name in results and progress reports, which is public.
    const NAME: &str;

    /// The rules that it honours. It is never given a puzzle that uses any other.
    const RULES: &[Rule];

    /// Whether it never finds a solution, and so is of no use on a puzzle that has been made harder.
    const ONLY_PROVES: bool = false;

    /// Whether it can do anything for a puzzle whose rules it honours.
    fn supports(_puzzle: &Puzzle) -> bool {
        true
    }

    fn takes(puzzle: &Puzzle) -> bool {
        puzzle.uses_only(Self::RULES) && Self::supports(puzzle)
    }

    /// Begins work. For any engine but the inventory, the start has every piece of some goal.
    ///
    /// It cannot claim memory, so whatever grows with the puzzle waits for the first turn.
    fn start(task: Task<'_>) -> Turn<'_>;
}

/// Takes one turn, with a share of work, and ends it with `Halt::Spent` if that runs out. Whatever
/// the closure holds is kept for the next turn.
///
/// What it finds may depend on the shares, but never on the clock, the threads or a limit. After a
/// want of memory the closure is dropped, and the other engines go on.
pub type Turn<'a> = Box<dyn FnMut(&mut Work<'a>) -> Result<Finding, Halt> + 'a>;

/// The puzzle that an engine is given, and the resources that it may use.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub puzzle: &'a Puzzle,
    /// The metric in which a shortest solution is wanted most.
    pub metric: Metric,
    pub budget: &'a Budget,
    pub folder: Option<&'a Folder>,
    /// No solution is shorter in `metric`. It is the driver's, and engines only raise it.
    pub lower_bound: &'a Cell<usize>,
    /// A solution of this length in `metric` is in hand, unless it is `usize::MAX`.
    pub upper_bound: &'a Cell<usize>,
    pub switches: Switches,
}

impl<'a> Task<'a> {
    /// Claims an engine's tables: so many bytes for each cell, and for each piece or kind.
    pub fn claim_tables(&self, per_cell: usize, per_piece: usize) -> Result<Claim<'a>, Stop> {
        self.budget.claim_for(self.puzzle.table_bytes(per_cell, per_piece))
    }
}

/// The bounds of a task that has no part in another's. At first nothing is known.
pub struct OwnBounds {
    pub lower: Cell<usize>,
    pub upper: Cell<usize>,
}

impl Default for OwnBounds {
    fn default() -> Self {
        Self { lower: 0.into(), upper: usize::MAX.into() }
    }
}

impl OwnBounds {
    /// A task with these bounds, and without a work folder.
    pub fn task<'a>(
        &'a self,
        puzzle: &'a Puzzle,
        metric: Metric,
        budget: &'a Budget,
        switches: Switches,
    ) -> Task<'a> {
        let (lower_bound, upper_bound) = (&self.lower, &self.upper);
        Task { puzzle, metric, budget, folder: None, lower_bound, upper_bound, switches }
    }
}

/// For tests: they let small puzzles reach all the code. None may change what an engine finds in
/// a turn without a bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switches {
    pub strategy: Option<Strategy>,
    /// Avoid CPU-specific code.
    pub portable: bool,
    /// Treat even tiny layers as large.
    pub eager: bool,
    /// Give exact search packed keys, as a work folder does.
    pub packed: bool,
}
