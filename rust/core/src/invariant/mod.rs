//! Proofs that a puzzle has no solution, from what no move can change. Each file says why its
//! argument is sound.

mod corridors;
mod endpoint;
pub mod frozen;
pub mod inventory;
pub mod jam;
mod lanes;
mod line;
pub mod order;
pub mod parity;
pub mod parts;
mod passing;
mod ranges;
