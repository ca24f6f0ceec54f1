//! The layers of a breadth-first search: how they are made, held and remembered.
//!
//! Moves are reversible, so a successor can only repeat a position of the previous, the current or
//! the next layer. Only those three are kept whole, each split by hash into parts that fit the cache.

mod archive;
mod crew;
mod graph;
mod growth;
mod layer;
mod pile;
mod saved;
mod sieve;
mod wave;

pub use crew::Crew;
pub use graph::{Graph, Sink, Walker};
pub use pile::Pool;
pub use saved::SavedWave;
pub use wave::Wave;
