//! Every arrangement of a puzzle's pieces that meets a goal, whether or not the start reaches it.
//!
//! The goal's pieces are set down first. Then the first open cell in reading order gets each kind
//! in turn, or is left as a gap, so no arrangement comes twice. Free 1x1 pieces fit any gap and
//! would only multiply the dead ends, so they are placed afterwards, in the same way.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::model::{Cell, Direction, Piece, Puzzle};
use crate::runtime::{Halt, Work};

/// Calls `visit` once with each arrangement for each goal that it meets, until it breaks. With
/// `keep_lanes`, a piece with an axis lock stays in the row or column that it has at the start.
/// No piece is put beyond a door that it cannot pass.
///
/// Dead ends count as work too, so `Halt::Spent` comes quickly even where arrangements are rare.
pub fn goal_positions(
    puzzle: &Puzzle,
    keep_lanes: bool,
    work: &mut Work,
    mut visit: impl FnMut(&[Piece]) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, Halt> {
    // The open cells, the choices and the pieces that have been put.
    let _claim = work.budget.claim_for(puzzle.table_bytes(64, 160))?;
    for (earlier, goal) in puzzle.goals().enumerate() {
        if earlier > 0 {
            work.spend(puzzle.frame().area() / 4)?;
        }
        if positions_of(puzzle, goal, keep_lanes, work, &mut visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn positions_of(
    puzzle: &Puzzle,
    goal: &[Piece],
    keep_lanes: bool,
    work: &mut Work,
    mut visit: impl FnMut(&[Piece]) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, Halt> {
    let Some(groups) = groups(puzzle, goal, keep_lanes) else {
        return Ok(ControlFlow::Continue(()));
    };
    let (mut units, mut others): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| puzzle.kind(group.kind).is_unit());
    let mut enumerator =
        Enumerator { puzzle, taken: puzzle.walls().to_vec(), pieces: Vec::new(), work };
    goal.iter().for_each(|&piece| enumerator.put(piece));
    let mut open: Vec<Cell> =
        puzzle.frame().cells().filter(|&cell| !enumerator.taken[cell]).collect();
    let mut holes = puzzle.hole_count();
    // Cells that must stay empty would only multiply the dead ends too.
    if puzzle.has_doors()
        && units.iter().chain(&others).all(|it| puzzle.kind(it.kind).doors().is_empty())
    {
        let closed = open.extract_if(.., |&mut cell| puzzle.is_outside(cell)).count();
        let Some(left) = holes.checked_sub(closed) else { return Ok(ControlFlow::Continue(())) };
        holes = left;
    }
    let gaps = holes + units.iter().map(|group| group.left).sum::<usize>();
    let (mut first_round, mut second_round, mut left_open) = (Vec::new(), Vec::new(), Vec::new());
    enumerator.enumerate(&open, &mut others, gaps, &mut first_round, |enumerator| {
        enumerator.work.spend(open.len() / 4)?;
        left_open.clear();
        left_open.extend(open.iter().filter(|&&cell| !enumerator.taken[cell]));
        enumerator.enumerate(&left_open, &mut units, holes, &mut second_round, |enumerator| {
            enumerator.work.spend(enumerator.pieces.len())?;
            Ok(visit(&enumerator.pieces))
        })
    })
}

/// The row and the column of a piece's place, where those are fixed.
type Lane = (Option<i32>, Option<i32>);

/// Pieces of one kind that may stand at the same places.
struct Group {
    kind: usize,
    lane: Lane,
    left: usize,
    /// No place after this one is theirs.
    last: Cell,
}

/// The pieces that the goal does not place, or nothing if no arrangement can meet it.
fn groups(puzzle: &Puzzle, goal: &[Piece], keep_lanes: bool) -> Option<Vec<Group>> {
    let frame = puzzle.frame();
    let class = |piece: &Piece| {
        let (kind, (row, col)) = (puzzle.kind(piece.kind), frame.point(piece.place));
        let fixed = |way, line| (keep_lanes && !kind.slides(way)).then_some(line);
        (piece.kind, (fixed(Direction::Down, row), fixed(Direction::Right, col)))
    };
    let mut counts = BTreeMap::<_, usize>::new();
    puzzle.start().iter().for_each(|piece| *counts.entry(class(piece)).or_default() += 1);
    for piece in goal {
        let count = counts.get_mut(&class(piece))?;
        *count = count.checked_sub(1)?;
    }
    let group = |((kind, lane), left): ((usize, Lane), usize)| {
        let row = lane.0.map_or(frame.height - puzzle.kind(kind).shape.height, |it| it as usize);
        let col = lane.1.map_or(frame.width - 1, |it| it as usize);
        Group { kind, lane, left, last: frame.at(row, col) }
    };
    Some(counts.into_iter().filter(|&(_, left)| left > 0).map(group).collect())
}

/// What one cell got: an index into the groups, or their number for a gap.
#[derive(Clone, Copy)]
struct Choice {
    at: usize,
    group: usize,
}

struct Enumerator<'a, 'b> {
    puzzle: &'a Puzzle,
    taken: Vec<bool>,
    pieces: Vec<Piece>,
    work: &'a mut Work<'b>,
}

impl Enumerator<'_, '_> {
    fn put(&mut self, piece: Piece) {
        self.puzzle.cells_of(piece).for_each(|cell| self.taken[cell] = true);
        self.pieces.push(piece);
    }

    fn lift(&mut self) {
        let piece = self.pieces.pop().expect("only what was put is lifted");
        self.puzzle.cells_of(piece).for_each(|cell| self.taken[cell] = false);
    }

    fn fits(&self, group: &Group, place: Cell) -> bool {
        let (frame, shape) = (self.puzzle.frame(), &self.puzzle.kind(group.kind).shape);
        let has_doors = !self.puzzle.kind(group.kind).doors().is_empty();
        let is_free = |cell: Cell| {
            !self.taken[cell]
                && if has_doors {
                    self.puzzle.may_cover(group.kind, cell)
                } else {
                    !self.puzzle.is_outside(cell)
                }
        };
        group.left > 0 && {
            let (row, col) = frame.point(place);
            group.lane.0.is_none_or(|lane| lane == row)
                && group.lane.1.is_none_or(|lane| lane == col)
                && shape.fits_frame(frame, (row, col))
                && shape.cells(place).all(is_free)
        }
    }

    /// Places the groups on the cells in every way, by backtracking. `gaps` of the cells stay open.
    ///
    /// The choices are kept in `stack`, since 65,536 of them would overflow the call stack.
    fn enumerate(
        &mut self,
        cells: &[Cell],
        groups: &mut [Group],
        mut gaps: usize,
        stack: &mut Vec<Choice>,
        mut done: impl FnMut(&mut Self) -> Result<ControlFlow<()>, Halt>,
    ) -> Result<ControlFlow<()>, Halt> {
        let complete = self.pieces.len() + groups.iter().map(|group| group.left).sum::<usize>();
        let area = |group: &Group| self.puzzle.kind(group.kind).shape.area();
        let fitting: usize = groups.iter().map(|it| area(it).saturating_sub(64) / 16).sum();
        let mut next = Choice { at: 0, group: 0 };
        loop {
            let mut choice = None;
            if self.pieces.len() < complete {
                // The pieces that are left need room, so an open cell lies ahead.
                let skipped = cells[next.at..].iter().take_while(|&&it| self.taken[it]).count();
                let (at, gap) = (next.at + skipped, groups.len());
                self.work.spend(1 + (skipped + gap) / 4 + fitting)?;
                if groups.iter().all(|group| group.left == 0 || cells[at] <= group.last) {
                    choice = (next.group..gap + usize::from(gaps > 0))
                        .find(|&group| group == gap || self.fits(&groups[group], cells[at]))
                        .map(|group| Choice { at, group });
                }
            } else if done(self)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if let Some(Choice { at, group }) = choice {
                if let Some(group) = groups.get_mut(group) {
                    group.left -= 1;
                    self.work.spend(self.puzzle.kind(group.kind).shape.area() / 4)?;
                    self.put(Piece { kind: group.kind, place: cells[at] });
                } else {
                    gaps -= 1;
                }
                stack.push(Choice { at, group });
                next = Choice { at: at + 1, group: 0 };
            } else if let Some(Choice { at, group }) = stack.pop() {
                if let Some(group) = groups.get_mut(group) {
                    group.left += 1;
                    self.lift();
                } else {
                    gaps += 1;
                }
                next = Choice { at, group: group + 1 };
            } else {
                return Ok(ControlFlow::Continue(()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::model::Grid;
    use crate::model::testing::{CLASSIC, drawn, walked, walked_with_every_rule};
    use crate::runtime::{Budget, Limits};

    fn list(puzzle: &Puzzle, keep_lanes: bool, share: u64) -> Result<Vec<Vec<Piece>>, Halt> {
        let (budget, mut found) = (Budget::new(Limits::default(), None), Vec::new());
        let note = |pieces: &[Piece]| {
            found.push(BTreeSet::from_iter(pieces).into_iter().copied().collect());
            ControlFlow::Continue(())
        };
        _ = goal_positions(puzzle, keep_lanes, &mut Work::new(&budget, share), note)?;
        found.sort();
        Ok(found)
    }

    /// Tries each piece at each place.
    fn by_brute_force(puzzle: &Puzzle, keep_lanes: bool) -> Vec<Vec<Piece>> {
        let mut layouts = BTreeSet::from([Vec::<Piece>::new()]);
        for &Piece { kind, place: home } in puzzle.start() {
            let (rules, home) = (puzzle.kind(kind), puzzle.frame().point(home));
            let in_lane = |(row, col): (i32, i32)| {
                rules.may_travel([row.abs_diff(home.0), col.abs_diff(home.1)])
            };
            let mut fuller = BTreeSet::new();
            for layout in &layouts {
                let grid = Grid::new(puzzle, layout);
                for piece in puzzle.frame().cells().map(|place| Piece { kind, place }) {
                    if (!keep_lanes || in_lane(puzzle.frame().point(piece.place)))
                        && puzzle.admits(piece)
                        && puzzle.cells_of(piece).all(|cell| grid.is_hole(cell))
                        && (!rules.doors().is_empty()
                            || !puzzle.cells_of(piece).any(|it| puzzle.is_outside(it)))
                    {
                        let mut layout = [layout, &[piece][..]].concat();
                        layout.sort();
                        fuller.insert(layout);
                    }
                }
            }
            layouts = fuller;
        }
        layouts.into_iter().filter(|layout| Grid::new(puzzle, layout).meets_goal()).collect()
    }

    #[test]
    fn each_arrangement_comes_once() {
        let mut total = 0;
        let with_doors = (0..400).map(|seed| walked_with_every_rule(2 * seed + 1, 3, 5));
        for (seed, (puzzle, _)) in
            (0..400).map(|seed| walked(seed, 3, 5)).chain(with_doors).enumerate()
        {
            for keep_lanes in [true, false] {
                let found = list(&puzzle, keep_lanes, u64::MAX).unwrap();
                assert_eq!(found, by_brute_force(&puzzle, keep_lanes), "seed {seed}");
                total += found.len();
            }
        }
        assert!(total > 5000, "{total}");
    }

    #[test]
    fn a_goal_that_asks_for_other_pieces_has_none() {
        assert_eq!(list(&drawn("a../...", "aa./..."), false, u64::MAX), Ok(vec![]));
        assert_eq!(list(&drawn("a../...", "ab./..."), false, u64::MAX), Ok(vec![]));
    }

    #[test]
    fn the_visitor_or_the_effort_ends_it_early() {
        let puzzle = drawn(CLASSIC.0, CLASSIC.1);
        assert_eq!(list(&puzzle, true, u64::MAX).unwrap().len(), 6795);
        assert_eq!(list(&puzzle, true, 1000), Err(Halt::Spent));
        let (budget, mut visits) = (Budget::new(Limits::default(), None), 0);
        let ending = goal_positions(&puzzle, true, &mut Work::new(&budget, 1000), |_| {
            visits += 1;
            ControlFlow::Break(())
        });
        assert_eq!((ending, visits), (Ok(ControlFlow::Break(())), 1));
    }
}
