//! A frontier: one direction of a breadth-first search, which advances a layer at a time.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{
    Archive, BLOCK_WORDS, Context, Graph, KeyList, Layer, LayerBuilder, LayerFiles, Shard, Worker,
};
use crate::algorithms::{Width, shard_of};
use crate::runtime::{Claim, DataFile, Folder, Halt, Stop};

/// The words of one layer that go into a shard; three layers of it then fit a core's own cache.
const SHARD_WORDS: usize = 8 << 10;
/// The first layers can grow by any factor, but that says little about the next.
const MOST_GROWTH: f64 = 32.0;
const MAX_SHARDS: usize = 4096;
/// A thread is worth starting for this many words of a layer.
const THREAD_WORDS: usize = 2 << 10;

pub struct Frontier<'a, W> {
    pub(super) context: Context<'a>,
    graph: &'a dyn Graph,
    width: W,
    workers: Vec<Worker<'a, W>>,
    pub(super) previous: Layer,
    pub(super) current: Layer,
    /// Only needed if a path is to be reconstructed.
    pub(super) archive: Option<Archive>,
    archive_file: Option<Arc<DataFile>>,
    /// The archive's list of filters, which grows with the depth.
    index_memory: Claim<'a>,
    pub depth: usize,
    /// The number of positions in all layers so far.
    pub seen: u64,
}

impl<'a, W: Width> Frontier<'a, W> {
    /// Starts from distinct keys.
    pub fn new(
        context: Context<'a>,
        graph: &'a dyn Graph,
        width: W,
        seeds: &[u64],
    ) -> Result<Self, Stop> {
        // Each shard of the next layers would otherwise have to look through all the seeds.
        let count = (seeds.len() / SHARD_WORDS).next_power_of_two().min(MAX_SHARDS);
        let mut shards: Vec<_> = (0..count).map(|_| KeyList::default()).collect();
        for key in seeds.chunks_exact(width.words()) {
            shards[shard_of(width.hash(key), count)].push(key, context.pool)?;
        }
        Ok(Self {
            context,
            graph,
            width,
            workers: Vec::new(),
            previous: Layer::new(vec![KeyList::default()]),
            current: Layer::new(shards),
            archive: None,
            archive_file: None,
            index_memory: context.budget.claim(),
            depth: 0,
            seen: (seeds.len() / width.words()) as u64,
        })
    }

    /// Makes a new frontier remember its layers, for `filter`.
    pub fn archived(mut self) -> Result<Self, Stop> {
        let archive = self.archive.insert(Archive::new(self.context.filter));
        let store = |shard| archive.store(shard, self.width, self.context.pool, None);
        let filters = self.current.shards.iter().map(store).collect::<Result<_, _>>()?;
        archive.layers.push(filters);
        Ok(self)
    }

    /// The number of positions in the newest layer.
    pub fn len(&self) -> usize {
        self.current.words / self.width.words()
    }

    /// Visits the keys of the newest layer, a batch at a time.
    pub fn visit(&self, mut visit: impl FnMut(&[u64]) -> Result<(), Stop>) -> Result<(), Stop> {
        self.current.runs().try_for_each(|run| {
            run.visit(self.context.pool, &mut visit)?;
            self.context.budget.check()
        })
    }

    /// A test for the layer at one depth: true for every key in it, and for few others.
    pub fn filter(&self, depth: usize) -> impl FnMut(&[u64]) -> Result<bool, Stop> + '_ {
        self.archive.as_ref().expect("the frontier is archived").filter(depth, self.context.budget)
    }

    /// Makes the next layer. If it holds goals it is left unmade, and they are returned instead, in
    /// any order and with repeats. After that, or an error, the frontier cannot advance again.
    pub fn advance(&mut self) -> Result<Vec<u64>, Halt> {
        let folder =
            self.context.folder.filter(|_| self.context.eager || self.is_short_of_memory());
        let files = folder.map(|folder| self.move_to_disk(folder)).transpose()?;
        let (shards, threads) = self.shards_and_threads();
        self.add_workers(threads)?;
        let Self { context, graph, width, .. } = *self;
        let (previous, current, archive) = (&self.previous, &self.current, self.archive.as_ref());
        let depth = self.depth + 1;
        let builder =
            LayerBuilder { context, graph, width, previous, current, depth, archive, files };
        let mut shards: Vec<Shard> = (0..shards).map(|_| Shard::default()).collect();
        match &mut shards[..] {
            [whole] => builder.build_serially(&mut self.workers[0], whole)?,
            shards => builder.build_in_shards(&mut self.workers[..threads], shards)?,
        }
        let (mut lists, mut filters) =
            (Vec::with_capacity(shards.len()), Vec::with_capacity(shards.len()));
        for Shard { list, filter } in shards {
            lists.push(list);
            filters.extend(filter);
        }
        let mut next = Layer::new(lists);
        let goals = self.take_found();
        if context.work.is_spent() || !goals.is_empty() {
            next.clear(context.pool);
            return if context.work.is_spent() { Err(Halt::Spent) } else { Ok(goals) };
        }
        if let Some(archive) = &mut self.archive {
            self.index_memory.add(size_of_val(&*filters) + 64)?;
            archive.layers.push(filters);
        }
        self.previous.clear(context.pool);
        self.previous = std::mem::replace(&mut self.current, next);
        (self.depth, self.seen) = (depth, self.seen + self.len() as u64);
        Ok(goals)
    }

    /// The keys that are in the newest layers of both frontiers.
    pub fn meet(&mut self, other: &Self) -> Result<Vec<u64>, Stop> {
        let (threads, taken) = (self.shards_and_threads().1, AtomicUsize::new(0));
        self.add_workers(threads)?;
        let (ours, theirs, width) = (&self.current, &other.current, self.width);
        let Context { pool, budget, .. } = self.context;
        let shards = ours.shards.len().max(theirs.shards.len());
        let next_shard = || Some(taken.fetch_add(1, Relaxed)).filter(|&shard| shard < shards);
        budget.in_parallel(&mut self.workers[..threads], |Worker { table, found, .. }| {
            while let Some(shard) = next_shard() {
                table.clear();
                let words =
                    ours.words_in_shard(shard, shards) + theirs.words_in_shard(shard, shards);
                ours.visit_shard((shard, shards), width, pool, |keys| {
                    if !table.has_room_for(keys.len()) {
                        table.refill(words, keys.len(), |restore| {
                            theirs.visit_shard((shard, shards), width, pool, restore)
                        })?;
                    }
                    if table.insert(keys) * width.words() < keys.len() {
                        let mut shared: HashSet<_> = keys.chunks(width.words()).collect();
                        table.take_new(|new| {
                            new.chunks(width.words()).for_each(|key| _ = shared.remove(key));
                            Ok(())
                        })?;
                        shared.into_iter().try_for_each(|key| found.record(key))?;
                    }
                    table.skip_new();
                    budget.check()
                })?;
                table.clear();
            }
            Ok(())
        })?;
        Ok(self.take_found())
    }

    fn take_found(&mut self) -> Vec<u64> {
        // The first list is moved, since a copy of it would not be claimed.
        let lists = self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.found.keys));
        lists
            .reduce(|mut all, more| {
                all.extend(more);
                all
            })
            .unwrap_or_default()
    }

    /// About how many words the next layer will have, or as many as this one if that is more.
    fn coming_words(&self) -> usize {
        let words = self.current.words;
        let growth = words as f64 / self.previous.words.max(1) as f64;
        (words as f64 * growth.clamp(1.0, MOST_GROWTH)) as usize
    }

    /// Whether the next layer and its successors might take too much of what is left.
    fn is_short_of_memory(&self) -> bool {
        let room = self.context.room();
        room / 6 < 8 * self.coming_words() || room < self.context.pool.lent_bytes()
    }

    /// Writes out all that the frontier holds in memory.
    pub(super) fn move_to_disk(&mut self, folder: &Folder) -> Result<LayerFiles, Stop> {
        let Context { pool, budget, .. } = self.context;
        for layer in [&mut self.previous, &mut self.current] {
            let mut held = layer.shards.iter_mut().filter(|list| list.is_in_memory()).peekable();
            if held.peek().is_some() {
                let file = folder.new_file()?;
                held.try_for_each(|list| list.spill(&file, pool).and_then(|()| budget.check()))?;
            }
        }
        let archive_file = self.archive_file.take().map_or_else(|| folder.new_file(), Ok)?;
        let archive_file = self.archive_file.insert(archive_file);
        self.archive.iter_mut().try_for_each(|it| it.spill(archive_file, self.context))?;
        Ok(LayerFiles { layer: folder.new_file()?, archive: Arc::clone(archive_file) })
    }

    /// How many shards the next layer gets, and how many threads make it.
    fn shards_and_threads(&self) -> (usize, usize) {
        let Context { pool, budget, eager, .. } = self.context;
        let words = self.coming_words();
        if !eager && words < 2 * THREAD_WORDS {
            return (1, 1);
        }
        let threads = budget.threads().min(if eager { words } else { words / THREAD_WORDS }).max(1);
        // A duplicate table can take 200 bytes for each word of a shard, in each of two frontiers.
        let shard_words = (self.context.room() / (1024 * threads)).clamp(BLOCK_WORDS, SHARD_WORDS);
        let wanted = match (eager, threads) {
            (true, _) => words.div_ceil(2).min(16),
            (false, 1) => words.div_ceil(shard_words),
            // Several shards for each thread let them finish together.
            (false, _) => words.div_ceil(shard_words).max(4 * threads),
        };
        // Each worker holds an open block for each shard, and those must leave room for the rest.
        let open_blocks = (self.context.room() / (6 * pool.block_bytes())).max(2);
        let shards = wanted.next_power_of_two().min(MAX_SHARDS).min(1 << open_blocks.ilog2());
        (shards, threads.min(shards).min(open_blocks / shards))
    }

    fn add_workers(&mut self, count: usize) -> Result<(), Stop> {
        while self.workers.len() < count {
            self.workers.push(Worker::new(self.graph, self.width, self.context.budget)?);
        }
        Ok(())
    }
}

impl<W> Drop for Frontier<'_, W> {
    fn drop(&mut self) {
        let pool = self.context.pool;
        self.previous.clear(pool);
        self.current.clear(pool);
        self.archive.iter_mut().for_each(|archive| archive.clear(pool));
    }
}
