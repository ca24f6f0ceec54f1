//! From one layer of the beam to the next, on all threads.
//!
//! A layer is split by hash into shards, whose number depends on the width alone. First each shard
//! posts its successors to the shards that they belong to. Then each keeps the best of those that
//! it was sent, which it reads in a fixed order. So the threads leave no trace.

use std::sync::Mutex;

use super::domain::{ARRIVAL, Domain, Head, Position, Successor};
use super::seen::{Seen, shard_of, table_of};
use crate::runtime::{Budget, Claim, Stop, Work, lock};
use crate::space::bitboard::{Kernel, Pext};

const MOST_SHARDS: usize = 64;
const LEAST_SHARD_WIDTH: usize = 1024;
/// A ticket holds a successor's score, and below that its sender and its index in the post.
const INDEX_BITS: u32 = 26;
/// So many positions are handled between looks at the budget, and have their cache misses together.
const BATCH: usize = 64;

struct Nodes<'b, X> {
    heads: Vec<Head<X>>,
    layouts: Vec<u8>,
    /// The one that is nearest to the target by what is known: its distance, and its index.
    nearest: Option<(usize, usize)>,
    /// Whether a successor was left out for want of room.
    has_dropped: bool,
    claim: Claim<'b>,
}

impl<X> Nodes<'_, X> {
    fn reserve(&mut self, count: usize, stride: usize) -> Result<(), Stop> {
        self.claim.reserve(&mut self.heads, count)?;
        self.claim.reserve(&mut self.layouts, count * stride)
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    successor: Successor,
    parent: u32,
}

/// One shard's successors, by the shard that they belong to.
struct Post<'b> {
    to: Vec<Vec<Candidate>>,
    claim: Claim<'b>,
}

struct Worker<'b, D: Domain> {
    tally: D::Tally,
    /// For each stratum.
    tickets: Vec<Vec<u64>>,
    claim: Claim<'b>,
}

pub struct Layers<'b, D: Domain> {
    pub depth: usize,
    pub seen: Vec<Seen<'b>>,
    current: Vec<Nodes<'b, D::Extra>>,
    next: Vec<Nodes<'b, D::Extra>>,
    posts: Vec<Post<'b>>,
    workers: Vec<Worker<'b, D>>,
    shard_width: usize,
    stride: usize,
    budget: &'b Budget,
}

impl<'b, D: Domain> Layers<'b, D> {
    /// The tables begin with room for so many layers.
    pub fn new(domain: &D, width: usize, layers: usize, budget: &'b Budget) -> Result<Self, Stop> {
        let shards = (width / LEAST_SHARD_WIDTH).next_power_of_two().min(MOST_SHARDS);
        let shard_width = width / shards;
        let nodes = |_| Nodes {
            heads: Vec::new(),
            layouts: Vec::new(),
            nearest: None,
            has_dropped: false,
            claim: budget.claim(),
        };
        let post = |_| Post { to: vec![Vec::new(); shards], claim: budget.claim() };
        let worker = |_| {
            let claim = budget.claim_for(domain.tally_bytes())?;
            let tickets = vec![Vec::new(); domain.strata()];
            Ok(Worker { tally: domain.new_tally(), tickets, claim })
        };
        let seen = (0..shards).map(|_| Seen::with_room(shard_width * layers, budget));
        Ok(Self {
            depth: 0,
            seen: seen.collect::<Result<_, _>>()?,
            current: (0..shards).map(nodes).collect(),
            next: (0..shards).map(nodes).collect(),
            posts: (0..shards).map(post).collect(),
            workers: (0..budget.threads().min(shards)).map(worker).collect::<Result<_, _>>()?,
            shard_width,
            stride: domain.start().len(),
            budget,
        })
    }

    /// About the memory for each unit of width, beside the tables.
    pub fn bytes_per_width(domain: &D) -> usize {
        2 * (size_of::<Head<D::Extra>>() + domain.start().len()) + 8 * size_of::<Candidate>()
    }

    pub fn into_tables(self) -> Vec<Seen<'b>> {
        self.seen
    }

    pub fn len(&self) -> usize {
        self.current.iter().map(|it| it.heads.len()).sum()
    }

    /// Whether this layer lacks any successor of the last that is new.
    pub fn has_dropped(&self) -> bool {
        self.current.iter().any(|it| it.has_dropped)
    }

    /// Adds a position to this layer, whatever its score, and says whether it is new.
    pub fn add(&mut self, position: &Position<D>) -> Result<bool, Stop> {
        let shard = shard_of(position.head.hash, self.seen.len());
        let (seen, nodes) = (&mut self.seen[shard], &mut self.current[shard]);
        seen.reserve(1, self.budget)?;
        nodes.reserve(1, self.stride)?;
        let is_new = seen.insert(position.head.hash, self.depth);
        if is_new {
            nodes.heads.push(position.head);
            nodes.layouts.extend(&position.layout);
        }
        Ok(is_new)
    }

    /// A position of this layer that had one of the best scores in its stratum.
    pub fn first(&self) -> Option<&[u8]> {
        self.current.iter().find_map(|nodes| nodes.layouts.get(..self.stride))
    }

    /// The position of this layer that has the shortest known way to the target, and its length.
    pub fn nearest(&self) -> Option<(usize, &[u8])> {
        let known = self.current.iter().filter_map(|nodes| {
            let (distance, index) = nodes.nearest?;
            Some((distance, &nodes.layouts[index * self.stride..][..self.stride]))
        });
        known.min_by_key(|&(distance, _)| distance)
    }

    /// Makes the next layer, and returns whether the pass is getting anywhere. `opposite` has the
    /// tables of a pass from the other end, or none.
    pub fn advance(
        &mut self,
        domain: &mut D,
        opposite: &[Seen],
        work: &Work,
    ) -> Result<bool, Stop> {
        let (expanded, (per_node, per_successor)) = (self.len(), domain.work());
        let Self { current, next, posts, seen, workers, budget, .. } = self;
        self.depth += 1;
        let (depth, width, stride) = (self.depth, self.shard_width, self.stride);
        let context = Context { domain: &*domain, budget, current, opposite, depth, width, stride };
        let jobs = Mutex::new(current.iter().zip(&mut *posts));
        budget.in_parallel(workers, |_| {
            let mut jobs = std::iter::from_fn(|| lock(&jobs).next());
            jobs.try_for_each(|(nodes, post)| context.on_best_cpu(Expand { nodes, post }))
        })?;
        let jobs = Mutex::new(next.iter_mut().zip(seen).enumerate());
        budget.in_parallel(workers, |worker| {
            std::iter::from_fn(|| lock(&jobs).next()).try_for_each(|(shard, (kept, seen))| {
                context.on_best_cpu(Select { shard, posts, kept, seen, worker })
            })
        })?;
        std::mem::swap(current, next);
        let mut tallies: Vec<_> = workers.iter_mut().map(|it| &mut it.tally).collect();
        let (is_advancing, learning) = domain.learn(&mut tallies, depth);
        let successors: usize = posts.iter().flat_map(|it| &it.to).map(Vec::len).sum();
        work.charge(
            100 + learning + per_node * expanded as u64 + per_successor * successors as u64,
        );
        budget.count_states(expanded);
        Ok(is_advancing)
    }
}

/// What all jobs of a layer read.
struct Context<'c, 'b, D: Domain> {
    domain: &'c D,
    budget: &'b Budget,
    current: &'c [Nodes<'b, D::Extra>],
    opposite: &'c [Seen<'c>],
    depth: usize,
    width: usize,
    stride: usize,
}

/// One shard's part of a phase.
trait Job<'b, D: Domain> {
    fn run(self, context: &Context<'_, 'b, D>) -> Result<(), Stop>;
}

struct Compiled<'r, 'c, 'b, D: Domain, J>(J, &'r Context<'c, 'b, D>, &'r mut Result<(), Stop>);

impl<'b, D: Domain, J: Job<'b, D>> Kernel for Compiled<'_, '_, 'b, D, J> {
    #[inline(always)]
    fn run(self, _: impl Pext) {
        *self.2 = self.0.run(self.1);
    }
}

impl<'b, D: Domain> Context<'_, 'b, D> {
    fn on_best_cpu(&self, job: impl Job<'b, D>) -> Result<(), Stop> {
        let mut ending = Ok(());
        self.domain.cpu().run(Compiled(job, self, &mut ending));
        ending
    }
}

struct Expand<'j, 'b, X> {
    nodes: &'j Nodes<'b, X>,
    post: &'j mut Post<'b>,
}

impl<'b, D: Domain> Job<'b, D> for Expand<'_, 'b, D::Extra> {
    #[inline(always)]
    fn run(self, context: &Context<'_, 'b, D>) -> Result<(), Stop> {
        let Self { nodes, post: Post { to, claim } } = self;
        to.iter_mut().for_each(Vec::clear);
        let (shards, mut ending) = (to.len(), Ok(()));
        let layouts = nodes.layouts.chunks_exact(context.stride);
        for (parent, (head, layout)) in (0..).zip(nodes.heads.iter().zip(layouts)) {
            if parent % (4 * BATCH as u32) == 0 {
                context.budget.check()?;
            }
            context.domain.expand(
                head,
                layout,
                #[inline(always)]
                |successor| {
                    let list = &mut to[shard_of(successor.hash, shards)];
                    if list.len() == list.capacity() {
                        ending = ending.and_then(|()| claim.reserve(list, 16));
                    }
                    if ending.is_ok() {
                        list.push(Candidate { successor, parent });
                    }
                },
            );
            ending?;
        }
        Ok(())
    }
}

struct Select<'j, 'b, D: Domain> {
    shard: usize,
    posts: &'j [Post<'b>],
    kept: &'j mut Nodes<'b, D::Extra>,
    seen: &'j mut Seen<'b>,
    worker: &'j mut Worker<'b, D>,
}

impl<'b, D: Domain> Job<'b, D> for Select<'_, 'b, D> {
    #[inline(always)]
    fn run(mut self, context: &Context<'_, 'b, D>) -> Result<(), Stop> {
        let domain = context.domain;
        let mut tickets = std::mem::take(&mut self.worker.tickets);
        self.issue(&mut tickets, context.budget)?;
        self.kept.heads.clear();
        self.kept.layouts.clear();
        (self.kept.nearest, self.kept.has_dropped) = (None, false);
        let most = context.width + tickets.len();
        self.kept.reserve(most, context.stride)?;
        self.seen.reserve(most, context.budget)?;

        // The strata that ask for least go first, and leave what they do not need to the others.
        let weighted = tickets.iter_mut().enumerate().map(|(at, it)| (domain.weight(at), it));
        let mut strata: Vec<_> = weighted.filter(|(_, it)| !it.is_empty()).collect();
        strata.sort_by(|a, b| (a.1.len() as f32 / a.0).total_cmp(&(b.1.len() as f32 / b.0)));
        let mut total: f32 = strata.iter().map(|it| it.0).sum();
        for (weight, tickets) in strata {
            let room = context.width.saturating_sub(self.kept.heads.len());
            let quota = (room as f32 * weight / total.max(weight)) as usize;
            total -= weight;
            self.keep_best(tickets, quota.max(1), context)?;
        }
        self.worker.tickets = tickets;
        self.look_for_meetings(context.opposite);
        Ok(())
    }
}

impl<'b, D: Domain> Select<'_, 'b, D> {
    /// Gives each candidate a ticket in its stratum. The best have the lowest.
    #[inline(always)]
    fn issue(&mut self, tickets: &mut [Vec<u64>], budget: &Budget) -> Result<(), Stop> {
        tickets.iter_mut().for_each(Vec::clear);
        for (sender, post) in (0u64..).zip(self.posts) {
            if post.to[self.shard].len() > 16 * BATCH {
                budget.check()?;
            }
            for (index, Candidate { successor, .. }) in
                (0..1 << INDEX_BITS).zip(&post.to[self.shard])
            {
                let bits = successor.score.to_bits();
                let rank = if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits };
                let list = &mut tickets[usize::from(successor.stratum)];
                if list.len() == list.capacity() {
                    self.worker.claim.reserve(list, 16)?;
                }
                list.push(u64::from(rank) << 32 | sender << INDEX_BITS | index);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn keep_best(
        &mut self,
        mut tickets: &mut [u64],
        quota: usize,
        context: &Context<'_, 'b, D>,
    ) -> Result<(), Stop> {
        let end = self.kept.heads.len() + quota;
        while self.kept.heads.len() < end && !tickets.is_empty() {
            // About half of them are not new.
            let count = (3 * (end - self.kept.heads.len()) / 2 + 8).min(tickets.len());
            tickets.select_nth_unstable(count - 1);
            let best = tickets.split_off_mut(..count).expect("there are so many");
            best.sort_unstable();
            for (index, batch) in best.chunks(BATCH).enumerate() {
                if index % 16 == 15 {
                    context.budget.check()?;
                }
                if !self.keep(batch, end, context) {
                    self.kept.has_dropped = true;
                    return Ok(());
                }
            }
        }
        self.kept.has_dropped |= !tickets.is_empty();
        Ok(())
    }

    /// Keeps those that are new until there are `end`, and says whether all had their chance.
    #[inline(always)]
    fn keep(&mut self, tickets: &[u64], end: usize, context: &Context<'_, 'b, D>) -> bool {
        let Self { shard, posts, kept, seen, worker } = self;
        let Context { domain, current, depth, stride, .. } = *context;
        let open = |ticket: u64| {
            let (sender, index) = (ticket as u32 >> INDEX_BITS, ticket % (1 << INDEX_BITS));
            (&current[sender as usize], &posts[sender as usize].to[*shard][index as usize])
        };
        let mut batch = [open(tickets[0]); BATCH];
        for (slot, &ticket) in batch.iter_mut().zip(tickets) {
            *slot = open(ticket);
            seen.warm(slot.1.successor.hash);
        }
        let (room, mut new, mut tried) = (end - kept.heads.len(), 0, 0);
        while tried < tickets.len() && new < room {
            batch[new] = batch[tried];
            new += usize::from(seen.insert(batch[tried].1.successor.hash, depth));
            tried += 1;
        }
        let first = kept.heads.len();
        for &(parents, candidate) in &batch[..new] {
            let parent = candidate.parent as usize;
            kept.heads.push(parents.heads[parent]);
            kept.layouts.extend_from_slice(&parents.layouts[parent * stride..][..stride]);
        }
        for (index, (_, Candidate { successor, .. })) in (first..).zip(&batch[..new]) {
            let (head, layout) = (&mut kept.heads[index], &mut kept.layouts[index * stride..]);
            *head = domain.play(head, &mut layout[..stride], successor.step);
            domain.tally(&mut worker.tally, head, &layout[..stride]);
            if successor.score == ARRIVAL {
                kept.nearest = Some((0, index));
            }
        }
        tried == tickets.len()
    }

    #[inline(always)]
    fn look_for_meetings(&mut self, opposite: &[Seen]) {
        if opposite.is_empty() {
            return;
        }
        for (number, batch) in self.kept.heads.chunks(BATCH).enumerate() {
            batch.iter().for_each(|head| table_of(opposite, head.hash).warm(head.hash));
            for (index, head) in (number * BATCH..).zip(batch) {
                if let Some(distance) = table_of(opposite, head.hash).depth(head.hash)
                    && self.kept.nearest.is_none_or(|(least, _)| distance < least)
                {
                    self.kept.nearest = Some((distance, index));
                }
            }
        }
    }
}
