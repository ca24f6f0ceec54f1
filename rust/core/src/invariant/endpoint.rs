//! The end that a proof argues from. Steps can be taken back, so a full goal serves as a start.

use crate::model::{Piece, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Endpoint {
    Start,
    Goal,
}

impl Endpoint {
    pub fn own_and_other(self, puzzle: &Puzzle) -> (&[Piece], &[Piece]) {
        match self {
            Self::Start => (puzzle.start(), puzzle.goal()),
            Self::Goal => (puzzle.goal(), puzzle.start()),
        }
    }

    /// How a reason that starts from this end opens, and what it calls the other end.
    pub fn words(self) -> (&'static str, &'static str) {
        if self == Self::Start { ("", "the goal") } else { ("in the goal, ", "the start") }
    }
}
