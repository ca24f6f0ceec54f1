//! General algorithms and data structures that count their work and claim their memory.

pub mod bucket_queue;
pub mod flow;
pub mod key;
