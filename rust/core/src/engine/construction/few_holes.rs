//! Moving solids where the holes are so few that the board tracks them.
//!
//! Searches then aim at a hole. And the usual reason why a solid is held up is that its holes
//! cannot get round it, so it takes back its last step and goes another way.

use std::hint::select_unpredictable;

use super::{Mover, fetch::thin_step};
use crate::model::{Board, Cell, Content, Direction, Step, distance};
use crate::runtime::Halt;

/// A cell of the padding, which is locked, and a distance beyond any board.
const NOWHERE: Cell = 0;
const FAR: u32 = 1 << 16;
/// A search is guided by this many holes, the nearest ones.
const AIMS: usize = 3;
/// How many estimates a search tells apart at any time.
const LEVELS: usize = 8;
/// Moving a solid costs a hole this much more than crossing its cells would in the fluid.
const SOLID_COST: u32 = 2;
/// How many cells a search visits at first, and how many more for each cell of the distance.
const LEAST_VISITS: usize = 50;
const VISITS_PER_CELL: usize = 8;
/// How often a solid may be held up, besides once for each cell of its way.
const SETBACKS: usize = 6;
/// How many evictions it may try before its first step.
const EVICTIONS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    Found(Cell),
    /// The search began in a pocket, or no hole is wanted.
    ShutIn,
    GaveUp,
}

/// A cell that waits to be visited.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    cell: u32,
    cost: u32,
    /// The entry below it, on the stack of those with its estimate. Entry 0 is none.
    below: u32,
}

impl Mover<'_> {
    /// A* from a cell to the nearest spare hole that can come there, or to `only` one hole.
    ///
    /// What a neighbour holds is unpredictable, so the inner loop selects instead of branching.
    pub fn seek_hole(
        &mut self,
        board: &Board,
        target: Cell,
        only: Option<Cell>,
    ) -> Result<Sought, Halt> {
        let Self { tree, points, demands, pinned, entries, frame, .. } = self;
        let is_wanted = |hole: Cell| only.map_or(demands[hole].hole == 0, |only| hole == only);
        let mut nearest = [(FAR, target); AIMS];
        for &hole in board.tracked_holes().iter().filter(|&&hole| is_wanted(hole)) {
            let mut new = (distance(points[target], points[hole]), hole);
            nearest.iter_mut().for_each(|old| (*old, new) = (new.min(*old), new.max(*old)));
        }
        let mut level = nearest[0].0;
        if level == FAR {
            return Ok(Sought::ShutIn);
        }
        let aims = nearest.map(|(far, hole)| points[if far == FAR { nearest[0].1 } else { hole }]);
        let most = ((LEAST_VISITS + VISITS_PER_CELL * level as usize) << self.persistence)
            .min(frame.padded_area());
        if entries.len() < 4 * most + 3 {
            entries.resize(4 * most + 3, Entry::default());
        }
        let turn = if self.noise > 0 { self.random.u8(..4) as usize } else { 0 };
        let directions = [0, 1, 2, 3].map(|side| Direction::ALL[side ^ turn]);
        let offsets = directions.map(|direction| frame.offset(direction));
        let mut tops = [0; LEVELS];
        tree.begin(&[target]);
        (entries[1], tops[level as usize % LEVELS]) =
            (Entry { cell: target as u32, cost: 0, below: 0 }, 1);
        let (mut pushed, mut popped, mut found) = (1, 0, None);
        while popped < pushed.min(most) {
            while tops[level as usize % LEVELS] == 0 {
                level += 1;
            }
            let top = &mut tops[level as usize % LEVELS];
            let Entry { cell, cost, below } = entries[*top as usize];
            let cell = cell as Cell;
            (*top, popped) = (below, popped + 1);
            let (mut ends, mut cost_there) =
                (offsets.map(|offset| cell.wrapping_add_signed(offset)), cost + 1);
            match board.beneath(cell) {
                _ if tree.cost(cell) != Some(cost) => continue,
                Content::Hole if is_wanted(cell) => {
                    found = Some(cell);
                    break;
                }
                Content::Solid(id) if pinned[id] => continue,
                Content::Solid(id) => {
                    let is_unclaimed = |&it: &Cell| demands[it].clear == 0 && demands[it].hole == 0;
                    for (end, direction) in ends.iter_mut().zip(directions) {
                        let next = thin_step(board, id, cell, direction).filter(is_unclaimed);
                        // A path can use a solid only once, so its other end is closed.
                        let head = next.map(|next| frame.next(next, direction.opposite()));
                        if let Some(head) = head.filter(|&head| tree.cost(head).is_none()) {
                            tree.mark(head, cell, 0);
                        }
                        *end = next.unwrap_or(NOWHERE);
                    }
                    cost_there += 1;
                }
                _ => {}
            }
            for next in ends {
                let cost = cost_there + SOLID_COST * u32::from(board.has_solid(next));
                let is_better =
                    !board.is_locked(next) & (cost < tree.cost(next).unwrap_or(u32::MAX));
                let rest =
                    aims.iter().fold(FAR, |least, &aim| least.min(distance(points[next], aim)));
                let estimate = (cost + rest).clamp(level, level + LEVELS as u32 - 1);
                let top = &mut tops[estimate as usize % LEVELS];
                tree.mark(select_unpredictable(is_better, next, NOWHERE), cell, cost);
                entries[pushed + 1] = Entry { cell: next as u32, cost, below: *top };
                pushed += usize::from(is_better);
                *top = select_unpredictable(is_better, pushed as u32, *top);
            }
        }
        self.work.spend(6 + 4 * popped)?;
        self.claim_log(board)?;
        Ok(found
            .map_or(if popped < pushed { Sought::GaveUp } else { Sought::ShutIn }, Sought::Found))
    }

    /// Brings a solid to a place by trial and error. On failure the board is as it was.
    pub(super) fn thread(&mut self, board: &mut Board, id: usize, to: Cell) -> Result<bool, Halt> {
        let (mark, from) = (board.log().len(), board.solids()[id].place);
        for _ in 0..SETBACKS + self.distance(from, to) {
            self.evictions_left = EVICTIONS;
            let way = self.route(board, id, Some(to))?;
            if let Some(way) = &way
                && self.follow(board, id, way, 0)?
            {
                break;
            }
            let last = self.back_to_last_step(board, id, mark);
            let place = board.solids()[id].place;
            if way.is_some() {
                self.barred.push(Step::new(place, self.heading));
                if self.barred.iter().filter(|step| step.from() == place).count() == 1 {
                    continue;
                }
            }
            // Held up twice in one place, or left without a route, it takes back a step.
            match last {
                Some(last) => {
                    self.barred.push(last);
                    board.undo_to(board.log().len() - 1);
                    self.back_to_last_step(board, id, mark);
                }
                None if way.is_none() => break,
                None => {}
            }
        }
        self.barred.clear();
        let arrived = board.solids()[id].place == to;
        if !arrived {
            board.undo_to(mark);
        }
        Ok(arrived)
    }

    /// Takes back all since a solid's last step, or since the mark, and returns that step.
    fn back_to_last_step(&self, board: &mut Board, id: usize, mark: usize) -> Option<Step> {
        let (place, log) = (board.solids()[id].place, &board.log()[mark..]);
        let last = log.iter().rposition(|step| step.to(self.frame) == place);
        let step = last.map(|index| log[index]);
        board.undo_to(mark + last.map_or(0, |index| index + 1));
        step
    }
}
