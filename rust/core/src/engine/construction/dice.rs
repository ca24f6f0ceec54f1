//! All that one try of a Metropolis walk needs, from a single random number.

use crate::model::Direction;

#[derive(Clone, Copy)]
pub struct Dice(u64);

impl Dice {
    pub fn roll(random: &mut fastrand::Rng) -> Self {
        Self(random.u64(..))
    }

    pub fn index(self, count: usize) -> usize {
        ((u64::from(self.0 as u32) * count as u64) >> 32) as usize
    }

    pub fn direction(self) -> Direction {
        Direction::ALL[(self.0 >> 62) as usize]
    }

    pub fn coin(self, number: u32) -> bool {
        (self.0 >> (48 + number)) % 2 == 1
    }

    /// An exponential variate, from the bits of a float: a logarithm would differ between platforms.
    pub fn energy(self) -> f32 {
        let halvings = 65536f32.to_bits() - (f32::from((self.0 >> 32) as u16) + 0.5).to_bits();
        halvings as f32 * std::f32::consts::LN_2 / (1 << 23) as f32
    }
}
