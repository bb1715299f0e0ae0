//! What agents answer, in and out of the specification.

use crate::support::{assert_says, bytes, written};
use a2a_edge_core::wire::{self, Binding, Framing};
use a2a_edge_core::*;
use serde_json::{Value, json};

fn event(json: &Value) -> Result<Option<StreamResponse>, Error> {
    wire::read_event(Binding::HttpJson, &bytes(json))
}

#[test]
fn an_empty_page_is_written_in_full_and_read_from_nothing() {
    let page = ListTasksResponse::new([], "", PageSize::default().get(), 0_u32);
    assert_eq!(
        wire::to_json(&page),
        br#"{"tasks":[],"nextPageToken":"","pageSize":50,"totalSize":0}"#
    );
    let page: ListTasksResponse = wire::read_reply(Binding::HttpJson, 200, b"{}").unwrap();
    assert_eq!((page.tasks.len(), page.total_size), (0, 0));
}

#[test]
fn replies_have_the_media_type_of_their_binding() {
    assert_eq!(Framing::HttpJson { plain_json: false }.content_type(), "application/a2a+json");
    assert_eq!(Framing::HttpJson { plain_json: true }.content_type(), "application/json");
    assert_eq!(Framing::JsonRpc { id: json!(1) }.content_type(), "application/json");
}

#[test]
fn nothing_answers_a_delete_and_no_other_call() {
    for (binding, status, body) in [
        (Binding::HttpJson, 204, ""),
        (Binding::HttpJson, 200, "{}"),
        (Binding::HttpJson, 200, "null\n"),
        (Binding::JsonRpc, 200, r#"{"jsonrpc":"2.0","id":1,"result":null}"#),
        (Binding::JsonRpc, 200, r#"{"jsonrpc":"2.0","id":1,"result":{},"error":null}"#),
    ] {
        assert_eq!(wire::read_reply(binding, status, body.as_bytes()), Ok(()), "{body}");
        let error = wire::read_reply::<SendMessageResponse>(binding, status, body.as_bytes());
        assert_eq!(error.unwrap_err().kind(), ErrorKind::InvalidAgentResponse, "{body}");
    }
}

#[test]
fn an_unknown_kind_of_event_is_not_an_error() {
    assert_eq!(event(&json!({ "progressUpdate": { "taskId": "t" } })), Ok(None));
}

#[test]
fn the_event_names_of_tutorials_are_aliases() {
    let status = json!({ "taskId": "t", "status": { "state": "TASK_STATE_WORKING" } });
    let artifact = json!({ "taskId": "t", "artifact": { "artifactId": "a", "parts": [] } });
    for (alias, name, body) in [
        ("taskStatusUpdate", "statusUpdate", status),
        ("taskArtifactUpdate", "artifactUpdate", artifact),
    ] {
        assert_eq!(written(&event(&json!({ alias: body })).unwrap()), json!({ name: body }));
    }
}

#[test]
fn a_reply_is_not_lost_over_a_careless_message_or_time() {
    let whole = json!({ "messageId": "unnamed", "role": "ROLE_AGENT", "parts": [{ "text": "" }] });
    for careless in [json!({}), json!({ "messageId": "", "role": 0, "parts": [] })] {
        let status = json!({ "state": 3, "message": careless, "timestamp": "2026-01-31T09:30:00" });
        let task = json!({ "task": { "id": "t", "status": status, "history": [careless] } });
        let status = json!({ "state": "TASK_STATE_COMPLETED", "message": whole });
        let mended = json!({ "task": { "id": "t", "status": status, "history": [whole] } });
        assert_eq!(written(&event(&task).unwrap()), mended);
    }
}

#[test]
fn a_broken_event_names_its_field() {
    let artifact = json!({ "artifactId": "a", "parts": [{ "raw": "?" }] });
    for (broken, path) in [
        (json!({ "task": { "id": "t" } }), "task.status is required"),
        (json!({ "statusUpdate": { "taskId": "t", "status": {} } }), "statusUpdate.status.state"),
        (
            json!({ "artifactUpdate": { "taskId": "t", "artifact": artifact } }),
            "artifact.parts[0].raw",
        ),
    ] {
        let error = event(&broken).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidAgentResponse);
        assert_says(&error, path);
    }
}
