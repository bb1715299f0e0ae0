use super::instance;
use super::js::{NewResponse, Pipe};
use a2a_edge_core::http::{Body, Chunks, Headers, Response};
use futures::StreamExt;
use js_sys::{Uint8Array, futures::JsFuture};
use std::time::Duration;
use wasm_bindgen::JsValue;

#[derive(serde::Serialize)]
struct Init {
    status: u16,
    headers: Headers,
}

/// The JSON of `[text, init]`, for a response that is seldom needed and costly to construct.
pub(super) fn describe(Response { status, headers, body, .. }: Response) -> String {
    let text =
        if let Body::Whole(bytes) = &body { String::from_utf8_lossy(bytes) } else { "".into() };
    serde_json::to_string(&(text, Init { status, headers })).unwrap_or_default()
}

pub(super) fn to_js(response: Response, stall_limit: Duration) -> Result<JsValue, JsValue> {
    let Response { status, headers, body, .. } = response;
    let body = match body {
        Body::Whole(bytes) if bytes.is_empty() => JsValue::NULL,
        Body::Whole(bytes) => Uint8Array::from(bytes.as_slice()).into(),
        Body::Chunks(chunks) => readable(chunks, stall_limit),
    };
    Ok(NewResponse::new(&body, &serde_wasm_bindgen::to_value(&Init { status, headers })?)?.into())
}

pub(super) fn readable(chunks: Chunks, stall_limit: Duration) -> JsValue {
    let pipe = Pipe::new(stall_limit.as_millis().min(i32::MAX as u128) as f64);
    pipe.fed_by(instance::to_poll(Box::pin(feed(pipe.clone(), chunks))));
    pipe.readable()
}

/// Ends as soon as the reader leaves or stalls, which drops `chunks` and all that it holds.
async fn feed(pipe: Pipe, chunks: Chunks) -> Result<JsValue, JsValue> {
    let mut chunks = chunks.take_until(JsFuture::from(pipe.closed()));
    while let Some(chunk) = chunks.next().await {
        let bytes = Uint8Array::from(chunk.map_err(|cause| cause.to_string())?.as_slice());
        JsFuture::from(pipe.write(bytes)).await?;
    }
    Ok(JsValue::NULL)
}
