use super::{Driver, read_message};
use crate::base::platform::RunScope;
use crate::base::{Caller, Result};
use crate::command::{MessageText, RequestDetails};
use crate::engine::{Arrival, Engine, Output, gate, gate::RunPermit};
use a2a_edge_core::{Id, Message, Metadata};
use serde::Deserialize;
use serde_json::Value;
use std::cell::{OnceCell, RefCell};
use std::{any::Any, rc::Rc, time::Duration};

/// A message as an agent receives it, with its sender and its surroundings.
#[derive(Clone)]
pub struct Incoming {
    pub(super) engine: Rc<Engine>,
    pub(super) received: Rc<Received>,
    pub(super) scope: Rc<dyn RunScope>,
}

/// What a caller wrote stays text until the agent asks for it.
pub(super) struct Received {
    pub(super) driver: Rc<Driver>,
    pub(super) permit: Rc<RunPermit>,
    context_id: Id,
    upcoming_task_id: Id,
    pub(super) task_id: Option<Id>,
    pub(super) reference_task_ids: Vec<Id>,
    message_json: RefCell<Rc<String>>,
    message: OnceCell<Message>,
    pub(super) request: RequestDetails,
    request_metadata: OnceCell<Metadata>,
    pub(super) resumed_with_json: Option<String>,
    pub(super) resumed_with: OnceCell<Value>,
}

impl Incoming {
    pub(super) fn new(driver: Rc<Driver>, arrival: Arrival) -> Result<Self> {
        let Arrival {
            engine,
            scope,
            permit,
            context_id,
            task_id: upcoming_task_id,
            message,
            request,
            resumed_with,
        } = arrival;
        let MessageText { task_id, reference_task_ids, .. } = MessageText::read(&message)?;
        let received = Received {
            driver,
            permit,
            context_id,
            upcoming_task_id,
            task_id,
            reference_task_ids,
            message_json: RefCell::new(message),
            message: OnceCell::new(),
            request: request
                .map(|json| serde_json::from_slice(json.as_bytes()))
                .transpose()?
                .unwrap_or_default(),
            request_metadata: OnceCell::new(),
            resumed_with_json: resumed_with,
            resumed_with: OnceCell::new(),
        };
        Ok(Self { engine, received: Rc::new(received), scope })
    }

    /// The message. Its data and metadata are parsed at the first call, which for many small
    /// objects takes up to fifty times their size.
    pub fn message(&self) -> &Message {
        self.received.message.get_or_init(|| read_message(&self.message_json()))
    }

    pub(super) fn message_json(&self) -> Rc<String> {
        self.received.message_json.borrow().clone()
    }

    /// For an agent in another language, which keeps the message in its own memory from now on.
    #[doc(hidden)]
    pub fn take_message_json(&self) -> Rc<String> {
        self.received.message_json.take()
    }

    /// The message's text parts, joined by line breaks.
    pub fn text(&self) -> String {
        #[derive(Deserialize)]
        struct Texts {
            parts: Vec<Text>,
        }
        #[derive(Deserialize)]
        struct Text {
            text: Option<String>,
        }
        let parts = serde_json::from_slice(self.message_json().as_bytes())
            .map_or(Vec::new(), |it: Texts| it.parts);
        parts
            .into_iter()
            .filter_map(|part| part.text)
            .reduce(|all, next| all + "\n" + &next)
            .unwrap_or_default()
    }

    /// Who sent it.
    pub fn caller(&self) -> &Caller {
        &self.engine.key.caller
    }

    /// The conversation that it belongs to.
    pub fn context_id(&self) -> &Id {
        &self.received.context_id
    }

    /// For an adapter of another framework: the id that the message's task has, or will have.
    #[doc(hidden)]
    pub fn upcoming_task_id(&self) -> &Id {
        &self.received.upcoming_task_id
    }

    /// The media types that the caller can use. Empty means any.
    pub fn accepted_output_modes(&self) -> &[String] {
        &self.received.request.accepted_output_modes
    }

    /// The request's metadata, which is not the message's.
    pub fn request_metadata(&self) -> &Metadata {
        let read =
            || serde_json::from_slice(self.request_metadata_json().as_bytes()).unwrap_or_default();
        self.received.request_metadata.get_or_init(read)
    }

    /// The same, as JSON.
    #[doc(hidden)]
    pub fn request_metadata_json(&self) -> &str {
        self.received.request.metadata.as_ref().map_or("{}", |json| json.get())
    }

    /// Refuses a reply or an outcome before it is copied.
    #[doc(hidden)]
    pub fn check_output_size(&self, least_bytes: usize) -> Result<()> {
        let limit = self.engine.settings.limits.task_bytes;
        match self.received.task_id {
            Some(_) if least_bytes > limit => Err(gate::task_too_large(limit)),
            _ => Output::check_reply_size(least_bytes, &self.engine.settings.limits),
        }
    }

    /// Counts what the agent is about to be handed against the memory budget.
    pub(super) async fn make_room(&self, bytes: usize) -> Result<()> {
        self.received.permit.make_room(bytes, &*self.engine.platform).await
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
