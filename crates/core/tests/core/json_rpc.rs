use crate::support::{BASE, assert_says, call};
use a2a_edge_core::wire::{Call, Framing, JsonLimits, Operation, json_rpc};
use a2a_edge_core::{Error, ErrorKind};
use serde_json::{Value, json};

fn decode(body: &str) -> (Framing, Result<Call, Error>) {
    json_rpc::decode(body.as_bytes(), JsonLimits::default())
}

#[test]
fn a_request_is_written_as_the_specification_shows() {
    let get = call(Operation::GetTask, &json!({ "id": "t", "historyLength": 0 })).unwrap();
    let request = json_rpc::encode(BASE, &get, 7);
    assert_eq!((&*request.method, &*request.url), ("POST", BASE));
    assert_eq!(request.headers.get("content-type"), Some("application/json"));
    let body =
        r#"{"jsonrpc":"2.0","id":7,"method":"GetTask","params":{"id":"t","historyLength":0}}"#;
    assert_eq!(String::from_utf8(request.body).unwrap(), body);
}

#[test]
fn faults_get_their_code_and_the_id_where_there_is_one() {
    for (body, code, id) in [
        ("", -32700, Value::Null),
        (r#"{"jsonrpc":"2.0","id":1,"#, -32700, Value::Null),
        (r#"{"jsonrpc":"2.0","id":1,"method":"ListTasks"} x"#, -32700, Value::Null),
        ("42", -32600, Value::Null),
        (r#"[{"jsonrpc":"2.0","id":1,"method":"ListTasks"}]"#, -32600, Value::Null),
        (r#"{"jsonrpc":"2.0","id":{},"method":"ListTasks"}"#, -32600, Value::Null),
        (r#"{"id":1,"method":"ListTasks"}"#, -32600, json!(1)),
        (r#"{"jsonrpc":"1.0","id":"a","method":"ListTasks"}"#, -32600, json!("a")),
        (r#"{"jsonrpc":"2.0","id":2}"#, -32600, json!(2)),
        (r#"{"jsonrpc":"2.0","id":3,"method":7}"#, -32600, json!(3)),
        (r#"{"jsonrpc":"2.0","id":4,"method":"listTasks"}"#, -32601, json!(4)),
        (r#"{"jsonrpc":"2.0","id":5,"method":"GetTask"}"#, -32602, json!(5)),
        (r#"{"jsonrpc":"2.0","id":6,"method":"GetTask","params":["t"]}"#, -32602, json!(6)),
    ] {
        let (framing, call) = decode(body);
        let error = call.unwrap_err();
        let reply: Value = serde_json::from_slice(&framing.error_body(&error, 200)).unwrap();
        assert_eq!((&reply["error"]["code"], reply.get("id")), (&json!(code), Some(&id)), "{body}");
        assert_eq!(framing.status(&error), 200);
    }
}

#[test]
fn an_id_comes_back_as_it_was_written() {
    for id in ["0", "-1", "1.5", "18446744073709551615", r#""7""#, r#""""#, r#""a\"\n""#, "null"] {
        let (framing, call) =
            decode(&format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"ListTasks"}}"#));
        assert_eq!(call.unwrap().operation(), Operation::ListTasks);
        assert_eq!(framing.prefix(), format!(r#"{{"jsonrpc":"2.0","id":{id},"result":"#));
    }
}

#[test]
fn a_byte_order_mark_and_null_params_are_read() {
    let (_, call) =
        decode("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ListTasks\",\"params\":null}");
    assert_eq!(call.unwrap().operation(), Operation::ListTasks);
}

#[test]
fn a_wrong_method_is_told_the_right_one() {
    let error = |method: &str| {
        decode(&json!({ "jsonrpc": "2.0", "id": 1, "method": method }).to_string()).1.unwrap_err()
    };
    assert_eq!(error("message/stream").kind(), ErrorKind::VersionNotSupported);
    assert_says(&error("message/stream"), "SendStreamingMessage");
    assert_says(&error("Send"), "SendMessage");
    assert!(error(&"é".repeat(10_000)).message().len() < 1000);
}
