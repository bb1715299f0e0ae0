//! Fractions, dates and base64 by the JavaScript host, whose code is no part of the download.

use a2a_edge_core::wire::{Host, Node, text};
use a2a_edge_core::{Error, ErrorKind};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../boundary/host.js")]
extern "C" {
    #[wasm_bindgen(js_name = writeFloat)]
    fn write_float(number: f64) -> String;
    #[wasm_bindgen(js_name = rewriteTime)]
    fn rewrite_time(text: &str) -> Option<String>;
    #[wasm_bindgen(js_name = toBase64)]
    fn to_base64(bytes: &[u8]) -> String;
    #[wasm_bindgen(catch, js_name = fromBase64)]
    fn from_base64(text: &str) -> Result<Vec<u8>, JsValue>;
}

thread_local! {
    /// A stream's times nearly all fall in the minute of the one before, and a call to the host is slow.
    static LAST_TIME: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Whether `text` is `rewritten` with other seconds and milliseconds, and so needs no rewriting.
fn is_in_minute_of(text: &str, rewritten: &str) -> bool {
    let Some((minute, [b'0'..=b'5', second, b'.', a, b, c, b'Z'])) =
        text.as_bytes().split_at_checked(17)
    else {
        return false;
    };
    [second, a, b, c].iter().all(|digit| digit.is_ascii_digit())
        && rewritten.as_bytes().starts_with(minute)
}

pub(crate) struct JavaScript;

impl Host for JavaScript {
    fn parse<'a>(&self, json: &'a [u8]) -> Result<Node<'a>, Error> {
        text::read(json, js_sys::parse_float).ok_or_else(|| {
            Error::new(ErrorKind::Parse, "Invalid JSON: it is malformed, or over 127 levels deep")
        })
    }

    fn write_float(&self, number: f64) -> String {
        write_float(number)
    }

    fn rewrite_time(&self, text: &str) -> Option<String> {
        LAST_TIME.with_borrow_mut(|last| {
            if !is_in_minute_of(text, last) {
                *last = rewrite_time(text)?;
                return Some(last.clone());
            }
            Some(text.into())
        })
    }

    fn encode_base64(&self, bytes: &[u8]) -> String {
        to_base64(bytes)
    }

    fn decode_base64(&self, text: &str) -> Result<Vec<u8>, String> {
        // `atob` passes over spaces and stray bits, which other readers refuse.
        let is_exact = |bytes: &Vec<u8>| to_base64(bytes).starts_with(text);
        from_base64(text).ok().filter(is_exact).ok_or_else(|| "a symbol is wrong or missing".into())
    }
}
