//! The puzzle and its rules, positions, solutions and replay.

pub mod board;
pub mod finding;
pub mod geometry;
pub mod grid;
pub mod puzzle;
pub mod reach;
pub mod replay;
pub mod solution;
#[cfg(test)]
pub mod testing;
