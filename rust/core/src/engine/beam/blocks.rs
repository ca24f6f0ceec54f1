//! The beam's view of a board of up to 128 cells with pieces of any shape.
//!
//! A layout has the place of each piece. The strata are the places of the *lead*: the bulkiest
//! piece that the goal wants elsewhere. So the beam never gives up one of its places for another.

use std::cmp::Reverse;

use super::domain::{ARRIVAL, Aim, Domain, Head, Move, Successor};
use super::passes::Plan;
use super::places::{Place, destinations, distances, places_of};
use super::scores::{Scores, Tally, Worth, log};
use super::tuned;
use crate::engine::Task;
use crate::model::{Cell, Coordinates, Metric, Piece, Puzzle, distance};
use crate::runtime::{Claim, Stop};
use crate::space::bitboard::{Bits, Cpu};

/// With more features in all strata together, there is only one stratum.
const MOST_FEATURES: usize = 1 << 17;

/// The weights of a score's parts, beside the logarithm of the position's rarity.
#[derive(Clone, Copy, Default)]
struct Style {
    /// For each edge between two holes. Large pieces move only where holes lie together.
    cohesion: f32,
    /// Against each step between a hole and the lead.
    escort: f32,
    /// For each further cell of a piece that has moved of late.
    momentum: f32,
    /// Against each move between a piece and its place in the goal.
    pull: f32,
    /// For what the opposite pass has learnt.
    recall: f32,
    /// Whether the strata that were entered last get most of the width.
    presses_on: bool,
    noise: f32,
}

const CRAMPED: Style = Style {
    cohesion: 0.1,
    escort: 0.02,
    momentum: 0.02,
    pull: 0.15,
    recall: 3.0,
    presses_on: true,
    noise: 0.03,
};
const MIDDLING: Style = Style { cohesion: 0.2, escort: 0.03, ..CRAMPED };
const ROOMY: Style = Style { cohesion: 0.6, escort: 0.0, presses_on: false, ..CRAMPED };

const GREEDY: Style = Style { pull: 1.0, escort: 0.0, ..CRAMPED };

fn style(styles: &[Style], round: usize) -> Style {
    let it = styles[(round + tuned("R0", 0.) as usize) % styles.len()];
    Style {
        cohesion: tuned("ADJ", it.cohesion),
        escort: tuned("HD", it.escort),
        momentum: tuned("MOB", it.momentum),
        pull: tuned("PULL", it.pull),
        recall: tuned("LH", it.recall),
        presses_on: tuned("AGE", f32::from(it.presses_on)) > 0.0,
        noise: tuned("NOISE", it.noise),
    }
}

#[derive(Clone, Copy)]
pub struct Extra<B> {
    holes: B,
    momentum: f32,
}

pub struct Blocks<'a, B> {
    metric: Metric,
    cpu: Cpu,
    cells: Vec<Coordinates>,
    /// For each feature: kind after kind, each with all places.
    places: Vec<Place<B>>,
    /// For each piece, the first feature of its kind.
    kinds: Vec<u16>,
    start: Vec<u8>,
    /// For each cell, the cells to its right and below it.
    later_neighbours: Vec<B>,
    goals: Target,
    /// The start, as the target of backward passes.
    origin: Target,
    lead: Option<Lead>,
    scores: Scores,
    /// The rounds go through these in turn.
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
    distances: Vec<u8>,
}

impl<'a, B: Bits> Blocks<'a, B> {
    pub fn new(task: Task<'a>, floor: &[Cell], plan: Plan) -> Result<Self, Stop> {
        let Task { puzzle, metric, budget, switches, .. } = task;
        let (frame, area) = (puzzle.frame(), floor.len());
        let features = puzzle.kinds().len() * area;
        let strata = if features * area <= MOST_FEATURES
            && plan == Plan::Growing
            && tuned("STRATA", 1.) > 0.
        {
            area
        } else {
            1
        };
        let claim = budget.claim_for(
            features * (size_of::<Place<B>>() + 16 + strata * Scores::BYTES_PER_FEATURE)
                + puzzle.goals().map(|goal| 2 * goal.len() + 32).sum::<usize>()
                + puzzle.table_bytes(12, 32),
        )?;
        let index = |cell| floor.binary_search(&cell).ok();
        let place = |piece: &Piece| index(piece.place).expect("a piece is on the floor") as u8;
        let feature = |piece: &Piece| (piece.kind * area) as u16 + u16::from(place(piece));
        let set = |pieces: &[Piece]| pieces.iter().map(feature).collect();
        let kinds = 0..puzzle.kinds().len();
        let places: Vec<_> = kinds.flat_map(|kind| places_of::<B>(puzzle, kind, floor)).collect();
        let lead = lead_kind(puzzle).filter(|_| strata > 1).map(|kind| {
            let pieces = puzzle.start().iter().enumerate().filter(|(_, it)| it.kind == kind);
            let vacant = |it: &&Piece| it.kind == kind && !puzzle.start().contains(it);
            let targets = puzzle.goals().filter_map(|goal| goal.iter().find(vacant)).map(place);
            Lead {
                kind: (kind * area) as u16,
                pieces: pieces.map(|(id, _)| id).collect(),
                distances: distances(&places[kind * area..][..area], targets),
            }
        });
        let later = |&cell: &Cell| {
            let cells = [cell + 1, cell + frame.stride()].into_iter().filter_map(index);
            cells.fold(B::NONE, |mask, at| mask | B::bit(at as u32))
        };
        let areas = (0..features).map(|it| puzzle.kind(it / area).shape.area() as f32).collect();
        Ok(Self {
            metric,
            cpu: if switches.portable { Cpu::Portable } else { Cpu::best() },
            cells: floor.iter().map(|&cell| frame.coordinates(cell)).collect(),
            places,
            kinds: puzzle.start().iter().map(|piece| (piece.kind * area) as u16).collect(),
            start: puzzle.start().iter().map(place).collect(),
            later_neighbours: floor.iter().map(later).collect(),
            goals: Target::new(puzzle.goals().map(set).collect(), features),
            origin: Target::new(vec![set(puzzle.start())], features),
            scores: Scores::new(if lead.is_some() { strata } else { 1 }, areas),
            lead,
            styles: match puzzle.inner_floor_and_holes().1 {
                _ if plan != Plan::Growing => &[GREEDY],
                _ if puzzle.goals().all(|goal| goal.len() > 3) => &[GREEDY, CRAMPED, GREEDY, ROOMY],
                ..=6 => &[CRAMPED, CRAMPED, MIDDLING],
                _ => &[ROOMY, ROOMY, MIDDLING],
            },
            style: Style::default(),
            is_backward: false,
            salt: 0,
            _claim: claim,
        })
    }

    #[inline(always)]
    fn target(&self) -> &Target {
        if self.is_backward { &self.origin } else { &self.goals }
    }

    #[inline(always)]
    fn features<'l>(&'l self, layout: &'l [u8]) -> impl Iterator<Item = usize> + 'l {
        self.kinds.iter().zip(layout).map(|(&kind, &place)| usize::from(kind) + usize::from(place))
    }

    /// Whether a target is met once this move is made. One from a place to itself changes nothing.
    fn meets(&self, target: &Target, layout: &[u8], step: Move) -> bool {
        let mut at_place = [u16::MAX; 128];
        for (&kind, &place) in self.kinds.iter().zip(layout) {
            let place = if place == step.from { step.to } else { place };
            at_place[usize::from(place)] = kind + u16::from(place);
        }
        let holds = |&feature: &u16| at_place[usize::from(feature) % self.cells.len()] == feature;
        target.sets.iter().any(|set| set.iter().all(holds))
    }

    #[inline(always)]
    fn stratum(&self, layout: &[u8], step: Move) -> u8 {
        let Some(Lead { pieces, distances, .. }) = &self.lead else { return 0 };
        let places =
            pieces.iter().map(|&id| if layout[id] == step.from { step.to } else { layout[id] });
        places.min_by_key(|&place| (distances[usize::from(place)], place)).unwrap_or(0)
    }

    #[inline(always)]
    fn worths(&self, stratum: u8) -> &[Worth] {
        &self.scores.worths[usize::from(stratum) * self.places.len()..][..self.places.len()]
    }

    #[inline(always)]
    fn total(&self, worths: &[Worth], layout: &[u8]) -> Worth {
        self.features(layout).fold(Worth::default(), |sum, feature| Worth {
            rarity: sum.rarity + worths[feature].rarity,
            guidance: sum.guidance + worths[feature].guidance,
        })
    }

    /// How many edges lie between two holes.
    #[inline(always)]
    fn cohesion(&self, holes: B) -> i32 {
        let (mut rest, mut edges) = (holes, 0);
        while rest.any() {
            let later = self.later_neighbours[rest.lowest_index() as usize];
            edges += (later & holes).into().count_ones() as i32;
            rest = rest.without_lowest();
        }
        edges
    }

    #[inline(always)]
    fn momentum_after(&self, head: &Head<Extra<B>>, body: B) -> f32 {
        0.8 * head.extra.momentum + self.style.momentum * (body.into().count_ones() - 1) as f32
    }

    /// For each feature, about how many moves it is from one that the target wants.
    fn remoteness(&self) -> Vec<f32> {
        let (area, is_wanted) = (self.cells.len(), &self.target().is_wanted);
        let of_kind = |(kind, places): (usize, &[Place<B>])| {
            let wanted = (0..area as u8).filter(|&at| is_wanted[kind * area + usize::from(at)]);
            let pieces = self.kinds.iter().filter(|&&it| usize::from(it) == kind * area).count();
            // Of like pieces, the goal may want only a few.
            let part = (wanted.clone().count() as f32 / pieces as f32).min(1.0);
            let (first, further) = match self.metric {
                Metric::Steps => (0.0, 1.0),
                Metric::Straight | Metric::Moves => (tuned("P1", 0.7), tuned("P2", 0.3)),
            };
            let bulk =
                places.iter().map(|it| it.body.into().count_ones()).max().unwrap_or(0) as f32;
            let part = part * bulk.powf(tuned("PE", 0.5));
            distances(places, wanted).into_iter().map(move |steps| match steps {
                0 => 0.0,
                u8::MAX => 0.0,
                _ => part * (first + further * f32::from(steps)),
            })
        };
        self.places.chunks(area).enumerate().flat_map(of_kind).collect()
    }

    /// For each stratum and cell, its mean distance from the lead's cells.
    fn distances_from_lead(&self) -> Vec<f32> {
        let Some(lead) = &self.lead else { return vec![0.0; self.cells.len()] };
        let places = &self.places[usize::from(lead.kind)..][..self.cells.len()];
        let from = |body: B| {
            self.cells.iter().map(move |&cell| {
                let sum: u32 = cells_of(body).map(|it| distance(self.cells[it], cell)).sum();
                sum as f32 / body.into().count_ones().max(1) as f32
            })
        };
        places.iter().flat_map(|place| from(place.body)).collect()
    }
}

fn cells_of<B: Bits>(body: B) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(body), |rest| Some(rest.without_lowest()));
    rests.take_while(|rest| rest.any()).map(|rest| rest.lowest_index() as usize)
}

fn lead_kind(puzzle: &Puzzle) -> Option<usize> {
    let census = puzzle.census(puzzle.start());
    let vacant = puzzle.goals().flatten().filter(|piece| !puzzle.start().contains(piece));
    let kinds = vacant.map(|piece| piece.kind).filter(|&kind| census[kind] > 0);
    kinds.min_by_key(|&kind| (Reverse(puzzle.kind(kind).shape.area()), census[kind]))
}

impl<B: Bits> Domain for Blocks<'_, B> {
    type Extra = Extra<B>;
    type Tally = Tally;

    fn work(&self) -> (u64, u64) {
        let words = size_of::<B>() as u64 / 8;
        (14 + words * self.start.len() as u64 / 2, 2 + words + self.goals.sets.len() as u64 / 64)
    }

    fn cpu(&self) -> Cpu {
        self.cpu
    }

    fn start(&self) -> &[u8] {
        &self.start
    }

    fn meets_goal(&self, layout: &[u8]) -> bool {
        self.meets(&self.goals, layout, Move::default())
    }

    fn head(&self, layout: &[u8]) -> Head<Extra<B>> {
        let floor = (0..self.cells.len()).fold(B::NONE, |all, at| all | B::bit(at as u32));
        let places = self.features(layout).map(|feature| &self.places[feature]);
        let (hash, holes) =
            places.fold((0, floor), |(hash, holes), it| (hash ^ it.hash, holes ^ it.body));
        let stratum = self.stratum(layout, Move::default());
        Head { hash, stratum, last: None, extra: Extra { holes, momentum: 0.0 } }
    }

    fn aim(&mut self, Aim { is_backward, is_informed, round }: Aim) -> u64 {
        (self.style, self.is_backward) = (style(self.styles, round), is_backward);
        self.salt = crate::algorithms::hash(&[self.salt, tuned("SEED", 0.) as u64]) | 1;
        let Style { escort, pull, recall, .. } = self.style;
        // The strata see to the lead, so a goal of one piece needs no pull.
        let pull = if self.goals.fewest > 1 || self.lead.is_none() { pull } else { 0.0 };
        let (remoteness, from_lead) = (self.remoteness(), self.distances_from_lead());
        let (area, places) = (self.cells.len(), &self.places);
        // The farther the pieces are from the lead, the nearer are the holes.
        let prior = |stratum: usize, feature: usize| {
            let cells = cells_of(places[feature].body).map(|it| from_lead[stratum * area + it]);
            escort * cells.sum::<f32>() - pull * remoteness[feature]
        };
        self.scores.begin(if is_informed { recall / area as f32 } else { 0.0 }, prior);
        (self.scores.worths.len() + area * area) as u64
    }

    #[inline(always)]
    fn expand(&self, head: &Head<Extra<B>>, layout: &[u8], mut visit: impl FnMut(Successor)) {
        let (holes, target, area) = (head.extra.holes, self.target(), self.cells.len());
        let (mut movers, mut wanted) = (B::NONE, 0);
        for (id, feature) in (0..).zip(self.features(layout)) {
            movers |= B::bit(id) & B::all_if(self.places[feature].can_move(holes));
            wanted += usize::from(target.is_wanted[feature]);
        }
        let (total, edges) = (self.total(self.worths(head.stratum), layout), self.cohesion(holes));
        while movers.any() {
            let id = movers.lowest_index() as usize;
            movers = movers.without_lowest();
            let (kind, from) = (usize::from(self.kinds[id]), layout[id]);
            // Whatever that piece can do now, it could do in its last move.
            if self.metric == Metric::Moves && head.last.is_some_and(|last| last.to == from) {
                continue;
            }
            let places = &self.places[kind..][..area];
            let old = &places[usize::from(from)];
            let (free, edges) = (holes | old.body, edges + old.contacts(holes));
            let momentum = self.momentum_after(head, old.body);
            let leads = self.lead.as_ref().is_some_and(|lead| usize::from(lead.kind) == kind);
            destinations(
                places,
                from,
                free,
                self.metric,
                #[inline(always)]
                |to| {
                    let (new, step) = (&places[usize::from(to)], Move { from, to });
                    if head.last == Some(step.reversed()) {
                        return;
                    }
                    let stratum = if leads { self.stratum(layout, step) } else { head.stratum };
                    let worths = self.worths(stratum);
                    let total =
                        if stratum == head.stratum { total } else { self.total(worths, layout) };
                    let (left, entered) = (kind + usize::from(from), kind + usize::from(to));
                    let hash = head.hash ^ old.hash ^ new.hash;
                    let mut score = log(total.rarity - worths[left].rarity + worths[entered].rarity)
                        + (total.guidance - worths[left].guidance + worths[entered].guidance)
                        + self.style.cohesion * (edges - new.contacts(free ^ new.body)) as f32
                        + self.style.noise / 1024.0
                            * (hash.wrapping_mul(self.salt) >> 54) as i32 as f32
                        + momentum;
                    let may_arrive = target.is_wanted[entered] & (wanted + 1 >= target.fewest);
                    if may_arrive && self.meets(target, layout, step) {
                        score = ARRIVAL;
                    }
                    visit(Successor { hash, score, stratum, step });
                },
            );
        }
    }

    #[inline(always)]
    fn play(&self, head: &Head<Extra<B>>, layout: &mut [u8], step: Move) -> Head<Extra<B>> {
        // Without a branch on where the piece is in the list.
        let mut kind = 0;
        for (place, &its_kind) in layout.iter_mut().zip(&self.kinds) {
            kind |= if *place == step.from { its_kind } else { 0 };
            *place = if *place == step.from { step.to } else { *place };
        }
        let [old, new] =
            [step.from, step.to].map(|at| &self.places[usize::from(kind + u16::from(at))]);
        Head {
            hash: head.hash ^ old.hash ^ new.hash,
            stratum: self.stratum(layout, Move::default()),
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
        let age = f32::from(self.scores.age(stratum)) + 10.0;
        if self.style.presses_on { 1.0 / (age * age) } else { 1.0 }
    }

    fn new_tally(&self) -> Tally {
        Tally { counts: vec![0; self.scores.worths.len()], strata: 0 }
    }

    fn tally_bytes(&self) -> usize {
        4 * self.scores.worths.len()
    }

    #[inline(always)]
    fn tally(&self, tally: &mut Tally, head: &Head<Extra<B>>, layout: &[u8]) {
        tally.strata |= 1 << head.stratum;
        let counts = &mut tally.counts[usize::from(head.stratum) * self.places.len()..];
        self.features(layout).for_each(|feature| counts[feature] += 1);
    }

    fn learn(&mut self, tallies: &mut [&mut Tally], depth: usize) -> (bool, u64) {
        self.scores.learn(tallies, depth)
    }
}
