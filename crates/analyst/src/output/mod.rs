//! Writes an analysis out, for people and for programs.

pub mod graph;
mod markdown;
pub mod report;
