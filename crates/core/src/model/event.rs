use super::message::complete_agent_message;
use crate::json::form::{Form, Owned, Typed};
use crate::json::{Decode, Fields, Host, Invalid, Native, Node};
use crate::{Artifact, Id, Message, Metadata, Task, TaskStatus, at};
use alloc::string::String;

model! {
    /// A task's new status.
    pub struct TaskStatusUpdateEvent {
        always {
            /// The task.
            task_id: Id,
            /// The status that replaces the last.
            status: TaskStatus,
        }
        if_set {
            /// The task's conversation.
            context_id: Option<Id>,
            /// Application data, merged into the task's.
            metadata: Metadata,
        }
    }
}

model! {
    /// A whole artifact, or a chunk of one.
    pub struct TaskArtifactUpdateEvent {
        always {
            /// The task.
            task_id: Id,
            /// The artifact or chunk.
            artifact: Artifact,
        }
        if_set {
            /// The task's conversation.
            context_id: Option<Id>,
            /// Whether the parts follow those of the artifact with this id, or replace them.
            append: bool,
            /// Whether the artifact is now whole.
            last_chunk: bool,
            /// Application data about this update.
            metadata: Metadata,
        }
    }
}

/// One event of a stream, or the body of a push notification.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StreamResponse {
    /// The whole task as it stands.
    Task(Task),
    /// A direct reply.
    Message(Message),
    /// A new status.
    StatusUpdate(TaskStatusUpdateEvent),
    /// New output.
    ArtifactUpdate(TaskArtifactUpdateEvent),
}

impl StreamResponse {
    /// The task that the event is about. A direct reply has none.
    pub fn task_id(&self) -> Option<&Id> {
        match self {
            Self::Task(task) => Some(&task.id),
            Self::Message(message) => message.task_id.as_ref(),
            Self::StatusUpdate(update) => Some(&update.task_id),
            Self::ArtifactUpdate(update) => Some(&update.task_id),
        }
    }
}

impl Decode for StreamResponse {
    fn decode(node: Node) -> Result<Self, Invalid> {
        Event::read(&Native, node)?.map(Self::from).ok_or_else(|| {
            Invalid::new("must hold one of task, message, statusUpdate or artifactUpdate")
        })
    }
}

/// What an agent answers to a message.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(clippy::large_enum_variant)]
#[non_exhaustive]
pub enum SendMessageResponse {
    /// The task that the message started or continued.
    Task(Task),
    /// A direct reply, with no task.
    Message(Message),
}

impl SendMessageResponse {
    /// The task, unless the agent replied directly.
    pub fn into_task(self) -> Option<Task> {
        match self {
            Self::Task(task) => Some(task),
            Self::Message(_) => None,
        }
    }
}

impl From<SendMessageResponse> for StreamResponse {
    fn from(response: SendMessageResponse) -> Self {
        match response {
            SendMessageResponse::Task(task) => Self::Task(task),
            SendMessageResponse::Message(message) => Self::Message(message),
        }
    }
}

impl Decode for SendMessageResponse {
    fn decode(node: Node) -> Result<Self, Invalid> {
        Event::read_answer(&Native, node)?.into_answer().ok_or_else(not_an_answer)
    }
}

fn not_an_answer() -> Invalid {
    Invalid::new("must hold a task or a message")
}

deserialize_by_decode!(StreamResponse, SendMessageResponse);

/// A [`StreamResponse`] in either [`Form`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Event<F: Form> {
    Task(Owned<F, Task>),
    Message(Owned<F, Message>),
    StatusUpdate(Owned<F, TaskStatusUpdateEvent>),
    ArtifactUpdate(Owned<F, TaskArtifactUpdateEvent>),
}

impl<F: Form> Event<F> {
    /// `None` for a kind of event that this version does not know.
    pub(crate) fn read(host: &dyn Host, node: Node) -> Result<Option<Self>, Invalid> {
        let mut fields = Fields::of(node)?;
        fields.alias("taskArtifactUpdate", "artifactUpdate");
        fields.alias("taskStatusUpdate", "statusUpdate");
        for name in ["artifactUpdate", "statusUpdate", "task", "message"] {
            let Some(mut body) = fields.take(name)? else { continue };
            let event = match name {
                "artifactUpdate" => Owned::read(host, body).map(Self::ArtifactUpdate),
                "statusUpdate" => Owned::read(host, body).map(Self::StatusUpdate),
                "task" => Owned::read(host, body).map(Self::Task),
                _ => {
                    complete_agent_message(&mut body);
                    Owned::read(host, body).map(Self::Message)
                }
            };
            return event.map(Some).map_err(|invalid| invalid.at(name));
        }
        Ok(None)
    }

    /// Reads the answer to a message, which is a task or a message.
    pub(crate) fn read_answer(host: &dyn Host, node: Node) -> Result<Self, Invalid> {
        let event = Self::read(host, node)?;
        event.filter(|it| matches!(it, Self::Task(_) | Self::Message(_))).ok_or_else(not_an_answer)
    }

    /// The task that the event is about. A direct reply has none.
    pub fn task_id(&self) -> Option<&str> {
        Some(match self {
            Self::Task(task) => at!(task.id).text(),
            Self::Message(message) => at!(message.task_id).some()?.text(),
            Self::StatusUpdate(update) => at!(update.task_id).text(),
            Self::ArtifactUpdate(update) => at!(update.task_id).text(),
        })
    }

    /// The name of the one member of its JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Task(_) => "task",
            Self::Message(_) => "message",
            Self::StatusUpdate(_) => "statusUpdate",
            Self::ArtifactUpdate(_) => "artifactUpdate",
        }
    }

    /// Appends its JSON.
    pub fn write(&self, host: &dyn Host, json: &mut String) {
        json.push_str(&["{\"", self.name(), "\":"].concat());
        match self {
            Self::Task(task) => task.view().write(host, json),
            Self::Message(message) => message.view().write(host, json),
            Self::StatusUpdate(update) => update.view().write(host, json),
            Self::ArtifactUpdate(update) => update.view().write(host, json),
        }
        json.push('}');
    }
}

impl Event<Typed> {
    /// `None` for an update.
    pub fn into_answer(self) -> Option<SendMessageResponse> {
        match self {
            Self::Task(task) => Some(SendMessageResponse::Task(task.0)),
            Self::Message(message) => Some(SendMessageResponse::Message(message.0)),
            _ => None,
        }
    }
}

impl From<Event<Typed>> for StreamResponse {
    fn from(event: Event<Typed>) -> Self {
        match event {
            Event::Task(task) => Self::Task(task.0),
            Event::Message(message) => Self::Message(message.0),
            Event::StatusUpdate(update) => Self::StatusUpdate(update.0),
            Event::ArtifactUpdate(update) => Self::ArtifactUpdate(update.0),
        }
    }
}

impl From<StreamResponse> for Event<Typed> {
    fn from(event: StreamResponse) -> Self {
        match event {
            StreamResponse::Task(task) => Self::Task(Owned(task)),
            StreamResponse::Message(message) => Self::Message(Owned(message)),
            StreamResponse::StatusUpdate(update) => Self::StatusUpdate(Owned(update)),
            StreamResponse::ArtifactUpdate(update) => Self::ArtifactUpdate(Owned(update)),
        }
    }
}
