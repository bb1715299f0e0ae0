use crate::agent::{message, status};
use a2a_edge_client::webhook::{self, Notification};
use a2a_edge_core::{Error, TaskState};
use serde_json::{Value, json};

const TOKEN: (&str, &str) = ("x-a2a-notification-token", "s3cret-token");
const AUTHORIZATION: (&str, &str) = ("authorization", "Bearer s3cret-key");

fn config() -> Value {
    json!({
        "url": "https://hooks.example", "taskId": "t", "token": "s3cret-token",
        "authentication": { "scheme": "Bearer", "credentials": "s3cret-key" },
    })
}

fn receive(
    config: Value,
    headers: &[(&str, &str)],
    body: impl ToString,
) -> Result<Notification, Error> {
    let headers = headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    webhook::receive(
        &serde_json::from_value(config).unwrap(),
        &headers,
        body.to_string().as_bytes(),
    )
}

#[track_caller]
fn assert_refused(outcome: Result<Notification, Error>, http_status: u16) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind().http_status(), http_status, "{error}");
    assert!(!error.message().contains("s3cret"), "{error}");
}

#[test]
fn a_notification_gives_its_event_and_delivery_id() {
    let event = status(TaskState::Completed);
    let received =
        receive(config(), &[TOKEN, AUTHORIZATION, ("X-A2A-Delivery-Id", "7")], &event).unwrap();
    assert_eq!(
        (json!(received.event), received.delivery_id.as_deref()),
        (event.clone(), Some("7"))
    );
    let lower_case = ("Authorization", "bearer s3cret-key");
    assert_eq!(receive(config(), &[TOKEN, lower_case], event).unwrap().delivery_id, None);
}

#[test]
fn each_secret_must_match_before_the_body_is_read() {
    for token in ["", "s3cret", "s3cret-token2", "S3CRET-TOKEN"] {
        assert_refused(receive(config(), &[(TOKEN.0, token), AUTHORIZATION], "{"), 401);
    }
    for header in ["", "Bearer", "Bearer ", "s3cret-key", "Basic s3cret-key", "Bearer s3cret-ke"] {
        assert_refused(receive(config(), &[TOKEN, (AUTHORIZATION.0, header)], "{"), 401);
    }
    for headers in [&[][..], &[TOKEN], &[AUTHORIZATION]] {
        assert_refused(receive(config(), headers, "{"), 401);
    }
}

#[test]
fn one_secret_is_enough_to_configure_and_none_is_the_receivers_fault() {
    let event = status(TaskState::Working);
    for (unset, header) in [("token", AUTHORIZATION), ("authentication", TOKEN)] {
        let mut config = config();
        config[unset].take();
        assert_eq!(json!(receive(config, &[header], &event).unwrap().event), event);
    }
    let open = json!({ "url": "https://hooks.example", "token": " ", "authentication": { "scheme": "Bearer" } });
    assert_refused(receive(open, &[(TOKEN.0, "")], event), 500);
}

#[test]
fn the_event_must_be_about_the_expected_task() {
    let mut foreign = status(TaskState::Completed);
    foreign["statusUpdate"]["taskId"] = "another".into();
    let mut any_task = config();
    any_task["taskId"].take();
    for event in [foreign, message("Hi")] {
        assert_refused(receive(config(), &[TOKEN, AUTHORIZATION], &event), 403);
        assert!(receive(any_task.clone(), &[TOKEN, AUTHORIZATION], &event).is_ok());
    }
}

#[test]
fn a_body_that_is_no_event_is_the_senders_fault() {
    for body in
        ["", "{", "[]", "{}", r#"{"statusUpdate":{"taskId":"t"}}"#, r#"{"error":{"code":503}}"#]
    {
        assert_refused(receive(config(), &[TOKEN, AUTHORIZATION], body), 400);
    }
}

#[test]
fn a_notification_of_0_3_is_a_task() {
    let old = json!({ "kind": "task", "id": "t", "status": { "state": "input-required" } });
    let event = receive(config(), &[TOKEN, AUTHORIZATION], old).unwrap().event;
    assert_eq!(
        json!(event),
        json!({ "task": { "id": "t", "status": { "state": TaskState::InputRequired } } })
    );
}
