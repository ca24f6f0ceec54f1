//! General algorithms and data structures that count their work and claim their memory.

mod bucket_queue;
mod flow;
mod key;

pub use bucket_queue::*;
pub use flow::*;
pub use key::*;
