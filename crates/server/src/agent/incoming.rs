use crate::engine::Engine;
use crate::platform::RunScope;
use crate::{Caller, Result};
use a2a_edge_core::{Id, Message, Metadata, Part, Task};
use serde::{Deserialize, Serialize};
use std::{any::Any, borrow::Cow, rc::Rc, time::Duration};

/// What came with a message, and is stored beside it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    pub(crate) accepted_output_modes: Vec<String>,
    pub(crate) metadata: Metadata,
    pub(crate) standing: super::Standing,
}

/// A message as an agent receives it, with its sender and its surroundings.
#[derive(Clone)]
pub struct Incoming {
    pub(crate) engine: Rc<Engine>,
    pub(crate) scope: Rc<dyn RunScope>,
    pub(crate) message: Rc<Message>,
    pub(crate) request: Rc<Request>,
    pub(crate) context_id: Id,
}

impl Incoming {
    /// The message.
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// The message's text parts, joined by line breaks.
    pub fn text(&self) -> String {
        self.message.text()
    }

    /// Who sent it.
    pub fn caller(&self) -> &Caller {
        &self.engine.key.caller
    }

    /// The conversation that it belongs to.
    pub fn context_id(&self) -> &Id {
        &self.context_id
    }

    /// The media types that the caller can use. Empty means any.
    pub fn accepted_output_modes(&self) -> &[String] {
        &self.request.accepted_output_modes
    }

    /// The request's metadata, which is not the message's.
    pub fn request_metadata(&self) -> &Metadata {
        &self.request.metadata
    }

    /// The conversation's other tasks, oldest first: the latest `limit` of them, or as many as fit
    /// together in [`task_bytes`](crate::Limits::task_bytes).
    pub async fn context_tasks(&self, limit: usize) -> Result<Vec<Task>> {
        Ok(self.engine.context_tasks(&self.context_id, self.message.task_id.as_ref(), limit)?)
    }

    /// The tasks that the message references. Ids that the caller has no task for are left out.
    pub async fn referenced_tasks(&self) -> Result<Vec<Task>> {
        self.engine.referenced_tasks(&self.message.reference_task_ids).await
    }

    /// A part's bytes, whatever its kind. A URL is fetched under the agent's
    /// [policy](crate::Hosted::file_urls) and [size limit](crate::Limits::file_bytes).
    /// A failure is public, and names the cause.
    pub async fn file_bytes<'a>(&self, part: &'a Part) -> Result<Cow<'a, [u8]>> {
        super::file::bytes(&*self.engine.platform, &self.engine.hosted, part).await
    }

    /// Waits, with the object awake. For long waits see [`Turn::durable_sleep`](crate::Turn::durable_sleep).
    pub async fn sleep(&self, duration: Duration) {
        self.engine.platform.sleep(duration).await;
    }

    /// The platform's side of this run, for an adapter's extension traits.
    #[doc(hidden)]
    pub fn platform_scope<T: Any>(&self) -> Option<&T> {
        (&*self.scope as &dyn Any).downcast_ref()
    }
}
