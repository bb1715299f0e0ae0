//! Agents of 0.3, and gRPC-Web.

use crate::agent::{ORIGIN, card, task_id};
use crate::network::{Answer, Network, Piece};
use a2a_edge_client::{Binding, Builder, Client, Error, Version};
use a2a_edge_core::wire::{JsonLimits, grpc_web};
use a2a_edge_core::{ErrorKind, GetTaskRequest, TaskState};
use serde_json::{Value, json};

fn connect(
    network: &Network,
    configure: fn(Builder) -> Builder,
    mut card: Value,
) -> Result<Client, Error> {
    card["capabilities"] = json!({ "streaming": true });
    configure(Client::builder(network.clone()))
        .with_card(serde_json::from_value(card).unwrap(), ORIGIN)
}

fn chosen(configure: fn(Builder) -> Builder, interfaces: &[(&str, &str, &str)]) -> String {
    match connect(&Network::default(), configure, card(interfaces)) {
        Ok(client) => client.interface().url.replace(ORIGIN, ""),
        Err(refusal) => refusal.to_string(),
    }
}

#[test]
fn version_0_3_is_a_fallback_that_can_be_refused() {
    let (old, new) = (("JSONRPC", "0.3.0", "/old"), ("HTTP+JSON", "1.0", "/new"));
    assert_eq!(chosen(|it| it, &[old, new]), "/new");
    assert_eq!(chosen(|it| it, &[old]), "/old");
    assert_eq!(chosen(|it| it, &[("JSONRPC", "0.2.5", "/older")]), "/older");
    assert_eq!(chosen(|it| it.protocol_version(Version::V0_3), &[new, old]), "/old");
    let refusal = chosen(|it| it.protocol_version(Version::V1_0), &[old]);
    assert!(refusal.ends_with("JSONRPC 0.3.0 at /old: another version was asked for"), "{refusal}");
}

#[test]
fn grpc_web_is_spoken_once_added_and_plain_grpc_is_the_last_resort() {
    let (web, json) = ((Binding::GrpcWeb.name(), "1.0", "/web"), ("JSONRPC", "0.3", "/json"));
    let plain = ("GRPC", "1.0", "grpc.example:8443");
    assert_eq!(chosen(|it| it, &[web, plain, json]), "/json");
    assert_eq!(chosen(Builder::grpc_web, &[plain, json, web]), "/web");
    assert_eq!(chosen(Builder::grpc_web, &[plain, json]), "/json");
    assert_eq!(chosen(Builder::grpc_web, &[plain]), "https://grpc.example:8443/");
    assert!(
        chosen(Builder::grpc_web, &[("GRPC", "0.3", "/")]).ends_with("only A2A 1.0 over gRPC-Web")
    );
}

fn old_result(result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "result": result })
}

fn old_task(state: &str) -> Value {
    let history = json!([{ "kind": "message", "messageId": "m", "role": "user", "parts": [{ "text": "Hi" }] }]);
    old_result(
        json!({ "kind": "task", "id": "t", "status": { "state": state }, "history": history }),
    )
}

#[test]
fn a_stream_of_0_3_recovers_in_0_3() {
    let network = Network::default();
    let event = |event: Value| Piece::text(format!("data: {event}\n\n"));
    let end = json!({ "kind": "status-update", "taskId": "t", "status": { "state": "completed" }, "final": true });
    network.script([
        Answer::stream([event(old_task("working")), Piece::Cut]),
        Answer::stream([event(old_task("working")), event(old_result(end))]),
        // The task has nothing to show, so the client asks for it.
        Answer::json(200, old_task("completed")),
        Answer::json(200, old_task("completed")),
    ]);
    let client = connect(&network, |it| it, json!({ "name": "Old", "url": "/rpc" })).unwrap();
    let task = network.run(client.stream("Hi").finish()).unwrap().unwrap();
    assert_eq!(task.status.state, TaskState::Completed);
    let mut without_history = GetTaskRequest::new(task_id());
    without_history.history_length = Some(0);
    assert_eq!(network.run(client.get_task_with(without_history)).unwrap().history, []);
    let methods = network.requests().into_iter().map(|request| {
        assert_eq!(request.headers.get("A2A-Version"), None);
        serde_json::from_slice::<Value>(&request.body).unwrap()["method"].take()
    });
    assert_eq!(
        Vec::from_iter(methods),
        ["message/stream", "tasks/resubscribe", "tasks/get", "tasks/get"]
    );
}

#[test]
fn a_stream_of_grpc_web_recovers_and_its_errors_are_typed() {
    let server =
        grpc_web::Translator::new("/lf.a2a.v1.A2AService/SubscribeToTask", "application/grpc-web")
            .unwrap();
    let snapshot = |state: TaskState| {
        let json = crate::agent::task(state, "x").to_string();
        Piece::Bytes(server.write(200, json.as_bytes(), JsonLimits::default()).unwrap())
    };
    let answer = |body: Piece| Answer::Reply {
        status: 200,
        media_type: "application/grpc-web",
        body: vec![body],
    };
    let refusal = a2a_edge_core::Error::new(ErrorKind::Unauthenticated, "No key");
    let network = Network::default();
    network.script([
        answer(snapshot(TaskState::Working)),
        answer(snapshot(TaskState::Completed)),
        answer(Piece::Bytes(server.write_end(Some(&refusal)))),
        Answer::page(502, "Bad gateway"),
    ]);
    let client =
        connect(&network, Builder::grpc_web, card(&[("gRPC-Web", "1.0", "/a?k=1")])).unwrap();
    let task = network.run(client.stream("Hi").finish()).unwrap().unwrap();
    assert_eq!(task.status.state, TaskState::Completed);
    let codes = [(); 2].map(|()| network.run(client.get_task(task_id())).unwrap_err().code());
    assert_eq!(codes, ["UNAUTHENTICATED", "UNAVAILABLE"]);
    let request = &network.requests()[1];
    assert_eq!(request.url, format!("{ORIGIN}/a/lf.a2a.v1.A2AService/SubscribeToTask?k=1"));
    assert_eq!(request.headers.media_type().unwrap(), "application/grpc-web+proto");
    assert_eq!(request.body, b"\0\0\0\0\x03\x12\x01t");
    assert_eq!(network.open_connections(), 0);
}

#[test]
fn a_subscription_that_an_agent_of_0_3_cuts_or_ignores_is_answered_by_the_task() {
    for refusal in [Piece::Cut, Piece::StayOpen] {
        let network = Network::default();
        network.script([Answer::stream([refusal]), Answer::json(200, old_task("completed"))]);
        let client = connect(&network, |it| it, json!({ "name": "Old", "url": "/rpc" })).unwrap();
        let task = network.run(client.subscribe(task_id()).finish()).unwrap().unwrap();
        assert_eq!(task.status.state, TaskState::Completed);
    }
}
