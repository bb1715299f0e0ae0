//! The `Agent` whose methods are JavaScript's.

use crate::json;
use crate::{run::Run, run_state::RunState};
use a2a_edge_worker::prelude::*;
use js_sys::{Promise, futures::JsFuture};
use serde::Deserialize;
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
    pub(crate) fn skill_of(this: &Mounted, message: JsValue) -> Option<String>;
    #[wasm_bindgen(method)]
    pub(crate) fn authenticate(this: &Mounted, number: usize, credential: JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub(crate) fn report(this: &Mounted, hook: &str, problem: &str);
    #[wasm_bindgen(method)]
    fn resumable(this: &Mounted, message: JsValue) -> bool;
    #[wasm_bindgen(method)]
    fn begin(this: &Mounted, hook: &str, run: Run, facts: JsValue, env: &JsValue) -> Session;

    type Session;
    #[wasm_bindgen(method, getter)]
    fn result(this: &Session) -> Promise;
    #[wasm_bindgen(method)]
    fn end(this: &Session);
}

pub(crate) struct JavaScriptAgent {
    pub(crate) mounted: Mounted,
    pub(crate) card: Card,
    pub(crate) replies: bool,
    /// `None` when a function decides.
    pub(crate) resumable: Option<bool>,
}

impl Agent for JavaScriptAgent {
    fn card(&self) -> Card {
        self.card.clone()
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let ending = self.call("run", RunState::of_turn(turn)).await?;
        let outcome =
            ending.map(|ending| json::read::<Ending>("the outcome", &ending)).transpose()?;
        Ok(outcome.map_or_else(Outcome::completed, Into::into))
    }

    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        if !self.replies {
            return Ok(None);
        }
        let parts = self.call("reply", RunState::of_reply(incoming.clone())).await?;
        parts.map(|parts| json::read("the reply", &parts)).transpose()
    }

    fn resumable(&self, message: &Message) -> bool {
        self.resumable.unwrap_or_else(|| self.mounted.resumable(json::write(message)))
    }
}

impl JavaScriptAgent {
    async fn call(&self, hook: &str, state: Rc<RunState>) -> Result<Option<String>> {
        let (facts, env) = (state.facts(), state.incoming.env()?.clone());
        let call = Call { session: self.mounted.begin(hook, Run::new(&state), facts, &env), state };
        Ok(JsFuture::from(call.session.result()).await.map_err(json::catch)?.as_string())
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Ending {
    Completed(Option<Parts>),
    Ask(Parts),
    NeedAuth(Parts),
    AwaitAuth(Parts),
    Rejected(Parts),
    Failed(Parts),
}

impl From<Ending> for Outcome {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Completed(None) => Self::completed(),
            Ending::Completed(Some(message)) => Self::completed().with_message(message),
            Ending::Ask(question) => Self::ask(question),
            Ending::NeedAuth(instructions) => Self::need_auth(instructions),
            Ending::AwaitAuth(instructions) => Self::await_auth(instructions),
            Ending::Rejected(reason) => Self::rejected(reason),
            Ending::Failed(reason) => Self::failed(reason),
        }
    }
}
