//! What to pack at the cursor: a piece that is large, lies snugly, and is near on both boards.
//!
//! Large pieces go first since small ones keep the rest moving, and fill the gaps.

use super::Lanes;
use crate::engine::construction::{Pair, fit_within};
use crate::model::{Board, Cell, Direction, Piece, Puzzle};
use crate::runtime::Halt;

/// The steps that a piece is worth for the root of its area, and for each cell of its snugness.
const SIZE: f32 = 7.0;
const SNUG: f32 = 3.25;
/// The snugness of an edge that ends flush with its neighbour, and the noise, in the attempt's scale.
const FLUSH: f32 = 2.2;
const NOISE: f32 = 0.3;
/// Size and snugness count half once packing has gained the holes of so many pieces.
const AMPLE: f32 = 40.0;
/// So many pieces of each kind are kept in view, for as many choices.
const IN_VIEW: usize = 12;

/// A piece of each board that could go to a place or, without any, a hole there.
#[derive(Clone, Copy)]
pub struct Choice {
    pub place: Cell,
    pub ids: Option<[usize; 2]>,
    /// The board on which it has further to go, and so is likelier to fail.
    pub harder: usize,
}

impl Choice {
    pub fn is_met(&self, side: usize, board: &Board) -> bool {
        match self.ids {
            Some(ids) => board.grid().pieces()[ids[side]].place == self.place,
            None => board.is_hole(self.place),
        }
    }
}

pub struct Chooser {
    lanes: Lanes,
    /// For each board and kind, the unlocked pieces that were nearest to the viewpoint.
    in_view: [Vec<Vec<usize>>; 2],
    viewpoint: Cell,
    /// How many more choices the view serves, and how far from its point.
    uses_left: usize,
    range: usize,
}

impl Chooser {
    pub fn new(puzzle: &Puzzle, lanes: Lanes) -> Self {
        let in_view = [(); 2].map(|()| vec![Vec::new(); puzzle.kinds().len()]);
        Self { lanes, in_view, viewpoint: 0, uses_left: 0, range: 8 * puzzle.span() }
    }

    /// To be called after pieces are unlocked.
    pub fn forget(&mut self) {
        self.uses_left = 0;
    }

    /// A hole, and then the pieces that fit, the best last.
    pub fn choices(
        &mut self,
        pair: &mut Pair,
        cell: Cell,
        scale: f32,
    ) -> Result<Vec<Choice>, Halt> {
        self.look_around(pair, cell)?;
        let (puzzle, rest) = (pair.puzzle, pair.rest);
        let share = puzzle.hole_count() as f32 * rest.cells as f32 / puzzle.floor_area() as f32;
        let need = 1.0 / (1.0 + (rest.holes as f32 - share).max(0.0) / (AMPLE * scale * scale));
        let board = &pair.boards[0];
        let is_open = |it| !board.is_locked(it) && self.lanes.are_in_one(cell, it);
        let mut ranked = vec![(f32::MAX, Choice { place: cell, ids: None, harder: 0 })];
        pair.mover.work.spend(4 * puzzle.kinds().len())?;
        for kind in (0..puzzle.kinds().len()).filter(|&kind| !self.in_view[0][kind].is_empty()) {
            let Some(piece) = fit_within(board, kind, cell, is_open, &mut pair.mover.work)? else {
                continue;
            };
            let shape = &puzzle.kind(kind).shape;
            pair.mover.work.spend(IN_VIEW + shape.area() / 4 + 4 * shape.raggedness)?;
            let nearest = [0, 1].map(|side| self.nearest(pair, side, piece));
            let [Some((a, first)), Some((b, second))] = nearest else { continue };
            let merit =
                SIZE * (shape.area() as f32).sqrt() + SNUG * snugness(board, piece, is_open, scale);
            let cost = (a + b) as f32 - need * merit + NOISE * scale * pair.mover.random.f32();
            let (ids, harder) = (Some([first, second]), usize::from(b > a));
            ranked.push((cost, Choice { place: piece.place, ids, harder }));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(ranked.into_iter().map(|(_, choice)| choice).collect())
    }

    fn look_around(&mut self, pair: &mut Pair, cell: Cell) -> Result<(), Halt> {
        let Pair { boards, mover, .. } = pair;
        if self.uses_left > 0 && mover.distance(cell, self.viewpoint) <= self.range {
            self.uses_left -= 1;
            return Ok(());
        }
        (self.viewpoint, self.uses_left) = (cell, IN_VIEW - 1);
        for (board, in_view) in boards.iter().zip(&mut self.in_view) {
            let pieces = board.grid().pieces();
            in_view.iter_mut().for_each(Vec::clear);
            for (id, piece) in pieces.iter().enumerate() {
                if !board.is_locked(piece.place) {
                    in_view[piece.kind].push(id);
                }
            }
            let distance = |&id: &usize| (mover.distance(pieces[id].place, cell), id);
            for ids in in_view.iter_mut().filter(|ids| ids.len() > IN_VIEW) {
                ids.select_nth_unstable_by_key(IN_VIEW, distance);
                ids.truncate(IN_VIEW);
            }
            mover.work.spend(pieces.len())?;
        }
        Ok(())
    }

    /// The piece in view that is nearest to becoming this one, after its distance.
    fn nearest(&self, pair: &Pair, side: usize, piece: Piece) -> Option<(u32, usize)> {
        let (board, kind) = (&pair.boards[side], pair.puzzle.kind(piece.kind));
        let distance = |&id: &usize| {
            let place = board.grid().pieces()[id].place;
            let gaps = pair.mover.gaps(place, piece.place);
            (kind.may_travel(gaps) && !board.is_locked(place)).then_some((gaps[0] + gaps[1], id))
        };
        self.in_view[side][piece.kind].iter().filter_map(distance).min()
    }
}

/// How much shorter and straighter a piece would make the edge of the open cells.
fn snugness(board: &Board, piece: Piece, is_open: impl Fn(Cell) -> bool, scale: f32) -> f32 {
    let shape = &board.puzzle.kind(piece.kind).shape;
    let side = |direction: Direction| {
        let mut beside = shape.leading(piece.place, direction);
        let (all, open) = (beside.len(), beside.clone().filter(|&it| is_open(it)).count());
        let along = if direction.is_sideways() { Direction::Down } else { Direction::Right };
        let ends = [(beside.clone().last(), along), (beside.next(), along.opposite())];
        let is_flush = |&(end, way): &(Option<Cell>, Direction)| {
            open == 0 && end.is_some_and(|end| is_open(board.frame.next(end, way)))
        };
        let flush = ends.into_iter().filter(is_flush).count();
        all as f32 - 2.0 * open as f32 + FLUSH * scale * flush as f32
    };
    Direction::ALL.into_iter().map(side).sum()
}
