use super::{bucket::R2, cloudflare, js};
use a2a_edge_client::fetch::{FetchTransport, failure, read_response};
use a2a_edge_client::signature::{Verifier, WebCrypto};
use a2a_edge_core::http::{Headers, Request, Response, Transport, TransportError};
use a2a_edge_server::adapter::{Bucket, ClientCertificate, Crypto, Memory, Platform, Source};
use futures::future::LocalBoxFuture;
use js_sys::futures::JsFuture;
use serde_json::Value;
use std::{rc::Rc, time::Duration};
use wasm_bindgen::{JsCast, JsValue};
use worker::Env;

type Answer = LocalBoxFuture<'static, Result<Response, TransportError>>;

/// The Workers runtime. `Extra` is what the front or an object has beyond it.
pub(super) struct WorkerPlatform<Extra> {
    pub(super) env: Env,
    pub(super) extra: Extra,
    /// The request from outside, when the front is serving one.
    pub(super) request: Option<web_sys::Request>,
    memory: Memory,
}

thread_local! {
    static MEMORY: Memory = Memory::new(cloudflare::MEMORY_BUDGET_BYTES);
}

impl<Extra> WorkerPlatform<Extra> {
    pub(super) fn new(env: Env, extra: Extra) -> Self {
        Self { env, extra, request: None, memory: MEMORY.with(Memory::clone) }
    }
}

impl<Extra> Transport for WorkerPlatform<Extra> {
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

impl<Extra> Platform for WorkerPlatform<Extra> {
    fn now(&self) -> i64 {
        js_sys::Date::now() as i64
    }

    fn secret(&self, name: &str) -> Option<String> {
        js_sys::Reflect::get(&self.env, &name.into()).ok()?.as_string()
    }

    fn log(&self, line: Value) {
        worker::console_log!("{line}");
    }

    fn call_object(&self, name: String, command: Vec<u8>) -> Answer {
        let answer = JsFuture::from(js::call_object(&self.env, &name, command.as_slice().into()));
        Box::pin(async { Ok(read_response(&answer.await.map_err(failure)?.unchecked_into(), ())) })
    }

    fn query_view(
        &self,
        binding: &str,
        statements: &[(&str, Option<&str>)],
    ) -> LocalBoxFuture<'static, Result<Vec<String>, String>> {
        let statements = serde_json::to_string(statements).unwrap_or_default();
        let rows = JsFuture::from(js::query_view(&self.env, binding, &statements));
        Box::pin(async {
            let rows: js_sys::Array =
                rows.await.map_err(|cause| failure(cause).to_string())?.unchecked_into();
            Ok(rows.iter().filter_map(|row| row.as_string()).collect())
        })
    }

    fn bucket(&self, binding: &str) -> Rc<dyn Bucket> {
        Rc::new(R2 {
            env: self.env.clone(),
            binding: binding.into(),
            request: self.request.clone(),
        })
    }

    fn memory(&self) -> &Memory {
        &self.memory
    }

    fn source(&self, request: &Headers) -> Source {
        cloudflare::source(request)
    }

    fn crypto(&self) -> Option<&dyn Crypto> {
        Some(&Subtle)
    }

    /// By reflection, since workers-rs leaves out `certRevoked`.
    fn client_certificate(&self) -> Option<ClientCertificate> {
        let member = |object: &JsValue, name: &str| js_sys::Reflect::get(object, &name.into()).ok();
        let facts = member(&member(self.request.as_ref()?, "cf")?, "tlsClientAuth")?;
        let fact = |name| member(&facts, name).and_then(|it| it.as_string()).unwrap_or_default();
        (fact("certPresented") == "1").then(|| ClientCertificate {
            is_verified: fact("certVerified") == "SUCCESS",
            is_revoked: fact("certRevoked") != "0",
            issuer: fact("certIssuerDN"),
            subject: fact("certSubjectDN"),
        })
    }
}

struct Subtle;

impl Verifier for Subtle {
    fn verify<'a>(
        &'a self,
        algorithm: &'a str,
        public_key: &'a Value,
        input: &'a [u8],
        signature: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<bool, String>> {
        WebCrypto.verify(algorithm, public_key, input, signature)
    }
}

impl Crypto for Subtle {
    fn sign<'a>(
        &'a self,
        algorithm: &'a str,
        private_key: &'a Value,
        input: &'a [u8],
    ) -> LocalBoxFuture<'a, Result<Vec<u8>, String>> {
        Box::pin(WebCrypto::sign(algorithm, private_key, input))
    }
}
