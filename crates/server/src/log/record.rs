//! A record is one line: a JSON header, a tab, and a JSON payload. This is stored format.
//!
//! Payloads are already in wire form, so reading a task out copies them without parsing.

use a2a_edge_core::{
    Artifact, Id, Metadata, TaskArtifactUpdateEvent, TaskState, TaskStatus, Timestamp,
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Record {
    /// An event. The payload is the status's message, or empty.
    Status(Status),
    /// An event. The payload is the parts, with commas between and no brackets around.
    Chunk(Chunk),
    /// An input. The payload is the caller's message.
    Message { resumable: bool },
    /// The payload is what came with the message before this record.
    Request,
    /// An input. The payload is what the application resumed the task with.
    Resume,
    /// The next input's turn began, ending this pause if there was one.
    Turn(Option<TaskState>),
    /// The turn was started again after a crash.
    Retry,
    /// The step at this path finished. The payload is its result.
    Step(Vec<String>),
    /// The payload is this delegation's state, or empty once it is closed.
    Delegation(Id),
    /// The pause that follows is this delegation's question, and the next input is its answer.
    Question(Id),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Status {
    pub(crate) state: TaskState,
    /// Milliseconds since the Unix epoch.
    pub(crate) at: i64,
    /// Whether streams stay open although the task is paused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) keeps_streams: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub(crate) id: Id,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) description: Option<String>,
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    pub(crate) metadata: Metadata,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) append: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) last: bool,
}

impl Record {
    pub(crate) fn is_event(&self) -> bool {
        matches!(self, Self::Status(_) | Self::Chunk(_))
    }
}

impl Status {
    pub(crate) fn without_message(&self) -> TaskStatus {
        let mut status = TaskStatus::new(self.state);
        status.timestamp = Some(Timestamp::from_unix_millis(self.at));
        status
    }
}

impl Chunk {
    pub(crate) fn new(id: Id) -> Self {
        let (name, description, metadata, append, last) = Default::default();
        Self { id, name, description, metadata, append, last }
    }

    pub(crate) fn without_parts(self, task_id: &Id) -> TaskArtifactUpdateEvent {
        let mut artifact = Artifact::new(self.id, []);
        (artifact.name, artifact.description) = (self.name, self.description);
        artifact.metadata = self.metadata;
        let mut event = TaskArtifactUpdateEvent::new(task_id, artifact);
        (event.append, event.last_chunk) = (self.append, self.last);
        event
    }
}

#[cfg(test)]
mod tests {
    use serde::{Serialize, de::DeserializeOwned};

    fn reads_whole<T: Serialize + DeserializeOwned>(stored: &str) {
        let read: T = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), stored);
    }

    /// Unknown members are skipped, so a renamed one would otherwise be lost without an error.
    #[test]
    fn the_stored_format_holds() {
        for header in [
            r#"{"status":{"state":"TASK_STATE_AUTH_REQUIRED","at":1,"keeps_streams":true}}"#,
            r#"{"chunk":{"id":"a","name":"n","description":"d","metadata":{"k":1},"append":true,"last":true}}"#,
            r#"{"message":{"resumable":true}}"#,
            r#""request""#,
            r#""resume""#,
            r#"{"turn":"TASK_STATE_INPUT_REQUIRED"}"#,
            r#""retry""#,
            r#"{"step":["outer","inner"]}"#,
            r#"{"delegation":"d"}"#,
            r#"{"question":"d"}"#,
        ] {
            reads_whole::<super::Record>(header);
        }
        reads_whole::<crate::agent::Request>(concat!(
            r#"{"accepted_output_modes":["text/plain"],"metadata":{"k":1},"standing":"#,
            r#"{"scopes":["s"],"claims":{"c":1},"extensions":["e"],"traceparent":"t"}}"#,
        ));
    }
}
