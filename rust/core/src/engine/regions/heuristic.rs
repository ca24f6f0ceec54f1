//! A heuristic, not admissible, for the distance between two positions: a greedy matching of what
//! is misplaced in one to its places in the other.

use super::{Key, RegionSpace, Solid, Spot, differences};
use crate::runtime::{Halt, Work};

/// With more holes than this, it hardly matters where they are.
const FEW_HOLES: usize = 8;
const HOLE_WEIGHT: u64 = 2;
/// Matching is quadratic, so with more places than this its work is spent as it goes.
const FEW_PLACES: usize = 256;

pub struct Heuristic {
    /// For each kind, the cost of a step.
    weights: Vec<u64>,
    has_few_holes: bool,
    /// For each spot, how much a difference there counts. It rises where the search is stuck.
    penalties: Vec<u32>,
    misplaced: Vec<Spot>,
    vacant: Vec<Spot>,
    /// The work done since it was last taken.
    pub work: usize,
}

impl Heuristic {
    pub fn new(space: &RegionSpace) -> Self {
        let puzzle = space.puzzle;
        Self {
            weights: puzzle.kinds().iter().map(|kind| kind.shape.area() as u64 + 2).collect(),
            has_few_holes: puzzle.has_full_goal() && puzzle.hole_count() <= FEW_HOLES,
            penalties: vec![1; space.tiling.spot_count()],
            misplaced: Vec::new(),
            vacant: Vec::new(),
            work: 0,
        }
    }

    pub fn penalise(&mut self, spot: Spot) {
        self.penalties[spot as usize] += 1;
    }

    pub fn whole(
        &mut self,
        space: &RegionSpace,
        key: Key,
        target: Key,
        work: &mut Work,
    ) -> Result<u64, Halt> {
        let mut kinds = Vec::new();
        differences(key.solids(), target.solids(), |solid| kinds.push(Solid(solid).kind()));
        kinds.dedup();
        let solids = kinds.into_iter().map(|it| self.in_kind(space, key, target, it, work));
        Ok(solids.sum::<Result<u64, _>>()? + self.in_holes(space, key, target, work)?)
    }

    pub fn in_kind(
        &mut self,
        space: &RegionSpace,
        key: Key,
        target: Key,
        kind: usize,
        work: &mut Work,
    ) -> Result<u64, Halt> {
        let target = target.solids_of(kind);
        differences(key.solids_of(kind), target, |solid| {
            let is_wanted = space.goal_holds(Solid(solid)) != target.binary_search(&solid).is_ok();
            let list = if is_wanted { &mut self.vacant } else { &mut self.misplaced };
            list.push(Solid(solid).place());
        });
        Ok(self.weights[kind] * self.match_up(space, work)?)
    }

    pub fn in_holes(
        &mut self,
        space: &RegionSpace,
        key: Key,
        target: Key,
        work: &mut Work,
    ) -> Result<u64, Halt> {
        if !self.has_few_holes {
            return Ok(0);
        }
        for (list, key) in [(&mut self.misplaced, key), (&mut self.vacant, target)] {
            key.regions().for_each(|(first, holes)| list.extend((0..holes).map(|_| first)));
        }
        Ok(HOLE_WEIGHT * self.match_up(space, work)?)
    }

    /// Empties the two lists. Each vacant place takes the nearest piece that is left, and trades
    /// with an earlier place if that helps.
    fn match_up(&mut self, space: &RegionSpace, work: &mut Work) -> Result<u64, Halt> {
        let Self { misplaced, vacant, penalties, .. } = self;
        let is_long = vacant.len() > FEW_PLACES;
        if !is_long {
            self.work += 4 + vacant.len() * (misplaced.len() + 4) / 2;
        }
        let apart = |a, b| space.tiling.steps_between(a, b);
        for (index, &place) in vacant.iter().enumerate() {
            if is_long {
                work.spend(misplaced.len() / 2 + 2)?;
            }
            let nearest = (index..misplaced.len()).min_by_key(|&i| apart(place, misplaced[i]));
            misplaced.swap(index, nearest.unwrap_or(index));
            for (earlier, &other) in vacant[..index].iter().enumerate() {
                let (own, others) = (misplaced[index], misplaced[earlier]);
                if apart(place, others) + apart(other, own)
                    < apart(place, own) + apart(other, others)
                {
                    misplaced.swap(index, earlier);
                }
            }
        }
        let cost = |(a, b): (Spot, Spot)| {
            u64::from(apart(a, b) + u32::from(a != b))
                * u64::from(penalties[a as usize] + penalties[b as usize])
        };
        Ok(vacant.drain(..).zip(misplaced.drain(..)).map(cost).sum::<u64>() / 2)
    }
}
