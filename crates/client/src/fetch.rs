//! The transport for JavaScript hosts: browsers, extensions, Node and Workers.

mod diagnosis;

use a2a_edge_core::http::{Body, Chunks, Headers, Request, Response, Transport, TransportError};
use futures::future::{FutureExt, LocalBoxFuture};
use js_sys::futures::JsFuture;
use js_sys::{Array, Function, IteratorNext, Object, Promise, Reflect, Uint8Array};
use std::task::{Poll, ready};
use std::{future::poll_fn, time::Duration};
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortController, AbortSignal, ReadableStream, ReadableStreamDefaultReader, RequestInit,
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
    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static GLOBAL: JsValue;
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
            let (url, init) = (&*request.url, init_of(&request, &abort.0.signal()));
            let answer = match &transport.custom {
                Some(fetch) => call(fetch, url, &init).await,
                None => match web_sys::Request::new_with_str_and_init(url, &init) {
                    Ok(built) => (gloo_net::http::Request::from(built).send().await)
                        .map(|response| web_sys::Response::from(response).into())
                        .map_err(|cause| cause.to_string().into()),
                    Err(exception) => Err(exception),
                },
            };
            match answer {
                Ok(response) => converted(response.unchecked_ref(), abort),
                Err(exception) => Err(diagnosis::explain(&transport, exception, url).await),
            }
        })
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        // Past 2^31 ms, `setTimeout` fires at once.
        let millis = crate::retry::millis(duration).min(i32::MAX as u32);
        let mut started: Option<(JsFuture, Option<Timer>)> = None;
        Box::pin(poll_fn(move |context| {
            let (fired, _) = started.get_or_insert_with(|| {
                let mut timer = None;
                let fired = Promise::new(&mut |resolve, _| {
                    timer = Some(Timer { handle: set_timeout(&resolve, millis), resolve });
                });
                (fired.into(), timer)
            });
            fired.poll_unpin(context).map(drop)
        }))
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

/// Wrappers around `fetch` expect plain headers, and JSON as text. Protobuf has to go as bytes.
fn init_of(request: &Request, signal: &AbortSignal) -> RequestInit {
    let (init, headers) = (Object::new(), Object::new());
    let set = |object: &Object, name: &str, value: &JsValue| {
        let _ = Reflect::set(object, &name.into(), value);
    };
    for (name, value) in request.headers.iter() {
        set(&headers, name, &value.into());
    }
    set(&init, "method", &request.method.as_str().into());
    set(&init, "headers", &headers);
    set(&init, "redirect", &if request.follow_redirects { "follow" } else { "manual" }.into());
    set(&init, "signal", signal);
    if !request.body.is_empty() {
        let bytes = |_| Uint8Array::from(request.body.as_slice()).into();
        set(&init, "body", &str::from_utf8(&request.body).map_or_else(bytes, JsValue::from));
    }
    init.unchecked_into()
}

fn call(fetch: &Function, url: &str, init: &JsValue) -> JsFuture {
    settled(fetch.call2(&JsValue::UNDEFINED, &url.into(), init))
}

/// What a call to JavaScript comes to, whether it gave a promise or a value, or threw.
#[doc(hidden)]
pub fn settled(outcome: Result<JsValue, JsValue>) -> JsFuture {
    JsFuture::from(match &outcome {
        Ok(value) => Promise::resolve(value),
        Err(exception) => Promise::reject(exception),
    })
}

fn converted(response: &web_sys::Response, abort: AbortOnDrop) -> Result<Response, TransportError> {
    // By shape, since another realm's or library's Response fails `instanceof`.
    if !member(response, "headers").is_truthy() {
        return Err(TransportError::new("the fetch option did not return a Response"));
    }
    let mut converted = response_of(response, Pace::Ahead, abort);
    converted.redirected_to = response.redirected().then(|| response.url());
    Ok(converted)
}

/// Converts a host's response. `held` is dropped with the body.
#[doc(hidden)]
pub fn read_response(response: &web_sys::Response, held: impl Sized + 'static) -> Response {
    response_of(response, Pace::OnDemand, held)
}

fn response_of(response: &web_sys::Response, pace: Pace, held: impl Sized + 'static) -> Response {
    let body = match response.body() {
        Some(stream) => Body::Chunks(chunks_of(&stream, pace, held)),
        None => Body::Whole(Vec::new()),
    };
    Response::new(response.status(), read_headers(&response.headers()), body)
}

/// Converts a host's headers.
#[doc(hidden)]
pub fn read_headers(headers: &web_sys::Headers) -> Headers {
    let (entries, mut fields) = (Array::from(headers), Vec::new());
    for index in 0..entries.length() {
        let entry: Array = entries.get(index).unchecked_into();
        fields.push((to_text(&entry.get(0)), to_text(&entry.get(1))));
    }
    fields.into_iter().collect()
}

/// Converts a host's byte stream. Dropping the result cancels the stream, and drops `held`.
#[doc(hidden)]
pub fn read_stream(stream: &ReadableStream, held: impl Sized + 'static) -> Chunks {
    chunks_of(stream, Pace::OnDemand, held)
}

/// When the next chunk of a stream is asked for.
#[derive(PartialEq)]
enum Pace {
    OnDemand,
    /// While the last is being used. In a burst it is then ready, and needs no wait and no timer.
    Ahead,
}

fn chunks_of(stream: &ReadableStream, pace: Pace, held: impl Sized + 'static) -> Chunks {
    let reader = match ReadableStreamDefaultReader::new(stream) {
        Ok(reader) => CancelOnDrop(reader),
        Err(cause) => return Box::pin(futures::stream::iter([Err(failure(cause))])),
    };
    let mut reading: Option<JsFuture> = None;
    Box::pin(futures::stream::poll_fn(move |context| {
        let (reader, _held) = (&reader, &held);
        let ask = || JsFuture::from(reader.0.read());
        let read = ready!(reading.get_or_insert_with(ask).poll_unpin(context));
        reading = None;
        let read: IteratorNext = read.map_err(failure)?.unchecked_into();
        if read.done() {
            return Poll::Ready(None);
        }
        reading = (pace == Pace::Ahead).then(ask);
        Poll::Ready(Some(Ok(read.value().unchecked_into::<Uint8Array>().to_vec())))
    }))
}

struct CancelOnDrop(ReadableStreamDefaultReader);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        // The future is not needed, but making it handles the rejection that a broken stream gives.
        drop(JsFuture::from(self.0.cancel()));
    }
}

/// A JavaScript exception, as the failure of a transport.
#[doc(hidden)]
pub fn failure(exception: JsValue) -> TransportError {
    TransportError::new(describe(exception).as_str())
}

/// Describes a JavaScript exception. Node hides the reason for a failed `fetch` in `cause`.
#[doc(hidden)]
pub fn describe(exception: JsValue) -> String {
    let (words, cause) = (to_text(&exception), member(&exception, "cause"));
    if cause.is_truthy() { format!("{words} ({})", to_text(&cause)) } else { words }
}

pub(crate) fn is_on_workers() -> bool {
    to_text(&member(&global("navigator"), "userAgent")) == "Cloudflare-Workers"
}

fn global(name: &str) -> JsValue {
    GLOBAL.with(|global| member(global, name))
}

fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}
