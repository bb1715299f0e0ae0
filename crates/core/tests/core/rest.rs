use crate::support::{BASE, assert_says, call, request_line, rest_call, written};
use a2a_edge_core::ErrorKind;
use a2a_edge_core::wire::Operation::{self, *};
use a2a_edge_core::wire::rest;
use serde_json::{Value, json};

#[track_caller]
fn routes(line: &str, body: &str, operation: Operation, params: Value) {
    let call = rest_call(line, body.as_bytes()).unwrap();
    assert_eq!((call.operation(), written(&call)), (operation, params), "{line}");
}

#[test]
fn each_operation_takes_the_route_of_the_specification() {
    let send = json!({ "message": { "messageId": "m", "role": 1, "parts": [{ "text": "Hi" }] } });
    let (task, config) = (json!({ "id": "t" }), json!({ "taskId": "t", "id": "c" }));
    let hook = json!({ "taskId": "t", "url": "https://hooks.example" });
    for (operation, params, method, path) in [
        (SendMessage, &send, "POST", "/message:send"),
        (SendStreamingMessage, &send, "POST", "/message:stream"),
        (GetTask, &task, "GET", "/tasks/t"),
        (ListTasks, &json!({ "status": 2 }), "GET", "/tasks?status=TASK_STATE_WORKING"),
        (CancelTask, &task, "POST", "/tasks/t:cancel"),
        (SubscribeToTask, &task, "POST", "/tasks/t:subscribe"),
        (CreateTaskPushNotificationConfig, &hook, "POST", "/tasks/t/pushNotificationConfigs"),
        (GetTaskPushNotificationConfig, &config, "GET", "/tasks/t/pushNotificationConfigs/c"),
        (ListTaskPushNotificationConfigs, &config, "GET", "/tasks/t/pushNotificationConfigs"),
        (DeleteTaskPushNotificationConfig, &config, "DELETE", "/tasks/t/pushNotificationConfigs/c"),
        (GetExtendedAgentCard, &json!({}), "GET", "/extendedAgentCard"),
    ] {
        let mut call = call(operation, params).unwrap();
        let request = rest::encode(BASE, &call).unwrap();
        assert_eq!(request_line(&request), format!("{method} {path}"));
        let media_type = (method == "POST").then_some("application/a2a+json");
        assert_eq!(request.headers.get("content-type"), media_type);
        assert_eq!(request.body.is_empty(), media_type.is_none());

        call.set_tenant(Some("a/b".into()));
        assert_eq!(
            request_line(&rest::encode(BASE, &call).unwrap()),
            format!("{method} /a%2Fb{path}")
        );
    }
}

#[test]
fn a_query_on_the_base_is_kept_and_values_are_escaped_by_rfc_3986() {
    let list = call(ListTasks, &json!({ "pageToken": "a b+c" })).unwrap();
    let request = rest::encode(&format!("{BASE}/?key=k"), &list).unwrap();
    assert_eq!(request_line(&request), "GET /tasks?key=k&pageToken=a%20b%2Bc");
}

#[test]
fn an_id_that_would_leave_its_route_is_not_sent() {
    for id in [".", ".."] {
        let error = rest::encode(BASE, &call(GetTask, &json!({ "id": id })).unwrap()).unwrap_err();
        assert_eq!(error.field(), Some("id"));
    }
}

#[test]
fn subscribe_takes_either_method_and_any_route_a_final_slash() {
    for line in ["GET /tasks/t:subscribe", "POST /tasks/t:subscribe", "POST /tasks/t:subscribe/"] {
        routes(line, "", SubscribeToTask, json!({ "id": "t" }));
    }
    routes("GET /tasks/", "", ListTasks, json!({}));
}

#[test]
fn an_escaped_colon_is_a_verb_only_where_nothing_else_fits() {
    routes("POST /tasks/t%3Acancel", "", CancelTask, json!({ "id": "t" }));
    routes("GET /tasks/t%3Asubscribe", "", GetTask, json!({ "id": "t:subscribe" }));
}

#[test]
fn a_query_is_read_generously() {
    let query = "page_size=2&includeArtifacts=True&status=3&contextId=&A2A-Version=1.0";
    let clean =
        json!({ "pageSize": 2, "includeArtifacts": true, "status": "TASK_STATE_COMPLETED" });
    routes(&format!("GET /tasks?{query}"), "", ListTasks, clean);
    for time in ["11:30:00+02:00", "11%3A30%3A00%2B02%3A00", "09:30:00Z"] {
        let clean = json!({ "statusTimestampAfter": "2026-01-31T09:30:00.000Z" });
        routes(&format!("GET /tasks?statusTimestampAfter=2026-01-31T{time}"), "", ListTasks, clean);
    }
}

#[test]
fn a_key_in_the_query_never_becomes_a_webhook_token() {
    let line = "POST /tasks/t/pushNotificationConfigs?token=api-key";
    let clean = json!({ "taskId": "t", "url": "https://hooks.example" });
    routes(line, r#"{"url":"https://hooks.example"}"#, CreateTaskPushNotificationConfig, clean);
}

#[test]
fn a_body_may_repeat_the_path_and_not_contradict_it() {
    for body in ["", " \n", "{}", r#"{"id":"t"}"#, r#"{"id":"","tenant":""}"#] {
        routes("POST /tasks/t:cancel", body, CancelTask, json!({ "id": "t" }));
    }
    for (body, field) in [(r#"{"id":"u"}"#, "id"), (r#"{"tenant":"other"}"#, "tenant")] {
        let error = rest_call("POST /acme/tasks/t:cancel", body.as_bytes()).unwrap_err();
        assert_eq!(error.field(), Some(field));
    }
}

#[test]
fn faults_name_their_cause() {
    for (line, body, kind, words) in [
        ("GET /message:send", "", ErrorKind::MethodNotFound, "GET /message:send"),
        ("POST /tasks/t:pause", "", ErrorKind::MethodNotFound, "POST /tasks/t:pause"),
        ("GET /a/b/tasks", "", ErrorKind::MethodNotFound, "GET /a/b/tasks"),
        ("POST /message:send", "{", ErrorKind::Parse, "line 1"),
        ("POST /message:send", "[]", ErrorKind::InvalidRequest, "JSON object"),
        ("POST /message:send", "", ErrorKind::InvalidParams, "message is required"),
        ("POST /tasks/:cancel", "", ErrorKind::InvalidParams, "id is required"),
        ("GET /tasks/t?historyLength=-1", "", ErrorKind::InvalidParams, "historyLength"),
    ] {
        let error = rest_call(line, body.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), kind, "{line}");
        assert_says(&error, words);
    }
}
