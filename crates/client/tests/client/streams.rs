//! Reading one connection's events, and knowing when the turn is over.

use crate::agent::{chunk, message, on_both_bindings, status, task, task_id};
use crate::network::{Answer, Piece};
use a2a_edge_client::Outgoing;
use a2a_edge_core::wire::Operation::*;
use a2a_edge_core::{ErrorKind, TaskState::*};
use serde_json::json;
use std::time::Duration;

#[test]
fn a_stream_split_at_any_byte_gives_the_same_updates() {
    on_both_bindings(|agent| {
        let [first, second, last] = [task(Working, ""), chunk("日本🦀"), status(Completed)]
            .map(|event| agent.framed(event));
        let second = second.replacen('{', "{\rdata:", 1);
        let text = format!(
            "\u{feff}data:{first}\r\n\r\n: hi\nid: 2\ndata: {second}\r\revent: message\ndata: {last}\n\n"
        );
        for at in 0..text.len() {
            let (head, tail) = text.as_bytes().split_at(at);
            let client =
                agent.client([Answer::stream([head, tail].map(|half| Piece::Bytes(half.into())))]);
            agent.follow(client.stream("Hi")).assert("T(Working) A(日本🦀) U(Completed)", "日本🦀");
        }
    });
}

#[test]
fn the_turn_ends_with_the_state_though_the_socket_stays_open() {
    on_both_bindings(|agent| {
        for state in [InputRequired, Completed, Failed, Canceled, Rejected] {
            let client =
                agent.client([agent.stream([task(Working, "x"), status(state)], Piece::StayOpen)]);
            agent.follow(client.stream("Hi")).assert(&format!("T(Working) U({state:?})"), "x");
        }
        assert_eq!(agent.network.now(), Duration::ZERO);
    });
}

#[test]
fn after_auth_required_the_agent_decides_whether_more_follows() {
    on_both_bindings(|agent| {
        let goes_on = [task(AuthRequired, "x"), status(Working), status(Completed)];
        let client = agent
            .client([agent.stream(goes_on, None), agent.stream([task(AuthRequired, "x")], None)]);
        agent.follow(client.stream("Hi")).assert("T(AuthRequired) U(Working) U(Completed)", "x");
        agent.follow(client.stream("Hi")).assert("T(AuthRequired)", "x");
    });
}

#[test]
fn a_direct_reply_is_the_whole_stream() {
    on_both_bindings(|agent| {
        let client = agent.client([agent.stream([message("Hello")], Piece::StayOpen)]);
        let followed = agent.follow(client.stream("Hi"));
        followed.assert("M(Hello)", "");
        assert_eq!(followed.task, None);
    });
}

#[test]
fn a_whole_reply_to_a_streaming_call_is_its_one_event() {
    on_both_bindings(|agent| {
        let client = agent.client([agent.result(task(Completed, "x"))]);
        agent.follow(client.stream("Hi")).assert("T(Completed)", "x");
    });
}

#[test]
fn a_refusal_in_any_form_is_a_typed_error_and_never_an_empty_success() {
    on_both_bindings(|agent| {
        let refusal = agent.error_body(ErrorKind::TaskNotFound);
        for (answer, code, status, words) in [
            (Answer::json(200, refusal.clone()), "TASK_NOT_FOUND", 200, "The agent's words"),
            (
                Answer::stream([Piece::text(format!("data: {refusal}\n\n"))]),
                "TASK_NOT_FOUND",
                200,
                "The agent's words",
            ),
            (Answer::page(502, "<h1>Bad gateway</h1>"), "UNAVAILABLE", 502, "Bad gateway"),
            (Answer::page(200, "<h1>Sign in</h1>"), "INVALID_AGENT_RESPONSE", 200, "Sign in"),
            (Answer::page(200, ""), "INVALID_AGENT_RESPONSE", 200, "reply"),
        ] {
            let followed = agent.follow(agent.client([answer]).stream("Hi"));
            followed.assert_failed("", code);
            let error = followed.error.unwrap();
            assert_eq!(error.status(), Some(status));
            assert!(error.to_string().contains(words), "{error}");
        }
    });
}

#[test]
fn an_error_mid_stream_follows_the_events_before_it() {
    on_both_bindings(|agent| {
        let first = agent.framed(task(Working, "x"));
        for (fault, code) in [
            (
                format!("event: error\ndata: {}", agent.error_body(ErrorKind::Internal)),
                "INTERNAL_ERROR",
            ),
            (
                format!("data: {}", agent.error_body(ErrorKind::PermissionDenied)),
                "PERMISSION_DENIED",
            ),
            (format!("event: error\ndata: {}", agent.framed(json!({ "detail": "No" }))), "UNKNOWN"),
            ("data: {broken".into(), "INVALID_AGENT_RESPONSE"),
            (format!("data: {}", "x".repeat(1000)), "TOO_LARGE"),
        ] {
            let body = [Piece::text(format!("data: {first}\n\n{fault}\n\n")), Piece::StayOpen];
            let client =
                agent.client_with(|builder| builder.reply_limit(1000), [Answer::stream(body)]);
            agent.follow(client.stream("Hi")).assert_failed("T(Working)", code);
        }
    });
}

#[test]
fn unknown_events_are_skipped_and_shown_to_the_hook() {
    on_both_bindings(|agent| {
        let mut foreign = chunk("stray");
        foreign["artifactUpdate"]["taskId"] = "another".into();
        let aliased = json!({ "taskArtifactUpdate": chunk("x")["artifactUpdate"], "future": 1 });
        let client = agent.client([Answer::stream([
            agent.event(json!({ "progress": 1 })),
            agent.event(task(Working, "")),
            Piece::text("event: ping\ndata: pong\n\n"),
            agent.event(foreign),
            agent.event(aliased),
            agent.event(json!({ "taskStatusUpdate": status(Completed)["statusUpdate"] })),
        ])]);
        agent.follow(client.stream("Hi")).assert("T(Working) A(x) U(Completed)", "x");
        let notices = agent.notices();
        assert_eq!(notices.len(), 3, "{notices:?}");
        for (notice, word) in notices.iter().zip(["progress", "pong", "stray"]) {
            assert!(notice.starts_with("skipped") && notice.contains(word), "{notice}");
        }
    });
}

#[test]
fn a_stream_without_a_snapshot_still_folds() {
    on_both_bindings(|agent| {
        let client =
            agent.client([agent.stream([chunk("x"), chunk("y"), status(Completed)], None)]);
        agent.follow(client.stream("Hi")).assert("A(x) A(y) U(Completed)", "xy");
    });
}

#[test]
fn the_pause_that_a_message_answers_does_not_end_its_turn() {
    on_both_bindings(|agent| {
        let events = [task(InputRequired, "x"), chunk("y"), status(Working), status(InputRequired)];
        let client = agent.client([agent.stream(events, Piece::StayOpen)]);
        let followed = agent.follow(client.stream(Outgoing::new("Paris").task(task_id())));
        followed.assert("T(InputRequired) A(y) U(Working) U(InputRequired)", "xy");
    });
}

#[test]
fn a_later_turn_without_a_snapshot_gets_the_earlier_ones() {
    on_both_bindings(|agent| {
        let turn = agent.stream([chunk("y"), status(Completed)], None);
        let client = agent.client([turn, agent.stored(task(Completed, "xy"))]);
        let followed = agent.follow(client.stream(Outgoing::new("Paris").task(task_id())));
        followed.assert("A(y) U(Completed) T(Completed)", "xy");
    });
}

#[test]
fn a_subscriber_watches_a_paused_task_until_it_moves_on() {
    on_both_bindings(|agent| {
        let client = agent.client([
            agent.stream([task(InputRequired, "x")], Piece::StayOpen),
            agent.stream([task(InputRequired, "x"), status(Working), status(Completed)], None),
        ]);
        agent
            .follow(client.subscribe(task_id()))
            .assert("T(InputRequired) U(Working) U(Completed)", "x");
    });
}

/// The JavaScript SDK opens each turn with a snapshot, which subscribers get too.
#[test]
fn a_snapshot_ends_a_watch_only_with_a_new_question() {
    on_both_bindings(|agent| {
        let mut asks_again = task(InputRequired, "xy");
        asks_again["task"]["status"]["message"] = message("And then?")["message"].take();
        let events = [task(InputRequired, ""), task(InputRequired, "x"), asks_again];
        let client = agent.client([agent.stream(events, Piece::StayOpen)]);
        let followed = agent.follow(client.subscribe(task_id()));
        followed.assert("T(InputRequired) T(InputRequired) T(InputRequired)", "xy");
    });
}

#[test]
fn a_subscriber_to_a_finished_task_gets_its_snapshot() {
    on_both_bindings(|agent| {
        let refusal = agent.refusal(ErrorKind::UnsupportedOperation);
        let client = agent.client([refusal, agent.stored(task(Completed, "x"))]);
        agent.follow(client.subscribe(task_id())).assert("T(Completed)", "x");
        assert_eq!(agent.operations(), [SubscribeToTask, GetTask]);
    });
}

#[test]
fn dropping_the_updates_closes_the_connection_and_cancels_nothing() {
    on_both_bindings(|agent| {
        let mut updates =
            agent.client([agent.stream([task(Working, "")], Piece::StayOpen)]).stream("Hi");
        agent.network.run(updates.next()).unwrap().unwrap();
        assert_eq!(agent.network.open_connections(), 1);
        drop(updates);
        assert_eq!(
            (agent.network.open_connections(), agent.operations()),
            (0, vec![SendStreamingMessage])
        );
    });
}
