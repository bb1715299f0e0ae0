use crate::support::{assert_says, bytes};
use a2a_edge_core::ErrorKind::{self, *};
use a2a_edge_core::wire::{self, Binding, Framing};
use a2a_edge_core::{Error, Task};
use serde_json::{Value, json};

const REST: Framing = Framing::HttpJson { plain_json: false };

fn rpc() -> Framing {
    Framing::JsonRpc { id: json!(1) }
}

fn sent(framing: &Framing, error: &Error) -> (u16, Value) {
    let status = framing.status(error);
    (status, serde_json::from_slice(&framing.error_body(error, status)).unwrap())
}

fn received(binding: Binding, status: u16, body: &[u8]) -> Error {
    wire::read_reply::<Task>(binding, status, body).unwrap_err()
}

#[test]
fn the_nine_errors_map_as_section_5_4_says() {
    let precondition = "FAILED_PRECONDITION";
    for (kind, reason, code, rpc_status, status) in [
        (TaskNotFound, "TASK_NOT_FOUND", -32001, "NOT_FOUND", 404),
        (TaskNotCancelable, "TASK_NOT_CANCELABLE", -32002, precondition, 400),
        (
            PushNotificationNotSupported,
            "PUSH_NOTIFICATION_NOT_SUPPORTED",
            -32003,
            precondition,
            400,
        ),
        (UnsupportedOperation, "UNSUPPORTED_OPERATION", -32004, precondition, 400),
        (ContentTypeNotSupported, "CONTENT_TYPE_NOT_SUPPORTED", -32005, "INVALID_ARGUMENT", 400),
        (InvalidAgentResponse, "INVALID_AGENT_RESPONSE", -32006, "INTERNAL", 500),
        (
            ExtendedAgentCardNotConfigured,
            "EXTENDED_AGENT_CARD_NOT_CONFIGURED",
            -32007,
            precondition,
            400,
        ),
        (ExtensionSupportRequired, "EXTENSION_SUPPORT_REQUIRED", -32008, precondition, 400),
        (VersionNotSupported, "VERSION_NOT_SUPPORTED", -32009, precondition, 400),
    ] {
        let error = Error::new(kind, "Why");
        let info = json!([{
            "@type": "type.googleapis.com/google.rpc.ErrorInfo",
            "reason": reason,
            "domain": "a2a-protocol.org",
        }]);
        let fault = json!({ "code": code, "message": "Why", "data": info });
        assert_eq!(
            sent(&rpc(), &error),
            (200, json!({ "jsonrpc": "2.0", "id": 1, "error": fault }))
        );
        let fault =
            json!({ "code": status, "status": rpc_status, "message": "Why", "details": info });
        assert_eq!(sent(&REST, &error), (status, json!({ "error": fault })));

        let code_alone = bytes(&json!({ "error": { "code": code, "message": "Why" } }));
        assert_eq!(received(Binding::JsonRpc, 200, &code_alone).kind(), kind);
    }
}

#[test]
fn every_error_survives_both_bindings_as_a_reply_and_as_an_event() {
    let errors = ErrorKind::ALL.iter().map(|&kind| Error::new(kind, "Why \"not\""));
    for error in errors.chain([Error::invalid_params("message.parts[0]", "is wrong")]) {
        for (binding, framing) in [(Binding::JsonRpc, rpc()), (Binding::HttpJson, REST)] {
            let (status, body) = sent(&framing, &error);
            let read = received(binding, status, &bytes(&body));
            assert_eq!((read.kind(), read.message()), (error.kind(), error.message()));
            assert_eq!(read.field(), error.field());
            assert_eq!(wire::read_event(binding, &bytes(&body)), Err(read));
        }
    }
}

#[test]
fn refusals_keep_their_http_status_on_json_rpc() {
    for (kind, status) in [(Unauthenticated, 401), (TooLarge, 413), (ResourceExhausted, 429)] {
        assert_eq!(rpc().status(&Error::new(kind, "Why")), status);
    }
}

#[test]
fn the_reason_outranks_the_code_and_the_code_the_status() {
    let info = |reason| json!([{ "@type": "other" }, { "reason": reason }]);
    for (status, error, kind) in [
        (409, json!({ "code": 409, "details": info("TASK_NOT_CANCELABLE") }), TaskNotCancelable),
        (
            415,
            json!({ "code": 415, "details": info("CONTENT_TYPE_NOT_SUPPORTED") }),
            ContentTypeNotSupported,
        ),
        (
            502,
            json!({ "code": 502, "details": info("INVALID_AGENT_RESPONSE") }),
            InvalidAgentResponse,
        ),
        (200, json!({ "code": -32603, "data": info("TASK_NOT_FOUND") }), TaskNotFound),
        (200, json!({ "code": -32603, "data": { "reason": "TASK_NOT_FOUND" } }), TaskNotFound),
        (500, json!({ "code": -32001, "data": info("THEIR_OWN") }), TaskNotFound),
        (200, json!({ "code": 429 }), ResourceExhausted),
        (401, json!({ "code": -32000 }), Unauthenticated),
        (403, json!("insufficient_scope"), PermissionDenied),
        (200, json!({ "code": -32050 }), Unknown),
    ] {
        for binding in [Binding::JsonRpc, Binding::HttpJson] {
            let read = received(binding, status, &bytes(&json!({ "error": error })));
            assert_eq!(read.kind(), kind, "{error}");
        }
    }
}

#[test]
fn details_are_kept_as_they_came() {
    let details = json!([{ "reason": "TASK_NOT_FOUND", "metadata": { "task_id": "t" } }, 7]);
    let read =
        received(Binding::HttpJson, 404, &bytes(&json!({ "error": { "details": details } })));
    assert_eq!(json!(read.details()), details);
}

#[test]
fn problem_details_are_classified_by_their_type() {
    let problem = json!({ "type": "https://a2a-protocol.org/errors/version-not-supported", "detail": "Only 0.3" });
    let read = received(Binding::HttpJson, 400, &bytes(&problem));
    assert_eq!((read.kind(), read.message()), (VersionNotSupported, "Only 0.3"));
}

#[test]
fn a_foreign_body_is_an_error_with_its_status_and_its_start() {
    for (status, body, kind, words) in [
        (502, "<h1>Bad gateway</h1>", Unavailable, "HTTP 502 with no A2A reply: <h1>Bad gateway"),
        (200, "<h1>Sign in</h1>", InvalidAgentResponse, "Sign in"),
        (401, "", Unauthenticated, "an empty body"),
        (404, r#"{"detail":"Not Found"}"#, MethodNotFound, "Not Found"),
        (302, "", Unknown, "HTTP 302"),
    ] {
        for binding in [Binding::JsonRpc, Binding::HttpJson] {
            let read = received(binding, status, body.as_bytes());
            assert_eq!(read.kind(), kind, "{status} {body}");
            assert_says(&read, words);
        }
    }
    assert!(received(Binding::JsonRpc, 500, "日".repeat(9000).as_bytes()).message().len() < 300);
}
