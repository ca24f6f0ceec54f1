//! Turns bitboard positions into keys and back.
//!
//! The *anchors* of a position are its holes and the places of its pieces. Each has a code: 0 for a
//! hole, else its kind plus one. Listed in reading order the codes fix the position, since each
//! anchor is the first cell that the earlier ones leave uncovered. A position is held as one
//! *plane* for each bit of the code, and its key is the planes' bits under the anchors, plane after
//! plane.
//!
//! Where the whole planes fit one word, as on Klotski's board, they are the key as they stand.

use super::{Bits, COLUMN, Column, Pext, Portable, mask, update};
use crate::model::{Piece, Puzzle};

/// Enough planes for 127 kinds.
pub const MAX_PLANES: usize = 7;
const MAX_ANCHORS: usize = 128;
/// How many keys are decoded in step, to hide the latency of each one's chain of anchors.
const INTERLEAVE: usize = 4;

/// For each byte, its eight bits as eight bytes.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | (byte as u64 & 1);
        byte += 1;
    }
    table
};

pub struct PositionBatch<B> {
    pub anchors: Column<B>,
    /// Boxed, since an expander is built on the stack, and two batches would take 64 KiB of it.
    pub planes: Box<[Column<B>; MAX_PLANES]>,
}

impl<B: Bits> PositionBatch<B> {
    pub fn new() -> Self {
        let Ok(planes) = vec![[B::NONE; COLUMN]; MAX_PLANES].try_into() else { unreachable!() };
        Self { anchors: [B::NONE; COLUMN], planes }
    }

    #[inline(always)]
    pub fn find_holes(&self, holes: &mut Column<B>, count: usize, planes: usize) {
        update(holes, count, |at, _| self.anchors[at]);
        for plane in &self.planes[..planes] {
            update(holes, count, |at, holes| holes & !plane[at]);
        }
    }

    /// Writes the places of the pieces that have this code.
    #[inline(always)]
    pub fn find_pieces(&self, code: &[B], pieces: &mut Column<B>, count: usize) {
        update(pieces, count, |_, _| !B::NONE);
        for (plane, &marked) in self.planes.iter().zip(code) {
            update(pieces, count, |at, pieces| pieces & (plane[at] ^ !marked));
        }
    }
}

/// A move within a batch. `from` and `to` are bit indices.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct Move {
    pub parent: u8,
    pub kind: u8,
    pub from: u8,
    pub to: u8,
}

/// What putting each kind at each place changes, so that a move is an XOR.
pub struct MoveMasks<B> {
    area: usize,
    /// For each kind and place: its anchor, and its other cells.
    cells: Vec<(B, B)>,
    /// For each kind and plane: all ones if the code has that bit.
    codes: Vec<[B; MAX_PLANES]>,
    /// For each kind and place, its bits of a key of whole planes, if keys are such.
    key_bits: Vec<u64>,
}

impl<B: Bits> MoveMasks<B> {
    /// The masks of each piece's `image`.
    pub fn new(puzzle: &Puzzle, image: impl Fn(Piece) -> Piece) -> Self {
        let area = puzzle.frame().area();
        let mut cells = vec![(B::NONE, B::NONE); puzzle.kinds().len() * area];
        let mut codes = vec![[B::NONE; MAX_PLANES]; puzzle.kinds().len()];
        for kind in 0..puzzle.kinds().len() {
            for (at, place) in puzzle.frame().cells().enumerate() {
                if puzzle.admits(Piece { kind, place }) {
                    let piece = image(Piece { kind, place });
                    let body: B = mask(puzzle, puzzle.cells_of(piece));
                    cells[kind * area + at] = (body ^ body.without_lowest(), body.without_lowest());
                    codes[kind] = code_masks(piece.kind);
                }
            }
        }
        let bits = |(at, &(anchor, _)): (usize, &(B, B))| {
            let planes = codes[at / area].iter().take(planes_of(puzzle)).enumerate();
            planes.map(|(plane, &marked)| ((anchor & marked).into() as u64) << (plane * area)).sum()
        };
        let whole = if has_whole_planes(puzzle) { &cells[..] } else { &[] };
        Self { area, key_bits: whole.iter().enumerate().map(bits).collect(), cells, codes }
    }

    #[inline(always)]
    pub fn code(&self, kind: usize) -> &[B; MAX_PLANES] {
        &self.codes[kind]
    }
}

fn code_masks<B: Bits>(kind: usize) -> [B; MAX_PLANES] {
    std::array::from_fn(|plane| B::all_if((kind + 1) >> plane & 1 == 1))
}

fn planes_of(puzzle: &Puzzle) -> usize {
    puzzle.kinds().len().ilog2() as usize + 1
}

fn has_whole_planes(puzzle: &Puzzle) -> bool {
    planes_of(puzzle) * puzzle.frame().area() <= 64
}

pub struct Codec<B> {
    pub words: usize,
    pub planes: usize,
    /// The bits of a key that each plane takes.
    field: usize,
    whole_planes: bool,
    kinds: usize,
    /// The cells that are not walls.
    pub floor: B,
    /// For each code, its cells with the anchor at bit 0.
    bodies: [B; 1 << MAX_PLANES],
}

impl<B: Bits> Codec<B> {
    pub fn new(puzzle: &Puzzle, bodies_of_kinds: impl Iterator<Item = B>) -> Self {
        let planes = planes_of(puzzle);
        let (whole_planes, kinds) = (has_whole_planes(puzzle), puzzle.kinds().len());
        let anchors = puzzle.start().len() + puzzle.hole_count();
        let field = if whole_planes { puzzle.frame().area() } else { anchors };
        let mut bodies = [B::ONE; 1 << MAX_PLANES];
        bodies[1..].iter_mut().zip(bodies_of_kinds).for_each(|(slot, body)| *slot = body);
        let floor = mask(puzzle, puzzle.frame().cells().filter(|&cell| !puzzle.is_wall(cell)));
        Self {
            words: (planes * field).div_ceil(64),
            planes,
            field,
            whole_planes,
            kinds,
            floor,
            bodies,
        }
    }

    pub fn key_of(&self, puzzle: &Puzzle, pieces: &[Piece]) -> Vec<u64> {
        let (mut anchors, mut planes) = (self.floor, [B::NONE; MAX_PLANES]);
        for piece in pieces {
            let (place, code) = (puzzle.frame().rank(piece.place) as u32, piece.kind + 1);
            anchors = anchors ^ (self.bodies[code].without_lowest() << place);
            for (plane, bits) in planes[..self.planes].iter_mut().enumerate() {
                *bits |= B::bit(place) & B::all_if(code >> plane & 1 == 1);
            }
        }
        let mut key = vec![0; self.words];
        for (plane, bits) in planes[..self.planes].iter().enumerate() {
            let field = if self.whole_planes { *bits } else { bits.extract(anchors, Portable) };
            self.write_field::<0>(&mut key, plane, field);
        }
        key
    }

    /// The kind and the bit of each piece of one key.
    pub fn places<'a>(&'a self, key: &'a [u64]) -> impl Iterator<Item = (usize, usize)> + 'a {
        let mut uncovered = self.floor;
        (0..self.field).filter_map(move |anchor| {
            let bit = |at: usize| (key[at / 64] >> (at % 64)) as usize & 1;
            let code: usize =
                (0..self.planes).map(|plane| bit(plane * self.field + anchor) << plane).sum();
            let place = if self.whole_planes { anchor as u32 } else { uncovered.lowest_index() };
            uncovered = uncovered ^ (self.bodies[code] << place);
            Some((code.checked_sub(1)?, place as usize))
        })
    }

    /// Decodes up to `BATCH` keys. `WORDS` and `PLANES` are this codec's own, or 0 to look them up.
    #[inline(always)]
    pub fn decode<const WORDS: usize, const PLANES: usize>(
        &self,
        keys: &[u64],
        positions: &mut PositionBatch<B>,
        cpu: impl Pext,
    ) {
        let (words, planes) = self.size::<WORDS, PLANES>();
        if WORDS < 2 && self.whole_planes {
            return self.decode_whole(keys, positions, planes);
        }
        let count = keys.len() / words;
        let mut codes = [[0u8; MAX_ANCHORS]; INTERLEAVE];
        for first in (0..count).step_by(INTERLEAVE) {
            let mut fields = [[B::NONE; MAX_PLANES]; INTERLEAVE];
            for lane in 0..INTERLEAVE {
                let key = &keys[(first + lane).min(count - 1) * words..][..words];
                for (plane, field) in fields[lane][..planes].iter_mut().enumerate() {
                    *field = self.read_field::<WORDS>(key, plane);
                }
            }
            for octet in 0..self.field.div_ceil(8).min(MAX_ANCHORS / 8) {
                for lane in 0..INTERLEAVE {
                    let mut eight = 0;
                    for (plane, &field) in fields[lane][..planes].iter().enumerate() {
                        eight |=
                            SPREAD[(field >> (8 * octet as u32)).into() as usize & 0xff] << plane;
                    }
                    codes[lane].as_chunks_mut().0[octet] = eight.to_le_bytes();
                }
            }
            let (mut uncovered, mut anchors) = ([self.floor; INTERLEAVE], [B::NONE; INTERLEAVE]);
            for at in 0..self.field.min(MAX_ANCHORS) {
                for (lane, codes) in codes.iter().enumerate() {
                    let place = uncovered[lane].lowest_index();
                    let body = self.bodies[usize::from(codes[at]) % self.bodies.len()];
                    anchors[lane] |= B::bit(place);
                    uncovered[lane] = uncovered[lane] ^ (body << place);
                }
            }
            for lane in 0..INTERLEAVE {
                let at = (first + lane) % COLUMN;
                positions.anchors[at] = anchors[lane];
                for (plane, field) in positions.planes.iter_mut().zip(&fields[lane][..planes]) {
                    plane[at] = field.deposit(anchors[lane], cpu);
                }
            }
        }
    }

    #[inline(always)]
    fn decode_whole(&self, keys: &[u64], positions: &mut PositionBatch<B>, planes: usize) {
        for (plane, column) in positions.planes[..planes].iter_mut().enumerate() {
            for (bits, key) in column.iter_mut().zip(keys) {
                *bits = B::truncate((key >> (plane * self.field)).into()) & self.floor;
            }
        }
        update(&mut positions.anchors, keys.len(), |_, _| self.floor);
        let mut places = [B::NONE; COLUMN];
        for kind in (0..self.kinds).filter(|kind| self.bodies[kind + 1] != B::ONE) {
            positions.find_pieces(&code_masks(kind)[..planes], &mut places, keys.len());
            let mut rest = self.bodies[kind + 1].without_lowest();
            while rest.any() {
                let offset = rest.lowest_index();
                update(&mut positions.anchors, keys.len(), |at, all| all ^ places[at] << offset);
                rest = rest.without_lowest();
            }
        }
    }

    #[inline(always)]
    fn encode_whole(
        &self,
        planes: &[Column<B>],
        masks: &MoveMasks<B>,
        moves: &[Move],
        keys: &mut [u64],
    ) {
        let mut parents = [0; COLUMN];
        for (plane, column) in planes.iter().enumerate() {
            for (key, &bits) in parents.iter_mut().zip(column) {
                *key |= (bits.into() as u64) << (plane * self.field);
            }
        }
        for (step, key) in moves.iter().zip(keys) {
            let bits =
                |at: u8| masks.key_bits[usize::from(step.kind) * masks.area + usize::from(at)];
            *key = parents[usize::from(step.parent)] ^ bits(step.from) ^ bits(step.to);
        }
    }

    /// Writes the key of the position after each move.
    #[inline(always)]
    pub fn encode<const WORDS: usize, const PLANES: usize>(
        &self,
        positions: &PositionBatch<B>,
        masks: &MoveMasks<B>,
        moves: &[Move],
        keys: &mut [u64],
        cpu: impl Pext,
    ) {
        let (words, planes) = self.size::<WORDS, PLANES>();
        if WORDS < 2 && self.whole_planes {
            return self.encode_whole(&positions.planes[..planes], masks, moves, keys);
        }
        for (step, key) in moves.iter().zip(keys.chunks_exact_mut(words)) {
            let (parent, kind) = (usize::from(step.parent), usize::from(step.kind));
            let (old_anchor, old_rest) = masks.cells[kind * masks.area + usize::from(step.from)];
            let (new_anchor, new_rest) = masks.cells[kind * masks.area + usize::from(step.to)];
            let anchors = positions.anchors[parent] ^ old_rest ^ new_rest;
            let code = masks.code(kind);
            key.fill(0);
            for (plane, &marked) in code[..planes].iter().enumerate() {
                let bits = positions.planes[plane][parent] ^ ((old_anchor ^ new_anchor) & marked);
                self.write_field::<WORDS>(key, plane, bits.extract(anchors, cpu));
            }
        }
    }

    #[inline(always)]
    pub fn size<const WORDS: usize, const PLANES: usize>(&self) -> (usize, usize) {
        (
            if WORDS == 0 { self.words } else { WORDS },
            if PLANES == 0 { self.planes } else { PLANES },
        )
    }

    /// One plane's bits of a key. Those of later planes may follow them.
    #[inline(always)]
    fn read_field<const WORDS: usize>(&self, key: &[u64], plane: usize) -> B {
        let start = plane * self.field;
        B::truncate(match WORDS {
            1 => u128::from(key[0] >> start),
            2 => (u128::from(key[0]) | u128::from(key[1]) << 64) >> start,
            _ => {
                let word = |at: usize| u128::from(key.get(start / 64 + at).copied().unwrap_or(0));
                (word(0) | word(1) << 64) >> (start % 64) | word(2) << 64 << (64 - start % 64)
            }
        })
    }

    #[inline(always)]
    fn write_field<const WORDS: usize>(&self, key: &mut [u64], plane: usize, field: B) {
        let (start, field): (usize, u128) = (plane * self.field, field.into());
        match WORDS {
            1 => key[0] |= (field as u64) << start,
            2 => {
                key[0] |= (field << start) as u64;
                key[1] |= (field << start >> 64) as u64;
            }
            _ => {
                let shift = start % 64;
                let parts = [field << shift, field << shift >> 64, field >> 64 >> (64 - shift)];
                for (word, part) in key[start / 64..].iter_mut().zip(parts) {
                    *word |= part as u64;
                }
            }
        }
    }
}
