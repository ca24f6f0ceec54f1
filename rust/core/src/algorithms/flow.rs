//! Minimum-cost flow on a grid: moves interchangeable units at the least total distance.
//!
//! It uses the primal-dual method. Each cell has a potential, and neighbours differ by at most 1.
//! An arc is *tight* if the potential rises by its cost, and a flow on tight arcs is cheapest. Each
//! round updates the potentials until tight paths join sources to sinks, and augments along them.
//!
//! Which arcs are tight is unpredictable, so the inner loops count and mask instead of branching.

use crate::model::{Cell, Direction, Frame};
use crate::runtime::{Claim, Halt, Work};

/// With more cells and more sources than these, a coarser board gives the first potentials.
const COARSEST_AREA: usize = 64;
const FEW_SOURCES: usize = 8;
/// A node, its flows, and its entries in the lists of cells.
const BYTES_PER_CELL: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Closed,
    Open,
    /// Sends exactly one unit.
    Source,
    /// Takes at most one unit.
    Sink,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    potential: i32,
    /// How many units it has yet to send or, if negative, can still take.
    supply: i16,
    /// A bit for each direction from which units come, and four bits up, each in which some leave.
    traffic: u8,
    /// Whether the current search may still enter it. Never true of a closed cell.
    is_unvisited: bool,
}

pub struct MinCostFlow<'b> {
    frame: Frame,
    /// A bit for each direction that units may take.
    directions: u8,
    nodes: Vec<Vertex>,
    /// How many units leave each cell in each direction.
    flows: Vec<[u16; 4]>,
    sources: Vec<Cell>,
    sinks: Vec<Cell>,
    /// Room for the cells that a search has entered, and for those on its boundary.
    entered: Vec<u32>,
    boundary: Vec<u32>,
    _claim: Claim<'b>,
}

impl<'b> MinCostFlow<'b> {
    /// The cheapest flow that empties every source, if any. `directions` come in opposite pairs.
    pub fn plan(
        frame: Frame,
        directions: impl IntoIterator<Item = Direction>,
        role: impl Fn(Cell) -> Role,
        work: &mut Work<'b>,
    ) -> Result<Option<Self>, Halt> {
        let directions = directions.into_iter().map(|direction| 1 << direction as u8).sum();
        let mut plan = Self::new(frame, directions, work)?;
        for cell in frame.cells() {
            let role = role(cell);
            plan.nodes[cell].is_unvisited = role != Role::Closed;
            plan.nodes[cell].supply =
                i16::from(role == Role::Source) - i16::from(role == Role::Sink);
        }
        Ok(plan.solve(work)?.then_some(plan))
    }

    /// A board of closed cells, all at potential 0.
    fn new(frame: Frame, directions: u8, work: &mut Work<'b>) -> Result<Self, Halt> {
        let (claim, cells) = (work.budget.claim(), frame.padded_area());
        claim.add(cells * BYTES_PER_CELL)?;
        work.spend(frame.area())?;
        Ok(Self {
            frame,
            directions,
            nodes: vec![Vertex::default(); cells],
            flows: vec![[0; 4]; cells],
            sources: Vec::new(),
            sinks: Vec::new(),
            entered: vec![0; cells],
            boundary: vec![0; cells],
            _claim: claim,
        })
    }

    fn solve(&mut self, work: &mut Work<'b>) -> Result<bool, Halt> {
        let all = |sign| -> Vec<Cell> {
            self.frame.cells().filter(|&cell| self.nodes[cell].supply.signum() == sign).collect()
        };
        (self.sources, self.sinks) = (all(1), all(-1));
        let (mut waiting, mut unserved) = (self.sources.clone(), self.sinks.clone());
        let balanced = self.nodes.iter().map(|node| i32::from(node.supply)).sum::<i32>() == 0;
        // Sinks that compete for too few units must all begin at one potential.
        if balanced && self.frame.area() > COARSEST_AREA && waiting.len() > FEW_SOURCES {
            self.warm_start(work)?;
        }
        let mut backwards = false;
        while !waiting.is_empty() {
            // Where some sinks will stay empty, only the nearest may be served. Otherwise sources
            // and sinks take turns, so that the paths do not all start from a few sources.
            let reached = if !balanced {
                self.update_potentials::<1>(&waiting, 1, work)?
            } else if backwards {
                self.update_potentials::<-1>(&unserved, waiting.len().div_ceil(2), work)?
            } else {
                self.update_potentials::<1>(&waiting, unserved.len().div_ceil(2), work)?
            };
            if !reached {
                return Ok(false);
            }
            self.augment(&waiting, work)?;
            waiting.retain(|&cell| self.nodes[cell].supply > 0);
            unserved.retain(|&cell| self.nodes[cell].supply < 0);
            backwards = !backwards;
        }
        Ok(true)
    }

    /// Takes the potentials from a board of 2x2 blocks without walls. That halves the rounds.
    ///
    /// It recurses at most five deep, since a side of 256 is halved only down to [`COARSEST_AREA`] cells.
    fn warm_start(&mut self, work: &mut Work<'b>) -> Result<(), Halt> {
        let Frame { height, width } = self.frame;
        let frame = Frame { height: height.div_ceil(2), width: width.div_ceil(2) };
        let mut coarse = Self::new(frame, 0b1111, work)?;
        let points = || (0..height).flat_map(|row| (0..width).map(move |col| (row, col)));
        let block = |row: usize, col: usize| frame.at(row / 2, col / 2);
        for (row, col) in points() {
            coarse.nodes[block(row, col)].supply += self.nodes[self.frame.at(row, col)].supply;
            coarse.nodes[block(row, col)].is_unvisited = true;
        }
        coarse.solve(work)?;
        // A step changes the block of just one of the two, so neighbours still differ by at most 1.
        for (row, col) in points() {
            let blocks = [block(row, col), block(row.saturating_sub(1), col.saturating_sub(1))];
            self.nodes[self.frame.at(row, col)].potential =
                coarse.nodes[blocks[0]].potential + coarse.nodes[blocks[1]].potential;
        }
        Ok(())
    }

    /// The total distance.
    pub fn cost(&self) -> u64 {
        self.flows.iter().flatten().copied().map(u64::from).sum()
    }

    /// Visits one route for each source, from there to a sink of its own.
    pub fn for_each_route(
        mut self,
        mut visit: impl FnMut(&[Cell]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        // From here on, a sink's supply is what it has received.
        self.sinks.iter().for_each(|&sink| self.nodes[sink].supply += 1);
        let mut route = Vec::new();
        for &source in &self.sources {
            let (mut cell, mut heading) = (source, Direction::Up);
            route.clear();
            route.push(cell);
            while self.nodes[cell].supply == 0 {
                let flow = &mut self.flows[cell];
                if flow[heading as usize] == 0 {
                    let way_out = Direction::ALL.into_iter().find(|&way| flow[way as usize] > 0);
                    heading = way_out.expect("what flows in flows out");
                }
                flow[heading as usize] -= 1;
                cell = self.frame.next(cell, heading);
                route.push(cell);
            }
            self.nodes[cell].supply = 0;
            visit(&route)?;
        }
        Ok(())
    }

    /// Lowers the potentials around the sources (or with a `SIGN` of -1, raises them around the
    /// sinks) until tight paths lead to the nearest `wanted` of the others, if they can.
    fn update_potentials<const SIGN: i32>(
        &mut self,
        from: &[Cell],
        wanted: usize,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        let (nodes, entered, boundary) =
            (&mut self.nodes[..], &mut self.entered[..], &mut self.boundary[..]);
        let offsets = Direction::ALL.map(|direction| self.frame.offset(direction));
        for (slot, &cell) in entered.iter_mut().zip(from) {
            (*slot, nodes[cell].is_unvisited) = (cell as u32, false);
        }
        let (mut count, mut done, mut boundary_len, mut found) = (from.len(), 0, 0, 0);
        // Every visited potential drops by `depth`. That is applied only at the end, so each cell
        // is first raised by the depth at which it was reached.
        let mut depth = 0;
        loop {
            let old_boundary = std::mem::take(&mut boundary_len);
            let mut redone = 0;
            while (redone < old_boundary || done < count) && found < wanted {
                let cell;
                if redone < old_boundary {
                    (cell, redone) = (boundary[redone] as usize, redone + 1);
                } else {
                    (cell, done) = (entered[done] as usize, done + 1);
                    nodes[cell].potential += SIGN * depth;
                    found += usize::from(SIGN * i32::from(nodes[cell].supply) < 0);
                }
                let Vertex { potential, traffic, .. } = nodes[cell];
                let against = if SIGN > 0 { traffic } else { traffic >> 4 };
                let mut is_boundary = false;
                for (way, offset) in offsets.into_iter().enumerate() {
                    let next = cell.wrapping_add_signed(offset);
                    let there = &mut nodes[next];
                    let is_open = there.is_unvisited & (self.directions >> way & 1 != 0);
                    let is_tight =
                        SIGN * (there.potential - potential) + depth == cost(against, way);
                    entered[count] = next as u32;
                    count += usize::from(is_open & is_tight);
                    there.is_unvisited &= !(is_open & is_tight);
                    is_boundary |= is_open & !is_tight;
                }
                boundary[boundary_len] = cell as u32;
                boundary_len += usize::from(is_boundary);
            }
            if found == wanted || boundary_len == 0 {
                break;
            }
            depth += 1;
        }
        entered[..done].iter().for_each(|&cell| nodes[cell as usize].potential -= SIGN * depth);
        entered[..count].iter().for_each(|&cell| nodes[cell as usize].is_unvisited = true);
        work.spend(2 * count)?;
        Ok(found == wanted)
    }

    /// Sends what it can along tight arcs, by a depth-first search that skips dead ends.
    fn augment(&mut self, sources: &[Cell], work: &mut Work) -> Result<(), Halt> {
        let (mut path, mut dead_ends) = (Vec::new(), 0);
        for &source in sources {
            while self.nodes[source].supply > 0 && self.nodes[source].is_unvisited {
                let (mut cell, mut visited) = (source, 0);
                while self.nodes[cell].supply >= 0 {
                    visited += 1;
                    self.nodes[cell].is_unvisited = false;
                    if let Some(direction) = self.tight_arc(cell) {
                        path.push((cell, direction));
                        cell = self.frame.next(cell, direction);
                        continue;
                    }
                    self.entered[dead_ends] = cell as u32;
                    dead_ends += 1;
                    let Some((back, _)) = path.pop() else { break };
                    cell = back;
                }
                if cell != source {
                    self.nodes[source].supply -= 1;
                    self.nodes[cell].supply += 1;
                }
                path.drain(..).for_each(|(cell, direction)| self.carry(cell, direction));
                work.spend(visited)?;
            }
        }
        let dead_ends = &self.entered[..dead_ends];
        dead_ends.iter().for_each(|&cell| self.nodes[cell as usize].is_unvisited = true);
        Ok(())
    }

    /// A tight arc to an unvisited cell. Rising arcs form no cycle, so they go first.
    #[inline]
    fn tight_arc(&self, cell: Cell) -> Option<Direction> {
        let Vertex { potential, traffic, .. } = self.nodes[cell];
        let mut tight = 0;
        for direction in Direction::ALL {
            let (there, way) = (self.nodes[self.frame.next(cell, direction)], direction as usize);
            let is_tight = there.potential - potential == cost(traffic, way);
            tight |= u8::from(there.is_unvisited & is_tight) << way;
        }
        tight &= self.directions;
        let ranked = tight & !traffic | tight << 4;
        (tight != 0).then(|| Direction::ALL[ranked.trailing_zeros() as usize % 4])
    }

    /// Sends one unit along an arc, and lets later searches enter the cell that it leaves.
    fn carry(&mut self, cell: Cell, direction: Direction) {
        self.nodes[cell].is_unvisited = true;
        let (next, back) = (self.frame.next(cell, direction), direction.opposite());
        let (from, to, way, change) = match self.flows[next][back as usize] {
            0 => (cell, next, direction, 1),
            _ => (next, cell, back, -1),
        };
        let flow = &mut self.flows[from][way as usize];
        let was_empty = *flow == 0;
        *flow = flow.wrapping_add_signed(change);
        if was_empty || *flow == 0 {
            self.nodes[from].traffic ^= 16 << way as u8;
            self.nodes[to].traffic ^= 1 << way.opposite() as u8;
        }
    }
}

/// The residual cost of an arc: -1 if it goes `against` a flow, which it cancels, and else 1.
#[inline]
fn cost(against: u8, way: usize) -> i32 {
    1 - 2 * i32::from(against >> way & 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::testing::seeded;
    use crate::runtime::{Budget, Limits};

    /// The least cost by successive shortest paths, each found by Bellman-Ford.
    fn least_cost(frame: Frame, directions: &[Direction], mut roles: Vec<Role>) -> Option<u64> {
        let (mut flows, mut total) = (vec![[0; 4]; roles.len()], 0);
        while roles.contains(&Role::Source) {
            let first = |&role| (role == Role::Source).then_some((0, None));
            let mut best: Vec<Option<(i64, Option<Direction>)>> = roles.iter().map(first).collect();
            let mut stack: Vec<Cell> = frame.cells().collect();
            while let Some(cell) = stack.pop() {
                let Some((cost, _)) = best[cell] else { continue };
                for &direction in directions {
                    let next = frame.next(cell, direction);
                    let cost = cost + if flows[cell][direction as usize] < 0 { -1 } else { 1 };
                    if roles[next] != Role::Closed && best[next].is_none_or(|(old, _)| cost < old) {
                        best[next] = Some((cost, Some(direction)));
                        stack.insert(0, next);
                    }
                }
            }
            let sinks = frame.cells().filter(|&cell| roles[cell] == Role::Sink);
            let (cost, mut cell) = sinks.filter_map(|cell| Some((best[cell]?.0, cell))).min()?;
            (roles[cell], total) = (Role::Open, total + cost);
            while let Some((_, Some(direction))) = best[cell] {
                flows[cell][direction.opposite() as usize] -= 1;
                cell = frame.next(cell, direction.opposite());
                flows[cell][direction as usize] += 1;
            }
            roles[cell] = Role::Open;
        }
        Some(total as u64)
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn its_routes_are_the_cheapest(seed: u64) {
            let mut random = fastrand::Rng::with_seed(seed);
            let frame = Frame { height: random.usize(1..24), width: random.usize(1..24) };
            let directions = &Direction::ALL[..if random.u8(..8) == 0 { 2 } else { 4 }];
            let mut cells: Vec<Cell> = frame.cells().collect();
            random.shuffle(&mut cells);
            let (sources, spare) = (random.usize(..=cells.len() / 4), random.usize(..6) / 4);
            let mut roles = vec![Role::Closed; frame.padded_area()];
            for (rank, &cell) in cells.iter().skip(random.usize(..=cells.len() / 4)).enumerate() {
                let is_sink = rank < 2 * sources + 3 * spare;
                let other = if is_sink { Role::Sink } else { Role::Open };
                roles[cell] = if rank < sources { Role::Source } else { other };
            }
            let budget = Budget::new(Limits::default(), None);
            let work = &mut Work::new(&budget, u64::MAX);
            let plan = MinCostFlow::plan(frame, directions.to_vec(), |cell| roles[cell], work).unwrap();
            let mut left = least_cost(frame, directions, roles.clone());
            prop_assert_eq!(plan.as_ref().map(MinCostFlow::cost), left);
            let Some(plan) = plan else { return Ok(()) };
            plan.for_each_route(|route| {
                let ends = [route[0], route[route.len() - 1]];
                let used = ends.map(|cell| std::mem::replace(&mut roles[cell], Role::Open));
                assert_eq!(used, [Role::Source, Role::Sink]);
                left = left.map(|left| left - (route.len() as u64 - 1));
                Ok(())
            })
            .unwrap();
            prop_assert!(left == Some(0) && !roles.contains(&Role::Source));
        }
    }
}
