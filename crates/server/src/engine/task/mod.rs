//! One task in memory: its writer, and the run of its current turn.

mod panic;
mod replay;
mod run;
mod state;
mod steps;
mod waits;
mod writer;

pub use panic::fail_polled_agent;
pub(super) use panic::guard;
pub(crate) use replay::Ending;
pub(crate) use run::Run;
pub(crate) use steps::Attempt;
pub(crate) use writer::TaskWriter;
pub(super) use writer::Writers;
