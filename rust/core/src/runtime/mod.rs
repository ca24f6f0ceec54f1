//! What every engine works under: limits, memory claims, counted work, threads and the disk.

pub mod budget;
pub mod disk;
mod threads;
pub mod work;
