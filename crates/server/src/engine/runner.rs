//! The engine's view of an agent.

use super::gate::RunPermit;
use super::{Engine, Outcome, Output, Run};
use crate::base::Result;
use crate::base::platform::RunScope;
use a2a_edge_core::Id;
use futures::future::LocalBoxFuture;
use std::rc::Rc;

/// A message on its way to the agent. What callers wrote is JSON text.
pub(crate) struct Arrival {
    pub(crate) engine: Rc<Engine>,
    pub(crate) scope: Rc<dyn RunScope>,
    pub(crate) permit: Rc<RunPermit>,
    pub(crate) context_id: Id,
    /// For a message that continues no task, the id that its task will have if it gets one.
    pub(crate) task_id: Id,
    pub(crate) message: Rc<String>,
    /// The [`RequestDetails`](crate::command::RequestDetails), if there were any.
    pub(crate) request: Option<Rc<String>>,
    pub(crate) resumed_with: Option<String>,
}

pub(crate) trait Runner {
    /// The memory that the agent may take to hold this JSON.
    fn weigh(&self, json: &[u8]) -> usize;

    /// Whether the agent's code also runs between the engine's polls, as another language's does.
    fn runs_unpolled(&self) -> bool;

    /// `None` leaves the question until it matters.
    fn resumable(&self, message: &str) -> Option<bool>;

    /// Where the data fails to fit the JSON Schema, as the names that lead there, and how.
    fn misfit(&self, schema: &str, data: &str) -> Option<(Vec<String>, String)>;

    fn reply(self: Rc<Self>, arrival: Arrival) -> LocalBoxFuture<'static, Result<Option<Output>>>;

    fn run(
        self: Rc<Self>,
        arrival: Arrival,
        run: Rc<Run>,
    ) -> LocalBoxFuture<'static, Result<Outcome>>;

    /// Stops the remote work of a delegation, given as it was stored.
    fn cancel_delegation(
        &self,
        engine: Rc<Engine>,
        state: Vec<u8>,
    ) -> LocalBoxFuture<'static, Result<()>>;
}
