//! A list of regions that can tell which of them has a cell, however many there are.

use std::iter::successors;
use std::ops::Range;

use super::{CellSet, Patch, Spot, Tiling};

const NONE: u32 = u32::MAX;

pub struct Region {
    pub first: Spot,
    pub holes: u32,
    patches: Range<u32>,
}

/// What is known of a patch: its region, and the last patch before it in the same tile.
#[derive(Clone, Copy)]
struct Link {
    region: u32,
    earlier: u32,
}

pub struct Atlas {
    pub regions: Vec<Region>,
    patches: Vec<Patch>,
    links: Vec<Link>,
    /// For each tile, its last patch.
    lasts: Vec<u32>,
}

impl Atlas {
    pub fn new(tiling: &Tiling) -> Self {
        let lasts = vec![NONE; tiling.spot_count() / 64];
        Self { regions: Vec::new(), patches: Vec::new(), links: Vec::new(), lasts }
    }

    /// Lists the region at a spot, and takes it out of `open`.
    pub fn flood(&mut self, tiling: &Tiling, seed: Spot, holes: u32, open: &mut CellSet) {
        let (region, from) = (self.regions.len() as u32, self.patches.len());
        tiling.flood(seed, open, &mut self.patches);
        let mut first = Spot::MAX;
        for (patch, index) in self.patches[from..].iter().zip(from as u32..) {
            let earlier = std::mem::replace(&mut self.lasts[patch.tile], index);
            self.links.push(Link { region, earlier });
            first = first.min(patch.first());
        }
        self.regions.push(Region { first, holes, patches: from as u32..self.patches.len() as u32 });
    }

    /// Keeps only so many regions.
    pub fn truncate(&mut self, regions: usize) {
        let kept = self.first_patch(regions);
        for (patch, link) in self.patches.drain(kept..).zip(self.links.drain(kept..)).rev() {
            self.lasts[patch.tile] = link.earlier;
        }
        self.regions.truncate(regions);
    }

    fn first_patch(&self, region: usize) -> usize {
        self.regions.get(region).map_or(self.patches.len(), |it| it.patches.start as usize)
    }

    pub fn cells_of(&self, region: usize) -> &[Patch] {
        let Range { start, end } = self.regions[region].patches;
        &self.patches[start as usize..end as usize]
    }

    /// The cells of this region and of all later ones.
    pub fn cells_from(&self, region: usize) -> &[Patch] {
        &self.patches[self.first_patch(region)..]
    }

    /// The regions that have cells of a patch, the latest first, each with those cells.
    pub fn meeting(&self, Patch { tile, bits }: Patch) -> impl Iterator<Item = (usize, Patch)> {
        let index = |at: u32| (at != NONE).then_some(at as usize);
        successors(index(self.lasts[tile]), move |&at| index(self.links[at].earlier))
            .map(move |at| {
                (self.links[at].region as usize, Patch { tile, bits: bits & self.patches[at].bits })
            })
            .filter(|(_, shared)| shared.bits != 0)
    }

    /// The regions that have a spot, the latest first.
    pub fn regions_at(&self, spot: Spot) -> impl Iterator<Item = usize> {
        self.meeting(Patch::of(spot)).map(|(region, _)| region)
    }
}
