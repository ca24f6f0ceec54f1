//! Chooses CPU-specific instructions at run time, so that one build runs everywhere.

/// Packing and spreading the bits under a mask.
pub trait Pext: Copy {
    fn extract(self, bits: u64, mask: u64) -> u64;
    fn deposit(self, bits: u64, mask: u64) -> u64;
}

/// Work that is compiled once for each instruction set. `run`, and all that it calls, must be
/// `#[inline(always)]` to be compiled for it.
pub trait Kernel {
    fn run(self, cpu: impl Pext);
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Pext for Portable {
    #[inline(always)]
    fn extract(self, bits: u64, mask: u64) -> u64 {
        let (mut rest, mut packed) = (bits & mask, 0);
        while rest != 0 {
            let below = (rest - 1) & !rest;
            packed |= 1 << (mask & below).count_ones();
            rest &= rest - 1;
        }
        packed
    }

    #[inline(always)]
    fn deposit(self, mut bits: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        while mask != 0 {
            spread |= mask & mask.wrapping_neg() & (bits & 1).wrapping_neg();
            mask &= mask - 1;
            bits >>= 1;
        }
        spread
    }
}

#[derive(Clone, Copy)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Extensions),
}

impl Cpu {
    /// The best that this CPU has, unless the code must be `portable`.
    pub fn best(portable: bool) -> Self {
        if portable {
            return Self::Portable;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(extensions) = *x86::DETECTED {
            return Self::X86(extensions);
        }
        Self::Portable
    }

    pub fn run(self, kernel: impl Kernel) {
        match self {
            Self::Portable => kernel.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::X86(extensions) => extensions.run(kernel),
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_pdep_u64, _pext_u64};
    use std::sync::LazyLock;

    use super::{Kernel, Pext};

    /// Proof that the CPU has AVX2, BMI1, BMI2 and POPCNT. Only `DETECTED` makes one.
    #[derive(Clone, Copy)]
    pub struct Extensions {
        avx512: bool,
    }

    pub static DETECTED: LazyLock<Option<Extensions>> = LazyLock::new(|| {
        let usable = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        // AMD's `pext` is slower than a loop before Zen 3. Only AMD has SSE4a, and of its CPUs
        // only Zen 3 and later have VAES.
        let slow_pext = is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("vaes");
        let avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
        (usable && !slow_pext).then_some(Extensions { avx512 })
    });

    impl Extensions {
        pub fn run(self, kernel: impl Kernel) {
            if self.avx512 {
                // SAFETY: `DETECTED` found every feature that the function enables.
                unsafe { self.run_avx512(kernel) }
            } else {
                // SAFETY: as above.
                unsafe { self.run_avx2(kernel) }
            }
        }

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run_avx2(self, kernel: impl Kernel) {
            kernel.run(self);
        }

        #[target_feature(enable = "avx512f,avx512vl,avx2,bmi1,bmi2,popcnt")]
        fn run_avx512(self, kernel: impl Kernel) {
            kernel.run(self);
        }
    }

    impl Pext for Extensions {
        #[inline(always)]
        fn extract(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves that the CPU has BMI2.
            unsafe { _pext_u64(bits, mask) }
        }

        #[inline(always)]
        fn deposit(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves that the CPU has BMI2.
            unsafe { _pdep_u64(bits, mask) }
        }
    }
}
