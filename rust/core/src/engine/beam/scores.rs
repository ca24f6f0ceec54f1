//! What it is worth that a kind stands at a place, in each stratum, as a pass learns it.
//!
//! A *feature* is a kind at a place. Its rarity falls with the number of kept positions that had it.
//! Its guidance is fixed for a pass, and is highest where the opposite pass had it soonest.

use super::cells::Cells;

/// A feature that the opposite pass had this many layers after it entered the stratum is as bad as
/// one that it never had.
const LATE: u16 = 15;
const NEVER: u16 = u16::MAX;

#[derive(Clone, Copy, Default)]
pub struct Worth {
    pub rarity: f32,
    pub guidance: f32,
}

/// How often each feature was kept in one layer, by one thread.
pub struct Tally {
    pub counts: Vec<u32>,
    /// The strata that have any.
    pub strata: Cells<4>,
}

pub struct Scores {
    /// For each stratum and feature, as are the next two.
    pub worths: Vec<Worth>,
    counts: Vec<f32>,
    /// The depth at which this pass first had it.
    firsts: Vec<u16>,
    /// For each feature, the area of its kind.
    areas: Vec<f32>,
    /// For each feature, its rarity while it is unseen.
    bulks: Vec<f32>,
    /// For each stratum, the depth at which this pass entered it.
    entered: Vec<u16>,
    depth: u16,
}

impl Scores {
    pub const BYTES_PER_FEATURE: usize = 20;

    pub fn new(strata: usize, areas: Vec<f32>) -> Self {
        let size = strata * areas.len();
        Self {
            worths: vec![Worth::default(); size],
            counts: vec![0.0; size],
            firsts: vec![NEVER; size],
            bulks: areas.iter().map(|area| area * area.sqrt()).collect(),
            areas,
            entered: vec![NEVER; strata],
            depth: 0,
        }
    }

    /// Begins a pass. `recall` weighs what the last pass has learnt, for each cell of a piece, and
    /// `prior` gives the rest of the guidance for a stratum and a feature.
    pub fn begin(&mut self, recall: f32, prior: impl Fn(usize, usize) -> f32) {
        let features = self.areas.len();
        let tables = self.worths.chunks_mut(features).zip(self.firsts.chunks(features));
        for (stratum, (worths, firsts)) in tables.enumerate() {
            for (feature, (worth, first)) in worths.iter_mut().zip(firsts).enumerate() {
                let delay = (first - self.entered[stratum]).min(LATE);
                let doubt = recall * self.areas[feature] * log(1.0 + f32::from(delay));
                let guidance = prior(stratum, feature) - doubt;
                *worth = Worth { rarity: self.bulks[feature], guidance };
            }
        }
        self.counts.fill(0.0);
        self.firsts.fill(NEVER);
        self.entered.fill(NEVER);
        self.depth = 0;
    }

    /// For how many layers the pass has been in a stratum.
    pub fn age(&self, stratum: usize) -> u16 {
        self.depth.saturating_sub(self.entered[stratum])
    }

    /// Empties the tallies of a layer. Returns whether any feature was new, and the work.
    pub fn learn(&mut self, tallies: &mut [&mut Tally], depth: usize) -> (bool, u64) {
        let (features, mut is_new) = (self.areas.len(), false);
        let strata = tallies
            .iter_mut()
            .fold(Cells::NONE, |all, it| all | std::mem::replace(&mut it.strata, Cells::NONE));
        let (sum, others) = tallies.split_first_mut().expect("there is a thread");
        self.depth = depth as u16;
        for stratum in strata.map(usize::from) {
            let range = stratum * features..(stratum + 1) * features;
            let added = &mut sum.counts[range.clone()];
            for other in &mut *others {
                let pairs = added.iter_mut().zip(&mut other.counts[range.clone()]);
                pairs.for_each(|(sum, count)| *sum += std::mem::take(count));
            }
            self.entered[stratum] = self.entered[stratum].min(self.depth);
            for (first, &added) in self.firsts[range.clone()].iter_mut().zip(&*added) {
                is_new |= (added > 0) & (*first == NEVER);
                *first = (*first).min(if added > 0 { self.depth } else { NEVER });
            }
            let counts = self.counts[range.clone()].iter_mut().zip(added);
            let worths = self.worths[range].iter_mut().zip(&self.bulks);
            for ((count, added), (worth, bulk)) in counts.zip(worths) {
                *count += std::mem::take(added) as f32;
                worth.rarity = bulk / (*count + 1.0).sqrt();
            }
        }
        (is_new, strata.size() as u64 * features as u64 / 8)
    }
}

/// About the natural logarithm, from the bits of a float: the real one differs between platforms.
#[inline(always)]
pub fn log(value: f32) -> f32 {
    (value.to_bits() as i32 - 1f32.to_bits() as i32) as f32
        * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
