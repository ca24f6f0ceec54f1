//! How much memory this process has, and how much more the system would give it.
//!
//! Rust aborts when an allocation fails, and Linux kills a process that overfills its control
//! group or the machine. So a claim must be refused before either happens.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod ulimit;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use sysinfo::MemoryRefreshKind;

#[cfg(target_os = "linux")]
pub use self::ulimit::resident_bytes;

/// Asking the system what is free takes longer than a small search, so this much is assumed free.
pub(super) const ALWAYS_FREE: usize = 4 << 20;
/// Claims grow by at most this much before the system is asked again.
const LONGEST_STRIDE: usize = 32 << 20;
/// Is never claimed, so that there is memory to stop with.
const RESERVE: usize = 1 << 20;
pub(super) const STACK: usize = 2 << 20;
/// glibc gives each thread an arena of 64 MiB, and maps twice that while it aligns it.
const ARENA_ADDRESSES: usize = 128 << 20;

/// The bytes of this process that are in RAM.
#[cfg(not(target_os = "linux"))]
pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |it| it.physical_mem)
}

/// How many more bytes this process can safely take, whatever limit it was given.
pub fn spare_bytes() -> usize {
    less_margin(Ram::now().most.min(Ulimits::now().least()))
}

/// Leaves some for the allocator's waste, and for what no claim counts.
fn less_margin(room: usize) -> usize {
    (room - room / 8).saturating_sub(RESERVE)
}

/// The room in the machine and in the process's control groups.
#[derive(Clone, Copy)]
struct Ram {
    free: usize,
    /// With swap. It has no bound on macOS and Windows, where swap grows as it is needed.
    most: usize,
}

impl Ram {
    fn now() -> Self {
        // Asking takes a little memory too.
        if Ulimits::now().least() < RESERVE / 4 {
            return Self { free: 0, most: 0 };
        }
        let mut machine = sysinfo::System::new();
        machine.refresh_memory_specifics(MemoryRefreshKind::everything());
        // Not `available_memory`, which on macOS includes the active pages of other programs.
        let free = machine.total_memory().saturating_sub(machine.used_memory());
        #[cfg(target_os = "linux")]
        let (free, most) = {
            let group = cgroup::room("/".as_ref()).unwrap_or(u64::MAX);
            let is_known = machine.total_memory() > 0;
            let most = if is_known { free + machine.free_swap() } else { u64::MAX };
            (free.min(group), most.min(group))
        };
        #[cfg(not(target_os = "linux"))]
        let most = u64::MAX;
        let [free, most] = [free, most].map(|it| usize::try_from(it).unwrap_or(usize::MAX));
        Self { free, most }
    }
}

/// The room under `ulimit -v` and `ulimit -d`. Where neither is set, it is quick to ask.
#[derive(Clone, Copy)]
struct Ulimits {
    addresses: usize,
    data: usize,
}

impl Ulimits {
    fn now() -> Self {
        #[cfg(target_os = "linux")]
        let [addresses, data] = ulimit::rooms();
        #[cfg(not(target_os = "linux"))]
        let [addresses, data] = [usize::MAX; 2];
        Self { addresses, data }
    }

    fn least(self) -> usize {
        self.addresses.min(self.data)
    }
}

/// What the system gives one budget.
pub(super) struct Supply {
    /// As they were at the start.
    ulimits: Ulimits,
    /// As it was when first needed.
    ram: OnceLock<Ram>,
    /// The least that was claimed since the system was last asked.
    low: AtomicUsize,
    /// How far claims may grow from there before it is asked again.
    stride: AtomicUsize,
    refused: AtomicBool,
}

impl Supply {
    pub fn new() -> Self {
        let ulimits = Ulimits::now();
        let stride = ALWAYS_FREE.min(less_margin(ulimits.least()) / 32).into();
        Self { ulimits, ram: OnceLock::new(), low: 0.into(), stride, refused: false.into() }
    }

    fn ram(&self) -> Ram {
        *self.ram.get_or_init(Ram::now)
    }

    pub fn default_limit(&self) -> usize {
        (self.ram().free.min(self.ulimits.least()) / 2).max(ALWAYS_FREE)
    }

    /// So many threads take at most a third of the room under `ulimit`.
    pub fn most_threads(&self) -> usize {
        let Ulimits { addresses, data } = self.ulimits;
        1 + (addresses / (STACK + ARENA_ADDRESSES)).min(data / STACK) / 3
    }

    /// The most that can be claimed beside so many threads, if nothing else takes memory meanwhile.
    pub fn ceiling(&self, threads: usize) -> usize {
        let (Ulimits { addresses, data }, started) = (self.ulimits, threads - 1);
        let addresses = addresses - started * (STACK + ARENA_ADDRESSES);
        less_margin(self.ram().most.min(addresses).min(data - started * STACK))
    }

    /// Whether claims can grow from `used` to `total`. The system is asked again as they grow,
    /// since other searches and other programs draw on the same memory.
    pub fn gives(&self, used: usize, total: usize, threads: impl FnOnce() -> usize) -> bool {
        let low = self.low.load(Relaxed);
        if used < low {
            self.low.store(used, Relaxed);
        }
        if total - low.min(used) <= self.stride.load(Relaxed) {
            return true;
        }
        // Other threads need not ask as well.
        self.low.store(total, Relaxed);
        let ram = self.ram.get().map_or_else(|| self.ram(), |_| Ram::now());
        let ceiling = self.ceiling(threads());
        let under_ulimit = Ulimits::now().least();
        let room = ram.most.min(under_ulimit).saturating_sub(RESERVE);
        let room = room.saturating_sub(ceiling.min(self.ram().free) / 32);
        let left = room.min(ceiling.saturating_sub(used)).checked_sub(total - used);
        // Another thread may take nearly all of the room in one allocation.
        let longest = LONGEST_STRIDE.min(under_ulimit / 32);
        self.stride.store(left.map_or(0, |left| longest.min(left / 4)), Relaxed);
        self.refused.fetch_or(left.is_none(), Relaxed);
        left.is_some()
    }

    pub fn has_refused(&self) -> bool {
        self.refused.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn supply(free: usize, addresses: usize, data: usize) -> Supply {
        let ram = Ram { free, most: free }.into();
        Supply { ulimits: Ulimits { addresses, data }, ram, ..Supply::new() }
    }

    #[test]
    fn the_least_room_sets_the_default_and_caps_every_claim() {
        let (small, large) = (40 * MIB, usize::MAX);
        for [free, addresses, data] in
            [[small, large, large], [large, small, large], [large, large, small]]
        {
            let supply = supply(free, addresses, data);
            assert_eq!(supply.default_limit(), 20 * MIB);
            let grows = |&used: &usize| supply.gives(used * MIB, (used + 1) * MIB, || 1);
            assert_eq!((0..100).take_while(grows).count(), 34);
            assert!(supply.gives(0, MIB, || 1));
        }
    }

    #[test]
    fn threads_leave_room_for_the_default_limit() {
        for (addresses, data, threads) in [(300, 9000, 1), (4000, 9000, 11), (9000, 60, 11)] {
            let supply = supply(usize::MAX, addresses * MIB, data * MIB);
            assert_eq!(supply.most_threads(), threads);
            assert!(supply.ceiling(threads) >= supply.default_limit());
        }
    }

    #[test]
    fn a_small_search_does_not_ask_the_system() {
        let supply = Supply::new();
        assert!(supply.gives(0, ALWAYS_FREE, || unreachable!()));
        assert!(supply.ram.get().is_none());
    }
}
