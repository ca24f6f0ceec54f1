//! Makes one layer from the two before it.
//!
//! A small layer is sifted as it is expanded. A large one is done in rounds of two parallel phases:
//! workers expand positions and sort the successors into parts by hash, then each takes whole parts
//! and sifts them in a table of its own. No table is shared, and each fits the cache. If memory is
//! short and there is a work folder, both the successors and the sifted parts go to disk.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::archive::{Archive, Digest};
use super::crew::{Crew, Found, Worker};
use super::graph::{Graph, Walker};
use super::layer::Layer;
use super::pile::{Pile, Run};
use super::sieve::Sieve;
use crate::algorithms::{Width, hash, part_of};
use crate::runtime::{DataFile, Halt, Stop, lock};

/// Successors wait to be sifted until they take this many times the words of their layer.
const BACKLOG: usize = 8;

pub struct Growth<'g, W> {
    pub crew: Crew<'g>,
    pub graph: &'g dyn Graph,
    pub width: W,
    pub previous: &'g Layer,
    pub current: &'g Layer,
    /// That of the new layer.
    pub depth: usize,
    pub archive: Option<&'g Archive>,
    /// Set if the new layer goes to disk.
    pub files: Option<Files>,
}

pub struct Files {
    pub layer: Arc<DataFile>,
    pub archive: Arc<DataFile>,
}

/// One part of the layer that is being made.
#[derive(Default)]
pub struct Part {
    pub pile: Pile,
    pub digest: Option<Digest>,
}

impl<W: Width> Growth<'_, W> {
    /// Makes the layer as one part, unless the worker finds a goal or the share runs out.
    pub fn alone(&self, worker: &mut Worker<W>, part: &mut Part) -> Result<(), Stop> {
        let Crew { pool, work, .. } = self.crew;
        let Worker { walker, sieve, selected, found, .. } = worker;
        // The sieve serves several layers before it is refilled, so it must have both.
        let known = [self.previous, self.current];
        let mut sink = |keys: &[u64], goals: &[usize]| {
            self.note(keys, goals, found)?;
            if !found.keys.is_empty() {
                return Ok(());
            }
            self.admit(keys, &known, (0, 1), &mut part.pile, sieve, selected)
        };
        for run in self.current.runs().take_while(|_| !work.is_spent()) {
            run.visit(pool, |keys| self.expand(&mut **walker, keys, &mut sink))?;
        }
        self.finish(part)
    }

    /// Makes the layer in parts, unless a worker finds a goal or the share runs out.
    pub fn in_parts(&self, workers: &mut [Worker<W>], parts: &mut [Part]) -> Result<(), Stop> {
        workers[0].sieve.clear();
        let runs: Vec<Run> = self.current.runs().collect();
        let taken = AtomicUsize::new(0);
        while taken.load(Relaxed) < runs.len() {
            let goes_on =
                self.scatter(workers, parts.len(), || runs.get(taken.fetch_add(1, Relaxed)));
            let mut inboxes: Vec<Vec<Pile>> = parts.iter().map(|_| Vec::new()).collect();
            for worker in workers.iter_mut() {
                let piles = inboxes.iter_mut().zip(worker.outbox.drain(..));
                piles.for_each(|(inbox, pile)| inbox.push(pile));
            }
            if !goes_on? {
                inboxes.iter_mut().flatten().for_each(|pile| pile.clear(self.crew.pool));
                break;
            }
            self.sift(workers, parts, inboxes, taken.load(Relaxed) >= runs.len())?;
        }
        Ok(())
    }

    /// Expands runs into the outboxes until the backlog is full. Says whether to sift them.
    ///
    /// After a goal the rest of the layer is still expanded, for the other goals.
    fn scatter<'r>(
        &self,
        workers: &mut [Worker<W>],
        parts: usize,
        next_run: impl Fn() -> Option<&'r Run<'r>> + Sync,
    ) -> Result<bool, Stop> {
        let (Crew { pool, budget, work, folder, eager }, words) = (self.crew, self.width.words());
        let overflow =
            folder.filter(|_| self.files.is_some()).map(|it| it.new_file()).transpose()?;
        let room = self.crew.room() / 2 / 8;
        let own_room = if eager { 8 * words } else { room / workers.len() };
        let backlog = BACKLOG * self.current.words;
        let backlog = if overflow.is_some() { backlog } else { backlog.min(room) };
        let (waiting, goal_seen) = (AtomicUsize::new(0), AtomicBool::new(false));
        budget.in_parallel(workers, |Worker { walker, outbox, found, .. }| {
            outbox.resize_with(parts, Pile::default);
            let mut held = 0;
            let mut sink = |keys: &[u64], goals: &[usize]| {
                if !goals.is_empty() {
                    goal_seen.store(true, Relaxed);
                    self.note(keys, goals, found)?;
                }
                if goal_seen.load(Relaxed) {
                    return Ok(());
                }
                for key in keys.chunks_exact(self.width.words()) {
                    outbox[part_of(hash(key), parts)].push(key, pool)?;
                }
                waiting.fetch_add(keys.len(), Relaxed);
                held += keys.len();
                if let Some(file) = overflow.as_ref().filter(|_| held > own_room) {
                    held = 0;
                    for pile in outbox.iter_mut() {
                        pile.spill(file, pool).and_then(|()| budget.check())?;
                    }
                }
                Ok(())
            };
            while let Some(run) = next_run() {
                run.visit(pool, |keys| self.expand(&mut **walker, keys, &mut sink))?;
                if work.is_spent() || (waiting.load(Relaxed) > backlog && !goal_seen.load(Relaxed))
                {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(!goal_seen.into_inner() && !work.is_spent())
    }

    fn sift(
        &self,
        workers: &mut [Worker<W>],
        parts: &mut [Part],
        inboxes: Vec<Vec<Pile>>,
        is_last: bool,
    ) -> Result<(), Stop> {
        let Crew { pool, budget, .. } = self.crew;
        let both = [self.previous, self.current];
        let known = if self.graph.alternates() { &both[..1] } else { &both };
        let count = parts.len();
        let jobs = Mutex::new(parts.iter_mut().zip(inboxes).enumerate());
        let next_job = || lock(&jobs).next();
        budget.in_parallel(workers, |Worker { sieve, selected, .. }| {
            while let Some((index, (part, inbox))) = next_job() {
                for mut pile in inbox {
                    pile.visit(pool, |keys| {
                        self.admit(keys, known, (index, count), &mut part.pile, sieve, selected)
                    })?;
                    pile.clear(pool);
                    budget.check()?;
                }
                sieve.clear();
                if is_last {
                    self.finish(part)?;
                } else {
                    self.store(part)?;
                }
            }
            Ok(())
        })
    }

    /// Expands the keys, or only some of them if the share runs out.
    ///
    /// A layer has the same successors on any number of threads, and all are made unless the share
    /// runs out. So whether it does run out in that layer does not depend on the threads either.
    fn expand(
        &self,
        walker: &mut dyn Walker,
        keys: &[u64],
        mut sink: impl FnMut(&[u64], &[usize]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (Crew { budget, work, .. }, words) = (self.crew, self.width.words());
        let result = walker.expand(keys, &mut |successors, goals| {
            // Keys of more than two words take slower paths.
            work.charge(successors.len() as u64 * if words > 2 { 2 } else { 1 });
            if work.is_spent() {
                return Err(Halt::Spent);
            }
            sink(successors, goals)?;
            Ok(budget.check()?)
        });
        budget.count_states(keys.len() / words);
        if let Err(Halt::Stopped(stop)) = result { Err(stop) } else { Ok(()) }
    }

    fn note(&self, keys: &[u64], goals: &[usize], found: &mut Found) -> Result<(), Stop> {
        let words = self.width.words();
        goals.iter().try_for_each(|at| found.note(&keys[at * words..][..words]))
    }

    /// Adds the new ones among the keys to a part's pile. The sieve must be cleared, or hold that
    /// part of the known layers and the pile.
    fn admit(
        &self,
        keys: &[u64],
        known: &[&Layer],
        part: (usize, usize),
        pile: &mut Pile,
        sieve: &mut Sieve<W>,
        selected: &mut Vec<u64>,
    ) -> Result<(), Stop> {
        let pool = self.crew.pool;
        if !sieve.has_room_for(keys.len()) {
            let known_words = known.iter().map(|layer| layer.words_in_part(part.0, part.1));
            sieve.refill(
                2 * (pile.words() + known_words.sum::<usize>()),
                keys.len(),
                |restore| {
                    for layer in known {
                        layer.visit_part(part, self.width, pool, &mut *restore)?;
                    }
                    pile.visit(pool, restore)
                },
            )?;
        }
        pile.extend(self.graph.select(sieve.admit(keys), self.depth, selected), pool)
    }

    fn finish(&self, part: &mut Part) -> Result<(), Stop> {
        let file = self.files.as_ref().map(|files| &files.archive);
        let digest =
            |archive: &Archive| archive.digest(&part.pile, self.width, self.crew.pool, file);
        part.digest = self.archive.map(digest).transpose()?;
        self.store(part)
    }

    fn store(&self, part: &mut Part) -> Result<(), Stop> {
        self.files.iter().try_for_each(|files| part.pile.spill(&files.layer, self.crew.pool))
    }
}
