//! What a beam needs to know of a kind of puzzle: its positions, its moves and their scores.

use crate::model::{Cell, Frame, Metric, Step};
use crate::runtime::{Stop, Work};
use crate::space::bitboard::Cpu;

/// Places and pieces are counted in bytes.
pub const MOST_CELLS: usize = 256;
/// The score of a move that reaches the pass's target.
pub const ARRIVAL: f32 = f32::INFINITY;

/// One unit of the metric. Places are counted among the cells that are not walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: u8,
    pub to: u8,
}

impl Move {
    /// A solution's moves, but for those that end where they began.
    pub fn all_of(steps: &[Step], metric: Metric, frame: Frame, floor: &[Cell]) -> Vec<Self> {
        let place = |cell| floor.partition_point(|&it| it < cell) as u8;
        let of = |run: &[Step]| Self {
            from: place(run[0].from()),
            to: place(run[run.len() - 1].to(frame)),
        };
        metric.moves_of(frame, steps).map(of).filter(|it| it.from != it.to).collect()
    }

    /// Where the piece at this place is afterwards.
    #[inline(always)]
    pub fn after(self, place: u8) -> u8 {
        if place == self.from { self.to } else { place }
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

/// A position is a *layout* of bytes, which has one length for all, and this.
#[derive(Clone, Copy)]
pub struct Head<X> {
    pub hash: u64,
    /// Positions compete only within their stratum.
    pub stratum: u8,
    /// The move that led here, unless the position is a root.
    pub last: Option<Move>,
    pub extra: X,
}

/// A position that is one move away, and is not yet made.
#[derive(Clone, Copy)]
pub struct Successor {
    pub hash: u64,
    /// Higher is better.
    pub score: f32,
    pub stratum: u8,
    pub step: Move,
}

/// What a pass is to do.
#[derive(Clone, Copy)]
pub struct Aim {
    /// Whether it goes from the end of a solution to the start.
    pub is_backward: bool,
    /// Whether it should make use of the last pass, which went the other way.
    pub is_informed: bool,
    /// The passes of one round share a style.
    pub round: usize,
}

pub trait Domain: Sync {
    type Extra: Copy + Send + Sync;
    /// What one thread has noted of the positions that it kept. Adding tallies must commute.
    type Tally: Send;

    /// The work of expanding a position and of keeping one, and that for each successor.
    fn work(&self) -> (u64, u64);
    fn cpu(&self) -> Cpu;
    fn start(&self) -> &[u8];
    fn meets_goal(&self, layout: &[u8]) -> bool;
    fn head(&self, layout: &[u8]) -> Head<Self::Extra>;

    /// Prepares for a pass, and returns the work that this took. Older heads are then void.
    fn aim(&mut self, aim: Aim) -> u64;

    /// Visits the successors, but for those that `head.last` makes pointless.
    fn expand(&self, head: &Head<Self::Extra>, layout: &[u8], visit: impl FnMut(Successor));
    fn play(&self, head: &Head<Self::Extra>, layout: &mut [u8], step: Move) -> Head<Self::Extra>;

    /// Some way to the goal, however long, if the domain can always build one.
    fn finish(&self, _layout: &[u8], _work: &Work) -> Result<Option<Vec<Move>>, Stop> {
        Ok(None)
    }

    fn strata(&self) -> usize;
    /// A stratum's part of the width, relative to the others'.
    fn weight(&self, stratum: usize) -> f32;

    fn new_tally(&self) -> Self::Tally;
    fn tally_bytes(&self) -> usize;
    fn tally(&self, tally: &mut Self::Tally, head: &Head<Self::Extra>, layout: &[u8]);

    /// Empties the tallies of a layer. Returns whether the pass is getting anywhere, and the work.
    fn learn(&mut self, tallies: &mut [&mut Self::Tally], depth: usize) -> (bool, u64);
}

/// A position by itself, outside any layer.
pub struct Position<D: Domain> {
    pub head: Head<D::Extra>,
    pub layout: Vec<u8>,
}

impl<D: Domain> Position<D> {
    pub fn new(domain: &D, layout: &[u8]) -> Self {
        Self { head: domain.head(layout), layout: layout.to_vec() }
    }

    pub fn play(&mut self, domain: &D, step: Move) {
        self.head = domain.play(&self.head, &mut self.layout, step);
    }

    /// All of them, whichever move came last.
    pub fn successors(&self, domain: &D) -> Vec<Successor> {
        let mut all = Vec::new();
        domain.expand(&Head { last: None, ..self.head }, &self.layout, |it| all.push(it));
        all
    }
}
