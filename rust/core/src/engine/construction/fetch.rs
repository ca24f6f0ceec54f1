//! Brings holes and fluid to where they are needed.
//!
//! A hole travels through the fluid, and through any solid that is one cell thick, lengthwise.

use super::mover::Mover;
use crate::model::{Board, Cell, Content, Direction};
use crate::runtime::Halt;

/// Moving one solid costs a hole as much as crossing this many cells of fluid.
const SOLID_DELAY: u8 = 2;

impl Mover<'_, '_> {
    /// Makes holes of all the cells, none of which holds a solid.
    pub fn fetch_holes(&mut self, board: &mut Board, cells: &[Cell]) -> Result<bool, Halt> {
        self.demanding(
            cells.iter().copied(),
            |it| &mut it.hole,
            |this| {
                for &cell in cells {
                    if board.content(cell) == Content::Fluid {
                        let Some(hole) = this.find_holes(board, cell, |_| true)? else {
                            return Ok(false);
                        };
                        if !this.pull(board, &this.tree.path_to(hole)) {
                            return Ok(false);
                        }
                    }
                }
                Ok(cells.iter().all(|&cell| board.content(cell) == Content::Hole))
            },
        )
    }

    /// Offers `accept` the spare holes that can come to a cell, nearest first, until it takes one.
    pub fn find_holes(
        &mut self,
        board: &Board,
        target: Cell,
        mut accept: impl FnMut(Cell) -> bool,
    ) -> Result<Option<Cell>, Halt> {
        let turn = if self.noise > 0 { self.random.u8(..4) as usize } else { 0 };
        self.tree.begin(target);
        self.queue.clear();
        self.queue.push((target, 0));
        let (mut done, mut found) = (0, None);
        let bound =
            self.hole_source.map(|(source, slack)| (source, self.distance(target, source) + slack));
        while let Some(&(cell, delay)) =
            self.queue.get(done).filter(|_| done < self.reach && found.is_none())
        {
            done += 1;
            if delay > 0 {
                self.queue.push((cell, delay - 1));
                continue;
            }
            if bound.is_some_and(|(source, length)| {
                self.distance(target, cell) + self.distance(cell, source) > length
            }) {
                continue;
            }
            let solid = board.content(cell).solid();
            for direction in (0..4).map(|side| Direction::ALL[side ^ turn]) {
                let next = match solid {
                    None => self.frame.next(cell, direction),
                    Some(id) => match thin_step(board, id, cell, direction) {
                        Some(next)
                            if self.demands[next].clear == 0 && self.demands[next].hole == 0 =>
                        {
                            next
                        }
                        _ => continue,
                    },
                };
                if self.tree.cost(next).is_some() {
                    continue;
                }
                let content = board.content(next);
                self.tree.mark(next, cell, 0);
                // A path can use a solid only once, so its other end is closed too.
                let head = self.frame.next(next, direction.opposite());
                if solid.is_some() && self.tree.cost(head).is_none() {
                    self.tree.mark(head, cell, 0);
                }
                match content {
                    Content::Hole if self.demands[next].hole == 0 && accept(next) => {
                        found = Some(next);
                        break;
                    }
                    Content::Hole | Content::Fluid => self.queue.push((next, 0)),
                    Content::Solid(id) if !self.pinned[id] => self.queue.push((next, SOLID_DELAY)),
                    Content::Solid(_) | Content::Locked => {}
                }
            }
        }
        self.work.spend(4 + 2 * done)?;
        Ok(found)
    }

    /// Moves every piece on a path one link on. Its first cell becomes a hole, its last is filled,
    /// and holes in between end up as holes again. False if the path meets one solid twice.
    pub fn pull(&mut self, board: &mut Board, path: &[Cell]) -> bool {
        let mut start = 0;
        for end in 1..path.len() {
            if board.content(path[end]) != Content::Hole {
                continue;
            }
            for link in path[start..=end].windows(2).rev() {
                let Some(id) = board.grid().owner(link[0]) else { return false };
                let fits = |&direction: &Direction| {
                    thin_step(board, id, link[0], direction) == Some(link[1])
                };
                let direction = match board.content(link[0]) {
                    Content::Fluid if self.distance(link[0], link[1]) == 1 => {
                        Some(self.frame.direction(link[0], link[1]))
                    }
                    _ => Direction::ALL.into_iter().find(fits),
                };
                let Some(direction) = direction.filter(|_| board.content(link[1]) == Content::Hole)
                else {
                    return false;
                };
                board.step(board.grid().pieces()[id].place, direction);
            }
            start = end;
        }
        true
    }

    /// The way from a hole to the nearest fluid piece, through holes alone or through solids too.
    pub fn find_fluid(
        &mut self,
        board: &Board,
        hole: Cell,
        through_solids: bool,
        reach: usize,
    ) -> Result<Option<Vec<Cell>>, Halt> {
        self.tree.begin(hole);
        self.queue.clear();
        self.queue.push((hole, 0));
        let mut done = 0;
        while let Some(&(cell, _)) = self.queue.get(done).filter(|_| done < reach) {
            done += 1;
            self.work.spend(2)?;
            for next in self.frame.neighbours(cell) {
                if self.tree.cost(next).is_none() {
                    self.tree.mark(next, cell, 0);
                    match board.content(next) {
                        Content::Fluid => return Ok(Some(self.tree.path_to(next))),
                        Content::Hole => self.queue.push((next, 0)),
                        Content::Solid(_) if through_solids => self.queue.push((next, 0)),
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
            if board.content(cell) != Content::Hole {
                break;
            }
            if let Some(mut path) = self.find_fluid(board, cell, false, reach)? {
                path.reverse();
                self.pull(board, &path);
            } else if let Some(path) = self.find_fluid(board, cell, true, 60)? {
                self.vacate(board, &path)?;
            } else {
                break;
            }
        }
        Ok(board.content(cell) == Content::Fluid)
    }
}

/// If a step of this piece needs just one hole and leaves it at `tail`: where that hole must be.
fn thin_step(board: &Board, id: usize, tail: Cell, direction: Direction) -> Option<Cell> {
    let (kind, place) = (board.grid().kind(id), board.grid().pieces()[id].place);
    let mut ahead = kind.shape.leading(place, direction);
    let mut behind = kind.shape.leading(board.frame.next(place, direction), direction.opposite());
    if ahead.len() == 1 && behind.next() == Some(tail) && kind.slides(direction) {
        ahead.next()
    } else {
        None
    }
}
