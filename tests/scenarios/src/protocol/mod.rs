//! What a caller sees, on both bindings, in memory and on workerd.

mod callers;
mod duplicates;
mod http;
mod input;
mod listing;
mod push_configs;
mod sending;
mod streams;
mod turns;
