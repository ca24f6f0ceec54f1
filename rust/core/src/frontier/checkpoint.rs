//! A frontier between two layers, as it is kept in a work folder.

use serde::{Deserialize, Serialize};

use super::archive::{Archive, Filter, Storage};
use super::context::Context;
use super::graph::Graph;
use super::key_list::KeyList;
use super::layer::Layer;
use super::search::Frontier;
use crate::algorithms::Width;
use crate::runtime::{Folder, Loading, Saving, Span, Stop};

#[derive(Serialize, Deserialize)]
pub struct SavedFrontier {
    seen: u64,
    /// The extents of each shard of the previous layer, and of the current one.
    layers: [Vec<Vec<Span>>; 2],
    /// For each depth and shard, the number of buckets and the extent of the filter.
    archive: Vec<Vec<(usize, Span)>>,
}

impl SavedFrontier {
    /// Moves an archived frontier to disk, and says where it lies.
    pub fn of(
        frontier: &mut Frontier<impl Width>,
        folder: &Folder,
        saving: &mut Saving,
    ) -> Result<Self, Stop> {
        frontier.move_to_disk(folder)?;
        let layers = [&frontier.previous, &frontier.current].map(|layer| {
            let spans = |list: &KeyList| list.stored.iter().map(|it| saving.span(it)).collect();
            layer.shards.iter().map(spans).collect()
        });
        let mut describe = |Filter { buckets, storage }: &Filter| match storage {
            Storage::Disk(extent) => (*buckets, saving.span(extent)),
            Storage::Memory { .. } => unreachable!("the archive has just been moved to disk"),
        };
        let filters = frontier.archive.iter().flat_map(|archive| &archive.layers);
        let archive = filters.map(|shards| shards.iter().map(&mut describe).collect()).collect();
        Ok(Self { seen: frontier.seen, layers, archive })
    }

    pub fn restore<'a, W: Width>(
        &self,
        context: Context<'a>,
        graph: &'a dyn Graph,
        width: W,
        loading: &Loading,
    ) -> Result<Frontier<'a, W>, Stop> {
        let extent = |&span: &Span| loading.extent(span, context.budget);
        let list = |spans: &Vec<Span>| each(spans, extent).map(KeyList::stored);
        let filter = |(buckets, span): &(usize, Span)| {
            Ok(Filter { buckets: *buckets, storage: Storage::Disk(extent(span)?) })
        };
        let mut frontier = Frontier::new(context, graph, width, &[])?;
        frontier.previous = Layer::new(each(&self.layers[0], list)?);
        frontier.current = Layer::new(each(&self.layers[1], list)?);
        frontier.archive.insert(Archive::default()).layers =
            each(&self.archive, |shards| each(shards, filter))?;
        (frontier.depth, frontier.seen) = (self.archive.len() - 1, self.seen);
        Ok(frontier)
    }
}

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> Result<U, Stop>) -> Result<Vec<U>, Stop> {
    items.iter().map(convert).collect()
}
