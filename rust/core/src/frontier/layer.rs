//! The positions at one distance, split by hash into a power of two of parts.

use super::pile::{Pile, Pool, Run};
use crate::algorithms::{Width, hash, part_of};
use crate::runtime::Stop;

pub struct Layer {
    pub parts: Vec<Pile>,
    pub words: usize,
}

impl Layer {
    pub fn new(parts: Vec<Pile>) -> Self {
        Self { words: parts.iter().map(Pile::words).sum(), parts }
    }

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.parts.iter().flat_map(Pile::runs)
    }

    /// The piles that hold the keys that would be in `part` if the layer had `parts` parts.
    fn piles_of(&self, part: usize, parts: usize) -> impl Iterator<Item = &Pile> {
        self.parts[part % self.parts.len()..].iter().step_by(parts)
    }

    /// About how many words `visit_part` visits.
    pub fn words_in_part(&self, part: usize, parts: usize) -> usize {
        self.piles_of(part, parts).map(Pile::words).sum::<usize>()
            / parts.div_ceil(self.parts.len())
    }

    /// Visits the keys that would be in `part` if the layer had `parts` parts.
    pub fn visit_part(
        &self,
        (part, parts): (usize, usize),
        width: impl Width,
        pool: &Pool,
        mut visit: impl FnMut(&[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (words, mut chosen) = (width.words(), Vec::new());
        self.piles_of(part, parts).try_for_each(|pile| {
            pile.visit(pool, |block| {
                if self.parts.len() >= parts {
                    return visit(block);
                }
                chosen.resize(block.len(), 0);
                let mut kept = 0;
                for key in block.chunks_exact(words) {
                    chosen[kept..][..words].copy_from_slice(key);
                    kept += words * usize::from(part_of(hash(key), parts) == part);
                }
                visit(&chosen[..kept])
            })
        })
    }

    pub fn clear(&mut self, pool: &Pool) {
        self.parts.iter_mut().for_each(|pile| pile.clear(pool));
        self.words = 0;
    }
}
