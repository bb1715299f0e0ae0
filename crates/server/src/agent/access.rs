//! What an agent knows of its caller's rights, and how it asks for more.

use super::{Incoming, Turn};
use crate::base::platform::millis;
use crate::base::{Failure, Result};
use crate::command::ApprovalToken;
use a2a_edge_core::Metadata;
use std::time::Duration;

impl Incoming {
    /// The tenant that the message came under.
    pub fn tenant(&self) -> Option<&str> {
        self.engine.key.tenant()
    }

    /// The scopes that the caller held when they sent the message.
    pub fn scopes(&self) -> &[String] {
        &self.received.request.context.scopes
    }

    /// Whether this is among the [`scopes`](Self::scopes).
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes().iter().any(|held| held == scope)
    }

    /// The [claims](crate::auth::Identity::claims) of the credential that came with the message.
    pub fn claims(&self) -> &Metadata {
        &self.received.request.context.claims
    }

    /// The URIs of the [extensions](crate::Hosted::extension) that the message's request activated.
    pub fn extensions(&self) -> &[String] {
        &self.received.request.context.extensions
    }

    /// The W3C `traceparent` of the message's request, to pass on to the services that the agent calls.
    pub fn traceparent(&self) -> Option<&str> {
        self.received.request.context.traceparent.as_deref()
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
        let handle = ApprovalToken {
            object: engine.key.clone(),
            task: self.task_id().clone(),
            turn: self.run.turn,
            expires: engine.platform.now() + millis(lifetime),
        };
        handle.seal(&engine.settings, &*engine.platform).map_err(Failure::public)
    }
}
