use crate::generate::{self, Generator, ROLES, STATES, for_seeds, pick};
use crate::support::{BASE, bytes, call, read, request_line, rest_call, written};
use a2a_edge_core::wire::{self, Binding, Framing, JsonLimits, Operation, Reply, json_rpc, rest};
use a2a_edge_core::*;
use fastrand::Rng;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// The same value in other spellings that ProtoJSON allows.
pub fn respell(rng: &mut Rng, canonical: &Value) -> Value {
    match canonical {
        Value::Array(items) => items.iter().map(|item| respell(rng, item)).collect(),
        Value::Object(members) => {
            let mut object =
                json!({ pick(rng, &["future", "_id", "_metadata"]): generate::any_json(rng) });
            for (name, value) in members {
                let spelling = if rng.bool() { snake_case(name) } else { name.clone() };
                object[spelling] = respell_member(rng, name, value);
            }
            let unset =
                pick(rng, &["metadata", "tenant", "contextId", "extensions", "text", "url"]);
            if !members.contains_key(unset) {
                object[unset] = Value::Null;
            }
            object
        }
        Value::Number(number) => match rng.u8(..3) {
            0 => number.to_string().into(),
            1 => number.as_f64().into(),
            _ => canonical.clone(),
        },
        Value::String(text) => {
            let index = |names: &[&str]| names.iter().position(|name| name == text);
            let number = index(&STATES).or(index(&ROLES)).filter(|_| rng.bool());
            number.map_or_else(|| canonical.clone(), |index| (index + 1).into())
        }
        _ => canonical.clone(),
    }
}

fn respell_member(rng: &mut Rng, name: &str, value: &Value) -> Value {
    match (name, value) {
        ("metadata" | "data" | "params" | "header" | "scopes", _) => value.clone(),
        ("securitySchemes" | "schemes", Value::Object(map)) => {
            map.iter().map(|(key, value)| (key, respell(rng, value))).collect()
        }
        ("raw", Value::String(base64)) => {
            let url_safe = base64.replace('+', "-").replace('/', "_");
            pick(rng, &[&url_safe, url_safe.trim_end_matches('='), base64.trim_end_matches('=')])
                .into()
        }
        _ => respell(rng, value),
    }
}

fn snake_case(name: &str) -> String {
    let spell = |letter: char| match letter {
        'A'..='Z' => format!("_{}", letter.to_ascii_lowercase()),
        _ => letter.into(),
    };
    name.chars().map(spell).collect()
}

fn survives<T: Serialize + DeserializeOwned>(generator: Generator) {
    for_seeds(150, |rng| {
        let canonical = generator(rng);
        assert_eq!(written(&read::<T>(&canonical)), canonical);
        let respelled = respell(rng, &canonical);
        assert_eq!(written(&read::<T>(&respelled)), canonical, "from {respelled}");
    });
}

fn framings() -> [(Binding, Framing); 2] {
    [
        (Binding::JsonRpc, Framing::JsonRpc { id: json!("a \"quoted\" id") }),
        (Binding::HttpJson, Framing::HttpJson { plain_json: false }),
    ]
}

fn framed(framing: &Framing, result: &Value) -> Vec<u8> {
    [framing.prefix().as_bytes(), &bytes(result), framing.suffix().as_bytes()].concat()
}

fn survives_as_reply<T: Reply + Serialize + DeserializeOwned>(generator: Generator) {
    survives::<T>(generator);
    for_seeds(30, |rng| {
        let result = generator(rng);
        for (binding, framing) in framings() {
            let reply: T = wire::read_reply(binding, 200, &framed(&framing, &result)).unwrap();
            assert_eq!(written(&reply), result);
        }
    });
}

#[test]
fn messages_and_their_pieces() {
    survives::<Part>(generate::part);
    survives::<Message>(generate::message);
    survives::<Artifact>(generate::artifact);
    survives::<TaskStatus>(generate::status);
}

#[test]
fn tasks() {
    survives_as_reply::<Task>(generate::task);
    survives_as_reply::<SendMessageResponse>(generate::send_response);
    survives_as_reply::<ListTasksResponse>(generate::task_page);
}

#[test]
fn push_configs() {
    survives_as_reply::<TaskPushNotificationConfig>(generate::push_config);
    survives_as_reply::<ListTaskPushNotificationConfigsResponse>(generate::push_config_page);
}

#[test]
fn cards() {
    survives_as_reply::<AgentCard>(generate::card);
}

/// An unrecognised scheme is kept as it came, so a round trip alone would not show one.
#[test]
fn every_security_scheme_is_recognised() {
    let mut kinds = std::collections::HashSet::new();
    for_seeds(200, |rng| {
        let scheme: SecurityScheme = read(&generate::security_scheme(rng));
        assert!(!matches!(scheme, SecurityScheme::Unrecognised(_)), "{scheme:?}");
        kinds.insert(std::mem::discriminant(&scheme));
    });
    assert_eq!(kinds.len(), 5);
}

#[test]
fn events() {
    survives::<StreamResponse>(generate::event);
    for_seeds(100, |rng| {
        let event = generate::event(rng);
        for (binding, framing) in framings() {
            let data = framed(&framing, &event);
            assert!(!data.contains(&b'\n'), "an event must fit on one data line");
            assert_eq!(written(&wire::read_event(binding, &data).unwrap()), event);
        }
    });
}

#[test]
fn calls_through_both_bindings() {
    for_seeds(150, |rng| {
        for &operation in Operation::ALL {
            let params = generate::params(rng, operation);
            let sent = call(operation, &params).unwrap();
            assert_eq!((sent.operation(), written(&sent)), (operation, params.clone()));
            assert_eq!(call(operation, &respell(rng, &params)).as_ref(), Ok(&sent));

            let id = rng.u32(..);
            let request = json_rpc::encode(BASE, &sent, id);
            let received = json_rpc::decode(&request.body, JsonLimits::default());
            assert_eq!(received, (Framing::JsonRpc { id: id.into() }, Ok(sent.clone())));

            let request = rest::encode(BASE, &sent).unwrap();
            assert_eq!(
                rest_call(&request_line(&request), &request.body),
                Ok(sent),
                "{}",
                request.url
            );
        }
    });
}
