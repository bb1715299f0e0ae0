//! What the front asks of an object: a line of JSON, then the parameters.
//!
//! Only the Worker can reach an object, and no outside header is passed on, so the identity in a
//! command is always the one that authentication found.

mod approval_token;
pub(crate) mod audit;
mod context;
pub(crate) mod conversation;
pub(crate) mod files;
mod handled;
mod internals;
pub(crate) mod listing;
mod message;
mod respond;

pub(crate) use approval_token::ApprovalToken;
pub(crate) use context::{CallContext, RequestDetails};
pub use handled::Handled;
pub use internals::{
    AttemptReport, EventReport, Internals, StepKind, StepReport, StepStatus, TaskPhase,
};
pub(crate) use message::{Cut, MessageText, SendText};
pub(crate) use respond::Responder;

use crate::base::Caller;
use crate::base::platform::Platform;
use crate::base::shard::{self, ObjectKey};
use a2a_edge_core::http::Response;
use a2a_edge_core::wire::{self, Binding, Call, Version};
use a2a_edge_core::{Error, ErrorKind, Id};
use serde::{Deserialize, Serialize};

/// During a deploy, a Worker and an object of different releases can meet. Either skips a member
/// that it does not know, so only a change that the other would misread needs a new version.
const VERSION: u32 = 1;
const MAX_ERROR_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
pub(crate) struct Command {
    version: u32,
    pub(crate) object: ObjectKey,
    pub(crate) action: Action,
    /// Whom the caps on running tasks and subscribers count against, within the object.
    pub(crate) address: String,
    /// The same when the platform repeats this command, and on no other.
    pub(crate) nonce: Id,
    pub(crate) responder: Responder,
    /// The caller's version of A2A, which is also that of a webhook that it registers.
    #[serde(default)]
    pub(crate) protocol: Version,
    #[serde(rename = "standing", default, skip_serializing_if = "CallContext::is_blank")]
    pub(crate) context: CallContext,
    /// The id of the last event that a subscriber has had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_event: Option<String>,
    /// Why the message's data is refused, unless a question has asked for data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unless_asked: Option<String>,
    #[serde(default)]
    pub(crate) line: audit::Line,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Action {
    /// An A2A operation, by name.
    Call(String),
    /// Answers 200 if a task of this context is here.
    FindContext(Id),
    /// Continues a paused task, with the parameters as the application's data.
    Resume(Id),
    /// The same, only for the pause that this turn ended in.
    Approve {
        task: Id,
        turn: usize,
    },
    /// Counts a call against the rate limits, and answers with the one that it would break, or null.
    Count {
        is_message: bool,
    },
    /// The same for a credential that was checked. A good one is not counted, and can be refused.
    CountAuthentication {
        has_failed: bool,
    },
    /// The parameters are its data. `id` is what a repeat is known by.
    Event {
        task: Id,
        name: String,
        id: Option<String>,
    },
    Internals(Id),
    Export,
    /// The parameters are a [`conversation::Request`].
    Conversation,
    /// The parameters are a [`files::Request`].
    File,
    /// Answers with the conversation that this ticket lets its holder watch.
    Redeem(Id),
    /// Answers with the file's name and media type, if the link is good.
    OpenLink(files::Link),
    DeleteTask(Id),
    /// Answers with whether the object held anything. An older object answers `{}`.
    DeleteAll,
}

/// A rate limit that a call would break.
#[derive(Serialize, Deserialize)]
pub(crate) struct Excess {
    pub(crate) limit: String,
    pub(crate) wait_seconds: u64,
}

impl Action {
    /// Whether it comes with no credentials, so that the front knows only the object's name.
    pub(crate) fn is_by_name(&self) -> bool {
        matches!(self, Self::Redeem(_) | Self::OpenLink(_))
    }

    pub(crate) fn of(call: &Call) -> Self {
        Self::Call(call.operation().name().into())
    }
}

impl Command {
    pub(crate) fn new(platform: &dyn Platform, object: ObjectKey, action: Action) -> Self {
        let (address, responder) = (String::new(), Responder::internal());
        Self {
            version: VERSION,
            object,
            action,
            address,
            nonce: Id::uuid(platform.random()),
            responder,
            protocol: Version::V1_0,
            context: CallContext::default(),
            last_event: None,
            unless_asked: None,
            line: audit::Line::default(),
        }
    }

    pub(crate) fn encode(&self, params: &[u8]) -> Vec<u8> {
        [&wire::to_json(self), b"\n".as_slice(), params].concat()
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let (line, params) = bytes.split_at(memchr::memchr(b'\n', bytes).unwrap_or(0));
        let command = serde_json::from_slice::<Self>(line).ok().filter(|it| it.version == VERSION);
        Ok((command.ok_or_else(updating)?, params))
    }

    /// Gives the command to its object. An answer that is an error becomes one.
    pub(crate) async fn send(
        self,
        platform: &dyn Platform,
        params: &impl Serialize,
    ) -> Result<Response, Error> {
        self.send_json(platform, &wire::to_json(params)).await
    }

    /// The same, for parameters that are JSON already.
    pub(crate) async fn send_json(
        self,
        platform: &dyn Platform,
        params: &[u8],
    ) -> Result<Response, Error> {
        self.send_to(platform, self.object.name(), params).await
    }

    /// For an action that [is by name](Action::is_by_name). It gives the JSON of a short answer.
    pub(crate) async fn ask_by_name(
        platform: &dyn Platform,
        agent: &str,
        name: &str,
        action: Action,
    ) -> Result<Vec<u8>, Error> {
        let key = ObjectKey {
            agent: agent.into(),
            tenant: String::new(),
            caller: Caller::anonymous(),
            shard: 0,
        };
        if !shard::is_object_name(name) {
            return Err(files::bad_link());
        }
        read_answer(Self::new(platform, key, action).send_to(platform, name.into(), b"").await?)
            .await
    }

    async fn send_to(
        &self,
        platform: &dyn Platform,
        name: String,
        params: &[u8],
    ) -> Result<Response, Error> {
        let sent = platform.call_object(name, self.encode(params));
        let response = sent.await.map_err(|_| unreachable_object())?;
        if response.is_success() {
            return Ok(response);
        }
        let body = response.body.read(MAX_ERROR_BYTES).await.ok().flatten().unwrap_or_default();
        wire::read_reply::<()>(Binding::HttpJson, response.status, &body)?;
        Err(unreachable_object())
    }
}

fn updating() -> Error {
    Error::new(ErrorKind::Unavailable, "The agent is being updated; try again")
}

/// What cannot be read comes from a front of another release.
pub(crate) fn read_params<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|_| updating())
}

pub(crate) async fn read_answer(answer: Response) -> Result<Vec<u8>, Error> {
    answer.body.read(usize::MAX).await.ok().flatten().ok_or_else(unreachable_object)
}

pub(crate) fn unreachable_object() -> Error {
    Error::new(ErrorKind::Unavailable, "The agent's storage cannot be reached; try again")
}

/// Another caller's task gets this too, word for word.
pub(crate) fn task_not_found(id: &str) -> Error {
    Error::new(ErrorKind::TaskNotFound, format!("No task has the id {id:.200}"))
}
