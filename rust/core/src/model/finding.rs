//! What an engine can find out about a puzzle.

use std::fmt::{self, Debug, Display};

use crate::model::{Metric, Step};

/// The result of one turn. A solution is not yet replayed.
#[derive(Debug)]
pub enum Finding {
    Solution {
        steps: Vec<Step>,
        /// A metric in which the solution is proved shortest.
        optimal: Option<Metric>,
    },
    Unsolvable(Box<dyn Reason>),
    /// The engine has nothing more to try.
    Nothing,
}

impl<R: Reason + 'static> From<R> for Finding {
    fn from(reason: R) -> Self {
        Self::Unsolvable(Box::new(reason))
    }
}

/// Why a puzzle has no solution. Each proof has a type of its own, which holds the facts that the
/// proof rests on. They read the same to every user, so `Display` words them.
pub trait Reason: Debug + Display + Send {
    fn advice(&self) -> Option<Advice> {
        None
    }
}

/// The proof of every complete search: one side has run out of positions.
#[derive(Debug)]
pub struct Exhausted {
    pub from_goal: bool,
    pub seen: u64,
    /// Which positions were counted as one, if any.
    pub merged: Option<&'static str>,
}

impl Reason for Exhausted {}

impl Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { from_goal, seen, merged } = *self;
        let count = merged.map(|what| format!("({seen} searched, {what} counted once)"));
        match (from_goal, seen, count) {
            (false, 1, None) => write!(f, "no piece can move"),
            (false, _, None) => {
                write!(f, "none of the {seen} positions that can be reached meets the goal")
            }
            (false, _, Some(it)) => {
                write!(f, "no position that can be reached meets the goal {it}")
            }
            (true, 0, _) => write!(f, "the other pieces do not fit around the goal"),
            (true, 1, None) => write!(f, "at the goal no piece can move"),
            (true, _, None) => {
                write!(f, "the start is not among the {seen} positions that lead to the goal")
            }
            (true, _, Some(count)) => {
                write!(f, "the start is not among the positions that lead to the goal {count}")
            }
        }
    }
}

/// What a user could do differently. The caller words it, since only it knows how options are set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Say that the goal shows only some of the pieces.
    PartialGoal,
    /// Give exact search a work folder.
    WorkDir,
    /// An engine stepped aside at the memory limit.
    MoreMemory,
    /// Run the search again, from the checkpoint in its work folder.
    Resume,
    /// Ask for any solution in place of a shortest one.
    AnySolution,
}
