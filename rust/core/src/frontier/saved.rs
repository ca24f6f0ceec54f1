//! A wave between two layers, as it is kept in a work folder.

use serde::{Deserialize, Serialize};

use super::archive::{Archive, Digest, Home};
use super::crew::Crew;
use super::graph::Graph;
use super::layer::Layer;
use super::pile::Pile;
use super::wave::Wave;
use crate::algorithms::Width;
use crate::runtime::{Folder, Loading, Saving, Span, Stop};

#[derive(Serialize, Deserialize)]
pub struct SavedWave {
    seen: u64,
    /// The extents of each part of the previous layer, and of the current one.
    layers: [Vec<Vec<Span>>; 2],
    /// For each depth and part, the number of buckets and the extent of the digest.
    archive: Vec<Vec<(usize, Span)>>,
}

impl SavedWave {
    /// Moves an archived wave to disk, and says where it lies.
    pub fn of(
        wave: &mut Wave<impl Width>,
        folder: &Folder,
        saving: &mut Saving,
    ) -> Result<Self, Stop> {
        wave.move_to_disk(folder)?;
        let layers = [&wave.previous, &wave.current].map(|layer| {
            let spans = |pile: &Pile| pile.stored.iter().map(|it| saving.span(it)).collect();
            layer.parts.iter().map(spans).collect()
        });
        let mut describe = |Digest { buckets, home }: &Digest| match home {
            Home::Disk(extent) => (*buckets, saving.span(extent)),
            Home::Log { .. } => unreachable!("the archive has just been moved to disk"),
        };
        let digests = wave.archive.iter().flat_map(|archive| &archive.layers);
        let archive = digests.map(|parts| parts.iter().map(&mut describe).collect()).collect();
        Ok(Self { seen: wave.seen, layers, archive })
    }

    pub fn restore<'a, W: Width>(
        &self,
        crew: Crew<'a>,
        graph: &'a dyn Graph,
        width: W,
        loading: &Loading,
    ) -> Result<Wave<'a, W>, Stop> {
        let extent = |&span: &Span| loading.extent(span, crew.budget);
        let pile = |spans: &Vec<Span>| each(spans, extent).map(Pile::stored);
        let digest = |(buckets, span): &(usize, Span)| {
            Ok(Digest { buckets: *buckets, home: Home::Disk(extent(span)?) })
        };
        let mut wave = Wave::new(crew, graph, width, &[])?;
        wave.previous = Layer::new(each(&self.layers[0], pile)?);
        wave.current = Layer::new(each(&self.layers[1], pile)?);
        wave.archive.insert(Archive::default()).layers =
            each(&self.archive, |parts| each(parts, digest))?;
        (wave.depth, wave.seen) = (self.archive.len() - 1, self.seen);
        Ok(wave)
    }
}

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> Result<U, Stop>) -> Result<Vec<U>, Stop> {
    items.iter().map(convert).collect()
}
