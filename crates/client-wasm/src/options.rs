//! Options are read by hand: serde's type errors would add its float and Unicode formatting tables.

use crate::host::JavaScript;
use crate::{hooks, invalid};
use a2a_edge_client::fetch::{FetchTransport, read_headers};
use a2a_edge_client::signature::{Verification, WebCrypto};
use a2a_edge_client::untyped::Connection;
use a2a_edge_client::{Binding, Builder, Version};
use js_sys::{Array, Function, Reflect};
use std::{rc::Rc, time::Duration};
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

    fn text(&self, name: &str) -> Result<Option<String>, JsValue> {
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

    fn duration(&self, name: &str) -> Result<Option<Duration>, JsValue> {
        Ok(self.count(name)?.map(|millis| Duration::from_millis(millis.into())))
    }

    fn function(&self, name: &str) -> Result<Option<Function>, JsValue> {
        self.get(name, "must be a function", |value| value.dyn_into().ok())
    }

    /// The client as one call's options want it.
    pub(crate) fn for_call(&self, client: &Connection) -> Result<Connection, JsValue> {
        let mut client = client.clone();
        if let Some(timeout) = self.duration("timeoutMs")? {
            client.set_timeout(timeout);
        }
        if let Some(retries) = self.count("retries")? {
            client.set_retries(retries);
        }
        if let Some(hook) = self.function("onNotice")? {
            client.add_notices(move |notice| hooks::notice(&hook, notice));
        }
        Ok(client)
    }

    pub(crate) fn question(&self) -> Result<Option<String>, JsValue> {
        Ok(self.text("questionId")?.filter(|id| !id.is_empty()))
    }

    /// `pkg/src/client/settings.ts` gives the options this shape.
    pub(crate) fn builder(&self) -> Result<Builder, JsValue> {
        let transport = self.function("fetch")?.map(FetchTransport::with_function);
        let mut builder = Builder::new(Rc::new(transport.unwrap_or_default()), &JavaScript);
        let binding = |value: JsValue| Binding::from_name(&value.as_string()?);
        if let Some(binding) = self.get("binding", "must be JSONRPC or HTTP+JSON", binding)? {
            builder = builder.binding(binding);
        }
        if Reflect::get(&self.0, &"translatesGrpcWeb".into())?.is_truthy() {
            builder = builder.grpc_web_in_transport();
        }
        let version = |value: JsValue| Version::from_name(&value.as_string()?);
        if let Some(version) = self.get("protocolVersion", r#"must be "1.0" or "0.3""#, version)? {
            builder = builder.protocol_version(version);
        }
        let headers = Reflect::get(&self.0, &"headers".into())?;
        for (name, value) in read_headers(headers.unchecked_ref()).iter() {
            builder = builder.header(name, value);
        }
        for uri in self.texts("extensions")? {
            builder = builder.extension(&uri);
        }
        for origin in self.texts("trustedOrigins")? {
            builder = builder.trust_origin(&origin);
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
        if let Some(bytes) = self.count("maxReplyBytes")? {
            builder = builder.reply_limit(bytes as usize);
        }
        if let Some(bytes) = self.count("maxTaskBytes")? {
            builder = builder.task_limit(bytes as usize);
        }
        if let Some(hook) = self.function("onNotice")? {
            builder = builder.on_notice(move |notice| hooks::notice(&hook, &notice));
        }
        if let Some(hook) = self.function("onExchange")? {
            builder = builder.on_exchange(move |id, step| hooks::exchange(&hook, id, step));
        }
        if let Some(verification) = self.verification()? {
            builder = builder.verify(verification);
        }
        self.add_credentials(builder)
    }

    fn add_credentials(&self, mut builder: Builder) -> Result<Builder, JsValue> {
        if let Some(token) = self.text("bearer")? {
            builder = builder.bearer(&token);
        }
        if let Some(source) = self.function("tokenSource")? {
            builder = builder.bearer_from(hooks::Tokens(source));
        }
        if let Some(key) = self.text("apiKey")? {
            builder = builder.api_key(&key);
        }
        if let [user, password] = &*self.texts("basic")? {
            builder = builder.basic(user, password);
        }
        for [scheme, secret] in self.texts("schemes")?.as_chunks().0 {
            builder = builder.scheme_secret(scheme, secret);
        }
        Ok(builder)
    }

    fn verification(&self) -> Result<Option<Verification>, JsValue> {
        let mut verification = match self.text("verify")?.as_deref() {
            None => return Ok(None),
            Some("optional") => WebCrypto::verification(),
            Some("required") => WebCrypto::verification().required(),
            Some(_) => return Err(invalid("verify", "must be optional or required")),
        };
        for key in self.texts("keys")? {
            verification = verification.pin_json(&JavaScript, key.as_bytes());
        }
        for url in self.texts("keySets")? {
            verification = verification.trust_key_set(&url);
        }
        Ok(Some(verification))
    }
}
