//! Why a `fetch` probably failed. Node says so in a code; browsers say nothing, on purpose.

use super::{FetchTransport, failure, member};
use crate::address::Address;
use a2a_edge_core::http::{self, TransportError};
use js_sys::{Function, JSON, Promise, futures::JsFuture};
use std::time::Duration;
use wasm_bindgen::prelude::*;

const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

/// Describes what `fetch` threw, which may prove that the request never went.
pub(super) fn of_exception(exception: JsValue) -> TransportError {
    let advice = match member(&member(&exception, "cause"), "code").as_string().as_deref() {
        Some("ECONNREFUSED") => "The server is not running, or the port is wrong",
        Some("ENOTFOUND" | "EAI_AGAIN") => "The host's name is wrong, or there is no network",
        _ => return failure(exception),
    };
    TransportError::unsent(format_args!("{}. {advice}", failure(exception)))
}

/// In a browser, adds the likely cause to the failure of a request for `url`.
pub(super) async fn explain(
    transport: &FetchTransport,
    cause: TransportError,
    url: &str,
) -> TransportError {
    let global = js_sys::global();
    let (Some(page), Some(target)) = (member(&global, "origin").as_string(), Address::parse(url))
    else {
        return cause;
    };
    let advice = if member(&member(&global, "navigator"), "onLine") == JsValue::FALSE {
        "This device is offline".into()
    } else if page == target.origin || !is_up(transport, &target.origin).await {
        let mut advice =
            format!("The server at {} is not running, or cannot be reached", target.origin);
        if page.starts_with("https:") && target.origin.starts_with("http:") {
            advice += ", or the browser keeps this HTTPS page from calling plain HTTP";
        } else if page != target.origin {
            advice += ", or a content security policy's connect-src forbids it";
        }
        advice
    } else if http::split_around(&page, "-extension:").is_some() {
        "The server is up, so the extension probably lacks the host permission for it".into()
    } else {
        format!(
            "The server is up, so CORS probably blocked the call. Check the path; the agent must \
             allow the origin {page} and the headers A2A-Version, Content-Type and any that carry \
             credentials"
        )
    };
    cause.reworded(format!("{cause}. {advice}"))
}

/// A request whose response the page may not read needs no CORS, and fails only if nothing answers.
async fn is_up(transport: &FetchTransport, origin: &str) -> bool {
    let probe = async {
        let global = || member(&js_sys::global(), "fetch").unchecked_into::<Function>();
        let init = JSON::parse(
            r#"{"method":"HEAD","mode":"no-cors","credentials":"omit","cache":"no-store"}"#,
        )?;
        let fetch = transport.custom.clone().unwrap_or_else(global);
        let answer = fetch.call2(&JsValue::UNDEFINED, &origin.into(), &init)?;
        JsFuture::from(Promise::resolve(&answer)).await
    };
    matches!(http::within(transport, PROBE_TIMEOUT, probe).await, Some(Ok(_)))
}
