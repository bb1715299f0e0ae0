//! The Workers AI binding. `worker::Ai` gives neither the response's status nor a way to abort.

use a2a_edge_worker::client::fetch::{failure, read_response};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::protocol::http::{Response, TransportError};
use a2a_edge_worker::worker::js_sys::futures::JsFuture;
use a2a_edge_worker::worker::js_sys::{Function, JSON, Object, Promise, Reflect};
use a2a_edge_worker::worker::wasm_bindgen::{JsCast, JsValue};
use serde_json::Value;

/// `env.AI.run(model, input, { returnRawResponse: true, signal })`.
pub(super) fn run(
    turn: &Turn,
    model: &str,
    input: &Value,
) -> Result<impl Future<Output = Result<Response, TransportError>>> {
    let member = |of: &JsValue, name: &str| Reflect::get(of, &name.into()).unwrap_or_default();
    let binding = member(turn.env()?, "AI");
    let run = member(&binding, "run").dyn_into::<Function>();
    let run = run.map_err(|_| {
        Failure::public("Set MODEL_URL, or bind Workers AI as AI in wrangler.toml.")
    })?;
    let (model, input, signal) = (JsValue::from(model), input.to_string(), turn.signal()?);
    let answer = async move {
        let options = Object::new();
        Reflect::set(&options, &"returnRawResponse".into(), &true.into())?;
        Reflect::set(&options, &"signal".into(), &signal)?;
        let answer = run.call3(&binding, &model, &JSON::parse(&input)?, &options)?;
        Ok(read_response(JsFuture::from(Promise::resolve(&answer)).await?.unchecked_ref(), ()))
    };
    Ok(async { answer.await.map_err(failure) })
}
