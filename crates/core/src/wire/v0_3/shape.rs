//! Finding the protocol's objects in a JSON tree, and never entering application data.

use crate::json::{Fields, Node, same_name};
use crate::wire::Operation;

/// What an object is, in either version.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Send,
    Configuration,
    /// A push configuration that travels with a message, or inside a `PushConfig` of 0.3.
    Webhook,
    Authentication,
    PushConfig,
    PushConfigs,
    /// One of a task, a message and the two updates.
    Event,
    Task,
    Status,
    Message,
    Artifact,
    Part,
    StatusUpdate,
    ArtifactUpdate,
    Other,
}

/// The members that hold protocol objects, by the names of both versions.
const MEMBERS: &[(&str, Shape)] = &[
    ("parts", Shape::Part),
    ("content", Shape::Part),
    ("artifactUpdate", Shape::ArtifactUpdate),
    ("artifact", Shape::Artifact),
    ("artifacts", Shape::Artifact),
    ("statusUpdate", Shape::StatusUpdate),
    ("status", Shape::Status),
    ("task", Shape::Task),
    ("message", Shape::Message),
    ("history", Shape::Message),
    ("configuration", Shape::Configuration),
    ("taskPushNotificationConfig", Shape::Webhook),
    ("pushNotificationConfig", Shape::Webhook),
    ("authentication", Shape::Authentication),
    ("configs", Shape::PushConfig),
];

/// Each kind of event: its member in 1.0, its `kind` in 0.3, and a member that gives it away.
pub(super) const EVENTS: [(&str, &str, &str); 4] = [
    ("artifactUpdate", "artifact-update", "artifact"),
    ("task", "task", "id"),
    ("statusUpdate", "status-update", "status"),
    ("message", "message", "parts"),
];

impl Shape {
    pub(super) fn of_params(operation: Operation) -> Self {
        match operation {
            Operation::SendMessage | Operation::SendStreamingMessage => Self::Send,
            Operation::CreateTaskPushNotificationConfig => Self::PushConfig,
            _ => Self::Other,
        }
    }

    pub(super) fn of_result(operation: Operation) -> Self {
        match operation {
            Operation::GetTask | Operation::CancelTask => Self::Task,
            Operation::CreateTaskPushNotificationConfig
            | Operation::GetTaskPushNotificationConfig => Self::PushConfig,
            Operation::ListTaskPushNotificationConfigs => Self::PushConfigs,
            Operation::SendMessage
            | Operation::SendStreamingMessage
            | Operation::SubscribeToTask => Self::Event,
            _ => Self::Other,
        }
    }
}

/// Visits each member that holds protocol objects.
pub(super) fn each_member<'a>(
    fields: &mut Fields<'a>,
    visit: &mut dyn FnMut(&mut Node<'a>, Shape),
) {
    for (name, value) in &mut fields.0 {
        let Some(&(_, shape)) = MEMBERS.iter().find(|(known, _)| same_name(known, name)) else {
            continue;
        };
        match value {
            Node::List(items) => items.iter_mut().for_each(|item| visit(item, shape)),
            lone => visit(lone, shape),
        }
    }
}
