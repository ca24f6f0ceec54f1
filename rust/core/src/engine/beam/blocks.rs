//! The beam's view of a board with pieces of any shape, in sets of `W` words.
//!
//! A layout has the place of each piece. The strata are the places of the *lead*: the bulkiest
//! piece that the goal wants elsewhere. So the beam never gives up one of its places for another.

use std::cmp::Reverse;

use super::cells::Cells;
use super::classes::{ClassTally, Classes};
use super::domain::{ARRIVAL, Aim, Domain, Head, MOST_CELLS, Move, Successor};
use super::passes::Plan;
use super::places::{Place, destinations, nearest_first, places_of};
use super::scores::{Scores, Tally, Worth, log};
use super::styles::{GREEDY, Style, styles_for};
use crate::algorithms::hash;
use crate::engine::Task;
use crate::model::{Cell, Coordinates, Metric, Piece, Puzzle, distance};
use crate::runtime::{Claim, Stop};
use crate::space::bitboard::Cpu;

/// With more features in all strata together, there is no lead.
const MOST_FEATURES: usize = 1 << 18;
/// The part of its momentum that a position passes on.
const INERTIA: f32 = 0.8;
/// It moves no piece.
const STAY: Move = Move { from: 0, to: 0 };

#[derive(Clone, Copy)]
pub struct Extra<const W: usize> {
    holes: Cells<W>,
    momentum: f32,
}

pub struct Blocks<'a, const W: usize> {
    metric: Metric,
    cpu: Cpu,
    cells: Vec<Coordinates>,
    /// For each feature: kind after kind, each with all places.
    places: Vec<Place<W>>,
    /// For each piece, the first feature of its kind.
    kinds: Vec<u16>,
    start: Vec<u8>,
    /// For each cell, the cells to its right and below it.
    later_neighbours: Vec<Cells<W>>,
    /// Of forward passes and of backward ones.
    targets: [Target; 2],
    lead: Option<Lead>,
    scores: Scores,
    classes: Classes,
    styles: &'static [Style],
    style: Style,
    is_backward: bool,
    salt: u64,
    _claim: Claim<'a>,
}

/// Some sets of features, any of which will do.
struct Target {
    sets: Vec<Vec<u16>>,
    /// For each feature, whether it is in any.
    is_wanted: Vec<bool>,
    /// The size of the smallest.
    fewest: usize,
}

impl Target {
    fn new(sets: Vec<Vec<u16>>, features: usize) -> Self {
        let mut is_wanted = vec![false; features];
        sets.iter().flatten().for_each(|&feature| is_wanted[usize::from(feature)] = true);
        Self { fewest: sets.iter().map(Vec::len).min().unwrap_or(0), sets, is_wanted }
    }
}

/// Of like pieces, the lead is the one that is nearest to where the goal wants one.
struct Lead {
    /// The first feature of its kind.
    kind: u16,
    pieces: Vec<usize>,
    /// For each stratum, its place. The nearest to the goal come first.
    places: Vec<u8>,
    /// For each place, its stratum. Those that do not lead to the goal have the last.
    strata: Vec<u8>,
}

impl Lead {
    fn new<const W: usize>(puzzle: &Puzzle, floor: &[Cell], places: &[Place<W>]) -> Option<Self> {
        let (census, area) = (puzzle.census(puzzle.start()), floor.len());
        let is_vacant = |it: &&Piece| census[it.kind] > 0 && !puzzle.start().contains(it);
        let kinds = puzzle.goals().flatten().filter(is_vacant).map(|piece| piece.kind);
        let kind = kinds.min_by_key(|&it| (Reverse(puzzle.kind(it).shape.area()), census[it]))?;
        let wanted =
            puzzle.goals().filter_map(|it| it.iter().filter(is_vacant).find(|it| it.kind == kind));
        let wanted = Cells::of(wanted.filter_map(|it| floor.binary_search(&it.place).ok()));
        let nearest = nearest_first(&places[kind * area..][..area], wanted);
        let mut strata = vec![(nearest.len() - 1) as u8; area];
        (0..=u8::MAX).zip(&nearest).for_each(|(rank, it)| strata[usize::from(it.0)] = rank);
        let pieces = (0..puzzle.start().len()).filter(|&id| puzzle.start()[id].kind == kind);
        (nearest.len() * places.len() <= MOST_FEATURES).then(|| Self {
            kind: (kind * area) as u16,
            pieces: pieces.collect(),
            places: nearest.iter().map(|it| it.0).collect(),
            strata,
        })
    }
}

impl<'a, const W: usize> Blocks<'a, W> {
    pub fn new(task: Task<'a>, floor: &[Cell], plan: Plan) -> Result<Self, Stop> {
        let Task { puzzle, metric, budget, switches, .. } = task;
        let (frame, area) = (puzzle.frame(), floor.len());
        let features = puzzle.kinds().len() * area;
        let goals: usize = puzzle.goals().map(|goal| 2 * goal.len() + 32).sum();
        let claim = budget.claim_for(
            features * (size_of::<Place<W>>() + 16) + goals + puzzle.table_bytes(12, 32),
        )?;
        let index = |cell| floor.binary_search(&cell).ok();
        let place = |piece: &Piece| index(piece.place).expect("a piece is on the floor") as u8;
        let feature = |piece: &Piece| (piece.kind * area) as u16 + u16::from(place(piece));
        let set = |pieces: &[Piece]| pieces.iter().map(feature).collect();
        let kinds = 0..puzzle.kinds().len();
        let places: Vec<_> = kinds.flat_map(|kind| places_of(puzzle, kind, floor)).collect();
        // One narrow round has no width to spare.
        let (lead, styles) = match plan {
            Plan::Growing(_) => (Lead::new(puzzle, floor, &places), styles_for(puzzle)),
            Plan::OneRound(_) => (None, &[GREEDY][..]),
        };
        let strata = lead.as_ref().map_or(1, |lead| lead.places.len());
        let slots =
            if lead.is_some() { Classes::slots_for(puzzle.start().len(), budget) } else { 1 };
        claim.add(slots * Classes::BYTES_PER_SLOT)?;
        claim.add(strata * (features * Scores::BYTES_PER_FEATURE + 4 * area))?;
        let later = |&cell: &Cell| {
            Cells::of([cell + 1, cell + frame.stride()].into_iter().filter_map(index))
        };
        let areas = (0..features).map(|it| puzzle.kind(it / area).shape.area() as f32).collect();
        let targets = [puzzle.goals().map(set).collect(), vec![set(puzzle.start())]];
        Ok(Self {
            metric,
            cpu: Cpu::best(switches.portable),
            cells: floor.iter().map(|&cell| frame.coordinates(cell)).collect(),
            places,
            kinds: puzzle.start().iter().map(|piece| (piece.kind * area) as u16).collect(),
            start: puzzle.start().iter().map(place).collect(),
            later_neighbours: floor.iter().map(later).collect(),
            targets: targets.map(|sets| Target::new(sets, features)),
            lead,
            scores: Scores::new(strata, areas),
            classes: Classes::new(slots),
            styles,
            style: styles[0],
            is_backward: false,
            salt: 0,
            _claim: claim,
        })
    }

    #[inline(always)]
    fn lead(&self) -> Option<&Lead> {
        self.lead.as_ref().filter(|_| self.style.is_stratified)
    }

    #[inline(always)]
    fn target(&self) -> &Target {
        &self.targets[usize::from(self.is_backward)]
    }

    #[inline(always)]
    fn features<'l>(&'l self, layout: &'l [u8]) -> impl Iterator<Item = usize> + 'l {
        self.kinds.iter().zip(layout).map(|(&kind, &place)| usize::from(kind) + usize::from(place))
    }

    /// Whether a target is met once this move is made.
    fn meets(&self, target: &Target, layout: &[u8], step: Move) -> bool {
        let mut at_place = [u16::MAX; MOST_CELLS];
        for (&kind, &place) in self.kinds.iter().zip(layout) {
            at_place[usize::from(step.after(place))] = kind + u16::from(step.after(place));
        }
        let holds = |&feature: &u16| at_place[usize::from(feature) % self.cells.len()] == feature;
        target.sets.iter().any(|set| set.iter().all(holds))
    }

    /// The stratum once this move is made.
    #[inline(always)]
    fn stratum(&self, layout: &[u8], step: Move) -> u8 {
        let Some(Lead { pieces, strata, .. }) = self.lead() else { return 0 };
        pieces
            .iter()
            .fold(u8::MAX, |least, &id| least.min(strata[usize::from(step.after(layout[id]))]))
    }

    #[inline(always)]
    fn worths(&self, stratum: u8) -> &[Worth] {
        &self.scores.worths[usize::from(stratum) * self.places.len()..][..self.places.len()]
    }

    #[inline(always)]
    fn total(&self, worths: &[Worth], layout: &[u8]) -> Worth {
        self.features(layout).fold(Worth::default(), |sum, feature| sum.plus(worths[feature]))
    }

    /// How many edges lie between two holes.
    #[inline(always)]
    fn cohesion(&self, holes: Cells<W>) -> i32 {
        let mut edges = 0;
        for hole in holes {
            edges += (self.later_neighbours[usize::from(hole)] & holes).size();
        }
        edges
    }

    #[inline(always)]
    fn momentum_after(&self, head: &Head<Extra<W>>, body: Cells<W>) -> f32 {
        INERTIA * head.extra.momentum + self.style.momentum * (body.size() - 1) as f32
    }

    /// For each feature, about how much effort it is from one that the target wants.
    fn remoteness(&self) -> Vec<f32> {
        let (area, mut remoteness) = (self.cells.len(), vec![0.0; self.places.len()]);
        let (first_step, each_step) = match self.metric {
            Metric::Steps => (0.0, 1.0),
            Metric::Straight | Metric::Moves => (0.5, 0.4),
        };
        for first in (0..self.places.len()).step_by(area) {
            let places = &self.places[first..][..area];
            let wanted = Cells::of((0..area).filter(|at| self.target().is_wanted[first + at]));
            let pieces = self.kinds.iter().filter(|&&it| usize::from(it) == first).count();
            // Of like pieces, the goal may want only a few.
            let part = (wanted.size() as f32 / pieces as f32).min(1.0);
            for (place, steps) in nearest_first(places, wanted).into_iter().filter(|it| it.1 > 0) {
                let bulk = (places[usize::from(place)].body.size() as f32).sqrt();
                remoteness[first + usize::from(place)] =
                    part * bulk * (first_step + each_step * f32::from(steps));
            }
        }
        remoteness
    }

    /// For each stratum and cell, its mean distance from the lead's cells.
    fn distances_from_lead(&self) -> Vec<f32> {
        let Some(lead) = &self.lead else { return vec![0.0; self.cells.len()] };
        let from = |&place: &u8| {
            let body = self.places[usize::from(lead.kind + u16::from(place))].body;
            self.cells.iter().map(move |&cell| {
                let sum: u32 = body.map(|it| distance(self.cells[usize::from(it)], cell)).sum();
                sum as f32 / body.size().max(1) as f32
            })
        };
        lead.places.iter().flat_map(from).collect()
    }
}

impl<const W: usize> Domain for Blocks<'_, W> {
    type Extra = Extra<W>;
    type Tally = (Tally, ClassTally);

    fn work(&self) -> (u64, u64) {
        let goals = self.target().sets.len() / 64;
        ((16 + (W + 1) * self.start.len() / 4) as u64, (2 + W.div_ceil(2) + goals) as u64)
    }

    fn cpu(&self) -> Cpu {
        self.cpu
    }

    fn start(&self) -> &[u8] {
        &self.start
    }

    fn meets_goal(&self, layout: &[u8]) -> bool {
        self.meets(&self.targets[0], layout, STAY)
    }

    fn head(&self, layout: &[u8]) -> Head<Extra<W>> {
        let (mut hash, mut holes) = (0, Cells::of(0..self.cells.len()));
        for place in self.features(layout).map(|feature| &self.places[feature]) {
            (hash, holes) = (hash ^ place.hash, holes ^ place.body);
        }
        let stratum = self.stratum(layout, STAY);
        Head { hash, stratum, last: None, extra: Extra { holes, momentum: 0.0 } }
    }

    fn aim(&mut self, Aim { is_backward, is_informed, round }: Aim) -> u64 {
        (self.style, self.is_backward) = (self.styles[round % self.styles.len()], is_backward);
        self.salt = hash(&[self.salt, 0]) | 1;
        let Style { escort, pull, recall, spread, least_area, abreast, .. } = self.style;
        // The strata see to the lead, so a goal of one piece needs no pull.
        let pull = if self.targets[0].fewest > 1 || self.lead().is_none() { pull } else { 0.0 };
        let (remoteness, from_lead) = (self.remoteness(), self.distances_from_lead());
        let (area, places) = (self.cells.len(), &self.places);
        let sum = |stratum: usize, body: Cells<W>| -> f32 {
            body.map(|it| from_lead[stratum * area + usize::from(it)]).sum()
        };
        // In the first stratum, the lead is at its goal.
        let to_goal: Vec<_> =
            places.iter().map(|it| sum(0, it.body) / it.body.size().max(1) as f32).collect();
        let class = |stratum: usize, feature: usize| {
            let lead = self.lead.as_ref().filter(|_| spread > 0.0)?;
            let own = usize::from(lead.kind + u16::from(lead.places[stratum]));
            let lag = to_goal[feature] - to_goal[own];
            let zone = u64::from(lag > -abreast) + u64::from(lag > abreast);
            let counts = feature == own || places[feature].body.size() >= least_area;
            counts.then(|| hash(&[own as u64, (feature / area) as u64, zone]) as u32)
        };
        // The farther the pieces are from the lead, the nearer are the holes.
        let prior = |stratum: usize, feature: usize| {
            let guidance = escort * sum(stratum, places[feature].body) - pull * remoteness[feature];
            (guidance, class(stratum, feature).unwrap_or(0))
        };
        let recall = if is_informed { recall } else { 0.0 };
        self.scores.begin(recall / area as f32, prior);
        self.classes.begin(spread, recall / 3.0);
        (2 * self.scores.worths.len() + 8 * self.places.len() + self.classes.slots() / 8) as u64
    }

    #[inline(always)]
    fn expand(&self, head: &Head<Extra<W>>, layout: &[u8], mut visit: impl FnMut(Successor)) {
        let (holes, target, style) = (head.extra.holes, self.target(), &self.style);
        let (mut movers, mut wanted) = (Cells::<W>::NONE, 0);
        for (id, feature) in self.features(layout).enumerate() {
            movers = movers | Cells::one_if(self.places[feature].can_move(holes), id as u8);
            wanted += usize::from(target.is_wanted[feature]);
        }
        let (total, edges) = (self.total(self.worths(head.stratum), layout), self.cohesion(holes));
        for id in movers {
            let (kind, from) = (usize::from(self.kinds[usize::from(id)]), layout[usize::from(id)]);
            // Whatever that piece can do now, it could do in its last move.
            if self.metric == Metric::Moves && head.last.is_some_and(|last| last.to == from) {
                continue;
            }
            let places = &self.places[kind..][..self.cells.len()];
            let old = &places[usize::from(from)];
            let (free, edges) = (holes | old.body, edges + old.contacts(holes));
            let momentum = self.momentum_after(head, old.body);
            let leads = self.lead().is_some_and(|lead| usize::from(lead.kind) == kind);
            for to in destinations(places, from, free, self.metric) {
                let (new, step) = (&places[usize::from(to)], Move { from, to });
                if head.last == Some(step.reversed()) {
                    continue;
                }
                let stratum = if leads { self.stratum(layout, step) } else { head.stratum };
                let worths = self.worths(stratum);
                let total =
                    if stratum == head.stratum { total } else { self.total(worths, layout) };
                let (left, entered) = (kind + usize::from(from), kind + usize::from(to));
                let hash = head.hash ^ old.hash ^ new.hash;
                let total = total.minus(worths[left]).plus(worths[entered]);
                let mut score = log(total.rarity) + total.guidance
                    - self.classes.penalty(total.class)
                    + style.cohesion * (edges - new.contacts(free ^ new.body)) as f32
                    + style.noise / 1024.0 * (hash.wrapping_mul(self.salt) >> 54) as i32 as f32
                    + momentum;
                let may_arrive = target.is_wanted[entered] & (wanted + 1 >= target.fewest);
                if may_arrive && self.meets(target, layout, step) {
                    score = ARRIVAL;
                }
                visit(Successor { hash, score, stratum, step });
            }
        }
    }

    #[inline(always)]
    fn play(&self, head: &Head<Extra<W>>, layout: &mut [u8], step: Move) -> Head<Extra<W>> {
        // Without a branch on where the piece is in the list.
        let mut kind = 0;
        for (place, &its_kind) in layout.iter_mut().zip(&self.kinds) {
            kind |= if *place == step.from { its_kind } else { 0 };
            *place = step.after(*place);
        }
        let [old, new] =
            [step.from, step.to].map(|it| &self.places[usize::from(kind + u16::from(it))]);
        Head {
            hash: head.hash ^ old.hash ^ new.hash,
            stratum: self.stratum(layout, STAY),
            last: Some(step),
            extra: Extra {
                holes: head.extra.holes ^ old.body ^ new.body,
                momentum: self.momentum_after(head, old.body),
            },
        }
    }

    fn strata(&self) -> usize {
        self.scores.worths.len() / self.places.len()
    }

    fn weight(&self, stratum: usize) -> f32 {
        let span = 1.0 + f32::from(self.scores.age(stratum)) / self.style.patience;
        1.0 / (span * span)
    }

    fn new_tally(&self) -> Self::Tally {
        let features = Tally { counts: vec![0; self.scores.worths.len()], strata: Cells::NONE };
        (features, self.classes.new_tally())
    }

    fn tally_bytes(&self) -> usize {
        4 * self.scores.worths.len() + self.classes.slots() * ClassTally::BYTES_PER_SLOT
    }

    #[inline(always)]
    fn tally(&self, (features, classes): &mut Self::Tally, head: &Head<Extra<W>>, layout: &[u8]) {
        let (stratum, worths) = (usize::from(head.stratum), self.worths(head.stratum));
        features.strata = features.strata | Cells::one(head.stratum);
        let (counts, mut class) =
            (&mut features.counts[stratum * worths.len()..][..worths.len()], 0);
        for feature in self.features(layout) {
            counts[feature] += 1;
            class = worths[feature].class.wrapping_add(class);
        }
        classes.count(class, self.scores.age(stratum));
    }

    fn learn(&mut self, tallies: &mut [&mut Self::Tally], depth: usize) -> (bool, u64) {
        tallies.iter_mut().for_each(|(_, classes)| self.classes.learn(classes));
        let mut features: Vec<_> = tallies.iter_mut().map(|it| &mut it.0).collect();
        self.scores.learn(&mut features, depth)
    }
}
