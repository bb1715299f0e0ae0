//! Between the engine, which has only JSON text, and an agent.

use super::delegation::Handover;
use super::{Agent, Closing, Incoming, Turn};
use crate::base::{Failure, Result};
use crate::engine::{Arrival, Engine, Outcome, Output, OutputPart, Run, Runner, gate};
use crate::lifecycle::Cause;
use a2a_edge_core::wire::opaque;
use a2a_edge_core::{Id, Message, Role};
use futures::future::LocalBoxFuture;
use std::{cell::Cell, rc::Rc};

/// A message that would take more than this as a tree is not made into one unless the agent asks.
const HEAVY_BYTES: usize = 1 << 20;

/// An agent in any language. It can be boxed, and is given no tree that it did not ask for.
#[allow(missing_docs)] // See `Agent`.
pub trait TextAgent {
    /// The memory that the agent may take to hold this JSON.
    fn weigh(&self, json: &[u8]) -> usize;
    /// Whether its code also runs between the engine's polls.
    fn runs_unpolled(&self) -> bool {
        true
    }
    /// `None` if it is costly to tell, and `must_know` is not set.
    fn resumable(&self, message: &str, must_know: bool) -> Option<bool>;
    /// Where the data fails to fit the JSON Schema, as the names that lead there, and how.
    fn misfit(&self, schema: &str, data: &str) -> Option<(Vec<String>, String)>;
    fn reply(&self, incoming: Incoming) -> LocalBoxFuture<'_, Result<Option<Output>>>;
    fn run(&self, turn: Turn) -> LocalBoxFuture<'_, Result<Outcome>>;
}

/// The text and its strings, and a tree in which each object is a B-tree's node.
pub(crate) fn weigh_as_rust(json: &[u8]) -> usize {
    2 * json.len() + tree_bytes(json)
}

fn tree_bytes(json: &[u8]) -> usize {
    let shape = opaque::measure(json);
    340 * shape.objects + 48 * shape.values
}

/// For a message that the front has checked.
pub(crate) fn read_message(json: &str) -> Message {
    serde_json::from_slice(json.as_bytes())
        .unwrap_or_else(|_| Message::new(Id::uuid(0), Role::User, ""))
}

impl<A: Agent> TextAgent for A {
    fn weigh(&self, json: &[u8]) -> usize {
        weigh_as_rust(json)
    }

    fn runs_unpolled(&self) -> bool {
        false
    }

    fn resumable(&self, message: &str, must_know: bool) -> Option<bool> {
        let is_light =
            || message.len() < HEAVY_BYTES && tree_bytes(message.as_bytes()) < HEAVY_BYTES;
        (must_know || is_light()).then(|| Agent::resumable(self, &read_message(message)))
    }

    #[cfg(feature = "forms")]
    fn misfit(&self, schema: &str, data: &str) -> Option<(Vec<String>, String)> {
        super::form::misfit(schema, data)
    }

    /// Such an agent asks no form of its own. One that it passes on is checked by the agent that asked.
    #[cfg(not(feature = "forms"))]
    fn misfit(&self, _: &str, _: &str) -> Option<(Vec<String>, String)> {
        None
    }

    fn reply(&self, incoming: Incoming) -> LocalBoxFuture<'_, Result<Option<Output>>> {
        Box::pin(async move {
            let Some(parts) = Agent::reply(self, &incoming).await? else { return Ok(None) };
            let parts: Vec<_> = Vec::from(parts).into_iter().map(OutputPart::from).collect();
            incoming.check_output_size(parts.iter().map(OutputPart::size).sum())?;
            Ok(Some(Output::of(parts)))
        })
    }

    fn run(&self, turn: Turn) -> LocalBoxFuture<'_, Result<Outcome>> {
        Box::pin(Agent::run(self, turn))
    }
}

pub(crate) struct Driver {
    agent: Box<dyn TextAgent>,
    pub(crate) closing: Cell<Closing>,
}

impl Driver {
    pub(crate) fn new(agent: Box<dyn TextAgent>) -> Rc<Self> {
        Rc::new(Self { agent, closing: Cell::default() })
    }

    pub(super) fn is_resumable(&self, run: &Run, incoming: &Incoming) -> bool {
        let ask = || self.agent.resumable(&incoming.message_json(), true);
        run.input.resumable.or_else(ask).unwrap_or_default()
    }
}

impl Runner for Driver {
    fn weigh(&self, json: &[u8]) -> usize {
        self.agent.weigh(json)
    }

    fn runs_unpolled(&self) -> bool {
        self.agent.runs_unpolled()
    }

    fn resumable(&self, message: &str) -> Option<bool> {
        self.agent.resumable(message, false)
    }

    fn misfit(&self, schema: &str, data: &str) -> Option<(Vec<String>, String)> {
        self.agent.misfit(schema, data)
    }

    fn reply(self: Rc<Self>, arrival: Arrival) -> LocalBoxFuture<'static, Result<Option<Output>>> {
        Box::pin(async move { self.agent.reply(Incoming::new(self.clone(), arrival)?).await })
    }

    fn run(
        self: Rc<Self>,
        arrival: Arrival,
        run: Rc<Run>,
    ) -> LocalBoxFuture<'static, Result<Outcome>> {
        Box::pin(async move {
            let incoming = Incoming::new(self.clone(), arrival)?;
            run.task.attribute_to_trace(incoming.traceparent());
            if run.is_retry && !self.is_resumable(&run, &incoming) {
                let limits = &incoming.engine.settings.limits;
                return Err(Failure::public(gate::explain(Cause::NotResumable, limits)));
            }
            let turn = Turn::new(incoming, run);
            let outcome = self.agent.run(turn.clone()).await?;
            turn.close_in_status(outcome)
        })
    }

    fn cancel_delegation(
        &self,
        engine: Rc<Engine>,
        state: Vec<u8>,
    ) -> LocalBoxFuture<'static, Result<()>> {
        Box::pin(async move { serde_json::from_slice::<Handover>(&state)?.cancel(&engine).await })
    }
}
