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
    /// Against the logarithm of how often the position's class was kept.
    pub spread: f32,
    /// A class goes by the pieces of at least so many cells.
    pub least_area: i32,
    /// A piece is abreast of the lead if its distance from the lead's goal differs by at most this.
    pub abreast: f32,
    /// Whether each place of the lead is a stratum. Otherwise there is only one.
    pub is_stratified: bool,
    /// A stratum's part of the width falls to a quarter in so many layers after it was entered.
    pub patience: f32,
}

const CRAMPED: Style = Style {
    cohesion: 0.1,
    escort: 0.02,
    momentum: 0.02,
    pull: 0.15,
    recall: 3.0,
    noise: 0.04,
    is_stratified: true,
    patience: 10.0,
    spread: 0.1,
    least_area: 2,
    abreast: 1.0,
};
const SPREADING: Style =
    Style { cohesion: 0.15, spread: 0.25, least_area: 3, abreast: 0.9, patience: 20.0, ..CRAMPED };
const PATIENT: Style = Style { cohesion: 0.1, abreast: 1.0, patience: 40.0, ..SPREADING };
const UNSPREAD: Style = Style { escort: 0.04, recall: 8.0, spread: 0.0, ..CRAMPED };
const LIVELY: Style = Style { momentum: 0.05, recall: 6.0, spread: 0.05, ..CRAMPED };
const ROOMY: Style = Style { cohesion: 0.6, escort: 0.0, patience: 1000.0, ..CRAMPED };
/// For goals that place many pieces, whose distances then say more than rarity does.
pub const GREEDY: Style =
    Style { pull: 0.5, escort: 0.0, recall: 6.0, spread: 0.0, is_stratified: false, ..CRAMPED };

const FEW_HOLES: usize = 6;
const FEW_PIECES: usize = 3;

pub fn styles_for(puzzle: &Puzzle) -> &'static [Style] {
    if puzzle.goals().all(|goal| goal.len() > FEW_PIECES) {
        &[GREEDY, CRAMPED, Style { cohesion: 0.3, pull: 1.0, ..GREEDY }]
    } else if puzzle.inner_floor_and_holes().1 <= FEW_HOLES {
        &[CRAMPED, SPREADING, UNSPREAD, PATIENT, LIVELY]
    } else {
        &[ROOMY, Style { spread: 0.0, ..ROOMY }, Style { cohesion: 0.3, ..SPREADING }]
    }
}
