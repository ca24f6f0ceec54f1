//! The goal asks for other pieces than the board has.
//!
//! Sound because a slide neither makes, removes nor changes a piece.

use crate::model::{Advice, KindName, Puzzle, Reason};

#[derive(Debug, thiserror::Error)]
#[error("the pieces differ: of the {kind}, the start has {have} and the goal {want}")]
pub struct PiecesDiffer {
    kind: KindName,
    have: usize,
    want: usize,
    is_partial: bool,
}

impl Reason for PiecesDiffer {
    fn advice(&self) -> Option<Advice> {
        (!self.is_partial).then_some(Advice::PartialGoal)
    }
}

pub fn prove(puzzle: &Puzzle) -> Option<PiecesDiffer> {
    let (have, want) = (puzzle.census(puzzle.start()), puzzle.census(puzzle.goal()));
    let (kinds, is_partial) = (|| 0..have.len(), puzzle.allows_partial_goal());
    let lacking = kinds().find(|&kind| want[kind] > have[kind]);
    let spare = kinds().find(|&kind| want[kind] < have[kind] && !is_partial);
    let kind = lacking.or(spare)?;
    let (kind, have, want) = (puzzle.kind(kind).name(), have[kind], want[kind]);
    Some(PiecesDiffer { kind, have, want, is_partial })
}
