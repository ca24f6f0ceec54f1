//! The layers of a breadth-first search: how they are made, held and remembered.
//!
//! Moves are reversible, so a successor can only repeat a position of the previous, the current or
//! the next layer. Only those three are kept whole, each split by hash into shards that fit the
//! cache.

mod archive;
mod checkpoint;
mod context;
mod duplicate_table;
mod graph;
mod key_list;
mod layer;
mod layer_builder;
mod search;

pub use checkpoint::SavedFrontier;
pub use context::Context;
pub use graph::{Graph, Sink, Walker};
pub use key_list::Pool;
pub use search::Frontier;
