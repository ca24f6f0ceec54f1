//! Solves sliding-block puzzles. Knows nothing of Python, and never prints or exits.
//!
//! [`solve`] gives the engines their turns, and replays what they find before anyone else sees it.
//! Each folder uses only those above it in this table.
//!
//! | folder | holds |
//! |---|---|
//! | `model` | The puzzle and its rules, positions, solutions and replay |
//! | `runtime` | Limits, memory, counted work, threads and the disk |
//! | `algorithms` | Minimum-cost flow, key interning, a bucket queue and swaps |
//! | `space` | Positions as keys, and the moves between them |
//! | `frontier` | The layers of breadth-first search, with duplicate detection |
//! | `heuristic` | Admissible lower bounds: pattern databases and matching |
//! | `invariant` | Proofs from what no move can change |
//! | `engine` | The algorithms that decide a puzzle, behind one trait |
//! | `shorten`, `explore` | Shortening a solution; distance tables and random walks |
//! | `packs` | Levels of Klotski and Rush Hour, of exact lengths |
//! | `portfolio` | The schedule of turns, and the driver |

mod algorithms;
mod engine;
mod explore;
mod frontier;
mod heuristic;
mod invariant;
mod model;
mod packs;
mod portfolio;
mod runtime;
mod shorten;
mod space;

pub use engine::{Switches, breadth_first::Strategy, ida_star::count_shortest};
pub use explore::{
    DesignOptions, DistanceTable, Stencil, Unfinished, scramble, scramble_slides, without_loops,
};
pub use model::{
    Advice, Fault, InvalidPuzzle, KindSpec, Length, Metric, Point, Puzzle, PuzzleSpec, Reason,
    Replay, Replayer, Rule, Slide, legal_slides,
};
pub use packs::{Ending, Level, PackMaker, Preset};
pub use portfolio::{Failure, Options, Outcome, Stopped, Verdict, engine_names, solve};
pub use runtime::{
    Budget, Cancel, Limits, Progress, Refusal, Stop, Watcher, resident_bytes, spare_bytes,
};
