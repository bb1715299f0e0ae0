//! No input panics, and whatever is accepted is written in a form that reads back the same.

use crate::generate::{self, for_seeds, pick};
use crate::support::{BASE, bytes, call, read, request_line, written};
use a2a_edge_core::wire::{self, Binding, Call, Framing, JsonLimits, Operation, json_rpc, rest};
use a2a_edge_core::{AgentCard, Error, ErrorKind, StreamResponse, Task, Timestamp};
use fastrand::Rng;
use serde_json::{Value, json};

pub fn damage_bytes(rng: &mut Rng, mut input: Vec<u8>) -> Vec<u8> {
    const TOKENS: &[&str] = &[
        "\"", "\\", "{", "}", "[", ",", ":", "%", "/", "\r", "é", "1e999", "-", "\\ud800", "null",
    ];
    for _ in 0..rng.usize(..3) {
        let start = rng.usize(..=input.len());
        let end = input.len().min(start + rng.usize(..4));
        match rng.u8(..6) {
            0 => input.truncate(start),
            1 => input.insert(start, rng.u8(..)),
            _ => drop(input.splice(start..end, pick(rng, TOKENS).bytes())),
        }
    }
    input
}

/// Changes one value or one name, so that the input is still JSON and gets past the parser.
fn damage_tree(rng: &mut Rng, value: &mut Value) {
    const NAMES: &[&str] = &[
        "file",
        "data",
        "raw",
        "url",
        "id",
        "task_id",
        "message",
        "config",
        "schemes",
        "security",
        "authentication",
        "additionalInterfaces",
        "type",
        "blocking",
        "error",
        "code",
        "details",
    ];
    match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..5) > 0 => {
            let index = rng.usize(..items.len());
            damage_tree(rng, &mut items[index]);
        }
        Value::Object(members) if !members.is_empty() && rng.u8(..20) > 0 => {
            let name = members.keys().nth(rng.usize(..members.len())).unwrap().clone();
            let mut member = members.remove(&name).unwrap();
            match rng.u8(..6) {
                0 => {}
                1 => drop(members.insert(pick(rng, NAMES).into(), member)),
                _ => {
                    damage_tree(rng, &mut member);
                    members.insert(name, member);
                }
            }
        }
        _ => *value = generate::any_json(rng),
    }
}

pub fn damage(rng: &mut Rng, mut json: Value) -> Vec<u8> {
    for _ in 0..rng.usize(1..3) {
        damage_tree(rng, &mut json);
    }
    if rng.u8(..4) == 0 { damage_bytes(rng, bytes(&json)) } else { bytes(&json) }
}

/// Runs `attempt`, which says whether its input was accepted, and checks that both outcomes occur.
pub fn attempts(mut attempt: impl FnMut(&mut Rng) -> bool) {
    let mut accepted = 0;
    for_seeds(2000, |rng| accepted += usize::from(attempt(rng)));
    assert!((100..1900).contains(&accepted), "{accepted} of 2000 inputs were accepted");
}

fn check_request(outcome: Result<Call, Error>) -> bool {
    match &outcome {
        Ok(read) => assert_eq!(call(read.operation(), &written(read)), outcome),
        Err(error) => assert!(error.kind().http_status() < 500, "the sender's fault: {error}"),
    }
    outcome.is_ok()
}

#[test]
fn json_rpc_requests() {
    attempts(|rng| {
        let operation = pick(rng, Operation::ALL);
        let params = generate::params(rng, operation);
        let request =
            json!({ "jsonrpc": "2.0", "id": 1, "method": operation.name(), "params": params });
        check_request(json_rpc::decode(&damage(rng, request), JsonLimits::default()).1)
    });
}

#[test]
fn http_json_requests() {
    attempts(|rng| {
        let operation = pick(rng, Operation::ALL);
        let params = generate::params(rng, operation);
        let request = rest::encode(BASE, &call(operation, &params).unwrap()).unwrap();
        let line = damage_bytes(rng, request_line(&request).into_bytes());
        let line = String::from_utf8_lossy(&line);
        let (method, target) = line.split_once(' ').unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let body = if request.body.is_empty() { Vec::new() } else { damage(rng, params) };
        check_request(rest::decode(method, path, query, &body, JsonLimits::default()))
    });
}

#[test]
fn events() {
    attempts(|rng| {
        let event = generate::event(rng);
        let Ok(Some(event)) = wire::read_event(Binding::HttpJson, &damage(rng, event)) else {
            return false;
        };
        assert_eq!(read::<StreamResponse>(&written(&event)), event);
        if let Some(mut task) = Task::implied_by(&event) {
            task.apply(event);
        }
        true
    });
}

#[test]
fn cards() {
    attempts(|rng| {
        let card = generate::card(rng);
        let Ok(card) = wire::read_card(&damage(rng, card)) else { return false };
        assert_eq!(read::<AgentCard>(&written(&card)), card);
        true
    });
}

#[test]
fn error_replies() {
    for_seeds(2000, |rng| {
        let error = Error::invalid_params(generate::string(rng), &generate::string(rng).repeat(40));
        let body = Framing::JsonRpc { id: json!(1) }.error_body(&error, 400);
        let body = damage(rng, serde_json::from_slice(&body).unwrap());
        let (binding, status) = (pick(rng, &[Binding::JsonRpc, Binding::HttpJson]), rng.u16(..));
        assert!(
            !wire::read_reply::<Task>(binding, status, &body).unwrap_err().message().is_empty()
        );
    });
}

#[test]
fn event_streams() {
    attempts(|rng| {
        let stream = crate::sse::random_stream(rng).0.into_bytes();
        let (stream, limit) = (damage_bytes(rng, stream), rng.usize(..60));
        let whole = crate::sse::decode(limit, [&stream[..]]);
        assert_eq!(crate::sse::decode(limit, stream.chunks(rng.usize(1..9))), whole);
        whole.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::TooLarge)).is_ok()
    });
}

#[test]
fn timestamps() {
    attempts(|rng| {
        let edges =
            ["0001-01-01T00:00:00-00:01", "9999-12-31T23:59:59.999999999Z", "2016-12-31T23:59:60Z"];
        let text = pick(rng, &edges).into();
        let Some(time) = Timestamp::parse(&String::from_utf8_lossy(&damage_bytes(rng, text)))
        else {
            return false;
        };
        assert_eq!(Timestamp::parse(&time.to_string()), Some(time));
        true
    });
}
