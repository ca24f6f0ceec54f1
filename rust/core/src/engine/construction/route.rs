//! A* for one solid, to which other pieces are a cost and not a barrier.

use super::Mover;
use crate::model::{Board, Cell, Content, Direction, Puzzle, Step};
use crate::runtime::Halt;

const STEP: u32 = 4;
/// What each cell of a solid in the way costs, and what the solid itself does besides its area.
const SOLID_CELL: u32 = 3;
const EVICTION: u32 = 6;
/// What an evicted solid pays more for a step away from its partner.
const ASTRAY: u32 = 10;
/// How many places an eviction looks at.
const EVICTION_PLACES: usize = 100;
/// In a heap entry: the place is an end, and its cost is final.
const ARRIVED: u64 = 1 << 31;
/// Caps on the price of a step and on the cost of a route, so that ragged pieces overflow neither.
const MOST_PRICE: u32 = 1 << 20;
const MOST_COST: u32 = 1 << 31;
/// The mean area of the piece on a cell up to which pieces count as small.
const SMALL_AREA: usize = 25;
/// A route can go around a few huge pieces, so they must not dominate the heuristic.
const MOST_EVICTION_COST: usize = 300;

/// Evictions cost in proportion to area. Without that in its heuristic, A* would visit every place.
pub fn eviction_cost(puzzle: &Puzzle) -> u32 {
    let squares = puzzle.start().iter().map(|it| (puzzle.kind(it.kind).shape.area() as u64).pow(2));
    let mean_area = (squares.sum::<u64>() / puzzle.frame().area() as u64) as usize;
    (3 * mean_area.saturating_sub(SMALL_AREA)).min(MOST_EVICTION_COST) as u32
}

impl Mover<'_> {
    /// A cheap way to a place or, given none, to anywhere off the cells that must be clear.
    pub(super) fn route(
        &mut self,
        board: &Board,
        id: usize,
        to: Option<Cell>,
    ) -> Result<Option<Vec<Direction>>, Halt> {
        let (kind, from) = (board.grid().kind(id), board.solids()[id].place);
        let home = self.homes[self.side].get(id).copied().filter(|_| to.is_none());
        // Among locked solids a way may end in a notch, and a search from there fails much sooner.
        let end = to.filter(|_| board.tracks_holes());
        let (from, to) = end.map_or((from, to), |end| (end, Some(from)));
        // With few holes, each must be brought around the piece for every step.
        let per_cell = if self.holes < 8 { STEP } else { 0 };
        let [vertical, sideways] =
            [Direction::Down, Direction::Right]
                .map(|direction| kind.shape.leading(from, direction).len() as u32)
                // Weighted A*, which is not admissible: a good enough route is found much sooner.
                .map(|edge| {
                    STEP + edge * (per_cell + 1) + 2 + self.noise * edge / 2 + self.eviction_cost
                })
                .map(|estimate| {
                    if end.is_some() { estimate * (24 + 3 * self.noise / 2) / 16 } else { estimate }
                });
        let heuristic = |this: &Self, place| {
            to.map_or(0, |to| {
                let [rows, cols] = this.gaps(place, to);
                rows * vertical + cols * sideways
            })
        };
        let entry = |priority: u32, place: Cell| u64::from(!priority) << 32 | place as u64;
        let mut places_left = to.map_or(EVICTION_PLACES, |to| {
            self.reach.min(1 << 20) / 4 + 30 * self.distance(from, to)
        });
        let most = to.map_or(u32::MAX, |_| heuristic(self, from).saturating_add(self.extra_cost));
        let most = most.min(MOST_COST);
        let salt = self.random.u64(..) | 1;

        self.tree.begin(&[from]);
        self.heap.clear();
        self.heap.push(entry(heuristic(self, from), from));
        while let Some(top) = self.heap.pop() {
            let (priority, place) = (!(top >> 32) as u32, (top % ARRIVED) as Cell);
            if top & ARRIVED != 0 || Some(place) == to {
                let path = if end.is_some() {
                    self.tree.path_from(place)
                } else {
                    self.tree.path_to(place)
                };
                let way = |it: &[_]| Direction::between(it[0], it[1]);
                return Ok(Some(path.windows(2).map(way).collect()));
            }
            let cost = self.tree.cost(place).unwrap_or(0);
            if places_left == 0 || priority > cost + heuristic(self, place) {
                continue;
            }
            places_left -= 1;

            self.work
                .spend(8 + kind.shape.height + kind.shape.width + 4 * kind.shape.raggedness)?;
            if to.is_none() && kind.shape.cells(place).all(|cell| self.demands[cell].clear == 0) {
                let is_avoided = |&cell: &Cell| self.demands[cell].way > 0;
                let in_the_way = kind.shape.cells(place).filter(is_avoided).count() as u32;
                let penalty = if in_the_way > 0 { 10 + 3 * in_the_way } else { 0 };
                self.heap.push(entry(cost + penalty, place) | ARRIVED);
            }
            for direction in kind.directions() {
                let next = self.frame.next(place, direction);
                let known = self.tree.cost(next).unwrap_or(u32::MAX);
                let is_barred = || self.barred.contains(&Step::new(next, direction.opposite()));
                if known <= cost + STEP || (end.is_some() && is_barred()) {
                    continue;
                }
                let ahead = kind.shape.leading(place, direction);
                let Some(mut price) = self.price(board, id, ahead, per_cell) else { continue };
                if home.is_some_and(|home| self.distance(next, home) > self.distance(place, home)) {
                    price += ASTRAY;
                }
                let jitter = ((next as u64).wrapping_mul(salt).wrapping_mul(salt) >> 56) as u32;
                price += price * jitter * self.noise / 1024;
                if cost + price < known && cost + price + heuristic(self, next) <= most {
                    self.tree.mark(next, place, cost + price);
                    self.heap.push(entry(cost + price + heuristic(self, next), next));
                }
            }
        }
        Ok(None)
    }

    /// The cost of a step onto these cells, unless it cannot be made.
    fn price(
        &self,
        board: &Board,
        id: usize,
        ahead: impl ExactSizeIterator<Item = Cell>,
        per_cell: u32,
    ) -> Option<u32> {
        if ahead.len() > self.holes {
            return None;
        }
        let (mut price, mut last) = (STEP + per_cell * ahead.len() as u32, id);
        for cell in ahead {
            match board.content(cell) {
                Content::Hole => {}
                Content::Fluid => price += 1,
                Content::Solid(other) if other == id => {}
                Content::Solid(other) if !self.pinned[other] => {
                    let area = board.grid().kind(other).shape.area() as u32;
                    price += SOLID_CELL + if other == last { 0 } else { EVICTION + area / 2 };
                    last = other;
                }
                Content::Solid(_) | Content::Locked => return None,
            }
        }
        Some(price.min(MOST_PRICE))
    }
}
