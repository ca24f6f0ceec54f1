//! A piece is frozen, or confined to a range of places, and the goal wants it elsewhere.
//!
//! Sound because no piece ever leaves its range (see [`super::ranges`]), so each range keeps its
//! number of pieces of each kind. Steps can be taken back, so the same holds from a full goal.

use std::cmp::Reverse;

use super::endpoint::Endpoint;
use super::ranges::Ranges;
use crate::model::{Finding, Piece, PieceName, Puzzle, Reason};
use crate::runtime::{Halt, Work};

/// The work for each cell in the quick check. Only boards where most pieces travel far need more.
const QUICK_WORK_PER_CELL: u64 = 30;
const LEAST_QUICK_WORK: u64 = 1_000_000;
/// With more holes than this, and than a cell in 16, most do travel far. One round is tried.
const MANY_HOLES: usize = 100;

/// Gives up after work in proportion to the board's area.
pub fn prove(puzzle: &Puzzle, work: &mut Work) -> Result<Finding, Halt> {
    let area = puzzle.frame().area();
    if puzzle.hole_count() > MANY_HOLES.max(area / 16) {
        let reason = prove_from(puzzle, Endpoint::Start, 0, work)?;
        return Ok(reason.map_or(Finding::Nothing, Finding::from));
    }
    prove_within(puzzle, LEAST_QUICK_WORK.max(QUICK_WORK_PER_CELL * area as u64), work)
}

/// Gives up after `share` of work for each end. To finish can take work for each shape in each
/// cell.
pub fn prove_within(puzzle: &Puzzle, share: u64, work: &mut Work) -> Result<Finding, Halt> {
    let mut reason = prove_from(puzzle, Endpoint::Start, share, work)?;
    if reason.is_none() && puzzle.has_full_goal() {
        reason = prove_from(puzzle, Endpoint::Goal, share, work)?;
    }
    Ok(reason.map_or(Finding::Nothing, Finding::from))
}

#[derive(Debug, thiserror::Error)]
enum Confined {
    #[error("the goal has {0}, and no such piece can ever get there")]
    Unreachable(PieceName),
    #[error("the goal has {0}, and too few such pieces can get to that part")]
    TooFew(PieceName),
    #[error("{}{piece} can never move, and {} has none there", end.words().0, end.words().1)]
    Frozen { end: Endpoint, piece: PieceName },
    #[error(
        "{}{piece} is confined to at most {places} places, and {} has fewer such pieces in them",
        end.words().0,
        end.words().1
    )]
    Range { end: Endpoint, piece: PieceName, places: u32 },
}

impl Reason for Confined {}

fn prove_from(
    puzzle: &Puzzle,
    end: Endpoint,
    share: u64,
    work: &mut Work,
) -> Result<Option<Confined>, Halt> {
    let (own, other) = end.own_and_other(puzzle);
    let area = puzzle.frame().area();
    let limit = work.spent().saturating_add(share);
    let mut ranges = Ranges::new(puzzle, own, work)?;
    for round in 1.. {
        let is_complete = ranges.grow(24 * area * round, work)?;
        work.spend(4 * own.len())?;
        // Ranges only grow and merge, so once they agree with the other end they always will.
        let Some(unserved) = unpaired(&mut ranges, other, own).next() else { break };
        if is_complete {
            let spare = unpaired(&mut ranges, own, other).filter(|_| puzzle.has_full_goal());
            // Names the most tightly confined spare piece, or else the piece that none can become.
            let area = |piece: Piece| puzzle.kind(piece.kind).shape.area();
            let tightest = spare.map(|it| (ranges.size(it), Reverse(area(it)), it)).min();
            return Ok(Some(match tightest {
                Some((1, _, piece)) => Confined::Frozen { end, piece: puzzle.name(piece) },
                Some((places, _, it)) => Confined::Range { end, piece: puzzle.name(it), places },
                None if ranges.of(unserved).is_none() => {
                    Confined::Unreachable(puzzle.name(unserved))
                }
                None => Confined::TooFew(puzzle.name(unserved)),
            }));
        }
        if work.spent() > limit {
            break;
        }
    }
    Ok(None)
}

/// The `pieces` that are left when each is paired with one of `partners` of its kind and range.
fn unpaired(
    ranges: &mut Ranges,
    pieces: &[Piece],
    partners: &[Piece],
) -> impl Iterator<Item = Piece> + use<> {
    let mut sorted = |pieces: &[Piece]| {
        let mut tagged: Vec<_> = pieces.iter().map(|&p| ((ranges.of(p), p.kind), p)).collect();
        tagged.sort_unstable_by_key(|&(tag, _)| tag);
        tagged.into_iter()
    };
    let (pieces, mut partners) = (sorted(pieces), sorted(partners).peekable());
    pieces.filter_map(move |(tag, piece)| {
        while partners.next_if(|&(other, _)| other < tag).is_some() {}
        partners.next_if(|&(other, _)| other == tag).is_none().then_some(piece)
    })
}
