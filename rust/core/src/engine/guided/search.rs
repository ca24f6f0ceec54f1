//! The search for one subgoal, between two ends. It keeps the whole key of every position.

use super::{Change, Layout, Novelty, Subgoal};
use crate::algorithms::{BucketQueue, KeyIndex};
use crate::model::{Coordinates, Direction, Exhausted, Step, distance};
use crate::runtime::{Budget, Claim, Halt, Stop, Work};
use crate::space::{Expander, Space};

/// How many positions are expanded at a time.
pub const BATCH: usize = 8;
/// How many positions a greedy search may see.
const GREEDY_LIMIT: usize = 20_000;
/// Huge pieces need a large board, where this search gets a fiftieth of each round. If it paid in
/// full for moving them, it would hardly get to the small pieces that it can solve.
const DISCOUNT: u64 = 32;

pub enum Status {
    Running,
    /// A greedy search has reached its limit.
    Stalled,
    /// For each side, the steps to a position, and its layout. They agree on the leaders.
    Agreed(Vec<(Vec<Step>, Layout)>),
    /// The steps from each end to a position that they share.
    Met([Vec<Step>; 2]),
    Exhausted(Exhausted),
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
struct OpenNode {
    position: u32,
    stored: u32,
    change: Change,
}

struct Side<'b> {
    open: BucketQueue<'b, OpenNode>,
    novelty: Novelty<'b>,
    positions: u64,
}

impl Side<'_> {
    /// Novelty is partitioned by the place of the focus and the settled pieces' displacement.
    /// Unless greedy, a displacement of eight steps counts as much as being twice as common.
    fn enqueue(
        &mut self,
        node: OpenNode,
        subgoal: &Subgoal,
        [layout, target]: [&Layout; 2],
        greedy: bool,
    ) -> Result<(), Stop> {
        let (displaced, focus) = (subgoal.displacement(layout, target), layout[subgoal.focus]);
        let partition = u64::from(displaced) << 16 | u64::from(u16::from_le_bytes(focus));
        let count = self.novelty.observe(subgoal, partition, layout)?;
        let four_logs = u128::from(count).pow(4).ilog2();
        self.positions += 1;
        let to_go = distance(focus, target[subgoal.focus]);
        let penalty = if greedy { 3 * (displaced + to_go) } else { displaced / 2 };
        self.open.push((four_logs + penalty) as usize, node)
    }
}

pub struct SubgoalSearch<'b> {
    budget: &'b Budget,
    words: usize,
    pieces: usize,
    seen: KeyIndex<'b>,
    origins: Vec<Origin>,
    /// The layouts of the ends and of the expanded positions.
    layouts: Vec<Coordinates>,
    /// The start's side, and the goal's if that is one position.
    sides: Vec<Side<'b>>,
    turn: usize,
    /// Whether distance to the subgoal outweighs novelty, which suits a board with many holes.
    greedy: bool,
    /// The signatures of the leaders' places, each with the first position that had it.
    signatures: KeyIndex<'b>,
    firsts: Vec<OpenNode>,
    claim: Claim<'b>,
}

impl<'b> SubgoalSearch<'b> {
    /// The ends must differ in the focus.
    pub fn new(
        space: &dyn Space,
        subgoal: &Subgoal,
        ends: &[Layout; 2],
        greedy: bool,
        budget: &'b Budget,
    ) -> Result<Self, Stop> {
        let mut search = Self {
            budget,
            words: space.key_words(),
            pieces: ends[0].len(),
            seen: KeyIndex::new(space.key_words(), budget),
            origins: Vec::new(),
            layouts: Vec::new(),
            sides: Vec::new(),
            turn: 0,
            greedy,
            signatures: KeyIndex::new(1, budget),
            firsts: Vec::new(),
            claim: budget.claim(),
        };
        let is_bidirectional = subgoal.puzzle.has_full_goal();
        for (side, end) in (0..).zip(&ends[..1 + usize::from(is_bidirectional)]) {
            let position = search.seen.insert(&space.key(&subgoal.pieces(end)))? as u32;
            let step = Step::new(0, Direction::Up);
            search.origins.push(Origin { parent: position, step, side });
            search.claim.reserve(&mut search.layouts, end.len())?;
            search.layouts.extend(end);
            // Random tie-breaking helps two sides meet; oldest first gives shorter paths.
            let mut open = BucketQueue::new(is_bidirectional, budget);
            let node = OpenNode { position, stored: position, change: Change::none(end) };
            open.push(0, node)?;
            search.sides.push(Side { open, novelty: Novelty::new(subgoal, budget), positions: 1 });
            search.first_with(subgoal.signature(end), node)?;
        }
        Ok(search)
    }

    /// Expands a few positions of the side whose turn it is, and adds what that took to `work`.
    pub fn advance(
        &mut self,
        expander: &mut dyn Expander,
        subgoal: &Subgoal,
        ends: &[Layout; 2],
        work: &Work,
    ) -> Result<Status, Halt> {
        let side = self.turn;
        self.turn = (side + 1) % self.sides.len();
        let (words, pieces, target) = (self.words, self.pieces, &ends[1 - side]);
        let (bytes_before, seen_before) = (self.bytes(), self.seen.len());
        let first_stored = self.layouts.len() / pieces;
        let (parents, keys) = self.take_batch(side)?;
        if parents.is_empty() {
            let (from_goal, seen) = (side == 1, self.sides[side].positions);
            return Ok(Status::Exhausted(Exhausted { from_goal, seen, merged: None }));
        }

        let (mut met, mut agreed, mut successors) = (None, None, 0);
        let mut layout = ends[0].clone();
        expander.expand(&keys, &mut |batch| {
            work.charge(batch.extra_work as u64 / DISCOUNT);
            for (index, key) in batch.keys.chunks_exact(words).enumerate() {
                if met.is_some() {
                    break;
                }
                successors += 1;
                let position = self.seen.insert(key)? as u32;
                let owner = self.origins.get(position as usize).map(|it| usize::from(it.side));
                if owner == Some(side) {
                    continue;
                }
                let edge = (batch.edge)(index);
                let (parent, step) = (parents[edge.parent], edge.step());
                // Where there are two sides, the goal's may have moved on from the goal.
                if owner.is_some() || (self.sides.len() == 1 && batch.goals.contains(&index)) {
                    let halves = met.insert([vec![], vec![]]);
                    halves[side] = [self.path(parent), vec![step]].concat();
                    halves[1 - side] = owner.map_or(vec![], |_| self.path(position));
                    break;
                }
                self.claim.push(&mut self.origins, Origin { parent, step, side: side as u8 })?;
                let stored = first_stored + edge.parent;
                layout.copy_from_slice(&self.layouts[stored * pieces..][..pieces]);
                let change = subgoal.change(&layout, target, edge.from, edge.to);
                change.apply(&mut layout);
                let node = OpenNode { position, stored: stored as u32, change };
                self.sides[side].enqueue(node, subgoal, [&layout, target], self.greedy)?;
                if agreed.is_none() && subgoal.moves_a_leader(change) {
                    agreed = self.agreement(side, node, subgoal, [&layout, target])?;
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
        // Memory is charged too, or wide keys could fill it before other engines get a turn.
        let bytes = self.bytes() - bytes_before;
        work.charge((successors * (4 + words) + fresh * (12 + pieces / 2) + bytes / 2) as u64);
        Ok(match (met, agreed) {
            (Some(halves), _) => Status::Met(halves),
            (None, Some(nodes)) => Status::Agreed(nodes.iter().map(|it| self.end_at(it)).collect()),
            (None, None) if self.greedy && self.seen.len() > GREEDY_LIMIT => Status::Stalled,
            (None, None) => Status::Running,
        })
    }

    /// Takes positions off the open list and stores their layouts. Returns their numbers and keys.
    fn take_batch(&mut self, side: usize) -> Result<(Vec<u32>, Vec<u64>), Stop> {
        let (mut positions, mut keys) = (Vec::with_capacity(BATCH), Vec::new());
        keys.reserve(BATCH * self.words);
        while positions.len() < BATCH
            && let Some(OpenNode { position, stored, change }) = self.sides[side].open.pop()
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

    /// A position for each side, if this one has the leaders where the opposite side has had them.
    fn agreement(
        &mut self,
        side: usize,
        node: OpenNode,
        subgoal: &Subgoal,
        [layout, target]: [&Layout; 2],
    ) -> Result<Option<Vec<OpenNode>>, Stop> {
        if self.sides.len() == 1 {
            return Ok((layout[..=subgoal.focus] == target[..=subgoal.focus]).then(|| vec![node]));
        }
        let first = self.first_with(subgoal.signature(layout), node)?;
        let is_opposite = usize::from(self.origins[first.position as usize].side) != side;
        Ok(is_opposite.then(|| if side == 0 { vec![node, first] } else { vec![first, node] }))
    }

    /// The first position with this signature, which may be the one given.
    fn first_with(&mut self, signature: u64, node: OpenNode) -> Result<OpenNode, Stop> {
        let number = self.signatures.insert(&[signature])?;
        if number == self.firsts.len() {
            self.claim.push(&mut self.firsts, node)?;
        }
        Ok(self.firsts[number])
    }

    fn bytes(&self) -> usize {
        let counters: usize = self.sides.iter().map(|side| side.novelty.bytes()).sum();
        size_of_val(self.seen.keys()) + size_of_val(&*self.layouts) + counters
    }

    fn end_at(&self, node: &OpenNode) -> (Vec<Step>, Layout) {
        let mut layout = self.layouts[node.stored as usize * self.pieces..][..self.pieces].to_vec();
        node.change.apply(&mut layout);
        (self.path(node.position), layout)
    }

    /// The steps to a position from its end.
    fn path(&self, mut position: u32) -> Vec<Step> {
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
