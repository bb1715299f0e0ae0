//! The imports from `supervisor.js`, `storage.js` and `services.js`, which say what each is for.

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use worker::Env;

#[wasm_bindgen(module = "/src/runtime/supervisor.js", js_namespace = supervisor)]
extern "C" {
    #[wasm_bindgen(js_name = instanceStarted)]
    pub(super) fn instance_started(touch: JsValue, table: &JsValue, index: u32);
    #[wasm_bindgen(js_name = instanceAborted)]
    pub(super) fn instance_aborted();
    pub(super) fn reviver() -> JsValue;
    #[wasm_bindgen(js_name = outliveCaller)]
    pub(super) fn outlive_caller(work: &Promise);
    #[wasm_bindgen(js_name = superviseFront)]
    pub(super) fn supervise_front(poll: JsValue) -> Promise;
    #[wasm_bindgen(js_name = superviseCommand)]
    pub(super) fn supervise_command(poll: JsValue) -> Promise;
    #[wasm_bindgen(js_name = superviseBackground)]
    pub(super) fn supervise_background(state: &JsValue, poll: JsValue);
    #[wasm_bindgen(js_name = callObject)]
    pub(super) fn call_object(env: &Env, name: &str, command: Uint8Array) -> Promise;
    #[wasm_bindgen(js_name = forwardLater)]
    pub(super) fn forward_later(
        env: &Env,
        name: &str,
        command: Uint8Array,
        unreachable: &str,
        release: Option<JsValue>,
    ) -> JsValue;
}

#[wasm_bindgen(module = "/src/runtime/supervisor.js")]
extern "C" {
    #[derive(Clone)]
    pub(super) type Pipe;
    #[wasm_bindgen(constructor)]
    pub(super) fn new(stall_millis: f64) -> Pipe;
    #[wasm_bindgen(method, getter)]
    pub(super) fn readable(this: &Pipe) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub(super) fn closed(this: &Pipe) -> Promise;
    #[wasm_bindgen(method)]
    pub(super) fn write(this: &Pipe, bytes: Uint8Array) -> Promise;
    #[wasm_bindgen(method, js_name = fedBy)]
    pub(super) fn fed_by(this: &Pipe, poll: JsValue);
}

#[wasm_bindgen(module = "/src/runtime/storage.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    pub(super) fn query(storage: &JsValue, sql: &str, params: &Array) -> Result<Array, JsValue>;
    #[wasm_bindgen(catch)]
    pub(super) fn transact(
        storage: &JsValue,
        writes: &mut dyn FnMut() -> bool,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub(super) fn size(storage: &JsValue) -> Result<f64, JsValue>;
    #[wasm_bindgen(catch, js_name = setAlarm)]
    pub(super) fn set_alarm(storage: &JsValue, at: Option<f64>) -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub(super) fn clear(storage: &JsValue) -> Result<(), JsValue>;
}

#[wasm_bindgen(module = "/src/runtime/services.js", js_namespace = services)]
extern "C" {
    #[wasm_bindgen(js_name = queryView)]
    pub(super) fn query_view(env: &Env, binding: &str, statements: &str) -> Promise;
    #[wasm_bindgen(js_name = putRequest)]
    pub(super) fn put_request(
        env: &Env,
        binding: &str,
        key: &str,
        request: &web_sys::Request,
        size: f64,
    ) -> Promise;
    #[wasm_bindgen(js_name = putStream)]
    pub(super) fn put_stream(env: &Env, binding: &str, key: &str, stream: JsValue) -> Promise;
    #[wasm_bindgen(js_name = getFile)]
    pub(super) fn get_file(env: &Env, binding: &str, key: &str) -> Promise;
    #[wasm_bindgen(js_name = deleteFiles)]
    pub(super) fn delete_files(env: &Env, binding: &str, keys: Array) -> Promise;
    #[wasm_bindgen(js_name = serveFile)]
    pub(super) fn serve_file(
        env: &Env,
        binding: &str,
        key: &str,
        request: &web_sys::Request,
        headers: &str,
    ) -> Promise;
    #[wasm_bindgen(js_name = openSocket)]
    pub(super) fn open_socket(env: &Env, object: &str, context: &str) -> Promise;
    #[wasm_bindgen(js_name = acceptSocket, catch)]
    pub(super) fn accept_socket(
        state: &JsValue,
        request: &web_sys::Request,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = tellSockets)]
    pub(super) fn tell_sockets(state: &JsValue, context: Option<&str>, line: &str, is_last: bool);
    #[wasm_bindgen(js_name = isTraced)]
    pub(super) fn is_traced() -> bool;
    #[wasm_bindgen(js_name = startSpan)]
    pub(super) fn start_span(name: &str) -> Span;
    #[wasm_bindgen(js_name = enterSpan)]
    pub(super) fn enter_span(span: &Span, work: &mut dyn FnMut());
    #[wasm_bindgen(js_name = failSpan)]
    pub(super) fn fail_span(span: &Span, kind: &str);
}

#[wasm_bindgen]
extern "C" {
    pub(super) type Span;
    #[wasm_bindgen(method, js_name = setAttribute)]
    pub(super) fn set_attribute(this: &Span, name: &str, value: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn end(this: &Span);

    #[wasm_bindgen(js_name = Response)]
    pub(super) type NewResponse;
    #[wasm_bindgen(constructor, catch, js_class = Response)]
    pub(super) fn new(body: &JsValue, init: &JsValue) -> Result<NewResponse, JsValue>;
}
