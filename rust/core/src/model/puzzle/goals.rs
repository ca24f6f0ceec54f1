//! The goals. Any of them will do.

use std::sync::Arc;

use super::{Piece, Puzzle};

impl Puzzle {
    /// The pieces that the only goal places, for engines to aim at. [`Self::is_goal`] is the test.
    pub(crate) fn goal(&self) -> &[Piece] {
        debug_assert!(!self.has_several_goals());
        &self.goals[0]
    }

    /// Every goal, but for those that leave pieces out though they may not.
    pub(crate) fn goals(&self) -> impl Iterator<Item = &[Piece]> + Clone {
        let counts = |goal: &&[Piece]| self.partial || goal.len() == self.start.len();
        self.goals.iter().map(|goal| &goal[..]).filter(counts)
    }

    pub(crate) fn has_several_goals(&self) -> bool {
        self.goals.len() > 1
    }

    /// This puzzle with each of its goals alone.
    pub(crate) fn with_each_goal(&self) -> impl ExactSizeIterator<Item = Self> {
        self.goals.iter().map(|goal| Self { goals: Arc::new([goal.clone()]), ..self.clone() })
    }

    /// Is this a goal? `holds` says whether the position has a piece of that kind at that place.
    pub(crate) fn is_goal(&self, holds: impl Fn(Piece) -> bool) -> bool {
        self.goals().any(|goal| goal.iter().copied().all(&holds))
    }

    /// Whether a goal may leave pieces out.
    pub(crate) fn allows_partial_goal(&self) -> bool {
        self.partial
    }

    /// Whether one position alone is a goal, given that it has no piece that the start lacks.
    pub(crate) fn has_full_goal(&self) -> bool {
        !self.has_several_goals() && self.goal().len() == self.start.len()
    }
}
