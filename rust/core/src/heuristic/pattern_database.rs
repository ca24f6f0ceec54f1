//! A pattern database: each pattern's distance to the goal, a lower bound for its positions.

use super::pattern::{Pattern, PatternUnsolvable, Projector};
use crate::algorithms::{Fixed, hash};
use crate::frontier::{Context, Frontier};
use crate::runtime::{Claim, Halt, Stop, Work};

/// The table holds no keys. Patterns that share a slot share the lower distance, which is still
/// admissible, and with this many slots for each it is rare.
const SLOTS_PER_PATTERN: usize = 6;

pub struct PatternDatabase<'a> {
    pattern: Pattern<'a>,
    distances: Vec<u8>,
    _claim: Claim<'a>,
}

pub enum BuildResult<'a> {
    Built(Box<PatternDatabase<'a>>),
    TooLarge,
    /// The pattern cannot reach its goal, so neither can the puzzle.
    Unsolvable(PatternUnsolvable),
}

impl<'a> PatternDatabase<'a> {
    /// Finds the patterns that those of `starts` lead to, unless that takes more than `share` of
    /// work. Then searches backward from the goals among them, which takes as much again.
    pub fn build(
        pattern: Pattern<'a>,
        starts: &[u64],
        share: u64,
        context: Context<'a>,
    ) -> Result<BuildResult<'a>, Halt> {
        let mut seeds = Projector::new(&pattern).project(starts).to_vec();
        seeds.dedup();
        let (mut goals, mut goals_claim) = (Vec::new(), context.budget.claim());
        let work = Work::new(context.budget, share.min(context.work.left()));
        let bounded = Context { work: &work, ..context };
        let count = visit_all(&pattern, seeds.as_flattened(), bounded, |_, keys| {
            let mut found = keys.iter().filter(|key| pattern.is_goal(key));
            found.try_for_each(|&key| goals_claim.push(&mut goals, key))
        });
        // How far a share is overrun depends on the threads.
        context.work.charge(work.spent().min(work.share()));
        let count = match count {
            Err(Halt::Spent) => return Ok(BuildResult::TooLarge),
            count => count?,
        };
        if goals.is_empty() {
            return Ok(BuildResult::Unsolvable(pattern.why_unsolvable(count)));
        }
        // A smaller table means more work, which must not decide whether a share suffices.
        let most = if context.work.is_unbounded() {
            context.budget.memory_left() / 3 + 1
        } else {
            usize::MAX
        };
        let (slots, claim) = ((count * SLOTS_PER_PATTERN).min(most), context.budget.claim());
        claim.add(slots)?;
        let mut distances = Vec::new();
        distances.try_reserve_exact(slots).map_err(|_| Stop::OutOfMemory)?;
        while distances.len() < slots {
            context.budget.check()?;
            distances.resize(slots.min(distances.len() + (1 << 22)), u8::MAX);
        }
        visit_all(&pattern, goals.as_flattened(), context, |depth, keys| {
            let depth = u8::try_from(depth).unwrap_or(u8::MAX);
            for key in keys {
                let distance = &mut distances[slot(key, slots)];
                *distance = depth.min(*distance);
            }
            Ok(())
        })?;
        Ok(BuildResult::Built(Box::new(Self { pattern, distances, _claim: claim })))
    }

    pub fn reader(&self) -> Reader<'_> {
        let projector = Projector::new(&self.pattern);
        Reader { distances: &self.distances, projector, estimates: Vec::new() }
    }
}

/// One thread's access to a database.
pub struct Reader<'a> {
    distances: &'a [u8],
    projector: Projector<'a>,
    estimates: Vec<u8>,
}

impl Reader<'_> {
    /// For each of the puzzle's keys, a lower bound on its distance from the goal.
    pub fn look_up(&mut self, keys: &[u64]) -> &[u8] {
        let (distances, patterns) = (self.distances, self.projector.project(keys));
        self.estimates.clear();
        self.estimates.extend(patterns.iter().map(|it| distances[slot(it, distances.len())]));
        &self.estimates
    }
}

#[inline(always)]
fn slot(key: &[u64; 2], slots: usize) -> usize {
    ((u128::from(hash(key)) * slots as u128) >> 64) as usize
}

/// Visits every pattern that the seeds lead to, with its depth, and counts them.
fn visit_all(
    pattern: &Pattern,
    seeds: &[u64],
    context: Context,
    mut visit: impl FnMut(usize, &[[u64; 2]]) -> Result<(), Stop>,
) -> Result<usize, Halt> {
    let mut frontier = Frontier::new(context, pattern, Fixed::<2>::default(), seeds)?;
    while frontier.len() > 0 {
        frontier.visit(|keys| visit(frontier.depth, keys.as_chunks().0))?;
        frontier.advance()?;
    }
    Ok(frontier.seen as usize)
}
