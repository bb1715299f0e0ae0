use super::message::complete_agent_message;
use crate::json::{Enumeration, Fields, Host, Invalid, Kind, Model, Node};
use crate::{Id, Message, Metadata, Part, Timestamp};
use alloc::{string::String, vec::Vec};
use core::fmt;

model! {
    /// A unit of work, with its status, output and conversation.
    pub struct Task {
        always {
            /// Made by the agent.
            id: Id,
            /// Where the task stands.
            status: TaskStatus,
        }
        if_set {
            /// The conversation that it belongs to.
            context_id: Option<Id>,
            /// The output.
            artifacts: Vec<Artifact>,
            /// The messages exchanged, oldest first.
            history: Vec<Message>,
            /// Application data.
            metadata: Metadata,
        }
        prepare complete_history
    }
}

fn complete_history(task: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    if let Some(Node::List(history)) = task.peek("history") {
        history.iter_mut().for_each(complete_agent_message);
    }
    Ok(())
}

model! {
    /// A task's state, with the agent's word on it.
    pub struct TaskStatus {
        always {
            /// The state.
            state: TaskState,
        }
        if_set {
            /// Progress, a question, or the reason for a failure.
            message: Option<Message>,
            /// When the status was recorded.
            timestamp: Option<Timestamp> => TIME_IF_READABLE,
        }
        prepare complete_status
    }
}

fn complete_status(status: &mut Fields, _: &dyn Host) -> Result<(), Invalid> {
    if let Some(message) = status.peek("message") {
        complete_agent_message(message);
    }
    Ok(())
}

/// Some agents write local time with no zone. The state matters more than a guess at the time.
const TIME_IF_READABLE: Kind = Kind::Custom(|normaliser, given| {
    Ok(normaliser.value(&Timestamp::KIND, given).unwrap_or_default())
});

model! {
    /// An output of a task.
    pub struct Artifact {
        always {
            /// Unique within the task.
            artifact_id: Id,
            /// The content. It can be empty, because some agents end a stream with an empty chunk.
            parts: Vec<Part>,
        }
        if_set {
            /// A name for people.
            name: Option<String>,
            /// A description for people.
            description: Option<String>,
            /// Application data.
            metadata: Metadata,
            /// The URIs of the extensions that contributed to it.
            extensions: Vec<String>,
        }
    }
}

impl Artifact {
    /// The text parts, run together as the chunks of one text.
    pub fn text(&self) -> String {
        self.parts.iter().filter_map(Part::as_text).collect()
    }
}

/// Where a task is in its life. The discriminants are the protocol's enum numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TaskState {
    /// Accepted, and not yet started.
    Submitted = 1,
    /// Running.
    Working = 2,
    /// Finished successfully.
    Completed = 3,
    /// Finished with an error.
    Failed = 4,
    /// Stopped at the client's request.
    Canceled = 5,
    /// Paused until the client answers.
    InputRequired = 6,
    /// Declined by the agent.
    Rejected = 7,
    /// Paused until something is authorised.
    AuthRequired = 8,
}

static STATES: Enumeration = Enumeration {
    prefix: "TASK_STATE_",
    names: &[
        "TASK_STATE_UNSPECIFIED",
        "TASK_STATE_SUBMITTED",
        "TASK_STATE_WORKING",
        "TASK_STATE_COMPLETED",
        "TASK_STATE_FAILED",
        "TASK_STATE_CANCELED",
        "TASK_STATE_INPUT_REQUIRED",
        "TASK_STATE_REJECTED",
        "TASK_STATE_AUTH_REQUIRED",
    ],
    // Version 0.3's protobuf spelled it with two Ls.
    aliases: &[
        ("TASK_STATE_CANCELLED", TaskState::Canceled as usize),
        ("cancelled", TaskState::Canceled as usize),
    ],
    problem: r#"must be a task state, like "TASK_STATE_WORKING""#,
};

impl TaskState {
    /// Every state, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Self::Submitted,
        Self::Working,
        Self::Completed,
        Self::Failed,
        Self::Canceled,
        Self::InputRequired,
        Self::Rejected,
        Self::AuthRequired,
    ];

    /// The state with this protocol number.
    #[doc(hidden)]
    pub fn from_number(number: usize) -> Option<Self> {
        Self::ALL.get(number.checked_sub(1)?).copied()
    }

    /// Its name in JSON.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        STATES.names.get(self as usize).copied().unwrap_or_default()
    }

    /// Whether the task can never change again.
    pub fn is_terminal(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Canceled | Self::Rejected)
    }

    /// Whether the task waits for input or authorisation.
    pub fn is_paused(self) -> bool {
        matches!(self, Self::InputRequired | Self::AuthRequired)
    }

    /// Whether the agent still owes work: the task is neither terminal nor paused.
    pub fn is_active(self) -> bool {
        !self.is_terminal() && !self.is_paused()
    }
}

impl fmt::Display for TaskState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl serde::Serialize for TaskState {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Model for TaskState {
    const KIND: Kind = Kind::Enum(&STATES);

    fn from_normal(node: Node) -> Option<Self> {
        Self::from_number(STATES.number_of_normal(&node)?)
    }
}

deserialize_by_decode!(TaskState);
