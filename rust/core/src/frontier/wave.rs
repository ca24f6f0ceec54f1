//! A search that spreads out one layer at a time.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::archive::Archive;
use super::crew::{Crew, Worker};
use super::graph::Graph;
use super::growth::{Files, Growth, Part};
use super::layer::Layer;
use super::pile::{BLOCK_WORDS, Pile};
use crate::algorithms::Width;
use crate::runtime::{DataFile, Folder, Halt, Stop};

/// The words of one layer that go into a part; three layers of it then fit a core's own cache.
const PART_WORDS: usize = 8 << 10;
/// The first layers can grow by any factor, but that says little about the next.
const MOST_GROWTH: f64 = 32.0;
const MAX_PARTS: usize = 4096;
/// A thread is worth starting for this many words of a layer.
const THREAD_WORDS: usize = 1 << 10;

pub struct Wave<'a, W> {
    crew: Crew<'a>,
    graph: &'a dyn Graph,
    width: W,
    workers: Vec<Worker<'a, W>>,
    pub(super) previous: Layer,
    pub(super) current: Layer,
    /// A wave that is never walked back has none.
    pub(super) archive: Option<Archive>,
    archive_file: Option<Arc<DataFile>>,
    pub depth: usize,
    /// The number of positions in all layers so far.
    pub seen: u64,
}

impl<'a, W: Width> Wave<'a, W> {
    /// Starts from distinct keys.
    pub fn new(
        crew: Crew<'a>,
        graph: &'a dyn Graph,
        width: W,
        seeds: &[u64],
    ) -> Result<Self, Stop> {
        let mut pile = Pile::default();
        pile.extend(seeds, crew.pool)?;
        Ok(Self {
            crew,
            graph,
            width,
            workers: Vec::new(),
            previous: Layer::new(vec![Pile::default()]),
            current: Layer::new(vec![pile]),
            archive: None,
            archive_file: None,
            depth: 0,
            seen: (seeds.len() / width.words()) as u64,
        })
    }

    /// Makes a new wave remember its layers, for `filter`.
    pub fn archived(mut self) -> Result<Self, Stop> {
        let archive = self.archive.insert(Archive::default());
        let digest = archive.digest(&self.current.parts[0], self.width, self.crew.pool, None)?;
        archive.layers.push(vec![digest]);
        Ok(self)
    }

    /// The number of positions in the newest layer.
    pub fn len(&self) -> usize {
        self.current.words / self.width.words()
    }

    /// Visits the keys of the newest layer, a batch at a time.
    pub fn visit(&self, mut visit: impl FnMut(&[u64]) -> Result<(), Stop>) -> Result<(), Stop> {
        self.current.runs().try_for_each(|run| {
            run.visit(self.crew.pool, &mut visit)?;
            self.crew.budget.check()
        })
    }

    /// A test for the layer at one depth: true for every key in it, and for hardly any other.
    pub fn filter(&self, depth: usize) -> impl FnMut(&[u64]) -> Result<bool, Stop> + '_ {
        self.archive.as_ref().expect("the wave is archived").filter(depth, self.crew.budget)
    }

    /// Makes the next layer. If it holds goals it is left unmade, and they are returned instead,
    /// in any order and with repeats. After that, or an error, the wave cannot advance again.
    pub fn advance(&mut self) -> Result<Vec<u64>, Halt> {
        let folder = self.crew.folder.filter(|_| self.crew.eager || self.is_short_of_memory());
        let files = folder.map(|folder| self.move_to_disk(folder)).transpose()?;
        let (parts, hands) = self.division();
        self.hire(hands)?;
        let Self { crew, graph, width, .. } = *self;
        let (previous, current, archive) = (&self.previous, &self.current, self.archive.as_ref());
        let depth = self.depth + 1;
        let growth = Growth { crew, graph, width, previous, current, depth, archive, files };
        let mut parts: Vec<Part> = (0..parts).map(|_| Part::default()).collect();
        match &mut parts[..] {
            [whole] => growth.alone(&mut self.workers[0], whole)?,
            parts => growth.in_parts(&mut self.workers[..hands], parts)?,
        }
        let digests = parts.iter_mut().filter_map(|part| part.digest.take()).collect();
        let mut next = Layer::new(parts.into_iter().map(|part| part.pile).collect());
        let goals = self.take_found();
        if crew.work.is_spent() || !goals.is_empty() {
            next.clear(crew.pool);
            return if crew.work.is_spent() { Err(Halt::Spent) } else { Ok(goals) };
        }
        if let Some(archive) = &mut self.archive {
            archive.layers.push(digests);
        }
        self.previous.clear(crew.pool);
        self.previous = std::mem::replace(&mut self.current, next);
        (self.depth, self.seen) = (depth, self.seen + self.len() as u64);
        Ok(goals)
    }

    /// The keys that are in the newest layers of both waves.
    pub fn meet(&mut self, other: &Self) -> Result<Vec<u64>, Stop> {
        let (hands, taken) = (self.division().1, AtomicUsize::new(0));
        self.hire(hands)?;
        let (ours, theirs, width) = (&self.current, &other.current, self.width);
        let Crew { pool, budget, .. } = self.crew;
        let parts = ours.parts.len().max(theirs.parts.len());
        let next_part = || Some(taken.fetch_add(1, Relaxed)).filter(|&part| part < parts);
        budget.in_parallel(&mut self.workers[..hands], |Worker { sieve, found, .. }| {
            while let Some(part) = next_part() {
                sieve.clear();
                let words = ours.words_in_part(part, parts) + theirs.words_in_part(part, parts);
                ours.visit_part((part, parts), width, pool, |keys| {
                    if !sieve.has_room_for(keys.len()) {
                        sieve.refill(words, keys.len(), |restore| {
                            theirs.visit_part((part, parts), width, pool, restore)
                        })?;
                    }
                    let fresh = sieve.admit(keys);
                    if fresh.len() < keys.len() {
                        let fresh: HashSet<_> = fresh.chunks(width.words()).collect();
                        let mut shared =
                            keys.chunks(width.words()).filter(|it| !fresh.contains(it));
                        shared.try_for_each(|key| found.note(key))?;
                    }
                    budget.check()
                })?;
                sieve.clear();
            }
            Ok(())
        })?;
        Ok(self.take_found())
    }

    fn take_found(&mut self) -> Vec<u64> {
        self.workers.iter_mut().flat_map(|worker| worker.found.keys.drain(..)).collect()
    }

    /// About how many words the next layer will have, or as many as this one if that is more.
    fn coming_words(&self) -> usize {
        let words = self.current.words;
        let growth = words as f64 / self.previous.words.max(1) as f64;
        (words as f64 * growth.clamp(1.0, MOST_GROWTH)) as usize
    }

    /// Whether the next layer and its successors might take too much of what is left.
    fn is_short_of_memory(&self) -> bool {
        let room = self.crew.room();
        room / 6 < 8 * self.coming_words() || room < self.crew.pool.lent_bytes()
    }

    /// Writes out all that the wave holds in memory.
    pub(super) fn move_to_disk(&mut self, folder: &Folder) -> Result<Files, Stop> {
        let Crew { pool, budget, .. } = self.crew;
        for layer in [&mut self.previous, &mut self.current] {
            let mut held = layer.parts.iter_mut().filter(|pile| pile.is_in_memory()).peekable();
            if held.peek().is_some() {
                let file = folder.new_file()?;
                held.try_for_each(|pile| pile.spill(&file, pool).and_then(|()| budget.check()))?;
            }
        }
        let archive_file = self.archive_file.take().map_or_else(|| folder.new_file(), Ok)?;
        let archive_file = self.archive_file.insert(archive_file);
        self.archive.iter_mut().try_for_each(|it| it.spill(archive_file, pool, budget))?;
        Ok(Files { layer: folder.new_file()?, archive: Arc::clone(archive_file) })
    }

    /// How many parts the next layer gets, and how many threads make it.
    fn division(&self) -> (usize, usize) {
        let Crew { pool, budget, eager, .. } = self.crew;
        let words = self.coming_words();
        if !eager && words < 2 * THREAD_WORDS {
            return (1, 1);
        }
        let hands = budget.threads().min(if eager { words } else { words / THREAD_WORDS }).max(1);
        // A sieve can take 200 bytes for each word of a part, and two waves each have their own.
        let part_words = (self.crew.room() / (1024 * hands)).clamp(BLOCK_WORDS, PART_WORDS);
        let wanted = match (eager, hands) {
            (true, _) => words.div_ceil(2).min(16),
            (false, 1) => words.div_ceil(part_words),
            // Several parts for each thread let them finish together.
            (false, _) => words.div_ceil(part_words).max(4 * hands),
        };
        // Each worker holds an open block for each part, and those must leave room for the rest.
        let open_blocks = (self.crew.room() / (6 * pool.block_bytes())).max(2);
        let parts = wanted.next_power_of_two().min(MAX_PARTS).min(1 << open_blocks.ilog2());
        (parts, hands.min(parts).min(open_blocks / parts))
    }

    fn hire(&mut self, count: usize) -> Result<(), Stop> {
        while self.workers.len() < count {
            self.workers.push(Worker::new(self.graph, self.width, self.crew.budget)?);
        }
        Ok(())
    }
}

impl<W> Drop for Wave<'_, W> {
    fn drop(&mut self) {
        let pool = self.crew.pool;
        self.previous.clear(pool);
        self.current.clear(pool);
        self.archive.iter_mut().for_each(|archive| archive.clear(pool));
    }
}
