//! Options, as JSON whose types `pkg/src/client/settings.ts` has checked.

use crate::host::JavaScript;
use crate::{hooks, refuse};
use a2a_edge_client::fetch::FetchTransport;
use a2a_edge_client::signature::WebCrypto;
use a2a_edge_client::untyped::Connection;
use a2a_edge_client::{Binding, Builder, Version};
use a2a_edge_core::wire::{Host, Model, Node, TreeCall};
use a2a_edge_core::{Error, NAMED_QUESTIONS, at_mut};
use js_sys::Function;
use std::{rc::Rc, time::Duration};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The options that are functions.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Hooks;
    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Hooks, name: &str) -> Option<Function>;
}

pub(crate) struct Options<'a>(Node<'a>);

impl<'a> Options<'a> {
    pub(crate) fn read(json: &'a str) -> Self {
        Self(JavaScript.parse(json.as_bytes()).unwrap_or_default())
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    fn count(&self, name: &str) -> Option<u32> {
        u32::from_normal(self.0.get(name)?.clone())
    }

    fn duration(&self, name: &str) -> Option<Duration> {
        Some(Duration::from_millis(self.count(name)?.into()))
    }

    fn list(&self, name: &str) -> &[Node<'a>] {
        self.0.get(name).map_or(&[], Node::items)
    }

    /// Makes the client and the call as that call's options want them.
    pub(crate) fn apply(
        &self,
        client: &mut Connection,
        call: &mut TreeCall,
        hook: Option<Function>,
    ) {
        if let Some(timeout) = self.duration("timeoutMs") {
            client.set_timeout(timeout);
        }
        if let Some(retries) = self.count("retries") {
            client.set_retries(retries);
        }
        if let Some(hook) = hook {
            client.add_notices(move |notice| hooks::notice(&hook, notice));
        }
        if let Some(mut send) = call.as_send_mut()
            && let Some(question) = self.text("questionId").filter(|id| !id.is_empty())
        {
            at_mut!(send.message.metadata).insert(NAMED_QUESTIONS, question.into());
        }
    }

    pub(crate) fn builder(&self, hooks: &Hooks) -> Result<Builder, JsValue> {
        let transport = hooks.get("fetch").map(FetchTransport::with_function).unwrap_or_default();
        let mut builder = Builder::new(Rc::new(transport), &JavaScript);
        if let Some(name) = self.text("binding") {
            let unknown = || invalid("binding", "must be JSONRPC or HTTP+JSON");
            builder = builder.binding(Binding::from_name(name).ok_or_else(unknown)?);
        }
        if self.text("addedBinding").is_some() {
            builder = builder.grpc_web_in_transport();
        }
        if let Some(name) = self.text("protocolVersion") {
            let unknown = || invalid("protocolVersion", r#"must be "1.0" or "0.3""#);
            builder = builder.protocol_version(Version::from_name(name).ok_or_else(unknown)?);
        }
        for [name, value] in self.list("headers").as_chunks().0 {
            builder = builder.header(text(name), text(value));
        }
        for uri in self.list("extensions") {
            builder = builder.extension(text(uri));
        }
        for origin in self.list("trustedOrigins") {
            builder = builder.trust_origin(text(origin));
        }
        if let Some(hook) = hooks.get("onNotice") {
            builder = builder.on_notice(move |notice| hooks::notice(&hook, &notice));
        }
        if let Some(hook) = hooks.get("onExchange") {
            builder = builder.on_exchange(move |id, step| hooks::exchange(&hook, id, step));
        }
        if let Some(source) = hooks.get("tokenSource") {
            builder = builder.bearer_from(hooks::Tokens(source));
        }
        Ok(self.add_verification(self.add_credentials(self.add_limits(builder))))
    }

    fn add_limits(&self, mut builder: Builder) -> Builder {
        if let Some(timeout) = self.duration("timeoutMs") {
            builder = builder.timeout(timeout);
        }
        if let Some(timeout) = self.duration("idleTimeoutMs") {
            builder = builder.idle_timeout(timeout);
        }
        if let Some(retries) = self.count("retries") {
            builder = builder.retries(retries);
        }
        if let Some(bytes) = self.count("replyLimitBytes") {
            builder = builder.reply_limit(bytes as usize);
        }
        if let Some(bytes) = self.count("taskLimitBytes") {
            builder = builder.task_limit(bytes as usize);
        }
        builder
    }

    fn add_credentials(&self, mut builder: Builder) -> Builder {
        if let Some(token) = self.text("bearer") {
            builder = builder.bearer(token);
        }
        if let Some(key) = self.text("apiKey") {
            builder = builder.api_key(key);
        }
        if let [user, password] = self.list("basic") {
            builder = builder.basic(text(user), text(password));
        }
        for [scheme, secret] in self.list("schemes").as_chunks().0 {
            builder = builder.scheme_secret(text(scheme), text(secret));
        }
        builder
    }

    fn add_verification(&self, builder: Builder) -> Builder {
        let Some(need) = self.text("verify") else { return builder };
        let mut verification = WebCrypto::verification();
        if need != "optional" {
            verification = verification.required();
        }
        for key in self.list("keys") {
            verification = verification.pin_json(&JavaScript, text(key).as_bytes());
        }
        for url in self.list("keySets") {
            verification = verification.trust_key_set(text(url));
        }
        builder.verify(verification)
    }
}

fn text<'a>(node: &'a Node) -> &'a str {
    node.as_str().unwrap_or_default()
}

fn invalid(field: &str, problem: &str) -> JsValue {
    refuse(Error::invalid_params(field, problem))
}
