//! The layers of a breadth-first search: how they are made, held and remembered.
//!
//! Moves are reversible, so a successor can only repeat a position of the previous, the current or
//! the next layer. Only those three are kept whole, in shards by hash that fit the cache. Where keys mark
//! their used operators, no successor lies in the previous layer.

mod archive;
mod checkpoint;
mod context;
mod duplicate_table;
mod filter;
mod graph;
mod key_list;
mod layer;
mod layer_builder;
mod search;

use self::{archive::*, context::*, duplicate_table::*, key_list::*, layer::*, layer_builder::*};
pub use self::{
    checkpoint::*, context::Context, filter::FilterForm, graph::*, key_list::Pool, search::*,
};
