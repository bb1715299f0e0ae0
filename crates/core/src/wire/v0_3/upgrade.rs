//! From 0.3 to what the model reads. That is little, since the model knows most old spellings.

use super::WRAPPED_DATA;
use super::shape::{EVENTS, Shape, each_member};
use crate::http::split_around;
use crate::json::{Fields, Node, same_name};
use crate::wire::Binding;
use alloc::string::String;
use core::mem;

pub(super) fn upgrade(node: &mut Node, shape: Shape, binding: Binding) {
    let member = match node {
        Node::List(_) if shape == Shape::PushConfigs => Some("configs"),
        Node::Object(event) if shape == Shape::Event => member_for(event),
        _ => None,
    };
    if let Some(member) = member {
        *node = Node::wrap(member, mem::replace(node, Node::Null));
    }
    let Node::Object(fields) = node else { return };
    let is_proto = binding == Binding::HttpJson;
    match shape {
        Shape::Other => return,
        Shape::Part => return part(fields, is_proto),
        // Protobuf readers take a field's own name as well as its JSON name.
        Shape::Send if is_proto => fields.alias("request", "message"),
        Shape::Event => fields.alias("msg", "message"),
        Shape::Status => fields.alias("update", "message"),
        Shape::Message => fields.alias("content", "parts"),
        Shape::Configuration if is_proto => proto_configuration(fields),
        Shape::PushConfig => push_config(fields),
        Shape::Authentication => {
            // These are the schemes that the webhook accepts, so the first will do.
            if let Some(Node::List(schemes)) = fields.peek("schemes") {
                schemes.truncate(1);
            }
        }
        _ => {}
    }
    each_member(fields, &mut |member, shape| upgrade(member, shape, binding));
}

/// The member that a bare event belongs under. Agents from before `kind` leave that out.
fn member_for(event: &mut Fields) -> Option<&'static str> {
    let kind = event.remove("kind");
    let found =
        EVENTS.iter().find(|(_, name, telltale)| match kind.as_ref().and_then(Node::as_str) {
            Some(kind) => same_name(kind, name),
            None => event.has(telltale),
        });
    found.map(|(member, ..)| *member)
}

fn part(part: &mut Fields, is_proto: bool) {
    // Some early HTTP+JSON peers wrote the JSON-RPC form, which `kind` gives away.
    if is_proto && !part.has("kind") {
        unwrap_data(part, "data");
    }
    if let Some(Node::Object(metadata)) = part.peek("metadata")
        && metadata.peek(WRAPPED_DATA).is_some_and(|flag| *flag == Node::Bool(true))
    {
        metadata.remove(WRAPPED_DATA);
        unwrap_data(part, "value");
    }
}

fn unwrap_data(part: &mut Fields, member: &str) {
    if let Some(data) = part.peek("data")
        && let Node::Object(Fields(members)) = data
        && let [(name, inner)] = members.as_mut_slice()
        && name == member
    {
        *data = mem::replace(inner, Node::Null);
    }
}

/// Protobuf cannot tell a default from an absent field: `false` is left out, and 0 means unset.
fn proto_configuration(configuration: &mut Fields) {
    configuration.alias("pushNotification", "taskPushNotificationConfig");
    if !configuration.has("blocking") {
        configuration.add("blocking", Node::Bool(false));
    }
    zero_is_all_history(configuration);
}

pub(super) fn zero_is_all_history(fields: &mut Fields) {
    if let Some(length) = fields.peek("historyLength")
        && (*length == Node::Number(0.into()) || length.as_str() == Some("0"))
    {
        *length = Node::Null;
    }
}

/// Over HTTP+JSON it is a resource named `tasks/{task}/pushNotificationConfigs/{id}`.
fn push_config(config: &mut Fields) {
    if let Some(Node::Object(resource)) =
        config.peek("config").map(|it| mem::replace(it, Node::Null))
    {
        config.0.extend(resource.0);
    }
    if let Some(Node::Object(webhook)) = config.peek("pushNotificationConfig") {
        webhook.0.retain(|(_, value)| value.as_str() != Some(""));
    }
    config.alias("configId", "id");
    let name = config.remove("name");
    let task = name.as_ref().and_then(|name| {
        let path = name.as_str()?.strip_prefix("tasks/")?;
        Some(split_around(path, "/pushNotificationConfigs").map_or(path, |(task, _)| task))
    });
    if let Some(task) = task
        && !config.has("taskId")
    {
        config.add("taskId", Node::text(String::from(task)));
    }
}
