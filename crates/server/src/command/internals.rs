//! What an operator can see of a task, and its caller cannot.

use a2a_edge_core::{TaskState, Timestamp};
use serde::{Deserialize, Serialize};

/// What is stored about a task that its caller never sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Internals {
    /// Where it stands.
    pub phase: TaskPhase,
    /// When a sleeping task goes on at the latest, or a question times out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wakes_at: Option<Timestamp>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// How many of its runs a crash cut off, and were started again.
    pub restarts: u32,
    /// Its latest 1,000 steps.
    pub steps: Vec<StepReport>,
    /// Its latest 1,000 events.
    pub events: Vec<EventReport>,
}

/// A task's state, with WORKING divided in two and the pauses joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum TaskPhase {
    /// The agent is at work on it.
    Running,
    /// It waits for a time, an event, a retry or room to run.
    Sleeping,
    /// It waits for an answer or for authorisation, in INPUT_REQUIRED or AUTH_REQUIRED.
    Paused,
    /// It is done.
    Completed,
    /// It ended in a failure.
    Failed,
    /// It was stopped.
    Canceled,
    /// The agent declined it.
    Rejected,
}

impl TaskPhase {
    pub(crate) fn of(state: TaskState, wake_at: Option<i64>) -> Self {
        match state {
            TaskState::Completed => Self::Completed,
            TaskState::Failed => Self::Failed,
            TaskState::Canceled => Self::Canceled,
            TaskState::Rejected => Self::Rejected,
            _ if state.is_paused() => Self::Paused,
            _ if wake_at.is_some() => Self::Sleeping,
            _ => Self::Running,
        }
    }
}

/// One step of a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepReport {
    /// The names of the steps around it, and then its own.
    pub path: Vec<String>,
    /// What made it.
    pub kind: StepKind,
    /// The turn that it belongs to, counted from 1.
    pub turn: usize,
    /// How it stands after its last attempt.
    pub status: StepStatus,
    /// Oldest first. One that a crash cut off is not among them.
    pub attempts: Vec<AttemptReport>,
}

/// Which call made a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")] // This is stored format.
#[non_exhaustive]
pub enum StepKind {
    /// Work of the agent's own.
    Step,
    /// A durable sleep.
    Sleep,
    /// A wait for an event.
    Event,
    /// A message to another agent.
    Delegation,
}

/// Where a step stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StepStatus {
    /// An attempt is under way.
    Running,
    /// It waits for a time or an event, or to be tried again.
    Waiting,
    /// It gave a result.
    Finished,
    /// Its last attempt failed.
    Failed,
    /// Its turn ended while it waited.
    Abandoned,
}

/// One attempt at a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AttemptReport {
    /// When it began. Unset for a step that was stored without times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<Timestamp>,
    /// Unset while it is under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<Timestamp>,
    /// When a wait ends at the latest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Timestamp>,
    /// The start of its failure's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// When the next attempt was due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<Timestamp>,
}

/// An event that was sent to a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EventReport {
    /// Its name.
    pub name: String,
    /// When it arrived.
    pub at: Timestamp,
    /// Whether a wait has taken it.
    pub taken: bool,
}
