//! The transport for JavaScript hosts: browsers, extensions, Node and Workers.

mod diagnosis;

use a2a_edge_core::http::{Body, Chunks, Headers, Request, Response, Transport, TransportError};
use futures::future::LocalBoxFuture;
use js_sys::futures::JsFuture;
use js_sys::{Array, Function, Object, Promise, Reflect, Uint8Array};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortController, AbortSignal, ReadableStream, ReadableStreamDefaultReader,
    ReadableStreamReadResult, RequestInit, RequestRedirect,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, millis: u32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn get_random_values(bytes: &mut [u8]);
    #[wasm_bindgen(js_name = String)]
    fn to_text(value: &JsValue) -> String;
}

/// Sends with the host's `fetch`, through gloo-net, or with a function that stands in for it.
#[derive(Clone, Debug, Default)]
pub struct FetchTransport {
    custom: Option<Function>,
}

impl FetchTransport {
    /// Uses the global `fetch`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `fetch(url, init)`, unbound.
    pub fn with_function(fetch: Function) -> Self {
        Self { custom: Some(fetch) }
    }
}

impl Transport for FetchTransport {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, TransportError>> {
        let transport = self.clone();
        Box::pin(async move {
            let abort = AbortOnDrop(AbortController::new().map_err(failure)?);
            let url = request.url.clone();
            let response = match &transport.custom {
                Some(fetch) => send_with(fetch, request, &abort.0.signal())
                    .await
                    .map_err(diagnosis::of_exception),
                None => send_with_gloo(request, &abort.0.signal()).await,
            };
            let response = match response {
                Ok(response) => response,
                Err(cause) => return Err(diagnosis::explain(&transport, cause, &url).await),
            };
            let redirected_to = response.redirected().then(|| response.url());
            let mut converted = read_response(&response, abort);
            converted.redirected_to = redirected_to;
            Ok(converted)
        })
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        // Past 2^31 ms, `setTimeout` fires at once.
        let millis = duration.as_millis().min(i32::MAX as u128) as u32;
        Box::pin(async move {
            let mut timer = None;
            let fired = Promise::new(&mut |resolve, _| {
                timer = Some(Timer { handle: set_timeout(&resolve, millis), resolve });
            });
            let _ = JsFuture::from(fired).await;
            drop(timer);
        })
    }

    fn random(&self) -> u128 {
        let mut bytes = [0; 16];
        get_random_values(&mut bytes);
        u128::from_le_bytes(bytes)
    }
}

struct Timer {
    handle: JsValue,
    resolve: Function,
}

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.handle);
        // A promise that never settles would keep its Rust callbacks alive.
        let _ = self.resolve.call0(&JsValue::UNDEFINED);
    }
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn redirect_mode(request: &Request) -> RequestRedirect {
    if request.follow_redirects { RequestRedirect::Follow } else { RequestRedirect::Manual }
}

/// Wrappers around `fetch` expect JSON as text. Protobuf has to go as bytes.
fn body_of(request: &Request) -> Option<JsValue> {
    let bytes = |_| js_sys::Uint8Array::from(request.body.as_slice()).into();
    (!request.body.is_empty())
        .then(|| str::from_utf8(&request.body).map_or_else(bytes, JsValue::from))
}

async fn send_with_gloo(
    request: Request,
    signal: &AbortSignal,
) -> Result<web_sys::Response, TransportError> {
    let headers = web_sys::Headers::new().map_err(failure)?;
    for (name, value) in request.headers.iter() {
        headers.set(name, value).map_err(failure)?;
    }
    let builder = gloo_net::http::RequestBuilder::new(&request.url)
        .method(request.method.parse().map_err(TransportError::new)?)
        .headers(gloo_net::http::Headers::from_raw(headers))
        .redirect(redirect_mode(&request))
        .abort_signal(Some(signal));
    let built = builder.body(body_of(&request).unwrap_or(JsValue::NULL));
    let response = built.map_err(TransportError::new)?.send().await;
    response.map(Into::into).map_err(TransportError::new)
}

async fn send_with(
    fetch: &Function,
    request: Request,
    signal: &AbortSignal,
) -> Result<web_sys::Response, JsValue> {
    let headers = Object::new();
    for (name, value) in request.headers.iter() {
        Reflect::set(&headers, &name.into(), &value.into())?;
    }
    let init = RequestInit::new();
    init.set_method(&request.method);
    init.set_headers(&headers);
    init.set_redirect(redirect_mode(&request));
    init.set_signal(Some(signal));
    if let Some(body) = body_of(&request) {
        init.set_body(&body);
    }
    let answer = fetch.call2(&JsValue::UNDEFINED, &request.url.into(), &init)?;
    let response = JsFuture::from(Promise::resolve(&answer)).await?;
    // By shape, since another realm's or library's Response fails `instanceof`.
    if Reflect::get(&response, &"headers".into()).is_ok_and(|headers| headers.is_object()) {
        Ok(response.unchecked_into())
    } else {
        Err("the fetch option did not return a Response".into())
    }
}

/// Converts a host's response. `held` is dropped with the body.
#[doc(hidden)]
pub fn read_response(response: &web_sys::Response, held: impl Sized + 'static) -> Response {
    let body = match response.body() {
        Some(stream) => Body::Chunks(read_stream(&stream, held)),
        None => Body::Whole(Vec::new()),
    };
    Response::new(response.status(), read_headers(&response.headers()), body)
}

/// Converts a host's headers.
#[doc(hidden)]
pub fn read_headers(headers: &web_sys::Headers) -> Headers {
    let field = |entry: JsValue| {
        let entry: Array = entry.unchecked_into();
        Some((entry.get(0).as_string()?, entry.get(1).as_string()?))
    };
    Array::from(headers).iter().filter_map(field).collect()
}

/// Converts a host's byte stream. Dropping the result cancels the stream, and drops `held`.
#[doc(hidden)]
pub fn read_stream(stream: &ReadableStream, held: impl Sized + 'static) -> Chunks {
    let reader = match ReadableStreamDefaultReader::new(stream) {
        Ok(reader) => CancelOnDrop(reader),
        Err(cause) => return Box::pin(futures::stream::iter([Err(failure(cause))])),
    };
    Box::pin(futures::stream::try_unfold((reader, held), |state| async move {
        let read = JsFuture::from(state.0.0.read()).await.map_err(failure)?;
        let read: ReadableStreamReadResult = read.unchecked_into();
        let is_done = read.get_done().unwrap_or_default();
        Ok((!is_done).then(|| (read.get_value().unchecked_into::<Uint8Array>().to_vec(), state)))
    }))
}

struct CancelOnDrop(ReadableStreamDefaultReader);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        // The future is not needed, but making it handles the rejection that a broken stream gives.
        drop(JsFuture::from(self.0.cancel()));
    }
}

/// Describes a JavaScript exception. Node hides the reason for a failed `fetch` in `cause`.
#[doc(hidden)]
pub fn failure(exception: JsValue) -> TransportError {
    match Reflect::get(&exception, &"cause".into()).ok().filter(JsValue::is_truthy) {
        Some(cause) => {
            TransportError::new(format!("{} ({})", to_text(&exception), to_text(&cause)))
        }
        None => TransportError::new(to_text(&exception)),
    }
}

pub(crate) fn is_on_workers() -> bool {
    member(&member(&js_sys::global(), "navigator"), "userAgent") == "Cloudflare-Workers"
}

fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}
