//! What a request's parameters may look like, on any binding.

use crate::support::{assert_says, call, written};
use a2a_edge_core::ErrorKind;
use a2a_edge_core::wire::Operation::{self, *};
use serde_json::{Value, json};

#[track_caller]
fn reads_as(operation: Operation, given: Value, clean: Value) {
    assert_eq!(call(operation, &given).map(|call| written(&call)), Ok(clean), "{given}");
}

#[track_caller]
fn refused(operation: Operation, given: Value, field: &str, words: &str) {
    let error = call(operation, &given).expect_err(&given.to_string());
    assert_eq!((error.kind(), error.field()), (ErrorKind::InvalidParams, Some(field)), "{error}");
    assert!(error.message().starts_with(field), "{error}");
    assert_says(&error, words);
}

/// A valid send, with one member of its message replaced.
fn send_with(name: &str, value: Value) -> Value {
    let mut message = json!({ "messageId": "m", "role": "ROLE_USER", "parts": [{ "text": "Hi" }] });
    message[name] = value;
    json!({ "message": message })
}

fn send_part(part: Value) -> Value {
    send_with("parts", json!([{ "text": "First" }, part]))
}

fn send_configured(configuration: Value) -> Value {
    let mut send = send_with("role", json!("ROLE_USER"));
    send["configuration"] = configuration;
    send
}

#[test]
fn parts_are_read_as_meant() {
    let file = json!({ "raw": "dGNr", "filename": "a.txt", "mediaType": "text/plain" });
    let link = json!({ "url": "https://files.example/a" });
    for (given, clean) in [
        (json!({ "kind": "text", "text": "Hi" }), json!({ "text": "Hi" })),
        (json!({ "type": "text", "text": "" }), json!({ "text": "" })),
        (json!({ "kind": "data", "data": { "a_b": null } }), json!({ "data": { "a_b": null } })),
        (json!({ "data": null }), json!({ "data": null })),
        (json!({ "text": "Hi", "raw": null, "data": null }), json!({ "text": "Hi" })),
        (json!({ "text": "Hi", "filename": "", "metadata": {} }), json!({ "text": "Hi" })),
        (json!({ "raw": "-_8" }), json!({ "raw": "+/8=" })),
        (json!({ "raw": "dGNr\ndGNr\n" }), json!({ "raw": "dGNrdGNr" })),
        (json!({ "file": { "url": "https://files.example/a" } }), link.clone()),
        (json!({ "kind": "file", "file": { "uri": "https://files.example/a" } }), link.clone()),
        (json!({ "file": { "fileWithUri": "https://files.example/a" } }), link),
    ] {
        reads_as(SendMessage, send_part(given), send_part(clean));
    }
    for bytes in ["raw", "bytes", "fileWithBytes", "data"] {
        let nested =
            json!({ "file": { bytes: "dGNr", "name": "a.txt", "mimeType": "text/plain" } });
        reads_as(SendMessage, send_part(nested), send_part(file.clone()));
    }
}

#[test]
fn a_part_is_never_empty_or_double() {
    let forms = "text, raw, url or data";
    for (part, member, words) in [
        (json!({}), "", forms),
        (json!({ "text": null }), "", forms),
        (json!({ "kind": "text", "content": "Hi" }), "", forms),
        (json!({ "file": { "name": "a.txt" } }), "", forms),
        (json!("Hi"), "", "an object, not a string"),
        (json!({ "text": "Hi", "url": "https://files.example" }), "", "both text and url"),
        (
            json!({ "file": { "uri": "https://files.example", "bytes": "" } }),
            "",
            "both raw and url",
        ),
        (json!({ "file": "a.txt" }), ".file", "an object"),
        (json!({ "text": 5 }), ".text", "a string, not a number"),
        (json!({ "raw": "not base64!" }), ".raw", "base64"),
        (json!({ "url": "" }), ".url", "not be empty"),
        (json!({ "text": "Hi", "media_type": [] }), ".mediaType", "a string"),
    ] {
        refused(SendMessage, send_part(part), &format!("message.parts[1]{member}"), words);
    }
}

#[test]
fn a_message_names_its_faulty_field() {
    for (name, value, words) in [
        ("messageId", Value::Null, "required"),
        ("messageId", json!(""), "not be empty"),
        ("messageId", json!(7), "a string"),
        ("role", Value::Null, "ROLE_USER"),
        ("role", json!("ROLE_UNSPECIFIED"), "ROLE_USER"),
        ("role", json!("assistant"), "ROLE_USER"),
        ("role", json!(3), "ROLE_USER"),
        ("parts", Value::Null, r#"[{"text":"Hello"}]"#),
        ("parts", json!([]), r#"[{"text":"Hello"}]"#),
        ("parts", json!({ "text": "Hi" }), "an array"),
        ("metadata", json!([]), "an object"),
    ] {
        refused(SendMessage, send_with(name, value), &format!("message.{name}"), words);
    }
    let references = send_with("referenceTaskIds", json!(["a", ""]));
    refused(SendMessage, references, "message.referenceTaskIds[1]", "not be empty");
}

#[test]
fn a_misplaced_message_is_shown_the_right_shape() {
    let send = send_with("role", json!("ROLE_USER"));
    for (params, words) in [
        (json!({}), "is required"),
        (json!({ "request": send }), "not inside `request`"),
        (send["message"].clone(), "own fields inside it"),
        (json!({ "message": "Hi" }), "must be an object"),
    ] {
        refused(SendStreamingMessage, params.clone(), "message", words);
        refused(SendMessage, params, "message", r#"{"message":{"messageId":"#);
    }
    refused(SendMessage, json!([send]), "params", "an object, not an array");
}

#[test]
fn roles_and_states_take_their_older_names() {
    reads_as(SendMessage, send_with("role", json!("user")), send_with("role", json!("ROLE_USER")));
    for (given, clean) in [
        ("input-required", "TASK_STATE_INPUT_REQUIRED"),
        ("WORKING", "TASK_STATE_WORKING"),
        ("TASK_STATE_CANCELLED", "TASK_STATE_CANCELED"),
    ] {
        reads_as(ListTasks, json!({ "status": given }), json!({ "status": clean }));
    }
}

#[test]
fn written_defaults_mean_unset_except_where_the_field_is_optional() {
    for status in [json!("TASK_STATE_UNSPECIFIED"), json!(0)] {
        let defaults = json!({
            "tenant": "", "contextId": "", "status": status, "pageToken": "",
            "includeArtifacts": false, "historyLength": 0,
        });
        reads_as(ListTasks, defaults, json!({ "historyLength": 0 }));
    }
}

#[test]
fn list_filters_are_checked() {
    for (name, values, words) in [
        ("pageSize", json!([0, 101, -1, 1.5, "ten"]), "from 1 to 100"),
        ("historyLength", json!([-1, 0.5, 2_147_483_648_u32, "x", true]), "whole number"),
        ("status", json!(["TASK_STATE_RUNNING", 9]), "TASK_STATE_WORKING"),
        ("statusTimestampAfter", json!(["yesterday", "2026-01-31T09:30:00", 0]), "time zone"),
        ("includeArtifacts", json!(["yes", 1]), "true or false"),
    ] {
        for value in values.as_array().unwrap() {
            refused(ListTasks, json!({ name: value }), name, words);
        }
    }
}

#[test]
fn task_id_stands_for_id() {
    for operation in [GetTask, CancelTask, SubscribeToTask] {
        reads_as(operation, json!({ "taskId": "t" }), json!({ "id": "t" }));
        reads_as(operation, json!({ "id": "t", "task_id": "t" }), json!({ "id": "t" }));
        refused(operation, json!({ "id": "t", "taskId": "u" }), "id", "twice");
        refused(operation, json!({}), "id", "required");
    }
}

#[test]
fn older_configurations_are_read() {
    let hook = json!({ "url": "https://hooks.example" });
    for (given, clean) in [
        (json!({ "blocking": false }), json!({ "returnImmediately": true })),
        (json!({ "blocking": true }), json!({})),
        (json!({ "blocking": false, "returnImmediately": false }), json!({})),
        (json!({ "pushNotificationConfig": hook }), json!({ "taskPushNotificationConfig": hook })),
    ] {
        reads_as(SendMessage, send_configured(given), send_configured(clean));
    }
    let no_url = send_configured(json!({ "task_push_notification_config": { "token": "x" } }));
    refused(SendMessage, no_url, "configuration.taskPushNotificationConfig.url", "required");
}

#[test]
fn a_nested_push_config_is_lifted() {
    let create = CreateTaskPushNotificationConfig;
    let url = "https://hooks.example";
    let config =
        |schemes| json!({ "id": "c", "url": url, "authentication": { "schemes": schemes } });
    let clean =
        json!({ "taskId": "t", "id": "c", "url": url, "authentication": { "scheme": "Bearer" } });
    for nest in ["pushNotificationConfig", "config"] {
        reads_as(create, json!({ "taskId": "t", nest: config(json!(["Bearer"])) }), clean.clone());
    }
    refused(create, config(json!(["Bearer", "Basic"])), "authentication.scheme", "one scheme");
    refused(GetTaskPushNotificationConfig, json!({ "id": "c" }), "taskId", "required");
}
