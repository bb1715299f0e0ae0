//! Reaching out of an agent: plain HTTP, secrets, and other agents.

use super::Incoming;
use crate::base::{Failure, Result, secrets};
use crate::engine::Engine;
use a2a_edge_client::Client;
use a2a_edge_core::http::{Request, Response, Transport, TransportError};
use futures::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, rc::Rc, time::Duration};

/// Another agent, and how to reach it. It names secrets and bindings without holding them, so it
/// can be a step's result, and a task can cancel its remote work with no run in progress.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)] // This is stored format.
pub struct Remote {
    url: String,
    service: Option<String>,
    bearer_secret: Option<String>,
    api_key_secret: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
}

impl Remote {
    /// The agent whose card is at or under `url`.
    pub fn new(url: impl Into<String>) -> Self {
        let (service, bearer_secret, api_key_secret, headers) = Default::default();
        Self { url: url.into(), service, bearer_secret, api_key_secret, headers }
    }

    /// Calls through this service binding, so that only the URL's path counts.
    #[must_use]
    pub fn service(mut self, binding: impl Into<String>) -> Self {
        self.service = Some(binding.into());
        self
    }

    /// Sends the value of this secret as a bearer token.
    #[must_use]
    pub fn bearer_secret(mut self, secret_name: impl Into<String>) -> Self {
        self.bearer_secret = Some(secret_name.into());
        self
    }

    /// Sends the value of this secret as the API key that the card asks for.
    #[must_use]
    pub fn api_key_secret(mut self, secret_name: impl Into<String>) -> Self {
        self.api_key_secret = Some(secret_name.into());
        self
    }

    /// Adds a header to every call. A delegation stores it with the task, out of the caller's sight.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }

    /// The address that it was given.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub(super) async fn connect(&self, engine: &Engine, trace: Option<&str>) -> Result<Client> {
        let platform = &engine.platform;
        let service = self.service.as_ref().map(|binding| platform.run_scope().service(binding));
        let service = service.transpose().map_err(Failure::new)?.flatten();
        let mut builder = Client::builder(Outbound(service.unwrap_or_else(|| platform.clone())));
        let limit = engine.settings.limits.task_bytes;
        builder = builder.reply_limit(limit).task_limit(limit.saturating_mul(2));
        let secret = |name| secrets::read(&**platform, name).map_err(Failure::new);
        if let Some(name) = &self.bearer_secret {
            builder = builder.bearer(&secret(name)?);
        }
        if let Some(name) = &self.api_key_secret {
            builder = builder.api_key(&secret(name)?);
        }
        let headers = self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in trace.map(|trace| ("traceparent", trace)).into_iter().chain(headers) {
            builder = builder.header(name, value);
        }
        Ok(builder.connect(&self.url).await?)
    }
}

impl From<&str> for Remote {
    fn from(url: &str) -> Self {
        Self::new(url)
    }
}

impl From<&Remote> for Remote {
    fn from(remote: &Remote) -> Self {
        remote.clone()
    }
}

impl Incoming {
    /// A client of another agent, for its card and for single calls. To hand work over, use
    /// [`Turn::delegate`](crate::Turn::delegate).
    pub async fn connect(&self, remote: impl Into<Remote>) -> Result<Client> {
        remote.into().connect(&self.engine, self.traceparent()).await
    }

    /// HTTP that works the same on a Worker and in a simulation. Dropping a request or its body
    /// aborts it, so a cancel does too.
    pub fn http(&self) -> impl Transport + Clone + use<> {
        Outbound(self.engine.platform.clone())
    }

    /// A secret or a variable. The failure for a missing one says what to set.
    pub fn secret(&self, name: &str) -> Result<String> {
        secrets::read(&*self.engine.platform, name).map_err(Failure::new)
    }
}

#[derive(Clone)]
struct Outbound(Rc<dyn Transport>);

impl Transport for Outbound {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Response, TransportError>> {
        self.0.send(request)
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        self.0.sleep(duration)
    }

    fn random(&self) -> u128 {
        self.0.random()
    }
}
