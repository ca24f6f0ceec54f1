//! Makes one layer from the two before it.
//!
//! In a small layer, duplicates are dropped as it is expanded. A large one uses delayed duplicate
//! detection, in rounds of two parallel phases: workers expand positions and sort the successors
//! into shards by hash, then each takes whole shards and deduplicates them in a table of its own.
//! No table is shared, and each fits the cache. If memory is short and there is a work folder, both
//! the successors and the finished shards go to disk.

use std::mem::take;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{
    Archive, Context, DuplicateTable, Filter, Found, Graph, KeyList, Layer, Pruner, Run, Worker,
};
use crate::algorithms::{Width, shard_of};
use crate::runtime::{DataFile, Halt, Stop, lock};
use crate::space::Expander;

/// Duplicate detection waits until the successors are this many times as large as their layer.
const BACKLOG: usize = 8;
/// Or this many words, since each round has to fill the tables again.
const LEAST_BACKLOG: usize = 1 << 24;
/// The table of a small layer has room for several more, up to this many words.
const SERIAL_WORDS: usize = 12 << 10;

pub struct LayerBuilder<'g, W> {
    pub context: Context<'g>,
    pub graph: &'g dyn Graph,
    pub width: W,
    pub previous: &'g Layer,
    pub current: &'g Layer,
    /// The depth of the new layer.
    pub depth: usize,
    pub archive: Option<&'g Archive>,
    /// Set if the new layer goes to disk.
    pub files: Option<LayerFiles>,
}

pub struct LayerFiles {
    pub layer: Arc<DataFile>,
    pub archive: Arc<DataFile>,
}

/// One shard of the layer that is being made.
#[derive(Default)]
pub struct Shard {
    pub list: KeyList,
    pub filter: Option<Filter>,
}

/// A shard whose duplicates are being dropped. The table is either cleared, or holds that shard of the
/// known layers and the list.
struct Filling<'f, 'b, W> {
    known: &'f [&'f Layer],
    /// Which shard, of how many.
    shard: (usize, usize),
    /// About how many words the table will come to hold, if that is known.
    expected: usize,
    table: &'f mut DuplicateTable<'b, W>,
    pruner: &'f mut Option<Box<dyn Pruner + 'b>>,
    list: &'f mut KeyList,
}

impl<W: Width> LayerBuilder<'_, W> {
    /// Makes the layer as one shard, unless the worker finds a goal or the share runs out.
    pub fn build_serially(&self, worker: &mut Worker<W>, shard: &mut Shard) -> Result<(), Stop> {
        let Context { pool, work, .. } = self.context;
        let Worker { expander, table, pruner, found, .. } = worker;
        let layers = [self.previous, self.current];
        let (known, expected) =
            (&layers[self.known(false)], (8 * self.current.words).min(SERIAL_WORDS));
        let list = &mut shard.list;
        let mut filling = Filling { known, shard: (0, 1), expected, table, pruner, list };
        let mut sink = |keys: &[u64], goals: &[usize]| {
            self.record(keys, goals, found)?;
            if found.keys.is_empty() { self.insert(keys, &mut filling) } else { Ok(()) }
        };
        for run in self.current.runs().take_while(|_| !work.is_spent()) {
            run.visit(pool, |keys| self.expand(&mut **expander, keys, &mut sink))?;
        }
        self.keep_new(&mut filling)?;
        self.finish(shard)
    }

    /// Makes the layer in shards, unless a worker finds a goal or the share runs out.
    pub fn build_in_shards(
        &self,
        workers: &mut [Worker<W>],
        shards: &mut [Shard],
    ) -> Result<(), Stop> {
        workers[0].table.clear();
        let runs: Vec<Run> = self.current.runs().collect();
        let taken = AtomicUsize::new(0);
        while taken.load(Relaxed) < runs.len() {
            let goes_on =
                self.scatter(workers, shards.len(), || runs.get(taken.fetch_add(1, Relaxed)));
            let mut inboxes: Vec<Vec<KeyList>> = shards.iter().map(|_| Vec::new()).collect();
            for worker in workers.iter_mut() {
                let lists = inboxes.iter_mut().zip(worker.outbox.drain(..));
                lists.for_each(|(inbox, list)| inbox.push(list));
            }
            if !goes_on? {
                inboxes.iter_mut().flatten().for_each(|list| list.clear(self.context.pool));
                break;
            }
            self.deduplicate(workers, shards, inboxes, taken.load(Relaxed) >= runs.len())?;
        }
        Ok(())
    }

    /// Expands runs into the outboxes until the backlog is full. Says whether to go on.
    ///
    /// After a goal the rest of the layer is still expanded, for the other goals.
    fn scatter<'r>(
        &self,
        workers: &mut [Worker<W>],
        shards: usize,
        next_run: impl Fn() -> Option<&'r Run<'r>> + Sync,
    ) -> Result<bool, Stop> {
        let (Context { pool, budget, work, folder, eager, .. }, words) =
            (self.context, self.width.words());
        let overflow =
            folder.filter(|_| self.files.is_some()).map(|it| it.new_file()).transpose()?;
        let room = self.context.room() / 2 / 8;
        let own_room = if eager { 8 * words } else { room / workers.len() };
        let backlog = (BACKLOG * self.current.words).max(if eager { 0 } else { LEAST_BACKLOG });
        let backlog = if overflow.is_some() { backlog } else { backlog.min(room) };
        let (waiting, goal_seen) = (AtomicUsize::new(0), AtomicBool::new(false));
        budget.in_parallel(workers, |Worker { expander, outbox, found, .. }| {
            outbox.resize_with(shards, KeyList::default);
            let mut held = 0;
            let mut sink = |keys: &[u64], goals: &[usize]| {
                if !goals.is_empty() {
                    goal_seen.store(true, Relaxed);
                    self.record(keys, goals, found)?;
                }
                if goal_seen.load(Relaxed) {
                    return Ok(());
                }
                for key in keys.chunks_exact(self.width.words()) {
                    outbox[shard_of(self.width.hash(key), shards)].push(key, pool)?;
                }
                waiting.fetch_add(keys.len(), Relaxed);
                held += keys.len();
                if let Some(file) = overflow.as_ref().filter(|_| held > own_room) {
                    held = 0;
                    for list in outbox.iter_mut() {
                        list.spill(file, pool).and_then(|()| budget.check())?;
                    }
                }
                Ok(())
            };
            while let Some(run) = next_run() {
                run.visit(pool, |keys| self.expand(&mut **expander, keys, &mut sink))?;
                if work.is_spent() || (waiting.load(Relaxed) > backlog && !goal_seen.load(Relaxed))
                {
                    break;
                }
            }
            Ok(())
        })?;
        Ok(!goal_seen.into_inner() && !work.is_spent())
    }

    fn deduplicate(
        &self,
        workers: &mut [Worker<W>],
        shards: &mut [Shard],
        inboxes: Vec<Vec<KeyList>>,
        is_last: bool,
    ) -> Result<(), Stop> {
        let Context { pool, budget, .. } = self.context;
        let layers = [self.previous, self.current];
        let (known, count) = (&layers[self.known(self.graph.is_bipartite())], shards.len());
        let jobs = Mutex::new(shards.iter_mut().zip(inboxes).enumerate());
        let next_job = || lock(&jobs).next();
        budget.in_parallel(workers, |Worker { table, pruner, .. }| {
            let mut expected = 0;
            while let Some((index, (shard, inbox))) = next_job() {
                let (which, list) = ((index, count), &mut shard.list);
                let mut filling = Filling { known, shard: which, expected, table, pruner, list };
                for mut list in inbox {
                    list.visit(pool, |keys| self.insert(keys, &mut filling))?;
                    list.clear(pool);
                    budget.check()?;
                }
                self.keep_new(&mut filling)?;
                // Shards are much alike.
                expected = table.words();
                table.clear();
                if is_last {
                    self.finish(shard)?;
                } else {
                    self.store(shard)?;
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
        expander: &mut dyn Expander,
        keys: &[u64],
        mut sink: impl FnMut(&[u64], &[usize]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (Context { budget, work, .. }, words) = (self.context, self.width.words());
        let (seeks_goals, work_per_successor) =
            (self.graph.seeks_goals(), self.graph.work_per_successor());
        let result = expander.expand(keys, &mut |batch| {
            let plain = batch.keys.len() / words * work_per_successor;
            // However costly the pieces, a goal that is one move away is found in the first turn.
            let extra = if self.depth > 1 { batch.extra_work } else { 0 };
            work.charge((plain + extra) as u64);
            if work.is_spent() {
                return Err(Halt::Spent);
            }
            sink(batch.canonical_keys, if seeks_goals { batch.goals } else { &[] })?;
            Ok(budget.check()?)
        });
        budget.count_states(keys.len() / words);
        if let Err(Halt::Stopped(stop)) = result { Err(stop) } else { Ok(()) }
    }

    fn record(&self, keys: &[u64], goals: &[usize], found: &mut Found) -> Result<(), Stop> {
        let words = self.width.words();
        goals.iter().try_for_each(|at| found.record(&keys[at * words..][..words]))
    }

    /// Which of the previous and the current layer a successor may repeat. Marks keep it from going back.
    fn known(&self, is_bipartite: bool) -> Range<usize> {
        match (self.width.marks() != 0, is_bipartite) {
            (true, _) => 1..2,
            (false, true) => 0..1,
            (false, false) => 0..2,
        }
    }

    fn insert(&self, keys: &[u64], filling: &mut Filling<W>) -> Result<(), Stop> {
        if !filling.table.has_room_for(keys.len()) {
            self.keep_new(filling)?;
            self.refill(keys.len(), filling)?;
        }
        filling.table.insert(keys);
        Ok(())
    }

    /// Gives the table the shard's positions so far, and room for `more` words.
    fn refill(&self, more: usize, filling: &mut Filling<W>) -> Result<(), Stop> {
        let Filling { known, shard, expected, table, list, .. } = filling;
        let pool = self.context.pool;
        // Keys that may yet get more marks go back into the table as new.
        let mut open = if self.width.marks() == 0 { KeyList::default() } else { take(*list) };
        let known_words = known.iter().map(|layer| layer.words_in_shard(shard.0, shard.1));
        let words = 2 * (list.words() + open.words() + known_words.sum::<usize>());
        table.refill(words.max(*expected) - open.words(), more + open.words(), |restore| {
            for layer in *known {
                layer.visit_shard(*shard, self.width, pool, &mut *restore)?;
            }
            list.visit(pool, restore)
        })?;
        open.visit(pool, |keys| {
            table.insert(keys);
            Ok(())
        })?;
        open.clear(pool);
        Ok(())
    }

    /// Moves the table's new keys to the shard's list, unless they are pruned.
    fn keep_new(&self, Filling { table, pruner, list, .. }: &mut Filling<W>) -> Result<(), Stop> {
        let pool = self.context.pool;
        table.take_new(|keys| {
            let Some(pruner) = pruner else { return list.extend(keys, pool) };
            let keeps = pruner.keeps(keys, self.depth);
            list.extend(self.width.retain(keys, |at, _| keeps[at]), pool)
        })
    }

    fn finish(&self, shard: &mut Shard) -> Result<(), Stop> {
        let file = self.files.as_ref().map(|files| &files.archive);
        let filter =
            |archive: &Archive| archive.store(&shard.list, self.width, self.context.pool, file);
        shard.filter = self.archive.map(filter).transpose()?;
        self.store(shard)
    }

    fn store(&self, shard: &mut Shard) -> Result<(), Stop> {
        self.files.iter().try_for_each(|files| shard.list.spill(&files.layer, self.context.pool))
    }
}
