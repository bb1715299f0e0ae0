use crate::{describe, throw, wrong_type};
use a2a_edge_client::fetch::FetchTransport;
use a2a_edge_client::{Binding, Builder, Client, Error, Notice};
use js_sys::Function;
use std::time::Duration;
use wasm_bindgen::prelude::*;

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    binding: Option<String>,
    bearer: Option<String>,
    headers: Option<Vec<(String, String)>>,
    trusted_origins: Option<Vec<String>>,
    timeout_ms: Option<u32>,
    idle_timeout_ms: Option<u32>,
    retries: Option<u32>,
}

pub(crate) fn millis(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

/// `on_notice` is called as `("skippedEvent", data)` or `("retrying", errorJson, delayMs)`.
pub(crate) fn builder(
    options: JsValue,
    fetch: Option<Function>,
    on_notice: Option<Function>,
) -> Result<Builder, JsValue> {
    let options: Options = serde_wasm_bindgen::from_value(options).map_err(wrong_type)?;
    let transport = fetch.map(FetchTransport::with_function).unwrap_or_default();
    let mut builder = Client::builder(transport);
    if let Some(name) = options.binding {
        let unknown =
            a2a_edge_core::Error::invalid_params("binding", "must be JSONRPC or HTTP+JSON");
        builder =
            builder.binding(Binding::from_name(&name).ok_or_else(|| throw(Error::Input(unknown)))?);
    }
    for (name, value) in options.headers.unwrap_or_default() {
        builder = builder.header(&name, &value);
    }
    for origin in options.trusted_origins.unwrap_or_default() {
        builder = builder.trust_origin(&origin);
    }
    if let Some(token) = options.bearer {
        builder = builder.bearer(&token);
    }
    if let Some(timeout) = options.timeout_ms {
        builder = builder.timeout(millis(timeout));
    }
    if let Some(timeout) = options.idle_timeout_ms {
        builder = builder.idle_timeout(millis(timeout));
    }
    if let Some(retries) = options.retries {
        builder = builder.retries(retries);
    }
    if let Some(hook) = on_notice {
        builder = builder.on_notice(move |notice| forward(&hook, notice));
    }
    Ok(builder)
}

fn forward(hook: &Function, notice: Notice) {
    let (kind, subject, delay) = match notice {
        Notice::SkippedEvent { data, .. } => ("skippedEvent", data.into(), JsValue::UNDEFINED),
        Notice::Retrying { cause, delay, .. } => {
            ("retrying", describe(cause, cause.status()), (delay.as_millis() as u32).into())
        }
        _ => return,
    };
    // A hook that throws must not break the stream that it watches.
    let _ = hook.call3(&JsValue::UNDEFINED, &kind.into(), &subject, &delay);
}
