use super::js;
use a2a_edge_client::fetch::{FetchTransport, failure, read_response};
use a2a_edge_core::http::{Request, Response, Transport, TransportError};
use a2a_edge_server::adapter::Platform;
use futures::future::LocalBoxFuture;
use js_sys::futures::JsFuture;
use std::time::Duration;
use wasm_bindgen::JsCast;
use worker::Env;

type Answer = LocalBoxFuture<'static, Result<Response, TransportError>>;

/// The Workers runtime. `Place` is what the front or an object has beyond it.
pub(super) struct WorkerPlatform<Place> {
    pub(super) env: Env,
    pub(super) place: Place,
}

impl<Place> WorkerPlatform<Place> {
    pub(super) fn new(env: Env, place: Place) -> Self {
        Self { env, place }
    }
}

impl<Place> Transport for WorkerPlatform<Place> {
    fn send(&self, request: Request) -> Answer {
        FetchTransport::new().send(request)
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        FetchTransport::new().sleep(duration)
    }

    fn random(&self) -> u128 {
        FetchTransport::new().random()
    }
}

impl<Place> Platform for WorkerPlatform<Place> {
    fn now(&self) -> i64 {
        js_sys::Date::now() as i64
    }

    fn secret(&self, name: &str) -> Option<String> {
        js_sys::Reflect::get(&self.env, &name.into()).ok()?.as_string()
    }

    fn log(&self, line: serde_json::Value) {
        worker::console_log!("{line}");
    }

    fn call_object(&self, name: String, command: Vec<u8>) -> Answer {
        let answer = JsFuture::from(js::call_object(&self.env, &name, command.as_slice().into()));
        Box::pin(async { Ok(read_response(&answer.await.map_err(failure)?.unchecked_into(), ())) })
    }
}
