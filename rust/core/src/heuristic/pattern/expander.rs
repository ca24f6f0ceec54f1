//! The moves between patterns.

use super::{PLACE_BITS, Pattern, PatternKey};
use crate::frontier::Graph;
use crate::runtime::Halt;
use crate::space::bitboard::{BATCH, Bits, Buffer, COLUMN, Column, Kernel, Move, MoveFinder, Pext};
use crate::space::{Expander, Sink, Space, Successors};

impl Graph for Pattern<'_> {
    fn expander(&self) -> Box<dyn Expander + '_> {
        let (finder, successors) = (MoveFinder::new(self.metric), Buffer::default());
        Box::new(PatternExpander { pattern: self, finder, successors })
    }

    fn expander_bytes(&self) -> usize {
        self.board.expander_bytes()
    }

    fn work_per_successor(&self) -> usize {
        PatternKey::default().len()
    }
}

struct PatternExpander<'a> {
    pattern: &'a Pattern<'a>,
    finder: MoveFinder<u64>,
    successors: Buffer<u64>,
}

impl Expander for PatternExpander<'_> {
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt> {
        keys.as_chunks().0.chunks(BATCH / 4).try_for_each(|batch| {
            let cpu = self.pattern.board.cpu;
            cpu.run(ExpandPatterns(self, batch));
            let keys = self.successors.as_slice();
            let edge = &|_| unreachable!("a frontier asks for no edges");
            sink(&Successors { keys, canonical_keys: keys, goals: &[], edge, extra_work: 0 })
        })
    }
}

struct ExpandPatterns<'a, 'p>(&'a mut PatternExpander<'p>, &'a [PatternKey]);

impl Kernel for ExpandPatterns<'_, '_> {
    #[inline(always)]
    fn run(self, _: impl Pext) {
        let Self(expander, batch) = self;
        let Pattern { board, tracked, abstracted, .. } = expander.pattern;
        let [mut abstracted_cells, mut places] = [[0; COLUMN]; 2];
        for (at, &[holes, _]) in batch.iter().enumerate() {
            (expander.finder.holes[at], abstracted_cells[at]) = (holes, board.codec.floor & !holes);
        }
        expander.successors.restart(0);
        for tracked in tracked {
            for (places, &[_, key]) in places.iter_mut().zip(batch) {
                *places = tracked.places(key).fold(0, |all, place| all | u64::bit(place));
            }
            board.kinds[tracked.kind].take_cells(&places, &mut abstracted_cells, batch.len());
            let field = ((1 << (tracked.count * PLACE_BITS)) - 1) << tracked.shift;
            expander.add_moves(tracked.kind, batch, &places, |key, places| {
                key & !field | tracked.pack(places)
            });
        }
        for &kind in abstracted {
            board.kinds[kind].find_room(&abstracted_cells, &mut places, batch.len());
            expander.add_moves(kind, batch, &places, |key, _| key);
        }
    }
}

impl PatternExpander<'_> {
    /// `rewrite` gives the second word of a key, from the old one and the kind's new places.
    #[inline(always)]
    fn add_moves(
        &mut self,
        kind: usize,
        batch: &[PatternKey],
        places: &Column<u64>,
        rewrite: impl Fn(u64, u64) -> u64,
    ) {
        let rules = &self.pattern.board.kinds[kind];
        self.finder.add_movers(kind, rules, batch.len(), |at| places[at]);
        self.finder.take_moves(&mut self.successors, |Move { parent, from, to, .. }| {
            let ([holes, key], places) = (batch[usize::from(parent)], places[usize::from(parent)]);
            [
                holes ^ rules.body << from ^ rules.body << to,
                rewrite(key, places ^ 1 << from ^ 1 << to),
            ]
        });
    }
}
