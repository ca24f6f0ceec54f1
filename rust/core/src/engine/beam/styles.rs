//! The weights of a score's parts. No one set suits all puzzles, so the rounds take several in turn.

use crate::model::Puzzle;

/// Each weight is beside the logarithm of the position's rarity.
#[derive(Clone, Copy)]
pub struct Style {
    /// For each edge between two holes. Large pieces move only where holes lie together.
    pub cohesion: f32,
    /// Against each step between a hole and the lead.
    pub escort: f32,
    /// For each further cell of a piece that has moved of late.
    pub momentum: f32,
    /// Against each move between a piece and its place in the target.
    pub pull: f32,
    /// For what the opposite pass has learnt.
    pub recall: f32,
    /// For a random number, which keeps like positions from all being kept or all being dropped.
    pub noise: f32,
    /// Whether each place of the lead is a stratum. Otherwise there is only one.
    pub is_stratified: bool,
    /// Whether the strata that were entered last get most of the width.
    pub presses_on: bool,
}

const CRAMPED: Style = Style {
    cohesion: 0.1,
    escort: 0.02,
    momentum: 0.02,
    pull: 0.15,
    recall: 3.0,
    noise: 0.04,
    is_stratified: true,
    presses_on: true,
};
const MIDDLING: Style = Style { cohesion: 0.2, escort: 0.03, ..CRAMPED };
const ROOMY: Style = Style { cohesion: 0.6, escort: 0.0, presses_on: false, ..CRAMPED };
/// For goals that place many pieces, whose distances then say more than rarity does.
pub const GREEDY: Style =
    Style { pull: 0.5, escort: 0.0, recall: 6.0, is_stratified: false, ..CRAMPED };

const FEW_HOLES: usize = 6;
const FEW_PIECES: usize = 3;

pub fn styles_for(puzzle: &Puzzle) -> &'static [Style] {
    if puzzle.goals().all(|goal| goal.len() > FEW_PIECES) {
        &[GREEDY, CRAMPED, Style { cohesion: 0.3, pull: 1.0, ..GREEDY }]
    } else if puzzle.inner_floor_and_holes().1 <= FEW_HOLES {
        &[CRAMPED, CRAMPED, MIDDLING]
    } else {
        &[ROOMY, ROOMY, MIDDLING]
    }
}
