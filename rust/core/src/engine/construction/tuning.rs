//! The parameters of a sweep, by how full the board is. The numbers are measured, not derived.

use super::{Annealing, Remaining};

/// Below this share of holes a crowded board is tight, and needs longer and hotter annealing.
const TIGHT: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Tuning {
    /// The longest side of any piece.
    pub span: usize,
    /// The share of the cells that are holes.
    pub porosity: f64,
    /// Whether solids are packed tightly from all around, to open a band of holes ahead of the
    /// front. Otherwise each is met where it stands, by its partner.
    pub packs: bool,
    /// How many more than its share of holes the unswept part should keep.
    pub reserve: f64,
    pub annealing: Annealing,
}

impl Tuning {
    /// `breadth` is the length of the front.
    pub fn new(rest: Remaining, span: usize, breadth: usize, is_bulky: bool, attempt: u64) -> Self {
        let porosity = rest.holes as f64 / rest.cells as f64;
        let looseness = (rest.holes + rest.fluid) as f64 / rest.cells as f64;
        // Near the border between the two ways, attempts take turns. Bulky pieces jam sooner.
        let packs = looseness < if (attempt % 3 == 1) != is_bulky { 0.55 } else { 0.45 };
        let is_tight = porosity < TIGHT;
        // The band also holds the solids whose match has not yet come up on the other board, and
        // those grow with the square root of the number swept.
        let band = span as f64 * if is_tight { 1.5 } else { (breadth as f64).sqrt() / 12.0 };
        let reserve = if packs { band * breadth as f64 } else { (2 * span * span) as f64 };
        let annealing = if is_tight || attempt >= 3 {
            Annealing { temperature: 1.2, fill: 0.3, radius: 4 * span, rounds: 300 }
        } else {
            Annealing { temperature: 0.5, fill: 0.45, radius: 2 * span, rounds: 60 }
        };
        Self { span, porosity, packs, reserve: reserve.min(0.6 * rest.holes as f64), annealing }
    }

    /// How many more than its share of holes the unswept part has.
    pub fn surplus(&self, rest: Remaining) -> f64 {
        rest.holes as f64 - self.porosity * rest.cells as f64
    }

    pub fn is_short_of_room(&self, rest: Remaining) -> bool {
        self.packs && self.surplus(rest) < self.reserve
    }

    /// How far, on both boards together, a solid may be fetched if neither has it at the cursor.
    pub fn fetch_range(&self, rest: Remaining, is_stuck: bool) -> usize {
        let crowded_end =
            2 * (rest.holes + rest.fluid) < rest.cells && rest.cells < 100 * self.span;
        if is_stuck || crowded_end || self.is_short_of_room(rest) {
            usize::MAX
        } else if self.packs {
            7 * self.span
        } else {
            0
        }
    }

    /// What a cell without a solid may be locked as, best first: true for a hole, false for fluid.
    /// A locked hole is lost for good, so those are spent with care.
    pub fn fillers(
        &self,
        rest: Remaining,
        has_hole: bool,
        last_resort: bool,
    ) -> impl Iterator<Item = bool> + use<> {
        let surplus = self.surplus(rest);
        let plenty = rest.holes > 12 && surplus >= self.reserve;
        // Where solids are packed, scarce fluid is kept for the gaps between them.
        let hole_first =
            rest.fluid == 0 || (plenty && has_hole && (!self.packs || rest.fluid < rest.holes / 4));
        let affordable =
            rest.holes > self.span + 2 && surplus > -0.2 * self.porosity * rest.cells as f64;
        let hole_allowed = rest.holes > 0 && (hole_first || affordable || last_resort);
        let is_allowed = move |&hole: &bool| if hole { hole_allowed } else { rest.fluid > 0 };
        [hole_first, !hole_first].into_iter().filter(is_allowed)
    }
}
