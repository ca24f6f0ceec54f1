//! The puzzle and its rules, positions, solutions and replay.

mod board;
mod finding;
mod geometry;
mod grid;
mod puzzle;
mod reach;
mod replay;
mod solution;
#[cfg(test)]
pub mod testing;

pub use board::*;
pub use finding::*;
pub use geometry::*;
pub use grid::*;
pub use puzzle::*;
pub use reach::*;
pub use replay::*;
pub use solution::*;
