//! Carries one solid through the others: it routes the piece, evicts what is in the way, which may
//! evict more, and fetches holes for each step.

use std::collections::BinaryHeap;

use super::{eviction_cost, few_holes::Entry};
use crate::algorithms::SearchTree;
use crate::model::{Board, Cell, Coordinates, Direction, Frame, Puzzle, Step, gaps};
use crate::runtime::{Claim, Halt, Stop, Work};

/// How deeply evictions nest, which bounds their recursion, and how many one task may try.
const DEEPEST: usize = 4;
const EVICTIONS: usize = 30;

/// What the moves under way ask of a cell. They nest, so each is a count.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    /// No solid may be left here.
    pub clear: u8,
    /// No solid should be left here, as it would have to move again.
    pub way: u8,
    /// The hole here is reserved.
    pub hole: u8,
}

pub struct Mover<'b> {
    pub work: Work<'b>,
    pub random: fastrand::Rng,
    /// How much random noise is added to costs, so that another try takes another route.
    pub noise: u32,
    /// How many cells a search for a hole may visit.
    pub reach: usize,
    /// How much more than a clear one a route may cost.
    pub extra_cost: u32,
    /// How often the limit of a search for a tracked hole is doubled.
    pub persistence: u32,
    /// For each board and solid, about where its partner is, if that is known. Evictions head there.
    pub homes: [Vec<Cell>; 2],
    /// The board that `homes` is read for.
    pub side: usize,
    /// What a step's evictions typically cost beyond those among small pieces.
    pub eviction_cost: u32,

    pub(super) frame: Frame,
    pub(super) holes: usize,
    pub(super) demands: Vec<Demand>,
    /// For each solid, whether it is under way, and so may not be evicted.
    pub(super) pinned: Vec<bool>,
    pub(super) tree: SearchTree,
    pub(super) heap: BinaryHeap<u64>,
    pub(super) entries: Vec<Entry>,
    /// Steps that routes do not take.
    pub(super) barred: Vec<Step>,
    /// The direction of the step at which a solid was last held up.
    pub(super) heading: Direction,
    pub(super) points: Vec<Coordinates>,
    pub(super) evictions_left: usize,
    /// The length of a board's log that is claimed.
    log_room: usize,
    log_memory: Claim<'b>,
}

impl<'b> Mover<'b> {
    pub fn new(puzzle: &Puzzle, seed: u64, work: Work<'b>) -> Self {
        let frame = puzzle.frame();

        Self {
            log_room: 0,
            log_memory: work.budget.claim(),
            work,
            random: fastrand::Rng::with_seed(seed),
            noise: 0,
            reach: usize::MAX,
            extra_cost: u32::MAX,
            persistence: 0,
            homes: Default::default(),
            side: 0,
            eviction_cost: eviction_cost(puzzle),
            frame,
            holes: puzzle.hole_count(),
            demands: vec![Demand::default(); frame.padded_area()],
            pinned: vec![false; puzzle.start().len()],
            tree: SearchTree::new(frame),
            heap: BinaryHeap::new(),
            entries: Vec::new(),
            barred: Vec::new(),
            heading: Direction::Up,
            points: (0..frame.padded_area()).map(|cell| frame.coordinates(cell)).collect(),
            evictions_left: 0,
        }
    }

    /// Claims a board's log a little ahead. To be called before each run of steps.
    #[inline]
    pub(super) fn claim_log(&mut self, board: &Board) -> Result<(), Stop> {
        let length = board.log().len();
        if length > self.log_room {
            self.log_room = length + length / 16 + 1024;
            // There may be two boards, and one's log is copied onto the other's at the end.
            self.log_memory.set(3 * self.log_room * size_of::<Step>())?;
        }
        Ok(())
    }

    /// How many rows and how many columns lie between two cells.
    pub fn gaps(&self, a: Cell, b: Cell) -> [u32; 2] {
        gaps(self.points[a], self.points[b])
    }

    pub fn distance(&self, a: Cell, b: Cell) -> usize {
        self.gaps(a, b).iter().sum::<u32>() as usize
    }

    /// Keeps evicted solids off the cells, where they have a choice. A `change` of -1 undoes that.
    pub fn avoid(&mut self, cells: &[Cell], change: i8) {
        for &cell in cells {
            self.demands[cell].way = self.demands[cell].way.wrapping_add_signed(change);
        }
    }

    /// Brings a solid to a place. On failure the board is as it was.
    pub fn carry(
        &mut self,
        board: &mut Board,
        id: usize,
        to: Cell,
        tries: usize,
    ) -> Result<bool, Halt> {
        if board.tracks_holes() {
            let arrived = self.thread(board, id, to)?;
            if arrived || self.persistence == 0 {
                return Ok(arrived);
            }
        }
        let (mark, noise) = (board.log().len(), self.noise);
        for attempt in 0..tries {
            if self.advance(board, id, to, attempt % 2 == 1)? {
                self.noise = noise;
                return Ok(true);
            }
            board.undo_to(mark);
        }
        self.noise = noise;
        Ok(false)
    }

    /// Takes a solid as far toward a place as it gets, routing anew where it is held up.
    pub fn advance(
        &mut self,
        board: &mut Board,
        id: usize,
        to: Cell,
        clear_first: bool,
    ) -> Result<bool, Halt> {
        self.evictions_left = EVICTIONS;
        if clear_first {
            self.pinned[id] = true;
            let cells: Vec<Cell> = board.grid().kind(id).shape.cells(to).collect();
            self.evict_from(board, &cells, Some(id), 1)?;
            self.pinned[id] = false;
        }
        let mut setbacks = 0;
        while board.solids()[id].place != to && setbacks < 2 {
            let before = self.distance(board.solids()[id].place, to);
            let Some(way) = self.route(board, id, Some(to))? else { break };
            if !self.follow(board, id, &way, 0)? {
                setbacks += usize::from(self.distance(board.solids()[id].place, to) + 2 >= before);
                self.noise = 8;
                self.evictions_left = self.evictions_left.max(EVICTIONS / 2);
            }
        }
        Ok(board.solids()[id].place == to)
    }

    /// Moves every solid off the cells, as far as it can.
    pub fn vacate(&mut self, board: &mut Board, cells: &[Cell]) -> Result<bool, Halt> {
        self.evictions_left = EVICTIONS;
        self.evict_from(board, cells, None, 1)
    }

    fn evict_from(
        &mut self,
        board: &mut Board,
        cells: &[Cell],
        but: Option<usize>,
        depth: usize,
    ) -> Result<bool, Halt> {
        cells.iter().for_each(|&cell| self.demands[cell].clear += 1);
        let mut is_clear = true;
        for &cell in cells {
            if is_clear && let Some(id) = board.content(cell).solid().filter(|&id| Some(id) != but)
            {
                is_clear = self.evict(board, id, depth)?;
            }
        }
        cells.iter().for_each(|&cell| self.demands[cell].clear -= 1);
        Ok(is_clear)
    }

    /// Moves a solid off the cells that must be clear. On failure the board is as it was.
    fn evict(&mut self, board: &mut Board, id: usize, depth: usize) -> Result<bool, Halt> {
        if depth > DEEPEST || self.pinned[id] {
            return Ok(false);
        }
        let (mark, noise) = (board.log().len(), self.noise);
        let (mut failed, mut done) = (Vec::new(), false);
        for _ in 0..3 {
            let Some(left) = self.evictions_left.checked_sub(1) else { break };
            self.evictions_left = left;
            let Some(way) = self.route(board, id, None)? else { break };
            done = way != failed && self.follow(board, id, &way, depth)?;
            if done {
                break;
            }
            board.undo_to(mark);
            (failed, self.noise) = (way, 12);
        }
        self.noise = noise;
        Ok(done)
    }

    /// Steps a solid along a way, until it is held up.
    pub(super) fn follow(
        &mut self,
        board: &mut Board,
        id: usize,
        way: &[Direction],
        depth: usize,
    ) -> Result<bool, Halt> {
        let shape = &board.grid().kind(id).shape;
        let (mut ahead, mut place) = (Vec::new(), board.solids()[id].place);
        let claim = self.work.budget.claim();
        // The way of a plain shape has about as many cells ahead as the board has.
        if shape.raggedness > 0 {
            let cells: usize = way.iter().map(|&it| shape.leading(place, it).len()).sum();
            claim.add(2 * cells * size_of::<Cell>())?;
            ahead.reserve_exact(cells);
        }
        for &direction in way {
            self.work.spend(shape.raggedness)?;
            ahead.extend(shape.leading(place, direction));
            place = self.frame.next(place, direction);
        }
        self.avoid(&ahead, 1);
        self.pinned[id] = true;
        // The last straight run may plug a dead end, which must be emptied while it is still open.
        let last_run = way.iter().rev().take_while(|&it| Some(it) == way.last()).count();
        let length =
            if way.last().is_some_and(|it| it.is_sideways()) { shape.width } else { shape.height };
        let plugging = (depth == 0).then(|| way.len() - last_run.min(length));
        let (mut rest, mut arrived) = (&ahead[..], true);
        for (index, &direction) in way.iter().enumerate() {
            let (next, later) = rest.split_at(shape.leading(place, direction).len());
            if plugging == Some(index) && !later.is_empty() && self.is_dead_end(board, rest) {
                let deepest_first: Vec<Cell> = rest.iter().rev().copied().collect();
                self.open(board, &deepest_first, Some(id), depth)?;
            }
            self.evictions_left += if depth == 0 { 3 } else { 0 };
            arrived = self.open(board, next, None, depth)? && board.grid().can_step(id, direction);
            if !arrived {
                self.heading = direction;
                break;
            }
            board.step(board.solids()[id].place, direction);
            self.avoid(next, -1);
            rest = later;
        }
        self.avoid(rest, -1);
        self.pinned[id] = false;
        Ok(arrived)
    }

    /// Whether the cells are walled in enough that what they hold might find no other way out.
    fn is_dead_end(&self, board: &Board, cells: &[Cell]) -> bool {
        let walled = |way| cells.iter().any(|&cell| board.is_locked(self.frame.next(cell, way)));
        Direction::ALL.into_iter().filter(|&direction| walled(direction)).count() >= 2
    }

    /// Makes holes of the cells.
    fn open(
        &mut self,
        board: &mut Board,
        cells: &[Cell],
        but: Option<usize>,
        depth: usize,
    ) -> Result<bool, Halt> {
        self.work.spend(4 * cells.len())?;
        self.claim_log(board)?;
        if cells.iter().all(|&cell| board.is_hole(cell)) {
            return Ok(true);
        }
        Ok(self.evict_from(board, cells, but, depth + 1)? && self.fetch_holes(board, cells)?)
    }

    /// A random walk of the solids around a cell, to get out of a dead end.
    pub fn random_walk(
        &mut self,
        board: &mut Board,
        centre: Cell,
        radius: usize,
        tries: usize,
    ) -> Result<(), Halt> {
        let ((row, col), radius) = (self.frame.point(centre), radius as i32);
        for _ in 0..tries {
            self.work.spend(2)?;
            let point =
                (row + self.random.i32(-radius..=radius), col + self.random.i32(-radius..=radius));
            let Some(id) = self.frame.cell(point).and_then(|it| board.content(it).solid()) else {
                continue;
            };
            self.work.spend(board.grid().kind(id).shape.raggedness)?;
            let direction = Direction::ALL[self.random.u8(..4) as usize];
            if board.puzzle.may_step(board.solids()[id], direction, |cell| !board.is_locked(cell)) {
                let mark = board.log().len();
                self.evictions_left = 4;
                if !self.follow(board, id, &[direction], 1)? {
                    board.undo_to(mark);
                }
            }
        }
        Ok(())
    }
}
