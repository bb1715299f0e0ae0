//! Why a `fetch` probably failed. Node says so in a code; browsers say nothing, on purpose.

use super::{FetchTransport, call, describe, global, member, to_text};
use crate::address::Address;
use a2a_edge_core::http::{self, TransportError};
use js_sys::{JSON, futures::JsFuture};
use std::time::Duration;
use wasm_bindgen::prelude::*;

const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

/// Describes what `fetch` threw for `url`, with the likely cause.
pub(super) async fn explain(
    transport: &FetchTransport,
    exception: JsValue,
    url: &str,
) -> TransportError {
    let advice = match to_text(&member(&member(&exception, "cause"), "code")).as_str() {
        "ECONNREFUSED" => ". The server is not running, or the port is wrong",
        "ENOTFOUND" | "EAI_AGAIN" => ". The host's name is wrong, or there is no network",
        _ => "",
    };
    let mut words = describe(exception) + advice;
    if let Some(page) = global("origin").as_string()
        && let Some(Address { origin, .. }) = &Address::parse(url)
    {
        let is_offline = to_text(&member(&global("navigator"), "onLine")) == "false";
        let is_up = !is_offline
            && page != *origin
            && matches!(
                http::within(transport, PROBE_TIMEOUT, probe(transport, origin)).await,
                Some(Ok(_))
            );
        let [before, subject, after, more] = match is_offline {
            true => ["This device is offline", "", "", ""],
            false => advise(&page, origin, is_up),
        };
        words = [&words, ". ", before, subject, after, more].concat();
    }
    // Those codes prove that the request never went.
    if advice.is_empty() { TransportError::new(&*words) } else { TransportError::unsent(&*words) }
}

fn advise<'a>(page: &'a str, server: &'a str, is_up: bool) -> [&'a str; 4] {
    if !is_up {
        let other_cause = if page.starts_with("https:") && server.starts_with("http:") {
            ", or the browser keeps this HTTPS page from calling plain HTTP"
        } else if page != server {
            ", or a content security policy's connect-src forbids it"
        } else {
            ""
        };
        ["The server at ", server, " is not running, or cannot be reached", other_cause]
    } else if http::split_around(page, "-extension:").is_some() {
        ["The server is up, so the extension probably lacks the host permission for it", "", "", ""]
    } else {
        [
            "The server is up, so CORS probably blocked the call. Check the path; the agent must \
             allow the origin ",
            page,
            " and the headers A2A-Version, Content-Type and any that carry credentials",
            "",
        ]
    }
}

/// A request whose response the page may not read needs no CORS, and fails only if nothing answers.
fn probe(transport: &FetchTransport, origin: &str) -> JsFuture {
    let init = r#"{"method":"HEAD","mode":"no-cors","credentials":"omit","cache":"no-store"}"#;
    let own = global("fetch");
    let fetch = transport.custom.as_ref().unwrap_or(own.unchecked_ref());
    call(fetch, origin, &JSON::parse(init).unwrap_or_default())
}
