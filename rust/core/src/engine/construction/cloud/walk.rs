//! Carries one piece by a Metropolis walk of all the pieces around it.
//!
//! The piece is drawn to its place, and the others are repelled from a focus just ahead of it, each
//! in proportion to its area. So holes gather at the focus, and the piece travels in their cloud.
//! Energies are in units of the temperature, and lengths in those of the attempt's scale.

use crate::engine::construction::{Dice, Mover};
use crate::model::{Board, Cell, Direction, Shape};
use crate::runtime::Halt;

/// What the carried piece gains on its way, for each unit of length.
const ATTRACTION: f32 = 1.15;
/// What a piece of mean area gains by one step away from the focus.
const REPULSION: f32 = 1.3;
/// A strong field jams what it packs, so in every other period of so many rounds it is eased.
const PERIOD: u32 = 150;
const EASED: f32 = 0.25;
/// How far the focus is ahead of the piece.
const LEAD: f32 = 1.7;
/// The pieces within this radius walk. It grows by one in so many rounds that bring no progress.
const RADIUS: f32 = 4.8;
const ROUNDS_TO_GROW: f32 = 12.0;
/// They are listed anew after so many rounds, or when the focus has moved by one.
const ROUNDS_PER_LIST: u32 = 44;
/// The rounds without progress that end a walk, for each cell of the scale. A few pieces have soon
/// tried all there is, so it also goes by their number.
const PATIENCE: usize = 500;
const PATIENCE_PER_PIECE: usize = 6;
/// How many pieces may move in one push.
const MOST_PUSHED: usize = 12;

/// A row and a column.
type Spot = [f32; 2];

pub struct Walk {
    scale: f32,
    /// Without one, the walk empties the cell `to`.
    carried: Option<usize>,
    to: Cell,
    /// The least distance that the piece has had, and the rounds since it first had it.
    least: u32,
    stalled: u32,
    /// The pieces that walk, the focus at which they were listed, and the rounds since.
    near: Vec<usize>,
    is_near: Vec<bool>,
    listed_at: Spot,
    age: u32,
}

impl Walk {
    /// `None` if locked cells keep the piece from its place. While the walk lasts, the mover's tree
    /// holds the distances to that place.
    pub fn new(
        board: &Board,
        mover: &mut Mover,
        carried: Option<usize>,
        to: Cell,
        scale: f32,
    ) -> Result<Option<Self>, Halt> {
        let pieces = board.grid().pieces().len();
        mover.work.spend(pieces / 256)?;
        let is_possible = match carried {
            Some(id) => measure_distances(board, mover, id, to, 2 * scale as u32 + 2)?,
            None => true,
        };
        Ok(is_possible.then(|| Self {
            scale,
            carried,
            to,
            least: u32::MAX,
            stalled: 0,
            near: Vec::new(),
            is_near: vec![false; pieces],
            listed_at: [0.0; 2],
            age: ROUNDS_PER_LIST,
        }))
    }

    /// One round. At the walk's end it says whether the piece has arrived.
    pub fn go_on(&mut self, board: &mut Board, mover: &mut Mover) -> Result<Option<bool>, Halt> {
        let focus = match self.carried {
            Some(id) => {
                self.hurry(board, mover, id)?;
                self.focus_ahead(board, mover, id)
            }
            None => mover.points[self.to].map(f32::from),
        };
        if !self.has_arrived(board) {
            self.list_near(board, mover, focus)?;
            self.offer_slides(board, mover, focus)?;
            self.stalled += 1;
        }
        let has_arrived = self.has_arrived(board);
        let patience = PATIENCE.min(PATIENCE_PER_PIECE * self.is_near.len()) as f32 * self.scale;
        Ok((has_arrived || self.stalled as f32 > patience).then_some(has_arrived))
    }

    fn has_arrived(&self, board: &Board) -> bool {
        match self.carried {
            Some(id) => place_of(board, id) == self.to,
            None => board.is_hole(self.to),
        }
    }

    /// While the piece is as near as ever, it goes straight on, and pushes what is in its way.
    fn hurry(&mut self, board: &mut Board, mover: &mut Mover, id: usize) -> Result<(), Halt> {
        'steps: loop {
            let distance = mover.tree.cost(place_of(board, id)).unwrap_or(u32::MAX);
            if distance > self.least {
                return Ok(());
            } else if distance < self.least {
                (self.least, self.stalled) = (distance, 0);
            }
            for way in ways_nearer(mover, place_of(board, id), self.to) {
                if push(board, mover, id, way)? {
                    continue 'steps;
                }
            }
            return Ok(());
        }
    }

    /// Where the piece's centre will be after a few steps.
    fn focus_ahead(&self, board: &Board, mover: &Mover, id: usize) -> Spot {
        let mut place = place_of(board, id);
        for _ in 0..=(LEAD * self.scale) as usize {
            let Some(way) = ways_nearer(mover, place, self.to).next() else { break };
            place = board.frame.next(place, way);
        }
        centre(mover, &board.grid().kind(id).shape, place)
    }

    /// The longer the piece is held up, the further away holes are drawn from.
    fn list_near(&mut self, board: &Board, mover: &mut Mover, focus: Spot) -> Result<(), Halt> {
        self.age += 1;
        let moved = (focus[0] - self.listed_at[0]).abs() + (focus[1] - self.listed_at[1]).abs();
        if moved <= self.scale && self.age < ROUNDS_PER_LIST {
            return Ok(());
        }
        (self.listed_at, self.age) = (focus, 0);
        let radius = self.scale * (RADIUS + self.stalled as f32 / ROUNDS_TO_GROW);
        let around = |centre: f32, reach: f32, size: usize| {
            (centre - reach) as usize..size.min((centre + reach) as usize + 1)
        };
        self.near.drain(..).for_each(|id| self.is_near[id] = false);
        let mut list = |id: usize| {
            if !std::mem::replace(&mut self.is_near[id], true) {
                self.near.push(id);
            }
        };
        self.carried.into_iter().for_each(&mut list);
        let frame = board.frame;
        for row in around(focus[0], radius, frame.height) {
            let down = row as f32 - focus[0];
            let reach = (radius * radius - down * down).max(0.0).sqrt();
            let cols = around(focus[1], reach, frame.width);
            mover.work.spend(1 + cols.len() / 4)?;
            let unlocked = cols.map(|col| frame.at(row, col)).filter(|&it| !board.is_locked(it));
            unlocked.filter_map(|cell| board.grid().owner(cell)).for_each(&mut list);
        }
        Ok(())
    }

    /// Offers the pieces four slides each, on average. Downhill a slide goes as far as it can, and
    /// uphill until its random energy is used up.
    fn offer_slides(&self, board: &mut Board, mover: &mut Mover, focus: Spot) -> Result<(), Halt> {
        let ease = if self.stalled / PERIOD % 2 == 1 { EASED } else { 1.0 };
        let repulsion = ease * REPULSION / (self.scale * self.scale);
        mover.work.spend(4 + 4 * self.near.len())?;
        for _ in 0..4 * self.near.len() {
            let dice = Dice::roll(&mut mover.random);
            let (id, way) = (self.near[dice.index(self.near.len())], dice.direction());
            let shape = &board.grid().kind(id).shape;
            if shape.raggedness > 0 {
                mover.work.spend(shape.raggedness)?;
            }
            if !can_step(board, id, way) {
                continue;
            }
            mover.claim_log(board)?;
            let mut place = place_of(board, id);
            let slope =
                repulsion * shape.area() as f32 * inward(centre(mover, shape, place), way, focus);
            let mut energy = dice.energy();
            loop {
                let next = board.frame.next(place, way);
                energy -= if Some(id) == self.carried {
                    match [place, next].map(|it| mover.tree.cost(it)) {
                        [_, None] => f32::INFINITY,
                        [here, there] if there > here => ATTRACTION / self.scale,
                        _ => 0.0,
                    }
                } else {
                    slope.max(0.0)
                };
                if energy < 0.0 {
                    break;
                }
                board.step(place, way);
                mover.work.spend(3 + shape.leading(place, way).len() / 4)?;
                place = next;
                if self.has_arrived(board) {
                    return Ok(());
                }
                if !can_step(board, id, way) {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn place_of(board: &Board, id: usize) -> Cell {
    board.grid().pieces()[id].place
}

#[inline(always)]
fn can_step(board: &Board, id: usize, way: Direction) -> bool {
    let is_hole = |cell| board.grid().is_hole(cell) && !board.is_locked(cell);
    board.puzzle.may_step_into_holes(board.grid().pieces()[id], way, is_hole)
}

/// Steps a piece with all that touch it ahead, and so on, if they are few and meet nothing locked.
fn push(board: &mut Board, mover: &mut Mover, id: usize, way: Direction) -> Result<bool, Halt> {
    /// Lists the foremost first. Pieces that interlock use up the room.
    fn list(board: &Board, id: usize, way: Direction, room: usize, all: &mut Vec<usize>) -> bool {
        let kind = board.grid().kind(id);
        let mut gives_way = |other| {
            all.contains(&other) || {
                all.len() + 1 < room && list(board, other, way, room - 1, all)
            }
        };
        let is_free = kind.slides(way)
            && kind.shape.leading(place_of(board, id), way).all(|cell| {
                !board.is_locked(cell) && board.grid().owner(cell).is_none_or(&mut gives_way)
            });
        all.push(id);
        is_free
    }
    let mut all = Vec::with_capacity(MOST_PUSHED);
    let is_free = list(board, id, way, MOST_PUSHED, &mut all);
    mover.claim_log(board)?;
    for id in all {
        mover.work.spend(4 + 4 * board.grid().kind(id).shape.raggedness)?;
        if is_free {
            board.step(place_of(board, id), way);
        }
    }
    Ok(is_free)
}

fn centre(mover: &Mover, shape: &Shape, place: Cell) -> Spot {
    let [row, col] = mover.points[place].map(f32::from);
    let left = col - shape.overhang as f32;
    [row + (shape.height - 1) as f32 / 2.0, left + (shape.width - 1) as f32 / 2.0]
}

/// About how much nearer to the focus a step leads, from -1 to 1.
fn inward(from: Spot, way: Direction, focus: Spot) -> f32 {
    let [down, right] = way.vector().map(|it| it as f32);
    let (rows, cols) = (focus[0] - from[0] - down / 2.0, focus[1] - from[1] - right / 2.0);
    (rows * down + cols * right) / (rows * rows + cols * cols + 0.25).sqrt()
}

/// The steps that bring a piece nearer to its place, on the axis with more to go first.
fn ways_nearer(mover: &Mover, place: Cell, to: Cell) -> impl Iterator<Item = Direction> + use<> {
    let distance = |place| mover.tree.cost(place).unwrap_or(u32::MAX);
    let [rows, cols] = mover.gaps(place, to);
    let ways = [0, 1, 2, 3].map(|at| Direction::ALL[at ^ (2 * usize::from(cols > rows))]);
    let is_nearer = |&way: &Direction| distance(mover.frame.next(place, way)) < distance(place);
    ways.map(|way| Some(way).filter(is_nearer)).into_iter().flatten()
}

/// Marks the places around a piece's way with their distances from its end, among locked cells
/// alone. Says whether there is a way without a long detour.
fn measure_distances(
    board: &Board,
    mover: &mut Mover,
    id: usize,
    to: Cell,
    margin: u32,
) -> Result<bool, Halt> {
    let (kind, from) = (board.grid().kind(id), place_of(board, id));
    let detour = 4 * margin + 2 * (kind.shape.height + kind.shape.width) as u32;
    let longest = mover.distance(from, to) as u32 + detour;
    mover.tree.begin(&[to]);
    let mut done = 0;
    while let Some(&(place, _)) = mover.tree.queue.get(done) {
        done += 1;
        let distance = mover.tree.cost(place).unwrap_or(0) + 1;
        let most = mover.tree.cost(from).map_or(longest, |least| least + margin);
        if distance > most {
            break;
        }
        for way in kind.directions() {
            let next = board.frame.next(place, way);
            if mover.tree.cost(next).is_none()
                && kind.shape.leading(place, way).all(|cell| !board.is_locked(cell))
                && distance + mover.distance(next, from) as u32 <= most + 2 * margin
            {
                mover.tree.mark(next, place, distance);
                mover.tree.queue.push((next, 0));
            }
        }
        mover
            .work
            .spend(3 + (kind.shape.height + kind.shape.width) / 8 + 4 * kind.shape.raggedness)?;
    }
    Ok(mover.tree.cost(from).is_some())
}
