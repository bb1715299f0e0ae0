//! A task's log: its records, and the ways to read them.
//!
//! The log is all that a task is. Snapshots, streams, webhooks and recovery each read committed
//! bytes at an offset, so none can show what is not stored, and a slow reader costs no memory.

mod batch;
mod outline;
mod progress;
mod reader;
mod readout;
mod record;

pub(crate) use batch::Batch;
pub(crate) use outline::{Detail, Outline};
pub(crate) use progress::Progress;
pub(crate) use reader::{Entry, Reader, Span, Tail};
pub(crate) use readout::Readout;
pub(crate) use record::{Chunk, Record, Status};
