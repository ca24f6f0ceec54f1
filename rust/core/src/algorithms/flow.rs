//! Carries interchangeable things across the board at the least total distance.
//!
//! This is a minimum-cost flow, found by the primal-dual method. Each cell has a height, and
//! neighbours differ by at most 1. A flow is cheapest if it only ever climbs. Each round reshapes
//! the heights until free ways lead from sources to sinks, and then sends all that it can.
//!
//! Which ways are free is as good as random, so the inner loops count and mask instead of branching.

use crate::model::{Cell, Direction, Frame};
use crate::runtime::{Claim, Halt, Work};

/// With more cells and more sources than these, a coarser board first gives the lie of the land.
const COARSEST_AREA: usize = 64;
const FEW_SOURCES: usize = 8;
/// A node, its flows, and its entries in the lists of cells.
const BYTES_PER_CELL: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Closed,
    Open,
    /// Sends exactly one thing.
    Source,
    /// Takes at most one thing.
    Sink,
}

#[derive(Clone, Copy, Default)]
struct Node {
    height: i32,
    /// How many things it has yet to send or, if negative, can still take.
    supply: i16,
    /// A bit for each direction from which things come, and four bits up, each in which some leave.
    traffic: u8,
    /// Whether the search at hand may still enter. A closed cell never is.
    is_fresh: bool,
}

pub struct Transport<'b> {
    frame: Frame,
    /// A bit for each direction that things may take.
    directions: u8,
    nodes: Vec<Node>,
    /// How many things leave each cell in each direction.
    flows: Vec<[u16; 4]>,
    sources: Vec<Cell>,
    sinks: Vec<Cell>,
    /// Room for the cells that a search has entered, and for those at its edge.
    entered: Vec<u32>,
    edge: Vec<u32>,
    _claim: Claim<'b>,
}

impl<'b> Transport<'b> {
    /// The cheapest way to empty every source, if there is one. `directions` come in opposite pairs.
    pub fn plan(
        frame: Frame,
        directions: impl IntoIterator<Item = Direction>,
        role: impl Fn(Cell) -> Role,
        work: &mut Work<'b>,
    ) -> Result<Option<Self>, Halt> {
        let mut plan = Self::new(frame, directions, work)?;
        for cell in frame.cells() {
            let role = role(cell);
            plan.nodes[cell].is_fresh = role != Role::Closed;
            plan.nodes[cell].supply =
                i16::from(role == Role::Source) - i16::from(role == Role::Sink);
        }
        Ok(plan.solve(work)?.then_some(plan))
    }

    /// A flat board of closed cells.
    fn new(
        frame: Frame,
        directions: impl IntoIterator<Item = Direction>,
        work: &mut Work<'b>,
    ) -> Result<Self, Halt> {
        let (claim, cells) = (work.budget.claim(), frame.padded_area());
        claim.add(cells * BYTES_PER_CELL)?;
        work.spend(frame.area())?;
        Ok(Self {
            frame,
            directions: directions.into_iter().map(|direction| 1 << direction as u8).sum(),
            nodes: vec![Node::default(); cells],
            flows: vec![[0; 4]; cells],
            sources: Vec::new(),
            sinks: Vec::new(),
            entered: vec![0; cells],
            edge: vec![0; cells],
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
        // Sinks that compete for too few things must all begin at one height.
        if balanced && self.frame.area() > COARSEST_AREA && waiting.len() > FEW_SOURCES {
            self.survey(work)?;
        }
        let mut backwards = false;
        while !waiting.is_empty() {
            // Where some sinks will stay empty, only the nearest may be served. Otherwise the ends
            // take turns, lest the ways to all sinks start from a few sources.
            let reached = if !balanced {
                self.reshape::<1>(&waiting, 1, work)?
            } else if backwards {
                self.reshape::<-1>(&unserved, waiting.len().div_ceil(2), work)?
            } else {
                self.reshape::<1>(&waiting, unserved.len().div_ceil(2), work)?
            };
            if !reached {
                return Ok(false);
            }
            self.send(&waiting, work)?;
            waiting.retain(|&cell| self.nodes[cell].supply > 0);
            unserved.retain(|&cell| self.nodes[cell].supply < 0);
            backwards = !backwards;
        }
        Ok(true)
    }

    /// Takes the heights from a board of 2x2 blocks without walls. That halves the rounds.
    fn survey(&mut self, work: &mut Work<'b>) -> Result<(), Halt> {
        let Frame { height, width } = self.frame;
        let frame = Frame { height: height.div_ceil(2), width: width.div_ceil(2) };
        let mut coarse = Self::new(frame, Direction::ALL, work)?;
        let points = || (0..height).flat_map(|row| (0..width).map(move |col| (row, col)));
        let block = |row: usize, col: usize| frame.at(row / 2, col / 2);
        for (row, col) in points() {
            coarse.nodes[block(row, col)].supply += self.nodes[self.frame.at(row, col)].supply;
            coarse.nodes[block(row, col)].is_fresh = true;
        }
        coarse.solve(work)?;
        // A step changes the block of just one of the two, so neighbours still differ by at most 1.
        for (row, col) in points() {
            let blocks = [block(row, col), block(row.saturating_sub(1), col.saturating_sub(1))];
            self.nodes[self.frame.at(row, col)].height =
                coarse.nodes[blocks[0]].height + coarse.nodes[blocks[1]].height;
        }
        Ok(())
    }

    /// The total distance.
    pub fn cost(&self) -> u64 {
        self.flows.iter().flatten().copied().map(u64::from).sum()
    }

    /// Hands out one route for each source, from there to a sink of its own.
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

    /// Lowers the cells round the sources until free ways lead to the nearest `wanted` sinks or, with
    /// a `SIGN` of -1, raises those round the sinks. Says whether so many can be reached.
    fn reshape<const SIGN: i32>(
        &mut self,
        from: &[Cell],
        wanted: usize,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        let (nodes, entered, edge) =
            (&mut self.nodes[..], &mut self.entered[..], &mut self.edge[..]);
        let offsets = Direction::ALL.map(|direction| self.frame.offset(direction));
        for (slot, &cell) in entered.iter_mut().zip(from) {
            (*slot, nodes[cell].is_fresh) = (cell as u32, false);
        }
        let (mut count, mut done, mut edge_count, mut found) = (from.len(), 0, 0, 0);
        // All that is entered has sunk by `depth`. That is written down only at the end, so each
        // cell is first lifted by what it has missed.
        let mut depth = 0;
        loop {
            let old_edge = std::mem::take(&mut edge_count);
            let mut redone = 0;
            while (redone < old_edge || done < count) && found < wanted {
                let cell;
                if redone < old_edge {
                    (cell, redone) = (edge[redone] as usize, redone + 1);
                } else {
                    (cell, done) = (entered[done] as usize, done + 1);
                    nodes[cell].height += SIGN * depth;
                    found += usize::from(SIGN * i32::from(nodes[cell].supply) < 0);
                }
                let Node { height, traffic, .. } = nodes[cell];
                let against = if SIGN > 0 { traffic } else { traffic >> 4 };
                let mut is_edge = false;
                for (way, offset) in offsets.into_iter().enumerate() {
                    let next = cell.wrapping_add_signed(offset);
                    let there = &mut nodes[next];
                    let is_open = there.is_fresh & (self.directions >> way & 1 != 0);
                    let is_free = SIGN * (there.height - height) + depth == cost(against, way);
                    entered[count] = next as u32;
                    count += usize::from(is_open & is_free);
                    there.is_fresh &= !(is_open & is_free);
                    is_edge |= is_open & !is_free;
                }
                edge[edge_count] = cell as u32;
                edge_count += usize::from(is_edge);
            }
            if found == wanted || edge_count == 0 {
                break;
            }
            depth += 1;
        }
        entered[..done].iter().for_each(|&cell| nodes[cell as usize].height -= SIGN * depth);
        entered[..count].iter().for_each(|&cell| nodes[cell as usize].is_fresh = true);
        work.spend(2 * count)?;
        Ok(found == wanted)
    }

    /// Sends what the sources can along free ways. A cell that led nowhere is not tried again.
    fn send(&mut self, sources: &[Cell], work: &mut Work) -> Result<(), Halt> {
        let (mut trail, mut dead_ends) = (Vec::new(), 0);
        for &source in sources {
            while self.nodes[source].supply > 0 && self.nodes[source].is_fresh {
                let (mut cell, mut visited) = (source, 0);
                while self.nodes[cell].supply >= 0 {
                    visited += 1;
                    self.nodes[cell].is_fresh = false;
                    if let Some(direction) = self.free_way(cell) {
                        trail.push((cell, direction));
                        cell = self.frame.next(cell, direction);
                        continue;
                    }
                    self.entered[dead_ends] = cell as u32;
                    dead_ends += 1;
                    let Some((back, _)) = trail.pop() else { break };
                    cell = back;
                }
                if cell != source {
                    self.nodes[source].supply -= 1;
                    self.nodes[cell].supply += 1;
                }
                trail.drain(..).for_each(|(cell, direction)| self.carry(cell, direction));
                work.spend(visited)?;
            }
        }
        self.entered[..dead_ends]
            .iter()
            .for_each(|&cell| self.nodes[cell as usize].is_fresh = true);
        Ok(())
    }

    /// A free way to a fresh cell. Climbing cannot wander, so it goes first.
    #[inline]
    fn free_way(&self, cell: Cell) -> Option<Direction> {
        let Node { height, traffic, .. } = self.nodes[cell];
        let mut free = 0;
        for direction in Direction::ALL {
            let (there, way) = (self.nodes[self.frame.next(cell, direction)], direction as usize);
            free |= u8::from(there.is_fresh & (there.height - height == cost(traffic, way))) << way;
        }
        free &= self.directions;
        let ranked = free & !traffic | free << 4;
        (free != 0).then(|| Direction::ALL[ranked.trailing_zeros() as usize % 4])
    }

    /// Takes one thing a step on, and makes the cell that it leaves fresh again.
    fn carry(&mut self, cell: Cell, direction: Direction) {
        self.nodes[cell].is_fresh = true;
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

/// What a step costs, given the ways that go `against` a flow: those pay. A way is free if it climbs
/// by just its cost.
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
            let plan = Transport::plan(frame, directions.to_vec(), |cell| roles[cell], work).unwrap();
            let mut left = least_cost(frame, directions, roles.clone());
            prop_assert_eq!(plan.as_ref().map(Transport::cost), left);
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
