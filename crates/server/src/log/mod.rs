//! A task's log: its records, and the ways to read them.
//!
//! The log is all that a task is. Snapshots, streams, webhooks and recovery each read committed
//! bytes at an offset, so none can show what is not stored, and a slow reader costs no memory.

mod batch;
mod json_writer;
mod reader;
mod record;
mod snapshot;

pub(crate) use batch::Batch;
pub(crate) use json_writer::JsonWriter;
pub(crate) use reader::{Entry, Reader, Span, Tail};
pub(crate) use record::{Chunk, Cost, Record, Status, Tried};
pub(crate) use snapshot::{Detail, Snapshot};
