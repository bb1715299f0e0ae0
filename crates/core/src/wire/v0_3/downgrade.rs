//! From the strict 1.0 that this crate writes, to strict 0.3.

use super::WRAPPED_DATA;
use super::shape::{EVENTS, Shape, each_member};
use crate::TaskState;
use crate::json::{Fields, Model, Node};
use crate::wire::Binding;
use alloc::{string::String, vec, vec::Vec};
use core::mem;

pub(super) fn downgrade(node: &mut Node, shape: Shape, binding: Binding) {
    let Node::Object(fields) = node else { return };
    if shape == Shape::StatusUpdate {
        let is_final = ends_stream(fields);
        fields.add("final", Node::Bool(is_final));
    }
    if shape != Shape::Other {
        each_member(fields, &mut |member, shape| downgrade(member, shape, binding));
    }
    let is_proto = binding == Binding::HttpJson;
    match shape {
        Shape::Part => part(fields, is_proto),
        Shape::Message if is_proto => {
            fields.alias("parts", "content");
            fields.remove("referenceTaskIds");
        }
        Shape::Message => {
            lower_case(fields, "role", "ROLE_");
            fields.add("kind", Node::text("message"));
        }
        Shape::Status if !is_proto => lower_case(fields, "state", "TASK_STATE_"),
        Shape::Status => {
            if let Some(state) = fields.peek("state")
                && state.as_str() == Some("TASK_STATE_CANCELED")
            {
                *state = Node::text("TASK_STATE_CANCELLED");
            }
        }
        Shape::Task if !is_proto => fields.add("kind", Node::text("task")),
        Shape::Configuration => configuration(fields, is_proto),
        Shape::Webhook => fields.0.retain(|(name, _)| name != "taskId" && name != "tenant"),
        Shape::PushConfig => push_config(fields, is_proto),
        Shape::Authentication => {
            let schemes = fields.remove("scheme").into_iter().collect();
            fields.add("schemes", Node::List(schemes));
        }
        Shape::PushConfigs if !is_proto => *node = fields.remove("configs").unwrap_or(Node::Null),
        Shape::Event if !is_proto => *node = bare_event(fields),
        _ => {}
    }
}

/// Whether a status update of 1.0 finishes or pauses its task. In 0.3 the stream ends there.
pub(super) fn ends_stream(update: &mut Fields) -> bool {
    let Some(Node::Object(status)) = update.peek("status") else { return false };
    let state = status.peek("state").cloned().and_then(TaskState::from_normal);
    state.is_some_and(|state| !state.is_active())
}

fn bare_event<'a>(event: &mut Fields<'a>) -> Node<'a> {
    for (member, kind, _) in EVENTS {
        if let Some(Node::Object(mut bare)) = event.remove(member) {
            if !bare.has("kind") {
                bare.add("kind", Node::text(kind));
            }
            return Node::Object(bare);
        }
    }
    Node::Null
}

/// `TASK_STATE_INPUT_REQUIRED` was `input-required`.
fn lower_case(fields: &mut Fields, name: &str, prefix: &str) {
    if let Some(Node::Text(value)) = fields.peek(name) {
        let mut old = String::new();
        for letter in value.bytes().skip(prefix.len()) {
            old.push(if letter == b'_' { '-' } else { letter.to_ascii_lowercase().into() });
        }
        *value = old.into();
    }
}

fn part(part: &mut Fields, is_proto: bool) {
    let mut file = Fields::default();
    let (bytes, uri) = if is_proto { ("fileWithBytes", "fileWithUri") } else { ("bytes", "uri") };
    let is_file = part.has("raw") || part.has("url");
    // Only a file had a name and a type.
    for (new, old) in
        [("raw", bytes), ("url", uri), ("filename", "name"), ("mediaType", "mimeType")]
    {
        file.0.extend(part.remove(new).map(|value| (old.into(), value)));
    }
    let kind = if is_file {
        part.add("file", Node::Object(file));
        "file"
    } else if let Some(data) = part.remove("data") {
        let data = as_object(data, part);
        part.add("data", if is_proto { Node::wrap("data", data) } else { data });
        "data"
    } else {
        "text"
    };
    if !is_proto {
        part.add("kind", Node::text(kind));
    }
}

fn as_object<'a>(data: Node<'a>, part: &mut Fields<'a>) -> Node<'a> {
    if let Node::Object(_) = data {
        return data;
    }
    match part.peek("metadata") {
        Some(Node::Object(metadata)) => {
            metadata.remove(WRAPPED_DATA);
            metadata.add(WRAPPED_DATA, Node::Bool(true));
        }
        _ => part.add("metadata", Node::wrap(WRAPPED_DATA, Node::Bool(true))),
    }
    Node::wrap("value", data)
}

fn configuration(configuration: &mut Fields, is_proto: bool) {
    // Always stated, because agents disagree on the default.
    let blocking = configuration.remove("returnImmediately").is_none();
    configuration.add("blocking", Node::Bool(blocking));
    let webhook = if is_proto { "pushNotification" } else { "pushNotificationConfig" };
    configuration.alias("taskPushNotificationConfig", webhook);
    // Version 0.2 requires it.
    if !configuration.has("acceptedOutputModes") {
        configuration.add("acceptedOutputModes", Node::List(Vec::new()));
    }
}

fn push_config(config: &mut Fields, is_proto: bool) {
    let task = config.remove("taskId").unwrap_or(Node::Null);
    let (member, owner) = if is_proto {
        let id = config.peek("id").and_then(|id| id.as_str()).unwrap_or_default();
        let name = ["tasks/", task.as_str().unwrap_or_default(), "/pushNotificationConfigs/", id];
        ("name", Node::text(name.concat()))
    } else {
        ("taskId", task)
    };
    let webhook = Node::Object(mem::take(config));
    config.0 = vec![(member.into(), owner), ("pushNotificationConfig".into(), webhook)];
}
