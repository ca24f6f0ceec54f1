//! Brings holes and fluid to where they are needed.
//!
//! A hole travels through the fluid, and through any solid that is one cell thick, lengthwise.

use super::{Mover, few_holes::Sought};
use crate::model::{Board, Cell, Content, Direction};
use crate::runtime::Halt;

/// Moving one solid costs a hole as much as crossing this many cells of fluid.
const SOLID_DELAY: u8 = 2;

impl Mover<'_> {
    /// Makes holes of all the cells, none of which holds a solid.
    pub fn fetch_holes(&mut self, board: &mut Board, cells: &[Cell]) -> Result<bool, Halt> {
        cells.iter().for_each(|&cell| self.demands[cell].hole += 1);
        let mut is_found = true;
        for &cell in cells {
            if is_found && board.content(cell) == Content::Fluid {
                let hole = self.find_hole(board, cell)?;
                is_found = hole.is_some_and(|hole| pull(board, &self.tree.path_to(hole)));
            }
        }
        cells.iter().for_each(|&cell| self.demands[cell].hole -= 1);
        Ok(is_found && cells.iter().all(|&cell| board.is_hole(cell)))
    }

    /// The nearest spare hole that can come to a cell.
    fn find_hole(&mut self, board: &Board, target: Cell) -> Result<Option<Cell>, Halt> {
        if board.tracks_holes() {
            let sought = self.seek_hole(board, target, None)?;
            return Ok(if let Sought::Found(hole) = sought { Some(hole) } else { None });
        }
        self.claim_log(board)?;
        let turn = if self.noise > 0 { self.random.u8(..4) as usize } else { 0 };
        self.tree.begin(&[target]);
        let (mut done, mut found) = (0, None);
        while let Some(&(cell, delay)) =
            self.tree.queue.get(done).filter(|_| done < self.reach && found.is_none())
        {
            done += 1;
            if delay > 0 {
                self.tree.queue.push((cell, delay - 1));
                continue;
            }
            let solid = board.content(cell).solid();
            for direction in (0..4).map(|side| Direction::ALL[side ^ turn]) {
                let is_unclaimed =
                    |&it: &Cell| self.demands[it].clear == 0 && self.demands[it].hole == 0;
                let next = match solid {
                    None => Some(self.frame.next(cell, direction)),
                    Some(id) => thin_step(board, id, cell, direction).filter(is_unclaimed),
                };
                let Some(next) = next.filter(|&next| self.tree.cost(next).is_none()) else {
                    continue;
                };
                let content = board.content(next);
                self.tree.mark(next, cell, 0);
                // A path can use a solid only once, so its other end is closed too.
                let head = self.frame.next(next, direction.opposite());
                if solid.is_some() && self.tree.cost(head).is_none() {
                    self.tree.mark(head, cell, 0);
                }
                match content {
                    Content::Hole if self.demands[next].hole == 0 => {
                        found = Some(next);
                        break;
                    }
                    Content::Hole | Content::Fluid => self.tree.queue.push((next, 0)),
                    Content::Solid(id) if !self.pinned[id] => {
                        self.tree.queue.push((next, SOLID_DELAY))
                    }
                    Content::Solid(_) | Content::Locked => {}
                }
            }
        }
        self.work.spend(4 + 2 * done)?;
        Ok(found)
    }

    /// The way from a hole to the nearest fluid piece, through holes alone or through solids too.
    pub fn find_fluid(
        &mut self,
        board: &Board,
        hole: Cell,
        through_solids: bool,
        reach: usize,
    ) -> Result<Option<Vec<Cell>>, Halt> {
        self.claim_log(board)?;
        self.tree.begin(&[hole]);
        let mut done = 0;
        while let Some(&(cell, _)) = self.tree.queue.get(done).filter(|_| done < reach) {
            done += 1;
            self.work.spend(2)?;
            for next in self.frame.neighbours(cell) {
                if self.tree.cost(next).is_none() {
                    self.tree.mark(next, cell, 0);
                    match board.content(next) {
                        Content::Fluid => return Ok(Some(self.tree.path_to(next))),
                        Content::Hole => self.tree.queue.push((next, 0)),
                        Content::Solid(_) if through_solids => self.tree.queue.push((next, 0)),
                        Content::Solid(_) | Content::Locked => {}
                    }
                }
            }
        }
        Ok(None)
    }

    /// Fills a hole with fluid from within `reach` cells, evicting solids that shut it off.
    pub fn fetch_fluid(
        &mut self,
        board: &mut Board,
        cell: Cell,
        reach: usize,
    ) -> Result<bool, Halt> {
        for _ in 0..3 {
            if !board.is_hole(cell) {
                break;
            }
            if let Some(mut path) = self.find_fluid(board, cell, false, reach)? {
                path.reverse();
                pull(board, &path);
            } else if let Some(path) = self.find_fluid(board, cell, true, 60)? {
                self.vacate(board, &path)?;
            } else {
                break;
            }
        }
        Ok(board.content(cell) == Content::Fluid)
    }
}

/// Moves every piece on a path one link on. Its first cell becomes a hole, its last is filled, and
/// holes in between end up as holes again. False if the path meets one solid twice.
pub fn pull(board: &mut Board, path: &[Cell]) -> bool {
    let mut start = 0;
    for end in 1..path.len() {
        if !board.is_hole(path[end]) {
            continue;
        }
        for link in path[start..=end].windows(2).rev() {
            let (from, to) = (link[0], link[1]);
            let Some(id) = board.grid().owner(from) else { return false };
            let fits = |&direction: &Direction| thin_step(board, id, from, direction) == Some(to);
            let direction = match board.content(from) {
                Content::Fluid if board.frame.neighbours(from).contains(&to) => {
                    Some(Direction::between(from, to))
                }
                _ => Direction::ALL.into_iter().find(fits),
            };
            let Some(direction) = direction.filter(|_| board.is_hole(to)) else { return false };
            board.step(board.grid().pieces()[id].place, direction);
        }
        start = end;
    }
    true
}

/// If a step of this piece needs just one hole and leaves it at `tail`: where that hole must be.
#[inline]
pub fn thin_step(board: &Board, id: usize, tail: Cell, direction: Direction) -> Option<Cell> {
    let (kind, place) = (board.grid().kind(id), board.grid().pieces()[id].place);
    let mut ahead = kind.shape.leading(place, direction);
    if ahead.len() != 1 {
        return None;
    }
    let mut behind = kind.shape.leading(board.frame.next(place, direction), direction.opposite());
    let is_thin = behind.next() == Some(tail) && kind.slides(direction);
    if is_thin { ahead.next() } else { None }
}
