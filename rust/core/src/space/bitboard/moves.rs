//! Finds the moves of a batch of positions, whatever their keys are like.

use super::rules::KindRules;
use super::{Bits, COLUMN, Column, LANES, Lanes, Move};
use crate::model::{Cell, Metric};
use crate::space::Edge;

/// A buffer that only grows, so that the hot loops write to it by index and never test for room.
#[derive(Default)]
pub struct Buffer<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// Lengthens the buffer, and returns the new items, which hold anything.
    #[inline(always)]
    pub fn extend(&mut self, count: usize) -> &mut [T] {
        self.len += count;
        if self.items.len() < self.len {
            self.items.resize(self.len.next_power_of_two().max(256), T::default());
        }
        &mut self.items[self.len - count..][..count]
    }

    #[inline(always)]
    pub fn restart(&mut self, count: usize) -> &mut [T] {
        self.len = 0;
        self.extend(count)
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }
}

/// How many moves a piece has cannot be predicted, nor how many pieces can move. So no loop runs over
/// those of one position. Each round takes one from every position, and drops the positions that it empties.
pub struct MoveFinder<B> {
    /// The caller sets these for each batch.
    pub holes: Column<B>,
    metric: Metric,
    /// For each position, the pieces of one kind that can move.
    movable: Column<B>,
    /// The pieces that can move, each with its place as a bit, and with its destinations.
    movers: Buffer<Move>,
    places: Buffer<B>,
    destinations: Buffer<B>,
}

impl<B: Bits> MoveFinder<B> {
    pub fn new(metric: Metric) -> Self {
        let ([holes, movable], (movers, places, destinations)) =
            ([[B::NONE; COLUMN]; 2], Default::default());
        Self { holes, metric, movable, movers, places, destinations }
    }

    /// Notes where some pieces of one kind can go. `pieces` gives their places in each position.
    #[inline(always)]
    pub fn add_movers(
        &mut self,
        kind: usize,
        rules: &KindRules<B>,
        count: usize,
        pieces: impl Fn(usize) -> B,
    ) {
        let Self { holes, movable, movers, places, destinations, .. } = self;
        let (first, body) = (movers.len, rules.body);
        rules.find_movable(pieces, holes, movable, count);
        let (mut parents, mut left) = ([0; COLUMN], 0u8);
        for (parent, movable) in movable[..count].iter().enumerate() {
            parents[usize::from(left)] = parent as u8;
            left += u8::from(movable.any());
        }
        places.restart(0);
        while left > 0 {
            let count = usize::from(std::mem::take(&mut left));
            let (movers, places) = (movers.extend(count), places.extend(count));
            // For now, the cells that are free for the piece.
            let free = destinations.extend(count);
            for at in 0..count {
                let parent = parents[at];
                let pieces = movable[usize::from(parent)];
                let (from, others) = (pieces.lowest_index(), pieces.without_lowest());
                movers[at] = Move { parent, kind: kind as u8, from: from as u8, to: 0 };
                places[at] = pieces ^ others;
                free[at] = holes[usize::from(parent)] | body << from;
                (movable[usize::from(parent)], parents[usize::from(left)]) = (others, parent);
                left += u8::from(others.any());
            }
        }
        self.flood(rules, first);
    }

    /// Finds the destinations of the movers from the one of index `first` on.
    #[inline(always)]
    fn flood(&mut self, rules: &KindRules<B>, first: usize) {
        let Self { movers, places, destinations, metric, .. } = self;
        let padding = places.len.next_multiple_of(LANES) - places.len;
        places.extend(LANES).fill(B::NONE);
        destinations.extend(padding);
        let groups = destinations.items[first..destinations.len].as_chunks_mut().0.iter_mut();
        for (free, &from) in groups.zip(places.as_slice().as_chunks().0) {
            *free = rules.destinations(Lanes(from), Lanes(*free), *metric).0;
        }
        if rules.is_broad {
            let mut kept = first;
            for at in first..movers.len {
                (movers.items[kept], destinations.items[kept]) =
                    (movers.items[at], destinations.items[at]);
                kept += usize::from(destinations.items[at].any());
            }
            movers.len = kept;
        }
        destinations.len = movers.len;
    }

    /// Appends what `make` makes of each move of the movers, and forgets them.
    #[inline(always)]
    pub fn take_moves<T: Copy + Default, const N: usize>(
        &mut self,
        made: &mut Buffer<T>,
        make: impl Fn(Move) -> [T; N],
    ) {
        let mut left = std::mem::take(&mut self.movers.len);
        self.destinations.len = 0;
        while left > 0 {
            let count = std::mem::take(&mut left);
            let movers = &mut self.movers.items[..count];
            let made = &mut made.extend(count * N).as_chunks_mut().0[..count];
            let destinations = &mut self.destinations.items[..count];
            for at in 0..count {
                let places = destinations[at];
                made[at] = make(Move { to: places.lowest_index() as u8, ..movers[at] });
                (movers[left], destinations[left]) = (movers[at], places.without_lowest());
                left += usize::from(places.without_lowest().any());
            }
        }
    }

    /// One of the moves, in a batch that begins with the position of index `first`.
    pub fn edge(&self, step: Move, first: usize, kinds: &[KindRules<B>], cells: &[Cell]) -> Edge {
        let (parent, rules) = (usize::from(step.parent), &kinds[usize::from(step.kind)]);
        let free = self.holes[parent] | rules.body << step.from.into();
        Edge {
            parent: first + parent,
            from: cells[usize::from(step.from)],
            to: cells[usize::from(step.to)],
            steps: rules.distance(B::bit(step.from.into()), B::bit(step.to.into()), free),
        }
    }
}
