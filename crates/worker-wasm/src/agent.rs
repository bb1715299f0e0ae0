//! The agent whose methods are JavaScript's.

use crate::{card::WithEach, json};
use crate::{
    run::{Run, duration},
    run_state::RunState,
};
use a2a_edge_core::{Metadata, wire::opaque};
use a2a_edge_worker::adapter::{Output, TextAgent};
use a2a_edge_worker::prelude::*;
use futures::future::LocalBoxFuture;
use js_sys::{Array, JsString, Promise, futures::JsFuture};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

// The classes of pkg/src/worker/agent.ts and session.ts.
#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub(crate) type Mounted;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn path(this: &Mounted) -> String;
    #[wasm_bindgen(method, getter)]
    pub(crate) fn settings(this: &Mounted) -> String;
    #[wasm_bindgen(method, js_name = extendedCard)]
    pub(crate) fn extended_card(this: &Mounted, identity: JsValue) -> Option<String>;
    #[wasm_bindgen(method, js_name = skillOf)]
    pub(crate) fn skill_of(this: &Mounted, message: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    pub(crate) fn authenticate(this: &Mounted, number: usize, credential: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = onStateChange)]
    pub(crate) fn on_state_change(this: &Mounted, change: JsValue, env: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub(crate) fn report(this: &Mounted, hook: &str, problem: &str);
    #[wasm_bindgen(method)]
    fn resumable(this: &Mounted, message: &str) -> bool;
    #[wasm_bindgen(method)]
    fn misfit(this: &Mounted, schema: &str, data: &str) -> Option<Vec<String>>;
    #[wasm_bindgen(method)]
    fn begin(
        this: &Mounted,
        hook: &str,
        run: Run,
        facts: JsValue,
        message: JsValue,
        env: &JsValue,
    ) -> Session;

    type Session;
    #[wasm_bindgen(method, getter)]
    fn result(this: &Session) -> Promise;
    #[wasm_bindgen(method)]
    fn end(this: &Session);
}

pub(crate) struct JavaScriptAgent {
    pub(crate) mounted: Mounted,
    pub(crate) replies: bool,
    /// `None` when a function decides.
    pub(crate) resumable: Option<bool>,
}

impl TextAgent for JavaScriptAgent {
    /// A string takes up to two bytes a character, and each parsed value a few words.
    fn weigh(&self, json: &[u8]) -> usize {
        2 * json.len() + 48 * opaque::measure(json).values
    }

    fn resumable(&self, message: &str, _must_know: bool) -> Option<bool> {
        Some(self.resumable.unwrap_or_else(|| self.mounted.resumable(message)))
    }

    fn misfit(&self, schema: &str, data: &str) -> Option<(Vec<String>, String)> {
        let mut path = self.mounted.misfit(schema, data)?;
        path.pop().map(|problem| (path, problem))
    }

    fn reply(&self, incoming: Incoming) -> LocalBoxFuture<'_, Result<Option<Output>>> {
        Box::pin(async move {
            if !self.replies {
                return Ok(None);
            }
            let parts = self.call("reply", RunState::of_reply(incoming.clone())).await?;
            Ok(status(&incoming, parts)?.0)
        })
    }

    fn run(&self, turn: Turn) -> LocalBoxFuture<'_, Result<Outcome>> {
        Box::pin(async move {
            // `[kind, status, timeoutMs, schema]`, or nothing.
            let ending = self.call("run", RunState::of_turn(turn.clone())).await?;
            let Ok(ending) = ending.dyn_into::<Array>() else { return Ok(Outcome::completed()) };
            let (message, metadata) = status(&turn, ending.get(1))?;
            let outcome = match ending.get(0).as_string().unwrap_or_default().as_str() {
                "awaitAuth" => {
                    Outcome::with_status(TaskState::AuthRequired, metadata).keeping_streams()
                }
                "ask" => Outcome::with_status(TaskState::InputRequired, metadata),
                "needAuth" => Outcome::with_status(TaskState::AuthRequired, metadata),
                "rejected" => Outcome::with_status(TaskState::Rejected, metadata),
                "failed" => Outcome::with_status(TaskState::Failed, metadata),
                "canceled" => Outcome::with_status(TaskState::Canceled, metadata),
                _ => Outcome::with_status(TaskState::Completed, metadata),
            };
            let timeout = ending.get(2).as_f64().map(duration).transpose()?;
            let schema = ending
                .get(3)
                .as_string()
                .map(|json| serde_json::from_slice(json.as_bytes()))
                .transpose()?;
            Ok(outcome
                .with_each(message, Outcome::with_output)
                .with_each(timeout, Outcome::timeout)
                .with_each(schema, Outcome::with_schema))
        })
    }
}

/// What is surely too large never enters this memory.
fn status(incoming: &Incoming, json: JsValue) -> Result<(Option<Output>, Metadata)> {
    let Ok(json) = json.dyn_into::<JsString>() else { return Ok(Default::default()) };
    incoming.check_output_size(json.length() as usize)?;
    json::read_status(json.into())
}

impl JavaScriptAgent {
    async fn call(&self, hook: &str, state: Rc<RunState>) -> Result<JsValue> {
        let (facts, env) = (state.facts()?, state.incoming.env()?.clone());
        let message = JsValue::from(state.incoming.take_message_json().as_str());
        let session = self.mounted.begin(hook, Run::new(&state), facts, message, &env);
        let call = Call { session, state };
        JsFuture::from(call.session.result()).await.map_err(json::catch)
    }
}

/// JavaScript cannot be dropped, so when the engine drops a call, its session is told.
struct Call {
    session: Session,
    state: Rc<RunState>,
}

impl Drop for Call {
    fn drop(&mut self) {
        self.state.end();
        self.session.end();
    }
}
