//! A record is one line: a JSON header, a tab, and a JSON payload. This is stored format.
//!
//! Payloads are already in wire form, so reading a task out copies them without parsing.

use crate::command::StepKind;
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
    /// An attempt at the step at this path failed. The payload is the failure.
    Failed { path: Vec<String>, retry_at: Option<i64> },
    /// The times of the attempt that finishes or fails next.
    Tried(Tried),
    /// The step at this path, which finishes or fails next, said some of the answer.
    Said(Vec<String>),
    /// The conversation's state was read, and the payload is the value, or it was written.
    State(Vec<String>),
    /// Steps or waits of this turn ran side by side, so the order in which they ended matters.
    Overlap,
    /// An event from the application arrived at this time. The payload is its data.
    Event { name: String, at: i64 },
    /// The step at this path began to wait for an event.
    Awaits { path: Vec<String>, name: String, at: i64, until: i64 },
    /// A wait ended. It took the event whose data starts at this offset, or none.
    Waited { name: String, took: Option<usize> },
    /// The pause that follows ends by itself at this time.
    Deadline(i64),
    /// An input: nobody ended the pause in time.
    TimedOut,
    /// The payload is the failure that ends the task, with what its caller is not told.
    Cause,
    /// The payload is this delegation's state, or empty once it is closed.
    Delegation(Id),
    /// The pause that follows is this delegation's question, and the next input is its answer.
    Question(Id),
}

/// A sleep's `to` is when it is due to end.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tried {
    pub(crate) kind: StepKind,
    pub(crate) from: i64,
    pub(crate) to: i64,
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
    /// The event's metadata, which joins the task's.
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    pub(crate) metadata: Metadata,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) extensions: Vec<String>,
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    pub(crate) event_metadata: Metadata,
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
    /// Its time is set when it is staged.
    pub(crate) fn of(state: TaskState) -> Self {
        Self { state, at: 0, keeps_streams: false, metadata: Metadata::new() }
    }

    pub(crate) fn without_message(&self) -> TaskStatus {
        let mut status = TaskStatus::new(self.state);
        status.timestamp = Some(Timestamp::from_unix_millis(self.at));
        status
    }
}

impl Chunk {
    pub(crate) fn new(id: Id) -> Self {
        let (name, description, metadata, append, last, text, media_type) = Default::default();
        let (extensions, event_metadata) = Default::default();
        Self {
            id,
            name,
            description,
            metadata,
            extensions,
            event_metadata,
            append,
            last,
            text,
            media_type,
        }
    }

    /// Whether it brings nothing but parts.
    pub(crate) fn is_bare(&self) -> bool {
        (self.name.is_none() && self.description.is_none() && self.extensions.is_empty())
            && (self.metadata.is_empty() && self.event_metadata.is_empty())
    }

    /// A chunk that goes on from this one, and says nothing more of the artifact.
    pub(crate) fn sequel(&self) -> Self {
        let (text, media_type) = (self.text, self.media_type.clone());
        Self { append: true, text, media_type, ..Self::new(self.id.clone()) }
    }

    /// Whether `next` can be stored in this chunk's record.
    pub(super) fn can_take(&self, next: &Self) -> bool {
        (next.append && next.is_bare() && !next.last && !self.last)
            && (self.id == next.id && self.text == next.text && self.media_type == next.media_type)
    }

    /// The artifact that it describes, with no parts.
    pub(super) fn into_artifact(self) -> Artifact {
        let mut artifact = Artifact::new(self.id, []);
        (artifact.name, artifact.description) = (self.name, self.description);
        (artifact.metadata, artifact.extensions) = (self.metadata, self.extensions);
        artifact
    }

    pub(super) fn without_parts(mut self, task_id: &Id) -> TaskArtifactUpdateEvent {
        let rest = (self.append, self.last, std::mem::take(&mut self.event_metadata));
        let mut event = TaskArtifactUpdateEvent::new(task_id, self.into_artifact());
        (event.append, event.last_chunk, event.metadata) = rest;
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
            r#"{"status":{"state":"TASK_STATE_WORKING","at":1,"metadata":{"k":1}}}"#,
            r#"{"chunk":{"id":"a","extensions":["e"],"event_metadata":{"k":1}}}"#,
            r#"{"failed":{"path":["outer"],"retry_at":2}}"#,
            r#"{"tried":{"kind":"delegation","from":1,"to":2}}"#,
            r#""overlap""#,
            r#"{"state":["p"]}"#,
            r#"{"event":{"name":"n","at":1}}"#,
            r#"{"awaits":{"path":["p"],"name":"n","at":1,"until":2}}"#,
            r#"{"waited":{"name":"n","took":3}}"#,
            r#"{"deadline":1}"#,
            r#""timed_out""#,
            r#""cause""#,
        ] {
            reads_whole::<super::Record>(header);
        }
        let failure = br#"{"text":"t","public":true,"final":true,"timedOut":true,"retryAfterMs":1,"thrown":"{}"}"#;
        assert_eq!(crate::base::Failure::from_json(failure).to_json(), failure);
        reads_whole::<crate::command::RequestDetails>(concat!(
            r#"{"accepted_output_modes":["text/plain"],"metadata":{"k":1},"standing":"#,
            r#"{"scopes":["s"],"claims":{"c":1},"extensions":["e"],"traceparent":"t"}}"#,
        ));
    }
}
