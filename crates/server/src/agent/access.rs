//! What an agent knows of its caller's standing, and how it asks for more.

use crate::handle::Handle;
use crate::platform::millis;
use crate::{Incoming, Result, Turn};
use a2a_edge_core::Metadata;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// What the front found out about one call. It is stored beside a message, and holds no credential.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Standing {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) scopes: Vec<String>,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub(crate) claims: Metadata,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) extensions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) traceparent: Option<String>,
}

impl Standing {
    pub(crate) fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

impl Incoming {
    /// The tenant that the message came under.
    pub fn tenant(&self) -> Option<&str> {
        self.engine.key.tenant()
    }

    /// The scopes that the caller held when they sent the message.
    pub fn scopes(&self) -> &[String] {
        &self.request.standing.scopes
    }

    /// Whether this is among the [`scopes`](Self::scopes).
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes().iter().any(|held| held == scope)
    }

    /// The [claims](crate::auth::Identity::claims) of the credential that came with the message.
    pub fn claims(&self) -> &Metadata {
        &self.request.standing.claims
    }

    /// The URIs of the [extensions](crate::Hosted::extension) that the message's request activated.
    pub fn extensions(&self) -> &[String] {
        &self.request.standing.extensions
    }

    /// The W3C `traceparent` of the message's request, to pass on to the services that the agent calls.
    pub fn traceparent(&self) -> Option<&str> {
        self.request.standing.traceparent.as_deref()
    }
}

impl Turn {
    /// A handle, safe in a URL, for the link of [`Outcome::await_auth`](crate::Outcome::await_auth).
    /// The route behind the link opens it as an [`Approval`](crate::Approval).
    ///
    /// It ends only this turn's pause, once, and within `lifetime`. It needs
    /// [`Hosted::approval_secret`](crate::Hosted::approval_secret).
    pub fn approval_handle(&self, lifetime: Duration) -> Result<String> {
        let engine = &self.engine;
        let handle = Handle {
            object: engine.key.clone(),
            task: self.task_id().clone(),
            turn: self.run.progress.turn,
            expires: engine.platform.now() + millis(lifetime),
        };
        handle.seal(&engine.hosted, &*engine.platform).map_err(crate::Failure::public)
    }
}
