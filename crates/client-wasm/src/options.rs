//! Options are read by hand: serde's type errors would add its float and Unicode formatting tables.

use crate::{describe, invalid};
use a2a_edge_client::fetch::{FetchTransport, read_headers};
use a2a_edge_client::{Binding, Builder, Client, Notice};
use js_sys::{Array, Function, Reflect};
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// An object of options, in which `null` and `undefined` mean unset.
pub(crate) struct Options(pub(crate) JsValue);

impl Options {
    fn get<T>(
        &self,
        name: &str,
        problem: &str,
        read: fn(JsValue) -> Option<T>,
    ) -> Result<Option<T>, JsValue> {
        let value = Reflect::get(&self.0, &name.into())?;
        if value.is_null_or_undefined() {
            return Ok(None);
        }
        read(value).map(Some).ok_or_else(|| invalid(name, problem))
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<String>, JsValue> {
        self.get(name, "must be a string", |value| value.as_string())
    }

    fn texts(&self, name: &str) -> Result<Vec<String>, JsValue> {
        let read = |value: JsValue| {
            value.dyn_into::<Array>().ok()?.iter().map(|item| item.as_string()).collect()
        };
        Ok(self.get(name, "must be an array of strings", read)?.unwrap_or_default())
    }

    /// `Infinity` saturates, and so means no limit.
    fn count(&self, name: &str) -> Result<Option<u32>, JsValue> {
        self.get(name, "must be a number, zero or more", |value| {
            value.as_f64().filter(|number| *number >= 0.0).map(|number| number as u32)
        })
    }

    pub(crate) fn duration(&self, name: &str) -> Result<Option<Duration>, JsValue> {
        Ok(self.count(name)?.map(|millis| Duration::from_millis(millis.into())))
    }

    fn function(&self, name: &str) -> Result<Option<Function>, JsValue> {
        self.get(name, "must be a function", |value| value.dyn_into().ok())
    }

    /// `headers` is a `Headers`. `onNotice` is called as `("skippedEvent", data)` or
    /// `("retrying", errorJson, delayMs)`.
    pub(crate) fn builder(&self) -> Result<Builder, JsValue> {
        let transport = self.function("fetch")?.map(FetchTransport::with_function);
        let mut builder = Client::builder(transport.unwrap_or_default());
        let binding = |value: JsValue| Binding::from_name(&value.as_string()?);
        if let Some(binding) = self.get("binding", "must be JSONRPC or HTTP+JSON", binding)? {
            builder = builder.binding(binding);
        }
        let headers = Reflect::get(&self.0, &"headers".into())?;
        for (name, value) in read_headers(headers.unchecked_ref()).iter() {
            builder = builder.header(name, value);
        }
        for origin in self.texts("trustedOrigins")? {
            builder = builder.trust_origin(&origin);
        }
        if let Some(token) = self.text("bearer")? {
            builder = builder.bearer(&token);
        }
        if let Some(timeout) = self.duration("timeoutMs")? {
            builder = builder.timeout(timeout);
        }
        if let Some(timeout) = self.duration("idleTimeoutMs")? {
            builder = builder.idle_timeout(timeout);
        }
        if let Some(retries) = self.count("retries")? {
            builder = builder.retries(retries);
        }
        if let Some(hook) = self.function("onNotice")? {
            builder = builder.on_notice(move |notice| forward(&hook, notice));
        }
        Ok(builder)
    }
}

fn forward(hook: &Function, notice: Notice) {
    let (kind, subject, delay) = match notice {
        Notice::SkippedEvent { data, .. } => ("skippedEvent", data.into(), JsValue::UNDEFINED),
        Notice::Retrying { cause, delay, .. } => {
            ("retrying", describe(cause, cause.status()), (delay.as_millis() as u32).into())
        }
        _ => return,
    };
    // A hook that throws must not break the stream that it watches.
    let _ = hook.call3(&JsValue::UNDEFINED, &kind.into(), &subject, &delay);
}
