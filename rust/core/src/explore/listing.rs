//! A table's positions and moves, a part at a time, for exports.

use std::ops::Range;

use super::DistanceTable;
use crate::model::Piece;
use crate::runtime::{Budget, Stop, Work};

/// Moves are listed for boards of so many cells together, since on a large board one position may
/// have tens of thousands.
const CELLS_AT_A_TIME: usize = 4096;

/// How to paint a position as bytes.
pub struct Stencil<'a> {
    /// The bytes of one cell.
    pub size: usize,
    /// The board without pieces, row by row. Each row may end in as many further cells.
    pub floor: &'a [u8],
    /// What each of the start's pieces shows in its cells.
    pub marks: &'a [u8],
}

impl DistanceTable {
    /// Each position, with its pieces in the order of the start's. Interchangeable pieces take
    /// their places in reading order.
    fn positions(&self, numbers: &[usize]) -> impl Iterator<Item = Vec<Piece>> {
        let start = self.owned.puzzle().start();
        let mut order: Vec<usize> = (0..start.len()).collect();
        order.sort_by_key(|&index| start[index]);
        let mut sorted = Vec::new();
        numbers.iter().map(move |&number| {
            let mut pieces = self.pieces(number);
            sorted.clone_from(&pieces);
            sorted.sort_unstable();
            sorted.iter().zip(&order).for_each(|(&piece, &index)| pieces[index] = piece);
            pieces
        })
    }

    /// For each position, the row and the column of each of the start's pieces.
    pub fn places(&self, numbers: &[usize]) -> Vec<[u8; 2]> {
        let frame = self.owned.puzzle().frame();
        self.positions(numbers).flatten().map(|piece| frame.coordinates(piece.place)).collect()
    }

    /// Paints the positions one after another. Each takes as many bytes as the stencil's floor.
    pub fn paint(&self, numbers: &[usize], stencil: &Stencil, bytes: &mut [u8]) {
        let (puzzle, &Stencil { size, floor, marks }) = (self.owned.puzzle(), stencil);
        let row_bytes = floor.len() / puzzle.frame().height;
        for (pieces, picture) in self.positions(numbers).zip(bytes.chunks_exact_mut(floor.len())) {
            picture.copy_from_slice(floor);
            for (piece, mark) in pieces.into_iter().zip(marks.chunks_exact(size)) {
                let (row, col) = puzzle.frame().point(piece.place);
                for &(down, across) in puzzle.kind(piece.kind).shape.points() {
                    let at = (row + down) as usize * row_bytes + (col + across) as usize * size;
                    picture[at..at + size].copy_from_slice(mark);
                }
            }
        }
    }

    /// How many moves lead out of these positions.
    pub fn count_moves(&self, numbers: Range<usize>, budget: &Budget) -> Result<u64, Stop> {
        let words = self.owned.space().key_words();
        let keys = &self.layers.table.keys()[numbers.start * words..numbers.end * words];
        let (mut expander, mut count) = (self.owned.space().expander(self.metric), 0);
        Work::unbounded(budget, |_| {
            keys.chunks(self.owned.chunk() * words).try_for_each(|parents| {
                expander.expand(parents, &mut |batch| {
                    count += (batch.keys.len() / words) as u64;
                    Ok(budget.check()?)
                })
            })
        })?;
        Ok(count)
    }

    /// The pairs of positions that are one move apart, in order, with the lower number from `first`
    /// on. It ends soon after there are `enough`, and gives the number to go on from.
    pub fn edges(
        &self,
        mut first: usize,
        enough: usize,
        budget: &Budget,
    ) -> Result<(Vec<[u32; 2]>, usize), Stop> {
        let (space, table) = (self.owned.space(), &self.layers.table);
        let (mut expander, mut claim) = (space.expander(self.metric), budget.claim());
        let (words, mut edges) = (space.key_words(), Vec::new());
        let parents = CELLS_AT_A_TIME.div_ceil(self.owned.puzzle().frame().area());
        Work::unbounded(budget, |_| {
            while first < table.len() && edges.len() < enough {
                let (known, end) = (edges.len(), table.len().min(first + parents));
                expander.expand(&table.keys()[first * words..end * words], &mut |batch| {
                    claim.reserve(&mut edges, batch.keys.len() / words)?;
                    table.warm(batch.keys);
                    for (index, key) in batch.keys.chunks_exact(words).enumerate() {
                        if let Some(to) = table.find(key).filter(|&to| to > first) {
                            let from = first + (batch.edge)(index).parent;
                            edges.extend((from < to).then_some([from as u32, to as u32]));
                        }
                    }
                    Ok(budget.check()?)
                })?;
                edges[known..]
                    .sort_unstable_by_key(|&[from, to]| u64::from(from) << 32 | u64::from(to));
                first = end;
            }
            Ok(())
        })?;
        Ok((edges, first))
    }
}
