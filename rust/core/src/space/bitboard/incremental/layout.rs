//! Where each piece's bits lie in an incremental key.
//!
//! The only piece of its kind has a field that holds the number of its place. The other kinds have
//! codes, and each bit of the code has a *plane*: a field with one bit for each place. The lowest
//! bits are for used operators, one for each piece in reading order.

use std::cmp::Reverse;

use crate::model::{Direction, Mirror, Piece, Puzzle};
use crate::space::bitboard::rules::KindRules;
use crate::space::bitboard::{Bits, MAX_PLANES, Pext, Portable};

/// A key of one word leaves the second at zero.
pub type Key = [u64; 2];

#[derive(Clone, Copy, Default)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    #[inline(always)]
    pub fn mask(self) -> u64 {
        low_bits(self.bits)
    }

    fn holding(self, value: u64) -> Key {
        let mut key = Key::default();
        key[self.word] = value << self.shift;
        key
    }
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub field: Field,
    pub places: u64,
}

#[derive(Clone, Copy)]
pub enum Coding {
    Single(Field),
    /// The planes in which the kind's places are set, as bits.
    Planes(u32),
}

pub struct Layout {
    pub words: usize,
    pub operator_bits: u64,
    /// For each kind, how it is written, and the places at which it may be.
    pub kinds: Vec<(Coding, u64)>,
    pub planes: Vec<Plane>,
}

/// How kinds share the planes.
#[derive(Clone, Copy, PartialEq)]
enum Planes {
    /// Binary codes, in planes without gaps. These are read by a shift.
    Whole,
    /// Binary codes, in planes that leave out the places where their kinds cannot be.
    Sparse,
    /// Such a plane for each kind, which is shorter if locks keep the kinds to a few lanes.
    OnePerKind,
}

impl Layout {
    /// The shortest layout, if any fits two words.
    pub fn new(
        puzzle: &Puzzle,
        rules: &[KindRules<u64>],
        mirror: Option<&Mirror>,
        has_marks: bool,
    ) -> Option<Self> {
        let lanes = lanes(puzzle, mirror);
        let places: Vec<_> = rules.iter().zip(lanes).map(|(it, lanes)| it.places & lanes).collect();
        let mut is_single: Vec<_> = puzzle.census(puzzle.start()).iter().map(|&n| n == 1).collect();
        for goal in puzzle.goals() {
            is_single.iter_mut().zip(puzzle.census(goal)).for_each(|(it, count)| *it &= count < 2);
        }
        // No key may be all zeros, as that of a lone piece in the first cell would be.
        if puzzle.start().len() == 1 {
            is_single.fill(false);
        }
        let marks = if has_marks { puzzle.start().len() as u32 } else { 0 };
        let layouts = [Planes::Whole, Planes::Sparse, Planes::OnePerKind]
            .map(|planes| Self::arranged(&places, &is_single, marks, planes));
        layouts.into_iter().flatten().min_by_key(|layout| layout.words)
    }

    fn arranged(places: &[u64], is_single: &[bool], marks: u32, style: Planes) -> Option<Self> {
        let (mut kinds, mut planes, mut coded) = (Vec::new(), Vec::<Plane>::new(), 0);
        for (&places, &is_single) in places.iter().zip(is_single) {
            if is_single {
                let bits = places.ilog2().max(1).ilog2() + 1;
                kinds.push((Coding::Single(Field { bits, ..Field::default() }), places));
                continue;
            }
            coded += 1;
            let code: u32 = if style == Planes::OnePerKind { 1 << planes.len() } else { coded };
            if code.ilog2() as usize == MAX_PLANES {
                return None;
            }
            planes.resize(code.ilog2() as usize + 1, Plane { field: Field::default(), places: 0 });
            for (at, plane) in planes.iter_mut().enumerate() {
                plane.places |= places & u64::all_if(code >> at & 1 == 1);
            }
            kinds.push((Coding::Planes(code), places));
        }
        for Plane { field, places } in &mut planes {
            if style == Planes::Whole {
                *places = low_bits(64 - places.leading_zeros());
            }
            field.bits = places.count_ones().max(1);
        }
        let singles = kinds.iter_mut().filter_map(|(coding, _)| match coding {
            Coding::Single(field) => Some(field),
            Coding::Planes(_) => None,
        });
        let mut fields: Vec<_> = planes.iter_mut().map(|it| &mut it.field).chain(singles).collect();
        fields.sort_by_key(|field| Reverse(field.bits));
        let mut used = [marks, 0];
        for field in fields {
            field.word = used.iter().position(|bits| bits + field.bits <= 64)?;
            field.shift = used[field.word];
            used[field.word] += field.bits;
        }
        let words = 1 + usize::from(used[1] > 0);
        Some(Self { words, operator_bits: low_bits(marks), kinds, planes })
    }

    /// The places at which a kind may be.
    pub fn places(&self, kind: usize) -> u64 {
        self.kinds[kind].1
    }

    /// What a piece adds to a key.
    pub fn bits_of(&self, kind: usize, place: u32) -> Key {
        match self.kinds[kind].0 {
            Coding::Single(field) => field.holding(place.into()),
            Coding::Planes(code) => self.in_planes(code, place),
        }
    }

    /// The bits of a key that say whether a piece is there.
    pub fn bits_for(&self, kind: usize, place: u32) -> Key {
        match self.kinds[kind].0 {
            Coding::Single(field) => field.holding(field.mask()),
            Coding::Planes(_) => self.in_planes(u32::MAX, place),
        }
    }

    fn in_planes(&self, code: u32, place: u32) -> Key {
        let planes = self.planes.iter().enumerate().filter(|(at, _)| code >> at & 1 == 1);
        let bit = |plane: &Plane| Portable.extract(u64::bit(place), plane.places);
        planes.map(|(_, plane)| plane.field.holding(bit(plane))).fold(Key::default(), either)
    }

    /// Joins some `bits` of all these pieces.
    pub fn union(&self, puzzle: &Puzzle, pieces: &[Piece], bits: BitsOfPiece) -> Key {
        let bits = |it: &Piece| bits(self, it.kind, puzzle.frame().rank(it.place) as u32);
        pieces.iter().map(bits).fold(Key::default(), either)
    }

    /// The places of one kind's pieces in one key.
    pub fn places_in(&self, key: &[u64], kind: usize) -> u64 {
        let read = |field: Field| key[field.word] >> field.shift & field.mask();
        match self.kinds[kind].0 {
            Coding::Single(field) => 1 << read(field),
            Coding::Planes(code) => self.planes.iter().enumerate().fold(!0, |all, (at, plane)| {
                let set = Portable.deposit(read(plane.field), plane.places);
                all & (set ^ u64::all_if(code >> at & 1 == 0))
            }),
        }
    }
}

type BitsOfPiece = fn(&Layout, usize, u32) -> Key;

fn either(one: Key, other: Key) -> Key {
    [one[0] | other[0], one[1] | other[1]]
}

#[inline(always)]
fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// For each kind, the cells that its lock leaves it: its lanes in the start, the goals and their images.
fn lanes(puzzle: &Puzzle, mirror: Option<&Mirror>) -> Vec<u64> {
    let (frame, mut places) = (puzzle.frame(), vec![0; puzzle.kinds().len()]);
    let row = low_bits(frame.width as u32);
    let column: u64 = (0..frame.height).map(|row| 1 << (row * frame.width)).sum();
    let given = || puzzle.start().iter().chain(puzzle.goals().flatten()).copied();
    for piece in given().chain(given().filter_map(|piece| Some(mirror?.piece(piece)))) {
        let (kind, at) = (puzzle.kind(piece.kind), frame.rank(piece.place));
        let (rows, columns) = (row << (at - at % frame.width), column << (at % frame.width));
        places[piece.kind] |= (rows | u64::all_if(kind.slides(Direction::Down)))
            & (columns | u64::all_if(kind.slides(Direction::Right)));
    }
    places
}
