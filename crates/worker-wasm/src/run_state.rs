//! What the engine keeps for one call of a JavaScript agent.

use crate::{caller::CallerFacts, json};
use a2a_edge_core::{Id, Metadata};
use a2a_edge_worker::{ArtifactWriter, prelude::*};
use futures::channel::oneshot;
use futures::future::{FutureExt, Shared};
use serde::Serialize;
use serde_json::value::RawValue;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsValue;

pub(crate) struct RunState {
    pub(crate) incoming: Incoming,
    /// The turn, and then each step's view of it. A reply has none.
    pub(crate) turns: RefCell<Vec<Turn>>,
    pub(crate) artifacts: RefCell<Vec<ArtifactWriter>>,
    life: Cell<Option<oneshot::Sender<()>>>,
    pub(crate) ended: Shared<oneshot::Receiver<()>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts<'a> {
    context_id: &'a Id,
    caller: CallerFacts,
    tenant: Option<&'a str>,
    scopes: &'a [String],
    claims: &'a Metadata,
    extensions: &'a [String],
    traceparent: Option<&'a str>,
    accepted_output_modes: &'a [String],
    request_metadata: &'a RawValue,
    task_id: &'a Id,
    timed_out: bool,
    paused_in: Option<TaskState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resumed_with: Option<&'a RawValue>,
}

impl RunState {
    pub(crate) fn of_reply(incoming: Incoming) -> Rc<Self> {
        let (life, ended) = oneshot::channel();
        let (turns, artifacts) = Default::default();
        let (life, ended) = (Cell::new(Some(life)), ended.shared());
        Rc::new(Self { incoming, turns, artifacts, life, ended })
    }

    pub(crate) fn of_turn(turn: Turn) -> Rc<Self> {
        let state = Self::of_reply(Incoming::clone(&turn));
        state.turns.borrow_mut().push(turn);
        state
    }

    /// The members of `Incoming` and `Turn` that are plain values, besides the message.
    pub(crate) fn facts(&self) -> Result<JsValue> {
        let (incoming, turns) = (&self.incoming, self.turns.borrow());
        let turn = turns.first();
        Ok(json::write(&Facts {
            context_id: incoming.context_id(),
            caller: CallerFacts::of(incoming.caller()),
            tenant: incoming.tenant(),
            scopes: incoming.scopes(),
            claims: incoming.claims(),
            extensions: incoming.extensions(),
            traceparent: incoming.traceparent(),
            accepted_output_modes: incoming.accepted_output_modes(),
            request_metadata: serde_json::from_slice(incoming.request_metadata_json().as_bytes())?,
            task_id: incoming.upcoming_task_id(),
            timed_out: turn.is_some_and(Turn::timed_out),
            paused_in: turn.and_then(Turn::paused_in),
            resumed_with: turn
                .and_then(Turn::resumed_with_json)
                .map(|json| serde_json::from_slice(json.as_bytes()))
                .transpose()?,
        }))
    }

    /// Drops whatever JavaScript is still waiting for.
    pub(crate) fn end(&self) {
        self.life.take();
    }

    pub(crate) fn turn(&self, section: usize) -> Result<Turn> {
        self.turns.borrow().get(section).cloned().ok_or_else(|| Failure::new("no such step"))
    }
}
