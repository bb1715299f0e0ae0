//! The engine behind `a2a-edge/worker`, in which a JavaScript agent is one more `Agent`.
//!
//! It converts, and decides nothing. Values cross as JSON text, and so do thrown failures.
#![cfg(target_arch = "wasm32")]

mod access;
mod agent;
mod auth;
mod caller;
mod card;
mod json;
mod reader;
mod run;
mod run_state;
mod settings;
mod tasks;

use a2a_edge_worker::adapter::Mount;
use a2a_edge_worker::worker::{Env, worker_sys};
use a2a_edge_worker::{Host, not_found, runtime};
use base64::{Engine, engine::general_purpose::STANDARD};
use js_sys::Promise;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

// The instance asks for its agents, so that one started after a trap finds them by itself.
#[wasm_bindgen(raw_module = "../../worker/mounted.js")]
extern "C" {
    #[wasm_bindgen(js_name = mountedAgents)]
    fn mounted_agents() -> Vec<agent::Mounted>;
}

thread_local! {
    static HOST: OnceCell<Result<Host, String>> = const { OnceCell::new() };
}

fn with_host<T>(use_host: impl FnOnce(&Host) -> T) -> Result<T, String> {
    let build = || mounted_agents().into_iter().try_fold(Host::new(), settings::mount);
    HOST.with(|host| host.get_or_init(build).as_ref().map(use_host).map_err(Clone::clone))
}

#[wasm_bindgen(start, private)]
fn start() {
    runtime::start(|_| with_host(Clone::clone).unwrap_or_default());
}

/// What is wrong with the agents' settings, if anything is.
#[wasm_bindgen(js_name = settingsProblem)]
pub fn settings_problem() -> Option<String> {
    with_host(|_| ()).err()
}

/// Whether the URL is an agent's.
#[wasm_bindgen]
pub fn handles(url: &str) -> bool {
    with_host(|host| Mount::find(host, url).is_some()).unwrap_or_default()
}

/// The Worker's `fetch` handler.
#[wasm_bindgen]
pub fn serve(request: web_sys::Request, env: Env, context: worker_sys::Context) -> Promise {
    runtime::fetch(request, env, context, async |request, _, _| not_found(&request))
}

/// A function that replaces a lost instance. It outlives this one.
#[wasm_bindgen]
pub fn reviver() -> JsValue {
    runtime::reviver()
}

/// Standard base64, for a part's `raw`.
#[wasm_bindgen(js_name = toBase64)]
pub fn to_base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

/// What the class `A2aTasks` wraps.
#[wasm_bindgen]
pub struct TaskObject(runtime::TaskObject);

#[wasm_bindgen]
impl TaskObject {
    /// The class's constructor.
    #[wasm_bindgen(constructor)]
    pub fn new(state: worker_sys::DurableObjectState, env: Env) -> Self {
        Self(runtime::TaskObject::new(state, env))
    }

    /// The class's `fetch`.
    pub fn fetch(&self, request: web_sys::Request) -> Promise {
        self.0.fetch(request)
    }

    /// The class's `alarm`.
    pub fn alarm(&self) {
        self.0.alarm();
    }
}
