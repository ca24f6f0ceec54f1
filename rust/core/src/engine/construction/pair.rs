//! The start's board and the goal's, driven toward one position in the sweep order.
//!
//! Locked cells hold the same on both, so unlocking them costs no move.

use super::{Mover, Partners, Status, SweepOrder};
use crate::engine::fluid;
use crate::model::{Board, Cell, Content, Piece, Puzzle};
use crate::runtime::Halt;

/// The unlocked cells, and what they hold.
#[derive(Clone, Copy, Default)]
pub struct Remaining {
    pub cells: usize,
    pub holes: usize,
    pub fluid: usize,
    pub solids: usize,
}

pub struct Pair<'a> {
    pub puzzle: &'a Puzzle,
    pub boards: [Board<'a>; 2],
    pub mover: Mover<'a>,
    pub order: SweepOrder,
    /// The sweep order is finished up to here.
    pub cursor: usize,
    pub rest: Remaining,
    /// Which solid of one board goes to meet which of the other, if that is planned.
    partners: Option<Partners>,
    /// For each board and kind, the solids near the cursor, and the earliest one beyond them.
    near: [Vec<Vec<usize>>; 2],
    /// How far beyond the cursor `near` looks, and when it is next brought up to date.
    lookahead: usize,
    near_until: usize,
    /// Evictions avoid the sweep order's cells up to here.
    avoided: usize,
}

impl<'a> Pair<'a> {
    pub fn new(puzzle: &'a Puzzle, mover: Mover<'a>, order: SweepOrder, lookahead: usize) -> Self {
        let boards = [Board::new(puzzle, puzzle.start()), Board::new(puzzle, puzzle.goal())];
        let solids = boards[0].solids().len();
        let cells = puzzle.floor_area();
        let (holes, fluid) = (puzzle.hole_count(), puzzle.start().len() - solids);
        let rest = Remaining { cells, holes, fluid, solids };
        let near = [(); 2].map(|()| vec![Vec::new(); puzzle.kinds().len()]);

        Self {
            puzzle,
            boards,
            mover,
            order,
            cursor: 0,
            rest,
            partners: None,
            near,
            lookahead,
            near_until: 0,
            avoided: 0,
        }
    }

    /// Plans the partners of one more kind, and says whether all are planned.
    pub fn plan_partners(&mut self) -> Result<bool, Halt> {
        let partners = self.partners.get_or_insert_with(|| Partners::new(&self.boards));
        partners.plan_next_kind(&self.boards, &mut self.mover.work)
    }

    /// Brings the cursor to the first unlocked cell, which there must be, and returns that.
    pub fn next_unlocked(&mut self) -> Cell {
        while self.boards[0].is_locked(self.order.cells[self.cursor]) {
            self.cursor += 1;
        }
        self.order.cells[self.cursor]
    }

    pub fn marks(&self) -> [usize; 2] {
        self.boards.each_ref().map(|board| board.log().len())
    }

    pub fn undo_to(&mut self, marks: [usize; 2]) {
        self.boards.iter_mut().zip(marks).for_each(|(board, mark)| board.undo_to(mark));
    }

    pub fn contents(&self, cell: Cell) -> [Content; 2] {
        self.boards.each_ref().map(|board| board.content(cell))
    }

    /// The unlocked solid that covers a cell on one board.
    pub fn solid_at(&self, side: usize, cell: Cell) -> Option<Piece> {
        self.boards[side].content(cell).solid().map(|id| self.boards[side].solids()[id])
    }

    /// Locks or unlocks what covers a cell, which must be the same on both boards.
    pub fn set_locked(&mut self, cell: Cell, locked: bool) {
        let change = |count: &mut usize| *count = if locked { *count - 1 } else { *count + 1 };
        let content = self.boards[0].beneath(cell);
        let solid = content.solid().map(|id| self.boards[0].solids()[id]);
        if let (Some(partners), Some(start), Some(goal)) =
            (&mut self.partners, content.solid(), self.boards[1].beneath(cell).solid())
        {
            partners.exchange(start, goal);
        }
        let cells = solid.into_iter().flat_map(|piece| self.puzzle.cells_of(piece));
        for cell in cells.filter(|&it| it != cell).chain([cell]) {
            self.boards.iter_mut().for_each(|board| board.set_locked(cell, locked));
            change(&mut self.rest.cells);
            if !locked {
                self.cursor = self.cursor.min(self.order.ranks[cell] as usize);
            }
        }
        change(match content {
            Content::Hole => &mut self.rest.holes,
            Content::Fluid => &mut self.rest.fluid,
            Content::Solid(_) | Content::Locked => &mut self.rest.solids,
        });
    }

    /// Unlocks everything within a square around a cell, and goes back there.
    pub fn unlock_near(&mut self, centre: Cell, radius: usize) {
        for cell in self.puzzle.frame().square(centre, radius) {
            if !self.puzzle.is_wall(cell) && self.boards[0].is_locked(cell) {
                self.set_locked(cell, false);
            }
        }
        self.near_until = 0;
    }

    pub fn walk_near(&mut self, centre: Cell, radius: usize, tries: usize) -> Result<(), Halt> {
        let Self { boards, mover, .. } = self;
        boards.iter_mut().try_for_each(|board| mover.random_walk(board, centre, radius, tries))
    }

    /// To be called before `nearest`, once for each cell that takes work. Evictions will avoid the
    /// sweep order's cells up to `margin` cells beyond the cursor.
    pub fn look_ahead(&mut self, margin: usize) -> Result<(), Halt> {
        // Solids evicted along the front would pile up at its end, and those behind get walled in.
        let margin_end = (self.cursor + margin).min(self.order.cells.len()).max(self.avoided);
        self.mover.avoid(&self.order.cells[self.avoided..margin_end], 1);
        self.avoided = margin_end;
        if self.cursor < self.near_until {
            return Ok(());
        }
        self.near_until = self.cursor + self.lookahead / 16 + 1;

        if let Some(partners) = self.partners.as_ref().filter(|_| self.boards[0].tracks_holes()) {
            for (side, homes) in self.mover.homes.iter_mut().enumerate() {
                let others = self.boards[1 - side].solids();
                homes.clear();
                homes.extend((0..others.len()).map(|id| others[partners.of(side, id)].place));
            }
        }
        for (board, near) in self.boards.iter().zip(&mut self.near) {
            near.iter_mut().for_each(Vec::clear);
            let mut earliest = vec![None; near.len()];
            for (id, piece) in board.solids().iter().enumerate() {
                let rank = self.order.ranks[piece.place] as usize;
                if board.is_locked(piece.place) {
                    continue;
                } else if rank < self.cursor + self.lookahead {
                    near[piece.kind].push(id);
                } else if earliest[piece.kind].is_none_or(|(best, _)| rank < best) {
                    earliest[piece.kind] = Some((rank, id));
                }
            }
            near.iter_mut().zip(earliest).for_each(|(ids, it)| ids.extend(it.map(|(_, id)| id)));
            self.mover.work.spend(board.solids().len() / 2 + near.len())?;
        }
        Ok(())
    }

    /// The two unlocked solids that are nearest to becoming this piece, with their distances.
    pub fn nearest(
        &mut self,
        side: usize,
        piece: Piece,
    ) -> Result<[Option<(usize, usize)>; 2], Halt> {
        let (board, ids) = (&self.boards[side], &self.near[side][piece.kind]);
        let kind = self.puzzle.kind(piece.kind);
        let mut best = [(usize::MAX, 0); 2];
        for &id in ids {
            let place = board.solids()[id].place;
            let [rows, cols] = self.mover.gaps(place, piece.place);
            let found = ((rows + cols) as usize, id);
            if found < best[1] && kind.may_travel([rows, cols]) && !board.is_locked(place) {
                best = if found < best[0] { [found, best[0]] } else { [best[0], found] };
            }
        }
        self.mover.work.spend(2 + ids.len() / 4)?;
        Ok(best.map(|found| Some(found).filter(|&(distance, _)| distance < usize::MAX)))
    }

    /// Makes one board hold a piece. On failure it is as it was.
    pub fn bring(&mut self, side: usize, piece: Piece, tries: usize) -> Result<bool, Halt> {
        if self.boards[side].grid().holds(piece) {
            return Ok(true);
        }
        let mut choices: Vec<usize> =
            self.nearest(side, piece)?.into_iter().flatten().map(|(_, id)| id).collect();
        let (here, there) = (&self.boards[side], &self.boards[1 - side]);
        if let Some(partners) = &self.partners
            && let Some(waiting) = there.grid().owner(piece.place)
            && there.grid().holds(piece)
        {
            let partner = partners.of(1 - side, waiting);
            if !choices.contains(&partner) {
                choices.push(partner);
            }
            // The solid whose partner we take gets ours, so its distance counts too.
            choices.sort_by_key(|&id| {
                let [own, ours] = [id, partner].map(|id| here.solids()[id].place);
                let displaced = there.solids()[partners.of(side, id)].place;
                let distance = |a, b| self.mover.distance(a, b) as isize;
                distance(own, piece.place) + distance(ours, displaced) - distance(own, displaced)
            });
        }
        self.mover.side = side;
        for id in choices {
            if self.mover.carry(&mut self.boards[side], id, piece.place, tries)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Once the solids agree: matches the fluid, and joins the two halves of the solution.
    pub fn finish(&mut self) -> Result<Status, Halt> {
        let [start, goal] = &mut self.boards;
        let matched = fluid::arrange(start, goal.grid(), &mut self.mover.work)?;
        Ok(if matched { Status::Solved(start.meet(goal)) } else { Status::Stuck })
    }
}
