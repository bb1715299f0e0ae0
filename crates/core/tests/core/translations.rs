//! Generated calls and answers cross 0.3 and gRPC-Web, and lose only what those cannot carry.

use crate::generate::{self, Generator, for_seeds};
use crate::support::{BASE, bytes, call, request_line, written};
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::grpc_web::{self, ReplyReader};
use a2a_edge_core::wire::{self, Binding, GRPC_SERVICE_PATH, JsonLimits, Operation, Reply, v0_3};
use a2a_edge_core::*;
use serde::Serialize;
use serde_json::Value;

/// Applies `change` to each protocol object, and not to application data.
fn each_object(value: &mut Value, change: &impl Fn(&mut Metadata)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_object(item, change)),
        Value::Object(members) => {
            change(members);
            let protocol =
                members.iter_mut().filter(|(name, _)| !["metadata", "data"].contains(&&***name));
            protocol.for_each(|(_, member)| each_object(member, change));
        }
        _ => {}
    }
}

fn within_0_3(mut value: Value, binding: Binding) -> Value {
    each_object(&mut value, &|object| {
        let is_file = object.contains_key("raw") || object.contains_key("url");
        let is_zero = object.get("historyLength").is_some_and(|length| length == 0);
        object.retain(|name, _| match name.as_str() {
            "tenant" | "pageSize" | "pageToken" => false,
            "filename" | "mediaType" => is_file,
            "referenceTaskIds" => binding == Binding::JsonRpc,
            "historyLength" => binding == Binding::JsonRpc || !is_zero,
            _ => true,
        });
        if let Some(Value::Object(webhook)) = object.get_mut("taskPushNotificationConfig") {
            webhook.remove("taskId");
        }
    });
    value
}

fn ask_in_0_3(binding: Binding, operation: Operation, params: &Value) -> (v0_3::Translator, Value) {
    let request = v0_3::encode(binding, BASE, &call(operation, params).unwrap(), 1).unwrap();
    let (mut translator, limits) = (v0_3::Translator::new(binding), JsonLimits::default());
    let read = if binding == Binding::JsonRpc {
        translator.read_json_rpc(&request.body, limits)
    } else {
        let line = request_line(&request);
        let target = line.split_once(' ').unwrap().1;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        translator.read_rest(&request.method, path, query, &request.body, limits)
    };
    let read = read.unwrap_or_else(|error| panic!("{error} in {params}"));
    assert_eq!(read.operation(), operation);
    (translator, written(&read))
}

#[test]
fn calls_cross_0_3() {
    for_seeds(60, |rng| {
        for binding in [Binding::JsonRpc, Binding::HttpJson] {
            for &operation in Operation::ALL.iter().filter(|it| **it != Operation::ListTasks) {
                let mut params = within_0_3(generate::params(rng, operation), binding);
                let read = ask_in_0_3(binding, operation, &params).1;
                let members = params.as_object_mut().unwrap();
                match operation {
                    Operation::GetTask => {
                        members.entry("historyLength").or_insert(i32::MAX.into());
                    }
                    Operation::CancelTask if binding == Binding::HttpJson => {
                        members.remove("metadata");
                    }
                    _ if members.contains_key("message") => {
                        members.entry("configuration").or_insert(Metadata::new().into());
                    }
                    _ => {}
                }
                assert_eq!(read, params, "{operation:?} on {binding:?}");
            }
        }
    });
}

fn answers_cross_0_3<T: Reply + Serialize>(operation: Operation, generator: Generator) {
    for_seeds(60, |rng| {
        for binding in [Binding::JsonRpc, Binding::HttpJson] {
            let params = within_0_3(generate::params(rng, operation), binding);
            let translator = ask_in_0_3(binding, operation, &params).0;
            let mut result = within_0_3(generator(rng), binding);
            result.get_mut("nextPageToken").into_iter().for_each(|token| *token = "".into());
            let framing = translator.framing();
            let json = format!("{}{result}{}", framing.prefix(), framing.suffix());
            let old = translator.write(200, json.as_bytes(), JsonLimits::default()).unwrap().json;
            let read = if operation.streams() {
                written(&v0_3::read_event(binding, &old).unwrap())
            } else {
                written(&v0_3::read_reply::<T>(binding, operation, 200, &old).unwrap())
            };
            assert_eq!(read, result, "{operation:?} on {binding:?}");
        }
    });
}

#[test]
fn every_answer_crosses_0_3() {
    answers_cross_0_3::<SendMessageResponse>(Operation::SendMessage, generate::send_response);
    answers_cross_0_3::<()>(Operation::SubscribeToTask, generate::event);
    answers_cross_0_3::<Task>(Operation::CancelTask, generate::task);
    answers_cross_0_3::<TaskPushNotificationConfig>(
        Operation::GetTaskPushNotificationConfig,
        generate::push_config,
    );
    answers_cross_0_3::<ListTaskPushNotificationConfigsResponse>(
        Operation::ListTaskPushNotificationConfigs,
        generate::push_config_page,
    );
}

/// Protobuf holds every number of application data as a double.
fn as_doubles(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(as_doubles).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(name, it)| (name, as_doubles(it))).collect()
        }
        other => other,
    }
}

pub fn grpc_server(operation: Operation) -> grpc_web::Translator {
    let path = [GRPC_SERVICE_PATH, operation.name()].concat();
    grpc_web::Translator::new(&path, "application/grpc-web").unwrap()
}

pub fn grpc_client(operation: Operation) -> ReplyReader {
    let headers = Headers::default().with("Content-Type", "application/grpc-web+proto");
    ReplyReader::new(operation, &headers, 1 << 20).unwrap()
}

#[test]
fn calls_cross_grpc_web() {
    for_seeds(60, |rng| {
        for &operation in Operation::ALL {
            let params = generate::params(rng, operation);
            let body = grpc_web::write_request(operation, &bytes(&params)).unwrap();
            let read = grpc_server(operation).read(&body, JsonLimits::default()).unwrap();
            assert_eq!(as_doubles(written(&read)), as_doubles(params));
        }
    });
}

fn answers_cross_grpc_web<T: Reply + Serialize>(operation: Operation, generator: Generator) {
    for_seeds(60, |rng| {
        let (server, mut client) = (grpc_server(operation), grpc_client(operation));
        let result = generator(rng);
        let frame = server.write(200, &bytes(&result), JsonLimits::default()).unwrap();
        let body = [frame, server.write_end(None)].concat();
        let json: Vec<u8> =
            body.chunks(rng.usize(1..40)).flat_map(|piece| client.push(piece)).collect();
        let read = match json.strip_prefix(b"data: ") {
            Some(event) => written(&wire::read_event(Binding::GrpcWeb, event).unwrap()),
            None => written(&wire::read_reply::<T>(Binding::GrpcWeb, 200, &json).unwrap()),
        };
        assert_eq!(as_doubles(read), as_doubles(result));
        assert!(client.is_done());
    });
}

#[test]
fn every_answer_crosses_grpc_web() {
    answers_cross_grpc_web::<SendMessageResponse>(Operation::SendMessage, generate::send_response);
    answers_cross_grpc_web::<()>(Operation::SubscribeToTask, generate::event);
    answers_cross_grpc_web::<Task>(Operation::GetTask, generate::task);
    answers_cross_grpc_web::<ListTasksResponse>(Operation::ListTasks, generate::task_page);
    answers_cross_grpc_web::<AgentCard>(Operation::GetExtendedAgentCard, generate::card);
    answers_cross_grpc_web::<ListTaskPushNotificationConfigsResponse>(
        Operation::ListTaskPushNotificationConfigs,
        generate::push_config_page,
    );
}
