//! What every engine works under: limits, memory claims, counted work, threads and the disk.

mod budget;
mod disk;
mod in_order;
mod memory;
mod threads;
mod work;

pub use self::{
    budget::*,
    disk::*,
    in_order::Pace,
    memory::{resident_bytes, spare_bytes},
    work::*,
};
