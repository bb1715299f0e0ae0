//! The WebAssembly boundary behind `a2a-edge/grpc-web`. It converts, and decides nothing.
//!
//! Headers cross as a flat list of names and values.
#![cfg(target_arch = "wasm32")]

use a2a_edge_core::wire::grpc_web::{self, ReplyReader};
use wasm_bindgen::prelude::*;

/// The client's own default.
const REPLY_LIMIT: usize = 128 << 20;

/// The body for a request whose parameters are `json`. `None` if `url` is no method of the service.
#[wasm_bindgen(js_name = writeRequest)]
pub fn write_request(url: &str, json: &str) -> Result<Option<Vec<u8>>, JsError> {
    let body = grpc_web::operation_at(url).map(|it| grpc_web::write_request(it, json.as_bytes()));
    body.transpose().map_err(|invalid| JsError::new(invalid.message()))
}

/// The headers that a request needs.
#[wasm_bindgen(js_name = requestHeaders)]
pub fn request_headers() -> Vec<String> {
    grpc_web::REQUEST_HEADERS
        .iter()
        .flat_map(|&(name, value)| [name.into(), value.into()])
        .collect()
}

/// Translates one response.
#[wasm_bindgen]
pub struct Reader(ReplyReader);

#[wasm_bindgen]
impl Reader {
    /// `None` if the response is not gRPC-Web.
    pub fn open(url: &str, headers: Vec<String>) -> Option<Reader> {
        let headers = headers.as_chunks().0.iter().cloned().map(|[name, value]| (name, value));
        ReplyReader::new(grpc_web::operation_at(url)?, &headers.collect(), REPLY_LIMIT).map(Self)
    }

    /// Takes the next bytes, or `None` at the end, and gives more of the translation.
    pub fn push(&mut self, bytes: Option<Vec<u8>>) -> Result<Vec<u8>, JsError> {
        match bytes {
            Some(bytes) => Ok(self.0.push(&bytes)),
            None => self.0.finish().map_err(|cut| JsError::new(&cut.to_string())),
        }
    }

    /// Whether the translation is whole.
    #[wasm_bindgen(getter, js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    /// The translation's status, known with its first bytes.
    #[wasm_bindgen(getter)]
    pub fn status(&self) -> u16 {
        self.0.head().0
    }

    /// The translation's media type, known with its first bytes.
    #[wasm_bindgen(getter, js_name = mediaType)]
    pub fn media_type(&self) -> String {
        self.0.head().1.into()
    }
}
