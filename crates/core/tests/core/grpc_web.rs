//! gRPC-Web's framing and statuses, and protobuf that no careful peer writes.

use crate::support::{assert_says, written};
use crate::translations::{grpc_client, grpc_server};
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::grpc_web::{ReplyReader, Translator};
use a2a_edge_core::wire::{self, Binding, JsonLimits, Operation};
use a2a_edge_core::{Error, ErrorKind};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

fn frame(flags: u8, content: &[u8]) -> Vec<u8> {
    [&[flags], &(content.len() as u32).to_be_bytes()[..], content].concat()
}

/// A field that has a length.
fn field(tag: u8, content: &[u8]) -> Vec<u8> {
    let (mut bytes, mut length) = (vec![tag << 3 | 2], content.len());
    while length >= 128 {
        bytes.push(length as u8 | 128);
        length >>= 7;
    }
    [&bytes, &[length as u8][..], content].concat()
}

fn read(operation: Operation, message: &[u8]) -> Result<Value, Error> {
    grpc_server(operation)
        .read(&frame(0, message), JsonLimits::default())
        .map(|call| written(&call))
}

fn failure(client: &ReplyReader, body: &[u8]) -> Error {
    wire::read_reply::<()>(Binding::GrpcWeb, client.head().0, body).unwrap_err()
}

#[test]
fn unknown_fields_are_skipped_and_repeats_merge() {
    let unknown =
        [&[0x48, 1][..], &[0x55, 1, 2, 3, 4], &[0x5B, 0x5C], &field(12, b"later")].concat();
    let get = [field(2, b"first"), unknown, field(2, b"last"), vec![0x18, 0]].concat();
    assert_eq!(read(Operation::GetTask, &get), Ok(json!({ "id": "last", "historyLength": 0 })));
    let part = field(5, &field(1, b""));
    let halves = [[field(1, b"m"), part.clone()].concat(), [vec![0x20, 1], part].concat()];
    let message =
        json!({ "messageId": "m", "role": "ROLE_USER", "parts": [{ "text": "" }, { "text": "" }] });
    let send = halves.map(|half| field(2, &half)).concat();
    assert_eq!(read(Operation::SendMessage, &send), Ok(json!({ "message": message })));
}

#[test]
fn a_bad_field_is_named() {
    let not_a_number = [&[0x11][..], &f64::NAN.to_le_bytes()].concat();
    let metadata = field(3, &field(1, &field(2, &not_a_number)));
    let minus_one = [&[0x18][..], &[0xFF; 9], &[1]].concat();
    let year_10000 = field(7, &[0x08, 0x80, 0x83, 0xD1, 0xFF, 0xAF, 0x07]);
    for (operation, message, words) in [
        (Operation::GetTask, field(2, b"\xFF"), "id must be UTF-8"),
        (Operation::GetTask, vec![0x10, 1], "id is not of the type"),
        (Operation::GetTask, vec![0x12, 9, b'a'], "is cut short"),
        (Operation::GetTask, vec![0x80], "is not protobuf"),
        (Operation::GetTask, vec![], "id is required"),
        (Operation::GetTask, [field(2, b"t"), minus_one].concat(), "historyLength must be a whole"),
        (Operation::CancelTask, metadata, "metadata must hold only finite numbers"),
        (Operation::ListTasks, year_10000, "statusTimestampAfter must be in the years"),
    ] {
        let error = read(operation, &message).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidParams);
        assert_says(&error, words);
    }
}

#[test]
fn protobuf_has_the_limits_of_json() {
    let with_value =
        |value: &[u8]| [field(2, b"t"), field(3, &field(1, &field(2, value)))].concat();
    let nested = |depth| (0..depth).fold(Vec::new(), |inner, _| field(6, &field(1, &inner)));
    assert!(read(Operation::CancelTask, &with_value(&nested(62))).is_ok());
    assert_says(&read(Operation::CancelTask, &with_value(&nested(63))).unwrap_err(), "64 levels");
    let wide = field(6, &field(1, b"").repeat(200_000));
    assert_eq!(
        read(Operation::CancelTask, &with_value(&wide)).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_request_is_one_plain_frame_of_protobuf_or_its_base64() {
    let get = frame(0, &field(2, b"t"));
    let read = |method: &str, media_type: &str, body: &[u8]| {
        let translator = Translator::new(&format!("/lf.a2a.v1.A2AService/{method}"), media_type);
        translator?.read(body, JsonLimits::default())
    };
    let in_two_flushes = STANDARD.encode(&get[..4]) + &STANDARD.encode(&get[4..]);
    assert!(read("GetTask", "application/grpc-web-text", in_two_flushes.as_bytes()).is_ok());
    for (method, media_type, body, words) in [
        ("GetTask", "application/grpc", get.clone(), "needs a translating front end"),
        ("GetTasks", "application/grpc-web", get.clone(), "no method"),
        ("GetTask", "application/grpc-web", get.repeat(2), "one whole frame"),
        ("GetTask", "application/grpc-web", get[..6].to_vec(), "one whole frame"),
        ("GetTask", "application/grpc-web", frame(1, b""), "compressed"),
        ("GetTask", "application/grpc-web-text", get.clone(), "must be base64"),
    ] {
        assert_says(&read(method, media_type, &body).unwrap_err(), words);
    }
}

#[test]
fn every_error_keeps_its_kind_its_words_and_its_field() {
    let named = ErrorKind::ALL.iter().map(|kind| Error::new(*kind, "100% wrong:\r\n 日本"));
    for error in named.chain([Error::invalid_params("message.parts", "is empty")]) {
        let mut client = grpc_client(Operation::SubscribeToTask);
        let body = client.push(&grpc_server(Operation::SubscribeToTask).write_end(Some(&error)));
        let read = failure(&client, &body);
        assert_eq!(
            (read.kind(), read.message(), read.field()),
            (error.kind(), error.message(), error.field())
        );
        assert_eq!(client.head(), (error.kind().http_status(), wire::JSON));
    }
}

#[test]
fn a_bare_status_is_read_from_the_headers() {
    for (code, kind) in [
        ("5", ErrorKind::TaskNotFound),
        ("14", ErrorKind::Unavailable),
        ("16", ErrorKind::Unauthenticated),
        ("15", ErrorKind::Unknown),
    ] {
        let headers =
            Headers::default().with("Grpc-Status", code).with("Grpc-Message", "caf%C3%A9");
        let mut client = ReplyReader::new(Operation::GetTask, &headers, 100).unwrap();
        let body = client.finish().unwrap();
        let error = failure(&client, &body);
        assert_eq!((error.kind(), error.message()), (kind, "café"));
        let mut proxied = ReplyReader::new(Operation::GetTask, &headers, 100).unwrap();
        assert_eq!(proxied.push(&frame(0x80, b"")), body);
    }
    let page = Headers::default().with("Content-Type", "text/html");
    assert!(ReplyReader::new(Operation::GetTask, &page, 100).is_none());
}

#[test]
fn a_reply_counts_only_with_its_status() {
    let (reply, ok) = (frame(0, b""), frame(0x80, b"grpc-status:0\r\n"));
    let mut cut = grpc_client(Operation::GetTask);
    assert_eq!(cut.push(&reply), b"");
    assert!(cut.finish().is_err());
    for (body, words) in [
        (ok.clone(), "no reply"),
        ([reply.clone(), reply.clone(), ok].concat(), "replied twice"),
        ([reply, frame(0x80, b"")].concat(), "gRPC status missing"),
        (vec![0, 1, 0, 0, 0], "larger than"),
        (b"<html>".to_vec(), "is no frame"),
    ] {
        let mut client = grpc_client(Operation::GetTask);
        let translated = client.push(&body);
        assert_says(&failure(&client, &translated), words);
    }
}

#[test]
fn a_failure_after_an_event_ends_the_stream_with_an_error_event() {
    let mut client = grpc_client(Operation::SubscribeToTask);
    let body = client.push(&[frame(0, b""), frame(0x80, b"grpc-status: 14")].concat());
    let error = body.strip_prefix(b"data: {}\n\ndata: ").unwrap();
    assert_eq!(
        wire::read_event(Binding::GrpcWeb, error).unwrap_err().kind(),
        ErrorKind::Unavailable
    );
    assert_eq!(client.head(), (200, wire::EVENT_STREAM));
}
