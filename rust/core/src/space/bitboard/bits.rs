//! Bitboards: one bit for each cell, in reading order.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

use super::Pext;

pub trait Bits:
    Copy
    + Default
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + Into<u128>
{
    const NONE: Self;
    const ONE: Self;

    /// Keeps as many low bits as fit.
    fn truncate(bits: u128) -> Self;
    fn lowest_index(self) -> u32;
    fn without_lowest(self) -> Self;
    /// The bits under the mask, packed together.
    fn extract(self, mask: Self, cpu: impl Pext) -> Self;
    /// The low bits, spread out under the mask.
    fn deposit(self, mask: Self, cpu: impl Pext) -> Self;

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::ONE << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn all_if(condition: bool) -> Self {
        if condition { !Self::NONE } else { Self::NONE }
    }
}

macro_rules! native_bit_operations {
    () => {
        const NONE: Self = 0;
        const ONE: Self = 1;

        #[inline(always)]
        fn truncate(bits: u128) -> Self {
            bits as Self
        }

        #[inline(always)]
        fn lowest_index(self) -> u32 {
            self.trailing_zeros()
        }

        #[inline(always)]
        fn without_lowest(self) -> Self {
            self & self.wrapping_sub(1)
        }
    };
}

impl Bits for u64 {
    native_bit_operations!();

    #[inline(always)]
    fn extract(self, mask: Self, cpu: impl Pext) -> Self {
        cpu.extract(self, mask)
    }

    #[inline(always)]
    fn deposit(self, mask: Self, cpu: impl Pext) -> Self {
        cpu.deposit(self, mask)
    }
}

impl Bits for u128 {
    native_bit_operations!();

    #[inline(always)]
    fn extract(self, mask: Self, cpu: impl Pext) -> Self {
        let low = cpu.extract(self as u64, mask as u64);
        let high = cpu.extract((self >> 64) as u64, (mask >> 64) as u64);
        Self::from(low) | Self::from(high) << (mask as u64).count_ones()
    }

    #[inline(always)]
    fn deposit(self, mask: Self, cpu: impl Pext) -> Self {
        let low = cpu.deposit(self as u64, mask as u64);
        let high = cpu.deposit((self >> (mask as u64).count_ones()) as u64, (mask >> 64) as u64);
        Self::from(low) | Self::from(high) << 64
    }
}

pub const LANES: usize = 8;

/// Several bitboards that are worked on in step, which the compiler turns into vector code.
#[derive(Clone, Copy)]
pub struct Lanes<B>(pub [B; LANES]);

impl<B: Bits> Lanes<B> {
    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = B::NONE;
        for lane in self.0 {
            all |= lane;
        }
        all.any()
    }
}

macro_rules! lanewise {
    ($trait:ident, $method:ident, $other:ty, $pick:expr) => {
        impl<B: Bits> $trait<$other> for Lanes<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: $other) -> Self {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method($pick(&other, lane));
                }
                self
            }
        }
    };
}

lanewise!(BitAnd, bitand, Self, |other: &Self, lane: usize| other.0[lane]);
lanewise!(BitOr, bitor, Self, |other: &Self, lane: usize| other.0[lane]);
lanewise!(BitXor, bitxor, Self, |other: &Self, lane: usize| other.0[lane]);
lanewise!(BitAnd, bitand, B, |other: &B, _| *other);
lanewise!(BitXor, bitxor, B, |other: &B, _| *other);
lanewise!(Shl, shl, u32, |other: &u32, _| *other);
lanewise!(Shr, shr, u32, |other: &u32, _| *other);

impl<B: Bits> Not for Lanes<B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ !B::NONE
    }
}
