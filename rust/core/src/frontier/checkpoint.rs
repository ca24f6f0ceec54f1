//! A frontier between two layers, as it is kept in a work folder.

use serde::{Deserialize, Serialize};

use super::{Archive, Filter, Frontier, KeyList, Layer, Storage};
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

impl<W: Width> Frontier<'_, W> {
    /// Moves an archived frontier to disk, and says where it lies.
    pub fn save(&mut self, folder: &Folder, saving: &mut Saving) -> Result<SavedFrontier, Stop> {
        self.move_to_disk(folder)?;
        let layers = [&self.previous, &self.current].map(|layer| {
            let spans = |list: &KeyList| list.stored.iter().map(|it| saving.span(it)).collect();
            layer.shards.iter().map(spans).collect()
        });
        let mut describe = |Filter { buckets, storage }: &Filter| match storage {
            Storage::Disk(extent) => (*buckets, saving.span(extent)),
            Storage::Memory { .. } => unreachable!("the archive has just been moved to disk"),
        };
        let filters = self.archive.iter().flat_map(|archive| &archive.layers);
        let archive = filters.map(|shards| shards.iter().map(&mut describe).collect()).collect();
        Ok(SavedFrontier { seen: self.seen, layers, archive })
    }

    /// Turns a frontier without seeds into the one that was saved.
    pub fn restored(mut self, saved: &SavedFrontier, loading: &Loading) -> Result<Self, Stop> {
        let extent = |&span: &Span| loading.extent(span, self.context.budget);
        let list = |spans: &Vec<Span>| each(spans, extent).map(KeyList::stored);
        let filter = |(buckets, span): &(usize, Span)| {
            Ok(Filter { buckets: *buckets, storage: Storage::Disk(extent(span)?) })
        };
        self.previous = Layer::new(each(&saved.layers[0], list)?);
        self.current = Layer::new(each(&saved.layers[1], list)?);
        self.archive.insert(Archive::new(self.context.filter)).layers =
            each(&saved.archive, |shards| each(shards, filter))?;
        (self.depth, self.seen) = (saved.archive.len() - 1, saved.seen);
        Ok(self)
    }
}

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> Result<U, Stop>) -> Result<Vec<U>, Stop> {
    items.iter().map(convert).collect()
}
