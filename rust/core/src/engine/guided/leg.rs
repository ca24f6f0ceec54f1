//! The search between two ends. It keeps every position that it sees, by its whole key.

use super::aim::{Aim, Change, Layout, Spot};
use super::rarity::Rarity;
use super::step_of;
use crate::algorithms::{Agenda, KeyIndex};
use crate::model::{Direction, Step};
use crate::runtime::{Budget, Claim, Halt, Stop, Work};
use crate::space::{Expander, Space};

/// How many positions are expanded at a time.
pub const BATCH: usize = 8;
/// How many positions a hasty leg may see.
const HASTE: usize = 20_000;

pub enum News {
    None,
    /// A hasty leg has seen its fill.
    Stalled,
    /// For each side, the steps to a position, and its layout. They agree on the leaders.
    Agreed(Vec<(Vec<Step>, Layout)>),
    /// The steps from each end to a position that they share.
    Met([Vec<Step>; 2]),
    Exhausted {
        side: usize,
        positions: usize,
    },
}

/// How a position was first reached. An end is its own parent.
#[derive(Clone, Copy)]
struct Origin {
    parent: u32,
    step: Step,
    side: u8,
}

/// A position, whose layout is a change to one that is stored.
#[derive(Clone, Copy)]
struct Node {
    position: u32,
    stored: u32,
    change: Change,
}

struct Side<'b> {
    agenda: Agenda<'b, Node>,
    rarity: Rarity<'b>,
    positions: usize,
}

pub struct Leg<'b> {
    budget: &'b Budget,
    words: usize,
    pieces: usize,
    seen: KeyIndex<'b>,
    origins: Vec<Origin>,
    /// The layouts of the ends and of the expanded positions.
    layouts: Vec<Spot>,
    /// The start's side, and the goal's if that is one position.
    sides: Vec<Side<'b>>,
    turn: usize,
    /// Whether it heads straight for its aim and spares the settled pieces, as suits a loose board.
    hasty: bool,
    /// The placings of the leaders, each with the first position that had it.
    signatures: KeyIndex<'b>,
    witnesses: Vec<Node>,
    claim: Claim<'b>,
}

impl<'b> Leg<'b> {
    /// The ends must differ in the focus.
    pub fn new(
        space: &dyn Space,
        aim: &Aim,
        ends: &[Layout; 2],
        hasty: bool,
        budget: &'b Budget,
    ) -> Result<Self, Stop> {
        let mut leg = Self {
            budget,
            words: space.key_words(),
            pieces: ends[0].len(),
            seen: KeyIndex::new(space.key_words(), budget),
            origins: Vec::new(),
            layouts: Vec::new(),
            sides: Vec::new(),
            turn: 0,
            hasty,
            signatures: KeyIndex::new(1, budget),
            witnesses: Vec::new(),
            claim: budget.claim(),
        };
        let both_ways = aim.puzzle.has_full_goal();
        for (side, end) in (0..).zip(&ends[..1 + usize::from(both_ways)]) {
            let position = leg.seen.insert(&space.key(&aim.pieces(end)))? as u32;
            leg.origins.push(Origin { parent: position, step: Step::new(0, Direction::Up), side });
            leg.claim.reserve(&mut leg.layouts, end.len())?;
            leg.layouts.extend(end);
            // Lots mix the pieces better, which helps two sides meet; age gives shorter ways.
            let mut agenda = Agenda::new(both_ways, budget);
            let node = Node { position, stored: position, change: Change::none(end) };
            agenda.push(0, node)?;
            leg.sides.push(Side { agenda, rarity: Rarity::new(aim, budget), positions: 1 });
            leg.witness(aim.signature(end), node)?;
        }
        Ok(leg)
    }

    /// Expands a few positions of the side whose turn it is, and adds what that took to `work`.
    pub fn advance(
        &mut self,
        expander: &mut dyn Expander,
        aim: &Aim,
        ends: &[Layout; 2],
        work: &Work,
    ) -> Result<News, Halt> {
        let side = self.turn;
        self.turn = (side + 1) % self.sides.len();
        let (words, pieces, target) = (self.words, self.pieces, &ends[1 - side]);
        let (bytes_before, seen_before) = (self.bytes(), self.seen.len());
        let first_stored = self.layouts.len() / pieces;
        let (parents, keys) = self.take_batch(side)?;
        if parents.is_empty() {
            return Ok(News::Exhausted { side, positions: self.sides[side].positions });
        }

        let (mut met, mut agreed, mut successors) = (None, None, 0);
        let mut layout = ends[0].clone();
        expander.expand(&keys, &mut |batch| {
            for (index, key) in batch.keys().chunks_exact(words).enumerate() {
                if met.is_some() {
                    break;
                }
                successors += 1;
                let position = self.seen.insert(key)? as u32;
                let owner = self.origins.get(position as usize).map(|it| usize::from(it.side));
                if owner == Some(side) {
                    continue;
                }
                let edge = batch.edge(index);
                let (parent, step) = (parents[edge.parent], step_of(edge));
                // Where there are two sides, the goal's may have moved on from the goal.
                if owner.is_some() || (self.sides.len() == 1 && batch.goals().contains(&index)) {
                    let halves = met.insert([vec![], vec![]]);
                    halves[side] = [self.trail(parent), vec![step]].concat();
                    halves[1 - side] = owner.map_or(vec![], |_| self.trail(position));
                    break;
                }
                self.claim.push(&mut self.origins, Origin { parent, step, side: side as u8 })?;
                let stored = first_stored + edge.parent;
                layout.copy_from_slice(&self.layouts[stored * pieces..][..pieces]);
                let change = aim.change(&layout, target, edge.from, edge.to);
                change.apply(&mut layout);
                let node = Node { position, stored: stored as u32, change };
                self.enqueue(side, node, aim, &layout, target)?;
                if agreed.is_none() && aim.moves_a_leader(change) {
                    agreed = self.agreement(side, node, aim, &layout, target)?;
                }
                // Long layouts make even one batch slow.
                if pieces > 256 {
                    self.budget.check()?;
                }
            }
            Ok(self.budget.check()?)
        })?;

        let fresh = self.seen.len() - seen_before;
        self.budget.count_states(fresh);
        // Memory is charged too, lest wide keys fill it before other methods have had their turn.
        let stored_bytes = self.bytes() - bytes_before;
        work.charge(
            (successors * (4 + words) + fresh * (12 + pieces / 2) + stored_bytes / 2) as u64,
        );
        Ok(match (met, agreed) {
            (Some(halves), _) => News::Met(halves),
            (None, Some(nodes)) => News::Agreed(nodes.iter().map(|it| self.end_at(it)).collect()),
            (None, None) if self.hasty && self.seen.len() > HASTE => News::Stalled,
            (None, None) => News::None,
        })
    }

    /// Takes positions off the agenda and stores their layouts. Returns their numbers and keys.
    fn take_batch(&mut self, side: usize) -> Result<(Vec<u32>, Vec<u64>), Stop> {
        let (mut positions, mut keys) = (Vec::with_capacity(BATCH), Vec::new());
        keys.reserve(BATCH * self.words);
        while positions.len() < BATCH
            && let Some(Node { position, stored, change }) = self.sides[side].agenda.pop()
        {
            let (old, new) = (stored as usize * self.pieces, self.layouts.len());
            self.claim.reserve(&mut self.layouts, self.pieces)?;
            self.layouts.extend_from_within(old..old + self.pieces);
            change.apply(&mut self.layouts[new..]);
            positions.push(position);
            keys.extend_from_slice(self.seen.key(position as usize));
        }
        Ok((positions, keys))
    }

    /// A situation is the place of the focus, and how far the settled pieces have strayed. Without
    /// haste, straying eight steps counts as much against a position as being twice as common.
    fn enqueue(
        &mut self,
        side: usize,
        node: Node,
        aim: &Aim,
        layout: &[Spot],
        target: &[Spot],
    ) -> Result<(), Stop> {
        let Side { agenda, rarity, positions } = &mut self.sides[side];
        let stray = aim.stray(layout, target);
        let situation = u64::from(stray) << 16 | u64::from(u16::from_le_bytes(layout[aim.focus]));
        let count = rarity.observe(aim, situation, layout)?;
        let four_logs = u128::from(count).pow(4).ilog2();
        *positions += 1;
        let penalty =
            if self.hasty { 3 * (stray + aim.way_to_go(layout, target)) } else { stray / 2 };
        agenda.push((four_logs + penalty) as usize, node)
    }

    /// A position for each side, if this one has the leaders where the opposite side has had them.
    fn agreement(
        &mut self,
        side: usize,
        node: Node,
        aim: &Aim,
        layout: &[Spot],
        target: &[Spot],
    ) -> Result<Option<Vec<Node>>, Stop> {
        if self.sides.len() == 1 {
            return Ok((layout[..=aim.focus] == target[..=aim.focus]).then(|| vec![node]));
        }
        let first = self.witness(aim.signature(layout), node)?;
        let is_opposite = usize::from(self.origins[first.position as usize].side) != side;
        Ok(is_opposite.then(|| if side == 0 { vec![node, first] } else { vec![first, node] }))
    }

    /// The first position with this signature, which may be the one given.
    fn witness(&mut self, signature: u64, node: Node) -> Result<Node, Stop> {
        let number = self.signatures.insert(&[signature])?;
        if number == self.witnesses.len() {
            self.claim.push(&mut self.witnesses, node)?;
        }
        Ok(self.witnesses[number])
    }

    fn bytes(&self) -> usize {
        let counters: usize = self.sides.iter().map(|side| side.rarity.bytes()).sum();
        size_of_val(self.seen.keys()) + size_of_val(&*self.layouts) + counters
    }

    fn end_at(&self, node: &Node) -> (Vec<Step>, Layout) {
        let mut layout = self.layouts[node.stored as usize * self.pieces..][..self.pieces].to_vec();
        node.change.apply(&mut layout);
        (self.trail(node.position), layout)
    }

    /// The steps to a position from its end.
    fn trail(&self, mut position: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Origin { parent, step, .. } = self.origins[position as usize]
            && parent != position
        {
            steps.push(step);
            position = parent;
        }
        steps.reverse();
        steps
    }
}
