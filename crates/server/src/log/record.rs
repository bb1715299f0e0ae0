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
    /// Events of one artifact, with tabs between. Each after the first appends. Each is its
    /// parts, with commas between and no brackets around, unless the header says `text`.
    Chunk(Chunk),
    /// An event that repeats this artifact whole, from its chunks since the offset `from`.
    Whole { id: Id, from: usize },
    /// An input. The payload is the caller's message. `resumable` is unset if the agent has not
    /// been asked yet.
    Message { resumable: Option<bool> },
    /// What a turn for the input before this record counts against.
    Cost(Cost),
    /// The payload is what came with the message before this record.
    Request,
    /// An input. The payload is what the application resumed the task with.
    Resume,
    /// The first waiting input's turn began, ending this pause if there was one.
    Turn(Option<TaskState>),
    /// The turn was started again after a crash.
    Retry,
    /// The step at this path finished. The payload is its result.
    Step(Vec<String>),
    /// The step at this path, which finishes next, said some of the answer.
    Said(Vec<String>),
    /// The payload is this delegation's state, or empty once it is closed.
    Delegation(Id),
    /// The pause that follows is this delegation's question, and the next input is its answer.
    Question(Id),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cost {
    /// A hash of an anonymous sender's address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) sender: String,
    /// The memory that the agent may take to hold the input, where that is much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bytes: Option<usize>,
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
    /// The payload is one event's text, as the inside of a JSON string. Read out together, such
    /// chunks make one part.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) text: bool,
    /// The media type of that text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) media_type: Option<String>,
}

impl Record {
    pub(crate) fn is_event(&self) -> bool {
        matches!(self, Self::Status(_) | Self::Chunk(_) | Self::Whole { .. })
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
        let (name, description, metadata, append, last, text, media_type) = Default::default();
        Self { id, name, description, metadata, append, last, text, media_type }
    }

    /// A chunk that goes on from this one, and says nothing more of the artifact.
    pub(crate) fn sequel(&self) -> Self {
        let (text, media_type) = (self.text, self.media_type.clone());
        Self { append: true, text, media_type, ..Self::new(self.id.clone()) }
    }

    /// Whether `next` can be stored in this chunk's record.
    pub(super) fn can_take(&self, next: &Self) -> bool {
        (next.append && !next.last && !self.last)
            && (self.id == next.id && self.text == next.text && self.media_type == next.media_type)
    }

    /// The artifact that it describes, with no parts.
    pub(super) fn into_artifact(self) -> Artifact {
        let mut artifact = Artifact::new(self.id, []);
        (artifact.name, artifact.description) = (self.name, self.description);
        artifact.metadata = self.metadata;
        artifact
    }

    pub(super) fn without_parts(self, task_id: &Id) -> TaskArtifactUpdateEvent {
        let flags = (self.append, self.last);
        let mut event = TaskArtifactUpdateEvent::new(task_id, self.into_artifact());
        (event.append, event.last_chunk) = flags;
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
            r#"{"chunk":{"id":"a","text":true,"media_type":"text/markdown"}}"#,
            r#"{"whole":{"id":"a","from":1}}"#,
            r#"{"message":{"resumable":null}}"#,
            r#"{"cost":{"sender":"s","bytes":1}}"#,
            r#"{"said":["outer"]}"#,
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
        reads_whole::<crate::command::RequestDetails>(concat!(
            r#"{"accepted_output_modes":["text/plain"],"metadata":{"k":1},"standing":"#,
            r#"{"scopes":["s"],"claims":{"c":1},"extensions":["e"],"traceparent":"t"}}"#,
        ));
    }
}
