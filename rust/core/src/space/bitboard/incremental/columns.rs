//! A batch of positions, both as the words of their incremental keys and as bitboards.

use super::layout::{Coding, Field, Layout, Plane};
use crate::space::bitboard::rules::KindRules;
use crate::space::bitboard::{Bits, COLUMN, Column, Pext, update};

pub struct PlaceColumns<'a> {
    layout: &'a Layout,
    rules: &'a [KindRules<u64>],
    floor: u64,
    pub words: [Column<u64>; 2],
    planes: Vec<Column<u64>>,
    /// For each kind, its pieces.
    pub places: Vec<Column<u64>>,
}

impl<'a> PlaceColumns<'a> {
    pub(super) fn new(layout: &'a Layout, rules: &'a [KindRules<u64>], floor: u64) -> Self {
        let columns = |count| vec![[0; COLUMN]; count];
        let (planes, places) = (columns(layout.planes.len()), columns(rules.len()));
        Self { layout, rules, floor, words: [[0; COLUMN]; 2], planes, places }
    }

    /// Reads up to `BATCH` keys, and works out their holes.
    #[inline(always)]
    pub fn decode(&mut self, keys: &[u64], holes: &mut Column<u64>, cpu: impl Pext) {
        let (count, floor) = (keys.len() / self.layout.words, self.floor);
        let [first, second] = &mut self.words;
        if self.layout.words == 1 {
            first[..count].copy_from_slice(keys);
        } else {
            for (words, key) in first.iter_mut().zip(second).zip(keys.as_chunks().0) {
                [*words.0, *words.1] = *key;
            }
        }
        let reader = |field: Field| {
            let (words, mask) = (&self.words[field.word], field.mask());
            move |at: usize| words[at] >> field.shift & mask
        };
        for (&Plane { field, places }, plane) in self.layout.planes.iter().zip(&mut self.planes) {
            let read = reader(field);
            if places == field.mask() {
                update(plane, count, |at, _| read(at));
            } else {
                update(plane, count, |at, _| cpu.deposit(read(at), places));
            }
        }
        update(holes, count, |_, _| floor);
        let kinds = self.layout.kinds.iter().zip(self.rules);
        for ((&(coding, _), rules), places) in kinds.zip(&mut self.places) {
            match coding {
                Coding::Single(field) => {
                    let (read, body) = (reader(field), rules.body);
                    update(places, count, |at, _| 1 << (read(at) % 64));
                    update(holes, count, |at, holes| holes ^ body << (read(at) % 64));
                }
                Coding::Planes(code) => {
                    let (first, is_unset) = (&self.planes[0], u64::all_if(code & 1 == 0));
                    update(places, count, |at, _| first[at] ^ is_unset);
                    for (bit, plane) in self.planes.iter().enumerate().skip(1) {
                        let is_unset = u64::all_if(code >> bit & 1 == 0);
                        update(places, count, |at, places| places & (plane[at] ^ is_unset));
                    }
                    rules.take_cells(places, holes, count);
                }
            }
        }
    }

    /// Writes the words of the positions that have these places.
    #[inline(always)]
    pub(super) fn encode(&mut self, count: usize, cpu: impl Pext) {
        for column in self.words[..self.layout.words].iter_mut().chain(&mut self.planes) {
            update(column, count, |_, _| 0);
        }
        for (&(coding, _), places) in self.layout.kinds.iter().zip(&self.places) {
            match coding {
                Coding::Single(Field { word, shift, .. }) => {
                    let number = |at: usize| u64::from(places[at].lowest_index());
                    update(&mut self.words[word], count, |at, word| word | number(at) << shift);
                }
                Coding::Planes(code) => {
                    let planes = self.planes.iter_mut().enumerate();
                    for (_, plane) in planes.filter(|(bit, _)| code >> bit & 1 == 1) {
                        update(plane, count, |at, plane| plane | places[at]);
                    }
                }
            }
        }
        for (&Plane { field, places }, plane) in self.layout.planes.iter().zip(&mut self.planes) {
            if places != field.mask() {
                update(plane, count, |_, bits| cpu.extract(bits, places));
            }
            update(&mut self.words[field.word], count, |at, word| word | plane[at] << field.shift);
        }
    }
}
