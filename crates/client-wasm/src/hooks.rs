//! Calls into JavaScript. A hook that throws must not break the call that it watches.

use crate::{describe, number, to_js};
use a2a_edge_client::fetch::{failure, read_headers};
use a2a_edge_client::{Exchange, Notice, RetryNow, TokenSource};
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::Node;
use futures::future::LocalBoxFuture;
use js_sys::{Function, Promise, Uint8Array, futures::JsFuture};
use wasm_bindgen::prelude::*;

/// Calls `hook("skippedEvent", data)`, `hook("reconnected")` or
/// `hook("retrying", errorJson, delayMs, retry)`.
pub(crate) fn notice(hook: &Function, notice: &Notice) {
    let this = &JsValue::UNDEFINED;
    let _ = match *notice {
        Notice::SkippedEvent { data, .. } => hook.call2(this, &"skippedEvent".into(), &data.into()),
        Notice::Reconnected { .. } => hook.call1(this, &"reconnected".into()),
        Notice::Retrying { cause, delay, retry_now, .. } => {
            let (error, delay) = (describe(cause, cause.status()), delay.as_millis() as u32);
            let retry = Retry(retry_now.clone()).into();
            hook.call4(this, &"retrying".into(), &error, &delay.into(), &retry)
        }
        _ => return,
    };
}

/// A retry that is waiting.
#[wasm_bindgen]
pub struct Retry(RetryNow);

#[wasm_bindgen]
impl Retry {
    /// Ends the wait.
    pub fn now(&self) {
        self.0.call();
    }
}

/// Calls `hook(id, kind, subject)`. A request or a response is the JSON of
/// `[headers, status, method, url, body]`, and for a request the hook gives the `Headers` to send.
pub(crate) fn exchange(hook: &Function, id: u32, step: Exchange) {
    let call = |kind: &str, subject: JsValue| {
        hook.call3(&JsValue::UNDEFINED, &id.into(), &kind.into(), &subject)
    };
    let head = |headers: &Headers, status: u16, [method, url, body]: [&str; 3]| {
        let mut fields = Vec::new();
        for (name, value) in headers.iter() {
            fields.push(Node::List(vec![Node::text(name), Node::text(value)]));
        }
        let [method, url, body] = [method, url, body].map(Node::text);
        to_js(vec![Node::List(fields), number(status.into()), method, url, body])
    };
    let _ = match step {
        Exchange::Request(request) => {
            let body = str::from_utf8(&request.body).unwrap_or_default();
            call("request", head(&request.headers, 0, [&request.method, &request.url, body]))
                .inspect(|headers| request.headers = read_headers(headers.unchecked_ref()))
        }
        Exchange::Response { status, headers, .. } => {
            call("response", head(headers, status, [""; 3]))
        }
        Exchange::Data(bytes) => call("data", Uint8Array::from(bytes).into()),
        Exchange::Failure(cause) => call("failure", cause.to_string().into()),
        _ => return,
    };
}

/// A function from the refused token, if any, to a promise of the one to send.
pub(crate) struct Tokens(pub(crate) Function);

impl TokenSource for Tokens {
    fn token(&self, refused: Option<&str>) -> LocalBoxFuture<'static, Result<String, String>> {
        let asked = self.0.call1(&JsValue::UNDEFINED, &refused.into());
        Box::pin(async move {
            let token = async { JsFuture::from(Promise::resolve(&asked?)).await }.await;
            let token = token.map_err(|cause| failure(cause).to_string())?;
            token.as_string().ok_or_else(|| "the bearer function gave no string".into())
        })
    }
}
