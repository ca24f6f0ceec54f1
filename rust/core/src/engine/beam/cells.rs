//! A set of up to 256 cells, or of pieces, in as few words as it takes.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy)]
pub struct Cells<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Cells<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    /// The set of this cell if the condition holds, and else the empty one.
    #[inline(always)]
    pub fn one_if(condition: bool, cell: u8) -> Self {
        let is_in = |word| condition & (WORDS == 1 || usize::from(cell / 64) == word);
        Self(from_fn(|word| u64::from(is_in(word)) << (cell % 64)))
    }

    #[inline(always)]
    pub fn one(cell: u8) -> Self {
        Self::one_if(true, cell)
    }

    pub fn of(cells: impl Iterator<Item = usize>) -> Self {
        cells.fold(Self::NONE, |set, cell| set | Self::one(cell as u8))
    }

    #[inline(always)]
    pub fn has_any(self) -> bool {
        self.0.into_iter().fold(0, BitOr::bitor) != 0
    }

    #[inline(always)]
    pub fn size(self) -> i32 {
        self.0.into_iter().fold(0, |size, word| size + word.count_ones() as i32)
    }
}

/// Takes the cells out, the lowest first.
impl<const WORDS: usize> Iterator for Cells<WORDS> {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        if !self.has_any() {
            return None;
        }
        let lowest = |above, word: &u64| word.trailing_zeros() + if *word == 0 { above } else { 0 };
        let cell = self.0.iter().rfold(0, lowest) as u8;
        *self = *self ^ Self::one(cell);
        Some(cell)
    }
}

macro_rules! wordwise {
    ($trait:ident, $method:ident) => {
        impl<const WORDS: usize> $trait for Cells<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}

wordwise!(BitAnd, bitand);
wordwise!(BitOr, bitor);
wordwise!(BitXor, bitxor);

impl<const WORDS: usize> Not for Cells<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|word| !self.0[word]))
    }
}
