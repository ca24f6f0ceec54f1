//! Whether the other end fits the bounds and sides of a jam, though like pieces may swap roles.

use std::collections::BTreeMap;

use super::Jam;
use super::blocks::{Extents, extents};
use super::bounds::{Bounds, Sides, bit};
use crate::invariant::endpoint::Endpoint;
use crate::model::{Direction, Piece, PieceName, Puzzle, Reason};
use crate::runtime::{Halt, Work};

#[derive(Debug, thiserror::Error)]
#[error("{}the pieces hem each other in: {}", end.words().0, fact.words(end.words().1))]
pub struct Jammed {
    end: Endpoint,
    fact: Fact,
}

impl Reason for Jammed {}

#[derive(Debug)]
enum Fact {
    /// A piece, and the edges of all that it can cover.
    Bound(PieceName, Extents),
    /// The second piece always lies on one of these sides of the first.
    Sided(PieceName, PieceName, Sides),
    /// A piece of the other end that none can become.
    Unreachable(PieceName),
    /// A piece that cannot be as the other end has it, once the others are.
    Crowded(PieceName),
}

impl Fact {
    fn words(&self, other_end: &str) -> String {
        match self {
            Self::Bound(piece, [up, down, left, right]) => format!(
                "{piece} stays within rows {} to {down} and columns {} to {right}, \
                 and {other_end} has no such piece there",
                -up, -left
            ),
            Self::Sided(one, other, sides) => {
                let names =
                    Direction::ALL.into_iter().zip(["below", "above", "right of", "left of"]);
                let names: Vec<_> =
                    names.filter(|it| sides & bit(it.0) != 0).map(|it| it.1).collect();
                format!(
                    "{one} always stays {} {other}, and in {other_end} it is not",
                    names.join(" or ")
                )
            }
            Self::Unreachable(piece) => {
                format!("{other_end} has {piece}, and no such piece can ever get there")
            }
            Self::Crowded(piece) => {
                format!(
                    "the order that they keep leaves no way to have {piece} as {other_end} does"
                )
            }
        }
    }
}

/// The pieces of one kind.
#[derive(Default)]
struct Group {
    /// Those that the jam still follows.
    blocks: Vec<(usize, Piece)>,
    /// Those of the other end.
    wanted: Vec<(Extents, Piece)>,
    /// Whether each block must become a wanted piece, and whether each of those must be a block.
    are_all_wanted: bool,
    are_all_followed: bool,
}

impl Group {
    /// The wanted pieces within a block's bounds.
    fn options(&self, block: usize, bounds: &Bounds) -> impl Iterator<Item = (Extents, Piece)> {
        self.wanted.iter().copied().filter(move |it| bounds.holds(block, it.0))
    }

    /// The blocks that have a place within their bounds.
    fn candidates(&self, place: Extents, bounds: &Bounds) -> impl Iterator<Item = usize> {
        self.blocks.iter().map(|it| it.0).filter(move |&block| bounds.holds(block, place))
    }

    fn cost(&self) -> usize {
        1 + self.blocks.len() * self.wanted.len()
    }
}

pub fn compare(puzzle: &Puzzle, jam: &Jam, work: &mut Work) -> Result<Option<Jammed>, Halt> {
    let _tables = work.budget.claim_for(puzzle.table_bytes(0, 64) + 2 * jam.claim.bytes())?;
    let groups = groups(puzzle, jam);
    work.spend(4 * puzzle.start().len() + groups.iter().map(Group::cost).sum::<usize>())?;
    let fact = match plain_fact(puzzle, jam, &groups) {
        None => {
            crowded(jam.bounds.clone(), &groups, work)?.map(|it| Fact::Crowded(puzzle.name(it)))
        }
        fact => fact,
    };
    Ok(fact.map(|fact| Jammed { end: jam.end, fact }))
}

fn groups(puzzle: &Puzzle, jam: &Jam) -> Vec<Group> {
    let (own, other) = jam.end.own_and_other(puzzle);
    let mut groups = BTreeMap::<usize, Group>::new();
    for (index, block) in jam.blocks.iter().enumerate().filter(|it| !jam.roams[it.0]) {
        if let Some(piece) = block.piece {
            groups.entry(piece.kind).or_default().blocks.push((index, piece));
        }
    }
    for &piece in other {
        if let Some(group) = groups.get_mut(&piece.kind) {
            group.wanted.push((extents(puzzle.frame().point(piece.place)), piece));
        }
    }
    let census = puzzle.census(own);
    for (&kind, group) in &mut groups {
        group.are_all_wanted = group.wanted.len() == census[kind];
        group.are_all_followed = group.blocks.len() == census[kind];
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| group.blocks[0].0);
    groups
}

/// A fact about one piece or two that the other end goes against.
fn plain_fact(puzzle: &Puzzle, jam: &Jam, groups: &[Group]) -> Option<Fact> {
    let bounds = &jam.bounds;
    // The blocks that have only one place to go to.
    let mut settled = BTreeMap::new();
    for group in groups.iter().filter(|group| group.are_all_wanted) {
        for &(block, piece) in &group.blocks {
            let mut options = group.options(block, bounds);
            let Some((place, _)) = options.next() else {
                let shape = &puzzle.kind(piece.kind).shape;
                let beyond =
                    [0, shape.height - 1, shape.overhang, shape.width - 1 - shape.overhang];
                let edges =
                    [0, 1, 2, 3].map(|way| bounds.furthest(block)[way] + beyond[way] as i32);
                let shift = extents(puzzle.origin());
                return Some(Fact::Bound(
                    puzzle.name(piece),
                    [0, 1, 2, 3].map(|way| edges[way] + shift[way]),
                ));
            };
            settled.extend(options.next().is_none().then_some((block, (place, piece))));
        }
    }
    for (&block, &(place, piece)) in &settled {
        for link in &bounds.links[block] {
            if let Some(&(other_place, other)) = settled.get(&link.other)
                && !bounds.agrees((block, place), (link.other, other_place), link.sides)
            {
                return Some(Fact::Sided(puzzle.name(piece), puzzle.name(other), link.sides));
            }
        }
    }
    groups.iter().filter(|group| group.are_all_followed).find_map(|group| {
        let unreached =
            group.wanted.iter().find(|it| group.candidates(it.0, bounds).next().is_none());
        unreached.map(|it| Fact::Unreachable(puzzle.name(it.1)))
    })
}

/// Narrows the bounds to where the other end has its pieces. If that is refuted, gives one of those.
fn crowded(mut bounds: Bounds, groups: &[Group], work: &mut Work) -> Result<Option<Piece>, Halt> {
    let mut is_narrower = true;
    while std::mem::take(&mut is_narrower) {
        for group in groups {
            work.spend(group.cost())?;
            for &(block, _) in group.blocks.iter().filter(|_| group.are_all_wanted) {
                let hull = group.options(block, &bounds).reduce(|(hull, piece), (place, _)| {
                    ([0, 1, 2, 3].map(|way| hull[way].max(place[way])), piece)
                });
                let Some((hull, piece)) = hull else { return Ok(Some(group.wanted[0].1)) };
                let Some(has_changed) = bounds.confine(block, hull, work)? else {
                    return Ok(Some(piece));
                };
                is_narrower |= has_changed;
            }
            for &(place, piece) in group.wanted.iter().filter(|_| group.are_all_followed) {
                let candidates: Vec<_> = group.candidates(place, &bounds).take(2).collect();
                let has_changed = match candidates[..] {
                    [] => None,
                    [only] => bounds.confine(only, place, work)?,
                    _ => Some(false),
                };
                let Some(has_changed) = has_changed else { return Ok(Some(piece)) };
                is_narrower |= has_changed;
            }
        }
    }
    Ok(None)
}
