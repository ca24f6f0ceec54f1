//! The work folder, where exact search keeps what does not fit in memory, and saves checkpoints.
//!
//! | file | holds |
//! |---|---|
//! | `slide-search.N` | a header, then runs of words, which are only ever appended |
//! | `slide-search.place` | a header, the checkpoint with the checksum of each run, a checksum |
//! | `slide-search.lock` | nothing; it is locked while a search uses the folder |

mod checkpoint;
mod file;
mod folder;
mod header;
mod lock;

pub use checkpoint::{Loading, Saving, Span};
pub use file::{DataFile, Extent};
pub use folder::{Folder, Refusal};
