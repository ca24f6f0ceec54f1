//! The size of this process on Linux, and the room that `ulimit` leaves it.

use std::fs::File;
use std::io::Read;

use rustix::process::{Resource, getrlimit};

/// The bytes of this process that are in RAM.
pub fn resident_bytes() -> usize {
    sizes().map_or(0, |[_, resident, ..]| resident)
}

/// The bytes left under `ulimit -v` and under `ulimit -d`.
pub fn rooms() -> [usize; 2] {
    let limit = |resource| usize::try_from(getrlimit(resource).current?).ok();
    let limits = [Resource::As, Resource::Data].map(limit);
    if limits == [None; 2] {
        return [usize::MAX; 2];
    }
    let [addresses, .., data] = sizes().unwrap_or_default();
    [(limits[0], addresses), (limits[1], data)]
        .map(|(limit, used)| limit.map_or(usize::MAX, |limit| limit.saturating_sub(used)))
}

/// The first columns of statm, in bytes. It allocates nothing, since there may be nothing left.
fn sizes() -> Option<[usize; 6]> {
    let mut line = [0; 256];
    let len = File::open("/proc/self/statm").ok()?.read(&mut line).ok()?;
    let mut pages = str::from_utf8(&line[..len]).ok()?.split(' ').flat_map(str::parse::<usize>);
    Some(std::array::from_fn(|_| pages.next().unwrap_or(0) * rustix::param::page_size()))
}
