//! One task in memory: its writer, and the run of its current turn.

mod panic;
mod run;
mod writer;

pub use panic::fail_polled_agent;
pub(super) use panic::guard;
pub(crate) use run::{Run, StoredStep};
pub(crate) use writer::TaskWriter;
pub(super) use writer::Writers;
