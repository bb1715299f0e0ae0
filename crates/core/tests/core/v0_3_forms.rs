//! The exact JSON of 0.3, in both of its forms.

use crate::support::{BASE, assert_says, bytes, call, request_line, written};
use a2a_edge_core::wire::v0_3::{self, Translator};
use a2a_edge_core::wire::{self, Binding, Call, JsonLimits, Operation};
use a2a_edge_core::{Error, ErrorKind, Task};
use serde_json::{Value, json};

fn parse(json: &[u8]) -> Value {
    serde_json::from_slice(json).unwrap()
}

fn rpc(method: &str, params: Value) -> (Translator, Result<Call, Error>) {
    let body = json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params });
    let mut translator = Translator::new(Binding::JsonRpc);
    let call = translator.read_json_rpc(&bytes(&body), JsonLimits::default());
    (translator, call)
}

fn rest(line: &str, body: Value) -> (Translator, Result<Call, Error>) {
    let (method, target) = line.split_once(' ').unwrap();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let mut translator = Translator::new(Binding::HttpJson);
    let call = translator.read_rest(method, path, query, &bytes(&body), JsonLimits::default());
    (translator, call)
}

fn answer(translator: &Translator, result: Value) -> Result<(Value, bool), Error> {
    let framing = translator.framing();
    let json = format!("{}{result}{}", framing.prefix(), framing.suffix());
    let old = translator.write(200, json.as_bytes(), JsonLimits::default())?;
    Ok((parse(&old.json), old.is_final))
}

fn send() -> Value {
    json!({
        "message": { "messageId": "m", "role": "ROLE_USER", "parts": [
            { "text": "Hi", "metadata": { "parts": [{ "text": "mine" }] } },
            { "raw": "AP8=", "filename": "a.bin", "mediaType": "application/x" },
            { "url": "https://files.example/a" },
            { "data": { "status": { "state": "TASK_STATE_CANCELED" } } },
            { "data": [1] },
        ] },
        "configuration": {
            "returnImmediately": true,
            "taskPushNotificationConfig": {
                "url": "https://hook.example",
                "authentication": { "scheme": "Bearer", "credentials": "key" },
            },
        },
    })
}

fn old_webhook() -> Value {
    json!({
        "url": "https://hook.example",
        "authentication": { "schemes": ["Bearer"], "credentials": "key" },
    })
}

#[test]
fn a_send_on_json_rpc_is_tagged_with_kinds() {
    let old = json!({
        "message": { "kind": "message", "messageId": "m", "role": "user", "parts": [
            { "kind": "text", "text": "Hi", "metadata": { "parts": [{ "text": "mine" }] } },
            { "kind": "file", "file": { "bytes": "AP8=", "name": "a.bin", "mimeType": "application/x" } },
            { "kind": "file", "file": { "uri": "https://files.example/a" } },
            { "kind": "data", "data": { "status": { "state": "TASK_STATE_CANCELED" } } },
            { "kind": "data", "data": { "value": [1] }, "metadata": { "data_part_compat": true } },
        ] },
        "configuration": {
            "blocking": false, "acceptedOutputModes": [], "pushNotificationConfig": old_webhook(),
        },
    });
    let new = call(Operation::SendMessage, &send()).unwrap();
    let request = v0_3::encode(Binding::JsonRpc, BASE, &new, 7).unwrap();
    let envelope = json!({ "jsonrpc": "2.0", "id": 7, "method": "message/send", "params": old });
    assert_eq!(parse(&request.body), envelope);
    assert_eq!(rpc("message/send", old).1, Ok(new));
}

#[test]
fn a_send_on_http_json_follows_the_old_protobuf() {
    let old = json!({
        "message": { "messageId": "m", "role": "ROLE_USER", "content": [
            { "text": "Hi", "metadata": { "parts": [{ "text": "mine" }] } },
            { "file": { "fileWithBytes": "AP8=", "name": "a.bin", "mimeType": "application/x" } },
            { "file": { "fileWithUri": "https://files.example/a" } },
            { "data": { "data": { "status": { "state": "TASK_STATE_CANCELED" } } } },
            { "data": { "data": { "value": [1] } }, "metadata": { "data_part_compat": true } },
        ] },
        "configuration": {
            "blocking": false, "acceptedOutputModes": [], "pushNotification": old_webhook(),
        },
    });
    let new = call(Operation::SendMessage, &send()).unwrap();
    let request = v0_3::encode(Binding::HttpJson, BASE, &new, 7).unwrap();
    assert_eq!(
        (&*request_line(&request), parse(&request.body)),
        ("POST /v1/message:send", old.clone())
    );
    assert_eq!(rest("POST /v1/message:send", old).1, Ok(new));
}

#[test]
fn protobuf_defaults_keep_their_old_meaning() {
    let message = json!({ "messageId": "m", "role": 1, "content": [{ "text": "Hi" }] });
    let how =
        |body| written(&rest("POST /v1/message:send", body).1.unwrap())["configuration"].take();
    assert_eq!(how(json!({ "request": message })), Value::Null);
    let unstated = json!({ "message": message, "configuration": { "historyLength": 0 } });
    assert_eq!(how(unstated), json!({ "returnImmediately": true }));
    let newer = json!({ "messageId": "m", "role": 1, "parts": [{ "data": { "data": 1 } }] });
    let mixed = rest("POST /v1/message:send", json!({ "message": newer, "configuration": {} })).1;
    let mixed = written(&mixed.unwrap());
    assert_eq!(
        (&mixed["message"]["parts"], &mixed["configuration"]),
        (&newer["parts"], &json!({}))
    );
    let get = rest("GET /v1/tasks/t?historyLength=0", json!({})).1.unwrap();
    assert_eq!(written(&get), json!({ "id": "t" }));
}

#[test]
fn a_status_update_is_final_when_it_finishes_or_pauses_the_task() {
    let (on_rpc, on_rest) = (
        rpc("tasks/resubscribe", json!({ "id": "t" })).0,
        rest("GET /v1/tasks/t:subscribe", json!({})).0,
    );
    for (state, schema_name, proto_name, is_final) in [
        ("WORKING", "working", "WORKING", false),
        ("INPUT_REQUIRED", "input-required", "INPUT_REQUIRED", true),
        ("AUTH_REQUIRED", "auth-required", "AUTH_REQUIRED", true),
        ("CANCELED", "canceled", "CANCELLED", true),
    ] {
        let status = |name: &str| json!({ "state": format!("TASK_STATE_{name}") });
        let event = json!({ "statusUpdate": { "taskId": "t", "status": status(state) } });
        let bare = json!({
            "kind": "status-update", "taskId": "t", "status": { "state": schema_name }, "final": is_final,
        });
        let framed = json!({ "jsonrpc": "2.0", "id": 7, "result": bare });
        assert_eq!(answer(&on_rpc, event.clone()), Ok((framed, is_final)));
        let wrapped = json!({ "taskId": "t", "status": status(proto_name), "final": is_final });
        assert_eq!(answer(&on_rest, event), Ok((json!({ "statusUpdate": wrapped }), is_final)));
    }
}

#[test]
fn a_push_config_is_found_without_its_id_on_json_rpc() {
    let (translator, call) = rpc("tasks/pushNotificationConfig/get", json!({ "id": "t" }));
    assert_eq!(call.unwrap().operation(), Operation::ListTaskPushNotificationConfigs);
    let page =
        json!({ "configs": [{ "taskId": "t", "id": "c", "url": "u" }], "nextPageToken": "" });
    let config = json!({ "taskId": "t", "pushNotificationConfig": { "id": "c", "url": "u" } });
    assert_eq!(answer(&translator, page).unwrap().0["result"], config);
    let none = answer(&translator, json!({ "configs": [] })).unwrap_err();
    assert_eq!(none.kind(), ErrorKind::TaskNotFound);
}

#[test]
fn a_push_config_is_read_as_each_sdk_posts_it() {
    let resource = json!({
        "name": "tasks/t/pushNotificationConfigs/c",
        "pushNotificationConfig": { "id": "c", "url": "u", "authentication": { "schemes": ["Basic", "Bearer"] } },
    });
    let expected =
        json!({ "taskId": "t", "id": "c", "url": "u", "authentication": { "scheme": "Basic" } });
    for body in [json!({ "parent": "tasks/t", "configId": "c", "config": resource }), resource] {
        let call = rest("POST /v1/tasks/t/pushNotificationConfigs", body).1.unwrap();
        assert_eq!(written(&call), expected);
    }
}

#[test]
fn errors_are_read_as_each_sdk_writes_them_on_http_json() {
    for (status, body, kind) in [
        (404, json!({ "message": "Words" }), ErrorKind::TaskNotFound),
        (409, json!({ "message": "Words" }), ErrorKind::TaskNotCancelable),
        (422, json!({ "message": "Words" }), ErrorKind::InvalidParams),
        (501, json!({ "message": "Words" }), ErrorKind::UnsupportedOperation),
        (404, json!({ "detail": "Words" }), ErrorKind::MethodNotFound),
        (
            400,
            json!({ "code": -32003, "message": "Words" }),
            ErrorKind::PushNotificationNotSupported,
        ),
        (200, json!({ "code": -32001, "message": "Words" }), ErrorKind::TaskNotFound),
    ] {
        let read =
            v0_3::read_reply::<Task>(Binding::HttpJson, Operation::GetTask, status, &bytes(&body));
        let error = read.unwrap_err();
        assert_eq!(error.kind(), kind, "{body}");
        assert_says(&error, "Words");
    }
}

#[test]
fn events_without_a_kind_are_known_by_their_members_and_unknown_kinds_are_skipped() {
    let read = |event: Value| v0_3::read_event(Binding::HttpJson, &bytes(&event)).unwrap();
    let status = json!({ "state": "working" });
    for (event, member) in [
        (json!({ "id": "t", "status": status }), "task"),
        (json!({ "taskId": "t", "status": status }), "statusUpdate"),
        (json!({ "taskId": "t", "artifact": { "artifactId": "a" } }), "artifactUpdate"),
        (json!({ "parts": [{ "text": "Hi" }] }), "message"),
    ] {
        assert!(written(&read(event))[member].is_object(), "{member}");
    }
    assert_eq!(read(json!({ "kind": "future", "id": "t", "status": status })), None);
}

#[test]
fn what_0_3_cannot_say_is_refused() {
    let mut referring = send();
    referring["message"]["referenceTaskIds"] = json!(["t"]);
    for (operation, params, words) in [
        (Operation::ListTasks, json!({}), "no ListTasks"),
        (Operation::GetTask, json!({ "id": "t", "tenant": "a" }), "no tenants"),
        (Operation::SendMessage, referring, "no referenceTaskIds"),
    ] {
        let call = call(operation, &params).unwrap();
        assert_says(&v0_3::encode(Binding::HttpJson, BASE, &call, 1).unwrap_err(), words);
    }
    assert_says(&rest("GET /v1/tasks", json!({})).1.unwrap_err(), "no ListTasks");
    assert_says(&rest("POST /message:send", json!({})).1.unwrap_err(), "POST /v1/message:send");
    assert_says(&rpc("SendMessage", json!({})).1.unwrap_err(), "send A2A-Version: 1.0");
}

#[test]
fn an_answer_of_too_many_values_is_not_translated() {
    let mut limits = JsonLimits::default();
    limits.values = 10;
    let task = bytes(&json!({ "id": "t", "metadata": { "list": vec![0; 10] } }));
    assert_eq!(v0_3::write_notification(&task, limits).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_card_gains_the_members_of_0_3() {
    let interface = |binding, version| json!({ "url": BASE, "protocolBinding": binding, "protocolVersion": version });
    let requirements = json!([{ "schemes": { "key": {} } }]);
    let mut card = json!({
        "supportedInterfaces": [interface("HTTP+JSON", "1.0"), interface("JSONRPC", "0.3")],
        "capabilities": { "extendedAgentCard": true },
        "securitySchemes": { "key": { "apiKeySecurityScheme": { "location": "header", "name": "K" } } },
        "securityRequirements": requirements,
        "skills": [{ "securityRequirements": [{ "schemes": { "key": { "list": ["read"] } } }] }],
    });
    let as_1_0 = wire::read_card(&bytes(&card));
    let mut expected = card.clone();
    for (name, value) in [
        ("protocolVersion", json!("0.3.0")),
        ("url", json!(BASE)),
        ("preferredTransport", json!("JSONRPC")),
        ("additionalInterfaces", json!([{ "url": BASE, "transport": "JSONRPC" }])),
        ("supportsAuthenticatedExtendedCard", json!(true)),
        ("security", json!([{ "key": [] }])),
    ] {
        expected[name] = value;
    }
    expected["skills"][0]["security"] = json!([{ "key": ["read"] }]);
    for (name, value) in [("type", "apiKey"), ("in", "header"), ("name", "K")] {
        expected["securitySchemes"]["key"][name] = value.into();
    }
    v0_3::extend_card(&mut card);
    assert_eq!(card, expected);
    assert_eq!(wire::read_card(&bytes(&card)), as_1_0);
}

#[test]
fn where_the_two_spellings_of_a_scheme_disagree_the_newer_counts() {
    let newer = json!({ "httpAuthSecurityScheme": { "scheme": "Bearer" } });
    let mut both = json!({ "type": "apiKey", "in": "query", "name": "key" });
    both["httpAuthSecurityScheme"] = newer["httpAuthSecurityScheme"].clone();
    assert_eq!(written(&crate::support::read::<a2a_edge_core::SecurityScheme>(&both)), newer);
}
