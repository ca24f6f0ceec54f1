//! What an engine can find out about a puzzle.

use std::fmt::{Debug, Display};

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

/// What a user could do differently. The caller words it, since only it knows how options are set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Say that the goal shows only some of the pieces.
    PartialGoal,
    /// Give exact search a work folder.
    WorkDir,
    /// Run the search again, from the checkpoint in its work folder.
    Resume,
    /// Ask for any solution in place of a shortest one.
    AnySolution,
}
