//! Fractions, dates and base64 by the JavaScript host, whose code is no part of the download.

use a2a_edge_core::wire::{Host, Node, text};
use a2a_edge_core::{Error, ErrorKind};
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
        rewrite_time(text)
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
