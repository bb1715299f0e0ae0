//! What a caller sees, on both bindings, in memory and on workerd.

mod answers;
mod bounds;
mod callers;
mod cursors;
mod duplicates;
mod http;
mod input;
mod listing;
mod push_configs;
mod questions;
mod sending;
mod streams;
mod turns;
