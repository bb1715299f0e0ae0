use super::{js, readable};
use a2a_edge_client::fetch::{failure, read_stream};
use a2a_edge_core::http::Chunks;
use a2a_edge_server::adapter::{Bucket, FileContent};
use futures::future::LocalBoxFuture;
use js_sys::{Promise, futures::JsFuture};
use wasm_bindgen::{JsCast, JsValue};
use worker::Env;

/// An R2 bucket.
pub(super) struct R2 {
    pub(super) env: Env,
    pub(super) binding: String,
    /// The request from outside, when the front is serving one.
    pub(super) request: Option<web_sys::Request>,
}

fn settle<T: 'static>(
    promise: Promise,
    read: fn(JsValue) -> T,
) -> LocalBoxFuture<'static, Result<T, String>> {
    Box::pin(async move {
        JsFuture::from(promise).await.map(read).map_err(|cause| failure(cause).to_string())
    })
}

impl Bucket for R2 {
    fn put(&self, key: &str, content: FileContent) -> LocalBoxFuture<'static, Result<u64, String>> {
        let Self { env, binding, request } = self;
        let stream = |pieces| js::put_stream(env, binding, key, readable(pieces));
        let stored = match (content, request) {
            (FileContent::Request(_, size), Some(request)) => {
                js::put_request(env, binding, key, request, size as f64)
            }
            (FileContent::Request(body, _), None) => stream(body.into_chunks()),
            (FileContent::Pieces(pieces), _) => stream(pieces),
        };
        settle(stored, |size| size.as_f64().unwrap_or_default() as u64)
    }

    fn get(&self, key: &str) -> LocalBoxFuture<'static, Result<Chunks, String>> {
        settle(js::get_file(&self.env, &self.binding, key), |body| {
            read_stream(&body.unchecked_into(), ())
        })
    }

    fn delete(&self, keys: &[String]) -> LocalBoxFuture<'static, Result<(), String>> {
        settle(
            js::delete_files(&self.env, &self.binding, keys.iter().map(JsValue::from).collect()),
            drop,
        )
    }
}
