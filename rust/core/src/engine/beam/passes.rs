//! The passes of the beam: which way each goes, how wide it is, and what it finds.
//!
//! A round begins with a pass from the start that knows only the best solution. Once there is one,
//! the next passes go back from its end and forth again, each informed by the one before. Wherever
//! a pass meets a position of that one, their ways join to a solution.
//!
//! Passes that follow one solution tend to keep its route. So a round that gains nothing is followed
//! by a *restart*: some narrower rounds that know nothing of it.

use std::collections::VecDeque;

use super::domain::{Aim, Domain, Move, Position};
use super::layers::Layers;
use super::seen::{BYTES_PER_POSITION, MOST_DEPTH, Seen, table_of};
use crate::runtime::{Budget, Halt, Stop, Work};

const LEAST_WIDTH: usize = 16;
/// Up to here, each round doubles the width.
const FAST_GROWTH: usize = 4096;
const MOST_WIDTH: usize = 1 << 22;
/// A pass without a solution to follow ends after so many layers that get nowhere.
const PATIENCE: usize = 100;
/// After so many, a forward pass has the domain build the rest of a solution.
const STALL: usize = 40;
/// So many rounds in a row may find nothing once the beam can grow no wider.
const MOST_IDLE_ROUNDS: usize = 8;
/// The most goal positions from which a backward pass begins.
const MOST_ENDS: usize = 4096;

/// The rounds, and the width of the first.
#[derive(Clone, Copy)]
pub enum Plan {
    /// Each has three passes, and is wider than the last while memory lasts.
    Growing(usize),
    /// It goes forth and back.
    OneRound(usize),
}

/// [`Passes`] of any domain.
pub trait Search {
    fn improve(&mut self, work: &Work) -> Result<bool, Halt>;
    fn best(&self) -> Option<&[Move]>;
    fn adopt(&mut self, moves: Vec<Move>);
}

struct Passes<'b, D: Domain> {
    domain: D,
    grows: bool,
    budget: &'b Budget,
    best: Option<Vec<Move>>,
    /// The solution that the passes follow and try to beat. In a restart, it is the restart's own.
    guide: Option<Vec<Move>>,
    /// In a restart, the width with which to go on afterwards.
    resumed_width: Option<usize>,
    /// Whether this round has shortened the best solution.
    has_gained: bool,
    pass: Option<Pass<'b, D>>,
    /// The tables of the last pass, if the next goes the other way.
    opposite: Vec<Seen<'b>>,
    round: usize,
    /// How many passes of this round are over.
    passes: usize,
    width: usize,
    most_width: usize,
    idle_rounds: usize,
    is_finished: bool,
}

struct Pass<'b, D: Domain> {
    layers: Layers<'b, D>,
    is_backward: bool,
    /// The rest of the guide, as this pass would go it. Its positions are always kept.
    trail: (Position<D>, VecDeque<Move>),
    /// The last depth at which it got anywhere.
    last_advance: usize,
    has_dropped: bool,
}

impl<D: Domain> Search for Passes<'_, D> {
    fn improve(&mut self, work: &Work) -> Result<bool, Halt> {
        if self.best.is_none() && self.accept(Vec::new()) {
            return Ok(true);
        }
        while !self.is_finished && self.idle_rounds < MOST_IDLE_ROUNDS {
            self.budget.check()?;
            if work.is_spent() {
                return Err(Halt::Spent);
            }
            match self.go_on(work) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(stop) if stop.is_want_of_memory() && self.grows && self.width > LEAST_WIDTH => {
                    (self.pass, self.opposite, self.passes) = (None, Vec::new(), 0);
                    self.width /= 2;
                    self.most_width = self.width;
                    self.end_restart();
                    self.budget.resume();
                }
                Err(stop) => return Err(stop.into()),
            }
        }
        (self.pass, self.opposite) = (None, Vec::new());
        Ok(false)
    }

    fn best(&self) -> Option<&[Move]> {
        self.best.as_deref()
    }

    fn adopt(&mut self, moves: Vec<Move>) {
        if moves.len() < self.best.as_ref().map_or(MOST_DEPTH, Vec::len) {
            self.accept(moves);
        }
    }
}

pub fn passes<'b>(
    domain: impl Domain + 'b,
    plan: Plan,
    budget: &'b Budget,
) -> Box<dyn Search + 'b> {
    let (Plan::Growing(width) | Plan::OneRound(width)) = plan;
    Box::new(Passes {
        domain,
        grows: matches!(plan, Plan::Growing(_)),
        budget,
        best: None,
        guide: None,
        resumed_width: None,
        has_gained: false,
        pass: None,
        opposite: Vec::new(),
        round: 0,
        passes: 0,
        width,
        most_width: MOST_WIDTH,
        idle_rounds: 0,
        is_finished: false,
    })
}

impl<'b, D: Domain> Passes<'b, D> {
    /// Only a solution that is shorter than this is of use.
    fn bound(&self) -> usize {
        let unguided = self.best.as_ref().map_or(MOST_DEPTH, |it| MOST_DEPTH.min(3 * it.len()));
        self.guide.as_ref().map_or(unguided, Vec::len)
    }

    /// Makes one layer, and says whether that gave a shorter solution.
    fn go_on(&mut self, work: &Work) -> Result<bool, Stop> {
        let mut pass = match self.pass.take() {
            Some(pass) => pass,
            None => self.begin_pass(work)?,
        };
        let (layers, (on_trail, trail)) = (&mut pass.layers, &mut pass.trail);
        if layers.advance(&mut self.domain, &self.opposite, work)? {
            pass.last_advance = layers.depth;
        }
        pass.has_dropped |= layers.has_dropped();
        if let Some(step) = trail.pop_front() {
            on_trail.play(&self.domain, step);
            layers.add(on_trail)?;
        }
        let idle = layers.depth - pass.last_advance;
        let is_lost = trail.is_empty() && idle > PATIENCE && pass.has_dropped;
        let mut is_shorter = self.join(&pass, work).is_some_and(|moves| self.accept(moves));
        if idle == STALL && self.grows && !pass.is_backward {
            is_shorter |= self.finish(&pass.layers, work)?.is_some_and(|moves| self.accept(moves));
        }
        if is_lost || pass.layers.len() == 0 || pass.layers.depth + 1 >= self.bound() {
            // A forward pass that has kept every position has missed nothing.
            self.is_finished |= !pass.has_dropped && !pass.is_backward;
            self.end_pass(pass);
        } else {
            self.pass = Some(pass);
        }
        Ok(is_shorter)
    }

    fn begin_pass(&mut self, work: &Work) -> Result<Pass<'b, D>, Stop> {
        let (is_backward, is_informed) = (self.passes % 2 == 1, self.passes > 0);
        work.charge(self.domain.aim(Aim { is_backward, is_informed, round: self.round }));
        let domain = &self.domain;
        let mut root = Position::new(domain, domain.start());
        let mut trail: VecDeque<_> = self.guide.iter().flatten().copied().collect();
        if is_backward {
            trail.iter().for_each(|&step| root.play(domain, step));
            root = Position::new(domain, &root.layout);
            trail = trail.into_iter().rev().map(Move::reversed).collect();
        }
        let mut layers = Layers::new(domain, self.width, self.likely_layers(), self.budget)?;
        layers.add(&root)?;
        if is_backward {
            self.add_ends(&mut layers, &root, work)?;
        }
        Ok(Pass { layers, is_backward, trail: (root, trail), last_advance: 0, has_dropped: false })
    }

    /// A first solution can be far too long to go by.
    fn likely_layers(&self) -> usize {
        if self.round == 0 || self.guide.is_none() { self.bound().min(64) } else { self.bound() }
    }

    /// Adds the other goal positions near the end of the solution.
    fn add_ends(&self, layers: &mut Layers<D>, end: &Position<D>, work: &Work) -> Result<(), Stop> {
        let (domain, most) = (&self.domain, self.width.min(MOST_ENDS));
        let _queue = self.budget.claim_for(2 * most * (size_of_val(end) + end.layout.len()))?;
        let (mut queue, mut count) = (VecDeque::from([Position::new(domain, &end.layout)]), 1);
        while let Some(position) = queue.pop_front().filter(|_| count < most) {
            self.budget.check()?;
            for successor in position.successors(domain) {
                let mut next = Position::new(domain, &position.layout);
                next.play(domain, successor.step);
                work.charge(domain.work().0);
                if count < most && domain.meets_goal(&next.layout) && layers.add(&next)? {
                    queue.push_back(next);
                    count += 1;
                }
            }
        }
        Ok(())
    }

    fn end_pass(&mut self, pass: Pass<'b, D>) {
        self.opposite = pass.layers.into_tables();
        self.passes += 1;
        if self.guide.is_some() && self.passes < if self.grows { 3 } else { 2 } {
            return;
        }
        (self.opposite, self.passes, self.round) = (Vec::new(), 0, self.round + 1);
        if !self.grows {
            self.is_finished = true;
        } else if let Some(width) = self.resumed_width {
            self.width *= 2;
            if 2 * self.width > width {
                self.width = width;
                self.end_restart();
            }
        } else {
            let is_stuck = !self.has_gained && self.best.is_some() && self.width >= FAST_GROWTH;
            self.widen();
            if is_stuck && self.domain.strata() > 1 {
                (self.guide, self.resumed_width) = (None, Some(self.width));
                self.width /= 16;
            }
        }
        self.has_gained = false;
    }

    fn end_restart(&mut self) {
        self.resumed_width = None;
        self.guide.clone_from(&self.best);
    }

    fn widen(&mut self) {
        // Two passes have tables at once. A quarter of the memory is left to the other methods.
        let bytes =
            2 * BYTES_PER_POSITION * self.likely_layers() + Layers::bytes_per_width(&self.domain);
        let affordable = (self.budget.memory_left() / 4 * 3 / bytes).min(self.most_width);
        // The style and luck count for as much as the width, so wide beams grow more slowly.
        let width = if self.width < FAST_GROWTH { 2 * self.width } else { 3 * self.width / 2 };
        if width <= affordable {
            self.width = width;
        } else {
            self.idle_rounds += 1;
        }
    }

    /// A solution through a position of the pass's last layer, if one is known to be shorter.
    fn join(&self, pass: &Pass<D>, work: &Work) -> Option<Vec<Move>> {
        let Pass { layers, is_backward, .. } = pass;
        let (distance, layout) =
            layers.nearest().filter(|it| layers.depth + it.0 < self.bound())?;
        work.charge(4 * self.domain.work().0 * (layers.depth + distance) as u64);
        let mut ways = [
            self.way_to_root(layout, layers.depth, &layers.seen)?,
            self.way_to_root(layout, distance, &self.opposite)?,
        ];
        if *is_backward {
            ways.reverse();
        }
        let [to_start, to_goal] = ways;
        Some(joined(to_start, to_goal))
    }

    /// A solution that the domain builds from where a forward pass has got to, if it is shorter.
    fn finish(&self, layers: &Layers<D>, work: &Work) -> Result<Option<Vec<Move>>, Stop> {
        let Some(layout) = layers.first() else { return Ok(None) };
        let rest = self.domain.finish(layout, work)?;
        Ok(rest.filter(|rest| layers.depth + rest.len() < self.bound()).and_then(|rest| {
            Some(joined(self.way_to_root(layout, layers.depth, &layers.seen)?, rest))
        }))
    }

    /// Goes down the depths in a pass's tables. It fails at a stop, or if two hashes were alike.
    fn way_to_root(&self, layout: &[u8], mut depth: usize, tables: &[Seen]) -> Option<Vec<Move>> {
        let (mut position, mut way) = (Position::new(&self.domain, layout), Vec::new());
        while depth > 0 {
            self.budget.check().ok()?;
            let known = position.successors(&self.domain).into_iter();
            let known =
                known.filter_map(|it| Some((table_of(tables, it.hash).depth(it.hash)?, it)));
            let (lower, next) = known.min_by_key(|it| it.0).filter(|it| it.0 < depth)?;
            position.play(&self.domain, next.step);
            way.push(next.step);
            depth = lower;
        }
        Some(way)
    }

    /// Takes moves for the guide, up to where they meet a goal, if they are legal and do. At a stop it
    /// takes none. Returns whether they are also the best solution so far.
    fn accept(&mut self, mut moves: Vec<Move>) -> bool {
        let domain = &self.domain;
        let (mut position, mut length) = (Position::new(domain, domain.start()), 0);
        while !domain.meets_goal(&position.layout) {
            let is_legal =
                |step: &&Move| position.successors(domain).iter().any(|it| it.step == **step);
            let next = moves.get(length).filter(|_| self.budget.check().is_ok());
            let Some(&step) = next.filter(is_legal) else { return false };
            position.play(domain, step);
            length += 1;
        }
        moves.truncate(length);
        let is_best = self.best.as_ref().is_none_or(|best| length < best.len());
        if is_best {
            (self.best, self.has_gained, self.idle_rounds) = (Some(moves.clone()), true, 0);
        }
        self.guide = Some(moves);
        self.is_finished |= length == 0;
        is_best
    }
}

/// The solution through a position, given the ways from there.
fn joined(to_start: Vec<Move>, to_goal: Vec<Move>) -> Vec<Move> {
    to_start.into_iter().rev().map(Move::reversed).chain(to_goal).collect()
}
