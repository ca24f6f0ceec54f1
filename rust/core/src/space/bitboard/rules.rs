//! How each kind moves and reflects, as shifts and masks.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::{Bits, Column, Lanes, update};
use crate::model::{Direction, Flip, Frame, Metric, Mirror, Piece, Point, Puzzle};

pub struct KindRules<B> {
    /// The piece with its place at bit 0.
    pub body: B,
    /// The places that admit it.
    pub places: B,
    /// The distance between rows.
    width: u32,
    /// The bits of `body`.
    offsets: Vec<u32>,
    /// For each direction, the places from which no wall, door, edge or axis lock forbids a step.
    exits: [B; 4],
    /// For each direction, the first and the last cell that a step newly covers, counted from where it ends.
    entries: [[u32; 2]; 4],
    /// Whether a step may cover other cells too.
    pub is_broad: bool,
}

fn offset(frame: Frame, (row, col): Point) -> u32 {
    (row * frame.width as i32 + col) as u32
}

impl<B: Bits> KindRules<B> {
    pub fn new(puzzle: &Puzzle, index: usize) -> Self {
        let (frame, kind) = (puzzle.frame(), puzzle.kind(index));
        let points = kind.shape.points();
        let offsets: Vec<u32> = points.iter().map(|&point| offset(frame, point)).collect();
        let admits = |place| B::all_if(puzzle.admits(Piece { kind: index, place }));
        let bits = (0..).map(B::bit);
        let places = frame.cells().zip(bits).fold(B::NONE, |all, (it, bit)| all | bit & admits(it));
        // A single row may be as wide as the word, and then nothing moves up or down.
        let width = if frame.height == 1 { 0 } else { frame.width as u32 };
        let first_column =
            (0..frame.height as u32).fold(B::NONE, |all, row| all | B::bit(row * width));
        let up = places & places << width & B::all_if(kind.slides(Direction::Up) && width > 0);
        let left = places & places << 1 & !first_column & B::all_if(kind.slides(Direction::Left));
        let exits = [up, up >> width, left, left >> 1];
        let entries = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(down, right)| {
            let in_front =
                points.iter().filter(|(row, col)| !points.contains(&(row + down, col + right)));
            in_front.map(|&point| offset(frame, point)).collect::<Vec<_>>()
        });
        Self {
            body: offsets.iter().fold(B::NONE, |body, &offset| body | B::bit(offset)),
            places,
            width,
            offsets,
            exits,
            is_broad: entries
                .iter()
                .zip(exits)
                .any(|(cells, exits)| cells.len() > 2 && exits.any()),
            entries: entries.map(|cells| [cells[0], cells[cells.len() - 1]]),
        }
    }

    /// Writes the places from which the piece would cover only these cells, if it stayed on the board.
    #[inline(always)]
    pub fn find_room(&self, cells: &Column<B>, places: &mut Column<B>, count: usize) {
        update(places, count, |at, _| cells[at]);
        for &offset in &self.offsets[1..] {
            update(places, count, |at, places| places & cells[at] >> offset);
        }
    }

    /// Takes the cells that these pieces cover out of `cells`.
    #[inline(always)]
    pub fn take_cells(&self, pieces: &Column<B>, cells: &mut Column<B>, count: usize) {
        for &offset in &self.offsets {
            update(cells, count, |at, cells| cells ^ pieces[at] << offset);
        }
    }

    /// Writes those of the pieces that can step into holes. If the kind `is_broad`, it writes some others too.
    #[inline(always)]
    pub fn find_movable(
        &self,
        pieces: impl Fn(usize) -> B,
        holes: &Column<B>,
        movable: &mut Column<B>,
        count: usize,
    ) {
        let Self { entries: [up, down, left, right], exits, width, .. } = *self;
        let free = |at: usize, [first, last]: [u32; 2]| (holes[at] >> first) & (holes[at] >> last);
        let upright =
            |at| (free(at, up) << width) & exits[0] | (free(at, down) >> width) & exits[1];
        let sideways = |at| (free(at, left) << 1) & exits[2] | (free(at, right) >> 1) & exits[3];
        match (exits[0].any(), exits[2].any()) {
            (false, _) => update(movable, count, |at, _| pieces(at) & sideways(at)),
            (true, false) => update(movable, count, |at, _| pieces(at) & upright(at)),
            (true, true) => {
                update(movable, count, |at, _| pieces(at) & (upright(at) | sideways(at)))
            }
        }
    }

    /// Where a piece can go in one unit of the metric. `free` includes the piece's own cells.
    #[inline(always)]
    pub fn destinations(&self, from: Lanes<B>, free: Lanes<B>, metric: Metric) -> Lanes<B> {
        let mut room = free;
        for &offset in &self.offsets[1..] {
            room = room & (free >> offset);
        }
        let [up, down, left, right] = self.exits;
        let (is_upright, is_sideways) = (up.any(), left.any());
        let mut reached = from;
        if metric == Metric::Steps {
            reached = self.step(from, self.exits) & room;
        } else if metric == Metric::Moves && is_upright && is_sideways {
            reached = self.flood(from, room, self.exits);
        } else {
            if is_upright {
                reached = self.flood(from, room, [up, down, B::NONE, B::NONE]);
            }
            if is_sideways {
                reached = reached | self.flood(from, room, [B::NONE, B::NONE, left, right]);
            }
        }
        reached & !from
    }

    /// The steps of the shortest way between two places, which must be connected.
    pub fn distance(&self, from: B, to: B, free: B) -> u32 {
        let room = self.offsets.iter().fold(!B::NONE, |room, &offset| room & (free >> offset));
        let (mut reached, mut steps) = (from, 0);
        while !(reached & to).any() {
            reached |= self.step(reached, self.exits) & room;
            steps += 1;
        }
        steps
    }

    #[inline(always)]
    fn flood(&self, mut reached: Lanes<B>, room: Lanes<B>, exits: [B; 4]) -> Lanes<B> {
        // Most floods end within two steps, so not asking before then saves mispredictions.
        reached = reached | (self.step(reached, exits) & room);
        loop {
            reached = reached | (self.step(reached, exits) & room);
            let further = self.step(reached, exits) & room & !reached;
            if !further.any() {
                return reached;
            }
            reached = reached | further;
        }
    }

    /// The places one step from these, other pieces aside.
    #[inline(always)]
    fn step<T>(&self, places: T, [up, down, left, right]: [B; 4]) -> T
    where
        T: Copy
            + BitAnd<B, Output = T>
            + BitOr<Output = T>
            + Shl<u32, Output = T>
            + Shr<u32, Output = T>,
    {
        ((places & up) >> self.width)
            | ((places & down) << self.width)
            | ((places & left) >> 1)
            | ((places & right) << 1)
    }
}

/// A mirror as operations on bitboards.
pub struct Reflection<B> {
    /// Each exchanges the cells under a mask with those a shift further on.
    swaps: Vec<(B, u32)>,
    /// For each kind, the offset of the cell whose image is the twin's place.
    pivots: Vec<u32>,
}

impl<B: Bits> Reflection<B> {
    pub fn new(frame: Frame, mirror: &Mirror) -> Self {
        let (height, width) = (frame.height as u32, frame.width as u32);
        let (lines, between_lines, length, along_line) = match mirror.flip {
            Flip::LeftRight => (width, 1, height, width),
            Flip::TopBottom => (height, width, width, 1),
        };
        let first_line = (0..length).fold(B::NONE, |line, at| line | B::bit(at * along_line));
        let swap = |at| (first_line << (at * between_lines), (lines - 1 - 2 * at) * between_lines);
        Self {
            swaps: (0..lines / 2).map(swap).collect(),
            pivots: mirror.pivots.iter().map(|&pivot| offset(frame, pivot)).collect(),
        }
    }

    #[inline(always)]
    pub fn reflect(&self, cells: &mut Column<B>, count: usize) {
        for &(line, shift) in &self.swaps {
            update(cells, count, |_, cells| {
                let differing = ((cells >> shift) ^ cells) & line;
                cells ^ differing ^ (differing << shift)
            });
        }
    }

    /// Writes the places of the images of one kind's pieces.
    #[inline(always)]
    pub fn images(&self, kind: usize, pieces: &Column<B>, images: &mut Column<B>, count: usize) {
        let pivot = self.pivots[kind];
        update(images, count, |at, _| pieces[at] << pivot);
        self.reflect(images, count);
    }
}
