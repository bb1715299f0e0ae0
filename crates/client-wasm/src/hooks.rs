//! Calls into JavaScript. A hook that throws must not break the call that it watches.

use crate::list::List;
use a2a_edge_client::fetch::{describe, read_headers, settled};
use a2a_edge_client::untyped::millis;
use a2a_edge_client::{Exchange, Notice, RetryNow, TokenSource};
use futures::future::{FutureExt, LocalBoxFuture, poll_fn};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// Calls `hook(type, subject, number, retry)`.
fn call(
    hook: &Function,
    kind: &str,
    subject: JsValue,
    number: u32,
    retry: JsValue,
) -> Option<JsValue> {
    hook.call4(&JsValue::UNDEFINED, &kind.into(), &subject, &number.into(), &retry).ok()
}

/// The subject is a skipped event's data, or an error with the delay before its retry.
pub(crate) fn notice(hook: &Function, notice: &Notice) {
    let none = JsValue::UNDEFINED;
    match *notice {
        Notice::SkippedEvent { data, .. } => call(hook, "skippedEvent", data.into(), 0, none),
        Notice::Reconnected { .. } => call(hook, "reconnected", JsValue::UNDEFINED, 0, none),
        Notice::Retrying { cause, delay, retry_now, .. } => {
            let error = crate::describe(cause, cause.status());
            call(hook, "retrying", error, millis(delay), Retry(retry_now.clone()).into())
        }
        _ => None,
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

/// The number is the exchange's id. A request is `[headers, method, url, body]`, for
/// which the hook gives the `Headers` to send, and a response is `[headers, status]`.
pub(crate) fn exchange(hook: &Function, id: u32, mut step: Exchange) {
    let mut list = List::new();
    let (kind, subject) = match &step {
        Exchange::Request(request) => {
            list.headers(&request.headers).text(&request.method).text(&request.url);
            ("request", list.text(str::from_utf8(&request.body).unwrap_or_default()).finish())
        }
        Exchange::Response { status, headers, .. } => {
            ("response", list.headers(headers).number((*status).into()).finish())
        }
        Exchange::Data(bytes) => ("data", Uint8Array::from(*bytes).into()),
        Exchange::Failure(cause) => ("failure", cause.to_string().as_str().into()),
        _ => return,
    };
    if let Some(headers) = call(hook, kind, subject, id, JsValue::UNDEFINED)
        && let Exchange::Request(request) = &mut step
    {
        request.headers = read_headers(headers.unchecked_ref());
    }
}

/// A function from the refused token, if any, to a promise of the one to send.
pub(crate) struct Tokens(pub(crate) Function);

impl TokenSource for Tokens {
    fn token(&self, refused: Option<&str>) -> LocalBoxFuture<'static, Result<String, String>> {
        let mut asked = settled(self.0.call1(&JsValue::UNDEFINED, &refused.into()));
        Box::pin(poll_fn(move |context| {
            asked.poll_unpin(context).map(|token| {
                let token = token.map_err(describe)?.as_string();
                token.ok_or_else(|| "the bearer function gave no string".into())
            })
        }))
    }
}
