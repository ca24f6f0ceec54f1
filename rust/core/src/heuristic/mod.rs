//! Admissible heuristics: lower bounds on the distance to the goal.

pub mod matching;
pub mod pattern;
pub mod pattern_database;
