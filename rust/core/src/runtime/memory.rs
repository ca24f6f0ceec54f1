//! How much memory this process has, and how much more the system would give it.

/// Asking the system what is free takes longer than a small search, so this much is assumed free.
pub(super) const ALWAYS_FREE: usize = 16 << 20;

/// The bytes of this process that are in RAM.
pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |it| it.physical_mem)
}

pub(super) fn default_limit() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // A container's own figure for free memory counts its file cache as used.
    let container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    let free = system.available_memory().min(container.unwrap_or(u64::MAX));
    usize::try_from(free / 2).unwrap_or(usize::MAX / 2).max(ALWAYS_FREE)
}
