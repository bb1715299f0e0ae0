use super::message::complete_agent_message;
use crate::json::{Decode, Fields, Invalid, Node};
use crate::{Artifact, Id, Message, Metadata, Task, TaskStatus};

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

    /// `None` for a kind of event that this version does not know.
    pub(crate) fn decode_known(node: Node) -> Result<Option<Self>, Invalid> {
        let mut fields = Fields::of(node)?;
        fields.alias("taskArtifactUpdate", "artifactUpdate");
        fields.alias("taskStatusUpdate", "statusUpdate");
        Ok(Some(if fields.has("artifactUpdate") {
            Self::ArtifactUpdate(fields.get("artifactUpdate")?)
        } else if fields.has("statusUpdate") {
            Self::StatusUpdate(fields.get("statusUpdate")?)
        } else if fields.has("task") {
            Self::Task(fields.get("task")?)
        } else if let Some(message) = fields.peek("message") {
            complete_agent_message(message);
            Self::Message(fields.get("message")?)
        } else {
            return Ok(None);
        }))
    }
}

impl Decode for StreamResponse {
    fn decode(node: Node) -> Result<Self, Invalid> {
        Self::decode_known(node)?.ok_or_else(|| {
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
        match StreamResponse::decode_known(node)? {
            Some(StreamResponse::Task(task)) => Ok(Self::Task(task)),
            Some(StreamResponse::Message(message)) => Ok(Self::Message(message)),
            _ => Err(Invalid::new("must hold a task or a message")),
        }
    }
}

deserialize_by_decode!(StreamResponse, SendMessageResponse);
